"""An attempt, and the stages that it passes through. `stages.py` has the ways between them."""

from typing import Annotated, Any, Literal

from pydantic import Field

from turn_undead.foundry.protocol.message import Slot
from turn_undead.foundry.protocol.requests import Aim, Casting
from turn_undead.foundry.protocol.views import Row
from turn_undead.foundry.record.stored import ById, Lapse, Listed, Stored
from turn_undead.rules.phrases import Phrase

MAX_CLICKS = 10


class Picking(Stored):
    awaits: Literal["picking"]


class Rolling(Stored):
    """A player is rolling their own dice."""

    awaits: Literal["rolling"]


class Asking(Stored):
    awaits: Literal["asking"]
    question: str
    """The key of the GM's form."""
    secret: bool = False
    """The question is only about creatures that players do not know of."""


class Halted(Stored):
    """The attempt has stopped, and resumes only on a new click."""

    awaits: Literal["halted"]
    why: Phrase
    is_up_to_the_gm: bool = False
    """The GM closed a question, and a player must not learn that there was one."""


Pause = Annotated[Picking | Rolling | Asking | Halted, Field(discriminator="awaits")]


class Open(Stored):
    """Dice are being rolled and questions answered. Nothing in the world has changed."""

    kind: Literal["open"]
    pause: Pause | None = None

    # Pinned by the first roll, so that the attempt ends under the terms that it began under.
    rules: str | None = None
    chart: str = ""
    level: int | None = None

    user: str = ""
    mode: str = "public"
    aim: Aim = Field(default_factory=Aim)
    gm_aimed: bool = False
    aim_fixed: bool = False
    """The creatures have rolled, so who takes part no longer follows what the cleric sees."""
    rolls: ById[int] = Field(default_factory=dict)
    pick: Listed[str] | None = None
    casting: Casting | None = None
    """The game system's own roll for the cleric. It has then seen to the costs as well."""
    ticked: Listed[str] = Field(default_factory=list)
    """What had been picked by hand when the picker was closed."""
    included: Listed[str] = Field(default_factory=list)
    """The tokens that the GM has let in, although they were hidden or not hostile."""
    allowed: Listed[str] = Field(default_factory=list)
    """The questions that the GM has answered with "go ahead"."""
    facts: ById[dict[str, Any]] = Field(default_factory=dict)
    """What the GM has said of each token. None is a fact that the GM left blank."""
    legendary: ById[bool] = Field(default_factory=dict)
    remembered: Listed[Row] = Field(default_factory=list)

    @property
    def pause_name(self) -> str | None:
        if isinstance(self.pause, Asking):
            return self.pause.question
        return self.pause.awaits if self.pause else None


class Thrown(Stored):
    """Totals and faces, by the key of each roll."""

    rolls: ById[int] = Field(default_factory=dict)
    faces: ById[Listed[int]] = Field(default_factory=dict)


class Applied(Stored):
    """The attempt stands. While it can be undone, its changes are in its undo data."""

    kind: Literal["applied"]
    gm_card: str
    public_card: str | None = None
    """None is the attempt's own id. Roll again posts new cards in place of the earlier ones."""
    revision: int = 0
    """The record's revision when the attempt was finished. An earlier click joins it."""
    round: int | None = None
    barred: Listed[str] = Field(default_factory=list)
    """The creatures against which this cleric cannot use this power again in this encounter."""
    rests_until: float | None = None
    daily_uses: Listed[str] = Field(default_factory=list)
    """The uses that it spent of which we keep count, until the cleric has rested."""
    changes: int | None = None
    """How many changes the undo data holds. None once the attempt is too old to undo."""
    refunds: Listed[Slot] = Field(default_factory=list)
    """The count of each use that an earlier attempt has given back since this one."""
    next_dice: Thrown | None = None
    """The cleric's dice for a Roll again whose targets have yet to be picked."""
    has_cast_since: bool = False
    """The cleric has cast the spell again, so luck that is spent now is not spent on this."""
    blind: bool = False
    """The player who clicked is not shown the result."""
    trouble: Phrase | None = None
    """What went wrong at the attempt's latest click."""


class Applying(Stored):
    """The attempt's changes are being written, for the first time or for a revision."""

    kind: Literal["applying"]
    tab: str
    before: Annotated[Open | Applied, Field(discriminator="kind")]
    after: Applied


class Reverting(Stored):
    """A write failed, and the others are being taken back."""

    kind: Literal["reverting"]
    tab: str
    before: Annotated[Open | Applied, Field(discriminator="kind")]


class Undoing(Stored):
    kind: Literal["undoing"]
    tab: str
    before: Applied


class Closed(Stored):
    kind: Literal["undone", "dropped"]


Writing = Applying | Reverting | Undoing
Stage = Annotated[Open | Writing | Applied | Closed, Field(discriminator="kind")]


class Encounter(Stored):
    """The encounter that an attempt belongs to: a combat, or else the time until a lapse."""

    lapse: Lapse
    combat: str | None = None
    targets: Listed[str] = Field(default_factory=list)
    """The creatures whose combat it would join."""
    over: bool = False
    last_round: int = 0
    """The round in which its combat ended."""


class Attempt(Stored):
    id: str
    number: int = 0
    order: int = 0
    """Its place in the order in which attempts were applied."""
    scene: str
    token: str
    cleric: str
    name: str = ""
    power: str
    clicks: Listed[str] = Field(default_factory=list)
    """The latest events that it has served. One that comes again is not acted on again."""
    encounter: Encounter
    stage: Stage

    @property
    def public_card(self) -> str:
        """The id of the public card, from which the ids of the dice's messages follow."""
        rolled_again = self.stage.public_card if isinstance(self.stage, Applied) else None
        return rolled_again or self.id

    @property
    def can_be_undone(self) -> bool:
        return isinstance(self.stage, Applied) and self.stage.changes is not None

    @property
    def is_going_on(self) -> bool:
        """Whether the attempt is still part of an encounter that has not ended."""
        return not (self.encounter.over or isinstance(self.stage, Closed))

    def note_click(self, click: str) -> None:
        if click not in self.clicks:
            self.clicks = [*self.clicks, click][-MAX_CLICKS:]
