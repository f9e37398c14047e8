"""What is known of one actor, and what that means for a turning."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.sets.save import difficulty
from turn_undead.rules.turning import Bar, Options, Save

Trait = Literal[
    "turn_resistance",
    "turning_defiance",
    "turn_immunity",
    "magic_resistance",
    "greater_magic_resistance",
    "legendary_resistance",
]
DEFIANCE_FEET = 30


@dataclass(frozen=True)
class Facts:
    """None means unknown, except for `level` and the GM's rulings, where it means there is none."""

    name: str
    undead: bool | None = None
    presumed_living: bool = False
    """Nothing says that it is undead, but the game system has no field that could."""
    dead: bool = False
    ghoul: bool = False
    hit_dice: HitDice | None = None
    save: Save | None = Save()  # noqa: RUF009 - a named tuple, so immutable
    traits: frozenset[Trait] = frozenset()
    legendary_uses: int = 0

    level: int | None = None
    proficiency: int | None = None
    wisdom_modifier: int | None = None
    holy_symbol: bool | None = None

    # The GM's rulings, which no sheet has a field for.
    advantage: bool | None = None
    disadvantage: bool | None = None
    immune: bool | None = None
    dc: int | None = None
    dc_bonus: int | None = None

    sources: Mapping[str, str] = field(default_factory=dict)
    """Where each fact came from: a data path, or a word such as "name"."""

    @property
    def save_dc(self) -> int | None:
        base = self.dc
        if base is None and self.proficiency is not None and self.wisdom_modifier is not None:
            base = difficulty(self.proficiency, self.wisdom_modifier)
        return None if base is None else base + (self.dc_bonus or 0)

    @property
    def is_immune(self) -> bool:
        return "turn_immunity" in self.traits if self.immune is None else self.immune

    @property
    def bar(self) -> Bar | None:
        """Why no rule set can affect this creature."""
        if self.dead:
            return "dead"
        if not self.undead:
            return "unsure" if self.undead is None else "living"
        return "immune" if self.is_immune else None

    def helping_traits(self, options: Options, near_ghast: bool) -> list[Trait]:
        """The traits that help this creature's save."""
        helping: list[Trait] = ["turn_resistance", "turning_defiance"]
        if self.advantage is False:
            return []
        if options.magic_resistance:
            helping += ["magic_resistance", "greater_magic_resistance"]
        traits = self.traits | {"turning_defiance"} if near_ghast and self.ghoul else self.traits
        return [trait for trait in helping if trait in traits]

    def turning_save(self, options: Options, near_ghast: bool = False) -> Save:
        """The sheet's save, with traits and the GM's rulings counted."""
        save = self.save or Save()
        traits = self.helping_traits(options, near_ghast)
        return save._replace(
            advantage=save.advantage or bool(traits) if self.advantage is None else self.advantage,
            disadvantage=save.disadvantage if self.disadvantage is None else self.disadvantage,
            certain="greater_magic_resistance" in traits,
        )
