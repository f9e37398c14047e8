/** @file Documents, kept in step with the server. */
import {
  Collection,
  getProperty,
  Hooks,
  isObject,
  merged,
  onlyKeys,
  strict,
  unknown,
} from "./common.mjs";
import { aliasOf, isDnd5e6, prepare } from "./game-systems.mjs";
import { messageHTML } from "./interface.mjs";
import { cleanHTML } from "./markup.mjs";
import { costOf, move, movementOf } from "./movement.mjs";
import { expireAsARSDoes, keepConditionsInStep, react } from "./reactions.mjs";
import { userId, world, write } from "./server.mjs";

const byUuid = new Map();
export const LEVELS = { INHERIT: -1, NONE: 0, LIMITED: 1, OBSERVER: 2, OWNER: 3 };

/** @type {Record<string, Collection<any>>} */
export const collections = Object.fromEntries(
  ["Actor", "Scene", "Combat", "ChatMessage", "JournalEntry"].map((kind) => [
    kind,
    new Collection(),
  ]),
);

/** @param {string} uuid */
export function fromUuidSync(uuid) {
  const [token, ownActor] = uuid.split(".Actor.");
  if (ownActor && byUuid.get(token)?.actorLink) {
    throw new Error("Actor is not a valid embedded Document within the Token Document");
  }
  if (ownActor && !byUuid.get(token)?.baseActor) return null;
  return byUuid.get(uuid) ?? null;
}

/** Counts how often the module looks at a token's actor. */
export const meter = { actorReads: 0 };

/**
 * @param {string} kind @param {Json} data @param {Document | null} parent @param {Json} [options]
 */
async function create(kind, data, parent, { keepId = false, ...options } = {}) {
  onlyKeys("create", options, "stopUpdates", "turn-undead");
  data = { ...data, _id: keepId ? data._id : undefined };
  if (kind === "ChatMessage") {
    data = { author: userId, ...data, content: cleanHTML(data.content ?? "") };
  }
  // A veto is silent.
  if (!Hooks.call(`preCreate${kind}`, { parent }, data, options, userId)) return undefined;
  return write({ action: "create", kind, parent: parent?.uuid ?? null, data, options });
}

/**
 * An update, less the deletions of keys that Foundry is reported to ignore.
 * @param {Json} data @param {string[]} fields  Those inside which a deletion does nothing.
 * @returns {Json}
 */
function withoutDeletions(data, fields, prefix = "") {
  const entries = Object.entries(data).flatMap(([key, value]) => {
    const path = prefix + key;
    if (!fields.includes(path.split(".")[0])) return [[key, value]];
    if (path.includes("-=") || value?.constructor.name === "ForcedDeletion") return [];
    return [[key, isObject(value) ? withoutDeletions(value, fields, `${path}.`) : value]];
  });
  return Object.fromEntries(entries);
}

/** A document has a property for each of its class's `fields`, which no type can list. */
const WithFields = /** @type {new () => Json} */ (Object);

export class Document extends WithFields {
  static kind = "";
  /** @type {string[]} */
  static fields = [];
  /** @param {Json} data @param {Json} [options] */
  static create(data, options) {
    return create(this.kind, data, null, options);
  }
  /** @param {Json[]} list @param {Json} [options] */
  static async createDocuments(list, options) {
    return (await Promise.all(list.map((data) => create(this.kind, data, null, options)))).filter(
      Boolean,
    );
  }

