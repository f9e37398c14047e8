/**
 * @file Finding what formats 1 and 2 stored, for Python to upgrade. Nothing else here knows of
 * them.
 */
import { ID } from "../constants.mjs";
import { tokenAt } from "./documents.mjs";

const MAX_DEPTH = 50;

/** What format 1 kept in place of a record, if there is any. */
export function formatOne() {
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
