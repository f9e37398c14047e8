"""A chart as a validated value, read from the file that a book or a GM's form gives."""

import json
import re
import tomllib
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, get_args

from turn_undead import words
from turn_undead.rules.charts.cells import plain
from turn_undead.rules.charts.columns import column_called
from turn_undead.rules.charts.draft import MAX_CHARACTERS
from turn_undead.rules.charts.grid import ChartGrid, read_grid
from turn_undead.rules.charts.likely_roll import setbacks
from turn_undead.rules.charts.problems import ChartProblem
from turn_undead.rules.dice import Dice, parse_dice
from turn_undead.rules.effects import Span, Unit
from turn_undead.rules.limits import MAX_LEVEL
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.verdict import Cell

MAX_FILE = MAX_CHARACTERS + 5000
MAX_NAME = 80
MAX_DIGITS = 100
MAX_DOTS = 120
"""In one line. The memory that TOML needs for a dotted key grows with the square of its parts."""
COUNTINGS = ("hit dice", "creatures")
AGAINS = ("always", "until it fails", "never")
REQUIRED = ("name", "roll", "affects", "grid")
_UNITS: dict[str, Unit] = {"round": "rounds", "minute": "minutes", "turn": "turns"}
Readers = Mapping[str, Callable[[Any], Any]]
"""By key, what reads its value. Each raises ValueError."""
Does = Literal["destroys", "turns", "nothing"]
DOINGS: tuple[Does, ...] = get_args(Does)


class Mark(NamedTuple):
    """What a cell of the chart does to the creatures that it reaches."""

    does: Does = "destroys"
    affects: Dice | None = None
    """In place of the chart's amount."""
    extra: Dice | None = None
    """Afterwards, so many more of that column are turned."""


class Chart(NamedTuple):
    name: str
    roll: Dice
    affects: Dice
    grid: ChartGrid
    roll_under: bool = False
    counting: str = COUNTINGS[0]
    each_column: bool = False
    lasts: Span | None = None
    round_seconds: int | None = None
    range: int | None = None
    again: str = AGAINS[0]
    damage_ends_it: bool | None = None
    paladin_levels_lower: int | None = None
    failure_ends_all: bool = False
    one_column: bool = False
    evil_commands: bool = False
    marks: Mapping[str, Mark] = MappingProxyType({})
    column_amounts: Mapping[int, Dice] = MappingProxyType({})
    """By the column's number, in place of any other amount."""

    def mark(self, cell: Cell | None) -> Mark:
        """What any cell does. A number turns if the roll beats it. None is past the chart's end."""
        if cell is None or cell == "-":
            return Mark("nothing")
        if isinstance(cell, int):
            return Mark("turns")
        return self.marks.get(cell, Mark(usual_doing(cell)))

    @property
    def notes(self) -> list[Text]:
        """One for each line of the grid that was passed over, and each cell that looks wrong."""
        lines = [say("Note.passed_over_line", line=line) for line in self.grid.passed_over]
        odd_cells = setbacks(self.grid, self.roll_under)
        return [*lines, *(say("ChartProblem.setback", **where) for where in odd_cells)]

    @property
    def counts_creatures(self) -> bool:
        return self.counting == "creatures"

    @property
    def amounts_vary(self) -> bool:
        """Whether the amounts' dice, or their number, would tell which columns were beaten."""
        return self.each_column or any(mark.affects for mark in self.marks.values())


def usual_doing(sign: str) -> Does:
    """What a mark does if its section does not say."""
    return "turns" if sign == "T" else "destroys"


def read_chart(text: str) -> Chart:
    """Raises ChartProblem."""
    return chart_from(read_keys(text))


