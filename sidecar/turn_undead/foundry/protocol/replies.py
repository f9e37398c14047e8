"""What Python answers. The module carries out a step's parts in the order that they are listed here."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from turn_undead.foundry.protocol.requests import Event, FollowUp, Place
from turn_undead.foundry.protocol.views import Card, Form, Picker
from turn_undead.rules.dice import Keep
from turn_undead.rules.phrases import Phrase, Text


class Write(TypedDict):
    place: Place
    value: Any
    before: NotRequired[Any]
    """Write only if the place still holds this. Flights and marks are compared by their attempt."""
    route: NotRequired[list[tuple[int, int]]]
    """Walk a token through these. Without a route it is set down at `value`."""
    options: NotRequired[dict[str, bool]]
    """For the game system."""


class CardFlag(TypedDict):
    """What a chat message remembers: which attempt it shows, and in what state."""

    id: str
    scene: str | None
    token: str | None
    state: str


class Post(TypedDict):
    """A chat message to create, or to rewrite if it is there."""

    id: str
    flag: CardFlag
    whisper: list[str]
    card: NotRequired[Card]
    rolls: NotRequired[list[dict[str, Any]]]
    author: NotRequired[str]
    speaker: NotRequired[Text]
    """Without one, the module speaks for itself."""
    only_if_there: NotRequired[bool]


class Effect(TypedDict):
    kind: Literal["turn", "destroy", "spend", "damage"]
    token: str


class Turned(TypedDict):
    """For the `turn-undead.turned` hook."""

    scene: str
    token: str
    effects: list[Effect]


class Die(TypedDict):
    key: str
    number: int
    faces: int
    keep: Keep


class Throw(TypedDict):
    """Dice to roll together. Each total is answered in `rolls[key]`."""

    dice: list[Die]
    by_hand: bool
    """Someone who rolls physical dice may be asked for these."""
    public: bool
    """Answer in `dice` with the roll itself, too."""
    fallback: NotRequired[dict[str, Any]]
    """The attempt to store with these totals, should Python not be there to take them."""


class Question(TypedDict):
    """For the acting GM. It closes by itself once its attempt waits for something else."""

    form: Form
    attempt: NotRequired[str]


class Answer(TypedDict):
    """For whoever clicked. A picker, form or throw is answered by sending the event again with the result."""

    done: bool
    message: NotRequired[Phrase]
    cannot_act: NotRequired[bool]
    """This is no cleric of ours, so a sheet's own feature should go ahead."""
    attempt: NotRequired[str]
    dice_message: NotRequired[str]
    picker: NotRequired[Picker]
    form: NotRequired[Form]
    throw: NotRequired[Throw]


class Step(TypedDict, total=False):
    record: dict[str, Any]
    """Store this first. If another tab has stored one meanwhile, do nothing else and ask again."""
    writes: list[Write]
    posts: list[Post]
    deletions: list[str]
    """Of chat messages."""
    turned: Turned
    warning: Phrase
    """For the acting GM."""
    read: list[Place]
    """Send the readings of these with the next request."""
    throw: Throw
    question: Question
    wait: bool
    """Another tab is writing: give it a second."""
    follow_up: FollowUp
    then: Event
    """Serve this event in place of the present one."""
    answer: Answer
    """The end. Until a step has one, ask again."""
