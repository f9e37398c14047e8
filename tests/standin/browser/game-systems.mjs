/** @file What game systems work out on a live actor, beyond what is stored. */
import { Collection, getProperty, setProperty } from "./common.mjs";
import { world } from "./server.mjs";

const prepareItems = new WeakMap();

export function prepare(source, effects) {
  if (!prepareItems.has(source.items)) {
    prepareItems.set(
      source.items,
      new Collection(source.items.map((item, index) => [index, { ...item, identifier: item.system.identifier }])),
    );
  }
  const prepared = { system: structuredClone(source.system), items: prepareItems.get(source.items), classes: {} };
  if (world.system.id === "dnd5e" && prepared.system.abilities) prepareDnd5e(prepared, source.type, effects);
  return prepared;
}

function prepareDnd5e(actor, type, effects) {
  const { system, items, classes } = actor;
  for (const item of items.filter((each) => each.type === "class")) classes[item.identifier] = item;
  const level = Object.values(classes).reduce((sum, item) => sum + item.system.levels, 0);
  const rank = type === "npc" ? Math.max(system.details.cr, level, 1) : level;
  system.attributes.prof = system.details.cr === null ? null : Math.floor((rank + 7) / 4);

  const isWorn = ({ system: item }) => item.equipped !== false && (item.attunement !== "required" || item.attuned);
  const transferred = items
    .filter(isWorn)
    .flatMap((item) => item.effects?.filter((each) => each.transfer && !each.disabled) ?? []);
  for (const { key, value } of [...effects, ...transferred].flatMap(({ changes }) => changes)) {
    const current = getProperty(actor, key);
    if (/\.(bonus|save)$/.test(key)) setProperty(actor, key, [current, value].filter(Boolean).join(" + "));
    else if (/\.(mode|value)$/.test(key) && key.includes("abilit"))
      setProperty(actor, key, (current ?? 0) + Number(value));
  }

  for (const ability of Object.values(system.abilities)) ability.mod = Math.floor((ability.value - 10) / 2);
  if (system.traits?.ci) system.traits.ci.value = new Set(system.traits.ci.value);
  const legres = system.resources?.legres;
  if (legres) legres.value = Math.max(legres.max - legres.spent, 0);
}
