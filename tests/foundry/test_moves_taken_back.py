"""Taking a move back: by its button, by Undo, or to run through a door instead."""

import pytest

from standin import actors
from standin.table import id_of
from tests.foundry.test_fleeing import column, corridor
from tests.texts import TEXTS


def test_the_last_move_can_be_taken_back_and_is_not_then_made_by_itself():
    game, _, [ghoul], combat = corridor()
    game.configure(fleeing="automatic")
    game.set_round(combat, 1, turn=1)
    assert game.send("take_back_move").answer == {"done": True}
    game.set_round(combat, 1, turn=1)
    assert (column(game, ghoul), game.gm_card.buttons) == (2, ["Move it"])
    assert "taken back already" in game.send("take_back_move").message
    assert game.send("flee").answer["done"]


def test_undoing_the_turning_returns_those_that_have_not_been_moved_by_hand():
    game, _, ghouls, combat = corridor(count=2)
    game.send("flee")
    game.update(ghouls[1], {"x": 1000})
    game.set_round(combat, 2)
    game.send("flee")
    game.undo()
    assert [column(game, ghoul) for ghoul in ghouls] == [2, 26]
    assert game.cards()[1].notes == [
        "Changed or deleted since, and left alone: the move of Ghoul (2)."
    ]
    game.upkeep()
    assert len(game.cards()) == 2


def test_each_of_several_moves_can_be_taken_back():
    game, _, [ghoul], _ = corridor(in_combat=False)
    for _ in range(3):
        game.send("flee")
    for expected in (14, 8, 2):
        game.send("take_back_move")
        assert column(game, ghoul) == expected
    assert game.gm_card.buttons == ["Move all"]


@pytest.mark.parametrize("obstacle", ["the cleric", "a refusal"])
def test_a_move_that_cannot_be_taken_back_is_said_to_stand(obstacle):
    game, cleric, [ghoul], _ = corridor()
    game.send("flee")
    if obstacle == "the cleric":
        game.update(cleric, {"x": 100})
    else:
        game.world.refuse = lambda write: write["kind"] == "Token"
    play = game.send("take_back_move")
    assert (play.answer["done"], "Ghoul (1)" in play.message, column(game, ghoul)) == (
        False,
        True,
        8,
    )
    assert game.gm_card.buttons == ["Take the move back"]


@pytest.mark.parametrize("door_at", [3, 5], ids=["cornered", "after a move"])
@pytest.mark.parametrize("taken_back", ["take_back_move", "undo"])
def test_a_door_is_offered_opened_and_shut_again(door_at, taken_back):
    game, _, [ghoul], _ = corridor()
    door = game.wall((door_at, 2), (door_at, 3), "door")
    game.send("flee")
    card = game.gm_card
    [row] = card.rows("at_a_door")
    assert (row["buttons"][0]["label"], column(game, ghoul)) == (
        "Open the door and run",
        door_at - 1,
    )
    game.send("flee", tokens=[id_of(ghoul)], open_doors=True, attempt=card.flag["id"])
    assert (column(game, ghoul), game.is_open(door)) == (8, True)
    assert game.gm_card.section("unusual") == [
        "Ghoul (1) · ran 30 ft · opened a door · left the reach of Gadriel"
    ]
    game.undo() if taken_back == "undo" else game.send(taken_back)
    assert (column(game, ghoul), game.is_open(door)) == (2, False)


@pytest.mark.parametrize(("ruling", "ends_at"), [(None, 8), (False, 3)])
def test_a_ghost_goes_through_a_door_unless_the_gm_says_otherwise(ruling, ends_at):
    game, _, [ghost], _ = corridor(actors.dnd5e_monster("Ghost"))
    game.wall((4, 2), (4, 3), "locked door")
    game.update(ghost, {"flags.turn-undead.overrides.incorporeal": ruling})
    game.send("flee")
    assert column(game, ghost) == ends_at


def test_after_undo_and_a_second_turning_they_flee_again_in_the_same_round():
    game, cleric, [ghoul], _ = corridor()
    game.send("flee")
    game.undo()
    game.turn(cleric, 6, 8, 10)
    game.send("flee")
    assert column(game, ghoul) == 8


def test_a_door_that_is_opened_a_round_later_does_not_take_the_earlier_move_back():
    game, _, [ghoul], combat = corridor()
    game.wall((5, 2), (5, 3), "door")
    game.send("flee")
    sending = game.gm_card.flag["id"]
    game.update(combat, {"round": 2})
    game.send("flee", tokens=[id_of(ghoul)], open_doors=True, attempt=sending)
    assert column(game, ghoul) == 4 + 6


def test_a_move_is_not_taken_back_twice_by_one_click_nor_from_where_a_hand_has_put_it():
    game, _, ghouls, _ = corridor(count=2, in_combat=False)
    game.send("flee")
    game.update(ghouls[1], {"x": 1000})
    back = game.send("take_back_move")
    assert back.message.endswith("whose space is taken: Ghoul (2).")
    assert back.again().run().answer == {"done": True}
    assert [column(game, each) for each in ghouls] == [2, 20]


def test_each_of_two_turnings_takes_back_its_own_part_of_the_flight():
    game, _, [ghoul], _ = corridor(in_combat=False)
    game.send("flee")
    game.turn(game.cleric(at=(0, 2)), 6, 8, 20, pick=[ghoul])
    game.send("flee")
    assert column(game, ghoul) == 14
    for number, returns_to in [(2, 8), (1, 2)]:
        game.undo(number)
        assert column(game, ghoul) == returns_to


