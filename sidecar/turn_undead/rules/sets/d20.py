"""The `d20` rules, from the d20 System Reference Document 3.5."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from turn_undead.rules.boosts import Boost, bonus_of, shown_bonus, shown_sum
from turn_undead.rules.dice import D20, TWO_D6, Bonus, Dice, Save
from turn_undead.rules.effects import FlightRule, Span
from turn_undead.rules.evil import Dispel, Rebuke
from turn_undead.rules.facts import Facts
from turn_undead.rules.odds import OddsQuery, bonus_ways, ways_by, ways_of
from turn_undead.rules.options import Options
from turn_undead.rules.outcomes import Outcome
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.powers import Area, Bar, Cost, Lack, Power, without_hints_at_hit_dice
from turn_undead.rules.rule_set import RuleSet
from turn_undead.rules.scenarios import Group, Outcomes, Scenario
from turn_undead.rules.turn_resistance import turn_resistance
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

CHECK = Roll("turning", D20, public=True)
TEN_ROUNDS = Span(Dice.fixed(10), "rounds")
PALADIN_LAG = 3


def strength(creature: Creature) -> int:
    """The hit dice that a creature counts as."""
    return max(creature.hit_dice.number + creature.turn_resistance, creature.bolstered)


def most_hit_dice(level: int, check: int) -> int:
    return level + max(-4, min((check - 10) // 3, 4))


def check_total(cleric: Cleric, d20: int) -> int:
    return d20 + cleric.casting.bonus.flat


def pool_total(cleric: Cleric, rolled: int) -> int:
    return max(rolled + cleric.level + cleric.ability_modifier + cleric.pool_bonus.flat, 0)


class D20Turning(Power):
    area = Area(60, by_nearest_spaces=True, shelter="walled_off", nearest_first=True)
    flight = FlightRule(
        "bolt", pace=2, ends_on_damage=False, ends_within_feet=10, round_seconds=6, provokes=True
    )
    costs: tuple[Cost, ...] = (Cost("turnings"),)
    boosted = (*Power.boosted, "check", "pool", "command", "power")
    cleric_facts = (*Power.cleric_facts, "charisma_modifier", "pool_bonus")
    creature_facts = (*Power.creature_facts, "turn_resistance")
    needs_a_symbol = True

    def class_level(self, facts: Facts) -> int | None:
        if not facts.turns_as_a_paladin:
            return facts.level
        return facts.cleric_levels + max(facts.paladin_levels - PALADIN_LAG, 0) or None

    def with_own_numbers(self, cleric: Cleric, facts: Facts) -> Cleric | Lack:
        charisma = facts.modifier("charisma")
        if charisma is None:
            return "charisma_modifier"
        return cleric._replace(
            ability_modifier=charisma,
            casting=Save().plus(charisma + facts.added_to("check", self.name) + cleric.bonus),
            pool_bonus=bonus_of(facts.boosts_to("pool", self.name)),
            commands_per_level=facts.added_to("command"),
        )

    def missing(self, cleric: Cleric, facts: Facts) -> list[str]:
        has_the_trait = "turn_resistance" in facts.traits
        is_unnumbered = facts.turn_resistance is None and not turn_resistance(facts)
        unread = ["turn_resistance"] if has_the_trait and is_unnumbered else []
        return super().missing(cleric, facts) + unread

    def creature(
        self, id: str, facts: Facts, options: Options, near_leader: bool = False
    ) -> Creature:
        resistance = turn_resistance(facts)
        by_the_book = bool(resistance) and facts.turn_resistance is None
        creature = super().creature(id, facts, options)
        return creature._replace(turn_resistance=resistance, resistance_by_the_book=by_the_book)

    def bar(self, cleric: Cleric, creature: Creature, tried_before: bool) -> Bar | None:
        is_skipped = creature.fleeing and self.success(cleric, creature) != "destroyed"
        return "already_fleeing" if is_skipped else None

    def pool_rolls(self, cleric: Cleric) -> list[Roll]:
        """One roll for each size of die in the pool, the d6 first."""
        numbers: Counter[int] = Counter()
        for dice in (TWO_D6, *cleric.pool_bonus.plus):
            numbers[dice.faces] += dice.number
        return [
            Roll("pool", Dice(number, faces), "" if faces == 6 else f"d{faces}", public=True)
            for faces, number in numbers.items()
        ]

    def is_within_reach(self, cleric: Cleric, check: int, creature: Creature) -> bool:
        return strength(creature) <= most_hit_dice(cleric.level, check)

    def success(self, cleric: Cleric, creature: Creature) -> Outcome:
        return "destroyed" if cleric.level >= 2 * strength(creature) else "turned"

    def decide(
        self, cleric: Cleric, creatures: Sequence[Creature], so_far: SoFar, options: Options
    ) -> Progress:
        if missing := so_far.missing(CHECK, *self.pool_rolls(cleric)):
            return RollsNeeded(missing)
        check = check_total(cleric, so_far[CHECK])
        pool = pool_total(cleric, sum(so_far[roll] for roll in self.pool_rolls(cleric)))
        outcomes, unspent = self._spend(cleric, creatures, check, pool)
        results = [
            Result(creature, outcome, remark="pool_ran_out" if outcome == "untargeted" else None)
            for creature, outcome in zip(creatures, outcomes, strict=True)
        ]
        reach = self.reach(cleric, check)
        return Verdict(
            results, pool, unspent, roll=so_far[CHECK], total=check, reach=reach, spends=True
        )

    def reach(self, cleric: Cleric, check: int) -> str | None:
        return str(max(most_hit_dice(cleric.level, check), 0))

    def _spend(
        self, cleric: Cleric, creatures: Sequence[Creature], check: int, pool: int
    ) -> tuple[Outcomes, int]:
        """The outcomes, and what is left of the pool."""
        outcomes: list[Outcome] = []
        for creature in creatures:
            if not self.is_within_reach(cleric, check, creature):
                outcomes.append("unaffected")
            elif strength(creature) > pool:
                outcomes.append("untargeted")
            else:
                pool -= strength(creature)
                outcomes.append(self.success(cleric, creature))
        return tuple(outcomes), pool

    def span(self, options: Options) -> Span:
        return TEN_ROUNDS

    def scenarios(self, query: OddsQuery) -> Iterable[Scenario]:
        cleric, creatures, _, pool, budget = query
        dice = Bonus(plus=tuple(roll.dice for roll in self.pool_rolls(cleric)))
        pools = bonus_ways(dice) if pool is None else {pool: 1}
        budget.spend(3 * len(CHECK.dice.totals) * len(pools) * len(creatures))

        def outcomes(d20: int, rolled: int) -> Outcomes:
            check = check_total(cleric, d20)
            return self._spend(cleric, creatures, check, pool_total(cleric, rolled))[0]

        return [Scenario(Fraction(1), [Group(creatures, ways_by(outcomes, ways_of(D20), pools))])]

    def as_seen(self, verdict: Verdict, is_public: Callable[[Result], bool]) -> Verdict:
        return without_hints_at_hit_dice(super().as_seen(verdict, is_public))

    def notes(self, verdict: Verdict) -> list[Text]:
        some_stand = any(result.outcome == "unaffected" for result in verdict.results)
        return [say("Note.nearest_first")] if some_stand and verdict.pool is not None else []

    def sums(self, facts: Facts, cleric: Cleric) -> list[Text]:
        sums = super().sums(facts, cleric)
        if boosts := facts.boosts_to("check", self.name):
            charisma = Boost("check", cleric.ability_modifier, say("Part.charisma"))
            given = facts.boosts_to("roll")
            place = Boost("roll", cleric.bonus - facts.added_to("roll"), say("Part.place"))
            total = str(cleric.casting.bonus)
            sums.append(shown_sum("check", total, [charisma, *boosts, *given, place]))
        if (boosts := facts.boosts_to("pool", self.name)) and self.pool_rolls(cleric):
            sums.append(shown_sum("pool", shown_bonus(cleric.pool_bonus), boosts))
        return sums

    def explain(self, cleric: Cleric, result: Result) -> list[Text]:
        creature = result.creature
        details = super().explain(cleric, result)
        if creature.turn_resistance:
            key = "resistance_by_the_book" if creature.resistance_by_the_book else "resistance"
            details.append(say(f"Detail.{key}", hit_dice=creature.turn_resistance))
        if creature.bolstered:
            details.append(say("Detail.bolstered", hit_dice=creature.bolstered))
        return details

    def needed(self, cleric: Cleric, creature: Creature) -> Text:
        checks = [check_total(cleric, d20) for d20 in CHECK.dice.totals]
        enough = [check for check in checks if self.is_within_reach(cleric, check, creature)]
        if enough == checks:
            return say("Needed.any")
        return say("Needed.roll", roll=enough[0]) if enough else say("Needed.never")


class GreaterTurning(D20Turning):
    """The Sun domain's power: all who would be turned are destroyed."""

    name = "greater"
    costs = (*D20Turning.costs, Cost("greater_turning", is_daily=True))

    def is_known_to(self, facts: Facts) -> bool:
        return facts.grants(self.name) and super().is_known_to(facts)

    def success(self, cleric: Cleric, creature: Creature) -> Outcome:
        return "destroyed"


