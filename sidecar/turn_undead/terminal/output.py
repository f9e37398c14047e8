"""Printing tables, JSON and progress. Whatever a name holds, it is printed as text."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich import table as rich_table
from rich.console import Console
from rich.progress import Progress
from rich.text import Text

from turn_undead.terminal.errors import printable


def print_json(data: object) -> None:
    json.dump(data, sys.stdout, indent=2)
    print()


def print_lines(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = rich_table.Table(box=box.SIMPLE_HEAD, pad_edge=False, padding=(0, 1, 0, 0))
    for heading in headings:
        table.add_column(heading, overflow="fold", min_width=len(heading))
    for row in rows:
        table.add_row(*(Text("" if cell is None else printable(cell)) for cell in row))
    # Only a screen has an edge to wrap at.
    Console(width=None if sys.stdout.isatty() else 400).print(table)


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the fraction done. A terminal shows a bar after a second."""
    progress = Progress(
        console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    )
    task = progress.add_task(description, total=1)
    started = time.monotonic()

    def report(done: float) -> None:
        if time.monotonic() - started > 1:
            progress.start()
            progress.update(task, completed=done)

    try:
        yield report
    finally:
        progress.stop()
