"""The GM's last word on an actor, a token or an entry in an encounter file."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from turn_undead.rules.facts import Facts
from turn_undead.rules.hit_dice import parse_hit_dice
from turn_undead.rules.limits import MAX_LEVEL, MAX_MODIFIER
from turn_undead.rules.turning import Save
from turn_undead.systems.formula import parse_bonus
from turn_undead.systems.sheet import Sheet, Value, text


def _not_true_or_false(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("use a whole number, not true or false")
    return value


def _hit_dice(written: str) -> str:
    parse_hit_dice(written)
    return written


def _bonus(written: str) -> str:
    if "." in written or not written:
        raise ValueError('use a whole number, or a sum such as "2 + 1d4"')
    parse_bonus(written)
    return written


Whole = Annotated[int, BeforeValidator(_not_true_or_false)]
WrittenHitDice = Annotated[str, BeforeValidator(text), AfterValidator(_hit_dice)]
Modifier = Annotated[Whole, Field(ge=-MAX_MODIFIER, le=MAX_MODIFIER)]


class CreatureOverrides(BaseModel):
    model_config = ConfigDict(defer_build=True)

    undead: bool | None = None
    hit_dice: WrittenHitDice | None = None
    save_modifier: Annotated[str, BeforeValidator(text), AfterValidator(_bonus)] | None = None
    advantage: bool | None = None
    disadvantage: bool | None = None
    immune: bool | None = None


class ClericOverrides(BaseModel):
    model_config = ConfigDict(defer_build=True)

    level: Annotated[Whole, Field(ge=1, le=MAX_LEVEL)] | None = None
    proficiency: Modifier | None = None
    wisdom_modifier: Modifier | None = None
    dc: Modifier | None = None
    dc_bonus: Modifier | None = None
    holy_symbol: bool | None = None


class Overrides(ClericOverrides, CreatureOverrides):
    """None leaves a fact as it was read."""


def stored_overrides(stored: Value) -> Overrides:
    """From a flag, which its actor's owner can edit: a damaged value must not stop anyone else's turning."""
    fields = {}
    for name, value in stored.items() if isinstance(stored, dict) else ():
        if name in Overrides.model_fields and value is not None:
            with suppress(ValidationError):
                fields[name] = getattr(Overrides.model_validate({name: value}), name)
    return Overrides.model_construct(**fields)


def overridden(facts: Facts, overrides: CreatureOverrides | ClericOverrides, source: str) -> Facts:
    given = {name: value for name, value in overrides if name in Overrides.model_fields and value is not None}
    sources = {**facts.sources, **dict.fromkeys(given, source)}
    if "undead" in given:
        given["presumed_living"] = False
    if "hit_dice" in given:
        given["hit_dice"] = parse_hit_dice(given["hit_dice"])
    if "save_modifier" in given:
        # The sheet's dice stay, so that Bane still counts against a creature with an overridden save.
        save, bonus = facts.save or Save(), parse_bonus(given.pop("save_modifier"))
        bonus = bonus._replace(plus=bonus.plus + save.bonus.plus, minus=bonus.minus + save.bonus.minus)
        given["save"] = save._replace(bonus=bonus)
    return replace(facts, **given, sources=sources)


def with_stored_overrides(facts: Facts, sheet: Sheet) -> Facts:
    for source, stored in (("actor", sheet.get("actor_overrides")), ("token", sheet.get("token_overrides"))):
        if stored:
            facts = overridden(facts, stored_overrides(stored), source)
    return facts
