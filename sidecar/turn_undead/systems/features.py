"""What a creature's features say about turning, by name or by text."""

import re
from collections.abc import Iterable
from typing import NamedTuple, get_args

from turn_undead import words
from turn_undead.rules.facts import Trait
from turn_undead.systems.prose import sentences_in
from turn_undead.systems.sheet import Item, listed, text
from turn_undead.systems.undead_signs import noun_of
from turn_undead.words import fold

KEYWORDS = (
    *words.spellings("prose", "undead"),
    *(word for word in words.spellings("prose", "turning") if word != "turn"),
    # Not "turn" alone, which is in every other feature.
    "turned",
    "turning",
    "turn it",
    "turn them",
)
_TRAITS: dict[str, Trait] = {trait: trait for trait in get_args(Trait)}
_ENGLISH_TURNING = re.compile(
    r"\bturn(s|ing)? (the )?undead"
    r"|\b(be|being|against|from) turned\b(?! (in)?to\b| against| aside| invisible| off| over)"
    r"|\b(to|against|from|resists?|by) turning\b(?! (in)?to\b| invisible)|\bclerics?\b.*\bturn(ed| it| them)\b"
    r"|\bturning (effects?|attempts?)"
)
_CANNOT_BE_TURNED = re.compile(r"\b(can ?not|can't|never|may not) be turned|\bno \w+ can turn\b")
_CONDITION = re.compile(r"\b(while|unless|until|if|only|except|as long as|as an?|levels?)\b")
_ITS_OWN_POWER = re.compile(
    r"\b(can|may|to|uses?) (use )?turn undead|^turn undead|\bchannel divinity"
)
_POWERS = ("turn_undead", "turn_the_unholy", "channel_divinity")
_EVERYONE = "*"
OF_TURNING: frozenset[Trait] = frozenset({"turn_resistance", "turning_defiance", "turn_immunity"})
"""Outside dnd5e only these count: another game's "Magic Resistance" is another rule."""


class Features(NamedTuple):
    traits: frozenset[Trait]
    kin: frozenset[str]
    unclear: str | None


def trait_named(name: str) -> Trait | None:
    """Without a bracketed remark, as in "Legendary Resistance (3/Day)"."""
    return _TRAITS.get(words.key_of(re.split("[(\uff08]", name)[0], "traits") or "")


def read_features(items: Iterable[Item], owner: str) -> Features:
    traits: set[Trait] = set()
    kin: set[str] = set()
    unclear = None
    for item in items:
        name = text(item.get("name"))
        sentences = [fold(each) for each in sentences_in(listed(item.get("excerpts")))]
        about_turning = list(filter(_speaks_of_turning, sentences))
        trait = trait_named(text(item.get("id"))) or trait_named(name)
        is_the_power_itself = any(words.mentions(name, "items", key) for key in _POWERS)
        if not trait and about_turning and not is_the_power_itself:
            readings = set(map(_reading, about_turning))
            trait = readings.pop() if len(readings) == 1 else None
            unclear = unclear or (None if trait else name or "?")
        if trait:
            traits.add(trait)
        if trait == "turning_defiance":
            kin |= _kin_in(" ".join(about_turning), owner) or {"ghoul"}
    return Features(frozenset(traits), frozenset(kin), unclear)


def words_for(name: str, classic: str | None) -> frozenset[str]:
    """What Turn Defiance might call a creature of this name."""
    kinds = {kind for kind in words.keys("classics") if words.mentions(name, "classics", kind)}
    return frozenset({_EVERYONE, noun_of(name).removesuffix("s"), classic or _EVERYONE} | kinds)


def _speaks_of_turning(sentence: str) -> bool:
    # A possessing ghost is safe from all effects "except those that turn undead", which changes nothing for us.
    sentence = words.pattern("prose", "exception").split(sentence)[0]
    if "turn" in sentence:
        if re.search(r"\b(that use|in place) of turn undead", sentence):
            return False
        own_power = _ITS_OWN_POWER.search(sentence) and not re.search(
            r"\b(against|immune|effects?|resist)", sentence
        )
        return bool(_ENGLISH_TURNING.search(sentence)) and not own_power
    return words.mentions(sentence, "prose", "turning") and words.mentions(
        sentence, "prose", "undead"
    )


def _reading(sentence: str) -> Trait | None:
    def says(key: str) -> bool:
        return words.mentions(sentence, "prose", key)

    immune = says("immune") or bool(_CANNOT_BE_TURNED.search(sentence))
    negated = re.search(r"\b(not|n't|no longer|loses?)\b( \w+){0,2} (immun|advantage)", sentence)
    if says("disadvantage") or says("advantage") == immune or negated:
        return None
    if says("advantage") and says("others"):
        return "turning_defiance"
    if says("others") or _CONDITION.search(sentence):
        return None
    return "turn_immunity" if immune else "turn_resistance"


def _kin_in(sentence: str, owner: str) -> set[str]:
    """Whom the text names. In "the ghast and any ghouls within 30 feet", that is the ghouls."""
    if named := re.search(
        r"(\w+) (?:creatures? )?(?:of its choice |that are |that it can see )?(?:within|nearby)",
        sentence,
    ):
        noun = named[1]
        if noun in (
            "undead",
            "allies",
            "ally",
            "creatures",
            "creature",
            "minions",
            "servants",
            "others",
        ):
            return {_EVERYONE}
        listed_before = re.split(r"\b(?:any|all|each|other)\b", sentence[: named.end()])[-1]
        return {noun.removesuffix("s")} | _classics_in(listed_before)
    others = _classics_in(sentence) - _classics_in(fold(owner))
    # One mention of the undead is in "effects that turn undead". A second is whom it helps.
    everyone = len(words.pattern("prose", "undead").findall(sentence)) > 1
    return others or ({_EVERYONE} if everyone else set())


def _classics_in(folded: str) -> set[str]:
    return {
        kind for kind in words.keys("classics") if words.pattern("classics", kind).search(folded)
    }
