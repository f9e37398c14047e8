/**
 * @file A scene's one flag: the attempts of the current encounter, the numbers that players know creatures by,
 * and which tokens have fled. Every entry has its own key, so two writers never overwrite each other.
 */
import { FORMAT, ID } from "../constants.mjs";

/** @param {Scene} scene @param {Partial<Ledger>} entries  Merged in; a null attempt is forgotten. */
export function writeLedger(scene, entries) {
  return scene.setFlag(ID, "ledger", { ...entries, version: FORMAT });
}

/** @param {Scene} scene @returns {[string, AttemptRecord][]} */
export function attemptsOn(scene) {
  const entries = Object.entries(scene.getFlag(ID, "ledger")?.attempts ?? {});
  return entries.flatMap(([id, record]) => (record ? [[id, record]] : []));
}

/** The clock looks only at these, however many tokens a scene has. @param {Scene} scene */
export function actorsThatFled(scene) {
  const entries = Object.entries(scene.getFlag(ID, "ledger")?.fled ?? {});
  // A linked actor keeps its effects when its token is deleted.
  return new Set(entries.flatMap(([token, actor]) => scene.tokens.get(token)?.actor ?? game.actors.get(actor) ?? []));
}

/** @param {Scene} scene @param {{token: string}[]} fleeing */
export function fledEntries(scene, fleeing) {
  const tokens = fleeing.flatMap(({ token }) => scene.tokens.get(token) ?? []);
  return Object.fromEntries(tokens.map(({ id, actorId }) => [id, actorId]));
}

/** @param {AttemptRecord} record */
export function hasLapsed({ lapse }) {
  return game.time.worldTime >= lapse.world_time || Date.now() / 1000 >= lapse.real_time;
}
