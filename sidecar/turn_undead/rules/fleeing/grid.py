"""A scene's grid: its spaces, what a step between them costs, and how far apart two tokens are."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import product
from typing import NamedTuple

Point = tuple[float, float]
"""In pixels."""
Space = tuple[int, int]
"""Steps from the grid's origin along its two axes. On a hex grid those are 60° apart."""
METRES = ("m", "meter", "meters", "metre", "metres")
FEET_PER_METRE = 5 / 1.5  # a five-foot square is 1.5 m on metric maps
TOLERANCE = 0.1
"""How much of a space a token may overhang without being in it."""


class Shape(IntEnum):
    """A grid's type, as Foundry numbers it."""

    GRIDLESS = 0
    SQUARE = 1
    HEX_ODD_ROWS = 2
    HEX_EVEN_ROWS = 3
    HEX_ODD_COLUMNS = 4
    HEX_EVEN_COLUMNS = 5


class Diagonals(IntEnum):
    """A grid's rule for a diagonal step, as Foundry numbers it."""

    EQUIDISTANT = 0
    EXACT = 1
    APPROXIMATE = 2
    RECTILINEAR = 3
    ALTERNATING_1 = 4
    ALTERNATING_2 = 5
    ILLEGAL = 6


DIAGONAL_COSTS = {
    Diagonals.EQUIDISTANT: 1.0,
    Diagonals.EXACT: math.sqrt(2),
    Diagonals.APPROXIMATE: 1.5,
    Diagonals.RECTILINEAR: 2.0,
    Diagonals.ALTERNATING_1: 1.5,
    Diagonals.ALTERNATING_2: 1.5,
    Diagonals.ILLEGAL: 2.0,
}


class Body(NamedTuple):
    """A token's top-left corner and size in pixels, and its elevation in the scene's units."""

    x: float
    y: float
    width: float
    height: float
    elevation: float = 0

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def corner(self) -> tuple[int, int]:
        """The top-left corner, in whole pixels."""
        return round(self.x), round(self.y)

    def is_on_top_of(self, other: "Body") -> bool:
        """Whether the centre of either is within the other, and the other is no ship or floor."""
        (x1, y1), (x2, y2) = self.centre, other.centre
        overlaps_across = 2 * abs(x1 - x2) < max(self.width, other.width)
        overlaps_down = 2 * abs(y1 - y2) < max(self.height, other.height)
        is_aboard = other.width > 4 * self.width
        is_level = self.elevation == other.elevation
        return overlaps_across and overlaps_down and is_level and not is_aboard


