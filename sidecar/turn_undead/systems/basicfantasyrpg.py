"""Basic Fantasy Role-Playing Game."""

from collections.abc import Mapping

from turn_undead.rules.facts import Facts
from turn_undead.systems import old_school
from turn_undead.systems.sheet import Sheet, Value, hit_dice
from turn_undead.systems.system import Hint, System, Wanted
from turn_undead.systems.undead_signs import KEYWORDS

PATHS = {
    "hd": "system.hitDice.number",
    "hp": "system.hitPoints.value",
    "max_hp": "system.hitPoints.max",
    "asterisks": "system.specialAbility.value",
    "class": "system.class.value",
    "level": "system.level.value",
    "wis": "system.abilities.wis.value",
}
WANTED = Wanted(values=PATHS, item_types=("feature", "item"), biography="system.biography", keywords=KEYWORDS)


def read(sheet: Sheet, settings: Mapping[str, Value]) -> Facts:
    return old_school.read(sheet, WANTED, hit_dice(sheet.get("values", {}).get("hd")), PATHS["hd"])


SYSTEM = System(
    ids=("basicfantasyrpg",),
    wanted=WANTED,
    read=read,
    signature="system.hitPoints",
    rule_set="bx",
    hint=Hint(PATHS["class"], old_school.CLERIC_WORDS),
    hit_points=PATHS["hp"],
)
