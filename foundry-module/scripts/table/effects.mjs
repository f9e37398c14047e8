/**
 * @file Finding our lasting effects in a world, and reading the endings that Python wrote on them.
 */
import { ID, statusOf } from "../constants.mjs";
import { KINDS, MAX_FLAG } from "../generated.mjs";
import { parsed } from "../json.mjs";
import { lookUp, statusesOf } from "./documents.mjs";
import { hasOlderFlight, olderFlight } from "./older.mjs";

const STATUSES = Object.values(KINDS).map(statusOf);
/** The UUIDs of the tokens and actors that have had one. To look in every token would be slow. */
const watched = new Set();
/** Each effect's flag, as it was last parsed. */
const flags = new WeakMap();

/** @param {{statuses?: Iterable<string>}} effect  A document, or its source. */
export const isOurs = ({ statuses = [] }) => [...statuses].some((each) => STATUSES.includes(each));

/** Look into a document that is new to this browser. @param {Actor | TokenDocument} document */
export function watch(document) {
  // An unlinked token's actor is built only when it is asked for, so look in the token's own data.
  const source = /** @type {any} */ (document._source);
  const effects =
    document instanceof TokenDocument ? source.delta?.effects : document.effects.contents;
  const creature = document instanceof TokenDocument ? document : (document.token ?? document);
  if (effects?.some(isOurs)) watched.add(creature.uuid);
}

/**
 * Those on one actor, with any status that was put on by hand.
 * @param {Actor | null | undefined} actor
 */
export const effectsOn = (actor) => actor?.effects.filter(isOurs) ?? [];

/** @returns {ActiveEffect[]} */
export function allEffects() {
  const documents = [...watched].map(lookUp);
  const actors = documents.map((each) => (each instanceof TokenDocument ? each.actor : each));
  return [...new Set(actors.flatMap(effectsOn))];
}

/** @param {ActiveEffect} effect */
export const bearerOf = (effect) => /** @type {Actor} */ (effect.parent);

/**
 * Its owner can put anything into the flag, so nothing here is sure but its kind.
 * @param {ActiveEffect} effect @returns {{flag: string, lasting: Lasting} | undefined}
 */
export function flagOf(effect) {
  if (hasOlderFlight(effect)) return olderFlight(effect);
  const flag = effect.getFlag(ID, "lasting") ?? "";
  if (flags.get(effect)?.flag !== flag) {
    flags.set(effect, { flag, lasting: flag.length <= MAX_FLAG && parsed(flag) });
  }
  return Object.hasOwn(KINDS, flags.get(effect).lasting?.kind) ? flags.get(effect) : undefined;
}

/** @param {ActiveEffect} effect */
export const lastingOf = (effect) => flagOf(effect)?.lasting;

/**
 * @param {Lasting | undefined} lasting  None is a Turned status that was put on by hand.
 * @returns {Kind}
 */
export const kindOf = (lasting) => KINDS[/** @type {keyof KINDS} */ (lasting?.kind ?? "flight")];

/** Whether its bearer flees, cowers or is stunned. @param {ActiveEffect} effect */
export const hinders = (effect) => kindOf(lastingOf(effect)).hinders;

/** @param {{actor: Actor | null}[]} bearers  Tokens or combatants. */
export const hindrancesOf = (bearers) =>
  bearers.flatMap(({ actor }) => effectsOn(actor).filter(hinders));

/** @param {unknown} value @returns {any[]} */
export const listed = (value) => (Array.isArray(value) ? value : []);

/**
 * A place in the tracker shifts as combatants join and leave, so it is found by who stands there.
 * @param {RoundCount} count @param {Combat} combat
 */
function turnThatEndsARound({ anchors, turn }, { turns }) {
  const places = listed(anchors).map((anchor) => turns.findIndex(({ id }) => id === anchor));
  return places.find((place) => place >= 0) ?? (places.length ? turns.length : turn);
}

/**
 * Rounds and the clock may both run. Whichever is ahead counts, so that no time counts twice.
 * @param {Lasting} lasting
 * @param {Combat} [ended]  One that has just been deleted.
 * @returns {number | null} Null if it is not timed.
 */
export function secondsLeft({ end, count, in_rounds: inRounds, round_seconds: length = 6 }, ended) {
  const now = game.time.worldTime;
  const combat = count && (count.combat === ended?.id ? ended : game.combats.get(count.combat));
  let left = Number(end ?? NaN) - now;
  if (count && combat) {
    const isShortOfARound = (combat.turn ?? 0) < turnThatEndsARound(count, combat);
    const rounds = Math.max(combat.round - count.round - Number(isShortOfARound), 0);
    const byTheClock = inRounds ? 0 : now - count.world_time;
    left = count.seconds_left - Math.max(rounds * length, byTheClock);
  }
  return Math.abs(left) < 1e15 ? left : null;
}

/** In the game's own unit. @param {Lasting} lasting @returns {Phrase} */
export function timeLeft(lasting) {
  const seconds = secondsLeft(lasting);
  if (seconds === null) return { key: "Detail.encounter" };
  if (!lasting.in_rounds && seconds >= 60) {
    return { key: "Detail.minutes", args: { minutes: Math.ceil(seconds / 60) } };
  }
  return {
    key: "Detail.rounds",
    args: { count: Math.ceil(seconds / (Number(lasting.round_seconds) || 6)) },
  };
}

/** @param {Deadline | null | undefined} deadline */
export function hasCome(deadline) {
  if (!deadline) return false;
  return game.time.worldTime >= deadline.world_time || Date.now() / 1000 >= deadline.real_time;
}

/** @param {Watch} watch @param {Actor} bearer */
function hasFallen(watch, bearer) {
  const actor = watch?.actor ? lookUp(watch.actor) : bearer;
  if (!(actor instanceof Actor)) return Boolean(watch.or_deleted);
  const hitPoints = foundry.utils.getProperty(actor, String(watch?.hit_points));
  const isDown = typeof hitPoints === "number" && hitPoints <= (watch.at_most ?? 0);
  return isDown || listed(watch?.statuses).some((status) => statusesOf(actor).includes(status));
}

/**
 * Why it is over, if it is. Damage and the cleric's approach are events, and are seen elsewhere.
 * @param {ActiveEffect} effect
 * @param {Combat} [ended]  One that has just been deleted.
 * @returns {Cause | undefined}
 */
export function endingOf(effect, ended) {
  const lasting = lastingOf(effect);
  return lasting && endingFor(lasting, bearerOf(effect), ended);
}

/** @param {Lasting} lasting @param {Actor} bearer @param {Combat} [ended] */
export function endingFor(lasting, bearer, ended) {
  const left = secondsLeft(lasting, ended);
  if (left !== null && left <= 0) return "time";
  if (lasting.combat && !game.combats.has(lasting.combat)) return "combat";
  if (hasCome(lasting.lapse)) return "encounter";
  const fallen = listed(lasting.watches).find((watch) => hasFallen(watch, bearer));
  return fallen && (fallen.actor ? "fall" : "destroyed");
}

/** @param {ActiveEffect} effect */
export const isInForce = (effect) => !effect.disabled && !endingOf(effect);