  /** @param {string} uuid @param {Json} source @param {Document | null} parent */
  constructor(uuid, source, parent) {
    super();
    Object.assign(this, { uuid, id: uuid.split(".").at(-1), stored: source, parent, embedded: {} });
    for (const field of [...new.target.fields, "flags"]) {
      Object.defineProperty(this, field, { get: () => this._source[field] });
    }
    const proxy = strict(this.documentName, this);
    byUuid.set(uuid, proxy);
    return proxy;
  }
  get documentName() {
    return /** @type {typeof Document} */ (this.constructor).kind;
  }
  /** @returns {Json} */
  get _source() {
    return this.stored;
  }
  /** @param {string} kind @returns {Collection<any>} */
  childrenOf(kind) {
    return (this.embedded[kind] ??= new Collection());
  }
  /** @param {string} scope @param {string} key */
  getFlag(scope, key) {
    if (scope !== "turn-undead") throw unknown(`flag scope ${scope}`);
    return getProperty(this.flags, `${scope}.${key}`);
  }
  /** @param {string} scope @param {string} key @param {unknown} value */
  setFlag(scope, key, value) {
    return this.update({ flags: { [scope]: { [key]: value } } });
  }
  /** @param {string} scope @param {string} key */
  unsetFlag(scope, key) {
    return this.sendUpdate({ [`flags.${scope}.-=${key}`]: null }, {});
  }
  toObject() {
    return structuredClone(this._source);
  }
  /** @param {Json} data @param {Json} [options] */
  async update(data, options = {}) {
    const kind = this.documentName;
    if (world.generation >= 14 && /"(\S*\.)?(-=|==)/.test(JSON.stringify(Object.keys(data)))) {
      throw unknown("-= in v14");
    }
    if (kind === "ChatMessage" && data.content) {
      data = { ...data, content: cleanHTML(data.content) };
    }
    if (!Hooks.call(`preUpdate${kind}`, this, data, options, userId)) return undefined;
    return this.sendUpdate(data, options);
  }
  /** @param {Json} data @param {Json} options */
  sendUpdate(data, options) {
    return write({ action: "update", kind: this.documentName, uuid: this.uuid, data, options });
  }
  async delete(options = {}) {
    if (!Hooks.call(`preDelete${this.documentName}`, this, options, userId)) return undefined;
    return write({ action: "delete", kind: this.documentName, uuid: this.uuid, options });
  }
  /** @param {string} kind @param {Json[]} list @param {Json} [options] */
  async createEmbeddedDocuments(kind, list, options) {
    return (await Promise.all(list.map((data) => create(kind, data, this, options)))).filter(
      Boolean,
    );
  }
}

export class Actor extends Document {
  static kind = "Actor";
  static fields = ["name", "type", "ownership", "_stats"];
  /** What has been worked out since it last changed. @type {Json} */
  cache = {};

