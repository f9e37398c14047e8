/** @file The bar around the table. Both seats are always open, since a player needs a GM online. */
import { advice, isWaitingForTheGM } from "./advice.mjs";
import { furnish, showTheNewestCard } from "./furniture.mjs";

const ID = "turn-undead";
const POLL_MS = 20;
/** Typed as a field, which most of the bar's parts are. @param {string} selector */
const find = (selector) => /** @type {HTMLSelectElement} */ (document.querySelector(selector));
/** @param {HTMLIFrameElement} frame */
const seatIn = (frame) => /** @type {Seat} */ (frame.contentWindow);
const frames = [...document.querySelectorAll("iframe")];
const gm = seatIn(frames[0]);
const frameInView = () => frames.find(({ hidden }) => !hidden) ?? frames[0];
/**
 * Each seat has a language of its own, as each user has in Foundry.
 * @type {Record<string, string>}
 */
const languages = { gm: "en", player: "en" };
let isSettingUp = false;

/** @param {() => unknown} condition */
async function until(condition) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
}

/** @param {HTMLIFrameElement} frame */
async function sitDown(frame) {
  const loaded = new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));
  frame.src = `../?user=${frame.name}&lang=${languages[frame.name]}`;
  await loaded;
  const seat = seatIn(frame);
  await until(() => seat.standin && seat.game.settings.get(ID, "hint").rule_titles);
  furnish(seat);
  const changes = { childList: true, subtree: true, attributeFilter: ["hidden"] };
  new MutationObserver(showHowItStands).observe(seat.document.body, changes);
  for (const hook of ["updateCombat", "updateWorldTime"]) seat.Hooks.on(hook, showHowItStands);
}

/** @param {HTMLIFrameElement[]} some @param {() => Promise<unknown>} [first] */
async function open(some, first) {
  if (isSettingUp) return;
  isSettingUp = true;
  find("#time").value = "";
  await first?.();
  for (const frame of some) await sitDown(frame);
  offerTheChoicesOf("rule_set", find("#rules"), ["auto", "own"]);
  offerTheChoicesOf("fleeing", find("#fleeing"), []);
  isSettingUp = false;
  showHowItStands();
}

/** @param {string} setting @param {HTMLSelectElement} select @param {string[]} leftOut */
function offerTheChoicesOf(setting, select, leftOut) {
  const { settings, i18n } = gm.game;
  const choices = Object.entries(settings.settings.get(`${ID}.${setting}`).choices);
  const offered = choices.filter(([value]) => !leftOut.includes(value));
  select.replaceChildren(
    ...offered.map(([value, label]) => new Option(i18n.localize(label), value)),
  );
  select.value = settings.get(ID, setting);
}

function showHowItStands() {
  if (isSettingUp) return;
  const [{ round, combatant }] = gm.game.combats;
  const clock = new Date(gm.game.time.worldTime * 1000).toISOString().slice(11, 19);
  find("#time").value = `Round ${round} · ${combatant.name}'s turn · ${clock}`;
  find("#advice").textContent = advice(seatIn(frameInView()), gm);
  find("[data-seat=gm]").classList.toggle("asked", isWaitingForTheGM(gm));
}

async function nextTurn() {
  const [combat] = gm.game.combats.contents;
  const next = combat.combatants.contents.findIndex(
    (each, turn) => turn > combat.turn && !each.isDefeated,
  );
  if (next >= 0) return combat.update({ turn: next });
  await gm.game.time.advance(gm.CONFIG.time.roundTime);
  return combat.update({ round: combat.round + 1, turn: 0 });
}

/** In combat it is the rounds that count, so they pass as well. @param {number} seconds */
async function passTime(seconds) {
  const [combat] = gm.game.combats;
  await gm.game.time.advance(seconds);
  await combat.update({ round: combat.round + seconds / gm.CONFIG.time.roundTime, turn: 0 });
}

/** @param {string} manner */
const setMoving = (manner) => gm.game.settings.set(ID, "fleeing", manner);

async function reset() {
  const moving = find("#fleeing").value;
  await open(frames, () => fetch(`../reset/${find("#rules").value || "save"}`));
  find("#fleeing").value = moving;
  await setMoving(moving);
}

/** @param {string} name */
function takeSeat(name) {
  for (const frame of frames) frame.hidden = frame.name !== name;
  for (const button of document.querySelectorAll("[data-seat]")) {
    button.ariaPressed = String(button.getAttribute("data-seat") === name);
  }
  find("#language").value = languages[name];
  showTheNewestCard(seatIn(frameInView()));
  showHowItStands();
}

for (const [key, value] of new URLSearchParams(location.hash.slice(1))) {
  sessionStorage.setItem(`${ID}.${key}`, JSON.stringify(value));
}
const manifest = await (await fetch(`../modules/${ID}/module.json`)).json();
for (const { name, lang } of manifest.languages) find("#language").append(new Option(name, lang));
find("#language").addEventListener("change", () => {
  languages[frameInView().name] = find("#language").value;
  void open([frameInView()]);
});
find("#rules").addEventListener("change", reset);
find("#fleeing").addEventListener("change", () => setMoving(find("#fleeing").value));
find("#reset").addEventListener("click", reset);
find("#next").addEventListener("click", nextTurn);
find("header").addEventListener("click", ({ target }) => {
  const { dataset } = /** @type {HTMLElement} */ (target);
  if (dataset.seat) takeSeat(dataset.seat);
  if (dataset.seconds) void passTime(Number(dataset.seconds));
});
await open(frames);
