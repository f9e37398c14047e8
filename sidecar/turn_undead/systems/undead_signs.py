"""Telling undead from living where a game system has no field for it. A guess is never "yes"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from turn_undead import words
from turn_undead.systems.prose import sentences_in
from turn_undead.systems.sheet import Item, Sheet, listed, text
from turn_undead.words import fold

_SUGGESTIVE = re.compile(
    r"\b(spectral|skeletal|vampiri|mummi|ghostly|ghoulish|zombified|banshee|revenant|phantom|draug"
    r"|bones?\b(?! golem))"
)
_NAMED_FOR_ITS_LOOKS = re.compile(
    r"\b(ghost|vampire|phantom) (crab|moth|spider|squid|fish|shark|eel|frog|slug|beetle|vine)s?$"
)
_ENGLISH_DENIAL = re.compile(r"(\bnot|n't|\bnon|\bnever|\bneither|\bnor|\bno) (\w+,? ){0,3}undead")
_DISGUISE = re.compile(r"\b(register|detect|appear|look|seem|show|recogni[sz])\w* [\w ]*undead")
_ABOUT_OTHERS = re.compile(
    r"\b(to|by|of|against|with|from|near|unlike|like|create|control|raise|animate|summon|command"
    r"|turn|turning|detect|hunt|hate|affect|harm|destroy)s? (\w+ )?undead"
    r"|undead( \w+)?(,| and| or) (constructs|golems)"
    r"|(^|\band |\bor )(the )?undead( creatures)? are (immune|unaffected|not affected)"
)
_BECAME = re.compile(r"\b(became|becomes?|becoming|rose as|rise as|returned as) (an? )?undead")
_OF_VICTIMS = re.compile(r"\b(victims?|killed|slain|drained|dies?|corpses?)\b")
_DEALINGS = "hunt|slay|kill|master|bane|control|command"
_NOT_ITS_OWN_NATURE = rf"(?! ({_DEALINGS}))"
_LINKING_WORDS = r"of|by|to|against|with|from|for|that|who|which|in|not|near|and|or|\w+ing"
_PLAIN_WORD = rf"(?!({_LINKING_WORDS})\b)\w+"
_ADJECTIVES = rf"({_PLAIN_WORD},? |(rotting|shambling|walking|flying),? ){{0,4}}"


class Sign(NamedTuple):
    """Whether a sheet shows a creature to be undead, and which part of the sheet does."""

    undead: bool | None
    source: str
    presumed: bool = False


def noun_phrase(name: str) -> str:
    """What a name is about: "giant bat" in "Giant Bat of the Marsh (2)"."""
    qualifier = r"[,(\[/]|\b(?:of|de|du|des|del|di|da|do|von|der)\b|(?<=\w )the\b"
    phrase = re.split(qualifier, fold(name))[0]
    return re.sub(r"[\s\d#]+$|(?<=\w) [a-z]$", "", phrase)


def noun_of(name: str) -> str:
    return re.split(r"[ ・]", noun_phrase(name))[-1]


def classic_named(name: str) -> str | None:
    """The classic undead that a name is: "Giant Skeleton" is one, and "Vampire Bat" is none."""
    phrase = noun_phrase(name)
    if kind := words.key_of(phrase, "classics"):
        return kind
    if "chauve souris" in phrase:
        return None
    parts = re.split(r"[ ・]", phrase)
    first, last = parts[0], parts[-1]
    # In the Romance languages the noun comes first, so "Murciélago vampiro" is a bat.
    if (kind := words.key_of(first, "classics")) and not _is_english(first):
        return kind
    return words.key_of(last, "classics") if _is_english(last) or not last.isascii() else None


def classics_in(folded: str) -> set[str]:
    """The classic undead that a folded text mentions, in English."""
    kinds = words.keys("classics")
    return {kind for kind in kinds if words.pattern("classics", kind).search(folded)}


def _is_english(noun: str) -> bool:
    return words.key_of(noun, "classics", language="en") is not None


def suggests_undeath(name: str) -> bool:
    folded = fold(name)
    is_a_vampire_bat = re.search(r"\bbat\b", folded) and "vampire" in folded
    if is_a_vampire_bat and not re.search("skelet|zombie|undead", folded):
        return False
    is_suggestive = classics_in(folded) or _SUGGESTIVE.search(folded)
    return bool(is_suggestive) or words.mentions(name, "prose", "undead")


def names_undeath(ability: str) -> bool:
    """Whether an ability's name makes its owner undead: "Greater Undead", not "Turn Undead"."""
    rest, found = words.pattern("prose", "undead").subn("", fold(ability.partition("(")[0]))
    return bool(found) and not re.search(r"\w", words.pattern("prose", "rank").sub("", rest))