class D20Rebuke(Rebuke, D20Turning):
    def command_limit(self, cleric: Cleric) -> int:
        return cleric.level * (cleric.commands_per_level or 1)

    def sums(self, facts: Facts, cleric: Cleric) -> list[Text]:
        sources = [boost.source for boost in facts.boosts_to("command")]
        limit = say("Sum.command", total=self.command_limit(cleric), parts=sources)
        return super().sums(facts, cleric) + ([limit] if sources else [])


class D20Dispel(Dispel, D20Turning):
    """To dispel, the check is set against the one that turned the creature."""

    def is_within_reach(self, cleric: Cleric, check: int, creature: Creature) -> bool:
        return creature.turned_by is None or check >= creature.turned_by

    def reach(self, cleric: Cleric, check: int) -> None:
        return None

    def explain(self, cleric: Cleric, result: Result) -> list[Text]:
        check = result.creature.turned_by
        needed = [] if check is None else [say("Needed.roll", roll=check)]
        return [*super().explain(cleric, result), *needed]


class Bolster(D20Turning):
    name = "bolster"
    evil = True
    area = D20Turning.area._replace(includes_the_cleric=True)
    outcomes = ("bolstered", "unaffected")

    def pool_rolls(self, cleric: Cleric) -> list[Roll]:
        return []

    def counts_as_fleeing(self, presence: object) -> bool:
        return False

    def is_within_reach(self, cleric: Cleric, check: int, creature: Creature) -> bool:
        return strength(creature) < most_hit_dice(cleric.level, check)

    def _spend(
        self, cleric: Cleric, creatures: Sequence[Creature], check: int, pool: int
    ) -> tuple[Outcomes, int]:
        gains = (self.is_within_reach(cleric, check, creature) for creature in creatures)
        return tuple("bolstered" if it_gains else "unaffected" for it_gains in gains), pool

    def resolve(
        self, cleric: Cleric, creatures: Sequence[Creature], so_far: SoFar, options: Options
    ) -> Progress:
        progress = super().resolve(cleric, creatures, so_far, options)
        if not isinstance(progress, Verdict):
            return progress
        most = most_hit_dice(cleric.level, check_total(cleric, so_far[CHECK]))
        results = [result._replace(counts_as=most) for result in progress.results]
        return progress._replace(results=results, pool=None, unspent=None)


RULES = RuleSet(
    "d20",
    (D20Turning(), GreaterTurning(), D20Rebuke(), D20Dispel(), Bolster()),
    follows_alignment=True,
)
