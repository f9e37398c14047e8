"""Finding one creature's best way from the clerics."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from heapq import heappop, heappush
from typing import NamedTuple

from turn_undead.rules.fleeing.gait import Gait
from turn_undead.rules.limits import BeyondLimit

TURNS_AHEAD = 3
MAX_LOOK_AHEAD = 600
"""Spaces that one creature weighs when it looks ahead. Only open ground has more within reach."""
MAX_EFFORT = 400_000
"""Spaces that all the creatures of one move may look at together."""
SAME = 1e-4
"""Lengths that differ by less than this many spaces are equal."""

Step = tuple[int, float]
"""Where it leads, and what it costs."""


class Effort:
    """Keeps one move within what can be worked out in a few seconds."""

    def __init__(self) -> None:
        self._spent = 0

    def spend(self, spaces: int) -> None:
        self._spent += spaces
        if self._spent > MAX_EFFORT:
            raise BeyondLimit("there are too many fleeing creatures, or they are too fast")


class Field(NamedTuple):
    """How far each space is from one cleric, in spaces."""

    distance: Callable[[int], float]
    steepness: float = 1
    """The most that a step can add to the distance, for each space that it costs."""
    rounding: float = 0
    """How much more a whole path can seem to add, where its length is rounded."""
    summit: float = math.inf
    """No space is more distant."""


class Slope:
    """How far each position is from the clerics, and the steps that bring a creature no nearer."""

    def __init__(self, gait: Gait, fields: Sequence[Field]) -> None:
        self._gait = gait
        self.distance = gait.distance([field.distance for field in fields])
        self.steepness = max(field.steepness for field in fields)
        self.rounding = max(field.rounding for field in fields)
        self.summit = min(field.summit for field in fields)
        self.away = cache(self._steps_away)

    def _steps_away(self, here: int) -> list[Step]:
        distance = self.distance
        least = distance(here) - SAME
        hairs = self._gait.hairs
        return [
            (here + offset, cost + hairs[offset])
            for offset, cost in self._gait.steps(here)
            if distance(here + offset) >= least
        ]


class Walk(NamedTuple):
    positions: list[int]
    """From the start. One that stays has no others."""
    cost: float


class Search:
    """For one creature, with the others standing where they do."""

    def __init__(
        self,
        gait: Gait,
        slope: Slope,
        may_end_in: Callable[[int], bool],
        barred: Collection[int],
        effort: Effort,
    ) -> None:
        self._gait = gait
        self._slope = slope
        self.may_end_in = may_end_in
        self._barred = barred
        self._effort = effort

    def best_walk(
        self, start: int, budget: float, rank: Callable[[int], tuple[float, float]]
    ) -> Walk:
        """`rank` settles ties that looking ahead does not: the highest wins."""
        grid = self._gait.ground.grid
        this_turn = grid.affordable(budget - self._gait.spent_on_start)
        ends, costs, came_from = self._most_distant(start, this_turn)
        if not ends:
            return self._towards_further_on(start, this_turn)
        ties = sorted(ends, key=rank, reverse=True)
        end = self._best_prospects(ties, grid.affordable(TURNS_AHEAD * budget))
        return Walk(_path_to(end, came_from), costs[end])

    def _steps(self, here: int, start: int) -> Iterable[Step]:
        steps = self._slope.away(here)
        if here == start:
            return [step for step in steps if self._gait.can_set_out(step[0])]
        return steps

    def _most_distant(
        self, start: int, budget: float
    ) -> tuple[list[int], dict[int, float], dict[int, int]]:
        """The ends that are most distant, if any is more so than the start.

        Spaces are taken by how far one could at best still get from them, so that the search can
        stop once no space that is left could equal the best.
        """
        distance = self._slope.distance
        steepness = self._slope.steepness
        barred = self._barred
        best = distance(start) + 2 * SAME
        ends: list[int] = []
        costs = {start: 0.0}
        came_from: dict[int, int] = {}
        frontier = [(-math.inf, 0.0, start)]
        while frontier and self._slope.rounding - frontier[0][0] >= best - SAME:
            _, spent, here = heappop(frontier)
            if spent > costs[here]:
                continue
            if distance(here) >= best - SAME and self.may_end_in(here):
                best = max(best, distance(here))
                ends.append(here)
            for there, cost in self._steps(here, start):
                total = spent + cost
                if total <= budget and total < costs.get(there, math.inf) and there not in barred:
                    costs[there] = total
                    came_from[there] = here
                    at_best = distance(there) + steepness * (budget - total)
                    heappush(frontier, (-at_best, total, there))
        self._effort.spend(len(costs))
        return sorted({end for end in ends if distance(end) >= best - SAME}), costs, came_from

    def _towards_further_on(self, start: int, budget: float) -> Walk:
        """Nothing within this turn is more distant: set out for the nearest space that is."""
        own_distance = self._slope.distance(start) + SAME
        costs = {start: 0.0}
        came_from: dict[int, int] = {}
        frontier = [(0.0, start)]
        while frontier:
            spent, here = heappop(frontier)
            self._effort.spend(1)
            if self._slope.distance(here) > own_distance and self.may_end_in(here):
                path = _path_to(here, came_from)
                stops = (each for each in reversed(path) if costs[each] <= budget)
                end = next(filter(self.may_end_in, stops), start)
                return Walk(path[: path.index(end) + 1], costs[end])
            for there, cost in self._steps(here, start):
                if spent + cost < costs.get(there, math.inf) and there not in self._barred:
                    costs[there] = spent + cost
                    came_from[there] = here
                    heappush(frontier, (spent + cost, there))
        return Walk([start], 0)

    def _best_prospects(self, ties: list[int], budget: float) -> int:
        """The first of the ties from which the creature could get as far as from any of them."""
        if len(ties) == 1:
            return ties[0]
        slope = self._slope
        costs = dict.fromkeys(ties, 0.0)
        frontier = [(-math.inf, number, 0.0, 0.0, tie) for number, tie in enumerate(ties)]
        farthest = 0.0
        best_tie = 0
        for looked_at in range(MAX_LOOK_AHEAD):
            if not frontier:
                self._effort.spend(looked_at)
                return self._first_that_reaches(farthest, ties, costs, budget)
            minus_bound, number, _, spent, here = heappop(frontier)
            if slope.distance(here) > farthest + SAME:
                farthest = slope.distance(here)
                best_tie = number
            if farthest >= slope.rounding - minus_bound - SAME:
                break
            for there, cost in slope.away(here):
                total = spent + cost
                if total <= budget and total < costs.get(there, math.inf) - SAME:
                    costs[there] = total
                    distance = slope.distance(there)
                    bound = min(
                        distance + slope.steepness * math.floor(2 * (budget - total)) / 2,
                        slope.summit,
                    )
                    heappush(frontier, (-round(bound, 3), number, -distance, total, there))
        self._effort.spend(len(costs))
        return ties[best_tie]

    def _first_that_reaches(
        self, farthest: float, ties: list[int], reached: Collection[int], budget: float
    ) -> int:
        """Walks back from the most distant spaces, over all that lies within three turns."""
        ways_to: dict[int, list[Step]] = defaultdict(list)
        for here in reached:
            for there, cost in self._slope.away(here):
                ways_to[there].append((here, cost))
        goals = sorted(each for each in reached if self._slope.distance(each) >= farthest - SAME)
        costs = dict.fromkeys(goals, 0.0)
        frontier = [(0.0, goal) for goal in goals]
        while frontier:
            spent, there = heappop(frontier)
            for here, cost in ways_to[there]:
                if spent + cost <= budget and spent + cost < costs.get(here, math.inf):
                    costs[here] = spent + cost
                    heappush(frontier, (spent + cost, here))
        return next(tie for tie in ties if tie in costs)


def _path_to(end: int, came_from: dict[int, int]) -> list[int]:
    path = [end]
    while path[-1] in came_from:
        path.append(came_from[path[-1]])
    return path[::-1]
