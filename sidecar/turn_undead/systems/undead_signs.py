"""Telling the undead from the living where a game system has no field for it. A guess is never "yes"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

CLASSICS = {"skeleton", "zombie", "ghoul", "ghast", "wight", "wraith", "mummy", "spectre", "vampire", "ghost"}
KEYWORDS = {"undead": (32, 24)}
_SPELLINGS = {"specter": "spectre", "mummies": "mummy"}
_SUGGESTIVE = re.compile(
    rf"\b({'|'.join(CLASSICS)}|specter|spectral|skeletal|vampiric|mummi|undead|lich\b|banshee|revenant|phantom)"
)
_DENIAL = re.compile(r"(\bnot|n['’]t|\bnon|\bnever)[ -](\w+ ){0,2}undead")  # noqa: RUF001 - as typeset
_ABOUT_OTHERS = re.compile(
    r"\b(to|by|of|against|with|from|near|unlike|become|create|control|raise|turn|hunt|hate)s? (\w+ )?undead"
    r"|undead( \w+)?(,| and| or) constructs"
)


class Sign(NamedTuple):
    undead: bool | None
    source: str
    presumed: bool = False


def kind_named(name: str) -> str:
    """The noun that a name is about: "bat" in both "Giant Vampire Bat" and "Bat, Giant Vampire (2)"."""
    phrase = re.split(r"[,(\[]|\bof\b|(?<=\w )the\b", name.lower())[0]
    noun = next(reversed(re.findall(r"\b[^\W\d]{3,}\b", phrase)), "")
    noun = _SPELLINGS.get(noun, noun)
    return noun.removesuffix("s") if noun.removesuffix("s") in CLASSICS else noun


def undead_sign(name: str, abilities: Sequence[str] = (), excerpts: Sequence[str] | None = None) -> Sign:
    """Weigh a monster's name, its abilities' names, and what its biography says around the word "undead"."""
    if "undead" in (ability.lower() for ability in abilities):
        return Sign(True, "features")
    kind = kind_named(name)
    mentions = [excerpt.lower() for excerpt in excerpts or () if "undead" in excerpt.lower()]
    own = [mention for mention in mentions if _affirms(mention, kind)]
    if not own and any(map(_DENIAL.search, mentions)):
        # "Not unlike other undead" is no denial, so a classic name keeps the question open.
        return Sign(None if kind in CLASSICS else False, "biography", presumed=kind not in CLASSICS)
    if kind in CLASSICS:
        return Sign(True, "name")
    if own:
        return Sign(None if any(map(_DENIAL.search, mentions)) else True, "biography")

    vampire_bat = kind == "bat" and "vampire" in name.lower()
    if _SUGGESTIVE.search(name.lower()) and not vampire_bat:
        return Sign(None, "name")
    if not all(map(_ABOUT_OTHERS.search, mentions)):
        return Sign(None, "biography")
    described = bool(abilities) or excerpts is not None
    return Sign(False, "silence", presumed=True) if described else Sign(None, "silence")


def _affirms(mention: str, kind: str) -> bool:
    """Only a sentence about the creature itself: "it is undead" may as well be about its victim."""
    by_name = rf"(the |an? )?{re.escape(kind)}s? (is|are) (an? |the )?((mindless|intelligent) )?undead"
    claim = rf"{by_name}(?![ -](hunt|slay|kill))|(like|as with) all undead, (they|it)\b"
    return bool(re.search(rf"(^|[.!?] )({claim})", mention))
