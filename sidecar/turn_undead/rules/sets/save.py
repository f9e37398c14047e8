"""The `save` rules: a pool of hit dice buys targets, and each target saves."""

from collections.abc import Sequence

from turn_undead.rules.dice import Dice
from turn_undead.rules.picks import cost
from turn_undead.rules.turning import (
    Answers,
    Bar,
    Cleric,
    Creature,
    LegendaryNeeded,
    Options,
    Outcome,
    PickNeeded,
    Result,
    Roll,
    RollsNeeded,
    RuleSet,
    Step,
    Verdict,
)

MINUTES = Dice(6, 6)
DESTROYING_MARGIN = 10


def difficulty(proficiency: int, wisdom_modifier: int) -> int:
    return 8 + proficiency + wisdom_modifier


def outcome_of(total: int, dc: int) -> Outcome:
    if total >= dc:
        return "resisted"
    return "destroyed" if total <= dc - DESTROYING_MARGIN else "turned"


def flight_end(now: float, minutes: int, earlier_end: float | None) -> float:
    """In seconds. Turning a creature again keeps the later end, never the sum."""
    end = now + 60 * minutes
    return end if earlier_end is None else max(end, earlier_end)


def pool_roll(cleric: Cleric) -> Roll:
    return Roll("pool", Dice(2 * cleric.level, 6))


def resolve(cleric: Cleric, creatures: Sequence[Creature], answers: Answers, options: Options) -> Step:
    if missing := answers.missing(pool_roll(cleric)):
        return RollsNeeded(missing)
    pool = answers[pool_roll(cleric)]

    targets = _targets(creatures, answers.pick, pool)
    if targets is None:
        return PickNeeded(pool)

    if missing := answers.missing(*(roll for target in targets for roll in _save_rolls(target))):
        return RollsNeeded(missing)
    saves = [_save(target, cleric.dc, answers) for target in targets]

    failed = [save for save in saves if save.outcome != "resisted" and save.creature.legendary_uses]
    if any(save.creature.id not in answers.legendary for save in failed):
        return LegendaryNeeded(failed)
    results = {save.creature.id: save for save in saves}
    for save in failed:
        if answers.legendary[save.creature.id]:
            results[save.creature.id] = save._replace(outcome="resisted", spent_legendary=True)

    durations = {
        id: Roll("minutes", MINUTES, "" if options.shared_duration else id)
        for id, result in results.items()
        if result.outcome == "turned"
    }
    if missing := answers.missing(*dict.fromkeys(durations.values())):
        return RollsNeeded(missing)
    for id, roll in durations.items():
        results[id] = results[id]._replace(minutes=answers[roll])

    everyone = [results.get(creature.id) or Result(creature, "untargeted") for creature in creatures]
    return Verdict(everyone, pool, unspent=pool - cost(targets), dc=cleric.dc)


def _targets(creatures: Sequence[Creature], pick: Sequence[str] | None, pool: int) -> list[Creature] | None:
    """The creatures picked, or None while there is no legal pick."""
    if all(creature.hit_dice.number > pool for creature in creatures):
        return []
    if pick is None:
        return None
    picked = set(pick)
    targets = [creature for creature in creatures if creature.id in picked]
    return targets if len(targets) == len(pick) and cost(targets) <= pool else None


def _save_rolls(creature: Creature) -> list[Roll]:
    """The d20, then the dice to add, then the dice to subtract."""
    save = creature.save
    if save.certain:
        return []
    extra = enumerate(save.bonus.plus + save.bonus.minus)
    return [
        Roll("save", save.d20, creature.id),
        *(Roll("bonus", dice, f"{creature.id} {n}") for n, dice in extra),
    ]


def _save(creature: Creature, dc: int, answers: Answers) -> Result:
    save = creature.save
    if save.certain:
        return Result(creature, "resisted")
    d20, *extra = (answers[roll] for roll in _save_rolls(creature))
    added = len(save.bonus.plus)
    total = save.bounded(d20) + save.bonus.flat + sum(extra[:added]) - sum(extra[added:])
    return Result(creature, outcome_of(total, dc), d20=d20, total=total)


def _bar(cleric: Cleric, creature: Creature, resisted_before: bool) -> Bar | None:
    return "resisted_before" if resisted_before else None


RULES = RuleSet("save", resolve, _bar, pool_roll, has_saves=True)
