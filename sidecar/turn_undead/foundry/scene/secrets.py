"""What players may learn: whom they can be told about, by what name, and which of them are told."""

from collections import defaultdict
from collections.abc import Iterable
from string import ascii_uppercase
from typing import Any

from turn_undead.foundry.protocol.replies import CardFlag, Post
from turn_undead.foundry.protocol.requests import SECRET, Aim, Token
from turn_undead.foundry.protocol.views import Card
from turn_undead.foundry.record.record import Lapse, Numbering, id_for
from turn_undead.foundry.record.work import Work
from turn_undead.foundry.scene.board import Board
from turn_undead.rules.phrases import Text, say


class Secrets:
    """For one turning or check.

    Creatures are numbered as players meet them, so a number is stable and counts nothing that they have not
    seen. To the GM, namesakes that have no number are told apart by letters.
    """

    def __init__(
        self,
        work: Work,
        table: Board,
        acting: Token,
        aim: Aim,
        gm_aimed: bool,
        user: str,
        mode: str,
    ) -> None:
        self._work, self._table, self._acting, self._user = work, table, acting, user
        self._witnessed, self._gm_aimed = set(aim.witnessed), gm_aimed
        self._numbers = dict(work.record.numberings.get(table.scene.id, Numbering()).numbers)
        self._namesakes: dict[str, dict[str, int]] = defaultdict(dict)
        for token in table.scene.tokens:
            self._namesakes[token.name].setdefault(token.key, len(self._namesakes[token.name]))
        self._shown_names: dict[str, int] = defaultdict(int)

        gms = work.request.gms
        if not self.is_public(acting):
            mode = "gm" if mode != "blind" else mode
        self.audience = {"gm": list(dict.fromkeys([*gms, user])), "blind": gms, "self": [user]}.get(
            mode, []
        )
        """Who is whispered to. Empty for everyone."""
        self.reaches_players = not self.audience or any(each not in gms for each in self.audience)

    def is_public(self, token: Token) -> bool:
        """Whether players can see it. Nothing else decides that."""
        if token.hidden:
            return False
        # A GM's browser cannot tell whether players see the invisible.
        may_be_invisible = self._gm_aimed and self._work.request.invisible_status in token.statuses
        return bool(token.owners) or (token.id in self._witnessed and not may_be_invisible)

    def introduce(self, tokens: Iterable[Token]) -> None:
        """Number those that are about to be shown."""
        last = max(self._numbers.values(), default=0)
        for token in tokens:
            self._shown_names[token.name] += self._shows_name(token)
            if token.key not in self._numbers:
                self._numbers[token.key] = last = last + 1

    def keep_numbers(self) -> None:
        """Call this when they are shown. Numbers that were only whispered are not kept."""
        if not self.audience and self._numbers:
            lapse = Lapse.from_now(self._work.request)
            self._work.record.numberings[self._table.scene.id] = Numbering(
                numbers=self._numbers, lapse=lapse
            )

    def for_players(self, token: Token) -> Text:
        if not self._shows_name(token):
            return say("Label.unnamed", number=self._numbers[token.key])
        return token.name if self._shown_names[token.name] == 1 else self.for_gm(token)

    def for_gm(self, token: Token) -> Text:
        if token.key in self._numbers:
            return say("Label.numbered", name=token.name, number=self._numbers[token.key])
        namesakes = self._namesakes[token.name]
        if len(namesakes) == 1:
            return token.name
        times, letter = divmod(namesakes[token.key], len(ascii_uppercase))
        return say(
            "Label.numbered",
            name=token.name,
            number=f"{ascii_uppercase[letter]}{times + 1 if times else ''}",
        )

    def acting_name(self, unnamed: str) -> Text:
        token = self._acting
        return (
            token.name
            if self._table.facts[token.id].character or self._shows_name(token)
            else say(unnamed)
        )

    def public_posts(self, id: str, card: Card, speaker: Text) -> list[Post]:
        """None where only GMs would read it, unless a roll mode asked for that."""
        if not self.is_public(self._acting) and not self.reaches_players:
            return []
        return [
            {
                "id": id,
                "flag": self._flag(),
                "whisper": self.audience,
                "card": card,
                "speaker": speaker,
            }
        ]

    def dice_posts(self, id: str, dice: list[dict[str, Any]], speaker: Text) -> list[Post]:
        """The roll, as its roller's own. A whispered one would show to everyone as "???", so it is not posted."""
        if not dice or self.audience:
            return []
        return [
            {
                "id": id_for(id, "dice"),
                "flag": self._flag(),
                "whisper": [],
                "rolls": dice,
                "author": self._user,
                "speaker": speaker,
            }
        ]

    def _flag(self) -> CardFlag:
        return {
            "id": "",
            "scene": self._table.scene.id,
            "token": self._acting.id,
            "state": "public",
        }

    def _shows_name(self, token: Token) -> bool:
        plate_shows = (token.named or bool(token.owners)) and token.disposition != SECRET
        return self._work.request.settings.reveal_names or plate_shows
