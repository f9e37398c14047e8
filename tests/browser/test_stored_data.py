"""The buttons on cards of earlier formats still work, and a damaged record can be set aside."""

import time

from playwright.sync_api import expect

from standin.seat import until
from standin.table import JOURNAL
from tests.saved_worlds import saved_world


def test_the_pick_and_undo(set_table):
    world, cast = saved_world(1, "dnd5e", time.time())
    table, ghouls = set_table(world=world), cast["ghouls"]
    table.configure(rule_set="save")
    [earlier_card] = [each for each in table.messages if '"finish"' in each["content"]]
    gm = table.join()
    # The upgrade posts a new waiting card, and the next step withdraws the earlier one.
    expect(gm.page.locator(f'[id="{earlier_card["_id"]}"]')).to_have_count(0)
    gm.settle()
    gm.load_dice(*[20] * 5)
    gm.page.locator('[data-turn-undead="finish"]').click()
    assert gm.ticked()
    assert gm.stats(gm.dialog)["Pool (HD)"] == "11"
    gm.press("Close Window")

    for taken_back in (1, 2):
        gm.press("Undo")
        expect(gm.cards.filter(has_text="This turning was taken back")).to_have_count(taken_back)
    assert (table.states(ghouls), list(map(table.hit_points, ghouls))) == ([""] * 5, [9] * 5)


def test_mark_as_undead(set_table):
    table = set_table(world=saved_world(1, "ose", time.time())[0])
    gm = table.join()
    gm.page.locator('[data-turn-undead="mark_undead"]').dispatch_event("click")
    expect(gm.notifications).to_contain_text(["Saved for"])


def test_a_timed_flight_ends_before_any_python_has_run(set_table):
    world, cast = saved_world(1, "dnd5e", time.time())
    table = set_table(world=world)
    gm = table.join(code="")
    assert table.states(cast["ghouls"])[0] == "turned"
    gm.advance(1600 - world.time)
    until(lambda: table.states(cast["ghouls"])[0] == "")


def test_a_format_2_world_opens_and_its_cards_take_back_a_move_and_a_turning(set_table):
    world, cast = saved_world(2, "pool_and_saves", time.time())
    table, ghouls = set_table(world=world), cast["ghouls"]
    gm = table.join()
    until(lambda: table.attempts("applied") and "kind" in table.lastings(ghouls[0])[0])
    gm.settle()
    assert table.seconds_left(ghouls[0]) == [600]
    gm.run("await api.takeBackMove()")
    gm.run("api.undo()")
    gm.dialog.get_by_role("button", name="Undo").click()
    gm.told("has been taken back")
    assert (table.states(ghouls), table.place_of(ghouls[0])) == ([""] * 4, (4, 2))


def test_a_damaged_record_is_set_aside_and_a_deleted_one_is_told_of(table):
    cleric, ghouls = table.cleric(), table.row(1)
    gm = table.join()
    gm.load_dice(6, 8, 10)
    gm.turn(cleric)
    latest = f"{JOURNAL}.JournalEntryPage.{max(table.pages):016}"
    gm.update(latest, {"flags.turn-undead.record": "{ oops"})
    gm.press("Send them fleeing")
    gm.press("Set it aside and go on")
    expect(gm.cards.last).to_contain_text("ran 30 ft")
    assert latest in table.world.documents
    gm.delete(JOURNAL)
    gm.told("The turned stay turned")
    assert (gm.run("return api.sendFleeing()"), table.states(ghouls)) == (True, ["turned"])


def test_the_records_pages_do_not_pile_up_and_read_the_same_after_a_reload(table):
    table.configure(rule_set="5e-2014")
    cleric, _ = table.cleric(), table.row(1)
    gm = table.join()
    gm.load_dice(*[1] * 60)
    gm.run(
        "for (let n = 0; n < 60; n++) {"
        "await api.turn(fromUuidSync(arg)); await api.sendFleeing(); await api.takeBackMove(); }",
        cleric,
    )
    gm.reload()
    assert (len(table.record["attempts"]), len(table.record["archive"])) == (40, 20)
    assert len(table.pages) <= 2 * 40
    gm.press("Undo")
    gm.told("Turning 60 has been taken back")
