"""A game system that has no reader of its own, read as the GM has taught it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache, partial

from turn_undead.rules.facts import Facts, Source
from turn_undead.systems.features import KEYWORDS, named, with_features
from turn_undead.systems.guesses import is_a_turning_level
from turn_undead.systems.lesson import FEET_A_ROUND, Lesson, as_words, level_in
from turn_undead.systems.sheet import Sheet, Value, hit_dice, hit_points, is_corpse, text
from turn_undead.systems.speeds import best_speed, fastest, is_in_metres
from turn_undead.systems.system import ANY_TYPE, System, Turners, Wanted
from turn_undead.systems.undead_signs import Sign, is_about_others, monster_sign

USUAL_BIOGRAPHIES = ("system.details.biography", "system.biography", "system.description")
ON_EVERY_SHEET = ("hit_dice", "hit_points", "speed", "cleric", "level")
"""The facts that no undead or no cleric is without, so that a path to nothing is a mistake."""


@lru_cache(maxsize=8)  # facts are cached by reader, so the same settings must give the same one
def generic_system(
    hit_dice_path: str = "", level_path: str = "", hit_points_path: str = "", lesson: str = ""
) -> System:
    """The game system that these world settings describe."""
    paths = {"hit_dice": hit_dice_path, "level": level_path, "hit_points": hit_points_path}
    return taught_system(Lesson.from_settings(lesson, **paths))


def taught_system(lesson: Lesson) -> System:
    paths = lesson.paths
    beside_hit_points = lesson.hit_points.rpartition(".")[0]
    maximum = {"max_hp": f"{beside_hit_points}.max"} if lesson.hit_points else {}
    wanted = Wanted(
        paths | maximum,
        items={ANY_TYPE: {}},
        descriptions={ANY_TYPE: "system.description"},
        biography=USUAL_BIOGRAPHIES,
        keywords=KEYWORDS,
    )
    return System(
        ids=(),
        wanted=wanted,
        read=partial(_read, lesson),
        turners=_turners(lesson),
        hit_points=lesson.hit_points or None,
        expected_paths=tuple(paths[fact] for fact in ON_EVERY_SHEET if fact in paths),
    )


def _read(lesson: Lesson, sheet: Sheet, settings: Mapping[str, Value]) -> Facts:
    values = sheet.get("values", {})
    items = sheet.get("items", [])
    sign = _sign(lesson, sheet)
    levels = level_in(values.get("level"))
    has_the_class = any(each.shows_in(values.get("cleric"), items) for each in lesson.clerics)
    is_of_another_class = lesson.cleric is not None and not has_the_class
    # Where a character has a level, the path to hit dice may lead to its class's hit die.
    counts_levels = is_of_another_class and levels and not sign.undead
    sources = {fact: Source("path", path) for fact, path in lesson.paths.items()}
    facts = replace(
        named(sheet.get("name", "")),
        undead=sign.undead,
        presumed_living=sign.presumed,
        dead=is_corpse(values.get("hit_points"), values.get("max_hp")),
        hit_dice=hit_dice(levels if counts_levels else values.get("hit_dice")),
        hit_points=hit_points(values.get("hit_points")),
        speed=_speed(lesson, values),
        level=None if is_of_another_class else levels,
        sources=sources | {"undead": Source(sign.source)},
    )
    facts = with_features(facts, sheet, items)
    # A column makes a creature one that can be turned, and the living may have the field too.
    column = text(values.get("column")) if facts.undead else ""
    return replace(facts, turned_as=facts.turned_as or column or None)


def _sign(lesson: Lesson, sheet: Sheet) -> Sign:
    items = sheet.get("items", [])
    creature_type = sheet.get("values", {}).get("undead")
    if lesson.undead and lesson.undead.shows_in(creature_type, items):
        is_in_doubt = is_about_others(as_words(creature_type))
        source = "creature_type" if lesson.undead.path else "features"
        return Sign(None if is_in_doubt else True, source)
    sign = monster_sign(sheet, items)
    if creature_type is None:
        return sign
    # The sheet gives another type, so a name such as "Ghoul" is only grounds for doubt.
    return Sign(None, sign.source) if sign.undead else Sign(False, "creature_type")


def _speed(lesson: Lesson, values: Mapping[str, Value]) -> float | None:
    """The better of walking and flying, in feet a round."""
    # A field for other movement may hold swimming too, so a number there must be called flying.
    is_only_for_flying = "fly" in lesson.flying.lower()
    speeds = []
    for fact, bare_numbers in (("speed", True), ("flying", is_only_for_flying)):
        speed = best_speed(values.get(fact), bare_numbers)
        is_converted = is_in_metres(values.get(fact)) and lesson.speed_unit != "exploring"
        if speed is not None:
            speeds.append(speed if is_converted else speed * FEET_A_ROUND[lesson.speed_unit])
    return fastest(speeds)


def _turners(lesson: Lesson) -> Turners:
    if lesson.cleric is None:
        # Under any other path the button stays for all, so that a mistake in it comes to light.
        return Turners(level_path=lesson.level if is_a_turning_level(lesson.level) else None)
    names = tuple(each.word.lower() for each in lesson.clerics)
    if lesson.cleric.path:
        return Turners(lesson.cleric.path, names)
    return Turners(items={lesson.cleric.item_type: names})
