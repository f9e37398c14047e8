"""What the sidecar answers: plain data for the module's templates, never markup or a document update."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from turn_undead.rules.dice import Keep
from turn_undead.rules.turning import Roll


class Phrase(TypedDict):
    """A key in the module's language file, and what fills its blanks."""

    key: str
    args: NotRequired[dict[str, "Phrase | str | int"]]


Text = Phrase | str | int


def say(key: str, /, **args: Text) -> Phrase:
    return {"key": key, "args": args} if args else {"key": key}


class Stat(TypedDict):
    label: Text
    value: Text


class Row(TypedDict):
    token: str
    label: Text
    details: list[Text]
    markable: NotRequired[bool]
    """Offer to mark this creature as undead."""


class Section(TypedDict):
    style: str
    title: Text
    rows: list[Row]
    folded: NotRequired[bool]


class Card(TypedDict):
    title: Text
    stats: list[Stat]
    notes: list[Text]
    sections: list[Section]


def card(
    title: Text,
    stats: dict[str, Text | None] | None = None,
    notes: list[Text] | None = None,
    sections: list[Section] | None = None,
) -> Card:
    """Leaves out the stats that are None and the sections that are empty."""
    return {
        "title": title,
        "stats": stat_list(stats or {}),
        "notes": notes or [],
        "sections": [section for section in sections or [] if section["rows"]],
    }


def stat_list(stats: dict[str, Text | None]) -> list[Stat]:
    return [
        {"label": say(f"Stat.{name}"), "value": value} for name, value in stats.items() if value is not None
    ]


class Choice(TypedDict):
    value: str
    label: Text


class Input(TypedDict):
    name: str
    label: Text
    value: str
    hint: NotRequired[Text]
    choices: NotRequired[list[Choice]]


class Form(TypedDict):
    title: Text
    notes: list[Text]
    inputs: list[Input]
    buttons: list[Choice]


class Chances(TypedDict):
    destroyed: float
    turned: float
    resisted: float


class PickRow(Row):
    cost: int
    chances: NotRequired[Chances]


class Preset(TypedDict):
    label: Text
    tokens: list[str]


class Picker(TypedDict):
    pool: int
    stats: list[Stat]
    notes: list[Text]
    rows: list[PickRow]
    suggested: list[str]
    presets: list[Preset]


class Lapse(TypedDict):
    world_time: float
    real_time: float


class Record(TypedDict):
    """An attempt, as its scene remembers it: until its combat ends or, outside combat, until it lapses."""

    cleric: str
    combat: str | None
    round: int | None
    lapse: Lapse
    resisted: list[str]


class TurnEffect(TypedDict):
    kind: Literal["turn"]
    token: str
    end: float | None
    """In world time; null for the end of the encounter."""
    health: list[str]
    """The data paths whose sum falls when the creature takes damage."""


class DestroyEffect(TypedDict):
    kind: Literal["destroy"]
    token: str
    path: str | None
    """The hit points to set to 0."""


class SpendEffect(TypedDict):
    kind: Literal["spend"]
    token: str
    path: str
    """The count of Legendary Resistances spent, to raise by one."""


Effect = TurnEffect | DestroyEffect | SpendEffect
Scope = Literal["actor", "token"]
OverrideValues = dict[str, str | int | bool | None]


class Remembered(TypedDict):
    """What the GM has settled along the way."""

    token: str
    scope: Scope
    values: OverrideValues


class Die(TypedDict):
    key: str
    number: int
    faces: int
    keep: Keep


class RollStep(TypedDict):
    """Roll these together, and answer with each total in `rolls[key]`."""

    step: Literal["roll"]
    dice: list[Die]
    by_hand: bool
    """A GM who rolls physical dice may be asked for these."""
    public: bool


def roll_step(rolls: list[Roll]) -> RollStep:
    purpose = rolls[0].purpose
    return {
        "step": "roll",
        "dice": [
            {"key": roll.key, "number": roll.dice.number, "faces": roll.dice.faces, "keep": roll.dice.keep}
            for roll in rolls
        ],
        "by_hand": purpose != "minutes",
        "public": purpose in ("pool", "turning"),
    }


class MeasureStep(TypedDict):
    """Answer in `nearest` with each target's distance to the nearest source."""

    step: Literal["measure"]
    sources: list[str]
    targets: list[str]


class AskStep(TypedDict):
    """Ask the GM, and answer in `forms[key]`."""

    step: Literal["ask"]
    key: str
    form: Form


class PickStep(TypedDict):
    """Keep the answers so far, let the cleric's player choose, and answer in `pick`."""

    step: Literal["pick"]
    picker: Picker
    gm_card: Card
    record: Record
    labels: dict[str, int]


class RefusalStep(TypedDict):
    step: Literal["refusal"]
    message: Phrase
    """Safe to show to a player."""
    gm_card: Card | None


class CardsStep(TypedDict):
    step: Literal["cards"]
    speaker: Text
    public_card: Card | None
    gm_card: Card


class OutcomeStep(TypedDict):
    step: Literal["outcome"]
    effects: list[Effect]
    remembered: list[Remembered]
    record: Record
    labels: dict[str, int]
    speaker: Text
    public_card: Card | None
    gm_card: Card


class OverridesStep(TypedDict):
    step: Literal["overrides"]
    values: dict[Scope, OverrideValues]


Step = RollStep | MeasureStep | AskStep | PickStep | RefusalStep | CardsStep | OutcomeStep | OverridesStep


def refusal(key: str, gm_card: Card | None = None, **args: Text) -> RefusalStep:
    return {"step": "refusal", "message": say(f"Refusal.{key}", **args), "gm_card": gm_card}
