"""Dice that are yet to be rolled."""

from typing import Literal, NamedTuple

Keep = Literal["", "kh", "kl"]


class Dice(NamedTuple):
    """Dice of one size: summed, or with only the highest ("kh") or lowest ("kl") kept."""

    number: int
    faces: int
    keep: Keep = ""

    def __str__(self) -> str:
        return f"{self.number}d{self.faces}{self.keep}"

    @property
    def totals(self) -> range:
        kept = 1 if self.keep else self.number
        return range(kept, kept * self.faces + 1)


class Bonus(NamedTuple):
    """What is added to a d20: a number, dice to add (Bless) and dice to subtract (Bane)."""

    flat: int = 0
    plus: tuple[Dice, ...] = ()
    minus: tuple[Dice, ...] = ()

    def __str__(self) -> str:
        dice = [f" + {dice}" for dice in self.plus] + [f" - {dice}" for dice in self.minus]
        return f"{self.flat:+d}{''.join(dice)}"


TWO_D6 = Dice(2, 6)
