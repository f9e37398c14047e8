/**
 * @file What follows from time, combats and effects. Python is woken only if something depends on
 * it.
 */
import { ID } from "../constants.mjs";
import {
  allEffects,
  bearerOf,
  effectsOn,
  hasCome,
  isInForce,
  isOurs,
  kindOf,
  lastingOf,
  timeLeft,
  watch,
} from "../table/effects.mjs";
import { JOURNAL, olderRecord, summary } from "../table/record.mjs";
import { postedCards } from "../table/snapshot.mjs";
import { actingTab, isActing } from "../tabs.mjs";
import { notify } from "../text.mjs";
import { showLiveButtons } from "../ui/cards.mjs";
import { gathered } from "../waiting.mjs";
import { writeAll } from "../world/changes.mjs";
import { keepTime } from "../world/endings.mjs";
import { conductOf } from "../world/lasting.mjs";
import { release } from "../world/service.mjs";
import { api } from "./api.mjs";
import { unasked } from "./steps.mjs";

/** The combats that are known to have started. @type {WeakSet<Combat>} */
const started = new WeakSet();
let deadlineSeenTo = "";

const hasPython = () => isActing() && Boolean(actingTab()?.rank);
const hasOffers = () =>
  postedCards().some(({ state }) => state === "offer" || state === "called_back");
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
  if (summary().unfinished || dependsOnCombats() || hasOffers() || olderRecord()) await upkeep();
}

export async function onTick() {
  await keepTime();
  const { deadline } = summary();
  if (!hasCome(deadline) || JSON.stringify(deadline) === deadlineSeenTo) return;
  deadlineSeenTo = JSON.stringify(deadline);
  await upkeep();
}

/** @param {Combat} combat */
export async function onCombatChanged(combat) {
  const hasJustStarted = combat.started && !started.has(combat);
  if (combat.started) started.add(combat);
  await keepTime();
  if ((hasJustStarted && dependsOnCombats()) || (isActing() && hasOffers())) await upkeep();
}

/** @param {Combatant} combatant */
export function onCombatantAdded({ parent }) {
  if (parent?.started && dependsOnCombats()) soon();
}

/** @param {Combat} combat */
export async function onCombatEnded(combat) {
  await keepTime(combat);
  if (dependsOnCombats() || hasOffers()) await upkeep(combat);
}

/** The GM gets a card or else a reminder, and never both. @param {Combat} combat */
export async function onTurnChange({ combatant, round }) {
  if (!game.user.isGM || !combatant || combatant.isDefeated) return;
  const lastings = effectsOn(combatant.actor)
    .filter(isInForce)
    .flatMap((each) => lastingOf(each) ?? []);
  const hindering = lastings.filter((lasting) => kindOf(lasting).hinders);
  const mayBeMoved =
    game.settings.get(ID, "fleeing") !== "off" && hindering.some((each) => kindOf(each).moves);
  if (mayBeMoved && actingTab()?.rank) {
    if (!isActing()) return;
    const tokens = [String(combatant.tokenId)];
    const answer = await unasked({ kind: "turn_began", scene: combatant.sceneId, tokens, round });
    if (answer.message) notify(answer.message, "warn");
    if (answer.done) return;
  }
  for (const lasting of hindering) remind(lasting, String(combatant.name));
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

/** @param {ActiveEffect} effect @param {object} options */
export async function onEffectDeleted(effect, options) {
  if (!game.user.isGM || !isOurs(effect) || !(bearerOf(effect) instanceof Actor)) return;
  lookAgain();
  if (!isActing()) return;
  const isByHand = !(ID in options);
  if (isByHand) await writeAll(release(effect));
  if (hasOffers()) soon();
}

/** @param {JournalEntry} journal */
export function onJournalDeleted({ id }) {
  if (id !== JOURNAL || !game.user.isGM) return;
  notify({ key: "Fault.record_deleted" }, "warn", { permanent: true });
  showLiveButtons();
}
