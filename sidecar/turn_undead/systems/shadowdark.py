"""Shadowdark RPG, system version 4."""

from collections.abc import Mapping

from turn_undead import words
from turn_undead.rules.dice import Save
from turn_undead.rules.facts import Facts, Source, Uses
from turn_undead.systems.features import KEYWORDS, OF_TURNING, read_features, words_for
from turn_undead.systems.formula import parse_bonus
from turn_undead.systems.sheet import (
    Item,
    Sheet,
    Value,
    hit_dice,
    hit_points,
    is_conditional,
    is_corpse,
    level,
    text,
    whole,
)
from turn_undead.systems.system import System, Turners, Wanted
from turn_undead.systems.undead_signs import Sign, classic_named, monster_sign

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
"""The id of the class in the system's compendium."""
FEET = {"none": 0, "close": 5, "near": 30, "doubleNear": 60, "tripleNear": 90, "far": 90}
TURN_UNDEAD = tuple(words.spellings("items", "turn_undead"))


def read(sheet: Sheet, settings: Mapping[str, Value]) -> Facts:
    name, values, items = sheet.get("name", ""), sheet.get("values", {}), sheet.get("items", [])
    is_player, kind = sheet.get("type") == "Player", classic_named(name)
    abilities = [item for item in items if item.get("type") == "NPC Feature"]
    features = read_features(abilities, name)
    sign = Sign(False, "actor_type") if is_player else monster_sign(sheet, abilities)

    powers = [
        item for item in items if words.mentions(text(item.get("name")), "items", "turn_undead")
    ]
    spell = next((item for item in powers if item.get("type") == "Spell"), None)
    is_priest = bool(spell) or (
        is_player and (bool(powers) or text(values.get("class")).endswith(PRIEST))
    )
    wisdom, score = whole(values.get("wis")), whole(values.get("wis_score"))
    if wisdom is None and score is not None:
        wisdom = max(-4, min((score - 10) // 2, 4))
    changes = sheet.get("changes", [])
    check = _roll(changes, "system.roll.stat", "cha")
    return Facts(
        name=name,
        character=is_player,
        undead=sign.undead,
        presumed_living=sign.presumed,
        kind=kind,
        words=words_for(name, kind),
        dead=is_corpse(values.get("hp"), values.get("max_hp")),
        hit_dice=hit_dice(values.get("level")),
        hit_points=hit_points(values.get("hp")),
        speed=FEET.get(text(values.get("move"))),
        charisma_check=check and check.plus(whole(values.get("cha")) or 0),
        traits=features.traits & OF_TURNING,
        kin=features.kin,
        level=level(values.get("level")) if is_priest else None,
        wisdom_modifier=wisdom,
        casting=_roll(changes, "system.roll.spell", "turn-undead"),
        holy_symbol=any(
            words.mentions(text(item.get("name")), "items", "holy_symbol") for item in items
        ),
        resources={
            "spell": Uses(int(not spell.get("lost")), "system.lost", None, text(spell.get("_id")))
        }
        if spell
        else {},
        sources={
            "undead": Source(sign.source),
            "hit_dice": Source("sheet", PATHS["level"]),
            "save_modifier": Source("abilities", PATHS["cha"]),
            "speed": Source("sheet", PATHS["move"]),
            "immune": Source("features"),
            "level": Source("classes", PATHS["level"]),
            "wisdom_modifier": Source("abilities", PATHS["wis_score"]),
            "holy_symbol": Source("items"),
        },
    )


def _roll(changes: list[Item], prefix: str, which: str) -> Save | None:
    """The system looks bonuses and advantage up in the active effects when it rolls. None if one is unreadable."""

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
            "NPC Feature": {},
            "Talent": {},
            "Basic": {},
            "Spell": {"_id": "_id", "lost": "system.lost"},
        },
        descriptions={"NPC Feature": "system.description"},
        biography="system.notes",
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
    hit_points=PATHS["hp"],
)
