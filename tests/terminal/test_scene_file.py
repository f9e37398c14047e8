"""Reading a scene that Foundry has exported."""

import json

import pytest

from turn_undead.rules.fleeing.grid import Grid, Shape
from turn_undead.terminal.scene_file import read_scene_file

HEX = 115.470
"""From corner to corner, for a hex 100 pixels wide. Neighbouring rows overlap by a quarter."""


@pytest.fixture
def read(terminal):
    def read(**fields):
        scene = {"width": 1000, "height": 1800, "grid": {}, "tokens": []} | fields
        return read_scene_file(terminal.file(json.dumps(scene), "scene.json"))

    return read


@pytest.mark.parametrize(
    ("fields", "left", "top"),
    [
        ({}, 300, 500),
        ({"padding": 0}, 0, 0),
        ({"padding": 1}, 1000, 1800),
        ({"padding": 0.1}, 100, 200),
        ({"grid": {"type": 2}}, 300, 6 * 0.75 * HEX),
        ({"grid": {"type": 3}}, 300, 6 * 0.75 * HEX),
        ({"grid": {"type": 4}}, 3 * 0.75 * HEX, 500),
        ({"grid": {"type": 5}}, 3 * 0.75 * HEX, 500),
    ],
)
def test_the_map_lies_inside_padding_that_is_rounded_up_to_whole_spaces(read, fields, left, top):
    assert read(**fields).bounds == pytest.approx((left, top, left + 1000, top + 1800), abs=0.01)


def test_padding_of_exactly_so_many_spaces_is_not_rounded_up_for_a_floats_error(read):
    assert read(width=5000, padding=0.14).bounds[0] == 700


@pytest.mark.parametrize(
    ("shape", "token", "body"),
    [
        (1, {}, (100, 100, 0)),
        (1, {"width": 2, "height": 3, "elevation": 15}, (200, 300, 15)),
        (2, {"elevation": None}, (100, HEX, 0)),
        (3, {"width": 2, "height": 3}, (200, 2.5 * HEX, 0)),
        (4, {}, (HEX, 100, 0)),
        (5, {"width": 3, "height": 2}, (2.5 * HEX, 200, 0)),
    ],
)
def test_a_tokens_size_is_given_in_spaces(read, shape, token, body):
    scene = read(grid={"type": shape}, tokens=[{"x": 7, "y": 9} | token])
    assert scene.body_of(scene.tokens[0]) == pytest.approx((7, 9, *body), abs=0.01)


@pytest.mark.parametrize(
    ("shape", "sizes", "origin"),
    [
        (2, [(2, 2), (1, 2), (2, 1), (1, 1), (1, 1)], (357, HEX / 2)),
        (2, [(2, 2)], (50, 50)),
        (1, [(1, 1)], (50, 50)),
    ],
)
def test_hexes_are_placed_by_the_first_token_of_one_space(read, shape, sizes, origin):
    tokens = [
        {"x": 7 + 100 * number, "y": 0, "width": width, "height": height}
        for number, (width, height) in enumerate(sizes)
    ]
    grid = read(grid={"type": shape}, tokens=tokens).read_grid()
    assert grid.origin == pytest.approx(origin, abs=0.01)


def test_before_foundry_10_the_grids_fields_stood_beside_its_size(read):
    older = read(grid=70, gridType=0, gridDistance=1.5, gridUnits="m")
    assert older.read_grid() == Grid(Shape.GRIDLESS, 70, 1.5, "m", origin=(35, 35))
    assert read(grid=70).read_grid() == Grid(size=70, origin=(35, 35))
