/** @file What a browser does when the world is ready, and when the GM changes a setting. */
import { callPython, readiness } from "../sidecar/python.mjs";
import { PythonFault } from "../sidecar/replies.mjs";
import { watch } from "../table/flights.mjs";
import { actingTab, listen, TAB } from "../tabs.mjs";
import { Fault, notify, reporting } from "../text.mjs";
import { keepTime } from "../world/clock.mjs";
import { removeScratch } from "./self-check.mjs";
import { describe, serve, upkeep } from "./serve.mjs";

let isWelcoming = false;

export async function start() {
  listen({ rank: readiness, serve: serveOthers, onTabGone: () => upkeep() });
  if (!game.user.isGM) return;
  for (const document of [...game.actors, ...game.scenes]) watch(document);
  await Promise.all([keepTime(), removeScratch()]);
  if (readiness() && (await reporting(() => describe()))) await followSettings();
}

/** The acting tab brings the world up to date, and asks the questions that are asked once. */
export async function followSettings() {
  await upkeep();
  const acting = actingTab();
  if (isWelcoming || acting?.id !== TAB || acting.rank < 2) return;
  isWelcoming = true;
  await reporting(() =>
    serve({ kind: "welcome", id: foundry.utils.randomID() }, game.user, () => {}),
  );
  isWelcoming = false;
}

/** What this tab does for another: an event for anyone, or the loan of its Python for a GM. @type {Host["serve"]} */
async function serveOthers(service, data, sender, tell) {
  if (service === "call" && sender.isGM) return callPython(data.method, data.params, tell);
  if (service !== "play") throw new Fault("gm_only");
  return serve(data ?? {}, sender, tell).catch((error) => {
    if (error instanceof PythonFault) notify(error.phrase, "warn");
    throw error;
  });
}
