/** @file Chat cards. They are views of the record, and nothing is lost with them. */
import { ID } from "../constants.mjs";
import { say } from "../text.mjs";
import { settled } from "../waiting.mjs";
import { render } from "./templates.mjs";

/** Python may change only cards of ours. Format 1 put no flag on its public ones. @param {string} id */
function ourCard(id) {
  const message = game.messages.get(id);
  return message?.content.includes(`${ID}-card`) ? message : undefined;
}

/** @param {Post[]} posts @param {string[]} deletions */
export async function showCards(posts, deletions) {
  const messages = await Promise.all(posts.map(messageFor));
  const fresh = messages.filter(
    ({ _id }, index) => !game.messages.has(_id) && !posts[index].only_if_there,
  );
  await settled([
    // One request keeps them in order, side by side.
    fresh.length && ChatMessage.createDocuments(fresh, { keepId: true }),
    ...messages.map(({ _id, content, flags }) => ourCard(_id)?.update({ content, flags })),
    ...[...new Set(deletions)].map((id) => ourCard(id)?.delete()),
  ]);
}

/** @param {Post} post */
async function messageFor({ id, flag, whisper, card, rolls = [], author, speaker }) {
  const token =
    speaker === undefined
      ? undefined
      : game.scenes.get(flag.scene ?? "")?.tokens.get(flag.token ?? "");
  return {
    _id: id,
    author: author ?? game.user.id,
    content: card ? await render("card", { ...card, scene: flag.scene }) : "",
    speaker: {
      ...(token && ChatMessage.getSpeaker({ token })),
      alias: say(speaker ?? { key: "Title" }),
    },
    whisper,
    rolls: rolls.map((roll) => JSON.stringify(roll)),
    flags: { [ID]: { attempt: flag } },
  };
}
