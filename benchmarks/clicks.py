"""What a table feels: from a click to the card, and what each player's browser is sent."""

import json
from itertools import groupby
from statistics import median

from benchmarks.figures import Figure, horde
from benchmarks.tables import table_with
from standin import actors

WRITE_SECONDS = 0.05
RUNS = 9
TIME_A_CLICK = """
const started = performance.now();
await new Promise((resolve) => {
  const isThere = () => document.querySelector('[data-turn-undead="undo"]') && resolve();
  new MutationObserver(isThere).observe(document.querySelector("#chat"), { childList: true });
  globalThis.clicked = api.turn(fromUuidSync(arg));
});
const milliseconds = performance.now() - started;
await clicked;
return milliseconds;
"""
TIME_A_REPLAY = """
const { write } = await import("./server.mjs");
const started = performance.now();
for (const together of arg) await Promise.all(together.map(write));
return performance.now() - started;
"""
COUNT_CALLS = """
globalThis.calls = 0;
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (text) {
  calls += text.includes('"jsonrpc"');
  send.call(this, text);
};
"""


def clicks():
    for targets in (10, 50):
        for built_in, way in ((False, "sidecar"), (True, "built in")):
            ours, replayed, trips = _time_clicks(built_in, targets)
            name = f"Click to card, {targets} targets, {way} ({trips} round trips)"
            yield Figure(name, ours, replayed, "ms", 1.15)


def _set_the_scene(table, targets):
    table.configure(rule_set="5e-2024")
    cleric = table.cleric(actors.dnd5e_cleric(level=9, uses=999), at=(6, 6))
    squares = [(x, y) for x in range(2, 11) for y in range(2, 11) if (x, y) != (6, 6)]
    actor_of = {}
    for export, square in zip(horde(targets), squares, strict=False):
        table.token(actor_of.setdefault(id(export), table.actor(export)), square)
    return cleric


def _time_clicks(built_in, targets):
    with table_with(built_in) as table:
        cleric = _set_the_scene(table, targets)
        gm = table.join()
        gm.select(cleric)
        runs = []
        for _ in range(RUNS):
            before = json.dumps(table.world.documents)
            first = len(table.server.writes)
            table.server.delay = WRITE_SECONDS
            ours = gm.run(TIME_A_CLICK, cleric)
            gm.settle()
            trips = _up_to_the_card(table.server.writes[first:])
            runs.append((ours, before, trips))
            table.server.delay = 0
            gm.press("Undo")
            gm.told("taken back")
        gm.page.close()
        replays = [_replay(table, before, trips) for _, before, trips in runs]
        return median(ours for ours, *_ in runs), median(replays), len(runs[-1][2])


def _up_to_the_card(writes):
    """The writes in order, with those that went out together in one list."""
    last = max(each["depth"] for each in writes if each.get("kind") == "ChatMessage")
    until_then = (each for each in writes if each["depth"] <= last)
    return [list(together) for _, together in groupby(until_then, key=lambda each: each["depth"])]


def _replay(table, documents, trips):
    """On the world as it was, in a page on which the module is switched off."""
    table.world.documents = json.loads(documents)
    table.server.delay = 0
    table.world.is_module_on = False
    gm = table.join(wait=False)
    table.server.delay = WRITE_SECONDS
    milliseconds = gm.run(TIME_A_REPLAY, trips)
    gm.page.close()
    return milliseconds


def idle():
    with table_with(built_in=False) as table:
        cleric = _set_the_scene(table, 10)
        combat = table.combat(cleric)
        gm = table.join()
        gm.run(f"await api.newEncounter(); {COUNT_CALLS}")
        for round in range(2, 52):
            gm.advance(1)
            gm.update(combat, {"round": round})
        gm.settle()
        calls = gm.run("return calls")
    yield Figure(
        "Python calls in 50 clock ticks and 50 rounds, with nothing turned", calls, None, "", 0
    )


def traffic():
    with table_with(built_in=False) as table:
        table.configure(rule_set="5e-2014")
        cleric = table.cleric(actors.dnd5e_cleric(level=4), at=(6, 6))
        undead = [
            table.token(table.actor(export), (3 + n % 5, 4 + n // 5))
            for n, export in enumerate(horde(10))
        ]
        gm = table.join()
        gm.select(cleric)

        def kilobytes(script, argument):
            before = table.server.bytes_to_each
            gm.load_dice(*[1] * 10)
            assert gm.run(script, argument)
            gm.settle()
            return (table.server.bytes_to_each - before) / 1000

        def click():
            gm.run("await api.endFlights(); document.querySelector('#chat').replaceChildren()")
            return kilobytes("return api.turn(fromUuidSync(arg))", cleric)

        each_click = [click() for _ in range(500)]
        move = kilobytes("return api.sendFleeing(fromUuidSync(arg))", undead[0])
    yield Figure("Sent to each player for one move, after 500 attempts", move, None, "kB", 5)
    yield Figure(
        "Sent to each player for the 500th click, against the first",
        each_click[-1],
        each_click[0],
        "kB",
        1.5,
    )
