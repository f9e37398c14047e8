import json
from itertools import product

import pytest

from tests import actors
from turn_undead.rules.hit_dice import parse_hit_dice
from turn_undead.rules.sets import bx, potency
from turn_undead.rules.turning import Answers, Cleric, Creature, Options

CHART = actors.SHARED.parent / "reference" / "bx-turning-table.json"
HIT_DICE = ["1", "2", "2*", "3", "4", "5", "6", "7", "8", "9"]


def resolve(rules, level, group, roll=12, pool=12, **options):
    creatures = [Creature(str(n), parse_hit_dice(each)) for n, each in enumerate(group)]
    answers = Answers({"turning 2d6": roll, "pool 2d6": pool})
    return rules.RULES.resolve(Cleric(level), creatures, answers, Options(**options))


def initials(verdict):
    """d destroyed, t turned, - unaffected, . untargeted"""
    signs = {"destroyed": "d", "turned": "t", "unaffected": "-", "untargeted": "."}
    return "".join(signs[result.outcome] for result in verdict.results)


@pytest.mark.skipif(not CHART.exists(), reason="the chart is not beside the checkout")
def test_bx_matches_all_88_cells_on_every_roll():
    chart, cells = json.loads(CHART.read_bytes()), 0
    for row, entries in chart["rowsByClericLevel"].items():
        for column, cell in zip(chart["hitDiceColumns"], entries, strict=True):
            cells += 1
            levels = [11, 12, 100] if row == "11+" else [int(row)]
            for level, hit_dice, roll in product(
                levels, "789" if column == "7-9" else [column], range(2, 13)
            ):
                expected = cell.lower() if isinstance(cell, str) else "t" if roll >= cell else "-"
                assert initials(resolve(bx, level, [hit_dice], roll)) == expected
    assert cells == 88


def test_potency_differs_from_the_chart_in_34_of_110_cases():
    cases = list(product(range(1, 12), map(parse_hit_dice, HIT_DICE)))
    assert len(cases) == 110
    assert sum(bx.needed(*case) != potency.needed(*case) for case in cases) == 34


@pytest.mark.parametrize(
    ("roll", "expected", "reach"),
    [
        (2, "ddtt----", 4),
        (6, "ddtt----", 4),
        (7, "ddttt---", 5),
        (9, "ddtttt--", 6),
        (11, "ddttttt-", 7),
        (12, "ddttttt-", 7),
    ],
)
def test_potency_at_level_5_against_1_to_8_hit_dice(roll, expected, reach):
    verdict = resolve(potency, 5, range(1, 9), roll)
    assert (initials(verdict), verdict.reach.number, verdict.roll, verdict.pool) == (
        expected,
        reach,
        roll,
        12,
    )
    assert [result.needed for result in verdict.results] == ["D", "D", "T", "T", 7, 9, 11, "-"]


@pytest.mark.parametrize(
    ("level", "roll", "reach"),
    [(1, 6, "None"), (1, 7, "1"), (1, 9, "2"), (1, 11, "2*"), (3, 9, "3"), (20, 2, "9")],
)
def test_how_far_a_roll_reaches_on_the_chart_says_nothing_of_who_is_there(level, roll, reach):
    assert {str(resolve(bx, level, [each], roll).reach) for each in (1, "3*", 8, 20)} == {reach}


def test_a_first_level_potency_roll_reaches_one_hit_die_on_a_7():
    assert [str(resolve(potency, 1, [1], roll).reach) for roll in (6, 7)] == ["None", "1"]


@pytest.mark.parametrize(
    ("group", "pool", "expected", "unspent"),
    [
        ([2, 2, 2, 2], 7, "ttt.", 1),
        ([2, 2, 2, 1, 1], 7, "tt.tt", 1),
        ([2, 2, 2, 1], 7, "tttt", 0),
        (["2*", 2], 3, ".t", 1),
        (["3*", 3], 3, "t.", 0),
        ([9, 2], 2, "-t", 0),
    ],
)
def test_the_bx_pool_goes_to_the_weakest_first(group, pool, expected, unspent):
    verdict = resolve(bx, 3, group, pool=pool)
    assert (initials(verdict), verdict.unspent) == (expected, unspent)


def test_a_pool_of_2_still_affects_one_beaten_vampire():
    verdict = resolve(bx, 9, [8, 7], pool=2)
    assert (initials(verdict), verdict.unspent) == (".t", 0)


def test_the_bx_pool_covers_destroyed_and_turned_together():
    assert initials(resolve(bx, 4, [1, 1, 2, 2], pool=5)) == "ddt."


def test_the_chart_is_silent_above_9_hit_dice():
    [result] = resolve(bx, 20, [10]).results
    assert (result.outcome, result.needed) == ("unaffected", "off_chart")


def test_under_potency_the_pool_limits_only_destruction_unless_set_to():
    assert initials(resolve(potency, 5, [2, 2, 2, 2, 4], pool=7)) == "dddtt"
    assert initials(resolve(potency, 5, [2, 2, 2, 2, 4], pool=7, pool_limits_turning=True)) == "ddd.."
    assert resolve(potency, 3, [2], pool=7).unspent == 7


@pytest.mark.parametrize("rules", [potency, bx])
def test_both_dice_are_rolled_even_when_the_result_is_certain(rules):
    step = rules.RULES.resolve(Cleric(20), [Creature("a", parse_hit_dice(1))], Answers(), Options())
    assert [roll.key for roll in step.rolls] == ["turning 2d6", "pool 2d6"]


@pytest.mark.parametrize("rules", [potency, bx])
def test_those_fleeing_are_skipped_unless_they_could_be_destroyed_and_nobody_is_immune(rules):
    skeleton = Creature("a", parse_hit_dice(1), fleeing=True)
    assert [rules.RULES.bar(Cleric(level), skeleton, False) for level in (3, 4)] == ["already_fleeing", None]
    assert rules.RULES.bar(Cleric(3), skeleton._replace(fleeing=False), True) is None
    assert (rules.RULES.has_saves, rules.RULES.pool(Cleric(3)).key) == (False, "pool 2d6")
