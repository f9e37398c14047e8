"""What the two fifth editions share: a Wisdom save against the spell save DC, and a minute."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from turn_undead.rules.dice import Dice
from turn_undead.rules.effects import FlightRule, Span
from turn_undead.rules.facts import Ability, Facts
from turn_undead.rules.odds import Odds, OddsQuery, odds_of_saves, save_chances
from turn_undead.rules.options import Options
from turn_undead.rules.outcomes import Outcome
from turn_undead.rules.phrases import Text
from turn_undead.rules.powers import Area, Cost, Lack
from turn_undead.rules.saves import Saves, difficulty, explain_save, make_saves
from turn_undead.rules.verdict import Chances, Cleric, Creature, Progress, Result, SoFar, Verdict

FIRST_LEVEL = 2
AREA = Area(30, by_nearest_spaces=True, shelter="unseen_and_unheard")
FLIGHT = FlightRule(ends_on_damage=True, round_seconds=6, always_in_rounds=True, provokes=True)


class FifthEdition(Saves):
    costs = (Cost("channel_divinity"),)
    creature_facts = tuple(fact for fact in Saves.creature_facts if fact != "hit_dice")
    casts_with: Ability = "wisdom"

    def with_own_numbers(self, cleric: Cleric, facts: Facts) -> Cleric | Lack:
        if cleric.level < FIRST_LEVEL:
            return "low_level"
        return super().with_own_numbers(cleric, facts)

    def base_dc(self, facts: Facts) -> int | None:
        return difficulty(facts, self.casts_with, facts.added_to("spell_dc"))

    def span(self, options: Options) -> Span:
        return Span(Dice.fixed(1), "minutes")

    def judge(self, cleric: Cleric, creature: Creature, total: int) -> Outcome:
        return "resisted" if total >= cleric.dc else "turned"

    def decide(
        self, cleric: Cleric, creatures: Sequence[Creature], so_far: SoFar, options: Options
    ) -> Progress:
        saves = make_saves(creatures, so_far, partial(self.judge, cleric))
        if not isinstance(saves, list):
            return saves
        return Verdict(saves, dc=cleric.dc, spends=True)

    def odds(self, query: OddsQuery) -> Odds:
        def chances_of(no_roll: None, creature: Creature) -> Chances:
            return save_chances(creature, partial(self.judge, query.cleric))

        return odds_of_saves(query.creatures, Counter([None]), chances_of, query.budget)

    def explain(self, cleric: Cleric, result: Result) -> list[Text]:
        return explain_save(result, "Detail.wisdom_save")
