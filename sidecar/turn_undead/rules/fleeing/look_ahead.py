"""Choosing among equally distant ends for a turn, by how far each lets a creature get later."""

import math
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import islice

from turn_undead.rules.fleeing.distances import SAME, DistanceMap

TURNS_AHEAD = 3
MAX_LOOK_AHEAD = 600
"""Positions that one creature weighs when it looks ahead. Only open ground has more in reach."""


def best_prospects(distances: DistanceMap, ends: list[int], budget: float) -> tuple[int, int]:
    """The first of the ends that leads farthest within the budget, and how much work that took."""
    farthest = -math.inf
    leader = ends[0]
    costs: dict[int, float] = {}
    for end, distance, promise in islice(_spread(distances, ends, budget, costs), MAX_LOOK_AHEAD):
        if distance > farthest + SAME:
            farthest = distance
            leader = end
        if promise < farthest + SAME:
            break
    work = len(costs)

    # That search found the farthest by its cheapest end, so an earlier end may lead as far.
    costs = {}
    for earlier in ends[: ends.index(leader)]:
        for _, distance, promise in _spread(distances, [earlier], budget, costs):
            if distance > farthest - SAME:
                return earlier, work + len(costs)
            if promise < farthest - SAME or len(costs) > MAX_LOOK_AHEAD:
                break
    return leader, work + len(costs)


def _spread(
    distances: DistanceMap, ends: list[int], budget: float, costs: dict[int, float]
) -> Iterator[tuple[int, float, float]]:
    """For each position in reach, the most promising first: its end, distance and promise.

    A promise is the most that the position could lead to. `costs` is kept up to date, and a
    position is passed over if that has a cheaper way to it.
    """
    distance_of = distances.distance
    steps_away = distances.steps_away
    gain_per_half_space = distances.gain_per_cost / 2
    costs |= dict.fromkeys(ends, 0.0)
    frontier = [(-math.inf, number, -distance_of(end), 0.0, end) for number, end in enumerate(ends)]
    while frontier:
        minus_promise, number, minus_distance, spent, here = heappop(frontier)
        yield ends[number], -minus_distance, distances.rounding - minus_promise
        for there, cost in steps_away(here):
            total = spent + cost
            if total <= budget and total + SAME < costs.get(there, math.inf):
                costs[there] = total
                distance = distance_of(there)
                at_best = distance + gain_per_half_space * ((budget - total) // 0.5)
                promise = round(min(at_best, distances.greatest), 4)
                heappush(frontier, (-promise, number, -distance, total, there))
