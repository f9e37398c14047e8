"""Choosing each fleeing creature's route for one turn."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from typing import Literal, NamedTuple

from turn_undead.rules.fleeing.crowd import Crowd, Occupant
from turn_undead.rules.fleeing.distances import SAME, DistanceField, DistanceMap
from turn_undead.rules.fleeing.grid import Body, Grid, Point, Shape
from turn_undead.rules.fleeing.look_ahead import TURNS_AHEAD
from turn_undead.rules.fleeing.search import Search, Walk, WorkLimit
from turn_undead.rules.fleeing.terrain import Rectangle
from turn_undead.rules.fleeing.token_graph import MAX_TOKEN_SPACES, TokenGraph, WalkableMap
from turn_undead.rules.fleeing.walls import Wall, gap, walls_met

DEFAULT_FEET = 30
KEEP_AWAY_FEET = 10
GOT_AWAY_FEET = 30
WORTH_A_DOOR_FEET = 10
NO_BOUND = 1e6
"""As `gain_per_cost`, where one step can change a straight line's distance for a long walk's."""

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
    """A fleeing creature, by the id of its Occupant."""

    id: str
    feet: float
    threats: tuple[Threat, ...]
    incorporeal: bool = False
    opens_doors: bool = False
    keep_away_feet: float = KEEP_AWAY_FEET
    """Going round an obstacle never brings it this near to a cleric."""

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
    """The ids of the doors that the creature opens."""
    got_away: bool = False
    a_door_would_help: bool = False
    too_large: bool = False

    @property
    def cornered(self) -> bool:
        """Whether the creature stays where it is, for whatever reason."""
        return len(self.path) == 1


def find_routes(
    grid: Grid,
    bounds: Rectangle,
    walls: Sequence[Wall],
    occupants: Sequence[Occupant],
    runners: Sequence[Runner],
) -> dict[str, Route]:
    """Each runner's route by its id, in the order of moving: the most distant first.

    Raises BeyondLimit.
    """
    bodies = {occupant.id: occupant.body for occupant in occupants}
    too_large = {
        runner.id: Route([bodies[runner.id].corner], too_large=True)
        for runner in runners
        if grid.spaces_across(bodies[runner.id]) > MAX_TOKEN_SPACES
    }
    runners = [runner for runner in runners if runner.id not in too_large]
    if not runners:
        return too_large
    if grid.shape == Shape.GRIDLESS:
        grid = replace(grid, origin=runners[0].threats[0].body.centre)
    planner = _GroupPlanner(grid, bounds, walls, occupants, runners)
    order = sorted(runners, key=planner.head_start, reverse=True)
    return {runner.id: planner.move(runner) for runner in order} | too_large


class _GroupPlanner:
    """Plans the routes of one move. What is worked out for one creature is kept for the others."""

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
        self._work = WorkLimit()
        self._ground = cache(self._lay_out)
        self._graph = cache(self._graph_of)
        self._field = cache(self._distances_from)
        self._walks = cache(self._flood)
        self._distance_maps: dict[object, DistanceMap] = {}
        self._known_floors: list[list[float]] = []
        self._last_ends: deque[Point] = deque(maxlen=4)
        self._crowd = Crowd(self._ground(runners[0].layout), occupants)

    def head_start(self, runner: Runner) -> float:
        start = self._graph(runner.id, runner.layout).start
        return 0 if start is None else self._distance_map(runner).distance(start)

    def move(self, runner: Runner) -> Route:
        graph = self._graph(runner.id, runner.layout)
        if graph.start is None:
            return Route(graph.path([]))
        search = self._search(runner, graph.start)
        walk = search.best_walk()
        route = Route(graph.path(walk.positions), a_door_would_help=self._door_helps(runner, walk))
        self._last_ends.append(graph.centre_at(walk.positions[-1]))
        if route.cornered:
            return route._replace(got_away=self._has_got_away(runner, graph.start))

        self._crowd.move(runner.id, graph.spaces_at(walk.positions[-1]))
        return route._replace(
            feet=(self._grid.charged(walk.cost) + graph.spent_on_start) * self._grid.feet_per_space,
            may_stop=tuple(map(search.may_end_in, walk.positions[1:])),
            doors=self._doors_on(graph, walk) if runner.layout == "doors open" else (),
        )

    def _search(self, runner: Runner, start: int) -> Search:
        graph = self._graph(runner.id, runner.layout)
        taken, barred = self._crowd.in_the_way_of(self._occupants[runner.id], graph)
        floors = self._floors(runner, graph.spaces_at(start)) if runner.incorporeal else []

        def is_floor(space: int) -> bool:
            return any(walks[space] < math.inf for walks in floors)

        def may_end_in(position: int) -> bool:
            is_in_the_rock = floors and not all(map(is_floor, graph.spaces_at(position)))
            return position not in taken and not is_in_the_rock

        return Search(
            graph=graph,
            distances=self._distance_map(runner),
            start=start,
            move=runner.feet / self._grid.feet_per_space,
            keep_away=runner.keep_away_feet / self._grid.feet_per_space,
            may_end_in=may_end_in,
            barred=() if runner.incorporeal else barred,
            rank=partial(self._rank, graph, runner.threats),
            work=self._work,
        )

    def _floors(self, runner: Runner, own_spaces: Sequence[int]) -> list[list[float]]:
        """The walks of a ghost's clerics and of the ghost, with every door open.

        A space that none of these walks reaches is rock.
        """
        clerics = [each.body for each in runner.threats if each.on_this_level]
        floors = [self._walks(body, "all doors open", True) for body in clerics]

        def is_underfoot(walks: list[float]) -> bool:
            return all(walks[space] < math.inf for space in own_spaces)

        if any(map(is_underfoot, floors)):
            return floors
        # Ghosts in one room share its floor, unless a one-way wall lets one walk farther.
        own = next(filter(is_underfoot, self._known_floors), None)
        if own is None or any(wall.one_way for wall in self._walls):
            own = self._walks(self._occupants[runner.id].body, "all doors open", True)
            self._known_floors.append(own)
        return [*floors, own]

    def _rank(
        self, graph: TokenGraph, threats: Sequence[Threat], position: int
    ) -> tuple[float, float]:
        """How far an end is from the cleric in a straight line, and from the last few to run."""
        centre = graph.centre_at(position)
        straight_line = min(math.dist(centre, threat.body.centre) for threat in threats)
        from_others = min((math.dist(centre, end) for end in self._last_ends), default=math.inf)
        return round(straight_line, 3), from_others

    def _door_helps(self, runner: Runner, walk: Walk) -> bool:
        body = self._occupants[runner.id].body
        move = runner.feet / self._grid.feet_per_space
        pixels = move * self._grid.size * math.sqrt(2) + body.width
        is_one_near = any(gap(body.centre, *door.ends) <= pixels for door in self._doors)
        if runner.layout != "as it is" or not is_one_near:
            return False
        opening = runner._replace(opens_doors=True)
        graph = self._graph(runner.id, opening.layout)
        assert graph.start is not None  # Opening doors walls nobody in.
        other = self._search(opening, graph.start).best_walk()
        distance = self._distance_map(opening).distance
        gain = distance(other.positions[-1]) - distance(walk.positions[-1])
        is_worth_it = gain + SAME >= WORTH_A_DOOR_FEET / self._grid.feet_per_space
        return is_worth_it and bool(self._doors_on(graph, other))

    def _doors_on(self, graph: TokenGraph, walk: Walk) -> tuple[str, ...]:
        centre_of = graph.ground.terrain.centre_of
        lines = [
            (centre_of(here + offset), centre_of(there + offset))
            for here, there in pairwise(walk.positions)
            for offset in graph.footprint
        ]
        lines += pairwise(map(graph.centre_at, walk.positions))
        met = (door for line in lines for door in walls_met(self._doors, *line))
        return tuple(dict.fromkeys(door.id for door in met))

    def _has_got_away(self, runner: Runner, start: int) -> bool:
        centre = self._occupants[runner.id].body.centre
        feet = self._distance_map(runner).distance(start) * self._grid.feet_per_space
        is_out_of_sight = all(
            not threat.on_this_level or any(walls_met(self._walls, centre, threat.body.centre))
            for threat in runner.threats
        )
        return feet > GOT_AWAY_FEET + SAME and is_out_of_sight

    def _distance_map(self, runner: Runner) -> DistanceMap:
        """Runners of one size that flee the same clerics share what is known of each step."""
        graph = self._graph(runner.id, runner.layout)
        key = graph.shape, runner.threats, runner.layout
        if key not in self._distance_maps:
            fields = [self._field(threat, runner.layout) for threat in runner.threats]
            self._distance_maps[key] = DistanceMap(graph, fields)
        return self._distance_maps[key]

    def _lay_out(self, layout: Layout) -> WalkableMap:
        standing = [wall for wall in self._walls if wall.door in _STANDING[layout]]
        ground = WalkableMap(self._grid, self._bounds, standing)
        threats = {threat.body for runner in self._runners for threat in runner.threats}
        for body in (*threats, *(self._occupants[runner.id].body for runner in self._runners)):
            if (space := ground.space_at(body.centre)) is not None:
                ground.terrain.let_step_off(space)
        return ground

    def _graph_of(self, id: str, layout: Layout) -> TokenGraph:
        return TokenGraph(self._ground(layout), self._occupants[id].body)

    def _starts(self, layout: Layout) -> list[int]:
        graphs = (self._graph(runner.id, layout) for runner in self._runners)
        return [
            space
            for graph in graphs
            if graph.start is not None
            for space in graph.spaces_at(graph.start)
        ]

    def _flood(self, body: Body, layout: Layout, everywhere: bool) -> list[float]:
        """The shortest walk from a body to each space that a runner could need to know of."""
        ground = self._ground(layout)
        self._work.spend(ground.terrain.size // 4)
        if self._grid.spaces_across(body) > MAX_TOKEN_SPACES:
            centre = ground.space_at(body.centre)
            origins = [] if centre is None else [centre]
        else:
            graph = TokenGraph(ground, body)
            origins = [] if graph.start is None else graph.spaces_at(graph.start)
        fastest = max(runner.feet for runner in self._runners) / self._grid.feet_per_space
        margin = math.inf if everywhere else (1 + TURNS_AHEAD) * (fastest + 1)
        return ground.terrain.walks_from(origins, self._starts(layout), margin)

    def _distances_from(self, threat: Threat, layout: Layout) -> DistanceField:
        """Distances from a cleric: the shortest walk or, where there is none, the straight line."""
        grid = self._grid
        terrain = self._ground(layout).terrain

        @cache
        def straight_line(space: int) -> float:
            return math.dist(terrain.centre_of(space), threat.body.centre) / grid.size

        if layout == "no walls" or not threat.on_this_level:
            return DistanceField(straight_line, gain_per_cost=math.sqrt(2))
        walks = self._walks(threat.body, layout, False)

        @cache
        def distance(space: int) -> float:
            return grid.charged(walks[space]) if walks[space] < math.inf else straight_line(space)

        if any(walks[start] == math.inf for start in self._starts(layout)):
            return DistanceField(distance, gain_per_cost=NO_BOUND)
        if grid.alternates:
            return DistanceField(distance, rounding=1)
        return DistanceField(walks.__getitem__, greatest=max(filter(math.isfinite, walks)))
