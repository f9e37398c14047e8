"""The practice table."""

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from demo.practice import practice_table


@pytest.fixture
def address():
    with practice_table() as running:
        yield running


def sit_down(page, address):
    errors = []
    page.on("pageerror", errors.append)
    page.goto(address)
    expect(page.locator("output")).to_contain_text("Round 1 · Gadriel's turn")
    return errors


def choose(page, label, value):
    page.get_by_label(label).select_option(value)
    expect(page.locator("output")).to_contain_text("Round")


def test_it_teaches_a_turning_from_both_seats(context, address):
    with context.new_page() as page:
        errors = sit_down(page, address)
        choose(page, "Rules", "5e-2024")
        gm, player, advice = page.frame("gm"), page.frame("player"), page.locator("#advice")
        gm.evaluate("() => { standin.tray.loaded = [...Array(9).fill(1), 4]; }")

        page.get_by_role("button", name="Player").click()
        expect(advice).to_contain_text("Click the skull")
        player.get_by_role("button", name="Turn Undead", exact=True).click()
        expect(player.locator(".chat-message").last).to_contain_text("Gadriel turns undead")
        page.get_by_role("button", name="Next turn").click()
        expect(advice).to_contain_text("The GM has something waiting")
        page.get_by_role("button", name="GM").click()
        expect(gm.get_by_role("button", name="Move it")).to_be_in_viewport()
        gm.get_by_role("button", name="Move it").click()
        expect(gm.locator("polyline")).to_have_count(1)

        choose(page, "Moving", "automatic")
        page.get_by_role("button", name="Next turn").click()
        expect(gm.locator("polyline")).to_have_count(2)
        page.get_by_role("button", name="+1 min").click()
        expect(gm.locator(".token .status")).to_have_count(0)

        gm.get_by_role("button", name="Self-check").click()
        expect(gm.locator("dialog")).to_contain_text("Everything that could be tried works")
        assert errors == []


def test_it_can_be_played_by_touch_on_a_tablet(context, address):
    with context.browser.new_context(
        viewport={"width": 768, "height": 1024}, has_touch=True
    ) as tablet:
        page = tablet.new_page()
        errors = sit_down(page, address)
        choose(page, "Rules", "d20")
        gm = page.frame("gm")
        gm.locator('.token[title="Evil priest"]').tap()
        gm.get_by_role("button", name="Turn Undead", exact=True).tap()
        expect(gm.locator("dialog")).to_be_in_viewport(ratio=1)
        gm.get_by_role("button", name="Bolster undead").tap()
        expect(gm.locator(".chat-message").last).to_be_in_viewport()
        gm.locator(".token").first.drag_to(gm.locator("rect").first, force=True)
        gm.wait_for_function("canvas.tokens.placeables[0].document.y === 50")
        assert (errors, page.evaluate("document.documentElement.scrollWidth")) == ([], 768)


def test_another_page_can_neither_sit_down_nor_reset_it(context, address):
    origin = address.partition("/demo")[0]
    with pytest.raises(InvalidStatus, match="403"):
        connect(
            f"{origin.replace('http', 'ws')}/socket?user=gm",
            origin="http://127.0.0.1:1",
            proxy=None,
        )
    for headers, status in (
        ({}, 403),
        ({"Referer": "http://127.0.0.1:1/"}, 403),
        ({"Referer": address}, 200),
    ):
        assert context.request.get(f"{origin}/reset/bx", headers=headers).status == status
