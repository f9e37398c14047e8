"""The power check and the potency roll."""

import json

import pytest

from standin import actors
from standin.table import id_of
from tests.foundry.game import Game

OGRE = actors.dnd5e_monster("Ogre", "4d8+1", kind="giant")


def filled(play, **typed):
    values = {
        each["name"]: str(typed.get(each["name"], each["value"]))
        for each in play.answer["form"]["inputs"]
    }
    return play.again(answer={"key": play.event["kind"], "button": "roll", "values": values}).run()


def test_the_sheets_fill_in_a_gms_power_check(game):
    fighter, ogre = (
        game.cleric(actors.dnd5e_cleric("Fighter", level=1, other_levels=2)),
        game.row(1, OGRE),
    )
    play = game.click(fighter, 7, by="gm", kind="power_check", chosen=ogre)
    assert "use a whole number" in filled(play, steps="one").answer["form"]["problems"][0]
    done = filled(play, steps="+1")
    assert (game.public_card.stats, game.public_card.section("success")) == (
        {"Roll": 7, "Steps": "+1"},
        ["Creature 1"],
    )
    assert game.gm_card.stats == {
        "Roll": 7,
        "Steps": "+1",
        "Power": 3,
    }
    done.again().run()
    assert (len(game.rolled), len(game.cards())) == (1, 2)


def test_a_player_makes_a_power_check_and_learns_no_secret_number(game):
    fighter, ogre = game.cleric(), game.row(1, OGRE)
    play = game.click(fighter, 7, kind="power_check", chosen=ogre)
    assert (
        [each["name"] for each in play.answer["form"]["inputs"]],
        "Ogre" in str(play.answer),
    ) == (["steps"], False)
    play.again(
        answer={"key": "power_check", "values": {"steps": "0", "power": "20", "against": "1"}}
    ).run()
    assert (game.public_card.stats, game.public_card.section("failure")) == (
        {"Roll": 7},
        ["Creature 1"],
    )
    assert (
        "only act with a token"
        in game.click(fighter, by="player2", kind="power_check", chosen=ogre).message
    )


def test_the_gm_is_asked_for_a_power_that_a_players_check_lacks(game):
    fighter, blob = game.cleric(), game.row(1, actors.dnd5e_monster("Blob", ""))
    asked = filled(game.click(fighter, 7, kind="power_check", chosen=blob))
    assert asked.reply("roll", against=9).answer["done"]
    assert game.public_card.section("outmatched") == ["Creature 1"]


def test_a_power_check_does_not_name_an_invisible_target(game):
    fighter, [ogre] = game.cleric(), game.row(1, OGRE, displayName=50)
    game.set_status(game.actor_uuid(ogre), "invisible")
    filled(game.click(fighter, by="gm", kind="power_check", chosen=[ogre]))
    assert (game.cards("player"), "Ogre" in game.gm_card.text) == ([], True)
    assert (
        "at least one"
        in game.click(fighter, kind="power_check", chosen=[ogre], unseen=[ogre]).message
    )


def test_rows_and_fields_of_a_potency_roll_carry_the_numbers_of_turnings(game):
    hero, targets = game.cleric(), [*game.row(3), *game.row(1, hidden=True)]
    game.turn(hero, 6, 20, pick=targets[:1])
    play = game.click(hero, 11, by="gm", kind="potency_roll", chosen=targets[::-1])
    fields = [(each["label"], each["token"]) for each in play.answer["form"]["inputs"][5:]]
    assert fields == [
        (f"Ghoul ({n}): Score", id_of(token))
        for n, token in zip("D321", targets[::-1], strict=True)
    ]
    filled(
        play,
        characteristic=2,
        edges=2,
        **dict(zip(map(id_of, targets), (1, 2, "", 0), strict=True)),
    )
    card = game.public_card
    assert card.stats == {"Roll": 11, "Edges": 2, "Total": 13, "Tier": 3, "Potency": 2}
    assert [card.section(name) for name in ("affected", "resisted", "targeted")] == [
        ["Creature 1"],
        ["Creature 2"],
        ["Creature 3"],
    ]
    assert game.gm_card.section("affected") == ["Ghoul (D) · score 0", "Ghoul (1) · score 1"]


def test_a_players_potency_roll_needs_no_scores_and_can_be_their_own_dice(game):
    game.configure(players_roll=True)
    play = filled(game.click(game.cleric(), kind="potency_roll"), characteristic=2)
    play.again(faces={"check": [7, 8]}).run()
    assert (game.public_card.notes, game.rolled) == (
        ["It affects any target with a score below 2."],
        [],
    )


def test_in_an_unknown_system_a_characters_power_is_their_level_and_not_their_hit_die():
    game = Game(system="unheard-of")
    game.configure(hit_dice_path="system.hd", level_path="system.level")
    hero = game.cleric(
        {"name": "Hero", "type": "pc", "system": {"hd": "1d8", "level": 6}, "items": []}
    )
    ogre = game.row(1, {"name": "Ogre", "type": "npc", "system": {"hd": "4+1"}, "items": []})
    form = game.click(hero, by="gm", kind="power_check", chosen=ogre).form
    assert [each["value"] for each in form["inputs"]] == ["6", "4", "0"]


