"""An open attempt as the table stands now: who the cleric is, and whom the attempt can affect."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property

from turn_undead.foundry.protocol.requests import HOSTILE, Combat, Token
from turn_undead.foundry.record.encounters import combat_of
from turn_undead.foundry.record.record import Attempt
from turn_undead.foundry.record.work import Work
from turn_undead.foundry.scene.board import Board
from turn_undead.foundry.scene.secrets import Secrets
from turn_undead.rules import eligibility, traits
from turn_undead.rules.catalogue import powers_for
from turn_undead.rules.eligibility import ROUNDING, Muster
from turn_undead.rules.facts import Uses
from turn_undead.rules.phrases import Text
from turn_undead.rules.presence import Presence
from turn_undead.rules.verdict import Cleric


class Situation:
    def __init__(self, work: Work, attempt: Attempt) -> None:
        self.work, self.attempt = work, attempt
        self.rules = work.rules(attempt.rules)
        self.table = Board(work, attempt.facts)
        self.token = self.table.token(attempt.token)
        facts = self.table.facts[self.token.id]
        self.facts = replace(facts, level=attempt.level) if attempt.level else facts
        """The cleric's. A level gained since the dice were rolled does not count yet."""
        powers = powers_for(self.rules, self.facts, False, False)
        self.power = powers[-1 if attempt.unholy else 0]
        self.secrets = Secrets(
            work, self.table, self.token, attempt.aim, attempt.gm_aimed, attempt.user, attempt.mode
        )

    @property
    def cleric_name(self) -> Text:
        return self.secrets.acting_name("Label.a_cleric")

    @property
    def combat(self) -> Combat | None:
        return combat_of(self.work.request, self.attempt)

    @property
    def resource(self) -> Uses | None:
        return self.facts.resources.get(self.rules.resource) if self.rules.resource else None

    @property
    def earlier_attempts(self) -> list[Attempt]:
        return [
            each
            for each in self.work.record.in_stage("applied")
            if each.cleric == self.attempt.cleric
        ]

    @cached_property
    def feet(self) -> dict[str, float]:
        """From the cleric to each token, as the rule set measures."""
        nearest_spaces, origin = self.rules.area.by_nearest_spaces, self.token.body
        return {
            token.id: self.table.grid.feet_between(origin, token.body, nearest_spaces)
            for token in self.table.scene.tokens
        }

    def muster(self, cleric: Cleric, for_players: bool = False) -> Muster:
        """Nearest first. `for_players` leaves out the help of any leader whom they cannot see."""
        aim, settings = self.attempt.aim, self.work.request.settings
        seen, exposed, chosen = set(aim.seen), set(aim.exposed), set(aim.chosen)
        resisted = {key for each in self.earlier_attempts for key in each.resisted}
        fleeing = {each.creature for each, _ in self.work.flights if each.active}
        led = self._near_a_leader(for_players)

        def prominence(token: Token) -> tuple[bool, bool, bool, float]:
            return (
                token.id in seen and not token.hidden,
                token.id in chosen,
                token.disposition == HOSTILE,
                -self.feet[token.id],
            )

        # Of several tokens of one creature, the most prominent stands for it.
        others = sorted(
            (each for each in self.table.scene.tokens if each.key != self.token.key), key=prominence
        )
        creatures = {token.key: token.id for token in others}
        present = [
            Presence(
                token.id,
                self.table.facts[token.id],
                self.feet[token.id],
                hostile=token.disposition == HOSTILE,
                seen=token.id in seen,
                exposed=token.id in exposed,
                hidden=token.hidden,
                chosen=token.id in chosen,
                fleeing=token.key in fleeing,
                tried_before=token.key in resisted,
                near_leader=token.id in led,
            )
            for token in sorted(self.table.scene.tokens, key=lambda token: self.feet[token.id])
            if creatures.get(token.key) == token.id
        ]
        range_feet = settings.range * self.table.grid.feet_per_unit
        return eligibility.muster(
            self.power, cleric, present, settings, range_feet, by_gm=self.attempt.gm_aimed
        )

    def _near_a_leader(self, public_only: bool) -> set[str]:
        """A leader helps its kin whether or not it is a target, or even in sight."""
        table = self.table
        side = traits.DEFIANCE_FEET / table.grid.feet_per_space * table.grid.size * 1.5

        def block(token: Token) -> tuple[int, int]:
            return int(token.body.centre[0] // side), int(token.body.centre[1] // side)

        # The map is cut into blocks wider than the aura, so that a horde need not be compared pair by pair.
        leaders: dict[tuple[int, int], list[Token]] = defaultdict(list)
        for token in table.scene.tokens:
            if table.facts[token.id].kin and (not public_only or self.secrets.is_public(token)):
                leaders[block(token)].append(token)

        def is_led(token: Token) -> bool:
            column, row = block(token)
            return any(
                traits.defies_for(table.facts[leader.id], table.facts[token.id])
                and table.grid.feet_between(leader.body, token.body)
                <= traits.DEFIANCE_FEET + ROUNDING
                for x in (0, -1, 1)
                for y in (0, -1, 1)
                for leader in leaders.get((column + x, row + y), ())
            )

        return {token.id for token in table.scene.tokens if is_led(token)} if leaders else set()
