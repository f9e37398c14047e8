/**
 * @file The guard on a creature's side and ownership, which change only as a command begins or
 * ends.
 */
import { lookUp, ownersOf } from "../table/documents.mjs";
import { bearerOf, lastingOf } from "../table/effects.mjs";
import { masterOf } from "../table/snapshot.mjs";

const OWNER = 3;

/**
 * The same step must put a command on that creature, or take one off. It is given only to players
 * who own its cleric, and otherwise no permission is raised.
 * @param {Write} write @param {Write[]} step  All the writes of its step.
 */
export function mayChangeHands({ slot, value }, step) {
  if (slot.kind !== "side" && slot.kind !== "owner") return true;
  const document = lookUp(slot.uuid);
  const actor = slot.kind === "side" ? document.actor : document;
  const own = step.filter((each) => each.slot.kind === "lasting" && each.slot.uuid === actor?.uuid);
  const begun = own
    .map((each) => /** @type {Lasting} */ (each.value))
    .filter((each) => each?.service);
  const isEnding = own.some((each) => {
    const effect = actor.effects.get(each.slot.key);
    // It has gone already, if it was deleted by hand or an Undo is being finished.
    return !each.value && (!effect || lastingOf(effect)?.service);
  });
  if (!begun.length && !isEnding) return false;
  const user = slot.key ?? "";
  const isRaised = slot.kind === "owner" && Number(value) > (actor._source.ownership[user] ?? 0);
  const mayBeGiven =
    value === OWNER && begun.some((each) => ownersOf(masterOf(each)).includes(user));
  return !isRaised || mayBeGiven;
}

/**
 * The writes that end an effect, and give a servant its side and owners back.
 * @param {ActiveEffect} effect
 */
export function release(effect) {
  const actor = bearerOf(effect);
  const service = lastingOf(effect)?.service;
  /** @type {Write[]} */
  const writes = [
    { slot: { kind: "lasting", uuid: actor.uuid, key: String(effect.id) }, value: null },
  ];
  if (!service) return writes;
  writes.push({
    slot: { kind: "side", uuid: actor.token?.uuid ?? service.token },
    value: service.side,
  });
  for (const [key, value] of Object.entries(service.owners ?? {})) {
    if (game.users.has(key)) writes.push({ slot: { kind: "owner", uuid: actor.uuid, key }, value });
  }
  return writes;
}
