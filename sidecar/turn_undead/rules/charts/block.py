"""Finding the block of cells in a paste, and the headings that stand beside and above it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from statistics import multimode
from typing import Literal, NamedTuple

from turn_undead import words
from turn_undead.rules.charts import cells as cutting
from turn_undead.rules.charts.cells import UNKNOWN, Paste, PastedLine, has_cells, looks_like_a_cell
from turn_undead.rules.charts.headings import (
    OR,
    band_in,
    counts_up,
    is_known_kind,
    is_label,
    levels_in,
    speaks_of_undead,
)
from turn_undead.rules.charts.problems import ChartProblem

MAX_COLUMNS = 40
MAX_ROWS = 100
MAX_LINES = 300
NEAR = 6
"""How many lines above the first row a line of headings may stand."""
Role = Literal["row", "headings", "passed_over"]
Parts = list[str]
"""One heading, with a part from each line or column that it takes."""


class Block(NamedTuple):
    """A chart as it is laid out, before it is known which way round it is."""

    corner: str
    across: list[Parts]
    down: list[Parts]
    cells: list[list[str]]
    roles: dict[int, Role]
    """By the line's number. A line that is not here was passed over."""


def find_block(paste: Paste, rulings: Mapping[str, Role]) -> Block:
    """`rulings` are the GM's, by the text of a line. Raises ChartProblem."""
    if len(paste.lines) > MAX_LINES:
        raise too_large()
    lines = {
        number: line
        for number, line in enumerate(paste.lines)
        if rulings.get(line.text) != "passed_over"
    }
    return _Finder(lines, paste.by_spaces, rulings).block()


def too_large() -> ChartProblem:
    return ChartProblem("too_large", columns=MAX_COLUMNS, rows=MAX_ROWS)


def _trimmed(cells: Sequence[str]) -> list[str]:
    last = max((number for number, cell in enumerate(cells) if cell), default=0)
    return list(cells[: last + 1])


def _usual_length(rows: Iterable[Sequence[str]]) -> int:
    return max(multimode(len(_trimmed(cells)) for cells in rows), default=0)


def mostly(answers: Sequence[object]) -> bool:
    return 2 * sum(map(bool, answers)) > len(answers)


