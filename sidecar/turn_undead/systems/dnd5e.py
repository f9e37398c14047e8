"""Dungeons & Dragons Fifth Edition: 2014 and 2024 data, system versions 5 and 6."""

import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from turn_undead import words
from turn_undead.rules.boosts import ON_THE_SHEET, Boost
from turn_undead.rules.catalogue import DEFAULT_POWER, SHEET_POWER
from turn_undead.rules.dice import Bonus, Save
from turn_undead.rules.facts import Facts, Radiant, Source
from turn_undead.rules.fleeing.grid import FEET_PER_METRE
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.limits import MAX_SPEED
from turn_undead.systems import dnd5e_saves, dnd5e_uses
from turn_undead.systems.dnd5e_uses import CHANNEL_DIVINITY, TURN_THE_UNHOLY, TURN_UNDEAD
from turn_undead.systems.features import KEYWORDS, basic_facts, has_item, with_features
from turn_undead.systems.formula import flat_value
from turn_undead.systems.sheet import (
    Item,
    Sheet,
    Value,
    figures,
    hit_dice,
    hit_points,
    levels_of,
    listed,
    number,
    of_type,
    text,
    whole,
)
from turn_undead.systems.speeds import fastest
from turn_undead.systems.system import Feature, System, Turners, Wanted
from turn_undead.systems.undead_signs import denies

Values = Mapping[str, Value]

PATHS = {
    **dnd5e_saves.PATHS,
    **dnd5e_uses.PATHS,
    "type": "system.details.type.value",
    "type_as_text": "system.details.type",  # the older layout
    "custom_type": "system.details.type.custom",
    "cr": "system.details.cr",
    "hp": "system.attributes.hp.value",
    "max_hp": "system.attributes.hp.max",
    "temp_hp": "system.attributes.hp.temp",
    "formula": "system.attributes.hp.formula",
    "wis": "system.abilities.wis.value",
    "cha": "system.abilities.cha.value",
    "prof": "system.attributes.prof",  # live actors only
    "walk": "system.attributes.movement.walk",
    "fly": "system.attributes.movement.fly",
    "walk_6": "system.attributes.movement.speeds.walk",
    "fly_6": "system.attributes.movement.speeds.fly",
    "speed_units": "system.attributes.movement.units",
    "resistant": "system.traits.dr.value",
    "vulnerable": "system.traits.dv.value",
    "immune": "system.traits.di.value",
    "source": "_stats.compendiumSource",
}
FORMULAS = dnd5e_saves.FORMULAS | {"spell_dc": "system.bonuses.spell.dc"}
GEAR = ("loot", "equipment", "consumable", "tool", "weapon")
IDENTIFIER = {"id": "system.identifier"}
HOLY_SYMBOLS = {"holy-symbol", "holy-symbol-varies", "amulet", "emblem", "reliquary"}
LIVING_TYPES = """
    aberration beast celestial construct dragon elemental fey fiend giant humanoid
    monstrosity ooze plant
    animal dwarf elf gnome goblin goblinoid halfling human lycanthrope machine orc
"""
TURN_UNDEAD_ACTIVITY = (
    *("aoptl5pmaj3wtr8s", "rprxorxdfohbrerz", "sear undead"),
    *words.spellings("items", "turn_undead"),
)
"""The activity's ids in the 2024 compendium, without and with Sear Undead, and its names."""
UNHOLY_NAMES = tuple(words.spellings("items", "turn_the_unholy"))
# An actor has no identifier, but a renamed ghoul still knows its compendium entry.
GHOUL_ENTRIES = (".OBujQLLPSmlJiZnL", ".mmGhoul000000000")
RADIANT: tuple[Radiant, ...] = ("resistant", "vulnerable", "immune")


def read(sheet: Sheet, settings: Values) -> Facts:
    values = sheet.get("values", {})
    is_a_stock_ghoul = text(values.get("source")).endswith(GHOUL_ENTRIES)
    facts = basic_facts(sheet, "ghoul" if is_a_stock_ghoul else None)
    facts = _as_a_creature(_as_a_cleric(facts, sheet), sheet, settings)
    facts = replace(facts, sources=_sources(sheet))
    return with_features(facts, sheet, of_type(sheet, "feat"), only_of_turning=False)


