/** @file Written by `python3 run.py generate` from the Python, which decides these. Do not edit. */
export const PROTOCOL = 2;
export const MAX_TEXT = 500;
export const DEFAULT_ADDRESS = "ws://127.0.0.1:30666";
export const DEFAULTS = {
  shared_duration: false,
  pool_limits_turning: false,
  magic_resistance: true,
  rule_set: "auto",
  fleeing: "offer",
  sheet_feature: false,
  players_roll: false,
  range: 0,
  damage_ends_flight: false,
  reveal_names: false,
  player_odds: false,
  seconds_per_round: 10,
  hit_dice_path: "",
  level_path: "",
  hit_points_path: "",
};
export const FLEEING = ["offer", "automatic", "off"];
