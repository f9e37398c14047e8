/** @file Documents, kept in step with the server. */
import { cleanHTML, Collection, getProperty, Hooks, merged, onlyKeys, strict, unknown } from "./common.mjs";
import { prepare } from "./game-systems.mjs";
import { messageHTML } from "./interface.mjs";
import { userId, world, write } from "./server.mjs";

const byUuid = new Map();

export const collections = Object.fromEntries(
  ["Actor", "Scene", "Combat", "ChatMessage"].map((kind) => [kind, new Collection()]),
);
export const fromUuidSync = (uuid) => byUuid.get(uuid) ?? null;
/** Counts how often the module looks at a token's actor. */
export const meter = { actorReads: 0 };
let revision = 0;

async function create(kind, data, parent, { keepId = false, ...options } = {}) {
  onlyKeys("create", options);
  data = { ...data, _id: keepId ? data._id : undefined };
  if (kind === "ChatMessage") data = { author: userId, ...data, content: cleanHTML(data.content) };
  // A veto is silent.
  if (!Hooks.call(`preCreate${kind}`, { parent }, data, options, userId)) return undefined;
  return write({ action: "create", kind, parent: parent?.uuid ?? null, data });
}

class Document {
  static fields = [];
  static create(data, options) {
    return create(this.kind, data, null, options);
  }

  constructor(uuid, source, parent) {
    Object.assign(this, { uuid, id: uuid.split(".").at(-1), stored: source, parent, embedded: {} });
    for (const field of [...this.constructor.fields, "flags"])
      Object.defineProperty(this, field, { get: () => this._source[field] });
    const proxy = strict(this.constructor.kind, this);
    byUuid.set(uuid, proxy);
    return proxy;
  }
  get _source() {
    return this.stored;
  }
  childrenOf(kind) {
    return (this.embedded[kind] ??= new Collection());
  }
  getFlag(scope, key) {
    if (scope !== "turn-undead") throw unknown(`flag scope ${scope}`);
    return getProperty(this.flags, `${scope}.${key}`);
  }
  setFlag(scope, key, value) {
    return this.update({ flags: { [scope]: { [key]: value } } });
  }
  unsetFlag(scope, key) {
    return write({
      action: "update",
      kind: this.constructor.kind,
      uuid: this.uuid,
      data: { [`flags.${scope}.-=${key}`]: null },
    });
  }
  async update(data, options = {}) {
    const kind = this.constructor.kind;
    if (world.generation >= 14 && /"(\S*\.)?(-=|==)/.test(JSON.stringify(Object.keys(data))))
      throw unknown("-= in v14");
    if (kind === "ChatMessage" && data.content) data = { ...data, content: cleanHTML(data.content) };
    if (!Hooks.call(`preUpdate${kind}`, this, data, options, userId)) return undefined;
    return write({ action: "update", kind, uuid: this.uuid, data, options });
  }
  async delete() {
    if (!Hooks.call(`preDelete${this.constructor.kind}`, this, {}, userId)) return undefined;
    return write({ action: "delete", kind: this.constructor.kind, uuid: this.uuid });
  }
  async createEmbeddedDocuments(kind, list, options) {
    return (await Promise.all(list.map((data) => create(kind, data, this, options)))).filter(Boolean);
  }
}

export class Actor extends Document {
  static kind = "Actor";
  static fields = ["name", "type", "ownership", "_stats"];
  cache = { revision: -1 };

