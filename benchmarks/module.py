"""What the module sends, and how long it takes to apply an outcome, on the stand-in table."""

import json
from statistics import median

from benchmarks.figures import Figure, exports
from tests import actors
from tests.sidecars import Impostor, RealSidecar
from tests.standin.table import Table, chromium
from tests.standin.world import World

DESTROYED, TURNED = 12, 38
CONFIRM = """
const started = performance.now();
document.querySelector("dialog .form-footer button").click();
await new Promise((resolve) => Hooks.on("turn-undead.turned", resolve));
return performance.now() - started;
"""
ONE_AFTER_ANOTHER = """
const started = performance.now();
for (const [index, { actor }] of arg.tokens.map(fromUuidSync).entries()) {
  if (index < arg.destroyed) {
    await actor.update({ "system.attributes.hp.value": 0 });
    await actor.toggleStatusEffect("dead", { active: true });
  } else await actor.toggleStatusEffect("turn-undead-turned", { active: true });
}
await ChatMessage.create({ content: "Turned" });
return performance.now() - started;
"""


def size(data):
    return len(json.dumps(data, separators=(",", ":"), ensure_ascii=False).encode())


def data_sent():
    """The worst case: each token alone with its sheet, against the export without its white space."""
    with chromium() as browser, Impostor() as listener:
        for system in ("dnd5e", "ose", "basicfantasyrpg"):
            if not (real := exports(f"{system}*")):
                continue
            with World(system=system) as world:
                table = Table(world, browser, listener.address)
                tokens = [table.token(table.actor(export)) for export in real]
                table.join().run("await api.powerCheck({ token: fromUuidSync(arg) })", tokens[0])
                table.leave()
            sent = listener.requests[-1]["params"]
            sizes = [
                (size(token) + size(sent["sheets"][token["sheet"]]), size(export))
                for token, export in zip(sent["tokens"], real, strict=True)
            ]
            yield Figure(
                f"Data per token, `{system}`, all its actors",
                *(sum(each) / len(real) for each in zip(*sizes, strict=True)),
                "B",
                0.1,
            )
            yield Figure(
                f"Data per token, `{system}`, the worst one",
                *max(sizes, key=lambda pair: pair[0] / pair[1]),
                "B",
                0.1,
            )


def applying():
    def once(browser, sidecar, ours):
        with World(generation=14) as world:
            table = Table(world, browser, sidecar.address)
            cleric, ghouls = table.cleric(actors.dnd5e_cleric(level=20)), table.monsters(DESTROYED + TURNED)
            gm = table.join()
            gm.load_dice(140, *[1] * DESTROYED, *[10] * TURNED)
            if ours:
                gm.click_turn(cleric)
                gm.ticked()
            world.delay, depth = 0.05, world.writes[-1]["depth"]
            taken = gm.run(CONFIRM if ours else ONE_AFTER_ANOTHER, {"tokens": ghouls, "destroyed": DESTROYED})
            assert table.states(ghouls) == ["dead"] * DESTROYED + ["turned"] * TURNED
            table.leave()
            return taken, world.writes[-1]["depth"] - depth

    with chromium() as browser, RealSidecar() as sidecar:
        runs = [(*once(browser, sidecar, ours=True), *once(browser, sidecar, ours=False)) for _ in range(5)]
    ours, our_trips, baseline, baseline_trips = map(median, zip(*runs, strict=True))
    yield Figure("Pick to conditions and card, 50 targets", ours, baseline, "ms", 0.1)
    yield Figure("Round trips in sequence for that", our_trips, baseline_trips, "trips", None)
