// Written by `python3 run.py generate` from the Python models. Do not edit.

/**
 * As Foundry numbers its grid types.
 */
export type Shape = 0 | 1 | 2 | 3 | 4 | 5;
/**
 * As Foundry numbers its rules for a diagonal step.
 */
export type Diagonals = 0 | 1 | 2 | 3 | 4 | 5 | 6;
/**
 * @minItems 4
 * @maxItems 5
 */
export type Body = unknown[];

export interface Protocol {
  "describe params"?: World;
  "describe result"?: Description;
  "play params"?: Request;
  "play result"?: Step;
  "flight flag"?: Flight;
}
export interface World {
  system: string;
  system_version?: string;
  settings?: Settings;
  system_settings?: {
    [k: string]: unknown;
  };
}
/**
 * The module's world settings. It takes their names and defaults from here.
 */
export interface Settings {
  shared_duration?: boolean;
  pool_limits_turning?: boolean;
  magic_resistance?: boolean;
  rule_set?: string;
  fleeing?: "offer" | "automatic" | "off";
  sheet_feature?: boolean;
  players_roll?: boolean;
  range?: number;
  damage_ends_flight?: boolean;
  reveal_names?: boolean;
  player_odds?: boolean;
  seconds_per_round?: number;
  hit_dice_path?: string;
  level_path?: string;
  hit_points_path?: string;
}
export interface Description {
  wanted: Wanted;
  hint: Hint;
  expected_paths: string[];
}
/**
 * What to copy from an actor to make its `Sheet`. Live actors and exports are copied alike.
 */
export interface Wanted {
  values: {
    [k: string]: string;
  };
  formulas?: {
    [k: string]: string;
  };
  items?: {
    [k: string]: {
      [k: string]: string;
    };
  };
  descriptions?: {
    [k: string]: string;
  };
  biography?: string[];
  keywords?: string[];
  around?: number;
  excerpts?: number;
  changes?: string[];
  effect_values?: {
    [k: string]: string;
  };
  settings?: string[];
  live_only?: string[];
}
/**
 * Kept in a world setting, for what a browser must know without Python.
 */
export interface Hint {
  turners: Turners;
  features: Feature[];
  rule_sets: string[];
}
/**
 * Who gets the button: a player's browser must know it without Python.
 */
export interface Turners {
  class_path?: string | null;
  cleric_words?: string[];
  items?: {
    [k: string]: string[];
  };
  level_path?: string | null;
}
/**
 * A sheet's own Turn Undead: an item, and which of its activities (by id or name) if not all.
 */
export interface Feature {
  item: string;
  activities?: string[];
  power?: string | null;
}
export interface Request {
  system: string;
  system_version?: string;
  settings?: Settings;
  system_settings?: {
    [k: string]: unknown;
  };
  event: Event;
  sender: string;
  record: {
    [k: string]: unknown;
  };
  given?: Given;
  /**
   * @maxItems 2000
   */
  gms: string[];
  tab: string;
  /**
   * @maxItems 2000
   */
  tabs?: string[];
  world_time?: number;
  real_time?: number;
  round_time?: number;
  dead_status?: string;
  invisible_status?: string;
  offered?: string;
  /**
   * @maxItems 20000
   */
  combats?: Combat[];
  /**
   * @maxItems 20000
   */
  flights?: Fleeing[];
  /**
   * @maxItems 20000
   */
  cards?: PostedCard[];
  scene?: Scene | null;
  actor?: SidebarActor | null;
}
/**
 * Something that happened. A player's browser can send anything here, so none of it is taken on trust.
 */
export interface Event {
  kind:
    | "turn"
    | "power_check"
    | "potency_roll"
    | "drop"
    | "undo"
    | "history"
    | "new_encounter"
    | "flee"
    | "take_back_move"
    | "facts"
    | "mark_undead"
    | "mark_living"
    | "modifier"
    | "welcome"
    | "upkeep";
  id: string;
  scene?: string | null;
  token?: string | null;
  tokens?: string[] | null;
  actor?: string | null;
  attempt?: string | null;
  aim?: Aim | null;
  mode?: string;
  unholy?: boolean;
  pick?: string[] | null;
  answer?: FormAnswer | null;
  rolls?: {
    [k: string]: number;
  };
  /**
   * @maxItems 4
   */
  dice?: {
    [k: string]: unknown;
  }[];
}
/**
 * Token ids, worked out in the browser where the click happened.
 */
