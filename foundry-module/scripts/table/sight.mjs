/** @file Sight is worked out where the click happens: a GM's browser cannot tell what a player sees. */

/** The centre, and part way to each corner, so that a creature half behind a wall is seen. */
const SAMPLES = [
  [0, 0],
  [-0.25, -0.25],
  [-0.25, 0.25],
  [0.25, -0.25],
  [0.25, 0.25],
];

/** @param {Token} viewer @returns {Aim} */
export function aimOf(viewer) {
  const tokens = canvas.tokens?.placeables ?? [];
  const chosen = tokens.filter((token) => token.controlled || game.user.targets.has(token));
  // With several tokens selected, `isVisible` is what any of them sees: check the walls from this one.
  const inSight = (/** @type {Token} */ token) =>
    SAMPLES.some(([dx, dy]) => {
      const point = { ...token.center, x: token.center.x + dx * token.w, y: token.center.y + dy * token.h };
      return !viewer.checkCollision(point, { type: "sight", mode: "any" });
    });
  const seen = tokens.filter(
    (token) => token.isVisible && (inSight(token) || (!game.user.isGM && chosen.includes(token))),
  );
  return { seen: seen.map(({ id }) => id), chosen: chosen.map(({ id }) => id) };
}
