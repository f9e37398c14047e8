/**
 * @file One call to Python. Any local program can hold the sidecar's port, so a reply is checked
 * before use.
 */
import { asJSON, parsed } from "../json.mjs";
import { Fault } from "../text.mjs";

/** A fault that is the GM's to put right, whoever clicked. */
export class PythonFault extends Fault {}

/** By error code or close code. @type {Record<number, string>} */
export const FAULTS = {
  1009: "too_big",
  4401: "wrong_code",
  4413: "too_big",
  4426: "wrong_protocol",
};
/** What may be written, by the kind of slot. @type {Record<string, RegExp>} */
const WRITABLE = {
  value: /^(system(\.[\w-]+)+|defeated)$/,
  tick: /^system(\.[\w-]+)+$/,
  status: /^[\w.-]+$/,
  lasting: /^[A-Za-z0-9]{16}$/,
  side: /^$/,
  owner: /^[A-Za-z0-9]+$/,
  door: /^$/,
  flag: /^(overrides|destroyed|modifier|ledger)$/,
  position: /^$/,
  setting: /^(rule_set|sheet_feature|offered|chart|lesson|(hit_dice|level|hit_points)_path)$/,
};
/** Finding routes for a horde takes far longer than anything else. */
const PATIENCE_FOR_A_MAP = 12;
let lastId = 0;

/**
 * Send a JSON-RPC request over a socket or to a worker, and wait for its result. Throws a
 * PythonFault.
 * @param {EventTarget} channel
 * @param {(text: string) => void} send
 * @param {{method: string, params: object}} call
 * @param {{patience: number, silence: string}} limits  Milliseconds, and the fault for no answer
 *   within them.
 * @returns {Promise<any>}
 */
export async function request(channel, send, call, { patience, silence }) {
  const id = ++lastId;
  const done = new AbortController();
  const reply = await new Promise((resolve, reject) => {
    const fail = (/** @type {string} */ fault) => reject(new PythonFault(fault));
    /** @type {Record<string, (event: any) => void>} */
    const listeners = {
      message({ data }) {
        const answer = parsed(data);
        if (answer?.jsonrpc !== "2.0") fail("nonsense");
        else if (answer.id === id || answer.id === null) resolve(answer);
      },
      close: ({ code }) => fail(FAULTS[code] ?? "connection_lost"),
      error: () => channel instanceof Worker && fail(silence),
    };
    for (const [type, listener] of Object.entries(listeners)) {
      channel.addEventListener(type, listener, done);
    }
    const hasAMap = Boolean(/** @type {any} */ (call.params).scene?.walls);
    setTimeout(fail, hasAMap ? patience * PATIENCE_FOR_A_MAP : patience, silence);
    send(asJSON({ jsonrpc: "2.0", id, ...call }));
  }).finally(() => done.abort());
  if (reply.error) {
    throw new PythonFault(FAULTS[reply.error.code] ?? "rejected", {
      detail: String(reply.error.message),
    });
  }
  return reply.result;
}

/** @param {Write} write */
function isWritable({ slot, value }) {
  if (!Object.hasOwn(WRITABLE, slot.kind) || !WRITABLE[slot.kind].test(slot.key ?? "")) {
    return false;
  }
  const mayBeAnObject = ["lasting", "flag", "position"].includes(slot.kind);
  return mayBeAnObject || value === null || typeof value !== "object";
}

/** @param {Die} die */
function isPlain({ number, faces, keep, plus }) {
  const isCount = (/** @type {number} */ each) =>
    Number.isInteger(each) && each >= 1 && each <= 999;
  return isCount(number) && isCount(faces) && /^(kh|kl|)$/.test(keep) && Number.isInteger(plus);
}

/**
 * A step may write only to a closed list of slots, of documents that it was sent, and roll only
 * plain dice.
 * @param {Step} step @param {object} sent
 */
export function checked(step, sent) {
  if (!step || typeof step !== "object") throw new PythonFault("nonsense");
  const { writes = [], posts = [] } = step;
  const thrown = [step.throw, step.answer?.throw].flatMap((each) => each?.dice ?? []);
  const shown = posts.flatMap(({ roll }) => roll?.die ?? []);
  if (![...thrown, ...shown].every(isPlain) || !writes.every(isWritable)) {
    throw new PythonFault("nonsense");
  }
  const named = writes.flatMap(({ slot }) => slot.uuid || []);
  const known = new Set(
    named.length ? JSON.stringify(sent).match(/\b(Actor|Scene|Combat)\.[\w.]+/g) : [],
  );
  if (named.some((uuid) => !known.has(uuid))) throw new PythonFault("stray_token");
  return step;
}
