"""The `save` rules: a pool of hit dice buys targets, and each target saves."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import accumulate
from math import lcm

from turn_undead.rules.dice import Dice, Save
from turn_undead.rules.effects import Span
from turn_undead.rules.evil import Dispel, Rebuke
from turn_undead.rules.facts import Facts
from turn_undead.rules.odds import (
    Odds,
    OddsQuery,
    counts_in_a_queue,
    pay_for_saves,
    save_chances,
    ways_by,
    ways_of,
)
from turn_undead.rules.options import Options
from turn_undead.rules.outcomes import Outcome
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.picks import cost, most_creatures
from turn_undead.rules.powers import Area, Bar
from turn_undead.rules.rule_set import RuleSet
from turn_undead.rules.saves import Saves, difficulty, explain_save, make_saves
from turn_undead.rules.scenarios import Group, Scenario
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

MINUTES = Dice(6, 6)
DESTROYING_MARGIN = 10


def judge(dc: int, creature: Creature, total: int) -> Outcome:
    if total >= dc:
        return "resisted"
    return "destroyed" if total <= dc - DESTROYING_MARGIN else "turned"


def chances_against(dc: int) -> Callable[[Creature], Chances]:
    @cache
    def of_save(save: Save) -> Chances:
        return save_chances(Creature("", save=save), partial(judge, dc))

    return lambda creature: of_save(creature.save)


class PoolAndSaves(Saves):
    area = Area(choice="pick")
    needs_a_symbol = True

    def base_dc(self, facts: Facts) -> int | None:
        return difficulty(facts, "wisdom")

    def bar(self, cleric: Cleric, creature: Creature, tried_before: bool) -> Bar | None:
        return "resisted_before" if tried_before else None

    def bars_another_try(self, result: Result) -> bool:
        return result.outcome == "resisted"

    def pick_with(
        self, latecomer: Creature, creatures: Sequence[Creature], so_far: SoFar
    ) -> list[str]:
        """The latecomer is a target if what is left of the pool pays for it."""
        pick = super().pick_with(latecomer, creatures, so_far)
        spent = cost(creature for creature in creatures if creature.id in pick)
        fits = spent + latecomer.hit_dice.number <= so_far.rolls["pool"]
        return [*pick, latecomer.id] if fits else pick

    def span(self, options: Options) -> Span:
        return Span(MINUTES, "minutes", purpose="minutes", for_each=not options.shared_duration)

    def pool(self, cleric: Cleric) -> Roll:
        return Roll("pool", Dice(2 * cleric.level, 6), public=True)

    def decide(
        self, cleric: Cleric, creatures: Sequence[Creature], so_far: SoFar, options: Options
    ) -> Progress:
        if missing := so_far.missing(self.pool(cleric)):
            return RollsNeeded(missing)
        pool = so_far[self.pool(cleric)]

        targets = _targets(creatures, so_far.pick, pool)
        if targets is None:
            return PickNeeded(pool, chances_against(cleric.dc))
        saves = make_saves(targets, so_far, partial(judge, cleric.dc))
        if not isinstance(saves, list):
            return saves

        results = {result.creature.id: result for result in saves}
        everyone = [
            results.get(creature.id) or Result(creature, "untargeted") for creature in creatures
        ]
        return Verdict(everyone, pool, unspent=pool - cost(targets), dc=cleric.dc)

    def odds(self, query: OddsQuery) -> Odds:
        queue, lengths = self._queue(query.cleric, query.creatures, query.pool)
        pay_for_saves(queue, query.budget)
        chances = list(map(chances_against(query.cleric.dc), queue))
        counts = counts_in_a_queue(chances, lengths, query.budget)
        each: dict[str, Chances] = {
            creature.id: {"untargeted": Fraction(1)} for creature in query.creatures
        }
        reaching = every = lengths.total()
        for place, (creature, own) in enumerate(zip(queue, chances, strict=True)):
            reaching -= lengths[place]
            targeted = Fraction(reaching, every)
            each[creature.id] = {outcome: targeted * own[outcome] for outcome in own} | {
                "untargeted": 1 - targeted
            }
        return Odds(each, counts)

    def scenarios(self, query: OddsQuery) -> Iterable[Scenario]:
        queue, lengths = self._queue(query.cleric, query.creatures, query.pool)
        pay_for_saves(queue, query.budget)
        chances_of = chances_against(query.cleric.dc)
        saving = {creature.id: _saving(creature, chances_of(creature)) for creature in queue}
        for length, ways in lengths.items():
            picked = {creature.id for creature in queue[:length]}
            groups = [saving[each.id] for each in query.creatures if each.id in picked]
            yield Scenario(Fraction(ways, lengths.total()), groups)

    def _queue(
        self, cleric: Cleric, creatures: Sequence[Creature], pool: int | None
    ) -> tuple[list[Creature], Counter[int]]:
        """The suggested order of targets, and in how many ways the pool buys the first n."""
        pools = ways_of(self.pool(cleric).dice) if pool is None else {pool: 1}
        queue = most_creatures(creatures, max(pools))
        prices = list(accumulate(creature.hit_dice.number for creature in queue))
        return queue, ways_by(partial(bisect_right, prices), pools)

    def as_seen(self, verdict: Verdict, is_public: Callable[[Result], bool]) -> Verdict:
        seen = super().as_seen(verdict, is_public)
        spent = cost(result.creature for result in seen.results if result.outcome != "untargeted")
        return seen._replace(unspent=(verdict.pool or 0) - spent)

    def notes(self, verdict: Verdict) -> list[Text]:
        prices = [result.creature.hit_dice.number for result in verdict.results]
        return [say("Note.pool_too_small")] if prices and min(prices) > (verdict.pool or 0) else []

    def explain(self, cleric: Cleric, result: Result) -> list[Text]:
        return super().explain(cleric, result) + explain_save(result, "Detail.save")


class SaveRebuke(Rebuke, PoolAndSaves):
    outcomes = ("commanded", "rebuked", "resisted")


class SaveDispel(Dispel, PoolAndSaves):
    outcomes = ("freed", "resisted")

    def bars_another_try(self, result: Result) -> bool:
        return False


RULES = RuleSet("save", (PoolAndSaves(), SaveRebuke(), SaveDispel()), house_rule=True)


def _saving(creature: Creature, chances: Chances) -> Group:
    every = lcm(*(chance.denominator for chance in chances.values()))
    ways: dict[tuple[Outcome, ...], int] = {
        (outcome,): int(chance * every) for outcome, chance in chances.items() if chance
    }
    return Group([creature], ways)


def _targets(
    creatures: Sequence[Creature], pick: Sequence[str] | None, pool: int
) -> list[Creature] | None:
    """The creatures picked, or None while there is no legal pick."""
    if all(creature.hit_dice.number > pool for creature in creatures):
        return []
    if pick is None:
        return None
    picked = set(pick)
    targets = [creature for creature in creatures if creature.id in picked]
    return targets if len(targets) == len(pick) and cost(targets) <= pool else None
