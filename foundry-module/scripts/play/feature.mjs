/** @file Starting a turning from the feature on a dnd5e sheet. */
import { ID } from "../constants.mjs";
import { notify } from "../text.mjs";
import { hasWord, report, turnUndead } from "./click.mjs";

/** The one that is selected, if the actor has several. @param {Actor} actor */
function tokenOf(actor) {
  const tokens = actor.getActiveTokens();
  return actor.token?.object ?? tokens.find(({ controlled }) => controlled) ?? tokens[0];
}

/**
 * For `preUseActivity`: take over the sheet's own Turn Undead, and hand it back if we cannot act.
 * @param {Activity} activity @param {Record<string, unknown>} usage
 * @returns {boolean} False cancels the use, before anything is spent.
 */
export function takeOverFeature(activity, usage) {
  if (usage[ID] || !game.settings.get(ID, "sheet_feature")) return true;
  const { id, name, item, actor } = activity;
  const feature = game.settings
    .get(ID, "hint")
    .features?.find(({ item: identifier, activities = [] }) => {
      const isThatActivity = !activities.length || hasWord(`${id} ${name}`, activities);
      return item.identifier === identifier && isThatActivity;
    });
  const token = tokenOf(actor);
  if (!feature || !token) return true;

  const handBack = () => activity.use({ [ID]: true });
  turnUndead(token, feature.power).then(
    (answer) => (answer.cannot_act ? handBack() : report(answer)),
    // Once anything has been written, the sheet must not do it as well.
    ({ phrase }) =>
      /interrupted|unconfirmed/.test(phrase?.key) ? notify(phrase, "warn") : handBack(),
  );
  return false;
}
