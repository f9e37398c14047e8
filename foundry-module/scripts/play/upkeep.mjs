/**
 * @file What follows from time, combats and effects. Python is woken only if something depends on
 * it.
 */
import { ID } from "../constants.mjs";
import {
  allEffects,
  hasCome,
  hindrancesOf,
  isInForce,
  isOurs,
  kindOf,
  lastingOf,
  timeLeft,
  watch,
} from "../table/effects.mjs";
import { olderRecord } from "../table/older.mjs";
import { JOURNAL, summary } from "../table/record.mjs";
import { postedCards } from "../table/snapshot.mjs";
import { actingTab, isActing, otherTabs, TAB } from "../tabs.mjs";
import { notify } from "../text.mjs";
import { showLiveButtons } from "../ui/cards.mjs";
import { gathered, sleep } from "../waiting.mjs";
import { keepTime } from "../world/endings.mjs";
import { conductOf } from "../world/lasting.mjs";
import { canMeasure } from "../world/walking.mjs";
import { api } from "./api.mjs";
import { followServants } from "./servants.mjs";
import { unasked } from "./steps.mjs";

/** How long a tab that is better placed is given to make an automatic move. */
const GRACE_MS = 2000;
/** The combats that are known to have started. @type {WeakSet<Combat>} */
const started = new WeakSet();
let deadlineSeenTo = "";
let timesShown = "";

const hasPython = () => isActing() && Boolean(actingTab()?.rank);
const hasFlightCard = () => postedCards().some(({ state }) => state === "fleeing");
const dependsOnCombats = () => summary().encounter || allEffects().length > 0;

/** Have Python bring the record, the effects and the cards up to date. @param {Combat} [ended] */
async function upkeep(ended) {
  if (hasPython()) await unasked({ kind: "upkeep" }, ended);
}

// A turning changes many effects at once.
const soon = gathered(upkeep);
export const onTokenChanged = gathered(() => showLiveButtons());
const lookAgain = gathered(async () => {
  showLiveButtons();
  await keepTime();
});

/** When the world is ready, a setting has changed or a GM's tab has gone. */
export async function catchUp() {
  for (const combat of game.combats) if (combat.started) started.add(combat);
  await keepTime();
  if (summary().unfinished || dependsOnCombats() || hasFlightCard() || olderRecord()) {
    await upkeep();
  }
  followServants();
  // A tab that has closed may have left the present turn unplayed.
  for (const { started, combatant } of hasPython() ? game.combats : []) {
    if (started && combatant && mayBeMoved(combatant)) await sendTurn(combatant);
  }
}

export async function onTick() {
  await keepTime();
  if (hasTimeLeftChanged() && hasFlightCard()) soon();
  const { deadline } = summary();
  if (!hasCome(deadline) || JSON.stringify(deadline) === deadlineSeenTo) return;
  deadlineSeenTo = JSON.stringify(deadline);
  await upkeep();
}

/** Since the last tick, in the words that the card about fleeing shows. */
function hasTimeLeftChanged() {
  const before = timesShown;
  const lastings = allEffects().flatMap((each) => lastingOf(each) ?? []);
  timesShown = JSON.stringify(lastings.map(timeLeft));
  return timesShown !== before;
}

/** @param {Combat} combat */
export async function onCombatChanged(combat) {
  const hasJustStarted = combat.started && !started.has(combat);
  if (combat.started) started.add(combat);
  await keepTime();
  // A fleeing creature's turn corrects the card by itself.
  const isFleeingTurn = combat.started && combat.combatant && mayBeMoved(combat.combatant);
  const isCardStale = isActing() && !isFleeingTurn && hasFlightCard();
  if ((hasJustStarted && dependsOnCombats()) || isCardStale) await upkeep();
}

/** @param {Combatant} combatant */
export function onTrackerChanged({ parent }) {
  if (parent?.started && dependsOnCombats()) soon();
}

