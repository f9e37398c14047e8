"""The `basic-fantasy` rules. The chart is from Basic Fantasy Role-Playing Game, 4th edition, by Chris Gonnerman."""

from collections.abc import Sequence

from turn_undead.rules.charts.procedure import POOL, Chart, ChartRules, grouped, spend
from turn_undead.rules.dice import D20, Dice
from turn_undead.rules.effects import FlightRule
from turn_undead.rules.facts import Facts
from turn_undead.rules.odds import ways_of
from turn_undead.rules.options import Options
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.verdict import (
    Cell,
    Cleric,
    Creature,
    Progress,
    Result,
    Roll,
    RollsNeeded,
    SoFar,
    Verdict,
)

CHART = Chart.read("""
    level  skeleton zombie ghoul wight wraith mummy spectre vampire ghost
    1      13       17     19    -     -      -     -       -       -
    2      11       15     18    20    -      -     -       -       -
    3      9        13     17    19    -      -     -       -       -
    4      7        11     15    18    20     -     -       -       -
    5      5        9      13    17    19     -     -       -       -
    6      3        7      11    15    18     20    -       -       -
    7      2        5      9     13    17     19    -       -       -
    8      T        3      7     11    15     18    20      -       -
    9      T        2      5     9     13     17    19      -       -
    10     T        T      3     7     11     15    18      20      -
    11     D        T      2     5     9      13    17      19      -
    12     D        T      T     3     7      11    15      18      20
    13     D        D      T     2     5      9     13      17      19
    14     D        D      T     T     3      7     11      15      18
    15     D        D      D     T     2      5     9       13      17
    16     D        D      D     T     T      3     7       11      15
    17     D        D      D     D     T      2     5       9       13
    18     D        D      D     D     T      T     3       7       11
    19     D        D      D     D     D      T     2       5       9
    20     D        D      D     D     D      T     T       3       7
""")
NAMED_COLUMNS = {kind: n for n, kind in enumerate(CHART.columns)} | {
    "ghast": CHART.columns.index("ghoul")
}
TURNS = Roll("turns", Dice(2, 4))
MINUTES_A_TURN = 10


def column_of(creature: Creature) -> int:
    return NAMED_COLUMNS.get(
        creature.kind or "", min(creature.hit_dice.number, len(CHART.columns)) - 1
    )


class BasicFantasy(ChartRules):
    name = "basic-fantasy"
    turning = Roll("turning", D20)
    flight = FlightRule("run", pace=2)

    def cell(self, level: int, creature: Creature) -> Cell:
        return CHART.cell(level, column_of(creature))

    def pool_order(self, creature: Creature) -> tuple[int, ...]:
        return column_of(creature), creature.hit_dice.number, creature.kind == "ghast"

    def missing(self, cleric: Cleric, facts: Facts) -> list[str]:
        if facts.hit_dice is None:
            return ["hit_dice"]
        damaged = self.cell(cleric.level, Creature("", facts.hit_dice, kind=facts.kind)) == "D"
        return ["hit_points"] if damaged and facts.hit_points is None else []

    def resolve(
        self, cleric: Cleric, creatures: Sequence[Creature], answers: SoFar, options: Options
    ) -> Progress:
        verdict = super().resolve(cleric, creatures, answers, options)
        if not isinstance(verdict, Verdict):
            return verdict
        results, damage = verdict.results, None
        # On this chart a D is damage, which destroys only what it brings to 0 hit points.
        if any(result.outcome == "destroyed" for result in results):
            roll = Roll("damage", Dice(cleric.level, 8))
            if answers.missing(roll):
                return RollsNeeded([roll])
            damage = answers[roll]
            results = [
                _damaged(each, damage) if each.outcome == "destroyed" else each for each in results
            ]
        if any(result.outcome == "turned" for result in results):
            if answers.missing(TURNS):
                return RollsNeeded([TURNS])
            minutes = MINUTES_A_TURN * answers[TURNS]
            results = [
                each._replace(minutes=minutes) if each.outcome == "turned" else each
                for each in results
            ]
        failed = any(result.outcome == "unaffected" for result in results)
        return verdict._replace(
            results=results, damage=damage, rest_minutes=MINUTES_A_TURN if failed else 0
        )

    def distinct_totals(
        self, cleric: Cleric, creatures: Sequence[Creature], roll: Roll
    ) -> dict[int, int]:
        if roll == TURNS:
            return {roll.dice.number: 1}
        if roll.purpose == "damage":
            reachable = spend(POOL.dice.totals[-1], sorted(creatures, key=self.pool_order))
            return grouped(
                ways_of(roll.dice),
                lambda total: sum(total >= each.hit_points for each in reachable),
            )
        return super().distinct_totals(cleric, creatures, roll)

    def notes(self, verdict: Verdict) -> list[Text]:
        return [say("Note.rest", minutes=verdict.rest_minutes)] if verdict.rest_minutes else []

    def explain(self, cleric: Cleric, result: Result) -> list[Text]:
        column = say(f"Column.{CHART.columns[column_of(result.creature)]}")
        return [column, *super().explain(cleric, result)]

    def explain_cell(self, result: Result) -> Text:
        return say("Needed.damaged") if result.needed == "D" else super().explain_cell(result)


def _damaged(result: Result, damage: int) -> Result:
    return result._replace(
        outcome="destroyed" if damage >= result.creature.hit_points else "turned", damage=damage
    )
