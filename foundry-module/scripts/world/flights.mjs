/** @file The Turned effect. Its id is the cleric's, so a creature cannot have two from one cleric. */
import { ICON, ID, STATUS } from "../constants.mjs";
import { asHTML, say } from "../text.mjs";
import { durationUntil } from "../versions.mjs";

/** @param {Actor | null | undefined} actor @returns {Flight[]} */
export function flightsOf(actor) {
  return actor?.effects.contents.flatMap((effect) => effect.getFlag(ID, "flight") ?? []) ?? [];
}

/** @param {Actor} actor @param {string} cleric @param {Flight | null} flight  Null ends it. */
export async function writeFlight(actor, cleric, flight) {
  const effect = actor.effects.get(cleric);
  if (!flight) return effect?.delete();
  const args = { name: flight.name };
  const data = /** @type {any} */ ({
    name: say({ key: "Flight.name", args }),
    description: `<p>${asHTML({ key: "Flight.description", args })}</p>`,
    img: ICON,
    statuses: [STATUS],
    disabled: false,
    flags: { [ID]: { flight } },
    ...durationUntil(flight.end),
  });
  return (
    effect?.update(data) ?? actor.createEmbeddedDocuments("ActiveEffect", [{ ...data, _id: cleric }], { keepId: true })
  );
}

/**
 * Where combat does not move the clock, each round since the last count brings the end nearer instead.
 * @param {Flight} flight
 * @param {Combat} [combat]
 * @returns {Flight} The same object if nothing has changed.
 */
export function withRoundsCounted(flight, combat) {
  const counted = new Map(flight.rounds);
  const id = String(combat?.id);
  if (!combat || CONFIG.time.roundTime > 0 || flight.end === null) return flight;
  const seconds = (combat.round - (counted.get(id) ?? 1)) * game.settings.get(ID, "seconds_per_round");
  return seconds ? { ...flight, end: flight.end - seconds, rounds: [...counted.set(id, combat.round)] } : flight;
}

/** Health before an update, known only to the tab that makes it, which then does the writing. */
const healthBefore = new Map();

/** @param {Actor} actor */
function healthOf(actor) {
  const paths = flightsOf(actor)[0]?.health ?? [];
  return paths.reduce((sum, path) => sum + (Number(foundry.utils.getProperty(actor, path)) || 0), 0);
}

/** @param {Actor} actor @param {object} _changes @param {object} options */
export function noteHealth(actor, _changes, options) {
  if (game.settings.get(ID, "damage_ends_flight") && !(ID in options)) healthBefore.set(actor.uuid, healthOf(actor));
}

/** @param {Actor} actor @param {object} _changes @param {object} _options @param {string} userId */
export async function endFlightsIfHurt(actor, _changes, _options, userId) {
  const before = healthBefore.get(actor.uuid);
  healthBefore.delete(actor.uuid);
  if (userId !== game.user.id || !(healthOf(actor) < before)) return;
  await Promise.all(flightsOf(actor).map(({ cleric }) => writeFlight(actor, cleric, null)));
}
