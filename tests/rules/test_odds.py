from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turn_undead.rules import RULE_SETS
from turn_undead.rules.dice import Bonus, Dice
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.odds import odds, save_chances
from turn_undead.rules.turning import Cleric, Creature, Options, Save

OUTCOMES = ("destroyed", "turned", "resisted")
GHOULS = [Creature(str(n), HitDice(2, starred=True)) for n in range(10)]
TWO_DICE = Counter(map(sum, product(range(1, 7), repeat=2)))


@pytest.mark.parametrize(
    ("save", "stated"),
    [
        (Save(), "3/20 9/20 2/5"),
        (Save(advantage=True), "9/400 27/80 16/25"),
        (Save(disadvantage=True), "111/400 9/16 4/25"),
        (Save(certain=True), "0 0 1"),
    ],
)
def test_one_save_at_dc_13(save, stated):
    assert [str(save_chances(save, 13)[outcome]) for outcome in OUTCOMES] == stated.split()


@pytest.mark.parametrize(
    ("rules", "pool", "limited", "stated"),
    [
        ("save", None, False, "48143/34560 48143/11520 48143/12960"),
        ("save", 17, False, "6/5 18/5 16/5"),
        ("potency", None, False, "0 10 0"),
        ("potency", None, True, "0 13/4 0"),
        ("bx", None, False, "0 91/48 0"),
        ("bx", 7, False, "0 7/4 0"),  # 7/12 of the time, three ghouls
    ],
)
def test_gadriel_and_ten_ghouls(rules, pool, limited, stated):
    found = odds(RULE_SETS[rules], Cleric(3, 13), GHOULS, Options(pool_limits_turning=limited), pool)
    assert [str(found.expected(outcome)) for outcome in OUTCOMES] == stated.split()


def naive_save(save, dc):
    tally = Counter()
    extra = [range(1, dice.faces + 1) for dice in save.bonus.plus] + [
        range(-dice.faces, 0) for dice in save.bonus.minus
    ]
    for first, second, *bonuses in product(range(1, 21), range(1, 21), *extra):
        kept = {1: max(first, second), -1: min(first, second), 0: first}[save.advantage - save.disadvantage]
        total = max(kept, save.floor) + save.bonus.flat + sum(bonuses)
        tally["resisted" if total >= dc else "destroyed" if dc - total >= 10 else "turned"] += 1
    return [(outcome, Fraction(ways, tally.total())) for outcome, ways in tally.items()]


def naive_worlds(rules, level, dc, creatures):
    """Every way that it can go: (chance, each creature's outcome)."""
    weakest_first = sorted(creatures, key=lambda each: each.hit_dice.number)
    if rules == "save":
        saves = {each.id: naive_save(each.save, dc) for each in creatures}
        for pool, ways in Counter(map(sum, product(range(1, 7), repeat=2 * level))).items():
            bought = []
            for each in weakest_first:
                if not each.fleeing and sum(one.hit_dice.number for one in [*bought, each]) <= pool:
                    bought.append(each)
            for results in product(
                *(saves[each.id] if each in bought else [("untargeted", 1)] for each in creatures)
            ):
                chance = Fraction(ways, 36**level)
                for _, part in results:
                    chance *= part
                yield chance, [outcome for outcome, _ in results]
        return
    for (roll, ways), (pool, more_ways) in product(TWO_DICE.items(), repeat=2):
        results, spent = {}, 0
        for each in weakest_first:
            dice = each.hit_dice.number
            gap = (dice if rules == "potency" or dice < 3 else min(dice + 1, 8)) - level
            results[each.id] = (
                "destroyed" if gap < -2 else "turned" if gap < 0 or roll >= 7 + 2 * gap else "unaffected"
            )
            if results[each.id] == "destroyed" or (rules == "bx" and results[each.id] == "turned"):
                if spent and spent + dice > pool:
                    results[each.id] = "untargeted" if rules == "bx" else "turned"
                spent += dice
        yield Fraction(ways * more_ways, 36 * 36), [results[each.id] for each in creatures]


d4 = st.sampled_from([(), (Dice(1, 4),)])
saves = st.builds(
    Save,
    st.builds(Bonus, st.integers(-6, 12), d4, d4),
    st.booleans(),
    st.booleans(),
    st.sampled_from([1, 8]),
    st.just(20),
    st.just(False),
)


@pytest.mark.parametrize("rules", RULE_SETS)
@settings(max_examples=30)
@given(
    st.integers(1, 9),
    st.integers(8, 20),
    st.lists(st.tuples(st.integers(1, 9), saves, st.booleans()), min_size=1, max_size=4),
)
def test_odds_equal_a_naive_enumeration(rules, level, dc, kinds):
    level = 1 + level % 2 if rules == "save" else level
    creatures = [
        Creature(str(n), HitDice(dice), save, fleeing=flees and rules == "save" and n == 1)
        for n, (dice, save, flees) in enumerate(kinds)
    ]
    each, counts = [Counter() for _ in creatures], {outcome: Counter() for outcome in OUTCOMES}
    for chance, results in naive_worlds(rules, level, dc, creatures):
        for tally, outcome in zip(each, results, strict=True):
            tally[outcome] += chance
        for outcome in OUTCOMES:
            counts[outcome][results.count(outcome)] += chance

    found = odds(RULE_SETS[rules], Cleric(level, dc), creatures, Options())
    assert [+Counter(found.creatures[creature.id]) for creature in creatures] == each
    assert found.counts == {outcome: counts[outcome] for outcome in OUTCOMES[: 3 if rules == "save" else 2]}
