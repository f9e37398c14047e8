/** @file The GM's side of an attempt. From a request it takes only which tokens are meant, and checks those. */
import { attemptOn, renderCard, writeGMCard } from "./world/cards.mjs";
import { catchUp } from "./world/clock.mjs";
import { FORMAT, ID } from "./constants.mjs";
import { converse, newProgress } from "./conversation.mjs";
import { attemptsOn, hasLapsed } from "./world/record.mjs";
import { applyOutcome } from "./outcome.mjs";
import { TAB } from "./relay.mjs";
import { combatOf, creatureKey, sceneSnapshot } from "./table/snapshot.mjs";
import { Fault } from "./text.mjs";

/** The clerics whose attempt this tab is working on. */
const busy = new Set();
/** Dice from attempts that broke off, so that trying again does not roll again. @type {Map<string, Progress>} */
const unfinished = new Map();

/** @param {Record<string, unknown>} request @param {User} sender */
export function startAttempt(request, sender) {
  const cleric = ownedToken(request, sender);
  const onScene = (/** @type {unknown} */ ids) =>
    [...new Set(Array.isArray(ids) ? ids : [])].filter((id) => cleric.parent.tokens.has(id));
  const waiting = game.messages.find((message) => {
    const attempt = stillPicking(message);
    return attempt?.scene === cleric.parent.id && attempt.record?.cleric === creatureKey(cleric);
  });
  /** @type {Attempt} */
  const attempt = {
    ...(stillPicking(waiting) ?? {
      version: FORMAT,
      id: foundry.utils.randomID(),
      state: "picking",
      changes: [],
      ...newProgress(),
    }),
    tab: TAB,
    user: String(sender.id),
    mode: String(request.mode).slice(0, 10),
    scene: String(cleric.parent.id),
    token: cleric.id,
    seen: onScene(request.seen),
    chosen: onScene(request.chosen),
  };
  return advance(attempt, sender, waiting);
}

/**
 * Without a pick, this offers the picker again.
 * @param {Record<string, unknown>} request
 * @param {User} sender
 */
export function continueAttempt({ message: id, pick }, sender) {
  const message = game.messages.get(String(id));
  const attempt = stillPicking(message);
  if (!attempt) throw new Fault("attempt_over");
  if (!sender.isGM && sender.id !== attempt.user) throw new Fault("not_allowed");
  attempt.answers.pick = Array.isArray(pick) ? pick.map(String) : undefined;
  return advance({ ...attempt, tab: TAB }, sender, message);
}

/**
 * A copy of the attempt on a message, if its pool is still there to spend.
 * @param {ChatMessage} [message]
 */
function stillPicking(message) {
  const attempt = attemptOn(message);
  if (attempt?.state !== "picking" || !attempt.record) return undefined;
  const { combat } = attempt.record;
  return (combat ? game.combats.has(combat) : !hasLapsed(attempt.record)) ? structuredClone(attempt) : undefined;
}

/** @param {{scene?: unknown, token?: unknown}} request @param {User} sender */
function ownedToken({ scene, token: id }, sender) {
  const token = game.scenes.get(String(scene))?.tokens.get(String(id));
  if (!token?.actor?.testUserPermission(sender, "OWNER")) throw new Fault("not_allowed");
  return /** @type {PlacedToken} */ (token);
}

/**
 * @param {Attempt} attempt
 * @param {User} sender
 * @param {ChatMessage} [message]
 * @returns {Promise<Offer | true>} A pick to make, or true once the outcome is applied.
 */
async function advance(attempt, sender, message) {
  const cleric = ownedToken(attempt, sender);
  const key = creatureKey(cleric);
  if (busy.has(key)) throw new Fault("busy");
  busy.add(key);
  const retryKey = message?.id ?? key;
  const kept = unfinished.get(retryKey);
  if (kept) [attempt.answers.rolls, attempt.dice] = [kept.answers.rolls, kept.dice];
  unfinished.set(retryKey, attempt);

  try {
    await catchUp();
    const result = await converse({
      method: "turn",
      scene: cleric.parent,
      progress: attempt,
      snapshot: (wanted) => ({ ...sceneSnapshot(cleric, attempt, wanted), ...circumstances(cleric, attempt, sender) }),
      endings: {
        pick: (step) => offerPick(step, attempt, message),
        refusal: (step) => refuse(step, attempt.scene),
        async outcome(step) {
          await applyOutcome(step, cleric, attempt, message);
          Hooks.callAll(`${ID}.turned`, cleric, step.effects);
          return true;
        },
      },
    });
    unfinished.delete(retryKey);
    return result;
  } finally {
    busy.delete(key);
  }
}

/** @param {PlacedToken} cleric @param {Attempt} attempt @param {User} sender */
function circumstances(cleric, attempt, sender) {
  const combat = combatOf(cleric);
  return {
    world_time: game.time.worldTime,
    real_time: Date.now() / 1000,
    combat: combat?.id,
    round: combat?.round,
    attempts: attemptsOn(cleric.parent).map(([, record]) => record),
    gm_clicked: game.users.get(attempt.user)?.isGM,
    gm_picks: sender.isGM,
  };
}

/**
 * The pool is stored before anyone sees it, so neither closing the picker nor a reload rolls it again.
 * @param {PickStep} step @param {Attempt} attempt @param {ChatMessage} [message] @returns {Promise<Offer>}
 */
async function offerPick({ picker, gm_card: card, record, labels }, attempt, message) {
  const { rolls, forms } = attempt.answers;
  const content = await renderCard(card, attempt.scene, ["finish", "drop"]);
  const stored = await writeGMCard(content, { ...attempt, record, answers: { rolls, forms, labels } }, message);
  return { picker, scene: attempt.scene, message: String(stored.id), tab: TAB };
}

/** @param {{message: Phrase, gm_card: Card | null}} step @param {string | null} scene */
export async function refuse({ message, gm_card: card }, scene) {
  if (card) await writeGMCard(await renderCard(card, scene));
  throw new Fault(message);
}
