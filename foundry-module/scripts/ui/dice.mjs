/** @file Rolling what Python asks for. */
import { settled } from "../waiting.mjs";

/**
 * All the dice go in one roll, so that someone with physical dice is asked once.
 * @param {Throw} wanted
 * @param {{rolls?: Record<string, number>, dice?: object[]}} results  Added to.
 */
export async function throwDice({ dice, by_hand: allowInteractive, public: isPublic }, results) {
  const formula = dice.map(({ number, faces, keep }) => `${number}d${faces}${keep}`).join(" + ");
  const roll = await new Roll(formula).evaluate({ allowInteractive });
  const totals = dice.map(({ key }, index) => [key, Number(roll.dice[index].total)]);
  results.rolls = { ...results.rolls, ...Object.fromEntries(totals) };
  if (isPublic) results.dice = [roll.toJSON()];
}

/** Where Dice So Nice is installed, wait for it to show a message's dice. @param {string} [message] */
export async function diceShown(message) {
  if (!message || !("dice3d" in game)) return;
  await settled([/** @type {any} */ (game).dice3d?.waitFor3DAnimationByMessageID(message)]);
}
