/** @file The GM's tools that the sidecar describes: the two checks, and the form of overrides. */
import { refuse } from "./attempt.mjs";
import { publicMessage, renderCard, writeGMCard } from "./world/cards.mjs";
import { converse, newProgress } from "./conversation.mjs";
import { saveOverrides, sheetOf } from "./table/sheets.mjs";
import { aimOf } from "./table/sight.mjs";
import { sceneSnapshot } from "./table/snapshot.mjs";
import { Fault } from "./text.mjs";
import { actingToken } from "./turn.mjs";
import { rollMode } from "./versions.mjs";

/**
 * Any other option answers a field of the form, which is then skipped.
 * @param {string} method
 * @param {CheckOptions} [options]
 */
export async function check(method, { token: given, targets = [...game.user.targets], scores = [], ...typed } = {}) {
  if (!game.user.isGM) throw new Fault("gm_only");
  const token = actingToken(given);
  const acting = /** @type {PlacedToken} */ (token.document);
  const aim = { ...aimOf(token), chosen: targets.map(({ id }) => String(id)) };
  const progress = newProgress();
  const values = [...Object.entries(typed), ...scores.map((score, index) => [aim.chosen[index], score])];
  const asText = Object.fromEntries(values.map(([name, value]) => [name, String(value ?? "")]));
  if (values.length) progress.answers.forms[method] = { button: "roll", values: asText };

  /** @param {CardsStep} step */
  async function cards(step) {
    const message = await publicMessage(step, acting, { mode: rollMode(), user: game.user.id, dice: progress.dice });
    await Promise.all([
      message && ChatMessage.create(message),
      writeGMCard(await renderCard(step.gm_card, acting.parent.id)),
    ]);
  }
  const endings = { cards, refusal: (/** @type {any} */ step) => refuse(step, null) };
  return converse({ method, progress, snapshot: (wanted) => sceneSnapshot(acting, aim, wanted), endings });
}

/** @param {Actor | TokenLike} [given] */
export async function editOverrides(given) {
  if (!game.user.isGM) throw new Fault("gm_only");
  const chosen = given instanceof Actor ? (given.token ?? given) : actingToken(given).document;
  const token = chosen instanceof TokenDocument && !chosen.actorLink ? chosen : undefined;
  const actor = /** @type {Actor} */ (chosen instanceof TokenDocument ? chosen.actor : chosen);

  /** @param {{values: Record<string, object>}} step */
  const overrides = ({ values }) =>
    Promise.all(
      /** @type {const} */ (["actor", "token"]).map(
        (scope) => values[scope] && saveOverrides(token ?? actor, scope, values[scope]),
      ),
    );
  const snapshot = (/** @type {Wanted} */ wanted) => ({
    sheet: sheetOf(actor, wanted, token),
    scope: token ? "token" : "actor",
  });
  return converse({ method: "override", snapshot, endings: { overrides } });
}
