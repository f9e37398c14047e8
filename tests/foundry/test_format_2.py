"""What format 2 stored opens whole."""

import json
from contextlib import contextmanager

import pytest

from standin import actors
from standin.table import ID, JOURNAL, id_of
from tests.foundry.game import Game
from tests.saved_worlds import saved_world
from tests.texts import said
from turn_undead.rules.catalogue import catalogue
from turn_undead.rules.phrases import say


@contextmanager
def edited(name):
    """A saved world that has yet to be opened, and its record, which can be changed first."""
    world, cast = saved_world(2, name, now=1_800_000_000)
    game = Game(world)
    page = world.documents[f"{JOURNAL}.JournalEntryPage.{max(game.pages):016}"]["flags"][ID]
    record = json.loads(page["record"])
    yield game, cast, record
    page["record"] = json.dumps(record)
    game.upkeep()


def opened(name):
    with edited(name) as (game, cast, _):
        return game, cast


def numbered(record, number):
    return next(each for each in record["attempts"].values() if each["number"] == number)


def backwards(changes):
    return [each | {"before": each.get("after"), "after": each.get("before")} for each in changes]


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


@pytest.mark.parametrize(
    ("system", "cleric", "monster"),
    [
        ("ars", actors.ars_cleric(), actors.ars_monster()),
        ("D35E", actors.d35e_cleric(), actors.d35e_monster()),
    ],
)
@pytest.mark.parametrize("has_played", [True, False])
def test_a_world_that_played_a_newly_read_system_under_automatic_is_asked_once(
    system, cleric, monster, has_played
):
    game = Game(system=system)
    game.world.add("JournalEntry", {"_id": "turnUndeadRecord"})
    page = {"record": json.dumps({"version": 2} | ({"count": 1} if has_played else {}))}
    game.world.add("JournalEntryPage", {"_id": f"{1:016}", "flags": {ID: page}}, JOURNAL)
    cleric, _ = game.cleric(cleric), game.row(1, monster)
    play = game.click(cleric)
    assert (play.question is not None) == has_played
    if has_played:
        assert play.reply("choose").answer["done"]
        assert game.send("new_encounter").answer["done"]
        assert game.click(cleric).question is None


def test_an_old_turning_can_be_undone_but_not_overruled():
    game, cast = opened("ose")
    [attempt] = game.attempts("applied")
    play = game.send("overrule", attempt=attempt["id"], tokens=[id_of(cast["skeleton"])])
    assert play.message == "That turning can be undone, but not changed."


def test_an_old_flight_keeps_the_terms_of_its_rule_set():
    game, cast = opened("fifth_edition")
    [fiend], [wight] = (game.lastings(cast[name]) for name in ("fiend", "wight"))
    assert (fiend["pace"], fiend["keep_away_feet"], fiend["scene"]) == (2, 30, id_of(game.scene))
    assert ("follows_the_setting" in wight, len(wight["watches"])) == (False, 1)


def test_old_damage_comes_back_as_a_difference_and_its_card_is_the_one_that_is_rewritten():
    game, cast = opened("fifth_edition")
    cards = {message["_id"] for message in game.messages}
    game.set_hit_points(cast["wight"], 60)
    game.undo(2)
    assert game.hit_points(cast["wight"]) == 60 + 18
    assert {message["_id"] for message in game.messages} == cards


def test_the_turnings_keep_their_order_and_the_next_is_numbered_after_them():
    game, _ = opened("fifth_edition")
    game.click(game.cleric(at=(1, 5)), 20, by="gm", chosen=game.monsters(1, at=(2, 5)))
    applied = [(each["order"], each["number"]) for each in game.attempts("applied")]
    assert applied == [(1, 1), (2, 2), (3, 3), (4, 4)]


def test_a_turning_that_was_being_rolled_back_is_not_announced_and_keeps_its_dice():
    with edited("fifth_edition") as (game, cast, record):
        attempt = numbered(record, 3)
        attempt |= {"stage": "reverting", "pending": backwards(attempt["pending"])}
        announcements = {post["id"] for post in attempt["posts"]}
    ghouls = cast["ghouls"]
    assert (game.states(ghouls), list(map(game.hit_points, ghouls))) == (["", ""], [30, 30])
    assert announcements.isdisjoint(card.id for card in game.cards())
    assert "Other has an unfinished attempt" in [card.title for card in game.cards()]
    assert game.click(cast["other"], by="gm", chosen=ghouls).answer["done"]
    assert (list(map(game.hit_points, ghouls)), game.rolled) == ([23, 23], [])


