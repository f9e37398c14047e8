"""Ways to spend a pool of hit dice. None of them spends it on a creature that already flees."""

from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from math import lcm

from turn_undead.rules.verdict import Creature


def cost(creatures: Iterable[Creature]) -> int:
    return sum(creature.hit_dice.number for creature in creatures)


def most_creatures(creatures: Sequence[Creature], pool: int) -> list[Creature]:
    """The pick with the fewest hit dice first, and ties in the order given."""
    return nearest_first(sorted(creatures, key=lambda creature: creature.hit_dice.number), pool)


def chosen_first(
    creatures: Sequence[Creature], pool: int, chosen: Collection[str]
) -> list[Creature]:
    """The selected and targeted creatures, then as many others as fit."""
    in_order = sorted(creatures, key=lambda each: (each.id not in chosen, each.hit_dice.number))
    return nearest_first(in_order, pool)


def nearest_first(creatures: Sequence[Creature], pool: int) -> list[Creature]:
    """The pick in the order given, which at a table is nearest first."""
    picked = []
    for creature in creatures:
        if not creature.fleeing and creature.hit_dice.number <= pool:
            picked.append(creature)
            pool -= creature.hit_dice.number
    return picked


def most_hit_dice(
    creatures: Sequence[Creature], pool: int, chance_to_fall: Callable[[Creature], Fraction]
) -> list[Creature]:
    """The pick with the most hit dice expected to be turned or destroyed: an exact knapsack."""
    chances = [
        (creature, chance_to_fall(creature)) for creature in creatures if not creature.fleeing
    ]
    scale = lcm(*{chance.denominator for _, chance in chances})
    by_cost: dict[int, list[tuple[int, Creature]]] = {}
    for creature, chance in chances:
        price = creature.hit_dice.number
        worth = price * chance.numerator * (scale // chance.denominator)
        by_cost.setdefault(price, []).append((worth, creature))

    # `best[budget]` is the most that a budget buys of the creatures so far.
    best = [0] * (pool + 1)
    history: list[tuple[Creature, list[int]]] = []
    for price, alike in by_cost.items():
        # The pool buys only so many at one price, and those will be the likeliest to fall.
        for worth, creature in sorted(alike, key=lambda pair: -pair[0])[: pool // price]:
            history.append((creature, best))
            pairs = zip(best[price:], best, strict=False)
            with_a_choice = [
                rest + worth if rest + worth > without else without for without, rest in pairs
            ]
            best = best[:price] + with_a_choice

    picked = []
    for creature, before in reversed(history):
        if best[pool] > before[pool]:
            picked.append(creature)
            pool -= creature.hit_dice.number
        best = before
    return picked
