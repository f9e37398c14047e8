"""What the module sends. A field that has its default may be left out."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from turn_undead.rules.fleeing.grid import Body, Diagonals, Grid, Shape
from turn_undead.rules.fleeing.terrain import MAX_WALLS
from turn_undead.rules.fleeing.walls import Wall
from turn_undead.rules.limits import MAX_CREATURES
from turn_undead.rules.options import Options
from turn_undead.systems.sheet import Line, Sheet, Value

Id = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9]{1,32}$")]
Ids = Annotated[list[Id], Field(max_length=MAX_CREATURES, fail_fast=True)]
Seconds = Annotated[float, Field(ge=-1e15, le=1e15)]
Pixels = Annotated[float, Field(ge=-1e9, le=1e9)]
Length = Annotated[float, Field(gt=0, le=1e9)]
Count = Annotated[int, Field(ge=0, le=1_000_000)]
Totals = Annotated[dict[Line, Count], Field(max_length=50_000, fail_fast=True)]
RolledDice = Annotated[list[dict[str, Any]], Field(max_length=4)]
"""Public rolls, as Foundry writes them in JSON."""
Many = Field(max_length=20_000, fail_fast=True)
HOSTILE, SECRET = -1, -2
SECRET_DOOR = 2
OPEN, LOCKED = 1, 2
MAX_KEYS = 100


class Message(BaseModel):
    # Built on first use, which keeps start-up short.
    model_config = ConfigDict(extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_a_flood_of_keys(cls, data: Any) -> Any:
        """Each unknown key would be an error of its own, and errors cost far more memory than keys."""
        if isinstance(data, dict) and len(data) > MAX_KEYS:
            raise ValueError("too many fields")
        return data


class Settings(Message, Options):
    """The module's world settings. It takes their names and defaults from here."""

    rule_set: Line = "auto"
    fleeing: Literal["offer", "automatic", "off"] = "offer"
    sheet_feature: bool = False
    players_roll: bool = False
    range: Annotated[float, Field(ge=0, le=1e15)] = 0
    damage_ends_flight: bool = False
    reveal_names: bool = False
    player_odds: bool = False
    seconds_per_round: Annotated[float, Field(ge=0, le=1e6)] = 10
    hit_dice_path: Line = ""
    level_path: Line = ""
    hit_points_path: Line = ""


class World(Message):
    system: Line
    system_version: Line = ""
    settings: Settings = Field(default_factory=Settings)
    system_settings: Annotated[dict[Line, Value], Field(max_length=20)] = Field(
        default_factory=dict
    )


class Token(Message):
    id: Id
    uuid: Line
    actor: Line
    """The UUID of its actor, which for an unlinked token is the token's own."""
    base: Line
    """The UUID of the actor in the sidebar."""
    sheet: Count
    """An index into `sheets`: tokens that read alike share one."""
    name: Line = ""
    linked_actor: Id | None = None
    disposition: Annotated[int, Field(ge=-2, le=1)] = HOSTILE
    x: Pixels = 0
    y: Pixels = 0
    width: Length = 100
    height: Length = 100
    elevation: Pixels = 0
    level: Id | None = None
    named: bool = False
    """Its name plate shows to everyone."""
    owners: Ids = Field(default_factory=list)
    """The players who own it."""
    hidden: bool = False
    statuses: Annotated[list[Line], Field(max_length=200, fail_fast=True)] = Field(
        default_factory=list
    )

    @property
    def key(self) -> str:
        """Which creature this is. Linked tokens of one actor are one creature."""
        return self.linked_actor or self.id

    @property
    def body(self) -> Body:
        return Body(self.x, self.y, self.width, self.height, self.elevation)


class GridData(Message):
    type: Shape = Shape.SQUARE
    size: Annotated[float, Field(ge=10, le=1e6)] = 100
    distance: Length = 5
    units: Line = "ft"
    diagonals: Diagonals = Diagonals.EQUIDISTANT
    origin: tuple[Pixels, Pixels] | None = None
    """The centre of any one space."""

    def read(self) -> Grid:
        origin = self.origin or (self.size / 2, self.size / 2)
        return Grid(self.type, self.size, self.distance, self.units, self.diagonals, origin)


class WallData(Message):
    c: tuple[Pixels, Pixels, Pixels, Pixels]
    move: int = 20
    door: int = 0
    ds: int = 0
    dir: Annotated[int, Field(ge=0, le=2)] = 0
    id: Line = ""
    levels: Ids = Field(default_factory=list)
    """Empty for a wall on every level."""

    def blocks(self, level: str | None) -> bool:
        is_open = self.door and self.ds == 1
        return (
            bool(self.move)
            and not is_open
            and (not self.levels or level is None or level in self.levels)
        )

    def read(self) -> Wall:
        if not self.door:
            return Wall(*self.c, self.dir)
        is_fast = self.door == SECRET_DOOR or self.ds == LOCKED
        return Wall(*self.c, self.dir, "fast" if is_fast else "shut", self.id)


