"""Run the benchmarks, or those named, and print a Markdown table."""

import sys

from benchmarks import module, odds, sidecar
from tests.actors import SHARED

ALL = (sidecar.steps, module.data_sent, module.applying, sidecar.launch, sidecar.endurance, odds.odds)

if not SHARED.is_dir():
    print("The real actors are not beside the checkout: using small ones, and leaving out the data sent.\n")
print("| Measure | Ours | Baseline | Ratio | Target |\n|---|---|---|---|---|")
for benchmark in ALL:
    if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
        for figure in benchmark():
            print(figure, flush=True)
