"""Rolling a d20 to resist, which `save`, both fifth editions and Shadowdark share."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from turn_undead.rules import traits
from turn_undead.rules.dice import Save
from turn_undead.rules.facts import Ability, Facts, Trait
from turn_undead.rules.options import Options
from turn_undead.rules.outcomes import Outcome
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.powers import Lack, Power
from turn_undead.rules.verdict import (
    Cleric,
    Creature,
    LegendaryNeeded,
    Result,
    Roll,
    RollsNeeded,
    SoFar,
)

Judge = Callable[[Creature, int], Outcome]
"""What becomes of a creature whose roll comes to this total. A higher one is never worse for it."""


def difficulty(facts: Facts, ability: Ability, from_the_sheet: int = 0) -> int | None:
    """A cleric's DC. One that the GM has given is whole, so the sheet adds nothing to it."""
    if facts.dc is not None:
        return facts.dc
    modifier = facts.modifier(ability)
    if facts.proficiency is None or modifier is None:
        return None
    return 8 + facts.proficiency + modifier + from_the_sheet


def at_level(facts: Facts, level: int) -> Facts:
    """A cleric at another level, with the proficiency that goes with it unless the GM gave one."""
    if facts.proficiency is None or facts.is_overridden("proficiency"):
        return replace(facts, level=level)
    old = facts.level or level
    # Proficiency rises every fourth level, and a character's other classes count towards it.
    others = max(facts.hit_dice.number - old, 0) if facts.character and facts.hit_dice else 0
    gained = (others + level - 1) // 4 - (others + old - 1) // 4
    return replace(facts, level=level, proficiency=facts.proficiency + gained)


def rolls_for(save: Save, purpose: str, owner: str = "", public: bool = False) -> list[Roll]:
    """A save's rolls: the d20, then the dice to add, then the dice to subtract."""
    if save.certain:
        return []
    extra = enumerate(save.bonus.plus + save.bonus.minus)
    bonuses = [Roll("bonus", dice, f"{number} {dice} {owner}", public) for number, dice in extra]
    return [Roll(purpose, save.d20, owner, public), *bonuses]


def total_of(save: Save, rolled: Sequence[int]) -> int:
    """A save's total, from the results of the rolls that `rolls_for` gave."""
    d20, *extra = rolled
    added = len(save.bonus.plus)
    return save.bounded(d20) + save.bonus.flat + sum(extra[:added]) - sum(extra[added:])


def make_saves(
    creatures: Sequence[Creature], so_far: SoFar, judge: Judge
) -> list[Result] | RollsNeeded | LegendaryNeeded:
    rolls = {each.id: rolls_for(each.save, "save", each.id) for each in creatures}
    if missing := so_far.missing(*(roll for own in rolls.values() for roll in own)):
        return RollsNeeded(missing)

    results = []
    undecided = []
    for creature in creatures:
        result = _result_of_save(creature, [so_far[roll] for roll in rolls[creature.id]], judge)
        can_overturn = result.outcome != "resisted" and creature.legendary_uses
        if can_overturn and creature.id not in so_far.legendary:
            undecided.append(result)
        elif can_overturn and so_far.legendary[creature.id]:
            result = result._replace(outcome="resisted", spent_legendary=True)
        results.append(result)
    return LegendaryNeeded(undecided) if undecided else results


def _result_of_save(creature: Creature, rolled: Sequence[int], judge: Judge) -> Result:
    if creature.save.certain:
        return Result(creature, "resisted")
    total = total_of(creature.save, rolled)
    return Result(creature, judge(creature, total), d20=rolled[0], total=total)


def explain_save(result: Result, phrase: str) -> list[Text]:
    if result.outcome == "untargeted":
        return []
    creature = result.creature
    details: list[Text] = []
    if result.total is not None and result.d20 is not None:
        details.append(
            say(phrase, total=result.total, d20=result.d20, bonus=str(creature.save.bonus))
        )
        if keep := creature.save.d20.keep:
            details.append(say("Field.advantage" if keep == "kh" else "Field.disadvantage"))
    used = [*creature.traits, "legendary_resistance"] if result.spent_legendary else creature.traits
    return details + [say(f"Trait.{trait}") for trait in used]


class Saves(Power):
    """A power against which creatures roll a d20 to resist, helped by their traits."""

    outcomes: tuple[Outcome, ...] = ("destroyed", "turned", "resisted")
    cleric_facts: tuple[str, ...] = (*Power.cleric_facts, "proficiency", "wisdom_modifier", "dc")
    creature_facts: tuple[str, ...] = (
        *Power.creature_facts,
        *("save_modifier", "advantage", "disadvantage"),
    )
    legendary_resistance = True

    def with_own_numbers(self, cleric: Cleric, facts: Facts) -> Cleric | Lack:
        dc = self.base_dc(facts)
        return "dc" if dc is None else cleric._replace(dc=dc + cleric.bonus)

    def helping_traits(self, facts: Facts, options: Options, near_leader: bool) -> list[Trait]:
        return traits.helping_traits(facts, options, near_leader)

    def missing(self, cleric: Cleric, facts: Facts) -> list[str]:
        unread = ["save_modifier"] if self.save_of(facts) is None else []
        return super().missing(cleric, facts) + unread
