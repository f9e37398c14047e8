"""Reading one sentence about turning. Each has been through `words.fold`."""

import re
from collections.abc import Sequence

from turn_undead import words
from turn_undead.rules.facts import Trait

EVERYONE = "*"
"""Among the kin whom Turn Defiance helps, this stands for all undead."""
_ENGLISH_TURNING = re.compile(
    r"\bturn(s|ing)? (the )?undead"
    r"|\b(be|being|against|from) turned\b(?! (in)?to\b| against| aside| invisible| off| over)"
    r"|\b(is|are) turned \(?as\b"
    r"|\b(to|against|from|resists?|by) turning\b(?! (in)?to\b| invisible)"
    r"|\bclerics?\b.*\bturn(ed|s? it|s? them)\b"
    r"|\bturning (effects?|attempts?)"
)
_CANNOT_BE_TURNED = re.compile(r"\b(can ?not|can't|never|may not) be turned|\bno \w+ can turn\b")
_CAN_BE_TURNED = re.compile(r"\b(can|may|could) (also |still )?be turned|\bsubject to being turned")
_CONDITION = re.compile(r"\b(while|unless|until|if|only|except|as long as|as an?|levels?)\b")
_MODIFIER = re.compile(r"\b(bonus|penalty|harder|easier|difficult\w*|advantage|disadvantage)\b")
_OF_OTHERS = re.compile(
    r"\b(victims?|slain|killed|creates?|summons?|animates?|raises?|controls?)\b"
)
_ITS_OWN_POWER = re.compile(
    r"\b(can|may|to|uses?) (use )?turn undead|^turn undead|\bchannel divinity"
)
_AGAINST_ITSELF = re.compile(r"\b(against|immune|effects?|resist)")
_NEVER_ABOUT_ITSELF = re.compile(r"\b(that use|in place) of turn undead|\byour turn undead")
_NEGATED = re.compile(r"\b(not|n't|no longer|loses?)\b( \w+){0,2} (immun|advantage)")
_TURNED_AS = re.compile(
    r"\bturn(?:ed|s? it|s? them)(?: by (?:an? |the )?\w+)?,? \(?"
    r"(?:as (?:if|though) (?:it|they) (?:was|were) |(?:\w+ the same \w+ )?as |like )(?:an? |the )?"
    r"(?P<column>[\w'*+ ]{1,40}?)(?= and | but | by | with | for |[^\w'*+ ]|$)"
)
_NO_COLUMN = re.compile(r"(long|well|normal|usual|such|(any |all |other |normal )*undead)\b")
_ALL_OF_ITS_SIDE = (
    "undead",
    "allies",
    "ally",
    "creatures",
    "creature",
    "minions",
    "servants",
    "others",
)
_WHOM = re.compile(
    r"(\w+) (?:creatures? )?(?:of its choice |that are |that it can see )?(?:within|nearby)"
)


def speaks_of_turning(sentence: str) -> bool:
    # A possessing ghost is safe from all "except those that turn undead", which is no news to us.
    sentence = words.pattern("prose", "exception").split(sentence)[0]
    if "turn" not in sentence:
        names_a_column = _says(sentence, "like") and bool(classics_in(sentence))
        return _says(sentence, "turning") and (_says(sentence, "undead") or names_a_column)
    if _NEVER_ABOUT_ITSELF.search(sentence):
        return False
    is_its_own_power = _ITS_OWN_POWER.search(sentence) and not _AGAINST_ITSELF.search(sentence)
    return bool(_ENGLISH_TURNING.search(sentence)) and not is_its_own_power


def turned_as(sentence: str) -> str | None:
    """The "wight" of "it can be turned as a wight"."""
    if "turn" not in sentence:
        _, *likeness = words.pattern("prose", "like").split(sentence, maxsplit=1)
        kinds = classics_in(likeness[0]) if likeness and not _says(sentence, "denial") else set()
        return kinds.pop() if len(kinds) == 1 else None
    found = _TURNED_AS.search(sentence)
    if found is None or _NO_COLUMN.match(found["column"]) or _CANNOT_BE_TURNED.search(sentence):
        return None
    is_conditional = re.search(r"\b(while|unless|until|only)\b", sentence)
    return None if is_conditional else found["column"].strip()


def only_says_it_can_be(sentence: str) -> bool:
    """As stock descriptions do, often beside what the creature is immune to."""
    has_a_catch = _CONDITION.search(sentence) or _MODIFIER.search(sentence)
    return bool(_CAN_BE_TURNED.search(sentence)) and not has_a_catch


def changes_the_odds(sentence: str) -> bool:
    helps = _MODIFIER.search(sentence) or re.search(r"[0-9]", sentence)
    return bool(helps or _says(sentence, "immune") or _CANNOT_BE_TURNED.search(sentence))


def trait_in(sentence: str) -> Trait | None:
    """None if it is not plain."""
    gives_immunity = _says(sentence, "immune") or bool(_CANNOT_BE_TURNED.search(sentence))
    gives_advantage = _says(sentence, "advantage")
    is_muddled = _says(sentence, "disadvantage") or _NEGATED.search(sentence)
    if gives_advantage == gives_immunity or is_muddled:
        return None
    if _says(sentence, "others"):
        return "turning_defiance" if gives_advantage else None
    if _CONDITION.search(sentence) or _OF_OTHERS.search(sentence):
        return None
    return "turn_immunity" if gives_immunity else "turn_resistance"


def kin_in(sentences: Sequence[str], owner: str) -> set[str]:
    """Whom Turn Defiance helps. In "the ghast and any ghouls within 30 feet", it is the ghouls."""
    sentence = " ".join(sentences)
    if whom := _WHOM.search(sentence):
        if whom[1] in _ALL_OF_ITS_SIDE:
            return {EVERYONE}
        listed_before = re.split(r"\b(?:any|all|each|other)\b", sentence[: whom.end()])[-1]
        return {whom[1].removesuffix("s")} | classics_in(listed_before)
    if others := classics_in(sentence) - classics_in(words.fold(owner)):
        return others
    # One mention of the undead is in "effects that turn undead". A second is whom it helps.
    names_the_undead = len(words.pattern("prose", "undead").findall(sentence)) > 1
    return {EVERYONE} if names_the_undead else {"ghoul"}


def classics_in(folded: str) -> set[str]:
    kinds = words.keys("classics")
    return {kind for kind in kinds if words.pattern("classics", kind).search(folded)}


def _says(sentence: str, key: str) -> bool:
    return bool(words.pattern("prose", key).search(sentence))
