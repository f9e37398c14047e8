/** @file Dialogs. */
import { ID } from "../constants.mjs";
import { render } from "../templates.mjs";
import { say } from "../text.mjs";

/**
 * @param {Words} title
 * @param {string} content
 * @param {Choice[]} buttons  The first is the default.
 * @param {(element: HTMLElement) => void} [onRender]
 * @returns {Promise<{button: string, data: FormData} | null>} Null if the dialog was closed.
 */
export function showDialog(title, content, buttons, onRender) {
  return /** @type {Promise<any>} */ (
    foundry.applications.api.DialogV2.wait({
      window: { title: say(title) },
      position: { width: 480 },
      classes: [`${ID}-dialog`],
      content,
      buttons: buttons.map(({ value, label }, index) => ({
        action: value,
        label: say(label),
        default: index === 0,
        callback: (_event, button) => ({ button: value, data: new FormData(button.form ?? undefined) }),
      })),
      render: (_event, dialog) => onRender?.(dialog.element),
    })
  );
}

/** @param {Form} form @returns {Promise<FormAnswer | null>} */
export async function showForm(form) {
  const answer = await showDialog(form.title, await render("form", form), form.buttons);
  return answer && { button: answer.button, values: Object.fromEntries(answer.data) };
}
