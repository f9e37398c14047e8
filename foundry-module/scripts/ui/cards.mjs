/** @file Chat cards. They are views of the record, and nothing is lost with them. */
import { ID } from "../constants.mjs";
import { parsed } from "../json.mjs";
import { tokenAt } from "../table/documents.mjs";
import { allEffects, hinders, isInForce, lastingOf } from "../table/effects.mjs";
import { parts } from "../table/record.mjs";
import { hasEveryText, notify, say } from "../text.mjs";
import { settled } from "../waiting.mjs";
import { asRolled } from "./dice.mjs";
import { render } from "./templates.mjs";

/**
 * Python may change only cards of ours, and not every one of those has a flag.
 * @param {string} id
 */
function ourCard(id) {
  const message = game.messages.get(id);
  const isOurs = message?.getFlag(ID, "attempt") || message?.content.includes(`${ID}-card`);
  return isOurs ? message : undefined;
}

/** @param {Post[]} posts @param {string[]} deletions */
export async function showCards(posts, deletions) {
  const messages = await Promise.all(posts.map(messageFor));
  const isMissing = (/** @type {{_id: string}} */ { _id }) => !game.messages.has(_id);
  const fresh = messages.filter((each, index) => isMissing(each) && !posts[index].only_if_there);
  const outdated = [...new Set(deletions)].filter((id) => !posts.some((post) => post.id === id));
  await settled([
    ...messages.map(({ _id, content, flags }) => ourCard(_id)?.update({ content, flags })),
    // One request keeps them in order, side by side.
    fresh.length && ChatMessage.createDocuments(fresh, { keepId: true }),
    ...outdated.map((id) => ourCard(id)?.delete()),
  ]);
  if (fresh.some(isMissing)) notify({ key: "Fault.card_refused" }, "warn");
}

/** @param {ChatCard} card @param {string | null} scene */
export function whisperToGMs(card, scene) {
  const id = foundry.utils.randomID();
  const whisper = game.users.filter(({ isGM }) => isGM).map((user) => String(user.id));
  return showCards([{ id, flag: { id, scene, token: null, state: "note" }, whisper, card }], []);
}

/** Every player is sent every message. @param {string} _key @param {unknown} value */
const withoutEmptyLists = (_key, value) =>
  Array.isArray(value) && !value.length ? undefined : value;

/** @param {Post} post */
async function messageFor({ id, flag, whisper, card, roll, author, speaker }) {
  const token = speaker === undefined ? undefined : tokenAt(flag.scene, flag.token);
  /** @type {Drawing} */
  const drawing = {
    language: game.i18n.lang,
    card,
    label: roll?.label,
    speaker: speaker ?? { key: "Title" },
  };
  return {
    _id: id,
    author: author ?? game.user.id,
    content: card ? await render("card", { ...card, scene: flag.scene }) : "",
    speaker: { ...(token && ChatMessage.getSpeaker({ token })), alias: say(drawing.speaker) },
    whisper,
    ...(roll && { rolls: [JSON.stringify(asRolled(roll))], flavor: say(roll.label) }),
    flags: { [ID]: { attempt: flag, drawing: JSON.stringify(drawing, withoutEmptyLists) } },
  };
}

/**
 * A message is stored in its poster's language, and drawn again for others.
 * @param {ChatMessage} message @param {HTMLElement} html
 */
export async function drawForThisReader(message, html) {
  /** @type {Drawing | undefined} */
  const drawing = parsed(message.getFlag(ID, "drawing"));
  if (!drawing || drawing.language === game.i18n.lang || !message.isContentVisible) return;
  if (!hasEveryText(drawing)) return;
  const { card, label, speaker } = drawing;
  html.querySelector(".message-sender")?.replaceChildren(say(speaker));
  if (label) html.querySelector(".flavor-text")?.replaceChildren(say(label));
  const stored = html.querySelector(`.${ID}-card`);
  if (!card || !stored || !message.author?.isGM) return;
  const scene = message.getFlag(ID, "attempt")?.scene;
  stored.outerHTML = await render("card", { ...card, scene });
  showLiveButtons(html);
}

/**
 * The messages that have been drawn. A search of `document` would miss those in a detached window.
 * @type {Set<WeakRef<HTMLElement>>}
 */
const drawn = new Set();

/** @returns {HTMLElement[]} */
function drawnMessages() {
  for (const each of drawn) if (!each.deref()) drawn.delete(each);
  return [...drawn].flatMap((each) => each.deref() ?? []);
}

/**
 * Hide each button that has nothing left to act on.
 * @param {HTMLElement} [message]  One that is being drawn. Without it, every message is looked at.
 */
export function showLiveButtons(message) {
  const selector = `.${ID}-card :is([data-needs-part], [data-needs-flight])`;
  if (message?.querySelector(selector)) drawn.add(new WeakRef(message));
  const messages = message ? [message] : drawnMessages();
  const found = messages.flatMap((each) => [...each.querySelectorAll(selector)]);
  const buttons = /** @type {HTMLElement[]} */ (found);
  if (!buttons.length) return;
  const stored = parts();
  const byAttempt = Map.groupBy(allEffects().filter(hinders), (each) => lastingOf(each)?.attempt);
  const stillHinders = (/** @type {string | undefined} */ attempt) =>
    byAttempt.get(attempt)?.some(isInForce);
  for (const button of buttons) {
    const { needsPart, needsFlight } = button.dataset;
    // With a damaged record the buttons stay, since a click on one offers to set it aside.
    const isOver = needsPart ? stored?.has(needsPart) === false : !stillHinders(needsFlight);
    button.hidden = isOver || hasLeftItsCorner(button.dataset);
  }
}

/** @param {DOMStringMap} data  A button's. */
function hasLeftItsCorner({ needsCorner, onScene, token }) {
  if (!needsCorner) return false;
  const { x = NaN, y = NaN } = tokenAt(onScene, token)?._source ?? {};
  return needsCorner !== `${Math.round(x)},${Math.round(y)}`;
}