class _Finder:
    def __init__(
        self, lines: Mapping[int, PastedLine], by_spaces: bool, rulings: Mapping[str, Role]
    ) -> None:
        self.lines = lines
        self.by_spaces = by_spaces
        self.rulings = rulings
        self.roles: dict[int, Role] = {}
        self.length = _usual_length(line.cells for line in lines.values() if has_cells(line))
        """Of the usual row, with its heading."""

    def block(self) -> Block:
        rows = self._rows()
        if second_half := self._second_half(rows):
            return self._side_by_side(second_half)
        self.roles = dict.fromkeys(rows, "row")
        texts = [self._cells_of(number) for number in rows]
        self.length = _usual_length(texts)
        above = [number for number in self.lines if number < rows[0]]
        side = self._side_width(above, texts)
        tiers = self._headings(above, side)
        headed = max(len(_trimmed(tier)[side:]) for tier in tiers)
        width = headed or self.length - side
        if width < 1:
            raise ChartProblem("no_grid")

        padded = [tier + [""] * (side + width) for tier in tiers]
        across = [[tier[side + at] for tier in padded] for at in range(width)]
        labels = [" ".join(tier[at] for tier in padded) for at in range(side)]
        down = [
            [_with_its_label(part, label) for part, label in zip(cells, labels, strict=False)]
            for cells in texts
        ]
        self._join_wrapped_headings(rows, down)
        filler = UNKNOWN if self.by_spaces else ""
        cells = [_fitted(_trimmed(each)[side:], width, filler) for each in texts]
        return Block(" ".join(labels), across, down, cells, self.roles)

    # The rows.

    def _ruling(self, number: int) -> Role | None:
        return self.rulings.get(self.lines[number].text)

    def _rows(self) -> list[int]:
        """Raises ChartProblem."""
        rows: list[int] = []
        for number, line in self.lines.items():
            if ruling := self._ruling(number):
                is_row = ruling == "row"
            elif rows and self._is_prose(number, rows):
                is_row = False
            elif rows:
                is_row = self._is_full_row(line) or self._is_odd_row(line, len(rows))
            else:
                is_row = self._is_first_row(number)
            if is_row:
                rows.append(number)
        if not rows:
            raise ChartProblem("no_grid")
        return rows

    def _is_prose(self, number: int, rows: Sequence[int]) -> bool:
        """Whether a line begins with words, at a distance from rows that begin with levels."""
        heading, first = (self.lines[each].cells[0] for each in (number, rows[0]))
        is_apart = number > rows[-1] + 1
        return is_apart and bool(levels_in(first)) and len(heading.split()) > 3

    def _is_full_row(self, line: PastedLine) -> bool:
        return has_cells(line) and 2 * len(line.cells) > self.length

    def _is_odd_row(self, line: PastedLine, rows_before: int) -> bool:
        """Whether a line is laid out as a row, although it has few cells that can be read."""
        heading, *cells = line.cells
        if cutting.is_footnote(line):
            return False
        levels = levels_in(heading)
        if self.by_spaces:
            first, *rest = cutting.phrases_in(line.text)
            is_headed = is_known_kind(first) or bool(levels and levels.first > rows_before)
            is_a_sentence = line.text.endswith((".", ":")) or len(rest) > self.length + 2
            return is_headed and bool(cells or rest[1:]) and not is_a_sentence
        is_headed = bool(levels and levels.first > rows_before) or speaks_of_undead(heading)
        is_a_name = bool(re.fullmatch(r"\w[\w'+/|() -]{0,30}", heading))
        if cells and is_headed and (is_a_name or has_cells(line)):
            return True
        width = max(self.length - 1, 2)
        return mostly((cells + [""] * width)[:width])

    def _is_first_row(self, number: int) -> bool:
        """A line of headings can look like a row, as "Undead 1 2 3+" does."""
        line = self.lines[number]
        heading = line.cells[0]
        if levels := levels_in(heading):
            later = (each for at, each in self.lines.items() if at > number and has_cells(each))
            below = next(later, None)
            next_levels = below and levels_in(below.cells[0])
            if below is None or (next_levels and next_levels.first > levels.first):
                return has_cells(line) or (levels.first == 1 and len(line.cells) > 1)
        if heading and is_label(heading):
            return False
        if self._follows_headings(number):
            return self._is_full_row(line) or self._is_odd_row(line, 0)
        begins_with_a_corner = not levels and is_label(heading.partition(" ")[0])
        if begins_with_a_corner or counts_up(self._as_headings(line)):
            return False
        return self._is_full_row(line)

    def _follows_headings(self, number: int) -> bool:
        """Whether a line that counts levels stands just above."""
        line = self.lines.get(number - 1)
        return line is not None and counts_up(self._as_headings(line))

    def _as_headings(self, line: PastedLine) -> list[str]:
        return cutting.corner_and_headings(line.text)[1] if self.by_spaces else line.cells

    def _cells_of(self, number: int) -> list[str]:
        cells = self.lines[number].cells
        # With only spaces, the levels "2 - 3" have been taken for a level, a dash and a number.
        is_too_long = self.by_spaces and len(cells) == self.length + 2
        if is_too_long and levels_in(" ".join(cells[:3])):
            return [" ".join(cells[:3]), *cells[3:]]
        return cells

    def _second_half(self, rows: Sequence[int]) -> int | None:
        """Where a chart that was too wide for its page begins again, with the same first row."""
        headings = [self.lines[number].cells[0] for number in rows]
        if headings[0] not in headings[1:]:
            return None
        again = headings.index(headings[0], 1)
        later = headings[again:]
        count = next((at for at, each in enumerate(headings[:again]) if each not in later), again)
        are_repeated = count > 1 and later[:count] == headings[:count]
        # The second half's own headings may have been taken for up to two rows.
        return rows[count - 1] + 1 if are_repeated and again - count <= 2 else None

    def _side_by_side(self, start: int) -> Block:
        first = {number: line for number, line in self.lines.items() if number < start}
        second = {number: line for number, line in self.lines.items() if number >= start}
        left = _Finder(first, self.by_spaces, self.rulings).block()
        right = _Finder(second, self.by_spaces, self.rulings).block()
        if left.down != right.down:
            raise ChartProblem("halves")
        cells = [one + other for one, other in zip(left.cells, right.cells, strict=True)]
        roles = left.roles | right.roles
        return Block(left.corner, left.across + right.across, left.down, cells, roles)

    # The headings beside the rows.

    def _side_width(self, above: Sequence[int], rows: Sequence[Sequence[str]]) -> int:
        """Under levels that run across, names and hit dice may each have a column."""
        lines = (self._as_headings(self.lines[number]) for number in reversed(above[-NEAR:]))
        counting = _trimmed(next(filter(counts_up, lines), []))
        first = next((at for at, each in enumerate(counting) if band_in(each)), None)
        if first is None:
            return 1
        spare = max(self.length, len(counting)) - len(counting[first:])
        side = 1
        while side < spare and _are_headings([row[side] for row in rows if side < len(row)]):
            side += 1
        return side

    def _join_wrapped_headings(self, rows: Sequence[int], down: list[Parts]) -> None:
        """A row's name and its hit dice may be on two lines, of which one has no cells."""
        for row, parts in zip(rows, down, strict=True):
            is_nameless = band_in(parts[0]) or re.match(rf"\(|{OR} ", parts[0])
            number = row - 1 if is_nameless else row + 1
            if levels_in(parts[0]) or number in self.roles or number not in self.lines:
                continue
            line = self.lines[number]
            is_short = len(line.text.split()) <= 4 and not cutting.is_footnote(line)
            if is_short and speaks_of_undead(line.text) and (is_nameless or band_in(line.text)):
                parts.append(line.text)
                self.roles[number] = "headings"

    # The headings above the rows.

    def _headings(self, above: Sequence[int], side: int) -> list[list[str]]:
        """Each line of them from the top, with a cell for each column, those at the side too."""
        if broken := self._broken_line(above):
            return [broken]
        width = self.length - side
        near = [number for number in above if number in above[-NEAR:] or self._ruling(number)]
        tiers = {number: self._tier(self.lines[number], side) for number in near}
        chosen: list[int] = []
        for number in reversed(near):
            own = tiers[number][side:]
            is_next = not chosen or number == chosen[0] - 1
            if self._ruling(number) or (is_next and self._fits(own, width, bool(chosen))):
                chosen.insert(0, number)
        if not chosen:
            # The likeliest line is shown, so that the GM has something to correct.
            chosen = sorted(near, key=lambda number: sum(map(bool, tiers[number][side:])))[-1:]
        if not self.by_spaces:
            # A second line may give hit dice for only some of the names.
            below = [number for number in near if number > chosen[-1]]
            chosen += [number for number in below if any(map(band_in, tiers[number][side:]))]
        self.roles |= dict.fromkeys(chosen, "headings")
        found = [tiers[number] for number in chosen] or [[""]]
        if self.by_spaces:
            return [tier[:side] + _told_apart(tier[side:], width) for tier in found]
        if chosen and not found[0][0] and chosen[0] - 1 in self.lines:
            # A corner may be as high as two lines.
            found[0][0] = self.lines[chosen[0] - 1].cells[0]
        return found

    def _tier(self, line: PastedLine, side: int) -> list[str]:
        width = self.length - side
        if self.by_spaces:
            corner, *headings = cutting.headings_by_spaces(line.text, width)
            return [*[corner] * side, *headings]
        cells = _trimmed(line.cells)
        lacks_a_corner = band_in(cells[0]) or speaks_of_undead(cells[0])
        return [""] * side + cells if lacks_a_corner else cells

    def _fits(self, headings: Sequence[str], width: int, is_second: bool) -> bool:
        """Whether a line has a heading for each column, and is no title that spans them."""
        own = [heading for heading in headings if not is_label(heading)]
        if not self.by_spaces:
            return 2 * len(set(own)) > width and (len(own) > 1 or not is_second)
        are_known = [speaks_of_undead(heading) or band_in(heading) for heading in own]
        return len(own) == width and (mostly(are_known) or not is_second)

    def _broken_line(self, above: Sequence[int]) -> list[str] | None:
        """One line of headings, if line breaks inside its cells have cut it into short ones."""
        width = self.length - 1
        if self.by_spaces or not above or len(self.lines[above[-1]].cells) >= width:
            return None
        cells = self.lines[above[-1]].cells
        for number in reversed(above[:-1]):
            piece = self.lines[number].cells
            if len(piece) >= width > 2:
                return None
            joined = f"{piece[-1]} {cells[0]}"[: cutting.MAX_CELL].strip()
            cells = [*piece[:-1], joined, *cells[1:]]
            if len(cells) == self.length:
                self.roles |= dict.fromkeys(above[above.index(number) :], "headings")
                return cells
        return None


