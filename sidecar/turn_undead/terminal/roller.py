"""Dice for the terminal: those that an encounter file gives, and random ones for the rest."""

import random
from collections import deque
from collections.abc import Sequence

from turn_undead.rules.dice import D20
from turn_undead.rules.sets.save import MINUTES
from turn_undead.rules.verdict import Roll
from turn_undead.terminal.encounter import LoadedEncounter

LISTS = {"save": "saves", "bonus": "bonuses"}
"""The keys under [rolls] that are not named as their purpose is."""


class Roller:
    def __init__(self, encounter: LoadedEncounter, seed: int | None) -> None:
        self._encounter = encounter
        self._generator = random.Random(seed)
        self._unused = {
            field: deque(given if isinstance(given, list) else [given])
            for field, given in encounter.file.rolls
            if given is not None
        }

    def roll_all(self, rolls: Sequence[Roll]) -> dict[str, int]:
        """Totals by key. A file gives one total for a pool, even if its dice differ in size."""
        pool = {roll.key: roll.dice for roll in rolls if roll.purpose == "pool"}
        totals: dict[str, int] = {}
        if pool and (given := self._unused.get("pool")):
            # Only the sum counts, so the first roll may stand for all.
            totals = dict.fromkeys(pool, 0)
            totals["pool"] = self._encounter.checked("pool", given.popleft(), *pool.values())
        return totals | {roll.key: self._roll(roll) for roll in rolls if roll.key not in totals}

    def _roll(self, roll: Roll) -> int:
        field = LISTS.get(roll.purpose, roll.purpose)
        if given := self._unused.get(field):
            return self._encounter.checked(field, given.popleft(), roll.dice)
        return roll.dice.rolled(self._generator)

    def leftovers(self) -> dict[str, list[int]]:
        """Unused rolls are no error, unless no such die could have shown them."""
        for field, dice in (("saves", D20), ("minutes", MINUTES), ("turning", D20)):
            for total in self._unused.get(field, ()):
                self._encounter.checked(field, total, dice)
        return {field: list(totals) for field, totals in self._unused.items() if totals}
