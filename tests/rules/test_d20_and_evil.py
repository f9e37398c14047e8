"""The `d20` rules, and evil clerics under every rule set that has them."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rules.enumeration import assert_odds_are_exact
from tests.rules.playing import RULE_SETS, initials, keys_of, play, power_of
from turn_undead.rules.boosts import Boost
from turn_undead.rules.catalogue import is_evil, powers_for
from turn_undead.rules.dice import Dice
from turn_undead.rules.eligibility import find_eligible
from turn_undead.rules.facts import Facts
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.odds import Budget, OddsQuery
from turn_undead.rules.options import Options
from turn_undead.rules.presence import Presence
from turn_undead.rules.turn_resistance import turn_resistance
from turn_undead.rules.verdict import Cleric, Creature, Result, SoFar
from turn_undead.systems.features import named
from turn_undead.systems.overrides import overridden

D20 = RULE_SETS["d20"].turning


def cleric(level, charisma=0, **facts):
    return D20.cleric(
        Facts("", level=level, abilities={"charisma": charisma}, holy_symbol=True, **facts)
    )


def group(*hit_dice, **more):
    return [
        Creature(str(n), HitDice(each), hit_points=5, **more) for n, each in enumerate(hit_dice)
    ]


@pytest.mark.parametrize(
    ("checks", "above_level"),
    [
        ((-5, 0), -4),
        ((1, 3), -3),
        ((4, 6), -2),
        ((7, 9), -1),
        ((10, 12), 0),
        ((13, 15), 1),
        ((16, 18), 2),
        ((19, 21), 3),
        ((22, 40), 4),
    ],
)
def test_the_books_table_of_checks(checks, above_level):
    for check in checks:
        verdict, _ = play("d20", cleric(10, boosts=(Boost("roll", check - 10),)), [], [10, 7])
        assert (verdict.total, int(verdict.reach)) == (check, 10 + above_level)


def test_a_boost_to_the_check_adds_nothing_to_the_pool():
    verdicts = [
        play("d20", cleric(3, 2, boosts=(Boost("check", n),)), [], [10, 7])[0] for n in (0, 2)
    ]
    assert [(each.total, each.pool) for each in verdicts] == [(12, 12), (14, 12)]


def test_the_pool_goes_to_the_nearest_passes_over_the_strong_and_goes_on():
    verdict, _ = play("d20", cleric(4), group(5, 4, 3, 2, 1), [10, 2])
    assert (initials(verdict), verdict.unspent, verdict.results[1].rounds) == ("-t.d.", 0, 10)
    assert [each.remark for each in verdict.results] == [
        None,
        None,
        "pool_ran_out",
        None,
        "pool_ran_out",
    ]
    assert keys_of(D20.notes(verdict)) == ["nearest_first"]


def test_there_is_no_minimum_of_one():
    assert initials(play("d20", cleric(1), group(4), [20, 2])[0]) == "."
    verdict, _ = play("d20", cleric(1, charisma=-5), group(1), [20, 2])
    assert (verdict.pool, initials(verdict), D20.notes(verdict)) == (0, ".", [])


def test_resistance_and_bolstering_count_and_do_not_add_up():
    [ghoul] = group(2, turn_resistance=2)
    creatures = [ghoul, ghoul._replace(id="a", bolstered=3), ghoul._replace(id="b", bolstered=5)]
    assert initials(play("d20", cleric(8), creatures, [10, 12])[0]) == "ddt"


@pytest.mark.parametrize(
    ("name", "resistance"),
    [
        ("Allip", 2),
        ("Ghoul 3", 2),
        ("Schatten", 2),
        ("Vampire Spawn", 2),
        ("Dread Wraith", 0),
        ("Vampire", 4),
        ("Wight", 0),
        ("Shadow Mastiff", 0),
    ],
)
def test_turn_resistance_by_the_book(name, resistance):
    facts = overridden(named(name), {"undead": True}, "file")
    assert turn_resistance(facts) == resistance
    assert turn_resistance(overridden(facts, {"turn_resistance": 0}, "file")) == 0
    assert turn_resistance(overridden(facts, {"undead": False}, "file")) == 0
    assert (
        turn_resistance(replace(facts, boosts=(Boost("resistance", 1), Boost("resistance", 3))))
        == 3
    )


@pytest.mark.parametrize(
    ("name", "given", "missing", "said"),
    [
        ("Wight", {}, ["turn_resistance"], []),
        ("Wight", {"turn_resistance": 0}, [], []),
        ("Ghoul", {}, [], ["resistance_by_the_book"]),
        ("Ghoul", {"turn_resistance": 1}, [], ["resistance"]),
    ],
)
def test_turn_resistance_with_no_number_is_asked_for_unless_the_book_has_it(
    name, given, missing, said
):
    facts = replace(named(name), traits=frozenset({"turn_resistance"}))
    facts = overridden(facts, {"undead": True, "hit_dice": "2", **given}, "file")
    result = Result(D20.creature("", facts, Options()), "turned")
    assert D20.missing(cleric(1), facts) == missing
    assert keys_of(D20.explain(cleric(1), result)) == ["hit_dice", *said]


@pytest.mark.parametrize(
    ("as_a_cleric", "as_a_paladin", "given", "level"),
    [(0, 3, {}, None), (0, 4, {}, 1), (2, 1, {}, 2), (2, 5, {}, 4), (2, 5, {"level": 9}, 9)],
)
def test_a_paladins_levels_add_from_the_fourth(as_a_cleric, as_a_paladin, given, level):
    facts = Facts("", level=7, cleric_levels=as_a_cleric, paladin_levels=as_a_paladin)
    assert D20.level_of(overridden(facts, given, "file")) == level


def test_the_picker_gives_the_chances_of_the_evil_power():
    """At DC 13 a save of +0 fails by ten on 3 of 20, and succeeds on 8."""
    [ghoul] = group(2)
    needed, _ = play("save", Cleric(3, 13), [ghoul], [6], power="rebuke")
    chances = {outcome: 20 * chance for outcome, chance in needed.chances(ghoul).items()}
    assert chances == {"commanded": 3, "rebuked": 9, "resisted": 8}


def test_a_rebuke_commands_what_fits_in_the_order_reached():
    priest = cleric(6)._replace(commanding=2)
    verdict, _ = play("d20", priest, group(3, 2, 4, 1), [10, 12], power="rebuke")
    assert initials(verdict) == "ckkc"
    assert [each.remark for each in verdict.results] == [None, "no_room", None, None]
    assert [each.rounds for each in verdict.results] == [None, 10, 10, None]


def test_a_cleric_who_is_past_the_limit_commands_nobody():
    assert (
        initials(play("bx", Cleric(6, commanding=13), group(1), [2, 12], power="rebuke")[0]) == "k"
    )


def test_on_a_chart_the_weakest_are_commanded_first_up_to_twice_the_level():
    priest = Cleric(6, commanding=8)
    assert initials(play("bx", priest, group(2, 2, 1, 4), [2, 12], power="rebuke")[0]) == "ckck"


def test_a_basic_fantasy_d_commands_and_does_no_damage():
    verdict, asked = play("basic-fantasy", Cleric(11), group(1), [1, 7], power="rebuke")
    assert (initials(verdict), asked, verdict.damage) == ("c", [["1d20", "2d6"]], None)


def test_in_d20_dispelling_must_equal_the_check_that_turned():
    creatures = [Creature(str(by), HitDice(4), turned_by=by) for by in (16, 15, None, 1)]
    verdict, _ = play("d20", cleric(1), creatures, [15, 7], power="dispel")
    dispel = power_of("d20", "dispel")
    told = [keys_of(dispel.explain(cleric(1), each)) for each in verdict.results[1:3]]
    assert (initials(verdict), told) == ("-ff.", [["hit_dice", "roll"], ["hit_dice"]])
    deeds = [dispel.deed("Morgrave", has_worked) for has_worked in (True, False)]
    assert keys_of(deeds) == ["dispel", "failed_dispel"]


def test_a_save_against_dispelling_gives_no_immunity():
    verdict, _ = play(
        "save", Cleric(3, 13), group(2, 2, 2), [6, 1, 8, 13], list("012"), power="dispel"
    )
    assert initials(verdict) == "ffr"
    assert not power_of("save", "dispel").bars_another_try(verdict.results[2])
    assert power_of("save", "rebuke").bars_another_try(verdict.results[2])


def test_bolstering_has_no_pool_and_helps_only_the_weaker():
    verdict, asked = play("d20", cleric(4), group(4, 5), [13], power="bolster")
    assert (initials(verdict), verdict.reach, asked) == ("b-", "5", [["1d20"]])
    assert (verdict.pool, verdict.unspent, verdict.results[0].counts_as) == (None, None, 5)
    assert power_of("d20", "bolster").notes(verdict) == []
    assert play("d20", cleric(1), [], [1], power="bolster")[0].reach == "0"


@pytest.mark.parametrize(
    ("power", "standing", "reason"),
    [
        ("dispel", {}, "not_turned"),
        ("dispel", {"fleeing": True}, None),
        ("rebuke", {"serves": True}, "serves"),
        ("rebuke", {"cowering": True}, "already_cowering"),
        ("rebuke", {"fleeing": True}, "already_fleeing"),
        ("rebuke", {"hostile": False}, None),
        ("rebuke", {"owned": True}, "owned"),
        ("rebuke", {"owned": True, "included": True}, None),
        ("bolster", {"fleeing": True}, None),
        ("turn", {"hostile": False, "chosen": True}, None),
        ("turn", {"hostile": False, "included": True}, None),
        ("turn", {"cowering": True}, None),
        ("turn", {"hostile": False}, "ally"),
        ("turn", {"seen": False, "exposed": False}, None),
        ("turn", {"unwalled": False}, "unseen"),
        ("turn", {"feet": 65}, "out_of_range"),
    ],
)
def test_whom_each_power_reaches(power, standing, reason):
    present = [
        Presence("it", Facts("", undead=True, hit_dice=HitDice(4)), unmasked=True, **standing)
    ]
    assert (
        find_eligible(power_of("d20", power), cleric(4), present, Options()).left_out.get("it")
        == reason
    )


@pytest.mark.parametrize(
    ("rules", "alignment", "hostile", "evil"),
    [
        ("d20", "evil", False, True),
        ("d20", "good", False, False),
        ("d20", "neutral", False, None),
        ("d20", "good", True, None),
        ("bx", "evil", False, False),
        ("5e-2024", None, True, None),
    ],
)
def test_when_the_gm_is_asked_whether_a_cleric_is_evil(rules, alignment, hostile, evil):
    assert is_evil(RULE_SETS[rules], Facts("", alignment=alignment), hostile) is evil


def test_dispelling_comes_first_when_friends_are_turned_and_some_books_have_no_evil():
    def names(rules, turned):
        return [
            each.name for each in powers_for(RULE_SETS[rules], Facts("", level=3), True, turned)
        ]

    assert (names("d20", False), names("osric", True)) == (
        ["rebuke", "dispel", "bolster"],
        ["dispel", "rebuke"],
    )
    assert names("5e-2014", True) == names("shadowdark", True) == []


@settings(max_examples=40)
@given(
    power=st.sampled_from(["turn", "rebuke", "dispel", "bolster"]),
    level=st.integers(1, 9),
    charisma=st.integers(-3, 4),
    creatures=st.lists(
        st.tuples(st.integers(1, 6), st.integers(0, 2), st.none() | st.integers(5, 22)), max_size=5
    ),
)
def test_the_odds_of_d20_agree_with_enumeration(power, level, charisma, creatures):
    creatures = [
        Creature(str(n), HitDice(dice), turn_resistance=resistance, turned_by=by)
        for n, (dice, resistance, by) in enumerate(creatures)
    ]
    assert_odds_are_exact(power_of("d20", power), cleric(level, charisma), creatures)


@pytest.mark.parametrize("power", ["rebuke", "dispel"])
@pytest.mark.parametrize(
    ("rules", "level"), [("save", 1), ("potency", 5), ("basic-fantasy", 13), ("adnd-2e", 8)]
)
def test_the_odds_of_evil_powers_agree_with_enumeration(rules, level, power):
    priest = Cleric(level, dc=17, commanding=2 * level - 2)
    creatures = group(2, 1) if rules == "save" else group(2, 1, 1, 3, 5)
    assert_odds_are_exact(power_of(rules, power), priest, creatures)


def test_a_roll_of_the_pool_stands_when_the_cleric_gains_dice_of_another_size():
    plain = D20.pool_rolls(cleric(3))
    helped = D20.pool_rolls(cleric(3, boosts=(Boost("pool", dice=(Dice(1, 4),)),)))
    assert [roll.key for roll in plain] == ["pool"]
    assert [str(roll.dice) for roll in SoFar({"pool": 7}).missing(*helped)] == ["1d4"]


def test_the_odds_take_a_pool_as_rolled():
    """A 5 and level 4 buy two of 4 hit dice, if the check is 10 or more."""
    odds = D20.odds(OddsQuery(cleric(4), group(4, 4, 4), Options(), 5, Budget()))
    assert odds.counts["turned"] == {0: Fraction(9, 20), 2: Fraction(11, 20)}
