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
D20 = Dice(1, 20)


class Save(NamedTuple):
    """A d20 roll and all that modifies it: a saving throw, or a priest's casting check."""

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
            return D20
        return Dice(2, 20, "kh" if self.advantage else "kl")

    def bounded(self, d20: int) -> int:
        return max(self.floor, min(d20, self.ceiling))

    def plus(self, number: int) -> "Save":
        return self._replace(bonus=self.bonus._replace(flat=self.bonus.flat + number))
