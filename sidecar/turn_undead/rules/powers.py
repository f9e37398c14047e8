"""What a cleric can do under a rule set: whom each power reaches, its cost, and how it resolves."""

from collections.abc import Sequence
from fractions import Fraction

from turn_undead.rules.effects import MINUTES_A_TURN, Span
from turn_undead.rules.facts import Facts, Resource
from turn_undead.rules.odds import Odds, Report
from turn_undead.rules.options import Options
from turn_undead.rules.outcomes import MEANINGS, Outcome
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.presence import Presence
from turn_undead.rules.rule_set import Bar, Lack, RuleSet
from turn_undead.rules.verdict import (
    Chances,
    Cleric,
    Creature,
    PickNeeded,
    Progress,
    Result,
    Roll,
    RollsNeeded,
    SoFar,
    Verdict,
)
from turn_undead.rules.ways import tally


class Power:
    """Turn Undead. The other powers are subclasses, which change what is their own."""

    name = "turn"
    evil = False
    """It is an evil cleric's, and so works on friends as well as foes."""

    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules

    @property
    def title(self) -> Text:
        return say(f"Power.{self.name}")

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        return self.rules.outcomes

    @property
    def resources(self) -> tuple[Resource, ...]:
        """It spends the first of these that the sheet has."""
        return (self.rules.resource,) if self.rules.resource else ()

    def is_known_to(self, facts: Facts) -> bool:
        return self.rules.cleric(facts) not in ("no_level", "low_level")

    def is_likely(self, friends_are_turned: bool) -> bool:
        """Whether it should be offered before the others."""
        return False

    def cleric(self, facts: Facts, modifier: int = 0) -> Cleric | Lack:
        return self.rules.cleric(facts, modifier)

    def pool(self, cleric: Cleric) -> Roll | None:
        return self.rules.pool(cleric)

    def can_affect(self, facts: Facts) -> bool | None:
        return self.rules.can_affect(facts)

    def missing(self, cleric: Cleric, facts: Facts) -> list[str]:
        return self.rules.missing(cleric, facts) or self.rules.missing_for_damage(cleric, facts)

    def passes_over(self, presence: Presence) -> Bar | None:
        """What can be told without any of the creature's numbers."""
        return None

    def counts_as_fleeing(self, presence: Presence) -> bool:
        return presence.fleeing

    def bars_another_try(self, result: Result) -> bool:
        return self.rules.bars_another_try(result)

    def resolve(
        self, cleric: Cleric, creatures: Sequence[Creature], so_far: SoFar, options: Options
    ) -> Progress:
        progress = self.decide(cleric, creatures, so_far, options)
        if not isinstance(progress, Verdict):
            return progress
        results = [self._as_ruled(progress, result, so_far) for result in progress.results]
        return with_durations(progress._replace(results=results), self.span(options), so_far)

    def decide(
        self, cleric: Cleric, creatures: Sequence[Creature], so_far: SoFar, options: Options
    ) -> Progress:
        """The outcomes that the dice give."""
        progress = self.rules.resolve(cleric, creatures, so_far, options)
        if isinstance(progress, Verdict):
            return self.rules.with_damage(cleric, progress, so_far)
        return progress

    def span(self, options: Options) -> Span | None:
        return self.rules.span(options)

    def odds(
        self,
        cleric: Cleric,
        creatures: Sequence[Creature],
        options: Options,
        pool: int | None,
        report: Report,
    ) -> Odds:
        return self.rules.odds(cleric, creatures, options, pool, report)

    def explain(self, cleric: Cleric, result: Result) -> list[Text]:
        remarks = [say(f"Detail.{result.remark}")] if result.remark else []
        return [*self.rules.explain(cleric, result), *remarks]

    def _as_ruled(self, verdict: Verdict, result: Result, so_far: SoFar) -> Result:
        outcome = so_far.overruled.get(result.creature.id, result.outcome)
        if outcome == result.outcome:
            return result
        return self.rules.overrule(verdict, result, outcome)._replace(overruled=True)


