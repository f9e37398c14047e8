/** @file The module's settings. */
import { ID } from "./constants.mjs";

/** World settings that only the sidecar reads, with their defaults. */
const FOR_SIDECAR = {
  rule_set: "auto",
  range: 0,
  shared_duration: false,
  pool_limits_turning: false,
  magic_resistance: true,
  reveal_names: false,
  player_odds: false,
  hit_dice_path: "",
  level_path: "",
  hit_points_path: "",
};
const FOR_SHIM = { damage_ends_flight: false, seconds_per_round: 10, sheet_feature: false };

/** @param {() => void} onConnectionChange */
export function registerSettings(onConnectionChange) {
  const { flags } = /** @type {any} */ (game.modules.get(ID));
  const ruleSets = ["auto", ...flags[ID].ruleSets];
  const choices = Object.fromEntries(ruleSets.map((name) => [name, `TURNUNDEAD.RuleSet.${name}`]));
  for (const [key, value] of Object.entries({ ...FOR_SIDECAR, ...FOR_SHIM })) {
    register(key, value, {
      name: `TURNUNDEAD.Setting.${key}`,
      hint: `TURNUNDEAD.SettingHint.${key}`,
      config: true,
      ...(key === "rule_set" && { choices }),
    });
  }
  register("hint", {});
  // Every player receives world settings, so these two stay in the GM's browser.
  register("address", "ws://127.0.0.1:30666", { scope: "client", onChange: onConnectionChange });
  register("code", "", { scope: "client", onChange: onConnectionChange });
}

/** @param {string} key @param {string | number | boolean | object} value @param {object} [options] */
function register(key, value, options) {
  const setting = { scope: "world", config: false, type: value.constructor, default: value, ...options };
  game.settings.register(ID, /** @type {any} */ (key), /** @type {any} */ (setting));
}

export function sidecarSettings() {
  return Object.fromEntries(Object.keys(FOR_SIDECAR).map((key) => [key, setting(ID, key) ?? undefined]));
}

/** Any package's setting, if it has one by that name. @param {string} namespace @param {string} key */
export function setting(namespace, key) {
  const [scope, name] = /** @type {["core", "rollMode"]} */ ([namespace, key]);
  return game.settings.settings.has(`${scope}.${name}`) ? game.settings.get(scope, name) : undefined;
}
