"""A verdict as a list of changes, each with its value before and after. Undo reads it backwards."""

from collections.abc import Iterable, Sequence
from typing import Any

from turn_undead.foundry.protocol.message import Slot
from turn_undead.foundry.protocol.replies import Happening
from turn_undead.foundry.protocol.requests import ActiveEffect
from turn_undead.foundry.protocol.scene_data import Token
from turn_undead.foundry.record.lasting import ActiveLasting, Lasting
from turn_undead.foundry.record.stored import FORMAT, Change, id_for
from turn_undead.foundry.record.undo_data import Moment
from turn_undead.foundry.record.upkeep import with_endings
from turn_undead.foundry.turning.backdating import Backdating
from turn_undead.foundry.turning.context import AttemptContext
from turn_undead.foundry.turning.lasting_maker import LastingMaker
from turn_undead.rules.effects import after_damage, later_end
from turn_undead.rules.facts import Uses
from turn_undead.rules.outcomes import MEANINGS, Kind
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.verdict import Result, Verdict
from turn_undead.systems.sheet import whole


class Plan:
    """Collects the changes that a verdict makes to the world."""

    def __init__(
        self,
        context: AttemptContext,
        verdict: Verdict,
        undone: Sequence[Change] = (),
        moment: Moment | None = None,
    ) -> None:
        """A revision gives the changes that it takes back first, and when the attempt was made."""
        self._context = context
        self._call = context.call
        self._backdating: Backdating | None = None
        if moment:
            encounter = context.attempt.encounter
            round_seconds = context.call.round_seconds(context.power)
            self._backdating = Backdating(context.call.request, moment, encounter, round_seconds)
        self._verdict = verdict
        self._undone = {change.slot: change for change in undone}
        self._changes: dict[Slot, Change] = {}
        self._maker = LastingMaker(
            context.call,
            context.scene,
            context.secrets,
            context.power,
            context.token,
            context.attempt.id,
        )
        self.happenings: list[Happening] = []
        self.notes: list[Text] = []
        self.kept: dict[str, float] = {}
        """By token, the seconds left of an earlier effect that outlasts the one just rolled."""

    def changes(self) -> list[Change]:
        return [change for change in self._changes.values() if change.before != change.after]

    def pay(self) -> None:
        for uses in self._context.costs.values():
            if self._verdict.spends and uses and uses.left:
                self._spend(self._context.token, uses)

    def carry_out(self, results: Iterable[Result]) -> None:
        for result in results:
            self._carry_out(self._context.scene.tokens[result.creature.id], result)

    def health_of(self, token: Token) -> int | None:
        """Hit points and temporary ones, as the plan so far leaves them. None if unknown."""
        facts = self._context.scene.facts[token.id]
        values = [self._number_at(token, path) for path in self._call.system.health_paths]
        if not values or values[0] is None or facts.is_overridden("hit_points"):
            return None
        return sum(value or 0 for value in values)

    def _carry_out(self, token: Token, result: Result) -> None:
        meaning = MEANINGS[result.outcome]
        legendary = self._context.scene.facts[token.id].legendary
        if result.spent_legendary and legendary and legendary.left:
            self._spend(token, legendary)
        if meaning.hook:
            self.happenings.append({"kind": meaning.hook, "token": token.id})
        for earlier in self._lastings_of(token):
            ends_by_damage = bool(result.damage and earlier.lasting.health)
            if earlier.lasting.nature in meaning.ends or ends_by_damage:
                self._set(token, earlier.slot, None, earlier.lasting.stored())
        if meaning.starts:
            self._start(meaning.starts, token, result)
        if result.damage:
            self._damage(token, result.damage)
        if meaning.destroys:
            self._destroy(token)
        elif result.damage:
            self.happenings.append({"kind": "damage", "token": token.id})

    def _destroy(self, token: Token) -> None:
        system = self._call.system
        marker = Slot(kind="status", uuid=token.actor, key=self._call.request.dead_status)
        if system.dead_tick:
            marker = Slot(kind="tick", uuid=token.actor, key=system.dead_tick)
        self._set(token, marker, True, False)
        if system.hit_points:
            self._set_hit_points(token, system.hit_points, 0)
        if system.health_paths:
            mark = {
                "version": FORMAT,
                "attempt": self._maker.attempt,
                "health": system.health_paths,
            }
            self._set(token, Slot(kind="flag", uuid=token.actor, key="destroyed"), mark, None)
        for combatant in self._call.combatants_of.get(token.creature, ()):
            slot = Slot(kind="value", uuid=combatant.uuid, key="defeated")
            self._set(token, slot, True, combatant.defeated)

    def _damage(self, token: Token, damage: int) -> None:
        system = self._call.system
        facts = self._context.scene.facts[token.id]
        hit_points = self._number_at(token, system.hit_points) or 0
        if facts.is_overridden("hit_points"):
            hit_points = facts.hit_points or 0
        temporary = self._number_at(token, system.temporary_hit_points) or 0
        left, temporary_left = after_damage(hit_points, temporary, damage)
        if system.hit_points:
            self._set_hit_points(token, system.hit_points, left)
        if system.temporary_hit_points and temporary:
            self._set_hit_points(token, system.temporary_hit_points, temporary_left)

    def _number_at(self, token: Token, path: str | None) -> int | None:
        if path is None:
            return None
        return whole(self._read(token, Slot(kind="value", uuid=token.actor, key=path)), 1e9)

    def _set_hit_points(self, token: Token, path: str, value: int) -> None:
        slot = Slot(kind="value", uuid=token.actor, key=path)
        if change := self._set_value(token, slot, value):
            change.hurts = True
            if path == self._call.system.hit_points:
                most = self._context.scene.facts[token.id].most_hit_points
                change.most = max(most or 0, whole(change.before, 1e9) or 0)

    def _spend(self, token: Token, uses: Uses) -> None:
        slot = slot_of_uses(token, uses)
        spent = True if uses.step is None else (whole(self._read(token, slot)) or 0) + uses.step
        self.happenings.append({"kind": "spend", "token": token.id})
        copies = (
            Slot(kind="value", uuid=token.actor, key=path, item=item) for item, path in uses.copies
        )
        for count in (slot, *copies):
            if change := self._set_value(token, count, spent):
                change.counts = uses.step is not None

    def _start(self, kind: Kind, token: Token, result: Result) -> None:
        """A new effect replaces one of its kind by the same cleric, and keeps the later end."""
        cleric = self._context.token.creature
        own = (each for each in self._lastings_of(token) if each.lasting.cleric == cleric)
        earlier = next((each for each in own if each.lasting.nature == kind), None)
        rolled = self._maker.seconds(result)
        seconds = later_end(rolled, self._seconds_it_had(earlier) if earlier else None)
        if seconds is not None and seconds != rolled:
            self.kept[token.id] = seconds

        made = self._maker.lasting(kind, token, result, seconds)
        if kind.moves:
            made.check = self._verdict.total
        if kind.strengthens:
            made.hit_dice = result.counts_as
        if kind.serves:
            made.hit_dice = result.creature.hit_dice.number
        made = with_endings(self._call, made, token.creature, self._context.attempt, seconds)
        if self._backdating:
            made = self._backdating.apply(made)
        # A revision never updates an effect, since a refused update would read back as done.
        revision = [self._call.click] if self._backdating else []
        if earlier and not revision:
            self._set(token, earlier.slot, made.stored(), earlier.lasting.stored())
            return
        if earlier:
            self._set(token, earlier.slot, None, earlier.lasting.stored())
        slot = Slot(
            kind="lasting", uuid=token.actor, key=id_for(made.attempt, kind.name, *revision)
        )
        self._set(token, slot, made.stored(), None)

    def _lastings_of(self, token: Token) -> list[ActiveLasting]:
        """The creature's lasting effects, as they will be once `undone` has been written."""
        now = self._call.lastings_of.get(token.creature, ())
        lastings = [each for each in now if each.slot not in self._undone]
        for slot, change in self._undone.items():
            if slot.kind == "lasting" and slot.uuid == token.actor and change.after:
                effect = ActiveEffect(id=slot.key, actor=slot.uuid, creature=token.creature)
                lastings.append(ActiveLasting(effect, Lasting.model_validate(change.after)))
        return lastings

    def _seconds_it_had(self, earlier: ActiveLasting) -> float | None:
        """The time from when the attempt was made until another effect ends."""
        left = earlier.effect.seconds_left
        if self._backdating is None or earlier.lasting.end is None:
            return left
        if left is None:
            return earlier.lasting.end - self._backdating.moment.world_time
        return left + self._backdating.seconds_since

    def _read(self, token: Token, slot: Slot) -> Any:
        """The value in a slot, as the plan so far leaves it."""
        if planned := self._changes.get(slot) or self._undone.get(slot):
            return planned.after
        return self._context.scene.stored_on(token).get(_stored_key(slot))

    def _set_value(self, token: Token, slot: Slot, value: Any) -> Change | None:
        """Plan to set a value on a sheet. None if the sheet has no such value."""
        if _stored_key(slot) not in self._context.scene.stored_on(token):
            self.notes = [say("Note.path_leads_nowhere", path=slot.key)]
            return None
        return self._set(token, slot, value, self._read(token, slot))

    def _set(self, token: Token, slot: Slot, value: Any, before: Any) -> Change:
        if slot in self._undone:
            before = self._undone[slot].after
        label = self._context.secrets.for_gm(token)
        fresh = Change(slot=slot, before=before, creature=token.creature, label=label)
        change = self._changes.setdefault(slot, fresh)
        change.after = value
        return change


def slot_of_uses(token: Token, uses: Uses) -> Slot:
    return Slot(kind="value", uuid=token.actor, key=uses.path, item=uses.item or None)


def _stored_key(slot: Slot) -> str:
    return f"{slot.item} {slot.key}" if slot.item else slot.key
