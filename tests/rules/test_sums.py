"""What the GM is told of a cleric's figures, and of what became of a creature."""

import pytest

from tests.rules.playing import play, power_of
from tests.texts import said
from turn_undead.rules.boosts import Boost, shown_bonus
from turn_undead.rules.dice import Bonus, Dice, Save
from turn_undead.rules.facts import Facts
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.verdict import Cleric, Creature, Result
from turn_undead.systems.overrides import overridden

CLERIC_7 = Boost("class", 7, "Cleric")
FEAT = Boost("level", 1, "Feat")
GLORY = (Boost("check", 2, "Glory"), Boost("pool", source="Glory", dice=(Dice(1, 6),)))


def sums(boosts, rules="d20", power="turn", place=0, **given):
    abilities = {"charisma": 1, "wisdom": 1}
    facts = Facts("", level=7, proficiency=2, holy_symbol=True, abilities=abilities, boosts=boosts)
    facts = overridden(facts, given, "file")
    power = power_of(rules, power)
    return said(power.sums(facts, power.cleric(facts, place)))


@pytest.mark.parametrize(
    ("boosts", "given", "expected"),
    [
        ((CLERIC_7,), {}, []),
        ((CLERIC_7,), {"level_bonus": 0}, []),
        ((CLERIC_7, FEAT), {}, ["Level 8: Cleric 7 and Feat +1."]),
        ((FEAT,), {}, ["Level 8: class levels 7 and Feat +1."]),
        ((CLERIC_7, FEAT), {"level": 7}, ["Level 8: level 7 and Feat +1."]),
        ((CLERIC_7,), {"level_bonus": -9}, ["Level 1: Cleric 7 and your ruling -9."]),
        ((CLERIC_7, Boost("class", 0, "Paladin")), {}, ["Level 7: Cleric 7 and Paladin 0."]),
        ((CLERIC_7, Boost("level", 4, "Rod", powers=("rebuke",))), {}, []),
    ],
)
def test_a_level_that_has_several_parts_is_shown_as_their_sum(boosts, given, expected):
    assert sums(boosts, **given) == expected


def test_a_power_that_has_no_level_shows_none():
    assert sums((CLERIC_7, FEAT), "5e-2014", "unholy") == []


def test_the_check_and_the_pool_are_shown_with_every_part():
    assert sums(GLORY, place=-2, dc_bonus=4, pool_bonus="2") == [
        "Check +5: Charisma +1, Glory +2, your ruling +4, and this place -2.",
        "Pool +1d6+2: Glory +1d6 and your ruling +2.",
    ]
    assert sums(GLORY, power="bolster") == ["Check +3: Charisma +1 and Glory +2."]


def test_a_feat_that_raises_the_limit_on_commanding_is_named():
    assert sums((), power="rebuke") == []
    assert sums((Boost("command", 10, "Undead Mastery"),), power="rebuke") == [
        "Commands up to 70 HD, with Undead Mastery."
    ]


@pytest.mark.parametrize(
    ("bonus", "shown"),
    [(Bonus(), "+0"), (Bonus(0, (Dice(1, 6),)), "+1d6"), (Bonus(-1, (Dice(1, 6),)), "+1d6-1")],
)
def test_a_bonus_shows_a_zero_only_if_it_has_no_dice(bonus, shown):
    assert shown_bonus(bonus) == shown


def test_an_item_is_named_once_if_the_power_has_no_use_for_it_and_it_is_not_dismissed():
    boosts = (FEAT, *GLORY, Boost("unknown", source="Relic; old"), Boost("pool", 2))
    facts = Facts("", boosts=boosts)
    assert power_of("save").not_applied(facts) == ["Glory", "Relic; old"]
    assert power_of("d20").not_applied(facts) == ["Relic; old"]
    dismissed = Facts("", boosts=boosts, dismissed="Ring; relic, OLD")
    assert power_of("save").not_applied(dismissed) == ["Glory"]


@pytest.mark.parametrize(
    ("save", "legendary", "totals", "expected"),
    [
        (Save(Bonus(2)), False, [18], ["save 20 (d20: 18, +2)", "Turn Resistance"]),
        (Save(), True, [1], ["save 1 (d20: 1, +0)", "Turn Resistance", "Legendary Resistance"]),
        (Save(certain=True), False, [], ["Turn Resistance"]),
    ],
)
def test_a_save_is_explained_with_the_traits_that_helped(save, legendary, totals, expected):
    lich = Creature("a", HitDice(2), save, legendary_uses=1, traits=("turn_resistance",))
    creatures = [lich, lich._replace(id="not picked")]
    verdict, _ = play("save", Cleric(3, 13), creatures, [6, *totals], ["a"], {"a": legendary})
    told = [said(power_of("save").explain(Cleric(3, 13), each)) for each in verdict.results]
    assert told == [["2 HD", *expected], ["2 HD"]]


def test_in_d20_what_adds_to_a_creatures_hit_dice_is_explained():
    ghoul = Creature("a", HitDice(2), turn_resistance=3, bolstered=7)
    assert said(power_of("d20").explain(Cleric(3), Result(ghoul, "unaffected"))) == [
        "2 HD",
        "turn resistance +3",
        "bolstered to 7 HD",
    ]