@pytest.mark.parametrize(
    ("typed", "wrong"),
    [
        ({"characteristic": 2, "highest": 2}, []),
        ({"characteristic": 2, "highest": 1}, ["Highest"]),
        ({"characteristic": 6}, ["Characteristic"]),
        ({"characteristic": 2, "score": 6}, ["Score"]),
    ],
)
def test_a_potency_roll_names_what_is_wrong_before_anything_is_rolled(game, typed, wrong):
    hero, [ghoul] = game.cleric(), game.row(1)
    play = game.click(hero, by="gm", kind="potency_roll", chosen=[ghoul])
    assert play.form["problems"] == []
    done = filled(play, **typed, **{id_of(ghoul): typed.get("score", "")})
    problems = done.answer.get("form", {}).get("problems", [])
    assert [word for word, each in zip(wrong, problems, strict=True) if word in each] == wrong
    assert len(game.rolled) == (not wrong)


def test_a_potency_roll_that_is_sent_twice_is_rolled_once_and_never_by_a_gms_hand(game):
    game.configure(players_roll=True)
    play = game.click(game.cleric(), 11, by="gm", kind="potency_roll")
    filled(play, characteristic=2, banes=1).again().run()
    assert game.rolled == ["2d10"]
    assert game.public_card.stats == {"Roll": 11, "Banes": 1, "Total": 11, "Tier": 1, "Potency": 0}


def test_a_players_target_is_listed_with_no_score_and_they_are_never_their_own(game):
    hero, [ghoul, gone] = game.cleric(), game.row(2)
    play = game.click(hero, kind="potency_roll", chosen=[hero, ghoul, gone])
    game.delete(gone)
    filled(play, characteristic=2)
    assert game.public_card.section("targeted") == ["Creature 1"]


def test_a_player_is_told_of_their_own_mistake_and_the_gm_of_the_rest(game):
    fighter, blob = game.cleric(), game.row(1, actors.dnd5e_monster("Blob", ""))
    play = game.click(fighter, kind="power_check", chosen=blob)
    [problem] = filled(play, steps="one").form["problems"]
    assert "use a whole number" in problem
    asked = filled(play)
    assert asked.question["problems"] == []
    assert "use a level" in asked.reply("roll", against="lots").question["problems"][0]
    assert ("did not allow" in asked.reply(None).message, game.rolled) == (True, [])


@pytest.mark.parametrize("kind", ["power_check", "potency_roll"])
@pytest.mark.parametrize("players_roll", [False, True])
def test_a_check_shows_its_dice_and_the_numbers_that_it_gave_stay(game, kind, players_roll):
    game.configure(players_roll=players_roll)
    hero, ghouls = game.cleric(), game.row(2)
    play = filled(game.click(hero, 7, kind=kind, chosen=ghouls[1:]), characteristic=2)
    if players_roll:
        assert not play.answer["done"]
        play.again(faces={"check": [3, 4]}).run()
    [roll] = [json.loads(roll) for message in game.messages for roll in message["rolls"]]
    assert roll["faces"] == [3, 4]
    game.configure(players_roll=False)
    labels = [row["label"] for row in game.click(hero).picker["rows"]]
    assert labels == ["Creature 2", "Creature 1"]


def test_a_gms_macro_gives_one_power_for_every_target_and_a_wrong_one_is_named(game):
    hero, ogres = game.cleric(), game.row(2, OGRE)
    play = game.click(hero, 7, by="gm", kind="power_check", chosen=ogres)
    assert [each.get("token") for each in play.form["inputs"]] == [
        *map(id_of, [hero, *ogres]),
        None,
    ]
    assert "use a level" in filled(play, power="mighty").form["problems"][0]
    play.again(answer={"key": "power_check", "values": {"against": "9"}}).run()
    assert game.public_card.section("outmatched") == ["Creature 1", "Creature 2"]


def test_a_player_is_asked_for_no_scores_and_weak_potency_is_a_choice(game):
    inputs = game.click(game.cleric(), kind="potency_roll", chosen=game.row(1)).form["inputs"]
    assert ["choices" in each for each in inputs] == [False] * 4 + [True]


@pytest.mark.parametrize(
    ("kind", "name", "least", "most"),
    [
        ("power_check", "steps", -100, 100),
        ("potency_roll", "edges", 0, 100),
        ("potency_roll", "banes", 0, 100),
    ],
)
def test_the_circumstances_are_taken_up_to_their_limits(game, kind, name, least, most):
    hero, ogre = game.cleric(), game.row(1, OGRE)

    def is_taken(value):
        play = game.click(hero, by="gm", kind=kind, chosen=ogre)
        return "form" not in filled(play, characteristic=0, **{name: value}).answer

    assert list(map(is_taken, (least - 1, least, most, most + 1))) == [False, True, True, False]


def test_circumstances_that_are_left_blank_change_nothing(game):
    hero, ogre = game.cleric(), game.row(1, OGRE)
    filled(game.click(hero, 7, by="gm", kind="power_check", chosen=ogre), steps="")
    assert game.public_card.stats == {"Roll": 7}
    play = game.click(hero, 7, by="gm", kind="potency_roll")
    filled(play, characteristic=2, edges="", banes="", weaker="")
    assert game.public_card.stats == {"Roll": 7, "Total": 9, "Tier": 1, "Potency": 0}
