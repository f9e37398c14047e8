"""What a game system is to the rest of the sidecar: the fields that it wants, and a reader for them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from turn_undead.rules.facts import Facts
from turn_undead.systems.sheet import Sheet, Value

Reader = Callable[[Sheet, Mapping[str, Value]], Facts]
"""From a sheet and the game system's own settings."""


@dataclass(frozen=True)
class Wanted:
    """What to copy from an actor to make its `Sheet`. Live actors and exports are copied alike."""

    values: dict[str, str]
    """Data paths, by the short name that the reader knows them by."""
    formulas: dict[str, str] = field(default_factory=dict)
    """Likewise, for text in which Foundry should fill in @references."""
    item_types: tuple[str, ...] = ()
    item_values: dict[str, str] = field(default_factory=dict)
    biography: str | None = None
    keywords: dict[str, tuple[int, int]] = field(default_factory=dict)
    """Only these words are copied from the biography, each with so many characters before and after."""
    settings: tuple[str, ...] = ()
    """World settings of the game system."""


@dataclass(frozen=True)
class Feature:
    """A sheet's own Turn Undead: an item, and which of its activities (by id or name) if not all."""

    item: str
    activities: tuple[str, ...] = ()


@dataclass(frozen=True)
class Hint:
    """Kept in the world, for what a player's browser must know without the sidecar."""

    class_path: str | None = None
    cleric_words: tuple[str, ...] = ()
    """The button shows where the text at `class_path` has one of these words or is yet to be filled in."""
    features: tuple[Feature, ...] = ()


class System(NamedTuple):
    ids: tuple[str, ...]
    wanted: Wanted
    read: Reader
    signature: str = ""
    """A data path that only this system's actors have, for exports that do not name their system."""
    rule_set: str = "save"
    hint: Hint = Hint()
    hit_points: str | None = None
    temporary_hit_points: str | None = None
    legendary_spent: str | None = None
