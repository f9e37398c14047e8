"""Shadowdark RPG, system version 4."""

from collections.abc import Mapping
from dataclasses import replace

from turn_undead import words
from turn_undead.rules.dice import Save
from turn_undead.rules.facts import Facts, Source, Uses
from turn_undead.systems.features import KEYWORDS, basic_facts, has_item, with_features
from turn_undead.systems.formula import parse_bonus
from turn_undead.systems.sheet import (
    Item,
    Sheet,
    Value,
    hit_dice,
    is_conditional,
    level,
    of_type,
    text,
    whole,
)
from turn_undead.systems.system import Feature, System, Turners, Wanted
from turn_undead.systems.undead_signs import Sign, monster_sign

POSSESSIONS = ("NPC Feature", "Talent", "Basic", "Weapon", "Armor")
PATHS = {
    "level": "system.level.value",
    "hp": "system.attributes.hp.value",
    "max_hp": "system.attributes.hp.max",
    "cha": "system.abilities.cha.mod",
    "wis": "system.abilities.wis.mod",
    "wis_score": "system.abilities.wis.value",  # an exported priest has no modifier
    "move": "system.move",
    "class": "system.class",
}
PRIEST = "oZWzXx1WRLg286zD"
"""The id of the Priest class in the system's compendium."""
FEET = {"none": 0, "close": 5, "near": 30, "doubleNear": 60, "tripleNear": 90, "far": 90}
TURN_UNDEAD = tuple(words.spellings("items", "turn_undead"))


def read(sheet: Sheet, settings: Mapping[str, Value]) -> Facts:
    values = sheet.get("values", {})
    changes = sheet.get("changes", [])
    is_player = sheet.get("type") == "Player"
    abilities = of_type(sheet, "NPC Feature")
    sign = Sign(False, "actor_type") if is_player else monster_sign(sheet, abilities)
    spells = [item for item in of_type(sheet, "Spell") if has_item([item], "turn_undead")]
    has_the_talent = has_item(sheet.get("items", []), "turn_undead")
    has_the_class = text(values.get("class")).endswith(PRIEST)
    is_priest = bool(spells) or (is_player and (has_the_talent or has_the_class))
    check = _roll(changes, "system.roll.stat", "cha")
    facts = replace(
        basic_facts(sheet),
        character=is_player,
        undead=sign.undead,
        presumed_living=sign.presumed,
        hit_dice=hit_dice(values.get("level")),
        speed=FEET.get(text(values.get("move"))),
        saves={"charisma": check and check.plus(whole(values.get("cha")) or 0)},
        level=level(values.get("level")) if is_priest else None,
        abilities={"wisdom": _wisdom(values)},
        casting=_roll(changes, "system.roll.spell", "turn-undead"),
        holy_symbol=has_item(sheet.get("items", []), "holy_symbol"),
        resources={"spell": _uses_of(spells[0])} if spells else {},
        sources={
            "undead": Source(sign.source),
            "hit_dice": Source("sheet", PATHS["level"]),
            "save_modifier": Source("abilities", PATHS["cha"]),
            "speed": Source("sheet", PATHS["move"]),
            "level": Source("classes", PATHS["level"]),
            "wisdom_modifier": Source("abilities", PATHS["wis_score"]),
        },
    )
    return with_features(facts, sheet, abilities)


def _wisdom(values: Mapping[str, Value]) -> int | None:
    modifier = whole(values.get("wis"))
    score = whole(values.get("wis_score"))
    if modifier is None and score is not None:
        return max(-4, min((score - 10) // 2, 4))
    return modifier


def _uses_of(spell: Item) -> Uses:
    return Uses(0 if spell.get("lost") else 1, "system.lost", None, text(spell.get("_id")))


def _roll(changes: list[Item], prefix: str, which: str) -> Save | None:
    """A d20 roll with the bonuses that active effects give it. None if one is unreadable."""

    def values(part: str) -> list[str]:
        keys = (f"{prefix}.{part}", f"{prefix}.{part}.all", f"{prefix}.{part}.{which}")
        return [
            text(each.get("value"))
            for each in changes
            if each.get("key") in keys and not is_conditional(each)
        ]

    edge = sum(whole(value) or 0 for value in values("advantage"))
    try:
        return Save(parse_bonus(*values("bonus")), advantage=edge > 0, disadvantage=edge < 0)
    except ValueError:
        return None


SYSTEM = System(
    ids=("shadowdark",),
    wanted=Wanted(
        values=PATHS,
        items={
            **{kind: {} for kind in POSSESSIONS},
            "Spell": {"_id": "_id", "lost": "system.lost"},
        },
        descriptions=dict.fromkeys(POSSESSIONS, "system.description"),
        biography=("system.notes",),
        keywords=KEYWORDS,
        changes=("system.roll.spell.", "system.roll.stat."),
        effect_values={"effect_conditions": "flags.shadowdark.situational"},
    ),
    read=read,
    signature=(
        "system.attributes.hp",
        "system.level.value",
        "system.abilities.cha",
        "system.alignment",
    ),
    rule_sets=("shadowdark", "potency", "bx", "save"),
    book_rules=("shadowdark",),
    turners=Turners(
        PATHS["class"], (PRIEST.lower(),), {"Spell": TURN_UNDEAD, "Talent": TURN_UNDEAD}
    ),
    features=(Feature(spells=TURN_UNDEAD),),
    hit_points=PATHS["hp"],
    uses_paths=("system.lost",),
    # Shadowdark floats a change of hit points even over a hidden token, unless it is Dead.
    dead_marker="first",
    expected_paths=(PATHS["hp"],),
)
