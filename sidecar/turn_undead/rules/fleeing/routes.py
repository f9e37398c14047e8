"""Choosing each fleeing creature's route for one turn."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from typing import Literal, NamedTuple

from turn_undead.rules.fleeing.crowd import Crowd, Occupant
from turn_undead.rules.fleeing.gait import MAX_TOKEN_SPACES, Gait, Ground
from turn_undead.rules.fleeing.grid import Body, Grid, Point, Shape
from turn_undead.rules.fleeing.search import SAME, TURNS_AHEAD, Effort, Field, Search, Slope, Walk
from turn_undead.rules.fleeing.terrain import Rectangle
from turn_undead.rules.fleeing.walls import Wall, gap, walls_met

DEFAULT_FEET = 30
GOT_AWAY_FEET = 30
WORTH_A_DOOR_FEET = 10
NO_BOUND = 1e6
"""As a steepness: one step can take a creature from a straight line's distance to a long walk's."""

Layout = Literal["as it is", "doors open", "all doors open", "no walls"]
_STANDING: dict[Layout, tuple[str, ...]] = {
    "as it is": ("", "shut", "fast"),
    "doors open": ("", "fast"),
    "all doors open": ("",),
    "no walls": (),
}
"""Which walls stand in each layout, by their `door`."""


class Threat(NamedTuple):
    """A cleric, or the place where one stood."""

    body: Body
    on_this_level: bool = True


class Runner(NamedTuple):
    id: str
    feet: float
    threats: tuple[Threat, ...]
    incorporeal: bool = False
    opens_doors: bool = False

    @property
    def layout(self) -> Layout:
        if self.incorporeal:
            return "no walls"
        return "doors open" if self.opens_doors else "as it is"


class Route(NamedTuple):
    path: list[tuple[int, int]]
    """The token's top-left corner in each space, from the one that it starts in."""
    feet: float = 0
    may_stop: tuple[bool, ...] = ()
    """For each space after the first, whether it could end there if its move were cut short."""
    doors: tuple[str, ...] = ()
    """Those that it opens."""
    got_away: bool = False
    a_door_would_help: bool = False
    too_large: bool = False

    @property
    def cornered(self) -> bool:
        """It does not move, whatever the reason."""
        return len(self.path) == 1


def find_routes(
    grid: Grid,
    bounds: Rectangle,
    walls: Sequence[Wall],
    occupants: Sequence[Occupant],
    runners: Sequence[Runner],
) -> dict[str, Route]:
    """By id, in the order of moving: the most distant first. Raises BeyondLimit."""
    bodies = {occupant.id: occupant.body for occupant in occupants}
    too_large = {
        runner.id: Route([_corner(bodies[runner.id])], too_large=True)
        for runner in runners
        if _spaces_across(grid, bodies[runner.id]) > MAX_TOKEN_SPACES
    }
    runners = [runner for runner in runners if runner.id not in too_large]
    if not runners:
        return too_large
    if grid.shape == Shape.GRIDLESS:
        grid = replace(grid, origin=runners[0].threats[0].body.centre)
    horde = _Horde(grid, bounds, walls, occupants, runners)
    order = sorted(runners, key=horde.head_start, reverse=True)
    return {runner.id: horde.move(runner) for runner in order} | too_large


