"""The limits on the work that exact odds and estimates may take."""

import sys
from itertools import product

import pytest

from tests.rules.playing import RULE_SETS, power_of
from turn_undead.rules import estimate
from turn_undead.rules.dice import Bonus, Dice, Save
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.limits import BeyondLimit
from turn_undead.rules.odds import Budget, OddsQuery
from turn_undead.rules.options import Options
from turn_undead.rules.scenarios import Group, Scenario, odds_of_scenarios
from turn_undead.rules.verdict import Cleric, Creature


def crowd(size, **fields):
    return [Creature(str(n), **fields) for n in range(size)]


def all_different(size):
    return [Creature(str(n), hit_points=200 + n) for n in range(size)]


def with_saves(modifiers):
    return [Creature(str(n), save=Save(Bonus(each))) for n, each in enumerate(modifiers)]


def with_every_d20(modifiers, copies):
    saves = product(modifiers, [(False, False), (True, False), (False, True)], range(copies))
    return [
        Creature(str(n), save=Save(Bonus(modifier), *kept))
        for n, (modifier, kept, _) in enumerate(saves)
    ]


def odds(rules, cleric, creatures, budget=None, power="turn"):
    return power_of(rules, power).odds(
        OddsQuery(cleric, creatures, Options(), None, budget or Budget())
    )


def lines_run_by(work):
    lines = 0

    def count(frame, event, argument):
        nonlocal lines
        lines += event == "line"
        return count

    before = sys.gettrace()
    sys.settrace(count)
    try:
        work()
    finally:
        sys.settrace(before)
    return lines


HARD_CASES = {
    "many kinds": ("5e-2014", "turn", Cleric(2, 13), all_different(40)),
    "many saves": ("5e-2014", "turn", Cleric(2, 13), with_saves([*range(-5, 10)] * 20)),
    "many chances": ("5e-2014", "turn", Cleric(2, 13), with_every_d20(range(-7, 12), copies=4)),
    "many groups": ("save", "dispel", Cleric(30, 13), crowd(60)),
    "a horde": ("5e-2014", "turn", Cleric(2, 13), crowd(300)),
    "many totals": ("shadowdark", "turn", Cleric(2), all_different(6)),
    "a long queue": ("save", "turn", Cleric(12, 13), crowd(140)),
    "commanding": ("save", "rebuke", Cleric(2, 13), crowd(10)),
    "searing": ("5e-2024", "turn", Cleric(5, 13, ability_modifier=20), all_different(10)),
    "a check and a pool": ("d20", "turn", Cleric(5), crowd(30, hit_dice=HitDice(9))),
    "much damage": ("basic-fantasy", "turn", Cleric(40), crowd(12, hit_points=1)),
    "a large group": ("dolmenwood", "turn", Cleric(1), crowd(100)),
}


