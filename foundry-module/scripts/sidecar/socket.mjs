/** @file The websocket to the sidecar. It connects on demand, so a restarted sidecar needs no reload. */
import { ID } from "../constants.mjs";
import { Fault } from "../text.mjs";

const PROTOCOL = 1;
const PATIENCE_MS = 5000;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
/** By error code or close code. @type {Record<number, string>} */
const FAULTS = { 1009: "too_big", 4401: "wrong_code", 4413: "too_big", 4426: "wrong_protocol" };

/** A fault that is the GM's to put right, whoever clicked. */
export class SidecarFault extends Fault {}

/** @type {Promise<WebSocket> | undefined} */
let connection;
/** @type {WebSocket | undefined} */
let greeted;
let lastId = 0;

export const isPaired = () => game.user.isGM && game.settings.get(ID, "code").trim() !== "";
export const isConnected = () => greeted?.readyState === WebSocket.OPEN;

export function disconnect() {
  greeted?.close();
  connection = greeted = undefined;
}

export async function connect() {
  if (greeted && !isConnected()) disconnect();
  const opening = (connection ??= open());
  try {
    const socket = await opening;
    // The address may have changed in the meantime.
    if (connection === opening) greeted = socket;
    return socket;
  } catch (error) {
    if (connection === opening) connection = undefined;
    throw error;
  }
}

/** @param {string} method @param {object} params @returns {Promise<unknown>} */
export async function call(method, params) {
  return request(await connect(), method, params);
}

async function open() {
  if (!isPaired()) throw new SidecarFault("not_paired");
  const socket = new WebSocket(checkedAddress());
  await nextEvent(socket, "open", () => true, "not_running");
  const hello = await request(socket, "hello", { protocol: PROTOCOL, code: game.settings.get(ID, "code") });
  if (hello?.protocol === PROTOCOL) return socket;
  socket.close();
  throw new SidecarFault(typeof hello?.protocol === "number" ? "wrong_protocol" : "nonsense");
}

function checkedAddress() {
  const address = game.settings.get(ID, "address").trim();
  if (!/^wss?:\/\//i.test(address) || !URL.canParse(address)) throw new SidecarFault("bad_address");
  const url = new URL(address);
  if (url.protocol === "ws:" && !LOOPBACK.test(url.hostname)) throw new SidecarFault("insecure_address");
  return url;
}

/** @param {WebSocket} socket @param {string} method @param {object} params @returns {Promise<any>} */
async function request(socket, method, params) {
  const id = ++lastId;
  // Half an emoji in one name would make the whole message unreadable.
  const wellFormed = (/** @type {string} */ _key, /** @type {unknown} */ value) =>
    typeof value === "string" ? value.slice(0, 200).toWellFormed() : value;
  socket.send(JSON.stringify({ jsonrpc: "2.0", id, method, params }, wellFormed));
  const reply = await nextEvent(socket, "message", ({ data }) => replyTo(id, data), "connection_lost");
  if (!reply.error) return reply.result;
  throw new SidecarFault(FAULTS[reply.error.code] ?? "rejected", { detail: String(reply.error.message) });
}

/** @param {number} id @param {string} data */
function replyTo(id, data) {
  const reply = JSON.parse(data);
  if (reply.jsonrpc !== "2.0") throw new TypeError("not JSON-RPC");
  return (reply.id === id || reply.id === null) && reply;
}

/**
 * Wait for an event that `accept` makes something of. Anything else ends the connection.
 * @param {WebSocket} socket
 * @param {"open" | "message"} type
 * @param {(event: any) => any} accept
 * @param {string} ifClosed
 * @returns {Promise<any>}
 */
function nextEvent(socket, type, accept, ifClosed) {
  const done = new AbortController();
  return new Promise((resolve, reject) => {
    const fail = (/** @type {string} */ fault) => {
      if (done.signal.aborted) return;
      reject(new SidecarFault(fault));
      socket.close();
    };
    const listener = (/** @type {Event} */ event) => {
      try {
        const accepted = accept(event);
        if (accepted) resolve(accepted);
      } catch {
        fail("nonsense");
      }
    };
    socket.addEventListener(type, listener, { signal: done.signal });
    socket.addEventListener("close", ({ code }) => fail(FAULTS[code] ?? ifClosed), { signal: done.signal });
    setTimeout(fail, PATIENCE_MS, "silent");
  }).finally(() => done.abort());
}
