"""Exact odds. Nothing is sampled: chances are counted in whole numbers of ways."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, product
from math import lcm, prod
from operator import getitem, sub
from typing import Any, NamedTuple, TypeVar

from turn_undead.rules.dice import Bonus, Dice, Save
from turn_undead.rules.limits import BeyondLimit
from turn_undead.rules.options import Options
from turn_undead.rules.outcomes import Outcome
from turn_undead.rules.verdict import Chances, Cleric, Creature

Key = TypeVar("Key")
SAVE_OUTCOMES: tuple[Outcome, ...] = ("destroyed", "turned", "resisted")
MAX_DIGITS = 10_000
"""The most digits in a denominator: 2,000 saves with advantage and Bane need 6,400."""
MAX_KINDS = 200
"""The most kinds of creature that differ in their chances."""

MAX_STEPS = 8_000_000
"""The most work for one set of odds. Four million steps take about a second."""


class Budget:
    """The work that exact odds may still take. Work is paid for before it is done.

    A step is about one addition of small numbers. Callers' figures are rough counts of their own.
    """

    def __init__(self, steps: int = MAX_STEPS) -> None:
        self._limit = steps
        self._spent = 0

    def spend(self, steps: int, largest: int = 0, factor: int = 0) -> None:
        """Pay for steps that multiply `largest` by `factor`, or add to it. Raises BeyondLimit."""
        # Long numbers take time in proportion to the product of their lengths.
        size = largest.bit_length() * max(factor.bit_length(), 20)
        self._spent += steps + steps * size // 150_000
        if self._spent > self._limit:
            raise BeyondLimit(
                f"exact odds would pass the limit of {self._limit:,} steps of work; "
                "use fewer creatures or smaller dice"
            )

    def spend_on_fractions(self, number: int, denominator: int) -> None:
        """Pay for making so many fractions. Raises BeyondLimit."""
        self.spend(8 * number)
        self.spend(number, denominator, denominator)


class OddsQuery(NamedTuple):
    """An attempt whose odds are wanted, and the work that they may take."""

    cleric: Cleric
    creatures: Sequence[Creature]
    options: Options
    pool: int | None
    """A pool that is taken as rolled."""
    budget: Budget


class Odds(NamedTuple):
    creatures: dict[str, Chances]
    counts: dict[Outcome, dict[int, Fraction]]
    """For each outcome, the chance that exactly so many creatures meet it."""

    def expected(self, outcome: Outcome) -> Fraction:
        return Fraction(sum(chances.get(outcome, 0) for chances in self.creatures.values()))


@lru_cache(maxsize=64)
def ways_of(dice: Dice) -> Mapping[int, int]:
    """In how many ways the dice give each total."""
    if dice.keep:
        ways = [face**dice.number - (face - 1) ** dice.number for face in dice.totals]
    else:
        ways = _add_dice([1], dice)
    return dict(enumerate(reversed(ways) if dice.keep == "kl" else ways, start=dice.totals[0]))


def ways_by(effect: Callable[..., Key], *rolls: Mapping[Any, int]) -> Counter[Key]:
    """In how many ways independent rolls have each effect. `effect` takes one total of each."""
    together: Counter[Key] = Counter()
    for totals in product(*rolls):
        together[effect(*totals)] += prod(map(getitem, rolls, totals))
    return together


def grouped(ways: Mapping[int, int], effect: Callable[[int], object]) -> Counter[int]:
    """The ways by total, with one total standing for all those that have the same effect."""
    first: dict[object, int] = {}
    return ways_by(lambda total: first.setdefault(effect(total), total), ways)


def _add_dice(ways: list[int], dice: Dice) -> list[int]:
    """Adding a die sums each run of as many neighbouring totals as it has faces."""
    for _ in range(dice.number):
        running = list(accumulate([0] * dice.faces + ways + [0] * (dice.faces - 1)))
        ways = list(map(sub, running[dice.faces :], running))
    return ways


def bonus_ways(bonus: Bonus, ways: Sequence[int] = (1,), lowest: int = 0) -> dict[int, int]:
    """The totals of a bonus, added to totals that start at `lowest` and come up in these `ways`."""
    summed = list(ways)
    for dice in bonus.plus + bonus.minus:
        summed = _add_dice(summed, dice)
    lowest += (
        bonus.flat
        + sum(dice.totals[0] for dice in bonus.plus)
        - sum(dice.totals[-1] for dice in bonus.minus)
    )
    return dict(enumerate(summed, start=lowest))


@lru_cache(maxsize=2 * MAX_KINDS)
def _running_ways(save: Save) -> tuple[int, list[int]]:
    """The lowest total, and for each total from there the ways to roll less."""
    d20 = ways_by(save.bounded, ways_of(save.d20))
    totals = bonus_ways(save.bonus, list(d20.values()), lowest=min(d20))
    return min(totals), list(accumulate(totals.values(), initial=0))


def pay_for_saves(creatures: Iterable[Creature], budget: Budget) -> None:
    """Pay for `save_chances` adding up each different set of bonus dice."""
    for save in {each.save.plus(-each.save.bonus.flat) for each in creatures}:
        dice = save.bonus.plus + save.bonus.minus
        budget.spend(sum(each.number for each in dice) * sum(len(each.totals) for each in dice))


def save_chances(creature: Creature, judge: Callable[[Creature, int], Outcome]) -> Chances:
    """A creature's chances. `judge` gives a total's outcome, never a worse for a higher total."""
    save = creature.save
    if save.certain:
        return {"destroyed": Fraction(0), "turned": Fraction(0), "resisted": Fraction(1)}
    lowest, below = _running_ways(save.plus(-save.bonus.flat))
    totals = range(lowest + save.bonus.flat, lowest + save.bonus.flat + len(below) - 1)

    def rank_of(total: int) -> int:
        return SAVE_OUTCOMES.index(judge(creature, total))

    ranks = range(len(SAVE_OUTCOMES) + 1)
    edges = [below[bisect_left(totals, rank, key=rank_of)] for rank in ranks]
    return {
        outcome: Fraction(edges[n + 1] - edges[n], below[-1])
        for n, outcome in enumerate(SAVE_OUTCOMES)
    }


def odds_of_saves(
    creatures: Sequence[Creature],
    totals: Counter[Key],
    chances_of: Callable[[Key, Creature], Chances],
    budget: Budget,
) -> Odds:
    """The odds where every creature is a target, and saves for itself. Raises BeyondLimit.

    `totals` has the ways for the cleric's dice to fall. Given one, the creatures are independent.
    """
    kinds = Counter(creature._replace(id="") for creature in creatures)
    _check_kinds(len({kind.save for kind in kinds}))
    pay_for_saves(kinds, budget)
    budget.spend(250 * len(totals) * len(kinds))
    by_kind: dict[Creature, dict[Outcome, Fraction]] = {
        kind: defaultdict(Fraction) for kind in kinds
    }
    # Rolls that give every creature the same chances of an outcome are counted together.
    alike: dict[Outcome, dict[frozenset[tuple[Fraction, int]], Fraction]] = defaultdict(
        lambda: defaultdict(Fraction)
    )
    for total, times in totals.items():
        weight = Fraction(times, totals.total())
        chances = {kind: chances_of(total, kind) for kind in kinds}
        for kind, own in chances.items():
            for outcome, chance in own.items():
                by_kind[kind][outcome] += weight * chance
        for outcome in SAVE_OUTCOMES:
            groups: Counter[Fraction] = Counter()
            for kind, number in kinds.items():
                groups[chances[kind].get(outcome, Fraction(0))] += number
            alike[outcome][frozenset(groups.items())] += weight

    counts: dict[Outcome, dict[int, Fraction]] = {}
    denominators = {
        each: _denominator(dict(each)) for weights in alike.values() for each in weights
    }
    for outcome, weights in alike.items():
        common = lcm(*(denominators[each] * weight.denominator for each, weight in weights.items()))
        ways = [0] * (len(creatures) + 1)
        for each, weight in weights.items():
            scale = common // (denominators[each] * weight.denominator) * weight.numerator
            exactly = _count_ways(dict(each), budget)
            budget.spend(len(exactly), denominators[each], scale)
            for number, count in exactly.items():
                ways[number] += count * scale
        counts[outcome] = _as_chances(ways, common, budget)
    return Odds({creature.id: by_kind[creature._replace(id="")] for creature in creatures}, counts)


def _count_ways(groups: Mapping[Fraction, int], budget: Budget) -> dict[int, int]:
    """The ways for exactly so many to succeed, given how many creatures have each chance of it.

    They are the coefficients of P = ∏ (fail + succeed·x)ⁿ. With Q = ∏ (fail + succeed·x),
    Q·P' = R·P for an R of the same small degree, so each coefficient follows from the few
    before it.
    """
    doubtful = {chance: number for chance, number in groups.items() if 0 < chance < 1}
    q = [1]
    r = [0]
    first = 1
    for chance, number in doubtful.items():
        succeed = chance.numerator
        fail = chance.denominator - chance.numerator
        r = [
            each + number * succeed * other
            for each, other in zip(_times(r, fail, succeed), [*q, 0], strict=True)
        ]
        q = _times(q, fail, succeed)
        first = first * fail**number
    budget.spend(3 * sum(doubtful.values()) * (len(doubtful) + 1), _denominator(groups), max(q))
    ways = [first]
    for k in range(sum(doubtful.values())):
        terms = (
            (r[j] - (k - j) * q[j + 1]) * ways[k - j] for j in range(min(k + 1, len(doubtful)))
        )
        ways.append(sum(terms) // ((k + 1) * q[0]))
    return dict(enumerate(ways, start=groups.get(Fraction(1), 0)))


def counts_in_a_queue(
    queue: Sequence[Chances], lengths: Counter[int], budget: Budget
) -> dict[Outcome, dict[int, Fraction]]:
    """How many meet each outcome, if the first n of a queue are targets in `lengths[n]` ways."""
    counts = {}
    for outcome in SAVE_OUTCOMES:
        chances = [each[outcome] for each in queue]
        _denominator(Counter(chances))
        # From the back: the count among those from here on, given that the queue reaches this far.
        ways = [lengths[len(queue)]]
        scale = 1
        for place in reversed(range(len(queue))):
            chance = chances[place]
            budget.spend(len(ways), scale, chance.denominator)
            ways = _times(ways, chance.denominator - chance.numerator, chance.numerator)
            scale *= chance.denominator
            ways[0] += lengths[place] * scale
        counts[outcome] = _as_chances(ways, scale * lengths.total(), budget)
    return counts


def _times(polynomial: list[int], constant: int, slope: int) -> list[int]:
    return [
        constant * own + slope * lower
        for own, lower in zip([*polynomial, 0], [0, *polynomial], strict=True)
    ]


def _as_chances(ways: list[int], every: int, budget: Budget) -> dict[int, Fraction]:
    budget.spend_on_fractions(sum(map(bool, ways)), every)
    return {number: Fraction(count, every) for number, count in enumerate(ways) if count}


def _denominator(groups: Mapping[Fraction, int]) -> int:
    _check_kinds(len(groups))
    denominator: int = prod(chance.denominator**number for chance, number in groups.items())
    if denominator >= 10**MAX_DIGITS:
        raise BeyondLimit(
            f"the exact fractions would pass the limit of {MAX_DIGITS:,} digits; "
            "use fewer creatures or bonus dice"
        )
    return denominator


def _check_kinds(number: int) -> None:
    if number > MAX_KINDS:
        raise BeyondLimit(f"exact odds are limited to {MAX_KINDS} different saves")
