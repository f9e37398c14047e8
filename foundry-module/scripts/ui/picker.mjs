/** @file Choosing targets with a pool of hit dice. */
import { showDialog } from "./forms.mjs";
import { render } from "./templates.mjs";
import { say } from "../text.mjs";

/**
 * @param {Picker} picker @param {string} scene @param {string} [attempt]
 * @returns {Promise<string[] | null | undefined>} The tokens picked, or why not, as from `showDialog`.
 */
export async function showPicker(picker, scene, attempt) {
  const answer = await showDialog({
    title: { key: "Picker.title" },
    content: await render("picker", { ...picker, scene }),
    buttons: [{ value: "turn", label: { key: "Picker.confirm" } }],
    attempt,
    onRender: (element) => activate(element, picker, scene),
  });
  canvas.tokens?.hover?.["_onHoverOut"](/** @type {any} */ (new Event("close")));
  return answer && answer.data.getAll("pick").map(String);
}

/** @param {HTMLElement} element @param {Picker} picker @param {string} scene */
function activate(element, picker, scene) {
  const boxes = [...element.querySelectorAll("input")];

  function update() {
    const ticked = picker.rows.filter((_row, index) => boxes[index].checked);
    const sum = (/** @type {(row: PickRow) => number} */ part) =>
      ticked.reduce((total, row) => total + part(row), 0);
    const left = picker.pool - sum(({ cost }) => cost);
    boxes.forEach((box, index) => (box.disabled = !box.checked && picker.rows[index].cost > left));

    const [destroyed, turned, resisted] = /** @type {const} */ ([
      "destroyed",
      "turned",
      "resisted",
    ]).map((outcome) => sum(({ chances }) => chances?.[outcome] ?? 0).toFixed(1));
    const [budget, expected] = element.querySelectorAll("[data-tally]");
    budget.textContent = say({ key: "Picker.left", args: { picked: ticked.length, left } });
    if (expected)
      expected.textContent = say({ key: "Picker.expected", args: { destroyed, turned, resisted } });
  }

  /** @param {string[]} tokens */
  function tick(tokens) {
    for (const box of boxes) box.checked = tokens.includes(box.value);
    update();
  }

  for (const box of boxes) {
    const token = () => (canvas.scene?.id === scene ? canvas.tokens?.get(box.value) : undefined);
    const point = (/** @type {any} */ event) =>
      token()?.isVisible && token()?.["_onHoverIn"](event, { hoverOutOthers: true });
    const leave = (/** @type {any} */ event) => token()?.["_onHoverOut"](event);
    const listeners = {
      change: update,
      pointerenter: point,
      focusin: point,
      pointerleave: leave,
      focusout: leave,
    };
    for (const [type, listener] of Object.entries(listeners))
      box.closest("li")?.addEventListener(type, listener);
  }
  element.querySelectorAll("[data-preset]").forEach((button, index) => {
    button.addEventListener("click", () => tick(picker.presets[index].tokens));
  });
  tick(picker.suggested);
}
