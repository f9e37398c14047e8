"""The `shadowdark` rules: the priest's spell, opposed by each creature's Charisma."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from turn_undead.rules.dice import Save
from turn_undead.rules.effects import FlightRule
from turn_undead.rules.facts import Facts
from turn_undead.rules.limits import BeyondLimit
from turn_undead.rules.odds import (
    Case,
    Odds,
    Report,
    bonus_ways,
    odds_of_cases,
    save_chances,
    ways_of,
)
from turn_undead.rules.options import Options
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.rule_set import Area, Lack, RuleSet
from turn_undead.rules.saves import explain_save, make_saves, rolls_for, total_of
from turn_undead.rules.verdict import (
    Cleric,
    Creature,
    Outcome,
    Progress,
    Result,
    RollsNeeded,
    SoFar,
    Verdict,
)

CASTING_DC = 11
DESTROYING_MARGIN = 10
ROUNDS = 5
NEAR_FEET = 30
MAX_TOTALS = 60


def is_cast(natural: int, total: int) -> bool:
    return natural == 20 or (natural != 1 and total >= CASTING_DC)


def judge(level: int, casting_total: int, creature: Creature, total: int) -> Outcome:
    if total >= casting_total:
        return "resisted"
    crushed = total <= casting_total - DESTROYING_MARGIN and creature.hit_dice.number <= level
    return "destroyed" if crushed else "turned"


class Shadowdark(RuleSet):
    name = "shadowdark"
    area = Area(NEAR_FEET, needs_sight=False)
    flight = FlightRule("run", pace=2)
    resource = "spell"
    cleric_facts = ("level", "wisdom_modifier", "dc_bonus", "holy_symbol")
    creature_facts = (
        "undead",
        "hit_dice",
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
        if facts.wisdom_modifier is None:
            return "wisdom_modifier"
        if facts.casting is None:
            return "casting"
        return cleric._replace(casting=facts.casting.plus(facts.wisdom_modifier + cleric.bonus))

    def save_of(self, facts: Facts) -> Save | None:
        return facts.charisma_check

    def missing(self, cleric: Cleric, facts: Facts) -> list[str]:
        return super().missing(cleric, facts) + (
            ["save_modifier"] if facts.charisma_check is None else []
        )

    def resolve(
        self, cleric: Cleric, creatures: Sequence[Creature], answers: SoFar, options: Options
    ) -> Progress:
        rolls = rolls_for(cleric.casting, "turning")
        if missing := answers.missing(*rolls):
            return RollsNeeded(missing)
        natural, total = (
            answers[rolls[0]],
            total_of(cleric.casting, [answers[roll] for roll in rolls]),
        )
        if not is_cast(natural, total):
            return Verdict(
                [Result(each, "unaffected") for each in creatures],
                roll=natural,
                total=total,
                spends=True,
            )

        checks = make_saves(creatures, answers, partial(judge, cleric.level, total))
        if not isinstance(checks, list):
            return checks
        results = [
            each._replace(rounds=ROUNDS) if each.outcome == "turned" else each for each in checks
        ]
        return Verdict(results, roll=natural, total=total)

    def odds(
        self,
        cleric: Cleric,
        creatures: Sequence[Creature],
        options: Options,
        pool: int | None,
        report: Report,
    ) -> Odds:
        totals: Counter[int | None] = Counter()
        bonuses = bonus_ways(cleric.casting.bonus)
        for natural, ways in ways_of(cleric.casting.d20).items():
            for bonus, more_ways in bonuses.items():
                totals[natural + bonus if is_cast(natural, natural + bonus) else None] += (
                    ways * more_ways
                )
        if len(totals) > MAX_TOTALS:
            raise BeyondLimit(
                f"exact odds are limited to a casting check with {MAX_TOTALS} possible totals"
            )

        cases = [
            Case(Fraction(totals[None], totals.total()), lambda _: {"unaffected": Fraction(1)})
        ]
        for total, ways in totals.items():
            if total is not None:
                chances_of = partial(save_chances, judge=partial(judge, cleric.level, total))
                cases.append(Case(Fraction(ways, totals.total()), chances_of))
        return odds_of_cases(creatures, cases, report)

    def notes(self, verdict: Verdict) -> list[Text]:
        notes = {
            "spell_lost": verdict.spends,
            "penance": verdict.roll == 1,
            "critical": verdict.roll == 20,
        }
        return [say(f"Note.{name}") for name, applies in notes.items() if applies]

    def explain(self, cleric: Cleric, result: Result) -> list[Text]:
        return [
            say("Detail.level", level=result.creature.hit_dice.number),
            *explain_save(result, "Detail.charisma"),
        ]
