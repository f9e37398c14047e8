/** @file The GM's settings page: the sidecar's address and code, which Python answers, and the self-check. */
import { ID } from "../constants.mjs";
import { connect, isPaired } from "../sidecar/socket.mjs";
import { isBuiltIn } from "../sidecar/worker.mjs";
import { phraseFor, reporting, showingWaits } from "../text.mjs";
import { showForm } from "../ui/forms.mjs";
import { selfCheck } from "./self-check.mjs";
import { describe } from "./serve.mjs";

let isOpen = false;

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

async function showPage() {
  const keys = /** @type {const} */ (["address", "code"]);
  const answer = await showForm({
    key: "connection",
    title: { key: "Connection.title" },
    notes: [await showingWaits(status)],
    inputs: keys.map((name) => ({
      name,
      label: { key: `Connection.${name}` },
      value: game.settings.get(ID, name),
      secret: name === "code",
    })),
    buttons: ["connect", "self_check"].map((value) => ({
      value,
      label: { key: `Connection.${value}` },
    })),
  });
  if (!answer?.button) return;
  for (const key of keys) await game.settings.set(ID, key, answer.values[key].trim());
  await (answer.button === "connect" ? showPage() : selfCheck());
}

/** A settings menu must be an application; ours only opens the dialog. */
export class ConnectionMenu extends foundry.applications.api.ApplicationV2 {
  /** @override */
  async render() {
    if (!isOpen) void reporting(showPage).then(() => (isOpen = false));
    isOpen = true;
    return this;
  }
}
