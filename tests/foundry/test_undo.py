"""Undo leaves the world as if the attempt had not happened, or names one to undo first."""

from itertools import permutations
from typing import get_args

import pytest

from standin import actors
from standin.table import GADRIEL_DICE, SPACE, id_of
from tests.foundry.game import Game
from tests.foundry.test_evil import EVIL, use
from tests.foundry.test_fleeing import column, corridor
from turn_undead.foundry.protocol.requests import EventKind


def test_undo_takes_everything_back_once(game):
    cleric, ghouls = game.cleric(), game.row(10)
    combat = game.combat(cleric, *ghouls)
    game.turn(cleric, *GADRIEL_DICE)
    undoing = game.undo()
    assert (game.states(ghouls), game.hit_points(ghouls[5])) == ([""] * 10, 9)
    assert not any(each["defeated"] for each in game.world.children(combat, "Combatant"))
    assert [card.title for card in game.cards()] == [
        "This turning was taken back",
        "Turning 1 was taken back",
    ]

    assert len(game.turn(cleric, *GADRIEL_DICE).event["pick"]) == 8
    before = game.snapshot()
    undoing.again(attempt=undoing.event["attempt"], id="another").run()
    assert game.snapshot() == before


@pytest.mark.parametrize("second_save", [8, 1], ids=["turned again", "destroyed"])
def test_the_later_of_two_turnings_of_a_ghoul_is_undone_first(game, second_save):
    cleric, [ghoul] = game.cleric(), game.row(1)
    game.turn(cleric, 6, 8, 10)
    game.turn(cleric, 6, second_save, 30, pick=[ghoul])
    assert game.undo(1).message.startswith("Undo turning 2, by Gadriel, first")
    game.undo(2)
    assert (game.states([ghoul]), game.seconds_left(ghoul)) == (["turned"], [600])
    game.undo(1)
    assert game.states([ghoul]) == [""]


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_legendary_resistance_comes_back_in_either_order(game, order):
    clerics, [lich] = (
        [game.cleric(), game.cleric(at=(1, 4))],
        game.row(1, actors.dnd5e_monster(legendary=3)),
    )
    for cleric in clerics:
        game.turn(cleric, 6, 8).reply()
    for number, spent in zip(order, (1, 0), strict=True):
        game.undo(number)
        assert game.system(lich)["resources"]["legres"]["spent"] == spent


def test_one_that_was_healed_and_killed_again_is_not_revived(game):
    cleric, ghouls = game.cleric(), game.row(2)
    game.turn(cleric, 6, 1, 1)
    game.set_hit_points(ghouls[1], 5)
    game.set_hit_points(ghouls[1], 0)
    game.undo()
    assert (game.states(ghouls), list(map(game.hit_points, ghouls))) == (["", "dead"], [9, 0])
    assert game.gm_card.notes == [
        "Changed or deleted since, and left alone: 9 hit points of Ghoul (2)."
    ]


def test_what_has_changed_since_is_left_alone_and_named_by_number(game):
    cleric, ghouls = game.cleric(), game.row(10)
    combat = game.combat(cleric, *ghouls)
    game.turn(cleric, *GADRIEL_DICE)
    game.delete(ghouls[0])
    game.end_combat(combat)
    game.set_hit_points(ghouls[5], 4)
    game.wait(7 * 60)
    game.undo()
    assert (game.states(ghouls[1:]), game.hit_points(ghouls[5])) == ([""] * 9, 4)
    assert game.gm_card.notes == [
        "Changed or deleted since, and left alone: Ghoul (1) and 9 hit points of Ghoul (6)."
    ]


def test_undo_survives_a_cleared_chat(game):
    cleric, ghouls = game.cleric(), game.row(2)
    assert game.send("history").message == "There is no turning to undo."
    game.turn(cleric, 6, 1, 8, 10)
    game.clear_chat()
    asked = game.send("history")
    [offered] = asked.question["inputs"][0]["choices"]
    assert (offered["label"], offered["hint"]) == (
        "Turning 1, by Gadriel",
        "It changed Ghoul (1) and Ghoul (2).",
    )
    assert asked.reply("undo").message == "Turning 1 has been taken back."
    assert (game.states(ghouls), game.cards("player")) == (["", ""], [])


def test_a_flight_is_not_brought_back_after_its_encounter(game):
    cleric, [ghoul] = game.cleric(), game.row(1)
    game.configure(rule_set="bx")
    game.turn(cleric)
    game.update(game.actor_uuid(cleric), {"flags.turn-undead.overrides.level": 9})
    game.turn(cleric)
    assert game.states([ghoul]) == ["dead"]
    game.send("new_encounter")
    game.undo()
    assert game.states([ghoul]) == [""]


