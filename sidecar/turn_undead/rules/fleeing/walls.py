"""Walls, and whether a straight line meets them."""

import math
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from turn_undead.rules.fleeing.grid import Point

TOUCH = 0.75
"""A step that passes within this many pixels of a wall touches it: tokens move by whole pixels."""


class Wall(NamedTuple):
    """A wall that stops movement. Its ends are in pixels."""

    x0: float
    y0: float
    x1: float
    y1: float
    one_way: int = 0
    """As Foundry numbers it: 1 can be passed from its left side, and 2 from its right."""
    door: Literal["", "shut", "fast"] = ""
    """A "fast" door is locked or secret, so that a creature cannot open it."""
    id: str = ""

    @property
    def ends(self) -> tuple[Point, Point]:
        return (self.x0, self.y0), (self.x1, self.y1)

    def stops(self, heading: Point) -> bool:
        """Whether the wall stops a step in this direction."""
        if not self.one_way:
            return True
        towards_the_left = (self.x1 - self.x0) * heading[1] - (self.y1 - self.y0) * heading[0]
        return towards_the_left >= 0 if self.one_way == 1 else towards_the_left <= 0


def walls_met(walls: Iterable[Wall], start: Point, end: Point) -> Iterator[Wall]:
    """The walls that a line touches. Each is tried, which is too slow for a whole map's steps."""
    left = min(start[0], end[0]) - TOUCH
    right = max(start[0], end[0]) + TOUCH
    top = min(start[1], end[1]) - TOUCH
    bottom = max(start[1], end[1]) + TOUCH
    for wall in walls:
        x0, y0, x1, y1 = wall[:4]
        is_beside = (x0 < left and x1 < left) or (x0 > right and x1 > right)
        if is_beside or (y0 < top and y1 < top) or (y0 > bottom and y1 > bottom):
            continue
        if _touches(start, end, *wall.ends):
            yield wall


def is_open(walls: Iterable[Wall], start: Point, end: Point) -> bool:
    """Whether a token can go straight from start to end. A wall that it stands on is no bar."""
    heading = end[0] - start[0], end[1] - start[1]

    def is_in_the_way(wall: Wall) -> bool:
        steps_off_it = gap(start, *wall.ends) <= TOUCH < gap(end, *wall.ends)
        return wall.stops(heading) and not steps_off_it

    return not any(map(is_in_the_way, walls_met(walls, start, end)))


def gap(point: Point, start: Point, end: Point) -> float:
    """The distance from a point to the nearest part of a line."""
    dx = end[0] - start[0]
    dy = end[1] - start[1]
    part = ((point[0] - start[0]) * dx + (point[1] - start[1]) * dy) / (dx * dx + dy * dy or 1)
    part = min(max(part, 0), 1)
    return math.dist(point, (start[0] + part * dx, start[1] + part * dy))


def _touches(a: Point, b: Point, c: Point, d: Point) -> bool:
    def turns_right(p: Point, q: Point, r: Point) -> bool:
        return (q[0] - p[0]) * (r[1] - p[1]) > (q[1] - p[1]) * (r[0] - p[0])

    parts_c_from_d = turns_right(a, b, c) != turns_right(a, b, d)
    crosses = parts_c_from_d and turns_right(c, d, a) != turns_right(c, d, b)
    return crosses or min(gap(a, c, d), gap(b, c, d), gap(c, a, b), gap(d, a, b)) <= TOUCH
