"""Dungeons & Dragons Fifth Edition: 2014 and 2024 data, system versions 5 and 6."""

import re
from collections.abc import Mapping
from typing import get_args

from turn_undead.rules.facts import Facts, Trait
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.turning import Save
from turn_undead.systems.formula import parse_bonus
from turn_undead.systems.sheet import Sheet, Value, hit_dice, is_corpse, level, number, text, whole
from turn_undead.systems.system import Feature, Hint, System, Wanted

Values = Mapping[str, Value]

PATHS = {
    "type": "system.details.type.value",
    "custom_type": "system.details.type.custom",
    "cr": "system.details.cr",
    "hp": "system.attributes.hp.value",
    "max_hp": "system.attributes.hp.max",
    "formula": "system.attributes.hp.formula",
    "wis": "system.abilities.wis.value",
    "proficient": "system.abilities.wis.proficient",
    "prof": "system.attributes.prof",  # live actors only
    "mode": "system.abilities.wis.save.roll.mode",
    "min": "system.abilities.wis.save.roll.min",
    "max": "system.abilities.wis.save.roll.max",
    "all_mode": "system.rolls.ability.save.mode",  # 6.x
    "all_min": "system.rolls.ability.save.min",
    "all_max": "system.rolls.ability.save.max",
    "exhaustion": "system.attributes.exhaustion",
    "immune_to": "system.traits.ci.value",
    "legres": "system.resources.legres.value",  # not stored in 2024 data
    "legres_max": "system.resources.legres.max",
    "legres_spent": "system.resources.legres.spent",
    "source": "_stats.compendiumSource",
}
FORMULAS = {
    "wis_bonus_5": "system.abilities.wis.bonuses.save",
    "wis_bonus_6": "system.abilities.wis.save.roll.bonus",
    "all_bonus_5": "system.bonuses.abilities.save",
    "all_bonus_6": "system.rolls.ability.save.bonus",
}
GEAR = ("loot", "equipment", "consumable", "tool")
HOLY_SYMBOLS = {"holy-symbol", "holy-symbol-varies", "amulet", "emblem", "reliquary"}
TRAITS: dict[str, Trait] = {trait.replace("_", "-"): trait for trait in get_args(Trait)}
TRAITS["turn-defiance"] = "turning_defiance"
# An actor has no identifier, but a translated ghoul still knows its compendium entry.
GHOUL_ENTRIES = (".OBujQLLPSmlJiZnL", ".mmGhoul000000000")


def read(sheet: Sheet, settings: Values) -> Facts:
    values, items = sheet.get("values", {}), sheet.get("items", [])
    classes = [item for item in items if item.get("type") == "class"]
    levels = sum(level(item.get("levels")) or 0 for item in classes)
    is_npc = sheet.get("type") == "npc"

    proficiency = whole(values.get("prof"))
    if proficiency is None and not (is_npc and "cr" not in values):
        proficiency = int(max(number(values.get("cr"), limit=1000) or 0, levels, 1) + 7) // 4
    wisdom = whole(values.get("wis"))
    wisdom_modifier = None if wisdom is None else (wisdom - 10) // 2

    traits = {trait for item in items if item.get("type") == "feat" and (trait := _trait(item))}
    if whole(values.get("legres_max")):
        traits.add("legendary_resistance")
    name = sheet.get("name", "")
    return Facts(
        name=name,
        undead=_is_undead(values, items),
        dead=is_corpse(values.get("hp"), values.get("max_hp")),
        ghoul=bool(re.search(r"\bghouls?\b", name, re.I))
        or text(values.get("source")).endswith(GHOUL_ENTRIES),
        hit_dice=_hit_dice(values, levels, is_npc),
        save=_wisdom_save(values, settings, wisdom_modifier or 0, proficiency or 0),
        traits=frozenset(traits),
        legendary_uses=_legendary_uses(values),
        level=sum(level(item.get("levels")) or 0 for item in classes if _identifier(item) == "cleric")
        or None,
        proficiency=proficiency,
        wisdom_modifier=wisdom_modifier,
        holy_symbol=any(map(_is_holy_symbol, items)),
        sources={
            "undead": PATHS["type"],
            "hit_dice": PATHS["formula"] if is_npc else "classes",
            "save_modifier": "system.abilities.wis",
            "advantage": "features",
            "disadvantage": PATHS["mode"],
            "immune": "features",
            "level": "classes",
            "proficiency": PATHS["prof"],
            "wisdom_modifier": PATHS["wis"],
            "holy_symbol": "items",
        },
    )


