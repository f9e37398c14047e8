/** @file An outcome as a list of changes, each with its value before and after. Undo is the same list, backwards. */
import { FORMAT, ID } from "../constants.mjs";
import { flightsOf, writeFlight } from "./flights.mjs";
import { combatantsOn, creatureKey } from "../table/snapshot.mjs";
import { Fault, say } from "../text.mjs";

/**
 * @typedef {object} Kind
 * @property {(document: any, key: string) => any} read
 * @property {(document: any, key: string, value: any) => unknown} write
 */

/** @type {Record<Change["kind"], Kind>} */
const KINDS = {
  value: {
    read: (document, path) => foundry.utils.getProperty(document._source, path) ?? null,
    // The option tells our own damage hook that this is not damage.
    write: (document, path, value) => document.update({ [path]: value }, { [ID]: true }),
  },
  status: {
    read: (actor, status) => actor.statuses.has(status),
    write: (actor, status, active) => actor.toggleStatusEffect(status, { active, overlay: true }),
  },
  flight: {
    read: (actor, cleric) => flightsOf(actor).find((flight) => flight.cleric === cleric) ?? null,
    write: writeFlight,
  },
};

/** @param {OutcomeStep} step @param {PlacedToken} cleric @param {string} attempt @returns {Change[]} */
export function planChanges(step, cleric, attempt) {
  const combatants = combatantsOn(cleric.parent);
  const rounds = game.combats.filter(({ started }) => started).map(({ id, round }) => [id, round]);
  /** @type {Change[]} */
  const changes = [];
  for (const effect of step.effects) {
    const token = cleric.parent.tokens.get(effect.token);
    const actor = token?.actor;
    if (!token || !actor) continue;
    /** @type {(kind: Change["kind"], document: Actor | Combatant, key: string, after: unknown) => void} */
    const plan = (kind, document, key, after) => {
      const before = KINDS[kind].read(document, key);
      if (kind === "value" && before && typeof before === "object") throw new Fault("not_a_number", { path: key });
      if (before !== after)
        changes.push({ kind, uuid: document.uuid, token: effect.token, name: token.name, key, before, after });
    };

    if (effect.kind === "turn") {
      const flight = { version: FORMAT, attempt, cleric: creatureKey(cleric), name: say(step.speaker), rounds };
      plan("flight", actor, flight.cleric, { ...flight, end: effect.end, health: effect.health });
    } else if (effect.kind === "spend") {
      plan("value", actor, effect.path, Number(KINDS.value.read(actor, effect.path)) + 1);
    } else {
      if (effect.path && foundry.utils.hasProperty(actor._source, effect.path)) plan("value", actor, effect.path, 0);
      plan("status", actor, CONFIG.specialStatusEffects.DEFEATED, true);
      for (const flight of flightsOf(actor)) plan("flight", actor, flight.cleric, null);
      for (const combatant of combatants) if (combatant.actor === actor) plan("value", combatant, "defeated", true);
    }
  }
  return changes;
}

/**
 * A flight is known by its attempt, since counting rounds moves its end.
 * @param {Change} change
 * @param {Side} side
 */
export function isAt(change, side) {
  const document = fromUuidSync(change.uuid);
  if (!document) return false;
  const [now, wanted] = [KINDS[change.kind].read(document, change.key), change[side]];
  // A sheet that keeps its numbers as text turns our 0 into "0".
  return String(now?.attempt ?? now) === String(wanted?.attempt ?? wanted);
}

/**
 * Write all the changes together. A write can fail, or be vetoed without a word, so ask `notAt` afterwards.
 * @param {Change[]} changes
 * @param {Side} side
 */
export async function moveTo(changes, side) {
  const write = async (/** @type {Change} */ change) =>
    KINDS[change.kind].write(fromUuidSync(change.uuid), change.key, change[side]);
  await Promise.allSettled(changes.map(write));
}

/** @param {Change[]} changes @param {Side} side */
export const notAt = (changes, side) => changes.filter((change) => !isAt(change, side));
