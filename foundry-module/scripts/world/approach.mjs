/** @file The ending that comes when the cleric moves too near. */
import { creatureOf } from "../table/documents.mjs";
import { allEffects, bearerOf, lastingOf } from "../table/effects.mjs";
import { isActing } from "../tabs.mjs";
import { levelsOf } from "../versions.mjs";
import { end } from "./endings.mjs";

const ROUNDING = 0.01;
/** Where each token was before its latest move. @type {WeakMap<TokenDocument, Spot>} */
const spots = new WeakMap();

/** @param {TokenDocument} token */
export function notePosition(token) {
  const { x, y, elevation } = token._source;
  spots.set(token, { x, y, elevation });
}

/**
 * Between their nearest spaces, in the scene's units.
 * @param {TokenDocument} cleric @param {Spot} spot @param {TokenDocument} other
 */
function distance(cleric, spot, other) {
  const { grid } = /** @type {Scene} */ (cleric.parent);
  /** @type {(token: TokenDocument, at: Spot, toward: Spot) => Spot} */
  const nearestSpace = (token, at, toward) => {
    const { width, height } = token.getSize();
    const half = grid.size / 2;
    const within = (/** @type {"x" | "y"} */ axis, /** @type {number} */ length) =>
      Math.min(Math.max(toward[axis], at[axis]), at[axis] + Math.max(length - grid.size, 0)) + half;
    return { x: within("x", width), y: within("y", height), elevation: at.elevation };
  };
  const ends = [
    nearestSpace(cleric, spot, other._source),
    nearestSpace(other, other._source, spot),
  ];
  return grid.measurePath(ends, {}).distance;
}

/** @param {TokenDocument} cleric  Any token that has been updated. */
export async function followApproach(cleric) {
  const before = spots.get(cleric);
  notePosition(cleric);
  if (!before || !isActing()) return;
  const own = allEffects().filter((effect) => lastingOf(effect)?.cleric === creatureOf(cleric));

  /** @type {(token: TokenDocument, limit: number) => boolean} */
  const hasClosedIn = (token, limit) => {
    if (levelsOf(token._source).level !== levelsOf(cleric._source).level) return false;
    const now = distance(cleric, cleric._source, token);
    return now <= limit + ROUNDING && now < distance(cleric, before, token);
  };
  const approached = own.filter((effect) => {
    const limit = lastingOf(effect)?.approach;
    const tokens = limit
      ? cleric.parent?.tokens.filter(({ actor }) => actor === bearerOf(effect))
      : [];
    return tokens?.some((token) => hasClosedIn(token, Number(limit)));
  });
  if (approached.length) await end(approached, () => "approach");
}