def _as_a_cleric(facts: Facts, sheet: Sheet) -> Facts:
    values = sheet.get("values", {})
    feats = of_type(sheet, "feat")
    # dnd5e does not count a bonus to a DC that has dice in it.
    boosts = [Boost("spell_dc", flat_value(text(values.get("spell_dc"))), ON_THE_SHEET)]
    if any(_is(item, TURN_THE_UNHOLY, "turn_the_unholy") for item in feats):
        boosts.append(Boost("power", source=ON_THE_SHEET, powers=(SHEET_POWER,)))
    return replace(
        facts,
        character=sheet.get("type") == "character",
        level=sum(map(levels_of, filter(_is_cleric, of_type(sheet, "class")))) or None,
        proficiency=_proficiency(sheet),
        abilities={
            "wisdom": _modifier(values.get("wis")),
            "charisma": _modifier(values.get("cha")),
        },
        boosts=tuple(boosts),
        holy_symbol=any(_is(item, HOLY_SYMBOLS, "holy_symbol") for item in of_type(sheet, *GEAR)),
        resources=dnd5e_uses.channel_divinity(sheet),
    )


def _as_a_creature(facts: Facts, sheet: Sheet, settings: Values) -> Facts:
    values = sheet.get("values", {})
    is_npc = sheet.get("type") == "npc"
    creature_type = _creature_type(values, of_type(sheet, "race"))
    undead = _is_undead(creature_type) if creature_type or is_npc else False
    dice = _hit_dice(values, _levels(sheet), is_npc)
    # Spells such as Unseen Servant are actors with one hit point, no hit dice and no real type.
    is_a_spell = undead is None and dice is None and values.get("max_hp") == 1
    legendary = dnd5e_uses.legendary(values)
    wisdom = facts.modifier("wisdom") or 0
    return replace(
        facts,
        undead=False if is_a_spell else undead,
        presumed_living=is_a_spell,
        fiend=words.mentions(creature_type, "prose", "fiend"),
        hit_dice=dice,
        challenge=_challenge(values.get("cr")),
        temporary_hit_points=hit_points(values.get("temp_hp")) or 0,
        radiant=frozenset(each for each in RADIANT if _covers_radiant(values.get(each))),
        condition_immunities=frozenset(listed(values.get("immune_to"))),
        speed=_speed(values),
        saves={
            "wisdom": dnd5e_saves.wisdom_save(sheet, settings, wisdom, facts.proficiency or 0),
            "charisma": Save(Bonus(facts.modifier("charisma") or 0)),
        },
        traits=frozenset(["legendary_resistance"] if legendary else []),
        legendary=legendary,
    )


def _sources(sheet: Sheet) -> dict[str, Source]:
    is_npc = sheet.get("type") == "npc"
    return {
        "undead": Source("creature_type", PATHS["type"]),
        "hit_dice": Source("hit_point_formula", PATHS["formula"]) if is_npc else Source("classes"),
        "challenge": Source("sheet", PATHS["cr"]),
        "speed": Source("sheet", "system.attributes.movement"),
        "save_modifier": Source("abilities", "system.abilities.wis"),
        "disadvantage": Source("sheet", PATHS["mode"]),
        "level": Source("classes"),
        "proficiency": Source("sheet", PATHS["prof"]),
        "wisdom_modifier": Source("abilities", PATHS["wis"]),
        "charisma_modifier": Source("abilities", PATHS["cha"]),
    }


def _levels(sheet: Sheet) -> int:
    return sum(map(levels_of, of_type(sheet, "class")))


def _proficiency(sheet: Sheet) -> int | None:
    values = sheet.get("values", {})
    is_unrated = sheet.get("type") == "npc" and "cr" not in values
    if "prof" in values or is_unrated:
        return whole(values.get("prof"))
    rank = max(_challenge(values.get("cr")) or 0, _levels(sheet), 1)
    return int(rank + 7) // 4


def _covers_radiant(damage_types: Value) -> bool:
    return bool({"radiant", "ALL"} & set(listed(damage_types)))


def _is(item: Item, identifiers: set[str] | tuple[str, ...], name: str) -> bool:
    return dnd5e_uses.identifier(item) in identifiers or has_item([item], name)


