"""Taking an attempt back, and writes that fail half way."""

import pytest
from playwright.sync_api import expect

from tests.standin.table import GADRIEL_DICE, id_of, until


def gadriel(table):
    cleric, ghouls = table.cleric(), table.monsters(10)
    combat = table.combat(cleric, *ghouls)
    gm = table.join()
    gm.load_dice(*GADRIEL_DICE)
    return gm, cleric, ghouls, combat


def undo(gm, card=None):
    before = gm.cards.filter(has_text="taken back").count()
    (card or gm.cards).get_by_role("button", name="Undo").last.click()
    expect(gm.cards.filter(has_text="taken back")).not_to_have_count(before)
    gm.settle(0.05)


def hit_points(gm, token):
    return gm.run("return fromUuidSync(arg).actor.system.attributes.hp.value", token)


def test_undo_takes_everything_back_after_a_reload_and_only_once(either_table):
    table = either_table
    gm, cleric, ghouls, combat = gadriel(table)
    gm.turn(cleric)
    gm.reload()
    undo(gm)
    assert table.states(ghouls) == [""] * 10
    assert hit_points(gm, ghouls[5]) == 9
    assert not any(each["defeated"] for each in table.world.children(combat, "Combatant"))
    expect(gm.cards).to_contain_text(["taken back"] * 2)

    gm.load_dice(*GADRIEL_DICE)
    gm.click_turn(cleric)
    expect(gm.boxes).to_have_count(10)
    gm.confirm()
    before = table.snapshot()
    again = "await (await import('./modules/turn-undead/scripts/outcome.mjs')).undo({ message: arg })"
    gm.run(again, table.messages[0]["_id"])
    assert table.snapshot() == before


def test_two_gms_pressing_undo_together_undo_once(table):
    gm, cleric, ghouls, _ = gadriel(table)
    gm.turn(cleric)
    other = table.join("gm2")
    table.world.delay = 2
    for seat in (gm, other):
        seat.press("Undo")
    table.world.delay = 0
    until(lambda: table.states(ghouls) == [""] * 10)
    gm.settle(1)
    assert [write["action"] for write in table.world.writes].count("delete") == 6
    expect(gm.cards.first).not_to_contain_text("left alone")


@pytest.mark.parametrize("second_save", [8, 1], ids=["turned again", "destroyed"])
def test_undo_restores_an_earlier_flights_end(either_table, second_save):
    table = either_table
    cleric, [ghoul] = table.cleric(), table.monsters(1)
    gm = table.join()
    gm.load_dice(6, 8, 10, 6, second_save, 30)
    gm.turn(cleric)
    gm.click_turn(cleric)
    gm.box(ghoul).check()
    gm.confirm()
    undo(gm)
    assert (table.states([ghoul]), table.seconds_left(ghoul)) == (["turned"], [600])
    gm.advance(600)
    until(lambda: table.states([ghoul]) == [""])


def test_what_has_changed_since_is_left_alone_and_reported(table):
    gm, cleric, ghouls, combat = gadriel(table)
    for ghoul, name in ((ghouls[0], "Deleted"), (ghouls[1], "Again"), (ghouls[5], "Healed")):
        gm.update(ghoul, {"name": name})
    gm.turn(cleric)
    gm.delete(ghouls[0])
    gm.delete(combat)
    gm.update(table.actor_uuid(ghouls[5]), {"system.attributes.hp.value": 4})
    gm.load_dice(6, 8, 30)
    gm.click_turn(cleric)
    for ticked in gm.ticked():
        gm.box(ticked).uncheck()
    gm.box(ghouls[1]).check()
    gm.confirm()

    undo(gm, gm.cards.first)
    assert table.states(ghouls[1:]) == ["turned"] + [""] * 8
    assert table.seconds_left(ghouls[1]) == [1800]
    assert hit_points(gm, ghouls[5]) == 4
    expect(gm.cards.first).to_contain_text("left alone: Deleted, Again, Healed.")


@pytest.mark.parametrize("failure", ["effect", "veto", "combatant", "scene", "card"])
def test_a_write_that_fails_part_way_is_rolled_back_and_the_dice_are_kept(table, failure):
    gm, cleric, ghouls, _ = gadriel(table)
    table.world.refuse = {
        "effect": lambda write: id_of(ghouls[2]) in str(write.get("parent")),
        "veto": lambda write: False,
        "combatant": lambda write: write.get("kind") == "Combatant",
        "scene": lambda write: write.get("kind") == "Scene",
        "card": lambda write: write["action"] == "create" and write["data"].get("whisper") == [],
    }[failure]
    if failure == "veto":
        gm.run("Hooks.once('preUpdateActor', () => false)")
    gm.click_turn(cleric)
    gm.press("Turn them")
    gm.told("all were taken back")
    assert table.states(ghouls) == [""] * 10
    assert hit_points(gm, ghouls[5]) == 9
    expect(gm.cards).to_contain_text(["is choosing targets"])

    table.world.refuse = lambda write: False
    gm.turn(cleric)
    assert table.states(ghouls) == ["turned"] * 5 + ["dead"] + [""] * 4
    assert len(gm.rolled) == 3


def test_when_the_rollback_fails_too_the_card_says_what_is_left_and_undo_covers_it(table):
    gm, cleric, ghouls, _ = gadriel(table)
    gm.update(ghouls[0], {"name": "Stuck"})
    table.world.refuse = lambda write: (
        write.get("kind") == "Combatant"
        or (write["action"] == "delete" and id_of(ghouls[0]) in write["uuid"])
    )
    gm.click_turn(cleric)
    gm.press("Turn them")
    gm.told("Only part of the turning")
    assert table.states(ghouls) == ["turned"] + [""] * 9
    expect(gm.cards).to_contain_text(["Still changed: Stuck."])
    gm.press("Undo")
    gm.told("refused part of the undo")
    table.world.refuse = lambda write: False
    undo(gm)
    assert table.states(ghouls) == [""] * 10


def test_a_browser_that_closes_half_way_leaves_an_undo(table):
    gm, cleric, ghouls, _ = gadriel(table)
    gm.click_turn(cleric)
    assert gm.ticked()
    table.world.delay = 2
    gm.press("Turn them")
    until(lambda: any(table.states(ghouls)))
    table.world.delay = 0
    table.world.refuse = lambda write: write.get("kind") == "ChatMessage"
    gm.reload()
    gm.settle(2.2)
    table.world.refuse = lambda write: False
    expect(gm.cards).to_contain_text(["it was interrupted"])
    undo(gm)
    assert table.states(ghouls) == [""] * 10


@pytest.mark.parametrize("rules", ["save", "bx"])
def test_a_flight_brought_back_after_its_encounter_still_ends(table, rules):
    cleric, [ghoul] = table.cleric(), table.monsters(1)
    table.configure(rule_set=rules)
    gm = table.join()
    if rules == "save":
        gm.load_dice(6, 8, 10, 6, 1)
        gm.turn(cleric)
        gm.click_turn(cleric)
        gm.box(ghoul).check()
        gm.confirm()
    else:
        gm.turn_in_one_click(cleric)
        gm.update(table.actor_uuid(cleric), {"flags.turn-undead.overrides.level": 9})
        gm.turn_in_one_click(cleric)
    assert table.states([ghoul]) == ["dead"]
    gm.press("New encounter")
    gm.told("has begun")
    undo(gm)
    if rules == "save":
        assert table.seconds_left(ghoul) == [600]
        gm.advance(600)
    until(lambda: table.states([ghoul]) == [""])
