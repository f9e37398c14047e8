"""What a heading of a chart says: a band of levels, or names and hit dice."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from turn_undead import words


def _any_of(key: str) -> str:
    """A pattern for the words as they are written, in each language, and not inside others."""
    spelt = sorted(words.spellings("charts", key), key=len, reverse=True)
    return rf"(?<![a-zà-ÿ])(?:{'|'.join(map(re.escape, spelt))})(?![a-zà-ÿ])"


FOOTNOTE_SIGNS = "*†‡§¶#^¹²³⁴⁵⁶⁷⁸⁹"
HD = _any_of("hit_dice")
OR = _any_of("or")
OR_MORE = _any_of("or_more")
LEVEL = _any_of("level")
BAND = r"\d{1,4}(?:\+\d{1,2})?\**(?: ?- ?\d{1,4}(?:\+\d{1,2})?| ?\+)?\**"
"""Hit dice as a heading has them: 2, 2+1, 2*, 3-4 or 11+."""
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv".split()  # noqa: SIM905
TYPE = rf"{_any_of('type')} ?(\d{{1,2}}(?!\d)|(?:{'|'.join(_ROMAN)})\b)"

_CORNER = _any_of("corner")
_ORDINAL = r"(\d{1,3})(?:st|nd|rd|th|er|e|\.|°|o)?"
_BEFORE_LEVELS = rf"(?:{_CORNER} ){{0,2}}(?:{LEVEL}|l)\.? ?"
_LEVELS = re.compile(
    rf"(?:{_BEFORE_LEVELS})?{_ORDINAL}(?: ?- ?{_ORDINAL}| ?(\+))?(?: ?{LEVEL})?", re.I
)
_BANDS_IN_WORDS = {
    rf"(?<=\d)(?:st|nd|rd|th)? {_any_of('to')} (?=\d)": "-",
    rf"(\d)(?:st|nd|rd|th)?( ?{HD})? ?(?:{OR_MORE}|\+)(?!\d)": r"\1+\2",
    r"(?<!\d)(?:1/2|0[.,]5|< ?1)(?!\d)": "1",
    rf"(?:{_any_of('up_to')}|≤) ?(?=\d)": "1-",
    rf"(?<![\d-])(\d+)( ?{HD})? {_any_of('or_less')}": r"1-\1\2",
}
_FOOTNOTE = re.compile(rf"(?:[{FOOTNOTE_SIGNS}]+[a-z]?| [a-z]\.?)$")


class Band(NamedTuple):
    """A run of levels or of hit dice."""

    first: int
    last: int | None
    """None if there is no end."""


def _with_bands_in_figures(text: str) -> str:
    for in_words, in_figures in _BANDS_IN_WORDS.items():
        text = re.sub(in_words, in_figures, text, flags=re.I)
    return text


@lru_cache(maxsize=4096)
def levels_in(heading: str) -> Band | None:
    """The levels of "3", "2nd-3rd", "Lvl 4" or "14+"."""
    found = _LEVELS.fullmatch(_with_bands_in_figures(heading).rstrip("†‡§¹²³"))
    if not found:
        return None
    return Band(int(found[1]), None if found[3] else int(found[2] or found[1]))


def hit_dice_in(written: str) -> Band | None:
    """The hit dice of "2", "2+1", "2*", "3-4" or "11+". Less than one die is one."""
    if not re.fullmatch(BAND, written):
        return None
    dice = re.sub(r"\+\d+|[ *]", "", written)
    numbers = [max(int(number), 1) for number in re.findall(r"\d+", dice)]
    return Band(numbers[0], None if dice.endswith("+") else numbers[-1])


def names_and_hit_dice(heading: str) -> tuple[list[str], list[str]]:
    """The parts of a heading such as "Type 3 Wight† (4 HD)", without any footnote's sign."""
    text = re.sub(r"\[\^?\w\]|(?<=\S) ?\([a-z]\)", "", heading.replace("_", " "))
    text = _with_bands_in_figures(re.sub(TYPE, r"(\g<0>)", text, flags=re.I))
    text = re.sub(rf"({BAND}) ?{HD}\.?(\*?)|{HD}:? ?({BAND})", r"(\1\2\3)", text, flags=re.I)
    names = []
    hit_dice = []
    pieces = re.split(rf"[/|(),;:&]|(?<!\S){OR}(?!\S)", text, flags=re.I)
    for part in (part for piece in pieces for part in _name_apart(piece.strip(" -"))):
        name = _without_a_footnote(part)
        if written := next(filter(hit_dice_in, (part, name)), None):
            hit_dice.append(written)
        elif name:
            names.append(name)
    # In "4 HD undead", the last word names nothing.
    return [name for name in names if not (hit_dice and is_label(name))], hit_dice


def _name_apart(text: str) -> tuple[str, ...]:
    """The numbers of "3-4 Crawler" and "Ghoul 2" are hit dice, and that of "Rank 2" is not."""
    if before := re.fullmatch(rf"({BAND}) ([^\W\d].*)", text):
        return before.groups()
    after = re.fullmatch(rf"(\D+) ({BAND})", text)
    return after.groups() if after and is_known_kind(after[1]) else (text,)


def in_english(name: str) -> str:
    """As `words.in_english`, and with "Typ IX" as "type 9"."""

    def in_figures(found: re.Match[str]) -> str:
        number = _ROMAN.index(found[1]) + 1 if found[1] in _ROMAN else int(found[1])
        return f"type {number}"

    return re.sub(TYPE, in_figures, words.in_english(name))


def is_label(text: str) -> bool:
    """Whether the text only says what other headings are, as "Level of Cleric" does."""
    rest = words.fold(text)
    for key in ("hit_dice", "level", "undead", "corner"):
        rest = words.pattern("charts", key).sub("", rest)
    return not any(letter.isalnum() for letter in rest)


def is_known_kind(name: str) -> bool:
    return _is_listed(_without_a_footnote(name))


def _is_listed(name: str) -> bool:
    return bool(words.key_of(name, "classics") or words.key_of(name, "others"))


def _without_a_footnote(name: str) -> str:
    plain = _FOOTNOTE.sub("", name).strip()
    # A raised letter is pasted as part of the word: "Mummya".
    ends_in_a_letter = plain.endswith(tuple("abcdefgh")) and _is_listed(plain[:-1])
    return plain[:-1] if ends_in_a_letter and not _is_listed(plain) else plain


def speaks_of_undead(heading: str) -> bool:
    """Whether a heading has a known name, a type, or a number that can only be hit dice."""
    if re.search(rf"{TYPE}|\d\*|\d\+? ?{HD}|{HD} ?\d", heading, re.I):
        return True
    return any(map(is_known_kind, re.findall(r"[^\W\d]+", heading)))


@lru_cache(maxsize=4096)
def band_in(heading: str) -> Band | None:
    """The levels or the hit dice of a heading that has nothing else."""
    if not any(letter.isdecimal() for letter in heading):
        return None
    if levels := levels_in(heading):
        return levels
    names, hit_dice = names_and_hit_dice(heading)
    return hit_dice_in(hit_dice[0]) if hit_dice and not names else None


def counts_up(headings: Sequence[str]) -> bool:
    """Whether these go 1, 2, 3-4 and so on, as headings do and the cells of a row do not."""
    bands = [band for band in map(band_in, headings) if band]
    follows_on = [
        one.first <= other.first <= (one.last or one.first) + 1 for one, other in pairwise(bands)
    ]
    if not follows_on or bands[0] == bands[-1]:
        return False
    return follows_on[0] and 2 * sum(follows_on) >= len(follows_on)
