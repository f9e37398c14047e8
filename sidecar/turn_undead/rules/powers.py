"""A power, such as Turn Undead, owns all its terms. Nothing outside `rules` asks which it has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from turn_undead.rules import traits
from turn_undead.rules.boosts import Boost, Figure, shown_sum
from turn_undead.rules.dice import Save
from turn_undead.rules.effects import MINUTES_A_TURN, FlightRule, Span
from turn_undead.rules.facts import Ability, Facts, Resource, Trait, Uses
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.limits import MAX_LEVEL, BeyondLimit
from turn_undead.rules.odds import Odds, OddsQuery
from turn_undead.rules.options import Options
from turn_undead.rules.outcomes import MEANINGS, Outcome
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.presence import Presence
from turn_undead.rules.scenarios import Scenario, odds_of_scenarios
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
Bar = Literal["resisted_before", "tried_before", "already_fleeing", "serves", "owned", "not_turned"]
"""Why a power passes over a creature that it could otherwise affect."""
Figures = dict[str, Text | None]


class Area(NamedTuple):
    """Where a power reaches, and how its targets are chosen."""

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
    """A creature that can neither see nor hear is left out."""
    nearest_first: bool = False
    """Distance gives the order even in a file."""
    includes_the_cleric: bool = False
    """A cleric who is undead takes part too."""

    @property
    def reaches_secrets(self) -> bool:
        """Whether the power can affect a creature that the cleric does not know of."""
        return self.shelter != "unseen" or self.friends != "spared"


class Cost(NamedTuple):
    """One use of a resource on the cleric's sheet."""

    resource: Resource
    preferred: Resource | None = None
    """Another resource, which is spent in its place where the sheet has it."""
    is_daily: bool = False
    """It has one use a day, of which we keep count, since no sheet does."""

    def uses_on(self, facts: Facts) -> Uses | None:
        """The sheet's count that pays this cost, if it has one."""
        preferred = facts.resources.get(self.preferred) if self.preferred else None
        return preferred or facts.resources.get(self.resource)


