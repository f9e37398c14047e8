/** @file What a browser does when the world is ready, and when the GM changes a setting. */
import { callPython, READY, readiness } from "../sidecar/python.mjs";
import { PythonFault } from "../sidecar/replies.mjs";
import { watch } from "../table/effects.mjs";
import { ID } from "../constants.mjs";
import { actingTab, isActing, listen, ROLL_CALL_MS } from "../tabs.mjs";
import { Fault, notify, reporting } from "../text.mjs";
import { showLiveButtons } from "../ui/cards.mjs";
import { withdraw } from "../ui/dialog.mjs";
import { sleep } from "../waiting.mjs";
import { play, report } from "./click.mjs";
import { removeAbandonedScratch } from "./scratch.mjs";
import { describe, seeThrough } from "./steps.mjs";
import { catchUp } from "./upkeep.mjs";

const SLOW_MS = 1000;

let isWelcoming = false;
/** @type {ReturnType<typeof notify> | undefined} */
let pairingNotice;

export async function start() {
  listen({ rank: readiness, answer: answerAnother, onTabGone: catchUp });
  if (!game.user.isGM) return;
  const tokens = game.scenes.contents.flatMap((scene) => scene.tokens.contents);
  [...game.actors, ...tokens].forEach(watch);
  showLiveButtons();
  void removeAbandonedScratch();
  if (readiness()) await reporting(() => describe());
  else void askForPairing();
  await followSettings();
}

/** The light module does nothing until it is paired, which a GM should not learn in mid-fight. */
async function askForPairing() {
  await sleep(ROLL_CALL_MS);
  if (actingTab()?.rank) return;
  pairingNotice = notify({ key: "Fault.needs_pairing" }, "warn", { permanent: true });
}

/** The acting tab brings the world up to date, and asks the questions that are asked once. */
export async function followSettings() {
  if (pairingNotice && readiness()) {
    ui.notifications.remove(pairingNotice);
    pairingNotice = undefined;
  }
  if (game.settings.get(ID, "rule_set") !== "auto") withdraw("rules");
  await catchUp();
  if (isWelcoming || !isActing() || actingTab()?.rank !== READY) return;
  isWelcoming = true;
  await reporting(async () => report(await play({ kind: "welcome", scene: canvas.scene?.id })));
  isWelcoming = false;
}

/** An event for anyone, or the loan of this tab's Python for a GM. @type {Host["answer"]} */
async function answerAnother(service, data, sender, tell) {
  if (service === "call" && sender.isGM) return callPython(data.method, data.params, tell);
  if (service !== "play") throw new Fault("gm_only");
  // Whatever the GM is doing, a player reads the same words, or they would tell what it is.
  const slow = setTimeout(tell, SLOW_MS, { key: "Wait.gm" });
  try {
    return await seeThrough(data ?? {}, sender, () => {});
  } catch (error) {
    if (error instanceof PythonFault) notify(error.phrase, "warn");
    throw error;
  } finally {
    clearTimeout(slow);
  }
}
