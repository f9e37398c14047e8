/** @file The side of whoever clicks: send the event, and make any pick or roll on this screen. */
import { ID } from "../constants.mjs";
import { aimOf } from "../table/sight.mjs";
import { askGM } from "../tabs.mjs";
import { Fault, notify, showingWaits } from "../text.mjs";
import { diceShown, throwDice } from "../ui/dice.mjs";
import { showForm } from "../ui/forms.mjs";
import { showPicker } from "../ui/picker.mjs";
import { rollMode } from "../versions.mjs";
import { serve } from "./serve.mjs";

/** The tokens whose click has not been answered yet. */
const clicked = new Set();

/**
 * See an event through. A GM's own tab serves it; a player's asks one.
 * @param {Omit<GameEvent, "id">} fields
 * @param {TokenLike[]} [targets]  By default, what is selected or targeted.
 * @returns {Promise<Answer>}
 */
export async function play(fields, targets) {
  /** @type {GameEvent} */
  const event = { id: foundry.utils.randomID(), mode: rollMode(), ...fields };
  for (;;) {
    const token = game.scenes.get(event.scene ?? "")?.tokens.get(event.token ?? "")?.object;
    event.aim = token ? aimOf(token, targets) : undefined;
    /** @type {Answer} */
    const answer = await showingWaits((tell) =>
      game.user.isGM ? serve(event, game.user, tell) : askGM("play", event, tell),
    );
    event.attempt = answer.attempt;
    const about = { scene: event.scene, attempt: answer.attempt };
    let reply;
    if (answer.throw) {
      await throwDice(answer.throw, event);
      continue;
    } else if (answer.picker) {
      await diceShown(answer.dice_message);
      reply = event.pick = await showPicker(answer.picker, String(event.scene), answer.attempt);
      event.answer = undefined;
    } else if (answer.form) {
      event.answer = await showForm(answer.form, about);
      reply = event.answer?.button;
    } else return answer;
    if (!reply)
      return { done: false, message: reply === undefined ? { key: "Done.moved_on" } : undefined };
  }
}

/** Show an answer's message, if it has one. @param {Answer} answer @returns {boolean} Whether it ran to its end. */
export function report({ done, message }) {
  if (message) notify(message, done ? "info" : "warn");
  return done;
}

/** True unless the hint that Python left says otherwise. @param {Token} token */
export function mayTurn({ actor, document }) {
  const {
    class_path: path,
    cleric_words: words = [],
    items = {},
  } = game.settings.get(ID, "hint").turners ?? {};
  if (!actor) return false;
  if (!path && !Object.keys(items).length) return true;
  if (actor.getFlag(ID, "overrides")?.level || document.getFlag(ID, "overrides")?.level)
    return true;
  const className = path ? foundry.utils.getProperty(actor, path) : undefined;
  const hasIt = (/** @type {any} */ item) =>
    Object.hasOwn(items, item.type) &&
    hasWord(`${item.system.identifier} ${item.name}`, items[item.type]);
  return className === "" || hasWord(className, words) || actor.items.some(hasIt);
}

/** @param {unknown} text @param {string[]} words */
const hasWord = (text, words) => words.some((word) => String(text).toLowerCase().includes(word));

/**
 * The token given, or else a selected one.
 * @param {TokenLike} [given]
 * @param {(token: Token) => boolean} [prefer]
 */
export function actingToken(given, prefer = () => true) {
  const selected = canvas.tokens?.controlled ?? [];
  const token =
    given instanceof TokenDocument ? given.object : (given ?? selected.find(prefer) ?? selected[0]);
  if (!token?.actor) throw new Fault("no_token");
  return token;
}

/** @param {Token} token */
export const whereIs = ({ id, document }) => ({ scene: document.parent?.id, token: id });

/** @param {TokenLike} [given] @param {boolean} [unholy] @returns {Promise<Answer>} */
export async function turnUndead(given, unholy = false) {
  const token = actingToken(given, mayTurn);
  if (clicked.has(token.id) || !Hooks.call(`${ID}.preTurn`, token.document)) return { done: false };
  clicked.add(token.id);
  return play({ kind: "turn", unholy, ...whereIs(token) }).finally(() => clicked.delete(token.id));
}

/**
 * For dnd5e's `preUseActivity`: take over the sheet's own Turn Undead, and hand it back if we cannot act.
 * @param {Activity} activity @param {Record<string, unknown>} usage
 * @returns {boolean} False cancels the use, before anything is spent.
 */
export function takeOverFeature(activity, usage) {
  const { id, name, item, actor } = activity;
  const feature = game.settings
    .get(ID, "hint")
    .features?.find(
      ({ item: identifier, activities = [] }) =>
        item.identifier === identifier &&
        (!activities.length || hasWord(`${id} ${name}`, activities)),
    );
  const token = actor.token?.object ?? actor.getActiveTokens()[0];
  if (!feature || !token || usage[ID] || !game.settings.get(ID, "sheet_feature")) return true;
  const handBack = () => activity.use({ [ID]: true });
  turnUndead(token, feature.power === "unholy").then(
    (answer) => (answer.cannot_act ? handBack() : report(answer)),
    // An interrupted turning is finished later, so the sheet must not do it as well.
    (fault) =>
      fault.phrase?.key === "Fault.interrupted" ? notify(fault.phrase, "warn") : handBack(),
  );
  return false;
}
