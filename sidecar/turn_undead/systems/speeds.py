"""Speeds as old-school sheets write them."""

import re

from turn_undead.rules.limits import MAX_SPEED
from turn_undead.systems.sheet import Value, text

_TERMS = re.compile(r"[0-9]+(?:\.[0-9]+)?|(?:fl[iy]|swim|burrow|climb|dig|web|unarmou?red)[a-z]*")
_USABLE = ("fly", "fli")


def best_speed(written: Value, bare_numbers: bool = True) -> float | None:
    """The best of walking and flying in `40 Fly 60`, `120 Flying` or `30' Unarmored 40'`.

    A number in brackets is a turning distance, and a creature is taken to wear the armour that it is listed in.
    """
    line = re.sub(r"\([^()]*\)", " ", text(written).lower())
    terms = _TERMS.findall(line)
    # A list that ends in a word, as in "120 Flying", names each mode after its number.
    if terms and not terms[-1][0].isdigit():
        terms.reverse()
    speeds, mode = [], ""
    for term in terms:
        if not term[0].isdigit():
            mode = term
            continue
        if mode.startswith(_USABLE) or (bare_numbers and not mode):
            speeds.append(float(term))
        mode = ""
    return min(max(speeds), MAX_SPEED) if speeds else None
