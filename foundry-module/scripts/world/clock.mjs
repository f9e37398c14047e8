/** @file Carrying out the endings that Python wrote on each flight. None of this needs Python or the record. */
import { ID, STATUS } from "../constants.mjs";
import { allFlights, flightsOf, isOver, timeIsUp, withRoundsCounted } from "../table/flights.mjs";
import { actingTab, TAB } from "../tabs.mjs";
import { notify } from "../text.mjs";
import { settled } from "../waiting.mjs";
import { conductOf, writeFlight } from "./changes.mjs";

/** How long the acting tab, or the game system, is left to it before any GM's tab steps in. */
const GRACE_MS = 3000;
const oneAtATime = new foundry.utils.Semaphore(1);
let secondLook = 0;

/** @param {Combat} [ended]  One that has just been deleted. */
export async function keepTime(ended) {
  if (!game.user.isGM || !allFlights().length) return;
  secondLook ||= window.setTimeout(() => {
    secondLook = 0;
    void oneAtATime.add(() => catchUp(undefined, true));
  }, GRACE_MS);
  if (actingTab()?.id === TAB) await oneAtATime.add(() => catchUp(ended, false));
}

/** @param {Combat | undefined} ended @param {boolean} isOverdue */
function catchUp(ended, isOverdue) {
  const writes = allFlights().map(({ actor, flight: stored }) => {
    const flight = withRoundsCounted(actor, stored, ended);
    if (flight.system_deletes && timeIsUp(flight) && !isOverdue) return undefined;
    if (isOver(flight)) return writeFlight(actor, flight.cleric, null);
    // Where the game system moves the clock, it catches up with the round in a moment.
    const recounted =
      flight.count?.combat !== stored.count?.combat ||
      (flight.end !== stored.end && !CONFIG.time.roundTime);
    return recounted && writeFlight(actor, flight.cleric, flight);
  });
  return settled(writes);
}

/** Takes off every Turned effect, also one put on by hand. @param {Scene} scene */
export async function endFlights(scene) {
  const fromHere = allFlights().flatMap(({ actor, flight }) =>
    flight.scene === scene.id ? actor : [],
  );
  const actors = [
    ...new Set([...fromHere, ...scene.tokens.contents.flatMap(({ actor }) => actor ?? [])]),
  ];
  const turned = () =>
    actors.flatMap((actor) => actor.effects.filter(({ statuses }) => statuses.has(STATUS)));
  await oneAtATime.add(() => settled(turned().map((effect) => effect.delete())));
  const failed = turned().length > 0;
  notify(
    { key: failed ? "Fault.still_fleeing" : "Done.end_flights", args: { scene: scene.name } },
    failed ? "warn" : "info",
  );
  return !failed;
}

/** Before an update. Only the tab that makes it knows, and that tab then does the writing. */
const healthBefore = new Map();

/** @param {Actor} actor */
function healthOf(actor) {
  const watchers = [...flightsOf(actor), actor.getFlag(ID, "destroyed")];
  const paths = new Set(watchers.flatMap((each) => each?.health ?? []));
  return [...paths].reduce(
    (sum, path) => sum + (Number(foundry.utils.getProperty(actor, path)) || 0),
    0,
  );
}

/** @param {Actor} actor @param {object} changes @param {object} options */
export function noteHealth(actor, changes, options) {
  const touchesTheSheet = Object.keys(changes).some((key) => key.startsWith("system"));
  if (touchesTheSheet && !(ID in options)) healthBefore.set(actor.uuid, healthOf(actor));
}

/**
 * Damage ends the flights that say so. Healing takes our mark off the destroyed, so that Undo leaves them alone.
 * @param {Actor} actor @param {object} _changes @param {object} _options @param {string} userId
 */
export async function followHealth(actor, _changes, _options, userId) {
  const before = userId === game.user.id ? healthBefore.get(actor.uuid) : undefined;
  healthBefore.delete(actor.uuid);
  const hurt =
    healthOf(actor) < before ? flightsOf(actor).filter(({ health }) => health?.length) : [];
  const healed = healthOf(actor) > before && actor.getFlag(ID, "destroyed");
  await settled([
    ...hurt.map(({ cleric }) => writeFlight(actor, cleric, null)),
    healed && actor.unsetFlag(ID, "destroyed"),
  ]);
  await keepTime();
}

/** @param {Combat} combat */
export function remind({ combatant }) {
  const actor = game.user.isGM && combatant?.actor;
  for (const flight of actor
    ? flightsOf(actor).map((each) => withRoundsCounted(actor, each))
    : []) {
    if (flight.disabled || isOver(flight)) continue;
    const seconds = Math.ceil((flight.end ?? Infinity) - game.time.worldTime);
    const [unit, left] = seconds < 60 ? ["seconds", seconds] : ["minutes", Math.ceil(seconds / 60)];
    const args = {
      creature: flight.label ?? combatant?.name ?? "",
      name: flight.name,
      left,
      conduct: conductOf(flight),
    };
    notify({ key: `Reminder.${Number.isFinite(seconds) ? unit : "untimed"}`, args });
  }
}