@dataclass(frozen=True)
class Grid:
    shape: Shape = Shape.SQUARE
    size: float = 100
    """Pixels from the centre of one space to the next."""
    distance: float = 5
    """The same, in the scene's units."""
    units: str = "ft"
    diagonals: Diagonals = Diagonals.EQUIDISTANT
    origin: Point = (50, 50)
    """The centre of any one space."""

    @cached_property
    def is_hex(self) -> bool:
        return self.shape >= Shape.HEX_ODD_ROWS

    @cached_property
    def feet_per_unit(self) -> float:
        return FEET_PER_METRE if self.units.strip(" .").lower() in METRES else 1

    @cached_property
    def feet_per_space(self) -> float:
        return self.distance * self.feet_per_unit

    @cached_property
    def steps(self) -> dict[Space, float]:
        """The cost in spaces of a step in each direction. The opposite directions are left out."""
        if self.is_hex:
            return {(1, 0): 1, (0, 1): 1, (1, -1): 1}
        straight: dict[Space, float] = {(1, 0): 1, (0, 1): 1}
        rule = Diagonals.EXACT if self.shape == Shape.GRIDLESS else self.diagonals
        if rule == Diagonals.ILLEGAL:
            return straight
        return straight | dict.fromkeys([(1, 1), (1, -1)], DIAGONAL_COSTS[rule])

    @cached_property
    def _axes(self) -> tuple[Point, Point]:
        size = self.size
        across = self.size * math.sqrt(3) / 2
        if not self.is_hex:
            return (size, 0), (0, size)
        if self.shape <= Shape.HEX_EVEN_ROWS:
            return (size, 0), (size / 2, across)
        return (across, size / 2), (0, size)

    @cached_property
    def alternates(self) -> bool:
        alternating = (Diagonals.ALTERNATING_1, Diagonals.ALTERNATING_2)
        return self.shape == Shape.SQUARE and self.diagonals in alternating

    def in_units(self, feet: float) -> float:
        """A length in feet as it is shown, in the scene's units."""
        return round(feet / self.feet_per_unit, 1)

    def charged(self, cost: float) -> float:
        """What a path is charged: alternating diagonals cost 1.5 each, rounded over the path."""
        if not self.alternates:
            return cost
        if self.diagonals == Diagonals.ALTERNATING_1:
            return math.floor(cost + 0.01)
        return math.ceil(cost - 0.01)

    def affordable(self, budget: float) -> float:
        """The highest cost, in spaces, that is charged no more than the budget."""
        if not self.alternates:
            return budget + 0.001
        rounded_off = 0.51 if self.diagonals == Diagonals.ALTERNATING_1 else 0.01
        return math.floor(budget + 0.001) + rounded_off

    def centre_of(self, space: tuple[float, float]) -> Point:
        (ax, ay), (bx, by) = self._axes
        u, v = space
        return self.origin[0] + u * ax + v * bx, self.origin[1] + u * ay + v * by

    def coordinates(self, point: Point) -> tuple[float, float]:
        """The inverse of `centre_of`."""
        (ax, ay), (bx, by) = self._axes
        x = point[0] - self.origin[0]
        y = point[1] - self.origin[1]
        area = ax * by - ay * bx
        return (x * by - y * bx) / area, (y * ax - x * ay) / area

    def spaces_across(self, body: Body) -> float:
        return max(body.width, body.height) / self.size

    def spaces_tall(self, body: Body) -> int:
        """A creature stands as tall as it is wide, and at least one space."""
        return max(round(min(body.width, body.height) / self.size), 1)

    def spaces_around(self, point: Point, rings: int = 1) -> list[Space]:
        """The spaces within so many rings of a point, nearest first."""
        u, v = map(round, self.coordinates(point))
        around = product(range(u - rings, u + rings + 1), range(v - rings, v + rings + 1))
        return sorted(around, key=lambda space: math.dist(self.centre_of(space), point))

    def spaces_under(self, body: Body) -> list[Space]:
        """Every space that a token is in, even in part."""
        if self.is_hex:
            radius = min(body.width, body.height) / 2 + TOLERANCE * self.size
            around = self.spaces_around(body.centre, rings=math.ceil(radius / self.size))
            under = [
                each for each in around if math.dist(self.centre_of(each), body.centre) <= radius
            ]
            return under or around[:1]
        margin = TOLERANCE * min(self.size, body.width, body.height)
        if self.shape == Shape.GRIDLESS:
            margin = 0.01
        left, top = self.coordinates((body.x + margin, body.y + margin))
        right, bottom = self.coordinates(
            (body.x + body.width - margin, body.y + body.height - margin)
        )
        return list(
            product(range(round(left), round(right) + 1), range(round(top), round(bottom) + 1))
        )

    def feet_between(self, one: Body, other: Body, nearest_spaces: bool = False) -> float:
        """How far apart two tokens' centres are, or their nearest spaces. Height counts."""
        x1, y1 = one.centre
        x2, y2 = other.centre
        across = abs(x1 - x2)
        down = abs(y1 - y2)
        up = abs(one.elevation - other.elevation) / self.distance
        if nearest_spaces:
            across -= sum(max(body.width - self.size, 0) for body in (one, other)) / 2
            down -= sum(max(body.height - self.size, 0) for body in (one, other)) / 2
            lower = min(one, other, key=lambda body: body.elevation)
            up -= self.spaces_tall(lower) - 1

        spans = [across / self.size, down / self.size, up]
        if self.is_hex:
            (u1, v1), (u2, v2) = (
                self._rim(body, toward) if nearest_spaces else self.spaces_around(body.centre)[0]
                for body, toward in ((one, other.centre), (other, one.centre))
            )
            du = u1 - u2
            dv = v1 - v2
            spans = [max(abs(du), abs(dv), abs(du + dv)), up, 0]
        return self._length([max(span, 0) for span in spans]) * self.feet_per_space

    def _rim(self, body: Body, toward: Point) -> Space:
        under = self.spaces_under(body)
        return min(under, key=lambda space: math.dist(self.centre_of(space), toward))

    @cached_property
    def _extra_costs(self) -> tuple[float, float]:
        """What a second axis adds to a step, and what a third does."""
        extra = DIAGONAL_COSTS[self.diagonals] - 1
        # A step along all three axes costs √3 where a diagonal is √2, and 1.75 where it is 1.5.
        if self.diagonals == Diagonals.EXACT:
            return extra, math.sqrt(3) - math.sqrt(2)
        return extra, extra**2

    def _length(self, spans: list[float]) -> float:
        if self.shape == Shape.GRIDLESS:
            return math.hypot(*spans)
        least, middle, most = sorted(spans)
        second, third = self._extra_costs
        return self.charged(most + second * middle + third * least)
