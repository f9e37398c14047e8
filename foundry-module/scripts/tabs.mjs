/**
 * @file Asking a GM's tab to do something. One user can have several tabs open, so each has an id.
 * A request is repeated until it is answered, to another tab if need be. The record sees to it that
 * it takes effect once.
 */
import { ID } from "./constants.mjs";
import { Fault, phraseFor } from "./text.mjs";

export const TAB = foundry.utils.randomID();
const CHANNEL = `module.${ID}`;
const REPEAT_MS = 2500;
/** Long enough for every other GM's tab to say that it is there. */
export const ROLL_CALL_MS = 1500;

/**
 * The other GM tabs that have been heard from.
 * @type {Map<string, {user: User, rank: number, heard: number}>}
 */
const others = new Map();
/** By request id. Each is called for its replies, and with none when a tab comes or goes. */
const awaited = /** @type {Map<string, (reply?: any) => void>} */ (new Map());
/**
 * By request id, what each request in hand is waiting for.
 * @type {Map<string, Phrase | undefined>}
 */
const serving = new Map();
/** @type {Host} */
let host;

/** @param {object} message */
const emit = (message) => game.socket.emit(CHANNEL, { ...message, from: TAB, rank: host.rank() });

/** Tell everyone that this tab is here, and how ready its Python is. */
export const announce = () => game.user.isGM && emit({});
export const otherTabs = () => [...others.keys()];

/**
 * Every browser makes the same choice: the tab whose Python is readiest, and then the lowest id.
 */
export function actingTab() {
  const tabs = [...others].map(([id, { rank }]) => ({ id, rank }));
  if (game.user.isGM) tabs.push({ id: TAB, rank: host.rank() });
  return tabs.sort((a, b) => b.rank - a.rank || (a.id < b.id ? -1 : 1)).at(0);
}

export const isActing = () => actingTab()?.id === TAB;

/** @param {Host} given */
export function listen(given) {
  host = given;
  game.socket.on(CHANNEL, receive);
  Hooks.on("userConnected", () => others.forEach(({ user }, id) => user.active || forget(id)));
  addEventListener("pagehide", () => emit({ leaving: true }));
  emit({ arriving: true });
}

/** @param {string} id */
function forget(id) {
  if (others.delete(id)) host.onTabGone();
  awaited.forEach((check) => check());
}

/** Foundry's server names the sender. Nothing inside a message says who sent it. */
function receive(/** @type {any} */ message, /** @type {string} */ senderId) {
  const user = game.users.get(senderId);
  if (!user || !message || message.from === TAB) return;
  if (message.arriving) announce();
  if (message.to === TAB && game.user.isGM) void attend(message, user);
  if (!user.isGM) return;
  if (message.leaving) return forget(message.from);
  others.set(message.from, { user, rank: Number(message.rank), heard: performance.now() });
  awaited.forEach((check, id) => check(id === message.replyTo ? message : undefined));
}

/** @param {{id: string, service: string, data: any}} request @param {User} user */
async function attend({ id, service, data }, user) {
  const reply = (/** @type {object} */ content) =>
    game.socket.emit(
      CHANNEL,
      { ...content, replyTo: id, from: TAB, rank: host.rank() },
      { recipients: [user.id] },
    );
  if (serving.has(id)) return reply({ waiting: serving.get(id) });
  /** @type {Tell} */
  const tell = (waiting) => {
    serving.set(id, waiting);
    reply({ waiting });
  };
  tell();
  try {
    reply({ result: await host.answer(service, data, user, tell) });
  } catch (error) {
    reply({ fault: phraseFor(error), hasWritten: error instanceof Fault && error.hasWritten });
  }
  serving.delete(id);
}

/**
 * Waits for as long as it takes, since a GM may spend minutes over a question.
 * @param {string} service @param {unknown} data @param {Tell} tell  Told what is being waited for.
 * @returns {Promise<any>}
 */
export async function askGM(service, data, tell) {
  if (!game.users.activeGM) throw new Fault("no_gm");
  const id = foundry.utils.randomID();
  let to = "";
  let sent = 0;
  let timer = 0;
  const send = () => {
    if (!others.has(to)) to = actingTab()?.id ?? "";
    sent = performance.now();
    emit(others.has(to) ? { to, id, service, data } : { arriving: true });
  };
  return new Promise((resolve, reject) => {
    awaited.set(id, (reply) => {
      const { fault, hasWritten } = reply ?? {};
      if (fault) reject(Object.assign(new Fault(fault), { hasWritten }));
      else if (reply && "result" in reply) resolve(reply.result);
      else if (reply) tell(reply.waiting);
      else if (!others.has(to) && others.size) send();
    });
    timer = window.setInterval(() => {
      if ((others.get(to)?.heard ?? 0) < sent) {
        tell({ key: "Wait.browser" });
        forget(to);
      }
      send();
    }, REPEAT_MS);
    send();
  }).finally(() => {
    clearInterval(timer);
    awaited.delete(id);
  });
}
