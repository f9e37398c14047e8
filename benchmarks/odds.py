"""Exact odds for a level 20 cleric against 100 mixed creatures, as a whole command."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.figures import Figure


def milliseconds(*arguments):
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "turn_undead", *arguments], check=True, stdout=subprocess.DEVNULL)
    return 1000 * (time.perf_counter() - started)


def odds():
    kinds = (
        f"[[undead]]\ncount = 5\nhit_dice = {1 + n % 9}\nsave_modifier = {n % 7}\n"
        f"advantage = {str(n % 3 == 0).lower()}\n"
        for n in range(20)
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "horde.toml")
        path.write_text("[cleric]\nlevel = 20\ndc = 19\n" + "".join(kinds))
        pairs = [(milliseconds("odds", path), milliseconds("resolve", path)) for _ in range(7)]
    yield Figure(
        "`odds` against `resolve`, level 20 and 100 creatures",
        *map(median, zip(*pairs, strict=True)),
        "ms",
        None,
    )
