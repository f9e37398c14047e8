"""Everything that a rule set decides. Nothing outside `rules` asks which one it has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from turn_undead.rules import traits
from turn_undead.rules.dice import Save
from turn_undead.rules.effects import FlightRule
from turn_undead.rules.facts import Facts, Resource, Trait
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.limits import MAX_LEVEL
from turn_undead.rules.odds import Odds, Report
from turn_undead.rules.options import Options
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.verdict import Cleric, Creature, Progress, Result, Roll, SoFar, Verdict

Lack = Literal[
    "no_level",
    "low_level",
    "level_too_high",
    "no_symbol",
    "holy_symbol",
    "dc",
    "wisdom_modifier",
    "casting",
]
"""Why a cleric cannot turn. The last four name a fact that the GM can supply."""
Bar = Literal["resisted_before", "already_fleeing"]
Figures = dict[str, Text | None]


class Area(NamedTuple):
    feet: float | None = None
    """Between the nearest spaces of the two tokens. None leaves the range to the GM's setting."""
    needs_sight: bool = True
    """If not, only a wall that stops both sight and sound shields a creature."""
    choice: Literal["pick", "aim", "none"] = "aim"
    """How the cleric chooses: in the picker, by selecting or targeting, or not at all."""
    friends: Literal["spared", "if_chosen", "reached"] = "spared"
    """What happens to undead that are not hostile, unless the GM has chosen them."""


class RuleSet(ABC):
    """A subclass overrides what is its own, and inherits the rest."""

    name: str
    house_rule = False
    area = Area()
    flight = FlightRule()
    resource: Resource | None = None
    cleric_facts: tuple[str, ...] = ("level", "dc_bonus", "holy_symbol")
    creature_facts: tuple[str, ...] = ("undead", "hit_dice", "immune", "speed")
    """The facts that it uses, which are those that the GM's form shows."""
    allows_the_unholy = False
    legendary_resistance = False

    def cleric(self, facts: Facts, modifier: int = 0, unholy: bool = False) -> Cleric | Lack:
        """`modifier` is the place's. `unholy` asks for Turn the Unholy, from one who has both powers."""
        if facts.level is None:
            return "no_level"
        if facts.level > MAX_LEVEL:
            return "level_too_high"
        if denied_a_symbol(facts):
            return "no_symbol"
        return Cleric(facts.level, bonus=(facts.dc_bonus or 0) + modifier)

    def base_dc(self, facts: Facts) -> int | None:
        """The DC before any bonus of the GM's, where the rule set has one."""
        return None

    def save_of(self, facts: Facts) -> Save | None:
        """The sheet's part in a creature's roll to resist."""
        return facts.save

    def helping_traits(self, facts: Facts, options: Options, near_leader: bool) -> list[Trait]:
        return []

    def missing(self, cleric: Cleric, facts: Facts) -> list[str]:
        """The facts that must be known before this creature can take part, and are not."""
        return ["hit_dice"] if facts.hit_dice is None else []

    def creature(
        self, id: str, facts: Facts, options: Options, near_leader: bool = False
    ) -> Creature:
        helping = self.helping_traits(facts, options, near_leader)
        return Creature(
            id,
            facts.hit_dice or HitDice(1),
            traits.modified(self.save_of(facts) or Save(), facts, helping),
            legendary_uses=facts.legendary_uses if self.legendary_resistance else 0,
            traits=tuple(helping),
            kind=facts.kind,
            challenge=facts.challenge,
            hit_points=(facts.hit_points or 0) + facts.temporary_hit_points,
            radiant=facts.radiant,
        )

    def bar(self, cleric: Cleric, creature: Creature, resisted_before: bool) -> Bar | None:
        """Why these rules pass over a creature, given whether it has resisted this cleric in this encounter."""
        return None

    def pool(self, cleric: Cleric) -> Roll | None:
        return None

    @abstractmethod
    def resolve(
        self, cleric: Cleric, creatures: Sequence[Creature], answers: SoFar, options: Options
    ) -> Progress: ...

    @abstractmethod
    def odds(
        self,
        cleric: Cleric,
        creatures: Sequence[Creature],
        options: Options,
        pool: int | None,
        report: Report,
    ) -> Odds:
        """Exact, under the suggested pick. A `pool` is taken as rolled. Raises BeyondLimit."""

    def as_seen(self, verdict: Verdict, is_public: Callable[[Result], bool]) -> Verdict:
        """The verdict with nothing in it that gives a secret away."""
        return verdict._replace(results=list(filter(is_public, verdict.results)))

    def figures(self, verdict: Verdict) -> Figures:
        names = ("roll", "total", "reach", "pool", "dc", "unspent", "damage")
        return {name: getattr(verdict, name) for name in names}

    def notes(self, verdict: Verdict) -> list[Text]:
        """For everyone."""
        return []

    def explain(self, cleric: Cleric, result: Result) -> list[Text]:
        """For the GM: the numbers behind a result, in the game's own terms."""
        return [say("Detail.hit_dice", hit_dice=str(result.creature.hit_dice))]


def denied_a_symbol(facts: Facts) -> bool:
    return not facts.holy_symbol and facts.is_overridden("holy_symbol")
