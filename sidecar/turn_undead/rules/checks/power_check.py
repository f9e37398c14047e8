"""The power check: one side rolls 2d6, and the difference in power says what it needs."""

from fractions import Fraction
from itertools import product
from typing import Literal

Needed = int | Literal["D", "T", "-"]
"""A 2d6 total, or as on the classic chart: overwhelms ("D"), wins on any roll ("T"), cannot win ("-")."""
PowerOutcome = Literal["outmatched", "failure", "success", "overwhelming"]


def needed(power: int, against: int) -> Needed:
    difference = against - power
    if difference <= -3:
        return "D"
    if difference < 0:
        return "T"
    return "-" if difference >= 3 else 7 + 2 * difference


def beats(roll: int, target: Needed) -> bool:
    return roll >= target if isinstance(target, int) else target != "-"


def power_check(power: int, against: int, roll: int) -> PowerOutcome:
    target = needed(power, against)
    if target == "-":
        return "outmatched"
    if target == "D":
        return "overwhelming"
    return "success" if beats(roll, target) else "failure"


def chance(power: int, against: int) -> Fraction:
    """Of success or better, before the roll."""
    target = needed(power, against)
    return Fraction(sum(beats(a + b, target) for a, b in product(range(1, 7), repeat=2)), 36)
