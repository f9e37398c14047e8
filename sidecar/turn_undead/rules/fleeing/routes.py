"""Choosing each fleeing creature's route for one turn."""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from heapq import heappop, heappush
from typing import NamedTuple

from turn_undead.rules.fleeing.gait import Gait, Ground
from turn_undead.rules.fleeing.grid import Body, Grid, Point, Shape
from turn_undead.rules.fleeing.terrain import Rectangle, Wall
from turn_undead.rules.limits import BeyondLimit

DEFAULT_FEET = 30
TURNS_AHEAD = 3
MAX_SEARCH = 3_000_000
"""Spaces that all the creatures together might have to look at: 200 of them at 60 feet a round on open ground."""
SAME = 1e-4
"""Lengths that differ by less than this many spaces are equal."""

StepsFrom = Callable[[int], Iterable[tuple[int, float]]]


class Occupant(NamedTuple):
    """A token on the map."""

    id: str
    body: Body
    side: int | None
    """None for the dead, who hinder nobody but are not stood upon."""


class Threat(NamedTuple):
    """A cleric, or the place where one stood."""

    body: Body
    on_this_level: bool = True


class Runner(NamedTuple):
    id: str
    feet: float
    threats: tuple[Threat, ...]


class Route(NamedTuple):
    path: list[tuple[int, int]]
    """The token's top-left corner in each space that it enters, beginning with the one that it starts in."""
    feet: float

    @property
    def cornered(self) -> bool:
        return len(self.path) == 1


class Slope:
    """How far each position is from the clerics, and the steps that bring a creature no nearer."""

    def __init__(self, gait: Gait, fields: Sequence[Callable[[int], float]]) -> None:
        self._gait = gait
        self.distance = gait.distance(fields)
        self.away = cache(self._steps_away)
        self.ways_to: dict[int, list[tuple[int, float]]] = defaultdict(list)
        """The same steps backwards, as far as `away` has been asked."""

    def _steps_away(self, here: int) -> list[tuple[int, float]]:
        least = self.distance(here) - SAME
        steps = [
            # A hair more for a step that changes both coordinates keeps a route from zigzagging where that is free.
            (here + offset, cost + 1e-7 * self._gait.is_slanted(offset))
            for offset, cost in self._gait.steps(here)
            if self.distance(here + offset) >= least
        ]
        for there, cost in steps:
            self.ways_to[there].append((here, cost))
        return steps


def find_routes(
    grid: Grid,
    bounds: Rectangle,
    walls: Sequence[Wall],
    occupants: Sequence[Occupant],
    runners: Sequence[Runner],
) -> dict[str, Route]:
    """By id, in the order of moving: the most distant first. Raises BeyondLimit."""
    if not runners:
        return {}
    if grid.shape == Shape.GRIDLESS:
        grid = replace(grid, origin=runners[0].threats[0].body.centre)
    ground = Ground(grid, bounds, walls)
    by_id = {occupant.id: occupant for occupant in occupants}
    gaits = {runner.id: Gait(ground, by_id[runner.id].body) for runner in runners}
    budgets = {runner.id: runner.feet / grid.feet_per_space for runner in runners}
    looked_at = (
        min((2 * (1 + TURNS_AHEAD) * budgets[id]) ** 2, ground.terrain.size) * len(gait.footprint)
        for id, gait in gaits.items()
    )
    if (
        sum(looked_at)
        + ground.terrain.size * len({each for runner in runners for each in runner.threats})
        > MAX_SEARCH
    ):
        raise BeyondLimit(
            "there are too many fleeing creatures, or they are too fast, for a map of this size"
        )

    margin = (1 + TURNS_AHEAD) * (max(budgets.values()) + 1) + 2
    starts = [
        space
        for gait in gaits.values()
        if gait.start is not None
        for space in gait.spaces_at(gait.start)
    ]
    fields = {
        threat: _distances_from(threat, ground, starts, margin)
        for threat in {threat for runner in runners for threat in runner.threats}
    }
    # Runners of one size that flee the same clerics share what has been worked out about each step.
    shared: dict[object, Slope] = {}
    slopes = {
        runner.id: shared.setdefault(
            (gaits[runner.id].shape, runner.threats),
            Slope(gaits[runner.id], [fields[each] for each in runner.threats]),
        )
        for runner in runners
    }
    standing: dict[int, set[str]] = defaultdict(set)
    for occupant in occupants:
        for space in ground.spaces_under(occupant.body):
            standing[space].add(occupant.id)

    def head_start(runner: Runner) -> float:
        start = gaits[runner.id].start
        return 0 if start is None else slopes[runner.id].distance(start)

    routes = {}
    last_ends: deque[Point] = deque(maxlen=4)
    for runner in sorted(runners, key=head_start, reverse=True):
        gait, occupant = gaits[runner.id], by_id[runner.id]
        for space in ground.spaces_under(occupant.body):
            standing[space].discard(occupant.id)
        taken = {space for space, ids in standing.items() if ids}
        barred = {
            space
            for space in taken
            if any(by_id[id].side not in (occupant.side, None) for id in standing[space])
        }
        rank = partial(_rank, gait, runner.threats, last_ends)
        spaces, cost = _run(
            gait,
            slopes[runner.id],
            budgets[runner.id],
            rank,
            gait.meeting(taken),
            gait.meeting(barred),
        )
        last_ends.extend(map(gait.centre_at, spaces[-1:]))
        routes[runner.id] = Route(gait.path(spaces), cost * grid.feet_per_space)
        for space in (
            gait.spaces_at(spaces[-1]) if len(spaces) > 1 else ground.spaces_under(occupant.body)
        ):
            standing[space].add(occupant.id)
    return routes


