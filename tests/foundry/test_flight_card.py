"""The one card about fleeing, and what Undo does about moves."""

import pytest

from standin import actors
from standin.table import ID, id_of
from tests.foundry.game import Game
from tests.foundry.tab import Tab, call
from tests.foundry.test_fleeing import column, corridor
from tests.saved_worlds import saved_world


def nine_in_the_open(**settings):
    game = Game()
    game.world.documents[game.scene] |= {"width": 4000, "height": 4000}
    game.configure(rule_set="5e-2014", **settings)
    cleric = game.cleric(actors.dnd5e_cleric(level=4), at=(6, 6))
    ghoul = game.actor(actors.dnd5e_monster())
    ghouls = [game.token(ghoul, (8 + n % 3, 5 + n // 3)) for n in range(9)]
    combat = game.combat(cleric, *ghouls)
    game.turn(cleric, *[1] * 9)
    return game, ghouls, combat


def flight_cards(game):
    return [card for card in game.cards() if card.flag["state"] == "fleeing"]


@pytest.mark.parametrize(("manner", "clicks", "posts"), [("offer", 3, 3), ("automatic", 0, 1)])
def test_three_rounds_of_nine_leave_three_cards_and_take_a_click_a_round(manner, clicks, posts):
    game, _, combat = nine_in_the_open(fleeing=manner)
    clicked = 0
    posted = set()
    for round in (1, 2, 3):
        for turn in range(1, 10):
            assert game.set_round(combat, round, turn).answer == {"done": True}
            posted.add(game.gm_card.id)
            if "Move it" in game.gm_card.buttons:
                assert game.gm_card.buttons[:2] == ["Move it", "Move all"]
                game.send("flee")
                clicked += 1
    card = game.gm_card
    assert (len(game.cards()), clicked, len(posted), len(game.walks)) == (3, clicks, posts, 27)
    assert [row["details"] for row in card.rows("moves")] == [["ran 60 ft"]] * 9
    assert (card.buttons, card.sections[0]["folded"]) == (["Take the move back"], True)
    assert len(game.cards("player")) == 1


def test_the_card_follows_the_turn_the_round_and_the_clock():
    game, ghouls, combat = nine_in_the_open()
    game.set_round(combat, 1, turn=1)
    game.send("flee", tokens=[id_of(ghouls[0])])
    game.set_round(combat, 1, turn=2)
    card = game.gm_card
    assert (card.stats["Yet to move"], len(card.rows("moves"))) == (8, 1)
    assert card.title.endswith("flees from Gadriel")
    game.set_round(combat, 4)
    card = game.gm_card
    assert (card.title, card.sections) == ("Fleeing from Gadriel", [])
    assert card.stats == {"Time left": "7 rounds", "Yet to move": 9}


def test_the_card_is_not_rewritten_while_nothing_changes():
    game, _, combat = nine_in_the_open()
    game.set_round(combat, 1, turn=1)
    game.send("flee")
    game.upkeep()
    assert game.call(game.requests[-1]) == {"answer": {"done": True}}


def test_the_card_drops_whoever_is_free_or_defeated_and_goes_with_the_last():
    game, _, ghouls, combat = corridor(count=3)
    game.send("flee")
    game.set_status(game.actor_uuid(ghouls[0]), f"{ID}-turned", False)
    fallen = game.world.children(combat, "Combatant")[2]
    game.update(f"{combat}.Combatant.{fallen['_id']}", {"defeated": True})
    game.upkeep()
    listed = [row["token"] for each in game.gm_card.sections for row in each["rows"]]
    assert listed == [id_of(ghouls[2])]
    game.end_combat(combat)
    game.wait(world=600)
    assert flight_cards(game) == []


@pytest.mark.parametrize("in_combat", [True, False])
def test_a_linked_token_is_on_the_card(in_combat):
    game = Game()
    cleric, [ghoul] = game.cleric(), game.row(1, actorLink=True)
    if in_combat:
        game.combat(cleric, ghoul)
    game.turn(cleric, 6, 8, 10)
    game.send("flee")
    game.upkeep()
    assert [row["token"] for row in game.gm_card.rows("unusual")] == [id_of(ghoul)]


def test_each_scene_has_its_own_card(game):
    cleric, _ = game.cleric(), game.row(2)
    game.turn(cleric, 6, 8, 8, 10, 10)
    copy = game.duplicate_scene()
    for scene in (game.scene, copy, game.scene):
        game.send("flee", scene=id_of(scene))
    scenes = sorted(card.flag["scene"] for card in flight_cards(game))
    assert scenes == sorted(map(id_of, (game.scene, copy)))


def test_two_tabs_that_see_one_turn_begin_post_one_card_and_a_cleared_chat_gets_it_back():
    game, _, [ghoul], combat = corridor()
    game.update(combat, {"turn": 1})
    turn = {"tokens": [id_of(ghoul)], "round": 1}
    plays = [game.event("turn_began", tab=Tab(game), **turn).run(until="python") for _ in range(2)]
    assert [play.run().answer["done"] for play in plays] == [True, True]
    assert len(flight_cards(game)) == 1
    game.clear_chat()
    game.set_round(combat, 2, turn=1)
    assert [card.buttons for card in game.cards()] == [["Move it"]]


def test_two_gms_who_press_take_the_move_back_together_take_one_move_back():
    game, _, [ghoul], _ = corridor(in_combat=False)
    game.send("flee"), game.send("flee")
    pressed = game.gm_card.flag["id"]
    answers = [game.send("take_back_move", attempt=pressed).answer["done"] for _ in range(2)]
    assert (answers, column(game, ghoul)) == ([True, False], 8)


def test_a_turn_that_was_missed_is_offered_and_not_played_unasked():
    game, _, [ghoul], combat = corridor()
    game.configure(fleeing="automatic")
    game.update(combat, {"turn": 1})
    game.send("turn_began", tokens=[id_of(ghoul)])
    assert (column(game, ghoul), game.gm_card.buttons) == (2, ["Move it"])


@pytest.mark.parametrize("state", ["offer", "moved", "called_back"])
def test_the_cards_that_earlier_versions_posted_are_removed(state):
    game, *_ = corridor()
    flag = {"id": "0" * 16, "scene": id_of(game.scene), "token": None, "state": state}
    message = {"author": "gm", "whisper": ["gm"], "flags": {ID: {"attempt": flag}}}
    old = game.create("ChatMessage", message)
    game.upkeep()
    assert old not in game.world.documents


@pytest.mark.parametrize(("rules", "goes_round"), [("5e-2024", True), ("5e-2014", False)])
def test_under_the_2014_rules_it_does_not_go_round_within_thirty_feet(rules, goes_round):
    game = Game()
    game.configure(rule_set=rules)
    cleric, [ghoul] = game.cleric(), game.monsters(1, at=(6, 2))
    game.wall((7, 2), (7, 3)), game.wall((6, 2), (7, 2)), game.wall((6, 3), (7, 3))
    game.turn(cleric, 1)
    game.send("flee")
    assert (column(game, ghoul) > 6, bool(game.gm_card.rows("cornered"))) == (
        goes_round,
        not goes_round,
    )


@pytest.mark.parametrize("by", ["the card", "the list"])
def test_undo_leaves_alone_and_names_one_whose_space_is_taken(by):
    game, cleric, ghouls, _ = corridor(count=2)
    game.send("flee")
    game.update(cleric, {"x": 100})
    game.undo() if by == "the card" else game.send("history", scene=None).reply("undo")
    assert [column(game, each) for each in (cleric, *ghouls)] == [2, 8, 3]
    assert "the move of Ghoul (1)" in game.cards()[1].text


def test_undo_leaves_another_attempts_part_of_a_move_to_be_taken_back():
    game, _, [first], _ = corridor(in_combat=False)
    [second] = game.monsters(1, at=(4, 2))
    other = game.cleric(at=(0, 2))
    game.turn(other, 6, 8, 10, pick=[second])
    game.send("flee")
    game.undo(1)
    assert (column(game, first), column(game, second)) == (2, 10)
    assert "Take the move back" in flight_cards(game)[0].buttons
    game.send("take_back_move")
    assert column(game, second) == 4


def test_undo_does_not_put_two_back_on_one_space():
    game, _, ghouls, _ = corridor(count=2, in_combat=False)
    game.send("flee", tokens=[id_of(ghouls[1])])
    game.update(ghouls[0], {"x": 150})
    game.send("flee")
    game.undo()
    assert [column(game, ghoul) for ghoul in ghouls] == [3, 15]


def test_move_all_gives_each_ten_moves_in_ten_rounds_whoever_acts_before_the_cleric():
    game = Game(system="D35E", system_version="3.1")
    game.world.documents[game.scene] |= {"width": 9000, "height": 9000}
    cleric = game.cleric(actors.d35e_cleric(level=5), at=(6, 6))
    slow = actors.d35e_monster("Zombie", 3)
    slow["system"]["attributes"]["speed"]["land"]["total"] = 10
    early, *late = (game.token(game.actor(slow), (8, row)) for row in (5, 6, 7))
    combat = game.combat(early, cleric, *late)
    game.set_round(combat, 1, 1)
    game.turn(cleric, 15, 12)
    for turn in range(2, 48):
        game.set_round(combat, 1 + turn // 4, turn % 4)
        if any("Move it" in card.buttons for card in flight_cards(game)):
            game.send("flee")
    assert (len(game.walks), flight_cards(game)) == (30, [])


def test_one_that_acts_before_the_cleric_has_its_first_move_in_the_next_round(game):
    game.configure(rule_set="5e-2014")
    cleric, [early, late] = game.cleric(), [game.monsters(1, at=(3, row))[0] for row in (1, 3)]
    combat = game.combat(early, cleric, late)
    game.set_round(combat, 1, turn=1)
    game.click(cleric, 1, 1)
    game.set_round(combat, 1, turn=2)
    assert game.gm_card.buttons == ["Move it"]
    game.set_round(combat, 2, turn=2)
    assert game.gm_card.buttons == ["Move it", "Move all"]


def lanes(count, minutes=None):
    """Each ghoul has a passage to itself, and is out of the cleric's reach."""
    game = Game()
    game.world.documents[game.scene]["width"] = 3000
    for row in range(count + 1):
        game.wall((3, row), (60, row))
    ghouls = [game.monsters(1, at=(4, row))[0] for row in range(count)]
    game.turn(game.cleric(at=(0, 0)), 12, *[8] * count, *(minutes or [10] * count))
    return game, ghouls


@pytest.mark.parametrize(
    ("speeds", "shared", "own"),
    [
        ([30], None, [["ran 30 ft"]]),
        ([30, 30], ["ran 30 ft"], [[], []]),
        ([30, 20], None, [["ran 30 ft"], ["ran 20 ft"]]),
    ],
)
def test_what_is_true_of_several_rows_is_said_once(speeds, shared, own):
    game, ghouls = lanes(len(speeds))
    for ghoul, speed in zip(ghouls, speeds, strict=True):
        game.update(ghoul, {"flags.turn-undead.overrides.speed": speed})
    game.send("flee")
    [moves] = game.gm_card.sections
    assert (moves.get("shared"), [row["details"] for row in moves["rows"]]) == (shared, own)


@pytest.mark.parametrize(
    ("count", "status", "is_folded"), [(3, None, False), (4, None, True), (4, "prone", False)]
)
def test_more_than_three_rows_are_folded_unless_they_need_the_gm(count, status, is_folded):
    game, ghouls = lanes(count)
    for ghoul in ghouls if status else ():
        game.set_status(game.actor_uuid(ghoul), status)
    game.send("flee")
    [section] = game.gm_card.sections
    assert section.get("folded", False) == is_folded


def test_outside_combat_nobody_is_acting_or_waited_for_and_times_run_from_the_least():
    game, _ = lanes(3, minutes=[20, 30, 10])
    game.send("flee")
    card = game.gm_card
    assert (card.title, card.notes) == ("Fleeing from Gadriel", [])
    assert card.stats == {"Time left": "10 min – 30 min"}
    assert card.buttons == ["Move all", "Take the move back"]


@pytest.mark.parametrize(
    ("obstacle", "comes_down"), [(None, False), ("wall", True), ("door", True)]
)
def test_a_move_brings_the_card_to_the_foot_of_the_chat_only_if_it_needs_the_gm(
    obstacle, comes_down
):
    game, _ = lanes(2)
    game.send("flee")
    before = game.gm_card.id
    if obstacle:
        ahead = 11 if obstacle == "wall" else 12
        game.wall((ahead, 0), (ahead, 1), obstacle)
    game.send("flee")
    assert (game.gm_card.id != before) == comes_down


def test_taking_a_move_back_leaves_the_card_where_it_is():
    game, ghouls = lanes(2)
    game.set_status(game.actor_uuid(ghouls[0]), "prone")
    game.send("flee", tokens=[id_of(ghouls[1])])
    game.send("flee")
    game.set_status(game.actor_uuid(ghouls[1]), "prone")
    game.send("flee")
    card = game.gm_card.id
    for _ in range(2):
        assert game.send("take_back_move").answer["done"]
        assert game.gm_card.id == card


def test_a_turn_on_which_it_is_first_cornered_brings_the_card_down_with_the_news():
    game, _, _, combat = corridor()
    game.send("flee")
    before = game.gm_card.id
    game.wall((9, 2), (9, 3))
    game.set_round(combat, 2, turn=1)
    assert (game.gm_card.id != before, len(game.gm_card.rows("cornered"))) == (True, 1)


def test_the_offer_of_a_plain_move_stores_nothing():
    game, _, _, combat = corridor()
    game.send("flee")
    game.set_round(combat, 2)
    pages = game.pages
    game.set_round(combat, 2, turn=1)
    assert (game.gm_card.buttons[0], game.pages) == ("Move it", pages)


def test_a_cleared_chat_gets_the_card_back_on_the_turn_of_one_that_has_moved():
    game, _, _, combat = corridor()
    game.send("flee")
    game.clear_chat()
    game.set_round(combat, 1, turn=1)
    assert [card.buttons for card in game.cards()] == [["Take the move back"]]


def test_move_all_is_not_offered_once_all_that_can_have_moved():
    game, _, ghouls, _ = corridor(count=2)
    game.set_status(game.actor_uuid(ghouls[0]), "prone")
    game.send("flee")
    assert game.gm_card.buttons == ["Take the move back"]


def test_the_card_is_written_once_for_a_move_and_not_while_they_walk():
    game, _ = lanes(1)
    game.send("flee")
    earlier = len(game.requests)
    game.send("flee")
    steps = map(call, game.requests[earlier:])
    assert [len(step.get("posts", [])) for step in steps] == [0, 1]


def test_a_flight_in_an_upgraded_world_gets_the_card():
    world, _ = saved_world(2, "pool_and_saves", now=1_800_000_000)
    game = Game(world)
    game.upkeep()
    assert len(flight_cards(game)) == 1
