"""What a chart's own marks, `one_column`, `failure_ends_all` and `evil_commands` do."""

from fractions import Fraction
from itertools import product

import pytest

from tests.rules.enumeration import assert_odds_are_exact
from tests.rules.playing import initials, keys_of, play, power_of
from turn_undead.rules.catalogue import own_rules
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.limits import BeyondLimit
from turn_undead.rules.odds import Budget, OddsQuery
from turn_undead.rules.options import Options
from turn_undead.rules.verdict import Cleric, Creature, Placement, SoFar

CHART = """
name = "Trial"
roll = "1d6"
affects = "1d4"
{keys}
grid = '''
level 1 2 3 4
1     4 5 N N
2     D* t 3 N
'''
[marks.N]
does = "nothing"
[marks.t]
does = "turns"
affects = "1d3+2"
[marks."D*"]
extra = "1d2"
"""


def chart(*keys):
    return own_rules(CHART.format(keys="\n".join(keys)))


def undead(*hit_dice):
    return [Creature(str(number), HitDice(dice)) for number, dice in enumerate(hit_dice)]


def test_a_mark_can_turn_on_any_roll_or_do_nothing():
    verdict, asked = play(chart(), Cleric(2), undead(2, 2, 4), [1, 4])
    assert (initials(verdict), asked) == ("tt-", [["1d6"], ["1d3+2"]])


def test_with_one_column_the_others_take_no_part_and_can_be_tried_later():
    rules = chart("one_column = true", 'again = "never"')
    verdict, _ = play(rules, Cleric(1), undead(9, 2, 1, 1), [6, 4])
    assert initials(verdict) == "..tt"
    assert list(map(rules.turning.bars_another_try, verdict.results)) == [False, False, True, True]
    assert initials(play(rules, Cleric(1), undead(2, 1), [3, 4])[0]) == ".-"


@pytest.mark.parametrize(("roll", "ends"), [(3, True), (4, False)])
def test_only_a_roll_that_beats_nobody_ends_all_tries(roll, ends):
    for keys in ((), ("failure_ends_all = true",)):
        verdict, _ = play(chart(*keys), Cleric(1), undead(1, 2), [roll, 4])
        assert chart(*keys).turning.ends_all_tries(verdict) == (ends and bool(keys))


def test_evil_commands_on_every_success_and_on_the_extra_while_there_is_room():
    def rebuke(*keys, commanding=0):
        cleric = Cleric(2, commanding=commanding)
        return initials(
            play(chart(*keys), cleric, undead(1, 1, 1, 1), [1, 1, 2], power="rebuke")[0]
        )

    assert rebuke() == "ckk."
    assert rebuke("evil_commands = true") == "ccc."
    assert rebuke("evil_commands = true", commanding=2) == "cck."


@pytest.mark.parametrize("power", ["turn", "rebuke", "dispel"])
def test_the_odds_are_exact_with_any_of_these_keys(power):
    keys = ["one_column = true", "evil_commands = true", "each_column = true"]
    for chosen, level in product(product(*([key, ""] for key in keys)), (1, 2)):
        for creatures in (undead(3, 1, 1, 2, 1, 4, 9), undead(3, 2, 2), undead(9)):
            assert_odds_are_exact(power_of(chart(*chosen), power), Cleric(level), creatures)


@pytest.mark.parametrize("each_column", ["true", "false"])
def test_a_creature_off_the_chart_does_not_give_a_column_its_extra_twice(each_column):
    rules = chart('counting = "creatures"', f"each_column = {each_column}")
    *small, off_the_chart, large = undead(1, 1, 1, 8, 9)
    large = large._replace(placement=Placement(0, "ruling"))
    so_far = SoFar({"turning": 1, "pool": 1, "pools 0": 1, "extras 0": 1})
    verdict = rules.turning.decide(Cleric(2), [*small, off_the_chart, large], so_far, Options())
    assert initials(verdict) == "dt.-."


@pytest.mark.parametrize(
    ("keys", "figures"),
    [
        ([], {"pool": 3, "unspent": 1, "extras": "2"}),
        (['counting = "creatures"'], {"creatures": 3, "extras": "2"}),
        (["each_column = true"], {"pools": "3", "extras": "2"}),
    ],
)
def test_the_figures_say_what_the_amount_counts(keys, figures):
    rules = chart(*keys)
    verdict, _ = play(rules, Cleric(2), undead(1, 1), [5, 3, 2])
    shown = {name: each for name, each in rules.turning.figures(verdict).items() if each}
    assert shown == {"roll": 5, "reach": "3"} | figures


@pytest.mark.parametrize(("hit_dice", "notes"), [((1, 1), []), ((1, 4), ["weakest_first"])])
def test_the_order_is_explained_only_if_some_still_stand(hit_dice, notes):
    verdict, _ = play(chart(), Cleric(1), undead(*hit_dice), [6, 4])
    assert keys_of(chart().turning.notes(verdict)) == notes


def test_the_odds_count_each_way_of_rolling_an_extra():
    rules = own_rules(CHART.format(keys="").replace('"1d2"', '"2d2"'))
    assert_odds_are_exact(rules.turning, Cleric(2), undead(*[1] * 7))


def test_the_odds_can_be_had_for_an_amount_that_is_known():
    odds = chart().turning.odds(OddsQuery(Cleric(1), undead(1, 1, 1), Options(), 2, Budget()))
    # A 4 is needed on 1d6, and the amount pays for two.
    assert odds.counts["turned"] == {0: Fraction(1, 2), 2: Fraction(1, 2)}


@pytest.mark.parametrize(
    ("affects", "extra", "hit_dice", "steps"),
    [
        ("1", "1", [4] * 500, 500),
        ("11d100", "1", [1], 10_000),
        ("1d100+100", "1", [1] * 100, 10_000),
        ("1", "11d100", [1], 1000),
        ("1", "1d100", [1] * 100, 10_000),
        ("1d50", "1d50", [1] * 50, 100_000),
    ],
    ids=["creatures", "totals", "totals by creatures", "extras", "extras by creatures", "all"],
)
def test_each_kind_of_work_on_the_odds_is_paid_for(affects, extra, hit_dice, steps):
    text = CHART.format(keys="each_column = true").replace('"1d4"', f'"{affects}"')
    turning = own_rules(text.replace('"1d2"', f'"{extra}"')).turning
    assert list(turning.scenarios(OddsQuery(Cleric(2), undead(4), Options(), None, Budget(steps))))
    with pytest.raises(BeyondLimit):
        list(
            turning.scenarios(
                OddsQuery(Cleric(2), undead(*hit_dice), Options(), None, Budget(steps))
            )
        )
