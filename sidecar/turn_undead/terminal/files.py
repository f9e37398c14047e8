"""Reading the files that people give us."""

import io
import json
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from turn_undead.rules.facts import Facts
from turn_undead.systems.export import read_export
from turn_undead.terminal.errors import BadInput

MAX_FILE_BYTES = 32 * 2**20
Parsed = TypeVar("Parsed")


def read_actor(path: Path) -> Facts:
    return _read(path, "an actor export (JSON)", lambda data: read_export(json.loads(data)))


def read_toml(path: Path) -> Any:
    return _read(path, "an encounter file (TOML)", _parse_toml)


def _parse_toml(data: bytes) -> Any:
    text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    # Text pasted from a web page brings no-break spaces, which look like any other.
    return tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "))


def _read(path: Path, kind: str, parse: Callable[[bytes], Parsed]) -> Parsed:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise BadInput(f"{path}: larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
        return parse(data)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    except UnicodeError:
        raise BadInput(f"{path}: not UTF-8 text. Save it again with the encoding UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path}: cannot be read as {kind}: {error}") from None
