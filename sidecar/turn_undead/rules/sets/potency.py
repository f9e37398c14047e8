"""The `potency` rules: a power check of the cleric's level against hit dice."""

from turn_undead.rules.charts.procedure import ChartRules, strongest_beaten
from turn_undead.rules.checks import power_check
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.options import Options
from turn_undead.rules.verdict import Cell, Creature


class Potency(ChartRules):
    name = "potency"
    house_rule = True

    def cell(self, level: int, creature: Creature) -> Cell:
        return power_check.needed(level, creature.hit_dice.number)

    def reach(self, level: int, total: int) -> str:
        return strongest_beaten(
            self, level, total, [HitDice(number) for number in range(1, level + 3)]
        )

    def pool_limits_turning(self, options: Options) -> bool:
        return options.pool_limits_turning
