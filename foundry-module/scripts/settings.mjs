/** @file The module's settings. */
import { ID } from "./constants.mjs";
import { DEFAULT_ADDRESS, DEFAULTS, FLEEING } from "./generated.mjs";

/** Filled in from the hint, since Python says which rule sets there are. @type {Record<string, string>} */
const ruleSets = {};

/** @param {() => void} onRulesChange @param {() => void} onConnectionChange */
export function registerSettings(onRulesChange, onConnectionChange) {
  /** @type {Record<string, object>} */
  const choices = {
    rule_set: ruleSets,
    fleeing: Object.fromEntries(FLEEING.map((name) => [name, `TURNUNDEAD.Fleeing.${name}`])),
  };
  for (const [key, value] of Object.entries(DEFAULTS)) {
    const texts = { name: `TURNUNDEAD.Setting.${key}`, hint: `TURNUNDEAD.SettingHint.${key}` };
    register(key, value, {
      ...texts,
      config: true,
      choices: choices[key],
      onChange: onRulesChange,
    });
  }
  register("hint", {}, { onChange: listRuleSets });
  register("offered", "");
  // Every player receives world settings, so these two stay in the GM's browser.
  register("address", DEFAULT_ADDRESS, { scope: "client", onChange: onConnectionChange });
  register("code", "", { scope: "client", onChange: onConnectionChange });
  listRuleSets();
}

function listRuleSets() {
  const names = game.settings.get(ID, "hint").rule_sets ?? [game.settings.get(ID, "rule_set")];
  for (const name of ["auto", ...names]) ruleSets[name] = `TURNUNDEAD.RuleSet.${name}`;
}

/** @param {string} key @param {string | number | boolean | object} value @param {object} [options] */
function register(key, value, options) {
  const setting = {
    scope: "world",
    config: false,
    type: value.constructor,
    default: value,
    ...options,
  };
  game.settings.register(ID, /** @type {any} */ (key), /** @type {any} */ (setting));
}

/** Any package's setting, if it has one by that name. @param {string} namespace @param {string} key */
export function setting(namespace, key) {
  const [scope, name] = /** @type {["core", "rollMode"]} */ ([namespace, key]);
  return game.settings.settings.has(`${scope}.${name}`)
    ? (game.settings.get(scope, name) ?? undefined)
    : undefined;
}
