/** @file Everything that can be clicked: the token HUD, the GM's menu, and the buttons on cards. */
import { attemptOn } from "../world/cards.mjs";
import { endFlights, newEncounter } from "../world/clock.mjs";
import { ICON, ID } from "../constants.mjs";
import { showForm } from "./forms.mjs";
import { askGM } from "../relay.mjs";
import { saveOverrides } from "../table/sheets.mjs";
import { Fault, notify, reporting, say } from "../text.mjs";
import { check, editOverrides } from "../tools.mjs";
import { mayTurn, resume, turnUndead } from "../turn.mjs";

/** @param {Scene | null | undefined} scene */
function gmScene(scene) {
  if (!game.user.isGM || !scene) throw new Fault(scene ? "gm_only" : "no_scene");
  return scene;
}

/** The documented API. Each call reports its own faults, and resolves to whether it ran to its end. */
export const api = {
  /** @param {TokenLike} [token] */
  turn: (token) => reporting(() => turnUndead(token)),
  /** @param {CheckOptions} [options] */
  powerCheck: (options) => reporting(() => check("power_check", options)),
  /** @param {CheckOptions} [options] */
  potencyRoll: (options) => reporting(() => check("potency_roll", options)),
  /** @param {Actor | TokenLike} [target] */
  editOverrides: (target) => reporting(() => editOverrides(target)),
  endFlights: (scene = canvas.scene) => reporting(() => endFlights(gmScene(scene))),
  newEncounter: (scene = canvas.scene) => reporting(() => newEncounter(gmScene(scene))),
};

export async function showMenu() {
  const names = /** @type {const} */ (["powerCheck", "potencyRoll", "editOverrides", "endFlights", "newEncounter"]);
  const buttons = names.map((value) => ({ value, label: { key: `Menu.${value}` } }));
  const answer = await showForm({ title: { key: "Menu.title" }, notes: [{ key: "Menu.hint" }], buttons });
  const name = names.find((each) => each === answer?.button);
  if (name) await api[name]();
}

/** @param {{object?: Token}} hud @param {HTMLElement} html */
export function addHudButton({ object: token }, html) {
  if (!token || !mayTurn(token)) return;
  const button = Object.assign(document.createElement("button"), {
    type: "button",
    className: `control-icon ${ID}-hud`,
  });
  button.ariaLabel = button.dataset.tooltip = say({ key: "Title" });
  button.append(Object.assign(new Image(), { src: ICON, alt: "" }));
  // The second click of a slow double click can arrive after the first has been seen through.
  button.addEventListener("click", (event) => event.detail > 1 || api.turn(token));
  html.querySelector(".col.left")?.append(button);
}

/** @type {Record<string, (message: ChatMessage, button: HTMLElement) => unknown>} */
const CARD_ACTIONS = {
  undo: (message) => askGM("undo", { message: message.id }, { preferred: attemptOn(message)?.tab }),
  finish: (message) => resume(message.id, attemptOn(message)?.tab),
  drop: (message) => attemptOn(message)?.state === "picking" && message.delete(),
  end_flights: (message) => endFlights(gmScene(game.scenes.get(attemptOn(message)?.scene ?? ""))),
  new_encounter: (message) => newEncounter(gmScene(game.scenes.get(attemptOn(message)?.scene ?? ""))),
  async mark_undead(_message, { dataset }) {
    const token = game.scenes.get(dataset.scene ?? "")?.tokens.get(dataset.token ?? "");
    if (!token) throw new Fault("token_gone");
    await saveOverrides(token, "actor", { undead: true });
    notify({ key: "Done.mark_undead", args: { name: token.name } });
  },
};

/** @param {ChatMessage} message @param {HTMLElement} html */
export function activateCard(message, html) {
  if (!game.user.isGM || !message.author?.isGM) return;
  for (const button of html.querySelectorAll("button")) {
    const action = CARD_ACTIONS[button.dataset.turnUndead ?? ""];
    if (!action) continue;
    button.addEventListener("click", async () => {
      button.disabled = true;
      await reporting(() => action(message, button));
      button.disabled = false;
    });
  }
}
