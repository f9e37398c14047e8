"""Turning facts shows the sheet, then the kind, then the token, and can change the last two."""

import pytest

from standin import actors
from standin.table import GADRIEL_DICE, id_of
from tests import clerics
from tests.foundry.game import Game, inputs_of
from tests.texts import TEXTS


def open_form(game, *tokens):
    return game.send("facts", tokens=list(map(id_of, tokens)))


def shown(game, *tokens):
    """By fact: what the sheet says, and then each field's value."""
    rows = [row for group in open_form(game, *tokens).question["groups"] for row in group["rows"]]
    return {
        row["inputs"][0]["name"].split()[1]: [
            row["hint"],
            *(each["value"] for each in row["inputs"]),
        ]
        for row in rows
    }


def costs(game, cleric):
    play = game.click(cleric, 30)
    game.send("drop", attempt=play.answer["attempt"])
    return [row["cost"] for row in play.picker["rows"]]


def test_gadriels_example_in_a_dnd5e_world_through_overrides(game):
    cleric = game.cleric(actors.dnd5e_cleric(level=1, wisdom=14))
    ghouls = game.row(10, actors.dnd5e_monster(formula="5d8"))
    saved = open_form(game, cleric).reply("save", actor__level=3, actor__proficiency=3)
    assert saved.message == "Saved for Gadriel: Turning level: 3 and Proficiency bonus: 3."
    game.send("facts", actor=game.world.documents[ghouls[0]]["actorId"]).reply(
        "save", actor__hit_dice=2
    )
    game.turn(cleric, *GADRIEL_DICE)
    assert game.states(ghouls) == ["turned"] * 5 + ["dead"] + [""] * 4
    assert shown(game, ghouls[0])["hit_dice"] == ["Sheet: 5, from its hit point formula.", "2", ""]
    assert shown(game, cleric)["dc"] == ["Sheet: 13, from 8 + proficiency + its ability.", ""]


def test_a_token_counts_before_its_kind_until_its_field_is_blanked(game):
    cleric, ghouls = game.cleric(), game.row(2)
    open_form(game, ghouls[0]).reply("save", actor__hit_dice=7, token__hit_dice=4)
    assert costs(game, cleric) == [4, 7]
    open_form(game, ghouls[0]).reply("save", token__hit_dice="")
    assert costs(game, cleric) == [7, 7]
    open_form(game, ghouls[1]).reply("save", actor__hit_dice="")
    assert costs(game, cleric) == [2, 2]


def test_a_token_that_was_stored_as_ignoring_its_kind_says_so_and_can_be_freed(game):
    cleric, ghoul = game.cleric(), game.actor(actors.dnd5e_monster(), hit_dice="7")
    token = game.token(ghoul, flags={"turn-undead": {"overrides": {"hit_dice": "sheet"}}})
    assert (costs(game, cleric), "not its kind" in str(open_form(game, token).question)) == (
        [2],
        True,
    )
    open_form(game, token).reply("save", token__hit_dice="")
    assert costs(game, cleric) == [7]
    assert "not its kind" not in str(open_form(game, token).question)


def test_a_mistaken_mark_as_undead_can_be_taken_away(ose):
    [goblin] = ose.row(1, actors.ose_monster("Goblin"))
    ose.send("mark_undead", tokens=[id_of(goblin)])
    assert shown(ose, goblin)["undead"][1:] == ["true", ""]
    open_form(ose, goblin).reply("save", actor__undead="")
    assert shown(ose, goblin)["undead"] == ["The sheet does not say.", "", ""]


def test_marking_the_risen_villager_leaves_the_miller_who_shares_its_actor(ose):
    cleric, commoner = (
        ose.cleric(actors.ose_cleric()),
        ose.actor(actors.ose_monster("Commoner", "1d8")),
    )
    risen, miller = (ose.token(commoner, name=name) for name in ("Risen Villager", "Miller"))
    ose.send("mark_undead", tokens=[id_of(risen)])
    ose.send("mark_living", tokens=[id_of(miller)])
    ose.click(cleric, 7, 7)
    assert ose.states([risen, miller]) == ["turned", ""]


