"""One chart in every layout: it is read as it was meant, or its doubts are named."""

import random
from itertools import count

import pytest

from turn_undead.rules.charts.draft import read_draft, write_draft
from turn_undead.rules.charts.grid import examine, read_grid
from turn_undead.rules.charts.headings import counts_up
from turn_undead.rules.charts.problems import ChartProblem

KINDS = ["Skeleton", "Zombie", "Ghoul", "Wight", "Mummy", "Lich"]
DICE = [("1", 1, 1), ("2", 2, 2), ("3–4", 3, 4), ("5", 5, 5), ("6–8", 6, 8), ("9+", 9, None)]
LADDER = ["D", "D", "T", "T", 4, 7, 10, 13, 16, 19, "-", "-", "-", "-"]
CELLS = [LADDER[6 - row :][:6] for row in range(6)]
FIRSTS = [1, 2, 3, 5, 6, 7]
LEVELS = [
    ["1", "2", "3-4", "5", "6", "7+"],
    ["1st", "2nd", "3rd–4th", "5th", "6th", "7th+"],
    ["Level 1", "Level 2", "Level 3-4", "Level 5", "Level 6", "Level 7+"],
    ["Lvl1", "Lvl2", "Lvl3-4", "Lvl5", "Lvl6", "Lvl7+"],
    ["１", "２", "３－４", "５", "６", "７＋"],  # noqa: RUF001 - full-width
]
HEADINGS = [
    ["{name} or {dice} HD"],
    ["{name} ({dice} hit dice)"],
    ["{name}† ({dice} TW)"],
    ["{name}", "{dice} HD"],
    ["{name}¹", "{dice}"],
    ["{dice}", "{name}*"],
]
TITLES = ["Table 12: Turning the Dead", "Cleric Level", "Chapter 3", "Roll 1d20, and compare."]
FOOTNOTES = ["* On a T, D, or 4, see page 47.", "T = turned, D = destroyed", "47", "† Lacedons too"]
SEPARATORS = ["\t", ",", ";", " | ", " ", "   "]


def laid_out(dice):
    """The chart, in a layout that the dice choose. Also the lines that are no part of it."""
    separator, parts, blank = (dice.choice(each) for each in (SEPARATORS, HEADINGS, ["—", "No"]))
    levels = dice.choice(LEVELS)
    plus = dice.choice(["", "+"])
    tiers = [
        [part.format(name=name, dice=each[0]) for name, each in zip(KINDS, DICE, strict=True)]
        for part in parts
    ]
    labels = ["Undead" if "name" in part else "HD" for part in parts]
    cells = [
        [f"{cell}{plus}" if isinstance(cell, int) else cell.replace("-", blank) for cell in row]
        for row in CELLS
    ]
    rows = [[level, *row] for level, row in zip(levels, cells, strict=True)]
    table = [[label, *tier] for label, tier in zip(labels, tiers, strict=True)] + rows
    if dice.random() < 0.5:
        table = list(zip(*table, strict=True))
    lines = [separator.join(row) for row in table]
    if separator == " | ":
        lines = [f"| {line} |" for line in lines]
        lines.insert(1, "|---" * len(table[0]) + "|")
    before, after = (dice.sample(each, dice.randint(0, 2)) for each in (TITLES, FOOTNOTES))
    return "\n".join([*before, *lines, *after]), (*before, *after)


def gist(grid):
    columns = [(each.name, each.fewest, each.most) for each in grid.columns]
    return columns, [(row.first, list(row.cells)) for row in grid.rows]


MEANT = (
    [(name, *each[1:]) for name, each in zip(KINDS, DICE, strict=True)],
    list(zip(FIRSTS, CELLS, strict=True)),
)


def test_every_layout_is_read_as_meant_and_every_other_line_is_listed():
    for seed in range(300):
        text, others = laid_out(random.Random(seed))
        grid, doubts = examine(read_draft(text))
        assert (gist(grid), grid.passed_over, doubts) == (MEANT, others, []), text


def test_the_clean_grid_reads_back_the_same():
    for seed in range(30):
        clean = read_grid(write_draft(read_draft(laid_out(random.Random(seed))[0])))
        assert (gist(clean), clean.passed_over) == (MEANT, ())