export interface Aim {
  /**
   * @maxItems 2000
   */
  seen?: string[];
  /**
   * @maxItems 2000
   */
  exposed?: string[];
  /**
   * @maxItems 2000
   */
  witnessed?: string[];
  /**
   * @maxItems 2000
   */
  chosen?: string[];
}
export interface FormAnswer {
  key: string;
  button?: string | null;
  values?: {
    [k: string]: string;
  };
  /**
   * @maxItems 20000
   */
  changed?: string[];
}
/**
 * What the acting GM's tab has supplied while serving this event.
 */
export interface Given {
  rolls?: {
    [k: string]: number;
  };
  /**
   * @maxItems 4
   */
  dice?: {
    [k: string]: unknown;
  }[];
  answer?: FormAnswer | null;
  /**
   * @maxItems 20000
   */
  readings?: Reading[];
  follow_up?: FollowUp;
}
export interface Reading {
  place: Place;
  value?: unknown;
  missing?: boolean;
}
/**
 * Somewhere in the world that we read and write.
 */
export interface Place {
  kind: "value" | "status" | "flight" | "flag" | "position" | "setting";
  uuid: string;
  key?: string;
  item?: string | null;
}
/**
 * What the last step asked to be told again.
 */
export interface FollowUp {
  phase?: ("written" | "posted") | null;
  joined?: string | null;
  waits?: number;
}
export interface Combat {
  id: string;
  round?: number;
  created?: number;
  ended?: boolean;
  /**
   * @maxItems 20000
   */
  combatants?: Combatant[];
}
export interface Combatant {
  uuid: string;
  scene?: string | null;
  token?: string | null;
  creature?: string | null;
  defeated?: boolean;
  acting?: boolean;
}
/**
 * A Turned effect somewhere in the world.
 */
export interface Fleeing {
  actor: string;
  creature: string;
  flight: {
    [k: string]: unknown;
  };
  active?: boolean;
}
/**
 * A card of ours that is in the chat.
 */
export interface PostedCard {
  id: string;
  attempt?: string;
  state?: string;
}
export interface Scene {
  id: string;
  uuid: string;
  name?: string;
  grid?: GridData;
  modifier?: unknown;
  /**
   * @maxItems 2000
   */
  sheets: Sheet[];
  /**
   * @maxItems 2000
   */
  tokens: Token[];
  /**
   * @minItems 4
   * @maxItems 4
   */
  bounds?: unknown[];
  /**
   * @maxItems 50000
   */
  walls?: WallData[];
}
export interface GridData {
  type?: Shape;
  size?: number;
  distance?: number;
  units?: string;
  diagonals?: Diagonals;
  origin?: unknown[] | null;
}
export interface Sheet {
  name?: string;
  type?: string;
  values?: {
    [k: string]: unknown;
  };
  /**
   * @maxItems 5000
   */
  items?: {
    [k: string]: unknown;
  }[];
  /**
   * @maxItems 1000
   */
  changes?: {
    [k: string]: unknown;
  }[];
  /**
   * @maxItems 12
   */
  excerpts?: string[];
  actor_overrides?: {
    [k: string]: unknown;
  };
  token_overrides?: {
    [k: string]: unknown;
  };
}
export interface Token {
  id: string;
  uuid: string;
  actor: string;
  base: string;
  sheet: number;
  name?: string;
  linked_actor?: string | null;
  disposition?: number;
  x?: number;
  y?: number;
  width?: number;
  height?: number;
  elevation?: number;
  level?: string | null;
  named?: boolean;
  /**
   * @maxItems 2000
   */
  owners?: string[];
  hidden?: boolean;
  /**
   * @maxItems 200
   */
  statuses?: string[];
}
export interface WallData {
  /**
   * @minItems 4
   * @maxItems 4
   */
  c: unknown[];
  move?: number;
  door?: number;
  ds?: number;
  dir?: number;
  id?: string;
  /**
   * @maxItems 2000
   */
  levels?: string[];
}
export interface SidebarActor {
  uuid: string;
  sheet: Sheet;
}
export interface Step {
  record?: {
    [k: string]: unknown;
  };
  writes?: Write[];
  posts?: Post[];
  deletions?: string[];
  turned?: Turned;
  warning?: Phrase;
  read?: Place[];
  throw?: Throw;
  question?: Question;
  wait?: boolean;
  follow_up?: FollowUp;
  then?: Event;
  answer?: Answer;
}
export interface Write {
  place: Place;
  value: unknown;
  before?: unknown;
  route?: unknown[][];
  options?: {
    [k: string]: boolean;
  };
}
/**
 * A chat message to create, or to rewrite if it is there.
 */
