// Types for the checker only: what the module exchanges with the sidecar, and what it stores in a world.
export {};

declare global {
  interface Phrase {
    key: string;
    args?: Record<string, Words>;
  }
  type Words = Phrase | string | number;
  type PlacedToken = TokenDocument & { id: string; parent: Scene };
  type TokenLike = Token | TokenDocument;

  interface Tab {
    id: string;
    /** 0 unpaired, 1 paired, 2 connected. */
    rank: number;
  }
  interface Need {
    paired?: boolean;
    preferred?: string;
  }
  interface Aim {
    seen: string[];
    chosen: string[];
  }
  interface CheckOptions {
    token?: TokenLike;
    targets?: TokenLike[];
    scores?: number[];
    [field: string]: unknown;
  }
  /** The part of a dnd5e activity that we read. */
  interface Activity {
    id: string;
    name: string;
    item: { identifier: string };
    actor: Actor;
  }

  // From the sidecar.
  interface Wanted {
    values: Record<string, string>;
    formulas: Record<string, string>;
    item_types: string[];
    item_values: Record<string, string>;
    biography: string | null;
    keywords: Record<string, [before: number, after: number]>;
    settings: string[];
  }
  interface Feature {
    item: string;
    activities: string[];
  }
  interface Hint {
    class_path?: string | null;
    cleric_words?: string[];
    features?: Feature[];
  }
  interface Card {
    title: Words;
    notes?: Words[];
  }
  interface Choice {
    value: string;
    label: Words;
  }
  interface Form {
    title: Words;
    notes: Words[];
    inputs?: { name: string; label: Words; value: string; secret?: boolean }[];
    report?: string;
    buttons: Choice[];
  }
  interface PickRow {
    token: string;
    cost: number;
    chances?: Record<"destroyed" | "turned" | "resisted", number>;
  }
  interface Picker {
    pool: number;
    rows: PickRow[];
    suggested: string[];
    presets: { tokens: string[] }[];
  }
  interface RollStep {
    dice: { key: string; number: number; faces: number; keep: string }[];
    by_hand: boolean;
    public: boolean;
  }
  interface PickStep {
    picker: Picker;
    gm_card: Card;
    record: AttemptRecord;
    labels: Record<string, number>;
  }
  interface CardsStep {
    speaker: Words;
    public_card: Card | null;
    gm_card: Card;
  }
  type Effect =
    | { kind: "turn"; token: string; end: number | null; health: string[] }
    | { kind: "destroy"; token: string; path: string | null }
    | { kind: "spend"; token: string; path: string };
  interface OutcomeStep extends CardsStep {
    effects: Effect[];
    remembered: { token: string; scope: "actor" | "token"; values: object }[];
    record: AttemptRecord;
    labels: Record<string, number>;
  }

  // To the sidecar, and between browsers.
  interface FormAnswer {
    button: string;
    values: Record<string, unknown>;
  }
  interface Progress {
    answers: {
      rolls: Record<string, number>;
      forms: Record<string, FormAnswer>;
      pick?: string[];
      nearest?: Record<string, number>;
      labels?: Record<string, number>;
    };
    /** The public rolls, as JSON. */
    dice: string[];
  }
  interface Offer {
    picker: Picker;
    scene: string;
    message: string;
    tab: string;
  }

  // Stored in a world.
  interface Flight {
    version: number;
    attempt: string;
    cleric: string;
    name: string;
    /** In world time; null for the end of the encounter. */
    end: number | null;
    /** By combat, the round up to which `end` has been counted down. */
    rounds: [string, number][];
    health: string[];
  }
  interface AttemptRecord {
    cleric: string;
    token: string;
    combat: string | null;
    round: number | null;
    lapse: { world_time: number; real_time: number };
    resisted: string[];
  }
  interface Ledger {
    version: number;
    attempts: Record<string, AttemptRecord | null>;
    labels: Record<string, number>;
    /** Actor ids, by token id. */
    fled: Record<string, string>;
  }
  type Side = "before" | "after";
  interface Change extends Record<Side, any> {
    kind: "value" | "status" | "flight";
    uuid: string;
    /** A data path, a status id or a cleric. */
    key: string;
    token: string;
    name: string;
  }
  interface Attempt extends Progress, Aim {
    version: number;
    /** Also the id of the public card. */
    id: string;
    state: "picking" | "applied" | "undone";
    tab: string;
    user: string;
    mode: string;
    scene: string;
    token: string;
    record?: AttemptRecord;
    changes: Change[];
  }
  interface Overrides {
    version: number;
    level?: number | null;
  }
}

declare module "fvtt-types/configuration" {
  interface AssumeHookRan {
    ready: never;
  }
  interface RequiredModules {
    "turn-undead": true;
  }
  interface SettingConfig {
    "turn-undead.address": string;
    "turn-undead.code": string;
    "turn-undead.hint": Hint;
    "turn-undead.damage_ends_flight": boolean;
    "turn-undead.seconds_per_round": number;
    "turn-undead.sheet_feature": boolean;
  }
  interface FlagConfig {
    ActiveEffect: { "turn-undead": { flight?: Flight } };
    Actor: { "turn-undead": { overrides?: Overrides } };
    Token: { "turn-undead": { overrides?: Overrides } };
    Scene: { "turn-undead": { ledger?: Partial<Ledger> } };
    ChatMessage: { "turn-undead": { attempt?: Attempt } };
  }
  namespace Hooks {
    interface HookConfig {
      "turn-undead.preTurn": (cleric: TokenDocument) => boolean | void;
      "turn-undead.turned": (cleric: TokenDocument, effects: Effect[]) => void;
      /** In the types for 14 and in dnd5e's own use, but missing from the types for 13. */
      getActorContextOptions: (directory: object, entries: object[]) => void;
      "dnd5e.preUseActivity": (activity: Activity) => boolean;
    }
  }
}
