"""A chart's grid as text in a table, which the reader proposes and the GM may correct."""

import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Literal, NamedTuple

from turn_undead import words
from turn_undead.rules.charts.block import (
    MAX_COLUMNS,
    MAX_ROWS,
    Block,
    Parts,
    Role,
    find_block,
    mostly,
    too_large,
)
from turn_undead.rules.charts.cells import UNKNOWN, cut, is_blank, looks_like_a_cell
from turn_undead.rules.charts.headings import (
    band_in,
    levels_in,
    names_and_hit_dice,
    speaks_of_undead,
)
from turn_undead.rules.charts.problems import ChartProblem

MAX_CHARACTERS = 20_000
LevelsRun = Literal["down", "across"]


class Heading(NamedTuple):
    """Of one kind of undead."""

    names: str
    """With commas between them."""
    hit_dice: str

    def __str__(self) -> str:
        return " / ".join(filter(None, (self.names, self.hit_dice and f"{self.hit_dice} HD")))


class Draft(NamedTuple):
    """It has a row for each band of levels, whichever way round the paste was."""

    headings: list[Heading]
    levels: list[str]
    cells: list[list[str]]
    lines: list[tuple[str, Role]]
    """Each line of the paste, and what was made of it."""
    levels_run: LevelsRun | None
    """In the paste. None if that could not be told, and they were taken to run down."""
    headings_as_pasted: list[Parts]
    remarks: list[str]
    """The heading of a last column of prose, if one was passed over."""


def read_draft(
    text: str,
    rulings: Mapping[str, Role] = MappingProxyType({}),
    levels_run: LevelsRun | None = None,
) -> Draft:
    """Follows the GM's word on lines, by their text, and on which way the levels run.

    Raises ChartProblem only if there is no table to show.
    """
    if len(text) > MAX_CHARACTERS:
        raise ChartProblem("too_long", limit=MAX_CHARACTERS)
    paste = cut(text)
    block = find_block(paste, rulings)
    levels_run = levels_run or _which_way(block)
    block, remarks = _without_remarks(block)
    if levels_run == "across":
        kinds, levels = block.down, block.across
        texts = map(" / ".join, kinds)
        cells = [list(column) for column in zip(*block.cells, strict=True)]
    else:
        kinds, levels = block.across, block.down
        texts = map(_one_above_another, kinds)
        cells = block.cells
    if len(kinds) > MAX_COLUMNS or len(levels) > MAX_ROWS:
        raise too_large()
    lines = [(line.text, block.roles.get(at, "passed_over")) for at, line in enumerate(paste.lines)]
    headings = list(map(_heading, texts))
    return Draft(headings, list(map(_levels, levels)), cells, lines, levels_run, kinds, remarks)


def write_draft(draft: Draft) -> str:
    """The table alone, laid out in the one way that leaves nothing to be guessed."""
    table = [["Level", *(str(_heading(str(each))) for each in draft.headings)]]
    for levels, cells in zip(draft.levels, draft.cells, strict=True):
        table.append([levels, *("-" if is_blank(cell) else cell for cell in cells)])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    aligned = "\n".join(" | ".join(map(str.ljust, row, widths)).rstrip() for row in table)
    return aligned if len(aligned) <= MAX_CHARACTERS else "\n".join(map("|".join, table))


def _without_remarks(block: Block) -> tuple[Block, list[str]]:
    """The block without a last column of prose, and that column's heading."""
    *across, last = block.across
    heading = " ".join(last).strip()
    could_count = band_in(heading) or speaks_of_undead(heading)
    if not across or not heading or could_count or not _is_prose([row[-1] for row in block.cells]):
        return block, []
    return block._replace(across=across, cells=[row[:-1] for row in block.cells]), [heading]


def _is_prose(column: Sequence[str]) -> bool:
    """Whether a column is mostly phrases, with no number, no mark and no cells run together."""
    written = [cell for cell in column if not is_blank(cell)]
    if any(looks_like_a_cell(cell) or UNKNOWN in cell for cell in written):
        return False
    has_a_phrase = any(len(re.findall(r"[^\W\d]+", cell)) > 1 for cell in written)
    return has_a_phrase and mostly([" " in cell for cell in column if cell])


def _which_way(block: Block) -> LevelsRun | None:
    """By the first sign that is on one side only."""
    sides: dict[LevelsRun, list[Parts]] = {"down": block.down, "across": block.across}
    for says_levels in (_are_mostly_levels, _name_no_undead, _are_ordinals):
        agreeing = [way for way, headings in sides.items() if says_levels(headings)]
        if len(agreeing) == 1:
            return agreeing[0]
    # Both sides are bare numbers, so the corner must say what runs down the side.
    of_levels = words.mentions(block.corner, "charts", "level")
    of_hit_dice = words.mentions(block.corner, "charts", "hit_dice")
    of_undead = of_hit_dice or words.mentions(block.corner, "charts", "undead")
    if of_levels:
        return None if of_undead else "down"
    is_a_title = words.mentions(block.corner, "prose", "turning") and not of_hit_dice
    return "across" if of_undead and not is_a_title else None


def _are_mostly_levels(headings: Sequence[Parts]) -> bool:
    return 2 * sum(any(map(levels_in, parts)) for parts in headings) >= len(headings)


def _name_no_undead(headings: Sequence[Parts]) -> bool:
    return not any(speaks_of_undead(part) for parts in headings for part in parts)


def _are_ordinals(headings: Sequence[Parts]) -> bool:
    """Whether the first is "1st" or "Lvl 1", which hit dice never are."""
    return any(levels_in(part) and re.search(r"[^\d +-]", part) for part in headings[0])


def _one_above_another(parts: Parts) -> str:
    """A name may go on in the next line, and a number there is its hit dice."""
    return " ".join(f"({part})" if band_in(part) else part for part in parts)


def _heading(text: str) -> Heading:
    if UNKNOWN in text:
        return Heading(text, "")
    names, hit_dice = names_and_hit_dice(text)
    return Heading(", ".join(names), ", ".join(hit_dice))


def _levels(parts: Parts) -> str:
    """Without a title that stands beside them, such as Acolyte."""
    return " ".join(filter(levels_in, parts)) or " ".join(parts).strip()
