"""What `odds` prints."""

import re
import sys

import pytest

from tests.shared import ROOT

CLERIC = "[cleric]\nname = 'Gadriel'\nlevel = 3\ndc = 13\n"
GHOUL = "[[undead]]\nname = 'Ghoul'\nhit_dice = 2\n"


def rows(printed):
    """The cells of each line that has words."""
    return [re.split(r"\s{2,}", line.strip()) for line in printed.splitlines() if line.strip(" ─")]


def test_the_table_has_each_creatures_chances_and_a_bar_for_each_count(terminal):
    """A save of +0 at DC 13 is destroyed on 3 rolls, turned on 9, and resists on 8."""
    file = terminal.file(f"{CLERIC}{GHOUL}[[undead]]\nname = 'Wolf'\nundead = false")
    printed = terminal.text("odds", file)
    assert rows(printed)[:5] == [
        ["Gadriel, by the save rules, before any roll"],
        ["Creature", "Destroyed", "Turned", "Resisted", "Untouched"],
        ["Ghoul", "15.0%", "45.0%", "40.0%", "0%"],
        ["Wolf", "0%", "0%", "0%", "100%"],
        ["Expected number", "0.15", "0.45", "0.40"],
    ]
    assert "How many are turned\n" in printed
    assert printed.endswith(
        f"How many resist\n    0   60.0% {'#' * 40}\n    1   40.0% {'#' * 27}\n"
    )


def test_the_report_says_why_a_creature_is_untouched(terminal):
    others = "[[undead]]\nname = 'Wolf'\nundead = false\n[[undead]]\nname = 'Z'\nhit_dice = 1\n"
    file = terminal.file(f"targets = ['Ghoul']\n{CLERIC}{GHOUL}{others}[rolls]\npool = 6")
    never = {"destroyed": "0", "turned": "0", "resisted": "0"}
    chances = {"destroyed": "3/20", "turned": "9/20", "resisted": "2/5"}
    assert terminal.json("odds", file) == {
        "rules": "save",
        "power": "turn",
        "pool": 6,
        "expected": chances,
        "creatures": [
            {"name": "Ghoul", **chances, "untargeted": "0"},
            {"name": "Wolf", **never, "ineligible": "1"},
            {"name": "Z", **never, "untargeted": "1"},
        ],
        "distribution": {
            "destroyed": {"0": "17/20", "1": "3/20"},
            "turned": {"0": "11/20", "1": "9/20"},
            "resisted": {"0": "3/5", "1": "2/5"},
        },
        "notes": [],
    }
    assert "by the save rules, with a pool of 6\n" in terminal.text("odds", file)


@pytest.mark.parametrize(
    ("targets", "key", "resisted"),
    [
        ("", "fleeing = true", "0"),
        ("targets = ['Ghoul']", "fleeing = true", "2/5"),
        ("", "spend_legendary = true", "1"),
    ],
)
def test_the_odds_are_those_of_the_turning_that_resolve_plays(terminal, targets, key, resisted):
    file = terminal.file(f"{targets}\n{CLERIC}{GHOUL}{key}")
    assert terminal.json("odds", file)["expected"]["resisted"] == resisted


def test_only_what_is_certain_is_0_or_100_percent(terminal):
    """A ghoul of 36 hit dice needs six sixes, and one of 7 needs anything but six ones."""

    def untouched(hit_dice):
        file = terminal.file(CLERIC + GHOUL.replace("2", hit_dice))
        return rows(terminal.text("odds", file))[2][-1]

    assert list(map(untouched, ["6", "7", "36", "37"])) == ["0%", "0.1%", "99.9%", "100%"]


@pytest.mark.parametrize(("modifier", "is_drawn"), [(-1, False), (-2, True)])
def test_a_count_is_drawn_from_one_chance_in_2000(terminal, modifier, is_drawn):
    """Three saves fail on 1, 2 and 1 or 2 rolls in 20: all together 2 or 4 times in 8,000."""
    saves = (11, 10, 12 + modifier)
    ghouls = "".join(f"{GHOUL}save_modifier = {each}\n" for each in saves)
    printed = terminal.text("odds", terminal.file(CLERIC + ghouls))
    turned = printed.partition("are turned")[2].partition("How many")[0]
    assert ("\n    3 " in turned) == is_drawn


def test_a_pool_is_ignored_by_rules_that_have_none(terminal):
    file = terminal.file(f"rules = '5e-2014'\n{CLERIC}{GHOUL}[rolls]\npool = 99")
    assert terminal.json("odds", file)["pool"] is None


def test_a_fraction_of_thousands_of_digits_is_printed_whole(terminal):
    """Each resists only on the highest face of all eleven dice: once in 2 × 10²¹."""
    sys.set_int_max_str_digits(sys.int_info.default_max_str_digits)
    horde = f"{GHOUL}count = 210\nsave_modifier = '10d100 - 20'"
    file = terminal.file(f"rules = '5e-2014'\n{CLERIC.replace('13', '1000')}{horde}")
    all_resist = terminal.json("odds", file)["distribution"]["resisted"]["210"]
    assert all_resist == f"1/{2**210}{'0' * 21 * 210}"


def test_a_comparison_has_a_row_for_each_rule_set_and_three_kinds_to_a_table(terminal):
    kinds = "".join(
        f"[[undead]]\nname = '{name}'\nhit_dice = {hit_dice}\ncount = 2\n"
        for name, hit_dice in zip("ABCD", (1, 3, 4, 6), strict=True)
    )
    printed = rows(terminal.text("odds", terminal.file(CLERIC + kinds), "--compare"))
    assert printed[0] == ["Gadriel, before any roll: how many to expect"]
    assert ["The share of each kind that is affected"] in printed
    assert [row[1:] for row in printed if row[0] == "Rules"] == [
        ["Destroyed", "Turned", "Stunned"],
        ["A", "B", "C"],
        ["D"],
    ]
    # Level 3 turns 1 HD always, 3 HD on 21 rolls in 36, 4 HD on 10, and 6 HD never.
    assert [row[1:] for row in printed if row[0] == "potency"] == [
        ["0.00", f"{2 + 2 * 31 / 36:.2f}", "0.00"],
        ["100%", "58.3%", "27.8%"],
        ["0%"],
    ]
    assert ["No odds for d20. cleric.charisma_modifier: the d20 rules need it"] in printed


def test_a_comparison_has_the_files_own_chart_too(terminal):
    report = terminal.json("odds", ROOT / "examples/barrow-fight.toml", "--compare")
    assert report["compare"]["barrow.toml"]["expected"] == report["expected"]
    assert report["pool"] is None
