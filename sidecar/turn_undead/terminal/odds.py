"""`turn-undead odds`"""

import sys
from argparse import Namespace
from fractions import Fraction
from typing import Any

from turn_undead.rules.catalogue import catalogue
from turn_undead.rules.limits import BeyondLimit
from turn_undead.rules.odds import Budget, Odds, OddsQuery
from turn_undead.rules.outcomes import MEANINGS, PASSED_OVER, Outcome
from turn_undead.rules.rule_set import RuleSet
from turn_undead.rules.verdict import Chances, Creature
from turn_undead.terminal.encounter import LoadedEncounter
from turn_undead.terminal.errors import BadInput
from turn_undead.terminal.output import print_json, print_lines, print_table, with_progress

BAR_WIDTH = 40
TOO_RARE_TO_DRAW = Fraction(1, 2000)
KINDS_ACROSS = 3
"""A comparison has a column for each kind of creature, and more than this make another table."""


def run(options: Namespace) -> None:
    sys.set_int_max_str_digits(0)  # an exact fraction for a horde has thousands of digits
    encounter = LoadedEncounter(options.file)
    rules = encounter.rules
    power = encounter.power(rules)
    # A pool belongs to one rule set, so a comparison is made before any is rolled.
    takes_a_pool = power.pool_rolls(encounter.cleric(rules)) and not options.compare
    pool = encounter.file.rolls.pool if takes_a_pool else None
    found = _odds(encounter, rules, pool)
    compared, failures = _compared(encounter, found) if options.compare else ({}, [])
    notes = encounter.notes(power) + failures

    if options.json:
        report = _report(encounter, rules.name, found)
        report |= {"power": power.name, "pool": pool, "notes": notes}
        if options.compare:
            report["compare"] = {
                name: _report(encounter, name, compared[name]) for name in compared
            }
        print_json(report)
        return
    if options.compare:
        _print_comparison(encounter, compared)
    else:
        _print_odds(encounter, found, pool)
    print_lines(*notes)


def _compared(encounter: LoadedEncounter, own: Odds) -> tuple[dict[str, Odds], list[str]]:
    """By rule set, and a note for each that lacks a fact or the power."""
    compared = {}
    failures = []
    every = {**catalogue(), encounter.rules.name: encounter.rules}
    for name, rules in with_progress(every.items(), "Counting the ways"):
        try:
            is_own = name == encounter.rules.name
            compared[name] = own if is_own else _odds(encounter, rules, None)
        except BadInput as error:
            cause = str(error).removeprefix(f"{encounter.path}: ")
            failures.append(f"No odds for {name}. {cause}")
    return compared, failures


def _odds(encounter: LoadedEncounter, rules: RuleSet, pool: int | None) -> Odds:
    power = encounter.power(rules)
    cleric = encounter.cleric(rules)
    # The dice of an amount that is not public depend on the creatures, so it cannot be checked.
    dice = [roll.dice for roll in power.pool_rolls(cleric) if roll.public]
    if pool is not None and dice:
        encounter.checked("pool", pool, *dice)

    def as_played(creature: Creature) -> Creature:
        """One that the file names is a target even if it flees, and a legend always saves."""
        is_skipped = creature.fleeing and encounter.file.targets is None
        save = creature.save._replace(certain=True) if creature.legendary_uses else creature.save
        return creature._replace(fleeing=is_skipped, save=save)

    creatures, barred = encounter.eligible(rules)
    try:
        played = list(map(as_played, creatures))
        found = power.odds(OddsQuery(cleric, played, encounter.file.options, pool, Budget()))
    except BeyondLimit as error:
        encounter.refuse("undead", str(error))
    for entry in encounter.entries:
        outcome: Outcome = "ineligible" if entry.id in barred else PASSED_OVER
        found.creatures.setdefault(entry.id, {outcome: Fraction(1)})
    return found


def _report(encounter: LoadedEncounter, rules_name: str, found: Odds) -> dict[str, Any]:
    def exact(chances: Chances) -> dict[Outcome, str]:
        with_zeros = dict.fromkeys(found.counts, 0) | {**chances}
        return {outcome: str(chance) for outcome, chance in with_zeros.items()}

    return {
        "rules": rules_name,
        "expected": {outcome: str(found.expected(outcome)) for outcome in found.counts},
        "creatures": [
            {"name": entry.name, **exact(found.creatures[entry.id])} for entry in encounter.entries
        ],
        "distribution": {
            outcome: {number: str(chance) for number, chance in counts.items()}
            for outcome, counts in found.counts.items()
        },
    }


def _print_odds(encounter: LoadedEncounter, found: Odds, pool: int | None) -> None:
    when = "before any roll" if pool is None else f"with a pool of {pool}"
    print_lines(f"{encounter.cleric_name}, by the {encounter.rules.name} rules, {when}")
    rows: list[list[object]] = []
    for entry in encounter.entries:
        chances = [found.creatures[entry.id].get(outcome, Fraction(0)) for outcome in found.counts]
        rows.append([entry.name, *map(_percent, chances), _percent(Fraction(1) - sum(chances))])
    expected = (f"{float(found.expected(outcome)):.2f}" for outcome in found.counts)
    rows.append(["Expected number", *expected, ""])
    print_table(["Creature", *map(str.capitalize, found.counts), "Untouched"], rows)

    for outcome, counts in found.counts.items():
        print_lines(f"How many {'resist' if outcome == 'resisted' else 'are ' + outcome}")
        tallest = max(counts.values())
        for number, chance in counts.items():
            if chance >= TOO_RARE_TO_DRAW:
                bar = "#" * round(BAR_WIDTH * chance / tallest)
                print_lines(f"{number:>5} {_percent(chance):>7} {bar}")


def _print_comparison(encounter: LoadedEncounter, compared: dict[str, Odds]) -> None:
    """A row for each rule set, since there are more of them than a screen has room for across."""
    print_lines(f"{encounter.cleric_name}, before any roll: how many to expect")
    counted = {outcome for found in compared.values() for outcome in found.counts}
    outcomes = [each for each in MEANINGS if each in counted and MEANINGS[each].is_visible]
    rows = [
        [name, *(f"{float(found.expected(outcome)):.2f}" for outcome in outcomes)]
        for name, found in compared.items()
    ]
    print_table(["Rules", *map(str.capitalize, outcomes)], rows)

    def affected(found: Odds, ids: list[str]) -> str:
        chances = (found.creatures[id].get(outcome, 0) for id in ids for outcome in outcomes)
        return _percent(Fraction(sum(chances)) / len(ids))

    kinds: dict[tuple[str, str], list[str]] = {}
    for entry in encounter.entries:
        kinds.setdefault((entry.field, entry.kind_name), []).append(entry.id)
    print_lines("The share of each kind that is affected")
    for start in range(0, len(kinds), KINDS_ACROSS):
        some = list(kinds)[start : start + KINDS_ACROSS]
        rows = [
            [name, *(affected(found, kinds[kind]) for kind in some)]
            for name, found in compared.items()
        ]
        print_table(["Rules", *(name for _, name in some)], rows)


def _percent(chance: Fraction) -> str:
    """Only what is certain is shown as 0% or 100%."""
    if chance in (0, 1):
        return f"{int(chance):.0%}"
    return f"{min(max(float(chance), 0.001), 0.999):.1%}"
