/** @file Finding what earlier formats stored, for Python to upgrade. Nothing else knows of them. */
import { ID } from "../constants.mjs";
import { FORMAT } from "../generated.mjs";
import { parsed } from "../json.mjs";
import { tokenAt } from "./documents.mjs";
import { latestRevision, pageOf, parts } from "./record.mjs";

const MAX_DEPTH = 50;

/** @param {ActiveEffect[]} effects @returns {Older | undefined} Undefined if nothing is older. */
export function olderSnapshot(effects) {
  const record = olderRecord();
  const isOlder = (/** @type {ActiveEffect} */ effect) =>
    hasOlderFlight(effect) || parsed(effect.getFlag(ID, "lasting"))?.version < FORMAT;
  if (!record && !effects.some(isOlder)) return undefined;
  return { record, actors: game.actors.map(({ id }) => String(id)) };
}

/** A record in an earlier format, if that is what the world has. @returns {any} */
export function olderRecord() {
  const revision = latestRevision();
  if (!revision) return formatOne();
  const page = pageOf(revision);
  if (page?.version === 3) {
    const all = parts(3);
    return { version: 3, parts: all && Object.fromEntries(all) };
  }
  return page && page.version < FORMAT ? page : undefined;
}

/** What format 1 kept in place of a record, if there is any. */
function formatOne() {
  const ledgers = game.scenes.contents.flatMap((scene) => {
    const ledger = scene.getFlag(ID, "ledger");
    return ledger ? { ...ledger, scene: scene.id, uuid: scene.uuid } : [];
  });
  const cards = game.messages.contents.flatMap((message) => {
    const attempt = message.author?.isGM && message.getFlag(ID, "attempt");
    if (!attempt || attempt.version !== 1) return [];
    return { ...attempt, message: message.id, name: tokenAt(attempt.scene, attempt.token)?.name };
  });
  return ledgers.length || cards.length ? { version: 1, ledgers, cards } : undefined;
}

/** @param {{flags?: any}} source  An effect's. */
export const hasOlderFlight = ({ flags }) => Boolean(flags?.[ID]?.flight);

/** An update with this leaves no older flight behind. @param {ActiveEffect | undefined} effect */
export const withoutOlderFlight = (effect) =>
  effect && hasOlderFlight(effect) ? { flight: null } : {};

/**
 * Enough of an older flight to end it on time until Python has rewritten it.
 * @param {ActiveEffect} effect @returns {{flag: string, lasting: Lasting} | undefined}
 */
export function olderFlight(effect) {
  const flight = effect.getFlag(ID, "flight");
  const flag = JSON.stringify(flight ?? null);
  if (!flight || flag.split(/[[{]/).length > MAX_DEPTH) return undefined;
  // Format 1 named the hit points whatever the setting.
  const ignoresDamage = flight.version === 1 && !game.settings.get(ID, "damage_ends_flight");
  const lasting = {
    ...flight,
    kind: "flight",
    count: null,
    health: ignoresDamage ? [] : flight.health,
    watches: flight.watch ? [flight.watch] : [],
  };
  return { flag, lasting };
}
