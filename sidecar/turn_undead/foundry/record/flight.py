"""What a Turned effect carries."""

from typing import Any

from pydantic import Field, ValidationError

from turn_undead.foundry.record.record import Lapse, Listed, Stored
from turn_undead.rules.catalogue import catalogue
from turn_undead.rules.effects import FlightRule
from turn_undead.rules.fleeing.grid import Body
from turn_undead.rules.phrases import Text


class Watch(Stored):
    """The flight ends when this actor has one of these statuses, or no hit points."""

    actor: str
    statuses: Listed[str]
    hit_points: str | None


class Origin(Stored):
    """Where the cleric stood."""

    token: str
    body: Body
    level: str | None = None


class Flight(Stored):
    """The flag on a Turned effect. It carries its own endings, on which the module acts without Python."""

    version: int
    attempt: str
    cleric: str
    name: Text
    """The cleric's, as players may know it."""
    label: Text | None = None
    """The creature's, for the GM."""
    public_label: Text | None = None
    rules: str | None = None
    conduct: str = "flee"
    conditions: Listed[str] = Field(default_factory=list)
    scene: str | None = None
    origin: Origin | None = None
    disabled: bool = False

    end: float | None = None
    """In world time. Without one, the flight ends when `combat` does, or else at `lapse`."""
    combat: str | None = None
    lapse: Lapse | None = None
    health: Listed[str] = Field(default_factory=list)
    """It ends when the sum of the numbers at these data paths falls."""
    watch: Watch | None = None
    count: dict[str, Any] | None = None
    """The module's count of the rounds that have run ahead of the clock."""
    system_deletes: bool = False
    """The game system deletes the effect when its time is up, and should be left a moment to."""

    @property
    def rule(self) -> FlightRule:
        """Format 1 named no rule set, and a later version may name one that we do not have."""
        rules = catalogue().get(self.rules or "")
        return rules.flight if rules else FlightRule()

    @classmethod
    def read(cls, flag: Any) -> "Flight | None":
        try:
            return cls.model_validate(flag)
        except ValidationError:
            return None
