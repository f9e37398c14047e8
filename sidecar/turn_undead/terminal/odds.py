"""`turn-undead odds`"""

import sys
from argparse import Namespace
from fractions import Fraction
from typing import Any

from turn_undead.rules.limits import BeyondLimit
from turn_undead.rules.odds import Odds
from turn_undead.rules.rule_set import RuleSet
from turn_undead.rules.sets import RULE_SETS
from turn_undead.rules.verdict import Chances, Outcome
from turn_undead.terminal.encounter import Encounter
from turn_undead.terminal.errors import BadInput
from turn_undead.terminal.output import print_json, print_lines, print_table, progress_bar

BAR_WIDTH = 40
TOO_RARE_TO_DRAW = Fraction(1, 2000)


def run(options: Namespace) -> None:
    sys.set_int_max_str_digits(0)  # an exact fraction for a horde has thousands of digits
    encounter = Encounter(options.file)
    rules = RULE_SETS[encounter.file.rules]
    # A pool belongs to one rule set, so a comparison is made before any is rolled.
    pool = (
        None
        if options.compare or not rules.pool(encounter.cleric(rules))
        else encounter.file.rolls.pool
    )
    found = _odds(encounter, rules, pool)

    compared: dict[str, Odds] = {}
    notes = encounter.notes(rules)
    for other in RULE_SETS.values() if options.compare else ():
        try:
            compared[other.name] = found if other is rules else _odds(encounter, other, None)
        except BadInput as error:
            notes.append(f"No odds for {other.name}. {error}")

    if options.json:
        side_by_side = {
            name: _report(encounter, RULE_SETS[name], each) for name, each in compared.items()
        }
        report = (side_by_side.get(rules.name) or _report(encounter, rules, found)) | {"pool": pool}
        print_json(
            report | {"notes": notes} | ({"compare": side_by_side} if options.compare else {})
        )
        return
    if options.compare:
        _print_comparison(encounter, compared)
    else:
        _print_odds(encounter, rules, found, pool)
    print_lines(*notes)


def _odds(encounter: Encounter, rules: RuleSet, pool: int | None) -> Odds:
    cleric = encounter.cleric(rules)
    if pool is not None and (roll := rules.pool(cleric)):
        encounter.checked("pool", pool, roll.dice)
    named = encounter.file.targets is not None
    creatures, barred = encounter.muster(rules)
    creatures = [
        creature._replace(
            fleeing=creature.fleeing and not named,
            save=creature.save._replace(certain=True) if creature.legendary_uses else creature.save,
        )
        for creature in creatures
    ]
    try:
        with progress_bar(f"Counting the ways ({rules.name})") as report:
            found = rules.odds(cleric, creatures, encounter.file.options, pool, report)
    except BeyondLimit as error:
        encounter.refuse("undead", str(error))
    for entry in encounter.entries:
        found.creatures.setdefault(
            entry.id, {"ineligible" if entry.id in barred else "untargeted": Fraction(1)}
        )
    return found


def _report(encounter: Encounter, rules: RuleSet, found: Odds) -> dict[str, Any]:
    def exact(chances: Chances) -> dict[Outcome, str]:
        return {
            outcome: str(chance)
            for outcome, chance in (dict.fromkeys(found.counts, 0) | {**chances}).items()
        }

    return {
        "rules": rules.name,
        "expected": {outcome: str(found.expected(outcome)) for outcome in found.counts},
        "creatures": [
            {"name": entry.name, **exact(found.creatures[entry.id])} for entry in encounter.entries
        ],
        "distribution": {
            outcome: {number: str(chance) for number, chance in counts.items()}
            for outcome, counts in found.counts.items()
        },
    }


def _print_odds(encounter: Encounter, rules: RuleSet, found: Odds, pool: int | None) -> None:
    when = "before any roll" if pool is None else f"with a pool of {pool}"
    print_lines(f"{encounter.cleric_facts.name}, by the {rules.name} rules, {when}")
    rows: list[list[object]] = []
    for entry in encounter.entries:
        chances = [found.creatures[entry.id].get(outcome, Fraction(0)) for outcome in found.counts]
        rows.append([entry.name, *map(_percent, chances), _percent(Fraction(1) - sum(chances))])
    rows.append(
        [
            "Expected number",
            *(f"{float(found.expected(outcome)):.2f}" for outcome in found.counts),
            "",
        ]
    )
    print_table(["Creature", *map(str.capitalize, found.counts), "Untouched"], rows)

    for outcome, counts in found.counts.items():
        print_lines(f"How many {'resist' if outcome == 'resisted' else 'are ' + outcome}")
        tallest = max(counts.values())
        for number, chance in counts.items():
            if chance >= TOO_RARE_TO_DRAW:
                print_lines(
                    f"{number:>5} {_percent(chance):>7} {'#' * round(BAR_WIDTH * chance / tallest)}"
                )


def _print_comparison(encounter: Encounter, compared: dict[str, Odds]) -> None:
    print_lines(
        f"{encounter.cleric_facts.name}, before any roll: each creature's chance to be turned or destroyed"
    )

    def falls(chances: Chances) -> str:
        return _percent(chances.get("destroyed", Fraction(0)) + chances.get("turned", 0))

    rows = [
        [entry.name, *(falls(each.creatures[entry.id]) for each in compared.values())]
        for entry in encounter.entries
    ]
    outcomes: tuple[Outcome, ...] = ("destroyed", "turned", "resisted")
    for outcome in outcomes:
        rows.append(
            [
                f"Expected {outcome}",
                *(f"{float(each.expected(outcome)):.2f}" for each in compared.values()),
            ]
        )
    print_table(["", *compared], rows)


def _percent(chance: Fraction) -> str:
    """Only what is certain is shown as 0% or 100%."""
    if chance in (0, 1):
        return f"{int(chance):.0%}"
    return f"{min(max(float(chance), 0.001), 0.999):.1%}"
