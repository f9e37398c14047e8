"""What format 3 stored opens whole. These look at the world, never at the record's shape."""

import json
import re

import pytest

from standin.table import ID, JOURNAL, id_of
from tests.foundry.game import Game
from tests.saved_worlds import saved_world
from turn_undead.foundry.record.lasting import Lasting

OWNER = 3
HOSTILE, NEUTRAL, FRIENDLY = -1, 0, 1


def opened(name, edit=None):
    """`edit` is given the game, the cast and the record's parts, to change before it is opened."""
    world, cast = saved_world(3, name, now=1_800_000_000)
    game = Game(world)
    if edit:
        parts = game.parts
        edit(game, cast, parts)
        page = world.documents[f"{JOURNAL}.JournalEntryPage.{max(game.pages):016}"]["flags"][ID]
        page["record"] = json.dumps(json.loads(page["record"]) | {"parts": parts, "keep": []})
    game.attempt_ids = {
        int(title[1]): message["flags"][ID]["attempt"]["id"]
        for message in game.messages
        if (title := re.search(r"For the GM: turning (\d+)", message["content"]))
    }
    game.upkeep()
    return game, cast


def press(game, kind, number, *tokens):
    """A button on the GM's card of that turning, as it was posted."""
    attempt = game.attempt_ids[number]
    return game.send(kind, attempt=attempt, tokens=list(map(id_of, tokens)) or None)


def undo(game, *numbers):
    for number in numbers:
        assert press(game, "undo", number).answer["done"]
        game.upkeep()


def side_and_owners(game, token):
    owners = [user for user, level in game.sheet(token)["ownership"].items() if level == OWNER]
    return game.world.documents[token]["disposition"], owners


def servants(game, by="gm"):
    sections = game.send("servants", by=by).form["sections"]
    return [row for section in sections for row in section["rows"]]


def release_all(game, by):
    for row in servants(game, by):
        assert game.send("release", by=by, tokens=row["buttons"][0]["tokens"]).answer["done"]
    game.upkeep()


def d20_hit_points_and_uses(game, cast):
    uses = [game.system(cast[name])["attributes"]["turnUndeadUses"] for name in ("good", "priest")]
    return game.hit_points(cast["destroyed"]), uses


def test_each_lasting_effect_is_kept_and_so_are_the_servants():
    game, cast = opened("d20")
    names = ["fleeing", "rebuked", "bolstered", "unlinked", "linked", "twin", "destroyed", "spare"]
    assert game.states(cast[name] for name in names) == [
        *["turned", "rebuked", "bolstered"],
        *["commanded"] * 3,
        *["dead", ""],
    ]
    for name in ("unlinked", "linked"):
        assert side_and_owners(game, cast[name]) == (NEUTRAL, ["player2"])
    assert side_and_owners(game, cast["spare"]) == (HOSTILE, [])
    assert d20_hit_points_and_uses(game, cast) == (0, [4, 2])
    [section] = game.send("servants", by="player2").form["sections"]
    assert (len(section["rows"]), section["shared"]) == (2, ["room for 1 more of 4 HD"])
    assert servants(game, "player") == []


def test_effects_part_way_through_their_ten_rounds_end_on_their_clerics_turns():
    """The priest acts first: he rebuked in round 1 and bolstered in 2. She turned in round 1."""
    game, cast = opened("d20")
    creatures = [cast["rebuked"], cast["fleeing"], cast["bolstered"]]
    for round, turn, states in [
        (10, 1, ["rebuked", "turned", "bolstered"]),
        (11, 0, ["", "turned", "bolstered"]),
        (11, 1, ["", "", "bolstered"]),
        (12, 0, ["", "", ""]),
    ]:
        game.set_round(cast["combat"], round, turn)
        assert game.states(creatures) == states


@pytest.mark.parametrize("ending", ["release", "undo", "the cleric dies", "overruling"])
def test_linked_and_unlinked_servants_get_their_side_and_owners_back(ending):
    game, cast = opened("d20")
    if ending == "release":
        release_all(game, "player2")
    elif ending == "undo":
        undo(game, 1)
    elif ending == "the cleric dies":
        game.set_hit_points(cast["priest"], -10)
    else:
        for name in ("unlinked", "linked"):
            assert press(game, "overrule", 1, cast[name]).reply("unaffected").answer["done"]
    game.upkeep()
    tokens = [cast["unlinked"], cast["linked"], cast["twin"]]
    assert [side_and_owners(game, each) for each in tokens] == [(HOSTILE, [])] * 3
    assert (game.states(tokens), servants(game)) == ([""] * 3, [])


