/** @type {Promise<unknown>} */
let last = Promise.resolve();

/**
 * Run a task once the earlier ones have ended, so that what it reads is still true when it writes.
 * A task must never wait for a person.
 * @template T
 * @param {() => T | Promise<T>} task
 * @returns {Promise<T>}
 */
export function inTurn(task) {
  const result = last.then(task);
  last = result.catch(() => {});
  return result;
}