@pytest.mark.parametrize("is_refused", [False, True])
def test_an_undo_that_was_interrupted_is_finished_or_can_be_tried_again(is_refused):
    with edited("fifth_edition") as (game, cast, record):
        del record["attempts"][numbered(record, 3)["id"]]
        attempt = numbered(record, 2)
        attempt |= {"stage": "undoing", "tab": "gone", "pending": backwards(attempt["changes"])}
        game.world.refuse = lambda write: is_refused and write["action"] == "delete"
    if is_refused:
        [card] = [each for each in game.cards() if each.id == attempt["gm_card"]]
        assert card.notes == ["Still changed: Wight (2). Undo takes that back."]
        game.world.refuse = lambda write: False
        game.undo(2)
    assert (game.states([cast["wight"]]), game.hit_points(cast["wight"])) == ([""], 82)
    assert [each["number"] for each in game.attempts("undone")] == [2]


@pytest.mark.parametrize("stage", ["undone", "dropped"])
def test_a_closed_attempt_stays_closed(stage):
    with edited("ose") as (game, _, record):
        numbered(record, 1)["stage"] = stage
    assert (len(game.attempts(stage)), game.attempts("applied")) == (1, [])


def test_a_move_that_was_taken_back_is_offered_again_and_is_not_made_unasked():
    with edited("pool_and_saves") as (game, cast, record):
        ghoul = cast["ghouls"][0]
        record["moved"][id_of(ghoul)]["taken_back"] = True
        del record["move"]
    game.configure(fleeing="automatic")
    place = game.place_of(ghoul)
    order = [each["tokenId"] for each in game.world.turns(cast["combat"])]
    game.set_round(cast["combat"], 1, order.index(id_of(ghoul)))
    assert game.place_of(ghoul) == place
    assert game.send("flee").answer["done"]


def test_those_that_were_fleeing_get_their_card_at_once():
    game, _ = opened("pool_and_saves")
    [card] = [each for each in game.cards() if each.flag["state"] == "fleeing"]
    assert "Take the move back" in card.buttons


@pytest.mark.parametrize(("since", "after_undo"), [(70, 82), (0, 0)], ids=["healed", "killed"])
def test_old_damage_comes_back_neither_past_what_it_took_nor_to_the_dead(since, after_undo):
    game, cast = opened("fifth_edition")
    game.set_hit_points(cast["wight"], since)
    game.undo(2)
    assert game.hit_points(cast["wight"]) == after_undo


def test_a_linked_creatures_old_flight_keeps_its_scene_and_its_unlinked_cleric():
    with edited("ose") as (game, cast, _):
        [effect] = game.effects(cast["zombies"][0])
        effect["flags"][ID]["flight"]["cleric"] = "priest"
        [linked] = game.row(1, actors.ose_monster("Zombie"), actorLink=True)
        game.create("ActiveEffect", effect, game.actor_uuid(linked))
    [flight] = game.lastings(linked)
    assert (flight["scene"], flight["cleric"]) == (id_of(game.scene), f"{game.scene}.Token.priest")


def test_a_card_that_was_yet_to_be_posted_is_put_into_todays_words():
    details = [
        {"key": "Needed.T"},
        {"key": "Needed.D"},
        {"key": "Detail.minutes_kept", "args": {"minutes": 20}},
    ]
    with edited("fifth_edition") as (game, _, record):
        attempt = numbered(record, 3)
        public, for_the_gm = (each["card"] for each in attempt["posts"])
        public["title"] = {"key": "Card.to_no_effect", "args": {"name": "Other"}}
        [section] = for_the_gm["sections"]
        section["title"] = {"key": "RuleSet.bx"}
        section["rows"][0]["details"] = details
    [card] = [each for each in game.cards() if each.id == attempt["gm_card"]]
    assert game.public_card.title == "Other turns undead, and nothing seems to happen"
    assert card.sections[0]["title"] == catalogue()["bx"].title
    assert card.rows("working")[0]["details"] == said(
        [
            say("Needed.mark", mark="T"),
            say("Needed.mark", mark="D"),
            say("Detail.kept", length=say("Detail.minutes", minutes=20)),
        ]
    )
