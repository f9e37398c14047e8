"""The world's one record of its attempts: the dice, the answers, who resisted, and the changes for Undo."""

import hashlib
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from turn_undead.foundry.protocol.replies import Effect, Post
from turn_undead.foundry.protocol.requests import Aim, Place, Request
from turn_undead.foundry.protocol.views import Row
from turn_undead.rules import encounter
from turn_undead.rules.phrases import Phrase, Text

FORMAT = 2
Each = TypeVar("Each")
# A damaged record is refused at its first fault: listing a million of them would take a gigabyte.
Listed = Annotated[list[Each], Field(fail_fast=True)]
ById = Annotated[dict[str, Each], Field(fail_fast=True)]
Stage = Literal["open", "applying", "reverting", "applied", "undoing", "undone", "dropped"]
WRITING: tuple[Stage, ...] = ("applying", "reverting", "undoing")


def id_for(*parts: object) -> str:
    """A Foundry id that every tab works out alike, so that a document made twice is one document."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


class Stored(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Lapse(Stored):
    """When an encounter outside combat is over, by either clock."""

    world_time: float
    real_time: float

    @classmethod
    def from_now(cls, request: Request) -> "Lapse":
        return cls(
            world_time=request.world_time + encounter.LAPSE_WORLD_SECONDS,
            real_time=request.real_time + encounter.LAPSE_REAL_SECONDS,
        )

    def has_come(self, request: Request) -> bool:
        return request.world_time >= self.world_time or request.real_time >= self.real_time


class Change(Stored):
    place: Place
    before: Any = None
    after: Any = None
    creature: str = ""
    label: Text = ""
    counts: bool = False
    """It spent one of several uses, which can be given back even if more have been spent since."""
    most: int | None = None
    """Where the count is of uses left: how many there are when none is spent."""


class Attempt(Stored):
    id: str
    """Also the id of its public card."""
    number: int = 0
    stage: Stage = "open"
    scene: str
    token: str
    cleric: str
    name: str = ""
    clicks: Listed[str] = Field(default_factory=list)
    """The latest events that it has served. One that comes again is answered, and not acted on again."""

    # Its encounter: a combat, or else a lapse.
    combat: str | None = None
    lapse: Lapse
    over: bool = False
    targets: Listed[str] = Field(default_factory=list)

    # While it is open.
    rules: str | None = None
    level: int | None = None
    unholy: bool = False
    user: str = ""
    mode: str = "public"
    aim: Aim = Field(default_factory=Aim)
    gm_aimed: bool = False
    aim_fixed: bool = False
    waiting: str | None = None
    """For what: "picking", "rolling", "halted", or the key of a question."""
    halted: Phrase | None = None
    """Why it stopped. A new click takes it up again."""
    rolls: ById[int] = Field(default_factory=dict)
    dice: Listed[dict[str, Any]] = Field(default_factory=list, exclude=True)
    """Public rolls, which are shown in the step that first stores their totals."""
    pick: Listed[str] | None = None
    allowed: Listed[str] = Field(default_factory=list)
    """The questions that the GM has answered with "go ahead"."""
    facts: ById[dict[str, Any]] = Field(default_factory=dict)
    """What the GM has said of each token. None is a fact that the GM left blank."""
    legendary: ById[bool] = Field(default_factory=dict)
    remembered: Listed[Row] = Field(default_factory=list)

    # While it is being written.
    tab: str | None = None
    pending: Listed[Change] = Field(default_factory=list)
    posts: Listed[Post] = Field(default_factory=list)
    effects: Listed[Effect] = Field(default_factory=list)

    # Once it is applied.
    round: int | None = None
    resisted: Listed[str] = Field(default_factory=list)
    rests_until: float | None = None
    changes: Listed[Change] | None = None
    """None once it is too old to undo."""
    gm_card: str | None = None

    def close(self, stage: Stage) -> None:
        """Forget what only an unfinished attempt needs."""
        self.stage, self.waiting, self.halted, self.tab, self.pick = stage, None, None, None, None
        self.aim, self.rolls, self.facts, self.legendary = Aim(), {}, {}, {}
        self.dice, self.remembered, self.pending, self.posts, self.effects = [], [], [], [], []
        if stage != "applied":
            self.resisted, self.targets, self.rests_until, self.changes = [], [], None, None

    def halt(self, why: Phrase) -> None:
        self.stage, self.waiting, self.halted, self.aim_fixed = "open", "halted", why, False

    def note_click(self, click: str) -> None:
        if click not in self.clicks:
            self.clicks = [*self.clicks[-9:], click]
            self.halted = None


class Numbering(Stored):
    """The numbers that players know a scene's creatures by."""

    numbers: ById[int] = Field(default_factory=dict)
    lapse: Lapse | None = None


class Moved(Stored):
    """The last round in which a token was sent fleeing."""

    combat: str
    round: int
    taken_back: bool = False


class Move(Stored):
    """The last sending, for taking it back."""

    id: str
    scene: str
    changes: Listed[Change] = Field(default_factory=list)
    attempts: ById[str] = Field(default_factory=dict)
    """By token UUID, the attempt that it flees from."""


class Record(Stored):
    version: int
    count: int = 0
    attempts: ById[Attempt] = Field(default_factory=dict)
    """The applied ones are in the order of applying."""
    numberings: ById[Numbering] = Field(default_factory=dict)
    moved: ById[Moved] = Field(default_factory=dict)
    move: Move | None = None
    sendings: Listed[str] = Field(default_factory=list)
    """The latest `flee` events that have been served."""

    def stored(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    def in_stage(self, *stages: Stage) -> list[Attempt]:
        return [attempt for attempt in self.attempts.values() if attempt.stage in stages]