def test_an_override_still_shows_once_its_token_is_linked(game):
    [ghoul] = game.row(1)
    open_form(game, ghoul).reply("save", token__hit_dice=7)
    game.update(ghoul, {"actorLink": True})
    assert shown(game, ghoul)["hit_dice"][1:] == ["", "7"]
    open_form(game, ghoul).reply("save", token__hit_dice="")
    assert shown(game, ghoul)["hit_dice"][1:] == [""]


def test_what_is_saved_for_a_linked_token_among_others_is_stored_on_it(game):
    [ghoul], [linked] = game.row(1), game.row(1, actorLink=True)
    assert "Saved" in open_form(game, ghoul, linked).reply("save", token__hit_dice=7).message
    assert costs(game, game.cleric()) == [7, 7]


def test_what_is_saved_for_a_token_that_was_linked_meanwhile_is_stored_on_it(game):
    [ghoul] = game.row(1)
    play = open_form(game, ghoul)
    game.update(ghoul, {"actorLink": True})
    assert "Saved" in play.reply("save", token__hit_dice=7).message
    assert costs(game, game.cleric()) == [7]


@pytest.mark.parametrize(
    ("rules", "has", "lacks"),
    [
        ("bx", "column", "save_modifier"),
        ("5e-2014", "challenge", "hit_dice"),
        ("5e-2024", "dc", "challenge"),
        ("shadowdark", "speed", "dc"),
        ("d20", "turn_resistance", "column"),
    ],
)
def test_only_the_fields_that_the_rule_set_uses_are_shown_and_no_data_path(game, rules, has, lacks):
    game.configure(rule_set=rules)
    fields = shown(game, *game.row(1))
    assert (has in fields, lacks in fields, "system." in str(fields)) == (True, False, False)


def test_a_monsters_fields_and_a_clerics_are_kept_apart(game):
    def unfolded(token):
        return [
            group["title"]
            for group in open_form(game, token).question["groups"]
            if not group["folded"]
        ]

    assert [unfolded(game.cleric()), unfolded(*game.row(1))] == [["As a cleric"], ["As a monster"]]


def test_a_column_can_be_ruled_and_the_card_says_why():
    game = Game(system="ars")
    game.configure(rule_set="adnd-2e")
    cleric, [ghoul] = game.cleric(actors.ars_cleric()), game.row(1, actors.ars_monster())
    open_form(game, ghoul).reply("save", token__column="Wight")
    game.click(cleric)
    assert "Wight column, by your ruling" in game.gm_card.of(ghoul)


def test_several_tokens_are_edited_together_and_only_what_was_changed_is_saved(game):
    ghouls = game.row(2)
    open_form(game, ghouls[0]).reply("save", token__hit_dice=7, token__advantage="true")
    assert [shown(game, *ghouls)[name][2] for name in ("hit_dice", "advantage")] == ["…", "…"]
    assert "They differ (Ghoul: 7 and Ghoul: Not set)" in str(open_form(game, *ghouls).question)
    assert open_form(game, *ghouls).reply("save").message == "Nothing was changed."
    open_form(game, *ghouls).reply("save", token__speed=20)
    each = [[shown(game, ghoul)[name][2] for name in ("hit_dice", "speed")] for ghoul in ghouls]
    assert each == [["7", "20"], ["", "20"]]


def test_nothing_typed_is_lost_on_a_failure(game):
    [ghoul] = game.row(1)
    play = open_form(game, ghoul).reply("save", token__hit_dice="lots", token__speed=20)
    assert "use hit dice such as" in play.question["problems"][0]
    game.world.refuse = lambda write: True
    assert "did not save" in play.reply("save", token__hit_dice=4).question["problems"][0]
    game.world.refuse = lambda write: False
    assert (
        play.reply("save").message == "Saved for Ghoul: Hit dice: 4 and Speed, in feet a round: 20."
    )


def test_a_token_deleted_while_its_form_is_open_gets_a_plain_message(game):
    [ghoul] = game.row(1)
    play = open_form(game, ghoul)
    game.delete(ghoul)
    assert "has been deleted" in play.reply("save", token__hit_dice=4).message


