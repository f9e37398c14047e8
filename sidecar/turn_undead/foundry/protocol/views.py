"""Cards, forms and the picker, as plain data for the module's templates. Never markup."""

from collections.abc import Mapping, Sequence
from typing import NotRequired

from typing_extensions import TypedDict

from turn_undead.rules.phrases import Text, say


class Stat(TypedDict):
    label: Text
    value: Text


class Button(TypedDict):
    action: str
    label: Text
    tokens: NotRequired[list[str]]


class Row(TypedDict):
    token: str
    label: Text
    details: list[Text]
    buttons: NotRequired[list[Button]]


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
    buttons: list[Button]


class Choice(TypedDict):
    value: str
    label: Text
    hint: NotRequired[Text]


class Input(TypedDict):
    name: str
    label: Text
    value: str
    initial: NotRequired[str]
    """What it held before anything was typed, if that is not `value`."""
    token: NotRequired[str]
    hint: NotRequired[Text]
    choices: NotRequired[list[Choice]]
    listed: NotRequired[bool]
    """Show the choices one under another, each with its hint."""
    secret: NotRequired[bool]


class Form(TypedDict):
    key: str
    title: Text
    notes: list[Text]
    inputs: list[Input]
    buttons: list[Choice]


class RoundedChances(TypedDict):
    destroyed: float
    turned: float
    resisted: float


class PickRow(Row):
    cost: int
    chances: NotRequired[RoundedChances]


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


def card(
    title: Text,
    stats: Mapping[str, Text | None] | None = None,
    notes: Sequence[Text] = (),
    sections: Sequence[Section] = (),
    buttons: Sequence[Button] = (),
) -> Card:
    """Leaves out the stats that are None and the sections that are empty."""
    return {
        "title": title,
        "stats": stat_list(stats or {}),
        "notes": list(notes),
        "sections": [section for section in sections if section["rows"]],
        "buttons": list(buttons),
    }


def stat_list(stats: Mapping[str, Text | None]) -> list[Stat]:
    return [
        {"label": say(f"Stat.{name}"), "value": value}
        for name, value in stats.items()
        if value is not None
    ]


def button(action: str, tokens: Sequence[str] = (), label: Text | None = None) -> Button:
    made: Button = {"action": action, "label": label or say(f"Action.{action}")}
    if tokens:
        made["tokens"] = list(tokens)
    return made
