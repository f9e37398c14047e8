/** @file Copying from an actor the fields that Python asked for. */
import { ID } from "../constants.mjs";
import { changesOf } from "../versions.mjs";

const CHANGE_KEYS = {
  key: "key",
  value: "value",
  type: "type",
  mode: "mode",
  conditions: "conditions",
};

/** @param {Actor} actor @param {Wanted} wanted @param {TokenDocument} [token] */
export function sheetOf(actor, wanted, token) {
  const filledIn = (/** @type {unknown} */ formula) =>
    String(formula).includes("@")
      ? Roll.replaceFormulaData(String(formula), actor.getRollData())
      : formula;
  const keywords = new RegExp(wanted.keywords.join("|").replace(/[^\p{L}|]/gu, "[- ]"), "gi");
  const values = valuesOf(actor, wanted.values);
  for (const [key, formula] of Object.entries(valuesOf(actor, wanted.formulas))) {
    values[key] = String(filledIn(formula)).replace(/@[\w.-]+/g, "0");
  }
  const items = actor.items
    .filter(({ type }) => Object.hasOwn(wanted.items, type))
    .map((item) => ({
      ...valuesOf(item, { name: "name", type: "type", ...wanted.items[item.type] }),
      excerpts: excerptsOf(item, wanted.descriptions[item.type], keywords, wanted),
    }));
  const changes = actor.appliedEffects.flatMap((effect) =>
    changesOf(effect)
      .filter(({ key }) => wanted.changes.some((start) => String(key).startsWith(start)))
      .map((change) => ({
        ...valuesOf({ ...change, value: filledIn(change.value) }, CHANGE_KEYS),
        ...valuesOf(effect._source, wanted.effect_values),
      })),
  );
  return {
    name: actor.name,
    type: actor.type,
    values,
    items,
    changes,
    excerpts: excerptsOf(actor, wanted.biography[0], keywords, wanted),
    actor_overrides: overridesOf(actor),
    token_overrides: token && overridesOf(token),
  };
}

/** Plain values only: an owner can put anything into a flag. @param {Actor | TokenDocument} document */
function overridesOf(document) {
  const entries = Object.entries(
    /** @type {Actor} */ (document).getFlag(ID, "overrides") ?? {},
  ).slice(0, 50);
  return Object.fromEntries(
    entries.filter(([name, value]) => /^\w{1,30}$/.test(name) && typeof value !== "object"),
  );
}

/** @param {object} document @param {Record<string, string>} paths @returns {Record<string, unknown>} */
function valuesOf(document, paths) {
  const values = Object.entries(paths).map(([key, path]) => {
    const value = foundry.utils.getProperty(document, path);
    if (value instanceof Set) return [key, [...value].map(String)];
    return [key, typeof value === "object" ? undefined : value];
  });
  return Object.fromEntries(values.filter(([, value]) => value === 0 || value));
}

/**
 * The text around each keyword, or undefined for a blank text.
 * @param {object} document @param {string | null | undefined} path @param {RegExp} keywords @param {Wanted} wanted
 */
function excerptsOf(document, path, keywords, { around, excerpts: most }) {
  const markup = path && foundry.utils.getProperty(document, path);
  const prose =
    typeof markup === "string" &&
    markup
      .replace(/<[^<>]*>|&nbsp;/g, " ")
      .replace(/\s+/g, " ")
      .trim();
  if (!prose) return undefined;
  const excerpts = [];
  for (const { 0: found, index } of prose.matchAll(keywords)) {
    if (
      excerpts.push(prose.slice(Math.max(index - around, 0), index + found.length + around)) >= most
    )
      break;
  }
  return excerpts;
}
