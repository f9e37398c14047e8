/** @file Ending flights and encounters. None of this needs the sidecar, which set the deadlines beforehand. */
import { attemptOn } from "./cards.mjs";
import { ID, STATUS } from "../constants.mjs";
import { flightsOf, withRoundsCounted, writeFlight } from "./flights.mjs";
import { actorsThatFled, attemptsOn, fledEntries, hasLapsed, writeLedger } from "./record.mjs";
import { inTurn } from "../queue.mjs";
import { elect, TAB } from "../relay.mjs";
import { combatOf } from "../table/snapshot.mjs";
import { notify } from "../text.mjs";

/** @typedef {{ended?: Combat, newEncounter?: Scene}} Occasion */
/** @typedef {Map<string, () => Promise<unknown>>} Chores  By what they write to, which keeps each to one write. */

/** Have one GM's tab, and only one, catch up with the clock. @param {Occasion} [occasion] */
export async function keepTime(occasion) {
  if (game.user.isGM && chores(occasion).size && (await elect()) === TAB) await catchUp(occasion);
}

/** A chore that fails is found again next time, and holds nothing up. @param {Occasion} [occasion] */
export function catchUp(occasion) {
  return inTurn(() => Promise.allSettled([...chores(occasion).values()].map((chore) => chore())));
}

/** @param {Occasion} [occasion] @returns {Chores} */
function chores({ ended, newEncounter } = {}) {
  /** @type {Chores} */
  const found = new Map();
  const combats = [...game.combats, ...(ended ? [ended] : [])].filter(({ started }) => started);
  const scenes = game.scenes.filter((scene) => Boolean(scene.getFlag(ID, "ledger")));
  const recorded = new Set(scenes.flatMap(attemptsOn).map(([id]) => id));
  for (const scene of scenes) {
    const changed = changedAttempts(scene, combats, scene === newEncounter);
    const combat = combats.find(({ combatants }) => combatants.some(({ sceneId }) => sceneId === scene.id));
    let inUse = attemptsOn(scene).some(([id]) => changed[id] !== null);

    for (const actor of actorsThatFled(scene)) {
      for (const stored of flightsOf(actor)) {
        const flight = withRoundsCounted(stored, combat);
        const encounterIsOver = !recorded.has(flight.attempt) || changed[flight.attempt] === null;
        const isOver = flight.end === null ? encounterIsOver : flight.end <= game.time.worldTime;
        const chore = () => writeFlight(actor, flight.cleric, isOver ? null : flight);
        if (isOver || flight !== stored) found.set(actor.uuid + flight.cleric, chore);
        inUse ||= !isOver;
      }
    }
    if (!inUse) found.set(scene.uuid, () => scene.unsetFlag(ID, "ledger"));
    else if (Object.keys(changed).length) found.set(scene.uuid, () => writeLedger(scene, { attempts: changed }));
  }
  return found;
}

/**
 * The attempts whose encounter is over (null), and those that a combat has since taken in.
 * @param {Scene} scene @param {Combat[]} combats @param {boolean} endAll
 */
function changedAttempts(scene, combats, endAll) {
  const attempts = attemptsOn(scene);
  const lapsed = attempts.every(([, record]) => hasLapsed(record));
  /** @type {Ledger["attempts"]} */
  const changed = {};
  for (const [id, record] of attempts) {
    const cleric = /** @type {PlacedToken | undefined} */ (scene.tokens.get(record.token));
    const combat = record.combat ?? (lapsed ? null : cleric && combatOf(cleric, combats)?.id);
    if (endAll || (combat ? !game.combats.has(combat) : lapsed)) changed[id] = null;
    else if (combat && !record.combat) changed[id] = { ...record, combat };
  }
  return changed;
}

/** Clears immunity, untimed flights and pools still waiting for a pick. @param {Scene} scene */
export async function newEncounter(scene) {
  const waiting = game.messages.filter((message) => attemptOn(message)?.state === "picking");
  const drops = waiting.filter((message) => attemptOn(message)?.scene === scene.id).map((message) => message.delete());
  await Promise.all([catchUp({ newEncounter: scene }), ...drops]);
  notify({ key: "Done.new_encounter" });
}

/** Takes off every Turned effect, also one put on by hand. @param {Scene} scene */
export async function endFlights(scene) {
  await inTurn(() => {
    const actors = new Set([...actorsThatFled(scene), ...scene.tokens.contents.flatMap(({ actor }) => actor ?? [])]);
    const effects = [...actors].flatMap((actor) => actor.effects.filter(({ statuses }) => statuses.has(STATUS)));
    return Promise.all(effects.map((effect) => effect.delete()));
  });
  notify({ key: "Done.end_flights" });
}

/**
 * A fleeing token that is copied, or moved to another scene, takes its flight along.
 * @param {TokenDocument} token
 */
export async function followNewToken(token) {
  if (!game.user.isGM || !flightsOf(token.actor).length || (await elect()) !== TAB) return;
  const { id, parent: scene } = /** @type {PlacedToken} */ (token);
  await inTurn(() => writeLedger(scene, { fled: fledEntries(scene, [{ token: id }]) }));
  await catchUp();
}

/** @param {Combat} combat */
export function remind(combat) {
  if (!game.user.isGM || !combat.combatant) return;
  for (const stored of flightsOf(combat.combatant.actor)) {
    const { end, name } = withRoundsCounted(stored, combat);
    const minutes = Math.ceil(((end ?? Infinity) - game.time.worldTime) / 60);
    const args = { creature: combat.combatant.name ?? "", name, minutes };
    if (minutes > 0) notify({ key: end === null ? "Flight.reminder_untimed" : "Flight.reminder", args });
  }
}
