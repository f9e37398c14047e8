"""Cutting a paste into lines and cells, whatever it was copied from."""

import csv
import html
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from turn_undead import words
from turn_undead.rules.charts.headings import (
    BAND,
    FOOTNOTE_SIGNS,
    HD,
    LEVEL,
    OR,
    OR_MORE,
    TYPE,
    band_in,
    counts_up,
    is_known_kind,
    is_label,
    levels_in,
    speaks_of_undead,
)

SEPARATORS = "\t;,|"
MAX_CELL = 200
UNKNOWN = "…"
"""Stands where a cell or a heading could not be found. No text that has been made plain has it."""
_LOOKALIKES = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012–—―−─═", "-")
    | dict.fromkeys("│┃║", "|")
    | dict.fromkeys("\ufeff\u200b\u00ad", None)
    | {"⁄": "/", "\N{ASTERISK OPERATOR}": "*", "~": "-", "〜": "-"}
)
_NUMBER = re.compile(r"(\d{1,3})(?:[.,]0+)? ?[+%]?")
_SHORT_MARK = re.compile(rf"(?!.[a-z]|(?i:{HD}))[^\W\d]{{1,2}}[+{FOOTNOTE_SIGNS}]{{0,3}}")
_LONG_MARK = re.compile(r'[^\d\s|"][^\s|"]{0,11}')
_DICE = rf"{BAND}(?: ?{HD}\**)?(?: {OR_MORE})?"
_PHRASE = re.compile(
    rf"(?:{TYPE}|\([^()]{{1,30}}\)|{OR} {_DICE}|\d[\d*+-]* {HD}|\d\w* {OR_MORE})\S*|\S+", re.I
)


class PastedLine(NamedTuple):
    text: str
    cells: list[str]
    """The first is what would be the line's heading, if the line were a row."""


class Paste(NamedTuple):
    lines: list[PastedLine]
    by_spaces: bool
    """Only spaces part the cells, so a blank cell cannot be told from a missing one."""


def plain(text: str) -> str:
    """With ordinary digits, spaces and dashes. A footnote's raised digit stays raised."""
    normal = re.sub("[^¹²³⁴-⁹]+", lambda run: unicodedata.normalize("NFKC", run[0]), text)
    return normal.translate(_LOOKALIKES)


def tidied(typed: str) -> str:
    """A cell or a heading as the GM has corrected it. It may still have its mark of doubt."""
    return " ".join(UNKNOWN.join(map(plain, typed[:MAX_CELL].split(UNKNOWN))).split())


def _texts_in(paste: str) -> list[str]:
    """Its lines, with any empty cells at their ends. Empty and ruled lines are left out."""
    whole = plain(html.unescape(re.sub(r"<br ?/?>", " ", paste)))
    # A spreadsheet quotes a cell that has a line break in it.
    whole = re.sub(r'(?:^|(?<=[\t;,]))"(?:[^"\t]|""){1,80}"', _on_one_line, whole, flags=re.M)
    lines = [line for line in whole.splitlines() if line.strip()]
    if sum(map(_is_one_cell, lines)) > max(len(lines) / 2, 5):
        lines = _gathered_into_rows([line.strip() for line in lines])
    return [line for line in lines if re.search(r"[^\s|:;,=+_\-─-╿]", line)]


def _is_one_cell(line: str) -> bool:
    return len(line) < 20 and _starts_the_cells(line.strip())


def _gathered_into_rows(lines: Sequence[str]) -> list[str]:
    """Some pages are copied with each cell on a line of its own."""
    rows: list[str] = []
    for are_cells, run in groupby(lines, lambda line: _is_one_cell(line) or bool(levels_in(line))):
        cells = list(run)
        if not are_cells or not rows:
            rows += cells
        elif length := _row_length(cells, headings=len(rows)):
            # The levels run down the side, so the lines before them were the columns' headings.
            rows[1 - length :] = ["  ".join(rows[1 - length :])]
            rows += [" ".join(cells[at : at + length]) for at in range(0, len(cells), length)]
        else:
            rows[-1] += "  " + "  ".join(cells)
    return rows


