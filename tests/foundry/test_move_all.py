"""Whom Move all moves: those that have a turn of their flight in this round."""

import pytest

from standin.table import id_of
from tests.foundry.game import Game

EARLY, CLERIC, LATE = range(3)
"""Their turns."""


def turned_in_the_middle_of_round_one(rules="5e-2014", dice=(1, 1, 1)):
    """One ghoul acts before the cleric, one after, and one is not in the tracker."""
    game = Game()
    game.configure(rule_set=rules)
    cleric = game.cleric()
    ghouls = {
        name: game.monsters(1, at=(3, row))[0]
        for name, row in (("early", 1), ("late", 2), ("untracked", 3))
    }
    combat = game.combat(ghouls["early"], cleric, ghouls["late"])
    game.set_round(combat, 1, turn=CLERIC)
    game.turn(cleric, *dice)
    return game, ghouls, combat


def moved(game, ghouls):
    return {name for name, token in ghouls.items() if game.place_of(token)[0] != 3}


@pytest.mark.parametrize(
    ("round", "turn", "sits_out"),
    [
        (1, LATE, {"early"}),
        (1, CLERIC, set()),
        (1, EARLY, set()),
        (2, LATE, set()),
        (10, EARLY, set()),
        (11, EARLY, {"late"}),
    ],
)
def test_on_a_fleeing_creatures_turn_another_sits_out_a_round_that_its_flight_misses(
    round, turn, sits_out
):
    game, ghouls, combat = turned_in_the_middle_of_round_one()
    game.set_round(combat, round, turn)
    game.send("flee")
    assert moved(game, ghouls) == set(ghouls) - sits_out


def test_one_that_would_sit_out_is_moved_if_the_gm_names_it():
    game, ghouls, combat = turned_in_the_middle_of_round_one()
    game.set_round(combat, 1, turn=LATE)
    game.send("flee", tokens=[id_of(ghouls["early"])])
    assert moved(game, ghouls) == {"early"}


def test_a_flight_with_no_time_misses_no_round():
    game, ghouls, combat = turned_in_the_middle_of_round_one("potency", dice=(12, 12))
    game.set_round(combat, 1, turn=LATE)
    game.send("flee")
    assert moved(game, ghouls) == set(ghouls)


def test_one_that_is_turned_again_keeps_the_turn_that_its_earlier_flight_gives_it():
    game, ghouls, combat = turned_in_the_middle_of_round_one()
    game.set_round(combat, 2, turn=CLERIC)
    game.turn(game.cleric(at=(0, 2)), 1, 1, 1)
    game.set_round(combat, 2, turn=LATE)
    game.send("flee")
    assert (len(game.lastings(ghouls["early"])), moved(game, ghouls)) == (2, set(ghouls))


def test_a_click_moves_those_that_have_not_moved_since_it_was_made():
    game, ghouls, combat = turned_in_the_middle_of_round_one()
    game.end_combat(combat)
    click = game.event("flee")
    game.send("flee", tokens=[id_of(ghouls["early"])])
    click.run()
    assert (moved(game, ghouls), len(game.walks)) == (set(ghouls), 3)
