"""What the module sends. Fields that are false, null or blank may be left out."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from turn_undead.rules.limits import MAX_CREATURES
from turn_undead.systems.sheet import Line, Sheet, Value

Id = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9]{1,32}$")]
Seconds = Annotated[float, Field(ge=-1e15, le=1e15)]
Distance = Annotated[float, Field(ge=0, le=1e15)]
Count = Annotated[int, Field(ge=0, le=1_000_000)]
HOSTILE, SECRET = -1, -2


class Message(BaseModel):
    # Built on first use, which keeps start-up short.
    model_config = ConfigDict(strict=True, extra="forbid", defer_build=True)


class Settings(Message):
    """The module's world settings."""

    rule_set: Line = "auto"
    range: Distance = 0
    shared_duration: bool = False
    pool_limits_turning: bool = False
    magic_resistance: bool = True
    reveal_names: bool = False
    player_odds: bool = False
    hit_dice_path: Line = ""
    level_path: Line = ""
    hit_points_path: Line = ""


class World(Message):
    system: Line
    settings: Settings = Field(default_factory=Settings)
    system_settings: dict[Line, Value] = Field(default_factory=dict)


class Flight(Message):
    cleric: Id
    end: Seconds | None = None


class Token(Message):
    id: Id
    sheet: Count
    """An index into `sheets`: tokens that read alike share one."""
    name: Line = ""
    linked_actor: Id | None = None
    disposition: Annotated[int, Field(ge=-2, le=1)] = HOSTILE
    distance: Distance = 0
    """From the acting token, in the scene's units."""
    named: bool = False
    """Its name plate shows to players, or a player owns it."""
    hidden: bool = False
    invisible: bool = False
    defeated: bool = False
    seen: bool = False
    chosen: bool = False
    """Selected or targeted by whoever clicked."""
    flights: list[Flight] | None = None

    @property
    def key(self) -> str:
        """Which creature this is. Linked tokens of one actor are one creature."""
        return self.linked_actor or self.id


class FormAnswer(Message):
    button: Line
    values: dict[Line, Line] = Field(default_factory=dict)


class Answers(Message):
    rolls: dict[Line, Count] = Field(default_factory=dict)
    forms: dict[Line, FormAnswer] = Field(default_factory=dict)
    pick: Annotated[list[Line], Field(max_length=MAX_CREATURES)] | None = None
    nearest: dict[Id, Distance] = Field(default_factory=dict)
    labels: dict[Id, Count] = Field(default_factory=dict)
    """The numbers that an earlier step of this attempt gave to creatures."""


class Scene(World):
    """A snapshot of every token on a scene."""

    actor: Id
    """The token that acts: the cleric, or whoever makes a check."""
    sheets: Annotated[list[Sheet], Field(max_length=MAX_CREATURES)]
    tokens: Annotated[list[Token], Field(max_length=MAX_CREATURES)]
    units: Line = "ft"
    labels: dict[Id, Count] = Field(default_factory=dict)
    answers: Answers = Field(default_factory=Answers)

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        ids = {token.id for token in self.tokens}
        if len(ids) < len(self.tokens) or self.actor not in ids:
            raise ValueError("token ids must differ, and include the actor's")
        if max(token.sheet for token in self.tokens) >= len(self.sheets):
            raise ValueError("a token refers to a sheet that was not sent")
        return self


class Attempt(Message):
    """An earlier attempt of the encounter that is still going on."""

    model_config = ConfigDict(extra="ignore")

    cleric: Id
    combat: Id | None = None
    round: Count | None = None
    resisted: list[Id] = Field(default_factory=list)


class Turn(Scene):
    world_time: Seconds = 0
    real_time: Seconds = 0
    combat: Id | None = None
    round: Count | None = None
    attempts: list[Attempt] = Field(default_factory=list)
    gm_clicked: bool = False
    gm_picks: bool = False


class Override(World):
    sheet: Sheet
    scope: Literal["actor", "token"]
    answers: Answers = Field(default_factory=Answers)
