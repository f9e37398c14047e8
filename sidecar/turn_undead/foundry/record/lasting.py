"""What a lasting effect carries: a flight, cowering, command or bolstering."""

from typing import NamedTuple

from pydantic import Field, field_validator

from turn_undead.foundry.protocol.message import Slot
from turn_undead.foundry.protocol.requests import ActiveEffect, Combat
from turn_undead.foundry.record.stored import ById, Lapse, Listed, Stored
from turn_undead.rules.fleeing.grid import Body
from turn_undead.rules.outcomes import KINDS, Kind
from turn_undead.rules.phrases import Text


class Watch(Stored):
    """The effect ends when an actor has one of these statuses, or its hit points are this low."""

    actor: str | None = None
    """The UUID of the actor to watch. None is the creature itself."""
    statuses: Listed[str]
    hit_points: str | None = None
    """The data path of that actor's hit points."""
    at_most: int = 0
    or_deleted: bool = False
    """The effect also ends when that actor, or its unlinked token, has been deleted."""


class Origin(Stored):
    """Where the cleric stood."""

    token: str
    body: Body
    level: str | None = None


class RoundCount(Stored):
    """The combat whose rounds wear the effect down, and where that stood when they began to."""

    combat: str
    round: int
    turn: int
    anchors: Listed[str] = Field(default_factory=list)
    """Combatants' ids. A round is full at the turn of the first that is still in the tracker, or
    else at the round's end. `turn` is a place, which shifts, and counts only without anchors."""
    world_time: float
    seconds_left: float


def anchors_in(combat: Combat, turn: int, creature: str) -> list[str]:
    """The combatant whose turn it is, and then the creature's own, if it has yet to act."""
    acting = combat.combatants[turn : turn + 1]
    own = [each for each in combat.combatants[turn + 1 :] if each.creature == creature]
    return [each.id for each in (*acting, *own[:1])]


class Lasting(Stored):
    """Our flag on an effect. It carries its own endings, so that they need no Python."""

    version: int
    kind: str
    attempt: str
    cleric: str
    creature: str = ""
    """The creature that the effect was put on. A copy of its token carries the same."""
    name: Text
    """The cleric's name, as players may know it."""
    label: Text | None = None
    """The creature's name, for the GM."""
    public_label: Text | None = None
    scene: str | None = None
    origin: Origin | None = None

    conduct: str | None = None
    conditions: Listed[str] = Field(default_factory=list)
    pace: int = 1
    keep_away_feet: int = 10
    """To go round an obstacle the creature may come nearer to the cleric, but never this near."""
    provokes: bool = False
    check: int | None = None
    """The total of the cleric's roll."""
    hit_dice: int | None = None
    """The hit dice that a servant takes up, or that a bolstered creature counts as."""

    end: float | None = None
    """When the effect ends in world time, while no rounds are being counted."""
    round_seconds: float = 6
    in_rounds: bool = False
    """In combat the clock does not shorten the effect."""
    count: RoundCount | None = None
    combat: str | None = None
    """An effect with no `end` ends when this combat does, or else at `lapse`."""
    lapse: Lapse | None = None
    health: Listed[str] = Field(default_factory=list)
    """The effect ends when the sum of the numbers at these data paths falls."""
    follows_the_setting: bool = False
    """The GM's setting, and not the rule set, says whether damage ends it."""
    watches: Listed[Watch] = Field(default_factory=list)
    approach: float | None = None
    """The effect ends when the cleric moves this near, in the scene's units."""

    @field_validator("kind")
    @classmethod
    def _known_kind(cls, kind: str) -> str:
        if kind not in KINDS:
            raise ValueError("unknown kind")
        return kind

    @property
    def nature(self) -> Kind:
        return KINDS[self.kind]

    @property
    def lasts_the_encounter(self) -> bool:
        return self.end is None and not self.nature.serves


class ActiveLasting(NamedTuple):
    """A lasting effect, and the creature that bears it."""

    effect: ActiveEffect
    lasting: Lasting

    @property
    def slot(self) -> Slot:
        return Slot(kind="lasting", uuid=self.effect.actor, key=self.effect.id)


class Servant(Stored):
    """A commanded creature, and what it was before. It is entered once its effect has landed."""

    actor: str
    effect: str
    """The id of its Commanded effect."""
    lasting: Lasting
    """The flag that the effect should have, which a player could edit there."""
    sides: ById[int] = Field(default_factory=dict)
    """The disposition that each of its tokens had, by the token's UUID."""
    side: int | None = None
    """The cleric's disposition, which its tokens were last given."""
    levels: ById[int] = Field(default_factory=dict)
    """The permission that each player had who has been given it."""
    is_withheld: bool = False
    """The GM has been told why the cleric's players are not given it."""
    released: bool = False
    """A released servant stays in the record until its sides and permissions are back."""

    @property
    def slot(self) -> Slot:
        return Slot(kind="lasting", uuid=self.actor, key=self.effect)
