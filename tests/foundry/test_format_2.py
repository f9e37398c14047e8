"""What format 2 stored opens whole."""

from standin.table import id_of
from tests.foundry.game import Game
from tests.saved_worlds import saved_world


def opened(name):
    world, cast = saved_world(2, name, now=1_800_000_000)
    game = Game(world)
    game.upkeep()
    return game, cast


def test_the_flight_its_move_the_round_and_immunity_are_kept():
    game, cast = opened("pool_and_saves")
    assert game.seconds_left(cast["ghouls"][0]) == [600]
    assert "already" in game.send("flee").message
    assert "already tried this round" in game.click(cast["gadriel"]).message
    game.set_round(cast["combat"], 2)
    rows = game.click(cast["gadriel"], 20).picker["rows"]
    assert {row["label"]: row["cost"] for row in rows} == {"Creature 4": 3, "Creature 1": 2}


def test_the_last_move_can_be_taken_back():
    game, cast = opened("pool_and_saves")
    assert game.send("take_back_move").answer["done"]
    assert game.place_of(cast["ghouls"][0]) == (4, 2)


def test_the_waiting_pool_and_the_open_question_go_on_with_their_dice():
    game, cast = opened("pool_and_saves")
    picker = game.click(cast["second"], by="player2").picker
    assert [stat["value"] for stat in picker["stats"]] == [11, 14]
    question = game.click(cast["third"], 10, by="gm")
    assert "Rolled 5" in question.question["inputs"][0]["hint"]
    question.reply(**{id_of(cast["lich"]): "keep"})
    assert (game.states([cast["lich"]]), game.rolled) == (["turned"], ["6d6"])


def test_undo_takes_back_each_kind_of_change():
    game, cast = opened("pool_and_saves")
    ghouls = cast["ghouls"]
    game.undo(1)
    assert (game.states(ghouls), list(map(game.hit_points, ghouls))) == ([""] * 4, [9] * 4)
    assert game.place_of(ghouls[0]) == (4, 2)
    assert game.system(cast["lich"])["resources"]["legres"]["spent"] == 0
    assert not any(each["defeated"] for each in game.world.children(cast["combat"], "Combatant"))


def test_an_attempt_that_was_half_applied_is_finished_and_all_three_can_be_undone():
    game, cast = opened("fifth_edition")
    creatures = [cast["fiend"], cast["wight"], *cast["ghouls"]]
    assert all(state.startswith("turned") for state in game.states(creatures))
    assert (list(map(game.hit_points, creatures)), game.rolled) == ([9, 64, 23, 23], [])
    assert game.public_card.title == "Other turns undead: 2 flee"
    for number in (1, 3, 2):
        assert game.undo(number).answer["done"]
    assert (game.states(creatures), list(map(game.hit_points, creatures))) == (
        [""] * 4,
        [9, 82, 30, 30],
    )
    clerics = [cast["paladin"], cast["gadriel"], cast["other"]]
    assert {game.item(each, "Channel Divinity")["system"]["uses"]["spent"] for each in clerics} == {
        0
    }


def test_the_lost_spell_stays_lost_until_it_is_undone():
    game, cast = opened("shadowdark")
    assert game.states(cast["thralls"]) == ["turned", ""]
    assert "has lost the Turn Undead spell" in game.click(cast["priest"]).message
    game.undo(2)
    assert game.item(cast["priest"], "Turn Undead")["system"]["lost"] is False


def test_untimed_flights_go_on_fleeing_and_undo_brings_them_home():
    game, cast = opened("ose")
    game.send("flee")
    game.undo()
    assert game.states([*cast["zombies"], cast["skeleton"]]) == [""] * 3
    assert list(map(game.place_of, cast["zombies"])) == [(3, 2), (4, 2)]
    assert game.send("modifier").question["inputs"][0]["value"] == "-1"
