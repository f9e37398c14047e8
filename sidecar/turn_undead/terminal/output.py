"""Printing tables and JSON. Whatever a name holds, it is printed as text."""

import json
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from turn_undead.terminal.errors import printable


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2))


def print_lines(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*(Text("" if cell is None else printable(cell)) for cell in row))
    Console().print(table)
