"""Drawing walls and routes in characters. A space is 100 pixels, or four characters by two."""

import pytest

from turn_undead.rules.fleeing.walls import Wall
from turn_undead.terminal.sketch import sketch

CLERIC = (1050, 2050)
COLUMN, ROW = 14, 7
"""Where it is drawn: three and a half spaces in, so that three whole spaces lie round it."""


def places(lines, sign):
    """As columns and rows from the cleric."""
    return {
        (column - COLUMN, row - ROW)
        for row, line in enumerate(lines)
        for column, each in enumerate(line)
        if each == sign
    }


def wall(x0, y0, x1, y1):
    """In pixels from the cleric."""
    x, y = CLERIC
    return Wall(x + x0, y + y0, x + x1, y + y1)


@pytest.mark.parametrize(
    ("ends", "drawn"),
    [
        ((-900, 100, 900, 100), {(column, 2) for column in range(-14, 15)}),
        ((100, 900, 100, -900), {(4, row) for row in range(-7, 8)}),
        ((-350, -100, -350, 0), {(-14, -2), (-14, -1), (-14, 0)}),
        ((350, -100, 350, 0), {(14, -2), (14, -1), (14, 0)}),
        ((0, -350, 50, -350), {(0, -7), (1, -7), (2, -7)}),
        ((0, 350, 50, 350), {(0, 7), (1, 7), (2, 7)}),
        ((100, 100, 100, 100), {(4, 2)}),
        ((355, 0, 355, 100), set()),
        ((0, -355, 100, -355), set()),
    ],
)
def test_a_wall_is_drawn_unbroken_as_far_as_three_spaces_beyond_the_tokens(ends, drawn):
    lines = sketch([wall(*ends)], CLERIC, [], space=100, width=80)
    assert (len(lines), places(lines, "@"), places(lines, "#")) == (15, {(0, 0)}, drawn)


def test_a_trail_runs_from_a_small_letter_to_its_capital_and_ends_cover_starts():
    trails = [
        ("A", [(1150, 2050), (1250, 2050), (1250, 2150)]),
        ("B", [(1250, 2150), (1350, 2150)]),
    ]
    lines = sketch([], CLERIC, trails, space=100, width=80)
    assert [line[COLUMN:] for line in lines if line] == [
        "@   a....",
        "        .",
        "        A...B",
    ]


@pytest.mark.parametrize(("width", "columns"), [(41, 41), (61, 61), (5, 21)])
def test_a_wide_map_is_shrunk_to_the_terminal_unless_that_is_very_narrow(width, columns):
    across = wall(-1000, 300, 10_000, 300)
    lines = sketch([across], CLERIC, [("A", [(1050 + 5300, 2050)])], space=100, width=width)
    assert max(map(len, lines)) == columns


def test_a_tall_map_is_shrunk_to_120_lines_and_its_last_edge():
    assert len(sketch([], CLERIC, [("A", [(1050, 2050 + 23_300)])], space=100, width=80)) == 121