/** @param {Combat} combat */
export async function onCombatEnded(combat) {
  await keepTime(combat);
  if (dependsOnCombats() || hasFlightCard()) await upkeep(combat);
}

/** @param {Combatant} combatant */
function whatHinders(combatant) {
  const inForce = combatant.isDefeated ? [] : hindrancesOf([combatant]).filter(isInForce);
  return inForce.flatMap((each) => lastingOf(each) ?? []);
}

/** @param {Combatant} combatant */
const mayBeMoved = (combatant) =>
  game.settings.get(ID, "fleeing") !== "off" &&
  whatHinders(combatant).some((each) => kindOf(each).moves);

/** @param {Combatant} combatant @param {number} [round]  Without one, a move is only offered. */
const sendTurn = ({ sceneId, tokenId }, round) =>
  unasked({ kind: "turn_began", scene: sceneId, tokens: [String(tokenId)], round });

/** The GM gets a card or else a reminder, and never both. @param {Combat} combat */
export async function onTurnChange({ combatant, round }) {
  if (!game.user.isGM || !combatant) return;
  if (mayBeMoved(combatant) && actingTab()?.rank) {
    if (!(await isLeftToThisTab(combatant))) return;
    const answer = await sendTurn(combatant, round);
    if (answer.message) notify(answer.message, "warn");
    if (answer.done) return;
  }
  for (const lasting of whatHinders(combatant)) remind(lasting, String(combatant.name));
}

/**
 * Every GM's tab stands by for an automatic move, so that it is made even if one closes. The acting
 * tab goes first, unless it cannot measure the ground. The record lets only one make the move.
 * @param {Combatant} combatant
 */
async function isLeftToThisTab({ token }) {
  const isAutomatic = game.settings.get(ID, "fleeing") === "automatic";
  if (!isAutomatic || !token || !otherTabs().length) return isActing();
  // No two tabs wait equally long, or the loser of their race would show Foundry's red banner.
  const standingBy = [TAB, ...otherTabs()].filter((id) => id !== actingTab()?.id).sort();
  const place = 1 + standingBy.indexOf(TAB) + (canMeasure(token) ? 0 : 1 + standingBy.length);
  if (place === 0) return true;
  const { x, y } = token._source;
  await sleep(place * GRACE_MS);
  return token._source.x === x && token._source.y === y;
}

/** @param {Lasting} lasting @param {string} name */
function remind(lasting, name) {
  const effect = { key: `Effect.${lasting.kind}`, args: { name: lasting.name } };
  const args = {
    creature: lasting.label ?? name,
    effect,
    left: timeLeft(lasting),
    conduct: conductOf(lasting),
  };
  notify({ key: "Effect.reminder", args });
}

/** @param {ActiveEffect} effect */
export function onEffectChanged(effect) {
  if (!game.user.isGM || !(effect.parent instanceof Actor)) return;
  if (isOurs(effect)) watch(effect.parent);
  // Any status may be a cleric's fall.
  lookAgain();
}

/**
 * A Turned status from the token's menu becomes a flight.
 * @param {ActiveEffect} effect @param {object} _options @param {string} userId
 */
export function onEffectCreated(effect, _options, userId) {
  onEffectChanged(effect);
  const isByHand = game.users.get(userId)?.isGM && isOurs(effect) && !lastingOf(effect);
  if (!isByHand || !hasPython() || !(effect.parent instanceof Actor)) return;
  const token = effect.parent.token ?? effect.parent.getActiveTokens()[0];
  if (token) void api.turnByHand(token);
}

/** @param {ActiveEffect} effect */
export function onEffectDeleted(effect) {
  if (!game.user.isGM || !isOurs(effect)) return;
  lookAgain();
  if (isActing() && hasFlightCard()) soon();
}

/** @param {JournalEntry} journal */
export function onJournalDeleted({ id }) {
  if (id !== JOURNAL || !game.user.isGM) return;
  notify({ key: "Fault.record_deleted" }, "warn", { permanent: true });
  showLiveButtons();
}
