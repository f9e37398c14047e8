from dataclasses import replace

import pytest

from tests.rules.playing import RULE_SETS, power_of
from turn_undead.rules.boosts import Boost
from turn_undead.rules.dice import Save
from turn_undead.rules.eligibility import find_eligible
from turn_undead.rules.facts import Facts, Uses
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.options import Options
from turn_undead.rules.presence import Presence
from turn_undead.rules.verdict import Cleric
from turn_undead.systems.overrides import overridden

SAVE = RULE_SETS["save"].turning


def reason(rules, facts=(), range_feet=0, by_gm=False, **presence):
    zombie = {"kind": "zombie", "undead": True, "hit_dice": HitDice(2)}
    creature = Presence("it", Facts("Zombie", **zombie | dict(facts)), **presence)
    return find_eligible(
        power_of(rules), Cleric(3, 13), [creature], Options(), range_feet, by_gm
    ).left_out.get("it")


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize(
    ("facts", "why"),
    [
        ({}, None),
        ({"undead": False}, "living"),
        ({"undead": None}, "unsure"),
        ({"dead": True}, "dead"),
        ({"traits": {"turn_immunity"}}, "immune"),
        ({"traits": {"turn_immunity"}, "immune": False}, None),
        ({"immune": True}, "immune"),
    ],
)
def test_who_is_ineligible_in_every_rule(rules, facts, why):
    assert reason(rules, facts) == why


@pytest.mark.parametrize("rules", sorted(RULE_SETS.keys() - {"d20", "osric", "dolmenwood"}))
def test_the_books_reach_30_feet_and_need_no_sight(rules):
    by_the_book = rules in ("5e-2014", "5e-2024", "shadowdark")
    assert [reason(rules, feet=feet) for feet in (30, 35)] == [
        None,
        "out_of_range" if by_the_book else None,
    ]
    assert reason(rules, range_feet=10, feet=15) == (None if by_the_book else "out_of_range")
    assert reason(rules, seen=False) == (None if by_the_book else "unseen")
    assert reason(rules, seen=False, exposed=False) == "unseen"


def test_friendly_undead_are_reached_in_2014_and_only_if_chosen_in_2024():
    assert reason("5e-2014", hostile=False) is None
    assert [reason("5e-2024", hostile=False, chosen=chosen) for chosen in (False, True)] == [
        "disguised",
        None,
    ]


@pytest.mark.parametrize(
    ("fields", "dice"),
    [
        ({}, "1d20"),
        ({"traits": {"turn_resistance"}}, "2d20kh"),
        ({"traits": {"turning_defiance"}}, "2d20kh"),
        ({"traits": {"magic_resistance"}}, "2d20kh"),
        ({"traits": {"legendary_resistance"}}, "1d20"),
        ({"traits": {"turn_resistance"}, "advantage": False}, "1d20"),
        ({"traits": {"turn_resistance"}, "saves": {"wisdom": Save(disadvantage=True)}}, "1d20"),
        ({"saves": {"wisdom": Save(advantage=True)}}, "2d20kh"),
        ({"saves": {"wisdom": Save(disadvantage=True)}, "disadvantage": False}, "1d20"),
        ({"saves": {"wisdom": Save(advantage=True)}, "disadvantage": False}, "2d20kh"),
        ({"advantage": True}, "2d20kh"),
        ({"disadvantage": True}, "2d20kl"),
    ],
)
def test_advantage_comes_from_traits_the_sheet_or_the_gm(fields, dice):
    assert str(SAVE.creature("", Facts("", **fields), Options()).save.d20) == dice


def test_a_setting_turns_both_kinds_of_magic_resistance_off():
    fiend = Facts(
        "", traits=frozenset({"magic_resistance", "greater_magic_resistance"}), advantage=True
    )
    assert SAVE.creature("", fiend, Options()).save.certain
    assert SAVE.creature("", replace(fiend, advantage=False), Options()).save == Save()
    assert SAVE.creature("", fiend, Options(magic_resistance=False)).save == Save(advantage=True)


def test_the_bonus_and_the_place_add_to_the_dc():
    facts = {"level": 3, "holy_symbol": True, "proficiency": 3}
    assert (
        SAVE.cleric(
            Facts("", **facts, abilities={"wisdom": 2}, boosts=(Boost("roll", 1),)), modifier=-2
        ).dc
        == 8 + 3 + 2 + 1 - 2
    )
    assert SAVE.cleric(Facts("", **facts, abilities={"wisdom": 2}, dc=10)).dc == 10
    assert SAVE.cleric(Facts("", **facts)) == "dc"


