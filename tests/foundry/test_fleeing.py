"""Moving the turned at the table. The routes themselves are tested with the rules."""

import pytest

from standin import actors
from standin.table import id_of
from tests.foundry.game import Game
from tests.foundry.tab import Tab


def corridor(monster=None, count=1, in_combat=True, game=None, cleric=None, dice=None):
    """A passage one square wide. The cleric stands at its closed end, and all that face it have been turned."""
    game = game or Game()
    game.world.documents[game.scene]["width"] = 3000
    game.wall((0, 2), (60, 2)), game.wall((0, 3), (60, 3))
    cleric, ghouls = game.cleric(cleric), game.row(count, monster)
    combat = game.combat(cleric, *ghouls) if in_combat else None
    game.turn(cleric, *(dice or (2 * max(count, 3), *[8] * count, *[10] * count)))
    return game, cleric, ghouls, combat


def column(game, token):
    return game.place_of(token)[0]


def test_a_fleeing_creatures_turn_offers_one_button_that_walks_it_once():
    game, _, [ghoul], combat = corridor()
    game.set_round(combat, 1, turn=1)
    offer = game.gm_card
    assert (offer.title, offer.buttons, column(game, ghoul)) == (
        "Ghoul (1) flees from Gadriel",
        ["Move it"],
        2,
    )
    game.send("flee", tokens=[id_of(ghoul)])
    assert (game.walks, game.gm_card.section("working")) == (
        [[[50 * n, 100] for n in range(3, 9)]],
        ["Ghoul (1) · ran 30 ft"],
    )
    assert offer.id not in [card.id for card in game.cards()]
    assert "already this round" in game.send("flee", tab=Tab(game, "gm2")).message


def test_an_offer_goes_when_its_turn_does():
    game, _, _, combat = corridor()
    game.set_round(combat, 1, turn=1), game.set_round(combat, 2)
    assert len(game.cards()) == 2


def test_automatic_moves_once_a_round_however_the_tracker_is_stepped():
    game, _, [ghoul], combat = corridor()
    game.configure(fleeing="automatic")
    for round, turn in ((1, 1), (1, 0), (1, 1), (2, 0), (2, 1), (1, 1), (2, 1)):
        game.set_round(combat, round, turn)
    assert column(game, ghoul) == 2 + 6 + 6


def test_two_tabs_sending_at_once_move_it_once():
    game, _, [ghoul], _ = corridor()
    plays = [game.event("flee", tab=Tab(game)).run(until="python") for _ in range(2)]
    assert [play.run().answer["done"] for play in plays] == [True, False]
    assert column(game, ghoul) == 8


def test_off_offers_nothing():
    game, _, _, combat = corridor()
    game.configure(fleeing="off")
    game.set_round(combat, 1, turn=1)
    assert len(game.cards()) == 2


def test_outside_combat_each_sending_is_one_move_and_the_most_distant_goes_first():
    game, _, ghouls, _ = corridor(count=2, in_combat=False)
    game.send("flee").again().run()
    game.send("flee")
    assert [column(game, ghoul) for ghoul in ghouls] == [14, 15]


def test_the_last_move_can_be_taken_back_and_is_not_then_made_by_itself():
    game, _, [ghoul], combat = corridor()
    game.configure(fleeing="automatic")
    game.set_round(combat, 1, turn=1)
    assert game.send("take_back_move").message == "The move has been taken back."
    game.upkeep()
    assert (column(game, ghoul), game.gm_card.buttons) == (2, ["Move it"])
    assert "Only the last" in game.send("take_back_move").message
    assert game.send("flee").answer["done"]


def test_undoing_the_turning_returns_those_that_have_not_been_moved_by_hand():
    game, _, ghouls, combat = corridor(count=2)
    game.send("flee")
    game.update(ghouls[1], {"x": 1000})
    game.set_round(combat, 2)
    game.send("flee")
    game.undo()
    assert [column(game, ghoul) for ghoul in ghouls] == [2, 26]
    assert game.cards()[1].notes == ["Changed or deleted since, and left alone: Ghoul (2)."]
    game.upkeep()
    assert len(game.cards()) == 2


def test_a_move_that_is_stopped_part_way_is_left_there_and_can_be_undone():
    game, _, [ghoul], _ = corridor()
    game.stop_at = lambda route: route[1]
    assert game.send("flee").message == "Stopped part way, and left there: Ghoul (1)."
    assert column(game, ghoul) == 4
    game.undo()
    assert column(game, ghoul) == 2