def test_a_row_with_a_cell_too_many_or_an_odd_cell_is_never_dropped():
    for seed in range(200):
        dice = random.Random(seed)
        text, _ = laid_out(dice)
        separator = next(each for each in ("\t", " | ", ";", "T,T", " ") if each in text)
        separator = separator.strip("T")
        rows = [line for line in text.split("\n") if f"10{separator}" in line.replace("+", "")]
        if rows:
            row = dice.choice(rows)
            slip = dice.choice([f"10{separator}10", "1 0", "(see text)", "1O"])
            with pytest.raises(ChartProblem):
                read_grid(text.replace(row, row.replace("10", slip)))


WIGHTS = ([("Skeleton", 1, 1), ("Barrow wight", 3, 3)], [(1, [9, 15]), (2, ["T", 12])])


@pytest.mark.parametrize(
    "text",
    [
        'Level,"Skeleton\n(1 HD)","Barrow\nwight (3 HD)"\n1,9,15\n2+,T,12',
        "Level\tSkeleton\n1 HD\tBarrow wight\n3 HD\n1\t9\t15\n2+\tT\t12",
        "Level|Skeleton<br>1 HD|[Barrow wight](w.md)<br>3 HD\n-|-|-\n**1**|9|15\n**2+**|*T*|12",
        "\t\tSkeleton\tBarrow\n\tLevel\t(1 HD)\twight (3 HD)\n\t1\t9\t15\n\t2 or more\tT\t12",
        "Skeleton, HD 1\tBarrow wight, HD 3\n1\t9\t15\n2+\tT\t12",
        "Undead\tCleric level\n\tAcolyte\tAdept\n\t1\t2+\nSkeleton/1\t9\tT\nBarrow wight/3\t15\t12",
        "Undead 1 2+\nSkeleton or\n1 HD 9 T\nBarrow wight a. 15 12\n(3 HD)",
        "Undead,1\nSkeleton/1,9\nBarrow wight/3,15\nUndead,2+\nSkeleton/1,T\nBarrow wight/3,12",
        "│ Level │ Skeleton/1 │ Barrow wight/3 │\n├───┼───┤\n│ 1 │ 9 │ 15 │\n│ 2+ │ T │ 12 │",
        "Undead|Cleric level 1|2+\nSkeleton/1|9|T\nBarrow wight/3|15|12",
        "Turning\nUndead\n1\n2+\nSkeleton/1\n9\nT\nBarrow wight/3\n15\n12",
        "Level\nSkeleton/1\nBarrow wight/3\n1\n9\n15\n2+\nT\n12",
        "Skeleton/1  Barrow wight/3\n1 9 15\n2+ T 12",
        "Undead 1 2+\n1 Skeleton 9 T\n3 Barrow wight 15 12",
        "Level,Skeleton,Barrow wight\n,1 HD,3 HD\n1,9,15\n2+,T,12",
        'Level,"Skeleton, HD 1", "Barrow wight, HD 3",,\n1,9,15,,\n2+,T,12,,',
        "|Level|Skeleton/1|Barrow wight/3|\n1|9|15\n|2+|T|12|",
        'Level,"Skeleton/1","Barrow wight/3\n1,9,15\n2+,T,12',
        "Level,Skeleton/1\n1,9\n2+,T\nLevel,Barrow wight/3\n1,15\n2+,12",
        "1,2+\nSkeleton,1,9,T\nBarrow wight,3,15,12",
        "Undead Level 1 Level 2+\nSkeleton/1 9 T\nBarrow wight/3 15 12",
        "Skeleton/1  Barrow wight/3\n1st level 9 15\n2nd+ level T 12",
        "Level  Skeleton  Barrow wight\n(1 HD) (3 HD)\n1 9 15\n2+ T 12",
        "Level\tSkeleton\n(1 HD)\tBarrow\nwight\n(3 HD)\n1\t9\t15\n2+\tT\t12",
    ],
    ids=count(),
)
def test_headings_in_pieces_are_joined(text):
    grid = read_grid(text)
    assert gist(grid) == WIGHTS
    assert set(grid.passed_over) <= {"Turning", "Level", "Undead", "Undead\tCleric level"}


