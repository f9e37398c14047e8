"""An evil cleric's powers: the same attempt as a turning, with other outcomes.

Each is mixed into a turning, as in `class ChartRebuke(Rebuke, ChartTurning)`.
"""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from turn_undead.rules.facts import Facts
from turn_undead.rules.limits import MAX_HIT_DICE
from turn_undead.rules.odds import Odds, OddsQuery
from turn_undead.rules.options import Options
from turn_undead.rules.outcomes import UNMOVED, Outcome
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.powers import Bar, Power
from turn_undead.rules.presence import Presence
from turn_undead.rules.scenarios import odds_of_scenarios
from turn_undead.rules.verdict import (
    Chances,
    Cleric,
    Creature,
    PickNeeded,
    Progress,
    Result,
    SoFar,
    Verdict,
)


class EvilPower(Power):
    evil = True

    def room(self, cleric: Cleric) -> int:
        """The hit dice that the cleric can still command. It is negative past the limit."""
        return self.command_limit(cleric) - cleric.commanding

    @abstractmethod
    def convert(self, room: int, creature: Creature, outcome: Outcome) -> tuple[int, Outcome]:
        """The room that is left after this creature, and what a turning's outcome becomes."""

    def decide(
        self, cleric: Cleric, creatures: Sequence[Creature], so_far: SoFar, options: Options
    ) -> Progress:
        progress = super().decide(cleric, creatures, so_far, options)  # type: ignore[safe-super]
        if isinstance(progress, PickNeeded):
            return self._with_own_chances(cleric, progress)
        if not isinstance(progress, Verdict):
            return progress
        room = self.room(cleric)
        converted: dict[str, Result] = {}
        for result in sorted(progress.results, key=lambda result: result.rank):
            # With room for it, would it have been commanded?
            _, with_room = self.convert(MAX_HIT_DICE, result.creature, result.outcome)
            room, outcome = self.convert(room, result.creature, result.outcome)
            remark = result.remark if outcome == with_room else "no_room"
            if outcome == UNMOVED != result.outcome:
                remark = "own_side"
            converted[result.creature.id] = result._replace(outcome=outcome, remark=remark)
        return progress._replace(results=[converted[creature.id] for creature in creatures])

    def odds(self, query: OddsQuery) -> Odds:
        scenarios = self.scenarios(query)
        room = self.room(query.cleric)
        return odds_of_scenarios(
            scenarios, query.creatures, self.outcomes, query.budget, self.convert, room
        )

    def _with_own_chances(self, cleric: Cleric, needed: PickNeeded) -> PickNeeded:
        def chances(creature: Creature) -> Chances:
            own = defaultdict(Fraction, dict.fromkeys(self.outcomes, Fraction(0)))
            for outcome, chance in needed.chances(creature).items():
                own[self.convert(self.room(cleric), creature, outcome)[1]] += chance
            return dict(own)

        return needed._replace(chances=chances)


class Rebuke(EvilPower):
    name = "rebuke"
    outcomes: tuple[Outcome, ...] = ("commanded", "rebuked", "unaffected")
    commands_on: tuple[Outcome, ...] = ("destroyed",)
    """The outcomes of a turning that command a creature, if there is room for it."""

    def command_limit(self, cleric: Cleric) -> int:
        return 2 * cleric.level

    def missing(self, cleric: Cleric, facts: Facts) -> list[str]:
        return ["hit_dice"] if facts.hit_dice is None else super().missing(cleric, facts)

    def passes_over(self, presence: Presence) -> Bar | None:
        if presence.serves:
            return "serves"
        return "owned" if presence.owned and not (presence.chosen or presence.included) else None

    def counts_as_fleeing(self, presence: Presence) -> bool:
        return presence.fleeing or presence.cowering

    def convert(self, room: int, creature: Creature, outcome: Outcome) -> tuple[int, Outcome]:
        if outcome in self.commands_on and creature.hit_dice.number <= room:
            return room - creature.hit_dice.number, "commanded"
        if outcome not in ("destroyed", "turned"):
            return room, outcome
        return room, UNMOVED if creature.never_cowers else "rebuked"


class Dispel(EvilPower):
    name = "dispel"
    outcomes: tuple[Outcome, ...] = ("freed", "unaffected")

    def deed(self, cleric: Text, has_worked: bool) -> Text:
        return say("Deed.dispel" if has_worked else "Deed.failed_dispel", name=cleric)

    def is_likely(self, friends_are_turned: bool) -> bool:
        return friends_are_turned

    def passes_over(self, presence: Presence) -> Bar | None:
        return None if presence.fleeing else "not_turned"

    def counts_as_fleeing(self, presence: Presence) -> bool:
        return False

    def convert(self, room: int, creature: Creature, outcome: Outcome) -> tuple[int, Outcome]:
        return room, "freed" if outcome in ("destroyed", "turned") else outcome
