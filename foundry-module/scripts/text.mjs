/** @file Turning phrases into words, and keeping users' text from becoming markup. */

/** Something that a person can put right. Its phrase says how. */
export class Fault extends Error {
  /**
   * @param {string | Phrase} phrase  A key under "Fault", or a whole phrase.
   * @param {Phrase["args"]} [args]
   */
  constructor(phrase, args) {
    super(JSON.stringify(phrase));
    this.phrase = typeof phrase === "string" ? { key: `Fault.${phrase}`, args } : phrase;
  }
}

/** @param {Words} words @returns {string} */
export function say(words) {
  if (typeof words === "string" || typeof words === "number") return String(words);
  if (typeof words?.key !== "string") throw new Fault("nonsense");
  const args = Object.entries(words.args ?? {}).map(([name, value]) => [name, say(value)]);
  return game.i18n.format(`TURNUNDEAD.${words.key}`, Object.fromEntries(args));
}

/**
 * Foundry finds inline rolls and links in text after parsing it, so escaping is not enough: break the text up too.
 * @param {Words} words
 */
export function asHTML(words) {
  return foundry.utils.escapeHTML(say(words)).replace(/[[/]/g, "<span>$&</span>");
}

/** @param {Phrase} phrase @param {"info" | "warn"} [level] */
export function notify(phrase, level = "info") {
  ui.notifications[level](foundry.utils.escapeHTML(say(phrase)));
}

/** @param {unknown} error @returns {Phrase} */
export function phraseFor(error) {
  if (error instanceof Fault) return error.phrase;
  console.error(error);
  return { key: "Fault.unexpected" };
}

/**
 * Do what a user asked for, and tell them if it fails.
 * @param {() => unknown} action
 * @returns {Promise<boolean>} Whether it ran to its end.
 */
export async function reporting(action) {
  try {
    return (await action()) !== false;
  } catch (error) {
    notify(phraseFor(error), "warn");
    return false;
  }
}
