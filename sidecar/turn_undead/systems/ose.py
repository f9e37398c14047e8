"""Old-School Essentials."""

import re
from collections.abc import Mapping
from dataclasses import replace

from turn_undead import words
from turn_undead.rules.facts import Facts
from turn_undead.rules.limits import MAX_SPEED
from turn_undead.systems import old_school
from turn_undead.systems.features import KEYWORDS
from turn_undead.systems.sheet import Sheet, Value, hit_dice, level, number, text
from turn_undead.systems.speeds import best_speed
from turn_undead.systems.system import System, Turners, Wanted

PATHS = {
    "hd": "system.hp.hd",
    "hp": "system.hp.value",
    "max_hp": "system.hp.max",
    "asterisks": "system.details.specialAbilities",
    "class": "system.details.class",
    "level": "system.details.level",
    "wis": "system.scores.wis.value",
    "move": "system.movement.base",
    "other_move": "system.movement.value",
    "move_note": "system.details.movement",
}
WANTED = Wanted(
    values=PATHS,
    items={"ability": {}, "item": {}},
    descriptions={"ability": "system.description"},
    biography="system.details.biography",
    keywords=(*KEYWORDS, "hit dice"),
)
PALADIN_LAG = 2
"""In Advanced Fantasy a paladin turns from level 3. We take that for a cleric's level 1, as AD&D does."""


def read(sheet: Sheet, settings: Mapping[str, Value]) -> Facts:
    values = sheet.get("values", {})
    dice = hit_dice(values.get("hd"))
    # Stock monsters have their asterisks only in the biography's stat block.
    if dice and any(
        re.search(r"hit dice:? [\d+-]+\*", each, re.I) for each in sheet.get("excerpts", [])
    ):
        dice = dice._replace(starred=True)

    flying = [
        best_speed(values.get(key), bare_numbers=False) for key in ("other_move", "move_note")
    ]
    rates = [rate for rate in (number(values.get("move"), MAX_SPEED), *flying) if rate is not None]
    # Sheets give the rate for exploring. The encounter rate is a third of it.
    facts = old_school.read(sheet, WANTED, dice, max(0, *rates) / 3 if rates else None)
    if facts.level is None and words.mentions(text(values.get("class")), "classes", "paladin"):
        return replace(facts, level=level((level(values.get("level")) or 0) - PALADIN_LAG))
    return facts


SYSTEM = System(
    ids=("ose", "ose-dev"),
    wanted=WANTED,
    read=read,
    signature=("system.hp.hd",),
    rule_sets=("bx", "potency", "save"),
    book_rules=("bx",),
    turners=Turners(PATHS["class"], tuple(words.spellings("classes", "cleric", "paladin"))),
    hit_points=PATHS["hp"],
)
