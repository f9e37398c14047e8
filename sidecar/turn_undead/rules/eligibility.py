"""Whom an attempt can affect, and why the others are left out. The table and the terminal both ask here."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from turn_undead.rules.facts import Facts
from turn_undead.rules.options import Options
from turn_undead.rules.rule_set import Bar, RuleSet
from turn_undead.rules.verdict import Cleric, Creature

Reason = (
    Bar
    | Literal[
        "dead",
        "living",
        "unsure",
        "immune",
        "disguised",
        "unseen",
        "out_of_range",
        "unknown_numbers",
    ]
)
ROUNDING = 0.01


class Presence(NamedTuple):
    """A creature, and how it stands to the cleric."""

    id: str
    facts: Facts
    feet: float = 0
    hostile: bool = True
    seen: bool = True
    exposed: bool = True
    """No wall between it and the cleric stops both sight and sound."""
    hidden: bool = False
    chosen: bool = False
    """Selected or targeted by whoever clicked, or named in a file."""
    fleeing: bool = False
    resisted_before: bool = False
    near_leader: bool = False


@dataclass
class Muster:
    creatures: list[Creature] = field(default_factory=list)
    left_out: dict[str, Reason] = field(default_factory=dict)
    """Creatures that the cleric's choice passed over are in neither."""
    missing: dict[str, list[str]] = field(default_factory=dict)
    """The facts that the GM must give, for those left out with "unknown_numbers"."""
    only_chosen: bool = False


def muster(
    rules: RuleSet,
    cleric: Cleric,
    present: Iterable[Presence],
    options: Options,
    range_feet: float = 0,
    by_gm: bool = True,
) -> Muster:
    """`range_feet` is the GM's setting, where 0 is no limit. What a GM has chosen need not be seen or hostile."""
    area = rules.area
    present = [each for each in present if not each.hidden or (by_gm and each.chosen)]
    limit = area.feet or range_feet

    def passes_for_living(each: Presence) -> bool:
        exposing = by_gm or area.friends == "if_chosen"
        return not (each.hostile or area.friends == "reached" or (each.chosen and exposing))

    def reason_for(each: Presence) -> Reason | None:
        facts = each.facts
        if not (each.seen if area.needs_sight else each.exposed) and not (by_gm and each.chosen):
            return "unseen"
        if facts.dead:
            return "dead"
        if not facts.undead and not (cleric.unholy and facts.fiend):
            return "unsure" if facts.undead is None else "living"
        if facts.is_immune:
            return "immune"
        if passes_for_living(each):
            return "disguised"
        return "out_of_range" if limit and each.feet > limit + ROUNDING else None

    def narrows(each: Presence) -> bool:
        # Aiming at a disguised creature narrows nothing, as aiming at a living one: a refusal would unmask it.
        may_be_a_target = each.facts.undead is not False or (cleric.unholy and each.facts.fiend)
        return each.chosen and may_be_a_target and not passes_for_living(each)

    mustered = Muster(only_chosen=area.choice == "aim" and any(map(narrows, present)))
    for each in present:
        reason = reason_for(each)
        if not reason and mustered.only_chosen and not each.chosen:
            continue
        if not reason and (missing := rules.missing(cleric, each.facts)):
            reason, mustered.missing[each.id] = "unknown_numbers", missing
        if not reason:
            creature = rules.creature(each.id, each.facts, options, each.near_leader)
            creature = creature._replace(fleeing=each.fleeing)
            reason = rules.bar(cleric, creature, each.resisted_before)
        if reason:
            mustered.left_out[each.id] = reason
        else:
            mustered.creatures.append(creature)
    return mustered
