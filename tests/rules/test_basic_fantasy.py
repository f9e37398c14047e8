import json
from fractions import Fraction

import pytest

from tests import shared
from tests.rules.playing import RULE_SETS, initials, keys_of, play
from turn_undead.rules.facts import Facts
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.odds import Budget, OddsQuery
from turn_undead.rules.options import Options
from turn_undead.rules.verdict import Cleric

RULES = RULE_SETS["basic-fantasy"].turning
KINDS = ["skeleton", "zombie", "ghoul", "wight", "wraith", "mummy", "spectre", "vampire", "ghost"]
LADDER = [20, 19, 18, 17, 15, 13, 11, 9, 7, 5, 3, 2, "T", "T", "T", "D"]
"""Every column of the chart climbs this, a step a level."""
LEVEL_OF_THE_20 = dict(zip(KINDS, [-4, -2, 0, 2, 4, 6, 8, 10, 12], strict=True))


def creature(kind, hit_dice, hit_points=9, id=""):
    facts = Facts(kind or "Thing", kind=kind, hit_dice=HitDice(hit_dice), hit_points=hit_points)
    return RULES.creature(id or kind, facts, Options())


def turn(level, creatures, *totals):
    return play("basic-fantasy", Cleric(level), creatures, totals)


@pytest.mark.parametrize("level", [*range(1, 22), 100])
def test_every_cell_of_the_chart(level):
    for number, kind in enumerate(KINDS, start=1):
        step = min(level, 20) - LEVEL_OF_THE_20[kind]
        expected = "-" if step < 0 else LADDER[min(step, len(LADDER) - 1)]
        assert (
            RULES.cell(level, creature(kind, 1))
            == RULES.cell(level, creature(None, number))
            == expected
        )


@shared.needed
def test_the_chart_equals_a_transcription_of_the_book():
    book = json.loads((shared.FOLDER / "reference/basic-fantasy-turning-table.json").read_bytes())
    for level, row in book["rowsByClericLevel"].items():
        assert [RULES.cell(int(level), creature(kind, 1)) for kind in book["columns"]] == row


@pytest.mark.parametrize(("roll", "expected", "rest"), [(20, "ttt", 0), (15, "tt-", 10)])
def test_the_books_example_two_zombies_and_a_wight(roll, expected, rest):
    group = [creature("zombie", 2, id="a"), creature("zombie", 2, id="b"), creature("wight", 3)]
    verdict, asked = turn(2, group, roll, 7, 5)
    assert (initials(verdict), RULES.rest_minutes(verdict), verdict.results[0].minutes) == (
        expected,
        rest,
        50,
    )
    assert asked == [["1d20", "2d6"], ["2d4"]]
    assert ("rest" in keys_of(RULES.notes(verdict))) == bool(rest)


def test_a_ghast_is_in_the_ghouls_column_and_comes_after_them():
    group = [creature("ghast", 2), creature("ghoul", 2), creature("zombie", 4)]
    assert [initials(turn(5, group, 13, pool, 2)[0]) for pool in (2, 6, 8)] == ["..t", ".tt", "ttt"]


def test_nine_or_more_hit_dice_are_the_last_column():
    assert [RULES.cell(12, creature(None, dice)) for dice in (8, 9, 30)] == [18, 20, 20]


def test_a_d_is_damage_and_a_survivor_is_turned():
    group = [creature("skeleton", 1, hit_points, id=str(hit_points)) for hit_points in (11, 12)]
    verdict, asked = turn(11, group, 1, 2, 11, 3)
    assert [(each.outcome, each.damage, each.minutes) for each in verdict.results] == [
        ("destroyed", 11, None),
        ("turned", 11, 30),
    ]
    assert asked[1] == ["11d8"]


def test_those_fleeing_are_skipped_unless_their_cell_is_d():
    skeleton = creature("skeleton", 1)._replace(fleeing=True)
    assert [RULES.bar(Cleric(level), skeleton, False) for level in (10, 11)] == [
        "already_fleeing",
        None,
    ]


def test_a_d_hurts_only_its_own_column_and_is_shown_only_if_that_was_seen():
    verdict, _ = turn(11, [creature("skeleton", 1, 30), creature("zombie", 2)], 1, 7, 11, 3)
    assert [each.damage for each in verdict.results] == [11, None]
    assert keys_of(map(RULES.explain_cell, verdict.results)) == ["damaged", "mark"]
    assert RULES.as_seen(verdict, lambda result: True).damage == 11
    assert RULES.as_seen(verdict, lambda result: result.creature.id == "zombie").damage is None


def test_the_odds_of_a_d_go_by_each_creatures_hit_points():
    """11d8 come to 11 once in 8 to the 11th, and to 88 as seldom."""
    group = [creature("skeleton", 1, each, id=str(each)) for each in (12, 88)]
    odds = RULES.odds(OddsQuery(Cleric(11), group, Options(), None, Budget()))
    once = Fraction(1, 8**11)
    assert odds.counts["destroyed"] == {0: once, 1: 1 - 2 * once, 2: once}
