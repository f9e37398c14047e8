"""A verdict as a list of changes, each with its value before and after. Undo is the same list, backwards."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from turn_undead.foundry.protocol.replies import Effect
from turn_undead.foundry.protocol.requests import Place, Token
from turn_undead.foundry.record.flight import Flight, Origin, Watch
from turn_undead.foundry.record.record import FORMAT, Change
from turn_undead.foundry.record.upkeep import endings, health_paths
from turn_undead.foundry.turning.situation import Situation
from turn_undead.rules.effects import FALLEN, after_damage, later_end
from turn_undead.rules.facts import Uses
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.verdict import Result, Verdict
from turn_undead.systems.sheet import whole

ROUND_SECONDS = 6
"""Where neither the game system nor the GM's setting gives a round a length."""


class Plan:
    """Raises Errand until the module has read what is there now."""

    def __init__(
        self, situation: Situation, verdict: Verdict, public_labels: dict[str, Text]
    ) -> None:
        self._situation, self._work, self._public_labels = situation, situation.work, public_labels
        self._wanted: list[tuple[Token, Place, Callable[[Any], Any], Uses | None]] = []
        self._flights: dict[str, list[Flight]] = defaultdict(list)
        for fleeing, flight in self._work.flights:
            self._flights[fleeing.creature].append(
                flight if fleeing.active else flight.model_copy(update={"end": None})
            )
        self._combatants: dict[str | None, list[str]] = defaultdict(list)
        for combat in self._work.request.combats:
            for combatant in () if combat.ended else combat.combatants:
                self._combatants[combatant.creature].append(combatant.uuid)

        self.effects: list[Effect] = []
        self.ends: dict[str, float] = {}
        """By token, the end of a flight that outlasts the one just rolled."""
        for result in verdict.results:
            self._plan(situation.table.tokens[result.creature.id], result)
        if verdict.spends and (uses := situation.resource) and uses.left:
            self._spend(situation.token, uses)

        readings = self._work.read(place for _, place, _, _ in self._wanted)
        self.changes: list[Change] = []
        self.notes: list[Text] = []
        for token, place, value, uses in self._wanted:
            before = readings[place].value
            if readings[place].missing:
                self.notes = [say("Note.path_leads_nowhere", path=place.key)]
            elif (after := value(before)) != before:
                label, counts = situation.secrets.for_gm(token), bool(uses and uses.step)
                most = uses.most if uses else None
                change = Change(
                    place=place,
                    before=before,
                    after=after,
                    creature=token.key,
                    label=label,
                    counts=counts,
                    most=most,
                )
                self.changes.append(change)

    def _plan(self, token: Token, result: Result) -> None:
        cleric = self._situation.token.key
        if result.spent_legendary and (uses := self._situation.table.facts[token.id].legendary):
            self._spend(token, uses)
        if result.outcome == "destroyed":
            self._destroy(token, result)
        elif result.outcome == "turned":
            self.effects.append({"kind": "turn", "token": token.id})
            self._set(token, "flight", cleric, self._flight(token, result).model_dump(mode="json"))
            if result.damage:
                self.effects.append({"kind": "damage", "token": token.id})
                self._damage(token, result.damage)
                for flight in self._flights[token.key]:
                    if flight.health and flight.cleric != cleric:
                        self._set(token, "flight", flight.cleric, None)

    def _destroy(self, token: Token, result: Result) -> None:
        self.effects.append({"kind": "destroy", "token": token.id})
        self._set(token, "status", self._work.request.dead_status, True)
        if result.damage:
            self._damage(token, result.damage)
        elif self._work.system.hit_points:
            self._set(token, "value", self._work.system.hit_points, 0)
        if health := health_paths(self._work):
            self._set(
                token,
                "flag",
                "destroyed",
                {"version": FORMAT, "attempt": self._situation.attempt.id, "health": health},
            )
        for flight in self._flights[token.key]:
            self._set(token, "flight", flight.cleric, None)
        for uuid in self._combatants[token.key]:
            self._wanted.append(
                (token, Place(kind="value", uuid=uuid, key="defeated"), lambda _: True, None)
            )

    def _damage(self, token: Token, damage: int) -> None:
        facts, system = self._situation.table.facts[token.id], self._work.system
        left, temporary = after_damage(facts.hit_points or 0, facts.temporary_hit_points, damage)
        if system.hit_points:
            self._set(token, "value", system.hit_points, left)
        if system.temporary_hit_points and facts.temporary_hit_points:
            self._set(token, "value", system.temporary_hit_points, temporary)

    def _spend(self, token: Token, uses: Uses) -> None:
        def spent(before: Any) -> Any:
            return True if uses.step is None else (whole(before) or 0) + uses.step

        self.effects.append({"kind": "spend", "token": token.id})
        self._wanted.append(
            (
                token,
                Place(kind="value", uuid=token.actor, key=uses.path, item=uses.item or None),
                spent,
                uses,
            )
        )

    def _set(self, token: Token, kind: Any, key: str, value: Any) -> None:
        self._wanted.append(
            (token, Place(kind=kind, uuid=token.actor, key=key), lambda _: value, None)
        )

    def _flight(self, token: Token, result: Result) -> Flight:
        situation, request, system = self._situation, self._work.request, self._work.system
        cleric, rule, combat = situation.token, situation.rules.flight, situation.combat
        round_seconds = request.round_time or request.settings.seconds_per_round or ROUND_SECONDS
        seconds = 60 * (result.minutes or 0) + round_seconds * (result.rounds or 0)
        rolled = request.world_time + seconds if seconds else None
        end = later_end(
            rolled,
            next(
                (each.end for each in self._flights[token.key] if each.cleric == cleric.key), None
            ),
        )
        if end is not None and end != rolled:
            self.ends[token.id] = end

        immunities = situation.table.facts[token.id].condition_immunities
        major = whole(request.system_version.partition(".")[0]) or 0
        fallen = list(dict.fromkeys([request.dead_status, *FALLEN]))
        return Flight(
            version=FORMAT,
            attempt=situation.attempt.id,
            cleric=cleric.key,
            name=situation.cleric_name,
            label=situation.secrets.for_gm(token),
            public_label=self._public_labels.get(token.id),
            rules=situation.rules.name,
            conduct=rule.conduct,
            conditions=[condition for condition in rule.conditions if condition not in immunities],
            scene=situation.table.scene.id,
            origin=Origin(token=cleric.id, body=cleric.body, level=cleric.level),
            end=end,
            watch=Watch(
                actor=cleric.actor,
                statuses=fallen,
                hit_points=system.hit_points if situation.facts.hit_points else None,
            )
            if rule.ends_if_cleric_falls
            else None,
            count={
                "combat": combat.id,
                "round": combat.round,
                "time": request.world_time,
                "ahead": 0,
            }
            if combat
            else None,
            system_deletes=bool(system.quiet_update) and major >= 6,
        ).model_copy(update=endings(self._work, situation.attempt, rule, end))
