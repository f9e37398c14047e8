"""A GM's own chart, from the form to the table."""

import pytest

from standin import actors
from standin.table import id_of
from tests import shared
from tests.foundry.game import inputs_of
from turn_undead.english import english
from turn_undead.foundry.record.upgrade.pasted_chart import is_read_as_it_was_saved
from turn_undead.foundry.tools.chart_form import needs_a_look
from turn_undead.foundry.tools.chart_table import ChartTable
from turn_undead.rules.catalogue import books
from turn_undead.rules.charts.chart import read_chart, read_keys
from turn_undead.rules.facts import Facts
from turn_undead.rules.hit_dice import HitDice

GRID = "Level\tSkeleton\tZombie\tGhoul\n1\t10\t13\t—\n2-3\tT\t10\t13\n4+\tD\tT\t10"


def inputs(play):
    boxes = (box for row in play.form.get("table", []) for box in row)
    return [*inputs_of(play.form), *(each for box in boxes for each in box.get("inputs", []))]


def values(play):
    return {each["name"]: each["value"] for each in inputs(play)}


def table(play):
    """Names, hit dice, and then the rows."""
    rows = play.form["table"][1:-1]
    return [[box["inputs"][-1]["value"] for box in row if "inputs" in box] for row in rows]


def name_of(play, label, value=None):
    """Of the first input that has this label, and holds this value."""
    found = (each for each in inputs(play) if each["label"].startswith(label))
    return next(each["name"] for each in found if value in (None, each["value"]))


def change(play, changes, button="refresh"):
    """As a browser does, with the table's values too."""
    return play.choose(button, **values(play) | changes)


def doubts(play):
    return [each["label"] for each in inputs(play) if "doubt" in each]


def paste(game, grid, **typed):
    return game.send("chart").choose("grid", grid=grid, name="Barrow", **typed)


def saved(game):
    return read_chart(game.world.settings["turn-undead.chart"])


def save(game, grid=GRID, **typed):
    return game.send("chart").choose("grid", grid=grid, name="Barrow", **typed).choose("save")


def test_a_pasted_chart_is_shown_as_read_saved_and_played(ose):
    play = ose.send("chart").choose("save", grid=GRID, name="Barrow", lasts="1d6 + 2")
    assert ("Check the table" in play.form["problems"][0], table(play)[3]) == (
        True,
        ["2-3", "T", "10", "13"],
    )
    assert play.choose("save").message == "This world now plays “Barrow”."
    cleric = ose.cleric(actors.ose_cleric())
    undead = [ose.row(1, actors.ose_monster(name))[0] for name in ("Zombie", "Ghoul")]
    ose.click(cleric, 12, 7, 3)
    assert (ose.states(undead), ose.public_card.section("turned")) == (
        ["turned", ""],
        ["Creature 1 · 5 rounds"],
    )
    assert values(ose.send("chart"))["lasts"] == "1d6 + 2"


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ({"grid": GRID.replace("\t13\n", "\tthirteen\n")}, "Level 2-3, column “Ghoul”"),
        ({"grid": GRID.replace("\tD\t", "\tD*\t")}, "the mark D* has not been explained"),
        ({"roll": "d20 or so"}, "The cleric rolls"),
    ],
)
def test_a_mistake_is_named_and_nothing_typed_is_lost(ose, typed, problem):
    play = save(ose, **typed)
    assert problem in play.form["problems"][0]
    assert values(play).items() >= {"name": "Barrow", **typed}.items()
    assert "turn-undead.chart" not in ose.world.settings


def test_a_mark_is_explained_in_the_form(ose):
    play = save(ose, GRID.replace("\tD\t", "\tD*\t")).choose("save", **{"extra D*": "2d4"})
    assert play.answer["done"]
    assert str(read_chart(ose.world.settings["turn-undead.chart"]).marks["D*"].extra) == "2d4"


@pytest.mark.parametrize("book", books())
def test_a_book_comes_through_the_form_and_its_export_unchanged(ose, book):
    exported = ose.send("chart").choose("start", start=book).choose("export").answer["download"]
    assert read_chart(exported["text"]) == read_chart(books()[book])


