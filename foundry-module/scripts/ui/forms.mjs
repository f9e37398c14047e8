/** @file Forms, and those that Python draws afresh as they are filled in. */
import { ID } from "../constants.mjs";
import { MAX_TYPED } from "../generated.mjs";
import { reporting } from "../text.mjs";
import { showDialog } from "./dialog.mjs";
import { onButtons } from "./pointing.mjs";
import { render } from "./templates.mjs";

const CLOSE = { value: "close", label: { key: "Choice.close" } };
const TYPING_MS = 400;

/** @param {Form} form */
const inputsOf = ({ inputs, groups = [] }) => [
  ...inputs,
  ...groups.flatMap(({ rows }) => rows.flatMap((row) => row.inputs)),
];

/** @param {ShownForm} form @param {About} about */
async function contentOf(form, { scene }) {
  const { stats, sections } = form;
  const card = stats || sections ? await render("card", { stats, sections, scene }) : "";
  return render("form", { ...form, card, scene });
}

/** @param {FormData | undefined} data */
function valuesIn(data) {
  const typed = [...(data ?? [])].filter(([, value]) => typeof value === "string");
  return Object.fromEntries(
    typed.map(([name, value]) => [name, String(value).slice(0, MAX_TYPED)]),
  );
}

/**
 * @param {ShownForm} form @param {About} [about]
 * @param {Live} [live]  For a form that is live.
 * @returns {Promise<Required<FormAnswer> | undefined>} With a null button if the user closed it.
 */
export async function showForm(form, about = {}, live = undefined) {
  const dialog = {
    ...form,
    buttons: form.buttons.length ? form.buttons : [CLOSE],
    content: await contentOf(form, about),
    isWide: Boolean(form.groups),
    onRender: (/** @type {HTMLElement} */ element) =>
      form.live && live && keepLive(element, form.key, about, live),
  };
  const answer = await showDialog(dialog, about);
  if (answer === undefined) return undefined;
  const values = valuesIn(answer?.data);
  const changed = inputsOf(form).filter(
    ({ name, value, initial = value }) => values[name] !== initial,
  );
  const button = answer && answer.button !== CLOSE.value ? answer.button : null;
  return { key: form.key, button, values, changed: changed.map(({ name }) => name) };
}

/**
 * The same form, as it was filled in.
 * @param {Form} form @param {FormAnswer} answer @param {Phrase} problem
 */
export function asFilledIn(form, { values = {} }, problem) {
  const copy = structuredClone(form);
  for (const input of inputsOf(copy)) {
    input.initial ??= input.value;
    input.value = values[input.name] ?? "";
  }
  return { ...copy, problems: [problem] };
}

/** @param {HTMLElement} element @param {string} key @param {About} about @param {Live} live */
function keepLive(element, key, about, { ask, press }) {
  const typedNow = () => valuesIn(new FormData(element.querySelector("form") ?? undefined));
  let latest = 0;
  let timer = 0;

  /** @param {string} button @param {Record<string, string>} [more] */
  async function refresh(button, more) {
    const number = ++latest;
    const values = typedNow();
    const form = await ask({ key, button, values: { ...values, ...more } });
    const content = form && (await contentOf(form, about));
    // If more has been typed since, another answer is on its way.
    const isCurrent = number === latest && JSON.stringify(values) === JSON.stringify(typedNow());
    if (content && isCurrent) redraw(element, content);
  }

  element.addEventListener("input", (event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const [file] = input.files ?? [];
    const send = async () => refresh(input.name, file && { [input.name]: await textOf(file) });
    clearTimeout(timer);
    const isTyping = input.matches('textarea, [type="text"]');
    if (!(event instanceof InputEvent && event.isComposing)) {
      timer = window.setTimeout(() => reporting(send), isTyping ? TYPING_MS : 0);
    }
  });
  // Enter in a field would press the dialog's first button.
  element.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
  });
  onButtons(element, (data) => press(data).then(() => reporting(() => refresh("refresh"))));
}

/** @param {File} file */
const textOf = async (file) => (await foundry.utils.readTextFromFile(file)).slice(0, MAX_TYPED);

/**
 * Keeps the focus, the caret and the scroll where they were.
 * @param {HTMLElement} element @param {string} content
 */
function redraw(element, content) {
  const current = () => /** @type {HTMLElement} */ (element.querySelector(`.${ID}-form`));
  const { scrollTop } = current();
  const focused = /** @type {HTMLInputElement} */ (document.activeElement);
  const wasInside = current().contains(focused);
  current().outerHTML = content;
  const fields = /** @type {NodeListOf<HTMLInputElement>} */ (current().querySelectorAll("[name]"));
  const same = wasInside ? [...fields].find(({ name }) => name === focused.name) : undefined;
  same?.closest("details")?.setAttribute("open", "");
  same?.focus();
  if (typeof focused.selectionStart === "number") {
    same?.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
  current().scrollTop = scrollTop;
}
