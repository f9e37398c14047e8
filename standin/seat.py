"""Sitting at a stand-in table in a browser, with Playwright."""

import json
import os
import time
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from standin.table import Table, id_of

CODE = "0123456789abcdef0123456789abcdef"
"""The pairing code of the sidecars that these seats use."""
OTHER_HOST = "table.test"
"""A name for loopback that a browser treats as any other plain http site."""
WATCH_WORKERS = """
globalThis.workers = [];
globalThis.Worker = class extends Worker { constructor(...given) { super(...given); workers.push(this); } };
"""
expect.set_options(timeout=20_000)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=os.environ.get("TURN_UNDEAD_BROWSER"),
            args=[
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-gpu",
                "--no-proxy-server",
                f"--host-resolver-rules=MAP {OTHER_HOST} 127.0.0.1",
            ],
        )


def until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


class BrowserTable(Table):
    """`address` is the sidecar's. With none, GMs are not paired and rely on the built-in Python."""

    def __init__(self, server, context, address=None):
        super().__init__(server.world)
        self.server, self.context, self.address = server, context, address
        self.seats, self.errors, self.host = [], [], "127.0.0.1"

    def join(self, user="gm", code=None, address=None, wait=True):
        """By default, only the first GM is paired. It waits until that GM's Python is at work."""
        code = CODE if code is None and user == "gm" and self.address else code
        seat = Seat(self, user, {"code": code, "address": address or self.address} if code else {})
        if (
            wait
            and self.world.users[user]
            and address is None
            and (code == CODE or not self.address)
        ):
            self.wait_for_python(seat)
        return seat

    def join_and_watch_workers(self):
        """The GM's page then has them in `workers`."""
        gm = Seat(self, "gm", {}, WATCH_WORKERS)
        self.wait_for_python(gm)
        return gm

    def wait_for_python(self, seat):
        until(
            lambda: self.record is not None and "turn-undead.hint" in self.world.settings,
            seconds=60,
        )
        seat.settle()

    def leave(self):
        for seat in self.seats:
            seat.page.close()


class Seat:
    """One browser tab."""

    def __init__(self, table, user, client_settings, first_script=""):
        self.table, self.user, self._client_settings = table, user, client_settings
        self.page = table.context.new_page()
        self.page.set_default_timeout(20_000)
        # The stand-in keeps client settings by tab, so that one browser can play several.
        stored = {f"turn-undead.{key}": json.dumps(value) for key, value in client_settings.items()}
        self.page.add_init_script(
            f"if (!sessionStorage.length) Object.assign(sessionStorage, {json.dumps(stored)});{first_script}"
        )
        self.page.on(
            "pageerror", lambda error: table.errors.append(f"{user}: {error.stack or error}")
        )
        self.dialog = self.page.locator("dialog")
        self.boxes = self.dialog.get_by_role("checkbox")
        self.cards = self.page.locator(".chat-message")
        self.public_card = self.cards.filter(has_text=" turns undead").last
        self.gm_card = self.cards.filter(has_text="For the GM").last
        self.notifications = self.page.locator("#notifications li")
        table.seats.append(self)
        self.reload()

    def reload(self):
        server = self.table.server
        origin = server.origin.replace("127.0.0.1", self.table.host)
        self.page.goto(f"{origin}{server.prefix}/?user={self.user}")
        self.page.wait_for_function("globalThis.standin")

    def second_tab(self):
        return Seat(self.table, self.user, self._client_settings)

    def run(self, script, argument=None):
        """Run statements in the page, as a macro would. The argument is `arg`."""
        api = "const api = game.modules.get('turn-undead').api;"
        overdue = "new Promise((_, reject) => setTimeout(reject, 40_000, new Error('the script never ended')))"
        return self.page.evaluate(
            f"(arg) => Promise.race([(async () => {{ {api} {script} }})(), {overdue}])", argument
        )

    def update(self, uuid, data):
        self.run("await fromUuidSync(arg[0]).update(arg[1])", [uuid, data])

    def delete(self, uuid):
        self.run("await fromUuidSync(arg).delete()", uuid)

    def advance(self, seconds):
        self.run("await game.time.advance(arg)", seconds)

    def load_dice(self, *totals):
        self.run("standin.tray.loaded = arg", totals)

    @property
    def rolled(self):
        return self.run("return standin.tray.rolled")

    def token(self, uuid):
        return self.page.locator(f'.token[data-id="{id_of(uuid)}"]')

    def select(self, *tokens):
        for index, token in enumerate(tokens):
            self.token(token).dispatch_event("click", {"shiftKey": index > 0})

    def target(self, *tokens):
        for token in tokens:
            self.token(token).dispatch_event("click", {"altKey": True})

    def hud_button(self, token):
        self.token(token).click(button="right")
        return self.page.locator("#token-hud").get_by_role("button", name="Turn Undead")

    def click_turn(self, token):
        self.hud_button(token).click()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).last.click()

    def fill(self, **fields):
        for name, value in fields.items():
            field = self.dialog.locator(f'[name="{name}"]')
            is_choice = field.evaluate("(element) => element.tagName") == "SELECT"
            field.select_option(value) if is_choice else field.fill(str(value))

    def ticked(self):
        expect(self.boxes.first).to_be_visible()
        return self.boxes.evaluate_all(
            "(boxes) => boxes.filter((box) => box.checked).map((box) => box.value)"
        )

    def box(self, token):
        return self.dialog.locator(f'input[value="{id_of(token)}"]')

    @contextmanager
    def expecting_outcome(self):
        """Wait, after the block, until one more attempt is applied."""

        def finished():
            attempts = (self.table.record or {}).get("attempts", {})
            return {id for id, attempt in attempts.items() if attempt.get("stage") == "applied"}

        before = finished()
        yield
        until(lambda: finished() - before)
        self.settle()

    def confirm(self):
        with self.expecting_outcome():
            self.press("Turn them")

    def turn(self, cleric):
        """The two clicks."""
        self.click_turn(cleric)
        self.confirm()

    def turn_in_one_click(self, cleric):
        with self.expecting_outcome():
            self.click_turn(cleric)

    def told(self, text):
        expect(self.notifications.filter(has_text=text).last).to_be_visible()
        self.run("document.querySelector('#notifications').replaceChildren()")

    def settle(self):
        """Wait until this page has heard of every write so far, and has none of its own under way."""
        self.run("await standin.caughtUp()")

    def section(self, name, card=None):
        rows = (card or self.public_card).locator(f'[data-section="{name}"] li')
        return [" ".join(text.split()) for text in rows.all_text_contents()]

    def stats(self, card=None):
        stats = (card or self.public_card).locator("dl div").all_text_contents()
        return dict(stat.rsplit(" ", 1) for stat in stats)
