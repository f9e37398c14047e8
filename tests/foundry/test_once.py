"""One click is applied at most once, and a die is rolled once, whatever interrupts them."""

import copy

import pytest

from standin import actors
from standin.table import GADRIEL_DICE, id_of
from tests.foundry.game import Game
from tests.foundry.tab import Tab
from turn_undead.foundry.record import upkeep, writing
from turn_undead.foundry.record.call import PATIENCE

RESULT = ["turned"] * 5 + ["dead"] + [""] * 4
LICH = actors.dnd5e_monster("Lich", legendary=3)


def pauses_in(play):
    count = 0
    while play.answer is None:
        play.step()
        count += 1
    return count


def one_click_turning():
    game = Game(system="ose")
    cleric, zombies = game.cleric(actors.ose_cleric()), game.row(4, actors.ose_monster("Zombie"))
    game.load_dice(*[7, 4] * 3)
    return game, game.start(cleric), zombies


@pytest.mark.parametrize("closes", [True, False], ids=["closes", "freezes"])
@pytest.mark.parametrize("steps", range(pauses_in(one_click_turning()[1])))
def test_a_tab_that_stops_at_any_point_of_a_one_click_turning_leaves_one_turning(steps, closes):
    game, play, zombies = one_click_turning()
    for _ in range(steps):
        play.step()
    # A frozen tab has sent all of its writes or none.
    while not closes and play.paused_at == "writing":
        play.step()
    if closes:
        play.tab.close()
    assert play.again(Tab(game, "gm2")).run().answer == {"done": True}
    if not closes:
        assert play.run().answer == {"done": True}
    assert game.states(zombies) == ["turned", "turned", "", ""]
    assert [card.title[:19] for card in game.cards()] == [
        "Gadriel turns undea",
        "For the GM: turning",
    ]


def test_the_next_gms_tab_finishes_an_interrupted_turning_unasked(game):
    cleric, ghouls = game.cleric(), game.row(10)
    offer = game.click(cleric, *GADRIEL_DICE)
    offer.again(pick=offer.picker["suggested"]).run(until="writing")
    game.tab.close()
    game.tab = Tab(game)
    game.upkeep()
    assert (game.states(ghouls), len(game.rolled), len(game.turned)) == (RESULT, 3, 1)
    assert ["Undo" in card.buttons for card in game.cards()] == [False, True]


def test_a_new_click_on_an_interrupted_turning_finishes_it_and_starts_no_other():
    game, play, zombies = one_click_turning()
    play.run(until="writing").tab.close()
    cleric = f"{game.scene}.Token.{play.event['token']}"
    assert game.click(cleric, tab=Tab(game)).answer == {"done": True}
    assert (game.states(zombies), game.rolled) == (["turned", "turned", "", ""], ["2d6 + 2d6"])


@pytest.mark.parametrize("second_answer", ["spend", "keep"])
def test_two_gms_answering_one_question_roll_once_and_apply_the_first_answer(game, second_answer):
    cleric, [lich] = game.cleric(), game.row(1, LICH)
    first = game.turn(cleric, 6, 8, 10)
    second = game.click(cleric, by="gm2", tab=Tab(game, "gm2"))
    assert second.question == first.question
    second.reply(**{id_of(lich): second_answer})
    assert first.reply(**{id_of(lich): "keep" if second_answer == "spend" else "spend"}).answer == {
        "done": True
    }
    assert game.states([lich]) == ["" if second_answer == "spend" else "turned"]
    assert (game.rolled.count("1d20"), len(game.turned)) == (1, 1)
    assert "Undo" in game.gm_card.buttons
    assert len(game.cards()) == 2


@pytest.mark.parametrize("drop_first", [True, False])
def test_drop_and_confirm_together_give_one_or_the_other(game, drop_first):
    cleric, ghouls = game.cleric(), game.row(1)
    offer = game.click(cleric, 6, 8, 10)
    confirming = offer.again(pick=offer.picker["suggested"]).run(
        until="python" if drop_first else "stored"
    )
    dropping = game.event("drop", tab=Tab(game), attempt=offer.answer["attempt"])
    if drop_first:
        assert dropping.run().answer["done"]
        assert ("was dropped" in confirming.run().message, confirming.answer["done"]) == (
            True,
            False,
        )
        assert (game.states(ghouls), game.cards()) == ([""], [])
    else:
        dropping.step()
        assert confirming.run().answer["done"]
        assert "Use Undo" in dropping.run().message
        assert (game.states(ghouls), "Undo" in game.gm_card.buttons) == (["turned"], True)


