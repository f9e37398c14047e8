"""A chart is a file: its procedure, its columns, and the books that we ship."""

import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import shared
from tests.rules.enumeration import assert_odds_are_exact
from tests.rules.playing import RULE_SETS, initials, keys_of, play, power_of
from turn_undead.english import english
from turn_undead.rules.catalogue import books, own_rules
from turn_undead.rules.charts.chart import chart_from, read_chart, read_keys, write_chart
from turn_undead.rules.charts.columns import place
from turn_undead.rules.charts.grid import read_grid
from turn_undead.rules.charts.likely_roll import is_likely_rolled_under, likely_roll, out_of_reach
from turn_undead.rules.charts.problems import ChartProblem
from turn_undead.rules.dice import TWO_D6
from turn_undead.rules.facts import Facts
from turn_undead.rules.hit_dice import parse_hit_dice
from turn_undead.rules.options import Options
from turn_undead.rules.verdict import Cleric, Result
from turn_undead.systems.overrides import overridden

GRID = """
level  skeleton/1  zombie  ghoul/2  shadow/3-4  lich/5+
1      10          13      16       19          -
2-3    T           7       10       13          20
4+     D*          D       T        4           13
"""
LADDER = [20, 19, 16, 13, 10, 7, 4]
CHARTS = shared.FOLDER / "reference/charts"


def chart(grid=GRID, **keys):
    basics = {"name": "Barrow", "roll": "1d20", "affects": "2d6", "marks": {"D*": {}}}
    return own_rules(write_chart(basics | keys | {"grid": grid}))


def undead(rules, *described):
    """Each is a name and hit dice, such as "Ghoul 2"."""
    pairs = (each.rsplit(" ", 1) for each in described)
    return [
        rules.turning.creature(str(number), Facts(name, hit_dice=parse_hit_dice(dice)), Options())
        for number, (name, dice) in enumerate(pairs)
    ]


def cells(rules, level):
    grid = RULE_SETS[rules].turning.chart.grid
    return [grid.cell(level, column) for column in range(len(grid.columns))]


