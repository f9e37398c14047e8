from fractions import Fraction
from itertools import product

import pytest

from tests.rules.playing import RULE_SETS, initials, keys_of, play, power_of
from turn_undead.rules.boosts import Boost
from turn_undead.rules.dice import Save
from turn_undead.rules.effects import after_damage
from turn_undead.rules.facts import Facts
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.saves import at_level
from turn_undead.rules.verdict import Cleric, Creature, LegendaryNeeded

BOTH = ["5e-2014", "5e-2024"]


@pytest.mark.parametrize("rules", BOTH)
def test_a_failure_by_any_margin_is_a_minutes_flight(rules):
    verdict, asked = play(rules, Cleric(2, 13), [Creature(id) for id in "abc"], [1, 12, 13])
    assert (initials(verdict), [each.minutes for each in verdict.results]) == ("ttr", [1, 1, None])
    assert (asked, verdict.spends, verdict.pool) == ([["1d20"] * 3], True, None)


@pytest.mark.parametrize("rules", BOTH)
def test_a_creature_that_has_saved_can_be_tried_again(rules):
    assert RULE_SETS[rules].turning.bar(Cleric(2, 13), Creature("a"), tried_before=True) is None


@pytest.mark.parametrize("rules", BOTH)
def test_legendary_resistance_is_offered(rules):
    assert isinstance(
        play(rules, Cleric(2, 13), [Creature("lich", legendary_uses=3)], [1])[0], LegendaryNeeded
    )


@pytest.mark.parametrize("rules", BOTH)
def test_it_comes_at_level_2_with_the_spell_save_dc(rules):
    def cleric(level):
        return RULE_SETS[rules].turning.cleric(
            Facts(
                "",
                level=level,
                proficiency=2,
                abilities={"wisdom": 3},
                boosts=(Boost("spell_dc", 1),),
            ),
            -2,
        )

    assert (cleric(1), cleric(2).dc) == ("low_level", 8 + 2 + 3 + 1 - 2)


@pytest.mark.parametrize(
    ("levels", "destroyed"),
    [((2, 4), 0), ((5, 7), 2), ((8, 10), 3), ((11, 13), 4), ((14, 16), 5), ((17, 20), 6)],
)
def test_the_2014_destroy_undead_table(levels, destroyed):
    group = [
        Creature(rating, challenge=Fraction(rating))
        for rating in ("0", "1/2", "1", "2", "3", "4", "5")
    ]
    for level in levels:
        assert initials(play("5e-2014", Cleric(level, 13), group, [1] * 7)[0]) == (
            "d" * destroyed
        ).ljust(7, "t")


def test_turn_the_unholy_uses_charisma_and_destroys_nothing():
    facts = Facts("", level=17, proficiency=6, abilities={"wisdom": 0, "charisma": 4})
    paladin = power_of("5e-2014", "unholy").cleric(facts)
    assert (paladin.dc, paladin.level) == (18, 0)
    assert initials(play("5e-2014", paladin, [Creature("a", challenge=Fraction(0))], [1])[0]) == "t"


def test_sear_undead_is_one_roll_for_all_that_fail():
    traits = [(), ("resistant",), ("vulnerable",), ("immune",), ("resistant", "vulnerable"), ()]
    group = [
        Creature(str(n), hit_points=22, radiant=frozenset(each)) for n, each in enumerate(traits)
    ]
    verdict, asked = play(
        "5e-2024", Cleric(5, 13, ability_modifier=3), group, [1, 1, 1, 1, 1, 20, 11]
    )
    assert [each.damage for each in verdict.results] == [11, 5, 22, 0, 10, None]
    assert (initials(verdict), asked[0][-1]) == ("ttdttr", "3d8")
    seared = verdict.results[1]
    told = [
        power_of("5e-2024").explain(Cleric(5), each)
        for each in (seared, seared._replace(damage=None))
    ]
    assert list(map(keys_of, told)) == [["wisdom_save", "resistant"], ["wisdom_save"]]


@pytest.mark.parametrize(("level", "d20", "dice"), [(5, 1, ["1d8"]), (4, 1, []), (5, 20, ["1d8"])])
def test_sear_undead_is_at_least_one_die_from_level_5_and_is_rolled_even_if_nobody_fails(
    level, d20, dice
):
    cleric = Cleric(level, 13, ability_modifier=-1)
    assert play("5e-2024", cleric, [Creature("a", hit_points=20)], [d20, 1])[1][0][1:] == dice


def test_damage_comes_off_temporary_hit_points_first():
    assert [after_damage(10, 5, damage) for damage in (3, 7, 99)] == [(10, 2), (8, 0), (0, 0)]


@pytest.mark.parametrize(
    ("level", "d20", "save", "said"),
    [
        (4, 1, Save(), []),
        (5, 1, Save(), ["challenge"]),
        (5, 20, Save(advantage=True), ["advantage"]),
        (5, 20, Save(disadvantage=True), ["disadvantage"]),
    ],
)
def test_the_gm_is_told_of_the_die_that_was_kept_and_of_a_rating_that_mattered(
    level, d20, save, said
):
    cleric, ghoul = Cleric(level, 13), Creature("a", save=save, challenge=Fraction(1))
    [result] = play("5e-2014", cleric, [ghoul], [d20])[0].results
    assert keys_of(power_of("5e-2014").explain(cleric, result)) == ["wisdom_save", *said]


@pytest.mark.parametrize(
    ("level", "facts", "missing"),
    [
        (4, {}, []),
        (5, {}, ["hit_points"]),
        (5, {"hit_points": 9, "saves": {"wisdom": None}}, ["save_modifier"]),
    ],
)
def test_searing_needs_hit_points(level, facts, missing):
    assert power_of("5e-2024").missing(Cleric(level), Facts("", **facts)) == missing


PROFICIENCY = dict(enumerate([2] * 4 + [3] * 4 + [4] * 4 + [5] * 4 + [6] * 4, start=1))


@pytest.mark.parametrize("other_levels", [0, 1, 6])
def test_proficiency_at_another_level_follows_the_books_table(other_levels):
    for before, after in product(range(1, 15), repeat=2):
        every = before + other_levels
        facts = Facts(
            "",
            character=True,
            level=before,
            hit_dice=HitDice(every),
            proficiency=PROFICIENCY[every],
        )
        assert at_level(facts, after).proficiency == PROFICIENCY[after + other_levels]


@pytest.mark.parametrize(("character", "hit_dice"), [(False, 9), (True, 1), (True, None)])
def test_only_a_characters_further_hit_dice_are_other_classes(character, hit_dice):
    hit_dice = hit_dice and HitDice(hit_dice)
    facts = Facts("", character=character, level=3, hit_dice=hit_dice, proficiency=2)
    assert [at_level(facts, level).proficiency for level in (4, 5)] == [2, 3]


def test_sear_undead_may_have_20_dice():
    facts = Facts("", level=5, dc=13, abilities={"wisdom": 20})
    assert power_of("5e-2024").cleric(facts).ability_modifier == 20


def test_turn_the_unholy_reaches_fiends_and_undead_alone():
    kinds = [Facts("", undead=True), Facts("", undead=False, fiend=True), Facts("", undead=False)]
    assert list(map(power_of("5e-2014", "unholy").can_affect, kinds)) == [True, True, False]
