/**
 * @file The world's one record. Each revision is a page of a journal entry, with its number for an
 * id. Foundry refuses a second page with the same id, so of two tabs that change one revision,
 * exactly one succeeds. A page holds the parts that changed, and lists the pages that it builds on.
 */
import { ID } from "../constants.mjs";
import { ARCHIVE, FORMAT } from "../generated.mjs";
import { parsed } from "../json.mjs";
import { say } from "../text.mjs";
import { settled, sleep } from "../waiting.mjs";

export const JOURNAL = "turnUndeadRecord";
const FROZEN_MS = 2000;
/** @type {Summary} */
const NOTHING_GOING_ON = { open: {}, unfinished: false, encounter: false, deadline: null };
/** @type {WeakMap<object, {text: unknown, page: any}>} */
const parsedPages = new WeakMap();

const idOf = (/** @type {number} */ revision) => String(revision).padStart(16, "0");
const documentOf = (/** @type {number} */ revision) =>
  game.journal.get(JOURNAL)?.pages.get(idOf(revision));

export function latestRevision() {
  const numbers = game.journal.get(JOURNAL)?.pages.map(({ id }) => Number(id)) ?? [];
  return Math.max(0, ...numbers.filter(Number.isSafeInteger));
}

/**
 * @param {number} revision @returns {Page | undefined} Undefined if it is missing or unreadable.
 */
export function pageOf(revision) {
  const document = documentOf(revision);
  if (!document) return undefined;
  // It is kept as text, because Foundry would take any key with a dot in it apart.
  const text = document.getFlag(ID, "record");
  if (parsedPages.get(document)?.text !== text) {
    parsedPages.set(document, { text, page: parsed(text) });
  }
  return parsedPages.get(document)?.page;
}

/** @param {Page | undefined} page @returns {page is Page} */
function isWhole(page, version = FORMAT) {
  const hasParts = Boolean(page?.parts) && typeof page?.parts === "object";
  const hasTheRest = Array.isArray(page?.keep) && Boolean(page.summary?.open);
  return page?.version === version && hasParts && hasTheRest;
}

/** Enough to tell when Python is worth waking. */
export function summary() {
  const page = pageOf(latestRevision());
  return isWhole(page) ? page.summary : NOTHING_GOING_ON;
}

/**
 * By name.
 * @returns {Map<string, unknown> | undefined} Undefined if a page is missing or damaged.
 */
export function parts(version = FORMAT) {
  const revision = latestRevision();
  const latest = pageOf(revision);
  if (!revision) return new Map();
  if (!isWhole(latest, version)) return undefined;
  const pages = [...latest.keep.map(pageOf), latest];
  if (!pages.every((page) => isWhole(page, version))) return undefined;
  const newest = new Map(pages.flatMap((page) => Object.entries(page.parts)));
  return new Map([...newest].filter(([, part]) => part !== null));
}

/** As Python is sent it. @returns {StoredRecord} */
export function storedRecord() {
  const revision = latestRevision();
  const version = pageOf(revision)?.version;
  if (Number.isInteger(version) && version !== FORMAT) return { revision, version };
  const all = parts();
  if (!all) return { revision, damaged: true };
  const small = [...all].filter(([name]) => !name.startsWith(ARCHIVE));
  const archives = [...all.keys()].filter((name) => name.startsWith(ARCHIVE));
  return { revision, version, parts: Object.fromEntries(small), archives };
}

/**
 * Of the pages in use, those that are still needed once these parts have changed.
 * @param {number[]} inUse @param {Store["parts"]} changed
 */
function stillNeeded(inUse, changed) {
  /** For each part, the page that has the last word on it. @type {Map<string, number>} */
  const lastWord = new Map();
  for (const revision of inUse) {
    for (const name of Object.keys(pageOf(revision)?.parts ?? {})) lastWord.set(name, revision);
  }
  /** The parts that an earlier page in use has a value for. */
  const onEarlierPages = new Set();
  return inUse.filter((revision) => {
    const own = Object.entries(pageOf(revision)?.parts ?? {});
    const isNeeded = own.some(([name, part]) => {
      const isCurrent = lastWord.get(name) === revision && !Object.hasOwn(changed, name);
      return isCurrent && (part !== null || onEarlierPages.has(name));
    });
    if (isNeeded) own.forEach(([name, part]) => part !== null && onEarlierPages.add(name));
    return isNeeded;
  });
}

/**
 * @param {Store} store
 * @param {number} revision  The one that it was made from.
 * @returns {Promise<boolean>} Whether it is now the latest. If not, read the record again.
 */
export async function storeRecord({ parts: changed, summary, afresh }, revision) {
  const name = say({ key: "Record.name" });
  if (!game.journal.has(JOURNAL)) {
    await settled([JournalEntry.create({ _id: JOURNAL, name }, { keepId: true })]);
  }
  const journal = game.journal.get(JOURNAL);
  if (!journal || latestRevision() !== revision) return false;

  const before = pageOf(revision);
  const inUse = afresh || !before ? [] : [...(before.keep ?? []), revision];
  const keep = before?.version === FORMAT ? stillNeeded(inUse, changed) : [];
  const record = JSON.stringify({ version: FORMAT, parts: changed, keep, summary });
  const page = { _id: idOf(revision + 1), name, flags: { [ID]: { record } } };

  let isStored = false;
  const began = performance.now();
  const creating = journal.createEmbeddedDocuments("JournalEntryPage", [page], { keepId: true });
  await settled([creating.then((created) => (isStored = Boolean(created?.length)))]);
  // While this tab was frozen, others may have used this id and deleted it again, so that our write
  // wrongly succeeded. Their later pages, once they arrive, show that ours is not the latest.
  if (performance.now() - began > FROZEN_MS) await sleep(500);
  if (!isStored || latestRevision() !== revision + 1) return false;
  const released = inUse.filter((each) => !keep.includes(each));
  void settled(released.map((each) => documentOf(each)?.delete()));
  return true;
}

/**
 * Call back when an attempt stops waiting for what it waits for now.
 * @param {string} attempt @param {() => void} onChange
 * @returns {() => void} Stops watching.
 */
export function whenItMovesOn(attempt, onChange) {
  const before = summary().open[attempt];
  const hook = Hooks.on("createJournalEntryPage", () => {
    if (summary().open[attempt] !== before) onChange();
  });
  return () => Hooks.off("createJournalEntryPage", hook);
}
