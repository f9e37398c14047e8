"""`turn-undead resolve`"""

from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from turn_undead.rules import picks
from turn_undead.rules.rule_set import RuleSet
from turn_undead.rules.sets import RULE_SETS
from turn_undead.rules.verdict import Creature, PickNeeded, Result, RollsNeeded, SoFar, Verdict
from turn_undead.terminal.encounter import Encounter, Entry
from turn_undead.terminal.output import english, print_json, print_lines, print_table
from turn_undead.terminal.roller import Roller

HEADLINES = {
    "dc": "DC {}",
    "turning": "rolled {}",
    "total": "{} in all",
    "pool": "pool {} HD",
    "unspent": "{} unspent",
    "damage": "{} damage",
}
COLUMNS = {"hit_dice": "HD", "save": "Save", "needed": "Needed", "damage": "Damage"}


def run(options: Namespace) -> None:
    encounter = Encounter(options.file)
    rules = RULE_SETS[encounter.file.rules]
    creatures, barred = encounter.muster(rules)
    roller = Roller(encounter, options.seed)
    verdict = _play(encounter, rules, creatures, roller)

    results = {result.creature.id: result for result in verdict.results}
    report = {
        "rules": rules.name,
        "cleric": encounter.cleric_facts.name,
        "dc": verdict.dc,
        "turning": verdict.roll,
        "total": verdict.total,
        "pool": verdict.pool,
        "unspent": verdict.unspent,
        "damage": verdict.damage,
        "creatures": [
            _row(entry, results.get(entry.id), barred.get(entry.id)) for entry in encounter.entries
        ],
        "unused_rolls": roller.leftovers(),
        "notes": [*map(english, rules.notes(verdict)), *encounter.notes(rules)],
    }
    if options.json:
        print_json(report)
    else:
        _print(report)


def _play(
    encounter: Encounter, rules: RuleSet, creatures: Sequence[Creature], roller: Roller
) -> Verdict:
    cleric, file = encounter.cleric(rules), encounter.file
    answers = SoFar(legendary={creature.id: True for creature in creatures})
    named = file.targets is not None
    if (
        named
        and rules.area.choice == "pick"
        and file.rolls.pool is not None
        and (roll := rules.pool(cleric))
    ):
        pool = encounter.checked("pool", file.rolls.pool, roll.dice)
        if picks.cost(creatures) > pool:
            encounter.refuse(
                "targets", f"they cost {picks.cost(creatures)} HD, but the pool is {pool}"
            )

    while True:
        match rules.resolve(cleric, creatures, answers, file.options):
            case Verdict() as verdict:
                return verdict
            case RollsNeeded(rolls):
                answers.rolls |= {roll.key: roller.roll(roll) for roll in rolls}
            case PickNeeded(pool):
                # A creature that the file names is a target even if it already flees.
                wanted = [
                    creature._replace(fleeing=creature.fleeing and not named)
                    for creature in creatures
                ]
                answers.pick = [creature.id for creature in picks.most_creatures(wanted, pool)]


def _row(entry: Entry, result: Result | None, reason: str | None) -> dict[str, Any]:
    traits = list(result.creature.traits) if result and result.outcome != "untargeted" else []
    return {
        "name": entry.name,
        "outcome": result.outcome if result else "ineligible" if reason else "untargeted",
        "minutes": result and result.minutes,
        "rounds": result and result.rounds,
        "damage": result and result.damage,
        "hit_dice": entry.facts.hit_dice and entry.facts.hit_dice.number,
        "save": result and result.total,
        "needed": result and result.needed,
        "reason": reason,
        "traits": [*traits, "legendary_resistance"]
        if result and result.spent_legendary
        else traits,
    }


def _print(report: dict[str, Any]) -> None:
    headline = ", ".join(
        words.format(report[key]) for key, words in HEADLINES.items() if report[key] is not None
    )
    print_lines(f"{report['cleric']} turns undead: {headline}")
    columns = [
        key for key in COLUMNS if any(creature[key] is not None for creature in report["creatures"])
    ]
    rows = []
    for creature in report["creatures"]:
        remarks = [
            remark.replace("_", " ")
            for remark in (creature["reason"], *creature["traits"])
            if remark
        ]
        for unit in ("minutes", "rounds"):
            if length := creature[unit]:
                remarks.insert(0, f"flees for {length} {unit if length > 1 else unit[:-1]}")
        rows.append(
            [
                creature["name"],
                *(creature[key] for key in columns),
                creature["outcome"],
                ", ".join(remarks),
            ]
        )
    print_table(["Creature", *(COLUMNS[key] for key in columns), "Result", ""], rows)
    print_lines(
        *(f"Not used: rolls.{field} {totals}" for field, totals in report["unused_rolls"].items())
    )
    print_lines(*report["notes"])