class EvilPower(Power):
    """The same attempt as a turning, with another meaning for its results. It does no damage."""

    evil = True

    def room(self, cleric: Cleric) -> int:
        """The hit dice that the cleric can still command, where that matters."""
        return 0

    def read(self, room: int, creature: Creature, outcome: Outcome) -> tuple[int, Outcome]:
        """What a turning's outcome comes to, and the room that is then left."""
        return room, outcome

    def missing(self, cleric: Cleric, facts: Facts) -> list[str]:
        return self.rules.missing(cleric, facts)

    def decide(
        self, cleric: Cleric, creatures: Sequence[Creature], so_far: SoFar, options: Options
    ) -> Progress:
        progress = self.rules.resolve(cleric, creatures, so_far, options)
        if isinstance(progress, PickNeeded):
            return self._offer(cleric, progress)
        if not isinstance(progress, Verdict):
            return progress
        room = self.room(cleric)
        read: dict[str, Result] = {}
        for result in sorted(progress.results, key=lambda result: result.rank):
            room, outcome = self.read(room, result.creature, result.outcome)
            did_not_fit = result.outcome == "destroyed" and outcome == "rebuked"
            remark = "no_room" if did_not_fit else result.remark
            read[result.creature.id] = result._replace(outcome=outcome, remark=remark)
        return progress._replace(results=[read[creature.id] for creature in creatures])

    def odds(
        self,
        cleric: Cleric,
        creatures: Sequence[Creature],
        options: Options,
        pool: int | None,
        report: Report,
    ) -> Odds:
        ways = self.rules.ways(cleric, creatures, options, pool)
        return tally(ways, creatures, self.outcomes, report, self.read, self.room(cleric))

    def _offer(self, cleric: Cleric, needed: PickNeeded) -> PickNeeded:
        def chances(creature: Creature) -> Chances:
            own = dict.fromkeys(self.outcomes, Fraction(0))
            for outcome, chance in needed.chances(creature).items():
                own[self.read(self.room(cleric), creature, outcome)[1]] += chance
            return own

        return needed._replace(chances=chances)


class Rebuke(EvilPower):
    name = "rebuke"

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        return "commanded", "rebuked", self.rules.outcomes[-1]

    def missing(self, cleric: Cleric, facts: Facts) -> list[str]:
        return ["hit_dice"] if facts.hit_dice is None else super().missing(cleric, facts)

    def passes_over(self, presence: Presence) -> Bar | None:
        return "serves" if presence.serves else None

    def counts_as_fleeing(self, presence: Presence) -> bool:
        return presence.fleeing or presence.cowering

    def room(self, cleric: Cleric) -> int:
        return room_to_command(self.rules, cleric.level, cleric.commanding)

    def read(self, room: int, creature: Creature, outcome: Outcome) -> tuple[int, Outcome]:
        if outcome == "destroyed" and creature.hit_dice.number <= room:
            return room - creature.hit_dice.number, "commanded"
        return room, "rebuked" if outcome in ("destroyed", "turned") else outcome


class Dispel(EvilPower):
    name = "dispel"

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        return "freed", self.rules.outcomes[-1]

    def is_likely(self, friends_are_turned: bool) -> bool:
        return friends_are_turned

    def passes_over(self, presence: Presence) -> Bar | None:
        return None if presence.fleeing else "not_turned"

    def counts_as_fleeing(self, presence: Presence) -> bool:
        return False

    def bars_another_try(self, result: Result) -> bool:
        return result.outcome != "resisted" and super().bars_another_try(result)

    def read(self, room: int, creature: Creature, outcome: Outcome) -> tuple[int, Outcome]:
        return room, "freed" if outcome in ("destroyed", "turned") else outcome


def room_to_command(rules: RuleSet, level: int, commanding: int) -> int:
    """In hit dice."""
    return max(rules.commands_per_level * level - commanding, 0)


def with_durations(verdict: Verdict, span: Span | None, so_far: SoFar) -> RollsNeeded | Verdict:
    if span is None:
        return verdict
    rolls = {
        id: Roll(span.purpose, span.dice, id if span.for_each else "", by_hand=False)
        for id in (each.creature.id for each in verdict.results if MEANINGS[each.outcome].is_timed)
    }
    if missing := so_far.missing(*dict.fromkeys(rolls.values())):
        return RollsNeeded(missing)

    def timed(result: Result) -> Result:
        if result.creature.id not in rolls:
            return result
        length = max(so_far[rolls[result.creature.id]], 1)
        if span.unit == "rounds":
            return result._replace(rounds=length)
        return result._replace(minutes=length * (MINUTES_A_TURN if span.unit == "turns" else 1))

    return verdict._replace(results=list(map(timed, verdict.results)))
