/** @file The GM's page for the sidecar's address and code, which also says which Python answers. */
import { ID } from "../constants.mjs";
import { connect, isPaired } from "../sidecar/socket.mjs";
import { isBuiltIn } from "../sidecar/worker.mjs";
import { phraseFor, showingWaits } from "../text.mjs";
import { showForm } from "../ui/forms.mjs";
import { followSettings } from "./start.mjs";
import { describe } from "./steps.mjs";

const KEYS = /** @type {const} */ (["address", "code"]);

/** @param {Tell} tell @returns {Promise<Phrase>} */
async function status(tell) {
  if (!isPaired() && !isBuiltIn()) return { key: "Connection.unpaired" };
  tell({ key: "Wait.connection" });
  try {
    if (isPaired()) await connect();
    await describe();
    return { key: isPaired() ? "Connection.connected" : "Connection.built_in" };
  } catch (error) {
    const phrase = phraseFor(error);
    // The usual wording sends the reader to this page.
    const here = phrase.key.replace("Fault.", "Connection.");
    return game.i18n.has(`TURNUNDEAD.${here}`) ? { ...phrase, key: here } : phrase;
  }
}

/** @returns {Promise<void>} */
export async function showConnectionPage() {
  const answer = await showForm({
    key: "connection",
    title: { key: "Form.connection" },
    notes: [await showingWaits(status)],
    problems: [],
    inputs: KEYS.map((name) => ({
      name,
      label: { key: `Connection.${name}` },
      value: game.settings.get(ID, name),
      look: name === "code" ? "secret" : undefined,
    })),
    buttons: [{ value: "connect", label: { key: "Connection.connect" } }],
  });
  // A sidecar that has just been paired has its first questions to ask.
  if (!answer?.button) return void followSettings();
  for (const key of KEYS) await game.settings.set(ID, key, answer.values[key].trim());
  return showConnectionPage();
}
