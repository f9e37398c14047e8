"""What every rule set takes and gives.

A rule set is called with the facts and the answers so far. It returns what it needs next, or the verdict.
Calling it again with the same answers gives the same result, so a retry never rerolls.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from turn_undead.rules.dice import Dice, Save
from turn_undead.rules.facts import Radiant, Trait
from turn_undead.rules.hit_dice import HitDice

Outcome = Literal["destroyed", "turned", "resisted", "unaffected", "untargeted", "ineligible"]
Chances = Mapping[Outcome, Fraction]
Purpose = Literal["pool", "turning", "save", "bonus", "minutes", "damage", "turns"]
Cell = int | Literal["D", "T", "-"]
"""As on a turning chart: the roll needed, destroyed or damaged, turned on any roll, or out of reach."""


class Cleric(NamedTuple):
    level: int
    dc: int = 0
    """With `bonus` counted in, where the rule set has a DC."""
    bonus: int = 0
    """The cleric's own bonus and the place's modifier."""
    wisdom_modifier: int = 0
    casting: Save = Save()
    unholy: bool = False
    """This is a paladin's Turn the Unholy."""


class Creature(NamedTuple):
    """One that the attempt may affect. Facts that its rule set does not use keep their defaults."""

    id: str
    hit_dice: HitDice = HitDice(1)
    save: Save = Save()
    fleeing: bool = False
    legendary_uses: int = 0
    traits: tuple[Trait, ...] = ()
    """Those that help its save."""
    kind: str | None = None
    challenge: Fraction | None = None
    hit_points: int = 0
    """With temporary hit points."""
    radiant: frozenset[Radiant] = frozenset()


class Roll(NamedTuple):
    purpose: Purpose
    dice: Dice
    owner: str = ""

    @property
    def key(self) -> str:
        """Leaves the dice out, so that a roll still stands when a sheet changes after it."""
        return f"{self.purpose} {self.owner}".rstrip()


@dataclass
class SoFar:
    rolls: dict[str, int] = field(default_factory=dict)
    """Totals by `Roll.key`."""
    pick: Sequence[str] | None = None
    legendary: Mapping[str, bool] = field(default_factory=dict)
    """Whether the GM spends a use, by creature."""

    def missing(self, *rolls: Roll) -> list[Roll]:
        return [roll for roll in rolls if roll.key not in self.rolls]

    def __getitem__(self, roll: Roll) -> int:
        return self.rolls[roll.key]


class Result(NamedTuple):
    creature: Creature
    outcome: Outcome
    minutes: int | None = None
    rounds: int | None = None
    """A turned creature with neither minutes nor rounds flees until the encounter ends."""
    damage: int | None = None
    d20: int | None = None
    total: int | None = None
    spent_legendary: bool = False
    needed: Cell | Literal["off_chart"] | None = None


class Verdict(NamedTuple):
    results: list[Result]
    """One for each creature, in the order given."""
    pool: int | None = None
    unspent: int | None = None
    dc: int | None = None
    roll: int | None = None
    """The cleric's turning roll, as the dice show it."""
    total: int | None = None
    """That roll with its modifiers, if it has any."""
    reach: str | None = None
    """The most hit dice that the roll beats."""
    damage: int | None = None
    spends: bool = False
    """It uses up the rule set's resource."""
    rest_minutes: int = 0
    """For how long the cleric cannot try again."""


class RollsNeeded(NamedTuple):
    rolls: list[Roll]


class PickNeeded(NamedTuple):
    pool: int
    chances: Callable[[Creature], Chances]
    """Of a creature that is picked."""


class LegendaryNeeded(NamedTuple):
    failed: list[Result]


Progress = RollsNeeded | PickNeeded | LegendaryNeeded | Verdict
