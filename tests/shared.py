"""Third-party inputs are read where they lie, beside the checkout, or their tests are skipped."""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FOLDER = ROOT.parent / "shared"
SHARED = FOLDER / "actors"
needed = pytest.mark.skipif(not SHARED.is_dir(), reason="the third-party inputs are not there")


def read(path):
    return json.loads((FOLDER / f"{path}.json").read_bytes())


def real(path):
    return read(f"actors/{path}")
