/** @file The bar around the table. Both seats are always open, each in a frame, since a player needs a GM online. */
import { furnish } from "./furniture.mjs";

const ID = "turn-undead";
const find = (selector) => document.querySelector(selector);
const seats = [...document.querySelectorAll("iframe")];
const gm = seats[0].contentWindow;
const texts = (await (await fetch(`../modules/${ID}/lang/en.json`)).json()).TURNUNDEAD;

for (const [key, value] of new URLSearchParams(location.hash.slice(1))) {
  sessionStorage.setItem(`${ID}.${key}`, JSON.stringify(value));
}
find("#rules").append(
  ...Object.keys(texts.About).map((name) => new Option(texts.RuleSet[name], name)),
);

async function sitDown(frame) {
  const loaded = new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));
  frame.src = `../?user=${frame.name}`;
  await loaded;
  while (!frame.contentWindow.standin) await new Promise((resolve) => setTimeout(resolve, 20));
  furnish(frame.contentWindow);
}

async function open() {
  for (const frame of seats) await sitDown(frame);
  find("#rules").value = gm.game.settings.get(ID, "rule_set");
  for (const hook of ["updateCombat", "updateWorldTime"]) gm.Hooks.on(hook, showTime);
  const flagQuestions = () =>
    find("[data-seat=gm]").classList.toggle("asked", !!gm.document.querySelector("dialog"));
  new MutationObserver(flagQuestions).observe(gm.document.body, { childList: true });
  showTime();
}

function showTime() {
  const [{ round, combatant }] = gm.game.combats;
  const clock = new Date(gm.game.time.worldTime * 1000).toISOString().slice(11, 19);
  find("#time").value = `Round ${round} · ${combatant.name}'s turn · ${clock}`;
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

async function reset() {
  find("#time").value = "";
  await fetch(`../reset/${find("#rules").value}`);
  await open();
}

function takeSeat(name) {
  for (const frame of seats) frame.hidden = frame.name !== name;
  for (const button of document.querySelectorAll("[data-seat]"))
    button.ariaPressed = button.dataset.seat === name;
}

find("#rules").addEventListener("change", reset);
find("#reset").addEventListener("click", reset);
find("#next").addEventListener("click", nextTurn);
find("header").addEventListener("click", ({ target: { dataset } }) => {
  if (dataset.seat) takeSeat(dataset.seat);
  if (dataset.seconds) void gm.game.time.advance(Number(dataset.seconds));
});
await open();
