"""Telling the undead from the living where a game system has no field for it. A guess is never "yes"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from turn_undead import words
from turn_undead.systems.prose import sentences_in
from turn_undead.systems.sheet import Item, Sheet, listed, text
from turn_undead.words import fold

_SUGGESTIVE = re.compile(
    r"\b(spectral|skeletal|vampiri|mummi|ghostly|ghoulish|zombified|banshee|revenant|phantom|draug|bones?\b(?! golem))"
)
_ENGLISH_DENIAL = re.compile(r"(\bnot|n't|\bnon|\bnever|\bneither|\bnor|\bno) (\w+,? ){0,3}undead")
_ABOUT_OTHERS = re.compile(
    r"\b(to|by|of|against|with|from|near|unlike|like|create|control|raise|animate|summon|command|turn|turning|detect"
    r"|hunt|hate|affect|harm|destroy)s? (\w+ )?undead|undead( \w+)?(,| and| or) constructs"
)
_BECAME = re.compile(
    r"\b(became|become|becomes|becoming|rose as|rise as|returned as) (an? )?undead"
)
_OF_VICTIMS = re.compile(r"\b(victims?|killed|slain|drained|dies?|corpses?)\b")
_NOT_ITS_OWN_NATURE = r"(?! (hunt|slay|kill|master|bane|control|command))"
_LINKING_WORDS = r"of|by|to|against|with|from|for|that|who|which|in|not|near|and|or|\w+ing"


class Sign(NamedTuple):
    undead: bool | None
    source: str
    presumed: bool = False


def noun_phrase(name: str) -> str:
    """What a name is about: "giant bat" in "Giant Bat of the Marsh (2)"."""
    phrase = re.split(
        r"[,(\[/]|\b(?:of|de|du|des|del|di|da|do|von|der)\b|(?<=\w )the\b", fold(name)
    )[0]
    return re.sub(r"[\s\d#]+$|(?<=\w) [a-z]$", "", phrase)


def noun_of(name: str) -> str:
    return re.split(r"[ ・]", noun_phrase(name))[-1]


def classic_named(name: str) -> str | None:
    """Which classic undead a name makes it: "Giant Skeleton" and "Squelette géant" do, "Vampire Bat" does not."""
    phrase = noun_phrase(name)
    if kind := words.key_of(phrase, "classics"):
        return kind
    first, *rest = re.split(r"[ ・]", phrase)
    # In the Romance languages the noun comes first, so "Murciélago vampiro" is a bat.
    noun_first = [] if words.key_of(first, "classics") is None or _is_english(first) else [first]
    noun_last = rest[-1:] if rest and (_is_english(rest[-1]) or not rest[-1].isascii()) else []
    if "chauve souris" in phrase:
        return None
    return next(
        filter(None, (words.key_of(noun, "classics") for noun in noun_first + noun_last)), None
    )


def _is_english(noun: str) -> bool:
    return words.key_of(noun, "classics", language="en") is not None


def suggests_undeath(name: str) -> bool:
    folded = fold(name)
    if (
        re.search(r"\bbat\b", folded)
        and "vampire" in folded
        and not re.search("skelet|zombie|undead", folded)
    ):
        return False
    classic = any(words.pattern("classics", kind).search(folded) for kind in words.keys("classics"))
    return classic or bool(_SUGGESTIVE.search(folded)) or words.mentions(name, "prose", "undead")


def names_undeath(ability: str) -> bool:
    """ "Undead", "Greater Undead" and "Undead Nature" do; "Turn Undead" and "Create Undead" do not."""
    rest, found = words.pattern("prose", "undead").subn("", fold(ability.partition("(")[0]))
    return bool(found) and not re.search(r"\w", words.pattern("prose", "rank").sub("", rest))


def denies(sentence: str) -> bool:
    folded = fold(sentence)
    if "undead" in folded:
        return bool(_ENGLISH_DENIAL.search(folded))
    rest, found = words.pattern("prose", "undead").subn("", folded)
    return bool(found) and bool(words.pattern("prose", "denial").search(rest))


def undead_sign(
    name: str, abilities: Sequence[str] = (), sentences: Sequence[str] | None = None
) -> Sign:
    """Weigh a monster's name, its abilities' names, and what its texts say. `sentences` is None if it has none."""
    kind, noun = classic_named(name), noun_of(name)
    mentions = [
        fold(each)
        for each in (*(sentences or ()), *abilities)
        if words.mentions(each, "prose", "undead")
    ]
    denied = any(map(denies, mentions))
    if any(map(names_undeath, abilities)):
        return Sign(None if denied else True, "features")
    affirmed = any(_affirms(mention, noun) for mention in mentions)
    if denied:
        # "Not unlike other undead" is no denial, so a classic name keeps the question open.
        return (
            Sign(None, "description")
            if kind or affirmed
            else Sign(False, "description", presumed=True)
        )
    if kind:
        return Sign(True, "name")
    if affirmed:
        return Sign(True, "description")
    if suggests_undeath(name):
        return Sign(None, "name")
    if any(map(_leaves_doubt, mentions)):
        return Sign(None, "description")
    return (
        Sign(False, "silence", presumed=True)
        if abilities or sentences is not None
        else Sign(None, "silence")
    )


def monster_sign(sheet: Sheet, abilities: Sequence[Item]) -> Sign:
    """The same, from a sheet's name and biography and from these of its items."""
    excerpts = [
        *sheet.get("excerpts", []),
        *(each for item in abilities for each in listed(item.get("excerpts"))),
    ]
    sentences = sentences_in(excerpts) if excerpts or "excerpts" in sheet else None
    return undead_sign(
        sheet.get("name", ""), [text(item.get("name")) for item in abilities], sentences
    )


def _affirms(mention: str, noun: str) -> bool:
    """Only a sentence about the creature itself: "it is undead" may as well be about its victim."""
    adjectives = rf"((?!({_LINKING_WORDS})\b)\w+,? |(rotting|shambling|walking|flying),? ){{0,4}}"
    subject = rf"((the|an?|these|this) )?((?!({_LINKING_WORDS})\b)\w+ ){{0,3}}{re.escape(noun.removesuffix('s'))}(e?s)?"
    by_name = rf"{subject} (is|are) {adjectives}undead{_NOT_ITS_OWN_NATURE}"
    by_kinship = (
        r"(like|as with|as) (all |other |all other )undead( \w+)?, (they|it|he|she|"
        + subject
        + r")\b"
    )
    return bool(noun) and bool(re.match(f"{by_name}|{by_kinship}", mention))


def _leaves_doubt(mention: str) -> bool:
    if became := _BECAME.search(mention):
        return not _OF_VICTIMS.search(mention[: became.start()])
    return not _ABOUT_OTHERS.search(mention)
