"""Which of an attempt's changes can be put back, as the world stands now."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from turn_undead.foundry.protocol.message import Slot
from turn_undead.foundry.protocol.requests import Reading
from turn_undead.foundry.record.attempt import Applied, Attempt
from turn_undead.foundry.record.call import Call, Retry
from turn_undead.foundry.record.commanding import has_room_for
from turn_undead.foundry.record.lasting import Lasting
from turn_undead.foundry.record.record import undo_data_name
from turn_undead.foundry.record.stored import Change, holds
from turn_undead.foundry.record.undo_data import Changes
from turn_undead.rules.outcomes import MEANINGS
from turn_undead.rules.phrases import Text, say
from turn_undead.systems.sheet import number


class Reversal(NamedTuple):
    changes: list[Change]
    left_alone: list[Text]
    """Names what has changed since, and so is not put back."""
    refunds: list[Slot]
    """The counts to which `changes` give a use back."""


def read_first(call: Call, changes: Sequence[Change]) -> Retry | None:
    """Ask for the readings that `reverse` needs for these changes. None once they are there."""
    slots = [change.slot for change in changes]
    for change in changes:
        if change.slot.kind == "lasting" and change.before:
            actor = change.slot.uuid
            slots += [ending_slot(actor, change.before), *_signs_of_death(call, actor)]
    return call.read_first(slots)


def reverse(call: Call, attempt: Attempt, changes: Sequence[Change]) -> Reversal:
    """The changes that put these back, creature by creature, and what must be left alone."""
    by_creature = defaultdict(list)
    for change in changes:
        by_creature[change.creature].append(change)

    reversal = Reversal([], [], [])
    for own in by_creature.values():
        history = _Since(call, attempt, own)
        left_alone = []
        for change in own:
            if undone := history.reversed(change):
                reversal.changes.append(undone)
                reversal.refunds.extend([change.slot] if change.counts else [])
            elif _is_news(change, call.readings[change.slot]):
                left_alone.append(change)
        # If a creature stays hurt, naming its hit points is enough.
        hurts = [change for change in left_alone if change.hurts]
        reversal.left_alone.extend(map(_named, hurts or left_alone))
    return reversal


def ending_slot(actor: str, flag: dict[str, Any]) -> Slot:
    return Slot(kind="ending", uuid=actor, key=json.dumps(flag))


def would_be_over(call: Call, actor: str, flag: dict[str, Any]) -> bool:
    """Whether an effect would end as soon as it was put on. Its `ending_slot` has been read."""
    # Whether the bearer is dead is judged apart, since the same Undo may revive it.
    has_ended = call.readings[ending_slot(actor, flag)].value not in (None, "destroyed")
    return has_ended or call.record.is_outlived(Lasting.model_validate(flag))


def later_than(call: Call, attempt: Attempt) -> list[tuple[Attempt, Applied]]:
    """The attempts that were applied after this one and can be undone, the earliest first."""
    return [(each, stage) for each, stage in call.record.undoable() if each.order > attempt.order]


def changes_of(call: Call, attempt: Attempt) -> list[Change]:
    """An attempt's changes, from undo data that has been fetched."""
    return call.archive(undo_data_name(attempt.id), Changes).changes


