"""A grid's spaces, and how far apart two tokens are."""

from itertools import product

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
    assert [Grid(units=units).in_units(24.87) for units in ("ft", "m")] == [24.9, 7.5]


@pytest.mark.parametrize("rings", [1, 2])
def test_the_spaces_around_a_point_come_nearest_first(rings):
    around = SQUARES.spaces_around((590, 880), rings)
    assert around[:4] == [(5, 8), (6, 8), (5, 9), (6, 9)]
    assert sorted(around) == list(product(range(5 - rings, 6 + rings), range(8 - rings, 9 + rings)))


@pytest.mark.parametrize(
    ("grid", "body", "spaces"),
    [
        (SQUARES, Body(109, 191, 100, 100), [(1, 2)]),
        (SQUARES, Body(91, 209, 100, 100), [(1, 2)]),
        (SQUARES, Body(111, 200, 100, 100), [(1, 2), (2, 2)]),
        (SQUARES, Body(100, 189, 100, 100), [(1, 1), (1, 2)]),
        (SQUARES, Body(111, 200, 200, 100), [(1, 2), (2, 2), (3, 2)]),
        (SQUARES, Body(156, 200, 50, 50), [(1, 2), (2, 2)]),
        (GRIDS["GRIDLESS"], Body(100, 200, 100, 100), [(1, 2)]),
        (GRIDS["GRIDLESS"], Body(101, 200, 100, 100), [(1, 2), (2, 2)]),
        (GRIDS["HEX_ODD_ROWS"], body_at((90, 50), size=20), [(0, 0)]),
        (GRIDS["HEX_ODD_ROWS"], Body(-100, 0, 300, 100), [(0, 0)]),
        (GRIDS["HEX_ODD_ROWS"], body_at((90, 50)), [(0, 0), (1, 0)]),
        (GRIDS["HEX_ODD_ROWS"], body_at((89, 50)), [(0, 0)]),
    ],
)
def test_a_token_is_in_each_space_that_it_overhangs_by_more_than_a_tenth(grid, body, spaces):
    assert grid.spaces_under(body) == spaces


@pytest.mark.parametrize("rule", ["EQUIDISTANT", "APPROXIMATE", "ALTERNATING_1", "ALTERNATING_2"])
@pytest.mark.parametrize("budget", [0, 1, 2.5, 3, 3.9, 6])
def test_a_path_is_affordable_if_its_steps_come_to_no_more_than_the_budget(rule, budget):
    grid = GRIDS[rule]
    prices = {
        "EQUIDISTANT": [1, 1, 1, 1],
        "APPROXIMATE": [1.5, 1.5, 1.5, 1.5],
        "ALTERNATING_1": [1, 2, 1, 2],
        "ALTERNATING_2": [2, 1, 2, 1],
    }[rule]
    for straight, diagonal in product(range(5), repeat=2):
        cost = straight + diagonal * grid.steps[1, 1]
        price = straight + sum(prices[:diagonal])
        assert (grid.charged(cost), cost <= grid.affordable(budget)) == (price, price <= budget)


@pytest.mark.parametrize("shape", [Shape.GRIDLESS, Shape.HEX_ODD_ROWS])
def test_only_squares_have_alternating_diagonals(shape):
    assert Grid(shape, diagonals=Diagonals.ALTERNATING_1).charged(2.5) == 2.5


def test_unless_the_nearest_spaces_are_asked_for_range_is_between_centres():
    low = at(2, 1)._replace(elevation=10)
    high = at(5, 2, spaces=3)._replace(elevation=30)
    # Four spaces across, two down and four up.
    assert GRIDS["GRIDLESS"].feet_between(low, high) == 30


def test_a_scene_that_says_nothing_has_squares_of_five_feet_from_its_corner():
    assert (Grid().centre_of((1, 2)), Grid().feet_between(at(0, 0), at(3, 3))) == ((150, 250), 15)


@pytest.mark.parametrize(("number", "cost"), [(0, 1), (1, 2**0.5), (2, 1.5), (3, 2), (6, None)])
def test_diagonals_are_priced_by_foundrys_number_for_the_rule(number, cost):
    assert Grid(diagonals=Diagonals(number)).steps.get((1, 1)) == cost
