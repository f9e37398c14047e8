"""Run the benchmarks, or those named, and print a Markdown table."""

import sys

from benchmarks import built_in, clicks, fleeing, odds
from tests.shared import SHARED

ALL = (
    clicks.clicks,
    clicks.idle,
    clicks.traffic,
    built_in.start,
    built_in.steps,
    fleeing.routes,
    fleeing.horde_in_the_open,
    odds.odds,
)

if not SHARED.is_dir():
    print("With no third-party inputs at hand, the actors are small and the map is generated.\n")
print("| Measure | Ours | Baseline | Ratio | Target |\n|---|---|---|---|---|")
for benchmark in ALL:
    if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
        for figure in benchmark():
            print(figure, flush=True)
