"""A figure, and the creatures that figures are measured on."""

import json
from itertools import cycle, islice
from typing import NamedTuple

from standin import actors
from tests import shared


class Figure(NamedTuple):
    name: str
    ours: float
    baseline: float | None
    unit: str
    target: float | None
    """The highest ratio that is good enough or, with no baseline, the highest figure."""

    def __str__(self):
        measure = self.ours if self.baseline is None else self.ours / self.baseline
        verdict = ""
        if self.target is not None:
            verdict = f"{self.target:g}, {'met' if measure <= self.target else 'missed'}"
        cells = [self.name, self._shown(self.ours), self._shown(self.baseline)]
        cells += ["" if self.baseline is None else f"{measure:.3g}", verdict]
        return f"| {' | '.join(cells)} |"

    def _shown(self, value):
        return "" if value is None else f"{float(f'{value:.3g}'):g} {self.unit}".strip()


def horde(count):
    """Stock dnd5e undead that raise no question, each kind in turn, or else our own."""
    exports = [
        json.loads(path.read_bytes()) for path in sorted(shared.SHARED.glob("dnd5e-*/*.json"))
    ]
    facts = map(actors.facts_of, exports)
    kinds = [
        export
        for export, each in zip(exports, facts, strict=True)
        if each.undead and each.hit_dice and not each.legendary
    ]
    kinds = kinds or [actors.dnd5e_monster(formula=f"{n}d8", wisdom=8 + n) for n in range(2, 12)]
    return list(islice(cycle(kinds), count))
