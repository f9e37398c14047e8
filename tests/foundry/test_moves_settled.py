"""What the module is told to walk, and what is recorded and told once the walk is over."""

import pytest

from standin import actors
from standin.table import id_of
from tests.foundry.game import Game
from tests.foundry.tab import Tab, call
from tests.foundry.test_fleeing import column, corridor
from tests.texts import TEXTS


@pytest.mark.parametrize(("distance", "units", "budget"), [(5, "ft", 30), (1.5, "m", 9)])
def test_the_module_is_given_each_space_and_the_move_in_the_scenes_units(distance, units, budget):
    game, _, [ghoul, _], _ = corridor(count=2)
    game.world.documents[game.scene]["grid"] |= {"distance": distance, "units": units}
    game.event("flee", tokens=[id_of(ghoul)]).step()
    [write] = call(game.requests[-1])["writes"]
    assert (write["before"], write["value"]) == ([100, 100], [400, 100])
    assert write["course"] == {
        "waypoints": [[50 * each, 100] for each in range(3, 9)],
        "may_stop": [False, True, True, True, True, True],
        "budget": pytest.approx(budget),
        "through_walls": False,
    }


@pytest.mark.parametrize(
    ("speed", "stops_at", "told"),
    [
        (5, -1, "ran 5 ft · left the reach of Gadriel"),
        (30, 0, "ran 5 ft · was stopped part way · left the reach of Gadriel"),
        (30, 4, "ran 25 ft · was stopped part way · left the reach of Gadriel"),
    ],
)
def test_the_card_says_how_far_it_really_got(speed, stops_at, told):
    game, _, [ghoul], _ = corridor()
    game.update(ghoul, {"flags.turn-undead.overrides.speed": speed})
    game.stop_at = lambda route: route[stops_at]
    game.send("flee")
    assert game.gm_card.section("unusual") == [f"Ghoul (1) · {told}"]


def test_a_distance_is_told_to_a_tenth(game):
    game.update(game.scene, {"grid": {"diagonals": 1}})
    cleric, [ghoul] = game.cleric(at=(0, 0)), game.monsters(1, at=(2, 2))
    game.update(ghoul, {"flags.turn-undead.overrides.speed": 8})
    game.turn(cleric, 6, 8, 10)
    game.send("flee")
    assert game.gm_card.section("moves") == ["Ghoul (1) · ran 7.1 ft"]


def test_the_scene_is_not_read_again_and_the_record_keeps_only_a_moves_two_ends():
    game, *_ = corridor()
    game.send("flee")
    [sending] = game.record["sendings"].values()
    [move] = sending["legs"]
    assert game.requests[-1]["scene"] is None
    assert (move["path"], move["end"]) == ([[100, 100]], [400, 100])
    assert move.keys().isdisjoint(["feet", "provoked"])


def test_the_card_is_posted_before_the_move_is_recorded_as_over():
    game, *_ = corridor()
    game.event("flee").run(until="posted")
    [sending] = game.record["sendings"].values()
    assert (sending["state"], len(game.gm_card.rows("unusual"))) == ("moving", 1)


@pytest.mark.parametrize("is_the_same_tab", [True, False])
def test_a_long_walk_that_was_settled_too_soon_is_settled_again(is_the_same_tab):
    game, _, ghouls, _ = corridor(count=2, in_combat=False)
    walking = game.event("flee").run(until="writing")
    game.send("upkeep", tab=game.tab if is_the_same_tab else Tab(game))
    assert len(game.gm_card.rows("not_moved")) == 1
    assert walking.run().answer == {"done": True}
    assert game.gm_card.rows("not_moved") == []
    assert game.gm_card.section("unusual") == ["Ghoul (1) · ran 30 ft · left the reach of Gadriel"]
    game.send("take_back_move")
    assert [column(game, each) for each in ghouls] == [2, 3]


def test_a_click_that_finds_a_move_unsettled_goes_on_to_its_own_business():
    game, _, [ghoul], _ = corridor()
    game.event("flee", tab=Tab(game)).run(until="writing").tab.close()
    game.send("take_back_move")
    assert column(game, ghoul) == 2


def test_a_click_that_is_made_while_it_walks_does_not_send_it_on():
    game, _, [ghoul], _ = corridor(in_combat=False)
    walking = game.event("flee").run(until="writing")
    second = game.event("flee")
    walking.run(), second.run()
    assert column(game, ghoul) == 8


def test_a_click_with_no_revision_that_is_sent_twice_is_one_move():
    game, _, [ghoul], _ = corridor(in_combat=False)
    assert game.send("flee", revision=None).again().run().answer == {"done": True}
    assert column(game, ghoul) == 8


def test_a_sending_in_which_all_are_cornered_is_done_and_names_who_was_passed_over():
    game, cleric, [ghoul], _ = corridor()
    game.wall((3, 2), (3, 3))
    play = game.send("flee", tokens=[id_of(ghoul), id_of(cleric)])
    assert (play.answer["done"], play.message.endswith(": Gadriel.")) == (True, True)


@pytest.mark.parametrize(("refused", "stays_open"), [([0, 1], False), ([0], True), ([1], True)])
def test_a_door_is_shut_again_if_nobody_went_through_it(refused, stays_open):
    game, _, ghouls, _ = corridor(count=2)
    door = game.wall((5, 2), (5, 3), "door")
    game.world.refuse = lambda write: write.get("uuid") in [ghouls[n] for n in refused]
    game.send("flee", open_doors=True)
    assert game.is_open(door) == stays_open


def test_one_that_foundry_did_not_move_has_a_button_for_as_long_as_it_stands_there():
    game, _, [ghoul], _ = corridor()
    game.world.refuse = lambda write: write["kind"] == "Token"
    game.send("flee")
    [row] = game.gm_card.rows("not_moved")
    [button] = row["buttons"]
    assert (button["tokens"], button["needs_corner"]) == ([id_of(ghoul)], [100, 100])


def test_a_door_that_would_help_is_told_of_before_the_move_and_after_it():
    game, _, _, combat = corridor()
    game.wall((5, 2), (5, 3), "door")
    would_help = TEXTS["Move"]["door_would_help"]
    game.set_round(combat, 1, turn=1)
    assert game.gm_card.section("at_a_door") == [f"Ghoul (1) · {would_help}"]
    assert game.gm_card.buttons == ["Move it"]
    game.send("flee")
    assert game.gm_card.section("at_a_door") == [
        f"Ghoul (1) · ran 10 ft · left the reach of Gadriel · {would_help}"
    ]


def test_a_neutral_creature_has_no_foe_to_strike_at_it():
    game, _, [ghoul], _ = corridor()
    game.update(ghoul, {"disposition": 0})
    game.send("flee")
    assert game.gm_card.section("moves") == ["Ghoul (1) · ran 30 ft"]


def test_a_foe_that_is_left_behind_at_the_last_step_is_named():
    game = Game()
    game.configure(rule_set="5e-2014")
    game, *_ = corridor(game=game, dice=(1,))
    guard = game.actor(actors.dnd5e_monster("Guard", kind="humanoid"))
    game.token(guard, (12, 1), disposition=1)
    game.send("flee")
    assert game.gm_card.section("unusual") == [
        "Ghoul (1) · ran 60 ft · left the reach of Gadriel and Guard"
    ]
