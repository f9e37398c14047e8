/** @file Connects Foundry's hooks to the module. */
import { SKULL_ICON, ICON, ID, STATUS } from "./constants.mjs";
import { takeOverFeature } from "./play/click.mjs";
import { ConnectionMenu } from "./play/connection-page.mjs";
import { activateCard, addHudButton, api, showMenu } from "./play/controls.mjs";
import { upkeep } from "./play/serve.mjs";
import { followSettings, start } from "./play/start.mjs";
import { registerSettings } from "./settings.mjs";
import { disconnect } from "./sidecar/socket.mjs";
import { watch } from "./table/flights.mjs";
import { announce } from "./tabs.mjs";
import { registerHelpers } from "./ui/templates.mjs";
import { menuEntry, registerStatus } from "./versions.mjs";
import { followHealth, keepTime, noteHealth, remind } from "./world/clock.mjs";

Hooks.once("init", () => {
  Object.assign(game.modules.get(ID), { api });
  registerHelpers();
  registerSettings(followSettings, () => {
    disconnect();
    announce();
  });
  game.settings.registerMenu(ID, "connection", {
    name: "TURNUNDEAD.Connection.title",
    label: "TURNUNDEAD.Connection.open",
    hint: "TURNUNDEAD.Connection.hint",
    icon: "fa-solid fa-plug",
    type: ConnectionMenu,
    restricted: true,
  });
  game.keybindings.register(ID, "turn", {
    name: "TURNUNDEAD.Title",
    editable: [
      { key: "KeyU", modifiers: [foundry.helpers.interaction.KeyboardManager.MODIFIER_KEYS.SHIFT] },
    ],
    onDown() {
      void api.turn();
      return true;
    },
  });
});

// Not earlier: dnd5e rebuilds the list of statuses after `init`.
Hooks.once("setup", () => {
  registerStatus({ id: STATUS, name: "TURNUNDEAD.Outcome.turned", img: ICON });
  const dead = (CONFIG.specialStatusEffects.DEFEATED ||= "dead");
  if (!Object.values(CONFIG.statusEffects).some(({ id }) => id === dead)) {
    registerStatus({ id: dead, name: "TURNUNDEAD.Outcome.destroyed", img: SKULL_ICON });
  }
});

Hooks.once("ready", () => {
  void start();
  for (const name of /** @type {const} */ ([
    "createActor",
    "createScene",
    "createToken",
    "updateToken",
  ])) {
    Hooks.on(name, (/** @type {any} */ document) => watch(document));
  }
  for (const name of /** @type {const} */ (["createActiveEffect", "updateActiveEffect"])) {
    Hooks.on(name, (/** @type {any} */ { parent }) => {
      if (parent instanceof Actor) watch(parent);
      void keepTime();
    });
  }
  for (const name of /** @type {const} */ ([
    "updateWorldTime",
    "updateCombat",
    "createCombatant",
  ])) {
    Hooks.on(name, () => upkeep());
  }
  Hooks.on("deleteCombat", (ended) => upkeep(ended));
  Hooks.on("combatTurnChange", remind);
  Hooks.on("preUpdateActor", noteHealth);
  Hooks.on("updateActor", followHealth);
});

Hooks.on("renderTokenHUD", addHudButton);
Hooks.on("renderChatMessageHTML", activateCard);
Hooks.on("dnd5e.preUseActivity", takeOverFeature);
Hooks.on("getSceneControlButtons", ({ tokens }) => {
  const tool = { name: ID, title: "TURNUNDEAD.Menu.title", icon: "fa-solid fa-skull", order: 99 };
  tokens.tools[ID] = { ...tool, button: true, visible: true, onChange: showMenu };
});
Hooks.on("getActorContextOptions", (directory, entries) => {
  if (!game.user.isGM || !(directory instanceof foundry.applications.sidebar.tabs.ActorDirectory))
    return;
  entries.push(
    menuEntry("TURNUNDEAD.Form.facts", ({ dataset }) =>
      api.editOverrides(game.actors.get(dataset.entryId ?? "")),
    ),
  );
});
