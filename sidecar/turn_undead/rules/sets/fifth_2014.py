"""The `5e-2014` rules, from the System Reference Document 5.1."""

from fractions import Fraction

from turn_undead.rules.effects import FlightRule
from turn_undead.rules.facts import Facts
from turn_undead.rules.fifth_edition import FIRST_LEVEL, RANGE_FEET, FifthEdition, spell_dc
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.rule_set import Area, Lack, denied_a_symbol
from turn_undead.rules.verdict import Cleric, Creature, Outcome, Result

DESTROYS = {5: Fraction(1, 2), 8: Fraction(1), 11: Fraction(2), 14: Fraction(3), 17: Fraction(4)}
"""From each level, the highest challenge rating that Destroy Undead destroys."""


def destroys_up_to(cleric: Cleric) -> Fraction | None:
    reached = [rating for level, rating in DESTROYS.items() if cleric.level >= level]
    return None if cleric.unholy else max(reached, default=None)


class Fifth2014(FifthEdition):
    name = "5e-2014"
    area = Area(RANGE_FEET, needs_sight=False, choice="none", friends="reached")
    flight = FlightRule("dash", pace=2, ends_on_damage=True)
    creature_facts = (*FifthEdition.creature_facts, "challenge")
    allows_the_unholy = True

    def cleric(self, facts: Facts, modifier: int = 0, unholy: bool = False) -> Cleric | Lack:
        if not facts.turns_the_unholy or ((facts.level or 0) >= FIRST_LEVEL and not unholy):
            return super().cleric(facts, modifier)
        if denied_a_symbol(facts):
            return "no_symbol"
        dc, bonus = spell_dc(facts, facts.charisma_modifier), (facts.dc_bonus or 0) + modifier
        return "dc" if dc is None else Cleric(0, dc + bonus, bonus, unholy=True)

    def base_dc(self, facts: Facts) -> int | None:
        only_unholy = facts.turns_the_unholy and (facts.level or 0) < FIRST_LEVEL
        return spell_dc(facts, facts.charisma_modifier if only_unholy else facts.wisdom_modifier)

    def missing(self, cleric: Cleric, facts: Facts) -> list[str]:
        unrated = destroys_up_to(cleric) and facts.challenge is None
        return super().missing(cleric, facts) + (["challenge"] if unrated else [])

    def judge(self, cleric: Cleric, creature: Creature, total: int) -> Outcome:
        outcome, limit = super().judge(cleric, creature, total), destroys_up_to(cleric)
        weak = limit is not None and creature.challenge is not None and creature.challenge <= limit
        return "destroyed" if outcome == "turned" and weak else outcome

    def explain(self, cleric: Cleric, result: Result) -> list[Text]:
        details = super().explain(cleric, result)
        if (limit := destroys_up_to(cleric)) and result.outcome != "resisted":
            details.append(
                say("Detail.challenge", challenge=str(result.creature.challenge), limit=str(limit))
            )
        return details
