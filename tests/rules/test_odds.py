"""Exact odds, against stated figures and against the rules written out plainly."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rules.playing import RULE_SETS
from turn_undead.rules.dice import Bonus, Dice, Save
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.odds import Budget, OddsQuery
from turn_undead.rules.options import Options
from turn_undead.rules.verdict import Cleric, Creature

OUTCOMES = ("destroyed", "turned", "resisted")
GHOULS = [Creature(str(n), HitDice(2, starred=True)) for n in range(10)]


def odds(rules, cleric, creatures, pool=None, **options):
    return RULE_SETS[rules].turning.odds(
        OddsQuery(cleric, creatures, Options(**options), pool, Budget())
    )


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
    found = odds("save", Cleric(3, 13), [Creature("a", save=save)])
    assert [str(found.creatures["a"][outcome]) for outcome in OUTCOMES] == stated.split()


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
    found = odds(rules, Cleric(3, 13), GHOULS, pool, pool_limits_turning=limited)
    assert [str(found.expected(outcome)) for outcome in OUTCOMES] == stated.split()


@cache
def sum_of(number, faces):
    """The chance of each total."""
    totals = Counter({0: Fraction(1)})
    for _ in range(number):
        before, totals = totals, Counter()
        for (total, chance), face in product(before.items(), range(1, faces + 1)):
            totals[total + face] += chance / faces
    return totals


@cache
def totals_of(save):
    extra = [range(1, each.faces + 1) for each in save.bonus.plus] + [
        range(-each.faces, 0) for each in save.bonus.minus
    ]
    tally = Counter()
    for first, second, *bonuses in product(range(1, 21), range(1, 21), *extra):
        kept = {1: max(first, second), -1: min(first, second), 0: first}[
            save.advantage - save.disadvantage
        ]
        tally[max(kept, save.floor) + save.bonus.flat + sum(bonuses)] += 1
    return {total: Fraction(ways, tally.total()) for total, ways in tally.items()}


def saving(creature, dc, failure, bad_failure=None):
    chances = Counter()
    for total, chance in totals_of(creature.save).items():
        chances[
            "resisted"
            if total >= dc
            else bad_failure
            if bad_failure and dc - total >= 10
            else failure
        ] += chance
    return chances


# Each yields the ways for the cleric's dice to fall: a chance, and each creature's own chances.


def naive_save(cleric, creatures):
    for pool, chance in sum_of(2 * cleric.level, 6).items():
        bought = []
        for each in sorted(creatures, key=lambda each: each.hit_dice.number):
            if not each.fleeing and sum(one.hit_dice.number for one in [*bought, each]) <= pool:
                bought.append(each)
        yield (
            chance,
            [
                saving(each, cleric.dc, "turned", "destroyed")
                if each in bought
                else {"untargeted": 1}
                for each in creatures
            ],
        )


def naive_two_dice(cleric, creatures, chart):
    for (roll, chance), (pool, pool_chance) in product(sum_of(2, 6).items(), repeat=2):
        results, spent = {}, 0
        for each in sorted(creatures, key=lambda each: each.hit_dice.number):
            dice = each.hit_dice.number
            gap = (min(dice + 1, 8) if chart and dice >= 3 else dice) - min(
                cleric.level, 11 if chart else 99
            )
            beaten = gap < 0 or (gap < 3 and roll + cleric.bonus >= 7 + 2 * gap)
            results[each] = "destroyed" if gap < -2 else "turned" if beaten else "unaffected"
            if results[each] == "destroyed" or (chart and beaten):
                if spent and spent + dice > pool:
                    results[each] = "untargeted" if chart else "turned"
                spent += dice
        yield chance * pool_chance, [{results[each]: 1} for each in creatures]


def naive_basic_fantasy(cleric, creatures):
    cells = {
        each: RULE_SETS["basic-fantasy"].turning.cell(cleric.level, each) for each in creatures
    }
    for roll, (pool, chance) in product(range(1, 21), sum_of(2, 6).items()):
        results, spent = {}, 0
        for each in sorted(creatures, key=lambda each: each.hit_dice.number):
            results[each] = "unaffected"
            if cells[each] in ("T", "D") or (
                cells[each] != "-" and roll + cleric.bonus >= cells[each]
            ):
                results[each] = (
                    "untargeted" if spent and spent + each.hit_dice.number > pool else "turned"
                )
                spent += each.hit_dice.number
        hurt = [each for each in creatures if results[each] == "turned" and cells[each] == "D"]
        slain = Counter()
        for damage, damage_chance in sum_of(cleric.level if hurt else 0, 8).items():
            slain[tuple(each for each in hurt if damage >= each.hit_points)] += damage_chance
        for dead, dead_chance in slain.items():
            yield (
                chance / 20 * dead_chance,
                [{"destroyed" if each in dead else results[each]: 1} for each in creatures],
            )


def naive_2014(cleric, creatures):
    most = -1 if cleric.level < 5 else 0.5 if cleric.level < 8 else (cleric.level - 5) // 3
    yield (
        1,
        [
            saving(each, cleric.dc, "destroyed" if each.challenge <= most else "turned")
            for each in creatures
        ],
    )


def naive_2024(cleric, creatures):
    for damage, chance in sum_of(
        max(cleric.ability_modifier, 1) if cleric.level >= 5 else 0, 8
    ).items():
        taken = [damage // 2 if "resistant" in each.radiant else damage for each in creatures]
        fates = [
            "destroyed" if lost >= each.hit_points else "turned"
            for each, lost in zip(creatures, taken, strict=True)
        ]
        yield (
            chance,
            [saving(each, cleric.dc, fate) for each, fate in zip(creatures, fates, strict=True)],
        )


def naive_shadowdark(cleric, creatures):
    for natural in range(1, 21):
        total = natural + cleric.casting.bonus.flat
        if natural == 1 or (total < 11 and natural < 20):
            yield Fraction(1, 20), [{"unaffected": 1} for _ in creatures]
            continue
        crushed = [
            "destroyed" if each.hit_dice.number <= cleric.level else None for each in creatures
        ]
        yield (
            Fraction(1, 20),
            [
                saving(each, total, "turned", fate)
                for each, fate in zip(creatures, crushed, strict=True)
            ],
        )


NAIVE = {
    "save": naive_save,
    "potency": lambda cleric, creatures: naive_two_dice(cleric, creatures, chart=False),
    "bx": lambda cleric, creatures: naive_two_dice(cleric, creatures, chart=True),
    "5e-2014": naive_2014,
    "5e-2024": naive_2024,
    "basic-fantasy": naive_basic_fantasy,
    "shadowdark": naive_shadowdark,
}
d4 = st.sampled_from([(), (Dice(1, 4),)])
saves = st.builds(
    Save,
    st.builds(Bonus, st.integers(-6, 12), d4, d4),
    st.booleans(),
    st.booleans(),
    st.sampled_from([1, 8]),
)
kinds = st.fixed_dictionaries(
    {
        "hit_dice": st.integers(1, 9).map(HitDice),
        "save": saves.map(lambda save: save._replace(ceiling=20, certain=False)),
        "challenge": st.sampled_from([Fraction(1, 2), 1, 2, 5]),
        "hit_points": st.sampled_from([1, 4, 9, 55, 70]),
        "radiant": st.sampled_from([frozenset(), frozenset({"resistant"})]),
    }
)


@pytest.mark.parametrize("rules", NAIVE)
@settings(max_examples=15)
@given(
    st.integers(2, 17),
    st.integers(8, 20),
    st.integers(-2, 3),
    st.lists(kinds, min_size=1, max_size=4),
)
def test_odds_equal_a_naive_enumeration(rules, level, dc, bonus, kinds):
    cleric = Cleric(
        1 + level % 2 if rules == "save" else level,
        dc,
        bonus,
        ability_modifier=bonus,
        casting=Save(Bonus(bonus)),
    )
    creatures = [
        Creature(str(n), fleeing=rules == "save" and n == 2, **kind) for n, kind in enumerate(kinds)
    ]
    each, counts = [Counter() for _ in creatures], {outcome: Counter() for outcome in OUTCOMES}
    for chance, fates in NAIVE[rules](cleric, creatures):
        for results in product(*fates):
            joint = chance * prod(fate[result] for fate, result in zip(fates, results, strict=True))
            for tally, result in zip(each, results, strict=True):
                tally[result] += joint
            for outcome in OUTCOMES:
                counts[outcome][results.count(outcome)] += joint

    found = odds(rules, cleric, creatures)
    assert [+Counter(found.creatures[creature.id]) for creature in creatures] == each
    assert {outcome: found.counts.get(outcome, {0: 1}) for outcome in OUTCOMES} == counts
