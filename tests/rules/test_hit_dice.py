import pytest

from turn_undead.rules.hit_dice import HitDice, parse_hit_dice

WRITTEN = {
    1: [
        1,
        "1-1",
        "1-2",
        "1/2",
        "½",
        "¼",
        0.5,
        "0,5",
        ".5",
        "1d8/2",
        "1d8 / 2",
        "1d4",
        "d8",
        "1hp",
        "1 hit point",
        "1-4 hp",
        0,
    ],
    2: [
        2,
        2.0,
        "2",
        "2+1",
        "2-1",
        "2-2",
        "2 – 1",
        "2d8+4",
        " 2D8 + 4 ",
        "2d6 − 2",
        "\uff12",
        "2 (9hp)",
        "2 HD",
        "2+1 HD",
    ],
    3: ["2d8+1d6", "2d8+d6+1"],
    6: ["6hd"],
    1000: [1000],
}


@pytest.mark.parametrize(
    ("written", "number"), [(each, n) for n, forms in WRITTEN.items() for each in forms]
)
def test_only_the_dice_count_and_less_than_one_is_one(written, number):
    assert parse_hit_dice(written) == HitDice(number, starred=False)


@pytest.mark.parametrize(
    ("written", "shown"), [("2*", "2*"), ("2+2**", "2*"), ("5+1*", "5"), ("½*", "1"), ("2", "2")]
)
def test_the_asterisk_matters_only_at_two(written, shown):
    assert str(parse_hit_dice(written)) == shown


@pytest.mark.parametrize(
    "written",
    [
        "",
        "many",
        "-2",
        "7-9",
        "2-3",
        "7 to 9",
        "1/0",
        "2.5",
        "1½",
        "40hp",
        1001,
        float("nan"),
        "9" * 5000,
    ],
)
def test_anything_else_is_refused_with_what_is_allowed(written):
    with pytest.raises(ValueError, match=r"^use hit dice such as 2"):
        parse_hit_dice(written)