@pytest.mark.parametrize("level", range(1, 21))
def test_every_cell_of_adnd_2e(level):
    """Each row is the one before, moved a column on."""
    row = level if level < 10 else min(10 + (level - 10) // 2, 12)
    ladder = [*["D*"] * 9, "D", "D", "T", "T", *reversed(LADDER), *["-"] * 13]
    assert cells("adnd-2e", level) == ladder[16 - row :][:13]


@pytest.mark.parametrize("level", range(1, 22))
def test_every_cell_of_osric(level):
    """By how many of each automatic result a row has, and the first number after them."""
    rows = [
        (19, (4, 4, 1), 4),
        (14, (3, 3, 3), 7),
        (9, (2, 3, 2), 4),
        (8, (1, 3, 2), 4),
        (7, (0, 3, 2), 4),
        (6, (0, 2, 2), 4),
        (5, (0, 0, 3), 4),
        (4, (0, 0, 2), 4),
        *((number, (0, 0, 0), 13 - 3 * number) for number in (3, 2, 1)),
    ]
    (starred, destroyed, turned), first = next(row[1:] for row in rows if level >= row[0])
    numbers = [number for number in reversed(LADDER) if number >= first]
    row = ["D*"] * starred + ["D"] * destroyed + ["T"] * turned + numbers + ["-"] * 13
    assert cells("osric", level) == row[:13]


@shared.needed
@pytest.mark.parametrize(
    ("rules", "file"), [("osric", "osric-3"), ("adnd-2e", "adnd-2e"), ("becmi", "dark-dungeons")]
)
def test_the_shipped_charts_equal_the_transcriptions(rules, file):
    _, *rows = csv.reader((CHARTS / f"{file}.csv").read_text().splitlines())
    shipped = RULE_SETS[rules].turning.chart.grid.rows
    assert [[row.heading, *map(str, row.cells)] for row in shipped] == [
        [cell.replace("t", "T") for cell in row] for row in rows
    ]


@shared.needed
def test_becmi_and_hyperborea_are_playable_as_a_gms_own():
    marks = {"D+": {"affects": "3d6"}, "D#": {"affects": "4d6"}}
    becmi = chart((CHARTS / "becmi.csv").read_text(), roll="2d6", marks=marks)
    verdict, asked = play(becmi, Cleric(26), undead(becmi, "Skeleton 1", "Lich 20"), [2, 20])
    assert (initials(verdict), asked) == ("d.", [["2d6"], ["4d6"]])

    grid = (CHARTS / "hyperborea-3e.csv").read_text()
    keys = {"roll": "1d12", "roll_under": True, "counting": "creatures"}
    hyperborea = chart(grid, marks={"UD": {"affects": "1d6+6"}}, **keys)
    ruled = [Facts("Thing", column=f"Type {number}") for number in (1, 2, 10)]
    creatures = [hyperborea.turning.creature(each.column, each, Options()) for each in ruled]
    assert initials(play(hyperborea, Cleric(1), creatures, [5, 7])[0]) == "t--"


@pytest.mark.parametrize(
    ("facts", "column", "reason"),
    [
        ({"name": "Lich", "column": "Zombie", "turned_as": "ghoul"}, 1, "ruling"),
        ({"name": "Lich", "turned_as": "ghouls"}, 2, "sheet"),
        ({"name": "Lich", "turned_as": "4 hd undead"}, 3, "sheet"),
        ({"name": "Ghoul 3"}, 2, "name"),
        ({"name": "Ghul (8 HD)"}, 2, "name"),
        ({"name": "Squelette"}, 0, "name"),
        ({"name": "Dragon Skeleton"}, 4, "outgrown"),
        ({"name": "Ghoul Zombie", "hit_dice": "1"}, 2, "part_of_name"),
        ({"name": "Ghoul Priest", "hit_dice": "2"}, 2, "part_of_name"),
        ({"name": "Ghoulish Thing", "hit_dice": "1"}, 0, "hit_dice"),
        ({"name": "Thing", "hit_dice": "4+1"}, 3, "hit_dice"),
    ],
)
def test_the_five_steps_to_a_column(facts, column, reason):
    facts = Facts(**facts | {"hit_dice": parse_hit_dice(facts.get("hit_dice", "9"))})
    assert chart().turning.place(facts) == (column, reason)


@pytest.mark.parametrize(
    ("book", "turned_as", "column"),
    [
        ("osric", "type 9", "spectre"),
        ("osric", "type 1 undead", "skeleton"),
        ("osric", "a Type XIII", "fiend"),
        ("osric", "a 4 HD undead", "wight"),
        ("osric", "8 hit dice monsters", "vampire"),
        ("osric", "mummies", "mummy"),
        ("osric", "ein Untoter mit 5 TW", "wraith"),
        ("osric", "a wight or 4 HD undead", "wight"),
        ("osric", "type 14", None),
        ("osric", "type 1 or 3 undead", None),
        ("osric", "wight or wraith", None),
        ("osric", "HD 5", "wraith"),
        ("osric", "5", "wraith"),
        ("osric", "0 HD", "skeleton"),
        ("osric", "Wight, Mummy", "mummy"),
        ("osric", "imp or wight", None),
        ("osric", "wight or imp", None),
        ("bx", "2* HD undead", "2*"),
        ("bx", "2 HD undead", "2"),
        ("adnd-2e", "type 9", None),
        ("bx", "type 3", None),
        ("becmi", "nightshades", "Nightshade"),
        ("becmi", "a 4 HD undead", None),
    ],
)
def test_what_a_sheet_says_is_placed_or_asked_about(book, turned_as, column):
    columns = read_chart(books()[book]).grid.columns
    placed = place(columns, Facts("Thing", hit_dice=parse_hit_dice(2), turned_as=turned_as))
    assert (None if placed == "column" else columns[placed.column].name) == column


def test_a_letter_in_both_cases_is_two_marks_and_otherwise_one():
    keys = {"name": "Barrow", "roll": "1d20", "affects": "2d6"}
    both = chart_from(keys | {"grid": "level,a,b\n1,d,D", "marks": {"d": {"does": "turns"}}})
    lower = chart_from(keys | {"grid": "level,a,b\n1,t,d", "marks": {"t": {"extra": 2}}})
    for each in (both, lower):
        assert [each.mark(cell).does for cell in each.grid.rows[0].cells] == ["turns", "destroys"]
    with pytest.raises(ChartProblem, match="mark"):
        chart_from(keys | {"grid": "level,a,b\n1,d,D"})


def test_what_cannot_be_placed_is_asked_and_what_is_too_strong_is_unaffected():
    named_only = chart("level skeleton ghoul\n1 7 9")
    short = chart("level skeleton/1 ghoul/3\n1 7 9")
    nine, two = parse_hit_dice(9), parse_hit_dice(2)
    assert named_only.turning.place(Facts("Dragon Skeleton", hit_dice=nine)) == (0, "part_of_name")
    assert named_only.turning.place(Facts("Thing", hit_dice=two)) == "column"
    assert short.turning.place(Facts("Thing", hit_dice=two)) == "column"
    assert short.turning.place(Facts("Thing", hit_dice=two, turned_as="wraith")) == "column"
    assert short.turning.place(Facts("Thing", hit_dice=two, column="wraith")) == "column"
    assert short.turning.place(Facts("Thing")) == "hit_dice"
    assert short.turning.place(Facts("Dragon Skeleton", hit_dice=nine)).column is None


@pytest.mark.parametrize(
    ("headings", "facts", "placed"),
    [
        ("Type 1,Type 2,Type 3", {"turned_as": "2"}, (1, "sheet")),
        ("Type 1/2,Type 2/3,Type 3", {"turned_as": "2"}, (0, "sheet")),
        ("a/1,b,c/3", {"hit_dice": parse_hit_dice(4)}, (None, "hit_dice")),
        ("a/1,b,c/3", {}, "hit_dice"),
        ("a/1,b,c/3+", {"hit_dice": parse_hit_dice(2)}, "column"),
    ],
)
def test_a_bare_number_is_a_type_only_where_no_column_has_hit_dice(headings, facts, placed):
    assert chart(f"level,{headings}\n1,7,9,11").turning.place(Facts("Thing", **facts)) == placed


@pytest.mark.parametrize(
    ("keys", "creature", "needs"),
    [
        ({}, "Skeleton 1", "Needed.roll"),
        ({"roll_under": True}, "Skeleton 1", "Needed.under"),
        ({}, "Ghoul 2", "Needed.never"),
        ({}, "Wight 3", "Needed.mark"),
        ({}, "Thing 4", "Needed.off_chart"),
    ],
)
def test_the_gm_is_told_what_a_cell_calls_for(keys, creature, needs):
    rules = chart("level skeleton/1 ghoul/2 wight/3\n1 7 - T", **keys)
    creatures = undead(rules, creature)
    [result] = play(rules, Cleric(1), creatures, [7, 7])[0].results
    *placed, _, cell = rules.turning.explain(Cleric(1), result)
    assert cell == rules.turning.needed(Cleric(1), creatures[0])
    assert (cell["key"], len(placed)) == (needs, creature != "Thing 4")


def test_a_column_from_the_gm_or_the_sheet_makes_the_living_turnable():
    ruled = [{}, {"column": "ghoul"}, {"turned_as": "ghoul"}]
    assert [chart().turning.can_affect(Facts("", undead=False, **each)) for each in ruled] == [
        False,
        True,
        True,
    ]
    living = overridden(Facts("", turned_as="ghoul"), {"undead": False}, "token")
    assert not chart().turning.can_affect(living)


def test_one_amount_takes_the_dice_of_the_first_column_and_a_mark_turns_more():
    rules = chart(counting="creatures", marks={"D*": {"affects": "1d2+1", "extra": "1d4"}})
    creatures = undead(rules, "Ghoul 2", *["Skeleton 1"] * 6)
    verdict, asked = play(rules, Cleric(4), creatures, [1, 2, 3])
    assert (initials(verdict), asked) == (".ddttt.", [["1d20"], ["1d2+1", "1d4"]])
    assert [each.remark is None for each in verdict.results] == [False, True, True, *[False] * 4]
    assert (verdict.results[0].remark, verdict.reach) == ("pool_ran_out", None)
    assert play(rules, Cleric(4), creatures[:1], [1, 2])[1][1] == ["2d6"]
    assert rules.turning.as_seen(verdict, lambda result: True).pool is None


def test_osric_rolls_for_each_column_and_lasts_in_rounds():
    rules = RULE_SETS["osric"]
    fiends = [rules.turning.creature(id, Facts("Imp", column="fiend"), Options()) for id in "xyz"]
    creatures = undead(rules, *["Skeleton 1"] * 8, "Wight 4", "Wight 4") + fiends
    verdict, asked = play(rules, Cleric(8), creatures, [20, 7, 2, 2, 9])
    assert (initials(verdict), asked[1:]) == ("ddddddd.tttt.", [["1d6+6", "2d6", "1d2"], ["3d4"]])
    assert (verdict.results[8].remark, rules.turning.pool(Cleric(8))) == (None, None)
    assert {each.rounds for each in verdict.results if each.outcome == "turned"} == {9}


def test_rolling_under_is_helped_by_a_bonus_too():
    rules = chart(roll_under=True)
    results = [
        play(rules, Cleric(1, bonus=bonus), undead(rules, "Skeleton 1"), [11, 7])
        for bonus in (0, 1)
    ]
    assert [initials(verdict) for verdict, _ in results] == ["-", "t"]
    assert rules.turning.added(results[1][0]) == 1
    assert rules.turning.as_seen(results[1][0], lambda result: True).pool == 7


@pytest.mark.parametrize(
    ("again", "barred"),
    [
        ("always", []),
        ("until it fails", ["unaffected"]),
        ("never", ["turned", "unaffected", "untargeted"]),
    ],
)
def test_who_cannot_be_tried_again(again, barred):
    rules, outcomes = chart(again=again), ("turned", "unaffected", "untargeted")
    assert [
        each for each in outcomes if rules.turning.bars_another_try(Result(None, each))
    ] == barred


def test_paladins_turn_only_where_the_chart_says_so():
    paladin = Facts("", level=3, paladin_levels=5)
    levels = [chart(**keys).turning.level_of(paladin) for keys in ({}, {"paladin_levels_lower": 4})]
    assert levels == [None, 1]


@pytest.mark.parametrize(
    ("keys", "problem"),
    [({"grid": 7}, "value"), ({"marks": "D*"}, "sections"), ({"marks": {"D*": 1}}, "sections")],
)
def test_a_key_of_the_wrong_shape_is_named(keys, problem):
    with pytest.raises(ChartProblem, match=problem):
        chart_from({"name": "Barrow", "roll": "1d20", "affects": "2d6", "grid": GRID} | keys)


def test_a_chart_has_no_use_for_turn_resistance_and_says_so():
    rules = chart(lasts="Encounter")
    facts = Facts("Ghoul", hit_dice=parse_hit_dice(2), traits=frozenset({"turn_resistance"}))
    [result] = play(rules, Cleric(1), [rules.turning.creature("", facts, Options())], [16, 7])[
        0
    ].results
    assert (result.outcome, result.minutes, result.rounds) == ("turned", None, None)
    assert rules.turning.explain(Cleric(1), result)[-1]["key"] == "Detail.idle_trait"


@pytest.mark.parametrize(
    ("headings", "placed", "reach"),
    [
        ("skeleton/1 ghoul/2", ["hit_dice"], None),
        ("skeleton/1 2", ["hit_dice"], None),
        ("1 2", [], "1"),
        ("1 2+", [], None),
    ],
)
def test_a_chart_that_goes_by_hit_dice_alone_gives_its_reach_and_names_no_column(
    headings, placed, reach
):
    rules = chart(f"level {headings}\n1 7 9\n2 T 7")
    verdict, _ = play(rules, Cleric(1), undead(rules, "Thing 1"), [8, 7])
    assert keys_of(rules.turning.explain(Cleric(1), verdict.results[0])[:-2]) == placed
    assert verdict.reach == reach


@pytest.mark.parametrize(
    ("row", "roll", "is_under"),
    [
        ("2 4 6", "1d6", False),
        ("7 9 11", "2d6", False),
        ("10 7 7 7 1", "1d12", True),
        ("10 19 40", "1d20", False),
        ("41 20 21", "1d100", False),
        ("T D -", "1d20", False),
        ("1 2 3 4 5 6", "1d6", False),
        ("7 7 7 9", "2d6", False),
        ("9 8 7", "2d6", True),
        ("9 7 9", "2d6", False),
        # Among six numbers or more, one that is over 4 above the rest is a stray.
        ("3 5 7 9 11 15", "1d20", False),
        ("3 5 7 9 11 16", "2d6", False),
        ("5 7 9 11 16", "1d20", False),
        ("2 3 4 5 11 13", "1d20", False),
    ],
)
def test_the_numbers_suggest_the_roll(row, roll, is_under):
    headings = " ".join("abcdef"[: len(row.split())])
    grid = read_grid(f"level {headings}\n1 {row}")
    assert (str(likely_roll(grid)), is_likely_rolled_under(grid)) == (roll, is_under)


def test_a_value_may_be_at_its_limit():
    read = chart(
        name="x" * 80, range=100_000, round_seconds=1, paladin_levels_lower=0
    ).turning.chart
    assert (read.range, read.round_seconds, read.paladin_levels_lower) == (100_000, 1, 0)
    read = chart(name="x", range=1, round_seconds=86_400).turning.chart
    assert (read.range, read.round_seconds) == (1, 86_400)


@pytest.mark.parametrize("name", books())
def test_a_chart_is_written_as_it_was_read(name):
    assert read_chart(write_chart(read_keys(books()[name]))) == read_chart(books()[name])


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"marks": {}}, "Level 4+, column “skeleton”: the mark D* has not been explained"),
        ({"name": " "}, "(name): use"),
        ({"name": "x" * 81}, "(name): use"),
        ({"roll": "7"}, "(roll): use dice"),
        ({"roll_under": "yes"}, "(roll_under): use"),
        ({"paladin_levels_lower": -1}, "(paladin_levels_lower): use"),
        ({"round_seconds": 0}, "(round_seconds): use"),
        ({"range": 0}, "(range): use"),
        ({"range": 100_001}, "(range): use"),
        ({"marks": {"D*": {"does": "burns"}}}, "(does): use"),
        ({"name": ["Barrow"]}, "(name): use"),
        ({"Range": 30, "range": 60}, "twice"),
        ({"marks": {"D*": {"affect": "1d2"}}}, "“affect” is not a key"),
        ({"round_seconds": 86_401}, "(round_seconds): use"),
        ({"roll": "2d"}, "(roll): use dice"),
        ({"lasts": "3d4"}, "(lasts): use a length"),
        ({"again": "twice"}, "(again): use"),
        ({"rnage": 3}, "“rnage” is not a key"),
        ({"columns": {"lich": {"affects": "1d2"}}}, "only if the amount is rolled for each column"),
        ({"each_column": True, "columns": {"imp": {"affects": "1d2"}}}, "no column “imp”"),
    ],
)
def test_a_mistake_in_a_chart_is_named(keys, cause):
    with pytest.raises(ChartProblem) as raised:
        chart(**keys)
    assert cause in english(raised.value.phrase)


