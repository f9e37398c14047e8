"""What an encounter is. Waiting pools, immunity and untimed flights all last exactly as long as one."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

LAPSE_WORLD_SECONDS = 60 * 60
LAPSE_REAL_SECONDS = 12 * 60 * 60


class Fight(NamedTuple):
    """A started combat."""

    id: str
    creatures: Collection[str]
    created: float
    """In real time."""


def fight_of(fights: Iterable[Fight], cleric: str, targets: Collection[str]) -> Fight | None:
    """The combat that the cleric or a target is in. Of several, the one with most targets, then the newest."""

    def fit(fight: Fight) -> tuple[int, bool, float]:
        return (
            sum(target in fight.creatures for target in targets),
            cleric in fight.creatures,
            fight.created,
        )

    return max((fight for fight in fights if any(fit(fight)[:2])), key=fit, default=None)
