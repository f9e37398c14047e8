"""What Old-School Essentials and Basic Fantasy share: free-text classes, and no undead field."""

from turn_undead.rules.facts import Facts
from turn_undead.rules.hit_dice import HitDice
from turn_undead.systems.sheet import Sheet, hit_dice, is_corpse, level, text, whole
from turn_undead.systems.system import Wanted
from turn_undead.systems.undead_signs import Sign, kind_named, undead_sign

CLERIC_WORDS = ("cleric", "clerc", "clérigo", "clerigo", "chierico", "kleriker")
ABILITY_TYPES = ("ability", "feature")
_WISDOM_STEPS = (4, 6, 9, 13, 16, 18)


def read(sheet: Sheet, wanted: Wanted, monster_dice: HitDice | None, dice_path: str) -> Facts:
    """Expects the values `hp`, `max_hp`, `asterisks`, `class`, `level` and `wis`."""
    name, values, items = sheet.get("name", ""), sheet.get("values", {}), sheet.get("items", [])
    abilities = [text(item.get("name")) for item in items if item.get("type") in ABILITY_TYPES]
    if sheet.get("type") == "monster":
        sign = undead_sign(name, abilities, sheet.get("excerpts"))
        # Stock ghouls are printed as 2*, but not every sheet has kept the asterisk.
        paralyses = kind_named(name) in ("ghoul", "ghast") or "paralysis" in map(str.lower, abilities)
        dice = monster_dice
        if dice and (whole(values.get("asterisks")) or "*" in text(values.get("asterisks")) or paralyses):
            dice = dice._replace(starred=True)
    else:
        sign, dice, dice_path = (
            Sign(False, "actor_type"),
            hit_dice(values.get("level")),
            wanted.values["level"],
        )

    is_cleric = any(word in text(values.get("class")).lower() for word in CLERIC_WORDS)
    wisdom = whole(values.get("wis"))
    return Facts(
        name=name,
        undead=sign.undead,
        presumed_living=sign.presumed,
        dead=is_corpse(values.get("hp"), values.get("max_hp")),
        hit_dice=dice,
        level=level(values.get("level")) if is_cleric else None,
        wisdom_modifier=sum(wisdom >= step for step in _WISDOM_STEPS) - 3 if wisdom else None,
        holy_symbol=any("holy symbol" in text(item.get("name")).lower() for item in items),
        sources={
            "undead": sign.source,
            "hit_dice": dice_path,
            "level": wanted.values["level"],
            "wisdom_modifier": wanted.values["wis"],
            "holy_symbol": "items",
        },
    )
