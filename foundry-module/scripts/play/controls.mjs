/** @file What can be clicked: the token HUD, the tools, and the cards' buttons. */
import { ID, SKULL_ICON } from "../constants.mjs";
import { hindrancesOf } from "../table/effects.mjs";
import { reporting, say } from "../text.mjs";
import { drawForThisReader, showLiveButtons } from "../ui/cards.mjs";
import { showForm } from "../ui/forms.mjs";
import { markTokensUnderThePointer, onButtons } from "../ui/pointing.mjs";
import { api, release } from "./api.mjs";
import { mayTurn, pressButton, run } from "./click.mjs";

/** @type {(keyof typeof api)[]} */
const FOR_PLAYERS = ["turn", "servants", "powerCheck", "potencyRoll"];
/** @type {(keyof typeof api)[]} */
const FOR_GMS = [
  "turn",
  "preview",
  "undo",
  "sendFleeing",
  "endFlights",
  "turnByHand",
  "command",
  "servants",
  "newEncounter",
  "editOverrides",
  "editModifier",
  "editChart",
  "teachSystem",
  "powerCheck",
  "potencyRoll",
  "selfCheck",
];

/** The selected tokens that flee or cower. */
function hinderedSelection() {
  const selected = canvas.tokens?.controlled.map(({ document }) => document) ?? [];
  return selected.filter((token) => hindrancesOf([token]).length);
}

/** Only the selected, if any of them is. @param {typeof canvas.scene} scene */
function stopThemFleeing(scene) {
  const selected = scene === canvas.scene ? hinderedSelection() : [];
  if (!selected.length) return api.endFlights(scene);
  return reporting(() => release(selected, hindrancesOf(selected)));
}

/** For the key: the creature whose turn it is, or else the selected, or else all. */
export function moveWhoseTurnItIs() {
  const acting = game.combat?.started ? game.combat.combatant?.token : undefined;
  if (acting && hindrancesOf([acting]).length) return api.sendFleeing(acting);
  const selected = hinderedSelection();
  return api.sendFleeing(selected.length ? selected : undefined);
}

export async function showTools() {
  const canBeTaught = game.settings.get(ID, "hint").can_be_taught;
  const tools = game.user.isGM ? FOR_GMS : FOR_PLAYERS;
  const names = tools.filter((name) => name !== "teachSystem" || canBeTaught);
  const answer = await showForm({
    key: "menu",
    title: { key: "Menu.title" },
    notes: [{ key: "Menu.hint" }],
    problems: [],
    inputs: [],
    buttons: names.map((value) => ({ value, label: { key: `Menu.${value}` } })),
  });
  const name = names.find((each) => each === answer?.button);
  if (name === "endFlights") await stopThemFleeing(canvas.scene);
  else if (name) await api[name]();
}

/** @param {{object?: Token}} hud @param {HTMLElement} html */
export function addHudButton({ object: token }, html) {
  if (!token || !mayTurn(token)) return;
  const button = document.createElement("button");
  button.type = "button";
  button.className = `control-icon ${ID}-hud`;
  button.ariaLabel = say({ key: "Title" });
  button.dataset.tooltip = button.ariaLabel;
  button.append(Object.assign(new Image(), { src: SKULL_ICON, alt: "" }));
  // The second click of a slow double click can arrive after the first has been seen through.
  button.addEventListener("click", (event) => event.detail > 1 || api.turn(token));
  html.querySelector(".col.left")?.append(button);
}

/** @param {DOMStringMap} data  The button's. @param {Partial<CardFlag>} flag  Its card's. */
function press(data, { id, scene = data.scene, token }) {
  const attempt = id || undefined;
  if (data.turnUndead === "end_flights") {
    return stopThemFleeing(game.scenes.get(scene ?? "") ?? null);
  }
  if (data.turnUndead === "teach") return api.teachSystem();
  if (data.turnUndead === "finish") return run(() => ({ kind: "turn", attempt, scene, token }));
  return pressButton(data, { attempt, scene });
}

/** @param {ChatMessage} message @param {HTMLElement} html */
export async function activateCard(message, html) {
  /** @type {Partial<CardFlag>} */
  const flag = message.getFlag(ID, "attempt") ?? {};
  // Foundry would show dice that are whispered to some players as "???" to the others.
  if (flag.state && !message.isContentVisible) html.style.display = "none";
  if (html.querySelector(`.${ID}-card`)) {
    markTokensUnderThePointer(html, flag.scene);
    if (game.user.isGM && message.author?.isGM) onButtons(html, (data) => press(data, flag));
    showLiveButtons(html);
  }
  await drawForThisReader(message, html);
}
