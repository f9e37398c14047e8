/** @file A GM's tab at work: it asks Python what an event does, and carries out each step until there is an answer. */
import { ID } from "../constants.mjs";
import { callPython } from "../sidecar/python.mjs";
import { checked, PythonFault } from "../sidecar/replies.mjs";
import { snapshot, worldSnapshot } from "../table/snapshot.mjs";
import { actingTab, otherTabs, TAB } from "../tabs.mjs";
import { Fault, notify, phraseFor } from "../text.mjs";
import { showCards } from "../ui/cards.mjs";
import { throwDice } from "../ui/dice.mjs";
import { asFilledIn, showForm } from "../ui/forms.mjs";
import { settled, sleep } from "../waiting.mjs";
import { read, writeAll } from "../world/changes.mjs";
import { keepTime } from "../world/clock.mjs";
import { keepDice, latestRevision, readRecord, storeRecord } from "../world/record.mjs";

const MAX_STEPS = 60;
const MAX_REFUSED_STORES = 3;
const RETRY_MS = 5000;
/** Held from one wait for a person to the next, so that this tab's events do not trip over each other. */
const oneAtATime = new foundry.utils.Semaphore(1);
/** @type {{world: string, wanted: Wanted} | undefined} */
let described;
let retry = 0;

/** Learn what to read from actors, and leave a hint in the world for the players' browsers. @param {Tell} [tell] */
export async function describe(tell) {
  const world = worldSnapshot();
  const description = /** @type {Description} */ (await callPython("describe", world, tell));
  if (!description?.wanted?.items || !description.hint?.turners) throw new PythonFault("nonsense");
  described = { world: JSON.stringify(world), wanted: description.wanted };
  const { hint } = description;
  if (JSON.stringify(hint) !== JSON.stringify(game.settings.get(ID, "hint")))
    await settled([game.settings.set(ID, "hint", hint)]);
  return description;
}

/**
 * Throws a Fault if Python or Foundry fails. Whatever had begun to be written is then finished later.
 * @param {GameEvent} event @param {User} sender
 * @param {Tell} tell  Told what the sender is waiting for.
 * @param {Combat} [ended]  One that has just been deleted.
 * @returns {Promise<Answer>}
 */
export async function serve(event, sender, tell, ended) {
  /** @type {Job} */
  const job = { event, sender, tell, ended, given: {}, places: [], steps: 0, refusedStores: 0 };
  if (described?.world !== JSON.stringify(worldSnapshot())) await describe(tell);
  /** @type {Step} */
  let step = {};
  while (!step.answer) {
    const before = job.revision;
    step = await oneAtATime.add(advance, job).catch((error) => recover(job, step, before, error));
    if (step.wait) await sleep(1000);
    if (step.throw) {
      const slow = setTimeout(tell, 1000, { key: "Wait.dice" });
      await throwDice(step.throw, job.given).finally(() => clearTimeout(slow));
    }
    if (step.question) {
      if (sender !== game.user) tell({ key: "Wait.gm" });
      job.given.answer = await showForm(step.question.form, {
        scene: job.event.scene,
        attempt: step.question.attempt,
      });
    }
    tell();
  }
  void keepTime();
  return step.answer;
}

/** Carry out steps until one needs dice, a person or a pause, or is the last. @param {Job} job */
async function advance(job) {
  for (;;) {
    if (++job.steps > MAX_STEPS) throw new PythonFault("nonsense");
    const { revision, record } = readRecord();
    const { event, sender, ended, given, places } = job;
    const table = snapshot(event, /** @type {Wanted} */ (described?.wanted), ended);
    const tabs = { tab: TAB, tabs: otherTabs() };
    const request = {
      ...table,
      ...tabs,
      event,
      sender: sender.id,
      record,
      given: { ...given, readings: places.map(read) },
    };
    const step = checked(await callPython("play", request, job.tell), request);
    // Another tab has changed the record while Python was thinking.
    if (latestRevision() !== revision) continue;
    job.revision = revision;

    if (step.record && !(await storeRecord(step.record, revision))) {
      if (latestRevision() === revision && ++job.refusedStores >= MAX_REFUSED_STORES)
        throw new Fault("record_refused");
      continue;
    }
    await Promise.all([
      writeAll(step.writes ?? []),
      showCards(step.posts ?? [], step.deletions ?? []),
    ]);
    const cleric = step.turned && game.scenes.get(step.turned.scene)?.tokens.get(step.turned.token);
    if (step.turned && cleric) Hooks.callAll(`${ID}.turned`, cleric, step.turned.effects);
    if (step.warning) notify(step.warning, "warn");

    job.given = step.then ? {} : { ...given, follow_up: step.follow_up };
    [job.event, job.places] = [step.then ?? event, step.read ?? places];
    if (step.question) job.steps = 0;
    if (step.answer || step.throw || step.question || step.wait)
      return { ...step, then: undefined };
  }
}

/**
 * Lose nothing that was rolled or typed.
 * @param {Job} job @param {Step} last @param {number | undefined} revision  That the last step was made from.
 * @param {unknown} error
 * @returns {Promise<Step>}
 */
async function recover(job, last, revision, error) {
  const { rolls, answer } = job.given;
  const isHalfWritten = Object.values(readRecord().record.attempts ?? {}).some(({ tab }) => tab);
  if (isHalfWritten) {
    clearTimeout(retry);
    retry = window.setTimeout(() => upkeep(), RETRY_MS);
    notify(phraseFor(error), "warn");
    throw new Fault("interrupted");
  }
  const fallback = /** @type {any} */ (last.throw?.fallback);
  if (fallback && revision !== undefined)
    await keepDice(fallback, { ...rolls, ...fallback.rolls }, revision);
  if (!last.question || !answer?.button) throw error;
  return {
    question: { ...last.question, form: asFilledIn(last.question.form, answer, phraseFor(error)) },
  };
}

/**
 * Have the acting tab bring the record and the cards up to date, and finish what was interrupted.
 * @param {Combat} [ended]  One that has just been deleted.
 */
export async function upkeep(ended) {
  await keepTime(ended);
  const acting = actingTab();
  if (acting?.id !== TAB || !acting.rank) return;
  // Nobody asked for this, so nobody is told if Python is not there. The next click will say so.
  const event = /** @type {const} */ ({ kind: "upkeep", id: foundry.utils.randomID() });
  const answer = await serve(event, game.user, () => {}, ended).catch(phraseFor);
  if ("message" in answer && answer.message) notify(answer.message);
}