export interface Post {
  id: string;
  flag: CardFlag;
  whisper: string[];
  card?: Card;
  rolls?: {
    [k: string]: unknown;
  }[];
  author?: string;
  speaker?: Phrase | string | number;
  only_if_there?: boolean;
}
/**
 * What a chat message remembers: which attempt it shows, and in what state.
 */
export interface CardFlag {
  id: string;
  scene: string | null;
  token: string | null;
  state: string;
}
export interface Card {
  title: Phrase | string | number;
  stats: Stat[];
  notes: (Phrase | string | number)[];
  sections: Section[];
  buttons: Button[];
}
/**
 * A key in the language file, and what fills its blanks. One named `count` picks the plural.
 */
export interface Phrase {
  key: string;
  args?: {
    [k: string]: Phrase | string | number | (Phrase | string | number | number)[];
  };
}
export interface Stat {
  label: Phrase | string | number;
  value: Phrase | string | number;
}
export interface Section {
  style: string;
  title: Phrase | string | number;
  rows: Row[];
  folded?: boolean;
}
export interface Row {
  token: string;
  label: Phrase | string | number;
  details: (Phrase | string | number)[];
  buttons?: Button[];
}
export interface Button {
  action: string;
  label: Phrase | string | number;
  tokens?: string[];
}
/**
 * For the `turn-undead.turned` hook.
 */
export interface Turned {
  scene: string;
  token: string;
  effects: Effect[];
}
export interface Effect {
  kind: "turn" | "destroy" | "spend" | "damage";
  token: string;
}
/**
 * Dice to roll together. Each total is answered in `rolls[key]`.
 */
export interface Throw {
  dice: Die[];
  by_hand: boolean;
  public: boolean;
  fallback?: {
    [k: string]: unknown;
  };
}
export interface Die {
  key: string;
  number: number;
  faces: number;
  keep: "" | "kh" | "kl";
}
/**
 * For the acting GM. It closes by itself once its attempt waits for something else.
 */
export interface Question {
  form: Form;
  attempt?: string;
}
export interface Form {
  key: string;
  title: Phrase | string | number;
  notes: (Phrase | string | number)[];
  inputs: Input[];
  buttons: Choice[];
}
export interface Input {
  name: string;
  label: Phrase | string | number;
  value: string;
  initial?: string;
  token?: string;
  hint?: Phrase | string | number;
  choices?: Choice[];
  listed?: boolean;
  secret?: boolean;
}
export interface Choice {
  value: string;
  label: Phrase | string | number;
  hint?: Phrase | string | number;
}
/**
 * For whoever clicked. A picker, form or throw is answered by sending the event again with the result.
 */
export interface Answer {
  done: boolean;
  message?: Phrase;
  cannot_act?: boolean;
  attempt?: string;
  dice_message?: string;
  picker?: Picker;
  form?: Form;
  throw?: Throw;
}
export interface Picker {
  pool: number;
  stats: Stat[];
  notes: (Phrase | string | number)[];
  rows: PickRow[];
  suggested: string[];
  presets: Preset[];
}
export interface PickRow {
  token: string;
  label: Phrase | string | number;
  details: (Phrase | string | number)[];
  buttons?: Button[];
  cost: number;
  chances?: RoundedChances;
}
export interface RoundedChances {
  destroyed: number;
  turned: number;
  resisted: number;
}
export interface Preset {
  label: Phrase | string | number;
  tokens: string[];
}
/**
 * The flag on a Turned effect. It carries its own endings, on which the module acts without Python.
 */
export interface Flight {
  version: number;
  attempt: string;
  cleric: string;
  name: Phrase | string | number;
  label?: Phrase | string | number | null;
  public_label?: Phrase | string | number | null;
  rules?: string | null;
  conduct?: string;
  conditions?: string[];
  scene?: string | null;
  origin?: Origin | null;
  disabled?: boolean;
  end?: number | null;
  combat?: string | null;
  lapse?: Lapse | null;
  health?: string[];
  watch?: Watch | null;
  count?: {
    [k: string]: unknown;
  } | null;
  system_deletes?: boolean;
}
/**
 * Where the cleric stood.
 */
export interface Origin {
  token: string;
  body: Body;
  level?: string | null;
}
/**
 * When an encounter outside combat is over, by either clock.
 */
export interface Lapse {
  world_time: number;
  real_time: number;
}
/**
 * The flight ends when this actor has one of these statuses, or no hit points.
 */
export interface Watch {
  actor: string;
  statuses: string[];
  hit_points: string | null;
}
