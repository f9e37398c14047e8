/** @file Applying an outcome, all or nothing, and taking it back. */
import { attemptOn, notice, publicMessage, renderCard, writeGMCard } from "./world/cards.mjs";
import { isAt, moveTo, notAt, planChanges } from "./world/changes.mjs";
import { catchUp } from "./world/clock.mjs";
import { attemptsOn, fledEntries, writeLedger } from "./world/record.mjs";
import { inTurn } from "./queue.mjs";
import { saveOverrides } from "./table/sheets.mjs";
import { Fault } from "./text.mjs";

const namesIn = (/** @type {Change[]} */ changes) => changes.map(({ name }) => name);

/**
 * Three round trips, however many targets: the undo record, then every change at once, then the cards.
 * @param {OutcomeStep} step
 * @param {PlacedToken} cleric
 * @param {Attempt} attempt
 * @param {ChatMessage} [waiting]  The GM's card from the pick.
 */
export async function applyOutcome(step, cleric, attempt, waiting) {
  const scene = cleric.parent;
  const changes = planChanges(step, cleric, attempt.id);
  const gmCard = await renderCard(step.gm_card, scene.id, ["undo", "end_flights", "new_encounter"]);
  const publicCard = await publicMessage(step, cleric, attempt);
  const earlier = waiting && { content: waiting.content, attempt: structuredClone(attemptOn(waiting)) };

  // Stored first, so that Undo covers a browser that closes half way.
  const applied = {
    ...attempt,
    answers: { rolls: attempt.answers.rolls, forms: {} },
    state: /** @type {const} */ ("applied"),
    changes,
  };
  const message = await writeGMCard(await renderCard(notice("applying"), scene.id, ["undo"]), applied, waiting);

  await Promise.allSettled([moveTo(changes, "after"), ...remember(step, cleric, attempt.id)]);

  if (!notAt(changes, "after").length && isRecorded(scene, attempt)) {
    const posting = publicCard && ChatMessage.create({ ...publicCard, _id: attempt.id }, { keepId: true });
    await Promise.allSettled([posting, message.update({ content: gmCard })]);
    if (!publicCard || game.messages.has(attempt.id)) return true;
  }

  const stuck = await takeBack(applied);
  if (stuck.length || isRecorded(scene, attempt)) {
    await message.update({ content: await renderCard(notice("partly_applied", namesIn(stuck)), scene.id, ["undo"]) });
    throw new Fault("partly_applied");
  }
  await (earlier?.attempt ? writeGMCard(earlier.content, earlier.attempt, message) : message.delete());
  throw new Fault("rolled_back");
}

/**
 * Write the attempt into the scene's ledger, and what the GM settled onto actors and tokens.
 * @param {OutcomeStep} step @param {PlacedToken} cleric @param {string} id
 */
function remember({ record, labels, effects, remembered }, cleric, id) {
  const scene = cleric.parent;
  const { cleric: key, combat, round, lapse, resisted } = record;
  const attempts = { [id]: { cleric: key, token: cleric.id, combat, round, lapse, resisted } };
  const fled = fledEntries(
    scene,
    effects.filter(({ kind }) => kind === "turn"),
  );
  const settled = remembered.map(({ token, scope, values }) => {
    const document = scene.tokens.get(token);
    return document && saveOverrides(document, scope, values);
  });
  return [writeLedger(scene, { attempts, labels, fled }), ...settled];
}

/** @param {Scene | undefined} scene @param {Attempt} attempt */
const isRecorded = (scene, attempt) => Boolean(scene && attemptsOn(scene).some(([id]) => id === attempt.id));

/**
 * Puts back what is still as we left it.
 * @param {Attempt} attempt
 * @returns {Promise<Change[]>} What would not go back.
 */
async function takeBack(attempt) {
  const scene = game.scenes.get(attempt.scene);
  const ours = attempt.changes.filter((change) => isAt(change, "after"));
  // The ledger may have been cleared since, and the clock must hear of any flight that comes back.
  const returning = ours.filter(({ kind, before }) => kind === "flight" && before);
  const forgetting =
    scene && writeLedger(scene, { attempts: { [attempt.id]: null }, fled: fledEntries(scene, returning) });
  await Promise.allSettled([moveTo(ours, "before"), forgetting]);
  return notAt(ours, "before");
}

/** @param {{message: string}} request */
export async function undo(request) {
  await inTurn(async () => {
    const message = game.messages.get(request.message);
    const attempt = attemptOn(message);
    if (attempt?.state !== "applied") return;
    // A combatant goes with its combat, which is no news to the GM.
    const remaining = attempt.changes.filter(({ uuid }) => !uuid.startsWith("Combat.") || fromUuidSync(uuid));
    const changedSince = remaining.filter((change) => !isAt(change, "after") && !isAt(change, "before"));

    const stuck = await takeBack(attempt);
    if (stuck.length || isRecorded(game.scenes.get(attempt.scene), attempt)) throw new Fault("undo_failed");
    const report = await renderCard(notice("undone", namesIn(changedSince)), null);
    const publicCard = game.messages.get(attempt.id)?.update({ content: await renderCard(notice("undone"), null) });
    await Promise.all([publicCard, writeGMCard(report, { ...attempt, state: "undone" }, message)]);
  });
  await catchUp();
}
