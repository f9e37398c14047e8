/** @file Any local program can hold the sidecar's port, so its replies are checked before they are acted on. */
import { SidecarFault } from "./socket.mjs";
import { say } from "../text.mjs";

/** @typedef {(value: any) => boolean} Check */

/** @param {RegExp} pattern @returns {Check} */
const matches = (pattern) => (value) => typeof value === "string" && pattern.test(value);
/** @param {Check} check @returns {Check} */
const orNull = (check) => (value) => value === null || check(value);
/** @param {Check} check @returns {Check} */
const listOf = (check) => (value) => value.every(check);
/** @param {Check} check @returns {Check} */
const mapOf = (check) => (value) => Object.entries(value).every(([key, item]) => isKey(key) && check(item));
/** @param {Record<string, Check>} fields @returns {Check} */
const shape = (fields) => (value) => Object.entries(fields).every(([key, check]) => check(value[key]));

const isKey = matches(/^[A-Za-z0-9][\w ]*$/);
const isSystemPath = matches(/^system(\.[\w-]+)+$/);
const isPath = matches(/^(system|_stats)\./);
const isNumber = Number.isFinite;
/** @type {Check} */
const isCount = (value) => Number.isInteger(value) && value >= 1 && value <= 999;
/** @type {Check} */
const isText = (value) => typeof say(value) === "string";
const isScope = matches(/^(actor|token)$/);
const isOverrides = mapOf(orNull((value) => typeof value !== "object"));
const isRecord = shape({
  cleric: isKey,
  combat: orNull(isKey),
  lapse: shape({ world_time: isNumber, real_time: isNumber }),
  resisted: listOf(isKey),
});

/** @type {Record<string, Check>} */
const EFFECTS = {
  turn: shape({ end: orNull(isNumber), health: listOf(isSystemPath) }),
  destroy: shape({ path: orNull(isSystemPath) }),
  spend: shape({ path: isSystemPath }),
};

/** @param {Set<string>} sent  The ids of the tokens in the request. @returns {Record<string, Check>} */
function shapes(sent) {
  /** @type {Check} */
  const token = (id) => {
    if (!sent.has(id)) throw new SidecarFault("stray_token");
    return true;
  };
  const rows = listOf(shape({ token, label: isText }));
  const card = shape({ title: isText, sections: listOf(shape({ rows })) });
  const cards = { speaker: isText, public_card: orNull(card), gm_card: card };
  const memory = { record: isRecord, labels: mapOf(isNumber) };
  return {
    description: shape({
      wanted: shape({
        values: mapOf(isPath),
        formulas: mapOf(isPath),
        item_values: mapOf(isPath),
        biography: orNull(isPath),
        keywords: mapOf(listOf(isNumber)),
      }),
      hint: shape({ cleric_words: listOf(isText), features: listOf(shape({ activities: listOf(isText) })) }),
    }),
    roll: shape({ dice: listOf(shape({ key: isKey, number: isCount, faces: isCount, keep: matches(/^(kh|kl|)$/) })) }),
    measure: shape({ sources: listOf(token), targets: listOf(token) }),
    ask: shape({ key: isKey, form: shape({ title: isText, buttons: listOf(shape({ value: isKey })) }) }),
    pick: shape({ picker: shape({ pool: isNumber, rows }), gm_card: card, ...memory }),
    refusal: shape({ message: shape({ key: matches(/^Refusal\./) }), gm_card: orNull(card) }),
    cards: shape(cards),
    outcome: shape({
      effects: listOf(
        (effect) => token(effect.token) && Object.hasOwn(EFFECTS, effect.kind) && EFFECTS[effect.kind](effect),
      ),
      remembered: listOf(shape({ token, scope: isScope, values: isOverrides })),
      ...cards,
      ...memory,
    }),
    overrides: shape({ values: mapOf(isOverrides) }),
  };
}

/** @param {any} reply @param {string[]} expected @param {{id: string}[]} [tokens] @returns {any} */
export function checked(reply, expected, tokens = []) {
  try {
    if (expected.includes(reply.step) && shapes(new Set(tokens.map(({ id }) => id)))[reply.step](reply)) return reply;
  } catch (error) {
    if (error instanceof SidecarFault) throw error;
  }
  throw new SidecarFault("nonsense");
}
