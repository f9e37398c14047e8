/** @file The ending that comes when the cleric moves too near, even in passing. */
import { creatureOf } from "../table/documents.mjs";
import { allEffects, bearerOf, lastingOf } from "../table/effects.mjs";
import { isActing } from "../tabs.mjs";
import { levelsOf } from "../versions.mjs";
import { end } from "./endings.mjs";

const ROUNDING = 0.01;

/**
 * Between their nearest spaces, in the scene's units, as Python measures a power's range.
 * @param {TokenDocument} cleric @param {Spot} spot @param {TokenDocument} other
 */
function distance(cleric, spot, other) {
  const { grid } = /** @type {Scene} */ (cleric.parent);
  /** @type {(token: TokenDocument, at: Spot, toward: Spot) => Spot} */
  const nearestSpace = (token, at, toward) => {
    const { width, height } = token.getSize();
    const nearest = (/** @type {keyof Spot} */ axis, /** @type {number} */ beyondOneSpace) =>
      Math.min(Math.max(toward[axis], at[axis]), at[axis] + Math.max(beyondOneSpace, 0));
    // A creature stands as tall as it is wide.
    const spacesTall = Math.round(Math.min(width, height) / grid.size);
    return {
      x: nearest("x", width - grid.size) + grid.size / 2,
      y: nearest("y", height - grid.size) + grid.size / 2,
      elevation: nearest("elevation", (spacesTall - 1) * grid.distance),
    };
  };
  const own = nearestSpace(cleric, spot, other._source);
  return grid.measurePath([own, nearestSpace(other, other._source, spot)], {}).distance;
}

/**
 * The spots that a move passes, about a space apart, from its origin to its end.
 * @param {Movement} movement @param {number} size  Of a space.
 */
function spotsPassed({ origin, passed }, size) {
  const spots = [origin];
  for (const to of passed.waypoints) {
    const from = spots[spots.length - 1];
    const spaces = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y)) / size;
    const steps = to.action === "displace" ? 1 : Math.max(Math.round(spaces), 1);
    for (let step = 1; step <= steps; step++) {
      const along = (/** @type {keyof Spot} */ axis) =>
        from[axis] + ((to[axis] - from[axis]) * step) / steps;
      spots.push({ x: along("x"), y: along("y"), elevation: along("elevation") });
    }
  }
  return spots;
}

/** @param {TokenDocument} cleric  Any token that has moved. @param {Movement} movement */
export async function followApproach(cleric, movement) {
  const scene = cleric.parent;
  if (!scene || !isActing()) return;
  const fleeing = allEffects().filter((effect) => {
    const { cleric: fledFrom, approach: limit } = lastingOf(effect) ?? {};
    return limit && fledFrom === creatureOf(cleric);
  });
  if (!fleeing.length) return;
  const spots = spotsPassed(movement, scene.grid.size);

  /** @type {(token: TokenDocument, limit: number) => boolean} */
  const hasClosedIn = (token, limit) => {
    if (levelsOf(token._source).level !== levelsOf(cleric._source).level) return false;
    const distances = spots.map((spot) => distance(cleric, spot, token));
    return distances.some((now, step) => now <= limit + ROUNDING && now < distances[step - 1]);
  };
  const approached = fleeing.filter((effect) => {
    const tokens = scene.tokens.filter(({ actor }) => actor === bearerOf(effect));
    return tokens.some((token) => hasClosedIn(token, Number(lastingOf(effect)?.approach)));
  });
  if (approached.length) await end(approached, () => "approach");
}
