/** @file Carrying out the endings on each effect, and telling the GM. None of this needs Python. */
import { allEffects, bearerOf, endingOf, kindOf, lastingOf } from "../table/effects.mjs";
import { summary } from "../table/record.mjs";
import { isActing } from "../tabs.mjs";
import { Fault } from "../text.mjs";
import { whisperToGMs } from "../ui/cards.mjs";
import { gathered } from "../waiting.mjs";
import { writeAll } from "./changes.mjs";

/** How long the acting tab is left to it before any GM's tab steps in. */
const GRACE_MS = 3000;
const oneAtATime = new foundry.utils.Semaphore(1);
/** @type {{cause: Cause, status: string, scene: string | null, row: Row}[]} */
let untold = [];
let secondLook = 0;
// One fireball ends several flights, each with an update of its own.
const tellSoon = gathered(tellTheGM, 300);

/** @param {ActiveEffect} effect */
const isThere = (effect) => bearerOf(effect).effects.has(String(effect.id));

/** @param {ActiveEffect} effect @returns {Write} */
const removalOf = (effect) => ({
  slot: { kind: "lasting", uuid: bearerOf(effect).uuid, key: String(effect.id) },
  value: null,
});

/**
 * A death counts only between writes: an Undo may put an effect back before it revives the bearer.
 * @param {ActiveEffect} effect @param {Combat} [ended]
 */
function dueEnding(effect, ended) {
  const cause = endingOf(effect, ended);
  return cause === "destroyed" && summary().unfinished ? undefined : cause;
}

/** End whatever is over. @param {Combat} [ended]  One that has just been deleted. */
export async function keepTime(ended) {
  const isOver = (/** @type {ActiveEffect} */ effect) => dueEnding(effect, ended);
  if (!game.user.isGM || !allEffects().some(isOver)) return;
  secondLook ||= window.setTimeout(() => {
    secondLook = 0;
    void end(allEffects(), dueEnding);
  }, GRACE_MS);
  if (isActing()) await end(allEffects(), isOver);
}

/**
 * @param {ActiveEffect[]} effects
 * @param {(effect: ActiveEffect) => Cause | undefined} causeOf  One with no cause goes on.
 */
export function end(effects, causeOf) {
  return oneAtATime.add(async () => {
    const causes = new Map(effects.filter(isThere).map((effect) => [effect, causeOf(effect)]));
    const over = [...causes.keys()].filter((effect) => causes.get(effect));
    await writeAll(over.map(removalOf));
    for (const effect of over) {
      if (!isThere(effect)) noteForTheGM(effect, /** @type {Cause} */ (causes.get(effect)));
    }
  });
}

/** @param {ActiveEffect} effect @param {Cause} cause */
function noteForTheGM(effect, cause) {
  const actor = bearerOf(effect);
  const lasting = lastingOf(effect);
  if (cause === "by_hand" || cause === "destroyed") return;
  const token = actor.token ?? actor.getActiveTokens()[0]?.document;
  const row = { token: token?.id ?? "", label: lasting?.label ?? actor.name, details: [] };
  tellSoon();
  untold.push({ cause, status: kindOf(lasting).status, scene: token?.parent?.id ?? null, row });
}

function tellTheGM() {
  const alike = Map.groupBy(untold, ({ status, cause }) => `${status} ${cause}`);
  const sections = [...alike.values()].map((ended) => ({
    name: "ended",
    title: { key: `Ended.${ended[0].status}` },
    shared: [{ key: `Ending.${ended[0].cause}` }],
    rows: ended.map(({ row }) => row),
  }));
  const title = { key: "Card.ended", args: { count: untold.length } };
  void whisperToGMs({ title, stats: [], notes: [], sections, buttons: [] }, untold[0].scene);
  untold = [];
}

/** Throws a Fault if Foundry refuses. @param {ActiveEffect[]} effects */
export async function endByHand(effects) {
  await end(effects, () => "by_hand");
  if (effects.some(isThere)) throw new Fault("not_released");
}
