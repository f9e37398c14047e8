/** @file Moving a token along the course that Python chose. */
import { sleep } from "../waiting.mjs";

const ROUNDING = 0.01;
const POLL_MS = 50;
const MAX_POLLS = 150;

/**
 * @param {TokenDocument} token @param {number[]} corner
 * @param {Course} [course]  Without one, it is set down.
 */
export async function walk(token, [x, y], course) {
  const waypoints = course ? asFarAsItGets(token, course) : [{ x, y, action: "displace" }];
  if (!waypoints.length) return;
  // Python has kept it clear of other tokens. dnd5e would stop it even at the dead.
  const constrainOptions = { ignoreTokens: true, ignoreWalls: course?.through_walls ?? true };
  await token.move(waypoints, /** @type {any} */ ({ constrainOptions }));
  // Version 13 comes back at the first checkpoint.
  for (let polls = 0; token.movement.state === "pending" && polls < MAX_POLLS; polls++) {
    await sleep(POLL_MS);
  }
}

/**
 * Only Foundry knows what difficult ground costs.
 * @param {TokenDocument} token @param {Course} course
 */
function asFarAsItGets(token, { waypoints, may_stop: mayStop, budget }) {
  const path = waypoints.map(([x, y]) => ({ x: Number(x), y: Number(y) }));
  // The types for 13 lack this method, and it needs the scene to be in view.
  const drawn = /** @type {any} */ (token.object);
  if (!drawn || !("createTerrainMovementPath" in drawn)) return path;
  const start = { x: token._source.x, y: token._source.y };
  const last = path.findLastIndex((_point, index) => {
    if (!mayStop[index]) return false;
    const overTheGround = drawn.createTerrainMovementPath([start, ...path.slice(0, index + 1)]);
    return drawn.measureMovementPath(overTheGround).cost <= budget + ROUNDING;
  });
  return path.slice(0, last + 1);
}
