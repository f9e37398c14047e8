"""The record forgets what nothing needs, and nothing else."""

from collections import OrderedDict

import pytest

from standin import actors
from standin.table import id_of
from tests.foundry.game import Game
from tests.foundry.test_evil import EVIL, use
from turn_undead.foundry.record import sheets, upkeep


def numbers(attempts):
    return [each["number"] for each in attempts]


def undoable(game):
    return numbers(each for each in game.attempts("applied") if "changes" in each["stage"])


def with_attempts(game, changes, scene="crypt", **stage):
    """Store one finished attempt for each count of changes, and let upkeep see them."""
    parts = {}
    for number, count in enumerate(changes, start=len(game.record["attempts"]) + 1):
        parts[f"attempts {number}"] = {
            **{"id": str(number), "number": number, "order": number, "power": "turn"},
            **{"scene": scene, "token": "gadriel", "cleric": "Actor.gadriel"},
            "encounter": {"lapse": {"world_time": 0, "real_time": 0}, "over": True},
            "stage": {"kind": "applied", "gm_card": "card", "changes": count, **stage},
        }
    game.tab._store({"parts": parts, "summary": {}}, max(game.pages, default=0))
    game.upkeep()


def test_the_last_twenty_can_be_undone_and_the_twenty_before_them_are_still_known(game):
    with_attempts(game, [1] * 45)
    assert undoable(game) == list(range(26, 46))
    assert numbers(game.attempts("applied")) == list(range(6, 46))


def test_the_self_check_pushes_no_turning_out_of_undo(game):
    with_attempts(game, [1] * 20)
    with_attempts(game, [1], scene="selfCheck0000000")
    assert undoable(game) == list(range(1, 22))


def test_changes_are_kept_up_to_their_limit_besides_those_of_the_latest(game):
    with_attempts(game, [1, 1, 0, upkeep.MAX_CHANGES - 1, upkeep.MAX_CHANGES + 1])
    assert undoable(game) == [2, 3, 4, 5]


@pytest.mark.parametrize(
    ("clock", "stage", "is_kept"),
    [
        (1000, {"rests_until": 1001}, True),
        (1000, {"rests_until": 1000}, False),
        (1000, {"daily_uses": ["greater_turning"]}, True),
        (-1000, {}, False),
    ],
    ids=["resting", "rested", "spent for the day", "before the year 0"],
)
def test_an_old_turning_is_kept_while_its_cleric_has_to_wait(game, clock, stage, is_kept):
    game.world.time = clock
    with_attempts(game, [None], **stage)
    with_attempts(game, [None] * 20)
    assert (1 in numbers(game.attempts("applied"))) == is_kept


def test_an_old_turning_is_kept_while_a_flight_of_its_own_lasts_the_encounter(ose, monkeypatch):
    monkeypatch.setattr(upkeep, "MAX_UNDOABLE", 1)
    monkeypatch.setattr(upkeep, "MAX_SPENT", 1)
    zombies = ose.row(2, actors.ose_monster("Zombie"))
    for roll, zombie in [(12, zombies[0]), (2, zombies[1]), (2, zombies[1]), (12, zombies[1])]:
        ose.click(ose.cleric(actors.ose_cleric(level=1)), roll, 7, chosen=[zombie])
    assert numbers(ose.attempts("applied")) == [1, 3, 4]


def test_numbers_last_as_long_as_a_combat_or_a_flight_and_then_leave_nothing(game):
    cleric, ghouls = game.cleric(), game.row(1)
    combat = game.combat(cleric, *ghouls)
    game.turn(cleric, 6, 20)
    game.wait(7200)
    assert len(game.record["numberings"]) == 1
    game.end_combat(combat)
    assert game.record["numberings"] == {}

    game.turn(cleric, 6, 8, 10)
    game.send("new_encounter")
    assert len(game.record["numberings"]) == 1
    game.wait(600)
    assert game.record["numberings"] == {}


def test_an_encounter_that_ended_long_ago_does_not_end_todays_numbers(game):
    cleric, ghouls = game.cleric(), game.row(1)
    combat = game.combat(cleric, *ghouls)
    game.turn(cleric, 6, 20)
    game.end_combat(combat)
    game.send("drop", attempt=game.click(cleric, 6).answer["attempt"])
    game.click(cleric, unseen=ghouls)
    assert game.record["numberings"][id_of(game.scene)]["numbers"] == {ghouls[0]: 1}


def test_ten_moves_are_kept_and_a_trail_outlasts_its_flight(game):
    cleric, [ghoul] = game.cleric(), game.row(1)
    game.world.documents[game.scene]["width"] = 6000
    game.wall((0, 2), (120, 2)), game.wall((0, 3), (120, 3))
    game.turn(cleric, 6, 8, 10)
    for _ in range(11):
        game.send("flee")
    assert len(game.record["sendings"]) == 10
    game.wait(600)
    game.undo()
    assert (game.place_of(ghoul), game.record["tracks"]) == ((2, 2), {})


def test_a_move_is_remembered_for_as_long_as_anything_flees(monkeypatch):
    monkeypatch.setattr(upkeep, "MAX_UNDOABLE", 1)
    game = Game(system="D35E", system_version="3.1")
    cleric, [zombie] = (
        game.cleric(actors.d35e_cleric()),
        game.row(1, actors.d35e_monster(hit_dice=3)),
    )
    game.click(cleric, 15, 7)
    [skeleton] = game.row(1, actors.d35e_monster())
    use(game, game.cleric(EVIL, at=(1, 3)), "rebuke", 15, 7, chosen=[skeleton])
    game.combat(zombie)
    assert game.send("flee").answer["done"]
    assert "already" in game.send("flee").message


def test_a_second_copy_of_the_gms_card_is_deleted(game):
    cleric, _ = game.cleric(), game.row(1)
    game.turn(cleric, 6, 20)
    before = [card.id for card in game.cards()]
    game.create("ChatMessage", game.messages[-1] | {"_id": "copy000000000000"})
    game.upkeep()
    assert [card.id for card in game.cards()] == before


def test_only_the_latest_sheets_are_remembered(game, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_CREATURES", 2)
    monkeypatch.setattr(sheets, "_RECENT_FACTS", OrderedDict())
    for name in ("Ghoul", "Wight", "Lich"):
        game.row(1, actors.dnd5e_monster(name))
    game.send("facts", tokens=["none"])
    assert [facts.name for facts in sheets._RECENT_FACTS.values()] == ["Wight", "Lich"]


def test_a_turning_stores_nothing_again_of_those_that_its_encounter_cannot_change(game):
    cleric, ghouls = game.cleric(), game.row(2)
    game.turn(cleric, 6, 8, 10, pick=ghouls[:1])
    game.send("drop", attempt=game.click(cleric, 6).answer["attempt"])
    earlier = game.record["attempts"]
    game.wait(60)
    game.turn(cleric, 6, 20, pick=ghouls[1:])
    assert len(game.record["attempts"]) == 3
    assert earlier.items() <= game.record["attempts"].items()
