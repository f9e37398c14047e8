"""What the numbers of a grid suggest of its roll, and which of them look like mistakes."""

import math
from itertools import pairwise

from turn_undead.rules.charts.grid import ChartGrid, Levels
from turn_undead.rules.dice import D20, TWO_D6, Dice
from turn_undead.rules.verdict import Cell

_USUAL_DICE = (Dice(1, 6), TWO_D6, Dice(1, 12), D20)
_MOST_WITH_A_BONUS = 40
"""A chart for a d20 may go past 20, and one for a d100 goes far past this."""
_ENOUGH_TO_TELL = 6
_WIDEST_STEP = 4
"""Among enough numbers, one that is further than this above the rest may be a slip of the pen."""


def _numbers(*rows: Levels) -> list[int]:
    return [cell for row in rows for cell in row.cells if isinstance(cell, int)]


def likely_roll(grid: ChartGrid) -> Dice:
    """The smallest usual dice that can come up with every number, but for one stray."""
    numbers = sorted(_numbers(*grid.rows))
    if len(numbers) >= _ENOUGH_TO_TELL and numbers[-1] - numbers[-2] > _WIDEST_STEP:
        numbers.pop()
    fitting = (dice for dice in _USUAL_DICE if numbers and set(numbers) <= set(dice.totals))
    is_past_a_d20 = any(number > _MOST_WITH_A_BONUS for number in numbers)
    return next(fitting, Dice(1, 100) if is_past_a_d20 else D20)


def is_likely_rolled_under(grid: ChartGrid) -> bool:
    """Whether the numbers fall as the undead get stronger."""
    steps = [later - one for row in grid.rows for one, later in pairwise(_numbers(row))]
    return sum(step < 0 for step in steps) > sum(step > 0 for step in steps)


def out_of_reach(grid: ChartGrid, roll: Dice, roll_under: bool) -> int | None:
    """The hardest number in the grid, if no roll succeeds against it without a bonus."""
    numbers = _numbers(*grid.rows)
    if roll_under:
        return min((each for each in numbers if each < roll.totals[0]), default=None)
    return max((each for each in numbers if each > roll.totals[-1]), default=None)


def setbacks(grid: ChartGrid, roll_under: bool) -> list[dict[str, str]]:
    """The `row` and `column` of each cell that is worse than the one for the level before.

    That is how a shifted row, a merged cell or a slip shows. A chart's own marks are not judged.
    """

    def worth(cell: Cell) -> float | None:
        if isinstance(cell, int):
            return cell if roll_under else -cell
        return {"-": -math.inf, "T": math.inf, "D": math.inf}.get(cell)

    found = []
    for lower, higher in pairwise(grid.rows):
        for column, *cells in zip(grid.columns, lower.cells, higher.cells, strict=True):
            before, after = map(worth, cells)
            if before is not None and after is not None and after < before:
                found.append({"row": higher.heading, "column": column.name})
    return found
