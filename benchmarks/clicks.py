"""What a table feels: from a click to the picker, and from a click to the card."""

from statistics import median

from benchmarks.figures import Figure, horde
from benchmarks.tables import table_with
from standin import actors

WRITE_SECONDS, RUNS = 0.05, 9
TIME_THE_WAITS = """
globalThis.waits = { total: 0, open: new Set() };
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (text) {
  const { ticket } = JSON.parse(text);
  if (ticket && waits.open.add(ticket).size === 1) waits.total -= performance.now();
  this.timed ??= !this.addEventListener("message", ({ data }) => {
    if (waits.open.delete(JSON.parse(data).ticket) && !waits.open.size) waits.total += performance.now();
  });
  send.call(this, text);
};
"""
TIME_UNTIL = """
const [token, selector] = arg, started = performance.now();
waits.total = 0;
await new Promise((resolve) => {
  const isThere = () => document.querySelector(selector) && resolve();
  new MutationObserver(isThere).observe(document.body, { childList: true, subtree: true });
  api.turn(fromUuidSync(token));
});
return [performance.now() - started, waits.total + (waits.open.size && performance.now())];
"""
ENDS = {
    "picker": ("save", "dialog"),
    "card": ("5e-2024", '.chat-message:has([data-turn-undead="undo"])'),
}


def clicks():
    for end, (rules, selector) in ENDS.items():
        for built_in, way in ((False, "sidecar"), (True, "built in")):
            ours, baseline, trips = _measure(built_in, rules, selector)
            yield Figure(f"Click to {end}, {way} ({trips} round trips)", ours, baseline, "ms", 1.25)


def _measure(built_in, rules, selector):
    with table_with(built_in) as table:
        table.configure(rule_set=rules)
        cleric = table.cleric(actors.dnd5e_cleric(level=9, uses=99))
        for export in horde(10):
            table.token(table.actor(export))
        gm, runs = table.join(), []
        gm.run(TIME_THE_WAITS)
        for _ in range(RUNS):
            table.server.delay, first = WRITE_SECONDS, len(table.server.writes)
            ours, waiting = gm.run(TIME_UNTIL, [cleric, selector])
            gm.settle()
            depths = [
                write["depth"]
                for write in table.server.writes[first:]
                if write.get("kind") == "ChatMessage"
            ]
            trips = max(depths) - table.server.writes[first]["depth"] + 1
            runs.append((ours, waiting, trips))
            table.server.delay = 0
            gm.press("Drop the attempt" if rules == "save" else "Undo")
            gm.page.wait_for_function("!document.querySelector('[data-turn-undead], dialog')")
            gm.settle()
        return map(median, zip(*runs, strict=True))
