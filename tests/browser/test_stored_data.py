"""The buttons on cards that format 1 posted still work, and its flights still end."""

import time

from playwright.sync_api import expect

from standin.seat import until
from tests.saved_worlds import saved_world


def test_the_pick_and_undo(set_table):
    world, cast = saved_world(1, "dnd5e", time.time())
    table, ghouls = set_table(world=world), cast["ghouls"]
    gm = table.join()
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