def _is_cleric(item: Item) -> bool:
    return any(words.mentions(text(item.get(key)), "classes", "cleric") for key in ("id", "name"))


def _modifier(score: Value) -> int | None:
    known = whole(score)
    return None if known is None else (known - 10) // 2


def _challenge(value: Value) -> Fraction | None:
    rating = number(value, limit=1000)
    return None if rating is None or rating < 0 else Fraction(rating).limit_denominator(8)


def _creature_type(values: Values, races: list[Item]) -> str:
    # An exported character has its type only on its race.
    race = next(iter(races), {})
    kind = text(values.get("type") or values.get("type_as_text") or race.get("kind"))
    return text(values.get("custom_type")) if kind.lower() in ("custom", "") else kind


def _is_undead(creature_type: str) -> bool | None:
    """Whether a creature type is undead. None for a blank or made-up one, such as "spirit"."""
    if words.mentions(creature_type, "prose", "undead"):
        return not denies(creature_type)
    singulars = re.findall(r"[a-z]+?(?=s?\b)", creature_type.lower())
    return False if set(LIVING_TYPES.split()).intersection(singulars) else None


def _hit_dice(values: Values, levels: int, is_npc: bool) -> HitDice | None:
    # A bare number in the formula is hit points, not dice.
    formula = figures(values.get("formula")).lower() if is_npc else ""
    dice = re.findall(r"\b([0-9]*)d[0-9]", formula)
    count = sum(int(each or 1) for each in dice) + levels
    return hit_dice(count) if count else None


def _speed(values: Values) -> float | None:
    speeds = [number(values.get(key), MAX_SPEED) for key in ("walk", "fly", "walk_6", "fly_6")]
    feet_per_unit = FEET_PER_METRE if values.get("speed_units") == "m" else 1
    return fastest(speed and speed * feet_per_unit for speed in speeds)


SYSTEM = System(
    ids=("dnd5e",),
    wanted=Wanted(
        values=PATHS,
        formulas=FORMULAS,
        items={
            "class": IDENTIFIER | {"_id": "_id", "levels": "system.levels"},
            "race": {"kind": "system.type.value"},
            "feat": IDENTIFIER | dnd5e_uses.FEATURE_PATHS,
            **dict.fromkeys(GEAR, IDENTIFIER),
        },
        descriptions=dict.fromkeys(("feat", *GEAR), "system.description.value"),
        biography=("system.details.biography.value",),
        keywords=KEYWORDS,
        live_only=("prof",),
        changes=dnd5e_saves.RULE_KEYS,
        effect_values={"effect_conditions": "system.conditions"},
        settings=("rulesVersion",),
    ),
    read=read,
    signature=("system.attributes.hp", "system.abilities.wis.value", "system.details"),
    # Of Pathfinder, D&D 3.5 and their kin.
    foreign=(
        "system.attributes.savingThrows",
        "system.attributes.bab",
        "system.saves",
        "system.attributes.eac",
    ),
    rule_sets=("save", "5e-2024", "5e-2014", "potency"),
    book_rules=("5e-2024", "5e-2014"),
    editions={"modern": "5e-2024", "legacy": "5e-2014"},
    turners=Turners(items={"class": tuple(words.spellings("classes", "cleric"))}),
    granting_items={SHEET_POWER: {"feat": (*TURN_THE_UNHOLY, *UNHOLY_NAMES)}},
    features=(
        *(Feature(each, power=DEFAULT_POWER) for each in (*TURN_UNDEAD, "sear-undead")),
        *(Feature(each, TURN_UNDEAD_ACTIVITY, DEFAULT_POWER) for each in CHANNEL_DIVINITY),
        *(Feature(each, power=SHEET_POWER) for each in TURN_THE_UNHOLY),
        *(Feature(each, UNHOLY_NAMES, SHEET_POWER) for each in CHANNEL_DIVINITY),
    ),
    hit_points=PATHS["hp"],
    temporary_hit_points=PATHS["temp_hp"],
    uses_paths=dnd5e_uses.COUNTS,
    expected_paths=(PATHS["hp"],),
    characters_die_at=None,
    opportunity_attacks=True,
    quiet_update={"concentrationCheck": False},
)