def test_saves_are_not_rolled_again_after_a_reload_at_a_question(game):
    cleric, [lich] = game.cleric(), game.row(1, LICH)
    game.turn(cleric, 6, 8).tab.close()
    assert game.gm_card.buttons == ["Answer", "Drop the attempt"]
    game.update(game.actor_uuid(lich), {"flags.turn-undead.overrides.advantage": True})
    again = game.click(cleric, 10, by="gm", tab=Tab(game))
    again.reply(**{id_of(lich): "keep"})
    assert (game.rolled, game.states([lich])) == (["6d6", "1d20", "6d6"], ["turned"])


def test_closing_a_question_keeps_the_dice_and_says_so(game):
    cleric, _ = game.cleric(), game.row(1, LICH)
    assert not game.turn(cleric, 6, 8).reply(None).answer["done"]
    assert "closed the question" in game.gm_card.notes[0]
    assert game.gm_card.title == "Gadriel has an unfinished attempt"
    assert game.click(cleric).question["key"] == "legendary"
    assert game.rolled == ["6d6", "1d20"]


@pytest.mark.parametrize(
    "event", ["chat cleared", "level gained", "rule set changed", "a night in combat"]
)
def test_a_waiting_pool_is_not_rolled_again(game, event):
    cleric, ghouls = game.cleric(), game.row(1)
    game.click(cleric, 7)
    if event == "chat cleared":
        game.clear_chat()
    elif event == "level gained":
        game.update(game.actor_uuid(cleric), {"flags.turn-undead.overrides.level": 9})
    elif event == "rule set changed":
        game.configure(rule_set="bx")
    else:
        game.combat(cleric, *ghouls)
        game.now += 24 * 3600
    assert (game.click(cleric).picker["pool"], game.rolled) == (7, ["6d6"])
    assert [card.title for card in game.cards()] == ["Gadriel is choosing targets"]


@pytest.mark.parametrize("noticed", [True, False], ids=["seen to start", "not seen to start"])
def test_a_pool_rolled_before_a_combat_ends_with_it(game, noticed):
    cleric, ghouls = game.cleric(), game.row(1)
    game.click(cleric, 7)
    combat = game.combat(cleric, *ghouls)
    if noticed:
        game.upkeep()
    game.end_combat(combat)
    assert game.cards() == []
    assert game.click(cleric, 30).picker["pool"] == 30


@pytest.mark.parametrize("failure", ["effect", "combatant", "hit points"])
@pytest.mark.parametrize("new_encounter", [False, True])
def test_a_failed_write_rolls_back_and_the_dice_last_as_long_as_the_encounter(
    game, failure, new_encounter
):
    cleric, ghouls = game.cleric(), game.row(10)
    game.combat(cleric, *ghouls)
    game.world.refuse = {
        "effect": lambda write: id_of(ghouls[2]) in str(write.get("parent")),
        "combatant": lambda write: write["kind"] == "Combatant",
        "hit points": lambda write: "system.attributes.hp.value" in write.get("data", {}),
    }[failure]
    assert "all were taken back" in game.turn(cleric, *GADRIEL_DICE).message
    assert (game.states(ghouls), game.hit_points(ghouls[5]), game.cards("player")) == (
        [""] * 10,
        9,
        [],
    )

    game.world.refuse = lambda write: False
    if new_encounter:
        game.send("new_encounter")
        assert game.click(cleric, 9).picker["pool"] == 9
    else:
        assert game.click(cleric).answer["done"]
        assert (game.states(ghouls), len(game.rolled)) == (RESULT, 3)


def test_when_the_rollback_fails_too_the_card_says_what_is_left_and_undo_covers_it(game):
    cleric, ghouls = game.cleric(), game.row(10)
    game.combat(cleric, *ghouls)
    game.world.refuse = lambda write: (
        write["kind"] == "Combatant"
        or (write["action"] == "delete" and id_of(ghouls[0]) in write["uuid"])
    )
    assert "Only part" in game.turn(cleric, *GADRIEL_DICE).message
    assert game.gm_card.notes == ["Still changed: Ghoul (1). Undo takes that back."]
    assert "refused part of the undo" in game.undo().message
    game.world.refuse = lambda write: False
    assert game.undo().answer["done"]
    assert game.states(ghouls) == [""] * 10


