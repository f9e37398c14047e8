/** @file What makes one seat look and feel like a table. The stand-in itself stays a bare model of Foundry. */

const SPACE = 50;
const NOTICE_MS = 7000;
const STEP_MS = 130;

/** @param {Window} seat */
export function furnish(seat) {
  const { document, canvas, Hooks } = seat;
  const [board, chat, notices] = ["#board", "#chat", "#notifications"].map((id) =>
    document.querySelector(id),
  );
  document.head.insertAdjacentHTML(
    "beforeend",
    '<link rel="stylesheet" href="demo/furniture.css">',
  );
  document.body.classList.toggle("gm", seat.game.user.isGM);
  board.insertAdjacentHTML("afterbegin", floorPlan(canvas.scene));
  const floor = board.querySelector("svg");

  function fit() {
    const { sceneWidth, sceneHeight } = canvas.scene.dimensions;
    const [width, height] = [seat.innerWidth - chat.offsetWidth, seat.innerHeight];
    board.style.zoom = Math.max(Math.min(width / sceneWidth, height / sceneHeight), 0.5);
  }
  new seat.ResizeObserver(fit).observe(chat);

  const onAdded = (list, action) =>
    new MutationObserver((changes) =>
      changes.forEach(({ addedNodes }) => addedNodes.forEach(action)),
    ).observe(list, {
      childList: true,
    });
  onAdded(chat, () => (chat.scrollTop = chat.scrollHeight));
  onAdded(
    notices,
    (notice) => notice.matches(".permanent") || setTimeout(() => notice.remove(), NOTICE_MS),
  );

  const markTurn = ({ combatant }) =>
    canvas.tokens.placeables.forEach(({ id, element }) =>
      element.classList.toggle("acting", id === combatant.tokenId),
    );
  Hooks.on("combatTurnChange", markTurn);
  Hooks.on("updateToken", (token, _changes, { walked = [] }) => showWalk(floor, token, walked));
  Hooks.on("updateWorldTime", () =>
    floor.querySelectorAll("polyline").forEach((trail) => trail.remove()),
  );
  seat.game.combats.forEach(markTurn);
  for (const token of canvas.tokens.placeables) allowDragging(floor, token);

  const cleric = canvas.tokens.placeables[0];
  cleric.control();
  void canvas.tokens.hud.bind(cleric);
}

function floorPlan(scene) {
  const { sceneWidth: width, sceneHeight: height } = scene.dimensions;
  const stones = scene.flags.demo.plan.flatMap((row, y) =>
    [...row].map((sign, x) => {
      const shade = 25 + ((x * 7 + y * 13 + x * y) % 5);
      const place = `x="${x * SPACE}" y="${y * SPACE}" width="${SPACE}" height="${SPACE}"`;
      return sign === "#" ? "" : `<rect ${place} fill="hsl(255 7% ${shade}%)"/>`;
    }),
  );
  const walls = scene.walls.map(({ c: [x0, y0, x1, y1] }) => `M${x0} ${y0}L${x1} ${y1}`);
  return `<svg width="${width}" height="${height}">${stones.join("")}<path d="${walls.join("")}"/></svg>`;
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

function allowDragging(floor, { element, document: token, isOwner }) {
  element.addEventListener("dragstart", (event) => event.preventDefault());
  element.addEventListener("pointerdown", ({ button, pointerId }) => {
    if (isOwner && button === 0) element.setPointerCapture(pointerId);
  });
  element.addEventListener("pointerup", ({ clientX, clientY }) => {
    const { left, top, width } = floor.getBoundingClientRect();
    const space = (SPACE * width) / floor.width.baseVal.value;
    const [column, row] = [(clientX - left) / space, (clientY - top) / space].map(Math.floor);
    const isFloor = (token.parent.flags.demo.plan[row]?.[column] ?? "#") !== "#";
    const isFree = !token.parent.tokens.some(
      ({ x, y }) => x === column * SPACE && y === row * SPACE,
    );
    if (isOwner && isFloor && isFree) void token.update({ x: column * SPACE, y: row * SPACE });
  });
}