class _Since:
    """What has happened to one creature since an attempt made these changes to it."""

    def __init__(self, call: Call, attempt: Attempt, changes: Sequence[Change]) -> None:
        self._call = call
        self._attempt = attempt
        self._changes = changes
        # The module takes our mark off a destroyed creature when anything else heals it.
        marks = (each for each in changes if each.slot.kind == "flag")
        self._was_healed = not all(map(self._is_as_left, marks))
        self._was_killed = any(map(self._shows_a_later_death, changes))

    def reversed(self, change: Change) -> Change | None:
        """The change that puts this one back. None if it must be left alone."""
        reading = self._call.readings[change.slot]
        if change.counts:
            return self._use_given_back(change, reading)
        if change.slot.kind == "lasting":
            return self._effect_put_back(change)
        if self._was_killed or (change.hurts and self._was_healed):
            return None
        if self._is_as_left(change):
            return change.reversed()
        return _damage_given_back(change, reading) if change.hurts else None

    def _is_as_left(self, change: Change) -> bool:
        return holds(self._call.readings[change.slot], change.after)

    def _shows_a_later_death(self, change: Change) -> bool:
        """Whether these hit points are at 0 now, and the attempt is not what keeps them there."""
        is_vital = change.hurts and change.most is not None
        had_lived_on = bool(change.after) or self._was_healed
        return is_vital and had_lived_on and _is_down(self._call.readings[change.slot])

    def _effect_put_back(self, change: Change) -> Change | None:
        """The attempt's own effect goes. The one that it ended returns only if it still may."""
        if not self._is_as_left(change):
            return None
        if change.before is None or self._may_return(change.slot.uuid, change.before):
            return change.reversed()
        return change.reversed().model_copy(update={"after": None}) if change.after else None

    def _may_return(self, actor: str, flag: dict[str, Any]) -> bool:
        call = self._call
        earlier = Lasting.model_validate(flag)
        given = [each for each in self._changes if each.slot.kind == "lasting" and each.after]
        was_released = any(
            not self._is_as_left(each) or call.is_switched_off(each.slot) for each in given
        )
        own = {change.slot for change in self._changes}
        present = call.lastings_of.get(self._changes[0].creature, ())
        was_replaced = any(
            _replaces(each.lasting, earlier) for each in present if each.slot not in own
        )
        if was_released or was_replaced or self._stays_dead(actor):
            return False
        return not would_be_over(call, actor, flag) and has_room_for(call, earlier)

    def _stays_dead(self, actor: str) -> bool:
        marker, *hit_points = (
            self._call.readings[each] for each in _signs_of_death(self._call, actor)
        )
        is_dead = bool(marker.value) or any(map(_is_down, hit_points))
        is_revived = any(each.is_the_dead_marker and self.reversed(each) for each in self._changes)
        return is_dead and not is_revived

    def _use_given_back(self, change: Change, reading: Reading) -> Change | None:
        """One use comes back, unless the count has been seen fuller than the attempt left it."""
        now = number(reading.value)
        if now is None:
            return None
        step = -_fall(change)

        def spent(count: Any, refunds: Sequence[Slot]) -> float:
            """Rises by one with each use spent, whichever way the sheet counts."""
            return math.copysign(1, step) * (number(count) or 0) - refunds.count(change.slot)

        seen_since = [spent(now, [])]
        for later, stage in later_than(self._call, self._attempt):
            same = (each for each in changes_of(self._call, later) if each.slot == change.slot)
            seen_since += [spent(each.before, stage.refunds) for each in same]
        assert isinstance(self._attempt.stage, Applied)
        was_refilled = min(seen_since) < spent(change.after, self._attempt.stage.refunds)
        return None if was_refilled else _to(change, reading, now - step)


def _signs_of_death(call: Call, actor: str) -> Iterable[Slot]:
    yield Slot(kind="status", uuid=actor, key=call.request.dead_status)
    if call.system.hit_points:
        yield Slot(kind="value", uuid=actor, key=call.system.hit_points)


def _replaces(later: Lasting, earlier: Lasting) -> bool:
    is_its_like = (later.kind, later.cleric) == (earlier.kind, earlier.cleric)
    return is_its_like or earlier.nature in MEANINGS[later.nature.status].ends


def _is_down(hit_points: Reading) -> bool:
    now = number(hit_points.value)
    return now is not None and now <= 0


def _damage_given_back(change: Change, reading: Reading) -> Change | None:
    """The hit points that were lost are added to those there are now, up to the maximum."""
    now = number(reading.value)
    before = number(change.before)
    if now is None or before is None:
        return None
    restored = min(now + _fall(change), max(change.most or before, now))
    return _to(change, reading, restored) if restored != now else None


def _fall(change: Change) -> float:
    """By how much a change lowered a number. A blank counts as 0."""
    return (number(change.before) or 0) - (number(change.after) or 0)


def _to(change: Change, reading: Reading, value: float) -> Change:
    return change.model_copy(update={"before": reading.value, "after": int(value)})


def _is_news(change: Change, reading: Reading) -> bool:
    """Whether the GM should hear that a change was left alone."""
    if reading.missing:
        return change.slot.key != "defeated"
    if change.slot.kind == "lasting":
        is_not_brought_back = change.before is not None and change.after is None
        return is_not_brought_back or reading.value is not None
    is_our_mark = change.slot.kind == "flag"
    return change.counts or not (is_our_mark or holds(reading, change.before))


def _named(change: Change) -> Text:
    lost = int(_fall(change))
    if change.hurts and lost > 0:
        return say("Label.hit_points_of", name=change.label, count=lost)
    if change.counts:
        return say("Label.use_of", name=change.label)
    if change.slot.kind == "lasting" and change.before:
        return say("Label.earlier_effect_of", name=change.label)
    if change.slot.kind == "position":
        return say("Label.move_of", name=change.label)
    return change.label
