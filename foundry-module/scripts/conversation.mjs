/** @file Calling the sidecar until it has all that it needs: it says what to roll, measure or ask next. */
import { ID } from "./constants.mjs";
import { showForm } from "./ui/forms.mjs";
import { inTurn } from "./queue.mjs";
import { askGM } from "./relay.mjs";
import { checked } from "./sidecar/replies.mjs";
import { call, isPaired, SidecarFault } from "./sidecar/socket.mjs";
import { distance, worldSnapshot } from "./table/snapshot.mjs";
import { Fault } from "./text.mjs";

const MAX_STEPS = 30;

/** @returns {Progress} */
export const newProgress = () => ({ answers: { rolls: {}, forms: {} }, dice: [] });

/** A second GM borrows the paired one's sidecar. @param {string} method @param {object} params */
const send = (method, params) =>
  isPaired() ? call(method, params) : askGM("call", { method, params }, { paired: true });

/**
 * Learn what to read from actors, and leave a hint in the world for the players' browsers.
 * @returns {Promise<Wanted>}
 */
export async function describe() {
  const { wanted, hint } = checked(await send("describe", worldSnapshot()), ["description"]);
  if (JSON.stringify(hint) !== JSON.stringify(game.settings.get(ID, "hint"))) await game.settings.set(ID, "hint", hint);
  return wanted;
}

/** @type {Record<string, (step: any, progress: Progress, scene?: Scene) => Promise<void>>} */
const ERRANDS = {
  /** All the dice go in one roll, so a GM with physical dice is asked once. @param {RollStep} step */
  async roll(step, { answers, dice }) {
    const formula = step.dice.map(({ number, faces, keep }) => `${number}d${faces}${keep}`).join(" + ");
    const roll = await new Roll(formula).evaluate({ allowInteractive: step.by_hand });
    step.dice.forEach(({ key }, index) => (answers.rolls[key] = Number(roll.dice[index].total)));
    if (step.public) dice.push(JSON.stringify(roll));
  },
  /** @param {{sources: string[], targets: string[]}} step */
  async measure({ sources, targets }, { answers }, scene) {
    const tokens = (/** @type {string[]} */ ids) => ids.flatMap((id) => scene?.tokens.get(id) ?? []);
    const from = tokens(sources);
    const nearest = (answers.nearest ??= {});
    for (const target of /** @type {PlacedToken[]} */ (tokens(targets))) {
      nearest[target.id] = Math.min(...from.map((source) => distance(target, source)));
    }
  },
  /** @param {{key: string, form: Form}} step */
  async ask({ key, form }, { answers }) {
    const answer = await showForm(form);
    if (!answer) throw new Fault("cancelled");
    answers.forms[key] = answer;
  },
};

/**
 * @param {object} conversation
 * @param {string} conversation.method
 * @param {(wanted: Wanted) => {tokens?: {id: string}[]} & Record<string, unknown>} conversation.snapshot
 *   Taken again at every step, so that an ending acts on the world as it is.
 * @param {Record<string, (step: any) => unknown>} conversation.endings  What to do with each kind of last step.
 * @param {Progress} [conversation.progress]  The answers so far, which are added to.
 * @param {Scene} [conversation.scene]
 * @returns {Promise<any>} What the ending returns.
 */
export async function converse({ method, snapshot, endings, progress = newProgress(), scene }) {
  const wanted = await describe();
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    const { errand, result } = await inTurn(async () => {
      const params = { ...worldSnapshot(wanted), ...snapshot(wanted), answers: progress.answers };
      const step = checked(await send(method, params), Object.keys({ ...ERRANDS, ...endings }), params.tokens);
      return step.step in endings ? { result: await endings[step.step](step) } : { errand: step };
    });
    if (!errand) return result;
    await ERRANDS[errand.step](errand, progress, scene);
  }
  throw new SidecarFault("nonsense");
}
