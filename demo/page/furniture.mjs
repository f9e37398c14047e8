/**
 * @file What makes one seat look and feel like a table. The stand-in stays a bare model of Foundry.
 */

const SPACE = 50;
const NOTICE_MS = 7000;
const STEP_MS = 130;

/** @param {Window} seat */
export function furnish(seat) {
  const { document, canvas, Hooks } = seat;
  const board = document.querySelector("#board");
  document.head.insertAdjacentHTML(
    "beforeend",
    '<link rel="stylesheet" href="demo/furniture.css">',
  );
  document.body.classList.toggle("gm", seat.game.user.isGM);
  board.insertAdjacentHTML("afterbegin", floorPlan(canvas.scene));
  const floor = board.querySelector("svg");
  fitToTheWindow(seat);
  tendTheChatAndNotices(seat);
  hangTheDoors(seat, floor);

  function markTurn() {
    const [{ combatant }] = seat.game.combats;
    for (const { id, element } of canvas.tokens.placeables) {
      element.classList.toggle("acting", id === combatant.tokenId);
    }
  }
  Hooks.on("combatTurnChange", markTurn);
  Hooks.on(
    "updateToken",
    (token, _changes, { walked }) => walked && token.object && showWalk(floor, token, walked),
  );
  Hooks.on("updateWorldTime", () =>
    floor.querySelectorAll("polyline").forEach((trail) => trail.remove()),
  );
  markTurn();
  for (const token of canvas.tokens.placeables) allowTouching(seat, floor, token);

  const cleric = canvas.tokens.placeables[0];
  cleric.control();
  void canvas.tokens.hud.bind(cleric);
}

/** The chat is beside the map or, on a tablet held upright, below it. */
function fitToTheWindow(seat) {
  const [board, chat] = ["#board", "#chat"].map((id) => seat.document.querySelector(id));
  const { sceneWidth, sceneHeight } = seat.canvas.scene.dimensions;
  new seat.ResizeObserver(() => {
    const isBelow = chat.offsetTop > 0;
    const width = isBelow ? seat.innerWidth : chat.offsetLeft;
    const height = isBelow ? chat.offsetTop : seat.innerHeight;
    board.style.zoom = Math.max(Math.min(width / sceneWidth, height / sceneHeight), 0.3);
    showTheNewestCard(seat);
  }).observe(chat);
}

/** @param {Window} seat */
export function showTheNewestCard({ document }) {
  const chat = document.querySelector("#chat");
  const newest = chat?.lastElementChild;
  if (newest) {
    chat.scrollTop += newest.getBoundingClientRect().top - chat.getBoundingClientRect().top;
  }
}

function tendTheChatAndNotices(seat) {
  // A card that is drawn again in the reader's language has its height only a moment later.
  seat.Hooks.on("createChatMessage", () =>
    seat.requestAnimationFrame(() => showTheNewestCard(seat)),
  );
  const fade = (notice) =>
    notice.matches(".permanent") || setTimeout(() => notice.remove(), NOTICE_MS);
  const watcher = new MutationObserver((changes) =>
    changes.forEach(({ addedNodes }) => addedNodes.forEach(fade)),
  );
  watcher.observe(seat.document.querySelector("#notifications"), { childList: true });
}

const lineOf = ({ c: [x0, y0, x1, y1] }) => `M${x0} ${y0}L${x1} ${y1}`;

function floorPlan(scene) {
  const { sceneWidth: width, sceneHeight: height } = scene.dimensions;
  const stones = scene.flags.demo.plan.flatMap((row, y) =>
    [...row].map((sign, x) => {
      const shade = 25 + ((x * 7 + y * 13 + x * y) % 5);
      const place = `x="${x * SPACE}" y="${y * SPACE}" width="${SPACE}" height="${SPACE}"`;
      return sign === "#" ? "" : `<rect ${place} fill="hsl(255 7% ${shade}%)"/>`;
    }),
  );
  const walls = scene.walls.filter(({ door }) => !door).map(lineOf);
  const drawing = `${stones.join("")}<path d="${walls.join("")}"/>`;
  return `<svg width="${width}" height="${height}">${drawing}</svg>`;
}

function hangTheDoors({ canvas, game, Hooks }, floor) {
  for (const { id } of canvas.scene.walls.filter(({ door }) => door)) {
    const wall = () => canvas.scene.walls.get(id);
    floor.insertAdjacentHTML("beforeend", `<path class="door" d="${lineOf(wall())}"/>`);
    const door = floor.lastElementChild;
    const draw = () => door.classList.toggle("open", wall().ds === 1);
    door.addEventListener("click", () => game.user.isGM && wall().update({ ds: 1 - wall().ds }));
    Hooks.on("updateWall", draw);
    draw();
  }
}

/** Walk the token along its waypoints, and leave a trail until the next round. */
function showWalk(floor, token, walked) {
  floor.querySelector(`[data-token="${token.id}"]`)?.remove();
  if (walked.length < 2) return;
  const points = walked.map(([x, y]) => [x + SPACE / 2, y + SPACE / 2]).join(" ");
  floor.insertAdjacentHTML("beforeend", `<polyline data-token="${token.id}" points="${points}"/>`);
  const frames = walked.map(([x, y]) => ({ left: `${x}px`, top: `${y}px` }));
  token.object.element.animate(frames, STEP_MS * walked.length);
}

/**
 * A finger has no right button and no Alt: a tap opens one's own token's HUD, or targets another's.
 */
function allowTouching({ canvas }, floor, token) {
  const { element } = token;
  element.addEventListener("dragstart", (event) => event.preventDefault());
  element.addEventListener("click", ({ altKey, shiftKey }) => {
    if (altKey || shiftKey) return;
    if (token.isOwner) void canvas.tokens.hud.bind(token);
    else token.click({ altKey: true });
  });
  element.addEventListener("pointerdown", ({ button, pointerId }) => {
    if (token.isOwner && button === 0) element.setPointerCapture(pointerId);
  });
  element.addEventListener(
    "pointerup",
    (event) => token.isOwner && drop(floor, token.document, event),
  );
}

function drop(floor, token, { clientX, clientY }) {
  const { left, top, width } = floor.getBoundingClientRect();
  const space = (SPACE * width) / floor.width.baseVal.value;
  const column = Math.floor((clientX - left) / space);
  const row = Math.floor((clientY - top) / space);
  const isFloor = (token.parent.flags.demo.plan[row]?.[column] ?? "#") !== "#";
  const isFree = !token.parent.tokens.some(({ x, y }) => x === column * SPACE && y === row * SPACE);
  if (isFloor && isFree) void token.update({ x: column * SPACE, y: row * SPACE }, { walked: [] });
}
