"""What every rule set takes and gives.

A rule set is called with the facts and the answers so far. It returns what it needs next, or the verdict.
Calling it again with the same answers gives the same result, so a retry never rerolls.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from turn_undead.rules.dice import Bonus, Dice
from turn_undead.rules.hit_dice import HitDice

Outcome = Literal["destroyed", "turned", "resisted", "unaffected", "untargeted", "ineligible"]
Bar = Literal["living", "unsure", "dead", "immune", "resisted_before", "already_fleeing"]
"""Why a creature is ineligible."""
Purpose = Literal["pool", "turning", "save", "bonus", "minutes"]


class Cleric(NamedTuple):
    level: int
    dc: int = 0
    """Read only by rule sets with saves."""


class Save(NamedTuple):
    bonus: Bonus = Bonus()
    advantage: bool = False
    disadvantage: bool = False
    floor: int = 1
    ceiling: int = 20
    certain: bool = False
    """Succeeds without a roll."""

    @property
    def d20(self) -> Dice:
        if self.advantage == self.disadvantage:
            return Dice(1, 20)
        return Dice(2, 20, "kh" if self.advantage else "kl")

    def bounded(self, d20: int) -> int:
        return max(self.floor, min(d20, self.ceiling))


class Creature(NamedTuple):
    """An undead that the attempt may affect."""

    id: str
    hit_dice: HitDice
    save: Save = Save()
    fleeing: bool = False
    legendary_uses: int = 0


class Options(NamedTuple):
    shared_duration: bool = False
    pool_limits_turning: bool = False
    magic_resistance: bool = True


class Roll(NamedTuple):
    purpose: Purpose
    dice: Dice
    owner: str = ""

    @property
    def key(self) -> str:
        """Names the dice too, so that a total rolled before a sheet changed is not read as another roll."""
        return f"{self.purpose} {self.dice} {self.owner}".rstrip()


@dataclass
class Answers:
    rolls: dict[str, int] = field(default_factory=dict)
    """Totals by `Roll.key`."""
    pick: Sequence[str] | None = None
    legendary: Mapping[str, bool] = field(default_factory=dict)
    """Whether the GM spends a use, by creature."""

    def missing(self, *rolls: Roll) -> list[Roll]:
        return [roll for roll in rolls if self.rolls.get(roll.key, 0) not in roll.dice.totals]

    def __getitem__(self, roll: Roll) -> int:
        return self.rolls[roll.key]


class Result(NamedTuple):
    creature: Creature
    outcome: Outcome
    minutes: int | None = None
    d20: int | None = None
    total: int | None = None
    spent_legendary: bool = False
    needed: int | Literal["T", "D", "-", "off_chart"] | None = None
    """What a single roll had to reach, as on the classic chart."""


class Verdict(NamedTuple):
    results: list[Result]
    """One for each creature, in the order given."""
    pool: int
    unspent: int
    dc: int | None = None
    roll: int | None = None
    reach: HitDice | None = None
    """The most hit dice that `roll` beats."""


class RollsNeeded(NamedTuple):
    rolls: list[Roll]


class PickNeeded(NamedTuple):
    pool: int


class LegendaryNeeded(NamedTuple):
    failed: list[Result]


Step = RollsNeeded | PickNeeded | LegendaryNeeded | Verdict


class RuleSet(NamedTuple):
    name: str
    resolve: Callable[[Cleric, Sequence[Creature], Answers, Options], Step]
    bar: Callable[[Cleric, Creature, bool], Bar | None]
    """Why these rules pass over a creature, given whether it has resisted this cleric before."""
    pool: Callable[[Cleric], Roll]
    has_saves: bool
    """Rules with saves have a pick, and need a DC and a holy symbol."""
