"""What a creature's features and description say about turning, by name or by text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import get_args

from turn_undead import words
from turn_undead.rules.boosts import ON_THE_SHEET, Boost
from turn_undead.rules.dice import plain_numbers
from turn_undead.rules.facts import OF_TURNING, Facts, Trait
from turn_undead.systems import clerics_items, turning_prose
from turn_undead.systems.prose import sentences_in
from turn_undead.systems.sheet import Item, Sheet, hit_points, is_corpse, listed, text
from turn_undead.systems.undead_signs import classic_named, classics_in, denies, noun_of
from turn_undead.words import fold

KEYWORDS = (
    *words.spellings("prose", "undead"),
    *(word for word in words.spellings("prose", "turning") if word != "turn"),
    # Not "turn" alone, which is in every other feature.
    *("turned", "turning", "turn it", "turn them", "turns it", "turns them"),
    *("turn as", "turns as", "turn like", "turns like", "turn resistance"),
    *("turn check", "turn attempt", "turn roll", "turn bonus", "you turn", "rebuk"),
)
INCORPOREAL_KINDS = ("ghost", "wraith", "spectre", "banshee", "phantom", "allip")
_TRAITS: dict[str, Trait] = {trait: trait for trait in get_args(Trait)}
_NUMBERED = re.compile(r"\+ ?([0-9]{1,3})")


@dataclass
class _Findings:
    """What has been read so far of one creature's features and description."""

    traits: set[Trait] = field(default_factory=set)
    kin: set[str] = field(default_factory=set)
    unclear: str | None = None
    columns: list[str] = field(default_factory=list)
    resistances: list[int] = field(default_factory=list)


def named(name: str, kind: str | None = None) -> Facts:
    """What a name alone says. `kind` is the classic undead that it is known to be."""
    kind = kind or classic_named(name)
    facts = Facts(name, kind=kind, nouns=_nouns_for(name, kind))
    return replace(facts, incorporeal=(kind or facts.noun) in INCORPOREAL_KINDS)


def basic_facts(sheet: Sheet, kind: str | None = None) -> Facts:
    """What every game system reads alike: the name, and the values `hp` and `max_hp`."""
    values = sheet.get("values", {})
    return replace(
        named(sheet.get("name", ""), kind),
        dead=is_corpse(values.get("hp"), values.get("max_hp")),
        hit_points=hit_points(values.get("hp")),
    )


def with_features(
    facts: Facts, sheet: Sheet, items: Sequence[Item], only_of_turning: bool = True
) -> Facts:
    """The facts, with what the sheet's description and these items say about turning."""
    found = _Findings()
    for item in items:
        _read_feature(found, item, facts.name)
    if not facts.character:
        _read_text(found, facts.name, sheet.get("excerpts", []), facts.name)
        _read_titles(found, [facts.name, *(text(item.get("name")) for item in items)])
    names = (f"{text(item.get('name'))} {text(item.get('id'))}" for item in items)
    is_incorporeal = any(words.mentions(name, "items", "incorporeal") for name in names)
    traits = found.traits & OF_TURNING if only_of_turning else found.traits
    resistances = (Boost("resistance", each, ON_THE_SHEET) for each in found.resistances)
    return replace(
        facts,
        traits=facts.traits | traits,
        kin=frozenset(found.kin),
        unclear_feature=found.unclear,
        turned_as=" or ".join(dict.fromkeys(found.columns)) or None,
        boosts=(*facts.boosts, *resistances, *_unknown_boosts(facts, sheet)),
        incorporeal=facts.incorporeal or is_incorporeal,
    )


def _unknown_boosts(facts: Facts, sheet: Sheet) -> list[Boost]:
    """The items that speak of turning, but for a creature's traits and those that are applied."""
    applied = [boost.source for boost in facts.boosts]
    speaking = filter(clerics_items.speaks_of_turning, sheet.get("items", []))
    names = (text(item.get("name")) or "?" for item in speaking)
    unknown = (name for name in names if name not in applied and not trait_named(name))
    return [Boost("unknown", source=name) for name in unknown]


def has_item(items: Iterable[Item], key: str) -> bool:
    """Whether any item is called by one of the names that the word files list under this key."""
    return any(words.mentions(text(item.get("name")), "items", key) for item in items)


def trait_named(name: str) -> Trait | None:
    """The trait that a name stands for, ignoring a remark such as "(3/Day)" or "+2"."""
    bare = _NUMBERED.sub("", plain_numbers(name)).partition("(")[0]
    return _TRAITS.get(words.key_of(bare, "traits") or "")


def _read_feature(found: _Findings, item: Item, owner: str) -> None:
    name = text(item.get("name"))
    excerpts = listed(item.get("excerpts"))
    trait = trait_named(text(item.get("id"))) or trait_named(name)
    if trait is None:
        if not any(has_item([item], key) for key in clerics_items.TURNING_FEATURES):
            _read_text(found, name or "?", excerpts, owner)
        return
    found.traits.add(trait)
    if trait == "turn_resistance":
        in_its_name = [int(each) for each in _NUMBERED.findall(plain_numbers(name))]
        found.resistances += in_its_name or _resistances(_about_turning(excerpts))
    if trait == "turning_defiance":
        found.kin |= turning_prose.kin_in(_about_turning(excerpts), owner)


def _read_titles(found: _Findings, names: Sequence[str]) -> None:
    """A stat block's note may be all that there is of a feature, or stand in a creature's name."""
    about_turning = filter(turning_prose.speaks_of_turning, map(fold, names))
    found.columns += filter(None, map(turning_prose.turned_as, about_turning))


def _read_text(found: _Findings, source: str, excerpts: Sequence[str], owner: str) -> None:
    telling = []
    for sentence in _about_turning(excerpts):
        if column := turning_prose.turned_as(sentence):
            found.columns.append(column)
        says_no_more = column or turning_prose.only_says_it_can_be(sentence) or denies(sentence)
        if turning_prose.names_turn_resistance(sentence) or not says_no_more:
            telling.append(sentence)
    if found.columns:
        # The rest of a text that gives a column is mostly advice on using it.
        telling = list(filter(turning_prose.changes_the_odds, telling))
    if not telling:
        return
    traits = set(map(turning_prose.trait_in, telling))
    trait = traits.pop() if len(traits) == 1 else None
    if trait is None:
        found.unclear = found.unclear or source
        return
    found.traits.add(trait)
    found.resistances += _resistances(telling)
    if trait == "turning_defiance":
        found.kin |= turning_prose.kin_in(telling, owner)


def _resistances(sentences: Sequence[str]) -> list[int]:
    """The numbers that sentences plainly give as the creature's own turn resistance."""
    plain = (each for each in sentences if turning_prose.trait_in(each) == "turn_resistance")
    return [number for number in map(turning_prose.turn_resistance_in, plain) if number is not None]


def _about_turning(excerpts: Sequence[str]) -> list[str]:
    return list(filter(turning_prose.speaks_of_turning, map(fold, sentences_in(excerpts))))


def _nouns_for(name: str, classic: str | None) -> frozenset[str]:
    """What Turn Defiance might call a creature of this name."""
    nouns = {turning_prose.EVERYONE, noun_of(name).removesuffix("s")}
    return frozenset(nouns | classics_in(fold(name)) | ({classic} if classic else set()))
