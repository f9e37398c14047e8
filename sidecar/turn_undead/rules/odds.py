"""Exact odds. Nothing is sampled. Import this on use: icepool is slow to load."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, product
from math import prod
from typing import NamedTuple

import icepool

from turn_undead.rules.dice import Dice
from turn_undead.rules.picks import cost, most_creatures
from turn_undead.rules.sets.save import outcome_of
from turn_undead.rules.turning import (
    Answers,
    Cleric,
    Creature,
    Options,
    Outcome,
    RollsNeeded,
    RuleSet,
    Save,
    Verdict,
)

Chances = Mapping[Outcome, Fraction]


class Odds(NamedTuple):
    creatures: dict[str, Chances]
    counts: dict[Outcome, dict[int, Fraction]]
    """For each outcome, the chance that exactly so many creatures meet it."""

    def expected(self, outcome: Outcome) -> Fraction:
        return Fraction(sum(chances.get(outcome, 0) for chances in self.creatures.values()))


@lru_cache(maxsize=512)
def save_chances(save: Save, dc: int) -> Chances:
    """The chances of one creature that has been targeted."""
    if save.certain:
        return {"destroyed": Fraction(0), "turned": Fraction(0), "resisted": Fraction(1)}
    total = _die(save.d20).map(lambda d20: save.bounded(d20)) + save.bonus.flat
    for dice in save.bonus.plus:
        total += _die(dice)
    for dice in save.bonus.minus:
        total -= _die(dice)
    outcomes = total.map(lambda number: outcome_of(number, dc))
    return {outcome: outcomes.probability(outcome) for outcome in ("destroyed", "turned", "resisted")}


def odds(
    rules: RuleSet, cleric: Cleric, creatures: Sequence[Creature], options: Options, pool: int | None = None
) -> Odds:
    """The odds under the suggested pick. A `pool` is taken as rolled."""
    pools = _die(rules.pool(cleric).dice) if pool is None else icepool.Die([pool])
    if rules.has_saves:
        return _odds_with_saves(cleric, creatures, pools)
    return _odds_of_one_roll(rules, cleric, creatures, options, pools)


def _odds_with_saves(cleric: Cleric, creatures: Sequence[Creature], pools: icepool.Die[int]) -> Odds:
    # Fewest hit dice first means that every pool buys a prefix of one queue.
    queue = most_creatures(creatures, min(cost(creatures), pools.max_outcome()))
    prices = list(accumulate(creature.hit_dice.number for creature in queue))
    bought = pools.map(lambda pool: sum(price <= pool for price in prices))

    each: dict[str, Chances] = {creature.id: {"untargeted": Fraction(1)} for creature in creatures}
    for place, creature in enumerate(queue, start=1):
        targeted = bought.probability(">=", place)
        saves = save_chances(creature.save, cleric.dc)
        each[creature.id] = {outcome: targeted * saves[outcome] for outcome in saves} | {
            "untargeted": 1 - targeted
        }

    def count(outcome: Outcome) -> dict[int, Fraction]:
        coins = (_coin(save_chances(creature.save, cleric.dc)[outcome]) for creature in queue)
        prefixes = list(accumulate(coins, initial=icepool.Die([0])))
        return _distribution(bought.map(lambda length: prefixes[length]))

    return Odds(each, {outcome: count(outcome) for outcome in ("destroyed", "turned", "resisted")})


def _odds_of_one_roll(
    rules: RuleSet, cleric: Cleric, creatures: Sequence[Creature], options: Options, pools: icepool.Die[int]
) -> Odds:
    """Play out every way that the dice can fall."""
    first = rules.resolve(cleric, creatures, Answers(), options)
    assert isinstance(first, RollsNeeded)
    dice = {roll.key: pools if roll.purpose == "pool" else _die(roll.dice) for roll in first.rolls}

    ways: dict[str, Counter[Outcome]] = defaultdict(Counter)
    counts: dict[Outcome, Counter[int]] = {"destroyed": Counter(), "turned": Counter()}
    everything = 0
    for totals in product(*dice.values()):
        weight = prod(die[total] for die, total in zip(dice.values(), totals, strict=True))
        verdict = rules.resolve(cleric, creatures, Answers(dict(zip(dice, totals, strict=True))), options)
        assert isinstance(verdict, Verdict)
        everything += weight
        for result in verdict.results:
            ways[result.creature.id][result.outcome] += weight
        for outcome, count in counts.items():
            count[sum(result.outcome == outcome for result in verdict.results)] += weight

    return Odds(
        {
            id: {outcome: Fraction(n, everything) for outcome, n in tally.items()}
            for id, tally in ways.items()
        },
        {outcome: _distribution(icepool.Die(count)) for outcome, count in counts.items()},
    )


def _die(dice: Dice) -> icepool.Die[int]:
    die = icepool.d(dice.faces)
    if dice.keep:
        return die.highest(dice.number) if dice.keep == "kh" else die.lowest(dice.number)
    return dice.number @ die


def _coin(chance: Fraction) -> icepool.Die[int]:
    return icepool.Die({1: chance.numerator, 0: chance.denominator - chance.numerator})


def _distribution(die: icepool.Die[int]) -> dict[int, Fraction]:
    return {number: die.probability(number) for number in die}
