"""Dungeons & Dragons Fifth Edition: 2014 and 2024 data, system versions 5 and 6."""

import re
from collections.abc import Mapping
from fractions import Fraction

from turn_undead import words
from turn_undead.rules.dice import Bonus, Save
from turn_undead.rules.facts import Facts, Radiant, Source, Uses
from turn_undead.rules.fleeing.grid import FEET_PER_METRE
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.limits import MAX_SPEED
from turn_undead.systems import dnd5e_saves
from turn_undead.systems.features import KEYWORDS, read_features, words_for
from turn_undead.systems.formula import parse_bonus
from turn_undead.systems.sheet import (
    Item,
    Sheet,
    Value,
    hit_dice,
    hit_points,
    is_corpse,
    level,
    listed,
    number,
    text,
    whole,
)
from turn_undead.systems.system import Feature, System, Turners, Wanted
from turn_undead.systems.undead_signs import classic_named, denies

Values = Mapping[str, Value]

PATHS = dnd5e_saves.PATHS | {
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
    "legres": "system.resources.legres.value",  # not stored from 5.1
    "legres_max": "system.resources.legres.max",
    "legres_spent": "system.resources.legres.spent",  # not there before 5.1
    "source": "_stats.compendiumSource",
}
FORMULAS = dnd5e_saves.FORMULAS | {"spell_dc": "system.bonuses.spell.dc"}
GEAR = ("loot", "equipment", "consumable", "tool")
IDENTIFIER = {"id": "system.identifier"}
HOLY_SYMBOLS = {"holy-symbol", "holy-symbol-varies", "amulet", "emblem", "reliquary"}
LIVING_TYPES = """
    aberration beast celestial construct dragon elemental fey fiend giant humanoid monstrosity ooze plant
    animal dwarf elf gnome goblin goblinoid halfling human lycanthrope machine orc
"""
CHANNEL_DIVINITY = ("channel-divinity-cleric", "channel-divinity", "channel-divinity-paladin")
TURN_UNDEAD = ("channel-divinity-turn-undead", "turn-undead")
TURN_THE_UNHOLY = ("channel-divinity-turn-the-unholy", "turn-the-unholy")
TURN_UNDEAD_ACTIVITY = ("aoptl5pmaj3wtr8s", *words.spellings("items", "turn_undead"))
"""Its id in the 2024 compendium, and its names."""
UNHOLY_NAMES = tuple(words.spellings("items", "turn_the_unholy"))
# An actor has no identifier, but a renamed ghoul still knows its compendium entry.
GHOUL_ENTRIES = (".OBujQLLPSmlJiZnL", ".mmGhoul000000000")
RADIANT: tuple[Radiant, ...] = ("resistant", "vulnerable", "immune")


def read(sheet: Sheet, settings: Values) -> Facts:
    name, values, items = sheet.get("name", ""), sheet.get("values", {}), sheet.get("items", [])
    classes, feats = (
        [item for item in items if item.get("type") == kind] for kind in ("class", "feat")
    )
    levels = sum(level(item.get("levels")) or 0 for item in classes)
    is_npc, challenge = sheet.get("type") == "npc", _challenge(values.get("cr"))

    proficiency = whole(values.get("prof"))
    if proficiency is None and not (is_npc and "cr" not in values):
        proficiency = int(max(challenge or 0, levels, 1) + 7) // 4
    wisdom, charisma = (_modifier(values.get(ability)) for ability in ("wis", "cha"))
    features = read_features(feats, name)
    kind = "ghoul" if text(values.get("source")).endswith(GHOUL_ENTRIES) else classic_named(name)
    creature_type = _creature_type(values, items)
    legendary, channel_divinity = _legendary(values), _channel_divinity(feats)
    dice, undead = (
        _hit_dice(values, levels, is_npc),
        _is_undead(creature_type) if creature_type or is_npc else False,
    )
    # The system models spells such as Unseen Servant as actors with one hit point, no hit dice and no real type.
    is_a_spell = undead is None and dice is None and values.get("max_hp") == 1
    return Facts(
        name=name,
        character=sheet.get("type") == "character",
        undead=False if is_a_spell else undead,
        presumed_living=is_a_spell,
        fiend=words.mentions(creature_type, "prose", "fiend"),
        kind=kind,
        words=words_for(name, kind),
        dead=is_corpse(values.get("hp"), values.get("max_hp")),
        hit_dice=dice,
        challenge=challenge,
        hit_points=hit_points(values.get("hp")),
        temporary_hit_points=hit_points(values.get("temp_hp")) or 0,
        radiant=frozenset(
            each for each in RADIANT if {"radiant", "ALL"} & set(listed(values.get(each)))
        ),
        condition_immunities=frozenset(listed(values.get("immune_to"))),
        speed=_speed(values),
        save=dnd5e_saves.wisdom_save(sheet, settings, wisdom or 0, proficiency or 0),
        charisma_check=Save(Bonus(charisma or 0)),
        traits=features.traits | {"legendary_resistance"} if legendary else features.traits,
        kin=features.kin,
        unclear_feature=features.unclear,
        legendary=legendary,
        level=sum(level(item.get("levels")) or 0 for item in classes if _is_cleric(item)) or None,
        proficiency=proficiency,
        wisdom_modifier=wisdom,
        charisma_modifier=charisma,
        spell_dc_bonus=_flat(values.get("spell_dc")),
        turns_the_unholy=any(_is(item, TURN_THE_UNHOLY, "turn_the_unholy") for item in feats),
        holy_symbol=any(
            _is(item, HOLY_SYMBOLS, "holy_symbol") for item in items if item.get("type") in GEAR
        ),
        resources={"channel_divinity": channel_divinity} if channel_divinity else {},
        sources={
            "undead": Source("creature_type", PATHS["type"]),
            "hit_dice": Source("hit_point_formula", PATHS["formula"])
            if is_npc
            else Source("classes"),
            "challenge": Source("sheet", PATHS["cr"]),
            "speed": Source("sheet", "system.attributes.movement"),
            "save_modifier": Source("abilities", "system.abilities.wis"),
            "advantage": Source("features"),
            "disadvantage": Source("sheet", PATHS["mode"]),
            "immune": Source("features"),
            "level": Source("classes"),
            "proficiency": Source("sheet", PATHS["prof"]),
            "wisdom_modifier": Source("abilities", PATHS["wis"]),
            "holy_symbol": Source("items"),
        },
    )