@pytest.mark.parametrize(
    ("heading", "names", "hit_dice"),
    [
        ("Type 3 Wight", ("type 3", "wight"), ""),
        ("Typ IX", ("type 9",), ""),
        ("Ghoul, Lacedon[^1]", ("ghoul", "lacedon"), ""),
        ("Special**", ("special",), ""),
        ("Mummy (a)", ("mummy",), ""),
        ("Squelette ou 1 dé de vie", ("skeleton",), "1"),
        ("Lich or 11 HD or more", ("lich",), "11+"),
        ("up to 2 HD", (), "1-2"),
        ("½ HD", (), "1"),
        ("2* HD undead", (), "2*"),
        ("Ghoul 2", ("ghoul",), "2"),
        ("Mummya", ("mummy",), ""),
        ("Wightz", ("wightz",), ""),
        ("Wight²", ("wight",), ""),
        ("Rank 2", ("rank 2",), ""),
        ("Wight/3†", ("wight",), "3"),
        ("Wight/3-4*", ("wight",), "3-4"),
        ("Wight 4+1 HD", ("wight",), "4"),
        ("7 to 9 Trefferwürfel", (), "7-9"),
    ],
)
def test_what_a_heading_says(heading, names, hit_dice):
    [_, column] = read_grid(f"Level\tCrawler\t{heading}\n1\t7\t9\n2\t5\t7").columns
    assert (column.names, column.hit_dice) == (names, hit_dice)


def test_the_prose_of_a_page_is_passed_over():
    prose = ["rolls 2d6 against it. If the", "and then so many of them t u", "2. Spells"]
    table = ["Level Skeleton Zombie", "1 9 12", "2+ T 9", "On a success"]
    grid = read_grid("\n".join([prose[0], *table, *prose[1:]]))
    assert (len(grid.rows), grid.passed_over) == (2, (prose[0], table[-1], *prose[1:]))


@pytest.mark.parametrize(
    ("table", "line", "role"),
    [
        ("Level Skeleton Zombie\n1 9 12\n2 T 9", "3 lots more", "row"),
        ("Level Skeleton Zombie\n1 9 12\n2 T 9", "3 lots", "row"),
        ("Level Skeleton Zombie\n1 9 12\n2 T 9", "3 and so on.", "passed_over"),
        ("Level Skeleton Zombie\n1 9 12\n2 T 9", "3 one two three four five", "row"),
        ("Level Skeleton Zombie\n1 9 12\n2 T 9", "3 one two three four five six", "passed_over"),
        ("Level Skeleton Zombie\n1 9 12\n2 T 9", "2 more things", "passed_over"),
        ("Undead 1 2+\nSkeleton 9 T\nZombie 12 9", "Ghoul lots more", "row"),
        ("Undead 1 2+\nSkeleton 9 T\nZombie 12 9", "Ghoul notes", "passed_over"),
        ("Undead 1 2+\nSkeleton 9 T\nZombie 12 9", "Some other words", "passed_over"),
        ("Level,Skeleton,Zombie\n1,9,12\n2,T,9", "3,lots", "row"),
        ("Undead,1,2+\nSkeleton,9,T\nZombie,12,9", "Ghoul,lots", "row"),
        ("Level,a,b\n1,9,12\n2,T,9", "At any higher level,T,T", "row"),
        ("Level,a,b\n1,9,12\n2,T,9\nNotes", "At any higher level,T,T", "passed_over"),
        ("Level,a,b\n1,9,12\n2,T,9\nNotes", "Any higher level,T,T", "row"),
        ("Level,Skeleton,Zombie\n1,9,12\n2,T,9", "2,lots", "passed_over"),
        ("Level,Skeleton,Zombie\n1,9,12\n2,T,9", "Later,lots,more", "row"),
        ("Level,Skeleton,Zombie\n1,9,12\n2,T,9", "* Later,lots,more", "passed_over"),
        ("Level,Skeleton,Zombie\n1,9,12\n2,T,9", "Later,lots", "passed_over"),
        ("Level,a\n1,9\n2,T", "Later,lots", "passed_over"),
        ("Level,a\n1,9\n2,T", "Later,lots,more", "row"),
        ("Level,a,b\n1,9,12\n2,T,9", "Later,lots,,more", "passed_over"),
        ("Level,a,b,c\n1,7,9,11\n2,T,7,9", "Later,,lots,more", "row"),
        ("Level,a,b,c\n1,7,9,11\n2,T,7,9", "Page,47", "passed_over"),
        ("Level,a,b,c,d\n1,7,9,11,-\n2,T,7,9,11", "Later,T,7", "row"),
        ("Level,a,b,c,d\n1,7,9,11,-\n2,T,7,9,11", "Later,lots,more", "passed_over"),
        ("Level a b\n1 9 12\n2 T 9", "Later 7 lots", "row"),
        ("Level a b\n1 9 12\n2 T 9", "Later 7 lots more", "passed_over"),
        ("Level a b\n1 9 12\n2 T 9", "Later T D lots", "row"),
        ("Level a b\n1 9 12\n2 T 9", "Later t 7 lots", "row"),
        ("Level a b\n1 9 12\n2 T 9", "Later t d lots", "passed_over"),
        (",,Level,a,b\n,,1,9,12\n,,2,T,9", "* Or:,,T,T,D", "passed_over"),
    ],
)
def test_a_line_that_is_laid_out_as_a_row_is_one_whatever_its_cells(table, line, role):
    assert read_draft(f"{table}\n{line}").lines[-1] == (line, role)