def test_closing_the_form_saves_nothing_and_sheets_that_differ_are_said_to(game):
    [ghoul], [wight] = game.row(1), game.row(1, actors.dnd5e_monster("Wight", "4d8"))
    assert not open_form(game, ghoul).reply(None, token__hit_dice=4).answer["done"]
    assert shown(game, ghoul, wight)["hit_dice"] == [TEXTS["Read"]["differs"], "", ""]
    assert "has been deleted" in game.send("facts", actor="0" * 16).message
    with_no_scene = game.call(game.requests[-1] | {"scene": None})
    assert "token_gone" in str(with_no_scene["answer"]["message"])


def test_a_character_with_no_turning_level_gets_a_clerics_fields(game):
    fighter = game.cleric(actors.dnd5e_cleric("Fighter", level=0, other_levels=3))
    groups = open_form(game, fighter).question["groups"]
    assert [group["title"] for group in groups if not group["folded"]] == ["As a cleric"]


@pytest.mark.parametrize("stored", [{}, {"undead": False}])
def test_a_mark_that_foundry_refuses_is_not_called_saved(game, stored):
    ghoul = game.token(game.actor(actors.dnd5e_monster(), **stored))
    game.world.refuse = lambda write: True
    assert "did not save" in game.send("mark_undead", tokens=[id_of(ghoul)]).message


def test_a_mark_on_a_kind_replaces_what_its_token_said(game):
    ghouls = game.row(2)
    open_form(game, ghouls[0]).reply("save", token__undead="true", token__hit_dice=7)
    marked = game.send("mark_living", tokens=list(map(id_of, ghouls)))
    assert marked.message.endswith(f": {TEXTS['Choice']['false']}.")
    fields = shown(game, ghouls[0])
    assert (fields["undead"][1:], fields["hit_dice"][1:]) == (["false", ""], ["", "7"])


def test_the_places_modifier_is_saved_only_if_it_is_meant_valid_and_lands(game):
    assert not game.send("modifier").reply(None, modifier=2).answer["done"]
    assert (
        "whole number" in game.send("modifier").reply("save", modifier="x").question["problems"][0]
    )
    game.world.refuse = lambda write: True
    assert "did not save" in game.send("modifier").reply("save", modifier=2).message
    assert game.send("modifier").question["inputs"][0]["value"] == "0"


def test_a_blank_modifier_takes_the_places_away(game):
    game.send("modifier").reply("save", modifier=2)
    assert "+0" in game.send("modifier").reply("save", modifier="").message


def test_a_field_offers_its_values_and_keeps_one_that_is_no_longer_among_them(game):
    game.configure(rule_set="becmi")
    ghoul = game.token(game.actor(actors.dnd5e_monster(), column="imp", undead=True))
    offered = {
        each["name"]: [choice["value"] for choice in each.get("choices", [])]
        for each in inputs_of(open_form(game, ghoul).question)
    }
    assert (offered["actor undead"], offered["actor speed"]) == (["", "true", "false"], [])
    assert offered["actor column"] == [*offered["token column"], "imp"]
    assert offered["token column"][:2] == ["", "skeleton"]


@pytest.mark.parametrize(
    ("rules", "export", "fact", "said"),
    [
        ("d20", actors.d35e_monster("Ghoul"), "turn_resistance", "Sheet: 2,"),
        ("d20", actors.d35e_monster("Wight"), "turn_resistance", "The sheet does not say"),
        ("d20", actors.d35e_monster(), "speed", "Sheet: 30,"),
        ("d20", actors.d35e_cleric(alignment="CE"), "evil", "Sheet: Yes,"),
        ("d20", actors.d35e_cleric(alignment=""), "evil", "The sheet does not say"),
        ("bx", actors.d35e_cleric(alignment="CE"), "evil", "The sheet does not say"),
        ("save", actors.d35e_monster(), "save_modifier", "Sheet: +0,"),
    ],
)
def test_each_row_says_what_was_read(rules, export, fact, said):
    game = Game(system="D35E")
    game.configure(rule_set=rules)
    assert shown(game, *game.row(1, export))[fact][0].startswith(said)


