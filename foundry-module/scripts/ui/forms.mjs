/** @file Dialogs. */
import { ID } from "../constants.mjs";
import { say } from "../text.mjs";
import { whenItMovesOn } from "../world/record.mjs";
import { render } from "./templates.mjs";

/**
 * @param {object} dialog
 * @param {Words} dialog.title
 * @param {string} dialog.content
 * @param {Choice[]} dialog.buttons  The first is the default.
 * @param {string} [dialog.attempt]  The dialog closes by itself when this attempt moves on.
 * @param {(element: HTMLElement) => void} [dialog.onRender]
 * @returns {Promise<{button: string, data: FormData} | null | undefined>} Null if the user closed it, and
 *   undefined if it closed by itself.
 */
export async function showDialog({ title, content, buttons, attempt, onRender }) {
  /** @type {{close: () => unknown} | undefined} */
  let opened;
  let outdated = false;
  const stopWatching = whenItMovesOn(attempt ?? "", () => {
    outdated = true;
    opened?.close();
  });
  const answer = await foundry.applications.api.DialogV2.wait({
    window: { title: say(title) },
    position: { width: 480 },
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
      if (outdated) void dialog.close();
      else onRender?.(dialog.element);
    },
  }).finally(stopWatching);
  return outdated ? undefined : /** @type {any} */ (answer);
}

/**
 * @param {Form & {report?: string}} form
 * @param {{scene?: string | null, attempt?: string}} [about]
 * @returns {Promise<Required<FormAnswer> | undefined>} With a null button if the user closed it.
 */
export async function showForm(form, { scene, attempt } = {}) {
  const answer = await showDialog({
    ...form,
    content: await render("form", { ...form, scene }),
    attempt,
  });
  if (answer === undefined) return undefined;
  const values = Object.fromEntries(
    [...(answer?.data ?? [])].map(([name, value]) => [name, String(value)]),
  );
  const changed = form.inputs.filter(
    ({ name, value, initial = value }) => values[name] !== initial,
  );
  return {
    key: form.key,
    button: answer?.button ?? null,
    values,
    changed: changed.map(({ name }) => name),
  };
}

/** The same form, as it was filled in. @param {Form} form @param {FormAnswer} answer @param {Phrase} note */
export function asFilledIn(form, { values = {} }, note) {
  const inputs = form.inputs.map((input) => ({
    initial: input.value,
    ...input,
    value: values[input.name] ?? "",
  }));
  return { ...form, inputs, notes: [form.notes[0] ?? "", note] };
}