def test_a_refused_card_leaves_the_turning(game):
    cleric, ghouls = game.cleric(), game.row(1)
    game.world.refuse = lambda write: write["kind"] == "ChatMessage"
    assert game.turn(cleric, 6, 8, 10).answer["done"]
    assert game.states(ghouls) == ["turned"]


def test_a_gms_look_at_a_players_pool_leaves_it_the_players(game):
    cleric, ghouls = game.cleric(), game.row(1)
    offer = game.click(cleric, 6, 8, 10)
    assert game.click(cleric, by="gm", mode="self").picker["pool"] == 6
    assert offer.confirm().answer["done"]
    assert (game.states(ghouls), len(game.cards("player2"))) == (["turned"], 1)


@pytest.mark.parametrize("gone", ["cleric", "target", "scene"])
def test_something_deleted_while_a_question_is_open_gets_a_plain_message(game, gone):
    cleric, [lich] = game.cleric(), game.row(1, LICH)
    play = game.turn(cleric, 6, 8)
    game.delete({"cleric": cleric, "target": lich, "scene": game.scene}[gone])
    assert {"cleric": "has been deleted", "target": "nobody in sight", "scene": "has been deleted"}[
        gone
    ] in play.reply().message


def test_the_gms_result_is_next_to_the_public_one(game):
    cleric, _ = game.cleric(), game.row(1)
    offer = game.click(cleric, 6, 8, 10)
    game.create("ChatMessage", {"author": "player2", "content": "Hurry up"})
    offer.confirm()
    chatter, *cards = game.messages[-3:]
    assert (chatter["content"], [each["_id"] for each in cards]) == (
        "Hurry up",
        [card.id for card in game.cards()],
    )


def test_storage_grows_in_step_with_the_attempts_and_old_ones_are_pruned(game):
    cleric, ghouls = game.cleric(), game.row(3)
    sizes = []
    for number in range(60):
        game.turn(cleric, 6, 8, 8, 8, 10, 10, 10, pick=ghouls)
        if number >= 10:
            game.send("new_encounter")
        sizes.append(len(str(game.record)))
    assert sizes[9] - sizes[5] == pytest.approx(sizes[5] - sizes[1], rel=0.02)
    assert sizes[59] == pytest.approx(sizes[45], rel=0.02)
    assert "too old" in game.undo(35).message


def test_a_frozen_tab_that_posts_its_card_after_an_undo_does_not_leave_it_standing(game):
    game.configure(rule_set="bx")
    cleric, ghouls = game.cleric(), game.row(2)
    game.upkeep()
    game.load_dice(12, 12)
    frozen = game.start(cleric, tab=Tab(game))
    while game.states(ghouls) != ["turned"] * 2:
        frozen.step()
    frozen.run(until="python")
    game.upkeep()
    game.undo()
    frozen.run()
    assert [card.title for card in game.cards()] == [
        "This turning was taken back",
        "Turning 1 was taken back",
    ]


def test_a_turning_too_large_to_see_through_is_refused_before_it_begins(game, monkeypatch):
    monkeypatch.setattr(writing, "MAX_CHANGES_AT_ONCE", 20)
    cleric, ghouls = game.cleric(actors.dnd5e_cleric(level=10)), game.row(30)
    assert "too many creatures" in game.turn(cleric, 60, *[10] * 60).message
    assert not any(game.states(ghouls))
    assert game.turn(cleric, pick=ghouls[:2]).answer["done"]
    assert (game.states(ghouls[:3]), len(game.rolled)) == (["turned", "turned", ""], 3)


def test_a_level_gained_after_the_first_roll_does_not_count(game):
    game.configure(rule_set="5e-2014")
    lich = actors.dnd5e_monster("Lich", legendary=1, cr=0.5)
    cleric, undead = game.cleric(actors.dnd5e_cleric(level=4)), game.row(1, lich)
    play = game.click(cleric, 1)
    # From level 5 a failure would destroy it.
    game.update(game.actor_uuid(cleric), {"flags.turn-undead.overrides.level": 5})
    play.reply(**{id_of(undead[0]): "keep"})
    assert (game.states(undead), game.gm_card.stats["Level"]) == (["turned"], 4)


