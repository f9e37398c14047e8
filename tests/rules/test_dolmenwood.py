"""The `dolmenwood` rules."""

from fractions import Fraction

import pytest

from tests.rules.enumeration import assert_odds_are_exact
from tests.rules.playing import initials, keys_of, play, power_of
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.odds import Budget, OddsQuery
from turn_undead.rules.options import Options
from turn_undead.rules.verdict import Cleric, Creature

TURNING = power_of("dolmenwood")


def undead(*levels):
    return [Creature(str(number), HitDice(level)) for number, level in enumerate(levels)]


@pytest.mark.parametrize(
    ("level", "bonus", "roll", "total", "outcome"),
    [
        (5, 0, 4, 4, "unaffected"),
        (5, 0, 5, 5, "stunned"),
        (4, 0, 8, 6, "stunned"),
        (6, 0, 5, 7, "turned"),
        (9, 0, 6, 12, "turned"),
        (9, 1, 6, 13, "destroyed"),
        (1, 0, 11, 5, "stunned"),
    ],
)
def test_the_total_against_level_five(level, bonus, roll, total, outcome):
    verdict, asked = play("dolmenwood", Cleric(level, bonus=bonus), undead(5), [roll, 2])
    [result] = verdict.results
    assert (verdict.total, result.outcome, asked) == (total, outcome, [["2d6", "2d4"]])
    assert (result.minutes, result.rounds) == (
        10 if outcome == "turned" else None,
        1 if outcome == "stunned" else None,
    )


def test_the_nearest_of_the_lowest_level_are_affected_and_all_of_that_level_have_been_tried():
    verdict, _ = play("dolmenwood", Cleric(1), undead(2, 1, 1, 1), [7, 2])
    assert initials(verdict) == ".tt."
    assert [each.remark for each in verdict.results] == ["not_lowest", None, None, "not_nearest"]
    assert list(map(TURNING.bars_another_try, verdict.results)) == [False, True, True, True]


def test_a_level_three_friar_against_skeletons():
    odds = TURNING.odds(OddsQuery(Cleric(3), undead(1, 1), Options(), None, Budget()))
    stated = {"destroyed": 10, "turned": 25, "stunned": 1}
    assert odds.creatures["1"] == {each: Fraction(ways, 36) for each, ways in stated.items()}


@pytest.mark.parametrize("level", [1, 2, 4, 9])
def test_the_odds_are_exact(level):
    assert_odds_are_exact(TURNING, Cleric(level, bonus=-1), undead(3, *[2] * 9, 5))


@pytest.mark.parametrize(
    ("level", "bonus", "needed"),
    [
        (5, 0, {"key": "Needed.to_turn", "args": {"roll": 7}}),
        (7, 0, {"key": "Needed.to_turn", "args": {"roll": 3}}),
        (7, 1, {"key": "Needed.any"}),
        (1, 1, {"key": "Needed.to_turn", "args": {"roll": 12}}),
        (1, 0, {"key": "Needed.not_turned"}),
    ],
)
def test_the_roll_that_turns_level_five(level, bonus, needed):
    assert TURNING.needed(Cleric(level, bonus=bonus), *undead(5)) == needed


@pytest.mark.parametrize(("level", "said"), [(1, ["level"]), (3, ["level", "gap"])])
def test_the_gap_is_explained_where_it_counted(level, said):
    results = play("dolmenwood", Cleric(level), undead(1, 2), [7, 2])[0].results
    assert [keys_of(TURNING.explain(Cleric(level), each)) for each in results] == [said, ["level"]]


def test_with_nobody_there_the_total_has_no_gap():
    assert play("dolmenwood", Cleric(9, bonus=1), [], [7, 2])[0].total == 8


def test_the_odds_take_the_2d4_as_rolled():
    odds = TURNING.odds(OddsQuery(Cleric(3), undead(1, 1, 1, 1), Options(), 3, Budget()))
    assert odds.counts["turned"] == {0: Fraction(11, 36), 3: Fraction(25, 36)}
