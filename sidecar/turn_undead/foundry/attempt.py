"""An attempt once the cleric and the candidates are known."""

from dataclasses import dataclass

from turn_undead.foundry.muster import Muster
from turn_undead.foundry.replies import Record, Text, say
from turn_undead.foundry.requests import Turn
from turn_undead.foundry.table import Labels, Table
from turn_undead.rules import encounter
from turn_undead.rules.turning import Cleric, RuleSet


@dataclass(frozen=True)
class Attempt:
    turn: Turn
    table: Table
    rules: RuleSet
    cleric: Cleric
    muster: Muster
    labels: Labels

    @property
    def cleric_name(self) -> Text:
        return self.table.actor_name("Label.a_cleric")

    @property
    def warnings(self) -> list[Text]:
        now = (self.table.actor.key, self.turn.combat, self.turn.round)
        again = self.turn.combat and any(
            (each.cleric, each.combat, each.round) == now for each in self.turn.attempts
        )
        return [say("Note.same_round")] if again else []

    def record(self, resisted: list[str]) -> Record:
        return {
            "cleric": self.table.actor.key,
            "combat": self.turn.combat,
            "round": self.turn.round,
            "lapse": {
                "world_time": self.turn.world_time + encounter.WORLD_SECONDS,
                "real_time": self.turn.real_time + encounter.REAL_SECONDS,
            },
            "resisted": resisted,
        }
