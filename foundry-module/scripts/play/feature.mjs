/** @file Starting a turning from a sheet's own Turn Undead, in dnd5e, D35E and Shadowdark. */
import { ID } from "../constants.mjs";
import { parsed } from "../json.mjs";
import { Fault, notify, reporting } from "../text.mjs";
import { rollMode } from "../versions.mjs";
import { hasWord, play, report, turnUndead, whereIs } from "./click.mjs";

/** D35E's items whose next use is the sheet's own. @type {WeakSet<object>} */
const handedBack = new WeakSet();

/** Those that Python has named, if the GM wants them used. */
const features = () =>
  game.settings.get(ID, "sheet_feature") ? (game.settings.get(ID, "hint").features ?? []) : [];

/** The one that is selected, if the actor has several. @param {Actor | undefined} actor */
function tokenOf(actor) {
  const tokens = actor?.getActiveTokens() ?? [];
  return actor?.token?.object ?? tokens.find(({ controlled }) => controlled) ?? tokens.at(0);
}

/**
 * Turn in the sheet's place, and hand the use back to it if we cannot act.
 * @param {Token} token @param {{name: string, power?: string | null}} feature
 * @param {() => unknown} handBack
 */
async function takeOver(token, { name, power }, handBack) {
  try {
    const earlier = publicCardOf(token);
    const answer = await turnUndead(token, power);
    if (answer.cannot_act) await handBack();
    else if (report(answer) && publicCardOf(token) !== earlier) animate(token, name);
  } catch (error) {
    // Once anything has been written, the sheet must not do it as well.
    if (error instanceof Fault && error.hasWritten) notify(error.phrase, "warn");
    else await handBack();
  }
}

/** The latest that this user can read. @param {Token} cleric */
function publicCardOf(cleric) {
  return game.messages.contents.findLast((message) => {
    const flag = message.getFlag(ID, "attempt");
    return flag?.state === "public" && flag.token === cleric.id && message.isContentVisible;
  });
}

/**
 * Automated Animations plays for everyone, so it is told only what the public card shows.
 * @param {Token} token @param {string} name
 */
function animate(token, name) {
  /** @type {Drawing | undefined} */
  const drawing = parsed(publicCardOf(token)?.getFlag(ID, "drawing"));
  if (!drawing?.card || rollMode() !== "public") return;
  const rows = drawing.card.sections?.flatMap((section) => section.rows) ?? [];
  const shown = rows.flatMap((row) => row.members ?? [row]);
  const targets = shown.flatMap((each) => canvas.tokens?.get(each.token) ?? []);
  Hooks.callAll("aa.workflow", token, { name }, { targets });
}

/**
 * For dnd5e's `preUseActivity`.
 * @param {Activity} activity @param {Record<string, unknown>} usage
 * @returns {boolean} False cancels the use, before anything is spent.
 */
export function takeOverActivity(activity, usage) {
  const { id, name, item, actor } = activity;
  const feature = features().find(({ item: identifier, activities = [] }) => {
    const isThatActivity = !activities.length || hasWord(`${id} ${name}`, activities);
    return item.identifier === identifier && isThatActivity;
  });
  const token = feature && tokenOf(actor);
  if (usage[ID] || !feature || !token) return true;
  const own = { name: name || item.name, power: feature.power };
  void takeOver(token, own, () => activity.use({ [ID]: true }));
  return false;
}

/**
 * For D35E's `preUseItem`.
 * @param {UsableItem} item @param {Actor} actor @param {{customUse: boolean}} use
 */
export function takeOverItem(item, actor, use) {
  const feature = features().find((each) => each.item === item.system.uniqueId);
  const token = feature && tokenOf(actor);
  if (handedBack.delete(item) || !token) return;
  const asAsked = { ...use };
  use.customUse = true;
  void takeOver(token, { name: item.name, power: feature.power }, () => {
    handedBack.add(item);
    return item.use(asAsked);
  });
}

/**
 * For `createChatMessage`. Shadowdark rolls a casting itself, and we go on from its result.
 * @param {ChatMessage} message @param {object} _options @param {string} userId
 */
export async function adoptCasting(message, _options, userId) {
  /** @type {RollConfig | undefined} */
  const config = /** @type {any} */ (message.flags).shadowdark?.rollConfig;
  if (userId !== game.user.id || !config?.cast) return;
  const spells = features().flatMap(({ spells = [] }) => spells);
  const roll = message.rolls.find(({ options }) => "type" in options && options.type === "main");
  const token = tokenOf(game.actors.get(config.actorId));
  if (!hasWord(config.heading, spells) || !roll || !token) return;

  const casting = { natural: Number(roll.dice[0].total), total: Number(roll.total) };
  const mode = config.rollMode && { mode: config.rollMode.replace(/roll$/, "") };
  await reporting(async () => {
    const answer = config.mainRoll.reroll
      ? await play({ kind: "cast_again", casting, ...whereIs(token) })
      : await turnUndead(token, undefined, { casting, ...mode });
    return answer.cannot_act || report(answer);
  });
}
