/**
 * @file The websocket to the sidecar. It connects on demand, so a restarted sidecar needs no
 * reload.
 */
import { ID } from "../constants.mjs";
import { PROTOCOL } from "../generated.mjs";
import { showingWaits } from "../text.mjs";
import { FAULTS, PythonFault, request } from "./replies.mjs";

const PATIENCE_MS = 5000;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** @type {Promise<WebSocket> | undefined} */
let connection;
/** @type {WebSocket | undefined} */
let greeted;

export const isPaired = () => game.user.isGM && game.settings.get(ID, "code").trim() !== "";
export const isConnected = () => greeted?.readyState === WebSocket.OPEN;

export function disconnect() {
  greeted?.close();
  connection = greeted = undefined;
}

/** Throws a PythonFault that names the cause. */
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

/** @param {string} method @param {object} params */
export const callSidecar = async (method, params) => exchange(await connect(), method, params);

/** @param {WebSocket} socket @param {string} method @param {object} params */
const exchange = (socket, method, params) =>
  request(
    socket,
    (text) => socket.send(text),
    { method, params },
    { patience: PATIENCE_MS, silence: "silent" },
  ).catch((fault) => {
    socket.close();
    throw fault;
  });

/** Throws a PythonFault unless the pairing code can safely be sent there. */
function checkedAddress() {
  const address = game.settings.get(ID, "address").trim();
  if (!/^wss?:\/\/[^#]+$/i.test(address) || !URL.canParse(address)) {
    throw new PythonFault("bad_address");
  }
  const { protocol, hostname } = new URL(address);
  if (protocol === "ws:" && !LOOPBACK.test(hostname)) throw new PythonFault("insecure_address");
  return { address, hostname };
}

async function open() {
  if (!isPaired()) throw new PythonFault("not_paired");
  const { address, hostname } = checkedAddress();
  const needsPermission = LOOPBACK.test(hostname) && !LOOPBACK.test(location.hostname);
  const permission = needsPermission ? await loopbackPermission() : undefined;
  const socket = new WebSocket(address);
  const failure = await showingWaits((tell) => opening(socket, permission, tell));
  if (failure) {
    socket.close();
    if (needsPermission && location.protocol === "http:") {
      throw new PythonFault("not_reached_from_http", { address });
    }
    throw new PythonFault(permission?.state === "denied" ? "blocked" : failure, { address });
  }
  const hello = await exchange(socket, "hello", {
    protocol: PROTOCOL,
    code: game.settings.get(ID, "code"),
  });
  if (hello?.protocol === PROTOCOL) return socket;
  socket.close();
  throw new PythonFault(typeof hello?.protocol === "number" ? "wrong_protocol" : "nonsense");
}

/** Undefined in a browser that has no such permission. */
const loopbackPermission = () =>
  navigator.permissions
    ?.query(/** @type {any} */ ({ name: "loopback-network" }))
    .catch(() => undefined);

/**
 * While the browser is asking whether the page may reach this computer, the socket neither opens
 * nor fails.
 * @param {WebSocket} socket @param {PermissionStatus | undefined} permission @param {Tell} tell
 * @returns {Promise<string | undefined>} Why it did not open, if it did not.
 */
function opening(socket, permission, tell) {
  let timer = 0;
  let waited = 0;
  return new Promise((resolve) => {
    socket.addEventListener("open", () => resolve(undefined));
    socket.addEventListener("close", ({ code }) => resolve(FAULTS[code] ?? "not_running"));
    timer = window.setInterval(() => {
      if (permission?.state === "prompt") tell({ key: "Wait.permission" });
      else if ((waited += 1000) >= PATIENCE_MS) resolve("silent");
    }, 1000);
  }).finally(() => clearInterval(timer));
}
