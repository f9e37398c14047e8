/** @file Trying, inside the GM's own Foundry, what the module assumes of it. It works on scratch documents. */
import { ID, STATUS } from "../constants.mjs";
import { allFlights } from "../table/flights.mjs";
import { aimOf } from "../table/sight.mjs";
import { snapshot } from "../table/snapshot.mjs";
import { otherTabs } from "../tabs.mjs";
import { Fault, say, showingWaits } from "../text.mjs";
import { showForm } from "../ui/forms.mjs";
import { render } from "../ui/templates.mjs";
import { rollMode } from "../versions.mjs";
import { settled } from "../waiting.mjs";
import { read, writeAll } from "../world/changes.mjs";
import { describe } from "./serve.mjs";

const NAME = "Turn Undead self-check [[1d1]]";
/** Marks a document for removal, even after a reload. */
const SCRATCH = /** @type {any} */ ({ name: NAME, flags: { [ID]: { scratch: true } } });
const { flags } = SCRATCH;

/**
 * Each gives whether it worked, or undefined if it cannot be tried just now. It may throw a Fault to say more.
 * @param {any} made  The documents made so far.
 * @returns {Record<string, () => Promise<boolean | undefined>>}
 */
const probes = (made) => ({
  async documents() {
    made.actor = await Actor.create({
      ...SCRATCH,
      type: game.documentTypes.Actor.find((each) => each !== "base"),
    });
    made.scene = await Scene.create({ ...SCRATCH, active: false, navigation: false });
    const { sceneX: x, sceneY: y } = made.scene.dimensions;
    [made.token] = await made.scene.createEmbeddedDocuments("Token", [
      { name: NAME, actorId: made.actor.id, actorLink: false, x, y },
    ]);
    made.combat = await Combat.create({ flags, scene: made.scene.id, round: 1 });
    await made.combat.createEmbeddedDocuments("Combatant", [
      { tokenId: made.token.id, sceneId: made.scene.id },
    ]);
    return made.combat.started && made.combat._stats.createdTime > 0;
  },
  async python() {
    made.description = await describe();
    return (
      snapshot({ kind: "flee", id: "", scene: made.scene.id }, made.description.wanted).scene
        ?.tokens.length === 1
    );
  },
  async paths() {
    const leads = (/** @type {string} */ key) =>
      game.actors.some(({ uuid }) => !read({ kind: "value", uuid, key }).missing);
    const paths = made.description?.expected_paths.filter(
      (/** @type {string} */ path) => !leads(path),
    );
    if (paths?.length) throw new Fault("paths_lead_nowhere", { paths });
    return paths && true;
  },
  async record() {
    const journal = await JournalEntry.create(SCRATCH);
    const claim = () =>
      journal?.createEmbeddedDocuments("JournalEntryPage", [{ _id: "0".repeat(16), name: NAME }], {
        keepId: true,
      });
    const results = await Promise.allSettled([claim(), claim()]);
    return (
      results.filter((result) => result.status === "fulfilled" && result.value?.length).length === 1
    );
  },
  async dice() {
    const { dice } = await new Roll("3d1 + 2d1kh").evaluate({ allowInteractive: false });
    return (
      dice[0].total === 3 && dice[1].total === 1 && /^(public|gm|blind|self|ic)$/.test(rollMode())
    );
  },
  async turned() {
    const [{ actor, _source: source }, cleric] = [made.token, made.actor.id];
    const flight = { attempt: "probe", cleric, name: NAME, end: game.time.worldTime + 60 };
    const shows = () =>
      actor.statuses.has(STATUS) && actor.effects.get(cleric).duration.remaining > 0;
    const isFound = () =>
      allFlights().some((each) => each.actor === actor) && source.delta.effects.length > 0;
    return thereAndBack(
      [[{ kind: "flight", uuid: actor.uuid, key: cleric }, flight]],
      () => shows() && isFound() && !made.actor.statuses.size,
    );
  },
  async destroyed() {
    const [{ uuid }, [combatant]] = [made.token.actor, made.combat.combatants];
    /** @type {[Place, unknown][]} */
    const changes = [
      [{ kind: "status", uuid, key: CONFIG.specialStatusEffects.DEFEATED }, true],
      [{ kind: "flag", uuid, key: "destroyed" }, { attempt: "probe" }],
      [{ kind: "value", uuid: combatant.uuid, key: "defeated" }, true],
    ];
    return thereAndBack(
      changes,
      () => combatant.isDefeated && made.token.actor.getFlag(ID, "destroyed"),
    );
  },
  async move() {
    const [{ x, y }, { size }] = [made.token._source, made.scene.grid];
    const place = /** @type {const} */ ({ kind: "position", uuid: made.token.uuid });
    await writeAll([
      {
        place,
        value: [x + size, y + size],
        route: [
          [x + size, y],
          [x + size, y + size],
        ],
      },
    ]);
    return (
      made.token._source.y === y + size &&
      thereAndBack([[place, [x, y]]], () => made.token._source.x === x)
    );
  },
  async chat() {
    const content = await render("card", {
      title: NAME,
      buttons: [{ action: "undo", label: NAME }],
    });
    const html = await (
      await ChatMessage.create({ content, flags, whisper: [game.user.id] })
    )?.renderHTML();
    return Boolean(html?.querySelector("[data-turn-undead]") && html.textContent?.includes(NAME));
  },
  socket: async () =>
    game.users.filter(({ active, isGM }) => active && isGM).length > 1
      ? otherTabs().length > 0
      : undefined,
  async canvas() {
    const [token] = canvas.tokens?.controlled ?? [];
    if (!token) return undefined;
    const hud = /** @type {any} */ (canvas.tokens?.hud); // The types for 13 lack `bind`.
    await hud.bind(token);
    return (
      aimOf(token).seen?.includes(token.id) &&
      "_onHoverIn" in token &&
      Boolean(hud.element.querySelector(".col.left"))
    );
  },
  clean_up: removeScratch,
});

