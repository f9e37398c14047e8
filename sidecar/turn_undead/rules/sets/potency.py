"""The `potency` rules: a power check of the cleric's level against hit dice."""

from turn_undead.rules.checks import power_check
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.one_roll import OneRoll


def needed(level: int, hit_dice: HitDice) -> power_check.Needed:
    return power_check.needed(level, hit_dice.number)


def _columns(level: int) -> list[HitDice]:
    return [HitDice(number) for number in range(1, level + 3)]


RULES = OneRoll(needed, _columns, pool_limits_turning=False).rule_set("potency")