@shared.needed
@pytest.mark.parametrize(
    ("file", "typed", "dice", "destroyed"),
    [
        # At level 11 skeletons are D+, which is 3d6 hit dice.
        ("becmi", {"roll": "2d6", "affects D+": "3d6", "affects D#": "4d6"}, (7, 15), 15),
        # At level 11 they are UD, which is 1d6+6 creatures.
        (
            "hyperborea-3e",
            {"roll": "1d12", "roll_under": "true", "counting": "creatures", "affects UD": "1d6+6"},
            (7, 3),
            9,
        ),
    ],
)
def test_the_charts_that_we_do_not_ship_can_be_pasted_and_played(ose, file, typed, dice, destroyed):
    grid = (shared.FOLDER / f"reference/charts/{file}.csv").read_text(encoding="utf-8")
    play = ose.send("chart").choose("grid", grid=grid, name=file, **typed)
    column = table(play)[0][0]
    assert play.choose("save").answer["done"]
    cleric = ose.cleric(actors.ose_cleric(level=11))
    skeleton = ose.actor(actors.ose_monster("Skeleton", "1d8"), column=column)
    undead = [ose.token(skeleton) for _ in range(20)]
    ose.click(cleric, *dice)
    assert ose.states(undead).count("dead") == destroyed


def test_a_file_that_is_no_chart_leaves_the_form_as_it_was(ose):
    play = ose.send("chart").choose("file", file="%PDF-1.4", name="Barrow")
    assert (
        "No chart was found in that file" in play.form["problems"][0],
        values(play)["name"],
    ) == (
        True,
        "Barrow",
    )


def test_a_paste_with_doubts_is_mended_in_the_table_and_saved_clean(ose):
    grid = "Our chart\nUndead,1,02-Mar,4+\nSkel.,7,T,D\nZombie,9,7,(see p. 3)\nXP,0,1500,6000"
    play = paste(ose, grid)
    assert doubts(play) == ["Levels", "Level 02-Mar, XP", "Level 4+, Zombie", "Level 4+, XP"]
    play = change(
        play,
        {
            name_of(play, "Levels", "02-Mar"): "２-３",  # noqa: RUF001 - full-width
            name_of(play, "Level 4+, Zombie"): "T",
            name_of(play, "Names", "Skel."): "Skeleton, Bone rat",
            name_of(play, "Hit dice"): "1",
        },
    )
    play = change(play, {name_of(play, "XP,0"): "passed_over"})
    assert (doubts(play), play.form["problems"]) == ([], [])
    assert change(play, {}, "save").answer["done"]
    assert read_keys(ose.world.settings["turn-undead.chart"])["grid"].splitlines() == [
        "Level | Skeleton, Bone rat / 1 HD | Zombie",
        "1     | 7                         | 9",
        "2-3   | T                         | 7",
        "4+    | D                         | T",
    ]


def test_a_column_or_a_row_that_is_not_in_use_is_left_out(ose):
    play = paste(ose, "Level,Title,Skeleton\n0,Novice,-\n1,Acolyte,7\n2,Adept,T")
    ticks = [each["name"] for each in inputs(play) if each.get("look") == "tick"]
    change(play, {ticks[0]: "false", ticks[2]: "false"}, "save")
    grid = saved(ose).grid
    assert ([row.cells for row in grid.rows], grid.columns[0].name) == ([(7,), ("T",)], "Skeleton")


def test_the_gm_says_which_way_round_it_is(ose):
    play = paste(ose, ",1,2\n1,7,T\n2,9,7")
    assert "either way round" in play.form["problems"][0]
    play = change(play, {"levels_run": "across"})
    assert (table(play)[2:], play.form["problems"]) == ([["1", "7", "9"], ["2", "T", "7"]], [])


def test_passing_over_every_row_can_be_taken_back(ose):
    play = paste(ose, "Level,Skeleton\n1,7")
    line = name_of(play, "1,7")
    play = change(play, {line: "passed_over"})
    assert "No chart was found" in play.form["problems"][0]
    assert table(change(play, {name_of(play, "1,7"): "row"}))[2] == ["1", "7"]


