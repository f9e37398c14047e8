"""`turn-undead resolve`"""

import random
from argparse import Namespace
from collections import deque
from collections.abc import Sequence
from typing import Any

from turn_undead.rules import RULE_SETS, picks
from turn_undead.rules.dice import TWO_D6, Dice
from turn_undead.rules.sets.save import MINUTES
from turn_undead.rules.turning import (
    Answers,
    Creature,
    PickNeeded,
    Purpose,
    Result,
    Roll,
    RollsNeeded,
    RuleSet,
    Verdict,
)
from turn_undead.terminal.encounter import Encounter, Entry
from turn_undead.terminal.output import print_json, print_lines, print_table

FIELDS: dict[Purpose, str] = {
    "pool": "pool",
    "turning": "turning",
    "save": "saves",
    "bonus": "bonuses",
    "minutes": "minutes",
}


def roll_dice(dice: Dice, generator: random.Random) -> int:
    faces = [generator.randint(1, dice.faces) for _ in range(dice.number)]
    return {"": sum(faces), "kh": max(faces), "kl": min(faces)}[dice.keep]


class Roller:
    """Takes the file's rolls in order, and rolls whatever is missing."""

    def __init__(self, encounter: Encounter, seed: int | None) -> None:
        self._encounter = encounter
        self._generator = random.Random(seed)
        self.unused = {
            field: deque(given if isinstance(given, list) else [given])
            for field, given in encounter.file.rolls
            if given is not None
        }

    def roll(self, roll: Roll) -> int:
        field = FIELDS[roll.purpose]
        if given := self.unused.get(field):
            return self._encounter.checked(field, given.popleft(), roll)
        return roll_dice(roll.dice, self._generator)

    def leftovers(self) -> dict[str, list[int]]:
        """Unused rolls are no error, unless no such die could have shown them."""
        for field, dice in (("saves", Dice(1, 20)), ("minutes", MINUTES), ("turning", TWO_D6)):
            for total in self.unused.get(field, ()):
                self._encounter.checked(field, total, Roll("save", dice))
        return {field: list(totals) for field, totals in self.unused.items() if totals}


def run(options: Namespace) -> None:
    encounter = Encounter(options.file)
    rules = RULE_SETS[encounter.file.rules]
    creatures, barred = encounter.muster(rules)
    roller = Roller(encounter, options.seed)
    verdict = _play(encounter, rules, creatures, roller)

    results = {result.creature.id: result for result in verdict.results}
    rows = [
        _row(encounter, entry, results.get(entry.id), barred.get(entry.id)) for entry in encounter.entries
    ]
    report = {
        "rules": rules.name,
        "cleric": encounter.cleric_facts.name,
        "dc": verdict.dc,
        "turning": verdict.roll,
        "pool": verdict.pool,
        "unspent": verdict.unspent,
        "creatures": rows,
        "unused_rolls": roller.leftovers(),
        "notes": encounter.notes(rules),
    }
    if options.json:
        print_json(report)
    else:
        _print(report)


def _play(encounter: Encounter, rules: RuleSet, creatures: Sequence[Creature], roller: Roller) -> Verdict:
    cleric = encounter.cleric(rules)
    answers = Answers(legendary={creature.id: True for creature in creatures})
    named = encounter.file.targets is not None
    if named and rules.has_saves and encounter.file.rolls.pool is not None:
        pool = encounter.checked("pool", encounter.file.rolls.pool, rules.pool(cleric))
        if picks.cost(creatures) > pool:
            encounter.refuse("targets", f"they cost {picks.cost(creatures)} HD, but the pool is {pool}")

    while not isinstance(step := rules.resolve(cleric, creatures, answers, encounter.options), Verdict):
        if isinstance(step, RollsNeeded):
            answers.rolls |= {roll.key: roller.roll(roll) for roll in step.rolls}
        elif isinstance(step, PickNeeded):
            # A creature that the file names is a target even if it already flees.
            wanted = [creature._replace(fleeing=creature.fleeing and not named) for creature in creatures]
            answers.pick = [creature.id for creature in picks.most_creatures(wanted, step.pool)]
    return step


def _row(encounter: Encounter, entry: Entry, result: Result | None, bar: str | None) -> dict[str, Any]:
    traits = entry.facts.helping_traits(encounter.options, near_ghast=False) if result and result.d20 else []
    return {
        "name": entry.name,
        "outcome": result.outcome if result else "ineligible" if bar else "untargeted",
        "minutes": result and result.minutes,
        "hit_dice": entry.facts.hit_dice and entry.facts.hit_dice.number,
        "save": result and result.total,
        "needed": result and result.needed,
        "reason": bar,
        "traits": [*traits, "legendary_resistance"] if result and result.spent_legendary else traits,
    }


def _print(report: dict[str, Any]) -> None:
    against = "save" if report["dc"] is not None else "needed"
    headline = f"DC {report['dc']}" if against == "save" else f"rolled {report['turning']}"
    print_lines(
        f"{report['cleric']} turns undead: {headline}, pool {report['pool']} HD, {report['unspent']} unspent"
    )
    rows = []
    for creature in report["creatures"]:
        remarks = [remark.replace("_", " ") for remark in (creature["reason"], *creature["traits"]) if remark]
        if creature["minutes"]:
            remarks.insert(0, f"flees for {creature['minutes']} minutes")
        rows.append(
            [
                creature["name"],
                creature["hit_dice"],
                creature[against],
                creature["outcome"],
                ", ".join(remarks),
            ]
        )
    print_table(["Creature", "HD", against.capitalize(), "Result", ""], rows)
    print_lines(*(f"Not used: rolls.{field} {totals}" for field, totals in report["unused_rolls"].items()))
    print_lines(*report["notes"])
