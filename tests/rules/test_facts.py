import pytest

from turn_undead.rules.facts import DEFIANCE_FEET, Facts
from turn_undead.rules.turning import Options, Save


@pytest.mark.parametrize(
    ("fields", "bar"),
    [
        ({"undead": True}, None),
        ({"undead": False}, "living"),
        ({}, "unsure"),
        ({"undead": True, "dead": True}, "dead"),
        ({"undead": True, "traits": {"turn_immunity"}}, "immune"),
        ({"undead": True, "traits": {"turn_immunity"}, "immune": False}, None),
        ({"undead": True, "immune": True}, "immune"),
    ],
)
def test_who_is_ineligible(fields, bar):
    assert Facts("", **fields).bar == bar


@pytest.mark.parametrize(
    ("fields", "dice"),
    [
        ({}, "1d20"),
        ({"save": None}, "1d20"),
        ({"traits": {"turn_resistance"}}, "2d20kh"),
        ({"traits": {"turning_defiance"}}, "2d20kh"),
        ({"traits": {"magic_resistance"}}, "2d20kh"),
        ({"traits": {"legendary_resistance"}}, "1d20"),
        ({"traits": {"turn_resistance"}, "advantage": False}, "1d20"),
        ({"traits": {"turn_resistance"}, "save": Save(disadvantage=True)}, "1d20"),
        ({"save": Save(advantage=True)}, "2d20kh"),
        ({"save": Save(disadvantage=True), "disadvantage": False}, "1d20"),
        ({"advantage": True}, "2d20kh"),
        ({"disadvantage": True}, "2d20kl"),
        ({"ghoul": True}, "1d20"),
    ],
)
def test_advantage_comes_from_traits_the_sheet_or_the_gm(fields, dice):
    assert str(Facts("", **fields).turning_save(Options()).d20) == dice


def test_a_ghast_helps_only_ghouls():
    saves = [Facts("", ghoul=ghoul).turning_save(Options(), near_ghast=True) for ghoul in (True, False)]
    assert [save.advantage for save in saves] == [True, False]


def test_a_setting_turns_both_kinds_of_magic_resistance_off():
    fiend = Facts("", traits=frozenset({"magic_resistance", "greater_magic_resistance"}))
    assert fiend.turning_save(Options()).certain
    assert fiend.turning_save(Options(magic_resistance=False)) == Save()


def test_the_dc():
    assert Facts("", proficiency=3, wisdom_modifier=2, dc_bonus=1).save_dc == 14
    assert Facts("", proficiency=3, wisdom_modifier=2, dc=10).save_dc == 10
    assert Facts("", proficiency=3).save_dc is None


def test_nothing_is_assumed_of_a_creature():
    plain = Facts("")
    assert (plain.legendary_uses, plain.presumed_living) == (0, False)
    assert plain.helping_traits(Options(), near_ghast=True) == []


def test_the_gm_granting_advantage_leaves_traits_in_force():
    fiend = Facts("", traits=frozenset({"greater_magic_resistance"}), advantage=True)
    assert fiend.turning_save(Options()).certain


def test_turn_defiance_reaches_30_feet():
    assert DEFIANCE_FEET == 30
