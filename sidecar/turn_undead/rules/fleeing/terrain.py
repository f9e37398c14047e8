"""A map as a graph: which steps between its spaces are open, given the walls."""

import math
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from math import ceil, floor

from turn_undead.rules.fleeing.grid import Grid, Point, Space
from turn_undead.rules.fleeing.walls import TOUCH, Wall, is_open, walls_met
from turn_undead.rules.limits import BeyondLimit

Rectangle = tuple[float, float, float, float]
"""Left, top, right and bottom, in pixels."""

MAX_SPACES = 250_000
MAX_WALLS = 50_000
MAX_WALL_SPACES = 500_000


class Terrain:
    """A map's spaces, and the steps that are open between them.

    Spaces are numbered row by row, with a closed border, so that a step is an addition.
    """

    def __init__(self, grid: Grid, bounds: Rectangle, walls: Sequence[Wall]) -> None:
        """Raises BeyondLimit."""
        self.grid = grid
        _check_limits(grid, bounds, walls)
        left, top, right, bottom = bounds
        self._walls = walls
        self._has_one_way_walls = any(wall.one_way for wall in walls)

        us, vs = zip(
            *(grid.coordinates((x, y)) for x in (left, right) for y in (top, bottom)), strict=True
        )
        self._u0 = floor(min(us))
        self._v0 = floor(min(vs))
        self._columns: int = ceil(max(us)) + 1 - self._u0
        self._rows = ceil(max(vs)) + 1 - self._v0
        self.size = self._columns * self._rows
        if self.size > 8 * MAX_SPACES:
            raise BeyondLimit(
                f"the map is too long and narrow for the limit of {MAX_SPACES:,} spaces"
            )
        self._inside = self._spaces_in(left + TOUCH, top + TOUCH, right - TOUCH, bottom - TOUCH)

        steps = [(self.offset_of(step), cost) for step, cost in grid.steps.items()]
        steps += [(-offset, cost) for offset, cost in steps]
        self.closed = bytearray(self.size)
        """For each space, a bit for each step that may not be taken from it."""
        self.open_steps: list[tuple[tuple[int, float], ...]] = [()]
        """By a space's value in `closed`: what each open step adds to its number, and costs."""
        for step in steps:
            # Each step doubles the table, and is open in the half where its bit is clear.
            self.open_steps = [(*others, step) for others in self.open_steps] + self.open_steps
        self._close_the_border([offset for offset, _ in steps])
        self._close_at_walls()

    def number_of(self, space: Space) -> int | None:
        """A space's number, or None outside the scene."""
        column = space[0] - self._u0
        row = space[1] - self._v0
        number = column + row * self._columns
        is_numbered = 0 < column < self._columns and 0 < row < self._rows
        return number if is_numbered and self._inside[number] else None

    def centre_of(self, number: int) -> Point:
        row, column = divmod(number, self._columns)
        return self.grid.centre_of((column + self._u0, row + self._v0))

    def offset_of(self, space: Space) -> int:
        """What going so many spaces along each axis adds to a number."""
        return space[0] + space[1] * self._columns

    def is_clear(self, start: Point, end: Point) -> bool:
        return is_open(self._walls, start, end)

    def let_step_off(self, space: int) -> None:
        """A wall through the centre of a space shuts every step. Reopen those that lead off it."""
        is_shut_in = not self.open_steps[self.closed[space]]
        if not is_shut_in and not self._has_one_way_walls:
            return
        centre = self.centre_of(space)
        if any(walls_met(self._walls, centre, centre)):
            for bit, (offset, _) in enumerate(self.open_steps[0]):
                there = space + offset
                if self._inside[there] and self.is_clear(centre, self.centre_of(there)):
                    self.closed[space] &= ~(1 << bit)

    def walks_from(self, starts: Iterable[int], goals: Iterable[int], margin: float) -> list[float]:
        """The shortest walk to each space, up to `margin` past the last goal. Infinite beyond."""
        lengths = [math.inf] * self.size
        frontier = [(0.0, start) for start in sorted(starts)]
        for _, start in frontier:
            lengths[start] = 0.0
        unreached = set(goals)
        enough = math.inf
        closed = self.closed
        open_steps = self.open_steps
        while frontier:
            length, here = heappop(frontier)
            if length > lengths[here]:
                continue
            if here in unreached:
                unreached.remove(here)
                enough = math.inf if unreached else length + margin
            if length > enough:
                break
            for offset, cost in open_steps[closed[here]]:
                if length + cost < lengths[here + offset]:
                    lengths[here + offset] = length + cost
                    heappush(frontier, (length + cost, here + offset))
        return lengths

    def _spaces_in(self, left: float, top: float, right: float, bottom: float) -> bytearray:
        """A 1 for each space whose centre is in a rectangle. In each row those form one run."""
        inside = bytearray(self.size)
        dx, dy = self._heading((1, 0))
        for row_start in range(0, self.size, self._columns):
            x, y = self.centre_of(row_start)
            first = ceil((left - x) / dx)
            last = floor((right - x) / dx)
            if dy:
                first = max(first, ceil((top - y) / dy))
                last = min(last, floor((bottom - y) / dy))
            if first <= last and (dy or top <= y <= bottom):
                inside[row_start + first : row_start + last + 1] = b"\1" * (last + 1 - first)
        return inside

    def _heading(self, step: Space) -> Point:
        """How far a step goes across and down, in pixels."""
        x, y = self.grid.centre_of(step)
        return x - self.grid.origin[0], y - self.grid.origin[1]

    def _close_the_border(self, offsets: list[int]) -> None:
        # With a byte for each space in one integer, a shift looks at every neighbour at once.
        inside = int.from_bytes(self._inside, "little")
        every = int.from_bytes(b"\1" * self.size, "little")
        closed = 0
        for bit, offset in enumerate(offsets):
            neighbour = inside >> 8 * offset if offset > 0 else inside << -8 * offset
            closed |= (every ^ (inside & neighbour)) << bit
        self.closed[:] = closed.to_bytes(self.size, "little")

    def _walls_in_spaces(self) -> list[Rectangle]:
        """Each wall's two ends, as a column and a row, with fractions."""
        u, v = self.grid.coordinates((0, 0))
        (ux, vx), (uy, vy) = (
            (each[0] - u, each[1] - v) for each in map(self.grid.coordinates, ((1, 0), (0, 1)))
        )
        u -= self._u0
        v -= self._v0
        return [
            (
                u + x0 * ux + y0 * uy,
                v + x0 * vx + y0 * vy,
                u + x1 * ux + y1 * uy,
                v + x1 * vx + y1 * vy,
            )
            for x0, y0, x1, y1, _, _, _ in self._walls
        ]

    def _close_at_walls(self) -> None:
        grid = self.grid
        closed = self.closed
        columns = self._columns
        last_column = columns - 1
        last_row = self._rows - 1
        ends = self._walls_in_spaces()
        touch = 1.5 * TOUCH / grid.size
        for bit, (du, dv) in enumerate(grid.steps):
            offset = self.offset_of((du, dv))
            heading = self._heading((du, dv))
            back = self._heading((-du, -dv))
            both_ways = 1 << bit, 1 << (bit + len(grid.steps))
            for wall, in_spaces in zip(self._walls, ends, strict=True):
                forward, backward = both_ways
                if wall.one_way:
                    forward *= wall.stops(heading)
                    backward *= wall.stops(back)
                for column, row in _steps_across(in_spaces, du, dv, touch):
                    if 0 < column < last_column and 0 < row < last_row:
                        here = column + row * columns
                        closed[here] |= forward
                        closed[here + offset] |= backward