@pytest.mark.parametrize(
    "kind",
    sorted(
        set(get_args(EventKind))
        - {"turn", "keep_ticks", "cast_again", "power_check", "potency_roll", "servants", "release"}
    ),
)
def test_a_player_cannot_use_the_gms_tools(game, kind):
    assert game.send(kind, by="player").message == "Only a GM can use this."


@pytest.mark.parametrize(
    ("since", "after_undo"), [(63, 81), (70, 82), (0, 0)], ids=["hit", "healed", "killed"]
)
def test_damage_comes_back_as_a_difference(game, since, after_undo):
    game.configure(rule_set="5e-2024")
    cleric, [wight] = (
        game.cleric(actors.dnd5e_cleric(level=5)),
        game.row(1, actors.dnd5e_monster("Wight", hp=82)),
    )
    game.click(cleric, 1, 18)
    game.set_hit_points(wight, since)
    game.undo()
    assert game.hit_points(wight) == after_undo
    assert ("18 hit points of Wight (1)" in game.gm_card.text) == (since == 0)


def test_closing_the_history_undoes_nothing_and_a_turning_with_no_effect_says_so(game):
    cleric, _ = game.cleric(), game.row(1)
    game.turn(cleric, 6, 20)
    asked = game.send("history")
    assert asked.question["inputs"][0]["choices"][0]["hint"] == "It changed no creature."
    assert (asked.reply(None).answer["done"], len(game.attempts("applied"))) == (False, 1)
    assert "too old" in game.send("history").reply("undo", attempt="forgotten").message


@pytest.mark.parametrize(("since", "is_named"), [(82, False), ("many", True)])
def test_hit_points_that_cannot_come_back_are_named_only_if_they_are_missed(game, since, is_named):
    game.configure(rule_set="5e-2024")
    cleric = game.cleric(actors.dnd5e_cleric(level=5))
    [wight] = game.row(1, actors.dnd5e_monster("Wight", hp=82))
    game.click(cleric, 1, 18)
    game.set_hit_points(wight, since)
    game.undo()
    assert game.system(wight)["attributes"]["hp"]["value"] == since
    assert ("18 hit points" in game.gm_card.text) == is_named


def test_a_flight_is_not_given_back_to_one_that_has_died_since(game):
    cleric, [ghoul] = game.cleric(), game.row(1)
    game.turn(cleric, 6, 8, 10)
    game.turn(cleric, 6, 8, 30, pick=[ghoul])
    game.set_hit_points(ghoul, 0)
    game.send("undo", attempt=game.attempts("applied")[1]["id"])
    assert game.lastings(ghoul) == []


@pytest.mark.parametrize(
    ("system", "cleric", "monster", "order"),
    [
        ("ars", actors.ars_cleric(9), actors.ars_monster(), ["hit points", "marker"]),
        (
            "shadowdark",
            actors.shadowdark_priest(9),
            actors.shadowdark_monster(),
            ["marker", "hit points"],
        ),
    ],
)
def test_the_dead_marker_is_written_when_the_game_system_needs_it_and_undone_in_reverse(
    system, cleric, monster, order
):
    def note(write):
        if write["kind"] == "ActiveEffect":
            written.append("marker")
        elif "system.attributes.hp.value" in write.get("data", {}):
            written.append("hit points")

    game, written = Game(system=system), []
    game.configure(rule_set="bx")
    cleric, _ = game.cleric(cleric), game.row(1, monster)
    game.world.refuse = note
    game.click(cleric)
    game.undo()
    assert written == order + order[::-1]


def test_an_undone_turning_cannot_be_revised(game):
    cleric, _ = game.cleric(), game.row(1)
    game.turn(cleric, 6, 8, 10)
    attempt = game.undo().event["attempt"]
    assert "taken back" in game.send("roll_again", attempt=attempt).message


def test_undo_heals_past_where_it_was_but_not_past_the_maximum(game):
    game.configure(rule_set="5e-2024")
    cleric = game.cleric(actors.dnd5e_cleric(level=5))
    [wight] = game.row(1, actors.dnd5e_monster("Wight", hp=82))
    game.set_hit_points(wight, 50)
    game.click(cleric, 1, 18)
    game.set_hit_points(wight, 45)
    game.undo()
    assert game.hit_points(wight) == 45 + 18


