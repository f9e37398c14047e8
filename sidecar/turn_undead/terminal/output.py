"""Printing tables, JSON and progress. Whatever a name holds, it is printed as text."""

import json
import sys
from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from rich import box
from rich import table as rich_table
from rich.console import Console
from rich.progress import track
from rich.text import Text

from turn_undead.terminal.errors import printable

Each = TypeVar("Each")


def print_json(data: object) -> None:
    json.dump(data, sys.stdout, indent=2)
    print()


def print_lines(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = rich_table.Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in headings:
        table.add_column(heading, overflow="fold", min_width=len(heading))
    for row in rows:
        table.add_row(*(Text("" if cell is None else printable(cell)) for cell in row))
    # Only a screen has an edge to wrap at.
    Console(width=None if sys.stdout.isatty() else 400).print(table)


def with_progress(items: Collection[Each], description: str) -> Iterable[Each]:
    """The items, while a terminal shows how many have been taken."""
    console = Console(stderr=True)
    return track(
        items, description, console=console, transient=True, disable=not sys.stderr.isatty()
    )
