"""What Preview and the cards say must be so."""

import pytest

from standin import actors
from standin.table import id_of
from tests.foundry.game import Game
from tests.texts import TEXTS
from turn_undead.rules.catalogue import catalogue


def preview(game, cleric, **typed):
    return game.click(cleric, by="gm", kind="preview").choose("level", **typed).form


def stats(form):
    return {stat["label"]: stat["value"] for stat in form["stats"]}


def details(form):
    return [row["details"] for row in form["sections"][0]["rows"]]


@pytest.mark.parametrize(
    ("other_levels", "given", "level", "proficiency"),
    [(0, {}, "", 2), (0, {}, 4, 2), (0, {}, 9, 4), (5, {}, 4, 4), (0, {"proficiency": 3}, 9, 3)],
)
def test_the_dc_follows_the_level_that_is_tried(game, other_levels, given, level, proficiency):
    cleric = game.cleric(actors.dnd5e_cleric(level=3, other_levels=other_levels), **given)
    game.row(1)
    assert stats(preview(game, cleric, level=level))["DC"] == 8 + proficiency + 3


def test_each_row_has_the_number_needed(ose):
    cleric = ose.cleric(actors.ose_cleric(level=1))
    ose.row(1, actors.ose_monster("Zombie", "2d8"))
    assert details(preview(ose, cleric)) == [["2 HD", "needed 9"]]
    d35e = Game(system="D35E")
    cleric = d35e.cleric(actors.d35e_cleric(level=4))
    for hit_dice in (1, 5, 9):
        d35e.row(1, actors.d35e_monster("Zombie", hit_dice))
    # With +2 the least check is 3, which reaches the level less three.
    needed = [each[1] for each in details(preview(d35e, cleric))]
    assert needed == ["any roll will do", "needed 13", "too strong for this level"]


def test_a_fact_that_is_lacking_is_named(game):
    cleric = game.cleric()
    game.row(1)
    game.row(2, actors.dnd5e_monster("Thing", formula="lots"))
    assert (
        "Charisma modifier” is not known for Gadriel"
        in preview(game, cleric, rules="d20")["problems"][0]
    )
    assert "“Hit dice” is not known for Thing." in preview(game, cleric)["notes"][1]


def test_hit_dice_that_cannot_be_read_are_not_shown(game):
    game.configure(rule_set="osric")
    cleric = game.cleric()
    [ghoul] = game.row(1, actors.dnd5e_monster("Ghoul", formula="lots"))
    assert "HD" not in str(details(preview(game, cleric)))
    game.click(cleric, 20)
    assert "Turned" in game.gm_card.of(ghoul)
    assert "HD" not in str(game.gm_card.of(ghoul))


def test_the_cowering_are_not_said_to_flee(ose, game):
    priest = ose.cleric(actors.ose_cleric(level=1), evil=True)
    ose.row(1, actors.ose_monster("Skeleton", "1d8"))
    rebuke = {"fields": {"power": "rebuke"}}
    ose.click(priest, 12, 7, **rebuke)
    assert "already cowering" in ose.click(priest, **rebuke).message
    assert "already cowering" in ose.gm_card.text

    priest = game.cleric(evil=True)
    game.row(1)
    game.turn(priest, 6, 8, 10, **rebuke)
    assert "already cowering" in game.click(priest, 6, **rebuke).picker["rows"][0]["details"]


def test_odds_that_are_out_of_reach_are_estimated(game):
    priest = game.cleric(actors.dnd5e_cleric(level=20), evil=True, dc=13)
    game.monsters(80, actors.dnd5e_monster(formula="1d8"))
    form = preview(game, priest)
    assert "This is an estimate" in form["notes"][1]
    # 40d6 all but always buy all eighty, and a save of +0 fails 12 times in 20.
    affected = stats(form)["Commanded, on average"] + stats(form)["Rebuked, on average"]
    assert affected == pytest.approx(80 * 12 / 20, abs=1)
    assert preview(game, priest) == form


