"""Exact odds for results that depend on one another, as when they share a pool or a master."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from turn_undead.rules.limits import BeyondLimit
from turn_undead.rules.odds import Odds, Report
from turn_undead.rules.outcomes import PASSED_OVER, UNMOVED, Outcome
from turn_undead.rules.verdict import Creature

MAX_STEPS = 5_000_000


class Group(NamedTuple):
    """Creatures whose fate is settled together, in the order reached."""

    creatures: Sequence[Creature]
    fates: dict[tuple[Outcome, ...], int]
    """In how many ways the dice give each list of outcomes."""


class Way(NamedTuple):
    """One way that the cleric's dice can fall. Given it, the groups' dice are independent."""

    chance: Fraction
    groups: Sequence[Group]
    """In the order reached. A creature that is in none is passed over."""


Reading = Callable[[int, Creature, Outcome], tuple[int, Outcome]]
"""What a power makes of an outcome, given the hit dice that it has room for, and the room left."""


def as_rolled(room: int, creature: Creature, outcome: Outcome) -> tuple[int, Outcome]:
    return room, outcome


def settled(creatures: Sequence[Creature], outcomes: Iterable[Outcome]) -> Group:
    return Group(creatures, {tuple(outcomes): 1})


def tally(
    ways: Iterable[Way],
    creatures: Sequence[Creature],
    outcomes: Sequence[Outcome],
    report: Report,
    reading: Reading = as_rolled,
    room: int = 0,
) -> Odds:
    """Raises BeyondLimit."""
    counted = [outcome for outcome in outcomes if outcome != UNMOVED]
    ledger = _Ledger(creatures, counted, reading)
    done = Fraction(0)
    for way in ways:
        ledger.add(way, room)
        done += way.chance
        report(float(done))
    for chances in ledger.chances.values():
        if passed_over := 1 - sum(chances.values()):
            chances[PASSED_OVER] += passed_over
    counts = {outcome: dict(sorted(each.items())) for outcome, each in ledger.counts.items()}
    return Odds(dict(ledger.chances), counts)


class _Ledger:
    """Chances added up, one way at a time. Within a way it counts in whole numbers."""

    def __init__(
        self, creatures: Sequence[Creature], counted: Sequence[Outcome], reading: Reading
    ) -> None:
        self._reading = reading
        self._steps = 0
        self.chances: dict[str, dict[Outcome, Fraction]] = {
            creature.id: defaultdict(Fraction) for creature in creatures
        }
        self.counts: dict[Outcome, dict[int, Fraction]] = {
            outcome: defaultdict(Fraction) for outcome in counted
        }

    def add(self, way: Way, room: int) -> None:
        rooms = Counter({room: 1})
        # For each outcome: the ways to have so much room left, and so many who have met it.
        running = {outcome: Counter({(room, 0): 1}) for outcome in self.counts}
        for group in way.groups:
            results = {left: self._read(group, left) for left in rooms}
            rooms = self._note_chances(way.chance, group, rooms, results)
            for outcome, before in running.items():
                running[outcome] = self._count(outcome, before, results)
        for outcome, counts in running.items():
            numbers: Counter[int] = Counter()
            for (_, number), ways in counts.items():
                numbers[number] += ways
            for number, ways in numbers.items():
                self.counts[outcome][number] += way.chance * Fraction(ways, rooms.total())

    def _read(self, group: Group, room: int) -> list["_Ending"]:
        self._take_steps(len(group.fates) * len(group.creatures))
        endings = []
        for fate, ways in group.fates.items():
            left = room
            outcomes = []
            for creature, rolled in zip(group.creatures, fate, strict=True):
                left, outcome = self._reading(left, creature, rolled)
                outcomes.append(outcome)
            endings.append(_Ending(ways, left, outcomes))
        return endings

    def _note_chances(
        self, chance: Fraction, group: Group, rooms: Counter[int], results: "_Endings"
    ) -> Counter[int]:
        after: Counter[int] = Counter()
        met: Counter[tuple[str, Outcome]] = Counter()
        for room, ways_here in rooms.items():
            for ending in results[room]:
                ways = ways_here * ending.ways
                after[ending.room] += ways
                for creature, outcome in zip(group.creatures, ending.outcomes, strict=True):
                    met[creature.id, outcome] += ways
        unit = chance / after.total()
        for (id, outcome), ways in met.items():
            self.chances[id][outcome] += unit * ways
        return after

    def _count(
        self, outcome: Outcome, before: Counter[tuple[int, int]], results: "_Endings"
    ) -> Counter[tuple[int, int]]:
        gains = {
            room: [(each.ways, each.room, each.outcomes.count(outcome)) for each in endings]
            for room, endings in results.items()
        }
        after: Counter[tuple[int, int]] = Counter()
        for (room, number), ways_here in before.items():
            self._take_steps(len(gains[room]))
            for ways, left, more in gains[room]:
                after[left, number + more] += ways_here * ways
        return after

    def _take_steps(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise BeyondLimit("there are too many ways to count; use fewer creatures")


class _Ending(NamedTuple):
    ways: int
    room: int
    outcomes: list[Outcome]


_Endings = dict[int, list[_Ending]]
"""By the room that there was before."""
