/** @file Trying, inside the GM's own Foundry, what the module assumes of it. It works on a scratch scene. */
import { attemptOn, notice, renderCard, writeGMCard } from "../world/cards.mjs";
import { moveTo, notAt, planChanges } from "../world/changes.mjs";
import { ID, STATUS } from "../constants.mjs";
import { describe } from "../conversation.mjs";
import { showForm } from "./forms.mjs";
import { attemptsOn, writeLedger } from "../world/record.mjs";
import { hearsOthers } from "../relay.mjs";
import { sheetOf } from "../table/sheets.mjs";
import { aimOf } from "../table/sight.mjs";
import { combatOf, distance } from "../table/snapshot.mjs";
import { Fault, say } from "../text.mjs";
import { rollMode } from "../versions.mjs";

const NAME = "Turn Undead self-check [[1d1]]";

/**
 * Each gives true, false, text to report, or undefined if it cannot be tried just now.
 * @param {any} scratch  The documents made so far.
 * @returns {Record<string, () => Promise<boolean | string | undefined>>}
 */
const probes = (scratch) => ({
  async documents() {
    const type = game.documentTypes.Actor.find((each) => each !== "base");
    scratch.actor = await Actor.create(/** @type {any} */ ({ name: NAME, type }));
    scratch.scene = await Scene.create({ name: NAME, active: false, navigation: false });
    const tokens = [0, 3].map((column) => ({
      name: NAME,
      actorId: scratch.actor.id,
      actorLink: false,
      x: column * scratch.scene.grid.size,
      y: 0,
    }));
    [scratch.cleric, scratch.ghoul] = await scratch.scene.createEmbeddedDocuments("Token", tokens);
    scratch.combat = await Combat.create({ scene: scratch.scene.id, round: 1 });
    await scratch.combat.createEmbeddedDocuments("Combatant", [
      { tokenId: scratch.ghoul.id, sceneId: scratch.scene.id },
    ]);
    return combatOf(scratch.ghoul) === scratch.combat;
  },
  sidecar: async () => JSON.stringify(sheetOf(scratch.actor, await describe()).values),
  distance: async () => distance(scratch.cleric, scratch.ghoul) === 3 * scratch.scene.grid.distance,
  async dice() {
    const { dice } = await new Roll("3d1 + 2d1kh").evaluate({ allowInteractive: false });
    return dice[0].total === 3 && dice[1].total === 1 && /^(public|gm|blind|self|ic)$/.test(rollMode());
  },
  async turned() {
    const shows = () =>
      scratch.ghoul.actor.statuses.has(STATUS) &&
      scratch.ghoul.actor.effects.get(scratch.cleric.id).duration.remaining > 0;
    return thereAndBack(scratch, [{ kind: "turn", end: game.time.worldTime + 60, health: [] }], shows);
  },
  async destroyed() {
    const path = `flags.${ID}.probe`;
    await scratch.ghoul.actor.update({ [path]: 5 });
    return thereAndBack(scratch, [{ kind: "destroy", path }], () => scratch.combat.combatants.contents[0].isDefeated);
  },
  async ledger() {
    const record = /** @type {any} */ ({ combat: scratch.combat.id });
    await Promise.all(["a", "b"].map((id) => writeLedger(scratch.scene, { attempts: { [id]: record } })));
    await writeLedger(scratch.scene, { attempts: { a: null } });
    const kept = attemptsOn(scratch.scene).length === 1;
    await scratch.scene.unsetFlag(ID, "ledger");
    return kept && !scratch.scene.getFlag(ID, "ledger");
  },
  async chat() {
    const content = await renderCard(notice("undone", [NAME]), null, ["undo"]);
    scratch.message = await writeGMCard(content, /** @type {any} */ ({ state: "undone" }));
    const html = await scratch.message.renderHTML();
    return Boolean(
      attemptOn(scratch.message) && html.querySelector("[data-turn-undead]") && html.textContent.includes(NAME),
    );
  },
  socket: async () => (game.users.filter(({ active }) => active).length > 1 ? hearsOthers() : undefined),
  async canvas() {
    const [token] = canvas.tokens?.controlled ?? [];
    if (!token) return undefined;
    const hud = /** @type {any} */ (canvas.tokens?.hud); // The types for 13 lack `bind`.
    await hud.bind(token);
    return (
      aimOf(token).seen.includes(token.id) && "_onHoverIn" in token && Boolean(hud.element.querySelector(".col.left"))
    );
  },
});

/** @param {any} scratch @param {object[]} effects @param {() => boolean} hasWorked */
async function thereAndBack({ actor, cleric, ghoul }, effects, hasWorked) {
  const step = /** @type {any} */ ({
    speaker: NAME,
    effects: effects.map((effect) => ({ ...effect, token: ghoul.id })),
  });
  const changes = planChanges(step, cleric, "probe");
  await moveTo(changes, "after");
  const applied = !notAt(changes, "after").length && hasWorked() && actor.statuses.size === 0;
  await moveTo(changes, "before");
  return !notAt(changes, "before").length && applied;
}

export async function selfCheck() {
  const versions = [game.modules.get(ID), game.system].map(({ id, version }) => `${id} ${version}`);
  const lines = [[...versions, `Foundry ${game.version}`].join(", ")];
  /** @type {Record<string, any>} */
  const scratch = {};
  const cleanUp = async () => {
    for (const name of ["message", "combat", "scene", "actor"]) await scratch[name]?.delete();
    return true;
  };
  for (const [name, probe] of Object.entries({ ...probes(scratch), clean_up: cleanUp })) {
    let verdict, detail;
    try {
      detail = await probe();
      verdict = detail === undefined ? "skipped" : detail ? "passed" : "failed";
    } catch (error) {
      [verdict, detail] = ["failed", error instanceof Fault ? say(error.phrase) : String(error)];
    }
    const args = { probe: { key: `Probe.${name}` }, detail: typeof detail === "string" ? detail : "" };
    lines.push(say({ key: `SelfCheck.${verdict}`, args }).trim());
  }
  const buttons = [{ value: "close", label: { key: "SelfCheck.close" } }];
  await showForm({
    title: { key: "SelfCheck.title" },
    notes: [{ key: "SelfCheck.hint" }],
    report: lines.join("\n"),
    buttons,
  });
}