def test_older_turnings_give_way_when_their_changes_are_too_many(game, monkeypatch):
    monkeypatch.setattr(upkeep, "MAX_CHANGES", 5)
    cleric = game.cleric()
    for _ in range(3):
        game.turn(cleric, 6, 8, 8, 8, 10, 10, 10, pick=game.row(3))
    assert [game.undo(number).answer["done"] for number in (1, 2, 3)] == [False, True, True]


def test_the_last_call_of_a_turning_can_be_lost_without_a_second_use_being_spent(game):
    game.configure(rule_set="5e-2014")
    cleric, _ = game.cleric(actors.dnd5e_cleric(uses=2)), game.row(1)
    play = game.start(cleric)
    while game.item(cleric, "Channel Divinity")["system"]["uses"]["spent"] == 0:
        play.step()
    assert game.click(cleric).answer == {"done": True}
    assert (game.item(cleric, "Channel Divinity")["system"]["uses"]["spent"], len(game.rolled)) == (
        1,
        1,
    )


@pytest.fixture
def short_memory(monkeypatch):
    monkeypatch.setattr(upkeep, "MAX_UNDOABLE", 2)
    monkeypatch.setattr(upkeep, "MAX_SPENT", 1)


@pytest.mark.usefixtures("short_memory")
def test_an_old_turning_is_forgotten_unless_its_immunity_still_holds(game):
    cleric, [boss, ghoul] = game.cleric(), game.row(2)
    game.turn(cleric, 6, 20, pick=[boss])
    for _ in range(4):
        game.turn(cleric, 6, 8, 10, pick=[ghoul])
    assert [each["number"] for each in game.attempts("applied")] == [1, 3, 4, 5]
    choices = game.send("history").question["inputs"][0]["choices"]
    assert [each["label"][:9] for each in choices] == ["Turning 5", "Turning 4"]
    assert "too old" in game.undo(3).message
    assert "too old" in game.send("undo", attempt="forgotten").message
    assert not game.can_pick(cleric, boss)


@pytest.mark.usefixtures("short_memory")
def test_a_failure_that_is_too_old_to_undo_still_makes_its_cleric_wait(game):
    game.configure(rule_set="basic-fantasy")
    cleric, other, _ = game.cleric(), game.cleric(at=(1, 3)), game.row(1)
    game.click(cleric, 1, 7)
    for _ in range(4):
        game.click(game.token(game.actor_uuid(other), disposition=1), 1, 7, by="gm")
    assert "cannot try again" in game.click(cleric).message


def test_a_revision_that_can_be_neither_made_nor_taken_back_is_covered_by_undo(game):
    cleric, ghouls = game.cleric(), game.row(2)
    game.combat(cleric, *ghouls)
    start = game.snapshot()
    game.turn(cleric, 6, 8, 20, 10)
    game.world.refuse = lambda write: write["kind"] == "Combatant" or write["action"] == "delete"
    [attempt] = game.attempts("applied")
    ruling = game.send("overrule", attempt=attempt["id"], tokens=[id_of(ghouls[1])])
    assert "Only part" in ruling.reply("destroyed").message
    assert not ruling.answer["done"]
    assert game.states(ghouls) == ["turned", "dead"]
    game.world.refuse = lambda write: False
    assert game.undo().answer["done"]
    assert game.snapshot() == start


def test_the_self_checks_turnings_are_quiet_and_leave_no_trace(game):
    cleric, _ = game.cleric(), game.row(1)
    game.turn(cleric, 6, 8, 10)
    before = (game.messages, game.turned[:], game.record["head"], game.attempts("applied"))
    scene = game.world.add("Scene", {"_id": "selfCheck0000000", "name": "Scratch"})
    priest = game.cleric(owner=None, scene=scene, level=9)
    for _ in range(2):
        skeletons = game.monsters(1, actors.dnd5e_monster("Skeleton", "1d8"), scene=scene)
        answer = game.click(priest, by="gm").answer
        assert game.states(skeletons) == ["dead"]
    assert game.send("undo", scene=id_of(scene), attempt=answer["attempt"]).answer["done"]
    assert game.states(skeletons) == [""]
    game.send("upkeep", scene=id_of(scene))
    assert (game.messages, game.turned, game.record["head"], game.attempts("applied")) == before


