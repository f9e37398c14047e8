"""What format 1 stored opens whole."""

from types import SimpleNamespace

import pytest

from standin.table import id_of
from tests.foundry.game import Game
from tests.saved_worlds import saved_world
from turn_undead.foundry.record.upgrade.format_1 import as_format_2
from turn_undead.rules.dice import Bonus, Dice, Save
from turn_undead.rules.saves import rolls_for


def opened(name):
    world, cast = saved_world(1, name, now=1_800_000_000)
    game = Game(world)
    if name == "dnd5e":
        game.configure(rule_set="save")
    game.upkeep()
    return game, cast


def test_flights_keep_their_ends_and_the_ledger_goes():
    game, cast = opened("dnd5e")
    [flight] = game.lastings(cast["ghouls"][0])
    assert (flight["version"], flight["end"], flight["name"], len(flight["health"])) == (
        4,
        1600,
        "Gadriel",
        2,
    )
    assert game.world.documents[game.scene]["flags"] == {"turn-undead": {"ledger": None}}


def test_immunity_numbers_overrides_and_the_round_are_kept():
    game, cast = opened("dnd5e")
    assert "already tried this round" in game.click(cast["gadriel"]).message
    game.set_round(cast["combat"], 3)
    assert [row["label"] for row in game.click(cast["gadriel"]).picker["rows"]] == ["Creature 1"]
    picker = game.click(cast["second"], by="player2").picker
    assert (
        {row["label"]: row["cost"] for row in picker["rows"]}["Creature 5"],
        picker["stats"][1]["value"],
    ) == (3, 17)


def test_the_waiting_pool_can_be_picked_from_its_card():
    game, cast = opened("dnd5e")
    [card] = [each for each in game.cards() if each.buttons[:1] == ["Pick for them"]]
    flag = card.flag
    offer = game.click(
        f"Scene.{flag['scene']}.Token.{flag['token']}", by="gm", fields={"attempt": flag["id"]}
    )
    assert offer.picker["pool"] == 11
    game.load_dice(1)
    offer.confirm(cast["ghouls"][3])
    assert (
        game.states(cast["ghouls"])[3],
        game.rolled,
        f"ChatMessage.{card.id}" in game.world.documents,
    ) == (
        "dead",
        ["1d20"],
        False,
    )


def test_undo_takes_back_each_kind_of_change():
    game, cast = opened("dnd5e")
    ghouls = cast["ghouls"]
    messages = {message["_id"] for message in game.messages}
    assert "Undo turning 2" in game.undo(1).message
    game.undo(2)
    assert (game.states(ghouls)[:3], game.seconds_left(ghouls[1])) == (
        ["turned", "turned", "dead"],
        [1200],
    )
    game.undo(1)
    assert (game.states(ghouls), list(map(game.hit_points, ghouls))) == ([""] * 5, [9] * 5)
    assert game.system(cast["lich"])["resources"]["legres"]["spent"] == 0
    assert not any(each["defeated"] for each in game.world.children(cast["combat"], "Combatant"))
    assert [card.title for card in game.cards("player")] == ["This turning was taken back"] * 2
    assert {message["_id"] for message in game.messages} <= messages


@pytest.mark.parametrize("ending", ["lapse", "new_encounter", "undo"])
def test_untimed_flights_still_end(ending):
    game, cast = opened("ose")
    game.wait(3599)
    assert game.states(cast["zombies"]) == ["turned"] * 2
    {
        "lapse": lambda: game.wait(1),
        "new_encounter": lambda: game.send("new_encounter"),
        "undo": game.undo,
    }[ending]()
    assert game.states([*cast["zombies"], cast["skeleton"]]) == [
        "",
        "",
        "" if ending == "undo" else "dead",
    ]


def test_an_old_flight_can_be_sent_fleeing():
    game, cast = opened("ose")
    before = game.place_of(cast["zombies"][0])
    game.send("flee", tokens=[id_of(cast["zombies"][0])])
    assert game.place_of(cast["zombies"][0]) != before


def ledger(scene, **ends):
    """Each attempt is named, with the real time at which its encounter would lapse."""
    attempts = {id: {"lapse": {"world_time": 0, "real_time": end}} for id, end in ends.items()}
    return {"scene": scene, "attempts": attempts}


def test_an_encounter_lasts_until_the_latest_lapse_on_its_own_scene():
    cards = [
        {"id": "over", "state": "undone", "scene": "crypt", "record": {"cleric": "gadriel"}},
    ]
    older = {"ledgers": [ledger("crypt", a=5, b=9), ledger("cellar", c=7)], "cards": cards}
    attempts = as_format_2(None, older)["attempts"]
    assert [attempts[id]["lapse"]["real_time"] for id in "abc"] == [9, 9, 7]
    assert [attempts["over"][key] for key in ("over", "stage", "cleric")] == [
        True,
        "undone",
        "gadriel",
    ]
    assert (attempts["a"]["stage"], "changes" in attempts["a"]) == ("applied", False)


@pytest.mark.parametrize(
    ("user", "button", "facts"),
    [("gm", "once", {"hero": {"holy_symbol": True}}), ("player", None, {})],
)
def test_a_waiting_attempt_keeps_its_bonus_dice_and_the_gms_answer(user, button, facts):
    answers = {"rolls": {"bonus 1d4 ghoul 0": 3}, "forms": {"symbol": {"button": button}}}
    card = {"id": "a", "state": "picking", "token": "hero", "user": user, "answers": answers}
    card |= {"mode": "public", "seen": [], "chosen": []}
    request = SimpleNamespace(gms=["gm"])
    attempt = as_format_2(request, {"ledgers": [], "cards": [card]})["attempts"]["a"]
    [_, bless] = rolls_for(Save(Bonus(plus=(Dice(1, 4),))), "save", "ghoul")
    assert (attempt["rolls"], attempt["facts"]) == ({bless.key: 3}, facts)
    assert (attempt["over"], attempt["gm_aimed"]) == (False, user == "gm")
