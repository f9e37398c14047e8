/** @file The table as Python sees it. Only documents are read, so the scene need not be the one on screen. */
import { ID } from "../constants.mjs";
import { DEFAULTS } from "../generated.mjs";
import { setting } from "../settings.mjs";
import { levelsOf } from "../versions.mjs";
import { allFlights, isOver, withRoundsCounted } from "./flights.mjs";
import { sheetOf } from "./sheets.mjs";

/** Linked tokens of one actor are one creature. @param {TokenDocument | null} token */
const creatureOf = (token) => (token?.actorLink ? token.actorId : token?.id);

/** @param {string} namespace @param {string[]} keys */
const settingsOf = (namespace, keys) =>
  Object.fromEntries(keys.map((key) => [key, setting(namespace, key)]));

/** @param {Wanted} [wanted] */
export function worldSnapshot(wanted) {
  return {
    system: game.system.id,
    system_version: game.system.version,
    settings: settingsOf(ID, Object.keys(DEFAULTS)),
    system_settings: settingsOf(game.system.id, wanted?.settings ?? []),
  };
}

/** @param {GameEvent} event @param {Wanted} wanted @param {Combat} [ended]  One that has just been deleted. */
export function snapshot(event, wanted, ended) {
  const [scene, actor] = [game.scenes.get(event.scene ?? ""), game.actors.get(event.actor ?? "")];
  return {
    ...worldSnapshot(wanted),
    gms: game.users.filter(({ isGM }) => isGM).map(({ id }) => id),
    world_time: game.time.worldTime,
    real_time: Date.now() / 1000,
    round_time: CONFIG.time.roundTime,
    dead_status: CONFIG.specialStatusEffects.DEFEATED || undefined,
    invisible_status: CONFIG.specialStatusEffects.INVISIBLE || undefined,
    offered: game.settings.get(ID, "offered"),
    combats: [...game.combats, ...(ended ? [ended] : [])].map((combat) =>
      combatSnapshot(combat, combat === ended),
    ),
    flights: allFlights().map(({ actor: fleeing, flight: stored }) => {
      const flight = withRoundsCounted(fleeing, stored);
      const active = !flight.disabled && !isOver(flight);
      return { actor: fleeing.uuid, creature: fleeing.token?.id ?? fleeing.id, flight, active };
    }),
    cards: game.messages.contents.flatMap((message) => {
      // Any player can post a message with our flags on it.
      const flag = message.author?.isGM && message.getFlag(ID, "attempt");
      return flag ? { id: message.id, attempt: flag.id, state: flag.state } : [];
    }),
    scene: scene && {
      ...sceneSnapshot(scene, wanted),
      ...(event.kind === "flee" && mapSnapshot(scene)),
    },
    actor: actor && { uuid: actor.uuid, sheet: sheetOf(actor, wanted) },
  };
}

/** @param {Combat} combat @param {boolean} ended */
function combatSnapshot(combat, ended) {
  const combatants = combat.combatants.map((combatant) => ({
    uuid: combatant.uuid,
    scene: combatant.sceneId,
    token: combatant.tokenId,
    creature: creatureOf(combatant.token) ?? combatant.actorId,
    defeated: combatant.defeated,
    acting: combatant === combat.combatant,
  }));
  return {
    id: combat.id,
    round: combat.round,
    created: (combat._stats.createdTime ?? 0) / 1000,
    ended,
    combatants,
  };
}

/** @param {Scene} scene @param {Wanted} wanted */
function sceneSnapshot(scene, wanted) {
  const { HOVER, ALWAYS } = CONST.TOKEN_DISPLAY_MODES;
  const players = game.users.filter(({ isGM }) => !isGM);
  /** @type {Map<string, number>} */
  const sheets = new Map();
  const tokens = scene.tokens.contents.flatMap((token) => {
    const { actor, _source: source } = token;
    if (!actor) return [];
    const sheet = JSON.stringify(sheetOf(actor, wanted, token));
    if (!sheets.has(sheet)) sheets.set(sheet, sheets.size);
    return {
      id: token.id,
      uuid: token.uuid,
      actor: actor.uuid,
      base: token.baseActor?.uuid,
      sheet: sheets.get(sheet),
      name: token.name,
      linked_actor: token.actorLink ? token.actorId : undefined,
      disposition: token.disposition,
      // The document's own position lags behind while a move is being animated.
      x: source.x,
      y: source.y,
      elevation: source.elevation,
      ...token.getSize(),
      ...levelsOf(source),
      named: token.displayName === HOVER || token.displayName === ALWAYS,
      owners: players.filter((user) => actor.testUserPermission(user, "OWNER")).map(({ id }) => id),
      hidden: token.hidden,
      statuses: [...actor.statuses].slice(0, 200),
    };
  });
  const { type, size, distance, units } = scene.grid;
  const diagonals =
    scene.grid instanceof foundry.grid.SquareGrid ? scene.grid.diagonals : undefined;
  const origin = scene.grid.getCenterPoint({ i: 0, j: 0 });
  return {
    id: scene.id,
    uuid: scene.uuid,
    name: scene.name,
    grid: { type, size, distance, units, diagonals, origin: [origin.x, origin.y] },
    modifier: Number(scene.getFlag(ID, "modifier")?.value) || 0,
    tokens,
    sheets: [...sheets.keys()].map((sheet) => JSON.parse(sheet)),
  };
}

/** @param {Scene} scene */
function mapSnapshot(scene) {
  const { sceneX: x, sceneY: y, sceneWidth, sceneHeight } = scene.dimensions;
  const walls = scene.walls.map(({ c, move, door, ds, _source }) => ({
    c,
    move,
    door,
    ds,
    ...levelsOf(_source),
  }));
  return { bounds: [x, y, x + sceneWidth, y + sceneHeight], walls };
}
