"""What Old-School Essentials and Basic Fantasy share: free-text classes, and no undead field."""

from turn_undead import words
from turn_undead.rules.facts import Facts, Source
from turn_undead.rules.hit_dice import HitDice
from turn_undead.systems.features import OF_TURNING, read_features, words_for
from turn_undead.systems.sheet import Sheet, hit_dice, hit_points, is_corpse, level, text, whole
from turn_undead.systems.system import Wanted
from turn_undead.systems.undead_signs import Sign, classic_named, monster_sign

ABILITY_TYPES = ("ability", "feature")
_WISDOM_STEPS = (4, 6, 9, 13, 16, 18)


def read(sheet: Sheet, wanted: Wanted, monster_dice: HitDice | None, speed: float | None) -> Facts:
    """Expects the values `hd`, `hp`, `max_hp`, `asterisks`, `class`, `level`, `wis` and `move`."""
    name, values, items = sheet.get("name", ""), sheet.get("values", {}), sheet.get("items", [])
    paths, is_monster = wanted.values, sheet.get("type") == "monster"
    abilities = [item for item in items if item.get("type") in ABILITY_TYPES]
    features, kind = read_features(abilities, name), classic_named(name)
    if is_monster:
        names = [text(item.get("name")) for item in abilities]
        sign = monster_sign(sheet, abilities)
        # Stock ghouls are printed as 2*, but not every sheet has kept the asterisk.
        paralyses = kind in ("ghoul", "ghast") or "paralysis" in map(str.lower, names)
        dice = monster_dice
        if dice and (
            whole(values.get("asterisks")) or "*" in text(values.get("asterisks")) or paralyses
        ):
            dice = dice._replace(starred=True)
    else:
        sign, dice = Sign(False, "actor_type"), hit_dice(values.get("level"))

    wisdom = whole(values.get("wis"))
    return Facts(
        name=name,
        character=sheet.get("type") == "character",
        undead=sign.undead,
        presumed_living=sign.presumed,
        kind=kind,
        words=words_for(name, kind),
        dead=is_corpse(values.get("hp"), values.get("max_hp")),
        hit_dice=dice,
        hit_points=hit_points(values.get("hp")),
        speed=speed,
        traits=features.traits & OF_TURNING,
        kin=features.kin,
        unclear_feature=features.unclear,
        level=level(values.get("level"))
        if words.mentions(text(values.get("class")), "classes", "cleric")
        else None,
        wisdom_modifier=sum(wisdom >= step for step in _WISDOM_STEPS) - 3 if wisdom else None,
        holy_symbol=any(
            words.mentions(text(item.get("name")), "items", "holy_symbol") for item in items
        ),
        sources={
            "undead": Source(sign.source),
            "hit_dice": Source("sheet", paths["hd" if is_monster else "level"]),
            "speed": Source("sheet", paths["move"]),
            "immune": Source("features"),
            "level": Source("classes", paths["level"]),
            "wisdom_modifier": Source("abilities", paths["wis"]),
            "holy_symbol": Source("items"),
        },
    )
