"""What is known of one actor."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from turn_undead.rules.dice import Save
from turn_undead.rules.hit_dice import HitDice

Trait = Literal[
    "turn_resistance",
    "turning_defiance",
    "turn_immunity",
    "magic_resistance",
    "greater_magic_resistance",
    "legendary_resistance",
]
Radiant = Literal["resistant", "vulnerable", "immune"]
Resource = Literal["channel_divinity", "spell"]


class Uses(NamedTuple):
    """Something on a sheet that can be used up, and where the game system keeps count of it."""

    left: int
    path: str
    step: int | None
    """What using one adds to the number at `path`. None if `path` is a tick box, which using it ticks."""
    item: str | None = None
    most: int | None = None


class Source(NamedTuple):
    """Where a fact came from."""

    word: str
    path: str = ""


@dataclass(frozen=True)
class Facts:
    """None means unknown, except for `level` and the GM's rulings, where it means that there is none."""

    name: str
    character: bool = False
    """A player character, whose name is no secret."""
    undead: bool | None = None
    presumed_living: bool = False
    """Nothing says that it is undead, but the game system has no field that could."""
    fiend: bool = False
    kind: str | None = None
    """Which of the classic undead its name makes it, in English."""
    words: frozenset[str] = frozenset()
    """What another creature's trait could call it."""
    dead: bool = False
    hit_dice: HitDice | None = None
    challenge: Fraction | None = None
    hit_points: int | None = None
    temporary_hit_points: int = 0
    radiant: frozenset[Radiant] = frozenset()
    condition_immunities: frozenset[str] = frozenset()
    speed: float | None = None
    """The best of walking and flying, in feet a round."""
    save: Save | None = Save()  # noqa: RUF009 - a named tuple, so immutable
    charisma_check: Save | None = Save()  # noqa: RUF009
    traits: frozenset[Trait] = frozenset()
    kin: frozenset[str] = frozenset()
    """Words for those whom its Turn Defiance helps."""
    unclear_feature: str | None = None
    """The name of a feature that speaks of turning in a way that could not be read."""
    legendary: Uses | None = None

    level: int | None = None
    proficiency: int | None = None
    wisdom_modifier: int | None = None
    charisma_modifier: int | None = None
    spell_dc_bonus: int = 0
    casting: Save | None = Save()  # noqa: RUF009
    """What the sheet adds to a spellcasting check, beyond the ability."""
    turns_the_unholy: bool = False
    holy_symbol: bool | None = None
    resources: Mapping[Resource, Uses] = field(default_factory=dict)

    # The GM's rulings, which no sheet has a field for.
    advantage: bool | None = None
    disadvantage: bool | None = None
    immune: bool | None = None
    dc: int | None = None
    dc_bonus: int | None = None

    sources: Mapping[str, Source] = field(default_factory=dict)

    @property
    def legendary_uses(self) -> int:
        return self.legendary.left if self.legendary else 0

    @property
    def is_immune(self) -> bool:
        return "turn_immunity" in self.traits if self.immune is None else self.immune

    def is_overridden(self, fact: str) -> bool:
        return fact in self.sources and self.sources[fact].word in (
            "actor",
            "token",
            "answer",
            "file",
        )
