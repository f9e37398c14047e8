from fractions import Fraction
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from turn_undead.rules import picks
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.verdict import Creature

GROUP = [
    Creature("wight", HitDice(3)),
    Creature("ghoul", HitDice(2, starred=True)),
    Creature("fleeing", HitDice(1), fleeing=True),
    Creature("zombie", HitDice(2)),
    Creature("skeleton", HitDice(1)),
]


def ids(creatures):
    return [creature.id for creature in creatures]


def test_fewest_hit_dice_first_ties_in_order_and_not_those_fleeing():
    assert ids(picks.most_creatures(GROUP, 4)) == ["skeleton", "ghoul"]
    assert ids(picks.most_creatures(GROUP, 8)) == ["skeleton", "ghoul", "zombie", "wight"]


def test_chosen_first():
    assert ids(picks.chosen_first(GROUP, 4, {"wight", "fleeing"})) == ["wight", "skeleton"]


def test_nearest_first_passes_over_what_does_not_fit():
    assert ids(picks.nearest_first(GROUP, 4)) == ["wight", "skeleton"]


@given(
    st.lists(
        st.tuples(st.integers(1, 6), st.fractions(0, 1, max_denominator=20), st.booleans()),
        max_size=8,
    ),
    st.integers(2, 16),
)
def test_most_hit_dice_equals_the_best_of_all_picks(kinds, pool):
    creatures = [
        Creature(str(n), HitDice(dice), fleeing=flees and n == 0)
        for n, (dice, _, flees) in enumerate(kinds)
    ]

    def chance(creature):
        return kinds[int(creature.id)][1]

    def worth(pick):
        return sum(
            (each.hit_dice.number * chance(each) for each in pick if not each.fleeing), Fraction()
        )

    every = [pick for size in range(len(creatures) + 1) for pick in combinations(creatures, size)]
    best = max(worth(pick) for pick in every if sum(each.hit_dice.number for each in pick) <= pool)
    pick = picks.most_hit_dice(creatures, pool, chance)
    assert worth(pick) == best
    assert picks.cost(pick) <= pool
    assert len(set(pick)) == len(pick)
    assert all(chance(each) and not each.fleeing for each in pick)
