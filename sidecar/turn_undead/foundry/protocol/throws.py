"""Dice for the module to roll."""

from collections.abc import Mapping, Sequence

from turn_undead.foundry.protocol.replies import Die, Throw
from turn_undead.rules.verdict import Roll


def die_of(roll: Roll) -> Die:
    number, faces, keep, plus = roll.dice
    return Die(key=roll.key, number=number, faces=faces, keep=keep, plus=plus, public=roll.public)


def throw_of(rolls: Sequence[Roll]) -> Throw:
    return {"dice": list(map(die_of, rolls)), "by_hand": any(roll.by_hand for roll in rolls)}


def totals_shown(faces: Mapping[str, list[int]], rolls: Sequence[Roll]) -> dict[str, int] | None:
    """A player reports only what each die shows. None unless these dice could show that."""

    def could_show(roll: Roll) -> bool:
        shown = faces.get(roll.key, [])
        are_on_the_die = all(1 <= each <= roll.dice.faces for each in shown)
        return are_on_the_die and len(shown) == roll.dice.number

    if not all(map(could_show, rolls)):
        return None
    return {roll.key: roll.dice.total_of(faces[roll.key]) for roll in rolls}
