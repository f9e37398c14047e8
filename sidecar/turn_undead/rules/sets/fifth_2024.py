"""The `5e-2024` rules, from the System Reference Document 5.2."""

from collections.abc import Sequence
from functools import partial

from turn_undead.rules.dice import Dice
from turn_undead.rules.effects import radiant_damage
from turn_undead.rules.facts import Facts
from turn_undead.rules.fifth_edition import AREA, FLIGHT, FifthEdition
from turn_undead.rules.limits import MAX_BONUS_DICE
from turn_undead.rules.odds import (
    Odds,
    OddsQuery,
    grouped,
    odds_of_saves,
    save_chances,
    ways_of,
)
from turn_undead.rules.options import Options
from turn_undead.rules.outcomes import Outcome
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.powers import Lack
from turn_undead.rules.rule_set import RuleSet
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

SEARING_LEVEL = 5


def sear_roll(cleric: Cleric) -> Roll | None:
    if cleric.level < SEARING_LEVEL:
        return None
    return Roll("damage", Dice(max(cleric.ability_modifier, 1), 8), public=True)


def seared(result: Result, rolled: int) -> Result:
    return result.with_damage(radiant_damage(rolled, result.creature.radiant))


class Fifth2024(FifthEdition):
    area = AREA._replace(friends="if_chosen")
    flight = FLIGHT._replace(
        conduct="cower", conditions=("frightened", "incapacitated"), ends_if_cleric_falls=True
    )

    def cleric(self, facts: Facts, modifier: int = 0) -> Cleric | Lack:
        cleric = super().cleric(facts, modifier)
        if not isinstance(cleric, Cleric) or not sear_roll(cleric):
            return cleric
        wisdom = facts.modifier("wisdom")
        if wisdom is None or wisdom > MAX_BONUS_DICE:
            return "wisdom_modifier"
        return cleric._replace(ability_modifier=wisdom)

    def missing(self, cleric: Cleric, facts: Facts) -> list[str]:
        unread = ["hit_points"] if sear_roll(cleric) and facts.hit_points is None else []
        return super().missing(cleric, facts) or unread

    def decide(
        self, cleric: Cleric, creatures: Sequence[Creature], so_far: SoFar, options: Options
    ) -> Progress:
        progress = super().decide(cleric, creatures, so_far, options)
        roll = sear_roll(cleric)
        if roll is None:
            return progress
        # It is rolled whether or not anyone fails, so that it gives no unseen creature away.
        if so_far.missing(roll):
            saves = progress.rolls if isinstance(progress, RollsNeeded) else []
            return RollsNeeded([*saves, roll])
        if not isinstance(progress, Verdict):
            return progress
        results = [
            seared(each, so_far[roll]) if each.outcome == "turned" else each
            for each in progress.results
        ]
        return progress._replace(results=results, damage=so_far[roll])

    def overrule(self, verdict: Verdict, result: Result, outcome: Outcome) -> Result:
        """A creature that made its save is seared too, if the GM says that it is turned."""
        if verdict.damage is not None:
            result = seared(result, verdict.damage)
        return super().overrule(verdict, result, outcome)

    def odds(self, query: OddsQuery) -> Odds:
        if not (roll := sear_roll(query.cleric)):
            return super().odds(query)

        def chances_of(rolled: int, creature: Creature) -> Chances:
            resists = save_chances(creature, partial(self.judge, query.cleric))["resisted"]
            failure = seared(Result(creature, "turned"), rolled).outcome
            return {"resisted": resists, failure: 1 - resists}

        failures = {Result(creature._replace(id=""), "turned") for creature in query.creatures}
        query.budget.spend(10 * len(roll.dice.totals) * len(failures))
        totals = grouped(
            ways_of(roll.dice),
            lambda total: tuple(seared(each, total).outcome for each in failures),
        )
        return odds_of_saves(query.creatures, totals, chances_of, query.budget)

    def explain(self, cleric: Cleric, result: Result) -> list[Text]:
        radiant = sorted(result.creature.radiant) if result.damage is not None else []
        return super().explain(cleric, result) + [say(f"Radiant.{trait}") for trait in radiant]


RULES = RuleSet("5e-2024", (Fifth2024(),))
