"""The large parts of the record, which are stored once and read only when they are needed."""

from typing import Annotated, Any

from pydantic import Field, SerializerFunctionWrapHandler, WrapSerializer

from turn_undead.foundry.protocol.message import Slot
from turn_undead.foundry.protocol.replies import Happening, Post
from turn_undead.foundry.record.attempt import Open
from turn_undead.foundry.record.stored import ById, Change, Listed, Stored, Unread
from turn_undead.rules.eligibility import Reason
from turn_undead.rules.options import Options
from turn_undead.rules.outcomes import Outcome
from turn_undead.rules.phrases import Text
from turn_undead.rules.verdict import Cleric, Creature


def _by_name(value: Cleric | Creature, write: SerializerFunctionWrapHandler) -> dict[str, Any]:
    """A named tuple would be stored by position, with every default."""
    fields = zip(value._fields, value, write(value), strict=True)
    defaults = value._field_defaults
    return {
        name: written
        for name, own, written in fields
        if name not in defaults or own != defaults[name]
    }


class Moment(Stored):
    """When an attempt was made, by the clock and in its scene's combat."""

    world_time: float
    combat: str | None = None
    round: int = 0
    to_act: Listed[str] = Field(default_factory=list)
    """The ids of the combatant whose turn it was, and of those after it in that round."""


class Portrait(Stored):
    """What the cards need of a token, so that it stays on them once it has been deleted."""

    creature: str
    name: str
    art: str
    width: float
    is_public: bool
    """Players have been told its result."""
    shows_name: bool


class Case(Stored):
    """All that went into a verdict, so that it can be reached again with one thing changed."""

    stage: Open
    cleric: Annotated[Cleric, WrapSerializer(_by_name)]
    creatures: Listed[Annotated[Creature, WrapSerializer(_by_name)]]
    """The creatures as they were when the dice fell, nearest first."""
    feet: Listed[float]
    """The distance from the cleric to each of `creatures`."""
    feet_of_others: ById[float] = Field(default_factory=dict)
    """The distance from the cleric to each token that was left out."""
    portraits: ById[Portrait] = Field(default_factory=dict)
    """By token, for each result on the GM's card."""
    moment: Moment | None = None
    modifier: int | None = None
    """The place's modifier."""
    options: Options | None = None
    slain: Listed[str] = Field(default_factory=list)
    """The tokens that a revised result destroyed, since they had been wounded in between."""
    ended: ById[str] = Field(default_factory=dict)
    """By token, the kind of effect that a revision found to be released or to have run out."""
    were_public: Listed[str] = Field(default_factory=list)
    """The tokens that players could see, which stay on the public card if they are hidden later."""
    overruled: ById[Outcome] = Field(default_factory=dict)
    left_out: ById[Reason] = Field(default_factory=dict)
    only_chosen: bool = False
    notes: Listed[Text] = Field(default_factory=list)
    """The notes on the GM's card."""


class Changes(Stored):
    """The part of an attempt's undo data that writing and Undo need."""

    changes: Listed[Change]


class UndoData(Changes):
    """What Undo, and the GM's second thoughts, need of an attempt that stands."""

    case: Case | None = None


class Batch(Stored):
    """The changes and cards that are being written, which any tab can finish."""

    changes: Listed[Change] | None = None
    """None stands for all those in the attempt's undo data."""
    refunds: Listed[Slot] = Field(default_factory=list)
    """The counts to which the changes give a use back."""
    posts: Listed[Unread[Post]] = Field(default_factory=list)
    deletions: Listed[str] = Field(default_factory=list)
    """The chat messages that `posts` replace."""
    happenings: Listed[Happening] = Field(default_factory=list)
    revised: UndoData | None = None
    """Takes the place of the attempt's undo data, once the changes have landed."""