def test_undead_are_shown_under_their_columns_or_as_in_none():
    known = {"Skeleton": 1, "Ghoul": 2, "Wight": 3, "Vampire": 8}
    undead = [Facts(name, hit_dice=HitDice(dice)) for name, dice in known.items()]
    rows, captions = ChartTable({"grid": "Level,Skeleton/1,Zombie/2,Mummy/5\n1,7,9,11"}).show(
        undead
    )
    assert [box["words"] for box in rows[-1][1:]] == [["Skeleton"], ["Ghoul"], []]
    assert list(map(english, captions)) == [
        "In no column, so you will be asked: Wight.",
        "Too strong for the chart, so never affected: Vampire.",
    ]


@pytest.mark.parametrize(
    ("numbers", "roll", "under"),
    [
        ("7,9,11", "2d6", False),
        ("10,13,16", "1d20", False),
        ("7,4,1", "1d12", True),
        ("3,5,6", "1d6", False),
        ("55%,40%,25%", "1d100", True),
    ],
)
def test_the_roll_is_proposed_from_the_numbers(ose, numbers, roll, under):
    save(ose, f"Level,Skeleton,Zombie,Ghoul\n1,{numbers}")
    assert (str(saved(ose).roll), saved(ose).roll_under) == (roll, under)


def test_a_roll_that_cannot_reach_the_numbers_is_queried(ose):
    play = save(ose, roll="2d6")
    assert "calls for 13, which 2d6 cannot roll" in play.form["problems"][0]
    assert change(play, {name_of(play, "Keep this roll"): "true"}, "save").answer["done"]


@pytest.mark.parametrize("lasts", ["3d4 minutes", "3W4 Minutes", "3d4minute"])
def test_a_length_may_be_typed_with_its_unit(ose, lasts):
    save(ose, lasts=lasts, lasts_in="rounds")
    assert (str(saved(ose).lasts.dice), saved(ose).lasts.unit) == ("3d4", "minutes")


def test_a_mark_can_turn_or_do_nothing(ose):
    grid = "Level,Skeleton,Ghoul\n1,9,N\n2,Auto,9"
    play = paste(ose, grid)
    assert doubts(play) == ["What it does"] * 2
    change(play, {"does N": "nothing", "does AUTO": "turns"}, "save")
    assert [saved(ose).mark(sign).does for sign in ("N", "AUTO")] == ["nothing", "turns"]


def test_a_book_or_a_file_replaces_a_paste_only_when_the_gm_says_so(ose):
    play = paste(ose, GRID).choose("start", start="bx")
    assert values(play)["grid"] == GRID
    assert "replace" not in values(play.choose("replace", replace="keep_paste"))
    play = paste(ose, GRID).choose("start", start="bx").choose("replace", replace="replace")
    assert values(play)["roll"] == "2d6"
    assert values(play.choose("start", start="osric"))["roll"] == "1d20"


def test_a_csv_file_and_a_chart_file_with_a_mistake_open_in_the_table(ose):
    play = ose.send("chart").choose("file", file=GRID.replace("\t", ";"))
    assert table(play)[0] == ["Skeleton", "Zombie", "Ghoul"]
    play = ose.send("chart").choose("file", file=books()["bx"].replace("11+ ", "1l+ "))
    assert (doubts(play), values(play)["paladin_levels_lower"]) == (["Levels"], "2")


def test_what_could_not_be_read_back_is_not_saved(ose):
    play = save(ose, "Level\tSkeleton\tGhoul\n1\t7\t9\n2\tT\t7")
    play = ose.send("chart")
    play = change(play, {name_of(play, "Level 2, Skeleton"): "`T`", "does `T`": "turns"}, "save")
    assert "could not be saved as it is shown" in play.form["problems"][0]


SAVED_AS_PASTED = """name = "Old"
roll = "2d6"
affects = "2d6"
lasts = "3d4 turns"
grid = '''{}'''
[marks."D*"]
extra = "2d4"
"""


