"""Drawing walls and routes in characters."""

import math
from collections.abc import Sequence
from itertools import pairwise

from turn_undead.rules.fleeing.grid import Point
from turn_undead.rules.fleeing.walls import Wall

MARGIN_SPACES = 3
MAX_ROWS = 120


class _Paper:
    """The part of the map around some points. A space is at most four characters by two."""

    def __init__(self, points: Sequence[Point], space: float, width: int) -> None:
        xs, ys = zip(*points, strict=True)
        margin = (MARGIN_SPACES + 0.5) * space
        self._left = min(xs) - margin
        self._top = min(ys) - margin
        self._right = max(xs) + margin
        self._bottom = max(ys) + margin
        across = self._right - self._left
        down = self._bottom - self._top
        self._column_pixels = max(space / 4, across / max(width - 1, 20), down / MAX_ROWS / 2)
        columns = int(across / self._column_pixels) + 1
        self.rows = [[" "] * columns for _ in range(int(down / self._column_pixels / 2) + 1)]

    def mark(self, point: Point, sign: str) -> None:
        column = round((point[0] - self._left) / self._column_pixels)
        row = round((point[1] - self._top) / self._column_pixels / 2)
        if 0 <= row < len(self.rows) and 0 <= column < len(self.rows[0]):
            self.rows[row][column] = sign

    def line(self, start: Point, end: Point, sign: str) -> None:
        x0, y0 = start
        x1, y1 = end
        is_beside = max(x0, x1) < self._left or min(x0, x1) > self._right
        is_above_or_below = max(y0, y1) < self._top or min(y0, y1) > self._bottom
        if is_beside or is_above_or_below:
            return
        steps = math.ceil(math.dist(start, end) / self._column_pixels) + 1
        for step in range(steps + 1):
            self.mark((x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps), sign)


def sketch(
    walls: Sequence[Wall],
    cleric: Point,
    trails: Sequence[tuple[str, Sequence[Point]]],
    space: float,
    width: int,
) -> list[str]:
    paper = _Paper([cleric, *(point for _, trail in trails for point in trail)], space, width)
    for wall in walls:
        paper.line(*wall.ends, "#")
    for _, trail in trails:
        for start, end in pairwise(trail):
            paper.line(start, end, ".")
    for letter, trail in trails:
        paper.mark(trail[0], letter.lower())
    for letter, trail in trails:
        paper.mark(trail[-1], letter)
    paper.mark(cleric, "@")
    return ["".join(row).rstrip() for row in paper.rows]