ABLE = {
    "level": 5,
    "proficiency": 3,
    "holy_symbol": True,
    "abilities": {"wisdom": 2, "charisma": 2},
}


@pytest.mark.parametrize("rules", RULE_SETS)
def test_no_power_is_for_one_with_no_level_or_whom_the_gm_has_denied_a_symbol(rules):
    denied = overridden(Facts("", **ABLE), {"holy_symbol": False}, "file")
    granted = Facts("", boosts=(Boost("power", powers=("greater",)),))
    for power in RULE_SETS[rules].powers:
        assert power.cleric(Facts("", **ABLE)).bonus == 0
        assert (power.cleric(denied), power.is_known_to(granted)) == ("no_symbol", False)


@pytest.mark.parametrize(
    ("rules", "power", "facts", "lack"),
    [
        ("save", "turn", {"proficiency": None}, "dc"),
        ("5e-2014", "turn", {"proficiency": None}, "dc"),
        ("5e-2014", "unholy", {"abilities": {}}, "dc"),
        ("5e-2024", "turn", {"dc": 13, "abilities": {}}, "wisdom_modifier"),
        ("5e-2024", "turn", {"abilities": {"wisdom": 21}}, "wisdom_modifier"),
        ("d20", "turn", {"abilities": {}}, "charisma_modifier"),
        ("shadowdark", "turn", {"abilities": {}}, "wisdom_modifier"),
        ("shadowdark", "turn", {"casting": None}, "casting"),
        ("d20", "turn", {"holy_symbol": None}, "holy_symbol"),
        ("dolmenwood", "turn", {"holy_symbol": None}, "holy_symbol"),
        ("dolmenwood", "turn", {"holy_symbol": None, "level": None}, "no_level"),
    ],
)
def test_what_a_cleric_lacks_is_named(rules, power, facts, lack):
    assert power_of(rules, power).cleric(Facts("", **ABLE | facts)) == lack


@pytest.mark.parametrize(
    ("rules", "power", "facts", "missing"),
    [
        ("save", "turn", {"saves": {"wisdom": None}}, ["hit_dice", "save_modifier"]),
        ("potency", "turn", {}, ["hit_dice"]),
        ("basic-fantasy", "turn", {}, ["hit_dice"]),
        ("osric", "turn", {"column": "wight"}, []),
        ("osric", "rebuke", {"column": "wight"}, ["hit_dice"]),
        ("osric", "turn", {"column": "imp"}, ["column"]),
    ],
)
def test_what_a_creature_lacks_is_named(rules, power, facts, missing):
    assert power_of(rules, power).missing(Cleric(3), Facts("Thing", **facts)) == missing


@pytest.mark.parametrize(
    ("rules", "standing", "why"),
    [
        ("osric", {"tried_before": True}, "tried_before"),
        ("bx", {"tried_before": True}, None),
        ("dolmenwood", {"fleeing": True}, "already_fleeing"),
        ("save", {"hostile": False, "chosen": True}, "disguised"),
        ("save", {"hostile": False, "chosen": True, "by_gm": True}, None),
    ],
)
def test_whom_a_rule_passes_over(rules, standing, why):
    assert reason(rules, **standing) == why


@pytest.mark.parametrize(
    ("facts", "standing", "by_gm", "narrows"),
    [
        ({"undead": True}, {}, False, True),
        ({"undead": False}, {}, False, False),
        ({"undead": True}, {"hostile": False}, False, False),
        ({"undead": True}, {}, True, True),
        ({"undead": False}, {}, True, False),
        ({"undead": False}, {"hostile": False}, True, True),
        ({"undead": False}, {"seen": False}, True, True),
        ({"undead": False, "character": True}, {"hostile": False}, True, False),
    ],
)
def test_a_choice_limits_the_attempt_alike_for_the_living_and_the_secretly_undead(
    facts, standing, by_gm, narrows
):
    zombie = Facts("", undead=True, hit_dice=HitDice(2))
    present = [
        Presence("chosen", Facts("", **facts), chosen=True, **standing),
        Presence("other", zombie),
        Presence("included", zombie, included=True),
    ]
    eligible = find_eligible(power_of("bx"), Cleric(3), present, Options(), by_gm=by_gm)
    assert [each.id for each in eligible.creatures] == ["other", "included"][narrows:]