def _slug(name: Value) -> str:
    """Without a bracketed remark, as in "Legendary Resistance (3/Day)"."""
    return "-".join(re.findall(r"\w+", text(name).lower().partition("(")[0]))


def _identifier(item: Values) -> str:
    return text(item.get("id")).lower() or _slug(item.get("name"))


def _trait(item: Values) -> Trait | None:
    return TRAITS.get(_identifier(item)) or TRAITS.get(_slug(item.get("name")))


def _is_holy_symbol(item: Values) -> bool:
    named = "holy symbol" in text(item.get("name")).lower()
    return item.get("type") in GEAR and (named or _identifier(item) in HOLY_SYMBOLS)


def _is_undead(values: Values, items: list[dict[str, Value]]) -> bool:
    # An exported character has its type only on its race.
    race = next((item for item in items if item.get("type") == "race"), {})
    kind = text(values.get("type") or race.get("kind")).lower()
    if kind == "custom":
        kind = text(values.get("custom_type")).lower()
    return bool(re.search(r"(?<!not )(?<!non )(?<!non-)\bundead\b", kind))


def _hit_dice(values: Values, levels: int, is_npc: bool) -> HitDice | None:
    # A bare number in the formula is hit points, not dice.
    dice = re.findall(r"\b(\d*)d\d", text(values.get("formula")).lower()) if is_npc else []
    count = sum(int(each or 1) for each in dice) + levels
    return hit_dice(count) if count else None


def _wisdom_save(values: Values, settings: Values, modifier: int, proficiency: int) -> Save | None:
    """Built from its parts, as dnd5e rolls it: the sheet's own total drops any bonus that has a die in it."""
    modifier += int(proficiency * (number(values.get("proficient"), limit=10) or 0))
    immunities = values.get("immune_to")
    tireless = isinstance(immunities, list) and "exhaustion" in immunities
    if settings.get("rulesVersion") == "modern" and not tireless:
        modifier -= 2 * (whole(values.get("exhaustion")) or 0)
    # 6.x may still answer at the old path, with the same bonus.
    formulas = [
        text(values.get(f"{kind}_6")) or text(values.get(f"{kind}_5")) for kind in ("wis_bonus", "all_bonus")
    ]
    try:
        bonus = parse_bonus(str(modifier), *formulas)
    except ValueError:
        return None

    def both(key: str) -> list[int]:
        return [found for name in (key, f"all_{key}") if (found := whole(values.get(name), limit=20))]

    return Save(
        bonus,
        advantage=1 in both("mode"),
        disadvantage=-1 in both("mode"),
        floor=max(both("min"), default=1),
        ceiling=min(both("max"), default=20),
    )


def _legendary_uses(values: Values) -> int:
    left = whole(values.get("legres"))
    if left is None:
        left = (whole(values.get("legres_max")) or 0) - (whole(values.get("legres_spent")) or 0)
    return max(left, 0)


SYSTEM = System(
    ids=("dnd5e",),
    wanted=Wanted(
        values=PATHS,
        formulas=FORMULAS,
        item_types=("class", "race", "feat", *GEAR),
        item_values={"id": "system.identifier", "levels": "system.levels", "kind": "system.type.value"},
        settings=("rulesVersion",),
    ),
    read=read,
    signature="system.attributes.hp",
    hint=Hint(
        class_path="classes.cleric.identifier",
        cleric_words=("cleric",),
        features=(
            Feature("channel-divinity-turn-undead"),
            Feature("channel-divinity-cleric", ("aOptL5pMaj3WtR8S", "Turn Undead")),
            Feature("sear-undead"),
        ),
    ),
    hit_points=PATHS["hp"],
    temporary_hit_points="system.attributes.hp.temp",
    legendary_spent=PATHS["legres_spent"],
)
