"""`turn-undead resolve`"""

from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from turn_undead.english import english
from turn_undead.rules import picks
from turn_undead.rules.outcomes import MEANINGS, PASSED_OVER
from turn_undead.rules.phrases import say
from turn_undead.rules.powers import Power
from turn_undead.rules.verdict import Creature, PickNeeded, Result, RollsNeeded, SoFar, Verdict
from turn_undead.terminal.encounter import FileCreature, LoadedEncounter
from turn_undead.terminal.output import print_json, print_lines, print_table
from turn_undead.terminal.roller import Roller

HEADLINES = {
    "dc": "DC {}",
    "roll": "rolled {}",
    "total": "{} in all",
    "pool": "pool {} HD",
    "creatures": "{} creatures",
    "pools": "by column {}",
    "extras": "and {} more",
    "unspent": "{} unspent",
    "damage": "{} damage",
}
COLUMNS = {
    "hit_dice": "HD",
    "column": "Column",
    "save": "Save",
    "needed": "Needed",
    "damage": "Damage",
}


def run(options: Namespace) -> None:
    encounter = LoadedEncounter(options.file)
    power = encounter.power(encounter.rules)
    creatures, barred = encounter.eligible(encounter.rules)
    roller = Roller(encounter, options.seed)
    verdict = _play(encounter, power, creatures, roller)
    _check_the_price(encounter, power, creatures)

    results = {result.creature.id: result for result in verdict.results}
    report = {
        "rules": encounter.rules.name,
        "power": power.name,
        "cleric": encounter.cleric_name,
        "dc": verdict.dc,
        "turning": verdict.roll,
        "total": verdict.total,
        "pool": verdict.pool,
        "pools": verdict.pools,
        "extras": verdict.extras,
        "unspent": verdict.unspent,
        "damage": verdict.damage,
        "creatures": [
            _row(power, entry, results.get(entry.id), barred.get(entry.id))
            for entry in encounter.entries
        ],
        "unused_rolls": roller.leftovers(),
        "notes": [*map(english, power.notes(verdict)), *encounter.notes(power)],
    }
    if options.json:
        print_json(report)
    else:
        _print(report, power, verdict)


def _play(
    encounter: LoadedEncounter, power: Power, creatures: Sequence[Creature], roller: Roller
) -> Verdict:
    cleric = encounter.cleric(encounter.rules)
    so_far = SoFar(legendary={creature.id: True for creature in creatures})
    while True:
        match power.resolve(cleric, creatures, so_far, encounter.file.options):
            case Verdict() as verdict:
                return verdict
            case RollsNeeded(rolls):
                so_far.rolls |= roller.roll_all(rolls)
            case PickNeeded(pool):
                wanted = creatures
                if encounter.file.targets is not None:
                    # A creature that the file names is a target even if it already flees.
                    wanted = [creature._replace(fleeing=False) for creature in creatures]
                so_far.pick = [creature.id for creature in picks.most_creatures(wanted, pool)]


def _check_the_price(
    encounter: LoadedEncounter, power: Power, creatures: Sequence[Creature]
) -> None:
    """Named targets must fit in a pool that the file gives."""
    pool = encounter.file.rolls.pool
    picks_by_name = encounter.file.targets is not None and power.area.choice == "pick"
    if picks_by_name and pool is not None and picks.cost(creatures) > pool:
        encounter.refuse("targets", f"they cost {picks.cost(creatures)} HD, but the pool is {pool}")


def _row(
    power: Power, entry: FileCreature, result: Result | None, reason: str | None
) -> dict[str, Any]:
    took_part = result is not None and result.outcome != PASSED_OVER
    traits = list(result.creature.traits) if result and took_part else []
    if result and result.spent_legendary:
        traits.append("legendary_resistance")
    placement = result.creature.placement if result else None
    without_a_result = "ineligible" if reason else PASSED_OVER
    columns: dict[int | None, str] = dict(enumerate(power.column_names()))
    return {
        "name": entry.name,
        "outcome": result.outcome if result else without_a_result,
        "minutes": result and result.minutes,
        "rounds": result and result.rounds,
        "damage": result and result.damage,
        "hit_dice": entry.facts.hit_dice and entry.facts.hit_dice.number,
        "column": columns.get(placement.column) if placement else None,
        "save": result and result.total,
        "needed": result and result.needed,
        "reason": reason,
        "traits": traits,
    }


def _print(report: dict[str, Any], power: Power, verdict: Verdict) -> None:
    figures = power.figures(verdict)
    shown = (key for key in HEADLINES if figures.get(key) is not None)
    headline = ", ".join(HEADLINES[key].format(figures[key]) for key in shown)
    print_lines(f"{english(say(f'Deed.{power.name}', name=report['cleric']))}: {headline}")
    creatures = report["creatures"]
    columns = [key for key in COLUMNS if any(each[key] is not None for each in creatures)]
    rows = [
        [each["name"], *(each[key] for key in columns), each["outcome"], _remarks(each)]
        for each in creatures
    ]
    print_table(["Creature", *(COLUMNS[key] for key in columns), "Result", ""], rows)
    for field, totals in report["unused_rolls"].items():
        print_lines(f"Not used: rolls.{field} {totals}")
    print_lines(*report["notes"])


def _remarks(row: dict[str, Any]) -> str:
    remarks = [remark.replace("_", " ") for remark in (row["reason"], *row["traits"]) if remark]
    kind = MEANINGS[row["outcome"]].starts
    verb = "flees for" if kind and kind.moves else "for"
    for unit in ("minutes", "rounds"):
        if length := row[unit]:
            remarks.insert(0, f"{verb} {length} {unit[:-1] if length == 1 else unit}")
    return ", ".join(remarks)