/** @param {[Place, unknown][]} changes @param {() => unknown} hasWorked */
async function thereAndBack(changes, hasWorked) {
  const readAll = () => changes.map(([place]) => read(place));
  const before = readAll();
  await writeAll(changes.map(([place, value]) => ({ place, value })));
  const worked = Boolean(hasWorked());
  await writeAll(before.map(({ place, value }) => ({ place, value })));
  return worked && JSON.stringify(readAll()) === JSON.stringify(before);
}

/** @returns {Promise<boolean>} Whether none is left. */
export async function removeScratch() {
  const collections = /** @type {any[]} */ ([
    game.messages,
    game.combats,
    game.scenes,
    game.actors,
    game.journal,
  ]);
  const scratchIn = (/** @type {any[]} */ documents) =>
    documents.filter((each) => each.flags[ID]?.scratch);
  for (const collection of collections)
    await settled(scratchIn(collection).map((each) => each.delete()));
  return !collections.flatMap(scratchIn).length;
}

export async function selfCheck() {
  const versions = [game.modules.get(ID), game.system].map(({ id, version }) => `${id} ${version}`);
  const lines = [[...versions, `Foundry ${game.version}`].join(", ")];
  let count = 0;
  await showingWaits(async (tell) => {
    tell({ key: "Wait.self_check" });
    for (const [name, probe] of Object.entries(probes({}))) {
      const result = await probe().catch((error) =>
        error instanceof Fault ? say(error.phrase) : String(error),
      );
      const verdict = result === undefined ? "skipped" : result === true ? "passed" : "failed";
      const args = {
        probe: { key: `Probe.${name}` },
        detail: typeof result === "string" ? result : "",
      };
      lines.push(say({ key: `SelfCheck.${verdict}`, args }).trim());
      count += Number(verdict === "failed");
    }
  });
  const verdict = count
    ? { key: "SelfCheck.failures", args: { count } }
    : { key: "SelfCheck.all_passed" };
  await showForm({
    key: "self_check",
    title: { key: "SelfCheck.title" },
    notes: [verdict, { key: "SelfCheck.hint" }],
    inputs: [],
    report: [say(verdict), ...lines].join("\n"),
    buttons: [{ value: "close", label: { key: "SelfCheck.close" } }],
  });
}
