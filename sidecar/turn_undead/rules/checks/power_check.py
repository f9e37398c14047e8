"""The power check: one side rolls 2d6, and the difference in power says what it needs."""

from fractions import Fraction
from typing import Literal

from turn_undead.rules.dice import TWO_D6
from turn_undead.rules.odds import ways_of
from turn_undead.rules.verdict import Cell

PowerOutcome = Literal["outmatched", "failure", "success", "overwhelming"]


def needed(power: int, against: int) -> Cell:
    difference = against - power
    if difference <= -3:
        return "D"
    if difference < 0:
        return "T"
    return "-" if difference >= 3 else 7 + 2 * difference


def beats(roll: int, cell: Cell) -> bool:
    return roll >= cell if isinstance(cell, int) else cell != "-"


def power_check(power: int, against: int, roll: int) -> PowerOutcome:
    cell = needed(power, against)
    if cell == "-":
        return "outmatched"
    if cell == "D":
        return "overwhelming"
    return "success" if beats(roll, cell) else "failure"


def chance(power: int, against: int) -> Fraction:
    """Of success or better, before the roll."""
    cell = needed(power, against)
    return Fraction(sum(ways for roll, ways in ways_of(TWO_D6).items() if beats(roll, cell)), 36)
