/** @file What to try next, from how the table stands. */

/** @param {Seat} seat @param {string} action */
const hasButton = (seat, action) =>
  Boolean(seat.document.querySelector(`[data-turn-undead="${action}"]:not([hidden])`));

/** Whether the GM's screen has a question open, or a move on offer. @param {Seat} gm */
export function isWaitingForTheGM(gm) {
  const hasAnOffer = gm.game.messages.some(
    ({ flags }) => flags["turn-undead"]?.attempt?.state === "offer",
  );
  return hasAnOffer || Boolean(gm.document.querySelector("dialog"));
}

/** @param {Seat} seat  The one in view. @param {Seat} gm */
export function advice(seat, gm) {
  /** @param {string} key */
  const named = (key) => `“${gm.game.i18n.localize(`TURNUNDEAD.${key}`)}”`;
  if (seat.document.querySelector(".turn-undead-picker")) {
    return "Tick whom to turn, as far as the pool goes, and confirm.";
  }
  if (seat.document.querySelector("dialog")) return "Answer the window, or close it.";
  if (seat !== gm && isWaitingForTheGM(gm)) {
    return "The GM has something waiting. Take the GM's seat.";
  }
  if (!hasButton(gm, "undo")) {
    return "Click the skull beside Gadriel. If it has gone, click her first.";
  }
  if (seat !== gm) return "That is all that a player sees. Take the GM's seat to move the turned.";
  if (hasButton(gm, "open_door")) {
    return `A door is in the way of one. Try ${named("Action.open_door")}.`;
  }
  if (isWaitingForTheGM(gm)) return `Press ${named("Action.move")}, or Shift+M.`;
  if (hasButton(gm, "flee") && !hasButton(gm, "take_back_move")) {
    return `Press ${named("Action.flee")} on your card, or go on with Next turn.`;
  }
  return `Now try a pencil on your card, ${named("Action.undo")}, ${named("Menu.preview")} under the
    tools, the evil priest's skull, or other rules. Drag a token to move it, and click the door to
    open it.`;
}
