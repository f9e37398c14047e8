"""The world's one record: its attempts, creatures' numbers, moves and servants.

It is stored in named parts, and a revision holds only the parts that have changed.
"""

from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import Field, ValidationError

from turn_undead.foundry.protocol.replies import Deadline, Store, Summary
from turn_undead.foundry.protocol.requests import StoredRecord
from turn_undead.foundry.record.attempt import Applied, Attempt, Open, Writing
from turn_undead.foundry.record.lasting import Lasting, Servant
from turn_undead.foundry.record.moves import GroupMove, TokenHistory
from turn_undead.foundry.record.stored import ById, Lapse, Listed, Stored

ARCHIVE = "archive "
"""The module sends a part whose name begins so only when it is asked to."""
BATCH = f"{ARCHIVE}writing"
_COLLECTIONS = ("attempts", "numberings", "tracks", "sendings", "servants")
_HEAD = "head"
AStage = TypeVar("AStage", Open, Applied)


class Damaged(Exception):
    """Something in the record is not as any version of ours stored it."""


def undo_data_name(attempt: str) -> str:
    return f"{ARCHIVE}{attempt}"


def sending_name(id: str) -> str:
    return f"sendings {id}"


class Numbering(Stored):
    """The numbers that players know a scene's creatures by."""

    numbers: ById[int] = Field(default_factory=dict)
    lapse: Lapse | None = None


class Head(Stored):
    count: int = 0
    """How many attempts this world has had."""
    must_choose_rules: bool = False
    """Automatic has come to mean other rules than those that this world has played."""
    service_writes: Listed[str] = Field(default_factory=list)
    """Names the latest writes for servants, so that one click does not try the same twice."""


class Record(Stored):
    head: Head = Field(default_factory=Head)
    attempts: ById[Attempt] = Field(default_factory=dict)
    numberings: ById[Numbering] = Field(default_factory=dict)
    """The creatures' numbers, by the scene's id."""
    tracks: ById[TokenHistory] = Field(default_factory=dict)
    """Each fleeing token's history, by its UUID."""
    sendings: ById[GroupMove] = Field(default_factory=dict)
    """The latest moves, by the click that made each."""
    servants: ById[Servant] = Field(default_factory=dict)
    """The commanded, by the creature's UUID."""
    archived: dict[str, Any] = Field(default_factory=dict, exclude=True)
    """The large parts that this step stores, by name."""

    @classmethod
    def of(cls, stored: StoredRecord) -> "Record":
        """The record that the stored parts make up. Raises Damaged."""
        if stored.damaged:
            raise Damaged
        fields: dict[str, Any] = {collection: {} for collection in _COLLECTIONS}
        for name, part in stored.parts.items():
            collection, _, key = name.partition(" ")
            if collection in _COLLECTIONS:
                fields[collection][key] = part
        try:
            return cls.model_validate(fields | {_HEAD: stored.parts.get(_HEAD, {})})
        except ValidationError:
            raise Damaged from None

    def in_stage(self, kind: type[AStage]) -> list[tuple[Attempt, AStage]]:
        """The attempts that are in a stage of this kind, the earliest first."""
        attempts = sorted(self.attempts.values(), key=lambda each: (each.order, each.number))
        return [(each, each.stage) for each in attempts if isinstance(each.stage, kind)]

    def undoable(self) -> list[tuple[Attempt, Applied]]:
        """The attempts that can still be undone, the earliest first."""
        return [(each, stage) for each, stage in self.in_stage(Applied) if each.can_be_undone]

    def being_written(self) -> tuple[Attempt, Writing] | None:
        stages = ((each, each.stage) for each in self.attempts.values())
        return next(((each, stage) for each, stage in stages if isinstance(stage, Writing)), None)

    def is_undone(self, attempt: str) -> bool:
        known = self.attempts.get(attempt)
        return known is not None and known.stage.kind == "undone"

    def is_outlived(self, lasting: Lasting) -> bool:
        """Whether an effect's attempt is undone, or the encounter that it lasts for is over."""
        attempt = self.attempts.get(lasting.attempt)
        has_lapsed = attempt is not None and attempt.encounter.over and lasting.lasts_the_encounter
        return has_lapsed or self.is_undone(lasting.attempt)

    def servants_of(self, cleric: str) -> list[Servant]:
        """Those who serve a cleric now. A token that has been copied counts once."""
        serving = (each for each in self.servants.values() if not each.released)
        own = {each.lasting.creature: each for each in serving if each.lasting.cleric == cleric}
        return list(own.values())

    def hit_dice_commanded(self, cleric: str) -> int:
        return sum(each.lasting.hit_dice or 0 for each in self.servants_of(cleric))

    def next_order(self) -> int:
        return 1 + max((each.order for each in self.attempts.values()), default=0)

    def revision_after(self, stored: StoredRecord) -> Store | None:
        """The parts that differ from what is stored, as a new revision. None if none does."""
        parts = dict(self._parts())
        changed = {name: part for name, part in parts.items() if stored.parts.get(name) != part}
        wanted = {*parts, *self._archives_in_use()}
        changed |= {name: part for name, part in self.archived.items() if name in wanted}
        changed |= {name: None for name in (*stored.parts, *stored.archives) if name not in wanted}
        return {"parts": changed, "summary": self.summary()} if changed else None

    def summary(self) -> Summary:
        waiting = self.in_stage(Open)
        lapses = [each.encounter.lapse for each, _ in waiting if not each.encounter.combat]
        deadline = None
        if lapses:
            world_time = min(lapse.world_time for lapse in lapses)
            real_time = min(lapse.real_time for lapse in lapses)
            deadline = Deadline(world_time=world_time, real_time=real_time)
        is_moving = any(sending.state != "moved" for sending in self.sendings.values())
        return {
            "open": {each.id: stage.pause_name or "" for each, stage in waiting},
            "unfinished": is_moving or self.being_written() is not None,
            "encounter": any(each.is_going_on for each in self.attempts.values()),
            "deadline": deadline,
        }

    def _parts(self) -> Iterator[tuple[str, Any]]:
        whole = self.stored()
        if _HEAD in whole:
            yield _HEAD, whole[_HEAD]
        for collection in _COLLECTIONS:
            for key, part in whole.get(collection, {}).items():
                yield f"{collection} {key}", part

    def _archives_in_use(self) -> Iterator[str]:
        for attempt in self.attempts.values():
            if isinstance(attempt.stage, Writing):
                yield from (BATCH, undo_data_name(attempt.id))
            elif attempt.can_be_undone:
                yield undo_data_name(attempt.id)
