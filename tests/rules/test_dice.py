"""Numbers and dice, as they are typed in each language."""

from random import Random

import pytest

from tests.rules.enumeration import totals_of
from turn_undead.rules.dice import Dice, parse_dice, plain_numbers
from turn_undead.rules.hit_dice import parse_hit_dice
from turn_undead.rules.odds import grouped, ways_of

WIDE = "".join(chr(ord(letter) + 0xFEE0) for letter in "2W8-1")


@pytest.mark.parametrize("written", ["2d8-1", "2W8 − 1", WIDE, "2 w 8 – 1"])
def test_dice_are_read_in_any_width_and_in_german(written):
    assert parse_dice(written) == Dice(2, 8, plus=-1)
    assert parse_hit_dice(written).number == 2


def test_a_word_that_ends_in_w_is_no_die():
    assert plain_numbers("Shadow 3, W20") == "Shadow 3, d20"


@pytest.mark.parametrize(
    ("written", "number"), [("2+9hp", 2), ("4+1 hp", 4), ("10 + 1d4hp", 10), ("1d4 hp", 1)]
)
def test_hit_points_on_top_are_no_hit_dice(written, number):
    assert parse_hit_dice(written).number == number


@pytest.mark.parametrize(
    ("written", "shown"),
    [("d20", "1d20"), ("3", "3"), ("1d1", "1d1"), ("1d6+6", "1d6+6"), ("20d100", "20d100")],
)
def test_dice_are_shown_as_they_were_meant(written, shown):
    assert str(parse_dice(written)) == shown


@pytest.mark.parametrize("written", ["0d6", "1d0", "21d6", "1d101", "0", "d"])
def test_dice_that_cannot_be_rolled_are_refused(written):
    with pytest.raises(ValueError, match="not dice"):
        parse_dice(written)


@pytest.mark.parametrize(
    "dice", [Dice(1, 6, plus=6), Dice(2, 3, plus=-1), Dice(2, 4, "kh"), Dice(2, 4, "kl")], ids=str
)
def test_dice_show_every_total_that_their_faces_make_and_no_other(dice):
    generator = Random(1)
    possible = totals_of(dice)
    assert {dice.rolled(generator) for _ in range(200)} == set(dice.totals) == set(possible)
    assert ways_of(dice) == possible


@pytest.mark.parametrize(("keep", "total"), [("", 11), ("kh", 8), ("kl", 4)])
def test_the_total_is_of_the_dice_that_are_kept(keep, total):
    assert Dice(2, 20, keep, plus=1).total_of([3, 7]) == total


def test_totals_with_the_same_effect_are_counted_together():
    assert grouped(ways_of(Dice(2, 6)), lambda total: total >= 7) == {2: 15, 7: 21}