class Scene(Message):
    id: Id
    uuid: Line
    name: Line = ""
    grid: GridData = Field(default_factory=GridData)
    modifier: Value = None
    sheets: Annotated[list[Sheet], Field(max_length=MAX_CREATURES, fail_fast=True)]
    tokens: Annotated[list[Token], Field(max_length=MAX_CREATURES, fail_fast=True)]
    bounds: tuple[Pixels, Pixels, Pixels, Pixels] = (0, 0, 0, 0)
    """Left, top, right and bottom of the map, without its padding."""
    walls: Annotated[list[WallData], Field(max_length=MAX_WALLS, fail_fast=True)] = Field(
        default_factory=list
    )
    """Sent only with a `flee` event."""

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        if len({token.id for token in self.tokens}) < len(self.tokens):
            raise ValueError("token ids must differ")
        if any(token.sheet >= len(self.sheets) for token in self.tokens):
            raise ValueError("a token refers to a sheet that was not sent")
        return self


class SidebarActor(Message):
    uuid: Line
    sheet: Sheet


class Combatant(Message):
    uuid: Line
    scene: Id | None = None
    token: Id | None = None
    creature: Id | None = None
    defeated: bool = False
    acting: bool = False
    """It is this one's turn."""


class Combat(Message):
    id: Id
    round: Count = 0
    """0 until it has started."""
    created: Seconds = 0
    ended: bool = False
    """It has just been deleted."""
    combatants: Annotated[list[Combatant], Many] = Field(default_factory=list)


class Fleeing(Message):
    """A Turned effect somewhere in the world."""

    actor: Line
    creature: Id
    flight: dict[str, Any]
    active: bool = True
    """False once it is disabled, or one of its endings has come."""


class PostedCard(Message):
    """A card of ours that is in the chat."""

    id: Id
    attempt: Line = ""
    state: Line = ""


class Aim(Message):
    """Token ids, worked out in the browser where the click happened."""

    seen: Ids = Field(default_factory=list)
    """By the acting token."""
    exposed: Ids = Field(default_factory=list)
    """Not behind a wall that stops both sight and sound."""
    witnessed: Ids = Field(default_factory=list)
    """In sight of the player who clicked or, if a GM did, of any player's token."""
    chosen: Ids = Field(default_factory=list)
    """Selected or targeted."""


class FormAnswer(Message):
    key: Line
    button: Line | None = None
    """None if the form was closed."""
    values: Annotated[dict[Line, Line], Field(max_length=4 * MAX_CREATURES, fail_fast=True)] = (
        Field(default_factory=dict)
    )
    changed: Annotated[list[Line], Many] = Field(default_factory=list)


class Event(Message):
    """Something that happened. A player's browser can send anything here, so none of it is taken on trust."""

    kind: Literal[
        "turn",
        "power_check",
        "potency_roll",
        "drop",
        "undo",
        "history",
        "new_encounter",
        "flee",
        "take_back_move",
        "facts",
        "mark_undead",
        "mark_living",
        "modifier",
        "welcome",
        "upkeep",
    ]
    id: Id
    """The same for every sending of one click."""
    scene: Id | None = None
    token: Id | None = None
    """The one that acts."""
    tokens: Ids | None = None
    """Those that a tool is used on."""
    actor: Id | None = None
    attempt: Line | None = None
    aim: Aim | None = None
    mode: Line = "public"
    unholy: bool = False
    pick: Ids | None = None
    answer: FormAnswer | None = None
    rolls: Totals = Field(default_factory=dict)
    dice: RolledDice = Field(default_factory=list)


class Place(Message):
    """Somewhere in the world that we read and write."""

    model_config = ConfigDict(frozen=True)

    kind: Literal["value", "status", "flight", "flag", "position", "setting"]
    uuid: Line
    key: Line = ""
    """A data path, a status id, a cleric, or the name of one of our flags or settings."""
    item: Id | None = None


class Reading(Message):
    place: Place
    value: Any = None
    missing: bool = False
    """The document is gone, or the path leads to no plain value."""


class FollowUp(Message):
    """What the last step asked to be told again."""

    phase: Literal["written", "posted"] | None = None
    joined: Id | None = None
    """An attempt that the event met half way, and stands for."""
    waits: Count = 0


class Given(Message):
    """What the acting GM's tab has supplied while serving this event."""

    rolls: Totals = Field(default_factory=dict)
    dice: RolledDice = Field(default_factory=list)
    answer: FormAnswer | None = None
    readings: Annotated[list[Reading], Many] = Field(default_factory=list)
    follow_up: FollowUp = Field(default_factory=FollowUp)


class Request(World):
    event: Event
    sender: Id
    record: dict[str, Any]
    """As it is stored. Only Python looks inside."""
    given: Given = Field(default_factory=Given)
    gms: Ids
    tab: Id
    tabs: Ids = Field(default_factory=list)
    """The GMs' tabs that are known to be open."""
    world_time: Seconds = 0
    real_time: Seconds = 0
    round_time: Seconds = 0
    """By how many seconds the game system moves the clock each round."""
    dead_status: Line = "dead"
    invisible_status: Line = "invisible"
    offered: Line = ""
    """The first-time questions that have been asked, as kept in a setting."""
    combats: Annotated[list[Combat], Many] = Field(default_factory=list)
    flights: Annotated[list[Fleeing], Many] = Field(default_factory=list)
    cards: Annotated[list[PostedCard], Many] = Field(default_factory=list)
    scene: Scene | None = None
    """The event's, if it has one."""
    actor: SidebarActor | None = None

    @property
    def by_gm(self) -> bool:
        return self.sender in self.gms
