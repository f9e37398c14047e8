"""Dolmenwood, system versions 1 and 2."""

from collections.abc import Mapping
from dataclasses import replace

from turn_undead.rules.facts import Facts, Source
from turn_undead.rules.limits import MAX_SPEED
from turn_undead.systems.features import KEYWORDS, basic_facts, has_item, with_features
from turn_undead.systems.sheet import (
    Sheet,
    Value,
    hit_dice,
    level,
    number,
    of_type,
    text,
    whole,
)
from turn_undead.systems.system import System, Turners, Wanted

PATHS = {
    "kind": "system.monsterType",
    "level": "system.level",
    "hp": "system.hp.value",
    "max_hp": "system.hp.max",
    "speed": "system.speed",
    "final_speed": "system.final.speed",
    "fly": "system.movement.fly",
    "wis": "system.abilities.wisdom.mod",
}
TURNING_CLASSES = ("cleric", "friar")
MAX_ABILITIES = 20
ABILITY_TEXTS = tuple(
    f"system.specialAbilities.{index}.{part}"
    for index in range(MAX_ABILITIES)
    for part in ("name", "description")
)
"""A creature's special abilities are a list on its sheet, and not items."""


def read(sheet: Sheet, settings: Mapping[str, Value]) -> Facts:
    values = sheet.get("values", {})
    classes = {text(item.get("id")) for item in of_type(sheet, "Class")}
    facts = replace(
        basic_facts(sheet),
        character=sheet.get("type") == "Adventurer",
        undead=values.get("kind") == "undead",
        hit_dice=hit_dice(values.get("level")),
        speed=_speed(values),
        level=level(values.get("level")) if classes.intersection(TURNING_CLASSES) else None,
        abilities={"wisdom": whole(values.get("wis"))},
        holy_symbol=has_item(sheet.get("items", []), "holy_symbol"),
        sources={
            "undead": Source("sheet", PATHS["kind"]),
            "hit_dice": Source("sheet", PATHS["level"]),
            "speed": Source("sheet", PATHS["speed"]),
            "level": Source("classes", PATHS["level"]),
            "wisdom_modifier": Source("abilities", PATHS["wis"]),
        },
    )
    return with_features(facts, sheet, [])


def _speed(values: Mapping[str, Value]) -> float | None:
    """The best of walking and flying. A live sheet's final speed has its adjustments in it."""
    walking = number(values.get("final_speed", values.get("speed")), MAX_SPEED)
    flying = number(values.get("fly"), MAX_SPEED)
    return max(walking or 0, flying) if flying else walking


SYSTEM = System(
    ids=("dolmenwood",),
    wanted=Wanted(
        values=PATHS,
        items={"Class": {"id": "system.classId"}, "Item": {}, "Treasure": {}},
        descriptions=dict.fromkeys(("Item", "Treasure"), "system.description"),
        biography=("system.description", *ABILITY_TEXTS),
        keywords=KEYWORDS,
    ),
    read=read,
    signature=("system.saves.doom", "system.saves.hold"),
    rule_sets=("dolmenwood", "potency", "bx", "save"),
    book_rules=("dolmenwood",),
    turners=Turners(items={"Class": TURNING_CLASSES}),
    hit_points=PATHS["hp"],
    expected_paths=(PATHS["hp"],),
)
