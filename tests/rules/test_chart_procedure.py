"""What a chart's own marks, `one_column`, `failure_ends_all` and `evil_commands` do."""

from itertools import product

import pytest

from tests.rules.enumeration import assert_odds_are_exact
from tests.rules.playing import initials, play, power_of
from turn_undead.rules.catalogue import own_rules
from turn_undead.rules.hit_dice import HitDice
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