@pytest.mark.parametrize(
    ("state", "told"),
    [
        ("restrained", "Restrained"),
        ("grappled", "Restrained"),
        ("prone", "Prone"),
        ("no speed", "no speed"),
        ("cornered", "Cornered"),
    ],
)
def test_one_that_cannot_run_stays_and_the_gm_is_told(state, told):
    game, _, [ghoul], _ = corridor()
    if state == "no speed":
        game.update(ghoul, {"flags.turn-undead.overrides.speed": 0})
    elif state == "cornered":
        game.wall((3, 2), (3, 3), door=1)
    else:
        game.set_status(game.actor_uuid(ghoul), state)
    game.send("flee")
    assert (column(game, ghoul), told in game.gm_card.text, game.gm_card.buttons) == (2, True, [])


@pytest.mark.parametrize(
    ("wall", "passes"),
    [
        ({"kind": "open door"}, True),
        ({"kind": "curtain"}, True),
        ({"kind": "bars"}, False),
        ({"levels": ["upper"]}, True),
        ({"levels": ["lower"]}, False),
    ],
)
def test_which_walls_stop_it(wall, passes):
    game, cleric, [ghoul], _ = corridor()
    for token in (cleric, ghoul):
        game.update(token, {"level": "lower"})
    game.wall((4, 2), (4, 3), **wall)
    game.send("flee")
    assert column(game, ghoul) == (8 if passes else 3)


def test_nobody_is_moved_on_the_turn_that_its_flight_ends():
    game, _, [ghoul], combat = corridor()
    game.configure(fleeing="automatic")
    game.world.time += 600
    game.update(combat, {"round": 101, "turn": 1})
    game.send("upkeep")
    assert column(game, ghoul) == 2


def test_if_the_clerics_token_is_gone_they_flee_from_where_it_was():
    game, cleric, [ghoul], _ = corridor()
    game.delete(cleric)
    game.send("flee")
    assert column(game, ghoul) == 8


@pytest.mark.parametrize(
    ("system", "rules", "cleric", "monster", "dice", "squares"),
    [
        ("dnd5e", "5e-2024", actors.dnd5e_cleric(), actors.dnd5e_monster(), (1,), 6),
        ("dnd5e", "5e-2014", actors.dnd5e_cleric(), actors.dnd5e_monster(), (1,), 12),
        (
            "basicfantasyrpg",
            "auto",
            actors.basic_fantasy_cleric(),
            actors.basic_fantasy_monster("Zombie", move="Fly 80"),
            (20, 7, 2),
            32,
        ),
        (
            "shadowdark",
            "auto",
            actors.shadowdark_priest(),
            actors.shadowdark_monster(move="doubleNear"),
            (12, 10),
            24,
        ),
    ],
)
def test_the_distance_comes_from_the_sheet_and_the_rule_set(
    system, rules, cleric, monster, dice, squares
):
    game = Game(system=system)
    game.configure(rule_set=rules)
    game, _, [ghoul], _ = corridor(monster, game=game, cleric=cleric, dice=dice)
    game.send("flee")
    assert column(game, ghoul) == 2 + squares


def test_on_a_map_in_metres_30_feet_are_9_metres():
    game, _, [ghoul], _ = corridor()
    game.world.documents[game.scene]["grid"] |= {"distance": 1.5, "units": "m"}
    game.send("flee")
    assert (column(game, ghoul), game.gm_card.section("working")) == (8, ["Ghoul (1) · ran 9 m"])


@pytest.mark.parametrize("shape", [0, 2, 3], ids=["gridless", "odd rows", "even rows"])
def test_it_runs_down_a_corridor_on_other_grids(shape):
    game, _, [ghoul], _ = corridor()
    game.update(game.scene, {"grid": {"type": shape, "origin": [75, 125]}})
    game.send("flee")
    assert game.place_of(ghoul) == (8, 2)


def test_a_sending_that_is_refused_does_not_use_up_the_rounds_move():
    game, _, [ghoul], _ = corridor()
    game.update(game.scene, {"width": 10**7})
    assert "beyond the limits" in game.send("flee").message
    game.update(game.scene, {"width": 3000})
    game.send("flee")
    assert column(game, ghoul) == 8
