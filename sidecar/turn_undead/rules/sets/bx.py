"""The `bx` rules: the classic chart, which is the power check against a column's rank."""

from turn_undead.rules.checks import power_check
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.one_roll import OneRoll

COLUMNS = (HitDice(1), HitDice(2), HitDice(2, starred=True), *map(HitDice, (3, 4, 5, 6, 9)))
"""The most hit dice in each column of the chart."""


def needed(level: int, hit_dice: HitDice) -> power_check.Needed | None:
    """The chart's cell, or None beyond its last column. Its last row, level 11, destroys everything."""
    strength = HitDice(hit_dice.number, hit_dice.has_own_column)
    for rank, column in enumerate(COLUMNS, start=1):
        if strength <= column:
            return power_check.needed(level, rank)
    return None


RULES = OneRoll(needed, lambda _: COLUMNS, pool_limits_turning=True).rule_set("bx")
