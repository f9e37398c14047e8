"""The `basic-fantasy` rules, from the 4th edition of Chris Gonnerman's game."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial

from turn_undead.rules.charts.chart import Chart
from turn_undead.rules.charts.grid import read_grid
from turn_undead.rules.charts.procedure import ChartTurning
from turn_undead.rules.dice import D20, TWO_D6, Dice
from turn_undead.rules.effects import MINUTES_A_TURN, FlightRule, Span
from turn_undead.rules.evil import Dispel, Rebuke
from turn_undead.rules.facts import Facts
from turn_undead.rules.odds import Budget, OddsQuery, grouped, ways_by, ways_of
from turn_undead.rules.options import Options
from turn_undead.rules.outcomes import Outcome
from turn_undead.rules.phrases import Text, say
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

GRID = """
level skeleton/1 zombie/2 ghoul/ghast/3 wight/4 wraith/5 mummy/6 spectre/7 vampire/8 ghost/9+
1     13         17       19            -       -        -       -         -         -
2     11         15       18            20      -        -       -         -         -
3     9          13       17            19      -        -       -         -         -
4     7          11       15            18      20       -       -         -         -
5     5          9        13            17      19       -       -         -         -
6     3          7        11            15      18       20      -         -         -
7     2          5        9             13      17       19      -         -         -
8     T          3        7             11      15       18      20        -         -
9     T          2        5             9       13       17      19        -         -
10    T          T        3             7       11       15      18        20        -
11    D          T        2             5       9        13      17        19        -
12    D          T        T             3       7        11      15        18        20
13    D          D        T             2       5        9       13        17        19
14    D          D        T             T       3        7       11        15        18
15    D          D        D             T       2        5       9         13        17
16    D          D        D             T       T        3       7         11        15
17    D          D        D             D       T        2       5         9         13
18    D          D        D             D       T        T       3         7         11
19    D          D        D             D       D        T       2         5         9
20+   D          D        D             D       D        T       T         3         7
"""
LASTS = Span(Dice(2, 4), "turns", purpose="turns")


def damage_roll(cleric: Cleric) -> Roll:
    return Roll("damage", Dice(cleric.level, 8))


class BasicFantasyChart(ChartTurning):
    """What turning shares with the evil powers, which do no damage."""

    def __init__(self) -> None:
        super().__init__(Chart("Basic Fantasy", D20, TWO_D6, read_grid(GRID), lasts=LASTS))
        self.flight = FlightRule("run", pace=2)

    def order(self, creature: Creature) -> tuple[int, ...]:
        return *super().order(creature), creature.kind == "ghast"

    def rest_minutes(self, verdict: Verdict) -> int:
        return MINUTES_A_TURN if verdict.has_a_failure else 0

    def notes(self, verdict: Verdict) -> list[Text]:
        minutes = self.rest_minutes(verdict)
        return super().notes(verdict) + ([say("Note.rest", minutes=minutes)] if minutes else [])


def _outcome(creature: Creature, on_the_chart: Outcome, damage: int) -> Outcome:
    """On this chart a D is damage, and a creature that survives it is turned."""
    survives = on_the_chart == "destroyed" and damage < creature.hit_points
    return "turned" if survives else on_the_chart


class BasicFantasy(BasicFantasyChart):
    def missing(self, cleric: Cleric, facts: Facts) -> list[str]:
        if missing := super().missing(cleric, facts):
            return missing
        is_damaged = self.cell(cleric.level, self.creature("", facts, Options())) == "D"
        return ["hit_points"] if is_damaged and facts.hit_points is None else []

    def decide(
        self, cleric: Cleric, creatures: Sequence[Creature], so_far: SoFar, options: Options
    ) -> Progress:
        verdict = super().decide(cleric, creatures, so_far, options)
        if not isinstance(verdict, Verdict):
            return verdict
        if all(result.outcome != "destroyed" for result in verdict.results):
            return verdict
        if missing := so_far.missing(damage_roll(cleric)):
            return RollsNeeded(missing)
        damage = so_far[damage_roll(cleric)]
        results = []
        for result in verdict.results:
            if result.outcome == "destroyed":
                outcome = _outcome(result.creature, result.outcome, damage)
                result = result._replace(outcome=outcome, damage=damage)
            results.append(result)
        return verdict._replace(results=results, damage=damage)

    def scenarios(self, query: OddsQuery) -> Iterator[Scenario]:
        damages = ways_of(damage_roll(query.cleric).dice)
        for scenario in super().scenarios(query):
            yield from _by_damage(scenario, damages, query.budget)

    def as_seen(self, verdict: Verdict, is_public: Callable[[Result], bool]) -> Verdict:
        seen = super().as_seen(verdict, is_public)
        is_seen_to_hurt = any(result.damage for result in seen.results)
        return seen if is_seen_to_hurt else seen._replace(damage=None)

    def explain_cell(self, result: Result) -> Text:
        is_damaged = result.damage is not None
        return say("Needed.damaged") if is_damaged else super().explain_cell(result)


class BasicFantasyRebuke(Rebuke, BasicFantasyChart):
    pass


class BasicFantasyDispel(Dispel, BasicFantasyChart):
    pass


RULES = RuleSet("basic-fantasy", (BasicFantasy(), BasicFantasyRebuke(), BasicFantasyDispel()))


def _by_damage(
    scenario: Scenario, damages: Mapping[int, int], budget: Budget
) -> Iterator[Scenario]:
    """A scenario, split by how many of the creatures that it damages are destroyed."""
    hit_points = sorted(
        creature.hit_points
        for group in scenario.groups
        for outcomes in group.ways
        for creature, outcome in zip(group.creatures, outcomes, strict=True)
        if outcome == "destroyed"
    )
    budget.spend(3 * len(damages))
    distinct = grouped(damages, lambda damage: bisect_right(hit_points, damage))
    for damage, ways in distinct.items():
        groups = [_after_damage(group, damage) for group in scenario.groups]
        yield Scenario(scenario.chance * Fraction(ways, distinct.total()), groups)


def _after_damage(group: Group, damage: int) -> Group:
    def after(outcomes: Outcomes) -> Outcomes:
        return tuple(map(partial(_outcome, damage=damage), group.creatures, outcomes))

    return Group(group.creatures, ways_by(after, group.ways))
