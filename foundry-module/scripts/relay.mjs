/**
 * @file Getting exactly one GM's tab to act. A GM can have several tabs open and a user id cannot tell them
 * apart, so whoever needs something done calls the roll and chooses among the tabs that answer.
 */
import { ID } from "./constants.mjs";
import { isConnected, isPaired, SidecarFault } from "./sidecar/socket.mjs";
import { Fault, notify, phraseFor } from "./text.mjs";

export const TAB = foundry.utils.randomID();
const CHANNEL = `module.${ID}`;
const STRAGGLERS_MS = 300;
const PATIENCE_MS = 2500;

/** @type {Map<string, (answer: any, sender: User) => void>} */
const awaited = new Map();
const served = new Set();
/** @type {Record<string, (data: any, sender: User) => unknown>} */
let services = {};

/** @returns {Tab} */
const thisTab = () => ({ id: TAB, rank: Number(isPaired()) + Number(isConnected()) });

/** @param {typeof services} offered  What a GM's tab does on request. */
export function listen(offered) {
  services = offered;
  // Foundry's server names the sender. Nothing inside the message is believed.
  game.socket.on(CHANNEL, async (/** @type {any} */ message, /** @type {string} */ senderId) => {
    const sender = game.users.get(senderId);
    if (!sender || !message || message.from === TAB) return;
    const reply = (/** @type {unknown} */ answer) =>
      game.socket.emit(CHANNEL, { from: TAB, replyTo: message.id, answer }, { recipients: [senderId] });
    if (message.replyTo) awaited.get(message.replyTo)?.(message.answer, sender);
    else if (message.rollCall) reply(thisTab());
    else if (message.to === TAB && game.user.isGM && !served.has(message.id)) {
      served.add(message.id);
      reply(await serve(message.service, message.data, sender));
    }
  });
}

/** @param {string} service @param {unknown} data @param {User} sender */
async function serve(service, data, sender) {
  try {
    if (!Object.hasOwn(services, service)) throw new Fault("not_allowed");
    return { result: await services[service](data ?? {}, sender) };
  } catch (error) {
    if (error instanceof SidecarFault && sender !== game.user) notify(error.phrase, "warn");
    return { fault: phraseFor(error) };
  }
}

/**
 * Send a message, and listen for replies until `onReply` calls `finish`.
 * @param {object} message
 * @param {(answer: any, sender: User, finish: (value?: any) => void) => void} onReply
 * @param {(finish: (value?: any) => void) => void} giveUp  Starts whatever ends the wait if nobody replies.
 * @returns {Promise<any>}
 */
function exchange(message, onReply, giveUp) {
  const id = foundry.utils.randomID();
  return new Promise((finish) => {
    awaited.set(id, (answer, sender) => onReply(answer, sender, finish));
    game.socket.emit(CHANNEL, { ...message, id, from: TAB });
    giveUp(finish);
  }).finally(() => awaited.delete(id));
}

/** Whether any other browser answers, with its sender named. @returns {Promise<boolean>} */
export function hearsOthers() {
  return exchange(
    { rollCall: true },
    (_tab, _sender, finish) => finish(true),
    (finish) => setTimeout(finish, PATIENCE_MS, false),
  );
}

/**
 * Every caller comes to the same choice: the preferred tab, or else the best connected, then the lowest id.
 * @param {Need} [need]
 * @returns {Promise<string | undefined>}
 */
export async function elect({ paired = false, preferred } = {}) {
  /** @type {Tab[]} */
  const tabs = [];
  /** @type {Set<User>} */
  const unheard = new Set(game.users.filter(({ isGM, active }) => isGM && active));
  /** @type {(tab: Tab, user: User, finish: () => void) => void} */
  const consider = (tab, user, finish) => {
    unheard.delete(user);
    if (user.isGM && tab.rank >= Number(paired)) tabs.push(tab);
    if (tabs.some(({ id }) => id === preferred)) finish();
    // Every GM has answered, but one may have a second tab.
    else if (!preferred && tabs.length && !unheard.size) setTimeout(finish, STRAGGLERS_MS);
  };
  await exchange({ rollCall: true }, consider, (finish) => {
    consider(thisTab(), game.user, finish);
    setTimeout(finish, game.users.activeGM ? PATIENCE_MS : 0);
  });
  tabs.sort((a, b) => b.rank - a.rank || (a.id < b.id ? -1 : 1));
  return (tabs.find(({ id }) => id === preferred) ?? tabs[0])?.id;
}

/** @param {string} service @param {object} data @param {Need} need @returns {Promise<any>} */
export async function askGM(service, data, need) {
  const to = await elect(need);
  if (!to) throw new Fault(game.user.isGM ? "not_paired" : "no_gm");
  const answer = to === TAB ? await serve(service, data, game.user) : await askTab(to, service, data);
  if (answer.fault) throw new Fault(answer.fault);
  return answer.result;
}

/** The GM may take minutes over a question, so wait for as long as the tab is there. */
async function askTab(/** @type {string} */ to, /** @type {string} */ service, /** @type {object} */ data) {
  let watch = 0;
  const answer = await exchange(
    { to, service, data },
    (reply, sender, finish) => sender.isGM && finish(reply),
    (finish) => {
      watch = window.setInterval(async () => (await elect({ preferred: to })) === to || finish(), PATIENCE_MS);
    },
  );
  clearInterval(watch);
  return answer ?? { fault: "gm_left" };
}
