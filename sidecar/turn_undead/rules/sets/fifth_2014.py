"""The `5e-2014` rules, from the System Reference Document 5.1."""

from fractions import Fraction

from turn_undead.rules.facts import Facts
from turn_undead.rules.fifth_edition import AREA, FLIGHT, FifthEdition
from turn_undead.rules.outcomes import Outcome
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.powers import Cost, Lack, denied_a_symbol
from turn_undead.rules.rule_set import RuleSet
from turn_undead.rules.verdict import Cleric, Creature, Result

DESTROYS = {5: Fraction(1, 2), 8: Fraction(1), 11: Fraction(2), 14: Fraction(3), 17: Fraction(4)}
"""From each level, the highest challenge rating that Destroy Undead destroys."""


def destroys_up_to(cleric: Cleric) -> Fraction | None:
    reached = [rating for level, rating in DESTROYS.items() if cleric.level >= level]
    return max(reached, default=None)


class Fifth2014(FifthEdition):
    area = AREA._replace(choice="none", friends="reached", spares_the_senseless=True)
    flight = FLIGHT._replace(conduct="dash", pace=2, keep_away_feet=30)
    creature_facts = (*FifthEdition.creature_facts, "challenge")

    def missing(self, cleric: Cleric, facts: Facts) -> list[str]:
        unrated = destroys_up_to(cleric) and facts.challenge is None
        return super().missing(cleric, facts) + (["challenge"] if unrated else [])

    def judge(self, cleric: Cleric, creature: Creature, total: int) -> Outcome:
        outcome = super().judge(cleric, creature, total)
        limit = destroys_up_to(cleric)
        if outcome != "turned" or limit is None or creature.challenge is None:
            return outcome
        return "destroyed" if creature.challenge <= limit else outcome

    def explain(self, cleric: Cleric, result: Result) -> list[Text]:
        details = super().explain(cleric, result)
        limit = destroys_up_to(cleric)
        if limit and result.outcome != "resisted":
            challenge = str(result.creature.challenge)
            details.append(say("Detail.challenge", challenge=challenge, limit=str(limit)))
        return details


class TurnTheUnholy(FifthEdition):
    """A paladin's power, which reaches fiends too, goes by Charisma, and destroys nothing."""

    name = "unholy"
    area = Fifth2014.area
    flight = Fifth2014.flight
    costs = (Cost("channel_divinity", preferred="paladins_channel_divinity"),)
    casts_with = "charisma"

    def is_known_to(self, facts: Facts) -> bool:
        return facts.grants(self.name)

    def cleric(self, facts: Facts, modifier: int = 0) -> Cleric | Lack:
        if denied_a_symbol(facts):
            return "no_symbol"
        dc = self.base_dc(facts)
        bonus = facts.added_to("roll") + modifier
        return "dc" if dc is None else Cleric(0, dc + bonus, bonus)

    def can_affect(self, facts: Facts) -> bool | None:
        return facts.fiend or facts.undead


RULES = RuleSet("5e-2014", (Fifth2014(), TurnTheUnholy()))
