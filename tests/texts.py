"""Putting every phrase in some data into English. A missing text or blank is an error."""

from turn_undead.english import english as say
from turn_undead.english import texts

TEXTS = texts()


def said(data):
    """The same data, with every phrase in it put into words."""
    if isinstance(data, list):
        return list(map(said, data))
    if not isinstance(data, dict):
        return data
    is_phrase = "key" in data and data.keys() <= {"key", "args"}
    return say(data) if is_phrase else {key: said(value) for key, value in data.items()}
