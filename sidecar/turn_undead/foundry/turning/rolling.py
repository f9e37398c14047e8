"""Getting an attempt's dice rolled, by the GM's tab or by the player, and showing them."""

from collections.abc import Sequence

from turn_undead.foundry.protocol.replies import Post
from turn_undead.foundry.protocol.throws import throw_of, totals_shown
from turn_undead.foundry.record.work import Errand
from turn_undead.foundry.turning.situation import Situation
from turn_undead.rules.verdict import Cleric, Creature, Progress, Roll, RollsNeeded, SoFar


class Rolling:
    """One request's dealings with dice."""

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._request = situation.work.request
        self._fresh: list[Roll] = []
        self._faces = dict(self._request.given.faces)

    def resolve(self, cleric: Cleric, creatures: Sequence[Creature], so_far: SoFar) -> Progress:
        """As far as the dice that have been rolled go. They are added to `so_far`."""
        while True:
            progress = self._situation.power.resolve(
                cleric, creatures, so_far, self._request.settings
            )
            if not isinstance(progress, RollsNeeded) or not self._take(progress.rolls, so_far):
                return progress

    def for_the_player(self, rolls: Sequence[Roll]) -> list[Roll]:
        """Those that whoever clicked is to roll in their own browser."""
        rolls_their_own = self._request.settings.players_roll and not self._request.by_gm
        return [roll for roll in rolls if roll.public] if rolls_their_own else []

    def errand(self, rolls: Sequence[Roll]) -> Errand:
        """The GM's tab rolls them."""
        situation = self._situation
        throw = throw_of(rolls)
        throw["roller"] = situation.attempt.cleric
        owners = [roll.owner for roll in rolls if roll.owner in situation.board.tokens]
        throw["quiet"] = not any(roll.public for roll in rolls) and not situation.known(owners)
        return Errand({"throw": throw})

    def posts(self) -> list[Post]:
        """The messages that show the public dice which this request has brought."""
        situation = self._situation
        name = situation.cleric_name
        return situation.secrets.dice_posts(situation.attempt.id, self._fresh, self._faces, name)

    def _take(self, rolls: Sequence[Roll], so_far: SoFar) -> bool:
        given = self._request.given.rolls
        totals = {roll.key: given[roll.key] for roll in rolls if roll.key in given}
        own = self.for_the_player(rolls)
        if own and (shown := totals_shown(self._request.event.faces, own)):
            totals |= shown
            self._faces |= {key: self._request.event.faces[key] for key in shown}
        so_far.rolls.update(totals)
        self._fresh += [roll for roll in rolls if roll.key in totals]
        return bool(totals)
