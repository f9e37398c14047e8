"""A figure, and the creatures that figures are measured on."""

from itertools import cycle, islice
from typing import NamedTuple

from tests import actors
from turn_undead.systems.export import read_export


class Figure(NamedTuple):
    name: str
    ours: float
    baseline: float
    unit: str
    target: float | None
    """The highest ratio that is good enough."""

    def __str__(self):
        ratio = self.ours / self.baseline
        verdict = (
            "" if self.target is None else f"{self.target:g}, {'met' if ratio <= self.target else 'missed'}"
        )
        values = " | ".join(f"{float(f'{value:.3g}'):g} {self.unit}" for value in (self.ours, self.baseline))
        return f"| {self.name} | {values} | {ratio:.2g} | {verdict} |"


def exports(folders):
    paths = sorted(actors.SHARED.glob(f"{folders}/*.json"))
    return [actors.real(f"{path.parent.name}/{path.stem}") for path in paths]


def horde(count):
    """Every kind of real dnd5e undead in turn or, without the real actors, our own small ones."""
    kinds = [each for each in exports("dnd5e-*") if (facts := read_export(each)).undead and facts.hit_dice]
    kinds = kinds or [actors.dnd5e_monster(formula=f"{n}d8", wisdom=8 + n) for n in range(2, 12)]
    return list(islice(cycle(kinds), count))
