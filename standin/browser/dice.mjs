/** @file Foundry's Roll, for sums of plain dice. A test can load the total of each term. */
import { getProperty, onlyKeys, strict, unknown } from "./common.mjs";

export const tray = { loaded: [], rolled: [], prompts: [] };

export class Roll {
  static replaceFormulaData(formula, data, { missing } = {}) {
    return formula.replace(/@([\w.-]+)/g, (match, path) =>
      String(getProperty(data, path) ?? missing ?? match),
    );
  }

  constructor(formula) {
    Object.assign(this, { formula, dice: [] });
    return strict("Roll", this);
  }

  async evaluate({ allowInteractive = true, ...options } = {}) {
    onlyKeys("evaluate", options);
    tray.rolled.push(this.formula);
    // A user with physical dice would be prompted for these.
    if (allowInteractive) tray.prompts.push(this.formula);
    this.dice = this.formula.split(" + ").map((term) => strict("Die", { total: totalOf(term) }));
    return this;
  }

  toJSON() {
    return {
      class: "Roll",
      formula: this.formula,
      evaluated: true,
      total: this.dice.reduce((sum, { total }) => sum + total, 0),
    };
  }
}

function totalOf(term) {
  const [, number, faces, keep] = /^(\d{1,3})d(\d+)(kh|kl)?$/.exec(term) ?? [];
  if (!number) throw unknown(`the dice term ${term}`);
  const rolled = Array.from({ length: number }, () => 1 + Math.floor(Math.random() * faces));
  const total =
    tray.loaded.shift() ??
    (keep ? Math[keep === "kh" ? "max" : "min"](...rolled) : rolled.reduce((a, b) => a + b));
  const kept = keep ? 1 : Number(number);
  if (total < kept || total > kept * faces) throw unknown(`how ${term} could show ${total}`);
  return total;
}