  get token() {
    return this.parent;
  }
  /** An unlinked token's actor is the base actor with the token's own changes on top. */
  get _source() {
    if (!this.parent) return this.stored;
    return (this.cache.source ??= merged(this.parent.baseActor._source, this.stored));
  }
  get isToken() {
    return Boolean(this.parent);
  }
  get prototypeToken() {
    const plain = { name: this.name, actorLink: false, disposition: -1 };
    return strict("PrototypeToken", { ...plain, ...this._source.prototypeToken });
  }
  /** @returns {Json} */
  toObject() {
    return { ...super.toObject(), effects: this.effects.map((effect) => effect.toObject()) };
  }
  /** @param {Json} data @param {Json} options */
  async sendUpdate(data, options) {
    const fields = [world.generation >= 14 ? "ownership" : "", this.isToken ? "flags" : ""];
    const updated = await super.sendUpdate(withoutDeletions(data, fields), options);
    await keepConditionsInStep(this);
    return updated;
  }
  /** @param {string} kind @param {Json[]} list @param {Json} [options] */
  async createEmbeddedDocuments(kind, list, options) {
    const created = await super.createEmbeddedDocuments(kind, list, options);
    await keepConditionsInStep(this);
    return created;
  }
  get prepared() {
    if (!this.cache.prepared) {
      const effects = this.effects.filter((each) => each.active).map(({ _source }) => _source);
      this.cache.prepared = prepare(this._source, effects, this);
    }
    return this.cache.prepared;
  }
  get system() {
    return this.prepared.system;
  }
  get items() {
    return this.prepared.items;
  }
  get appliedEffects() {
    return this.prepared.effects.map((/** @type {Json} */ _source) =>
      strict("ActiveEffect", { _source, statuses: new Set(_source.statuses) }),
    );
  }
  /** @returns {Collection<any>} */
  get effects() {
    const own = this.childrenOf("ActiveEffect");
    return this.parent
      ? new Collection([...this.parent.baseActor.effects.entries(), ...own.entries()])
      : own;
  }
  get statuses() {
    if (world.system.id === "hyp3e" && world.generation < 14) return new Set();
    const statuses = this.effects
      .filter(({ active }) => active)
      .flatMap((effect) => [...effect.statuses]);
    return new Set(statuses.filter((status) => !this.prepared.immunities.has(status)));
  }
  get hasPlayerOwner() {
    return game.users.some((user) => !user.isGM && this.testUserPermission(user, "OWNER"));
  }
  /** @param {User} user @returns {number} */
  getUserLevel(user) {
    const level = this.ownership[user.id] ?? this.ownership.default ?? LEVELS.NONE;
    if (level !== LEVELS.INHERIT) return level;
    // A token's actor asks its token, which asks its actor.
    if (this.isToken) throw unknown("an end to getUserLevel, with -1 in a delta");
    return LEVELS.NONE;
  }
  /** @param {User} user @param {keyof LEVELS} level */
  testUserPermission(user, level) {
    if (!(level in LEVELS)) throw unknown(`permission ${level}`);
    return user.isGM || this.getUserLevel(user) >= LEVELS[level];
  }
  getRollData() {
    return { ...this.system, prof: this.system.attributes?.prof };
  }
  /** On every scene. @param {Json} [options] @returns {TokenDocument[]} */
  getDependentTokens({ linked = false, ...options } = {}) {
    onlyKeys("getDependentTokens", options);
    if (this.isToken) return [this.token];
    const tokens = collections.Scene.contents.flatMap((scene) => scene.tokens.contents);
    return tokens.filter((token) => token.actorId === this.id && (token.actorLink || !linked));
  }
  /** On the scene in view. */
  getActiveTokens(linked = false, asDocuments = false) {
    const inView = this.getDependentTokens({ linked }).filter(({ object }) => object);
    return asDocuments ? inView : inView.map(({ object }) => object);
  }
  /** @param {string} id @param {{active: boolean, overlay?: boolean}} options */
  async toggleStatusEffect(id, { active, overlay = false }) {
    const status = Object.values(CONFIG.statusEffects).find((each) => each.id === id);
    if (!status) throw new Error(`Invalid status ID "${id}"`);
    const existing = this.effects.filter(({ statuses }) => statuses.size === 1 && statuses.has(id));
    if (existing.length) {
      return active || Promise.all(existing.map((effect) => effect.delete())).then(() => false);
    }
    if (!active) return undefined;
    const data = {
      _id: status._id,
      name: game.i18n.localize(status.name),
      img: status.img,
      statuses: [id],
    };
    return create("ActiveEffect", { ...data, flags: { core: { overlay } } }, this, {
      keepId: Boolean(status._id),
    });
  }
}

class ActiveEffect extends Document {
  static kind = "ActiveEffect";
  static fields = ["name", "description", "img", "disabled", "origin"];
  get statuses() {
    return new Set(this._source.statuses);
  }
  get active() {
    return !this.disabled && !this._source.duration.expired;
  }
  get duration() {
    const { duration, start } = this._source;
    const [length, from] =
      world.generation >= 14
        ? [duration.value, start?.time]
        : [duration.seconds, duration.startTime];
    return {
      ...duration,
      remaining: typeof length === "number" ? from + length - game.time.worldTime : Infinity,
    };
  }
}

export class SquareGrid {
  size = 0;
  distance = 0;
  diagonals = 0;

