/** @file Waiting, but never for ever. */

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** How long Foundry's server may take over a write before we go on without its answer. */
const WRITE_MS = 8000;

/**
 * Resolves once each write has succeeded, failed or timed out. Read the world to learn which.
 * @param {unknown[]} writes
 */
export const settled = (writes) => Promise.race([Promise.allSettled(writes), sleep(WRITE_MS)]);

/**
 * Calls that come close together are one call, a moment after the last.
 * @param {() => unknown} task
 */
export const gathered = (task, milliseconds = 100) => foundry.utils.debounce(task, milliseconds);
