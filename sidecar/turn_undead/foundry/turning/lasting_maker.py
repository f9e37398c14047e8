"""Making the lasting effect that a cleric puts on a creature, with all of its endings."""

from typing import NamedTuple

from turn_undead.foundry.protocol.requests import Aim
from turn_undead.foundry.protocol.scene_data import Token
from turn_undead.foundry.record.call import Call
from turn_undead.foundry.record.lasting import Lasting, Origin, Watch
from turn_undead.foundry.record.stored import FORMAT
from turn_undead.foundry.scene.scene import Scene
from turn_undead.foundry.scene.secrets import Click, Secrets
from turn_undead.rules.effects import FALLEN
from turn_undead.rules.outcomes import MEANINGS, Kind
from turn_undead.rules.powers import Power
from turn_undead.rules.verdict import Result


class LastingMaker(NamedTuple):
    """Makes the effects of one cleric's attempt."""

    call: Call
    scene: Scene
    secrets: Secrets
    power: Power
    cleric: Token
    attempt: str

    @classmethod
    def by_hand(cls, call: Call, scene: Scene, power: Power, cleric: Token) -> "LastingMaker":
        """For effects that the GM gives with no attempt. The click stands in for one."""
        click = Click(call.request.sender, "public", Aim(), gm_aimed=True)
        return cls(call, scene, Secrets(call, scene, cleric, click), power, cleric, call.click)

    def end_what_gives_way_to(self, kind: Kind, token: Token) -> None:
        for earlier in self.call.lastings_of.get(token.creature, ()):
            if earlier.lasting.nature in MEANINGS[kind.status].ends:
                self.call.write(earlier.slot, None)

    def seconds(self, result: Result) -> float | None:
        """How long a result's effect lasts. None is until the encounter ends."""
        round_seconds = self.call.round_seconds(self.power)
        return 60 * (result.minutes or 0) + round_seconds * (result.rounds or 0) or None

    def lasting(self, kind: Kind, token: Token, result: Result, seconds: float | None) -> Lasting:
        """`upkeep.with_endings` adds the endings that depend on a combat."""
        made = Lasting(
            version=FORMAT,
            kind=kind.name,
            attempt=self.attempt,
            cleric=self.cleric.creature,
            creature=token.creature,
            name=self.secrets.acting_name("Label.a_cleric"),
            label=self.secrets.for_gm(token),
            public_label=self.secrets.public_label(token),
            scene=self.scene.id,
            end=None if seconds is None else self.call.request.world_time + seconds,
            round_seconds=self.call.round_seconds(self.power),
            in_rounds=bool(result.rounds) or self.power.flight.always_in_rounds,
        )
        if kind.hinders:
            self._hinder(made, token)
        if kind.moves:
            self._put_to_flight(made)
        if kind.serves:
            made.watches = [self._death_of(self.cleric, self.cleric.actor)]
        made.watches.append(self._death_of(token))
        return made

    def _hinder(self, made: Lasting, token: Token) -> None:
        rule = self.power.flight
        immunities = self.scene.facts[token.id].condition_immunities
        made.conditions = [each for each in rule.conditions if each not in immunities]
        made.follows_the_setting = rule.ends_on_damage is None
        made.health = self.call.system.health_paths if rule.ends_on_damage else []
        if rule.ends_if_cleric_falls:
            statuses = list(dict.fromkeys([self.call.request.dead_status, *FALLEN]))
            path = self._hit_points_of(self.cleric)
            made.watches = [Watch(actor=self.cleric.actor, statuses=statuses, hit_points=path)]

    def _put_to_flight(self, made: Lasting) -> None:
        rule = self.power.flight
        made.origin = Origin(token=self.cleric.id, body=self.cleric.body, level=self.cleric.level)
        made.conduct = rule.conduct
        made.pace = rule.pace
        made.keep_away_feet = rule.keep_away_feet
        made.provokes = rule.provokes
        if rule.ends_within_feet:
            made.approach = self.scene.grid.in_units(rule.ends_within_feet)

    def _death_of(self, token: Token, actor: str | None = None) -> Watch:
        die_at = self.call.system.characters_die_at
        watch = Watch(actor=actor, statuses=[self.call.request.dead_status], or_deleted=bool(actor))
        is_only_dying = die_at is None and self.scene.facts[token.id].character
        if not is_only_dying:
            watch.hit_points = self._hit_points_of(token)
            # Undead are destroyed at 0, whatever the living can survive.
            watch.at_most = (die_at or 0) if actor else 0
        return watch

    def _hit_points_of(self, token: Token) -> str | None:
        """The path, unless the sheet has none there to lose."""
        return self.call.system.hit_points if self.scene.facts[token.id].hit_points else None
