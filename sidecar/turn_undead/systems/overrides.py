"""The GM's last word on an actor, a token or an entry in an encounter file."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError

from turn_undead.rules.boosts import BY_THE_GM, Boost, Figure
from turn_undead.rules.dice import Bonus, Save, plain_numbers
from turn_undead.rules.facts import Ability, Facts, Source
from turn_undead.rules.hit_dice import parse_hit_dice
from turn_undead.rules.limits import (
    MAX_HIT_DICE,
    MAX_HIT_POINTS,
    MAX_LEVEL,
    MAX_MODIFIER,
    MAX_SPEED,
)
from turn_undead.systems.formula import parse_bonus
from turn_undead.systems.sheet import Line, Sheet, Value, text

AS_ON_THE_SHEET = "sheet"
"""A token's override with this value sets its kind's override aside, so the sheet counts."""
ABILITIES: tuple[Ability, ...] = ("wisdom", "charisma")
_BOOSTS: dict[str, Figure] = {
    "level_bonus": "level",
    "dc_bonus": "roll",
    "pool_bonus": "pool",
    "turn_resistance": "resistance",
}
"""The overrides that are boosts, and what each adds to."""
_CHALLENGES = {"1/8": 0.125, "1/4": 0.25, "1/2": 0.5}


def _not_true_or_false(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("use a whole number, not true or false")
    return plain_numbers(value) if isinstance(value, str) else value


def _hit_dice(written: str) -> str:
    parse_hit_dice(written)
    return written


def _bonus(written: str) -> str:
    if "." in plain_numbers(written) or not written:
        raise ValueError('use a whole number, or a sum such as "2 + 1d4"')
    parse_bonus(written)
    return written


def _adds_its_dice(written: str) -> str:
    if parse_bonus(written).minus:
        raise ValueError('dice can only be added, as in "1d6" or "1d6 - 1"')
    return written


def parse_challenge(written: str) -> Fraction:
    plain = plain_numbers(written).translate(str.maketrans("⁄,", "/.", " "))
    with suppress(ValueError):
        rating = _CHALLENGES.get(plain) or float(plain)
        if rating in _CHALLENGES.values() or (rating.is_integer() and 0 <= rating <= 100):
            return Fraction(rating)
    raise ValueError('use a challenge rating such as 2, "1/2" or 0.25')


def _challenge(written: str) -> str:
    return str(parse_challenge(written))


Whole = Annotated[int, BeforeValidator(_not_true_or_false)]
Written = Annotated[str, BeforeValidator(text)]
WrittenHitDice = Annotated[Written, AfterValidator(_hit_dice)]
WrittenBonus = Annotated[Written, AfterValidator(_bonus)]
Modifier = Annotated[Whole, Field(ge=-MAX_MODIFIER, le=MAX_MODIFIER)]
Level = Annotated[Whole, Field(ge=1, le=MAX_LEVEL)]


class CreatureOverrides(BaseModel, defer_build=True):
    undead: bool | None = None
    hit_dice: WrittenHitDice | None = None
    column: Annotated[Written, Field(min_length=1)] | None = None
    turn_resistance: Annotated[Whole, Field(ge=0, le=MAX_HIT_DICE)] | None = None
    challenge: Annotated[Written, AfterValidator(_challenge)] | None = None
    hit_points: Annotated[Whole, Field(ge=1, le=MAX_HIT_POINTS)] | None = None
    save_modifier: WrittenBonus | None = None
    advantage: bool | None = None
    disadvantage: bool | None = None
    immune: bool | None = None
    speed: Annotated[Whole, Field(ge=0, le=MAX_SPEED)] | None = None
    incorporeal: bool | None = None
    revealed: bool | None = None


class ClericOverrides(BaseModel, defer_build=True):
    level: Level | None = None
    level_bonus: Annotated[Whole, Field(ge=-MAX_LEVEL, le=MAX_LEVEL)] | None = None
    proficiency: Modifier | None = None
    wisdom_modifier: Modifier | None = None
    charisma_modifier: Modifier | None = None
    casting: WrittenBonus | None = None
    dc: Modifier | None = None
    dc_bonus: Modifier | None = None
    pool_bonus: Annotated[WrittenBonus, AfterValidator(_adds_its_dice)] | None = None
    holy_symbol: bool | None = None
    evil: bool | None = None
    dismissed: Line | None = None


class Overrides(ClericOverrides, CreatureOverrides):
    """Every fact that the GM can override. None leaves a fact as it was read."""


FACTS = tuple(Overrides.model_fields)


def valid_overrides(stored: Mapping[str, Value]) -> dict[str, Any]:
    """The valid overrides in a flag. An owner can edit it, so damaged values are passed over."""
    fields = {}
    for name, value in stored.items():
        if name in FACTS and value is not None:
            with suppress(ValidationError):
                fields[name] = getattr(Overrides.model_validate({name: value}), name)
    return fields


def overridden(facts: Facts, overrides: Mapping[str, Any], source: str) -> Facts:
    """The facts with valid `overrides` put in. Unknown names, and None, are passed over."""
    given = {name: each for name, each in overrides.items() if name in FACTS and each is not None}
    if not given:
        return facts
    sources = {**facts.sources, **dict.fromkeys(given, Source(source))}
    abilities = dict(facts.abilities)
    for ability in ABILITIES:
        abilities[ability] = given.pop(f"{ability}_modifier", facts.modifier(ability))
    if "undead" in given:
        given["presumed_living"] = False
    if "hit_dice" in given:
        given["hit_dice"] = parse_hit_dice(given["hit_dice"])
    if "challenge" in given:
        given["challenge"] = parse_challenge(given["challenge"])
    if "casting" in given:
        given["casting"] = Save(parse_bonus(given["casting"]))
    if "save_modifier" in given:
        bonus = parse_bonus(given.pop("save_modifier"))
        given["saves"] = {each: _with_bonus(facts.save(each), bonus) for each in ABILITIES}
    boosts = list(facts.boosts)
    for name in [name for name in _BOOSTS if name in given]:
        figure = _BOOSTS[name]
        bonus = parse_bonus(str(given.pop(name)))
        # A bonus adds to the sheet's, and replaces only one that the GM gave before.
        boosts = [each for each in boosts if (each.adds_to, each.source) != (figure, BY_THE_GM)]
        if figure == "resistance":
            boosts = [each for each in boosts if each.adds_to != figure]
        boosts.append(Boost(figure, bonus.flat, dice=bonus.plus))
    return replace(facts, **given, abilities=abilities, boosts=tuple(boosts), sources=sources)


def _with_bonus(save: Save | None, bonus: Bonus) -> Save:
    """The save with the GM's bonus for its own. The sheet's dice stay, so Bane still counts."""
    save = save or Save()
    plus = bonus.plus + save.bonus.plus
    minus = bonus.minus + save.bonus.minus
    return save._replace(bonus=Bonus(bonus.flat, plus, minus))


def overrides_in_force(sheet: Sheet) -> dict[str, dict[str, Any]]:
    """The overrides that count for a sheet, under "actor" or "token". No fact is under both."""
    stored = sheet.get("token_overrides", {})
    own = valid_overrides(stored)
    set_aside = {*own, *(name for name, value in stored.items() if value == AS_ON_THE_SHEET)}
    inherited = valid_overrides(sheet.get("actor_overrides", {}))
    kept = {name: value for name, value in inherited.items() if name not in set_aside}
    return {"actor": kept, "token": own}


def with_stored_overrides(facts: Facts, sheet: Sheet) -> Facts:
    for source, overrides in overrides_in_force(sheet).items():
        facts = overridden(facts, overrides, source)
    return facts
