"""Reading the files that people give us."""

import io
import json
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from turn_undead.english import english
from turn_undead.rules.catalogue import own_rules
from turn_undead.rules.charts.problems import ChartProblem
from turn_undead.rules.rule_set import RuleSet
from turn_undead.systems.export import Export, read_export
from turn_undead.terminal.errors import BadInput

MAX_JSON_MIB = 32
MAX_JSON_VALUES = 2_000_000
MAX_TOML_MIB = 2
_LONG_KEY = re.compile(r"""(\.[ \t]*("[^"\n]{0,200}"|'[^'\n]{0,200}'|[\w-]{1,200})[ \t]*){40}""")
Parsed = TypeVar("Parsed")


def read_actor(path: Path) -> Export:
    return _read(
        path, "an actor export (JSON)", MAX_JSON_MIB, lambda data: read_export(_parse_json(data))
    )


def read_scene(path: Path) -> Any:
    return _read(path, "a scene export (JSON)", MAX_JSON_MIB, _parse_json)


def read_toml(path: Path) -> Any:
    return _read(path, "an encounter file (TOML)", MAX_TOML_MIB, _parse_toml)


def read_chart_file(path: Path) -> RuleSet:
    def parse(data: bytes) -> RuleSet:
        try:
            return own_rules(data.decode("utf-8-sig"), path.name)
        except ChartProblem as problem:
            raise BadInput(f"{path}: {english(problem.phrase)}") from None

    return _read(path, "a chart (TOML)", 1, parse)


def unknown_system_note(export: Export) -> list[str]:
    if export.unknown_system is None:
        return []
    named = f" ({export.unknown_system})" if export.unknown_system else ""
    return [
        f"{export.facts.name} is from a game system that we do not know{named}: no number was read."
    ]


def _parse_json(data: bytes) -> Any:
    if sum(map(data.count, b",[{")) > MAX_JSON_VALUES:
        raise ValueError(f"it has more than the limit of {MAX_JSON_VALUES:,} values")
    return json.loads(data)


def _parse_toml(data: bytes) -> Any:
    text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    # The parser needs memory by the square of a key's parts.
    if _LONG_KEY.search(text):
        raise ValueError("a key has more than the limit of 40 dotted parts")
    # Text pasted from a web page brings no-break spaces, which look like any other.
    return tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "))


def _read(path: Path, kind: str, mebibytes: int, parse: Callable[[bytes], Parsed]) -> Parsed:
    try:
        with path.open("rb") as file:
            data = file.read(mebibytes * 2**20 + 1)
        if len(data) > mebibytes * 2**20:
            raise BadInput(f"{path}: larger than the limit of {mebibytes} MiB")
        return parse(data)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    except UnicodeError:
        raise BadInput(f"{path}: not UTF-8 text. Save it again with the encoding UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path}: cannot be read as {kind}: {error}") from None
