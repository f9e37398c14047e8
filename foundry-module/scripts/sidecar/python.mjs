/**
 * @file Finding a Python to ask: the sidecar if this browser is paired, else the built-in one, else
 * another GM's.
 */
import { actingTab, announce, askGM } from "../tabs.mjs";
import { notify } from "../text.mjs";
import { PythonFault } from "./replies.mjs";
import { callSidecar, connect, isConnected, isPaired } from "./socket.mjs";
import { callWorker, isBuiltIn, isRunning } from "./worker.mjs";

let fellBack = false;

/** How ready a tab's Python is. Below this, 1 is one to start or connect to, and 0 is none. */
export const READY = 2;

export function readiness() {
  if (isConnected() || isRunning()) return READY;
  return Number(isPaired() || isBuiltIn());
}

/** The one that answered last. */
export function whichPython() {
  if (isConnected()) return "sidecar";
  return isRunning() ? "built_in" : "borrowed";
}

/** @param {string} method @param {object} params @param {Tell} [tell] @returns {Promise<any>} */
export async function callPython(method, params, tell = () => {}) {
  const before = readiness();
  if (!before && actingTab()?.rank) return askGM("call", { method, params }, tell);
  try {
    return await callOwn(method, params, tell);
  } finally {
    if (readiness() !== before) announce();
  }
}

/** @param {string} method @param {object} params @param {Tell} tell */
async function callOwn(method, params, tell) {
  if (!isBuiltIn()) return callSidecar(method, params);
  if (isPaired() && (!fellBack || isConnected())) {
    try {
      return await callSidecar(method, params);
    } catch (error) {
      fallBack(error);
    }
  }
  // Whenever the settings change, look for the sidecar again, without holding anything up.
  if (isPaired() && method === "describe") connect().catch(() => {});
  if (isRunning()) return callWorker(method, params);
  tell({ key: "Wait.python" });
  return callWorker(method, params).finally(tell);
}

/** Throws again what the built-in Python would fail at as well. @param {unknown} error */
function fallBack(error) {
  if (!(error instanceof PythonFault) || /too_big|rejected/.test(error.phrase.key)) throw error;
  if (!fellBack) notify({ key: "Done.fell_back", args: { cause: error.phrase } });
  fellBack = true;
}
