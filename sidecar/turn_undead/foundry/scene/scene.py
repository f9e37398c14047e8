"""A scene's snapshot, read: the facts about each token."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from turn_undead.foundry.protocol.scene_data import Token
from turn_undead.foundry.record.call import Call, Refusal
from turn_undead.foundry.record.sheets import parse_sheet, read_sheet
from turn_undead.foundry.record.undo_data import Portrait
from turn_undead.rules.facts import Facts
from turn_undead.rules.limits import MAX_MODIFIER
from turn_undead.systems.overrides import overridden
from turn_undead.systems.sheet import Sheet, whole


class Scene:
    """The event's scene, with the facts of each token. Raises Refusal if the scene is gone."""

    def __init__(self, call: Call) -> None:
        request = call.request
        if request.scene is None:
            raise Refusal("scene_gone")
        self.data = request.scene
        self.id = self.data.id
        self.grid = self.data.grid.read()
        self.modifier = whole(self.data.modifier, MAX_MODIFIER) or 0
        self._sheets: dict[int, Sheet] = {}
        self.tokens = {token.id: token for token in self.data.tokens}
        self._deleted: set[str] = set()
        """The ids of the tokens that `recall` has put in."""

        by_sheet = [read_sheet(call, text) for text in self.data.sheets]
        self.facts = {token.id: by_sheet[token.sheet] for token in self.data.tokens}
        """The facts of each token, by its id."""
        combatants = (
            each for combat in request.combats if not combat.ended for each in combat.combatants
        )
        defeated = {each.token for each in combatants if each.defeated and each.scene == self.id}
        for token in self.data.tokens:
            if token.id in defeated or request.dead_status in token.statuses:
                self.facts[token.id] = replace(self.facts[token.id], dead=True)

    def take_in(self, answers: Mapping[str, Mapping[str, Any]]) -> None:
        """Put in the facts that the GM has given, which are by token id."""
        for id in answers.keys() & self.facts.keys():
            self.facts[id] = overridden(self.facts[id], answers[id], "answer")

    def recall(self, id: str, portrait: Portrait) -> None:
        """Put in a deleted token, for cards alone. It is hidden unless `Secrets` says not."""
        uuids = dict.fromkeys(("uuid", "actor", "base"), portrait.creature)
        looks = portrait.model_dump(include={"name", "art", "width"})
        self.tokens[id] = Token(id=id, sheet=0, hidden=True, **uuids, **looks)
        self.facts[id] = Facts(portrait.name, revealed=portrait.shows_name)
        self._deleted.add(id)

    def has(self, id: str) -> bool:
        return id in self.tokens and id not in self._deleted

    def token(self, id: str | None) -> Token:
        if id is None or id not in self.tokens:
            raise Refusal("token_gone")
        return self.tokens[id]

    def named_tokens(self, ids: list[str] | None) -> list[Token]:
        """The tokens with these ids that are still on the scene. Raises Refusal if none is."""
        tokens = [self.tokens[id] for id in dict.fromkeys(ids or ()) if self.has(id)]
        if not tokens:
            raise Refusal("token_gone")
        return tokens

    def acting_token(self, call: Call, id: str | None) -> Token:
        token = self.token(id)
        if not call.request.by_gm and call.request.sender not in token.owners:
            raise Refusal("not_allowed")
        return token

    def sheet_of(self, token: Token) -> Sheet:
        if token.sheet not in self._sheets:
            self._sheets[token.sheet] = parse_sheet(self.data.sheets[token.sheet])
        return self._sheets[token.sheet]

    def stored_on(self, token: Token) -> Mapping[str, Any]:
        """The hit points and uses on a token's actor and its items, as `Sheet.stored` has them."""
        return self.sheet_of(token).get("stored", {})