def is_about_others(text: str) -> bool:
    """Whether "undead" here is what a creature deals with, as in "undead hunter"."""
    return bool(_ABOUT_OTHERS.search(fold(text)) or re.search(rf"undead ({_DEALINGS})", fold(text)))


def denies(sentence: str) -> bool:
    """Whether a sentence says that something is not undead."""
    folded = fold(sentence)
    if "undead" in folded:
        return bool(_ENGLISH_DENIAL.search(folded)) and not _DISGUISE.search(folded)
    before, *after = words.pattern("prose", "undead").split(folded, maxsplit=1)
    if not after:
        return False
    # A denial stands just before the word, or in Japanese straight after it.
    denial = words.pattern("prose", "denial")
    return bool(denial.search(" ".join(before.split()[-4:])) or denial.match(after[0]))


def monster_sign(sheet: Sheet, abilities: Sequence[Item]) -> Sign:
    """Whether a monster is undead, by its sheet's name and biography and by these abilities."""
    name = sheet.get("name", "")
    titles = [text(item.get("name")) for item in abilities]
    excerpts = [each for item in abilities for each in listed(item.get("excerpts"))]
    texts = (*sentences_in([*sheet.get("excerpts", []), *excerpts]), *titles)
    mentions = [fold(each) for each in texts if words.mentions(each, "prose", "undead")]
    denied = any(map(denies, mentions))
    if any(map(names_undeath, titles)):
        return Sign(None if denied else True, "features")
    is_a_classic = classic_named(name) is not None
    affirmed = any(_affirms(mention, noun_of(name)) for mention in mentions)
    if denied:
        # "Not unlike other undead" is no denial, so a classic name keeps the question open.
        is_open = is_a_classic or affirmed
        return Sign(None, "description") if is_open else Sign(False, "description", presumed=True)
    if is_a_classic or affirmed:
        return Sign(True, "name" if is_a_classic else "description")
    is_described = bool(abilities) or "excerpts" in sheet
    return _without_a_plain_sign(name, mentions, is_described)


def _without_a_plain_sign(name: str, mentions: Sequence[str], is_described: bool) -> Sign:
    is_a_look_alike = is_described and _NAMED_FOR_ITS_LOOKS.search(noun_phrase(name))
    if suggests_undeath(name) and not is_a_look_alike:
        return Sign(None, "name")
    if any(map(_leaves_doubt, mentions)):
        return Sign(None, "description")
    return Sign(False, "silence", presumed=True) if is_described else Sign(None, "silence")


def _affirms(mention: str, noun: str) -> bool:
    """Whether a sentence calls the creature undead by name. "It is undead" may be of a victim."""
    itself = rf"{re.escape(noun.removesuffix('s'))}(e?s)?"
    subject = rf"((the|an?|these|this) )?({_PLAIN_WORD} ){{0,3}}{itself}"
    by_name = rf"{subject} (is|are) {_ADJECTIVES}undead{_NOT_ITS_OWN_NATURE}"
    by_origin = (
        rf"{subject} (is|are) [\w ]+ (that|who|which) "
        r"(became|ha(s|ve) become|(ha(s|ve) chosen|chose) to become) undead"
    )
    by_kinship = (
        rf"(like|as with|as) (all |other ){{1,2}}undead( \w+)?, (they|it|he|she|{subject})\b"
    )
    return bool(noun) and bool(re.match(f"{by_name}|{by_origin}|{by_kinship}", mention))


def _leaves_doubt(mention: str) -> bool:
    if became := _BECAME.search(mention):
        return not _OF_VICTIMS.search(mention[: became.start()])
    return not _ABOUT_OTHERS.search(mention)