def test_a_chart_that_was_saved_as_pasted_keeps_playing_without_a_word(ose):
    chart = SAVED_AS_PASTED.format("Turning\nUndead 1 2+\nSkeleton 7 D*\nZombie 9 t\n* More.")
    ose.configure(chart=chart, rule_set="own")
    undead = ose.row(1, actors.ose_monster("Zombie"))
    ose.click(ose.cleric(actors.ose_cleric(level=2)), 2, 7, 5)
    assert (ose.states(undead), needs_a_look(chart)) == (["turned"], False)


@pytest.mark.parametrize(
    "grid",
    [
        "Undead\t1\t2+\nSkeleton\t7\tD*\nZombie\t9\t7\nLich\t(see text)\t(see text)",
        "Level,Skeleton,Zombie\n1,t,7\n2,D*,T",
        "Level,Skeleton (1 hit die),Ghoul†\n1,7,9\n2,D*,7",
        "Cleric,Skeleton,Zombie\nLevel,1 HD,2 HD\n1,7,9\n2,D*,7",
    ],
)
def test_a_saved_chart_that_is_now_read_otherwise_opens_with_nothing_lost(ose, grid):
    ose.configure(chart=SAVED_AS_PASTED.format(grid), rule_set="own")
    play = ose.send("welcome").go_on()
    assert "must be checked" in play.form["notes"][0]
    kept = {"name": "Old", "grid": grid, "lasts": "3d4", "lasts_in": "turns", "extra D*": "2d4"}
    assert values(play).items() >= kept.items()


@shared.needed
def test_acks_is_playable_as_a_gms_own(ose):
    grid = (shared.FOLDER / "reference/charts/acks.csv").read_text(encoding="utf-8")
    save(ose, grid, lasts="10 rounds", failure_ends_all="true", evil_commands="true")
    cleric = ose.cleric(actors.ose_cleric(level=1))
    undead = ose.row(1, actors.ose_monster("Skeleton", "1d8"))
    # A skeleton needs 10 on a d20.
    ose.click(cleric, 9, 7)
    assert not ose.click(cleric, 20, 7).answer["done"]
    ose.send("new_encounter")
    ose.click(cleric, 10, 7)
    assert (ose.states(undead), saved(ose).evil_commands) == (["turned"], True)


def test_changing_the_chart_does_not_change_an_attempt_that_is_under_way(ose):
    save(ose)
    cleric, undead = ose.cleric(actors.ose_cleric()), ose.row(1, actors.ose_monster("Zombie"))
    ose.world.refuse = lambda write: write.get("kind") == "ActiveEffect"
    assert not ose.click(cleric, 12, 7).answer["done"]
    ose.world.refuse = lambda write: False
    save(ose, GRID.replace("T\t10\t13", "T\t20\t20"))
    ose.click(cleric)
    assert ose.states(undead) == ["turned"]
    ose.send("overrule", attempt=ose.gm_card.flag["id"], tokens=[id_of(undead[0])]).reply(
        "destroyed"
    )
    assert "needed 10" in ose.gm_card.of(undead[0])


def test_choosing_your_own_chart_leads_to_its_form(ose):
    ose.configure(offered="")
    assert ose.send("welcome").reply("choose", rule_set="own").go_on().form["key"] == "chart"
    assert "there is none yet" in ose.click(ose.cleric(actors.ose_cleric())).message


@pytest.mark.parametrize(
    ("grid", "where"),
    [
        ("Undead,1,2,3\nSkeleton,7,T,T\nZombie,9,7,T\nWight,11,9", "Level 3, column “Wight”"),
        ("Level,Skeleton,Zombie,Ghoul\n1,7,9,11\n2,T,,9", "Level 2, column “Zombie”"),
        ("Level Skeleton Zombie\n1 7 9\n2 T 11", "Level 2, column “Zombie”"),
    ],
    ids=["a short row", "a merged cell", "a slip"],
)
def test_a_cell_that_gets_worse_with_level_is_queried_and_can_be_kept(ose, grid, where):
    shown = change(paste(ose, grid), {}, "save")
    assert shown.form["problems"][0].startswith(where)
    change(shown, {name_of(shown, "Keep the cells"): "true"}, "save")
    assert english(saved(ose).notes).startswith(where)


