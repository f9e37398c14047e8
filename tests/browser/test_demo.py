from playwright.sync_api import expect

from demo.practice import practice_table


def test_the_practice_table_can_be_played_from_both_seats(context):
    with practice_table() as address, context.new_page() as page:
        errors = []
        page.on("pageerror", errors.append)
        page.goto(address)
        expect(page.locator("output")).to_contain_text("Round 1 · Gadriel's turn")
        page.get_by_label("Rules").select_option("5e-2024")
        expect(page.locator("output")).to_contain_text("Round 1")
        gm, player = page.frame("gm"), page.frame("player")
        gm.evaluate("() => { standin.tray.loaded = [...Array(8).fill(1), 3]; }")

        page.get_by_role("button", name="Player").click()
        player.get_by_role("button", name="Turn Undead", exact=True).click()
        expect(player.locator(".chat-message").last).to_contain_text("Gadriel turns undead")
        page.get_by_role("button", name="GM").click()
        page.get_by_role("button", name="Next turn").click()
        gm.get_by_role("button", name="Move it").click()
        expect(gm.locator("polyline")).to_have_count(1)
        page.get_by_role("button", name="+1 min").click()
        expect(gm.locator(".token .status")).to_have_count(0)

        gm.locator(".token").first.drag_to(gm.locator("rect").first, force=True)
        gm.wait_for_function("canvas.tokens.placeables[0].document.y === 50")
        assert errors == []
