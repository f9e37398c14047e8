"""Odds the slow way: play a power through for every way that every die can fall."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import product

from turn_undead.rules import picks
from turn_undead.rules.odds import Budget, OddsQuery
from turn_undead.rules.options import Options
from turn_undead.rules.verdict import PickNeeded, SoFar, Verdict


def totals_of(dice):
    faces = product(range(1, dice.faces + 1), repeat=dice.number)
    keep = {"": sum, "kh": max, "kl": min}[dice.keep]
    return Counter(keep(each) + dice.plus for each in faces)


def endings(power, cleric, creatures):
    """The chance of each list of outcomes. Durations are not rolled, as they decide nothing."""
    found = defaultdict(Fraction)
    unplayed = [({}, None, Fraction(1))]
    while unplayed:
        rolls, pick, chance = unplayed.pop()
        step = power.decide(cleric, creatures, SoFar(rolls, pick), Options())
        if isinstance(step, Verdict):
            found[tuple(result.outcome for result in step.results)] += chance
        elif isinstance(step, PickNeeded):
            suggested = [each.id for each in picks.most_creatures(creatures, step.pool)]
            unplayed.append((rolls, suggested, chance))
        else:
            totals = totals_of(step.rolls[0].dice)
            unplayed += [
                (rolls | {step.rolls[0].key: total}, pick, chance * Fraction(ways, totals.total()))
                for total, ways in totals.items()
            ]
    return found


def assert_odds_are_exact(power, cleric, creatures):
    odds = power.odds(OddsQuery(cleric, creatures, Options(), None, Budget()))
    each, counts = defaultdict(Counter), defaultdict(Counter)
    for outcomes, chance in endings(power, cleric, creatures).items():
        for creature, outcome in zip(creatures, outcomes, strict=True):
            each[creature.id][outcome] += chance
        for outcome in odds.counts:
            counts[outcome][outcomes.count(outcome)] += chance
    assert {id: +Counter(chances) for id, chances in odds.creatures.items()} == each
    assert odds.counts == counts