def test_a_flight_is_not_given_back_to_one_that_is_marked_dead(game):
    cleric, [ghoul] = game.cleric(), game.row(1)
    game.turn(cleric, 6, 8, 10)
    game.turn(cleric, 6, 8, 30, pick=[ghoul])
    game.set_status(game.actor_uuid(ghoul), "dead")
    game.send("undo", attempt=game.attempts("applied")[1]["id"])
    assert game.states([ghoul]) == ["dead"]


def test_turnings_are_undone_in_the_order_of_applying_and_not_of_clicking(game):
    clerics, [ghoul] = [game.cleric(at=(1, row)) for row in (1, 2, 3)], game.row(1)
    waiting = game.click(clerics[0], 6)
    for cleric in clerics[1:]:
        game.turn(cleric, 6, 8, 10, pick=[ghoul])
    game.load_dice(8, 10)
    waiting.confirm(ghoul)
    applied = [(each["order"], each["number"]) for each in game.attempts("applied")]
    assert applied == [(1, 2), (2, 3), (3, 1)]
    assert game.undo(3).message.startswith("Undo turning 1")


def test_undo_with_the_chat_cleared_posts_one_card(game):
    cleric, _ = game.cleric(), game.row(1)
    game.turn(cleric, 6, 8, 10)
    game.clear_chat()
    game.undo()
    assert [card.title for card in game.cards()] == ["Turning 1 was taken back"]


def spend(game, cleric, spent):
    item = game.item(cleric, "Channel Divinity")["_id"]
    game.update(game.actor_uuid(cleric), {"system.uses.spent": spent}, item=item)


@pytest.mark.parametrize(
    ("before", "since", "after_undo"),
    [(None, 1, 0), (None, 2, 1), (0, None, None), (0, "some", "some")],
)
def test_a_blank_count_of_uses_is_none_spent_and_only_a_number_gets_one_back(
    game, before, since, after_undo
):
    game.configure(rule_set="5e-2014")
    cleric, _ = game.cleric(actors.dnd5e_cleric(uses=3)), game.row(1)
    spend(game, cleric, before)
    game.click(cleric, 20)
    spend(game, cleric, since)
    game.undo()
    assert game.item(cleric, "Channel Divinity")["system"]["uses"]["spent"] == after_undo


@pytest.mark.parametrize("order", list(permutations((1, 2, 3))))
def test_three_uses_come_back_in_any_order(game, order):
    game.configure(rule_set="5e-2014")
    cleric, _ = game.cleric(actors.dnd5e_cleric(uses=3)), game.row(1)
    spend(game, cleric, None)
    for _ in order:
        game.click(cleric, 20)
    for number in order:
        game.undo(number)
    assert game.item(cleric, "Channel Divinity")["system"]["uses"]["spent"] == 0


def test_one_hit_point_that_cannot_come_back_is_named(game):
    cleric, [ghoul] = game.cleric(), game.row(1)
    game.set_hit_points(ghoul, 1)
    game.turn(cleric, 6, 1)
    game.set_hit_points(ghoul, 5)
    game.undo()
    assert "1 hit point of Ghoul (1)" in game.gm_card.text


def test_temporary_hit_points_that_have_been_lost_since_are_no_death(game):
    game.configure(rule_set="5e-2024")
    cleric = game.cleric(actors.dnd5e_cleric(level=5))
    [wight] = game.row(1, actors.dnd5e_monster("Wight", hp=82))
    game.update(game.actor_uuid(wight), {"system.attributes.hp.temp": 20})
    game.click(cleric, 1, 18)
    game.update(game.actor_uuid(wight), {"system.attributes.hp.temp": 0})
    game.undo()
    assert game.system(wight)["attributes"]["hp"]["temp"] == 18


@pytest.mark.parametrize("turnings", [1, 2])
def test_a_flight_that_has_simply_run_out_is_not_named(game, turnings):
    cleric, [ghoul] = game.cleric(), game.row(1)
    for _ in range(turnings):
        game.turn(cleric, 6, 8, 10, pick=[ghoul])
    game.wait(600)
    game.undo()
    assert game.gm_card.notes == []


def test_a_flight_that_a_sear_ended_comes_back_though_the_creature_has_been_healed(game):
    game.configure(rule_set="5e-2024")
    cleric = game.cleric(actors.dnd5e_cleric(level=5))
    [wight] = game.row(1, actors.dnd5e_monster("Wight", hp=82))
    game.click(cleric, 1, 10)
    first = game.lastings(wight)
    game.click(cleric, 1, 10, chosen=[wight])
    game.set_hit_points(wight, 65)
    game.undo()
    assert (game.lastings(wight), game.hit_points(wight)) == (first, 75)