@pytest.mark.parametrize(
    ("headings", "cells", "names"),
    [
        ("Skeleton Barrow wight Lich", "7 9 11", ["Skeleton", "Barrow wight …", "Lich"]),
        ("Imp/1 Bog crawler/2", "7 9", ["Imp", "Bog crawler/2 …"]),
        ("Skeleton Ghoul Wight Lich", "7 9 11", ["Skeleton", "Ghoul", "Wight Lich …"]),
        ("Skeleton Ghoul", "7 9 11", ["Skeleton", "Ghoul", "…"]),
    ],
)
def test_a_guess_at_where_headings_part_is_marked_as_one(headings, cells, names):
    draft = read_draft(f"Level {headings}\n1 {cells}\n2 {cells}")
    assert [each.names for each in draft.headings] == names


@pytest.mark.parametrize("levels", LEVELS)
@pytest.mark.parametrize("runs_across", [False, True])
def test_a_page_that_was_copied_with_each_cell_on_a_line(levels, runs_across):
    headings = [f"{name}/{each[0]}" for name, each in zip(KINDS, DICE, strict=True)]
    rows = [[level, *row] for level, row in zip(levels, CELLS, strict=True)]
    table = [["Undead", *headings], *rows]
    table = zip(*table, strict=True) if runs_across else table
    assert gist(read_grid("\n".join(str(cell) for row in table for cell in row))) == MEANT


def test_a_band_of_levels_may_have_spaces_in_it():
    grid = read_grid("Level Skeleton Ghoul\n1 9 -\n2 - 3 7 9\n4 T 7")
    assert gist(grid)[1] == [(1, [9, "-"]), (2, [7, 9]), (4, ["T", 7])]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("Level,Imp,Ghoul,Wight,Lich\n,,2 HD,,\n1,7,9,11,-", ["Imp", "Ghoul 2", "Wight", "Lich"]),
        ('Level,"Imp\nKing","Bog\n\ncrawler"\n1,7,9', ["Imp King", "Bog crawler"]),
        ("Level Skeleton Ghoul, Ghast\n1 7 9", ["Skeleton", "Ghoul"]),
        ("Undead 1 2+\nZombie\nor 1 HD 7 T\nGhoul 9 7", ["Zombie 1", "Ghoul"]),
        ("Level\n,1,2+\n1,7,9\n2,T,7", ["1 1", "2+ 2+"]),
        ("HD\n,1,2+\n1,7,T\n2,9,7", ["1 1", "2 2"]),
        ("Undead,1,2,3,4\nSkeleton,7,T,T,D\nGhoul,9", ["Skeleton", "Ghoul"]),
    ],
)
def test_odd_headings_are_found(text, columns):
    read = [f"{each.name} {each.hit_dice}".strip() for each in read_grid(text).columns]
    assert read == columns


@pytest.mark.parametrize(
    ("headings", "does"),
    [
        ("1 2 3", True),
        ("1 2-3 4+", True),
        ("2 2* 3", True),
        ("1 2 9", True),
        ("1-3 4-6 7+", True),
        ("1 3 4", False),
        ("1 2 9 20", False),
        ("7 7 7", False),
        ("9 7 5", False),
    ],
)
def test_headings_count_up_and_a_row_does_not(headings, does):
    assert counts_up(headings.split()) == does


