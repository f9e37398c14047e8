"""Exact odds at the limits, level 100 against 2,000 creatures, as a whole command."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.figures import Figure

HORDE = """
[cleric]
level = 100
dc = 19
[[undead]]
count = 2000
hit_dice = 1
save_modifier = "3 - 1d4"
advantage = true
"""


def cost(*arguments):
    """Seconds, and the peak of resident megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "turn_undead", *arguments], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - started, usage.ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )


def odds():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "horde.toml")
        path.write_text(HORDE)
        runs = [(*cost("odds", path), *cost("resolve", path)) for _ in range(3)]
    seconds, megabytes, baseline, _ = map(median, zip(*runs, strict=True))
    yield Figure(
        "`odds` against `resolve`, level 100 and 2,000 creatures", seconds, baseline, "s", 15
    )
    yield Figure("Its memory", megabytes, 300, "MB", 1)
