"""Dice for the module to roll."""

from collections.abc import Sequence

from turn_undead.foundry.protocol.replies import Throw
from turn_undead.foundry.protocol.requests import Event
from turn_undead.rules.verdict import Roll


def throw_of(rolls: Sequence[Roll]) -> Throw:
    return {
        "dice": [
            {
                "key": roll.key,
                "number": roll.dice.number,
                "faces": roll.dice.faces,
                "keep": roll.dice.keep,
            }
            for roll in rolls
        ],
        "by_hand": rolls[0].by_hand,
        "public": rolls[0].public,
    }


def players_totals(event: Event, rolls: Sequence[Roll]) -> dict[str, int] | None:
    """What a player says was rolled, if it covers these rolls and the dice could show it."""
    totals = {roll.key: event.rolls.get(roll.key, 0) for roll in rolls}
    return totals if all(totals[roll.key] in roll.dice.totals for roll in rolls) else None
