"""Everything that a rule set decides. Nothing outside `rules` asks which one it has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from turn_undead.rules import traits
from turn_undead.rules.dice import Save
from turn_undead.rules.effects import FlightRule, Span
from turn_undead.rules.facts import Ability, Facts, Resource, Trait
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.limits import MAX_LEVEL
from turn_undead.rules.odds import Odds, Report
from turn_undead.rules.options import Options
from turn_undead.rules.outcomes import Outcome
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.verdict import Cleric, Creature, Progress, Result, Roll, SoFar, Verdict
from turn_undead.rules.ways import Way, tally

Lack = Literal[
    "no_level",
    "low_level",
    "level_too_high",
    "no_symbol",
    "holy_symbol",
    "dc",
    "wisdom_modifier",
    "charisma_modifier",
    "casting",
]
"""Why a cleric cannot turn. From "holy_symbol" on, they name a fact that the GM can supply."""
Bar = Literal["resisted_before", "tried_before", "already_fleeing", "serves", "not_turned"]
"""Why a rule passes over a creature that it could otherwise affect."""
Figures = dict[str, Text | None]


class Area(NamedTuple):
    feet: float | None = None
    """None leaves the range to the GM's setting."""
    by_nearest_spaces: bool = False
    """Range is measured between the tokens' nearest spaces, and not their centres."""
    shelter: Literal["unseen", "unseen_and_unheard", "walled_off"] = "unseen"
    """What keeps a creature that is in range out of it."""
    choice: Literal["pick", "aim", "none"] = "aim"
    """How the cleric chooses: in the picker, by selecting or targeting, or not at all."""
    friends: Literal["spared", "if_chosen", "reached"] = "spared"
    """What happens to undead that are not hostile, unless the GM has chosen them."""
    spares_the_senseless: bool = False
    """One that can neither see nor hear is left out."""
    nearest_first: bool = False
    """Distance gives the order even in a file."""

    @property
    def reaches_secrets(self) -> bool:
        """Whether it can affect a creature that the cleric does not know of."""
        return self.shelter != "unseen" or self.friends != "spared"


