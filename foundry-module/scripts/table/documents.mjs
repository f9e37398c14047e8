/** @file Finding documents, and what they are to us. */
import { MAX_TEXT } from "../generated.mjs";

/** Users' text, cut to what Python accepts. @param {unknown} text */
export const line = (text) => String(text ?? "").slice(0, MAX_TEXT);

/**
 * Foundry throws when asked for the own actor of a token that has since been linked.
 * @param {unknown} uuid @returns {any}
 */
export function lookUp(uuid) {
  if (typeof uuid !== "string" || !/^(Actor|Scene|Combat)\./.test(uuid)) return null;
  const [tokenUuid, ownActor] = uuid.split(".Actor.");
  const found = /** @type {any} */ (fromUuidSync(tokenUuid));
  if (!ownActor) return found;
  return found && !found.actorLink ? found.actor : null;
}

/** A creature is its token's UUID, or its actor's if it is linked. @param {TokenDocument} token */
export const creatureOf = (token) => (token.actorLink ? `Actor.${token.actorId}` : token.uuid);

/** The ids of the players who own it. @param {Actor | null} actor */
export function ownersOf(actor) {
  const owners = game.users.filter(
    (user) => !user.isGM && !!actor?.testUserPermission(user, "OWNER"),
  );
  return owners.map(({ id }) => String(id));
}

/**
 * Undefined where no plain value is stored.
 * @param {{_source: object}} document @param {string} path
 */
export function storedAt({ _source }, path) {
  const value = foundry.utils.getProperty(_source, path);
  return value && typeof value === "object" ? undefined : value;
}

/** Some game systems leave `actor.statuses` empty. @param {Actor} actor @returns {string[]} */
export function statusesOf(actor) {
  if (actor.statuses.size) return [...actor.statuses];
  return actor.appliedEffects.flatMap((effect) => [...effect.statuses]);
}

/** @param {string | null | undefined} scene @param {string | null | undefined} token */
export const tokenAt = (scene, token) => game.scenes.get(scene ?? "")?.tokens.get(token ?? "");
