/** @file Finding the Turned effects in a world, and reading the endings that Python wrote on them. */
import { ID } from "../constants.mjs";

/** The UUIDs of actors that have had a flight. Building every token's actor to look would be slow. */
const watched = new Set();

/** @param {{effects?: {flags?: any}[]} | null | undefined} source */
const hasFlight = (source) => source?.effects?.some(({ flags }) => flags?.[ID]?.flight);

/** Look for flights in a document that is new to this browser. @param {Actor | Scene | TokenDocument} document */
export function watch(document) {
  if (document instanceof Scene) return document.tokens.forEach(watch);
  // An unlinked token's actor is built only when it is asked for, so look in the token's own data first.
  const isToken = document instanceof TokenDocument;
  const actor = isToken
    ? hasFlight(/** @type {any} */ (document._source.delta)) && document.actor
    : document;
  if (actor && flightsOf(actor).length) watched.add(actor.uuid);
}

/** @param {ActiveEffect} effect @returns {Flight | undefined} */
function flightOn(effect) {
  const flight = effect.getFlag(ID, "flight");
  // An owner can put anything into a flag, and one that is nested too deeply could not be sent.
  if (flight?.cleric !== effect.id || JSON.stringify(flight).split(/[[{]/).length > 50)
    return undefined;
  // Format 1 named the hit points whatever the setting. Python rewrites such a flight when it next runs.
  const ignoresDamage = flight.version === 1 && !game.settings.get(ID, "damage_ends_flight");
  return { ...flight, disabled: effect.disabled, ...(ignoresDamage && { health: [] }) };
}

/** @param {Actor | null | undefined} actor */
export const flightsOf = (actor) =>
  actor?.effects.contents.flatMap((effect) => flightOn(effect) ?? []) ?? [];

/** @returns {{actor: Actor, flight: Flight}[]} */
export function allFlights() {
  const actors = [...watched].flatMap(
    (uuid) => /** @type {Actor | null} */ (fromUuidSync(uuid)) ?? [],
  );
  return actors.flatMap((actor) => flightsOf(actor).map((flight) => ({ actor, flight })));
}

/**
 * Rounds bring the end nearer only by as much as they have run ahead of the clock, so that none counts twice.
 * @param {Actor} actor @param {Flight} flight
 * @param {Combat} [ended]  One that has just been deleted.
 * @returns {Flight}
 */
export function withRoundsCounted(actor, flight, ended) {
  const combats = [...game.combats, ...(ended ? [ended] : [])].filter(({ started }) => started);
  const combat =
    combats.findLast(({ combatants }) => combatants.some((each) => each.actor === actor)) ??
    combats.findLast(({ combatants }) =>
      combatants.some(({ sceneId }) => sceneId === flight.scene),
    );
  if (!combat || typeof flight.end !== "number") return flight;
  const now = game.time.worldTime;
  const fresh = { combat: combat.id, round: combat.round, time: now, ahead: 0 };
  const count = /** @type {typeof fresh} */ (
    flight.count?.combat === combat.id ? flight.count : fresh
  );
  const seconds =
    (combat.round - count.round) *
    (CONFIG.time.roundTime || game.settings.get(ID, "seconds_per_round"));
  const ahead = Math.max(seconds - Math.max(now - count.time, 0), 0);
  return { ...flight, end: flight.end + count.ahead - ahead, count: { ...count, ahead } };
}

/** @param {Flight} flight */
export const timeIsUp = ({ end }) => typeof end === "number" && end <= game.time.worldTime;

/** Damage is the one ending that is an event, and not a state. @param {Flight} flight  With its rounds counted. */
export function isOver(flight) {
  const { combat, lapse, watch: fall } = flight;
  const cleric = fall && /** @type {Actor | null} */ (fromUuidSync(fall.actor));
  const hitPoints = cleric && fall.hit_points && foundry.utils.getProperty(cleric, fall.hit_points);
  return Boolean(
    timeIsUp(flight) ||
    (combat && !game.combats.has(combat)) ||
    (lapse && (game.time.worldTime >= lapse.world_time || Date.now() / 1000 >= lapse.real_time)) ||
    (typeof hitPoints === "number" && hitPoints <= 0) ||
    (cleric && fall.statuses.some((status) => cleric.statuses.has(status))),
  );
}
