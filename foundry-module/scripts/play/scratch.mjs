/** @file The self-check's scratch documents. Each is marked with the tab that made it. */
import { ID } from "../constants.mjs";
import { SCRATCH_SCENE } from "../generated.mjs";
import { otherTabs, ROLL_CALL_MS, TAB } from "../tabs.mjs";
import { settled, sleep } from "../waiting.mjs";
import { unasked } from "./steps.mjs";

/** Chat would turn this into a roll, if it could. */
export const NAME = "Turn Undead self-check [[1d1]]";
/** @type {any} */
export const SCRATCH = { name: NAME, flags: { [ID]: { scratch: TAB } } };

/** Python knows a scratch scene by its id. @returns {Promise<any>} */
export function createScene() {
  const _id = (SCRATCH_SCENE + foundry.utils.randomID()).slice(0, 16);
  return Scene.create({ ...SCRATCH, _id, active: false, navigation: false }, { keepId: true });
}

/** @param {(tab: string) => boolean} isWanted @returns {any[]} In the order to delete them in. */
function scratchOf(isWanted) {
  /** @type {any[]} */
  const collections = [game.messages, game.combats, game.scenes, game.actors, game.journal];
  const isScratch = (/** @type {any} */ { flags }) =>
    flags[ID]?.scratch && isWanted(flags[ID].scratch);
  return collections.flatMap((collection) => collection.filter(isScratch));
}

/** @param {(tab: string) => boolean} isWanted @returns {Promise<boolean>} Whether none is left. */
async function remove(isWanted) {
  for (const document of scratchOf(isWanted)) {
    // Python then forgets the attempts that were made there.
    if (document instanceof Scene) await unasked({ kind: "upkeep", scene: document.id });
    if (scratchOf(isWanted).includes(document)) await settled([document.delete()]);
  }
  return !scratchOf(isWanted).length;
}

export const removeOwnScratch = () => remove((tab) => tab === TAB);

/** What was left by a tab that closed in the middle of its self-check. */
export async function removeAbandonedScratch() {
  const isAbandoned = (/** @type {string} */ tab) => tab !== TAB && !otherTabs().includes(tab);
  if (!scratchOf(isAbandoned).length) return;
  await sleep(ROLL_CALL_MS);
  await remove(isAbandoned);
}