@pytest.mark.parametrize(
    ("rules", "feet", "nearest_first", "pace", "round_seconds", "damage_ends_it"),
    [
        ("save", None, False, 1, None, None),
        ("5e-2014", 30, False, 2, 6, True),
        ("5e-2024", 30, False, 1, 6, True),
        ("basic-fantasy", None, False, 2, None, None),
        ("shadowdark", 30, False, 2, 360, None),
        ("dolmenwood", 30, True, 1, 10, None),
        ("d20", 60, True, 2, 6, False),
        ("osric", 100, False, 1, 60, True),
    ],
)
def test_each_books_range_order_and_flight(
    rules, feet, nearest_first, pace, round_seconds, damage_ends_it
):
    power, zombie = power_of(rules), Facts("Zombie", undead=True, hit_dice=HitDice(2))
    edge = feet or 1000
    present = [Presence(str(far), zombie, feet=far) for far in (edge + 0.5, edge, 5)]
    reached = [each.id for each in find_eligible(power, Cleric(3), present, Options()).creatures]
    in_range = [each.id for each in present[bool(feet) :]]
    assert reached == (in_range[::-1] if nearest_first else in_range)
    flight = power.flight
    assert (flight.pace, flight.round_seconds, flight.ends_on_damage) == (
        pace,
        round_seconds,
        damage_ends_it,
    )


def test_a_player_who_chooses_a_hidden_creature_does_not_reach_it():
    assert [reason("bx", hidden=True, chosen=True, by_gm=by_gm) for by_gm in (False, True)] == [
        "hidden",
        None,
    ]


def test_temporary_hit_points_must_be_got_through_too():
    facts = Facts("", hit_points=9, temporary_hit_points=4)
    assert power_of("5e-2024").creature("", facts, Options()).hit_points == 13


def test_only_the_games_with_opportunity_attacks_provoke_them():
    provoking = {name for name, rules in RULE_SETS.items() if rules.turning.flight.provokes}
    assert provoking == {"5e-2014", "5e-2024", "d20"}


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_terms_of_a_flight_that_only_some_books_have(rules):
    flight = power_of(rules).flight
    assert flight.keep_away_feet == (30 if rules == "5e-2014" else 10)
    assert flight.ends_within_feet == (10 if rules == "d20" else None)
    assert flight.ends_if_cleric_falls == (rules == "5e-2024")
    assert flight.always_in_rounds == rules.startswith("5e")


@pytest.mark.parametrize("rules", RULE_SETS)
def test_what_only_some_rules_ask_of_a_cleric_or_allow_a_creature(rules):
    power = power_of(rules)
    without_a_symbol = power.cleric(Facts("", **ABLE | {"holy_symbol": None}))
    assert (without_a_symbol == "holy_symbol") == (rules in ("save", "d20", "dolmenwood"))
    lich = power.creature("", Facts("", legendary=Uses(3, "", -1)), Options())
    assert lich.legendary_uses == (3 if rules in ("save", "5e-2014", "5e-2024") else 0)
    assert reason(rules, senseless=True) == ("senseless" if rules == "5e-2014" else None)


@pytest.mark.parametrize(
    ("level", "bonus", "expected"), [(99, 1, 100), (100, 1, "level_too_high"), (2, -5, 1)]
)
def test_bonuses_leave_a_level_from_1_to_100(level, bonus, expected):
    cleric = power_of("bx").cleric(Facts("", level=level, boosts=(Boost("level", bonus),)))
    assert getattr(cleric, "level", cleric) == expected


def test_a_creature_that_is_only_present_is_a_foe_under_no_effect():
    present = [Presence("it", Facts("", undead=True, hit_dice=HitDice(2)))]
    eligible = find_eligible(power_of("d20", "rebuke"), Cleric(3), present, Options())
    [creature] = eligible.creatures
    assert (creature.never_cowers, creature.fleeing, creature.bolstered) == (False, False, 0)
    assert str(creature.hit_dice) == "2"


def test_the_terms_that_belong_to_one_power_alone():
    def having(term):
        return [
            (name, power.name)
            for name, rules in RULE_SETS.items()
            for power in rules.powers
            if term(power)
        ]

    assert having(lambda power: power.area.includes_the_cleric) == [("d20", "bolster")]
    assert having(lambda power: any(cost.is_daily for cost in power.costs)) == [("d20", "greater")]
    assert having(lambda power: power.is_a_spell) == [("shadowdark", "turn")]