def test_a_refused_turning_leaves_a_card_from_which_it_can_be_finished(game):
    cleric, ghouls = game.cleric(), game.row(2)
    game.world.refuse = lambda write: write["kind"] == "ActiveEffect"
    assert not game.turn(cleric, 6, 8, 8, 10, 10).answer["done"]
    assert game.gm_card.title == "Gadriel has an unfinished attempt"
    game.world.refuse = lambda write: False
    assert game.click(cleric, unseen=ghouls[:1]).answer == {"done": True}
    assert game.states(ghouls) == ["", "turned"]


@pytest.mark.parametrize("closes", [True, False])
def test_only_a_tab_that_is_still_open_is_waited_for(closes):
    game, play, _ = one_click_turning()
    play.run(until="stored")
    if closes:
        play.tab.close()
    game.requests.clear()
    game.event("upkeep", tab=Tab(game)).run()
    waits = [each["given"].get("follow_up", {}).get("waits", 0) for each in game.requests]
    assert set(waits) == ({0} if closes else set(range(PATIENCE + 1)))


def test_a_click_cannot_name_an_attempt_that_is_unknown_or_another_clerics(game):
    cleric, other, _ = game.cleric(), game.cleric(at=(1, 3)), game.row(1)
    attempt = game.click(cleric, 6).answer["attempt"]
    for named in (attempt, "unknown"):
        assert "was dropped" in game.click(other, fields={"attempt": named}).message
    assert not game.send("drop", attempt="unknown").answer["done"]
    assert game.rolled == ["6d6"]


def test_a_waiting_attempt_follows_its_cleric_to_another_scene_and_is_picked_anew(game):
    cleric, _ = game.cleric(), game.row(1, LICH)
    game.turn(cleric, 7, 8).reply(None)
    cellar = game.world.add("Scene", {"name": "Cellar"})
    there = game.world.add("Token", game.world.documents[cleric], cellar)
    ghouls = game.monsters(4, scene=cellar)
    picker = game.click(there).picker
    assert (picker["pool"], len(picker["rows"])) == (7, len(ghouls))


def test_a_click_does_not_join_another_clerics_turning_that_it_overlapped(ose):
    first, second = (ose.cleric(actors.ose_cleric(), at=(1, row)) for row in (2, 3))
    zombies = ose.row(2, actors.ose_monster("Zombie"))
    late = ose.start(second, chosen=zombies[1:])
    ose.click(first, chosen=zombies[:1])
    late.run()
    assert ose.states(zombies) == ["turned", "turned"]


def test_a_click_joins_a_turning_that_was_finished_a_moment_after_it(ose):
    cleric, _ = ose.cleric(actors.ose_cleric()), ose.row(4, actors.ose_monster("Zombie"))
    first = ose.start(cleric).run(until="posted")
    late = ose.start(cleric)
    first.run()
    assert (late.run().answer, len(ose.attempts("applied"))) == ({"done": True}, 1)


def test_a_click_that_finishes_another_clerics_turning_then_makes_its_own(ose):
    first, second = (ose.cleric(actors.ose_cleric(), at=(1, row)) for row in (2, 3))
    zombies = ose.row(2, actors.ose_monster("Zombie"))
    ose.start(first, chosen=zombies[:1]).run(until="stored").tab.close()
    ose.click(second, chosen=zombies[1:], tab=Tab(ose))
    assert ose.states(zombies) == ["turned", "turned"]


def test_an_undo_that_is_stuck_keeps_only_what_still_stands(game):
    cleric, ghouls = game.cleric(), game.row(2)
    game.turn(cleric, 6, 8, 8, 10, 10)
    game.world.refuse = lambda write: id_of(ghouls[0]) in write.get("uuid", "")
    game.undo()
    [offered] = game.send("history").question["inputs"][0]["choices"]
    assert offered["hint"] == "It changed Ghoul (1)."


def test_a_result_that_reaches_the_chat_after_its_undo_is_rewritten(game):
    cleric, _ = game.cleric(), game.row(1)
    game.turn(cleric, 6, 8, 10)
    late = copy.deepcopy(game.messages[-1])
    game.undo()
    game.update(f"ChatMessage.{late['_id']}", {"flags": late["flags"]})
    assert "Undo" in game.gm_card.buttons
    game.upkeep()
    assert game.gm_card.title == "Turning 1 was taken back"