def test_halves_whose_rows_differ_are_not_joined():
    left = "Undead,1\nSkeleton,9\nZombie,12\nGhoul,15\n"
    with pytest.raises(ChartProblem, match="halves"):
        read_grid(left + "Undead,2+\nSkeleton,T\nZombie,9\nGhoul,12\nWight,15")


def test_a_number_under_type_is_not_hit_dice():
    grid = read_grid("Type,Example,1,2+\n1,Skeleton,9,T\n2,Zombie,12,9")
    assert [(each.names, each.fewest) for each in grid.columns] == [
        (("type 1", "skeleton"), None),
        (("type 2", "zombie"), None),
    ]


@pytest.mark.parametrize(
    ("corner", "levels_run"),
    [
        ("Undead", "across"),
        ("HD turned", "across"),
        ("Turning ability", "down"),
        ("Turning undead", None),
        ("Cleric turning undead", None),
        ("Turning the undead\n", None),
        ("Untote vertreiben", None),
    ],
)
def test_a_title_in_the_corner_does_not_say_which_way_the_levels_run(corner, levels_run):
    assert read_draft(f"{corner},1,2,3\n1,7,9,11\n2,T,7,9\n3,T,T,7").levels_run == levels_run


def test_the_gm_rules_on_lines_and_on_which_way_round():
    text = ",1,2\n1,7,9\n2,T,7\n3,lots,more\nsee below"
    draft = read_draft(text, {"3,lots,more": "passed_over"}, "across")
    assert (draft.cells, examine(draft)[0].passed_over) == (
        [["7", "T"], ["9", "7"]],
        ("3,lots,more", "see below"),
    )
    assert read_draft(text, {"see below": "row"}, "down").levels[-1] == "see below"


@pytest.mark.parametrize("corner", ["Type or HD", "Type / Level"])
def test_a_number_under_a_corner_that_says_more_than_type_is_no_type(corner):
    draft = read_draft(f"{corner},1st,2nd+\n1,9,T\n2,12,9", levels_run="across")
    assert draft.headings == [("", "1"), ("", "2")]


@pytest.mark.parametrize("corner", ["Turning table", "Foe", "Undead to be turned"])
@pytest.mark.parametrize("levels", ["1 2+", "1st 2nd+"])
def test_any_words_before_the_levels_are_the_corner(corner, levels):
    assert gist(read_grid(f"{corner} {levels}\nSkeleton/1 9 T\nBarrow wight/3 15 12")) == WIGHTS


@pytest.mark.parametrize("headings", ["Foe 1 2 3", "Level Skeleton 2 3"])
def test_a_heading_too_many_is_not_lost_in_the_corner(headings):
    with pytest.raises(ChartProblem):
        read_grid(f"{headings}\n1 7 9\n2 T 7")


@pytest.mark.parametrize(
    "text",
    [
        "Level,Skeleton/1,Barrow wight/3,Notes\n1,9,15,Needs a holy symbol\n2+,T,12,",
        "Undead\t1\t2+\tNotes\nSkeleton/1\t9\tT\tSlow, but many\nBarrow wight/3\t15\t12\tp. 47",
        "|Level|Skeleton/1|Barrow wight/3|Notes|\n|1|9|15||\n|2+|T|12|Twice a day|",
    ],
)
def test_a_last_column_of_remarks_is_listed_as_passed_over(text):
    grid = read_grid(text)
    assert (gist(grid), grid.passed_over) == (WIGHTS, ("Notes",))


@pytest.mark.parametrize(
    ("heading", "cells", "are_remarks"),
    [
        ("Remarks", "see text;—;see text", True),
        ("Remarks", "see text;novice;see text", True),
        ("Bog King", "—;—;see text", False),
        ("Bog King", "see text;see text;20", False),
        ("Bog King", ";;", False),
        ("Bog King", "—;nat 20;nat 20", False),
        ("Bog King", "7,9;7,9;T", False),
        ("Lich", "see text;see text;see text", False),
        ("9+", "see text;see text;see text", False),
        ("", "see text;see text;see text", False),
    ],
)
def test_a_column_that_may_be_part_of_the_chart_is_kept(heading, cells, are_remarks):
    rows = [f"{level},7,9,{cell}" for level, cell in enumerate(cells.split(";"), start=1)]
    draft = read_draft("\n".join([f"Level,Skeleton,Zombie,{heading}", *rows]))
    assert draft.remarks == ([heading] if are_remarks else [])


