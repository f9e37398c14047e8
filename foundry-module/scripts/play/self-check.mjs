/** @file Running the probes inside the GM's own Foundry, and reporting on them. */
import { ID } from "../constants.mjs";
import { Fault, say, showingWaits } from "../text.mjs";
import { showForm } from "../ui/forms.mjs";
import { settled } from "../waiting.mjs";
import { PROBES } from "./probes.mjs";

/** @returns {Promise<boolean>} Whether none is left. */
export async function removeScratch() {
  const collections = /** @type {any[]} */ ([
    game.messages,
    game.combats,
    game.scenes,
    game.actors,
    game.journal,
  ]);
  const scratchIn = (/** @type {any[]} */ documents) =>
    documents.filter((each) => each.flags[ID]?.scratch);
  for (const collection of collections) {
    await settled(scratchIn(collection).map((each) => each.delete()));
  }
  return !collections.flatMap(scratchIn).length;
}

/**
 * @param {() => Promise<boolean | Phrase | undefined>} probe
 * @returns {Promise<{verdict: string, detail: Words}>}
 */
async function tried(probe) {
  try {
    const result = await probe();
    if (result === undefined) return { verdict: "skipped", detail: "" };
    return {
      verdict: result ? "passed" : "failed",
      detail: typeof result === "object" ? result : "",
    };
  } catch (error) {
    return { verdict: "failed", detail: error instanceof Fault ? error.phrase : String(error) };
  }
}

export async function selfCheck() {
  const versions = [game.modules.get(ID), game.system].map(({ id, version }) => `${id} ${version}`);
  const lines = [[...versions, `Foundry ${game.version}`].join(", ")];
  /** @type {typeof PROBES} */
  const probes = { ...PROBES, clean_up: removeScratch };
  const made = {};
  let count = 0;
  await showingWaits(async (tell) => {
    tell({ key: "Wait.self_check" });
    for (const [name, probe] of Object.entries(probes)) {
      const { verdict, detail } = await tried(() => probe(made));
      lines.push(
        say({
          key: `SelfCheck.${verdict}`,
          args: { probe: { key: `Probe.${name}` }, detail },
        }).trim(),
      );
      if (verdict === "failed") count++;
    }
  });
  const verdict = count
    ? { key: "SelfCheck.failures", args: { count } }
    : { key: "SelfCheck.all_passed" };
  await showForm({
    key: "self_check",
    title: { key: "Form.self_check" },
    notes: [verdict, { key: "SelfCheck.banner" }, { key: "SelfCheck.hint" }],
    problems: [],
    inputs: [],
    report: [say(verdict), ...lines].join("\n"),
    buttons: [],
  });
}
