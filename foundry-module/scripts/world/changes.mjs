/** @file Reading and writing the closed list of slots that Python can name. */
import { ID } from "../constants.mjs";
import { parsed } from "../json.mjs";
import { lookUp, statusesOf, storedAt } from "../table/documents.mjs";
import { endingFor, lastingOf } from "../table/effects.mjs";
import { parts } from "../table/record.mjs";
import { settled } from "../waiting.mjs";
import { writeLasting } from "./lasting.mjs";
import { mayChangeHands } from "./service.mjs";
import { walk } from "./walking.mjs";

/**
 * @typedef {object} SlotKind
 * @property {(document: any, key: string) => unknown} read  Undefined where there is no plain
 *   value.
 * @property {(key: string, value: any) => object} [update]  As part of an update, if it can be.
 *   No update deletes a key, which Foundry 14 may refuse or ignore.
 * @property {(document: any, key: any, value: any, write: Write) => unknown} [write]  Otherwise.
 */

/** @type {Record<Slot["kind"], SlotKind>} */
const SLOTS = {
  value: {
    read: storedAt,
    update: (path, value) => ({ [path]: value }),
  },
  status: {
    read: (actor, status) => statusesOf(actor).includes(status),
    write: (actor, status, active) => actor.toggleStatusEffect(status, { active, overlay: true }),
  },
  tick: {
    read: (actor, path) => Boolean(storedAt(actor, path)),
    update: (path, value) => ({ [path]: Boolean(value) }),
  },
  lasting: {
    read(actor, id) {
      const effect = actor.effects.get(id);
      return (effect && lastingOf(effect)?.attempt) ?? null;
    },
    write: writeLasting,
  },
  flag: {
    read: (document, key) => document.getFlag(ID, key)?.attempt ?? null,
    update: (key, value) => ({ [`flags.${ID}.${key}`]: value }),
  },
  position: {
    read: ({ _source: { x, y } }) => [x, y],
    write: (token, _key, corner, { course }) => walk(token, corner, course),
  },
  side: {
    read: (token) => token._source.disposition,
    update: (_key, disposition) => ({ disposition }),
  },
  owner: {
    read(actor, id) {
      const user = game.users.get(id);
      return user && actor.getUserLevel(user);
    },
    update: (user, level) => ({ [`ownership.${user}`]: level }),
  },
  door: {
    read: (wall) => wall.ds,
    update: (_key, ds) => ({ ds }),
  },
  setting: {
    read: (_settings, key) => game.settings.get(ID, /** @type {any} */ (key)),
    write: (_settings, key, value) => game.settings.set(ID, key, value),
  },
  ending: {
    read: (actor, flag) => endingFor(parsed(flag) ?? {}, actor) ?? null,
  },
  archive: {
    read: (_record, name) => parts()?.get(name),
  },
};

/** @param {Slot} slot */
function documentAt({ kind, uuid, item }) {
  if (kind === "setting" || kind === "archive") return game;
  const document = lookUp(uuid);
  if (!item) return document;
  return kind === "door" ? document?.walls.get(item) : document?.items.get(item);
}

/** @param {Slot} slot @returns {Reading} */
export function read(slot) {
  const document = documentAt(slot);
  const value = document ? SLOTS[slot.kind].read(document, slot.key ?? "") : undefined;
  return value === undefined ? { slot, missing: true } : { slot, value };
}

/** @param {Write} write */
function isDue(write) {
  const { missing, value } = read(write.slot);
  // A sheet that keeps its numbers as text turns our 0 into "0".
  return !missing && (!("before" in write) || String(value) === String(write.before));
}

/**
 * A write can fail, or be vetoed without a word, so only reading back shows what happened.
 * @param {Write[]} writes
 */
export async function writeAll(writes) {
  const due = writes.filter((write) => isDue(write) && mayChangeHands(write));
  const doors = due.filter(({ slot }) => slot.kind === "door");
  const later = due.filter((write) => write.later);
  const others = due.filter((write) => !doors.includes(write) && !write.later);
  for (const wave of [doors, others, later]) await writeTogether(wave);
}

/**
 * One update for each document, since a game system's reactions to two can collide.
 * @param {Write[]} writes
 */
function writeTogether(writes) {
  /** @type {Map<any, {data: object, options: object}>} */
  const updates = new Map();
  const others = writes.map(async (write) => {
    const { slot, value } = write;
    const document = documentAt(slot);
    const data = SLOTS[slot.kind].update?.(slot.key ?? "", value);
    if (!data) return SLOTS[slot.kind].write?.(document, slot.key, value, write);
    // Our own option tells our own hooks that this is not someone else's damage.
    const update = updates.get(document) ?? { data: {}, options: { [ID]: true } };
    Object.assign(update.data, data);
    Object.assign(update.options, write.options && { [game.system.id]: write.options });
    return updates.set(document, update);
  });
  const updating = [...updates].map(async ([document, { data, options }]) =>
    document.update(data, options),
  );
  return settled([...others, ...updating]);
}