@pytest.mark.parametrize("order", [(4, 3, 2, 1), (1, 2, 3, 4)])
def test_every_power_can_be_undone(order):
    game, cast = opened("d20")
    undo(game, *order)
    assert not any(game.states(token for token in cast.values() if ".Token." in token))
    assert d20_hit_points_and_uses(game, cast) == (9, [5, 5])
    assert not any(each["defeated"] for each in game.world.children(cast["combat"], "Combatant"))


def test_the_destroyed_can_be_overruled_to_turned_and_the_turned_to_destroyed():
    game, cast = opened("d20")
    creatures = [cast["destroyed"], cast["fleeing"]]
    press(game, "overrule", 3, creatures[0]).reply("turned")
    press(game, "overrule", 3, creatures[1]).reply("destroyed")
    assert (game.states(creatures), game.hit_points(creatures[0])) == (["turned", "dead"], 9)
    undo(game, 3)
    assert (game.states(creatures), list(map(game.hit_points, creatures))) == (["", ""], [9, 9])


def test_the_overruled_row_is_still_immune_and_can_be_overruled_again():
    game, cast = opened("pool_and_saves")
    gadriel, ghouls = cast["gadriel"], cast["ghouls"]
    assert game.states(ghouls) == ["dead", "", "", "turned"]
    press(game, "overrule", 1, ghouls[1]).reply("turned")
    assert game.states(ghouls) == ["dead", "turned", "", "turned"]
    assert [game.can_pick(gadriel, each) for each in ghouls[1:3]] == [True, False]
    press(game, "overrule", 1, ghouls[2]).reply("destroyed")
    assert (game.states(ghouls)[2], game.hit_points(ghouls[2])) == ("dead", 0)


def test_the_waiting_pool_goes_on_with_its_dice():
    game, cast = opened("pool_and_saves")
    play = game.click(cast["second"], 8, 10, by="player2")
    assert ([stat["value"] for stat in play.picker["stats"]], game.rolled) == ([11, 14], [])
    play.confirm(cast["ghouls"][1])
    assert game.states(cast["ghouls"])[1] == "turned"


@pytest.mark.parametrize("way", ["take the move back", "undo"])
def test_a_move_through_a_door_is_taken_back_and_the_door_shut(way):
    game, cast = opened("pool_and_saves")
    ghouls = cast["ghouls"]
    assert (game.place_of(ghouls[3]), game.is_open(cast["door"])) == ((11, 2), True)
    if way == "undo":
        undo(game, 1)
        assert (game.states(ghouls), list(map(game.hit_points, ghouls))) == ([""] * 4, [9] * 4)
    else:
        assert game.send("take_back_move").answer["done"]
    assert (game.place_of(ghouls[3]), game.is_open(cast["door"])) == ((5, 2), False)


def test_a_flight_of_twenty_minutes_ends_on_the_second():
    game, cast = opened("pool_and_saves")
    game.wait(20 * 60 - 1)
    assert game.states(cast["ghouls"])[3] == "turned"
    game.wait(1)
    assert game.states(cast["ghouls"])[3] == ""


def test_the_creature_whose_move_was_on_offer_can_be_moved_and_flees_for_its_minute():
    game, cast = opened("fifth_edition")
    wight = cast["wight"]
    assert game.send("flee", tokens=[id_of(wight)]).answer["done"]
    assert game.place_of(wight)[0] == 8
    game.set_round(cast["combat"], 10, 1)
    assert game.states([wight]) == ["turned frightened incapacitated"]
    game.set_round(cast["combat"], 11, 0)
    assert game.states([wight]) == [""]


def test_overruling_and_undo_give_back_the_sear_the_use_and_the_legendary_resistance():
    game, cast = opened("fifth_edition")
    creatures = [cast["wight"], cast["ghoul"], cast["lich"]]
    assert list(map(game.hit_points, creatures)) == [33, 0, 90]
    press(game, "overrule", 1, cast["wight"]).reply("resisted")
    assert (game.states(creatures), game.hit_points(cast["wight"])) == (["", "dead", ""], 45)
    undo(game, 1)
    assert (game.states(creatures), list(map(game.hit_points, creatures))) == (
        [""] * 3,
        [45, 9, 90],
    )
    assert game.item(cast["gadriel"], "Channel Divinity")["system"]["uses"]["spent"] == 0
    assert game.system(cast["lich"])["resources"]["legres"]["spent"] == 0


def test_the_gms_own_chart_is_still_played():
    """At level 3 a zombie needs 10, and flees for 1d6+2 rounds of ten seconds."""
    game, cast = opened("own_chart")
    zombies = cast["zombies"]
    undo(game, 1)
    assert game.states(zombies) == ["", ""]
    for roll, state in [(9, ""), (10, "turned")]:
        game.send("new_encounter")
        game.click(cast["gadriel"], roll, 7, 1, chosen=zombies)
        assert game.states(zombies) == [state] * 2
    assert game.seconds_left(zombies[0]) == [30]


