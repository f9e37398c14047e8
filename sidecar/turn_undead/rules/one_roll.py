"""What `potency` and `bx` share: one 2d6 is compared with every creature, and a second is the pool."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from turn_undead.rules.checks.power_check import Needed, beats
from turn_undead.rules.dice import TWO_D6
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.picks import cost
from turn_undead.rules.turning import (
    Answers,
    Bar,
    Cleric,
    Creature,
    Options,
    Outcome,
    Result,
    Roll,
    RollsNeeded,
    RuleSet,
    Step,
    Verdict,
)

TURNING = Roll("turning", TWO_D6)
POOL = Roll("pool", TWO_D6)


@dataclass(frozen=True)
class OneRoll:
    needed: Callable[[int, HitDice], Needed | None]
    """What a cleric of this level needs against these hit dice; None where the rules are silent."""
    columns: Callable[[int], Sequence[HitDice]]
    """The hit dice that a cleric of this level might reach, weakest first."""
    pool_limits_turning: bool

    def rule_set(self, name: str) -> RuleSet:
        return RuleSet(name, self.resolve, self.bar, lambda _: POOL, has_saves=False)

    def bar(self, cleric: Cleric, creature: Creature, resisted_before: bool) -> Bar | None:
        if creature.fleeing and self.needed(cleric.level, creature.hit_dice) != "D":
            return "already_fleeing"
        return None

    def resolve(
        self, cleric: Cleric, creatures: Sequence[Creature], answers: Answers, options: Options
    ) -> Step:
        # Both are always rolled, so that the dice give nothing away.
        if missing := answers.missing(TURNING, POOL):
            return RollsNeeded(missing)
        roll, pool = answers[TURNING], answers[POOL]
        limits_turning = self.pool_limits_turning or options.pool_limits_turning

        columns = self.columns(cleric.level)
        kinds = {*columns, *(creature.hit_dice for creature in creatures)}
        chart = {hit_dice: self.needed(cleric.level, hit_dice) for hit_dice in kinds}
        beaten = {hit_dice for hit_dice, target in chart.items() if target and beats(roll, target)}
        charged = {hit_dice for hit_dice in beaten if limits_turning or chart[hit_dice] == "D"}
        reached = _spend(pool, [creature for creature in creatures if creature.hit_dice in charged])
        reached_ids = {creature.id for creature in reached}

        def outcome(creature: Creature) -> Outcome:
            if creature.id in reached_ids:
                return "destroyed" if chart[creature.hit_dice] == "D" else "turned"
            if creature.hit_dice not in beaten:
                return "unaffected"
            return "untargeted" if limits_turning else "turned"

        results = [
            Result(each, outcome(each), needed=chart[each.hit_dice] or "off_chart") for each in creatures
        ]
        reach = max(beaten.intersection(columns), default=None)
        return Verdict(results, pool, unspent=max(pool - cost(reached), 0), roll=roll, reach=reach)


def _spend(pool: int, creatures: list[Creature]) -> list[Creature]:
    """Weakest first, up to the first that does not fit. The weakest is reached whatever the pool."""
    reached: list[Creature] = []
    for creature in sorted(creatures, key=lambda each: (each.hit_dice.number, each.hit_dice.has_own_column)):
        pool -= creature.hit_dice.number
        if pool < 0 and reached:
            break
        reached.append(creature)
    return reached
