"""Turning facts shows the truth, and can change all of it."""

import pytest

from standin import actors
from standin.table import GADRIEL_DICE, id_of


def open_form(game, *tokens):
    return game.send("facts", tokens=list(map(id_of, tokens)))


def shown(game, *tokens):
    return {
        each["name"]: (each["value"], each["hint"])
        for each in open_form(game, *tokens).question["inputs"]
    }


def test_gadriels_example_in_a_dnd5e_world_through_overrides(game):
    cleric, ghouls = (
        game.cleric(actors.dnd5e_cleric(level=1, wisdom=14)),
        game.row(10, actors.dnd5e_monster(formula="5d8")),
    )
    saved = open_form(game, cleric).reply("save", level=3, proficiency=3)
    assert saved.message == "Saved for Gadriel: Turning level: 3 and Proficiency bonus: 3."
    game.send("facts", actor=game.world.documents[ghouls[0]]["actorId"]).reply("save", hit_dice=2)
    game.turn(cleric, *GADRIEL_DICE)
    assert game.states(ghouls) == ["turned"] * 5 + ["dead"] + [""] * 4
    assert shown(game, ghouls[0])["hit_dice"] == (
        "2",
        "Sheet: 5, from its hit point formula. Overridden for all of its kind.",
    )
    assert shown(game, cleric)["dc"] == ("", "Sheet: 13, from 8 + proficiency + its ability.")


@pytest.mark.parametrize(("button", "values"), [("for_actor", ["", ""]), ("for_token", ["", "7"])])
def test_a_value_saved_for_all_of_its_kind_can_be_blanked_from_a_token(game, button, values):
    cleric, ghouls = game.cleric(), game.row(2)
    open_form(game, ghouls[0]).reply("for_actor", hit_dice=7)
    assert open_form(game, ghouls[0]).reply(button, hit_dice="").answer["done"]
    assert [shown(game, ghoul)["hit_dice"][0] for ghoul in ghouls] == values
    assert [row["cost"] for row in game.click(cleric, 20).picker["rows"]] == [
        int(value or 2) for value in values
    ]


def test_a_mistaken_mark_as_undead_can_be_taken_away(ose):
    [goblin] = ose.row(1, actors.ose_monster("Goblin"))
    ose.send("mark_undead", tokens=[id_of(goblin)])
    assert shown(ose, goblin)["undead"][0] == "true"
    open_form(ose, goblin).reply("for_actor", undead="")
    assert shown(ose, goblin)["undead"] == ("", "The sheet does not say.")


def test_an_override_still_shows_once_its_token_is_linked(game):
    [ghoul] = game.row(1)
    open_form(game, ghoul).reply("for_token", hit_dice=7)
    game.update(ghoul, {"actorLink": True})
    assert shown(game, ghoul)["hit_dice"][0] == "7"
    open_form(game, ghoul).reply("save", hit_dice="")
    assert shown(game, ghoul)["hit_dice"][0] == ""


@pytest.mark.parametrize(
    ("rules", "has", "lacks"),
    [
        ("bx", "hit_dice", "save_modifier"),
        ("5e-2014", "challenge", "hit_dice"),
        ("5e-2024", "dc", "challenge"),
        ("shadowdark", "speed", "dc"),
    ],
)
def test_only_the_fields_that_the_rule_set_uses_are_shown_and_no_data_path(game, rules, has, lacks):
    game.configure(rule_set=rules)
    fields = shown(game, *game.row(1))
    assert (has in fields, lacks in fields, "system." in str(fields)) == (True, False, False)


def test_several_tokens_are_edited_together_and_only_what_was_changed_is_saved(game):
    ghouls = game.row(2)
    open_form(game, ghouls[0]).reply("for_token", hit_dice=7, advantage="true")
    assert [shown(game, *ghouls)[name][0] for name in ("hit_dice", "advantage")] == ["…", "mixed"]
    assert open_form(game, *ghouls).reply("for_token").message == "Nothing was changed."
    open_form(game, *ghouls).reply("for_token", speed=20)
    assert [
        [shown(game, ghoul)[name][0] for name in ("hit_dice", "speed")] for ghoul in ghouls
    ] == [
        ["7", "20"],
        ["", "20"],
    ]


def test_nothing_typed_is_lost_on_a_failure(game):
    [ghoul] = game.row(1)
    play = open_form(game, ghoul).reply("for_token", hit_dice="lots", speed=20)
    assert "use hit dice such as" in play.question["notes"][1]
    game.world.refuse = lambda write: True
    assert "did not save" in play.reply("for_token", hit_dice=4).question["notes"][1]
    game.world.refuse = lambda write: False
    assert (
        play.reply("for_token").message
        == "Saved for Ghoul: Hit dice: 4 and Speed, in feet a round: 20."
    )


def test_a_token_deleted_while_its_form_is_open_gets_a_plain_message(game):
    [ghoul] = game.row(1)
    play = open_form(game, ghoul)
    game.delete(ghoul)
    assert "has been deleted" in play.reply("for_token", hit_dice=4).message
