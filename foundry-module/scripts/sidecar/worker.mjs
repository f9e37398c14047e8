/**
 * @file The Python that is built into the module, in a worker. One that crashes or hangs is
 * replaced.
 */
import { ID } from "../constants.mjs";
import { PythonFault, request } from "./replies.mjs";

const PATIENCE_MS = 15_000;
const START_MS = 120_000;

/** @type {Promise<Worker> | undefined} */
let started;
let running = false;

export const isBuiltIn = () => Boolean(/** @type {any} */ (game.modules.get(ID)).flags[ID].builtIn);
export const isRunning = () => running;

/** A request changes nothing, so a second worker can simply be asked again. */
export async function callWorker(
  /** @type {string} */ method,
  /** @type {object} */ params,
  retries = 1,
) {
  const starting = (started ??= start());
  const worker = await starting;
  try {
    const limits = { patience: PATIENCE_MS, silence: "worker_stopped" };
    return await request(worker, (text) => worker.postMessage(text), { method, params }, limits);
  } catch (fault) {
    if (!(fault instanceof PythonFault) || fault.phrase.key !== "Fault.worker_stopped") throw fault;
    worker.terminate();
    if (started === starting) {
      started = undefined;
      running = false;
    }
    if (!retries) throw fault;
    return callWorker(method, params, retries - 1);
  }
}

async function start() {
  // A worker's own script must come from the page's origin, and The Forge serves modules from
  // another.
  const script = `import ${JSON.stringify(new URL("worker-thread.mjs", import.meta.url))};`;
  const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })), {
    type: "module",
  });
  /** @type {Words | undefined} */
  const detail = await new Promise((resolve) => {
    worker.addEventListener("message", ({ data }) => resolve(data.failed));
    worker.addEventListener("error", ({ message }) =>
      resolve(message || { key: "Cause.script_missing" }),
    );
    setTimeout(resolve, START_MS, { key: "Cause.too_slow" });
  });
  running = !detail;
  if (!detail) return worker;
  worker.terminate();
  started = undefined;
  throw new PythonFault("worker_failed", { detail });
}
