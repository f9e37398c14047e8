/**
 * @file The macro API. Each call reports its own faults, and resolves to whether it ran to its end.
 */
import { creatureOf } from "../table/documents.mjs";
import { allEffects, effectsOn, hinders, hindrancesOf, lastingOf } from "../table/effects.mjs";
import { recordedServants } from "../table/servants.mjs";
import { Fault, notify, reporting } from "../text.mjs";
import { endByHand } from "../world/endings.mjs";
import { actingToken, mayTurn, play, report, run, turnUndead, whereIs } from "./click.mjs";
import { selfCheck } from "./self-check.mjs";

/** @template T @param {T} value */
function forGM(value) {
  if (!game.user.isGM) throw new Fault("gm_only");
  return value;
}

/** @param {Scene | null | undefined} scene */
function gmScene(scene) {
  if (!scene) throw new Fault("no_scene");
  return forGM(scene);
}

/** By default, the selected. @param {TokenLike | TokenLike[]} [given] */
function documentsOf(given) {
  const tokens = [given ?? canvas.tokens?.controlled ?? []].flat();
  if (!tokens.length) throw new Fault("no_token");
  return tokens.map((each) => (each instanceof TokenDocument ? each : each.document));
}

/** @param {Actor | TokenLike | TokenLike[]} [given] */
function subjects(given) {
  const chosen = given instanceof Actor ? (given.token ?? given) : given;
  if (chosen instanceof Actor) return { actor: chosen.id };
  const tokens = documentsOf(chosen);
  return { scene: tokens[0].parent?.id, tokens: tokens.map(({ id }) => String(id)) };
}

/**
 * Any other option answers a field of the form.
 * @param {"power_check" | "potency_roll"} kind @param {CheckOptions} options
 */
function check(kind, { token, targets = [...game.user.targets], scores = [], ...typed }) {
  const entries = [
    ...Object.entries(typed),
    ...scores.map((score, index) => [targets[index]?.id, score]),
  ];
  const values = Object.fromEntries(entries.map(([name, value]) => [name, String(value ?? "")]));
  const answer = entries.length ? { key: kind, button: "roll", values } : undefined;
  return run(() => ({ kind, answer, ...whereIs(actingToken(token)) }), targets);
}

/**
 * @param {TokenDocument[]} tokens
 * @param {ActiveEffect[]} [effects]  By default, all of ours that they have.
 */
export async function release(tokens, effects = tokens.flatMap(({ actor }) => effectsOn(actor))) {
  const servants = recordedServants();
  await endByHand(effects);
  // Python gives a servant its side and its owners back.
  if (tokens.some((token) => servants.has(creatureOf(token)))) {
    const { done } = await play({ kind: "upkeep" }).catch(() => {
      throw new Fault("release_waits");
    });
    if (!done) throw new Fault("not_released");
  }
  notify({ key: "Done.released", args: { names: [...new Set(tokens.map(({ name }) => name))] } });
}

/** Those on a scene, and those from an attempt that was made there. @param {Scene} scene */
async function endFlights(scene) {
  const fromHere = allEffects().filter((effect) => lastingOf(effect)?.scene === scene.id);
  await endByHand([...fromHere.filter(hinders), ...hindrancesOf(scene.tokens.contents)]);
  notify({ key: "Done.end_flights", args: { scene: scene.name } });
}

export const api = {
  /** @param {TokenLike} [token] @param {{power?: string}} [options] */
  turn: (token, { power } = {}) => reporting(async () => report(await turnUndead(token, power))),
  /** @param {TokenLike} [token] @param {{power?: string}} [options] */
  preview: (token, { power } = {}) =>
    run(() => ({ kind: "preview", power, ...whereIs(actingToken(token, mayTurn)) })),
  servants: () => run(() => ({ kind: "servants", scene: canvas.scene?.id })),
  powerCheck: (options = {}) => check("power_check", options),
  potencyRoll: (options = {}) => check("potency_roll", options),
  /** @param {Actor | TokenLike | TokenLike[]} [target] */
  editOverrides: (target) => run(() => ({ kind: "facts", ...subjects(target) })),
  /** @param {TokenLike | TokenLike[]} [tokens] */
  turnByHand: (tokens) => run(() => ({ kind: "turn_by_hand", ...subjects(tokens) })),
  /** @param {TokenLike | TokenLike[]} [tokens] */
  command: (tokens) => run(() => ({ kind: "command", ...subjects(tokens) })),
  /** @param {TokenLike | TokenLike[]} [tokens] */
  release: (tokens) => reporting(() => release(forGM(documentsOf(tokens)))),
  /** @param {TokenLike | TokenLike[]} [tokens] */
  sendFleeing: (tokens) =>
    run(() => ({
      kind: "flee",
      ...(tokens ? subjects(tokens) : { scene: gmScene(canvas.scene).id }),
    })),
  takeBackMove: () => run(() => ({ kind: "take_back_move", scene: gmScene(canvas.scene).id })),
  endFlights: (scene = canvas.scene) => reporting(() => endFlights(gmScene(scene))),
  newEncounter: (scene = canvas.scene) =>
    run(() => ({ kind: "new_encounter", scene: gmScene(scene).id })),
  editModifier: (scene = canvas.scene) =>
    run(() => ({ kind: "modifier", scene: gmScene(scene).id })),
  editChart: () => run(() => ({ kind: "chart" })),
  teachSystem: () =>
    run(() => ({
      kind: "teach",
      scene: gmScene(canvas.scene).id,
      tokens: canvas.tokens?.controlled.map(({ id }) => id),
    })),
  undo: () => run(() => ({ kind: "history" })),
  selfCheck: () => reporting(() => forGM(selfCheck)()),
};
