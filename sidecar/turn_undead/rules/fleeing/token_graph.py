"""How a token of a given size, standing where it does, moves over the terrain."""

import math
from collections.abc import Callable, Collection, Sequence
from functools import cache

from turn_undead.rules.fleeing.grid import Body, Grid, Point, Shape, Space
from turn_undead.rules.fleeing.terrain import Rectangle, Terrain
from turn_undead.rules.fleeing.walls import Wall

MAX_TOKEN_SPACES = 30
"""Across."""


class WalkableMap:
    """A map's terrain, with shifted copies for Large tokens, whose centre lies between spaces."""

    def __init__(self, grid: Grid, bounds: Rectangle, walls: Sequence[Wall]) -> None:
        self.grid = grid
        self._bounds = bounds
        self._walls = walls
        self.terrain = Terrain(grid, bounds, walls)
        self._shifted = {(0, 0): self.terrain}

    def shifted(self, shift: Point) -> Terrain:
        """The terrain with each space standing for the point that lies `shift` from its centre."""
        x, y = map(round, shift)
        if (x, y) not in self._shifted:
            walls = [
                wall._replace(x0=wall.x0 - x, y0=wall.y0 - y, x1=wall.x1 - x, y1=wall.y1 - y)
                for wall in self._walls
            ]
            self._shifted[x, y] = Terrain(self.grid, self._bounds, walls)
        return self._shifted[x, y]

    def space_at(self, point: Point) -> int | None:
        return self.terrain.number_of(self.grid.spaces_around(point)[0])

    def spaces_under(self, body: Body) -> list[int]:
        numbers = map(self.terrain.number_of, self.grid.spaces_under(body))
        return [number for number in numbers if number is not None]


class TokenGraph:
    """The positions that one token can take, and the steps between them.

    A position is the number of one of the token's spaces, from which its footprint is counted.
    """

    def __init__(self, ground: WalkableMap, body: Body) -> None:
        self.ground = ground
        self._body = body
        grid = ground.grid
        terrain = ground.terrain
        footprint, self._shift = _footprint(grid, body)
        self.footprint = [terrain.offset_of(space) for space in footprint]
        self.shape = (*self.footprint, self._shift)
        """Tokens of the same shape can take the same steps."""
        straight = {terrain.offset_of(space) for space in ((1, 0), (-1, 0), (0, 1), (0, -1))}
        self.slant_penalties = {
            offset: 1e-7 * (offset not in straight) for offset, _ in terrain.open_steps[0]
        }
        """Added to the cost of a slanting step, so that no route zigzags for nothing."""

        self.start: int | None = None
        """None for a token that is off the map, or so walled in that it stands in no space."""
        self._off_grid = 0.0
        unshifted = (body.centre[0] - self._shift[0], body.centre[1] - self._shift[1])
        for u, v in grid.spaces_around(unshifted)[:4]:
            number = terrain.number_of((u, v))
            overhangs = any(terrain.number_of((u + du, v + dv)) is None for du, dv in footprint)
            if number is None or overhangs:
                continue
            centre = self.centre_at(number)
            gap = math.dist(centre, body.centre)
            is_on_it = gap < 1
            if is_on_it or (gap < grid.size and terrain.is_clear(body.centre, centre)):
                self.start = number
                self._off_grid = gap
                break
        self.spent_on_start = self._off_grid / grid.size if grid.shape == Shape.GRIDLESS else 0.0

        self.steps: Callable[[int], Sequence[tuple[int, float]]] = (
            self._own_steps if len(footprint) == 1 else cache(self._wide_steps)
        )
        """What each step open from a position adds to its number, and what it costs."""

    def _own_steps(self, position: int) -> Sequence[tuple[int, float]]:
        return self.ground.terrain.open_steps[self.ground.terrain.closed[position]]

    def _wide_steps(self, position: int) -> Sequence[tuple[int, float]]:
        """The steps in which no wall meets a Large token's centre or spaces, or ends up in it."""
        terrain = self.ground.terrain
        if not self._fits(position):
            return [step for step in terrain.open_steps[0] if self._steps_off(position, step[0])]
        closed = self.ground.shifted(self._shift).closed[position]
        for space in self.spaces_at(position):
            closed |= terrain.closed[space]
        return [step for step in terrain.open_steps[closed] if self._fits(position + step[0])]

    def _steps_off(self, position: int, offset: int) -> bool:
        """Whether a step frees a token that has been set down with a wall running through it."""
        there = position + offset
        is_clear = self.ground.terrain.is_clear(self.centre_at(position), self.centre_at(there))
        return is_clear and self._fits(there)

    def _fits(self, position: int) -> bool:
        """Whether neither a wall nor the edge of the map runs between the token's spaces."""
        terrain = self.ground.terrain
        own = set(self.spaces_at(position))
        return not any(
            space + offset in own
            for space in own
            for offset, _ in terrain.open_steps[~terrain.closed[space] % len(terrain.open_steps)]
        )

    def can_set_out(self, position: int) -> bool:
        """A token that stands off the grid takes its first step from where it really is."""
        if self._off_grid < 1:
            return True
        return self.ground.terrain.is_clear(self._body.centre, self.centre_at(position))

    def spaces_at(self, position: int) -> list[int]:
        return [position + offset for offset in self.footprint]

    def meeting(self, spaces: Collection[int]) -> set[int]:
        """The positions in which the token would be in any of these spaces."""
        return {space - offset for space in spaces for offset in self.footprint}

    def centre_at(self, position: int) -> Point:
        x, y = self.ground.terrain.centre_of(position)
        return x + self._shift[0], y + self._shift[1]

    def distance(self, fields: Sequence[Callable[[int], float]]) -> Callable[[int], float]:
        """A position's distance to the nearest cleric, given each cleric's to every space."""
        if len(fields) == len(self.footprint) == 1:
            return fields[0]
        return cache(
            lambda position: min(
                field(space) for field in fields for space in self.spaces_at(position)
            )
        )

    def path(self, positions: Sequence[int]) -> list[tuple[int, int]]:
        """The token's top-left corner in each of these positions, in whole pixels."""
        body = self._body
        corners = [
            (round(x - body.width / 2), round(y - body.height / 2))
            for x, y in map(self.centre_at, positions)
        ]
        if len(corners) < 2 or self._off_grid < 1 or self.ground.grid.shape == Shape.GRIDLESS:
            return [body.corner, *corners[1:]]
        return corners


def _footprint(grid: Grid, body: Body) -> tuple[list[Space], Point]:
    """A token's spaces, counted from the first, and how far its centre lies from that one's."""
    columns, rows = (max(round(side / grid.size), 1) for side in (body.width, body.height))
    if not grid.is_hex:
        spaces = [(u, v) for u in range(columns) for v in range(rows)]
        return spaces, ((columns - 1) * grid.size / 2, (rows - 1) * grid.size / 2)
    if min(columns, rows) == 1:
        return [(0, 0)], (0, 0)
    (u0, v0), *_ = under = grid.spaces_under(body)
    x, y = grid.centre_of((u0, v0))
    return [(u - u0, v - v0) for u, v in under], (body.centre[0] - x, body.centre[1] - y)
