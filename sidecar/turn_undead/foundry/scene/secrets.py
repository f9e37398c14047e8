"""What players may learn: whom they can be told about, by what name, and which of them are told."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from string import ascii_uppercase
from typing import NamedTuple

from turn_undead.foundry.protocol.replies import CardFlag, Post
from turn_undead.foundry.protocol.requests import Aim
from turn_undead.foundry.protocol.scene_data import HOSTILE, SECRET, Token
from turn_undead.foundry.protocol.throws import die_of
from turn_undead.foundry.protocol.views import Card
from turn_undead.foundry.record.call import Call
from turn_undead.foundry.record.record import Numbering
from turn_undead.foundry.record.stored import Lapse, id_for
from turn_undead.foundry.scene.scene import Scene
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.verdict import Roll


class Click(NamedTuple):
    """Who clicked, and what their browser saw."""

    user: str
    mode: str
    aim: Aim
    gm_aimed: bool


def dice_message_id(card: str, roll: str) -> str:
    return id_for(card, "dice", roll)


class Secrets:
    """What players may learn of one turning or check.

    Creatures are numbered as players meet them, so a number is stable and counts nothing that they
    have not seen. To the GM, namesakes that have no number are told apart by letters.
    """

    def __init__(self, call: Call, scene: Scene, acting: Token, click: Click) -> None:
        self._call = call
        self._scene = scene
        self._acting = acting
        self._click = click
        self._witnessed = set(click.aim.witnessed)
        self.were_public: set[str] = set()
        """The tokens that players saw when an attempt that is being revised was made."""
        self._numbers = dict(call.record.numberings.get(scene.id, Numbering()).numbers)
        self._shown: dict[str, Token] = {}
        self._shown_names: Counter[str] = Counter()
        is_whispered = click.mode in ("gm", "blind", "self")
        self._is_open = self.is_public(acting) and not is_whispered

    @cached_property
    def audience(self) -> list[str]:
        """The users to whom the public card is whispered. Empty if it is for everyone."""
        request = self._call.request
        gms_and_user = list(dict.fromkeys([*request.gms, self._click.user]))
        if self._click.mode == "blind":
            return request.gms
        if not self._is_open:
            is_private = self._click.mode == "self" and self.is_public(self._acting)
            return [self._click.user] if is_private else gms_and_user
        owners = {user for token in self._scene.data.tokens for user in token.owners}
        scene = self._scene.id
        present = [
            each.id for each in request.players if each.id in owners or each.viewing == scene
        ]
        is_everyone = len(present) == len(request.players)
        return [] if is_everyone else list(dict.fromkeys([*gms_and_user, *present]))

    @property
    def reaches_players(self) -> bool:
        return not self.audience or not set(self.audience) <= set(self._call.request.gms)

    def is_public(self, token: Token) -> bool:
        """Whether players can see a token. Nothing else decides that."""
        if token.id in self.were_public:
            return True
        if token.hidden:
            return False
        # A GM's browser cannot tell whether players see the invisible.
        is_invisible = self._call.request.invisible_status in token.statuses
        may_be_unseen = self._click.gm_aimed and is_invisible
        return bool(token.owners) or (token.id in self._witnessed and not may_be_unseen)

    def is_known(self, token: Token) -> bool:
        """Whether players can see a token, and it is not passing for living."""
        is_unmasked = token.creature in self._call.lastings_of or self.is_the_players_own(token)
        return self.is_public(token) and (token.disposition == HOSTILE or is_unmasked)

    def is_the_players_own(self, token: Token) -> bool:
        """Whether a player who owns the acting token owns this one, which is then no secret."""
        return not set(token.owners).isdisjoint(self._acting.owners)

    def introduce(self, tokens: Iterable[Token]) -> None:
        """Number the tokens that are about to be shown."""
        last = max(self._numbers.values(), default=0)
        for token in tokens:
            if token.id not in self._shown:
                self._shown[token.id] = token
                self._shown_names[token.name] += self.shows_name(token)
            if token.creature not in self._numbers:
                last += 1
                self._numbers[token.creature] = last

    def keep_numbers(self) -> None:
        """Store the creatures' numbers once players are shown them. Whispered ones are not kept."""
        if self._is_open and self.reaches_players and self._numbers:
            numbering = Numbering(numbers=self._numbers, lapse=Lapse.from_now(self._call.request))
            self._call.record.numberings[self._scene.id] = numbering

    def public_label(self, token: Token) -> Text | None:
        """What players call a token. None for one that has not been introduced."""
        return self.for_players(token) if token.id in self._shown else None

    def for_players(self, token: Token) -> Text:
        number = self._numbers[token.creature]
        if not self.shows_name(token):
            return say("Label.unnamed", number=number)
        is_unique = self._shown_names[token.name] == 1
        return token.name if is_unique else say("Label.numbered", name=token.name, number=number)

    def for_gm(self, token: Token) -> Text:
        if token.creature in self._numbers:
            return say("Label.numbered", name=token.name, number=self._numbers[token.creature])
        namesakes = self._namesakes[token.name]
        if len(namesakes) == 1:
            return token.name
        times, letter = divmod(namesakes[token.creature], len(ascii_uppercase))
        sign = f"{ascii_uppercase[letter]}{times + 1 if times else ''}"
        return say("Label.numbered", name=token.name, number=sign)

    def acting_name(self, unnamed: str) -> Text:
        is_a_character = self._scene.facts[self._acting.id].character
        return (
            self._acting.name if is_a_character or self.shows_name(self._acting) else say(unnamed)
        )

    def public_posts(self, id: str, card: Card, speaker: Text) -> list[Post]:
        """The public card, or nothing if only GMs would read it and no roll mode asked for that."""
        was_meant_for_the_table = self._is_open or not self.is_public(self._acting)
        if was_meant_for_the_table and not self.reaches_players:
            return []
        return [Post(id=id, flag=self._flag(), whisper=self.audience, card=card, speaker=speaker)]

    def dice_posts(
        self, id: str, rolls: Sequence[Roll], faces: Mapping[str, list[int]], speaker: Text
    ) -> list[Post]:
        """A message for each public roll, for those who read the public card."""
        if not self._is_open or not self.reaches_players:
            return []
        return [
            Post(
                id=dice_message_id(id, roll.key),
                flag=self._flag(),
                whisper=self.audience,
                roll={
                    "die": die_of(roll),
                    "faces": faces[roll.key],
                    "label": say(f"Roll.{roll.purpose}"),
                },
                author=self._click.user,
                speaker=speaker,
            )
            for roll in rolls
            if roll.public and roll.key in faces
        ]

    @cached_property
    def _namesakes(self) -> dict[str, dict[str, int]]:
        namesakes: dict[str, dict[str, int]] = defaultdict(dict)
        for token in self._scene.tokens.values():
            namesakes[token.name].setdefault(token.creature, len(namesakes[token.name]))
        return namesakes

    def _flag(self) -> CardFlag:
        return {
            "id": "",
            "scene": self._scene.id,
            "token": self._acting.id,
            "state": "public",
        }

    def shows_name(self, token: Token) -> bool:
        """Whether players may be told a token's name."""
        if self._scene.facts[token.id].revealed:
            return True
        plate_shows = (token.named or bool(token.owners)) and token.disposition != SECRET
        is_identified = not self._scene.facts[token.id].unidentified
        return self._call.request.settings.reveal_names or (plate_shows and is_identified)