def read_keys(text: str) -> dict[str, Any]:
    """A chart file's keys, whatever their letter case. Raises ChartProblem."""
    if len(text) > MAX_FILE:
        raise ChartProblem("too_long", limit=MAX_FILE)
    lines = text.removeprefix("\ufeff").replace("\N{NO-BREAK SPACE}", " ").splitlines()
    for number, line in enumerate(lines, start=1):
        if re.search(rf"\d[\dA-Fa-fox_]{{{MAX_DIGITS}}}", line):
            raise ChartProblem("long_number", line=number, limit=MAX_DIGITS)
        if line.count(".") > MAX_DOTS:
            raise ChartProblem("many_dots", line=number, limit=MAX_DOTS)
    try:
        return _tidied(tomllib.loads("\n".join(lines)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ChartProblem("not_a_file", detail=str(error)[:100]) from None


def chart_from(keys: Mapping[str, Any], grid: ChartGrid | None = None) -> Chart:
    """A grid that has been read already takes the place of that key. Raises ChartProblem."""
    _refuse_unknown(keys, [*_READERS, "marks", "columns"])
    values = {key: _read(key, keys[key], read) for key, read in _READERS.items() if key in keys}
    if grid:
        values["grid"] = grid
    for key in REQUIRED:
        if key not in values:
            raise ChartProblem("required", field=say(f"ChartField.{key}"), key=key)
    chart = Chart(**values)
    return chart._replace(marks=_marks(keys, chart.grid), column_amounts=_amounts(keys, chart))


def write_chart(keys: Mapping[str, Any]) -> str:
    """The file that `read_keys` reads as these keys."""

    def quoted(value: object) -> str:
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "")

    def lines_of(section: Mapping[str, Any]) -> list[str]:
        single = (key for key in section if key not in ("grid", "marks", "columns"))
        return [f"{key} = {quoted(section[key])}" for key in single]

    grid = [quoted(line)[1:-1].replace("\\t", "\t") for line in keys["grid"].splitlines()]
    lines = [*lines_of(keys), "", 'grid = """', *grid, '"""']
    for kind in ("marks", "columns"):
        for name, section in keys.get(kind, {}).items():
            lines += ["", f"[{kind}.{quoted(name)}]", *lines_of(section)]
    return "\n".join(lines) + "\n"


def _tidied(section: Mapping[str, Any]) -> dict[str, Any]:
    tidied = {re.sub("[ -]", "_", key.strip().lower()): value for key, value in section.items()}
    if len(tidied) < len(section):
        raise ChartProblem("key_twice")
    return tidied


def _refuse_unknown(section: Mapping[str, Any], known: list[str]) -> None:
    for key in section:
        if key not in known:
            raise ChartProblem("unknown_key", key=key[:MAX_NAME], keys=", ".join(known))


def _read(key: str, value: Any, read: Callable[[Any], Any]) -> Any:
    try:
        return read(value)
    except ChartProblem:
        raise
    except ValueError:
        field = say(f"ChartField.{key}")
        allowed = say(f"ChartAllowed.{key}")
        raise ChartProblem("value", field=field, key=key, allowed=allowed) from None


def _of_type(value: Any, *types: type) -> Any:
    if type(value) not in types:
        raise ValueError
    return value


def _text(value: Any) -> str:
    return " ".join(str(_of_type(value, str, int)).split())


def _name(value: Any) -> str:
    if not 0 < len(_text(value)) <= MAX_NAME:
        raise ValueError
    return _text(value)


def _amount(value: Any) -> Dice:
    return parse_dice(_text(value))


def _roll(value: Any) -> Dice:
    if not _amount(value).number:
        raise ValueError
    return _amount(value)


def _yes_or_no(value: Any) -> Any:
    return _of_type(value, bool)


def _one_of(choices: tuple[str, ...]) -> Callable[[Any], str]:
    return lambda value: choices[choices.index(words.fold(_text(value)))]


def _between(lowest: int, highest: int) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        number = int(_text(value))
        if not lowest <= number <= highest:
            raise ValueError
        return number

    return read


def _lasts(value: Any) -> Span | None:
    written = _text(value).lower()
    if written == "encounter":
        return None
    length, unit = length_and_unit(written)
    if unit is None:
        raise ValueError
    return Span(parse_dice(length), unit)


def length_and_unit(lasts: str) -> tuple[str, Unit | None]:
    """Cut "3d4 rounds" in two. The unit is None if there is none."""
    found = re.fullmatch(rf"(.*?) ?({'|'.join(_UNITS)})s?", lasts, re.IGNORECASE)
    return (found[1], _UNITS[found[2].lower()]) if found else (lasts, None)


_READERS: Readers = {
    "name": _name,
    "grid": lambda value: read_grid(_of_type(value, str)),
    "roll": _roll,
    "roll_under": _yes_or_no,
    "affects": _amount,
    "counting": _one_of(COUNTINGS),
    "each_column": _yes_or_no,
    "lasts": _lasts,
    "round_seconds": _between(1, 86_400),
    "range": _between(1, 100_000),
    "again": _one_of(AGAINS),
    "damage_ends_it": _yes_or_no,
    "paladin_levels_lower": _between(0, MAX_LEVEL),
    "failure_ends_all": _yes_or_no,
    "one_column": _yes_or_no,
    "evil_commands": _yes_or_no,
}
_COLUMN_READERS: Readers = {"affects": _amount}
_MARK_READERS: Readers = {"does": _one_of(DOINGS), "affects": _amount, "extra": _amount}


def sections(keys: Mapping[str, Any], kind: str) -> dict[str, dict[str, Any]]:
    """Those of the marks or of the columns, with their values as written. Raises ChartProblem."""
    value = keys.get(kind, {})
    if not isinstance(value, dict) or not all(isinstance(each, dict) for each in value.values()):
        raise ChartProblem("sections", kind=kind)
    return {name: _tidied(section) for name, section in value.items()}


def mark_sections(keys: Mapping[str, Any], grid: ChartGrid) -> dict[str, dict[str, Any]]:
    """By each mark as the grid has it, which may be in another case. Raises ChartProblem."""
    signs = grid.signs()
    written = {plain(sign).strip(): section for sign, section in sections(keys, "marks").items()}
    folded = {sign.upper(): section for sign, section in written.items() if sign not in signs}
    return folded | {sign: section for sign, section in written.items() if sign in signs}


def _read_section(section: Mapping[str, Any], readers: Readers) -> dict[str, Any]:
    _refuse_unknown(section, list(readers))
    return {key: _read(key, value, readers[key]) for key, value in section.items()}


def _marks(keys: Mapping[str, Any], grid: ChartGrid) -> dict[str, Mark]:
    marks = {
        sign: Mark(usual_doing(sign))._replace(**_read_section(section, _MARK_READERS))
        for sign, section in mark_sections(keys, grid).items()
    }
    unexplained = grid.signs() - {"T", "D", *marks}
    for row in grid.rows:
        for column, cell in zip(grid.columns, row.cells, strict=True):
            if cell in unexplained:
                raise ChartProblem("mark", mark=cell, row=row.heading, column=column.name)
    return {sign: marks[sign] for sign in sorted(grid.signs() & marks.keys())}


def _amounts(keys: Mapping[str, Any], chart: Chart) -> dict[int, Dice]:
    amounts = {}
    for name, section in sections(keys, "columns").items():
        number = column_called(chart.grid.columns, name)
        if number is None:
            raise ChartProblem("no_such_column", column=name[:MAX_NAME])
        if not chart.each_column:
            raise ChartProblem("needs_each_column", column=name[:MAX_NAME])
        if dice := _read_section(section, _COLUMN_READERS).get("affects"):
            amounts[number] = dice
    return amounts
