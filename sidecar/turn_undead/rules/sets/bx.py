"""The `bx` rules: the classic chart, as in the Old-School Essentials System Reference Document."""

from turn_undead.rules.charts.procedure import Chart, ChartRules, strongest_beaten
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.verdict import Cell, Creature

CHART = Chart.read("""
    level  1  2  2*  3   4   5   6   7-9
    1      7  9  11  -   -   -   -   -
    2      T  7  9   11  -   -   -   -
    3      T  T  7   9   11  -   -   -
    4      D  T  T   7   9   11  -   -
    5      D  D  T   T   7   9   11  -
    6      D  D  D   T   T   7   9   11
    7      D  D  D   D   T   T   7   9
    8      D  D  D   D   D   T   T   7
    9      D  D  D   D   D   D   T   T
    10     D  D  D   D   D   D   D   T
    11     D  D  D   D   D   D   D   D
""")
COLUMNS = [HitDice(int(heading.rstrip("*")[-1]), "*" in heading) for heading in CHART.columns]
"""The most hit dice in each column."""


class ClassicChart(ChartRules):
    name = "bx"

    def cell(self, level: int, creature: Creature) -> Cell | None:
        strength = HitDice(creature.hit_dice.number, creature.hit_dice.has_own_column)
        return next(
            (CHART.cell(level, n) for n, most in enumerate(COLUMNS) if strength <= most), None
        )

    def reach(self, level: int, total: int) -> str:
        return strongest_beaten(self, level, total, COLUMNS)
