"""D35E, the game system for the d20 System Reference Document 3.5."""

import re
from collections.abc import Mapping
from dataclasses import replace

from turn_undead import words
from turn_undead.rules.facts import Alignment, Facts, Source, Uses
from turn_undead.rules.limits import MAX_SPEED
from turn_undead.systems import d35e_gear
from turn_undead.systems.features import KEYWORDS, basic_facts, has_item, with_features
from turn_undead.systems.sheet import (
    Item,
    Sheet,
    Value,
    hit_dice,
    level,
    number,
    of_type,
    text,
    whole,
)
from turn_undead.systems.speeds import fastest
from turn_undead.systems.system import Feature, System, Turners, Wanted

PATHS = {
    "type": "system.attributes.creatureType",
    "subtypes": "system.details.type",
    "hd": "system.attributes.hd.total",
    "hp": "system.attributes.hp.value",
    "max_hp": "system.attributes.hp.max",
    "land": "system.attributes.speed.land.total",
    "fly": "system.attributes.speed.fly.total",
    "incorporeal": "system.traits.incorporeal",
    "level": "system.attributes.turnUndeadHdTotal",
    "uses": "system.attributes.turnUndeadUses",
    "most_uses": "system.attributes.turnUndeadUsesTotal",
    "cha": "system.abilities.cha.mod",
    "cha_checks": "system.abilities.cha.checkMod",
    "wis": "system.abilities.wis.mod",
    "religion": "system.skills.kre.rank",
    "alignment": "system.details.alignment",
    "alignment_mode": "system.details.alignmentMode",  # from 3.0
    "alignment_axis": "system.details.actualAlignmentAxes.goodEvil",
}
GEAR = ("loot", "equipment", "weapon", "consumable")
EFFECTS = ("buff", "aura")
CHANGES = {"changes": "system.changes"}
WORN = {"equipped": "system.equipped", "melded": "system.melded"}
FEATURE = "cleric-turn-undead"
"""The id of Turn/Rebuke Undead, an item that keeps a second count of the day's uses."""
FEATURE_USES = "system.uses.value"
DEAD_AT = -10
"""A character between this and 0 hit points is only dying."""
_INITIALS: dict[str, Alignment] = {"g": "good", "n": "neutral", "e": "evil"}


def read(sheet: Sheet, settings: Mapping[str, Value]) -> Facts:
    values = sheet.get("values", {})
    creature_type = text(values.get("type"))
    boosts = d35e_gear.boosts_of(values, sheet.get("items", []))
    basics = basic_facts(sheet)
    facts = replace(
        basics,
        character=sheet.get("type") == "character",
        undead=words.mentions(creature_type, "prose", "undead") if creature_type else None,
        hit_dice=hit_dice(values.get("hd")) if values.get("hd") else None,
        speed=fastest(number(values.get(key), MAX_SPEED) for key in ("land", "fly")),
        incorporeal=basics.incorporeal or _is_incorporeal(sheet),
        abilities={"charisma": whole(values.get("cha")), "wisdom": whole(values.get("wis"))},
        alignment=_alignment(values),
        level=level(sum(each.amount for each in boosts if each.adds_to == "class")),
        boosts=tuple(boosts),
        holy_symbol=has_item(of_type(sheet, *GEAR), "holy_symbol"),
        sources={
            "undead": Source("creature_type", PATHS["type"]),
            "hit_dice": Source("sheet", PATHS["hd"]),
            "speed": Source("sheet", "system.attributes.speed"),
            "level": Source("classes", PATHS["level"]),
            "wisdom_modifier": Source("abilities", PATHS["wis"]),
            "charisma_modifier": Source("abilities", PATHS["cha"]),
        },
    )
    if most := whole(values.get("most_uses")):
        left = max(whole(values.get("uses")) or 0, 0)
        uses = Uses(left, PATHS["uses"], -1, most=most, copies=_other_counts(sheet))
        facts = replace(facts, resources={"turnings": uses})
    had = [item for item in sheet.get("items", []) if not _is_put_away(item)]
    return with_features(facts, sheet | {"items": had}, of_type(sheet, "feat"))


def _is_put_away(item: Item) -> bool:
    """Gear that is not worn, or an effect that is off, gives nothing and so is not named."""
    return item.get("type") in ("equipment", "weapon", *EFFECTS) and not d35e_gear.is_in_use(item)


def _other_counts(sheet: Sheet) -> tuple[tuple[str, str], ...]:
    features = (item for item in of_type(sheet, "attack") if item.get("id") == FEATURE)
    return tuple((text(item.get("_id")), FEATURE_USES) for item in features)


def _is_incorporeal(sheet: Sheet) -> bool:
    """The tick is often missing where the subtypes or an attack say so, so it only ever adds."""
    values = sheet.get("values", {})
    has_the_subtype = words.mentions(text(values.get("subtypes")), "items", "incorporeal")
    has_the_attack = has_item(of_type(sheet, "attack"), "incorporeal")
    return values.get("incorporeal") is True or has_the_subtype or has_the_attack


def _alignment(values: Mapping[str, Value]) -> Alignment | None:
    if values.get("alignment_mode") == "axes":
        return _INITIALS.get(text(values.get("alignment_axis")).lower()[:1])
    written = words.fold(text(values.get("alignment")))
    if re.fullmatch("[lnct]?[gne]", written):
        return _INITIALS[written[-1]]
    said = [each for each in _INITIALS.values() if words.mentions(written, "prose", each)]
    sides = [each for each in said if each != "neutral"] or said
    is_plain = len(sides) == 1 and not words.mentions(written, "prose", "denial")
    return sides[0] if is_plain else None


SYSTEM = System(
    ids=("D35E",),
    wanted=Wanted(
        values=PATHS,
        items={
            "class": {"levels": "system.levels", "formula": "system.turnUndeadLevelFormula"},
            "feat": CHANGES,
            "attack": {"_id": "_id", "id": "system.uniqueId"},
            **dict.fromkeys(GEAR, CHANGES | WORN),
            **dict.fromkeys(EFFECTS, CHANGES | {"active": "system.active"}),
        },
        descriptions=dict.fromkeys(("feat", *GEAR, *EFFECTS), "system.description.value"),
        biography=("system.details.biography", "system.details.notes"),
        keywords=KEYWORDS,
    ),
    read=read,
    signature=(PATHS["level"],),
    rule_sets=("d20", "save", "potency"),
    book_rules=("d20",),
    turners=Turners(
        items={"class": (*words.spellings("classes", "cleric", "paladin"), "blackguard")},
        level_path=PATHS["level"],
    ),
    hit_points=PATHS["hp"],
    features=(Feature(FEATURE),),
    uses_paths=(PATHS["uses"], FEATURE_USES),
    expected_paths=(PATHS["hp"], PATHS["hd"], PATHS["uses"]),
    characters_die_at=DEAD_AT,
    # D35E deletes a Dead status whose box is not ticked.
    dead_tick="system.attributes.conditions.dead",
    opportunity_attacks=True,
    # Before this, D35E deletes every effect that it does not know.
    oldest_version=(3, 1),
)