@pytest.mark.parametrize("by", ["undo", "overrule"])
def test_a_move_that_a_second_thought_took_back_is_forgotten(by):
    game, _, ghouls, _ = corridor(count=2)
    game.send("flee")
    [attempt] = game.attempts("applied")
    play = game.send(by, attempt=attempt["id"], tokens=[id_of(ghouls[0])])
    if by == "overrule":
        play.reply("resisted")
        assert [column(game, each) for each in ghouls] == [2, 9]
        assert game.send("take_back_move").answer == {"done": True}
    assert [column(game, each) for each in ghouls] == [2, 3]
    assert "taken back already" in game.send("take_back_move").message


def test_one_that_must_stay_keeps_out_another_that_began_where_it_stands():
    game, cleric, [first], _ = corridor(in_combat=False)
    game.undo()
    [second] = game.monsters(1, at=(8, 2))
    game.turn(cleric, 6, 8, 8, 10, 10)
    game.send("flee")
    assert [column(game, each) for each in (first, second)] == [8, 14]
    game.update(cleric, {"x": 100})
    game.undo()
    assert [column(game, each) for each in (first, second)] == [8, 14]


def test_it_runs_past_a_corpse_which_does_not_strike_and_can_be_put_back_on_one():
    game, _, [ghoul], _ = corridor()
    fallen = game.cleric(actors.dnd5e_cleric("Brand"), at=(4, 2))
    game.set_hit_points(fallen, 0)
    game.send("flee")
    assert (column(game, ghoul), "Brand" in game.gm_card.text) == (8, False)
    game.update(fallen, {"x": 100})
    game.send("take_back_move")
    assert (column(game, ghoul), game.gm_card.rows("unusual")) == (2, [])


def test_a_door_that_a_move_opened_and_was_shut_again_is_not_undos_to_shut():
    game, _, [ghoul], _ = corridor(in_combat=False)
    door = game.wall((9, 2), (9, 3), "door")
    game.send("flee")
    game.update(ghoul, {"flags.turn-undead.overrides.speed": 10})
    game.send("flee", open_doors=True)
    assert (column(game, ghoul), game.is_open(door)) == (10, True)
    game.send("take_back_move")
    game.world.documents[game.scene]["walls"][-1]["ds"] = 1
    game.undo()
    assert (column(game, ghoul), game.is_open(door)) == (2, True)


def test_a_move_on_one_scene_is_not_taken_back_from_another():
    game, _, [ghoul], _ = corridor(in_combat=False)
    copy = game.duplicate_scene()
    game.send("flee")
    assert "taken back already" in game.send("take_back_move", scene=id_of(copy)).message
    assert column(game, ghoul) == 8


def test_undoing_a_later_turning_hands_its_move_on_to_an_earlier_one_that_outlasted_it():
    game, _, [ghoul], _ = corridor(in_combat=False, dice=(6, 8, 30))
    game.turn(game.cleric(at=(0, 2)), 6, 8, 10, pick=[ghoul])
    game.send("flee")
    game.wait(600)
    game.send("flee")
    game.undo(2)
    assert column(game, ghoul) == 14
    game.undo(1)
    assert column(game, ghoul) == 2


def test_a_move_in_a_combat_that_has_ended_holds_nothing_back_and_is_forgotten_with_the_flight():
    game, _, [ghoul], combat = corridor()
    game.send("flee")
    game.end_combat(combat)
    game.send("flee")
    assert column(game, ghoul) == 14
    game.undo()
    assert (column(game, ghoul), game.record["tracks"]) == (2, {})


def test_once_a_run_through_a_door_is_taken_back_the_door_is_offered_again():
    game, _, [ghoul], _ = corridor()
    game.wall((3, 2), (3, 3), "door")
    game.send("flee")
    game.send("flee", tokens=[id_of(ghoul)], open_doors=True)
    game.send("take_back_move")
    assert game.gm_card.section("at_a_door") == [
        f"Ghoul (1) · {TEXTS['Move']['stopped_by_a_door']}"
    ]


def test_undo_has_nothing_to_say_of_a_move_that_was_taken_back():
    game, _, [ghoul], _ = corridor()
    game.send("flee")
    game.send("take_back_move")
    game.update(ghoul, {"x": 1000})
    game.undo()
    assert (column(game, ghoul), game.cards()[1].notes) == (20, [])


def test_undo_leaves_one_that_was_moved_by_hand_although_a_later_move_was_taken_back():
    game, _, [ghoul], _ = corridor(in_combat=False)
    game.send("flee")
    game.update(ghoul, {"x": 1000})
    game.send("flee")
    game.send("take_back_move")
    game.undo()
    assert column(game, ghoul) == 20


def test_a_move_that_nobody_can_return_from_leaves_the_record_as_it_was():
    game, _, [ghoul], _ = corridor()
    game.send("flee")
    game.update(ghoul, {"x": 1000})
    pages = game.pages
    assert (game.send("take_back_move").answer["done"], game.pages) == (False, pages)


def test_a_return_that_foundry_refused_leaves_the_move_as_it_was():
    game, *_ = corridor()
    game.send("flee")
    [before] = game.record["sendings"].values()
    game.world.refuse = lambda write: write["kind"] == "Token"
    game.send("take_back_move")
    [after] = game.record["sendings"].values()
    assert after["legs"] == before["legs"]