ROWS = "1,7,9,11\n2,T,7,9"


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        # The first row.
        ("Level,a\n1,lots\n2,7", "hrr"),
        ("Level,a,b\n1,lots,more\n2,T,7", "hrr"),
        ("Level,1,2,3,4\n1,lots\n02-Mar,T,7,9,11", "hrr"),
        ("0 is for acolytes only\nLevel Skeleton Zombie\n1 7 9", "phr"),
        ("Level a b\n1\n2 T 7", "hpr"),
        ("Type,1,2\nHD,1,2-3\n1st,7,9\n2nd,T,7", "hhrr"),
        # Numbers on lines of their own, which are too few to be a chart.
        ("Level,a\n1,7\n11\n12\n13\n14\n15", "hrppppp"),
        ("Level,a\n1,7\n2,T\n3,T\n4,D\n5,D\n11\n12\n13\n14\n15\n16", "hrrrrrpppppp"),
        # Whether commas or spaces part the cells.
        ("Level,Imp,Lich\n1,7,9\nPage 47\nTable 9", "hrpp"),
        ("Level Imp Lich\n1 7 9\n2 T 7\n3 T T\nSee pages 4,7", "hrrrp"),
        # The lines of headings.
        ('""\nLevel,a\n1,7', "phr"),
        (f"Level,Skeleton,Ghoul,Lich\nEdition,second\n{ROWS}", "hprr"),
        (f"Turning,Undead kinds,Undead kinds,Undead kinds\nLevel,a,b,c\n{ROWS}", "phrr"),
        ("Our,own,chart\nLevel,a,b,c,d\n1,7,9,11,-", "phr"),
        ("Our,chart\nLevel,Skeleton\n1,7", "phr"),
        ("Level,Skeleton\nsee below\n1,7", "hpr"),
        ("Level Skeleton Zombie\n1 HD 2 HD\n1 7 9", "hhr"),
        ("Level Skeleton Zombie\n47 HD, 48 HD, 49 HD, 50 HD\n1 7 9", "hpr"),
        ("Our own\nLevel Imp Crawler\n1 7 9", "phr"),
        ("Level Imp Crawler\nsee below too\n1 7 9", "hpr"),
        ("Our\nLevel,Skeleton\n1,7,9,11,-,-", "phr"),
        ("Level,a,b,c\n" + "see below\n" * 5 + "1,7,9,11", "hpppppr"),
        ("Level,a,b,c\n" + "see below\n" * 6 + "1,7,9,11", "pppppphr"),
        # A line of headings that has line breaks in it.
        (f"Level,Skeleton\n1 HD,Zombie\n2 HD,Ghoul\n{ROWS}", "hhhrr"),
        (f"Title\nLevel,Skeleton\n1 HD,Zombie\n2 HD,Ghoul\n{ROWS}", "phhhrr"),
        (f"Skeleton,Zombie,Ghoul\nEdition,second\n{ROWS}", "hprr"),
        (f"Edition,second\nSkeleton,Zombie,Ghoul\n{ROWS}", "phrr"),
        (f"Edition\nLevel,Skeleton,Zombie,Ghoul\n{ROWS}", "phrr"),
        # A row's name on the line above it, or its hit dice on the line below.
        ("Undead 1 2+\nSkeleton 7 T\nBog wight or ghoul\n3 HD 9 7", "hrhr"),
        ("Undead 1 2+\nSkeleton 7 T\nThe wight is much worse.\n3 HD 9 7", "hrpr"),
        ("Undead 1 2+\nSkeleton 7 T\n* Ghoul\n3 HD 9 7", "hrpr"),
        ("Undead 1 2+\nSkeleton 7 T\nOverleaf\n3 HD 9 7", "hrpr"),
        ("Undead 1 2+\nSkeleton 7 T\nGhoul\nWight 9 7", "hrpr"),
        ("Level a b\n1 7 9\nGhoul\n2 T 7", "hrpr"),
    ],
)
def test_each_line_is_taken_for_headings_or_a_row_or_is_passed_over(text, roles):
    assert "".join(role[0] for _, role in read_draft(text).lines) == roles


