"""The `dolmenwood` rules: 2d6, moved by the gap in levels, against the weakest undead present."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from turn_undead.rules.dice import TWO_D6, Dice
from turn_undead.rules.effects import MINUTES_A_TURN, FlightRule, Span
from turn_undead.rules.odds import OddsQuery, ways_by, ways_of
from turn_undead.rules.options import Options
from turn_undead.rules.outcomes import PASSED_OVER, UNMOVED, Outcome
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.powers import Area, Bar, Figures, Power, without_hints_at_hit_dice
from turn_undead.rules.presence import Presence
from turn_undead.rules.rule_set import RuleSet
from turn_undead.rules.scenarios import Group, Outcomes, Scenario
from turn_undead.rules.verdict import (
    Cleric,
    Creature,
    Progress,
    Result,
    Roll,
    RollsNeeded,
    SoFar,
    Verdict,
)

TURNING = Roll("turning", TWO_D6, public=True)
HOW_MANY = Roll("pool", Dice(2, 4), public=True)
LEAST_TOTALS: dict[Outcome, int] = {"destroyed": 13, "turned": 7, "stunned": 5}
MOST_FOR_THE_GAP = 6
NOT_LOWEST = "not_lowest"
"""The remark on a creature that took no part, because weaker undead were there."""


def gap_modifier(cleric: Cleric, creature: Creature) -> int:
    gap = cleric.level - creature.hit_dice.number
    return max(-MOST_FOR_THE_GAP, min(2 * gap, MOST_FOR_THE_GAP))


def lowest_level(creatures: Sequence[Creature]) -> list[Creature]:
    """The creatures that take part, nearest first."""
    lowest = min((creature.hit_dice.number for creature in creatures), default=None)
    return [creature for creature in creatures if creature.hit_dice.number == lowest]


def total_of(cleric: Cleric, taking_part: Sequence[Creature], rolled: int) -> int:
    gap = gap_modifier(cleric, taking_part[0]) if taking_part else 0
    return rolled + gap + cleric.bonus


def outcomes_of(total: int, how_many: int, size: int) -> Outcomes:
    """What becomes of each of the `size` creatures that take part."""
    for outcome, least in LEAST_TOTALS.items():
        if total >= least:
            return tuple(outcome if place < how_many else PASSED_OVER for place in range(size))
    return (UNMOVED,) * size


class Dolmenwood(Power):
    area = Area(30, by_nearest_spaces=True, nearest_first=True)
    flight = FlightRule(round_seconds=10)
    outcomes = ("destroyed", "turned", "stunned", "unaffected")
    cleric_facts = ("level", "level_bonus", "dc_bonus", "holy_symbol")
    needs_a_symbol = True

    def passes_over(self, presence: Presence) -> Bar | None:
        if presence.fleeing:
            return "already_fleeing"
        return "tried_before" if presence.tried_before else None

    def bars_another_try(self, result: Result) -> bool:
        return result.remark != NOT_LOWEST

    def ends_all_tries(self, verdict: Verdict) -> bool:
        return verdict.beats_nobody

    def pool(self, cleric: Cleric) -> Roll:
        return HOW_MANY

    def span(self, options: Options) -> Span:
        return Span(Dice.fixed(MINUTES_A_TURN), "minutes")

    def resolve(
        self, cleric: Cleric, creatures: Sequence[Creature], so_far: SoFar, options: Options
    ) -> Progress:
        """A stun lasts one round, and not for the span of a flight."""
        progress = super().resolve(cleric, creatures, so_far, options)
        if not isinstance(progress, Verdict):
            return progress
        results = [
            each._replace(minutes=None, rounds=1) if each.outcome == "stunned" else each
            for each in progress.results
        ]
        return progress._replace(results=results)

    def decide(
        self, cleric: Cleric, creatures: Sequence[Creature], so_far: SoFar, options: Options
    ) -> Progress:
        if missing := so_far.missing(TURNING, HOW_MANY):
            return RollsNeeded(missing)
        taking_part = lowest_level(creatures)
        total = total_of(cleric, taking_part, so_far[TURNING])
        outcomes = outcomes_of(total, so_far[HOW_MANY], len(taking_part))
        results = {each.id: Result(each, "untargeted", remark=NOT_LOWEST) for each in creatures}
        for creature, outcome in zip(taking_part, outcomes, strict=True):
            remark = "not_nearest" if outcome == "untargeted" else None
            results[creature.id] = Result(creature, outcome, remark=remark)
        return Verdict(list(results.values()), so_far[HOW_MANY], roll=so_far[TURNING], total=total)

    def scenarios(self, query: OddsQuery) -> list[Scenario]:
        taking_part = lowest_level(query.creatures)
        numbers = ways_of(HOW_MANY.dice) if query.pool is None else {query.pool: 1}

        def outcomes(rolled: int, how_many: int) -> Outcomes:
            total = total_of(query.cleric, taking_part, rolled)
            return outcomes_of(total, how_many, len(taking_part))

        ways = ways_by(outcomes, ways_of(TURNING.dice), numbers)
        return [Scenario(Fraction(1), [Group(taking_part, ways)])]

    def as_seen(self, verdict: Verdict, is_public: Callable[[Result], bool]) -> Verdict:
        """The total would give the creatures' level away."""
        return without_hints_at_hit_dice(super().as_seen(verdict, is_public))._replace(total=None)

    def figures(self, verdict: Verdict) -> Figures:
        return super().figures(verdict) | {"pool": None, "creatures": verdict.pool}

    def explain(self, cleric: Cleric, result: Result) -> list[Text]:
        details: list[Text] = [say("Detail.level", level=result.creature.hit_dice.number)]
        gap = gap_modifier(cleric, result.creature)
        if gap and result.remark != NOT_LOWEST:
            details.append(say("Detail.gap", modifier=f"{gap:+d}"))
        return details

    def needed(self, cleric: Cleric, creature: Creature) -> Text:
        roll = LEAST_TOTALS["turned"] - total_of(cleric, [creature], 0)
        if roll > max(TURNING.dice.totals):
            return say("Needed.not_turned")
        if roll <= min(TURNING.dice.totals):
            return say("Needed.any")
        return say("Needed.to_turn", roll=roll)


RULES = RuleSet("dolmenwood", (Dolmenwood(),))
