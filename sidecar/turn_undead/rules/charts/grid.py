"""A chart's grid: its columns, and a row of cells for each band of levels."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from turn_undead.rules.charts.cells import UNKNOWN, could_be_a_mark, is_blank, number_in
from turn_undead.rules.charts.draft import Draft, Heading, read_draft
from turn_undead.rules.charts.headings import (
    TYPE,
    counts_up,
    hit_dice_in,
    in_english,
    levels_in,
    names_and_hit_dice,
)
from turn_undead.rules.charts.problems import ChartProblem
from turn_undead.rules.verdict import Cell

MAX_HEADING = 100


class Column(NamedTuple):
    name: str
    """As the chart has it: its first name, or else its type, or else its hit dice."""
    names: tuple[str, ...]
    """Each, as `headings.in_english` gives it."""
    fewest: int | None = None
    most: int | None = None
    """Of hit dice. With `fewest`, None means that there is no end."""
    starred: bool = False

    def holds(self, hit_dice: int | None) -> bool:
        if self.fewest is None or hit_dice is None or hit_dice < self.fewest:
            return False
        return self.most is None or hit_dice <= self.most

    @property
    def hit_dice(self) -> str:
        if self.fewest is None:
            return ""
        if self.most == self.fewest:
            return f"{self.fewest}{'*' if self.starred else ''}"
        return f"{self.fewest}+" if self.most is None else f"{self.fewest}-{self.most}"


class Levels(NamedTuple):
    """One row of a grid."""

    heading: str
    first: int
    cells: tuple[Cell, ...]


class ChartGrid(NamedTuple):
    columns: tuple[Column, ...]
    rows: tuple[Levels, ...]
    passed_over: tuple[str, ...] = ()
    """The titles, footnotes and remarks that stood around the grid."""

    def signs(self) -> set[str]:
        """Every mark in the grid, T and D included."""
        cells = {cell for row in self.rows for cell in row.cells}
        return {cell for cell in cells if isinstance(cell, str) and cell != "-"}

    def cell(self, level: int, column: int) -> Cell:
        """Levels past the last row use that row."""
        return next(row for row in reversed(self.rows) if row.first <= level).cells[column]


class Doubt(NamedTuple):
    """Something that keeps a draft from being played. With one number only, it is a heading."""

    problem: ChartProblem
    row: int | None = None
    column: int | None = None


def read_grid(text: str) -> ChartGrid:
    """Raises ChartProblem, for the first doubt."""
    grid, doubts = examine(read_draft(text))
    if doubts:
        raise doubts[0].problem
    return grid


def examine(draft: Draft) -> tuple[ChartGrid, list[Doubt]]:
    """The grid as far as it can be read, which is fit for play only if there are no doubts."""
    doubts = []
    if not counts_up(draft.levels) and any(map(_are_levels, zip(*draft.cells, strict=True))):
        doubts.append(Doubt(ChartProblem("levels_not_first")))
    if not draft.levels_run:
        doubts.append(Doubt(ChartProblem("which_way")))
    if not draft.headings or not draft.levels:
        doubts.append(Doubt(ChartProblem("no_grid")))
    columns = tuple(map(_column, draft.headings))
    doubts += _doubts_of_headings(draft.headings, columns)
    doubts += _doubts_of_levels(draft.levels)
    doubts += _doubts_of_cells(draft, columns)
    spellings = {cell for cells in draft.cells for cell in cells}
    cases = Counter(cell.upper() for cell in spellings)
    rows = []
    for heading, cells in zip(draft.levels, draft.cells, strict=True):
        levels = levels_in(heading)
        read = tuple(_cell(cell, keeps_case=cases[cell.upper()] > 1) for cell in cells)
        rows.append(Levels(heading, levels.first if levels else 0, read))
    passed_over = [text for text, role in draft.lines if role == "passed_over"]
    return ChartGrid(columns, tuple(rows), tuple(passed_over + draft.remarks)), doubts


def _are_levels(headings: Sequence[str]) -> bool:
    return counts_up(headings) and not any(_doubts_of_levels(headings))


def _column(heading: Heading) -> Column:
    names, hit_dice = names_and_hit_dice(str(heading))
    titles = [name for name in names if not re.fullmatch(TYPE, name, re.I)] or names
    column = Column(titles[0] if titles else "", tuple(dict.fromkeys(map(in_english, names))))
    if band := hit_dice_in(hit_dice[0]) if hit_dice else None:
        is_starred = "*" in hit_dice[0] and band.first == band.last
        column = column._replace(fewest=band.first, most=band.last, starred=is_starred)
    return column if names else column._replace(name=column.hit_dice)


def _is_sound(heading: Heading, column: Column) -> bool:
    names, hit_dice = names_and_hit_dice(str(heading))
    if not column.name or len(str(heading)) > MAX_HEADING:
        return False
    if len(hit_dice) > 1 or (heading.hit_dice and not hit_dice):
        return False
    runs_backwards = column.most is not None and not column.holds(column.most)
    return all(name[0].isalpha() for name in names) and not runs_backwards


def _doubts_of_headings(headings: Sequence[Heading], columns: Sequence[Column]) -> Iterator[Doubt]:
    for number, (heading, column) in enumerate(zip(headings, columns, strict=True)):
        if UNKNOWN in heading.names:
            yield Doubt(ChartProblem("headings", columns=len(columns)), column=number)
        elif not _is_sound(heading, column):
            problem = ChartProblem("heading", number=number + 1, column=str(heading)[:MAX_HEADING])
            yield Doubt(problem, column=number)
    for (_, one), (number, other) in combinations(enumerate(columns), 2):
        overlaps = one.holds(other.fewest) or other.holds(one.fewest)
        is_out_of_reach = overlaps and one.starred == other.starred and not other.names
        if set(one.names) & set(other.names) or is_out_of_reach:
            problem = ChartProblem("column_twice", column=one.name, other=other.name)
            yield Doubt(problem, column=number)


def _doubts_of_levels(headings: Sequence[str]) -> Iterator[Doubt]:
    expected: float | None = 1
    for number, heading in enumerate(headings):
        levels = levels_in(heading)
        if levels is None or (levels.last is not None and levels.last < levels.first):
            yield Doubt(ChartProblem("not_levels", row=heading[:MAX_HEADING]), number)
            expected = None
            continue
        if expected is not None and number and levels.first < expected:
            yield Doubt(ChartProblem("level_twice", row=heading), number)
        elif expected is not None and levels.first > expected:
            yield Doubt(ChartProblem("gap", level=expected, row=heading), number)
        expected = math.inf if levels.last is None else levels.last + 1


def _doubts_of_cells(draft: Draft, columns: Sequence[Column]) -> Iterator[Doubt]:
    for row, (levels, cells) in enumerate(zip(draft.levels, draft.cells, strict=True)):
        for number, (column, cell) in enumerate(zip(columns, cells, strict=True)):
            where = {"row": levels[:MAX_HEADING], "column": column.name[:MAX_HEADING]}
            if cell == UNKNOWN:
                yield Doubt(ChartProblem("too_few_cells", **where), row, number)
            elif UNKNOWN in cell:
                yield Doubt(ChartProblem("too_many_cells", **where), row, number)
            elif not (is_blank(cell) or number_in(cell) is not None or could_be_a_mark(cell)):
                yield Doubt(ChartProblem("cell", cell=cell[:MAX_HEADING], **where), row, number)


def _cell(written: str, keeps_case: bool) -> Cell:
    if (number := number_in(written)) is not None:
        return number
    if is_blank(written) or not could_be_a_mark(written):
        return "-"
    return written if keeps_case else written.upper()
