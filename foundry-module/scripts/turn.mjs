/** @file The side of whoever clicks: ask a GM's tab, and make the pick on this screen. */
import { ID } from "./constants.mjs";
import { showPicker } from "./ui/picker.mjs";
import { askGM } from "./relay.mjs";
import { aimOf } from "./table/sight.mjs";
import { Fault, notify } from "./text.mjs";
import { rollMode } from "./versions.mjs";

/** The tokens whose click has not been answered yet. */
const clicked = new Set();

/** True unless the hint that the sidecar left says otherwise. @param {Token} token */
export function mayTurn({ actor, document }) {
  const { class_path: path, cleric_words: words = [] } = game.settings.get(ID, "hint");
  if (!actor) return false;
  if (!path || actor.getFlag(ID, "overrides")?.level || document.getFlag(ID, "overrides")?.level) return true;
  const name = foundry.utils.getProperty(actor, path);
  return name === "" || words.some((word) => String(name).toLowerCase().includes(word));
}

/**
 * The token given, or else a selected one.
 * @param {TokenLike} [given]
 * @param {(token: Token) => boolean} [prefer]
 */
export function actingToken(given, prefer = () => true) {
  const selected = canvas.tokens?.controlled ?? [];
  const token = given instanceof TokenDocument ? given.object : (given ?? selected.find(prefer) ?? selected[0]);
  if (!token?.actor) throw new Fault("no_token");
  return token;
}

/** @param {TokenLike} [given] */
export async function turnUndead(given) {
  const token = actingToken(given, mayTurn);
  if (clicked.has(token.id) || !Hooks.call(`${ID}.preTurn`, token.document)) return false;
  clicked.add(token.id);
  try {
    const request = { scene: token.document.parent?.id, token: token.id, mode: rollMode(), ...aimOf(token) };
    const done = await seeThrough(await askGM("start", request, { paired: true }));
    if (done && request.mode === "blind" && !game.user.isGM) notify({ key: "Done.blind" });
    return done;
  } finally {
    clicked.delete(token.id);
  }
}

/** @param {Offer | true} offer @returns {Promise<boolean>} False if the picker was closed. */
async function seeThrough(offer) {
  if (offer === true) return true;
  const pick = await showPicker(offer.picker, offer.scene);
  return pick ? resume(offer.message, offer.tab, pick) : false;
}

/**
 * Go on with the attempt that waits on a GM's card. Without a pick, the picker opens on this screen.
 * @param {string | null} message @param {string} [tab] @param {string[]} [pick]
 */
export async function resume(message, tab, pick) {
  return seeThrough(await askGM("continue", { message, pick }, { paired: true, preferred: tab }));
}

/**
 * Whether a dnd5e activity is the sheet's own Turn Undead, and the GM wants it to be ours.
 * @param {Activity} activity
 */
export function isTurningFeature({ id, name, item }) {
  const matches = (/** @type {Feature} */ { item: identifier, activities }) =>
    item.identifier === identifier && (!activities.length || activities.includes(id) || activities.includes(name));
  return game.settings.get(ID, "sheet_feature") && Boolean(game.settings.get(ID, "hint").features?.some(matches));
}