def _row_length(cells: Sequence[str], headings: int) -> int | None:
    """The length of a row, if the cells are rows that each begin with their levels."""
    for length in range(3, headings + 2):
        if len(cells) % length == 0 and counts_up(cells[::length]) and not counts_up(cells[:3]):
            return length
    return None


def lines_in(paste: str) -> list[str]:
    """The text of each line that `cut` would give."""
    return [text.strip() for text in _texts_in(paste)]


def cut(text: str) -> Paste:
    """Cut at whatever gives the most rows."""
    texts = _texts_in(text)
    by_separator = max((_cut_at(texts, each) for each in SEPARATORS), key=_rows_in)
    by_spaces = [PastedLine(line.strip(), _cut_at_spaces(line)) for line in texts]
    if _rows_in(by_separator) and 2 * _rows_in(by_separator) >= _rows_in(by_spaces):
        return Paste(_without_margin(by_separator), by_spaces=False)
    return Paste(by_spaces, by_spaces=True)


def _on_one_line(quoted: re.Match[str]) -> str:
    return " ".join(quoted[0].splitlines())


def _cut_at(texts: Sequence[str], separator: str) -> list[PastedLine]:
    lines = []
    for text in texts:
        has_borders = separator == "|" and text.lstrip().startswith("|")
        inner = text.strip()[1:].removesuffix("|") if has_borders else text
        # A stray quote would swallow the rest of the line.
        paired = inner if inner.count('"') % 2 == 0 else inner.replace('"', "")
        [cells] = csv.reader([paired], delimiter=separator, skipinitialspace=True)
        lines.append(PastedLine(text.strip(), [_without_markup(cell) for cell in cells] or [""]))
    return lines


def _without_markup(cell: str) -> str:
    text = " ".join(cell[:MAX_CELL].split())
    text = re.sub(r"\[([^\[\]]+)\]\([^()]*\)", r"\1", text)
    text = re.sub(r"^(\*\*|\*|__|_|`)([^*].*)\1$", r"\2", text)
    return text.replace("\\", "").strip()


def _without_margin(lines: Sequence[PastedLine]) -> list[PastedLine]:
    """Without the empty columns to the left of a spreadsheet's chart."""
    rows = [line.cells for line in lines if has_cells(line)]
    margin = min(next(at for at, cell in enumerate(cells) if cell) for cells in rows)
    return [
        line if any(line.cells[:margin]) else line._replace(cells=line.cells[margin:] or [""])
        for line in lines
    ]


def phrases_in(text: str) -> list[str]:
    """The words of a line, with those of "Type 3", "or 2 HD" and "(see text)" kept together."""
    return [found[0][:MAX_CELL] for found in _PHRASE.finditer(" ".join(text.split()))]


def _cut_at_spaces(text: str) -> list[str]:
    """The line's heading runs up to the first thing that looks like a cell."""
    first, *rest = phrases_in(text)
    length = next((at for at, each in enumerate(rest) if _starts_the_cells(each)), len(rest))
    if re.fullmatch(LEVEL, first, re.I) and rest and levels_in(rest[0]):
        length = 1
    elif levels_in(first) and not any(map(is_known_kind, rest[:length])):
        length = 1 if rest and re.fullmatch(LEVEL, rest[0], re.I) else 0
    return [" ".join([first, *rest[:length]])[:MAX_CELL], *rest[length:]]


def _starts_the_cells(phrase: str) -> bool:
    return looks_like_a_cell(phrase) or bool(re.fullmatch(BAND, phrase))


def _rows_in(lines: Sequence[PastedLine]) -> int:
    return sum(map(has_cells, lines))


