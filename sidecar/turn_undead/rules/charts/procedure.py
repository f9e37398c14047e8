"""Turning by chart: one roll is compared with every creature, and a pool of hit dice limits the effect."""

from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

from turn_undead.rules.dice import TWO_D6
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.odds import Odds, Report, ways_of
from turn_undead.rules.options import Options
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.picks import cost
from turn_undead.rules.rule_set import Bar, RuleSet
from turn_undead.rules.verdict import (
    Cell,
    Cleric,
    Creature,
    Outcome,
    Progress,
    Result,
    Roll,
    RollsNeeded,
    SoFar,
    Verdict,
)

POOL = Roll("pool", TWO_D6)
_MARKS: dict[str, Cell] = {"D": "D", "T": "T", "-": "-"}


class Chart(NamedTuple):
    columns: list[str]
    rows: list[list[Cell]]

    @classmethod
    def read(cls, printed: str) -> "Chart":
        """A line of headings, then a line for each level from 1. The first column numbers the levels."""
        headings, *lines = (line.split()[1:] for line in printed.strip().splitlines())
        return cls(headings, [[_MARKS.get(cell) or int(cell) for cell in line] for line in lines])

    def cell(self, level: int, column: int) -> Cell:
        """Columns count from 0. Levels past the last row use that row."""
        return self.rows[min(level, len(self.rows)) - 1][column]


def beats(total: int, cell: Cell | None) -> bool:
    return total >= cell if isinstance(cell, int) else cell in ("T", "D")