AMOUNTS = st.sampled_from(["1d2", "1d3+1", "2d2", "2"])


@settings(max_examples=60)
@given(
    row=st.lists(st.sampled_from(["-", "2", "4", "T", "D", "D*"]), min_size=3, max_size=3),
    keys=st.fixed_dictionaries(
        {
            "roll_under": st.booleans(),
            "affects": AMOUNTS,
            "counting": st.sampled_from(["hit dice", "creatures"]),
            "each_column": st.booleans(),
        }
    ),
    mark=st.fixed_dictionaries({}, optional={"affects": AMOUNTS, "extra": AMOUNTS}),
    hit_dice=st.lists(st.integers(1, 5), max_size=7),
    power=st.sampled_from(["turn", "rebuke", "dispel"]),
    bonus=st.integers(-1, 1),
)
def test_the_odds_of_generated_charts_agree_with_enumeration(
    row, keys, mark, hit_dice, power, bonus
):
    rules = chart(f"level a/1 b/2 c/3-4\n1 {' '.join(row)}", roll="1d4", marks={"D*": mark}, **keys)
    creatures = undead(rules, *(f"Thing {each}" for each in hit_dice))
    assert_odds_are_exact(power_of(rules, power), Cleric(2, bonus=bonus), creatures)


def test_a_ruling_that_gives_a_columns_whole_name_means_that_column():
    turning = chart("level,Bog zombie,Zombie\n1,7,9").turning
    assert turning.place(Facts("Thing", column="Bog zombie (3 HD)")) == (0, "ruling")


