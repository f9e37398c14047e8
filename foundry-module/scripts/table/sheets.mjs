/** @file Copying from an actor the fields that the sidecar asked for. */
import { FORMAT, ID } from "../constants.mjs";

/** @param {Actor} actor @param {Wanted} wanted @param {TokenDocument} [token] */
export function sheetOf(actor, wanted, token) {
  const itemPaths = { name: "name", type: "type", ...wanted.item_values };
  const values = valuesOf(actor, wanted.values);
  for (const [key, value] of Object.entries(valuesOf(actor, wanted.formulas))) {
    const formula = String(value);
    values[key] = formula.includes("@")
      ? Roll.replaceFormulaData(formula, actor.getRollData(), { missing: "0" })
      : formula;
  }
  return {
    name: actor.name,
    type: actor.type,
    values,
    items: actor.items.filter(({ type }) => wanted.item_types.includes(type)).map((item) => valuesOf(item, itemPaths)),
    excerpts: excerptsOf(actor, wanted),
    actor_overrides: actor.getFlag(ID, "overrides"),
    token_overrides: token?.getFlag(ID, "overrides"),
  };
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

/** @param {Actor} actor @param {Wanted} wanted */
function excerptsOf(actor, { biography, keywords }) {
  const markup = biography && foundry.utils.getProperty(actor, biography);
  if (typeof markup !== "string") return undefined;
  const parsed = new DOMParser().parseFromString(markup.replaceAll("<", " <"), "text/html");
  const prose = (parsed.body.textContent ?? "").replace(/\s+/g, " ").trim();
  const excerpts = Object.entries(keywords).flatMap(([word, [before, after]]) =>
    [...prose.matchAll(new RegExp(word, "gi"))].map(({ index }) =>
      prose.slice(Math.max(index - before, 0), index + word.length + after),
    ),
  );
  return prose ? excerpts.slice(0, 100) : undefined;
}

/**
 * A null value takes an override away.
 * @param {Actor | TokenDocument} document
 * @param {"actor" | "token"} scope
 * @param {object} values
 */
export async function saveOverrides(document, scope, values) {
  const holder = scope === "actor" && document instanceof TokenDocument ? document.baseActor : document;
  return /** @type {Actor | null} */ (holder)?.setFlag(ID, "overrides", { ...values, version: FORMAT });
}