  /** @param {Json} source */
  constructor(source) {
    return strict("grid", Object.assign(this, source));
  }
  /** @param {Json[]} path */
  measurePath([from, to]) {
    const across = Math.max(Math.abs(from.x - to.x), Math.abs(from.y - to.y));
    return {
      distance: Math.max(
        (across / this.size) * this.distance,
        Math.abs(from.elevation - to.elevation),
      ),
    };
  }
  /**
   * Where a diagonal step counts as one, a circle is a square.
   * @param {Point} centre @param {number} radius
   */
  getCircle({ x, y }, radius) {
    if (this.diagonals) throw unknown("a circle where diagonal steps cost more");
    const pixels = (radius / this.distance) * this.size;
    const corners = [
      [1, 1],
      [-1, 1],
      [-1, -1],
      [1, -1],
    ];
    return corners.map(([across, down]) => ({ x: x + across * pixels, y: y + down * pixels }));
  }
  /** @param {{i: number, j: number}} offset */
  getCenterPoint({ i, j }) {
    return { x: (j + 0.5) * this.size, y: (i + 0.5) * this.size };
  }
}

export class Scene extends Document {
  static kind = "Scene";
  static fields = ["name", "tokenVision"];
  /** @returns {Json} */
  get _source() {
    return { regions: [], ...this.stored };
  }
  get tokens() {
    return this.childrenOf("Token");
  }
  /** @returns {Json} */
  toObject() {
    return { ...super.toObject(), tokens: this.tokens.map((token) => token.toObject()) };
  }
  get walls() {
    /** @type {Json[]} */
    const sources = this._source.walls;
    return new Collection(sources.map((wall, index) => [wall._id ?? index, this.wallOf(wall)]));
  }
  /** @param {Json} source @returns {Json} */
  wallOf(source) {
    /** @param {Json} data */
    const update = (data) =>
      write({ action: "update", kind: "Scene", uuid: this.uuid, item: source._id, data });
    return strict("Wall", { dir: 0, ...source, id: source._id, _source: source, update });
  }
  get levels() {
    if (world.generation < 14) throw unknown("levels in v13");
    return new Collection();
  }
  /** @param {Json} from @param {Json} to @param {Json} options */
  testSurfaceCollision(from, to, options) {
    onlyKeys("testSurfaceCollision", options, "type", "mode", "level");
    const isBetween = (/** @type {number} */ height) =>
      from.elevation < height !== to.elevation < height;
    return this._source.floors.some(isBetween);
  }
  get grid() {
    if (this._source.grid.type !== 1) throw unknown("any grid but a square one");
    return new SquareGrid(this._source.grid);
  }
  get dimensions() {
    const { width: sceneWidth, height: sceneHeight, padding, grid } = this._source;
    const [sceneX, sceneY] = [sceneWidth, sceneHeight].map(
      (side) => Math.ceil((padding * side) / grid.size) * grid.size,
    );
    return strict("dimensions", { sceneX, sceneY, sceneWidth, sceneHeight });
  }
}

export class TokenDocument extends Document {
  static kind = "Token";
  static fields = "actorId actorLink x y elevation hidden disposition displayName texture".split(
    " ",
  );
  /** An unlinked token's source holds what its actor has of its own. @returns {Json} */
  get _source() {
    const own = byUuid.get(`${this.uuid}.Actor.${this.stored.actorId}`);
    const effects = own?.childrenOf("ActiveEffect").map((/** @type {Json} */ each) => each._source);
    const isWritten = effects?.length || Object.keys(own?.stored ?? {}).length;
    // Version 14 makes the delta on its first write.
    const delta = isWritten || world.generation < 14 ? { ...own?.stored, effects } : null;
    return { ...this.stored, delta };
  }
  get name() {
    return aliasOf(this.uncountedActor) ?? this.stored.name;
  }
  /** @type {Json} */
  movement = { state: "completed", passed: { waypoints: [] } };
  /** For the stand-in's own use, which is not counted. @returns {Actor | null} */
  get uncountedActor() {
    if (this.actorLink || !this.baseActor) return this.baseActor;
    return byUuid.get(`${this.uuid}.Actor.${this.actorId}`);
  }
  get baseActor() {
    return collections.Actor.get(this.actorId) ?? null;
  }
  get actor() {
    meter.actorReads++;
    return this.uncountedActor;
  }
  /** @returns {Token | null | undefined} */
  get object() {
    return this.parent === canvas.scene ? canvas.tokens.get(this.id) : null;
  }
  getSize() {
    const { size } = this.parent.grid;
    return { width: this.stored.width * size, height: this.stored.height * size };
  }
  /** @param {Point[]} path @param {Json} [options] */
  measureMovementPath(path, { cost, ...options } = {}) {
    onlyKeys("measureMovementPath", options);
    return { cost: costOf(this, path, cost) };
  }
  /** @param {Json[]} waypoints @param {Json} [options] @returns {Promise<boolean>} */
  move(waypoints, options) {
    return move(this, waypoints, options);
  }
}

