"""Text for the table, as keys in the module's language file. No sentence is put together in Python."""

from typing import NotRequired

from typing_extensions import TypedDict


class Phrase(TypedDict):
    """A key in the language file, and what fills its blanks. An argument named `count` picks the plural."""

    key: str
    args: NotRequired[dict[str, "Phrase | str | int | list[Phrase | str | int]"]]


Text = Phrase | str | int


def say(key: str, /, **args: Text | list[Text]) -> Phrase:
    """A list is joined as the reader's language joins lists."""
    return {"key": key, "args": args} if args else {"key": key}
