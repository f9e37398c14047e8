"""What Old-School Essentials and Basic Fantasy share: free-text classes, and no undead field."""

from dataclasses import replace

from turn_undead import words
from turn_undead.rules.facts import Facts, Source
from turn_undead.rules.hit_dice import HitDice
from turn_undead.systems.features import basic_facts, has_item, with_features
from turn_undead.systems.sheet import Sheet, hit_dice, level, text, whole
from turn_undead.systems.system import Wanted
from turn_undead.systems.undead_signs import Sign, monster_sign

ABILITY_TYPES = ("ability", "feature")
_WISDOM_STEPS = (4, 6, 9, 13, 16, 18)


def read(sheet: Sheet, wanted: Wanted, monster_dice: HitDice | None, speed: float | None) -> Facts:
    """The facts of an old-school sheet, given what its own game system made of dice and speed.

    `wanted` must name `hd`, `hp`, `max_hp`, `asterisks`, `class`, `level`, `wis` and `move`.
    """
    facts = basic_facts(sheet)
    values = sheet.get("values", {})
    items = sheet.get("items", [])
    abilities = [item for item in items if item.get("type") in ABILITY_TYPES]
    is_monster = sheet.get("type") == "monster"
    sign = monster_sign(sheet, abilities) if is_monster else Sign(False, "actor_type")
    dice = monster_dice if is_monster else hit_dice(values.get("level"))
    if dice and is_monster and _has_an_asterisk(facts, sheet):
        dice = dice._replace(starred=True)

    is_cleric = words.mentions(text(values.get("class")), "classes", "cleric")
    wisdom = whole(values.get("wis"))
    facts = replace(
        facts,
        character=sheet.get("type") == "character",
        undead=sign.undead,
        presumed_living=sign.presumed,
        hit_dice=dice,
        speed=speed,
        level=level(values.get("level")) if is_cleric else None,
        abilities={"wisdom": sum(wisdom >= step for step in _WISDOM_STEPS) - 3 if wisdom else None},
        holy_symbol=has_item(items, "holy_symbol"),
        sources={
            "undead": Source(sign.source),
            "hit_dice": Source("sheet", wanted.values["hd" if is_monster else "level"]),
            "speed": Source("sheet", wanted.values["move"]),
            "level": Source("classes", wanted.values["level"]),
            "wisdom_modifier": Source("abilities", wanted.values["wis"]),
        },
    )
    return with_features(facts, sheet, abilities)


def _has_an_asterisk(facts: Facts, sheet: Sheet) -> bool:
    """Stock ghouls are printed as 2*, but not every sheet has kept the asterisk."""
    asterisks = sheet.get("values", {}).get("asterisks")
    names = [text(item.get("name")).lower() for item in sheet.get("items", [])]
    paralyses = facts.kind in ("ghoul", "ghast") or "paralysis" in names
    return bool(whole(asterisks)) or "*" in text(asterisks) or paralyses
