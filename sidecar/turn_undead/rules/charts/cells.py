"""Cutting a pasted grid into rows and cells, whatever it was copied from."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from turn_undead.rules.charts.problems import ChartProblem

SEPARATORS = "\t;,|"
_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012–—―−", "-") | {"⁄": "/", "\ufeff": None})
_ORDINAL = r"(\d{1,3})(?:st|nd|rd|th|\.|°|o)?"
_LEVELS = re.compile(
    rf"(?:levels? ?)?{_ORDINAL}(?: ?(?:-|to) ?{_ORDINAL}| ?(\+|and up|or more|or higher))?",
    re.IGNORECASE,
)
_BLANKS = ("", "no", "none", "n/a")
_CELL = re.compile(r"-+|\d{1,3}|[A-Za-z]{1,2}[*+#†‡]{0,3}")
_HIT_DICE = r"\d+\*?(?:-\d+|\+)?"
_HEADING_WORD = re.compile(
    rf"\S+(?: (?:or {_HIT_DICE}(?: ?HD)?|\({_HIT_DICE}(?: ?HD)?\)|HD)(?!\S))?", re.IGNORECASE
)


class Line(NamedTuple):
    text: str
    cells: list[str]


class Cut(NamedTuple):
    lines: list[Line]
    by_spaces: bool
    """Only spaces part the cells, so a blank cell or a heading of two words cannot be told."""


def cut(text: str) -> Cut:
    """Without empty lines, and the rules that Markdown draws."""
    plain = unicodedata.normalize("NFKC", text).translate(_DASHES)
    lines = [line for line in plain.splitlines() if not _is_empty(line)]
    by_separator = {separator: _cut_at(lines, separator) for separator in SEPARATORS}
    best = max(by_separator.values(), key=_rows_in)
    if _rows_in(best):
        return Cut([line for line in best if any(line.cells)], by_spaces=False)
    return Cut([Line(line.strip(), line.split()) for line in lines], by_spaces=True)


def _is_empty(line: str) -> bool:
    return not line.strip(" \t|:-=+")


def _cut_at(lines: Sequence[str], separator: str) -> list[Line]:
    cut_lines = []
    for line in lines:
        has_borders = separator == "|" and line.lstrip().startswith("|")
        inner = line.strip()[1:].removesuffix("|") if has_borders else line
        try:
            [cells] = csv.reader([inner], delimiter=separator, skipinitialspace=True)
        except csv.Error:
            raise ChartProblem("no_grid") from None
        cut_lines.append(Line(line.strip(), [_without_emphasis(cell) for cell in cells]))
    return cut_lines


def _without_emphasis(cell: str) -> str:
    return re.sub(r"^\*\*(.+)\*\*$", r"\1", " ".join(cell.split()))


def _rows_in(lines: Sequence[Line]) -> int:
    return sum(any(line.cells[1:]) and is_mostly_cells(line.cells[1:]) for line in lines)


def is_blank(cell: str) -> bool:
    return cell.lower() in _BLANKS or not cell.strip("-")


def is_cell(cell: str) -> bool:
    return is_blank(cell) or bool(_CELL.fullmatch(cell))


def is_mostly_cells(cells: Sequence[str]) -> bool:
    """A row with a slip in it is still a row, and a sentence is not."""
    filled = [cell for cell in cells if cell]
    plain = [cell for cell in filled if is_cell(cell) and not re.fullmatch("[a-z]{2}", cell)]
    return 2 * (len(plain) + filled.count("no")) >= len(filled)


def levels_in(heading: str) -> tuple[int, int | None] | None:
    """The first and last level of "3", "2nd-3rd" or "14+". The last is None if there is no end."""
    if not (found := _LEVELS.fullmatch(heading)):
        return None
    first = int(found[1])
    return first, None if found[3] else int(found[2] or first)


def headings_in(line: str, count: int) -> list[str]:
    """The cells of a line of headings that has only spaces, its corner among them."""
    wide_apart = re.split(r"\s{2,}", line)
    if len(wide_apart) in (count, count + 1) and len(wide_apart) > 1:
        return wide_apart
    return _HEADING_WORD.findall(" ".join(line.split()))
