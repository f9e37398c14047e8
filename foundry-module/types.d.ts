// Types for the checker only. Those of the protocol are generated from the Python, and named here for JSDoc.
import type * as Protocol from "./protocol.d.ts";

declare global {
  type Aim = Protocol.Aim;
  type Answer = Protocol.Answer;
  type CardFlag = Protocol.CardFlag;
  type Choice = Protocol.Choice;
  type Flight = Protocol.Flight;
  type Form = Protocol.Form;
  type FormAnswer = Protocol.FormAnswer;
  type GameEvent = Protocol.Event;
  type Phrase = Protocol.Phrase;
  type Picker = Protocol.Picker;
  type PickRow = Protocol.PickRow;
  type Place = Protocol.Place;
  type Post = Protocol.Post;
  type Reading = Protocol.Reading;
  type Step = Protocol.Step;
  type Throw = Protocol.Throw;
  type Wanted = Required<Protocol.Wanted>;
  type Write = Protocol.Write;
  type Description = Protocol.Description & { wanted: Wanted };

  type Words = Phrase | string | number;
  type TokenLike = Token | TokenDocument;
  /** Says what is being waited for, or with no phrase that the wait is over. */
  type Tell = (waiting?: Phrase) => void;

  /** What a browser offers to the others. */
  interface Host {
    rank: () => number;
    serve: (service: string, data: any, sender: User, tell: Tell) => Promise<unknown>;
    onTabGone: () => void;
  }
  /** One event, while a GM's tab is serving it. */
  interface Job {
    event: GameEvent;
    sender: User;
    tell: Tell;
    ended?: Combat;
    given: Protocol.Given;
    /** To read before each request. */
    places: Place[];
    /** Of the record that the last step was made from. */
    revision?: number;
    steps: number;
    refusedStores: number;
  }
  /** The little of the record that the module looks at. */
  interface StoredRecord {
    version: number;
    attempts?: Record<string, { waiting?: string; tab?: string }>;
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
    use: (usage: object) => Promise<unknown>;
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
    "turn-undead.hint": Partial<Protocol.Hint>;
    "turn-undead.offered": string;
    "turn-undead.rule_set": string;
    "turn-undead.damage_ends_flight": boolean;
    "turn-undead.seconds_per_round": number;
    "turn-undead.sheet_feature": boolean;
  }
  interface FlagConfig {
    ActiveEffect: { "turn-undead": { flight?: Flight } };
    Actor: { "turn-undead": { overrides?: { level?: number }; destroyed?: { health?: string[] } } };
    Token: { "turn-undead": { overrides?: { level?: number } } };
    Scene: { "turn-undead": { modifier?: { value: number }; ledger?: object } };
    ChatMessage: { "turn-undead": { attempt?: CardFlag & { version?: number } } };
    JournalEntryPage: { "turn-undead": { record?: string } };
  }
  namespace Hooks {
    interface HookConfig {
      "turn-undead.preTurn": (cleric: TokenDocument) => boolean | void;
      "turn-undead.turned": (cleric: TokenDocument, effects: Protocol.Effect[]) => void;
      /** In the types for 14 and in dnd5e's own use, but missing from the types for 13. */
      getActorContextOptions: (directory: object, entries: object[]) => void;
      "dnd5e.preUseActivity": (activity: Activity, usage: Record<string, unknown>) => boolean;
    }
  }
}