def _steps_across(wall: Rectangle, du: int, dv: int, touch: float) -> list[Space]:
    """The spaces from which a step in this direction touches a wall, whose ends are in spaces.

    Steps in one direction lie on evenly spaced lines. `line` numbers those, and `along` counts
    the steps on one.
    """
    u0, v0, u1, v1 = wall
    line0, along0 = (v0 - dv * u0, u0) if du else (u0, v0)
    line1, along1 = (v1 - dv * u1, u1) if du else (u1, v1)
    if line0 > line1:
        line0, along0, line1, along1 = line1, along1, line0, along0
    spaces = []
    for line in range(ceil(line0 - touch), floor(line1 + touch) + 1):
        # The stretch of the wall that lies within touching distance of this line.
        low = along0
        high = along1
        if line - touch > line0:
            low += (along1 - along0) * (line - touch - line0) / (line1 - line0)
        if line + touch < line1:
            high -= (along1 - along0) * (line1 - line - touch) / (line1 - line0)
        if low > high:
            low, high = high, low
        for along in range(ceil(low - touch) - 1, floor(high + touch) + 1):
            spaces.append((along, line + dv * along) if du else (line, along))
    return spaces


def _check_limits(grid: Grid, bounds: Rectangle, walls: Sequence[Wall]) -> None:
    left, top, right, bottom = bounds
    if (right - left + grid.size) * (bottom - top + grid.size) / grid.size**2 > MAX_SPACES:
        raise BeyondLimit(f"the map is larger than the limit of {MAX_SPACES:,} spaces")
    if len(walls) > MAX_WALLS:
        raise BeyondLimit(f"the map has more than the limit of {MAX_WALLS:,} walls")
    pixels = sum(math.hypot(wall[2] - wall[0], wall[3] - wall[1]) for wall in walls)
    if pixels / grid.size > MAX_WALL_SPACES:
        raise BeyondLimit(
            f"the walls are longer in all than the limit of {MAX_WALL_SPACES:,} spaces"
        )
