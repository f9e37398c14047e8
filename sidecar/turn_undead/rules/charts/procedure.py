"""Turning by chart: one roll is compared with every creature, and an amount limits the effect."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby, product
from typing import NamedTuple

from turn_undead.rules.charts import columns
from turn_undead.rules.charts.chart import Chart, Mark
from turn_undead.rules.dice import Dice
from turn_undead.rules.effects import FlightRule, Span
from turn_undead.rules.evil import Dispel, Rebuke
from turn_undead.rules.facts import Facts, Trait
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.odds import Budget, OddsQuery, grouped, ways_of
from turn_undead.rules.options import Options
from turn_undead.rules.outcomes import Outcome
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.powers import Area, Bar, Figures, Power, without_hints_at_hit_dice
from turn_undead.rules.rule_set import RuleSet
from turn_undead.rules.scenarios import Group, Outcomes, Scenario, certain
from turn_undead.rules.verdict import (
    Cell,
    Cleric,
    Creature,
    Placement,
    Progress,
    Result,
    Roll,
    RollsNeeded,
    SoFar,
    Verdict,
)

OFF_CHART = "off_chart"
OTHER_COLUMN = "other_column"
"""The remark on a creature that took no part, on a chart that takes one column at a time."""
NOTHING = Dice.fixed(0)


class BeatenColumn(NamedTuple):
    """The creatures of one column that the roll has beaten, in the order of reaching them."""

    number: int
    mark: Mark
    creatures: list[Creature]
    is_limited: bool
    """Only those that an amount reaches are affected. Otherwise the rest are turned."""

    @property
    def is_paid_for(self) -> bool:
        """Whether an amount is spent on these creatures."""
        return self.is_limited or self.mark.does == "destroys"

    @property
    def extra(self) -> Roll:
        """How many more are turned, after the amount has run out."""
        return Roll("extras", self.mark.extra or NOTHING, str(self.number))

    def outcomes(self, reached: int, extra: int) -> Outcomes:
        """What becomes of each creature, when the amount has reached so many of them."""
        success: Outcome = "destroyed" if self.mark.does == "destroys" else "turned"
        rest = len(self.creatures) - reached
        turned = min(max(extra, 0), rest) if self.is_limited else rest
        outcomes: list[Outcome] = [success] * reached
        outcomes += ["turned"] * turned
        outcomes += ["untargeted"] * (rest - turned)
        return tuple(outcomes)


class ChartTurning(Power):
    creature_facts: tuple[str, ...] = (*Power.creature_facts, "column")

    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.area = Area(chart.range)
        self.flight = FlightRule(
            ends_on_damage=chart.damage_ends_it, round_seconds=chart.round_seconds
        )
        self._turning = Roll("turning", chart.roll, public=True)

    # Who takes part.

    def class_level(self, facts: Facts) -> int | None:
        if not facts.turns_as_a_paladin:
            return facts.level
        lag = self.chart.paladin_levels_lower
        as_a_paladin = 0 if lag is None else facts.paladin_levels - lag
        return max(facts.cleric_levels, as_a_paladin, 0) or None

    def can_affect(self, facts: Facts) -> bool | None:
        return columns.can_be_turned(facts)

    def helping_traits(self, facts: Facts, options: Options, near_leader: bool) -> list[Trait]:
        """A chart has no save for Turn Resistance to help, and `explain` tells the GM so."""
        return ["turn_resistance"] if "turn_resistance" in facts.traits else []

    def column_names(self) -> list[str]:
        return [column.name for column in self.chart.grid.columns]

    def place(self, facts: Facts) -> Placement | str:
        """A creature's column, or the name of the fact that is needed to find it."""
        return columns.place(self.chart.grid.columns, facts)

    def missing(self, cleric: Cleric, facts: Facts) -> list[str]:
        placed = self.place(facts)
        unplaced = [placed] if isinstance(placed, str) else []
        uncounted = [] if self.chart.counts_creatures else super().missing(cleric, facts)
        return list(dict.fromkeys(uncounted + unplaced))

    def creature(
        self, id: str, facts: Facts, options: Options, near_leader: bool = False
    ) -> Creature:
        placed = self.place(facts)
        creature = super().creature(id, facts, options)
        return creature if isinstance(placed, str) else creature._replace(placement=placed)

    def column_of(self, creature: Creature) -> int | None:
        in_the_chart = self.chart.grid.columns
        placed = creature.placement or columns.by_hit_dice(in_the_chart, creature.hit_dice)
        return placed.column if placed else None

    def cell(self, level: int, creature: Creature) -> Cell | None:
        """What the chart says of this level and creature. None is past the chart's end."""
        column = self.column_of(creature)
        return None if column is None else self.chart.grid.cell(level, column)

    def bar(self, cleric: Cleric, creature: Creature, tried_before: bool) -> Bar | None:
        if tried_before and self.chart.again != "always":
            return "tried_before"
        is_skipped = creature.fleeing and not self._destroys(self.cell(cleric.level, creature))
        return "already_fleeing" if is_skipped else None

    def bars_another_try(self, result: Result) -> bool:
        if self.chart.again == "until it fails":
            return result.outcome == "unaffected"
        return self.chart.again == "never" and result.remark != OTHER_COLUMN

    def ends_all_tries(self, verdict: Verdict) -> bool:
        return self.chart.failure_ends_all and verdict.beats_nobody

    # What happens.

    def order(self, creature: Creature) -> tuple[int, ...]:
        # One that is off the chart must not come between two of one column.
        column = self.column_of(creature)
        return -1 if column is None else column, creature.hit_dice.number

    def pool_limits_turning(self, options: Options) -> bool:
        return True

    def pool(self, cleric: Cleric) -> Roll | None:
        return None if self.chart.each_column else self._amount_for_all([])

    def span(self, options: Options) -> Span | None:
        return self.chart.lasts

    def decide(
        self, cleric: Cleric, creatures: Sequence[Creature], so_far: SoFar, options: Options
    ) -> Progress:
        # An amount that is the same for every column is rolled at once, and gives nothing away.
        opening = [] if self.chart.amounts_vary else [self._amount_for_all([])]
        if missing := so_far.missing(self._turning, *opening):
            return RollsNeeded(missing)
        total = self._total(cleric, so_far[self._turning])
        beaten = self._beaten(cleric, creatures, total, options)
        amounts = self._amounts(beaten)
        extras = [column.extra for column in beaten]
        if missing := so_far.missing(*amounts, *extras):
            return RollsNeeded(missing)

        outcomes: dict[str, Outcome] = {}
        for amount, spent_on in amounts.items():
            reached, unspent = self._spend(so_far[amount], spent_on)
            for column, number in zip(spent_on, reached, strict=True):
                ids = (creature.id for creature in column.creatures)
                outcomes |= zip(ids, column.outcomes(number, so_far[column.extra]), strict=True)
        verdict = Verdict(
            self._results(cleric, creatures, outcomes),
            roll=so_far[self._turning],
            total=total if cleric.bonus else None,
            reach=self._strongest_beaten(cleric.level, total),
            extras=tuple(so_far[roll] for roll in extras if roll.dice != NOTHING),
        )
        rolled = tuple(so_far[amount] for amount in amounts)
        if self.chart.each_column:
            return verdict._replace(pools=rolled)
        return verdict._replace(pool=rolled[0], unspent=unspent)

    def _total(self, cleric: Cleric, roll: int) -> int:
        return roll - cleric.bonus if self.chart.roll_under else roll + cleric.bonus

    def _destroys(self, cell: Cell | None) -> bool:
        return self.chart.mark(cell).does == "destroys"

    def _beats(self, total: int, cell: Cell | None) -> bool:
        if isinstance(cell, int):
            return total <= cell if self.chart.roll_under else total >= cell
        return self.chart.mark(cell).does != "nothing"

    def _taking_part(self, creatures: Sequence[Creature]) -> Sequence[Creature]:
        """All the creatures, or with `one_column` only those of the first column that has any."""
        if not self.chart.one_column:
            return creatures
        occupied = {self.column_of(creature) for creature in creatures}
        first = min((column for column in occupied if column is not None), default=None)
        return [creature for creature in creatures if self.column_of(creature) == first]

    def _beaten(
        self, cleric: Cleric, creatures: Sequence[Creature], total: int, options: Options
    ) -> list[BeatenColumn]:
        def position(creature: Creature) -> tuple[int | None, Cell | None]:
            return self.column_of(creature), self.cell(cleric.level, creature)

        in_order = sorted(self._taking_part(creatures), key=self.order)
        is_limited = self.pool_limits_turning(options)
        return [
            BeatenColumn(column, self.chart.mark(cell), list(alike), is_limited)
            for (column, cell), alike in groupby(in_order, position)
            if column is not None and self._beats(total, cell)
        ]

    def _amount_for_all(self, beaten: Sequence[BeatenColumn]) -> Roll:
        dice = beaten[0].mark.affects if beaten else None
        return Roll("pool", dice or self.chart.affects, public=not self.chart.amounts_vary)

    def _amount_for(self, column: BeatenColumn) -> Roll:
        own = self.chart.column_amounts.get(column.number) or column.mark.affects
        return Roll("pools", own or self.chart.affects, str(column.number))

    def _amounts(self, beaten: list[BeatenColumn]) -> dict[Roll, list[BeatenColumn]]:
        """Each roll for how many are affected, and the columns on which it is spent."""
        if self.chart.each_column:
            return {self._amount_for(column): [column] for column in beaten}
        return {self._amount_for_all(beaten): beaten}

    def _spend(self, amount: int, beaten: Sequence[BeatenColumn]) -> tuple[list[int], int]:
        """Spend an amount on the creatures in order, and stop at the first that it cannot pay for.

        The first creature is always reached. Gives how many of each column were, and what is left.
        """
        reached = [0] * len(beaten)
        for index, column in enumerate(beaten):
            for creature in column.creatures if column.is_paid_for else ():
                price = 1 if self.chart.counts_creatures else creature.hit_dice.number
                if price > amount and any(reached):
                    return reached, max(amount, 0)
                amount -= price
                reached[index] += 1
        return reached, max(amount, 0)

    def _results(
        self, cleric: Cleric, creatures: Sequence[Creature], beaten: dict[str, Outcome]
    ) -> list[Result]:
        """A result for every creature. `beaten` has the outcomes, in the order reached."""
        ranks = {id: rank for rank, id in enumerate(beaten)}
        taking_part = {creature.id for creature in self._taking_part(creatures)}
        results = []
        for creature in creatures:
            if creature.id not in taking_part:
                results.append(Result(creature, "untargeted", remark=OTHER_COLUMN))
                continue
            cell = self.cell(cleric.level, creature)
            outcome = beaten.get(creature.id, "unaffected")
            was_spared = outcome == "untargeted" or (outcome == "turned" and self._destroys(cell))
            remark = "pool_ran_out" if was_spared else None
            needed = OFF_CHART if cell is None else cell
            rank = ranks.get(creature.id, 0)
            results.append(Result(creature, outcome, needed=needed, rank=rank, remark=remark))
        return results

    # The odds.

    def scenarios(self, query: OddsQuery) -> Iterable[Scenario]:
        """One for each set of columns that the roll can beat, and each reach of a shared amount."""
        cleric, creatures, options, pool, budget = query
        cells = {self.cell(cleric.level, creature) for creature in creatures}

        def cells_beaten(roll: int) -> int:
            return sum(self._beats(self._total(cleric, roll), cell) for cell in cells)

        rolls = grouped(ways_of(self.chart.roll), cells_beaten)
        for roll, ways in rolls.items():
            budget.spend(20 * len(creatures))
            beaten = self._beaten(cleric, creatures, self._total(cleric, roll), options)
            ids = {creature.id for column in beaten for creature in column.creatures}
            unbeaten = [each for each in self._taking_part(creatures) if each.id not in ids]
            unaffected = certain(unbeaten, ("unaffected" for _ in unbeaten))
            for chance, groups in self._groups_by_amount(beaten, pool, budget):
                yield Scenario(chance * Fraction(ways, rolls.total()), [*groups, unaffected])

    def _groups_by_amount(
        self, beaten: list[BeatenColumn], pool: int | None, budget: Budget
    ) -> Iterator[tuple[Fraction, list[Group]]]:
        """Each way that a shared amount can fall: its chance, and a group for each column."""
        if self.chart.each_column:
            # Each column rolls its own amount, so one scenario holds them all.
            groups = []
            for column in beaten:
                reaches = self._reaches(ways_of(self._amount_for(column).dice), [column], budget)
                numbers = {reached: ways for (reached,), ways in reaches.items()}
                groups.append(_group(column, numbers, budget))
            yield Fraction(1), groups
            return
        totals = ways_of(self._amount_for_all(beaten).dice) if pool is None else {pool: 1}
        reaches = self._reaches(totals, beaten, budget)
        for reach, ways in reaches.items():
            pairs = zip(beaten, reach, strict=True)
            groups = [_group(column, {reached: 1}, budget) for column, reached in pairs]
            yield Fraction(ways, reaches.total()), groups

    def _reaches(
        self, totals: Mapping[int, int], beaten: Sequence[BeatenColumn], budget: Budget
    ) -> Counter[tuple[int, ...]]:
        """In how many ways an amount with these totals reaches so many of each column."""
        size = sum(len(column.creatures) for column in beaten)
        budget.spend(sum(10 + len(beaten) + min(abs(total), size) for total in totals))
        reaches: Counter[tuple[int, ...]] = Counter()
        for total, ways in totals.items():
            reached, _ = self._spend(total, beaten)
            reaches[tuple(reached)] += ways
        return reaches

    # What is said of it.

    def strengths(self, level: int) -> list[HitDice]:
        """The most hit dice in each column, for a chart that goes by nothing else."""
        every = self.chart.grid.columns
        most = [HitDice(each.most, each.starred) for each in every if each.most and not each.names]
        return most if len(most) == len(every) else []

    def _strongest_beaten(self, level: int, total: int) -> str | None:
        strengths = self.strengths(level)
        beaten = [
            dice for dice in strengths if self._beats(total, self.cell(level, Creature("", dice)))
        ]
        return str(max(beaten, default=0)) if strengths else None

    def as_seen(self, verdict: Verdict, is_public: Callable[[Result], bool]) -> Verdict:
        seen = without_hints_at_hit_dice(super().as_seen(verdict, is_public))
        pool = None if self.chart.amounts_vary else seen.pool
        return seen._replace(pool=pool, pools=(), extras=())

    def added(self, verdict: Verdict) -> int:
        return -super().added(verdict) if self.chart.roll_under else super().added(verdict)

    def figures(self, verdict: Verdict) -> Figures:
        figures = super().figures(verdict)
        if self.chart.counts_creatures:
            figures |= {"pool": None, "unspent": None, "creatures": verdict.pool}
        figures["pools"] = ", ".join(map(str, verdict.pools)) or None
        figures["extras"] = ", ".join(map(str, verdict.extras)) or None
        return figures

    def notes(self, verdict: Verdict) -> list[Text]:
        some_stand = any(each.outcome in ("unaffected", "untargeted") for each in verdict.results)
        return ([say("Note.weakest_first")] if some_stand else []) + super().notes(verdict)

    def explain(self, cleric: Cleric, result: Result) -> list[Text]:
        creature = result.creature
        details = columns.explain(self.chart.grid.columns, creature.placement)
        details += super().explain(cleric, result)
        if result.needed is not None:
            details.append(self.explain_cell(result))
        idle = [say("Detail.idle_trait", trait=say(f"Trait.{each}")) for each in creature.traits]
        return [*details, *idle]

    def needed(self, cleric: Cleric, creature: Creature) -> Text:
        return self._cell_in_words(self.cell(cleric.level, creature))

    def explain_cell(self, result: Result) -> Text:
        return self._cell_in_words(result.needed)

    def _cell_in_words(self, cell: Cell | None) -> Text:
        match cell:
            case int(roll):
                return say("Needed.under" if self.chart.roll_under else "Needed.roll", roll=roll)
            case None | "off_chart":
                return say("Needed.off_chart")
            case _ if self.chart.mark(cell).does == "nothing":
                return say("Needed.never")
        return say("Needed.mark", mark=str(cell))


