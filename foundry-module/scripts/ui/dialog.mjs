/** @file The one dialog that forms and the picker are shown in. */
import { ID } from "../constants.mjs";
import { whenItMovesOn } from "../table/record.mjs";
import { say } from "../text.mjs";
import { markTokensUnderThePointer, unmarkToken } from "./pointing.mjs";

/**
 * For each open dialog, what closes it as out of date, and its key.
 * @type {Map<() => void, string>}
 */
const open = new Map();

/** Its question has been settled elsewhere. @param {string} key */
export function withdraw(key) {
  for (const [outdate, own] of open) if (own === key) outdate();
}

/**
 * @param {object} dialog
 * @param {string} dialog.key
 * @param {Words} dialog.title
 * @param {string} dialog.content
 * @param {Choice[]} dialog.buttons  The first is the default.
 * @param {boolean} [dialog.isWide]
 * @param {(element: HTMLElement) => void} [dialog.onRender]
 * @param {About} about  It closes by itself when the attempt moves on.
 * @returns {Promise<{button: string, data: FormData} | null | undefined>} Null if the user closed
 *   it, and undefined if it closed by itself.
 */
export async function showDialog({ key, title, content, buttons, isWide, onRender }, about) {
  /** @type {{close: () => unknown} | undefined} */
  let opened;
  let isOutdated = false;
  function outdate() {
    isOutdated = true;
    opened?.close();
  }
  open.set(outdate, key);
  const stopWatching = whenItMovesOn(about.attempt ?? "", outdate);
  const answer = await foundry.applications.api.DialogV2.wait({
    window: { title: say(title) },
    position: { width: isWide ? 640 : 480 },
    classes: [`${ID}-dialog`],
    content,
    buttons: buttons.map(({ value, label }, index) => ({
      action: value,
      label: say(label),
      default: index === 0,
      callback: (_event, button) => ({
        button: value,
        data: new FormData(button.form ?? undefined),
      }),
    })),
    render(_event, dialog) {
      opened = dialog;
      markTokensUnderThePointer(dialog.element, about.scene);
      if (isOutdated) void dialog.close();
      else onRender?.(dialog.element);
    },
  }).finally(() => {
    stopWatching();
    open.delete(outdate);
    unmarkToken();
  });
  return isOutdated ? undefined : /** @type {any} */ (answer);
}
