"""Estimated odds, from playing a power many times. For when exact ones are out of reach."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import TypeVar

from turn_undead.rules import picks
from turn_undead.rules.limits import BeyondLimit
from turn_undead.rules.odds import Budget, Odds, OddsQuery
from turn_undead.rules.options import Options
from turn_undead.rules.outcomes import Outcome
from turn_undead.rules.powers import Power
from turn_undead.rules.verdict import (
    Chances,
    Cleric,
    Creature,
    PickNeeded,
    RollsNeeded,
    SoFar,
    Verdict,
)

Key = TypeVar("Key")
MAX_PLAYS = 2000
EXACT_STEPS = 2_000_000
ESTIMATE_STEPS = 4_000_000
"""The work allowed for each, in a `Budget`'s steps. Players' clicks wait behind a Preview."""


def exact_or_estimated(
    power: Power, cleric: Cleric, creatures: Sequence[Creature], options: Options
) -> tuple[Odds, int | None]:
    """The odds, and for an estimate how many plays it rests on."""
    try:
        return power.odds(OddsQuery(cleric, creatures, options, None, Budget(EXACT_STEPS))), None
    except BeyondLimit:
        return estimate(power, cleric, creatures, options)


def estimate(
    power: Power, cleric: Cleric, creatures: Sequence[Creature], options: Options
) -> tuple[Odds, int]:
    """The odds, and how many plays they rest on. The dice are seeded, so they never change."""
    generator = Random(0)
    met: dict[str, Counter[Outcome]] = {creature.id: Counter() for creature in creatures}
    counts: dict[Outcome, Counter[int]] = {outcome: Counter() for outcome in power.outcomes}
    plays = 0
    steps = 0
    while plays < MAX_PLAYS and steps < ESTIMATE_STEPS:
        verdict, work = _play(power, cleric, creatures, options, generator)
        plays += 1
        steps += work
        for result in verdict.results:
            met[result.creature.id][result.outcome] += 1
        outcomes = Counter(result.outcome for result in verdict.results)
        for outcome, numbers in counts.items():
            numbers[outcomes[outcome]] += 1

    def shares(times: Counter[Key]) -> dict[Key, Fraction]:
        return {key: Fraction(number, plays) for key, number in times.items()}

    by_creature: dict[str, Chances] = {id: shares(times) for id, times in met.items()}
    return Odds(by_creature, {each: shares(times) for each, times in counts.items()}), plays


def _play(
    power: Power, cleric: Cleric, creatures: Sequence[Creature], options: Options, generator: Random
) -> tuple[Verdict, int]:
    """One verdict, with the suggested pick and no Legendary Resistance, and the steps it took."""
    so_far = SoFar(legendary={creature.id: False for creature in creatures})
    steps = 0
    while True:
        steps += 20 * len(creatures)
        match power.decide(cleric, creatures, so_far, options):
            case Verdict() as verdict:
                return verdict, steps
            case RollsNeeded(rolls):
                steps += sum(20 + 2 * roll.dice.number for roll in rolls)
                so_far.rolls |= {roll.key: roll.dice.rolled(generator) for roll in rolls}
            case PickNeeded(pool):
                so_far.pick = [creature.id for creature in picks.most_creatures(creatures, pool)]
