"""A record that is damaged, deleted or from a later version."""

import json

import pytest

from standin.table import ID, JOURNAL
from turn_undead.foundry.record.attempt import Attempt


def spoil(game, text):
    page = game.world.documents[f"{JOURNAL}.JournalEntryPage.{max(game.pages):016}"]
    page["flags"][ID]["record"] = text(page["flags"][ID]["record"])


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:50],
        lambda text: text.replace('"applied"', '"appled"'),
        lambda text: text.replace('"keep": []', '"keep": [77]'),
        lambda text: json.dumps({"version": 2, "attempts": [1]}),
    ],
    ids=["cut short", "edited", "a page is missing", "older and edited"],
)
def test_a_damaged_record_can_be_set_aside_and_the_flights_go_on(game, damage):
    cleric, ghouls = game.cleric(), game.row(2)
    game.turn(cleric, 6, 8, 10, pick=ghouls[:1])
    spoil(game, damage)
    damaged = game.pages
    assert "damaged" in game.upkeep().message
    assert "damaged" in game.click(cleric).reply("leave_it").message
    assert "picker" in game.click(cleric).reply("set_aside").answer
    assert (game.send("flee").answer["done"], damaged.items() <= game.pages.items()) == (True, True)


def test_flights_outlive_the_journal_entry(game):
    game.configure(rule_set="bx")
    cleric, ghouls = game.cleric(), game.row(1)
    game.turn(cleric, 7, 7)
    game.delete(JOURNAL)
    game.wait(60)
    assert (game.states(ghouls), game.send("flee").answer["done"]) == (["turned"], True)
    game.send("new_encounter")
    assert game.states(ghouls) == [""]


def test_a_record_from_a_later_version_is_refused_and_left_alone(game):
    cleric, _ = game.cleric(), game.row(1)
    game.turn(cleric)
    spoil(game, lambda text: text.replace('"version": 4', '"version": 5', 1))
    before = game.pages
    assert "newer version" in game.click(cleric).message
    assert game.pages == before


def test_a_new_world_has_no_record_until_there_is_something_to_keep(game):
    game.upkeep()
    game.send("welcome")
    assert game.pages == {}


def test_an_effect_from_a_later_version_is_left_alone(game):
    cleric, [ghoul] = game.cleric(), game.row(1)
    game.turn(cleric, 6, 8, 10)
    [effect], [flag] = game.effects(ghoul), game.lastings(ghoul)
    for edit in ({"version": 5}, {"kind": "banishing"}):
        effect["flags"][ID]["lasting"] = json.dumps(flag | edit)
        assert game.send("upkeep").answer["done"]
        assert game.lastings(ghoul) == [flag | edit]


def test_an_effect_that_comes_back_after_its_turning_was_undone_is_taken_off(game):
    cleric, [ghoul] = game.cleric(), game.row(1)
    game.turn(cleric, 6, 8, 10)
    [effect] = game.effects(ghoul)
    game.undo()
    game.create("ActiveEffect", effect, game.actor_uuid(ghoul))
    game.upkeep()
    assert game.states([ghoul]) == [""]


def test_damaged_undo_data_is_found_when_it_is_needed(game):
    cleric, ghouls = game.cleric(), game.row(1)
    game.turn(cleric, 6, 8, 10)
    spoil(game, lambda text: text.replace('"slot"', '"spot"'))
    assert (game.undo().question["key"], game.states(ghouls)) == ("damaged", ["turned"])


def test_an_attempt_remembers_its_last_ten_clicks_once_each(game):
    cleric, _ = game.cleric(), game.row(1)
    game.click(cleric, 6)
    attempt = Attempt.model_validate(game.attempts("open")[0])
    for click in "abcdefghijkk":
        attempt.note_click(click)
    assert attempt.clicks == list("bcdefghijk")
