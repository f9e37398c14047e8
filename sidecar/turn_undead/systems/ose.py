"""Old-School Essentials."""

import re
from collections.abc import Mapping

from turn_undead.rules.facts import Facts
from turn_undead.systems import old_school
from turn_undead.systems.sheet import Sheet, Value, hit_dice
from turn_undead.systems.system import Hint, System, Wanted
from turn_undead.systems.undead_signs import KEYWORDS

PATHS = {
    "hd": "system.hp.hd",
    "hp": "system.hp.value",
    "max_hp": "system.hp.max",
    "asterisks": "system.details.specialAbilities",
    "class": "system.details.class",
    "level": "system.details.level",
    "wis": "system.scores.wis.value",
}
WANTED = Wanted(
    values=PATHS,
    item_types=("ability", "item"),
    biography="system.details.biography",
    keywords=KEYWORDS | {"hit dice": (0, 8)},
)


def read(sheet: Sheet, settings: Mapping[str, Value]) -> Facts:
    dice = hit_dice(sheet.get("values", {}).get("hd"))
    # Stock monsters have their asterisks only in the biography's stat block.
    if dice and any(
        re.search(r"hit dice:? [\d+-]+\*", excerpt, re.I) for excerpt in sheet.get("excerpts", [])
    ):
        dice = dice._replace(starred=True)
    return old_school.read(sheet, WANTED, dice, PATHS["hd"])


SYSTEM = System(
    ids=("ose", "ose-dev"),
    wanted=WANTED,
    read=read,
    signature="system.thac0",
    rule_set="bx",
    hint=Hint(PATHS["class"], old_school.CLERIC_WORDS),
    hit_points=PATHS["hp"],
)