def test_the_preview_says_when_nobody_is_in_reach_or_only_the_chosen_count(game):
    game.configure(rule_set="5e-2024")
    cleric = game.cleric()
    assert TEXTS["Ask"]["nobody_in_reach"] in preview(game, cleric)["notes"]
    [lich, _] = game.row(2, actors.dnd5e_monster("Lich", legendary=3))
    form = game.click(cleric, by="gm", kind="preview", chosen=[lich]).form
    assert TEXTS["Note"]["only_chosen"] in form["notes"]
    [[*_, legendary]] = details(form)
    assert ("Legendary" in legendary, "3" in legendary) == (True, True)
    unaimed = game.click(cleric, by="gm", kind="preview", fields={"aim": None})
    assert unaimed.message == "Open the cleric's scene first."


@pytest.mark.parametrize(("rules", "power"), [("bx", "rebuke"), ("5e-2024", "turn")])
def test_a_hostile_cleric_is_supposed_to_be_evil_where_the_rules_have_that(game, rules, power):
    game.configure(rule_set=rules)
    form = game.click(game.cleric(owner=None, disposition=-1), by="gm", kind="preview").form
    assert form["inputs"][1]["value"] == power


def test_a_hidden_creature_can_be_included_in_the_preview(game):
    cleric, [hidden] = game.cleric(), game.row(1, hidden=True)
    form = game.click(cleric, by="gm", kind="preview", fields={"tokens": [id_of(hidden)]}).form
    assert [(each["name"], len(each["rows"])) for each in form["sections"]] == [("in_reach", 1)]


def test_the_form_offers_the_rules_and_powers_and_shows_what_is_supposed(ose):
    cleric, _ = ose.cleric(actors.ose_cleric(level=1)), ose.cleric(actors.ose_cleric(), at=(1, 3))
    ose.row(2, actors.ose_monster("Skeleton", "1d8"))
    form = ose.click(cleric, by="gm", kind="preview", fields={"power": "rebuke"}).form
    rules, power, level, modifier = form["inputs"]
    assert [each["value"] for each in rules["choices"]] == list(catalogue())
    assert [each["value"] for each in power["choices"]] == ["turn", "rebuke", "dispel"]
    assert (power["value"], level["placeholder"], modifier["placeholder"]) == ("rebuke", 1, "0")
    assert (form["live"], [each["name"] for each in form["sections"]]) == (True, ["in_reach"])
    # Both are rebuked on 21 rolls in 36, and else neither.
    assert stats(form) == {"Commanded, on average": 0, "Rebuked, on average": 1.2}
    assert [each["height"] for each in form["histograms"][0]["bins"]] == [round(15 / 21, 3), 0, 1]


def test_the_preview_names_a_helping_trait_and_a_level_that_is_lacking(game):
    game.row(1, actors.dnd5e_monster(traits=["turn-resistance"]))
    assert details(preview(game, game.cleric())) == [["2 HD", "Turn Resistance"]]
    fighter = game.cleric(actors.dnd5e_cleric("Brand", level=0, other_levels=3))
    assert ["Brand" in each for each in preview(game, fighter)["problems"]] == [True]


def test_namesakes_with_the_same_chances_share_a_row_and_one_that_differs_keeps_its_number(game):
    cleric, ghouls = game.cleric(), game.row(3)
    game.turn(cleric, 6, 8, 10, pick=ghouls[:1])
    shown = {row["count"]: row["label"] for row in preview(game, cleric)["sections"][0]["rows"]}
    assert shown == {1: "Ghoul (1)", 2: "Ghoul ×2"}


def test_the_preview_is_the_gms_so_a_friend_that_is_chosen_is_in_reach(game):
    cleric, friends = game.cleric(), game.row(1, disposition=1)
    form = game.click(cleric, by="gm", kind="preview", chosen=friends).form
    assert [(each["name"], len(each["rows"])) for each in form["sections"]] == [("in_reach", 1)]
