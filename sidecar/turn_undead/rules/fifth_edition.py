"""What the two fifth editions share: a Wisdom save against the spell save DC, and a minute's flight."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from turn_undead.rules.facts import Facts
from turn_undead.rules.odds import Case, Odds, Report, odds_of_cases, save_chances
from turn_undead.rules.options import Options
from turn_undead.rules.phrases import Text
from turn_undead.rules.rule_set import Lack
from turn_undead.rules.saves import WisdomSaves, difficulty, explain_save, make_saves
from turn_undead.rules.verdict import Cleric, Creature, Outcome, Progress, Result, SoFar, Verdict

FIRST_LEVEL = 2
DESTROYING_LEVEL = 5
RANGE_FEET = 30


class FifthEdition(WisdomSaves):
    resource = "channel_divinity"
    creature_facts: tuple[str, ...] = (
        "undead",
        "save_modifier",
        "advantage",
        "disadvantage",
        "immune",
        "speed",
    )

    def cleric(self, facts: Facts, modifier: int = 0, unholy: bool = False) -> Cleric | Lack:
        cleric = super().cleric(facts, modifier)
        if not isinstance(cleric, Cleric):
            return cleric
        if cleric.level < FIRST_LEVEL:
            return "low_level"
        dc = self.base_dc(facts)
        return "dc" if dc is None else cleric._replace(dc=dc + cleric.bonus)

    def base_dc(self, facts: Facts) -> int | None:
        return spell_dc(facts, facts.wisdom_modifier)

    def missing(self, cleric: Cleric, facts: Facts) -> list[str]:
        return self.unread_save(facts)

    def judge(self, cleric: Cleric, creature: Creature, total: int) -> Outcome:
        return "resisted" if total >= cleric.dc else "turned"

    def resolve(
        self, cleric: Cleric, creatures: Sequence[Creature], answers: SoFar, options: Options
    ) -> Progress:
        saves = make_saves(creatures, answers, partial(self.judge, cleric))
        if not isinstance(saves, list):
            return saves
        results = [each._replace(minutes=1) if each.outcome == "turned" else each for each in saves]
        return Verdict(results, dc=cleric.dc, spends=True)

    def odds(
        self,
        cleric: Cleric,
        creatures: Sequence[Creature],
        options: Options,
        pool: int | None,
        report: Report,
    ) -> Odds:
        only_case = Case(Fraction(1), partial(save_chances, judge=partial(self.judge, cleric)))
        return odds_of_cases(creatures, [only_case], report)

    def explain(self, cleric: Cleric, result: Result) -> list[Text]:
        return explain_save(result, "Detail.wisdom_save")


def spell_dc(facts: Facts, ability_modifier: int | None) -> int | None:
    """A DC that the GM has given is the whole DC, so the sheet's bonuses are not added to it."""
    if facts.dc is not None:
        return facts.dc
    dc = difficulty(facts.proficiency, ability_modifier)
    return None if dc is None else dc + facts.spell_dc_bonus
