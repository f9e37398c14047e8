"""A scene's snapshot, read: the facts about each token, and what each may be called in front of players."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from pydantic_core import to_json

from turn_undead.foundry.replies import Text, say
from turn_undead.foundry.requests import SECRET, Scene, Token, World
from turn_undead.rules.facts import Facts
from turn_undead.systems import SYSTEMS
from turn_undead.systems.generic import generic_system
from turn_undead.systems.overrides import with_stored_overrides
from turn_undead.systems.system import Hint, Reader, System, Wanted

METRES = ("m", "meter", "meters", "metre", "metres")
METRES_PER_FOOT = 0.3  # a five-foot square is 1.5 m on metric maps


@dataclass(frozen=True)
class Description:
    step: Literal["description"]
    wanted: Wanted
    hint: Hint


def system_of(world: World) -> System:
    settings = world.settings
    paths = (settings.hit_dice_path, settings.level_path, settings.hit_points_path)
    return SYSTEMS.get(world.system) or generic_system(*paths)


def describe(world: World) -> Description:
    system = system_of(world)
    return Description("description", system.wanted, system.hint)


@lru_cache(maxsize=256)
def _read(read: Reader, sheet_json: bytes, settings_json: bytes) -> Facts:
    """Cached by content: every step of an attempt brings the same sheets again."""
    sheet = json.loads(sheet_json)
    return with_stored_overrides(read(sheet, json.loads(settings_json)), sheet)


class Table:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.system = system_of(scene)
        self.actor = next(token for token in scene.tokens if token.id == scene.actor)
        settings = to_json(scene.system_settings)
        self.facts = [_read(self.system.read, to_json(sheet), settings) for sheet in scene.sheets]
        """By sheet."""

    def from_feet(self, feet: float) -> float:
        return feet * METRES_PER_FOOT if self.scene.units.strip(" .").lower() in METRES else feet

    def shows_name(self, token: Token) -> bool:
        return self.scene.settings.reveal_names or (token.named and token.disposition != SECRET)

    def actor_name(self, unnamed: str) -> Text:
        is_character = self.scene.sheets[self.actor.sheet].get("type") == "character"
        return self.actor.name if is_character or self.shows_name(self.actor) else say(unnamed)


class Labels:
    """Creatures are numbered as players first meet them, so a number is stable and counts nothing unseen."""

    def __init__(self, table: Table, shown: Iterable[Token]) -> None:
        self._table = table
        self.numbers = dict(table.scene.labels)
        taken = set(self.numbers.values())
        # The scene's numbers win: another cleric may have used one while this attempt was waiting.
        for key, number in table.scene.answers.labels.items():
            if key not in self.numbers and number not in taken:
                self.numbers[key] = number
        last = max(self.numbers.values(), default=0)
        self._namesakes: Counter[str] = Counter()
        for token in shown:
            if table.shows_name(token):
                self._namesakes[token.name] += 1
            if token.key not in self.numbers:
                self.numbers[token.key] = last = last + 1

    def for_players(self, token: Token) -> Text:
        if not self._table.shows_name(token):
            return say("Label.unnamed", number=self.numbers[token.key])
        return token.name if self._namesakes[token.name] == 1 else self.for_gm(token)

    def for_gm(self, token: Token) -> Text:
        number = self.numbers.get(token.key)
        return f"{token.name} ({number})" if number else token.name