def _are_headings(column: Sequence[str]) -> bool:
    """Whether a column holds names, or hit dice that rise from one, and not cells."""
    filled = [cell for cell in column if not cutting.is_blank(cell)]
    firsts = [band.first for band in map(band_in, filled) if band]
    rises_from_one = mostly(list(map(band_in, filled))) and firsts[0] <= 1 < firsts[-1]
    return rises_from_one or not mostly([looks_like_a_cell(cell) for cell in filled])


def _with_its_label(heading: str, label: str) -> str:
    """A bare number under "Type" is not hit dice."""
    says_type = words.mentions(label, "charts", "type")
    says_more = any(words.mentions(label, "charts", key) for key in ("hit_dice", "level"))
    return f"Type {heading}" if heading.isdecimal() and says_type and not says_more else heading


def _told_apart(headings: Sequence[str], width: int) -> list[str]:
    """With a mark of doubt on the last, if there are too many or too few."""
    if len(headings) > width:
        return [*headings[: width - 1], " ".join([*headings[width - 1 :], UNKNOWN])]
    return _fitted(headings, width, UNKNOWN)


def _fitted(cells: Sequence[str], width: int, filler: str) -> list[str]:
    """Exactly so many cells. Any that are left over stay in the last, which then cannot be read."""
    padded = [*cells, *[filler] * (width - len(cells))]
    return [*padded[: width - 1], f" {UNKNOWN} ".join(padded[width - 1 :])]
