"""A grid's spaces, and how far apart two tokens are."""

import pytest

from tests.rules.maps import GRIDS, SQUARES, at, body_at
from tests.rules.naive_map import NaiveMap
from turn_undead.rules.fleeing.crowd import leaves_reach_at
from turn_undead.rules.fleeing.grid import Body, Diagonals, Grid, Shape


def test_hexes_lie_in_rows_or_in_columns():
    rows, columns = (Grid(shape, origin=(0, 0)) for shape in (Shape(3), Shape(4)))
    assert rows.centre_of((2, 2)) == pytest.approx((300, 173.205), abs=0.01)
    assert columns.centre_of((2, 2)) == pytest.approx((173.205, 300), abs=0.01)


@pytest.mark.parametrize(
    ("grid", "other", "feet"),
    [
        (SQUARES, at(6, 6), 30),
        (SQUARES, at(6, 0, spaces=3), 30),
        (SQUARES, at(-8, 0, spaces=3), 30),
        (SQUARES, at(0, -8, spaces=3), 30),
        (SQUARES, Body(600, 0, 50, 50), 28.75),
        (SQUARES, Body(0, 600, 50, 50), 28.75),
        (SQUARES, at(1, 0)._replace(elevation=35), 35),
        (SQUARES, at(1, 0, spaces=3)._replace(elevation=35), 35),
        (SQUARES, Body(100, 0, 300, 400, elevation=-35), 25),
        (SQUARES, Body(0, 0, 40, 40, elevation=-35), 35),
        (GRIDS["RECTILINEAR"], at(-1, -1, spaces=3), 0),
        (GRIDS["ALTERNATING_1"], at(4, 4), 30),
        (GRIDS["ALTERNATING_1"], at(3, 3), 20),
        (GRIDS["ALTERNATING_2"], at(3, 3), 25),
        (GRIDS["ALTERNATING_2"], at(4, 4), 30),
        (GRIDS["RECTILINEAR"], at(3, 3), 30),
        (GRIDS["ILLEGAL"], at(3, 2)._replace(elevation=5), 30),
        # A step along three axes, one along two, and one along one.
        (GRIDS["EXACT"], at(3, 2)._replace(elevation=5), 5 * (3**0.5 + 2**0.5 + 1)),
        (GRIDS["APPROXIMATE"], at(3, 2)._replace(elevation=5), 5 * (1.75 + 1.5 + 1)),
        (GRIDS["GRIDLESS"], at(3, 4), 25),
        (GRIDS["GRIDLESS"], at(2, 3)._replace(elevation=30), 35),
    ],
)
def test_range_is_between_the_nearest_spaces_with_height(grid, other, feet):
    assert grid.feet_between(at(0, 0), other, nearest_spaces=True) == pytest.approx(feet)
    assert grid.feet_between(other, at(0, 0), nearest_spaces=True) == pytest.approx(feet)


@pytest.mark.parametrize("shape", [Shape.HEX_ODD_ROWS, Shape.HEX_ODD_COLUMNS])
def test_range_on_hexes_is_the_number_of_steps(shape):
    grid = Grid(shape, diagonals=Diagonals.RECTILINEAR)
    centre = grid.centre_of((4, 3))
    small, huge = body_at(centre), body_at(centre, spaces=3)
    for there, steps in NaiveMap(grid, (0, 0, 1000, 1000), []).spread(centre).items():
        assert grid.feet_between(huge, body_at(there)) == 5 * steps
        assert grid.feet_between(small, body_at(there)._replace(elevation=10)) == 5 * steps + 10
        assert grid.feet_between(body_at(there), huge, nearest_spaces=True) == 5 * max(steps - 1, 0)


@pytest.mark.parametrize(
    ("other", "is_on_top"),
    [
        (Body(49, -49, 100, 100), True),
        (Body(50, 0, 100, 100), False),
        (Body(0, 50, 100, 100), False),
        (at(0, 0)._replace(elevation=5), False),
        (at(0, 0, spaces=4), True),
        (at(0, 0, spaces=5), False),
    ],
)
def test_who_stands_on_whom(other, is_on_top):
    assert at(0, 0).is_on_top_of(other) == is_on_top


@pytest.mark.parametrize(
    ("foe", "index"),
    [
        (at(0, 0), 1),
        (at(3, 1), 4),
        (at(-1, 1, spaces=2), 1),
        (at(3, 2), None),
        (at(6, 0), None),
        (at(5, 1), None),
        (at(0, 0)._replace(elevation=10), None),
        (Body(-10, 0, 100, 100), None),
    ],
)
def test_where_a_path_leaves_a_foes_reach_of_five_feet(foe, index):
    path = [(100 * column, 0) for column in range(1, 6)]
    assert leaves_reach_at(SQUARES, at(1, 0), path, foe) == index


def test_feet_are_shown_in_the_scenes_units():
    assert [Grid(units=units).in_units(25) for units in ("ft", "m")] == [25, 7.5]
