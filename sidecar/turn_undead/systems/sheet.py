"""The part of an actor that a game system asked for. People type anything, so read leniently."""

import math
from typing import Annotated, Any

from pydantic import Field, StringConstraints, with_config
from typing_extensions import TypedDict

from turn_undead.rules.dice import plain_numbers
from turn_undead.rules.hit_dice import HitDice, parse_hit_dice
from turn_undead.rules.limits import MAX_HIT_POINTS, MAX_TEXT
from turn_undead.systems.prose import MAX_EXCERPT, MAX_EXCERPTS

MAX_PLAIN_VALUES = 1000
MAX_DEPTH = 6
"""How many values are offered to a GM who teaches a game system, and from how deep in a sheet."""

Line = Annotated[str, StringConstraints(max_length=MAX_EXCERPT)]
Value = Any
"""A field's text, number, true, or list of texts. Null, false and blank fields are left out."""
Item = dict[Line, Value]


@with_config(extra="ignore")
class Sheet(TypedDict, total=False):
    """What was copied from one actor. `values` are under the short names that `Wanted` gave."""

    name: Line
    type: Line
    values: dict[Line, Value]
    plain_values: Annotated[dict[Line, Value], Field(max_length=MAX_PLAIN_VALUES)]
    """All that the actor has, by data path. It is sent only while the GM teaches a game system."""
    items: Annotated[list[Item], Field(max_length=5000)]
    changes: Annotated[list[Item], Field(max_length=1000)]
    """The changes of the actor's active effects: a `key`, a `value`, and a `type` or a `mode`."""
    excerpts: Annotated[list[Line], Field(max_length=MAX_EXCERPTS)]
    """The text around each keyword in the biography. Absent when the biography is blank."""
    stored: dict[Line, Value]
    """What `Wanted.stored` finds, by the path, or by an item's id, a space and the path."""
    actor_overrides: dict[Line, Value]
    token_overrides: dict[Line, Value]


def of_type(sheet: Sheet, *types: str) -> list[Item]:
    return [item for item in sheet.get("items", []) if item.get("type") in types]


def text(value: Value) -> str:
    return str(value).strip()[:MAX_TEXT] if type(value) in (str, int, float) else ""


def figures(value: Value) -> str:
    """Text that holds numbers, with full-width digits and German dice put into ASCII."""
    return plain_numbers(text(value))


def listed(value: Value) -> list[str]:
    entries = value[:100] if isinstance(value, list) else []
    return [each for each in entries if isinstance(each, str)]


def number(value: Value, limit: float = 1e9) -> float | None:
    if value is None:
        return None
    try:
        parsed = float(figures(value))
    except ValueError:
        return None
    return parsed if abs(parsed) <= limit else None


def whole(value: Value, limit: float = 1000) -> int | None:
    parsed = number(value, limit)
    return None if parsed is None else math.floor(parsed)


def level(value: Value) -> int | None:
    return max(whole(value, limit=1e9) or 0, 0) or None


def levels_of(calling: Item) -> int:
    """A class item's levels, or 0."""
    return level(calling.get("levels")) or 0


def hit_dice(value: Value) -> HitDice | None:
    try:
        return parse_hit_dice(text(value))
    except ValueError:
        return None


def hit_points(value: Value) -> int | None:
    """Hit points above 0. None for any other value, since a sheet with none may only be blank."""
    return max(whole(value, MAX_HIT_POINTS) or 0, 0) or None


def is_corpse(hit_points: Value, maximum: Value) -> bool:
    """Whether hit points show a creature to be dead. Blank ones do not, nor does 0 of 0."""
    left = number(hit_points)
    return left is not None and left <= 0 and number(maximum) != 0


def is_conditional(change: Item) -> bool:
    """Whether a change applies only to some rolls."""
    return any(
        change.get(key) not in (None, "{}", "[]") for key in ("conditions", "effect_conditions")
    )
