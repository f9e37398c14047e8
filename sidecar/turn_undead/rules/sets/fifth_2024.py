"""The `5e-2024` rules, from the System Reference Document 5.2."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from turn_undead.rules.charts.procedure import grouped
from turn_undead.rules.dice import Dice
from turn_undead.rules.effects import FlightRule, radiant_damage
from turn_undead.rules.facts import Facts
from turn_undead.rules.fifth_edition import DESTROYING_LEVEL, RANGE_FEET, FifthEdition
from turn_undead.rules.limits import MAX_BONUS_DICE
from turn_undead.rules.odds import Case, Odds, Report, odds_of_cases, save_chances, ways_of
from turn_undead.rules.options import Options
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.rule_set import Area, Lack
from turn_undead.rules.verdict import (
    Chances,
    Cleric,
    Creature,
    Progress,
    Result,
    Roll,
    RollsNeeded,
    SoFar,
    Verdict,
)


def sear_roll(cleric: Cleric) -> Roll | None:
    return (
        Roll("damage", Dice(max(cleric.wisdom_modifier, 1), 8))
        if cleric.level >= DESTROYING_LEVEL
        else None
    )


def seared(result: Result, rolled: int) -> Result:
    damage = radiant_damage(rolled, result.creature.radiant)
    if damage >= result.creature.hit_points:
        return result._replace(outcome="destroyed", minutes=None, damage=damage)
    return result._replace(damage=damage)


class Fifth2024(FifthEdition):
    name = "5e-2024"
    area = Area(RANGE_FEET, needs_sight=False, friends="if_chosen")
    flight = FlightRule(
        "cower", ("frightened", "incapacitated"), ends_on_damage=True, ends_if_cleric_falls=True
    )

    def cleric(self, facts: Facts, modifier: int = 0, unholy: bool = False) -> Cleric | Lack:
        cleric = super().cleric(facts, modifier)
        if not isinstance(cleric, Cleric) or not sear_roll(cleric):
            return cleric
        if facts.wisdom_modifier is None or facts.wisdom_modifier > MAX_BONUS_DICE:
            return "wisdom_modifier"
        return cleric._replace(wisdom_modifier=facts.wisdom_modifier)

    def missing(self, cleric: Cleric, facts: Facts) -> list[str]:
        unknown = sear_roll(cleric) and facts.hit_points is None
        return super().missing(cleric, facts) + (["hit_points"] if unknown else [])

    def resolve(
        self, cleric: Cleric, creatures: Sequence[Creature], answers: SoFar, options: Options
    ) -> Progress:
        verdict, roll = super().resolve(cleric, creatures, answers, options), sear_roll(cleric)
        if (
            not isinstance(verdict, Verdict)
            or not roll
            or all(each.outcome != "turned" for each in verdict.results)
        ):
            return verdict
        if answers.missing(roll):
            return RollsNeeded([roll])
        results = [
            seared(each, answers[roll]) if each.outcome == "turned" else each
            for each in verdict.results
        ]
        return verdict._replace(results=results, damage=answers[roll])

    def odds(
        self,
        cleric: Cleric,
        creatures: Sequence[Creature],
        options: Options,
        pool: int | None,
        report: Report,
    ) -> Odds:
        if not (roll := sear_roll(cleric)):
            return super().odds(cleric, creatures, options, pool, report)

        def chances_of(rolled: int, creature: Creature) -> Chances:
            resists = save_chances(creature, partial(self.judge, cleric))["resisted"]
            return {
                "resisted": resists,
                seared(Result(creature, "turned"), rolled).outcome: 1 - resists,
            }

        failures = {Result(creature._replace(id=""), "turned") for creature in creatures}
        totals = grouped(
            ways_of(roll.dice),
            lambda total: tuple(seared(each, total).outcome for each in failures),
        )
        every = sum(totals.values())
        cases = [
            Case(Fraction(ways, every), partial(chances_of, total))
            for total, ways in totals.items()
        ]
        return odds_of_cases(creatures, cases, report)

    def explain(self, cleric: Cleric, result: Result) -> list[Text]:
        radiant = sorted(result.creature.radiant) if result.damage is not None else []
        return super().explain(cleric, result) + [say(f"Radiant.{trait}") for trait in radiant]
