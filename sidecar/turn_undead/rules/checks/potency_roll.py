"""The potency roll, as in Draw Steel: one roll decides an effect on any number of targets."""

from typing import NamedTuple

from turn_undead.rules.dice import Dice

DICE = Dice(2, 10)
MAX_SCORE = 5


class PotencyRoll(NamedTuple):
    total: int
    tier: int
    potency: int

    def affects(self, score: int) -> bool:
        return score < self.potency


def potency_roll(
    natural: int,
    characteristic: int,
    highest: int | None = None,
    edges: int = 0,
    banes: int = 0,
    weaker: bool = False,
) -> PotencyRoll:
    """`weaker` makes weak potency three below the highest characteristic, not two."""
    if highest is None:
        highest = characteristic
    if highest < characteristic:
        raise ValueError("the highest characteristic cannot be below the one rolled")
    net = min(edges, 2) - min(banes, 2)
    total = natural + characteristic + {1: 2, -1: -2}.get(net, 0)
    tier = 1 + (total >= 12) + (total >= 17)
    if abs(net) == 2:
        tier = max(1, min(tier + net // 2, 3))
    if natural >= 19:
        tier = 3
    below_highest = {1: 3 if weaker else 2, 2: 1, 3: 0}[tier]
    return PotencyRoll(total, tier, highest - below_highest)
