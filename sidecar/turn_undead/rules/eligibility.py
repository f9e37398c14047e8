"""Whom an attempt can affect, and why the others are left out. Table and terminal both ask here."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from turn_undead.rules.options import Options
from turn_undead.rules.powers import Bar, Power
from turn_undead.rules.presence import Presence
from turn_undead.rules.verdict import Cleric, Creature

Reason = (
    Bar
    | Literal[
        "dead",
        "living",
        "unsure",
        "immune",
        "disguised",
        "ally",
        "unseen",
        "hidden",
        "senseless",
        "out_of_range",
        "unknown_numbers",
        "already_cowering",
    ]
)
ROUNDING = 0.01
"""Feet of slack on a range, as a distance in metres does not convert exactly."""


@dataclass
class Eligibility:
    """The creatures that can take part in an attempt, and why each of the others cannot."""

    creatures: list[Creature] = field(default_factory=list)
    left_out: dict[str, Reason] = field(default_factory=dict)
    """Creatures that the cleric's choice passed over are in neither."""
    missing: dict[str, list[str]] = field(default_factory=dict)
    """The facts that the GM must give, for those left out with "unknown_numbers"."""
    only_chosen: bool = False


def find_eligible(
    power: Power,
    cleric: Cleric,
    present: Iterable[Presence],
    options: Options,
    range_feet: float = 0,
    by_gm: bool = True,
) -> Eligibility:
    """Sort out who takes part. `range_feet` is the GM's setting, where 0 is no limit."""
    reach = _Reach(power, range_feet, by_gm)
    present = list(present)
    if power.area.nearest_first:
        present.sort(key=lambda each: each.feet)
    can_narrow = power.area.choice == "aim"
    eligible = Eligibility(only_chosen=can_narrow and any(map(reach.narrows, present)))

    for each in present:
        reason = reach.reason_to_leave_out(each)
        if each.hidden and not reach.gm_chose(each):
            if reason in (None, "disguised"):
                eligible.left_out[each.id] = "hidden"
        elif reason:
            eligible.left_out[each.id] = reason
        elif each.chosen or each.included or not eligible.only_chosen:
            _admit(eligible, power, cleric, each, options)
    return eligible


def _admit(
    eligible: Eligibility, power: Power, cleric: Cleric, presence: Presence, options: Options
) -> None:
    id = presence.id
    facts = presence.facts
    unclear = ["unclear_feature"] if facts.needs_a_ruling else []
    if missing := power.missing(cleric, facts) + unclear:
        eligible.left_out[id] = "unknown_numbers"
        eligible.missing[id] = missing
        return
    creature = power.creature(id, facts, options, presence.near_leader)._replace(
        fleeing=power.counts_as_fleeing(presence),
        cowering=presence.cowering,
        bolstered=presence.bolstered,
        turned_by=presence.turned_by,
        never_cowers=presence.own_side and not (presence.chosen or presence.included),
    )
    if bar := power.bar(cleric, creature, presence.tried_before):
        only_cowers = bar == "already_fleeing" and not presence.fleeing
        eligible.left_out[id] = "already_cowering" if only_cowers else bar
    else:
        eligible.creatures.append(creature)


class _Reach:
    """Whom a power reaches. What a GM has chosen need not be seen or hostile."""

    def __init__(self, power: Power, range_feet: float, by_gm: bool) -> None:
        self._power = power
        self._area = power.area
        self._limit = self._area.feet or range_feet
        self._by_gm = by_gm

    def gm_chose(self, each: Presence) -> bool:
        return each.included or (self._by_gm and each.chosen)

    def narrows(self, each: Presence) -> bool:
        """Whether choosing it limits the attempt. The disguised and the living must look alike."""
        if not each.chosen:
            return False
        may_be_affected = self._power.can_affect(each.facts) is not False
        is_overt = each.hostile or each.is_known_for_undead
        if not self._by_gm:
            return is_overt and may_be_affected
        may_hide_a_secret = not is_overt or each.hidden or not each.seen
        return may_be_affected or (may_hide_a_secret and not each.facts.character)

    def reason_to_leave_out(self, each: Presence) -> Reason | None:
        if self._is_sheltered(each):
            return "unseen"
        if reason := self._reason_in_its_nature(each):
            return reason
        if self._limit and each.feet > self._limit + ROUNDING:
            return "out_of_range"
        if self._is_spared(each):
            return "ally" if each.is_known_for_undead else "disguised"
        return self._power.passes_over(each)

    def _reason_in_its_nature(self, each: Presence) -> Reason | None:
        can_affect = self._power.can_affect(each.facts)
        if each.facts.dead:
            return "dead"
        if not can_affect:
            return "unsure" if can_affect is None else "living"
        if each.facts.is_immune:
            return "immune"
        return "senseless" if each.senseless and self._area.spares_the_senseless else None

    def _is_sheltered(self, each: Presence) -> bool:
        if self.gm_chose(each):
            return False
        match self._area.shelter:
            case "unseen":
                return not each.seen
            case "unseen_and_unheard":
                return not each.exposed
        return not each.unwalled

    def _is_spared(self, each: Presence) -> bool:
        if each.hostile or each.included or self._area.friends == "reached":
            return False
        if each.is_known_for_undead:
            return not (each.chosen or self._power.evil)
        may_choose_friends = self._by_gm or self._area.friends == "if_chosen"
        return not (each.chosen and may_choose_friends)
