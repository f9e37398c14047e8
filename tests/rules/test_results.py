"""Damage, the GM's rulings, durations, and what players are shown of a verdict."""

from fractions import Fraction

import pytest

from tests.rules.playing import RULE_SETS, initials, play, power_of
from turn_undead.rules.catalogue import powers_for
from turn_undead.rules.dice import Dice
from turn_undead.rules.effects import Span
from turn_undead.rules.facts import Facts
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.limits import BeyondLimit
from turn_undead.rules.odds import Budget, OddsQuery
from turn_undead.rules.options import Options
from turn_undead.rules.outcomes import MEANINGS
from turn_undead.rules.powers import with_durations
from turn_undead.rules.sets.fifth_2014 import Fifth2014
from turn_undead.rules.verdict import Cleric, Creature, Result, SoFar, Verdict

GHOUL = Creature("a", HitDice(2), hit_points=9)


@pytest.mark.parametrize(
    ("before", "damage", "after"),
    [
        ("turned", 9, "destroyed"),
        ("turned", 8, "turned"),
        ("resisted", 1, "damaged"),
        ("resisted", 0, "resisted"),
    ],
)
def test_damage_destroys_at_0_hit_points_and_is_never_unseen(before, damage, after):
    assert Result(GHOUL, before).with_damage(damage) == Result(GHOUL, after, damage=damage)


@pytest.mark.parametrize(
    ("ruled", "rolled", "damage"),
    [("turned", 8, 8), ("turned", 20, 8), ("turned", 3, 3), ("destroyed", 3, None)],
)
def test_one_that_is_ruled_to_have_failed_is_seared_but_survives(ruled, rolled, damage):
    so_far = SoFar({"save a": 1, "damage": rolled}, legendary={"a": True}, overruled={"a": ruled})
    lich = GHOUL._replace(legendary_uses=1)
    [result] = power_of("5e-2024").resolve(Cleric(5, 13), [lich], so_far, Options()).results
    assert (result.outcome, result.damage) == (ruled, damage)
    assert (result.overruled, result.spent_legendary) == (True, False)


@pytest.mark.parametrize(("ruled", "damage"), [("resisted", None), ("turned", 3)])
def test_a_ruling_takes_the_damage_away_unless_it_agrees_with_the_dice(ruled, damage):
    so_far = SoFar({"save a": 1, "damage": 3}, overruled={"a": ruled})
    [result] = power_of("5e-2024").resolve(Cleric(5, 13), [GHOUL], so_far, Options()).results
    assert (result.outcome, result.damage, result.overruled) == (ruled, damage, damage is None)


def test_results_are_the_same_if_they_do_the_same_whatever_was_rolled():
    turned = Result(GHOUL, "turned", minutes=5, d20=3)
    assert turned.does_the_same_as(turned._replace(d20=4))
    assert not turned.does_the_same_as(turned._replace(minutes=6))
    assert not turned.does_the_same_as(None)


@pytest.mark.parametrize(
    ("unit", "rolled", "length"),
    [
        ("rounds", 3, (None, 3)),
        ("minutes", 3, (3, None)),
        ("turns", 3, (30, None)),
        ("rounds", -1, (None, 1)),
    ],
)
def test_what_is_timed_lasts_at_least_one_of_its_unit(unit, rolled, length):
    verdict = Verdict([Result(GHOUL, "turned"), Result(Creature("b"), "commanded")])
    span = Span(Dice(1, 6, plus=-2), unit)
    [roll] = with_durations(verdict, span, SoFar()).rolls
    results = with_durations(verdict, span, SoFar({roll.key: rolled})).results
    assert [(each.minutes, each.rounds) for each in results] == [length, (None, None)]
    assert (roll.public, roll.by_hand) == (False, False)


@pytest.mark.parametrize(
    ("rules", "public"),
    [
        ("save", ["6d6"]),
        ("5e-2014", []),
        ("d20", ["1d20", "2d6"]),
        ("dolmenwood", ["2d6", "2d4"]),
    ],
)
def test_the_clerics_own_dice_are_public_and_can_be_rolled_by_hand(rules, public):
    rolls = power_of(rules).resolve(Cleric(3, 13), [GHOUL], SoFar(), Options()).rolls
    assert [str(roll.dice) for roll in rolls if roll.public] == public
    assert all(roll.by_hand for roll in rolls)


