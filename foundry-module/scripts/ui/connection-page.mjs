/** @file The GM's settings page: the sidecar's address and code, whether it answers, and the self-check. */
import { ID } from "../constants.mjs";
import { describe } from "../conversation.mjs";
import { showForm } from "./forms.mjs";
import { selfCheck } from "./self-check.mjs";
import { connect } from "../sidecar/socket.mjs";
import { phraseFor, reporting } from "../text.mjs";

/** @returns {Promise<Phrase | undefined>} What is wrong with the connection, if anything. */
export function connectionFault() {
  return connect()
    .then(describe)
    .then(() => undefined, phraseFor);
}

async function showPage() {
  const keys = /** @type {const} */ (["address", "code"]);
  const answer = await showForm({
    title: { key: "Connection.title" },
    notes: [(await connectionFault()) ?? { key: "Connection.connected" }],
    inputs: keys.map((name) => ({
      name,
      label: { key: `Connection.${name}` },
      value: game.settings.get(ID, name),
      secret: name === "code",
    })),
    buttons: ["connect", "self_check"].map((value) => ({ value, label: { key: `Connection.${value}` } })),
  });
  if (!answer) return;
  for (const key of keys) await game.settings.set(ID, key, String(answer.values[key]).trim());
  await (answer.button === "connect" ? showPage() : selfCheck());
}

/** A settings menu must be an application; ours only opens the dialog. */
export class ConnectionMenu extends foundry.applications.api.ApplicationV2 {
  /** @override */
  async render() {
    void reporting(showPage);
    return this;
  }
}
