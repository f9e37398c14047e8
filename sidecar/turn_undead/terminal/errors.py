"""The error that a person at the terminal can put right, and keeping output to plain text."""

import unicodedata


class BadInput(Exception):
    """Each argument is printed as a line, with no traceback, and the exit status is 2."""


def printable(text: object) -> str:
    """Control characters in a name must not reach the terminal, where they would be commands."""
    return "".join("\ufffd" if _is_unsafe(letter) else letter for letter in str(text))


def _is_unsafe(letter: str) -> bool:
    reorders = "\u202a" <= letter <= "\u202e" or "\u2066" <= letter <= "\u2069"
    return reorders or unicodedata.category(letter) in ("Cc", "Cs")
