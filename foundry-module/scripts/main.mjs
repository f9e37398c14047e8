/** @file Connects Foundry's hooks to the module. */
import { continueAttempt, startAttempt } from "./attempt.mjs";
import { followNewToken, keepTime, remind } from "./world/clock.mjs";
import { connectionFault, ConnectionMenu } from "./ui/connection-page.mjs";
import { ICON, ID, STATUS } from "./constants.mjs";
import { activateCard, addHudButton, api, showMenu } from "./ui/controls.mjs";
import { endFlightsIfHurt, noteHealth } from "./world/flights.mjs";
import { undo } from "./outcome.mjs";
import { listen } from "./relay.mjs";
import { registerSettings } from "./settings.mjs";
import { call, disconnect, isPaired } from "./sidecar/socket.mjs";
import { registerHelpers } from "./templates.mjs";
import { notify } from "./text.mjs";
import { isTurningFeature } from "./turn.mjs";
import { menuEntry, registerStatus } from "./versions.mjs";

Hooks.once("init", () => {
  Object.assign(game.modules.get(ID), { api });
  registerHelpers();
  registerSettings(disconnect);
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
    editable: [{ key: "KeyU", modifiers: [foundry.helpers.interaction.KeyboardManager.MODIFIER_KEYS.SHIFT] }],
    onDown() {
      void api.turn();
      return true;
    },
  });
});

// Not earlier: dnd5e rebuilds the list of statuses after `init`.
Hooks.once("setup", () => registerStatus({ id: STATUS, name: "TURNUNDEAD.Outcome.turned", img: ICON }));

Hooks.once("ready", async () => {
  listen({
    start: startAttempt,
    continue: continueAttempt,
    undo: (request, sender) => sender.isGM && undo(request),
    call: ({ method, params }, sender) => sender.isGM && call(method, params),
  });
  void keepTime();
  const fault = isPaired() && (await connectionFault());
  if (fault) notify(fault, "warn");
});

Hooks.on("renderTokenHUD", addHudButton);
Hooks.on("renderChatMessageHTML", activateCard);
Hooks.on("getSceneControlButtons", ({ tokens }) => {
  const tool = { name: ID, title: "TURNUNDEAD.Menu.title", icon: "fa-solid fa-skull", order: 99 };
  tokens.tools[ID] = { ...tool, button: true, visible: game.user.isGM, onChange: showMenu };
});
Hooks.on("getActorContextOptions", (directory, entries) => {
  if (!game.user.isGM || !(directory instanceof foundry.applications.sidebar.tabs.ActorDirectory)) return;
  entries.push(
    menuEntry("TURNUNDEAD.Form.override", ({ dataset }) => api.editOverrides(game.actors.get(dataset.entryId ?? ""))),
  );
});
Hooks.on("dnd5e.preUseActivity", (activity) => {
  if (!isTurningFeature(activity)) return true;
  void api.turn(activity.actor.token ?? activity.actor.getActiveTokens()[0]);
  return false; // cancels the use before Channel Divinity is spent
});

Hooks.on("updateWorldTime", () => keepTime());
Hooks.on("updateCombat", () => keepTime());
Hooks.on("createCombatant", () => keepTime());
Hooks.on("deleteCombat", (ended) => keepTime({ ended }));
Hooks.on("combatTurnChange", remind);
Hooks.on("createToken", followNewToken);
Hooks.on("preUpdateActor", noteHealth);
Hooks.on("updateActor", endFlightsIfHurt);
