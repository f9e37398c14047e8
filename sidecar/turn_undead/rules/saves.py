"""Rolling a d20 to resist, and the Wisdom save that `save` and both fifth editions share."""

from collections.abc import Callable, Sequence

from turn_undead.rules import traits
from turn_undead.rules.dice import Save
from turn_undead.rules.facts import Facts, Trait
from turn_undead.rules.options import Options
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.rule_set import RuleSet
from turn_undead.rules.verdict import (
    Creature,
    LegendaryNeeded,
    Outcome,
    Purpose,
    Result,
    Roll,
    RollsNeeded,
    SoFar,
)

Judge = Callable[[Creature, int], Outcome]
"""What becomes of a creature whose roll comes to this total. A higher total is never worse for it."""


def difficulty(proficiency: int | None, ability_modifier: int | None) -> int | None:
    return (
        None
        if proficiency is None or ability_modifier is None
        else 8 + proficiency + ability_modifier
    )


def rolls_for(save: Save, purpose: Purpose, owner: str = "") -> list[Roll]:
    """The d20, then the dice to add, then the dice to subtract."""
    if save.certain:
        return []
    extra = enumerate(save.bonus.plus + save.bonus.minus)
    return [
        Roll(purpose, save.d20, owner),
        *(Roll("bonus", dice, f"{n} {dice} {owner}") for n, dice in extra),
    ]


def total_of(save: Save, rolled: Sequence[int]) -> int:
    """`rolled` answers `rolls_for`."""
    d20, *extra = rolled
    added = len(save.bonus.plus)
    return save.bounded(d20) + save.bonus.flat + sum(extra[:added]) - sum(extra[added:])


def make_saves(
    creatures: Sequence[Creature], answers: SoFar, judge: Judge
) -> list[Result] | RollsNeeded | LegendaryNeeded:
    rolls = [rolls_for(creature.save, "save", creature.id) for creature in creatures]
    if missing := answers.missing(*(roll for own in rolls for roll in own)):
        return RollsNeeded(missing)

    results = []
    for creature, own in zip(creatures, rolls, strict=True):
        if rolled := [answers[roll] for roll in own]:
            total = total_of(creature.save, rolled)
            results.append(Result(creature, judge(creature, total), d20=rolled[0], total=total))
        else:
            results.append(Result(creature, "resisted"))

    failed = [
        each for each in results if each.outcome != "resisted" and each.creature.legendary_uses
    ]
    if undecided := [each for each in failed if each.creature.id not in answers.legendary]:
        return LegendaryNeeded(undecided)
    spending = {each.creature.id for each in failed if answers.legendary[each.creature.id]}
    return [
        each._replace(outcome="resisted", spent_legendary=True)
        if each.creature.id in spending
        else each
        for each in results
    ]


def explain_save(result: Result, phrase: str) -> list[Text]:
    if result.outcome == "untargeted":
        return []
    creature, details = result.creature, list[Text]()
    if result.total is not None and result.d20 is not None:
        details.append(
            say(phrase, total=result.total, d20=result.d20, bonus=str(creature.save.bonus))
        )
        if keep := creature.save.d20.keep:
            details.append(say("Field.advantage" if keep == "kh" else "Field.disadvantage"))
    used = [*creature.traits, "legendary_resistance"] if result.spent_legendary else creature.traits
    return details + [say(f"Trait.{trait}") for trait in used]


class WisdomSaves(RuleSet):
    """A rule set in which creatures make Wisdom saves, helped by their traits and Legendary Resistance."""

    cleric_facts = ("level", "proficiency", "wisdom_modifier", "dc", "dc_bonus", "holy_symbol")
    legendary_resistance = True

    def helping_traits(self, facts: Facts, options: Options, near_leader: bool) -> list[Trait]:
        return traits.helping_traits(facts, options, near_leader)

    def unread_save(self, facts: Facts) -> list[str]:
        settled = facts.advantage is not None or facts.immune is not None
        missing = {
            "save_modifier": facts.save is None,
            "unclear_feature": facts.unclear_feature and not settled,
        }
        return [fact for fact, is_missing in missing.items() if is_missing]
