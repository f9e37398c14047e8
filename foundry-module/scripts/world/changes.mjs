/** @file Reading and writing the closed list of places that Python can name. */
import { ICON, ID, STATUS } from "../constants.mjs";
import { flightsOf } from "../table/flights.mjs";
import { asHTML, say } from "../text.mjs";
import { durationUntil } from "../versions.mjs";
import { settled } from "../waiting.mjs";

/**
 * @typedef {object} Kind
 * @property {(document: any, key: any) => unknown} read  Undefined where the key leads to no plain value.
 * @property {(document: any, key: any, value: any, write: Write) => unknown} write
 */

/** @type {Record<Place["kind"], Kind>} */
const KINDS = {
  value: {
    read(document, path) {
      const value = foundry.utils.getProperty(document._source, path);
      return value && typeof value === "object" ? undefined : value;
    },
    // Our own option tells our own hook that this is not someone else's damage.
    write: (document, path, value, { options }) =>
      document.update(
        { [path]: value },
        { [ID]: true, ...(options && { [game.system.id]: options }) },
      ),
  },
  status: {
    read: (actor, status) => actor.statuses.has(status),
    write: (actor, status, active) => actor.toggleStatusEffect(status, { active, overlay: true }),
  },
  flight: {
    read: (actor, cleric) => flightsOf(actor).find((flight) => flight.cleric === cleric) ?? null,
    write: writeFlight,
  },
  flag: {
    read: (document, key) => document.getFlag(ID, key) ?? null,
    write: (document, key, value) =>
      value ? document.setFlag(ID, key, value) : document.unsetFlag(ID, key),
  },
  position: {
    read: ({ _source: { x, y } }) => [x, y],
    write: (token, _key, [x, y], { route }) =>
      token.move(
        route ? route.map(([left, top]) => ({ x: left, y: top })) : [{ x, y, action: "displace" }],
      ),
  },
  setting: {
    read: (settings, key) => settings.get(ID, key),
    write: (settings, key, value) => settings.set(ID, key, value),
  },
};

/** @param {Place} place */
function documentAt({ kind, uuid, item }) {
  const document = /** @type {any} */ (kind === "setting" ? game.settings : fromUuidSync(uuid));
  return item ? document?.items.get(item) : document;
}

/** @param {Place} place @returns {Reading} */
export function read(place) {
  const document = documentAt(place);
  const value = document ? KINDS[place.kind].read(document, place.key) : undefined;
  return { place, value, missing: value === undefined };
}

/**
 * All at once. A write can fail, or be vetoed without a word, so only reading back shows what happened.
 * @param {Write[]} writes
 */
export function writeAll(writes) {
  // A sheet that keeps its numbers as text turns our 0 into "0".
  const essence = (/** @type {any} */ value) => String(value?.attempt ?? value);
  const due = writes.filter(
    (write) => !("before" in write) || essence(read(write.place).value) === essence(write.before),
  );
  return settled(
    due.map(async (write) =>
      KINDS[write.place.kind].write(documentAt(write.place), write.place.key, write.value, write),
    ),
  );
}

/**
 * The effect's id is the cleric's, so a creature cannot have two from one cleric.
 * @param {Actor} actor @param {string} cleric @param {Flight | null} flight  Null ends it.
 */
export async function writeFlight(actor, cleric, flight) {
  const effect = actor.effects.get(cleric);
  if (!flight) return effect?.delete();
  const args = {
    name: flight.name,
    creature: flight.public_label ?? { key: "Label.this_creature" },
    conduct: conductOf(flight),
  };
  const data = /** @type {any} */ ({
    name: say({ key: "Flight.name", args }),
    description: `<p>${asHTML({ key: "Flight.description", args })}</p>`,
    img: ICON,
    statuses: [STATUS, ...(flight.conditions ?? [])],
    disabled: Boolean(flight.disabled),
    flags: { [ID]: { flight } },
    ...durationUntil(flight.end ?? null),
  });
  return (
    effect?.update(data) ??
    actor.createEmbeddedDocuments("ActiveEffect", [{ ...data, _id: cleric }], { keepId: true })
  );
}

/** What its rule set lets a turned creature do. @param {Flight} flight */
export const conductOf = ({ conduct = "flee" }) => ({ key: `Conduct.${conduct}` });