class _Horde:
    """The creatures of one move. What is worked out for one is kept for the others."""

    def __init__(
        self,
        grid: Grid,
        bounds: Rectangle,
        walls: Sequence[Wall],
        occupants: Sequence[Occupant],
        runners: Sequence[Runner],
    ) -> None:
        self._grid = grid
        self._bounds = bounds
        self._walls = walls
        self._doors = [wall for wall in walls if wall.door == "shut"]
        self._occupants = {occupant.id: occupant for occupant in occupants}
        self._runners = runners
        self._effort = Effort()
        self._ground = cache(self._lay_out)
        self._gait = cache(self._gait_of)
        self._field = cache(self._measure)
        self._walks = cache(self._flood)
        self._slopes: dict[object, Slope] = {}
        self._last_ends: deque[Point] = deque(maxlen=4)
        self._crowd = Crowd(self._ground(runners[0].layout), occupants)

    def head_start(self, runner: Runner) -> float:
        start = self._gait(runner.id, runner.layout).start
        return 0 if start is None else self._slope(runner).distance(start)

    def move(self, runner: Runner) -> Route:
        gait = self._gait(runner.id, runner.layout)
        if gait.start is None:
            return Route(gait.path([]))
        search = self._search(runner)
        walk = self._walk(runner, search)
        route = Route(gait.path(walk.positions), a_door_would_help=self._door_helps(runner, walk))
        self._last_ends.append(gait.centre_at(walk.positions[-1]))
        if route.cornered:
            return route._replace(got_away=self._has_got_away(runner, gait.start))

        self._crowd.move(runner.id, gait.spaces_at(walk.positions[-1]))
        return route._replace(
            feet=(self._grid.charged(walk.cost) + gait.spent_on_start) * self._grid.feet_per_space,
            may_stop=tuple(map(search.may_end_in, walk.positions[1:])),
            doors=self._doors_on(gait, walk) if runner.layout == "doors open" else (),
        )

    def _walk(self, runner: Runner, search: Search) -> Walk:
        gait = self._gait(runner.id, runner.layout)
        budget = runner.feet / self._grid.feet_per_space
        return search.best_walk(gait.start or 0, budget, partial(self._rank, gait, runner.threats))

    def _search(self, runner: Runner) -> Search:
        gait = self._gait(runner.id, runner.layout)
        slope = self._slope(runner)
        taken, barred = self._crowd.in_the_way_of(self._occupants[runner.id], gait)
        if not runner.incorporeal:
            return Search(gait, slope, lambda position: position not in taken, barred, self._effort)
        # A ghost stops only where there is a floor: where the cleric could walk, or else it could.
        near = [each.body for each in runner.threats if each.on_this_level]
        bodies = near or [self._occupants[runner.id].body]
        floors = [self._walks(body, "all doors open", True) for body in bodies]

        def is_floor(space: int) -> bool:
            return any(walks[space] < math.inf for walks in floors)

        def may_end_in(position: int) -> bool:
            return position not in taken and all(map(is_floor, gait.spaces_at(position)))

        return Search(gait, slope, may_end_in, (), self._effort)

    def _rank(self, gait: Gait, threats: Sequence[Threat], position: int) -> tuple[float, float]:
        """Far from the cleric in a straight line, and then from the last few to run."""
        centre = gait.centre_at(position)
        straight_line = min(math.dist(centre, threat.body.centre) for threat in threats)
        from_others = min((math.dist(centre, end) for end in self._last_ends), default=0)
        return round(straight_line, 3), from_others

    def _door_helps(self, runner: Runner, walk: Walk) -> bool:
        body = self._occupants[runner.id].body
        pixels = (
            runner.feet / self._grid.feet_per_space * self._grid.size * math.sqrt(2) + body.width
        )
        is_one_near = any(gap(body.centre, *door.ends) <= pixels for door in self._doors)
        if runner.layout != "as it is" or not is_one_near:
            return False
        opening = runner._replace(opens_doors=True)
        gait = self._gait(runner.id, opening.layout)
        if gait.start is None:
            return False
        other = self._walk(opening, self._search(opening))
        distance = self._slope(opening).distance
        gain = distance(other.positions[-1]) - distance(walk.positions[-1])
        is_worth_it = gain + SAME >= WORTH_A_DOOR_FEET / self._grid.feet_per_space
        return is_worth_it and bool(self._doors_on(gait, other))

    def _doors_on(self, gait: Gait, walk: Walk) -> tuple[str, ...]:
        centre_of = gait.ground.terrain.centre_of
        lines = [
            (centre_of(here + offset), centre_of(there + offset))
            for here, there in pairwise(walk.positions)
            for offset in gait.footprint
        ]
        lines += pairwise(map(gait.centre_at, walk.positions))
        met = (door for line in lines for door in walls_met(self._doors, *line))
        return tuple(dict.fromkeys(door.id for door in met))

    def _has_got_away(self, runner: Runner, start: int) -> bool:
        centre = self._occupants[runner.id].body.centre
        feet = self._slope(runner).distance(start) * self._grid.feet_per_space
        is_out_of_sight = all(
            not threat.on_this_level or any(walls_met(self._walls, centre, threat.body.centre))
            for threat in runner.threats
        )
        return feet > GOT_AWAY_FEET + SAME and is_out_of_sight

    def _slope(self, runner: Runner) -> Slope:
        """Runners of one size that flee the same clerics share what is known of each step."""
        gait = self._gait(runner.id, runner.layout)
        key = gait.shape, runner.threats, runner.layout
        if key not in self._slopes:
            fields = [self._field(threat, runner.layout) for threat in runner.threats]
            self._slopes[key] = Slope(gait, fields)
        return self._slopes[key]

    def _lay_out(self, layout: Layout) -> Ground:
        standing = [wall for wall in self._walls if wall.door in _STANDING[layout]]
        ground = Ground(self._grid, self._bounds, standing)
        threats = {threat.body for runner in self._runners for threat in runner.threats}
        for body in (*threats, *(self._occupants[runner.id].body for runner in self._runners)):
            ground.let_step_off(body)
        return ground

    def _gait_of(self, id: str, layout: Layout) -> Gait:
        return Gait(self._ground(layout), self._occupants[id].body)

    def _starts(self, layout: Layout) -> list[int]:
        gaits = (self._gait(runner.id, layout) for runner in self._runners)
        return [
            space
            for gait in gaits
            if gait.start is not None
            for space in gait.spaces_at(gait.start)
        ]

    def _flood(self, body: Body, layout: Layout, everywhere: bool) -> list[float]:
        """The shortest walk from a body to each space that a runner could need to know of."""
        ground = self._ground(layout)
        self._effort.spend(ground.terrain.size // 4)
        if _spaces_across(self._grid, body) > MAX_TOKEN_SPACES:
            origins = ground.spaces_under(Body(*body.centre, 1, 1))
        else:
            gait = Gait(ground, body)
            origins = [] if gait.start is None else gait.spaces_at(gait.start)
        fastest = max(runner.feet for runner in self._runners) / self._grid.feet_per_space
        margin = math.inf if everywhere else (1 + TURNS_AHEAD) * (fastest + 1) + 2
        return ground.terrain.walks_from(origins, self._starts(layout), margin)

    def _measure(self, threat: Threat, layout: Layout) -> Field:
        """The shortest walk or, where there is none, the straight line."""
        grid = self._grid
        terrain = self._ground(layout).terrain

        @cache
        def straight_line(space: int) -> float:
            return math.dist(terrain.centre_of(space), threat.body.centre) / grid.size

        if layout == "no walls" or not threat.on_this_level:
            return Field(straight_line, steepness=math.sqrt(2))
        walks = self._walks(threat.body, layout, False)

        @cache
        def distance(space: int) -> float:
            return grid.charged(walks[space]) if walks[space] < math.inf else straight_line(space)

        if any(walks[start] == math.inf for start in self._starts(layout)):
            return Field(distance, steepness=NO_BOUND)
        if grid.alternates:
            return Field(distance, rounding=1)
        return Field(walks.__getitem__, summit=max(filter(math.isfinite, walks), default=0))


def _spaces_across(grid: Grid, body: Body) -> float:
    return max(body.width, body.height) / grid.size


def _corner(body: Body) -> tuple[int, int]:
    return round(body.x), round(body.y)
