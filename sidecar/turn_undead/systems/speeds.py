"""Speeds, as numbers and as old-school sheets write them."""

import re
from collections.abc import Iterable

from turn_undead import words
from turn_undead.rules.fleeing.grid import FEET_PER_METRE
from turn_undead.rules.limits import MAX_SPEED
from turn_undead.systems.sheet import Value, figures

_TERMS = re.compile(
    r"[0-9]+(?:\.[0-9]+)?|(?:fl|swim|sw\b|burrow|br\b|climb|dig|web|unarmou?red)[a-z]*"
)
_BRACKETS = re.compile(r"\([^()]*\)")
_METRES = re.compile(r"[0-9] ?m\b")


def is_in_metres(written: Value) -> bool:
    return bool(_METRES.search(figures(written).lower()))


def fastest(speeds: Iterable[float | None]) -> float | None:
    """The best of some speeds in feet, kept within the limits. None if none is known."""
    known = [speed for speed in speeds if speed is not None]
    return min(round(max(0, *known), 6), MAX_SPEED) if known else None


def best_speed(written: Value, bare_numbers: bool = True) -> float | None:
    """In feet, the best of walking and flying in `40 Fly 60`, `9 (fly 24)` or `54m vol`.

    A bare number in brackets is a turning distance. In `30' Unarmored 40'`, the creature wears the
    armour that it is listed in.
    """
    line = words.pattern("prose", "flying").sub(" fly ", figures(written).lower())
    terms = _TERMS.findall(_BRACKETS.sub(_if_it_names_a_mode, line))
    # A list that ends in a word, as in "120 Flying", names each mode after its number.
    if terms and not terms[-1][0].isdigit():
        terms.reverse()
    speeds = []
    mode = ""
    for term in terms:
        if not term[0].isdigit():
            mode = term
            continue
        if mode.startswith("fl") or (bare_numbers and not mode):
            speeds.append(float(term))
        mode = ""
    feet_per_unit = FEET_PER_METRE if is_in_metres(written) else 1
    return fastest(speed * feet_per_unit for speed in speeds)


def _if_it_names_a_mode(bracketed: re.Match[str]) -> str:
    names_a_mode = any(term.isalpha() for term in _TERMS.findall(bracketed[0]))
    return bracketed[0] if names_a_mode else " "
