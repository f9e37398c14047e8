"""What the module is told: the order of a turning's steps, and when to wake Python."""

import json

import pytest

from standin import actors
from standin.table import id_of
from tests.foundry.game import Game
from tests.foundry.tab import Tab
from turn_undead.foundry.record import rehearsal

NOTHING_GOING_ON = {"open": {}, "unfinished": False, "encounter": False, "deadline": None}
LICH = actors.dnd5e_monster("Lich", legendary=3)


def watched(game):
    """A list to which each of Python's steps is added from now on."""
    steps, call = [], game.call

    def watch(request):
        steps.append(call(request))
        return steps[-1]

    game.call = watch
    return steps


def summary(game):
    return json.loads(game.pages[max(game.pages)])["summary"]


def test_a_turning_takes_the_six_calls_of_the_architecture(game):
    cleric, _ = game.cleric(), game.row(1)
    steps = watched(game)
    game.turn(cleric, 6, 8, 10)
    parts = ("throw", "store", "writes", "closing", "answer")
    assert [[part for part in parts if part in step] for step in steps] == [
        ["throw"],
        ["store", "answer"],
        ["throw"],
        ["throw"],
        ["store", "writes"],
        ["closing", "answer"],
    ]
    assert [request["scene"] is None for request in game.requests] == [False] * 5 + [True]


def test_the_dead_marker_goes_out_first_and_only_values_are_written_quietly(game):
    cleric, _ = game.cleric(), game.row(2)
    steps = watched(game)
    game.turn(cleric, 6, 8, 1, 10)
    writes = steps[-2]["writes"]
    assert [(each["slot"]["kind"], each.get("options"), "later" in each) for each in writes] == [
        ("status", None, False),
        ("lasting", None, False),
        ("value", {"concentrationCheck": False}, False),
        ("flag", None, False),
    ]


def test_a_tab_waits_between_its_looks_at_another_tabs_writes(game):
    game.configure(rule_set="bx")
    cleric, _ = game.cleric(), game.row(1)
    game.start(cleric).run(until="stored")
    steps = watched(game)
    game.event("upkeep", tab=Tab(game)).step()
    assert steps[0]["wait"] is True


def test_a_tab_that_has_been_taken_over_from_does_not_judge_the_writes(game):
    game.configure(rule_set="bx")
    cleric, ghouls = game.cleric(), game.row(1)
    game.load_dice(12, 12)
    game.refusals = [True]
    slow = game.start(cleric).run(until="writing")
    game.event("upkeep", tab=Tab(game)).run(until="stored")
    assert (slow.run().answer, game.states(ghouls)) == ({"done": True}, ["turned"])


def test_an_event_whose_writes_another_tab_has_finished_gets_its_scene_again(game):
    cleric, _ = game.cleric(), game.row(1)
    offer = game.click(cleric, 6, 8, 10)
    offer.again(pick=offer.picker["suggested"]).run(until="stored").tab.close()
    game.tab = Tab(game)
    ending = game.event("new_encounter").run(until="writing")
    game.event("upkeep", tab=Tab(game)).run()
    assert ending.run().answer["done"]


def test_the_summary_follows_an_attempt_from_its_pool_to_the_end_of_its_encounter(game):
    cleric, [lich] = game.cleric(), game.row(1, LICH)
    offer = game.click(cleric, 6, 8, 10)
    attempt = offer.answer["attempt"]
    deadline = {"world_time": game.world.time + 3600, "real_time": game.now + 12 * 3600}
    going_on = NOTHING_GOING_ON | {"encounter": True}
    assert summary(game) == going_on | {"open": {attempt: "picking"}, "deadline": deadline}
    assert game.gm_card.stats == {"Pool (HD)": 6}
    play = offer.confirm()
    assert (summary(game)["open"], game.gm_card.stats) == ({attempt: "legendary"}, {})
    play.fill_in("continue", **{id_of(lich): "keep"}).run(until="writing")
    assert summary(game) == going_on | {"unfinished": True}
    play.run()
    assert summary(game) == going_on
    game.send("flee")
    moving = game.event("flee").run(until="stored")
    assert summary(game) == going_on | {"unfinished": True}
    moving.run()
    assert summary(game) == going_on
    game.send("new_encounter")
    assert summary(game) == NOTHING_GOING_ON
    game.click(cleric, 6, chosen=game.row(1))
    assert summary(game)["encounter"]
    game.send("drop", attempt=game.attempts("open")[0]["id"])
    assert summary(game) == NOTHING_GOING_ON


def test_the_deadline_is_that_of_the_first_pool_to_lapse_outside_combat(game):
    def roll_a_pool(in_combat):
        scene = game.world.add("Scene", {"name": "Cellar"})
        cleric, _ = game.cleric(scene=scene), game.monsters(1, scene=scene)
        if in_combat:
            game.combat(cleric)
        game.click(cleric, 6)
        game.wait(world=60, real=60)

    roll_a_pool(in_combat=True)
    assert summary(game)["deadline"] is None
    deadline = {"world_time": game.world.time + 3600, "real_time": game.now + 12 * 3600}
    for _ in range(2):
        roll_a_pool(in_combat=False)
    assert summary(game)["deadline"] == deadline


@pytest.mark.parametrize("outcome", rehearsal.REHEARSALS)
@pytest.mark.parametrize("die", [min, max])
def test_each_rehearsal_is_sure_of_its_outcome_and_asks_for_no_physical_dice(outcome, die):
    game = Game()
    game.configure(range=1)
    game.fate = lambda rolled, index: die(1, rolled["faces"])
    facts = dict(rehearsal.REHEARSALS[outcome])
    power = facts.pop("power")
    scene = game.world.add("Scene", {"_id": "selfCheck0000000", "name": "Scratch"})
    priest = game.cleric(owner=None, scene=scene, **facts)
    skeletons = game.monsters(1, actors.dnd5e_monster("Skeleton", "1d8"), scene=scene)
    steps = watched(game)
    game.click(priest, by="gm", fields={"power": power})
    assert game.states(skeletons) == ["dead" if outcome == "destroyed" else outcome]
    assert {step["throw"]["by_hand"] for step in steps if "throw" in step} == {False}
    assert (game.messages, game.turned) == ([], [])
    game.send("upkeep", scene=id_of(scene))
    assert (game.record["attempts"], "count" in game.parts.get("head", {})) == ({}, False)


def test_only_a_refusal_of_one_who_is_no_cleric_lets_the_sheets_own_feature_go_ahead(game):
    cleric, fighter = game.cleric(), game.cleric(actors.dnd5e_cleric(level=0, other_levels=3))
    answers = [game.click(each).answer for each in (cleric, fighter)]
    assert [(each["done"], "cannot_act" in each) for each in answers] == [
        (False, False),
        (False, True),
    ]