def test_a_turning_by_the_gms_own_chart_is_overruled_and_its_servant_released():
    game, cast = opened("own_chart")
    zombies, skeleton = cast["zombies"], cast["skeleton"]
    assert (game.states(zombies), game.seconds_left(zombies[0])) == (["turned", "dead"], [30])
    press(game, "overrule", 1, zombies[1]).reply("unaffected")
    assert (game.states(zombies), game.system(zombies[1])["hp"]["value"]) == (["turned", ""], 9)
    assert side_and_owners(game, skeleton) == (FRIENDLY, ["player2"])
    release_all(game, "gm")
    assert (game.states([skeleton]), side_and_owners(game, skeleton)) == ([""], (HOSTILE, []))


def test_old_effects_gain_their_anchors_and_a_command_ends_with_a_deleted_cleric():
    game, _ = opened("d20")
    tokens = [uuid for uuid in game.world.documents if uuid.split(".")[-2] == "Token"]
    flags = [flag for token in tokens for flag in game.lastings(token)]
    assert all(flag["count"]["anchors"] for flag in flags if "count" in flag)
    for flag in flags:
        ends = [watch["actor"] for watch in flag.get("watches", []) if watch.get("or_deleted")]
        assert ends == ([flag["cleric"]] if flag["kind"] == "command" else [])


def undo_data(parts, number):
    [id] = (each["id"] for each in parts.values() if each.get("number") == number and "id" in each)
    return parts[f"archive {id}"]


def edit_flag(game, token, **edits):
    [effect], [flag] = game.effects(token), game.lastings(token)
    effect["flags"][ID]["lasting"] = json.dumps(flag | edits)


@pytest.mark.parametrize("has_played_earlier", [True, False])
def test_a_world_that_had_yet_to_choose_its_rules_is_still_asked(has_played_earlier):
    def edit(game, cast, parts):
        parts["head"] |= {"played_in_format": 2} if has_played_earlier else {}

    game, cast = opened("d20", edit)
    game.set_round(cast["combat"], 5)
    question = game.click(cast["good"]).question or {}
    assert (question.get("key") == "rules") == has_played_earlier


def test_a_servant_whose_turning_is_too_old_to_undo_is_known_by_its_flag():
    def forget_the_changes(game, cast, parts):
        undo_data(parts, 2)["changes"] = []

    game, cast = opened("own_chart", forget_the_changes)
    assert side_and_owners(game, cast["skeleton"]) == (FRIENDLY, ["player2"])
    release_all(game, "gm")
    assert game.sheet(cast["skeleton"])["ownership"] == {"player2": 0}


def test_what_a_player_had_written_into_a_servants_flag_counts_for_nothing():
    def forge(game, cast, parts):
        [flag] = game.lastings(cast["skeleton"])
        edit_flag(game, cast["skeleton"], service=flag["service"] | {"side": 1, "owners": {}})

    game, cast = opened("own_chart", forge)
    release_all(game, "gm")
    assert side_and_owners(game, cast["skeleton"]) == (HOSTILE, [])


@pytest.mark.parametrize(("conduct", "feet"), [("dash", 30), ("flee", 10)])
def test_an_old_flight_keeps_as_far_from_the_cleric_as_its_conduct_meant(conduct, feet):
    def edit(game, cast, parts):
        edit_flag(game, cast["zombies"][0], conduct=conduct)

    game, cast = opened("own_chart", edit)
    [flag] = game.lastings(cast["zombies"][0])
    assert Lasting.model_validate(flag).keep_away_feet == feet


@pytest.mark.parametrize("was_being_revised", [False, True])
def test_a_pinned_chart_that_cannot_be_read_now_gives_way_to_the_worlds(was_being_revised):
    def spoil_the_chart(game, cast, parts):
        data = undo_data(parts, 1)
        data["case"]["stage"]["chart"] = "grid = 'Level'"
        if was_being_revised:
            attempt = parts[f"attempts {data['changes'][0]['after']['attempt']}"]
            stage = attempt["stage"]
            attempt["stage"] = {"kind": "applying", "tab": "gone", "before": stage, "after": stage}
            parts["archive writing"] = {"changes": [], "revised": data}

    game, cast = opened("own_chart", spoil_the_chart)
    assert press(game, "overrule", 1, cast["zombies"][1]).reply("unaffected").answer["done"]
    assert game.states(cast["zombies"]) == ["turned", ""]


def test_a_pinned_chart_outlasts_the_worlds():
    game, cast = opened("own_chart")
    game.configure(chart="")
    assert press(game, "overrule", 1, cast["zombies"][1]).reply("unaffected").answer["done"]