def has_cells(line: PastedLine) -> bool:
    """Whether the line is mostly cells. A row with a slip in it is, and a sentence is not."""
    filled = [cell for cell in line.cells[1:] if cell]
    if not filled or is_footnote(line):
        return False
    likely = [cell for cell in filled if looks_like_a_cell(cell)]
    if all(len(cell) == 1 and cell.islower() for cell in likely):
        return len(likely) == len(filled)
    return 2 * len(likely) >= len(filled)


def is_footnote(line: PastedLine) -> bool:
    return line.cells[0].startswith(tuple(FOOTNOTE_SIGNS))


def is_blank(cell: str) -> bool:
    return not cell.strip("-") or cell.lower() in words.spellings("charts", "blank")


def number_in(cell: str) -> int | None:
    """The roll that "10" or "10+" calls for."""
    found = _NUMBER.fullmatch(cell)
    return int(found[1]) if found else None


@lru_cache(maxsize=4096)
def looks_like_a_cell(text: str) -> bool:
    return is_blank(text) or number_in(text) is not None or bool(_SHORT_MARK.fullmatch(text))


def could_be_a_mark(cell: str) -> bool:
    """Any short word or sign could, once it has been explained."""
    return bool(_LONG_MARK.fullmatch(cell)) and UNKNOWN not in cell


def headings_by_spaces(text: str, width: int) -> list[str]:
    """A corner, and then a line's headings: `width` of them, if they can be told apart."""
    wide_apart = [each[:MAX_CELL] for each in re.split(r"\s{2,}|\t", text)]
    if len(wide_apart) == width + 1:
        return wide_apart
    if len(wide_apart) == width > 1 and not is_label(wide_apart[0]):
        return ["", *wide_apart]
    corner, headings = corner_and_headings(text)
    if len(headings) > width:
        headings = _joined_where(headings, lambda before, word: word.startswith(("(", "/")))
    spare, last = headings[:-width], headings[-width:]
    if counts_up(last) and not any(band_in(each) or speaks_of_undead(each) for each in spare):
        # Other words before a run of numbers are the corner, as in "Turning table 1 2 3".
        return [" ".join([corner, *spare]), *last]
    if len(headings) > width:
        # The likeliest guess is that "Barrow wight" ends at the word that we know.
        guessed = _joined_where(headings, lambda before, word: not _ends_a_name(before))
        headings = [each if each in headings else f"{each} {UNKNOWN}" for each in guessed]
    return [corner, *headings]


def corner_and_headings(text: str) -> tuple[str, list[str]]:
    """A line of headings that has only spaces, cut into as many headings as it could hold."""
    tight = re.sub(r"(?<=\d) - (?=\d)", "-", " ".join(text.split()))
    if len(re.findall(rf"{LEVEL} \d", tight, re.I)) > 1:
        tight = re.sub(rf"({LEVEL}) (?=\d)", r"\1", tight, flags=re.I)
    # One type before a run of numbers is the corner, as in "Type 1 2 3".
    is_one_type = len(re.findall(TYPE, tight, re.I)) == 1
    phrases = tight.split() if is_one_type and counts_up(tight.split()) else phrases_in(tight)
    phrases = _joined_where(phrases, _is_beside_or)
    start = next((at for at, each in enumerate(phrases) if not is_label(each)), len(phrases))
    return " ".join(phrases[:start]), phrases[start:]


def _is_beside_or(before: str, word: str) -> bool:
    return bool(re.search(rf"(?:{OR}|,)$", before, re.I) or re.match(rf"{OR}( |$)", word, re.I))


def _ends_a_name(heading: str) -> bool:
    return is_known_kind(heading.split()[-1]) or any(letter.isdecimal() for letter in heading)


def _joined_where(phrases: Sequence[str], goes_on: Callable[[str, str], bool]) -> list[str]:
    joined = list(phrases[:1])
    for phrase in phrases[1:]:
        if goes_on(joined[-1], phrase):
            joined[-1] = f"{joined[-1]} {phrase}"[:MAX_CELL]
        else:
            joined.append(phrase)
    return joined
