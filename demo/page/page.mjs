/** @file The bar around the table. Both seats are always open, since a player needs a GM online. */
import { advice, isWaitingForTheGM } from "./advice.mjs";
import { furnish, showTheNewestCard } from "./furniture.mjs";

const ID = "turn-undead";
const POLL_MS = 20;
const find = (selector) => document.querySelector(selector);
const frames = [...document.querySelectorAll("iframe")];
const gm = frames[0].contentWindow;
const frameInView = () => frames.find(({ hidden }) => !hidden);
/** Each seat has a language of its own, as each user has in Foundry. */
const languages = { gm: "en", player: "en" };
let isSettingUp = false;

async function until(condition) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
}

async function sitDown(frame) {
  const loaded = new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));
  frame.src = `../?user=${frame.name}&lang=${languages[frame.name]}`;
  await loaded;
  const seat = frame.contentWindow;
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
  find("#advice").textContent = advice(frameInView().contentWindow, gm);
  find("[data-seat=gm]").classList.toggle("asked", isWaitingForTheGM(gm));
}

async function nextTurn() {
  const [combat] = gm.game.combats;
  const next = combat.combatants.contents.findIndex(
    (each, turn) => turn > combat.turn && !each.isDefeated,
  );
  if (next >= 0) return combat.update({ turn: next });
  await gm.game.time.advance(gm.CONFIG.time.roundTime);
  return combat.update({ round: combat.round + 1, turn: 0 });
}

/** In combat it is the rounds that count, so they pass as well. */
async function passTime(seconds) {
  const [combat] = gm.game.combats;
  await gm.game.time.advance(seconds);
  await combat.update({ round: combat.round + seconds / gm.CONFIG.time.roundTime, turn: 0 });
}

const setMoving = (manner) => gm.game.settings.set(ID, "fleeing", manner);

async function reset() {
  const moving = find("#fleeing").value;
  await open(frames, () => fetch(`../reset/${find("#rules").value || "save"}`));
  find("#fleeing").value = moving;
  await setMoving(moving);
}

function takeSeat(name) {
  for (const frame of frames) frame.hidden = frame.name !== name;
  for (const button of document.querySelectorAll("[data-seat]")) {
    button.ariaPressed = button.dataset.seat === name;
  }
  find("#language").value = languages[name];
  showTheNewestCard(frameInView().contentWindow);
  showHowItStands();
}

for (const [key, value] of new URLSearchParams(location.hash.slice(1))) {
  sessionStorage.setItem(`${ID}.${key}`, JSON.stringify(value));
}
const manifest = await (await fetch(`../modules/${ID}/module.json`)).json();
find("#language").append(...manifest.languages.map(({ name, lang }) => new Option(name, lang)));
find("#language").addEventListener("change", ({ target }) => {
  languages[frameInView().name] = target.value;
  void open([frameInView()]);
});
find("#rules").addEventListener("change", reset);
find("#fleeing").addEventListener("change", ({ target }) => setMoving(target.value));
find("#reset").addEventListener("click", reset);
find("#next").addEventListener("click", nextTurn);
find("header").addEventListener("click", ({ target: { dataset } }) => {
  if (dataset.seat) takeSeat(dataset.seat);
  if (dataset.seconds) void passTime(Number(dataset.seconds));
});
await open(frames);