def _group(column: BeatenColumn, reached: Mapping[int, int], budget: Budget) -> Group:
    """A column's outcomes, given the ways for the amount to reach so many of it."""
    size = len(column.creatures)
    extras = ways_of(column.extra.dice)
    budget.spend(30 + 2 * len(extras))
    extras = grouped(extras, lambda extra: min(extra, size))
    budget.spend(len(reached) * len(extras) * (size + 10))
    ways_by_outcomes: Counter[Outcomes] = Counter()
    for (number, ways), (extra, extra_ways) in product(reached.items(), extras.items()):
        ways_by_outcomes[column.outcomes(number, extra)] += ways * extra_ways
    return Group(column.creatures, ways_by_outcomes)


class ChartRebuke(Rebuke, ChartTurning):
    def __init__(self, chart: Chart) -> None:
        super().__init__(chart)
        if chart.evil_commands:
            self.commands_on = ("destroyed", "turned")


class ChartDispel(Dispel, ChartTurning):
    pass


def chart_rules(name: str, chart: Chart) -> RuleSet:
    powers = (ChartTurning(chart), ChartRebuke(chart), ChartDispel(chart))
    counted = "creatures" if chart.counts_creatures else "hit_dice"
    about = say(f"About.chart_{counted}", roll=str(chart.roll), amount=str(chart.affects))
    return RuleSet(name, powers, own_title=chart.name, own_about=about, notes=tuple(chart.notes))