@pytest.mark.parametrize("case", HARD_CASES)
def test_the_steps_that_are_paid_for_are_near_the_lines_that_are_run(case):
    rules, power, cleric, creatures = HARD_CASES[case]
    exact = odds(rules, cleric, creatures, power=power)
    lines = lines_run_by(lambda: odds(rules, cleric, creatures, power=power))
    assert odds(rules, cleric, creatures, Budget(6 * lines), power) == exact
    with pytest.raises(BeyondLimit):
        odds(rules, cleric, creatures, Budget(lines // 6), power)


@pytest.mark.parametrize(
    ("rules", "power"), [("5e-2014", "turn"), ("save", "turn"), ("save", "rebuke")]
)
def test_bonus_dice_are_paid_for_once_for_all_who_have_them(rules, power):
    """Adding up 20d100 takes 20 passes over an average of 1,000 totals."""
    blessed = Save(Bonus(0, plus=(Dice(10, 100),), minus=(Dice(10, 100),)))
    creatures = [Creature(str(n), save=blessed.plus(n)) for n in range(3)]
    odds(rules, Cleric(1, 13), creatures, Budget(60_000), power)
    with pytest.raises(BeyondLimit):
        odds(rules, Cleric(1, 13), creatures, Budget(20_000), power)


def test_a_group_is_paid_for_before_any_of_it_is_worked_out():
    """Each of 256 lists of outcomes has eight creatures to convert."""
    group = Group(crowd(8), dict.fromkeys(product(["turned", "resisted"], repeat=8), 1))

    def convert(room, creature, outcome):
        pytest.fail("the work was begun")

    with pytest.raises(BeyondLimit):
        odds_of_scenarios([Scenario(1, [group])], group.creatures, [], Budget(256 * 8), convert)


def test_a_budget_can_be_spent_to_the_last_step():
    budget = Budget(1000)
    budget.spend(999)
    budget.spend(1)
    with pytest.raises(BeyondLimit, match="limit of 1,000 steps"):
        budget.spend(1)


def test_work_on_long_numbers_costs_more():
    long = 10**3000
    Budget(1000).spend(100, long)
    Budget(1000).spend_on_fractions(100, 36)
    for work in (
        lambda budget: budget.spend(100, long, long),
        lambda budget: budget.spend(900, long),
        lambda budget: budget.spend_on_fractions(10, long),
        lambda budget: budget.spend_on_fractions(500, 36),
    ):
        with pytest.raises(BeyondLimit):
            work(Budget(1000))


def test_exact_odds_take_200_different_saves():
    assert odds("5e-2014", Cleric(2, 13), with_saves(range(200))).creatures["199"]["resisted"] == 1
    with pytest.raises(BeyondLimit, match="200 different saves"):
        odds("5e-2014", Cleric(2, 13), with_saves(range(201)))


def test_a_queue_is_held_to_the_same_limits():
    """With 3d100 added, each modifier gives other chances. A denominator has up to 8 digits."""
    blessed = Save(Bonus(0, plus=(Dice(3, 100),)))
    different = [Creature(str(n), save=blessed.plus(n)) for n in range(201)]
    with pytest.raises(BeyondLimit, match="200 different saves"):
        odds("save", Cleric(20, 270), different)
    with pytest.raises(BeyondLimit, match="10,000 digits"):
        odds("save", Cleric(30, 1000), crowd(360, save=Save(Bonus(0, plus=(Dice(20, 100),)))))


def test_fractions_are_refused_from_10_000_digits():
    """Each resists once in 2 × 10²¹, and 470 such denominators have 10,012 digits."""
    long_shot = Save(Bonus(-20, plus=(Dice(10, 100),)))
    with pytest.raises(BeyondLimit, match="10,000 digits"):
        odds("5e-2014", Cleric(2, 1000), crowd(470, save=long_shot))


def test_a_casting_may_have_60_totals():
    """A d20 and a d50 succeed with 11 to 70. Failing is one more possibility."""

    def casting_with(faces):
        return Cleric(2, casting=Save(Bonus(0, plus=(Dice(1, faces),))))

    assert odds("shadowdark", casting_with(49), crowd(1)).expected("turned") > 0
    with pytest.raises(BeyondLimit, match="60 possible totals"):
        odds("shadowdark", casting_with(50), crowd(1))


@pytest.mark.parametrize("rules", RULE_SETS)
def test_odds_stop_when_their_budget_is_spent(rules):
    with pytest.raises(BeyondLimit):
        odds(rules, Cleric(5, 13), crowd(1, hit_points=9), Budget(1))


def test_an_estimate_is_near_the_exact_figures_and_spends_no_legendary_resistance(monkeypatch):
    """Two saves of +0 at DC 13, which a pool of 6d6 always pays for."""
    monkeypatch.setattr(estimate, "MAX_PLAYS", 400)
    creatures = crowd(2, legendary_uses=3)
    found, plays = estimate.estimate(power_of("save"), Cleric(3, 13), creatures, Options())
    expected = {"destroyed": 3 / 20, "turned": 9 / 20, "resisted": 8 / 20}
    assert (plays, found.creatures["0"]) == (400, pytest.approx(expected, abs=0.06))
    assert found.counts["resisted"] == pytest.approx({0: 0.36, 1: 0.48, 2: 0.16}, abs=0.06)
    assert sum(found.creatures["0"].values()) == 1


def test_an_estimate_rests_on_fewer_plays_the_more_creatures_and_dice_there_are(monkeypatch):
    def plays(level, size):
        too_strong = crowd(size, hit_dice=HitDice(1000 + 6 * level))
        return estimate.estimate(power_of("save"), Cleric(level, 13), too_strong, Options())[1]

    monkeypatch.setattr(estimate, "ESTIMATE_STEPS", 10_000)
    assert plays(1, 1) > 10 * plays(1, 40) > 10
    assert plays(1, 1) > 4 * plays(100, 1) > 4
    monkeypatch.setattr(estimate, "ESTIMATE_STEPS", 1)
    assert plays(1, 1) == 1