def test_a_group_is_unfolded_for_anyone_whom_it_fits_or_who_has_an_override_in_it(game):
    def unfolded(*tokens):
        return [not each["folded"] for each in open_form(game, *tokens).question["groups"]]

    wolf = actors.dnd5e_monster("Wolf", kind="beast")
    assert unfolded(*game.row(1, wolf)) == [True, False]
    assert unfolded(game.cleric(), *game.row(1)) == [True, True]
    assert unfolded(game.cleric(speed=20)) == [True, True]
    assert unfolded(game.token(game.actor(wolf, level=3))) == [True, False]
    assert unfolded(game.token(game.actor(actors.dnd5e_monster(), level=3))) == [True, True]


def test_a_save_that_reaches_only_some_is_not_called_saved(game):
    ghouls = game.row(2, name="Old Tom")
    game.world.refuse = lambda write: write.get("uuid") == ghouls[1]
    play = open_form(game, *ghouls).reply("save", actor__speed=20, token__hit_dice=4)
    assert "did not save" in play.question["problems"][0]
    assert "Old Tom" in play.question["notes"][0]


def test_a_mark_on_a_linked_token_is_for_its_actor_whatever_the_token_is_called(ose):
    actor = ose.actor(actors.ose_monster("Commoner"))
    risen = ose.token(actor, name="Old Tom", actorLink=True)
    ose.send("mark_undead", tokens=[id_of(risen)])
    assert ose.world.documents[actor]["flags"]["turn-undead"]["overrides"]["undead"] is True


def test_an_actor_in_the_sidebar_has_no_fields_for_a_token(game):
    form = game.send("facts", actor=id_of(game.actor(actors.dnd5e_monster()))).question
    assert {each["name"].split()[0] for each in inputs_of(form)} == {"actor"}


def test_a_mark_that_reaches_only_some_is_not_called_saved(game):
    commoner = game.actor(actors.dnd5e_monster("Commoner"))
    risen = [game.token(commoner, name=name) for name in ("Old Tom", "Young Tom")]
    game.world.refuse = lambda write: write.get("uuid") == risen[1]
    assert "did not save" in game.send("mark_living", tokens=list(map(id_of, risen))).message


def with_relics(*names, **token):
    """A game in which a cleric has just turned, its token, and the rows of what was not applied."""
    game = Game(system="D35E", system_version="3.1")
    relics = (clerics.gear(name, says="It adds 1 to turning checks.") for name in names)
    cleric = game.token(game.actor(clerics.cleric(*relics), "player"), disposition=1, **token)
    game.row(1, actors.d35e_monster("Wight", 4))
    game.click(cleric, 1, 2)
    return game, cleric, game.gm_card.rows("not_applied")


@pytest.mark.parametrize(
    ("field", "stored"), [("token__level_bonus", {}), ("actor__level_bonus", {"dismissed": "Old"})]
)
def test_a_bonus_dismisses_its_item_on_the_token_if_either_is_kept_there(field, stored):
    game, cleric, [row] = with_relics("Relic", flags={"turn-undead": {"overrides": stored}})
    saved = game.send("facts", tokens=row["buttons"][0]["tokens"]).reply("save", **{field: 2})
    assert shown(game, cleric)["dismissed"][1:] == ["", "Relic"]
    assert "next turning" not in saved.message


def test_a_fact_that_is_no_items_bonus_is_not_said_to_wait_for_the_next_turning():
    game, cleric, _ = with_relics("Relic")
    form = game.send("facts", tokens=[id_of(cleric)], attempt=game.gm_card.flag["id"])
    assert form.reply("save", actor__level=9).message == "Saved for Gadriel: Turning level: 9."


@pytest.mark.parametrize(("length", "said"), [(96, "Saved"), (97, "would pass 500 characters")])
def test_the_names_of_dismissed_items_may_take_500_characters(length, said):
    game, _, rows = with_relics("a" * 200, "b" * 200, "c" * length)
    messages = [game.send("dismiss", tokens=row["buttons"][1]["tokens"]).message for row in rows]
    assert said in messages[-1]