@pytest.mark.parametrize(
    ("text", "table"),
    [
        ("1,7,9\n2,T,7", "1|7|9 2|T|7"),
        ("Level,a,b\n1,7,9,11,-\n2,T,7", "1|7|9…11…- 2|T|7"),
        ("Level a b\n1 - 9\n2 - 7\n3 T T 7 9", "1|-|9 2|-|7 3|T|T…7…9"),
        ("Level,a,b\n1,7,9\n2,T,7\n3,-,4,T,T", "1|7|9 2|T|7 3|-|4…T…T"),
        ("Level,Title,Skeleton\n1,Acolyte,7\n2,Adept,T", "1|Acolyte|7 2|Adept|T"),
        ("Undead,1,2+\nSkeleton,lots,7\nZombie,lots,9", "1|lots|lots 2+|7|9"),
        ("Undead,Bonus,1,2+\nSkeleton,1,9,T\nZombie,1,12,9", "Bonus|1|1 1|9|12 2+|T|9"),
        ("Undead,Kind,HD,1,2\nImp,Bone,1,7,T\nGhoul,Rot\nLich,Dust,9,-,9", "1|7||- 2|T||9"),
        ("Undead,Example,1,2,3\nBones,Skeleton,7,T\nFlesh,Zombie,9,7", "1|7|9 2|T|7 3||"),
    ],
)
def test_each_cell_stays_in_its_row_and_column(text, table):
    draft = read_draft(text)
    rows = ["|".join([levels, *row]) for levels, row in zip(draft.levels, draft.cells, strict=True)]
    assert [row.replace(" ", "") for row in rows] == table.split()


@pytest.mark.parametrize(
    ("left", "between", "right", "are_halves"),
    [
        ("1 2", "", "1 2", True),
        ("1 2 3", "", "1 2 3", True),
        ("1 2 3", "Level Type", "1 2 3", True),
        ("1 2 3", "Level Type Undead", "1 2 3", False),
        ("1 2", "", "1", False),
        ("1 2 3", "", "1 3 2", False),
    ],
)
def test_only_the_same_rows_again_are_a_second_half(left, between, right, are_halves):
    lines = ["Level,Skeleton", *(f"{level},7" for level in left.split())]
    lines += [f"{label},2" for label in between.split()]
    lines += ["Level,Ghoul", *(f"{level},9" for level in right.split())]
    assert len(read_draft("\n".join(lines)).headings) == (2 if are_halves else 1)


@pytest.mark.parametrize(
    ("text", "levels_run"),
    [
        (",Imp,Crawler\n1,7,9\nlater,T,7", "down"),
        (",Imp,Crawler\n1,7,9\nlater,T,7\nlast,T,T", None),
        (",Acolyte,Adept\n,1,2\nImp,7,T\nCrawler,9,7", "across"),
        (",Acolyte,Adept\n,1st,2nd\n1,7,T\n2,9,7", "across"),
        (",1st,2nd\n1,7,T\n2,9,7", "across"),
        (",1,2\n1st,7,9\n2nd,T,7", "down"),
    ],
)
def test_the_levels_run_along_the_side_that_alone_looks_like_levels(text, levels_run):
    assert read_draft(text).levels_run == levels_run


@pytest.mark.parametrize(
    ("headings", "names"),
    [
        ("Level Skeleton", ["Skeleton"]),
        ("Skeleton", ["Skeleton"]),
        ("Level  Skeleton Zombie", ["Skeleton", "Zombie"]),
        ("Level Skeleton (Others)", ["Skeleton", "Others"]),
        ("Level Skeleton (Imp) Zombie", ["Skeleton, Imp", "Zombie"]),
    ],
)
def test_headings_with_only_spaces_are_cut_into_as_many_as_there_are_cells(headings, names):
    draft = read_draft(f"{headings}\n1{' 9' * len(names)}\n2{' 7' * len(names)}")
    assert [each.names for each in draft.headings] == names


def test_a_ruled_line_under_each_row_is_no_cell():
    lines = ["Level Skeleton", *(f"{level} 7" for level in range(1, 6))]
    ruled = f"\n{'-' * 20}\n".join(["", *lines, ""])
    assert read_grid(ruled) == read_grid("\n".join(lines))
