/** @file Everything that can be clicked or called: the macro API, the token HUD, the tools, and the cards' buttons. */
import { ID, SKULL_ICON } from "../constants.mjs";
import { Fault, reporting, say } from "../text.mjs";
import { showForm } from "../ui/forms.mjs";
import { endFlights } from "../world/clock.mjs";
import { actingToken, mayTurn, play, report, turnUndead, whereIs } from "./click.mjs";

/** @param {() => Omit<GameEvent, "id">} fields @param {TokenLike[]} [targets] */
const run = (fields, targets) => reporting(async () => report(await play(fields(), targets)));

/** @param {Scene | null | undefined} scene */
function gmScene(scene) {
  if (!game.user.isGM || !scene) throw new Fault(scene ? "gm_only" : "no_scene");
  return scene;
}

/** Any other option answers a field of the form. @param {"power_check" | "potency_roll"} kind @param {CheckOptions} options */
function check(kind, { token, targets = [...game.user.targets], scores = [], ...typed }) {
  const entries = [
    ...Object.entries(typed),
    ...scores.map((score, index) => [targets[index]?.id, score]),
  ];
  const values = Object.fromEntries(entries.map(([name, value]) => [name, String(value ?? "")]));
  const answer = entries.length ? { key: kind, button: "roll", values } : undefined;
  return run(() => ({ kind, answer, ...whereIs(actingToken(token)) }), targets);
}

/** @param {Actor | TokenLike | TokenLike[]} [given] */
function subjects(given) {
  const chosen = given instanceof Actor ? (given.token ?? given) : given;
  if (chosen instanceof Actor) return { actor: chosen.id };
  const tokens = [chosen ?? canvas.tokens?.controlled ?? []]
    .flat()
    .map((each) => (each instanceof TokenDocument ? each : each.document));
  if (!tokens.length) throw new Fault("no_token");
  return { scene: tokens[0].parent?.id, tokens: tokens.map(({ id }) => String(id)) };
}

/** The documented API. Each call reports its own faults, and resolves to whether it ran to its end. */
export const api = {
  /** @param {TokenLike} [token] */
  turn: (token) => reporting(async () => report(await turnUndead(token))),
  powerCheck: (options = {}) => check("power_check", options),
  potencyRoll: (options = {}) => check("potency_roll", options),
  /** @param {Actor | TokenLike | TokenLike[]} [target] */
  editOverrides: (target) => run(() => ({ kind: "facts", ...subjects(target) })),
  /** @param {TokenLike | TokenLike[]} [tokens] */
  sendFleeing: (tokens) =>
    run(() => ({
      kind: "flee",
      ...(tokens ? subjects(tokens) : { scene: gmScene(canvas.scene).id }),
    })),
  takeBackMove: () => run(() => ({ kind: "take_back_move" })),
  endFlights: (scene = canvas.scene) => reporting(() => endFlights(gmScene(scene))),
  newEncounter: (scene = canvas.scene) =>
    run(() => ({ kind: "new_encounter", scene: gmScene(scene).id })),
  editModifier: (scene = canvas.scene) =>
    run(() => ({ kind: "modifier", scene: gmScene(scene).id })),
  undo: () => run(() => ({ kind: "history" })),
};

export async function showMenu() {
  const checks = /** @type {const} */ (["powerCheck", "potencyRoll"]);
  const tools = /** @type {const} */ ([
    "sendFleeing",
    "endFlights",
    "newEncounter",
    "undo",
    "editOverrides",
    "editModifier",
  ]);
  const names = game.user.isGM ? [...tools, ...checks] : [...checks];
  const buttons = names.map((value) => ({ value, label: { key: `Menu.${value}` } }));
  const answer = await showForm({
    key: "menu",
    title: { key: "Menu.title" },
    notes: [{ key: "Menu.hint" }],
    inputs: [],
    buttons,
  });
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
  button.append(Object.assign(new Image(), { src: SKULL_ICON, alt: "" }));
  // The second click of a slow double click can arrive after the first has been seen through.
  button.addEventListener("click", (event) => event.detail > 1 || api.turn(token));
  html.querySelector(".col.left")?.append(button);
}

/** @param {DOMStringMap} button  Its data. @param {Partial<CardFlag>} flag  Its card's. */
function press(
  { turnUndead: action, scene: own, token: tokens },
  { id: attempt, scene = own, token },
) {
  if (action === "end_flights") return api.endFlights(game.scenes.get(scene ?? "") ?? null);
  if (action !== "finish")
    return run(() => ({
      kind: /** @type {any} */ (action),
      attempt,
      scene,
      tokens: tokens?.split(" "),
    }));
  // With the cleric selected, this browser sees what the cleric sees.
  game.scenes
    .get(scene ?? "")
    ?.tokens.get(token ?? "")
    ?.object?.control();
  return run(() => ({ kind: "turn", attempt, scene, token }));
}

/** @param {ChatMessage} message @param {HTMLElement} html */
export function activateCard(message, html) {
  if (!game.user.isGM || !message.author?.isGM) return;
  for (const button of html.querySelectorAll("button")) {
    if (!button.dataset.turnUndead) continue;
    button.addEventListener("click", async () => {
      button.disabled = true;
      await press(button.dataset, message.getFlag(ID, "attempt") ?? {});
      button.disabled = false;
    });
  }
}
