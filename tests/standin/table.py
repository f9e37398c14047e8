"""Setting a stand-in table, and sitting at it with Playwright."""

import copy
import json
import os
import time
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests import actors
from tests.sidecars import CODE

GADRIEL_DICE = [17, 4, 12, 7, 9, 5, 2, 13, 20, 21, 18, 6, 36, 25]
"""The worked example: the pool, eight saves, five durations."""
STATUS = "turn-undead-turned"
expect.set_options(timeout=10_000)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=os.environ.get("TURN_UNDEAD_BROWSER"),
            args=["--disable-background-networking", "--disable-component-update", "--disable-gpu"],
        )


def until(condition, seconds=10):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def id_of(uuid):
    return uuid.rpartition(".")[2]


class Table:
    """Tokens and actors are known by UUID. Set the table before anyone joins."""

    def __init__(self, world, browser=None, address=None):
        self.world, self.browser, self.address = world, browser, address
        self.scene = world.add("Scene", {"name": "Crypt"})
        self.seats, self.errors = [], []

    def actor(self, export, owner=None, **overrides):
        """Import an actor, with the migrations that Foundry and its game system would make."""
        export = copy.deepcopy(export)
        for document in (export, *export["items"]):
            document["system"] = document.get("system") or document.pop("data", {})
        legendary = export["system"].get("resources", {}).get("legres", {})
        if "value" in legendary:
            legendary.setdefault("spent", (legendary["max"] or 0) - (legendary.pop("value") or 0))
        data = {key: export[key] for key in ("name", "type", "system", "items", "_stats") if key in export}
        flags = {"turn-undead": {"overrides": overrides}} if overrides else {}
        return self.world.add("Actor", data | {"ownership": {owner: 3} if owner else {}, "flags": flags})

    def token(self, actor, at=None, scene=None, **data):
        scene = scene or self.scene
        placed = len(self.world.children(scene, "Token"))
        column, row = at or (3 + placed % 4, 1 + placed // 4)
        name = self.world.documents[actor]["name"]
        return self.world.add(
            "Token", {"name": name, "actorId": id_of(actor), "x": 50 * column, "y": 50 * row} | data, scene
        )

    def cleric(self, export=None, owner="player", at=(1, 2), scene=None, **overrides):
        actor = self.actor(export or actors.dnd5e_cleric(), owner, **overrides)
        return self.token(actor, at, scene, actorLink=True, disposition=1, texture={"src": "art/cleric.svg"})

    def monsters(self, count, export=None, **data):
        actor = self.actor(export or actors.dnd5e_monster())
        return [self.token(actor, **data) for _ in range(count)]

    def wall(self, start, end):
        self.world.documents[self.scene]["walls"].append(
            [{"x": 50 * x, "y": 50 * y} for x, y in (start, end)]
        )

    def combat(self, *tokens, round=1):
        combat = self.world.add("Combat", {"round": round})
        for token in tokens:
            self.world.add("Combatant", {"tokenId": id_of(token), "sceneId": token.split(".")[1]}, combat)
        return combat

    def configure(self, **settings):
        self.world.settings |= {f"turn-undead.{key}": value for key, value in settings.items()}

    def join(self, user="gm", code=None, address=None):
        """By default, only the first GM is paired."""
        code = CODE if code is None and user == "gm" else code
        stored = {"code": code, "address": address or self.address} if code else {}
        items = [{"name": f"turn-undead.{key}", "value": json.dumps(value)} for key, value in stored.items()]
        context = self.browser.new_context(
            viewport={"width": 1200, "height": 720},
            storage_state={"origins": [{"origin": self.world.url, "localStorage": items}]},
        )
        seat = Seat(self, context, user)
        if code == CODE and address is None:
            until(lambda: "turn-undead.hint" in self.world.settings)
        return seat

    def leave(self):
        for context in {seat.page.context for seat in self.seats}:
            context.close()

    def actor_uuid(self, token):
        source = self.world.documents[token]
        return f"Actor.{source['actorId']}" if source["actorLink"] else f"{token}.Actor.{source['actorId']}"

    def effects(self, token):
        return self.world.children(self.actor_uuid(token), "ActiveEffect")

    def flights(self, token):
        return [
            effect["flags"]["turn-undead"]["flight"]
            for effect in self.effects(token)
            if STATUS in effect["statuses"]
        ]

    def seconds_left(self, token):
        return [flight["end"] and flight["end"] - self.world.time for flight in self.flights(token)]

    def states(self, tokens):
        """For each token, "dead", "turned" or "" (and both, if it wrongly has both)."""
        statuses = [
            [status for effect in self.effects(token) for status in effect["statuses"]] for token in tokens
        ]
        return [" ".join(each).replace(STATUS, "turned") for each in statuses]

    @property
    def messages(self):
        return self.world.children(None, "ChatMessage")

    def snapshot(self):
        return copy.deepcopy(self.world.documents)


class Seat:
    """One browser tab."""

    def __init__(self, table, context, user):
        self.table, self.user = table, user
        self.page = context.new_page()
        self.page.set_default_timeout(10_000)
        self.page.on("pageerror", lambda error: table.errors.append(f"{user}: {error.stack or error}"))
        self.dialog = self.page.locator("dialog")
        self.boxes = self.dialog.get_by_role("checkbox")
        self.cards = self.page.locator(".chat-message")
        self.public_card = self.cards.filter(has_text="turns undead").last
        self.gm_card = self.cards.filter(has_text="For the GM").last
        self.notifications = self.page.locator("#notifications li")
        table.seats.append(self)
        self.reload()

    def reload(self):
        self.page.goto(f"{self.table.world.url}/?user={self.user}")
        self.page.wait_for_function("globalThis.standin")

    def second_tab(self):
        return Seat(self.table, self.page.context, self.user)

    def run(self, script, argument=None):
        """Run statements in the page, as a macro would. The argument is `arg`."""
        api = "const api = game.modules.get('turn-undead').api;"
        return self.page.evaluate(f"async (arg) => {{ {api} {script} }}", argument)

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
        """Wait, after the block, until one more attempt has its final cards."""

        def finished():
            return sum(
                'data-turn-undead="end_flights"' in message["content"] for message in self.table.messages
            )

        before = finished()
        yield
        until(lambda: finished() > before)
        self.settle(0.05)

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
        expect(self.notifications.last).to_contain_text(text)
        self.run("document.querySelector('#notifications').replaceChildren()")

    def settle(self, seconds=0.6):
        """Long enough for a roll call among the GMs' tabs, and whatever follows it, to have happened."""
        self.page.wait_for_timeout(1000 * seconds)
        self.page.wait_for_function("standin.pendingWrites() === 0")

    def section(self, name, card=None):
        rows = (card or self.public_card).locator(f'[data-section="{name}"] li')
        return [" ".join(text.split()) for text in rows.all_text_contents()]

    def stats(self, card=None):
        stats = (card or self.public_card).locator("dl div").all_text_contents()
        return dict(stat.rsplit(" ", 1) for stat in stats)