export class JournalEntry extends Document {
  static kind = "JournalEntry";
  static fields = ["name"];
  get pages() {
    return this.childrenOf("JournalEntryPage");
  }
}

class JournalEntryPage extends Document {
  static kind = "JournalEntryPage";
}

export class Combat extends Document {
  static kind = "Combat";
  static fields = ["round", "turn", "_stats"];
  get combatants() {
    return this.childrenOf("Combatant");
  }
  /** The highest initiative first. Those who have none come last. */
  get turns() {
    const rank = (/** @type {Json} */ { initiative }) => initiative ?? Number.MIN_SAFE_INTEGER;
    return this.combatants.contents.sort((first, second) => rank(second) - rank(first));
  }
  get combatant() {
    return this.turns[this.turn];
  }
  get started() {
    return this.round > 0;
  }
}

class Combatant extends Document {
  static kind = "Combatant";
  static fields = ["tokenId", "sceneId", "defeated"];
  get initiative() {
    return this._source.initiative ?? null;
  }
  get token() {
    return collections.Scene.get(this.sceneId)?.tokens.get(this.tokenId) ?? null;
  }
  get actor() {
    return this.token?.actor ?? null;
  }
  get actorId() {
    return this.token?.actorId ?? null;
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
  static fields = ["content", "flavor", "speaker", "whisper", "blind"];
  /** @param {{token: TokenDocument}} options */
  static getSpeaker({ token }) {
    return { scene: token.parent.id, token: token.id, actor: token.actorId, alias: token.name };
  }
  get author() {
    return game.users.get(this._source.author) ?? null;
  }
  /** Stored as text, and made into rolls again. @returns {Json[]} */
  get rolls() {
    return this._source.rolls.map((/** @type {string} */ text) => ({
      options: {},
      ...JSON.parse(text),
    }));
  }
  get isContentVisible() {
    return (
      !this.whisper.length ||
      this.whisper.includes(userId) ||
      (this.author === game.user && !this.blind)
    );
  }
  get visible() {
    return this.isContentVisible || this.rolls.length > 0;
  }
  async renderHTML() {
    return messageHTML(this);
  }
}

/** @type {Record<string, typeof Document>} */
const CLASSES = {
  Actor,
  ActiveEffect,
  Scene,
  Token: TokenDocument,
  Combat,
  Combatant,
  ChatMessage,
  JournalEntry,
  JournalEntryPage,
};
/** @param {string} kind @param {Document | null} parent */
const siblingsOf = (kind, parent) => (parent ? parent.childrenOf(kind) : collections[kind]);

/** @param {string} uuid @param {Json} source */
export function load(uuid, source) {
  const parts = uuid.split(".");
  const [kind, id] = parts.splice(-2);
  const parent = byUuid.get(parts.join(".")) ?? null;
  if (byUuid.has(uuid)) byUuid.get(uuid).stored = source;
  else if (kind === "Actor" && parent) new Actor(uuid, source, parent);
  else siblingsOf(kind, parent).set(id, new CLASSES[kind](uuid, source, parent));
  const ownActor = `${uuid}.Actor.${source.actorId}`;
  if (kind === "Token" && !byUuid.has(ownActor)) load(ownActor, {});
  return byUuid.get(uuid);
}

/** Apply a write that the server has accepted, and fire its hooks. @param {Json} done */
export function applyWrite(done) {
  const { action, kind, uuid, options = {}, user } = done;
  if (done.item) return applyToItem(done);
  const before = byUuid.get(uuid)?.stored;
  const combat = kind === "Combatant" ? byUuid.get(uuid.split(".Combatant.")[0]) : undefined;
  const acting = combat?.combatant;
  const document = applyToDocument(done);
  if (action + kind === "updateToken") announceMove(document, before, options, user);
  if (action + kind === "deleteToken" && user === userId) leaveCombats(document);
  if (action + kind === "updateCombat") beginTurn(document);
  if (acting && combat.started && combat.combatant !== acting) beginTurn(combat);
  return document;
}

/** Items and walls are kept inside their actor or scene. @param {Json} done */
function applyToItem({ kind, uuid, source, item, data, options = {}, user }) {
  const holder = load(uuid, source);
  prepareAgain(holder);
  if (kind === "Scene") Hooks.callAll("updateWall", holder.walls.get(item), data, options, user);
  return holder;
}

/** @param {Json} done  Its `also` has the other documents that came or changed with this one. */
function applyToDocument({ action, kind, uuid, source, data, options = {}, user, also = {} }) {
  const before = action + kind === "updateActor" ? byUuid.get(uuid)._source.system : undefined;
  const document = action === "delete" ? byUuid.get(uuid) : load(uuid, source);
  for (const [other, its] of Object.entries(also)) load(other, its);
  if (action === "delete") {
    siblingsOf(kind, document.parent).delete(document.id);
    for (const key of byUuid.keys()) if (key.startsWith(uuid)) byUuid.delete(key);
  }
  prepareAgain(document);
  if (user === userId) react({ action, kind, document, data, before, options });
  Hooks.callAll(action + kind, document, ...(action === "update" ? [data] : []), options, user);
  return document;
}

/**
 * Before any hook, Foundry prepares the data of an actor that has changed, and of its tokens' own.
 * @param {Document} changed
 */
function prepareAgain(changed) {
  let actor = changed instanceof ActiveEffect ? changed.parent : changed;
  if (changed instanceof TokenDocument && !changed.actorLink) actor = changed.uncountedActor;
  if (!(actor instanceof Actor)) return;
  const ownActors = actor.getDependentTokens().flatMap((token) => token.uncountedActor ?? []);
  for (const each of new Set([actor, ...ownActors])) {
    each.cache = {};
    void each.prepared;
  }
}

/**
 * `token.movement` is brought up to date only after `updateToken` has fired.
 * @param {TokenDocument} token @param {Json} origin @param {Json} options @param {string} user
 */
function announceMove(token, origin, options, user) {
  const movement = movementOf(origin, token.stored, options.walked);
  if (!movement) return;
  Object.assign(token.movement, movement);
  Hooks.callAll("moveToken", token, strict("movement", movement), options, game.users.get(user));
}

/** @param {TokenDocument} token  One that has been deleted. */
function leaveCombats({ id, parent }) {
  for (const combatant of collections.Combat.contents.flatMap(({ turns }) => turns)) {
    if (combatant.tokenId === id && combatant.sceneId === parent.id) void combatant.delete();
  }
}

/** @param {Combat} combat */
function beginTurn(combat) {
  Hooks.callAll("combatTurnChange", combat, {}, {});
  expireEffects({ isNewTurn: true });
}

/** Version 14 marks an effect as expired, and leaves it there. On 13, Times Up deletes it. */
export function expireEffects({ isNewTurn = false } = {}) {
  if (game.users.activeGM !== game.user) return;
  const effects = [...byUuid.values()].filter(
    (each) => each instanceof ActiveEffect && each.active,
  );
  for (const effect of effects) {
    const { remaining, expiry } = effect.duration;
    // dnd5e 6 takes an effect with no expiry to last until the next turn.
    const lapses = isNewTurn && isDnd5e6 && expiry === null && remaining === Infinity;
    if (world.generation >= 14 && !expiry && (remaining <= 0 || lapses)) {
      void effect.update({ "duration.expired": true });
    }
    if (world.modules.includes("times-up") && remaining <= 0) void effect.delete();
    else if (!isNewTurn) expireAsARSDoes(effect);
  }
}