def test_a_column_that_has_no_name_gets_its_own_amount_by_its_hit_dice():
    rules = chart("level 1 2-3\n1 T T", each_column=True, columns={"2-3": {"affects": "1d2"}})
    _, asked = play(rules, Cleric(1), undead(rules, "Thing 1", "Thing 3"), [1, 7, 2])
    assert asked[1] == ["2d6", "1d2"]


@pytest.mark.parametrize(
    ("row", "over", "under"), [("0 1 13 14", 14, 0), ("2 7 9 12", None, None), ("1 7 9 13", 13, 1)]
)
def test_the_hardest_number_that_the_dice_cannot_roll_is_found(row, over, under):
    grid = read_grid(f"level,a,b,c,d\n1st,{row.replace(' ', ',')}")
    assert [out_of_reach(grid, TWO_D6, is_under) for is_under in (False, True)] == [over, under]


def test_a_chart_file_keeps_letters_of_any_script():
    keys = {"name": "Grüft 💀", "grid": "Stufe,Skelett\n1,7\n"}
    assert read_keys(write_chart(keys)) == keys


@pytest.mark.parametrize(
    ("sign", "most", "problem"),
    [(".", 120, "many_dots"), ("7", 100, "long_number"), (" ", 24_999, "too_long")],
)
def test_a_chart_file_can_be_at_each_limit_and_not_past_it(sign, most, problem):
    assert read_keys("#" + sign * most) == {}
    with pytest.raises(ChartProblem, match=problem):
        read_keys("#" + sign * (most + 1))


def test_a_chart_with_only_the_required_keys_is_played_in_the_plainest_way():
    read = chart().turning.chart
    switches = ("roll_under", "each_column", "one_column", "failure_ends_all", "evil_commands")
    assert [key for key in switches if getattr(read, key)] == []
    assert (read.counting, read.again, read.lasts) == ("hit dice", "always", None)
