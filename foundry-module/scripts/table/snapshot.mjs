/** @file The table as the sidecar sees it. Only documents are read, so the scene need not be the one on screen. */
import { ID } from "../constants.mjs";
import { flightsOf } from "../world/flights.mjs";
import { setting, sidecarSettings } from "../settings.mjs";
import { sheetOf } from "./sheets.mjs";

/** Linked tokens of one actor are one creature. @param {TokenDocument} token */
export const creatureKey = (token) => String(token.actorLink ? token.actorId : token.id);

/** @param {Wanted} [wanted] */
export function worldSnapshot(wanted) {
  const system = game.system.id;
  const systemSettings = Object.fromEntries(wanted?.settings.map((key) => [key, setting(system, key)]) ?? []);
  return { system, settings: sidecarSettings(), system_settings: systemSettings };
}

/** @param {PlacedToken} acting @param {Aim} aim @param {Wanted} wanted */
export function sceneSnapshot(acting, aim, wanted) {
  const scene = acting.parent;
  const [seen, chosen] = [new Set(aim.seen), new Set(aim.chosen)];
  const defeated = new Set(combatantsOn(scene).map((combatant) => combatant.defeated && combatant.tokenId));
  const { HOVER, ALWAYS } = CONST.TOKEN_DISPLAY_MODES;
  /** @type {Map<string, number>} */
  const sheets = new Map();

  const tokens = /** @type {PlacedToken[]} */ (scene.tokens.contents).flatMap((token) => {
    const { id, actor } = token;
    if (!actor) return [];
    const sheet = JSON.stringify(sheetOf(actor, wanted, token));
    if (!sheets.has(sheet)) sheets.set(sheet, sheets.size);
    const flights = flightsOf(actor).map(({ cleric, end }) => ({ cleric, end }));
    const usuallyFalse = {
      linked_actor: token.actorLink && token.actorId,
      named: token.displayName === HOVER || token.displayName === ALWAYS || actor.hasPlayerOwner,
      hidden: token.hidden,
      invisible: actor.statuses.has(CONFIG.specialStatusEffects.INVISIBLE),
      defeated: defeated.has(id) || actor.statuses.has(CONFIG.specialStatusEffects.DEFEATED),
      seen: seen.has(id),
      chosen: chosen.has(id),
      flights: flights.length > 0 && flights,
    };
    return {
      id,
      name: token.name,
      sheet: sheets.get(sheet),
      disposition: token.disposition,
      distance: distance(acting, token),
      ...Object.fromEntries(Object.entries(usuallyFalse).filter(([, value]) => value)),
    };
  });
  return {
    actor: acting.id,
    tokens,
    sheets: [...sheets.keys()].map((sheet) => JSON.parse(sheet)),
    units: scene.grid.units,
    labels: scene.getFlag(ID, "ledger")?.labels,
  };
}

/** Centre to centre, in the scene's units. @param {PlacedToken} from @param {TokenDocument} to */
export function distance(from, to) {
  const measured = from.parent.grid.measurePath([from.getCenterPoint(), to.getCenterPoint()], {});
  return Math.round(measured.distance * 100) / 100;
}

/** @param {Scene} scene @param {Combat[]} [combats] */
export function combatantsOn(scene, combats = game.combats.contents) {
  return combats.flatMap((combat) => combat.combatants.filter(({ sceneId }) => sceneId === scene.id));
}

/** The started combat that a token fights in. @param {PlacedToken} token @param {Combat[]} [combats] */
export function combatOf(token, combats) {
  const fights = (/** @type {Combatant} */ { tokenId, parent }) => tokenId === token.id && parent?.started;
  return combatantsOn(token.parent, combats).find(fights)?.parent ?? undefined;
}
