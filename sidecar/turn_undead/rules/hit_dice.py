"""Hit dice as books and sheets write them. Only the dice count, and less than one die is one."""

import re
from typing import NamedTuple

from turn_undead.rules.dice import plain_numbers
from turn_undead.rules.limits import MAX_HIT_DICE, MAX_TEXT

_BELOW_ONE = re.compile(r"0?[.,]\d+|1/[2-9]|3/4|1?d\d+/[2-9]|(1(-|d)?[2-7]?|[2-7])(hp|hitpoints?)")
_COUNT = re.compile(r"(?P<count>\d+)([.,]0+)?(hd)?(?P<extra>[+-]\d+)?(hd)?")
_FORMULA = re.compile(r"\d*d\d+(\+\d*d\d+|[+-]\d+)*")
_BONUS_POINTS = re.compile(r"(?<=\d)(\+\d*d?\d+)hp$")
_AVERAGE = re.compile(r"(?<=.)\([\d/]+hp\)$")


class HitDice(NamedTuple):
    number: int
    starred: bool = False
    """Printed with an asterisk, for a special ability."""

    def __str__(self) -> str:
        return f"{self.number}{'*' if self.has_own_column else ''}"

    @property
    def has_own_column(self) -> bool:
        """Whether this is 2*, the only place where the asterisk matters."""
        return self.starred and self.number == 2


def parse_hit_dice(written: str | float) -> HitDice:
    """Read `2`, `2+1`, `2*`, `½` or `5d8+5`. Raises ValueError for anything else."""
    text = plain_numbers(str(written)[:MAX_TEXT]).lower()
    bare = _AVERAGE.sub("", re.sub(r"[\s*]", "", text))
    number = _count_dice(_BONUS_POINTS.sub("", bare))
    if number is None or number > MAX_HIT_DICE:
        raise ValueError(
            f'use hit dice such as 2, "2+1", "2*", "1/2" or "5d8+5", up to {MAX_HIT_DICE}'
        )
    return HitDice(max(number, 1), starred="*" in text)


def _count_dice(text: str) -> int | None:
    if _BELOW_ONE.fullmatch(text.removesuffix("hd")):
        return 1
    if _FORMULA.fullmatch(text):
        return sum(int(number or 1) for number in re.findall(r"(\d*)d", text))
    if match := _COUNT.fullmatch(text):
        count = int(match["count"])
        # "7-9" is a range of hit dice, not seven dice less nine points.
        is_a_range = match["extra"] and -int(match["extra"]) > count > 1
        return None if is_a_range else count
    return None
