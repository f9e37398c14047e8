"""Drawing walls and routes in characters."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from turn_undead.rules.fleeing.grid import Point
from turn_undead.rules.fleeing.walls import Wall

MARGIN_SPACES = 3
MAX_ROWS = 120


def sketch(
    walls: Sequence[Wall],
    cleric: Point,
    trails: Sequence[tuple[str, Sequence[Point]]],
    space: float,
    width: int,
) -> list[str]:
    """The part of the map around the routes. A space is at most four characters by two."""
    xs, ys = zip(cleric, *(point for _, trail in trails for point in trail), strict=True)
    margin = (MARGIN_SPACES + 0.5) * space
    left, top = min(xs) - margin, min(ys) - margin
    across, down = max(xs) + margin - left, max(ys) + margin - top
    column_pixels = max(space / 4, across / max(width - 1, 20), down / MAX_ROWS / 2)
    rows = [
        [" "] * (int(across / column_pixels) + 1) for _ in range(int(down / column_pixels / 2) + 1)
    ]

    def mark(point: Point, sign: str) -> None:
        column, row = (
            round((point[0] - left) / column_pixels),
            round((point[1] - top) / column_pixels / 2),
        )
        if 0 <= row < len(rows) and 0 <= column < len(rows[0]):
            rows[row][column] = sign

    def points_on(start: Point, end: Point) -> Iterator[Point]:
        steps = math.ceil(math.dist(start, end) / column_pixels) + 1
        for step in range(steps + 1):
            yield (
                start[0] + (end[0] - start[0]) * step / steps,
                start[1] + (end[1] - start[1]) * step / steps,
            )

    for x0, y0, x1, y1, *_ in walls:
        if (
            max(x0, x1) >= left
            and min(x0, x1) <= left + across
            and max(y0, y1) >= top
            and min(y0, y1) <= top + down
        ):
            for point in points_on((x0, y0), (x1, y1)):
                mark(point, "#")
    for _, trail in trails:
        for start, end in pairwise(trail):
            for point in points_on(start, end):
                mark(point, ".")
    for letter, trail in trails:
        mark(trail[0], letter.lower())
    for letter, trail in trails:
        mark(trail[-1], letter)
    mark(cleric, "@")
    return ["".join(row).rstrip() for row in rows]
