/**
 * @file Damage, which ends the effects that say so, and healing, which takes our mark off the
 * destroyed.
 */
import { ID } from "../constants.mjs";
import { effectsOn, endingOf, lastingOf, listed } from "../table/effects.mjs";
import { gathered, settled } from "../waiting.mjs";
import { end, keepTime } from "./endings.mjs";

/** Before an update. Only the tab that makes it knows, and that tab then does the writing. */
const healthBefore = new Map();
const lookForTheFallen = gathered(keepTime);

/** @param {Actor} actor */
function healthOf(actor) {
  const watchers = [...effectsOn(actor).map(lastingOf), actor.getFlag(ID, "destroyed")];
  const paths = new Set(watchers.flatMap((each) => listed(each?.health)));
  const numbers = [...paths].map(
    (path) => Number(foundry.utils.getProperty(actor, String(path))) || 0,
  );
  return numbers.reduce((sum, number) => sum + number, 0);
}

/** @param {Actor} actor @param {object} changes @param {object} options */
export function noteHealth(actor, changes, options) {
  const touchesTheSheet = Object.keys(changes).some((key) => key.startsWith("system"));
  if (touchesTheSheet && !(ID in options)) healthBefore.set(actor.uuid, healthOf(actor));
}

/** @param {Actor} actor @param {object} _changes @param {object} _options @param {string} userId */
export async function followHealth(actor, _changes, _options, userId) {
  const before = userId === game.user.id ? healthBefore.get(actor.uuid) : undefined;
  healthBefore.delete(actor.uuid);
  const now = healthOf(actor);
  if (now < before) {
    const cause = now > 0 ? "damage" : "destroyed";
    const endsOnDamage = effectsOn(actor).filter((effect) => lastingOf(effect)?.health?.length);
    // An ending that every tab can see is the acting tab's, or two would delete the one effect.
    await end(endsOnDamage, (effect) => (endingOf(effect) ? undefined : cause));
  }
  // Undo leaves alone a destroyed creature that has lost our mark.
  if (now > before && actor.getFlag(ID, "destroyed")) {
    await settled([actor.update({ flags: { [ID]: { destroyed: null } } })]);
  }
  lookForTheFallen();
}
