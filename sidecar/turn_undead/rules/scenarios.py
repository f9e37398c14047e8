"""Exact odds where one creature's outcome depends on another's, as when they share a pool.

A power lists its scenarios: each way in which the dice that affect everyone can fall. A scenario
is a row of groups, and each group may have dice of its own. All that passes from one group to the
next is the `room`: the hit dice that an evil cleric can still command. Powers that command
nobody leave it at 0.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from math import lcm
from operator import itemgetter
from typing import NamedTuple, TypeVar

from turn_undead.rules.odds import Budget, Odds, ways_by
from turn_undead.rules.outcomes import PASSED_OVER, UNMOVED, Outcome
from turn_undead.rules.verdict import Chances, Creature

Key = TypeVar("Key")
Outcomes = tuple[Outcome, ...]
"""One for each creature of a group."""
Conversion = Callable[[int, Creature, Outcome], tuple[int, Outcome]]
"""An evil power's `convert`."""


class Group(NamedTuple):
    """Creatures whose outcomes the same dice decide, in the order reached."""

    creatures: Sequence[Creature]
    ways: dict[Outcomes, int]
    """In how many ways those dice give each list of outcomes."""


class Scenario(NamedTuple):
    """One way in which the shared dice fall. Given it, the groups' own dice are independent."""

    chance: Fraction
    groups: Sequence[Group]
    """In the order reached. A creature that is in no group is passed over."""


class _Branch(NamedTuple):
    """One thing that can happen to a group, after the power has converted its outcomes."""

    ways: int
    outcomes: Outcomes
    room_left: int


_Branches = dict[int, list[_Branch]]
"""A group's branches, for each amount of room with which the cleric can come to it."""
_GroupChances = dict[tuple[tuple[str, ...], Outcomes], Fraction]
"""The chance that the creatures with these ids have these outcomes."""


def certain(creatures: Sequence[Creature], outcomes: Iterable[Outcome]) -> Group:
    """A group that has no dice of its own."""
    return Group(creatures, {tuple(outcomes): 1})


def odds_of_scenarios(
    scenarios: Iterable[Scenario],
    creatures: Sequence[Creature],
    outcomes: Sequence[Outcome],
    budget: Budget,
    convert: Conversion = lambda room, creature, outcome: (room, outcome),
    room: int = 0,
) -> Odds:
    """Each creature's chances, and how many meet each of `outcomes`. Raises BeyondLimit."""
    by_group: _GroupChances = defaultdict(Fraction)
    counts: dict[Outcome, dict[int, Fraction]] = {
        outcome: defaultdict(Fraction) for outcome in outcomes if outcome != UNMOVED
    }
    for scenario in scenarios:
        branches_by_group = []
        for group, branches, ways in _group_by_group(scenario.groups, convert, room, budget):
            branches_by_group.append(branches)
            ids = tuple(creature.id for creature in group.creatures)
            for result, chance in _shares(scenario.chance, ways, budget):
                by_group[ids, result] += chance
        for outcome, chances in counts.items():
            numbers = _how_many(outcome, branches_by_group, room, budget)
            for number, chance in _shares(scenario.chance, numbers, budget):
                chances[number] += chance
    in_order = {outcome: dict(sorted(chances.items())) for outcome, chances in counts.items()}
    return Odds(_by_creature(by_group, creatures, budget), in_order)


def _group_by_group(
    groups: Sequence[Group], convert: Conversion, room: int, budget: Budget
) -> Iterator[tuple[Group, _Branches, Counter[Outcomes]]]:
    """Each group in turn, with its branches and the ways for it to end in each list of outcomes."""
    ways_by_room = Counter({room: 1})
    for group in groups:
        budget.spend(len(ways_by_room) * len(group.ways) * (len(group.creatures) + 10))
        branches = {each: list(_branches(group, convert, each)) for each in ways_by_room}
        ways_after: Counter[int] = Counter()
        ways_by_outcomes: Counter[Outcomes] = Counter()
        for room_before, ways in ways_by_room.items():
            for branch in branches[room_before]:
                ways_after[branch.room_left] += ways * branch.ways
                ways_by_outcomes[branch.outcomes] += ways * branch.ways
        yield group, branches, ways_by_outcomes
        ways_by_room = ways_after


def _branches(group: Group, convert: Conversion, room: int) -> Iterator[_Branch]:
    for rolled, ways in group.ways.items():
        left = room
        converted = []
        for creature, outcome in zip(group.creatures, rolled, strict=True):
            left, outcome = convert(left, creature, outcome)
            converted.append(outcome)
        yield _Branch(ways, tuple(converted), left)


def _how_many(
    outcome: Outcome, branches_by_group: Sequence[_Branches], room: int, budget: Budget
) -> Counter[int]:
    """The ways for exactly so many creatures, in all of a scenario's groups, to meet an outcome."""
    # The ways to have so much room left, and so many creatures so far.
    states = {(room, 0): 1}
    for branches in branches_by_group:
        steps = sum(2 * len(branches[left]) for left, _ in states)
        factor = max(branch.ways for each in branches.values() for branch in each)
        budget.spend(steps, max(states.values()), factor)
        after: dict[tuple[int, int], int] = defaultdict(int)
        for (left, number), ways in states.items():
            for branch in branches[left]:
                more = branch.outcomes.count(outcome)
                after[branch.room_left, number + more] += ways * branch.ways
        states = after
    return ways_by(itemgetter(1), states)


def _shares(chance: Fraction, ways: Counter[Key], budget: Budget) -> list[tuple[Key, Fraction]]:
    """A chance, divided in proportion to these ways."""
    each_way = chance / ways.total()
    budget.spend_on_fractions(2 * len(ways), each_way.denominator)
    return [(key, each_way * number) for key, number in ways.items()]


def _by_creature(
    by_group: _GroupChances, creatures: Sequence[Creature], budget: Budget
) -> dict[str, Chances]:
    """Each creature's chances. They are added over one denominator, as whole numbers are quick."""
    common = lcm(*(chance.denominator for chance in by_group.values()))
    budget.spend(sum(len(ids) for ids, _ in by_group), common)
    budget.spend_on_fractions(3 * len(creatures), common)
    ways: dict[str, Counter[Outcome]] = {creature.id: Counter() for creature in creatures}
    for (ids, outcomes), chance in by_group.items():
        share = chance.numerator * (common // chance.denominator)
        for id, outcome in zip(ids, outcomes, strict=True):
            ways[id][outcome] += share
    for own in ways.values():
        if in_no_group := common - own.total():
            own[PASSED_OVER] += in_no_group
    return {
        id: {outcome: Fraction(number, common) for outcome, number in own.items()}
        for id, own in ways.items()
    }