def test_one_stray_number_is_queried_and_does_not_change_the_roll(ose):
    shown = paste(ose, "Level Skeleton Zombie Ghoul\n1 7 9 77\n2 5 7 9")
    assert "calls for 77, which 2d6 cannot roll" in shown.form["problems"][0]


def test_a_raised_letter_that_was_pasted_into_a_name_is_no_part_of_it(ose):
    shown = paste(ose, "Level Zombies Mummya Special**f\n1 7 9 11\n2 T 7 9")
    assert table(shown)[0] == ["Zombies", "Mummy", "Special"]


@pytest.mark.parametrize("refused", ["chart", "rule_set"])
def test_a_chart_that_foundry_does_not_save_whole_stays_in_its_form(ose, refused):
    ose.configure(rule_set="own" if refused == "chart" else "bx")
    ose.world.refuse = lambda write: write.get("key") == f"turn-undead.{refused}"
    play = save(ose)
    assert ("did not save" in play.form["problems"][0], values(play)["name"]) == (True, "Barrow")


def test_a_chart_that_could_be_either_way_round_asks_which(ose):
    play = paste(ose, ",1,2\n1,7,9\n2,T,7")
    [way] = [each for each in inputs(play) if each["name"] == "levels_run"]
    assert ([each["value"] for each in way["choices"]], "doubt" in way) == (
        ["", "down", "across"],
        True,
    )
    assert doubts(change(play, {"levels_run": "across"})) == []


def test_a_mark_with_an_amount_destroys_unless_the_gm_says_otherwise(ose):
    play = paste(ose, "Level,Skeleton,Ghoul\n1,T,9\n2,X,Y")
    [does] = [each for each in inputs(play) if each["name"] == "does X"]
    assert does["choices"][0]["value"] == ""
    typed = {"affects X": "3d6", "extra Y": "1d4", "does Y": "turns", "does T": "nothing"}
    shown = values(change(play, typed))
    assert [shown[f"does {sign}"] for sign in "XYT"] == ["destroys", "turns", "nothing"]


def test_a_mistake_in_a_file_is_named_and_a_saved_chart_opens_without_remark(ose):
    text = books()["bx"].replace("roll =", "rol =")
    assert "“rol” is not a key" in ose.send("chart").choose("file", file=text).form["problems"][0]
    notes = ose.send("chart").form["notes"]
    save(ose)
    assert ose.send("chart").form["notes"] == notes == []


def test_roll_again_keeps_the_chart_that_the_attempt_was_made_under(ose):
    save(ose)
    cleric, undead = ose.cleric(actors.ose_cleric()), ose.row(1, actors.ose_monster("Zombie"))
    ose.click(cleric, 9, 7)
    ose.configure(chart=books()["bx"])
    ose.load_dice(10, 7)
    ose.send("roll_again", attempt=ose.attempts("applied")[0]["id"])
    assert (ose.states(undead), ose.rolled) == (["turned"], ["1d20 + 2d6"] * 2)


@pytest.mark.parametrize(
    ("grid", "is_alike"),
    [
        ("Level | Ghoul, Ghast\n1     | 7", True),
        ("Level,Type 1,Ghoul (2 HD)\n1,7,9", True),
        ("Level,Skeleton,Ghoul†/2\n1,7,9", False),
        ("Type,Example,1,2+\n1,Skeleton,9,T\n2,Zombie,12,9", False),
        ("Type,1st,2nd+\n1,9,T\n2,12,9", False),
    ],
)
def test_only_a_clean_grid_or_plain_headings_are_sure_to_read_as_they_were_saved(grid, is_alike):
    assert is_read_as_it_was_saved(grid) == is_alike


