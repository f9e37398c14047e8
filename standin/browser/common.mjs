/** @file Strictness, hooks, and the helpers in `foundry.utils`. */

/** Names that JavaScript itself, or a test tool, probes for. */
const PROBED = new Set(["then", "toJSON", "toHTML", "nodeType", "$$typeof"]);

/**
 * Reading anything that the stand-in does not model is an error, even where the module would
 * swallow it.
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

export function unknown(what) {
  const error = new Error(`The stand-in does not know ${what}`);
  reportError(error);
  return error;
}

export function onlyKeys(what, object, ...keys) {
  for (const key of Object.keys(object)) {
    if (!keys.includes(key)) throw unknown(`${what} option ${key}`);
  }
}

const HOOKS = `init i18nInit setup ready renderTokenHUD renderChatMessageHTML getSceneControlButtons
  getActorContextOptions updateWorldTime combatTurnChange userConnected dnd5e.preUseActivity`.split(
  /\s+/,
);
const KINDS = "Actor|ActiveEffect|Token|Scene|Wall|Combat(ant)?|ChatMessage|JournalEntry(Page)?";
const DOCUMENT_HOOK = new RegExp(`^(pre(Create|Update|Delete)|create|update|delete)(${KINDS})$`);
const listeners = {};
const listenersOf = (name) => [...(listeners[name]?.values() ?? [])];
let lastHook = 0;

export const Hooks = strict("Hooks", {
  on(name, listener) {
    if (!HOOKS.includes(name) && !DOCUMENT_HOOK.test(name) && !name.startsWith("turn-undead.")) {
      throw unknown(`hook ${name}`);
    }
    (listeners[name] ??= new Map()).set(++lastHook, listener);
    return lastHook;
  },
  off: (name, id) => listeners[name]?.delete(id),
  once(name, listener) {
    let called = false;
    Hooks.on(name, (...args) => called || ((called = true), listener(...args)));
  },
  call: (name, ...args) => listenersOf(name).every((listener) => listener(...args) !== false),
  callAll: (name, ...args) => listenersOf(name).forEach((listener) => listener(...args)),
});

export const isObject = (value) => value?.constructor === Object;

export function getProperty(object, path) {
  return path
    .split(".")
    .reduce((at, key) => (at && typeof at === "object" && key in at ? at[key] : undefined), object);
}

export function setProperty(object, path, value) {
  const keys = path.split(".");
  const last = keys.pop();
  keys.reduce((at, key) => (at[key] ??= {}), object)[last] = value;
}

export function merged(base, changes) {
  const entries = Object.entries(changes).map(([key, value]) => [
    key,
    isObject(value) && isObject(base[key]) ? merged(base[key], value) : value,
  ]);
  return { ...base, ...Object.fromEntries(entries) };
}

class Semaphore {
  #last = Promise.resolve();
  constructor(max) {
    if (max !== 1) throw unknown(`a semaphore of ${max}`);
  }
  add(task, ...args) {
    const result = this.#last.then(() => task(...args));
    this.#last = result.catch(() => {});
    return result;
  }
}

export const utils = strict("foundry.utils", {
  getProperty,
  Semaphore,
  readTextFromFile: (file) => file.text(),
  saveDataToFile(data, type, download) {
    element("a", { href: URL.createObjectURL(new Blob([data], { type })), download }).click();
  },
  randomID: () =>
    Array.from({ length: 16 }, () => Math.floor(Math.random() * 36).toString(36)).join(""),
  escapeHTML: (text) => String(text).replace(/[&<>"']/g, (letter) => `&#${letter.charCodeAt(0)};`),
});

/** Like Foundry's, this lets images, buttons and styles through: cleaning is not escaping. */
export function cleanHTML(markup) {
  const { body } = new DOMParser().parseFromString(markup, "text/html");
  body.querySelectorAll("script, style, svg, link").forEach((element) => element.remove());
  for (const element of body.querySelectorAll("*")) {
    for (const name of element.getAttributeNames()) {
      if (name.startsWith("on")) element.removeAttribute(name);
    }
  }
  return body.innerHTML;
}

/** A Map that iterates over its values. */
export class Collection extends Map {
  get contents() {
    return [...this.values()];
  }
  [Symbol.iterator]() {
    return this.values();
  }
  filter(test) {
    return this.contents.filter(test);
  }
  find(test) {
    return this.contents.find(test);
  }
  map(change) {
    return this.contents.map(change);
  }
  some(test) {
    return this.contents.some(test);
  }
}

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
