"""Take the manual's pictures at the practice table: python3 run.py pictures"""

from pathlib import Path

from playwright.sync_api import expect

from demo.practice import practice_table
from standin.seat import chromium

FOLDER = Path(__file__).parents[1] / "docs"
DICE = [17, 9, 8, 7, 3, 12, 18, 10, 11, 21, 18, 26, 17, 25, 12]
"""The pool, the saves and the minutes."""

with practice_table() as address, chromium() as browser:
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.goto(address)
    expect(page.locator("output")).to_contain_text("Round 1")
    gm, player = page.frame("gm"), page.frame("player")
    gm.evaluate("(dice) => { standin.tray.loaded = dice; }", DICE)
    gm.get_by_role("button", name="Turn Undead", exact=True).click()
    gm.locator("dialog").screenshot(path=FOLDER / "picker.png")
    gm.get_by_role("button", name="Turn them").click()
    gm.get_by_role("button", name="Send them fleeing").click()
    expect(gm.get_by_role("button", name="Take the move back")).to_be_visible()
    gm.evaluate(
        "canvas.tokens.hud.element.remove(), Promise.all(document.getAnimations().map((each) => each.finished))"
    )
    gm.evaluate("document.querySelector('#chat').scrollTop = 0")
    page.screenshot(path=FOLDER / "table.png")
