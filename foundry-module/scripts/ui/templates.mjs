/** @file The few generic templates that draw what the sidecar describes. */
import { ID } from "../constants.mjs";
import { asHTML, say } from "../text.mjs";

export function registerHelpers() {
  Handlebars.registerHelper({
    turnUndeadText: (words) => new Handlebars.SafeString(asHTML(words)),
    turnUndeadPlain: say,
    turnUndeadArt(sceneId, tokenId) {
      const source = game.scenes.get(sceneId ?? "")?.tokens.get(tokenId ?? "")?.texture.src ?? "";
      return /\.(webm|mp4|m4v|ogv)(\?|$)/i.test(source) ? "" : source;
    },
    turnUndeadIds: (ids) => ids?.join(" "),
    turnUndeadPercent: (chance) => Math.round(chance * 100),
  });
}

/** @param {string} name @param {object} data */
export function render(name, data) {
  return foundry.applications.handlebars.renderTemplate(`modules/${ID}/templates/${name}.hbs`, {
    ...data,
  });
}