def test_the_form_shows_what_each_blank_stands_for(ose):
    blank = ose.send("chart").form
    assert (blank["live"], blank["problems"]) == (True, [])
    fields = {each["name"]: each for each in inputs(paste(ose, "Title\n" + GRID))}
    assert (fields["grid"]["look"], fields["start"]["choices"][0]["value"]) == ("lines", "")
    assert [each["value"] for each in fields["levels_run"]["choices"]] == ["", "across"]
    assert [fields[f"does {sign}"]["value"] for sign in "TD"] == ["turns", "destroys"]
    assert ("placeholder" in fields["range"], "placeholder" in fields["affects"]) == (True, False)
    guessed, over, _ = fields["roll_under"]["choices"]
    assert over["label"] in guessed["label"]
    title = next(each for name, each in fields.items() if name.startswith("line "))
    assert sorted(each["value"] for each in title["choices"]) == ["", "headings", "row"]


def test_the_form_says_that_a_column_of_remarks_was_passed_over(ose):
    play = paste(ose, "Level,Skeleton,Notes\n1,7,Needs a symbol\n2,T,")
    assert table(play)[0] == ["Skeleton"]
    assert play.form["captions"] == ["Passed over in the chart: Notes"]
    assert change(play, {}, "save").answer["done"]


def test_choosing_no_book_changes_nothing(ose):
    play = paste(ose, GRID).choose("start", start="")
    assert (values(play)["grid"], play.form["problems"]) == (GRID, [])


@pytest.mark.parametrize(("footnotes", "are_folded"), [(6, False), (7, True)])
def test_what_needs_a_look_is_in_view_and_the_rest_is_folded(ose, footnotes, are_folded):
    notes = "".join(f"\n* Note {number}." for number in range(footnotes))
    groups = paste(ose, GRID + notes, each_column="true").form["groups"]
    assert groups[0]["title"] == "Lines that were passed over"
    assert [(len(each["rows"]), each["folded"]) for each in groups] == [
        (footnotes, are_folded),
        (4, True),  # the lines that were read
        (2, False),  # the marks
        (15, False),  # how it is played
        (3, True),  # each column's amount
    ]


def test_t_and_d_come_before_other_marks_and_a_query_stands_under_the_roll(ose):
    _, marks, procedure = paste(ose, "Level,a,b,c\n1,A,T,13", roll="2d6").form["groups"]
    assert [row["label"] for row in marks["rows"]] == ["T", "A"]
    roll, query, *_ = procedure["rows"]
    assert ("1d20" in roll["hint"], query["label"][:14]) == (True, "Keep this roll")


def test_two_columns_with_one_heading_are_corrected_apart(ose):
    play = paste(ose, "Level,Skeleton,Ghoul,Ghoul\n1,7,9,11")
    [second] = [each for each in inputs(play) if "doubt" in each]
    assert table(change(play, {second["name"]: "Wight"}))[0] == ["Skeleton", "Ghoul", "Wight"]


@pytest.mark.parametrize("tick", [0, 1], ids=["column", "row"])
def test_a_table_with_nothing_in_use_is_no_chart(ose, tick):
    play = paste(ose, "Level,Skeleton\n1,7")
    ticks = [each["name"] for each in inputs(play) if each.get("look") == "tick"]
    assert "No chart was found" in change(play, {ticks[tick]: "false"}).form["problems"][0]


@pytest.mark.parametrize(
    ("names", "listed"), [("fedcbaa", "a b c d e f"), ("gfedcBa", "a B c d e 2 others")]
)
def test_up_to_six_names_are_listed_under_a_column(names, listed):
    undead = [Facts(name, column="Skeleton") for name in names]
    rows, _ = ChartTable({"grid": "Level,Skeleton\n1,7"}).show(undead)
    assert " ".join(map(english, rows[-1][1]["words"])) == listed


@pytest.mark.parametrize(("number", "ending"), [(30, "Thing 30."), (31, "2 others.")])
def test_up_to_thirty_names_are_listed_as_in_no_column(number, ending):
    undead = [Facts(f"Thing {each + 1:02}") for each in range(number)]
    _, [caption] = ChartTable({"grid": "Level,Skeleton\n1,7"}).show(undead)
    assert english(caption).endswith(ending)
