"""Grids as GMs really have them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import shared
from turn_undead.english import english
from turn_undead.rules.charts.draft import read_draft, write_draft
from turn_undead.rules.charts.grid import read_grid
from turn_undead.rules.charts.problems import ChartProblem

MEANT = (
    [(("crawler",), 1, 1), (("bog wight",), 2, 3), (("lich",), 4, None)],
    [(1, (8, "-", "-")), (2, ("T", 8, "-")), (4, ("D*", "T", 11))],
)
WAYS = {
    "spreadsheet": "Level\tCrawler or 1 HD\tBog wight or 2–3 HD\tLich or 4+ HD\n"
    "1\t8\n2–3\tT\t8\t\n\t\t\t\n4+\tD*\tT\t11\n* Twice as many.\t\t\t",
    "csv": '\ufeff"Turning, revised",,,\r\n,Crawler (1 HD),"Bog wight (2-3 HD)",Lich (4+ HD)\r\n'
    "1,8,No,no\r\n2-3,t,8,NO\r\n4+,d*,t,11\r\n",
    "markdown": "# Turning\n\n| Level | Crawler/1 | Bog wight/2-3 | Lich/4+ |\n|:--|:-:|---|---|\n"
    "| **1** | 8 | — | |\n| 2 - 3 | T | 8 | − |\n| 4+ | D* | T | 11 |\n\nT = turned, D = destroyed",
    "across": "Undead;1st;2nd-3rd;4th+\nCrawler 1 HD;8;T;D*"
    "\nBog wight 2-3 HD;;8;T\nLich 4+ HD;;;11",
    "book": "Table 4: Turning\nCleric Level\nUndead 1 2–3 4+\nCrawler or 1 HD 8 T D*\n"
    "Bog wight or 2–3 HD — 8 T\nLich or 4+ HD — — 11\n* See page 12.",
    "aligned": "Cleric level   Crawler or 1 HD   Bog wight or 2-3 HD   Lich or 4+ HD\n"
    "1  8  -  -\n2-3  T  8  -\n4+  D*  T  11",
}


def gist(text):
    grid = read_grid(text)
    columns = [(each.names, each.fewest, each.most) for each in grid.columns]
    return columns, [(row.first, row.cells) for row in grid.rows]


@pytest.mark.parametrize("way", WAYS)
def test_one_chart_reads_the_same_however_it_was_copied(way):
    assert gist(WAYS[way]) == MEANT


@shared.needed
def test_the_four_pasted_charts_read_the_same():
    paths = [each for each in (shared.FOLDER / "pasted-charts").iterdir() if each.stem != "README"]
    first, *others = (gist(path.read_text(encoding="utf-8")) for path in paths)
    assert (others, first[1][0], len(first[0])) == ([first] * 3, (1, (7, 9, 11, "-", "-")), 5)


def test_numbers_on_both_sides_go_by_the_corner():
    assert gist("Level,1,2\n1,7,9\n2,T,7")[1] == [(1, (7, 9)), (2, ("T", 7))]
    assert gist("HD,1,2\n1,7,T\n2,9,7")[1] == [(1, (7, 9)), (2, ("T", 7))]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No chart was found"),
        (",1,2\n1,7,9\n2,T,7", "either way round"),
        ("level a b\n1 7 9\n3 T 7", "Level 2 is missing, before “3”"),
        ("level a b\n2 7 9", "Level 1 is missing"),
        ("level a b\n1-2 7 9\n2 T 7", "“2” repeats a level"),
        ("level a b\n1+ 7 9\n2 T 7", "“2” repeats a level"),
        ("level,a,b\n1,7,9\n02-Mar,T,7\n4,D,T", "“02-Mar” is not a level"),
        ("level,a,b\n1,7,9\n02-Mar,T,7", "“02-Mar” is not a level"),
        ("level a b\n1 7 9\nz-3 T 7", "“z-3” is not a level"),
        ("level a b\n1 7\n2 T 7", "Level 1, column “b”: the line ran out"),
        ("level,a,b\n1,7,9,11", "Level 1, column “b”: the line has more cells"),
        ("level,a,b,c\n1,7,9,1l1", "Level 1, column “c”: “1l1” is not"),
        ("level bog crawler lich king\n1 7 9", "could not be told apart"),
        ("Type 1 2 3\nGhoul or 2 HD 7 9\nLich 7 9 11", "Level 3, column “Ghoul”: the line ran out"),
        ("level,a,A/2\n1,7,9", "“a” and “A” share"),
        ("level a b\n" + "\n".join(f"{level} 7 9" for level in range(1, 102)), "up to 40"),
        ("level a/1-2 2\n1 7 9", "“a” and “2” share"),
        ('Undead;1;2\n"Lich;7;1l1\nImp;9;7', "Level 2, column “Lich”"),
        ("level,a,b/2/3\n1,7,9", "Heading 2"),
        ("level,a,b/3-2\n1,7,9", "Heading 2"),
        (f"level,a,{'b' * 101}\n1,7,9", "Heading 2"),
        ("level a b\n3-1 7 9", "“3-1” is not a level"),
        ("level a b\n1 7 9" + "\nand more" * 299, "up to 40"),
        ("Skeleton,Zombie,Level\n7,9,1\nT,7,2\nT,T,3+", "Move them to the first column"),
        ("Title Level Skeleton\nAcolyte 1 7\nAdept 2-3 T", "Move them to the first column"),
        ("XP,Level,a,b\n0,1st,7,9\n1500,2nd,T,7", "Move them to the first column"),
        ("level,a,b\n1,1,2\n2,2,3\n4,3,4", "Level 3 is missing"),
        ("level,a,b\n1,7,2\nz,9,3", "“z” is not a level"),
        ("level,a,b\n2,1,7", "Level 1 is missing"),
        ("level,a/2,1-3\n1,7,9", "“a” and “1-3” share"),
        ("level,a/1-3,2\n1,7,9", "“a” and “2” share"),
        ("level,a,,c\n1,7,9,11", "Heading 2"),
        ("x" * 20_001, "limit of 20000"),
        ("level " + " ".join(f"k{'x' * n}" for n in range(41)) + "\n1" + " 7" * 41, "up to 40"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_ambiguous_or_wrong_is_named(text, cause):
    with pytest.raises(ChartProblem) as raised:
        read_grid(text)
    assert cause in english(raised.value.phrase)


@given(
    st.sampled_from(list(WAYS.values())),
    st.integers(0, 150),
    st.integers(0, 9),
    st.text(max_size=4),
)
def test_a_damaged_grid_is_refused_or_has_a_cell_for_every_level(text, at, length, slip):
    try:
        grid = read_grid(text[:at] + slip + text[at + length :])
    except ChartProblem as problem:
        assert english(problem.phrase)  # noqa: PT017 - either ending is right
    else:
        assert all(grid.cell(level, len(grid.columns) - 1) is not None for level in (1, 100))


def sized(kinds=1, levels=1, lines=0, characters=0, heading=4, runs_across=False):
    names = [f"k{'x' * number}".ljust(heading, "z") for number in range(kinds)]
    table = [["Level", *names], *([str(level + 1), *"T" * kinds] for level in range(levels))]
    rows = list(map(",".join, zip(*table, strict=True) if runs_across else table))
    return "\n".join(rows + ["and more"] * (lines - len(rows))).ljust(characters)


@pytest.mark.parametrize("runs_across", [False, True])
@pytest.mark.parametrize(
    ("what", "most"),
    [("kinds", 40), ("levels", 100), ("lines", 300), ("characters", 20_000), ("heading", 100)],
)
def test_a_chart_can_be_at_each_limit_and_not_past_it(what, most, runs_across):
    assert read_grid(sized(runs_across=runs_across, **{what: most})).cell(100, 0) == "T"
    with pytest.raises(ChartProblem):
        read_grid(sized(runs_across=runs_across, **{what: most + 1}))


def test_a_clean_grid_that_would_be_too_long_if_aligned_still_reads_back():
    text = sized(kinds=40, levels=100)
    assert read_grid(write_draft(read_draft(text))) == read_grid(text)


def test_a_line_with_no_cells_is_no_chart_even_if_the_gm_calls_it_a_row():
    with pytest.raises(ChartProblem, match="no_grid"):
        read_draft("Turning", {"Turning": "row"})