def test_players_are_shown_the_pool_as_if_no_secret_creature_had_been_bought():
    creatures = [Creature(str(n), HitDice(n)) for n in (1, 2, 4)]
    verdict, _ = play("save", Cleric(3, 13), creatures, [10, 20, 20], pick=["1", "2"])
    seen = power_of("save").as_seen(verdict, lambda result: result.creature.id != "1")
    assert (verdict.unspent, seen.unspent, initials(seen)) == (7, 8, "r.")


@pytest.mark.parametrize(("hit_dice", "pick"), [(4, ["a", "late"]), (5, ["a"])])
def test_a_latecomer_is_a_target_if_the_rest_of_the_pool_pays_for_it(hit_dice, pick):
    late = Creature("late", HitDice(hit_dice))
    so_far = SoFar({"pool": 6}, pick=["a"])
    assert power_of("save").pick_with(late, [GHOUL, Creature("b"), late], so_far) == pick


@pytest.mark.parametrize(
    ("outcomes", "has_a_failure", "beats_nobody"),
    [
        (["unaffected", "untargeted"], True, True),
        (["unaffected", "turned"], True, False),
        (["untargeted"], False, False),
        ([], False, False),
    ],
)
def test_a_roll_fails_only_against_those_that_it_fell_short_of(
    outcomes, has_a_failure, beats_nobody
):
    verdict = Verdict([Result(GHOUL, each) for each in outcomes])
    assert (verdict.has_a_failure, verdict.beats_nobody) == (has_a_failure, beats_nobody)


def test_one_who_has_no_power_is_offered_only_the_first_of_their_side():
    offered = [powers_for(RULE_SETS["d20"], Facts(""), evil, False) for evil in (False, True)]
    assert [[power.name for power in each] for each in offered] == [["turn"], ["rebuke"]]


def test_only_save_and_potency_are_house_rules():
    assert [name for name, rules in RULE_SETS.items() if rules.house_rule] == ["save", "potency"]


def test_only_a_rebuke_can_command():
    limits = {power.name: power.command_limit(Cleric(3)) for power in RULE_SETS["save"].powers}
    assert limits == {"turn": 0, "rebuke": 6, "dispel": 0}


def test_a_creature_with_no_numbers_is_as_weak_as_can_be():
    blank = power_of("5e-2014").creature("a", Facts(""), Options())
    assert (blank.hit_dice.number, blank.hit_points, blank.lacks_hit_dice) == (1, 0, True)


def test_a_power_inherits_the_odds_only_if_it_inherits_the_deciding():
    class Renamed(Fifth2014):
        name = "renamed"

    class Harmless(Fifth2014):
        def decide(self, cleric, creatures, so_far, options):
            return Verdict([Result(each, "resisted") for each in creatures])

    class HarmlessWithOdds(Harmless):
        decide = Harmless.decide

        def odds(self, query):
            return "its own"

    query = OddsQuery(Cleric(2, 13), [GHOUL], Options(), None, Budget())
    assert Renamed().odds(query).expected("turned") == Fraction(12, 20)
    assert HarmlessWithOdds().odds(query) == "its own"
    with pytest.raises(BeyondLimit, match="no exact odds"):
        Harmless().odds(query)


@pytest.mark.parametrize(("roll", "total", "added"), [(9, 12, 3), (None, None, 0)])
def test_what_was_added_is_the_total_less_the_roll(roll, total, added):
    assert power_of("d20").added(Verdict([], roll=roll, total=total)) == added


def test_what_each_outcome_does_to_a_creature():
    def outcomes_that(does):
        return {outcome for outcome, meaning in MEANINGS.items() if does(meaning)}

    def starting(nature):
        return outcomes_that(lambda meaning: meaning.starts and getattr(meaning.starts, nature))

    assert starting("moves") == {"turned"}
    assert starting("hinders") == {"turned", "rebuked", "stunned"}
    assert starting("serves") == {"commanded"}
    assert starting("strengthens") == {"bolstered"}
    assert outcomes_that(lambda meaning: meaning.destroys) == {"destroyed"}
    assert outcomes_that(lambda meaning: meaning.hurts) == {"damaged"}
