"""The words that sheets use, in each language that we read. A language is one TOML file here.

All languages are tried on every sheet, as one world often mixes them. Letter case, accents and
hyphens are ignored, and a word that ends in `*` stands for any word that begins so.
"""

import re
import tomllib
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files

_LATIN_ACCENTS = re.compile("[\u0300-\u036f]")
_NUMBERING = re.compile(r"(?:[ #]+[0-9]+| [a-z]| ?[(\[](?:[0-9 +*/]+(?:hd)?|[a-z])[)\]]){1,3}$")
_SEPARATORS = re.compile(r"[\s\-_\u2010-\u2015]+")


def fold(text: str) -> str:
    """The text in lower case, without accents, and with single spaces for hyphens and blanks."""
    plain = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return _SEPARATORS.sub(" ", unicodedata.normalize("NFC", plain).replace("\u2019", "'")).strip()


@cache
def _languages(language: str = "") -> dict[str, dict[str, list[str]]]:
    """By section and key, the words of one language, or of all together with English first."""
    merged: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    folder = files(__name__)
    for file in sorted(folder.iterdir(), key=lambda file: (file.name != "en.toml", file.name)):
        if file.name.endswith(f"{language}.toml"):
            for section, entries in tomllib.loads(file.read_text(encoding="utf-8")).items():
                for key, written in entries.items():
                    merged[section][key] += written
    return merged


def keys(section: str) -> list[str]:
    return list(_languages()[section])


def spellings(section: str, *keys: str) -> list[str]:
    """The words under some keys, unfolded but in lower case, for the module to look for."""
    written = (word for key in keys for word in _languages()[section][key])
    return list(dict.fromkeys(word.lower().rstrip("*") for word in written))


@cache
def pattern(section: str, key: str, language: str = "") -> re.Pattern[str]:
    """A pattern that finds any of the words under a key in folded text."""

    def one(word: str) -> str:
        stem = re.escape(fold(word.rstrip("*")))
        # Japanese has no spaces, but a run of katakana is one word.
        if re.fullmatch("[ァ-ヺー]+", stem):
            return f"(?<![ァ-ヺー]){stem}(?![ァ-ヺー])"
        ending = "[a-z]*" if word.endswith("*") else "(?:e?s|en?|n)?(?![a-z])"
        return f"(?<![a-z]){stem}{ending}" if stem.isascii() else stem

    longest_first = sorted(set(_languages(language)[section][key]), key=len, reverse=True)
    return re.compile("|".join(map(one, longest_first)))


def mentions(text: str, section: str, key: str) -> bool:
    return bool(pattern(section, key).search(fold(text)))


def key_of(name: str, section: str, language: str = "") -> str | None:
    """Which entry of a section the whole of a name is."""
    folded = fold(name)
    fitting = (key for key in keys(section) if pattern(section, key, language).fullmatch(folded))
    return next(fitting, None)


def names_a_kind(text: str) -> bool:
    """Whether the text names a kind of creature that charts have a column for."""
    sections = ("classics", "others")
    return any(mentions(text, section, key) for section in sections for key in keys(section))


@lru_cache(maxsize=4096)
def in_english(name: str) -> str:
    """A name, folded, with each kind of undead in it put into English and the singular."""
    spelt = [
        (found.start(), -found.end(), key)
        for section in ("classics", "others")
        for key in keys(section)
        for found in pattern(section, key).finditer(fold(name))
    ]
    pieces = []
    done = 0
    # Where two begin together the longer counts: a "necrófago hediondo" is no "necrófago".
    for start, minus_end, key in sorted(spelt):
        if start >= done:
            pieces += [fold(name)[done:start], f" {key} "]
            done = -minus_end
    return " ".join("".join([*pieces, fold(name)[done:]]).split())


def without_numbering(name: str) -> str:
    """A folded name without what tells namesakes apart, as in "ghoul 3" or "vampire (8 hd)"."""
    return _NUMBERING.sub("", name).strip()
