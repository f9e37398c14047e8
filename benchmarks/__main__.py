"""Run the benchmarks, or those named, and print a Markdown table."""

import sys

from benchmarks import built_in, clicks, fleeing, odds
from tests.shared import SHARED

ALL = (
    clicks.clicks,
    built_in.start,
    built_in.steps,
    fleeing.routes,
    fleeing.horde_in_the_open,
    odds.odds,
)

if not SHARED.is_dir():
    print(
        "The third-party inputs are not beside the checkout: using small actors, and a generated map.\n"
    )
print("| Measure | Ours | Baseline | Ratio | Target |\n|---|---|---|---|---|")
for benchmark in ALL:
    if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
        for figure in benchmark():
            print(figure, flush=True)