def _distances_from(
    threat: Threat, ground: Ground, goals: Sequence[int], margin: float
) -> Callable[[int], float]:
    """In spaces: the shortest walk or, where there is none, the straight line."""
    terrain, cleric = ground.terrain, Gait(ground, threat.body)
    origins = (
        cleric.spaces_at(cleric.start) if threat.on_this_level and cleric.start is not None else []
    )
    walks = terrain.walks_from(origins, goals, margin)
    if not ground.grid.alternates and not any(math.isinf(walks[goal]) for goal in goals):
        return walks.__getitem__

    @cache
    def distance(space: int) -> float:
        if math.isinf(walks[space]):
            return math.dist(terrain.centre_of(space), threat.body.centre) / ground.grid.size
        return ground.grid.charged(walks[space])

    return distance


def _rank(
    gait: Gait, threats: Sequence[Threat], last_ends: Iterable[Point], space: int
) -> tuple[float, float]:
    """Of spaces that are otherwise as good: far from the cleric in a straight line, then from the last few to run."""
    centre = gait.centre_at(space)
    straight_line = min(math.dist(centre, threat.body.centre) for threat in threats)
    return round(straight_line, 3), min((math.dist(centre, end) for end in last_ends), default=0)


def _run(
    gait: Gait,
    slope: Slope,
    budget: float,
    rank: Callable[[int], tuple[float, float]],
    taken: Collection[int],
    barred: Collection[int],
) -> tuple[list[int], float]:
    """The spaces of the best route and its cost. A cornered creature's route has no steps."""
    start, grid, distance = gait.start, gait.ground.grid, slope.distance
    if start is None:
        return [], 0

    def this_turn(here: int) -> list[tuple[int, float]]:
        steps = slope.away(here)
        return [
            step
            for step in steps
            if step[0] not in barred and (here != start or gait.can_set_out(step[0]))
        ]

    costs, came_from = _search([start], this_turn, grid.affordable(budget - gait.spent_on_start))
    free = [space for space in costs if space not in taken]
    best = max(map(distance, free), default=0)
    if best <= distance(start) + SAME:
        return [start], 0

    ties = sorted(
        (space for space in free if distance(space) >= best - SAME), key=rank, reverse=True
    )
    spaces = [_best_prospects(ties, slope, grid.affordable(TURNS_AHEAD * budget))]
    while spaces[-1] != start:
        spaces.append(came_from[spaces[-1]])
    return spaces[::-1], grid.charged(costs[spaces[0]]) + gait.spent_on_start


def _best_prospects(ties: list[int], slope: Slope, budget: float) -> int:
    """The first of the ties from which the creature could get as far as from any of them."""
    if len(ties) == 1:
        return ties[0]
    reached, _ = _search(ties, slope.away, budget)
    farthest = max(map(slope.distance, reached))
    goals = [space for space in reached if slope.distance(space) >= farthest - SAME]

    def back(there: int) -> list[tuple[int, float]]:
        return [step for step in slope.ways_to[there] if step[0] in reached]

    # Only a space on the way from some tie to a goal is worth walking back through.
    promising, _ = _search(goals, back, budget, already_spent=reached)
    return next(space for space in ties if space in promising)


def _search(
    starts: Sequence[int],
    steps: StepsFrom,
    budget: float,
    already_spent: Mapping[int, float] | None = None,
) -> tuple[dict[int, float], dict[int, int]]:
    """The least cost of each space within the budget, and the space before it on the way there."""
    costs, came_from = dict.fromkeys(starts, 0.0), {}
    frontier = [(0.0, start) for start in sorted(starts)]
    while frontier:
        spent, here = heappop(frontier)
        if spent > costs[here]:
            continue
        for there, cost in steps(here):
            total = spent + cost
            if (
                total < costs.get(there, math.inf)
                and total + (already_spent[there] if already_spent else 0) <= budget
            ):
                costs[there], came_from[there] = total, here
                heappush(frontier, (total, there))
    return costs, came_from
