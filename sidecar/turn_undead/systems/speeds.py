"""Speeds as old-school sheets write them."""

import re

from turn_undead import words
from turn_undead.rules.fleeing.grid import FEET_PER_METRE
from turn_undead.rules.limits import MAX_SPEED
from turn_undead.systems.sheet import Value, text

_TERMS = re.compile(
    r"[0-9]+(?:\.[0-9]+)?|(?:fl|swim|sw\b|burrow|br\b|climb|dig|web|unarmou?red)[a-z]*"
)
_METRES = re.compile(r"[0-9] ?m\b")


def is_in_metres(written: Value) -> bool:
    return bool(_METRES.search(text(written).lower()))


def best_speed(written: Value, bare_numbers: bool = True) -> float | None:
    """In feet, the best of walking and flying in `40 Fly 60`, `54m vol` or `30' Unarmored 40'`.

    A number in brackets is a turning distance. A creature wears the armour that it is listed in.
    """
    line = re.sub(r"\([^()]*\)", " ", text(written).lower())
    terms = _TERMS.findall(words.pattern("prose", "flying").sub(" fly ", line))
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
    return min(round(max(speeds) * feet_per_unit, 6), MAX_SPEED) if speeds else None