  get token() {
    return this.parent;
  }
  /** An unlinked token's actor is the base actor with the token's own changes on top. */
  get _source() {
    return this.parent ? merged(this.parent.baseActor._source, this.stored) : this.stored;
  }
  get prepared() {
    if (this.cache.revision !== revision)
      this.cache = {
        revision,
        ...prepare(
          this._source,
          this.effects.filter((each) => each.active),
        ),
      };
    return this.cache;
  }
  get system() {
    return this.prepared.system;
  }
  get items() {
    return this.prepared.items;
  }
  get classes() {
    return this.prepared.classes;
  }
  get effects() {
    const own = this.childrenOf("ActiveEffect");
    return this.parent ? new Collection([...this.parent.baseActor.effects.entries(), ...own.entries()]) : own;
  }
  get statuses() {
    return new Set(this.effects.filter(({ active }) => active).flatMap(({ statuses }) => [...statuses]));
  }
  get hasPlayerOwner() {
    return game.users.some((user) => !user.isGM && this.testUserPermission(user, "OWNER"));
  }
  testUserPermission(user, level) {
    if (level !== "OWNER") throw unknown(`permission ${level}`);
    return user.isGM || this.ownership[user.id] === 3;
  }
  getRollData() {
    return { ...this.system, prof: this.system.attributes?.prof };
  }
  getActiveTokens() {
    return canvas.tokens.placeables.filter(({ document }) => document.actorId === this.id);
  }
  async toggleStatusEffect(id, { active, overlay = false }) {
    const status = Object.values(CONFIG.statusEffects).find((each) => each.id === id);
    if (!status) throw new Error(`Invalid status ID "${id}"`);
    const existing = this.effects.filter(({ statuses }) => statuses.size === 1 && statuses.has(id));
    if (existing.length) return active || Promise.all(existing.map((effect) => effect.delete())).then(() => false);
    if (!active) return undefined;
    return create(
      "ActiveEffect",
      { name: game.i18n.localize(status.name), img: status.img, statuses: [id], flags: { core: { overlay } } },
      this,
    );
  }
}

class ActiveEffect extends Document {
  static kind = "ActiveEffect";
  static fields = ["name", "description", "img", "disabled", "changes"];
  get statuses() {
    return new Set(this._source.statuses);
  }
  get active() {
    return !this.disabled && !this._source.duration.expired;
  }
  get duration() {
    const { duration, start } = this._source;
    const [length, from] =
      world.generation >= 14 ? [duration.value, start?.time] : [duration.seconds, duration.startTime];
    return { ...duration, remaining: typeof length === "number" ? from + length - game.time.worldTime : Infinity };
  }
}

export class Scene extends Document {
  static kind = "Scene";
  static fields = ["name", "walls"];
  get tokens() {
    return this.childrenOf("Token");
  }
  /** A square grid on which a diagonal is one step. */
  get grid() {
    const { size, distance, units } = this._source.grid;
    function measurePath([a, b]) {
      const steps = [(a.x - b.x) / size, (a.y - b.y) / size, (a.elevation - b.elevation) / distance];
      return { distance: Math.max(...steps.map(Math.abs)) * distance };
    }
    return strict("grid", { size, distance, units, measurePath });
  }
}

export class TokenDocument extends Document {
  static kind = "Token";
  static fields = "name actorId actorLink x y elevation hidden disposition displayName texture".split(" ");
  get baseActor() {
    return collections.Actor.get(this.actorId) ?? null;
  }
  get actor() {
    meter.actorReads++;
    if (this.actorLink || !this.baseActor) return this.baseActor;
    return byUuid.get(`${this.uuid}.Actor.${this.actorId}`);
  }
  get object() {
    return this.parent === canvas.scene ? canvas.tokens.get(this.id) : null;
  }
  getCenterPoint() {
    const half = this.parent.grid.size / 2;
    return { x: this.x + half, y: this.y + half, elevation: this.elevation };
  }
}

export class Combat extends Document {
  static kind = "Combat";
  static fields = ["round", "turn"];
  get combatants() {
    return this.childrenOf("Combatant");
  }
  get combatant() {
    return this.combatants.contents[this.turn];
  }
  get started() {
    return this.round > 0;
  }
}

class Combatant extends Document {
  static kind = "Combatant";
  static fields = ["tokenId", "sceneId", "defeated"];
  get token() {
    return collections.Scene.get(this.sceneId)?.tokens.get(this.tokenId) ?? null;
  }
  get actor() {
    return this.token?.actor ?? null;
  }
  get name() {
    return this.token?.name;
  }
  get isDefeated() {
    return this.defeated || Boolean(this.actor?.statuses.has(CONFIG.specialStatusEffects.DEFEATED));
  }
}

export class ChatMessage extends Document {
  static kind = "ChatMessage";
  static fields = ["content", "speaker", "whisper", "blind", "rolls"];
  static getSpeaker({ token }) {
    return { scene: token.parent.id, token: token.id, actor: token.actorId, alias: token.name };
  }
  get author() {
    return game.users.get(this._source.author) ?? null;
  }
  get isContentVisible() {
    return !this.whisper.length || this.whisper.includes(userId) || (this.author === game.user && !this.blind);
  }
  get visible() {
    return this.isContentVisible || this.rolls.length > 0;
  }
  async renderHTML() {
    return messageHTML(this);
  }
}

const CLASSES = { Actor, ActiveEffect, Scene, Token: TokenDocument, Combat, Combatant, ChatMessage };
const siblingsOf = (kind, parent) => (parent ? parent.childrenOf(kind) : collections[kind]);

export function load(uuid, source) {
  const parts = uuid.split(".");
  const [kind, id] = parts.splice(-2);
  const parent = fromUuidSync(parts.join("."));
  if (byUuid.has(uuid)) return Object.assign(byUuid.get(uuid), { stored: source });
  const document = new CLASSES[kind](uuid, source, parent);
  siblingsOf(kind, parent).set(id, document);
  if (kind === "Token" && !source.actorLink) new Actor(`${uuid}.Actor.${source.actorId}`, {}, document);
  return document;
}

/** Apply a write that the server has accepted, and fire its hook. */
export function applyWrite({ action, kind, uuid, source, data, options = {}, user }) {
  revision++;
  const document = action === "delete" ? byUuid.get(uuid) : load(uuid, source);
  if (action === "delete") {
    siblingsOf(kind, document.parent).delete(document.id);
    for (const key of byUuid.keys()) if (key.startsWith(uuid)) byUuid.delete(key);
  }
  Hooks.callAll(action + kind, document, ...(action === "update" ? [data] : []), options, user);
  if (kind === "Combat" && action === "update") Hooks.callAll("combatTurnChange", document, {}, {});
  return document;
}

/** v14 marks an effect as expired, and leaves it there. v13 does nothing. */
export function markExpired() {
  if (world.generation < 14 || game.users.activeGM !== game.user) return;
  const due = [...byUuid.values()].filter(
    (each) => each instanceof ActiveEffect && each.active && each.duration.remaining <= 0,
  );
  for (const { uuid } of due)
    write({ action: "update", kind: "ActiveEffect", uuid, data: { "duration.expired": true } }).catch(() => {});
}