class Power(ABC):
    """Something that a cleric can do. A subclass gives `decide`, and overrides what is its own."""

    name = "turn"
    evil = False
    """An evil cleric's power works on friends as well as foes."""
    area = Area()
    flight = FlightRule()
    costs: tuple[Cost, ...] = ()
    """All of these are paid, when the verdict says that it `spends`."""
    outcomes: tuple[Outcome, ...] = ("destroyed", "turned", "unaffected")
    """What can become of a target. The last is what a failure comes to."""
    boosted: tuple[Figure, ...] = ("class", "level", "counted")
    """The figures to which the cleric's items add. Any other item is named as not applied."""
    cleric_facts: tuple[str, ...] = ("level", "level_bonus", "dc_bonus", "holy_symbol", "evil")
    creature_facts: tuple[str, ...] = ("undead", "hit_dice", "immune", "speed", "incorporeal")
    """The facts that the power uses, which are those that the GM's form shows."""
    saves_with: Ability = "wisdom"
    legendary_resistance = False
    needs_a_symbol = False
    """The cleric must have a holy symbol. Otherwise one is assumed, unless the GM denies it."""
    is_a_spell = False
    """The game system can roll the cleric's check, and then sees to its costs."""

    def __init_subclass__(cls) -> None:
        """A power that decides in its own way must not inherit the odds of another."""
        if "decide" in vars(cls) and "odds" not in vars(cls):
            cls.odds = Power.odds  # type: ignore[method-assign]
            cls.scenarios = vars(cls).get("scenarios", Power.scenarios)  # type: ignore[method-assign]

    @property
    def title(self) -> Text:
        return say(f"Power.{self.name}")

    # Who can use it.

    def class_level(self, facts: Facts) -> int | None:
        """The turning level before any boost: that of the classes, or the one that the GM gave."""
        return facts.level

    def level_of(self, facts: Facts) -> int | None:
        level = self.class_level(facts)
        return level and max(level + facts.added_to("level", self.name), 1)

    def cleric(self, facts: Facts, modifier: int = 0) -> Cleric | Lack:
        """The cleric's numbers for this power, or what is lacking. `modifier` is the place's."""
        level = self.level_of(facts)
        if level is None:
            return "no_level"
        if level > MAX_LEVEL:
            return "level_too_high"
        if denied_a_symbol(facts):
            return "no_symbol"
        if self.needs_a_symbol and not facts.holy_symbol:
            return "holy_symbol"
        return self.with_own_numbers(Cleric(level, bonus=facts.added_to("roll") + modifier), facts)

    def with_own_numbers(self, cleric: Cleric, facts: Facts) -> Cleric | Lack:
        """The cleric with what this power needs besides a level and a bonus, or what is lacking."""
        return cleric

    def as_cast(self, cleric: Cleric, natural: int, total: int) -> tuple[Cleric, dict[str, int]]:
        """The cleric and the rolls that stand for a casting by the game system, if `is_a_spell`."""
        return cleric, {}

    def is_known_to(self, facts: Facts) -> bool:
        return self.cleric(facts) not in ("no_level", "low_level")

    def is_likely(self, friends_are_turned: bool) -> bool:
        """Whether to offer this power before the cleric's others."""
        return False

    def base_dc(self, facts: Facts) -> int | None:
        """The DC before any bonus of the GM's, where the power has one."""
        return None

    def command_limit(self, cleric: Cleric) -> int:
        """The most hit dice that a cleric can command with this power."""
        return 0

    # Who takes part.

    def can_affect(self, facts: Facts) -> bool | None:
        """Whether the power works on this kind of creature. None if the GM must say."""
        return facts.undead

    def passes_over(self, presence: Presence) -> Bar | None:
        """Why a creature is left out whatever its numbers, so that nobody is asked for them."""
        return None

    def missing(self, cleric: Cleric, facts: Facts) -> list[str]:
        """The facts that must be known before a creature can take part, and are not."""
        lacks_hit_dice = "hit_dice" in self.creature_facts and facts.hit_dice is None
        return ["hit_dice"] if lacks_hit_dice else []

    def column_names(self) -> list[str]:
        """The columns that a GM can rule a creature to be in."""
        return []

    def save_of(self, facts: Facts) -> Save | None:
        """The sheet's part in a creature's roll to resist. None if it cannot be read."""
        return facts.save(self.saves_with)

    def helping_traits(self, facts: Facts, options: Options, near_leader: bool) -> list[Trait]:
        return []

    def creature(
        self, id: str, facts: Facts, options: Options, near_leader: bool = False
    ) -> Creature:
        """A creature's numbers for this power."""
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
            lacks_hit_dice=facts.hit_dice is None,
        )

    def counts_as_fleeing(self, presence: Presence) -> bool:
        """Whether a creature is already under what this power would do to it."""
        return presence.fleeing

    def bar(self, cleric: Cleric, creature: Creature, tried_before: bool) -> Bar | None:
        """Why a creature is left out. `tried_before` comes from an earlier `bars_another_try`."""
        return None

    def bars_another_try(self, result: Result) -> bool:
        """Whether this cleric has had their try at this creature, for the encounter."""
        return False

    def ends_all_tries(self, verdict: Verdict) -> bool:
        """Whether this cleric cannot try again in the encounter, against anyone."""
        return False

    def pick_with(
        self, latecomer: Creature, creatures: Sequence[Creature], so_far: SoFar
    ) -> list[str]:
        """The pick, once the GM has let another creature into an attempt that is over."""
        return list(so_far.pick or ())

    # What happens.

    def pool(self, cleric: Cleric) -> Roll | None:
        """The one roll that limits how many are affected, where there is one."""
        return None

    def pool_rolls(self, cleric: Cleric) -> list[Roll]:
        """The rolls that are added up to limit how many are affected."""
        roll = self.pool(cleric)
        return [roll] if roll else []

    def resolve(
        self, cleric: Cleric, creatures: Sequence[Creature], so_far: SoFar, options: Options
    ) -> Progress:
        """What is needed next, or the verdict with the GM's rulings and the durations."""
        progress = self.decide(cleric, creatures, so_far, options)
        if not isinstance(progress, Verdict):
            return progress
        results = []
        for result in progress.results:
            ruled = so_far.overruled.get(result.creature.id, result.outcome)
            is_overruled = ruled != result.outcome
            results.append(self.overrule(progress, result, ruled) if is_overruled else result)
        return with_durations(progress._replace(results=results), self.span(options), so_far)

    @abstractmethod
    def decide(
        self, cleric: Cleric, creatures: Sequence[Creature], so_far: SoFar, options: Options
    ) -> Progress:
        """What is needed next, or the outcomes that the dice give."""

    def overrule(self, verdict: Verdict, result: Result, outcome: Outcome) -> Result:
        """The result with the GM's outcome. An affected survivor is hurt, but never killed."""
        meaning = MEANINGS[outcome]
        damage = None
        if result.damage is not None and meaning.is_visible and not meaning.destroys:
            damage = min(result.damage, result.creature.hit_points - 1)
        return result._replace(
            outcome=outcome, damage=damage, spent_legendary=False, remark=None, overruled=True
        )

    def span(self, options: Options) -> Span | None:
        """How long the power's effects last. None is until the encounter ends."""
        return None

    def rest_minutes(self, verdict: Verdict) -> int:
        """For how long the cleric cannot try again."""
        return 0

    def odds(self, query: OddsQuery) -> Odds:
        """Exact odds, under the suggested pick. Raises BeyondLimit."""
        scenarios = self.scenarios(query)
        return odds_of_scenarios(scenarios, query.creatures, self.outcomes, query.budget)

    def scenarios(self, query: OddsQuery) -> Iterable[Scenario]:
        """Every way that `decide` can come out. Without these or `odds`, Preview estimates."""
        raise BeyondLimit(f"the power {self.name} has no exact odds")

    # What is said of it.

    def deed(self, cleric: Text, has_worked: bool) -> Text:
        """How the public card's heading begins."""
        return say(f"Deed.{self.name}", name=cleric)

    def sums(self, facts: Facts, cleric: Cleric) -> list[Text]:
        """For the GM: each of the cleric's figures that has several parts, with those parts."""
        level = self.class_level(facts)
        if not (level and cleric.level):
            return []
        classes = facts.boosts_to("class")
        if facts.is_overridden("level"):
            classes = [Boost("class", level, say("Part.level"))]
        elif facts.added_to("class") != level:
            classes = [Boost("class", level, say("Part.classes"))]
        parts = [*classes, *(each for each in facts.boosts_to("level", self.name) if each.amount)]
        return [shown_sum("level", cleric.level, parts)] if len(parts) > 1 else []

    def not_applied(self, facts: Facts) -> list[str]:
        """The names of the cleric's items that speak of turning, and that nothing here counts."""
        names = facts.without(*self.boosted).boosting_items
        return [name for name in names if not facts.is_dismissed(name)]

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
        """What the public card says of the attempt as a whole."""
        return [say("Note.no_more_tries")] if self.ends_all_tries(verdict) else []

    def explain(self, cleric: Cleric, result: Result) -> list[Text]:
        """For the GM: the numbers behind a result, in the game's own terms."""
        return hit_dice_of(result.creature)

    def needed(self, cleric: Cleric, creature: Creature) -> Text | None:
        """For the GM, before any roll: what the cleric must roll to affect a creature."""
        return None


def hit_dice_of(creature: Creature) -> list[Text]:
    """A creature's hit dice as a detail for a card, if they are known."""
    if creature.lacks_hit_dice:
        return []
    return [say("Detail.hit_dice", hit_dice=str(creature.hit_dice))]


def without_hints_at_hit_dice(seen: Verdict) -> Verdict:
    """The verdict without the pool's remainder, or who was beaten but not reached."""
    results = [
        each._replace(outcome="unaffected") if each.outcome == "untargeted" else each
        for each in seen.results
    ]
    return seen._replace(results=results, unspent=None)


def denied_a_symbol(facts: Facts) -> bool:
    return not facts.holy_symbol and facts.is_overridden("holy_symbol")


def with_durations(verdict: Verdict, span: Span | None, so_far: SoFar) -> RollsNeeded | Verdict:
    """The verdict with a length on each result that lasts."""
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
