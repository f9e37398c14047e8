"""A scene, as the module sends it."""

from functools import cached_property
from typing import Annotated, Self

from pydantic import Field, model_validator

from turn_undead.foundry.protocol.message import Count, Id, Ids, Message
from turn_undead.rules.fleeing.grid import Body, Diagonals, Grid, Shape
from turn_undead.rules.fleeing.terrain import MAX_WALLS
from turn_undead.rules.fleeing.walls import Wall
from turn_undead.rules.limits import MAX_CREATURES
from turn_undead.systems.sheet import Line, Value

Pixels = Annotated[float, Field(ge=-1e9, le=1e9)]
Length = Annotated[float, Field(gt=0, le=1e9)]
# As Foundry numbers dispositions, doors, their states, and ownership.
HOSTILE = -1
SECRET = -2
SECRET_DOOR = 2
SHUT = 0
OPEN = 1
LOCKED = 2
OWNER = 3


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
    disposition: Annotated[int, Field(ge=-2, le=1)] = HOSTILE
    x: Pixels = 0
    y: Pixels = 0
    width: Length = 100
    height: Length = 100
    elevation: Pixels = 0
    level: Id | None = None
    art: Line = ""
    """The path of the token's picture."""
    named: bool = False
    """Its name plate shows to everyone."""
    owners: Annotated[tuple[Id, ...], Field(max_length=MAX_CREATURES, fail_fast=True)] = ()
    """The players who own it."""
    hidden: bool = False
    statuses: Annotated[tuple[Line, ...], Field(max_length=200, fail_fast=True)] = ()

    @property
    def is_linked(self) -> bool:
        return self.actor == self.base

    @property
    def creature(self) -> str:
        """The creature's key: the token's UUID, or its actor's if it is linked.

        A token's id would not do, because copied scenes share ids.
        """
        return self.base if self.is_linked else self.uuid

    @property
    def corner(self) -> tuple[int, int]:
        """The token's top left corner, in whole pixels."""
        return self.body.corner

    @cached_property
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
    id: Line = ""
    c: tuple[Pixels, Pixels, Pixels, Pixels]
    move: int = 20
    door: int = 0
    ds: int = SHUT
    dir: Annotated[int, Field(ge=0, le=2)] = 0
    levels: Ids = Field(default_factory=list)
    """The levels that the wall stands on. Empty for a wall on every level."""

    def blocks(self, level: str | None) -> bool:
        is_an_open_door = self.door and self.ds == OPEN
        is_on_that_level = not self.levels or level is None or level in self.levels
        return bool(self.move) and not is_an_open_door and is_on_that_level

    def read(self) -> Wall:
        if not self.door:
            return Wall(*self.c, self.dir)
        is_fast = self.door == SECRET_DOOR or self.ds == LOCKED
        return Wall(*self.c, self.dir, "fast" if is_fast else "shut", self.id)


class SceneData(Message):
    id: Id
    uuid: Line
    name: Line = ""
    grid: GridData = Field(default_factory=GridData)
    modifier: Value = None
    sheets: Annotated[list[str], Field(max_length=MAX_CREATURES, fail_fast=True)]
    """The tokens' sheets, each a `Sheet` in JSON, which is not parsed again while unchanged."""
    tokens: Annotated[list[Token], Field(max_length=MAX_CREATURES, fail_fast=True)]
    bounds: tuple[Pixels, Pixels, Pixels, Pixels] = (0, 0, 0, 0)
    """Left, top, right and bottom of the map, without its padding."""
    walls: Annotated[list[WallData], Field(max_length=MAX_WALLS, fail_fast=True)] = Field(
        default_factory=list
    )
    """The walls, which are sent only with the events that move creatures."""

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        if len({token.id for token in self.tokens}) < len(self.tokens):
            raise ValueError("token ids must differ")
        if any(token.sheet >= len(self.sheets) for token in self.tokens):
            raise ValueError("a token refers to a sheet that was not sent")
        return self
