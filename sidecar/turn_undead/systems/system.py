"""What a game system is to the rest of the sidecar: the fields that it wants, and a reader for them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple

from turn_undead.rules.facts import Facts
from turn_undead.systems.prose import AROUND, MAX_EXCERPTS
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
    items: dict[str, dict[str, str]] = field(default_factory=dict)
    """By item type, the paths to copy besides the name and the type."""
    descriptions: dict[str, str] = field(default_factory=dict)
    """By item type, the path of the text to take excerpts from."""
    biography: str | None = None
    keywords: tuple[str, ...] = ()
    """Only the text around these is copied from a biography or a description."""
    around: int = AROUND
    excerpts: int = MAX_EXCERPTS
    changes: tuple[str, ...] = ()
    """How the keys begin of those changes of active effects that the system does not apply to the actor."""
    effect_values: dict[str, str] = field(default_factory=dict)
    """Paths on an active effect, to copy into each of those changes."""
    settings: tuple[str, ...] = ()
    """World settings of the game system."""


@dataclass(frozen=True)
class Feature:
    """A sheet's own Turn Undead: an item, and which of its activities (by id or by name) if not all."""

    item: str
    activities: tuple[str, ...] = ()
    unholy: bool = False


@dataclass(frozen=True)
class Turners:
    """Who gets the button: a player's browser must know it without Python."""

    class_path: str | None = None
    cleric_words: tuple[str, ...] = ()
    """The button shows where the text at `class_path` has one of these words, or is yet to be filled in."""
    items: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """By item type: it also shows where an item's identifier or name has one of these words."""


class System(NamedTuple):
    ids: tuple[str, ...]
    wanted: Wanted
    read: Reader
    signature: tuple[str, ...] = ()
    """Data paths that only this system's actors all have, for exports that do not name their system."""
    foreign: tuple[str, ...] = ()
    """Data paths that they never have, and the actors of a similar system do."""
    rule_sets: tuple[str, ...] = ("save", "potency", "bx")
    """Those that suit it. The first is what Automatic means."""
    book_rules: tuple[str, ...] = ()
    editions: Mapping[str, str] = MappingProxyType({})
    """Of several books, the one that a value among its settings points to."""
    turners: Turners = Turners()
    unholy_turners: Turners = Turners()
    """Where the rule set has Turn the Unholy."""
    features: tuple[Feature, ...] = ()
    hit_points: str | None = None
    temporary_hit_points: str | None = None
    quiet_update: Mapping[str, bool] = MappingProxyType({})
    """Options that keep it from prompting anyone when hit points change."""
    deletes_expired_effects_from: int | None = None
    """The major version from which it deletes an effect whose time is up."""