def test_a_use_does_not_come_back_after_a_rest_that_left_the_count_blank(game):
    game.configure(rule_set="5e-2014")
    cleric, _ = game.cleric(actors.dnd5e_cleric(uses=3)), game.row(1)
    for _ in range(2):
        spend(game, cleric, None)
        game.click(cleric, 20)
    game.undo(1)
    assert game.item(cleric, "Channel Divinity")["system"]["uses"]["spent"] == 1


def test_a_count_of_uses_left_that_has_been_blanked_is_left_alone_and_named():
    game = Game(system="D35E", system_version="3.1")
    cleric, _ = game.cleric(actors.d35e_cleric()), game.row(1, actors.d35e_monster())
    game.click(cleric, 15, 7)
    game.update(game.actor_uuid(cleric), {"system.attributes.turnUndeadUses": None})
    game.undo()
    assert game.system(cleric)["attributes"]["turnUndeadUses"] is None
    assert "Gadriel" in game.gm_card.notes[0]


def test_hit_points_that_were_blank_are_not_said_to_be_missed(game):
    cleric, [ghoul] = game.cleric(), game.row(1)
    game.set_hit_points(ghoul, None)
    game.turn(cleric, 6, 1)
    game.set_hit_points(ghoul, 5)
    game.undo()
    assert game.gm_card.notes == ["Changed or deleted since, and left alone: Ghoul (1)."]


@pytest.mark.parametrize(
    ("other_effect", "state"), [("bolstering", "bolstered turned"), ("command", "commanded")]
)
def test_a_dispelled_flight_comes_back_unless_another_effect_would_end_it(other_effect, state):
    game = Game(system="D35E", system_version="3.1")
    good, priest = game.cleric(actors.d35e_cleric()), game.cleric(EVIL, at=(1, 3))
    [zombie] = game.row(1, actors.d35e_monster("Zombie", 3))
    if other_effect == "bolstering":
        use(game, priest, "bolster", 10, 7, chosen=[zombie])
    game.click(good, 19, 7)
    use(game, priest, "dispel", 20, 7)
    if other_effect == "command":
        game.send("command", tokens=[id_of(priest), id_of(zombie)])
    assert game.undo().answer["done"]
    assert game.states([zombie]) == [state]


def test_a_second_thought_does_not_spend_a_use_ahead_of_a_later_turning(game):
    first, second = game.cleric(), game.cleric(at=(1, 3))
    [ghoul], [lich] = game.row(1), game.row(1, actors.dnd5e_monster("Lich", legendary=2))
    game.turn(first, 6, 20, pick=[ghoul])
    attempt = game.gm_card.flag["id"]
    game.turn(second, 6, 8, pick=[lich]).reply()
    game.load_dice(6, 8)
    play = game.send("roll_again", attempt=attempt).confirm(lich).reply()
    assert play.message.startswith("Undo turning 2")
    assert game.system(lich)["resources"]["legres"]["spent"] == 1


def test_a_flight_comes_back_in_a_game_system_whose_hit_points_are_unknown():
    game = Game(system="unheard-of")
    game.configure(rule_set="save")
    cleric = game.cleric(level=3, proficiency=2, wisdom_modifier=3, holy_symbol=True)
    [ghoul] = game.row(1)
    facts = {"undead": True, "hit_dice": "2", "save": 0}
    game.update(ghoul, {"flags.turn-undead.overrides": facts})
    for minutes in (10, 30):
        assert game.turn(cleric, 6, 8, minutes, pick=[ghoul]).answer["done"]
    game.undo()
    assert game.seconds_left(ghoul) == [600]


def test_undo_returns_one_that_fled_from_two_turnings_a_step_at_a_time_with_its_rounds_move():
    game, _, [ghoul], combat = corridor()
    game.send("flee")
    game.turn(game.cleric(at=(0, 2)), 6, 8, 20, pick=[ghoul])
    game.set_round(combat, 2)
    game.send("flee")
    game.undo(2)
    assert column(game, ghoul) == 8
    game.send("flee")
    assert column(game, ghoul) == 14


def test_a_move_is_not_handed_on_across_one_that_the_gm_made_by_hand():
    game, _, [ghoul], _ = corridor(in_combat=False, dice=(6, 8, 30))
    game.turn(game.cleric(at=(0, 2)), 6, 8, 10, pick=[ghoul])
    game.send("flee")
    game.update(ghoul, {"x": 10 * SPACE})
    game.wait(600)
    game.send("flee")
    game.undo(2)
    game.undo(1)
    assert column(game, ghoul) == 10
