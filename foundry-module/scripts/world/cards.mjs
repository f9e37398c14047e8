/** @file Chat cards: the public one, and the GM's, which also holds the attempt. */
import { ID } from "../constants.mjs";
import { render } from "../templates.mjs";
import { Fault, say } from "../text.mjs";

const gmIds = () => game.users.filter(({ isGM }) => isGM).map(({ id }) => id);

/** @param {Card} card @param {string | null} scene @param {string[]} [actions]  Buttons, by name. */
export function renderCard(card, scene, actions = []) {
  return render("card", {
    ...card,
    scene,
    actions: actions.map((name) => ({ name, label: { key: `Action.${name}` } })),
  });
}

/**
 * A card of our own, with no more than a title and a note.
 * @param {string} key
 * @param {string[]} [names]
 */
export function notice(key, names = []) {
  const list = [...new Set(names)].join(", ");
  return { title: { key: `Notice.${key}` }, notes: list ? [{ key: `Notice.${key}_list`, args: { list } }] : [] };
}

/**
 * Any player can post a message with our flags on it: only a GM's is believed.
 * @param {ChatMessage} [message]
 */
export function attemptOn(message) {
  return message?.author?.isGM ? message.getFlag(ID, "attempt") : undefined;
}

/**
 * Post the GM's card, or rewrite it.
 * @param {string} content
 * @param {Attempt} [attempt]
 * @param {ChatMessage} [message]
 */
export async function writeGMCard(content, attempt, message) {
  const data = { content, flags: { [ID]: { attempt } } };
  if (message) await message.update(data);
  const written =
    message ?? (await ChatMessage.create({ ...data, whisper: gmIds(), speaker: { alias: say({ key: "Title" }) } }));
  if (!written || attemptOn(written)?.state !== attempt?.state) throw new Fault("card_refused");
  return written;
}

/**
 * @param {CardsStep} step
 * @param {PlacedToken} token  Who speaks.
 * @param {{mode: string, user: string, dice: string[]}} click  The roll mode and id of whoever clicked.
 */
export async function publicMessage(step, token, { mode, user, dice }) {
  if (!step.public_card) return undefined;
  /** @type {Record<string, string[]>} */
  const audiences = { gm: [...gmIds(), user], blind: gmIds(), self: [user] };
  const whisper = Object.hasOwn(audiences, mode) ? audiences[mode] : [];
  return {
    content: await renderCard(step.public_card, token.parent.id),
    speaker: { ...ChatMessage.getSpeaker({ token }), alias: say(step.speaker) },
    whisper,
    // With dice attached, a whisper would show to everyone as "???".
    rolls: whisper.length ? [] : dice,
  };
}
