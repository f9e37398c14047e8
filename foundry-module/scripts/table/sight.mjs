/** @file Sight is worked out where the click happens: a GM's browser cannot tell what a player sees. */

/** The centre, and part way to each corner, so that a creature half behind a wall is seen. */
const SAMPLES = [
  [0, 0],
  [-0.25, -0.25],
  [-0.25, 0.25],
  [0.25, -0.25],
  [0.25, 0.25],
];

/**
 * Windows are walls with a threshold, which a token's own collision test does not take into account.
 * @param {"sight" | "sound"} type @param {Token} from @param {Token} to
 */
function reaches(type, from, to) {
  const options = {
    type,
    mode: /** @type {const} */ ("any"),
    source: from.vision,
    useThreshold: true,
  };
  return SAMPLES.some(([dx, dy]) => {
    const point = { x: to.center.x + dx * to.w, y: to.center.y + dy * to.h };
    return !CONFIG.Canvas.polygonBackends[type].testCollision(from.center, point, options);
  });
}

/** @param {Token} viewer @param {TokenLike[]} [targets]  By default, what is selected or targeted. @returns {Aim} */
export function aimOf(viewer, targets) {
  const tokens = canvas.tokens?.placeables ?? [];
  const ids = (/** @type {TokenLike[]} */ some) => some.map(({ id }) => String(id));
  const inLine = new Set(tokens.filter((token) => reaches("sight", viewer, token)));
  // With several tokens selected, `isVisible` is what any of them sees.
  const visible = tokens.filter(({ isVisible }) => isVisible);
  const party = tokens.filter(({ actor, document }) => actor?.hasPlayerOwner && !document.hidden);
  const playersSee = (/** @type {Token} */ token) =>
    !game.user.isGM ||
    !canvas.scene?.tokenVision ||
    party.some((member) => reaches("sight", member, token));
  return {
    seen: ids(visible.filter((token) => inLine.has(token))),
    exposed: ids(tokens.filter((token) => inLine.has(token) || reaches("sound", viewer, token))),
    witnessed: ids(visible.filter(playersSee)),
    chosen: ids(
      targets ?? tokens.filter((token) => token.controlled || game.user.targets.has(token)),
    ),
  };
}
