/** @file One call to Python. Any local program can hold the sidecar's port, so a reply is checked before use. */
import { MAX_TEXT } from "../generated.mjs";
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
/** What may be written, by the kind of place. @type {Record<string, RegExp>} */
const WRITABLE = {
  value: /^(system(\.[\w-]+)+|defeated)$/,
  status: /^[\w.-]+$/,
  flight: /^[A-Za-z0-9]{16}$/,
  flag: /^(overrides|destroyed|modifier|ledger)$/,
  position: /^$/,
  setting: /^(rule_set|sheet_feature|offered)$/,
};
let lastId = 0;

/**
 * Send a JSON-RPC request over a socket or to a worker, and wait for its result. Throws a PythonFault.
 * @param {EventTarget} channel
 * @param {(text: string) => void} send
 * @param {{method: string, params: object}} call
 * @param {{patience: number, silence: string}} limits  Milliseconds, and the fault for no answer within them.
 * @returns {Promise<any>}
 */
export async function request(channel, send, call, { patience, silence }) {
  const [id, done] = [++lastId, new AbortController()];
  // Half an emoji in one name would make the whole message unreadable.
  const tidy = (/** @type {string} */ _key, /** @type {unknown} */ value) =>
    typeof value === "string" ? value.slice(0, MAX_TEXT).toWellFormed() : value;
  const reply = await new Promise((resolve, reject) => {
    const fail = (/** @type {string} */ fault) => reject(new PythonFault(fault));
    /** @type {Record<string, (event: any) => void>} */
    const listeners = {
      message({ data }) {
        const parsed = parse(data);
        if (parsed?.jsonrpc !== "2.0") fail("nonsense");
        else if (parsed.id === id || parsed.id === null) resolve(parsed);
      },
      close: ({ code }) => fail(FAULTS[code] ?? "connection_lost"),
      error: () => channel instanceof Worker && fail(silence),
    };
    for (const [type, listener] of Object.entries(listeners))
      channel.addEventListener(type, listener, done);
    setTimeout(fail, patience, silence);
    send(JSON.stringify({ jsonrpc: "2.0", id, ...call }, tidy));
  }).finally(() => done.abort());
  if (reply.error)
    throw new PythonFault(FAULTS[reply.error.code] ?? "rejected", {
      detail: String(reply.error.message),
    });
  return reply.result;
}

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Every UUID in some data. @param {unknown} data */
const uuidsIn = (data) => new Set(JSON.stringify(data).match(/(?<="(uuid|actor|base)":")[^"]+/g));

/**
 * A step may name only documents that it was sent, write only to a closed list of places, and roll only plain dice.
 * @param {Step} step
 * @param {object} sent
 */
export function checked(step, sent) {
  const isCount = (/** @type {number} */ number) =>
    Number.isInteger(number) && number >= 1 && number <= 999;
  const isSafe = (/** @type {Write} */ { place, value }) =>
    Object.hasOwn(WRITABLE, place.kind) &&
    WRITABLE[place.kind].test(place.key ?? "") &&
    (place.kind !== "value" || value === null || typeof value !== "object");
  const dice = [step?.throw, step?.answer?.throw].flatMap((each) => each?.dice ?? []);
  const arePlain = dice.every(
    ({ number, faces, keep }) => isCount(number) && isCount(faces) && /^(kh|kl|)$/.test(keep),
  );
  if (typeof step !== "object" || !step || !arePlain || !(step.writes ?? []).every(isSafe)) {
    throw new PythonFault("nonsense");
  }
  const named = [...uuidsIn(step)];
  const known = named.length ? uuidsIn(sent) : new Set();
  if (named.some((uuid) => !known.has(uuid))) throw new PythonFault("stray_token");
  return step;
}
