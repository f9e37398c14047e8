/** @file The map. Click selects, Shift-click adds, Alt-click targets, and right-click opens the token HUD. */
import { element, Hooks, strict, unknown } from "./common.mjs";

const board = document.querySelector("#board");
const tokens = new Map();
const controlled = new Set();
export const targets = new Set();

const side = (a, b, c) => Math.sign((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));

class Token {
  constructor(document) {
    Object.assign(this, { document, id: document.id, w: document.parent.grid.size, h: document.parent.grid.size });
    const token = strict("Token", this);
    this.element = element("div", { className: "token", onclick: (event) => token.click(event) });
    this.element.dataset.id = this.id;
    this.element.oncontextmenu = (event) => {
      event.preventDefault();
      if (!token.controlled) token.click({});
      if (token.isOwner) hud.bind(token);
    };
    return token;
  }
  get actor() {
    return this.document.actor;
  }
  get center() {
    const { x, y } = this.document.getCenterPoint();
    return { x, y };
  }
  get controlled() {
    return controlled.has(this);
  }
  get isOwner() {
    return game.user.isGM || Boolean(this.document.baseActor?.testUserPermission(game.user, "OWNER"));
  }
  /** As in Foundry, this is the view of this page: of all its selected tokens together. */
  get isVisible() {
    if (this.document.hidden && !game.user.isGM) return false;
    if (this.controlled || (game.user.isGM && !controlled.size)) return true;
    const viewers = controlled.size ? [...controlled] : [...tokens.values()].filter(({ isOwner }) => isOwner);
    return viewers.some((viewer) => !viewer.checkCollision(this.center, { type: "sight", mode: "any" }));
  }
  checkCollision(to, { type, mode }) {
    if (type !== "sight" || mode !== "any") throw unknown(`collisions of ${type}, ${mode}`);
    const from = this.center;
    return this.document.parent.walls.some(
      ([a, b]) => side(from, to, a) !== side(from, to, b) && side(a, b, from) !== side(a, b, to),
    );
  }
  _onHoverIn(event) {
    if (!(event instanceof Event)) throw unknown("hovering without an event");
    layer.hover = this;
    draw();
  }
  _onHoverOut() {
    if (layer.hover === this) layer.hover = null;
    draw();
  }
  click({ shiftKey, altKey }) {
    hud.element.remove();
    if (altKey) targets[targets.has(this) ? "delete" : "add"](this);
    else if (this.isOwner) (shiftKey ? controlled : (controlled.clear(), controlled)).add(this);
    draw();
  }
}

const hud = {
  element: element("form", { id: "token-hud" }),
  async bind(object) {
    this.element.replaceChildren(
      ...["left", "middle", "right"].map((name) => element("div", { className: `col ${name}` })),
    );
    Object.assign(this.element.style, { left: `${object.document.x}px`, top: `${object.document.y}px` });
    board.append(this.element);
    Hooks.callAll("renderTokenHUD", strict("TokenHUD", { object }), this.element, {}, {});
  },
};

const layer = strict("canvas.tokens", {
  hud,
  hover: null,
  get: (id) => tokens.get(id),
  get placeables() {
    return [...tokens.values()];
  },
  get controlled() {
    return [...controlled];
  },
});

export const canvas = strict("canvas", { scene: null, tokens: layer });

export function view(scene) {
  canvas.scene = scene ?? null;
  for (const each of [tokens, controlled, targets]) each.clear();
  board.replaceChildren();
  draw();
}

let frame;

export function draw() {
  const documents = canvas.scene?.tokens ?? new Map();
  for (const token of tokens.values()) {
    if (documents.has(token.id)) continue;
    token.element.remove();
    for (const set of [controlled, targets]) set.delete(token);
    tokens.delete(token.id);
  }
  for (const document of documents.values()) if (!tokens.has(document.id)) tokens.set(document.id, new Token(document));
  frame ??= requestAnimationFrame(paint);
}

function paint() {
  frame = undefined;
  for (const token of tokens.values()) {
    const { x, y, texture, actorLink, baseActor, uuid, actorId } = token.document;
    // Not through `token.actor`, whose use by the module is being counted.
    const effects =
      (actorLink ? baseActor : fromUuidSync(`${uuid}.Actor.${actorId}`))?.effects.filter(({ active }) => active) ?? [];
    const states = {
      controlled: token.controlled,
      targeted: targets.has(token),
      hover: layer.hover === token,
      dead: effects.some(({ statuses }) => statuses.has("dead")),
    };
    for (const [name, on] of Object.entries(states)) token.element.classList.toggle(name, on);
    Object.assign(token.element.style, { left: `${x}px`, top: `${y}px`, display: token.isVisible ? "" : "none" });
    const images = [texture.src, ...effects.map(({ img }) => img).filter(Boolean)];
    if (token.element.dataset.images !== String(images)) {
      token.element.replaceChildren(
        ...images.map((src, index) => element("img", { src, className: index ? "status" : "" })),
      );
      token.element.dataset.images = images;
    }
    if (!token.element.isConnected) board.append(token.element);
  }
}