class ChartRules(RuleSet):
    turning = Roll("turning", TWO_D6)

    @abstractmethod
    def cell(self, level: int, creature: Creature) -> Cell | None:
        """None where the chart is silent."""

    def reach(self, level: int, total: int) -> str | None:
        """The most hit dice that this total beats, where players are told of it."""
        return None

    def pool_order(self, creature: Creature) -> tuple[int, ...]:
        return creature.hit_dice.number, creature.hit_dice.has_own_column

    def pool_limits_turning(self, options: Options) -> bool:
        return True

    def pool(self, cleric: Cleric) -> Roll:
        return POOL

    def bar(self, cleric: Cleric, creature: Creature, resisted_before: bool) -> Bar | None:
        return (
            "already_fleeing"
            if creature.fleeing and self.cell(cleric.level, creature) != "D"
            else None
        )

    def resolve(
        self, cleric: Cleric, creatures: Sequence[Creature], answers: SoFar, options: Options
    ) -> Progress:
        # Both are always rolled, so that the dice give nothing away.
        if missing := answers.missing(self.turning, POOL):
            return RollsNeeded(missing)
        roll, pool = answers[self.turning], answers[POOL]
        total, limits_turning = roll + cleric.bonus, self.pool_limits_turning(options)

        cells = {creature.id: self.cell(cleric.level, creature) for creature in creatures}
        beaten = {id for id, cell in cells.items() if beats(total, cell)}
        charged = [
            each
            for each in creatures
            if each.id in beaten and (limits_turning or cells[each.id] == "D")
        ]
        reached = spend(pool, sorted(charged, key=self.pool_order))
        reached_ids = {creature.id for creature in reached}

        def outcome(id: str) -> Outcome:
            if id in reached_ids:
                return "destroyed" if cells[id] == "D" else "turned"
            if id not in beaten:
                return "unaffected"
            return "untargeted" if limits_turning else "turned"

        return Verdict(
            [
                Result(each, outcome(each.id), needed=cells[each.id] or "off_chart")
                for each in creatures
            ],
            pool,
            unspent=max(pool - cost(reached), 0),
            roll=roll,
            total=total if cleric.bonus else None,
            reach=self.reach(cleric.level, total),
        )

    def distinct_totals(
        self, cleric: Cleric, creatures: Sequence[Creature], roll: Roll
    ) -> dict[int, int]:
        """The totals of a roll that can lead to different outcomes, each with the ways that it stands for."""
        if roll != self.turning:
            return ways_of(roll.dice)
        cells = {self.cell(cleric.level, creature) for creature in creatures}
        return grouped(
            ways_of(roll.dice),
            lambda total: sum(beats(total + cleric.bonus, cell) for cell in cells),
        )

    def odds(
        self,
        cleric: Cleric,
        creatures: Sequence[Creature],
        options: Options,
        pool: int | None,
        report: Report,
    ) -> Odds:
        """Plays `resolve` through for every way that the dice can fall."""
        each: dict[str, dict[Outcome, Fraction]] = {
            creature.id: defaultdict(Fraction) for creature in creatures
        }
        counts: dict[Outcome, dict[int, Fraction]] = {
            "destroyed": defaultdict(Fraction),
            "turned": defaultdict(Fraction),
        }
        endings: dict[tuple[Outcome, ...], Fraction] = defaultdict(Fraction)
        unplayed = [({} if pool is None else {POOL.key: pool}, Fraction(1))]
        played = Fraction(0)
        while unplayed:
            rolled, chance = unplayed.pop()
            progress = self.resolve(cleric, creatures, SoFar(rolled), options)
            if isinstance(progress, Verdict):
                endings[tuple(result.outcome for result in progress.results)] += chance
                played += chance
                report(float(played))
            elif isinstance(progress, RollsNeeded):
                dice = {
                    roll.key: self.distinct_totals(cleric, creatures, roll)
                    for roll in progress.rolls
                }
                every = prod(sum(ways.values()) for ways in dice.values())
                for totals in product(*dice.values()):
                    ways = prod(
                        die[total] for die, total in zip(dice.values(), totals, strict=True)
                    )
                    unplayed.append(
                        (rolled | dict(zip(dice, totals, strict=True)), chance * ways / every)
                    )

        for outcomes, chance in endings.items():
            for creature, outcome in zip(creatures, outcomes, strict=True):
                each[creature.id][outcome] += chance
            for outcome, count in counts.items():
                count[outcomes.count(outcome)] += chance
        return Odds(
            dict(each), {outcome: dict(sorted(count.items())) for outcome, count in counts.items()}
        )

    def as_seen(self, verdict: Verdict, is_public: Callable[[Result], bool]) -> Verdict:
        # What is left of the pool, and who was beaten but not reached, would both hint at hit dice.
        results = [
            each._replace(outcome="unaffected") if each.outcome == "untargeted" else each
            for each in filter(is_public, verdict.results)
        ]
        return verdict._replace(results=results, unspent=None, total=None)

    def explain(self, cleric: Cleric, result: Result) -> list[Text]:
        details = [*super().explain(cleric, result), self.explain_cell(result)]
        spared = result.needed == "D" and result.outcome == "turned" and result.damage is None
        if spared or result.outcome == "untargeted":
            details.append(say("Detail.pool_ran_out"))
        return details

    def explain_cell(self, result: Result) -> Text:
        if isinstance(result.needed, int):
            return say("Needed.roll", roll=result.needed)
        return say("Needed.never" if result.needed == "-" else f"Needed.{result.needed}")


def spend(pool: int, queue: Sequence[Creature]) -> list[Creature]:
    """Up to the first that does not fit. The first of all is reached whatever the pool."""
    reached: list[Creature] = []
    for creature in queue:
        pool -= creature.hit_dice.number
        if pool < 0 and reached:
            break
        reached.append(creature)
    return reached


def grouped(ways: dict[int, int], effect: Callable[[int], object]) -> dict[int, int]:
    """One total to stand for all that have the same effect."""
    first: dict[object, int] = {}
    together: Counter[int] = Counter()
    for total, count in ways.items():
        together[first.setdefault(effect(total), total)] += count
    return together


def strongest_beaten(rules: ChartRules, level: int, total: int, columns: Sequence[HitDice]) -> str:
    beaten = (dice for dice in columns if beats(total, rules.cell(level, Creature("", dice))))
    return str(max(beaten, default=0))
