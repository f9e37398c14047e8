/** @file How Foundry moves a token, and what dnd5e adds to that. */
import { onlyKeys, unknown } from "./common.mjs";
import { world } from "./server.mjs";

const CHECKPOINT_MS = 60;

/** @param {Json} scene  A scene's source. @param {Json} point */
function isMud(scene, { x, y }) {
  /** @type {[number, number][]} */
  const squares = scene.mud;
  const { size } = scene.grid;
  return squares.some(([column, row]) => column * size === x && row * size === y);
}

/**
 * In the scene's units. Each step must be to a neighbouring square.
 * @param {Json} scene @param {Point[]} path
 */
export function costOf(scene, path) {
  return path
    .slice(1)
    .reduce((cost, point) => cost + scene.grid.distance * (isMud(scene, point) ? 2 : 1), 0);
}

/**
 * Walls and creatures stop a token only on the scene in view: Foundry asks the token on the canvas.
 * @param {TokenDocument} token @param {Json} from @param {Json} to @param {Json} allowances
 */
function isStopped(token, from, to, { ignoreWalls, ignoreTokens, ...options }) {
  onlyKeys("constrain", options);
  if (!token.object) return false;
  const { width, height } = token.getSize();
  /** @param {Json} corner */
  const centre = ({ x, y }) => ({ x: x + width / 2, y: y + height / 2 });
  const { testCollision } = CONFIG.Canvas.polygonBackends.move;
  const meetsAWall =
    !ignoreWalls && testCollision(centre(from), centre(to), { type: "move", mode: "any" });
  /** @param {TokenDocument} other */
  const isInTheWay = (other) =>
    other.disposition !== token.disposition && other.x === to.x && other.y === to.y;
  return (
    meetsAWall ||
    (world.system.id === "dnd5e" && !ignoreTokens && token.parent.tokens.some(isInTheWay))
  );
}

/** @param {TokenDocument} token @param {Json[]} waypoints @param {Json} [options] */
export async function move(token, waypoints, { constrainOptions = {}, ...options } = {}) {
  onlyKeys("move", options);
  const passed = [token.stored];
  for (const { action = "walk", ...waypoint } of waypoints) {
    onlyKeys("waypoint", waypoint, "x", "y");
    if (![waypoint.x, waypoint.y].every(Number.isInteger)) {
      throw unknown("a waypoint between pixels");
    }
    if (!["walk", "displace"].includes(action)) throw unknown(`the movement action ${action}`);
    const allowances =
      action === "displace" ? { ...constrainOptions, ignoreWalls: true } : constrainOptions;
    if (isStopped(token, passed.at(-1), waypoint, allowances)) break;
    passed.push(waypoint);
  }
  if (passed.length === 1) return false;
  /** @param {number} end */
  const walkTo = (end) => {
    const walked = waypoints[0].action ? [] : passed.slice(0, end + 1).map(({ x, y }) => [x, y]);
    return token.update(passed[end], { walked });
  };
  // A region adds a checkpoint, and version 13 comes back at the first.
  const checkpoint = passed.findIndex(
    (point, index) => index > 0 && isMud(token.parent._source, point),
  );
  if (world.generation >= 14 || checkpoint < 0) return Boolean(await walkTo(passed.length - 1));
  await walkTo(checkpoint);
  token.movement.state = "pending";
  const goOn = () => walkTo(passed.length - 1).finally(() => (token.movement.state = "completed"));
  setTimeout(goOn, CHECKPOINT_MS);
  return true;
}
