"""`power-check` and `potency-roll`."""

import pytest

from tests.terminal.test_odds import rows


@pytest.mark.parametrize(
    ("steps", "row"),
    [
        (-2, ["1", "4", "out of reach", "9", "outmatched"]),
        (0, ["3", "4", "9 or more", "9", "success"]),
        (4, ["7", "4", "any roll", "9", "overwhelming"]),
    ],
)
def test_steps_add_to_the_power(terminal, steps, row):
    check = ("power-check", "--power", 3, "--against", 4, "--roll", 9, "--steps", steps)
    assert rows(terminal.text(*check)) == [["Power", "Against", "Needed", "Roll", "Outcome"], row]


def test_each_target_of_a_potency_roll_has_a_row(terminal):
    roll = ("potency-roll", "--characteristic", 2, "--against", 1, "--against", 0, "--dice", 5, 6)
    assert rows(terminal.text(*roll)) == [
        ["Dice 11, total 13: tier 2, potency 1"],
        ["Target", "Score", "Result"],
        ["1", "1", "resisted"],
        ["2", "0", "affected"],
    ]


def test_a_potency_roll_without_dice_rolls_2d10_by_the_seed(terminal):
    roll = ("potency-roll", "--characteristic", 2, "--against", 1, "--seed")
    naturals = [terminal.json(*roll, seed)["natural"] for seed in (1, 1, 2, 3, 4)]
    assert naturals[0] == naturals[1]
    assert len(set(naturals)) > 1
    assert set(naturals) <= set(range(2, 21))
