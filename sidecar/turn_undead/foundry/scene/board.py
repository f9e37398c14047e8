"""A scene's snapshot, read: the facts about each token."""

import hashlib
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic_core import to_json

from turn_undead.foundry.protocol.requests import Token
from turn_undead.foundry.record.work import Refusal, Work
from turn_undead.rules.facts import Facts
from turn_undead.rules.limits import MAX_CREATURES, MAX_MODIFIER
from turn_undead.systems.overrides import overridden, with_stored_overrides
from turn_undead.systems.sheet import Sheet, Value, whole
from turn_undead.systems.system import Reader

_READINGS: OrderedDict[tuple[Reader, bytes], Facts] = OrderedDict()


def _read(read: Reader, sheet: Sheet, settings: Mapping[str, Value]) -> Facts:
    """Every step of an attempt brings the same sheets again. They are remembered by digest, as they can be large."""
    key = read, hashlib.blake2b(to_json([sheet, settings]), digest_size=16).digest()
    if key not in _READINGS:
        _READINGS[key] = with_stored_overrides(read(sheet, settings), sheet)
        if len(_READINGS) > MAX_CREATURES:
            _READINGS.popitem(last=False)
    return _READINGS[key]


class Board:
    def __init__(self, work: Work, answers: Mapping[str, Mapping[str, Any]] | None = None) -> None:
        """`answers` are facts that the GM has given, by token."""
        request = work.request
        if request.scene is None:
            raise Refusal("scene_gone")
        self.scene = request.scene
        self.grid = self.scene.grid.read()
        self.modifier = whole(self.scene.modifier, MAX_MODIFIER) or 0
        self.tokens = {token.id: token for token in self.scene.tokens}

        by_sheet = [
            _read(work.system.read, sheet, request.system_settings) for sheet in self.scene.sheets
        ]
        combatants = (
            each for combat in request.combats if not combat.ended for each in combat.combatants
        )
        defeated = {
            each.token for each in combatants if each.defeated and each.scene == self.scene.id
        }
        self.facts: dict[str, Facts] = {}
        """By token id."""
        for token in self.scene.tokens:
            facts = overridden(by_sheet[token.sheet], (answers or {}).get(token.id, {}), "answer")
            marked_dead = token.id in defeated or request.dead_status in token.statuses
            self.facts[token.id] = replace(facts, dead=True) if marked_dead else facts

    def token(self, id: str | None) -> Token:
        if id is None or id not in self.tokens:
            raise Refusal("token_gone")
        return self.tokens[id]

    def acting_token(self, work: Work, id: str | None) -> Token:
        token = self.token(id)
        if not work.request.by_gm and work.request.sender not in token.owners:
            raise Refusal("not_allowed")
        return token
