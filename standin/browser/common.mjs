/** @file Strictness, hooks, and the helpers in `foundry.utils`. */

/** Names that JavaScript itself, or a test tool, probes for. */
const PROBED = new Set(["then", "toJSON", "toHTML", "nodeType", "$$typeof"]);

/**
 * Reading anything that the stand-in does not model is an error, even where the module would
 * swallow it.
 * @template {object} T @param {string} name @param {T} object @returns {T}
 */
export function strict(name, object) {
  return new Proxy(object, {
    get(target, key, receiver) {
      if (typeof key === "symbol" || key in target || PROBED.has(key)) {
        return Reflect.get(target, key, receiver);
      }
      throw unknown(`${name}.${key}`);
    },
  });
}

/** @param {string} what */
export function unknown(what) {
  const error = new Error(`The stand-in does not know ${what}`);
  reportError(error);
  return error;
}

/** @param {string} what @param {object} object @param {...string} keys */
export function onlyKeys(what, object, ...keys) {
  for (const key of Object.keys(object)) {
    if (!keys.includes(key)) throw unknown(`${what} option ${key}`);
  }
}

const HOOKS = `init i18nInit setup ready renderTokenHUD renderChatMessageHTML getSceneControlButtons
  getActorContextOptions updateWorldTime combatTurnChange userConnected moveToken
  dnd5e.preUseActivity D35E.ItemUse.preUseItem aa.workflow`.split(/\s+/);
const KINDS = "Actor|ActiveEffect|Token|Scene|Wall|Combat(ant)?|ChatMessage|JournalEntry(Page)?";
const DOCUMENT_HOOK = new RegExp(`^(pre(Create|Update|Delete)|create|update|delete)(${KINDS})$`);
/** @type {Record<string, Map<number, Listener>>} */
const listeners = {};
/** @param {string} name */
const listenersOf = (name) => [...(listeners[name]?.values() ?? [])];
let lastHook = 0;

export const Hooks = strict("Hooks", {
  /** @param {string} name @param {Listener} listener */
  on(name, listener) {
    if (!HOOKS.includes(name) && !DOCUMENT_HOOK.test(name) && !name.startsWith("turn-undead.")) {
      throw unknown(`hook ${name}`);
    }
    (listeners[name] ??= new Map()).set(++lastHook, listener);
    return lastHook;
  },
  /** @param {string} name @param {number} id */
  off: (name, id) => listeners[name]?.delete(id),
  /** @param {string} name @param {Listener} listener */
  once(name, listener) {
    const id = Hooks.on(name, (...args) => {
      Hooks.off(name, id);
      return listener(...args);
    });
  },
  /** @param {string} name @param {...unknown} args */
  call: (name, ...args) => listenersOf(name).every((listener) => listener(...args) !== false),
  /** @param {string} name @param {...unknown} args */
  callAll: (name, ...args) => listenersOf(name).forEach((listener) => listener(...args)),
});

/** @param {unknown} value */
export const isObject = (value) => value?.constructor === Object;

/** @param {Json} object @param {string} path @returns {any} */
export function getProperty(object, path) {
  return path
    .split(".")
    .reduce((at, key) => (at && typeof at === "object" && key in at ? at[key] : undefined), object);
}

/** @param {Json} object @param {string} path @param {unknown} value */
export function setProperty(object, path, value) {
  const keys = path.split(".");
  const last = String(keys.pop());
  keys.reduce((at, key) => (at[key] ??= {}), object)[last] = value;
}

/** @param {Json} base @param {Json} changes @returns {Json} */
export function merged(base, changes) {
  const entries = Object.entries(changes).map(([key, value]) => [
    key,
    isObject(value) && isObject(base[key]) ? merged(base[key], value) : value,
  ]);
  return { ...base, ...Object.fromEntries(entries) };
}

class Semaphore {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  /** @param {number} max */
  constructor(max) {
    if (max !== 1) throw unknown(`a semaphore of ${max}`);
  }
  /** @param {Listener} task @param {...unknown} args */
  add(task, ...args) {
    const result = this.#last.then(() => task(...args));
    this.#last = result.catch(() => {});
    return result;
  }
}

export const utils = strict("foundry.utils", {
  getProperty,
  /** @param {unknown} value */
  deepClone: (value) => structuredClone(value),
  /** @param {Listener} callback @param {number} delay */
  debounce(callback, delay) {
    let timer = 0;
    return (/** @type {unknown[]} */ ...args) => {
      clearTimeout(timer);
      timer = window.setTimeout(callback, delay, ...args);
    };
  },
  Semaphore,
  /** @param {File} file */
  readTextFromFile: (file) => file.text(),
  /** @param {string} data @param {string} type @param {string} download */
  saveDataToFile(data, type, download) {
    element("a", { href: URL.createObjectURL(new Blob([data], { type })), download }).click();
  },
  randomID: () =>
    Array.from({ length: 16 }, () => Math.floor(Math.random() * 36).toString(36)).join(""),
  /** @param {unknown} text */
  escapeHTML: (text) => String(text).replace(/[&<>"']/g, (letter) => `&#${letter.charCodeAt(0)};`),
});

/** A Map that iterates over its values. @template Each @extends {Map<string, Each>} */
export class Collection extends Map {
  get contents() {
    return [...this.values()];
  }
  /** @returns {any} Unlike a Map's, which gives entries. */
  [Symbol.iterator]() {
    return this.values();
  }
  /** @param {(each: Each) => unknown} test */
  filter(test) {
    return this.contents.filter(test);
  }
  /** @param {(each: Each) => unknown} test */
  find(test) {
    return this.contents.find(test);
  }
  /** @template Changed @param {(each: Each) => Changed} change */
  map(change) {
    return this.contents.map(change);
  }
  /** @param {(each: Each) => unknown} test */
  some(test) {
    return this.contents.some(test);
  }
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  return elementOf(document, tag, properties, ...children);
}

/**
 * An element of another window is no instance of this window's `Element`.
 * @template {keyof HTMLElementTagNameMap} Tag @param {Document} owner @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function elementOf(owner, tag, properties, ...children) {
  const made = Object.assign(owner.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** One that `index.html` has. @param {string} id */
export const partOfThePage = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
