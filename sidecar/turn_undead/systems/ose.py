"""Old-School Essentials."""

import re
from collections.abc import Mapping
from dataclasses import replace

from turn_undead import words
from turn_undead.rules.facts import Facts
from turn_undead.rules.fleeing.grid import FEET_PER_METRE
from turn_undead.rules.limits import MAX_SPEED
from turn_undead.systems import old_school
from turn_undead.systems.features import KEYWORDS
from turn_undead.systems.sheet import Sheet, Value, figures, hit_dice, level, number, text
from turn_undead.systems.speeds import best_speed, fastest, is_in_metres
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
POSSESSIONS = ("ability", "item", "weapon", "armor")
WANTED = Wanted(
    values=PATHS,
    items={kind: {} for kind in POSSESSIONS},
    descriptions=dict.fromkeys(POSSESSIONS, "system.description"),
    biography=("system.details.biography",),
    keywords=(*KEYWORDS, "hit dice"),
)
_STARRED = re.compile(r"hit dice:? [\d+-]+\*", re.IGNORECASE)
PALADIN_LAG = 2
"""In Advanced Fantasy, a paladin turns as a cleric of this many levels fewer."""


def read(sheet: Sheet, settings: Mapping[str, Value]) -> Facts:
    values = sheet.get("values", {})
    dice = hit_dice(values.get("hd"))
    # Stock monsters have their asterisks only in the biography's stat block.
    is_starred = any(_STARRED.search(figures(each)) for each in sheet.get("excerpts", []))
    if dice and is_starred:
        dice = dice._replace(starred=True)
    facts = old_school.read(sheet, WANTED, dice, _encounter_rate(values))
    if facts.level is None and words.mentions(text(values.get("class")), "classes", "paladin"):
        levels = level(values.get("level")) or 0
        return replace(facts, level=level(levels - PALADIN_LAG), paladin_levels=levels)
    return facts


def _encounter_rate(values: Mapping[str, Value]) -> float | None:
    """The best speed in feet a round, which is a third of the rate that sheets give."""
    notes = [values.get("other_move"), values.get("move_note")]
    rates = [best_speed(note, bare_numbers=False) for note in notes]
    walking = number(values.get("move"), MAX_SPEED)
    if walking is not None:
        rates.append(walking * FEET_PER_METRE if any(map(is_in_metres, notes)) else walking)
    rate = fastest(rates)
    return rate and rate / 3


SYSTEM = System(
    ids=("ose", "ose-dev"),
    wanted=WANTED,
    read=read,
    signature=("system.hp.hd",),
    rule_sets=("bx", "potency", "save"),
    book_rules=("bx",),
    turners=Turners(PATHS["class"], tuple(words.spellings("classes", "cleric", "paladin"))),
    hit_points=PATHS["hp"],
    expected_paths=(PATHS["hp"],),
)
