/** @file Choosing targets with a pool of hit dice. */
import { say } from "../text.mjs";
import { showDialog } from "./dialog.mjs";
import { render } from "./templates.mjs";

/**
 * @param {Picker} picker @param {About} about
 * @returns {Promise<string[] | null | undefined>} The tokens picked, or why not, as `showDialog`
 *   has it.
 */
export async function showPicker(picker, about) {
  const dialog = {
    key: "picker",
    title: picker.title,
    content: await render("picker", { ...picker, scene: about.scene }),
    buttons: [{ value: "turn", label: picker.confirm }],
    onRender: (/** @type {HTMLElement} */ element) => activate(element, picker),
  };
  const answer = await showDialog(dialog, about);
  return answer && answer.data.getAll("pick").map(String);
}

/**
 * How many of these are likely to meet each outcome.
 * @param {PickRow[]} rows @returns {Phrase[]}
 */
function expectations(rows) {
  const shares = rows.flatMap(({ bar = [] }) => bar);
  return [...Map.groupBy(shares, ({ title }) => say(title))].map(([outcome, own]) => {
    const sum = own.reduce((total, { chance }) => total + chance, 0);
    return { key: "Label.field_of", args: { name: outcome, field: Math.round(10 * sum) / 10 } };
  });
}

/** @param {HTMLElement} element @param {Picker} picker */
function activate(element, picker) {
  const boxes = [...element.querySelectorAll("input")];
  const [budget, expected] = element.querySelectorAll("[data-tally]");

  function update() {
    const ticked = picker.rows.filter((_row, index) => boxes[index].checked);
    const left = picker.pool - ticked.reduce((total, { cost }) => total + cost, 0);
    boxes.forEach((box, index) => (box.disabled = !box.checked && picker.rows[index].cost > left));
    budget.textContent = say({ key: "Picker.left", args: { picked: ticked.length, left } });
    const outcomes = expectations(ticked).map(say).join(" · ");
    expected.textContent = outcomes && say({ key: "Picker.expected", args: { outcomes } });
  }

  /** @param {string[]} tokens */
  function tick(tokens) {
    for (const box of boxes) box.checked = tokens.includes(box.value);
    update();
  }

  element.addEventListener("change", update);
  element.querySelectorAll("[data-preset]").forEach((button, index) => {
    button.addEventListener("click", () => tick(picker.presets[index].tokens));
  });
  tick(picker.suggested);
}
