"""The `shadowdark` rules: the priest's spell, opposed by each creature's Charisma."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from turn_undead.rules.dice import Dice, Save
from turn_undead.rules.effects import FlightRule, Span
from turn_undead.rules.facts import OF_TURNING, Facts, Trait
from turn_undead.rules.limits import BeyondLimit
from turn_undead.rules.odds import (
    Odds,
    OddsQuery,
    bonus_ways,
    odds_of_saves,
    save_chances,
    ways_by,
    ways_of,
)
from turn_undead.rules.options import Options
from turn_undead.rules.outcomes import Outcome
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.powers import Area, Cost, Figures, Lack, Power
from turn_undead.rules.rule_set import RuleSet
from turn_undead.rules.saves import Saves, explain_save, make_saves, rolls_for, total_of
from turn_undead.rules.verdict import (
    Chances,
    Cleric,
    Creature,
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


class Shadowdark(Saves):
    area = Area(NEAR_FEET, by_nearest_spaces=True, shelter="unseen_and_unheard")
    # The game system's clock runs in real time, in which a round of crawling is six minutes.
    flight = FlightRule("run", pace=2, round_seconds=360)
    costs = (Cost("spell"),)
    saves_with = "charisma"
    legendary_resistance = False
    is_a_spell = True
    cleric_facts = (*Power.cleric_facts, "wisdom_modifier")

    def with_own_numbers(self, cleric: Cleric, facts: Facts) -> Cleric | Lack:
        wisdom = facts.modifier("wisdom")
        if wisdom is None:
            return "wisdom_modifier"
        if facts.casting is None:
            return "casting"
        return cleric._replace(casting=facts.casting.plus(wisdom + cleric.bonus))

    def as_cast(self, cleric: Cleric, natural: int, total: int) -> tuple[Cleric, dict[str, int]]:
        casting = Save().plus(total - natural + cleric.bonus)
        [d20] = rolls_for(casting, "turning")
        return cleric._replace(casting=casting), {d20.key: natural}

    def helping_traits(self, facts: Facts, options: Options, near_leader: bool) -> list[Trait]:
        helping = super().helping_traits(facts, options, near_leader)
        return [trait for trait in helping if trait in OF_TURNING]

    def span(self, options: Options) -> Span:
        return Span(Dice.fixed(ROUNDS), "rounds")

    def figures(self, verdict: Verdict) -> Figures:
        return super().figures(verdict) | {"needed": CASTING_DC if verdict.spends else None}

    def decide(
        self, cleric: Cleric, creatures: Sequence[Creature], so_far: SoFar, options: Options
    ) -> Progress:
        rolls = rolls_for(cleric.casting, "turning", public=True)
        if missing := so_far.missing(*rolls):
            return RollsNeeded(missing)
        natural = so_far[rolls[0]]
        total = total_of(cleric.casting, [so_far[roll] for roll in rolls])
        if not is_cast(natural, total):
            results = [Result(each, "unaffected") for each in creatures]
            return Verdict(results, roll=natural, total=total, spends=True)

        checks = make_saves(creatures, so_far, partial(judge, cleric.level, total))
        if not isinstance(checks, list):
            return checks
        return Verdict(checks, roll=natural, total=total)

    def odds(self, query: OddsQuery) -> Odds:
        def total_if_cast(natural: int, bonus: int) -> int | None:
            return natural + bonus if is_cast(natural, natural + bonus) else None

        casting = query.cleric.casting
        totals = ways_by(total_if_cast, ways_of(casting.d20), bonus_ways(casting.bonus))
        if len(totals) > MAX_TOTALS:
            raise BeyondLimit(
                f"exact odds are limited to a casting check with {MAX_TOTALS} possible totals"
            )

        def chances_of(total: int | None, creature: Creature) -> Chances:
            if total is None:
                return {"unaffected": Fraction(1)}
            return save_chances(creature, partial(judge, query.cleric.level, total))

        return odds_of_saves(query.creatures, totals, chances_of, query.budget)

    def needed(self, cleric: Cleric, creature: Creature) -> Text:
        return say("Needed.roll", roll=CASTING_DC)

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


RULES = RuleSet("shadowdark", (Shadowdark(),))