def _identifier(item: Item) -> str:
    return text(item.get("id")).lower() or words.fold(
        text(item.get("name")).partition("(")[0]
    ).replace(" ", "-")


def _is(item: Item, identifiers: set[str] | tuple[str, ...], name: str) -> bool:
    return _identifier(item) in identifiers or words.mentions(text(item.get("name")), "items", name)


def _is_cleric(item: Item) -> bool:
    return any(words.mentions(text(item.get(key)), "classes", "cleric") for key in ("id", "name"))


def _modifier(score: Value) -> int | None:
    known = whole(score)
    return None if known is None else (known - 10) // 2


def _flat(formula: Value) -> int:
    """As dnd5e counts a bonus to a DC: not at all, if it has dice or cannot be worked out."""
    try:
        bonus = parse_bonus(text(formula))
    except ValueError:
        return 0
    return 0 if bonus.plus or bonus.minus else bonus.flat


def _challenge(value: Value) -> Fraction | None:
    rating = number(value, limit=1000)
    return None if rating is None or rating < 0 else Fraction(rating).limit_denominator(8)


def _creature_type(values: Values, items: list[Item]) -> str:
    # An exported character has its type only on its race.
    race = next((item for item in items if item.get("type") == "race"), {})
    kind = text(values.get("type") or values.get("type_as_text") or race.get("kind"))
    return text(values.get("custom_type")) if kind.lower() in ("custom", "") else kind


def _is_undead(creature_type: str) -> bool | None:
    """A blank type, or a made-up one such as "spirit", settles nothing."""
    if words.mentions(creature_type, "prose", "undead"):
        return not denies(creature_type)
    return (
        False
        if set(LIVING_TYPES.split()) & set(re.findall(r"[a-z]+?(?=s?\b)", creature_type.lower()))
        else None
    )


def _hit_dice(values: Values, levels: int, is_npc: bool) -> HitDice | None:
    # A bare number in the formula is hit points, not dice.
    dice = re.findall(r"\b([0-9]*)[dw][0-9]", text(values.get("formula")).lower()) if is_npc else []
    count = sum(int(each or 1) for each in dice) + levels
    return hit_dice(count) if count else None


def _speed(values: Values) -> float | None:
    speeds = [number(values.get(key), MAX_SPEED) for key in ("walk", "fly", "walk_6", "fly_6")]
    best = max((speed for speed in speeds if speed is not None), default=None)
    return (
        None
        if best is None
        else max(best, 0) * (FEET_PER_METRE if values.get("speed_units") == "m" else 1)
    )


def _legendary(values: Values) -> Uses | None:
    most, spent, left = (whole(values.get(key)) for key in ("legres_max", "legres_spent", "legres"))
    if not most and not left:
        return None
    left = max((most or 0) - (spent or 0) if left is None else left, 0)
    return (
        Uses(left, PATHS["legres"], -1, most=most)
        if spent is None
        else Uses(left, PATHS["legres_spent"], 1)
    )


def _channel_divinity(feats: list[Item]) -> Uses | None:
    """A cleric who is also a paladin has two such features, and turns undead with the cleric's."""
    counted = [item for item in feats if whole(item.get("uses"))]
    by_identifier = (
        item
        for wanted in (*CHANNEL_DIVINITY, *TURN_UNDEAD, *TURN_THE_UNHOLY)
        for item in counted
        if _identifier(item) == wanted
    )
    by_name = (
        item for item in counted if words.key_of(text(item.get("name")).partition("(")[0], "items")
    )
    if not (item := next(by_identifier, None) or next(by_name, None)):
        return None
    left = (whole(item.get("uses")) or 0) - (whole(item.get("spent")) or 0)
    return Uses(max(left, 0), "system.uses.spent", 1, text(item.get("_id")))


SYSTEM = System(
    ids=("dnd5e",),
    wanted=Wanted(
        values=PATHS,
        formulas=FORMULAS,
        items={
            "class": IDENTIFIER | {"levels": "system.levels"},
            "race": {"kind": "system.type.value"},
            "feat": IDENTIFIER
            | {"_id": "_id", "uses": "system.uses.max", "spent": "system.uses.spent"},
            **dict.fromkeys(GEAR, IDENTIFIER),
        },
        descriptions={"feat": "system.description.value"},
        keywords=KEYWORDS,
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
    unholy_turners=Turners(items={"feat": (*TURN_THE_UNHOLY, *UNHOLY_NAMES)}),
    features=(
        *(Feature(identifier) for identifier in TURN_UNDEAD),
        *(Feature(identifier, TURN_UNDEAD_ACTIVITY) for identifier in CHANNEL_DIVINITY),
        Feature("sear-undead"),
        *(Feature(identifier, unholy=True) for identifier in TURN_THE_UNHOLY),
        *(Feature(identifier, UNHOLY_NAMES, unholy=True) for identifier in CHANNEL_DIVINITY),
    ),
    hit_points=PATHS["hp"],
    temporary_hit_points=PATHS["temp_hp"],
    quiet_update={"concentrationCheck": False},
    deletes_expired_effects_from=6,
)
