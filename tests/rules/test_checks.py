from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from turn_undead.rules.checks.potency_roll import DICE, MAX_SCORE, potency_roll
from turn_undead.rules.checks.power_check import chance, power_check


@pytest.mark.parametrize(
    ("level", "of_36", "stated"),
    [
        (1, {"outmatched": 36}, "0"),
        (2, {"success": 3, "failure": 33}, "1/12"),
        (3, {"success": 10, "failure": 26}, "5/18"),
        (4, {"success": 21, "failure": 15}, "7/12"),
        (5, {"success": 36}, "1"),
        (6, {"success": 36}, "1"),
        (7, {"overwhelming": 36}, "1"),
    ],
)
def test_shoving_an_ogre(level, of_36, stated):
    assert Counter(power_check(level, 4, a + b) for a, b in product(range(1, 7), repeat=2)) == of_36
    assert chance(level, 4) == Fraction(stated)


@pytest.mark.parametrize(
    ("score", "banes", "hundredths"),
    [(0, 0, [55, 35, 10]), (2, 0, [36, 43, 21]), (5, 0, [15, 40, 45]), (2, 2, [79, 18, 3])],
)
def test_tier_frequencies(score, banes, hundredths):
    tiers = Counter(
        potency_roll(a + b, score, banes=banes).tier for a, b in product(range(1, 11), repeat=2)
    )
    assert [tiers[tier] for tier in (1, 2, 3)] == hundredths


@pytest.mark.parametrize(
    ("natural", "edges", "banes", "total", "tier"),
    [
        (10, 1, 0, 12, 2),
        (13, 0, 1, 11, 1),
        (10, 2, 0, 10, 2),
        (17, 2, 0, 17, 3),
        (10, 5, 1, 12, 2),
        (12, 1, 5, 10, 1),
        (12, 3, 2, 12, 2),
        (18, 0, 2, 18, 2),
        (19, 0, 2, 19, 3),
    ],
)
def test_edges_and_banes_are_capped_then_cancel(natural, edges, banes, total, tier):
    assert potency_roll(natural, 0, edges=edges, banes=banes)[:2] == (total, tier)


def test_potency_follows_the_highest_characteristic_and_a_tie_resists():
    assert [potency_roll(natural, 0, highest=3).potency for natural in (11, 12, 17)] == [1, 2, 3]
    assert [potency_roll(natural, 0, weaker=True).potency for natural in (11, 12, 17)] == [
        -3,
        -1,
        0,
    ]
    assert [potency_roll(20, -5).affects(score) for score in (-6, -5)] == [True, False]
    assert potency_roll(12, 0) == (12, 2, -1)
    with pytest.raises(
        ValueError, match=r"^the highest characteristic cannot be below the one rolled$"
    ):
        potency_roll(10, 2, highest=1)


def test_the_potency_roll_is_2d10_with_scores_up_to_5():
    assert (str(DICE), MAX_SCORE) == ("2d10", 5)
