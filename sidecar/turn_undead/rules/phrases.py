"""Text for the table, as keys in the language files. No sentence is put together in Python."""

from typing import NotRequired

from typing_extensions import TypedDict


class Phrase(TypedDict):
    """A key in the language file, and what fills its blanks. One named `count` picks the plural."""

    key: str
    args: NotRequired[dict[str, "Phrase | str | int | float | list[Phrase | str | int | float]"]]


Text = Phrase | str | int | float
"""A number is written as the reader's language writes it, and a string is left as it is."""


def say(key: str, /, **args: Text | list[Text]) -> Phrase:
    """A list is joined as the reader's language joins lists."""
    return {"key": key, "args": args} if args else {"key": key}
