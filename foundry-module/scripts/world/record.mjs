/**
 * @file The world's one record. Each revision is a page of a journal entry, with its number for an id. Foundry
 * refuses a second page with the same id, so of two tabs that change one revision, exactly one succeeds.
 */
import { ID } from "../constants.mjs";
import { say } from "../text.mjs";
import { settled, sleep } from "../waiting.mjs";

const JOURNAL = "turnUndeadRecord";
const FROZEN_MS = 2000;

const pages = () =>
  game.journal.get(JOURNAL)?.pages.filter(({ id }) => /^\d+$/.test(String(id))) ?? [];
const idOf = (/** @type {number} */ revision) => String(revision).padStart(16, "0");
export const latestRevision = () => Math.max(0, ...pages().map(({ id }) => Number(id)));

/** @returns {{revision: number, record: StoredRecord}} */
export function readRecord() {
  const revision = latestRevision();
  // As text, because Foundry would take any key with a dot in it apart.
  const text = game.journal.get(JOURNAL)?.pages.get(idOf(revision))?.getFlag(ID, "record");
  return { revision, record: text ? JSON.parse(text) : formatOne() };
}

/** What format 1 kept in place of a record, for Python to upgrade. In a new world both lists are empty. */
function formatOne() {
  const ledgers = game.scenes.contents.flatMap((scene) => {
    const ledger = scene.getFlag(ID, "ledger");
    return ledger ? { ...ledger, scene: scene.id, uuid: scene.uuid } : [];
  });
  const cards = game.messages.contents.flatMap((message) => {
    const attempt = message.author?.isGM && message.getFlag(ID, "attempt");
    if (!attempt || attempt.version !== 1) return [];
    const name = game.scenes.get(attempt.scene ?? "")?.tokens.get(attempt.token ?? "")?.name;
    return { ...attempt, message: message.id, name };
  });
  return { version: 1, ledgers, cards };
}

/**
 * @param {object} record
 * @param {number} revision  The one that it was made from.
 * @returns {Promise<boolean>} Whether it is now the latest. If not, read the record again.
 */
export async function storeRecord(record, revision) {
  const name = say({ key: "Record.name" });
  if (!game.journal.has(JOURNAL))
    await settled([JournalEntry.create({ _id: JOURNAL, name }, { keepId: true })]);
  const journal = game.journal.get(JOURNAL);
  if (!journal || latestRevision() !== revision) return false;

  let stored = false;
  const began = performance.now();
  const page = {
    _id: idOf(revision + 1),
    name,
    flags: { [ID]: { record: JSON.stringify(record) } },
  };
  const creating = journal.createEmbeddedDocuments("JournalEntryPage", [page], { keepId: true });
  await settled([creating.then((created) => (stored = Boolean(created?.length)))]);
  // While this tab was frozen, others may have used this id and deleted it again, so that our write wrongly
  // succeeded. Wait for their later pages to arrive, which show that ours is not the latest.
  if (performance.now() - began > FROZEN_MS) await sleep(500);
  if (!stored || latestRevision() !== revision + 1) return false;
  // Delete the page that we replaced, and any left behind long ago. Other tabs may be deleting those in between.
  void settled(
    pages().flatMap((old) =>
      Number(old.id) === revision || Number(old.id) < revision - 5 ? old.delete() : [],
    ),
  );
  return true;
}

/**
 * Keep dice that Python never got to see.
 * @param {{id: string}} attempt @param {Record<string, number>} rolls
 * @param {number} revision  The one that Python made the attempt from.
 */
export async function keepDice(attempt, rolls, revision) {
  const { record } = readRecord();
  await storeRecord(
    { ...record, attempts: { ...record.attempts, [attempt.id]: { ...attempt, rolls } } },
    revision,
  );
}

/**
 * Call back once, when an attempt stops waiting for what it waits for now.
 * @param {string} id @param {() => void} onChange
 * @returns {() => void} Stops watching.
 */
export function whenItMovesOn(id, onChange) {
  const waiting = () => readRecord().record.attempts?.[id]?.waiting;
  const before = waiting();
  const hook = Hooks.on("createJournalEntryPage", () => {
    if (waiting() !== before) onChange();
  });
  return () => Hooks.off("createJournalEntryPage", hook);
}
