"""ARS, the game system for OSRIC and AD&D. Its paths are known from a fork and from modules."""

import re
from collections.abc import Mapping
from dataclasses import replace

from turn_undead import words
from turn_undead.rules.facts import Facts, Source
from turn_undead.systems.features import KEYWORDS, basic_facts, has_item, with_features
from turn_undead.systems.sheet import (
    Sheet,
    Value,
    figures,
    hit_dice,
    level,
    levels_of,
    of_type,
    text,
)
from turn_undead.systems.speeds import best_speed
from turn_undead.systems.system import COUNT, System, Turners, Wanted
from turn_undead.systems.undead_signs import Sign, denies, monster_sign

POSSESSIONS = ("ability", "item", "weapon", "armor", "potion")
PATHS = {
    "type": "system.details.type",
    "hd": "system.hitdice",
    "hp": "system.attributes.hp.value",
    "max_hp": "system.attributes.hp.max",
    "move": "system.movement",
    "identified": "system.attributes.identified",
}
PALADIN_LAG = 2
FASTEST_RATE = 48
"""A bare number up to this is a movement rate, which counts tens of feet."""


def read(sheet: Sheet, settings: Mapping[str, Value]) -> Facts:
    values = sheet.get("values", {})
    is_character = sheet.get("type") == "character"
    sign = _sign(sheet)
    cleric = _levels_as(sheet, "cleric")
    paladin = _levels_as(sheet, "paladin")
    highest = max(map(levels_of, of_type(sheet, "class")), default=0)
    basics = basic_facts(sheet)
    is_incorporeal = words.mentions(text(values.get("type")), "items", "incorporeal")
    facts = replace(
        basics,
        incorporeal=basics.incorporeal or is_incorporeal,
        character=is_character,
        unidentified=not is_character and not values.get("identified"),
        undead=sign.undead,
        presumed_living=sign.presumed,
        hit_dice=hit_dice(highest if is_character and highest else values.get("hd")),
        speed=_speed(values.get("move")),
        level=level(max(cleric, paladin - PALADIN_LAG)),
        cleric_levels=cleric,
        paladin_levels=paladin,
        holy_symbol=has_item(of_type(sheet, "item"), "holy_symbol"),
        sources={
            "undead": Source(sign.source),
            "hit_dice": Source("sheet", PATHS["hd"]),
            "speed": Source("sheet", PATHS["move"]),
            "level": Source("classes"),
        },
    )
    return with_features(facts, sheet, of_type(sheet, "ability"))


def _sign(sheet: Sheet) -> Sign:
    types = text(sheet.get("values", {}).get("type"))
    if words.mentions(types, "prose", "undead"):
        return Sign(not denies(types), "creature_type")
    if sheet.get("type") != "npc":
        return Sign(False, "actor_type")
    sign = monster_sign(sheet, of_type(sheet, "ability"))
    if not types:
        return sign
    # The type is free text, so one that leaves out "undead" cannot outweigh other signs.
    has_other_signs = sign.undead is not False and sign.source != "silence"
    return Sign(None, sign.source) if has_other_signs else Sign(False, "creature_type", True)


def _levels_as(sheet: Sheet, calling: str) -> int:
    active = (item for item in of_type(sheet, "class") if item.get("active"))
    named = (item for item in active if words.mentions(text(item.get("name")), "classes", calling))
    return max(map(levels_of, named), default=0)


def _speed(written: Value) -> float | None:
    speed = best_speed(written)
    is_in_feet = re.search(r"ft|feet|'|[0-9] ?m\b", figures(written).lower())
    return 10 * speed if speed and speed <= FASTEST_RATE and not is_in_feet else speed


SYSTEM = System(
    ids=("ars",),
    wanted=Wanted(
        values=PATHS,
        items={
            "class": {"active": "system.active", "levels": f"system.advancement{COUNT}"},
            **{kind: {} for kind in POSSESSIONS},
        },
        descriptions=dict.fromkeys(POSSESSIONS, "system.description"),
        biography=("system.details.biography",),
        keywords=KEYWORDS,
        settings=("systemVariant",),
    ),
    read=read,
    signature=("system.attributes.thaco", "system.saves.paralyzation"),
    rule_sets=("osric", "adnd-2e", "potency", "save"),
    book_rules=("osric", "adnd-2e"),
    editions={"0": "osric", "1": "osric", "2": "adnd-2e"},
    turners=Turners(items={"class": tuple(words.spellings("classes", "cleric", "paladin"))}),
    hit_points=PATHS["hp"],
    # ARS gives experience only for a creature that reaches 0 hit points before it is Dead.
    dead_marker="last",
    expected_paths=(PATHS["hp"], PATHS["hd"], PATHS["type"]),
)