class RuleSet(ABC):
    """How the dice decide. A subclass overrides what is its own, and inherits the rest."""

    name: str
    house_rule = False
    area = Area()
    flight = FlightRule()
    resource: Resource | None = None
    outcomes: tuple[Outcome, ...] = ("destroyed", "turned", "unaffected")
    """What can become of a target. The last is what a failure comes to."""
    cleric_facts: tuple[str, ...] = ("level", "dc_bonus", "holy_symbol", "evil")
    creature_facts: tuple[str, ...] = ("undead", "hit_dice", "immune", "speed", "incorporeal")
    """The facts that it uses, which are those that the GM's form shows."""
    powers: tuple[str, ...] = ("turn", "rebuke", "dispel")
    saves_with: Ability | None = None
    legendary_resistance = False
    follows_alignment = False
    """The sheet's alignment says whether a cleric turns or rebukes."""
    commands_per_level = 2
    """In hit dice."""

    @property
    def title(self) -> Text:
        return say(f"RuleSet.{self.name}")

    @property
    def about(self) -> Text:
        return say(f"About.{self.name}")

    # Who takes part.

    def level_of(self, facts: Facts) -> int | None:
        return facts.level

    def cleric(self, facts: Facts, modifier: int = 0) -> Cleric | Lack:
        """`modifier` is the place's."""
        level = self.level_of(facts)
        if level is None:
            return "no_level"
        if level > MAX_LEVEL:
            return "level_too_high"
        if denied_a_symbol(facts):
            return "no_symbol"
        return Cleric(level, bonus=(facts.dc_bonus or 0) + modifier)

    def base_dc(self, facts: Facts) -> int | None:
        """The DC before any bonus of the GM's, where the rule set has one."""
        return None

    def can_affect(self, facts: Facts) -> bool | None:
        """Whether it is the kind of creature that can be turned. None if the GM must say."""
        return facts.undead

    def save_of(self, facts: Facts) -> Save | None:
        """The sheet's part in a creature's roll to resist. None if it cannot be read."""
        return facts.save(self.saves_with or "wisdom")

    def helping_traits(self, facts: Facts, options: Options, near_leader: bool) -> list[Trait]:
        return []

    def missing(self, cleric: Cleric, facts: Facts) -> list[str]:
        """The facts that must be known before this creature can take part, and are not."""
        return ["hit_dice"] if facts.hit_dice is None else []

    def missing_for_damage(self, cleric: Cleric, facts: Facts) -> list[str]:
        return []

    def column_names(self) -> list[str]:
        """The columns that a GM can rule a creature to be in."""
        return []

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

    def bar(self, cleric: Cleric, creature: Creature, tried_before: bool) -> Bar | None:
        """`tried_before` says that `bars_another_try` was true of it in this encounter."""
        return None

    def bars_another_try(self, result: Result) -> bool:
        return False

    # What happens.

    def pool(self, cleric: Cleric) -> Roll | None:
        return None

    @abstractmethod
    def resolve(
        self, cleric: Cleric, creatures: Sequence[Creature], so_far: SoFar, options: Options
    ) -> Progress:
        """The outcomes, before any power makes its own of them and before durations."""

    def with_damage(self, cleric: Cleric, verdict: Verdict, so_far: SoFar) -> Progress:
        """For a rule in which a result that would destroy only does damage."""
        return verdict

    def overrule(self, verdict: Verdict, result: Result, outcome: Outcome) -> Result:
        return result._replace(outcome=outcome, damage=None, spent_legendary=False, remark=None)

    def span(self, options: Options) -> Span | None:
        """None lasts until the encounter ends."""
        return None

    def rest_minutes(self, verdict: Verdict) -> int:
        """For how long the cleric cannot try again."""
        return 0

    def ways(
        self, cleric: Cleric, creatures: Sequence[Creature], options: Options, pool: int | None
    ) -> Iterable[Way]:
        """Every way that `resolve` can come out. A rule set with evil powers must give them."""
        raise NotImplementedError

    def odds(
        self,
        cleric: Cleric,
        creatures: Sequence[Creature],
        options: Options,
        pool: int | None,
        report: Report,
    ) -> Odds:
        """Exact, under the suggested pick. A `pool` is taken as rolled. Raises BeyondLimit."""
        ways = self.ways(cleric, creatures, options, pool)
        return tally(ways, creatures, self.outcomes, report)

    # What is said of it.

    def as_seen(self, verdict: Verdict, is_public: Callable[[Result], bool]) -> Verdict:
        """The verdict with nothing in it that gives a secret away."""
        return verdict._replace(results=list(filter(is_public, verdict.results)))

    def added(self, verdict: Verdict) -> int:
        """How much the cleric's bonuses and the place helped the roll."""
        return (verdict.total or 0) - (verdict.roll or 0)

    def figures(self, verdict: Verdict) -> Figures:
        names = ("roll", "total", "reach", "pool", "dc", "unspent", "damage")
        return {name: getattr(verdict, name) for name in names}

    def notes(self, verdict: Verdict) -> list[Text]:
        """For everyone."""
        return []

    def explain(self, cleric: Cleric, result: Result) -> list[Text]:
        """For the GM: the numbers behind a result, in the game's own terms."""
        return [say("Detail.hit_dice", hit_dice=str(result.creature.hit_dice))]


def without_hints_at_hit_dice(seen: Verdict) -> Verdict:
    """What is left of a pool, and who was beaten but not reached, would both hint at them."""
    results = [
        each._replace(outcome="unaffected") if each.outcome == "untargeted" else each
        for each in seen.results
    ]
    return seen._replace(results=results, unspent=None)


def denied_a_symbol(facts: Facts) -> bool:
    return not facts.holy_symbol and facts.is_overridden("holy_symbol")
