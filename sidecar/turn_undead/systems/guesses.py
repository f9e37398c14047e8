"""Which values on a sheet could stand for each fact of a `Lesson`, the likeliest first."""

import re
from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple

from turn_undead import words
from turn_undead.systems.lesson import SpeedUnit, Telltale, as_words, level_in
from turn_undead.systems.sheet import Sheet, Value, hit_dice, number, text
from turn_undead.systems.speeds import best_speed
from turn_undead.systems.undead_signs import denies, names_undeath

LONGEST_WORD = 40
"""A longer text is prose, and not a type, a class or a number."""
_UNLIKELY = 9
"""The rank of a telltale that nothing speaks for."""
_PROSE = re.compile("biograph|descript|notes")
_TURNING_LEVEL = r"ta|turn\w*(level|ability)"
_LEVEL = "level|lvl|stufe|niveau|nivel|livello"
_MOVEMENT = r"(speeds?|move\w*|mv)"


class Candidate(NamedTuple):
    """One thing on a sheet that the GM could point at."""

    choice: str | Telltale
    """A data path, or what tells undead or clerics from the rest."""
    shown: str
    """What the sheet has there."""
    is_likely: bool


class _Field(NamedTuple):
    """How to recognise the field for one fact."""

    fits: Callable[[Value], bool]
    usual_names: tuple[str, ...]
    """Patterns for the end of its path, the likeliest first."""
    possible_names: tuple[str, ...] = ()
    """These come next in the list, but are never chosen for the GM."""


_FIELDS = {
    "hit_dice": _Field(
        lambda value: hit_dice(value) is not None, (r"hd|hit_?di[ec]e?|dv|tw|dg", _LEVEL)
    ),
    "column": _Field(
        lambda value: bool(text(value)), (r"turn(ed|s)?_?as|(undead|turn\w*)_?type",), ("cl|cr",)
    ),
    "hit_points": _Field(
        lambda value: number(value) is not None, (r"hp|hit_?points|health|life|pv|tp|lp",)
    ),
    "speed": _Field(
        lambda value: best_speed(value) is not None,
        (rf"{_MOVEMENT}\.(base|walk|land)", _MOVEMENT),
    ),
    "flying": _Field(
        lambda value: isinstance(value, str) or number(value) is not None,
        (r"fly\w*", rf"other_?{_MOVEMENT}", r"movement\.value"),
    ),
    "level": _Field(lambda value: level_in(value) is not None, (_TURNING_LEVEL, _LEVEL)),
}


def candidates(fact: str, sheet: Sheet) -> list[Candidate]:
    """`fact` is a field of `Lesson`, and `sheet` has its `plain_values`."""
    if fact in ("undead", "cleric"):
        return _telltales(sheet, _rank_as_undead if fact == "undead" else _rank_as_cleric)
    field = _FIELDS[fact]
    names = (*field.usual_names, *field.possible_names)
    ranked = [
        (_rank_by_name(path, names), path.count("."), path, text(value))
        for path, value in _short_values(sheet).items()
        if field.fits(value)
    ]
    return [
        Candidate(path, shown, is_likely=rank < len(field.usual_names))
        for rank, _, path, shown in sorted(ranked)
    ]


def best(fact: str, sheet: Sheet) -> str | Telltale | None:
    """The likeliest candidate, or None if nothing on the sheet looks like this fact."""
    return next((each.choice for each in candidates(fact, sheet) if each.is_likely), None)


def fits(fact: str, value: Value) -> bool:
    """Whether a value could be this fact."""
    return _FIELDS[fact].fits(value) if fact in _FIELDS else value is not None


def looks_like_a_cleric(sheet: Sheet) -> bool:
    has_a_turning_level = is_a_turning_level(str(best("level", sheet)))
    named = (each.shown for each in candidates("cleric", sheet) if each.is_likely)
    return has_a_turning_level or any(map(_names_a_turner, named))


def is_a_turning_level(path: str) -> bool:
    """Whether only those who can turn have a number here, so that no class need be named."""
    return _rank_by_name(path, [_TURNING_LEVEL]) == 0


def speed_unit(path: str, sheets: Sequence[Sheet]) -> SpeedUnit:
    """The unit in which the usual speed at this path is about a person's."""
    written = (sheet.get("plain_values", {}).get(path) for sheet in sheets)
    speeds = [speed for speed in map(best_speed, written) if speed]
    if not speeds:
        return "feet"
    usual = median(speeds)
    # Rates go 3, 6, 9, 12, and feet for exploring go 30, 60, 90, 120.
    are_rates = all(speed % 3 == 0 and speed < 30 for speed in speeds)
    are_for_exploring = all(speed % 30 == 0 for speed in speeds)
    if usual > 60 or (usual == 60 and are_for_exploring):
        return "exploring"
    if are_rates or 8 < usual < 20:
        return "rate"
    return "feet" if usual >= 20 else "squares"


def _short_values(sheet: Sheet) -> dict[str, Value]:
    values = sheet.get("plain_values", {})
    return {path: value for path, value in values.items() if len(text(value)) <= LONGEST_WORD}


def _rank_by_name(path: str, names: Sequence[str]) -> int:
    """The place of the first pattern that the path ends in, or a place after them all."""
    endings = (rf"\.({name})(\.(value|total|number|current))?$" for name in names)
    ranks = (rank for rank, ending in enumerate(endings) if re.search(ending, path.lower()))
    return next(ranks, len(names))


def _telltales(sheet: Sheet, rank: Callable[[Telltale], int]) -> list[Candidate]:
    found = [
        Telltale(path=path, word=_telling_word(as_words(value)))
        for path, value in _short_values(sheet).items()
        if as_words(value) and number(value) is None and not _PROSE.search(path.lower())
    ]
    found += [
        Telltale(item_type=text(item.get("type")), word=name)
        for item in sheet.get("items", [])
        if (name := text(item.get("name")).partition("(")[0].strip())
    ]
    in_order = sorted(dict.fromkeys(found), key=rank)
    return [Candidate(each, each.word, rank(each) < _UNLIKELY) for each in in_order]


def _telling_word(written: str) -> str:
    """Of "undead, humanoid" or "Dwarf Cleric 3", the word that others of the kind have too."""
    if denies(written):
        return written
    telling = (words.pattern("prose", "undead"), words.pattern("classes", "cleric"))
    for part in (*written.split(","), *re.findall(r"\w+", written)):
        if any(pattern.fullmatch(words.fold(part)) for pattern in telling):
            return part.strip()
    return written[:LONGEST_WORD]


def _rank_as_undead(telltale: Telltale) -> int:
    is_a_tick_for_it = telltale.word == "true" and _is_named_for_undead(telltale.path)
    if is_a_tick_for_it or names_undeath(telltale.word):
        return 0 if telltale.path else 1
    return _UNLIKELY


def _is_named_for_undead(path: str) -> bool:
    return "undead" in path.lower() or words.mentions(path.replace(".", " "), "prose", "undead")


def _rank_as_cleric(telltale: Telltale) -> int:
    is_a_class_field = _rank_by_name(telltale.path, [r"class(_?name|_?id|\.name)?"]) == 0
    is_a_class = is_a_class_field or telltale.item_type.lower() == "class"
    if _names_a_turner(telltale.word):
        return 0 if is_a_class else 2
    return 1 if is_a_class else _UNLIKELY


def _names_a_turner(name: str) -> bool:
    is_the_class = words.key_of(name, "classes") == "cleric"
    return is_the_class or words.mentions(name, "items", "turn_undead")
