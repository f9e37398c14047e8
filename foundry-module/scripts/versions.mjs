/** @file Where Foundry 13 and 14 differ. The types describe 13, hence the casts. */

const isV14 = () => game.release.generation >= 14;

/** @param {CONFIG.StatusEffect} status */
export function registerStatus(status) {
  if (!isV14()) CONFIG.statusEffects.push(status);
  else Object.assign(CONFIG.statusEffects, { [status.id]: status });
}

/**
 * What the effect shows as time left. Our flag, not this, decides when it ends.
 * @param {number | null} end
 */
export function durationUntil(end) {
  const now = Math.floor(game.time.worldTime);
  const seconds = end === null ? null : Math.max(Math.ceil(end - now), 0);
  if (!isV14()) return { duration: { seconds, startTime: now } };
  return {
    duration: { value: seconds, units: "seconds", expiry: null, expired: false },
    start: { time: now },
    showIcon: 2,
  };
}

/** This user's roll mode, by its name in version 14. */
export function rollMode() {
  const setting = /** @type {"rollMode"} */ (isV14() ? "messageMode" : "rollMode");
  return String(game.settings.get("core", setting)).replace(/roll$/, "");
}

/** @param {string} label @param {(element: HTMLElement) => unknown} action @returns {any} */
export function menuEntry(label, action) {
  const icon = '<i class="fa-solid fa-skull"></i>';
  if (!isV14()) return { name: label, icon, callback: action };
  return {
    label,
    icon,
    onClick: (/** @type {Event} */ _event, /** @type {HTMLElement} */ element) => action(element),
  };
}

/**
 * Only version 14 has levels.
 * @param {any} source  A token's or a wall's.
 * @returns {{level?: string, levels?: string[]}}
 */
export const levelsOf = (source) => (isV14() ? { level: source.level, levels: source.levels } : {});

/** @param {ActiveEffect} effect @returns {Record<string, unknown>[]} */
export function changesOf(effect) {
  const source = /** @type {any} */ (effect._source);
  return (isV14() ? source.system.changes : source.changes) ?? [];
}
