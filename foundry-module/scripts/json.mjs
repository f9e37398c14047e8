/** @file JSON that others wrote, and JSON for Python. */

/** @param {unknown} text @returns {any} Undefined if it is not JSON. */
export function parsed(text) {
  try {
    return typeof text === "string" ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** Half an emoji in one name would make a whole message unreadable. @param {object} message */
export function asJSON(message) {
  // JSON.stringify writes such a half as an escape. An escaped backslash is matched to skip it.
  const escapes = /\\\\|\\ud[89a-f]../g;
  return JSON.stringify(message).replace(escapes, (each) => (each.length > 2 ? "\ufffd" : each));
}
