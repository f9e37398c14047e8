"""A GM's own chart, from the form to the table."""

import pytest

from standin import actors
from standin.table import id_of
from tests import shared
from tests.foundry.game import inputs_of
from turn_undead.rules.catalogue import books
from turn_undead.rules.charts.chart import read_chart

GRID = "Level\tSkeleton\tZombie\tGhoul\n1\t10\t13\t—\n2-3\tT\t10\t13\n4+\tD\tT\t10"


def values(play):
    return {each["name"]: each["value"] for each in inputs_of(play.form)}


def save(game, grid=GRID, **typed):
    return game.send("chart").choose("grid", grid=grid, name="Barrow", **typed).choose("save")


def test_a_pasted_chart_is_shown_as_read_saved_and_played(ose):
    play = ose.send("chart").choose("save", grid=GRID, name="Barrow", lasts="1d6 + 2")
    assert ("Check the table" in play.form["problems"][0], play.form["table"][2]) == (
        True,
        ["2-3", "T", 10, 13],
    )
    assert play.choose("save").message == "This world now plays “Barrow”."
    cleric = ose.cleric(actors.ose_cleric())
    undead = [ose.row(1, actors.ose_monster(name))[0] for name in ("Zombie", "Ghoul")]
    ose.click(cleric, 12, 7, 3)
    assert (ose.states(undead), ose.public_card.section("turned")) == (
        ["turned", ""],
        ["Creature 1 · 5 rounds"],
    )
    assert values(ose.send("chart"))["lasts"] == "1d6+2"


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
    column = play.form["table"][0][1]
    assert play.choose("save").answer["done"]
    cleric = ose.cleric(actors.ose_cleric(level=11))
    skeleton = ose.actor(actors.ose_monster("Skeleton", "1d8"), column=column)
    undead = [ose.token(skeleton) for _ in range(20)]
    ose.click(cleric, *dice)
    assert ose.states(undead).count("dead") == destroyed


def test_a_file_that_is_no_chart_leaves_the_form_as_it_was(ose):
    play = ose.send("chart").choose("file", file="%PDF-1.4", name="Barrow")
    assert ("not a chart file" in play.form["problems"][0], values(play)["name"]) == (
        True,
        "Barrow",
    )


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
