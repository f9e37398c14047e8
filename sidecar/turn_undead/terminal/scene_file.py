"""A scene saved with Foundry's Export Data: the little of it that fleeing needs."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from turn_undead.foundry.protocol.scene_data import HOSTILE, GridData, Length, Pixels, WallData
from turn_undead.rules.fleeing.grid import Body, Grid, Shape
from turn_undead.rules.fleeing.terrain import MAX_WALLS, Rectangle
from turn_undead.rules.fleeing.walls import Wall
from turn_undead.rules.limits import MAX_CREATURES
from turn_undead.terminal.errors import BadInput
from turn_undead.terminal.files import read_scene

HEX_LENGTH = 2 / math.sqrt(3)
"""From corner to corner, where its width is 1."""
HEX_ROWS = (Shape.HEX_ODD_ROWS, Shape.HEX_EVEN_ROWS)
HEX_COLUMNS = (Shape.HEX_ODD_COLUMNS, Shape.HEX_EVEN_COLUMNS)


class ExportedGrid(GridData):
    model_config = ConfigDict(extra="ignore")


class ExportedWall(WallData):
    model_config = ConfigDict(extra="ignore")


class ExportedToken(BaseModel):
    name: str = ""
    x: Pixels
    y: Pixels
    width: Length = 1
    height: Length = 1
    elevation: Pixels | None = None
    disposition: int = HOSTILE
    level: str | None = None


class ExportedScene(BaseModel):
    width: Length
    height: Length
    padding: Annotated[float, Field(ge=0, le=1)] = 0.25
    grid: ExportedGrid
    tokens: Annotated[list[ExportedToken], Field(max_length=MAX_CREATURES, fail_fast=True)]
    walls: Annotated[list[ExportedWall], Field(max_length=MAX_WALLS, fail_fast=True)] = []

    @model_validator(mode="before")
    @classmethod
    def _gather_the_grid(cls, scene: Any) -> Any:
        """Before Foundry 10, `grid` was its size and the rest stood beside it."""
        if not isinstance(scene, dict) or not isinstance(scene.get("grid"), int):
            return scene
        older = {
            "type": "gridType",
            "distance": "gridDistance",
            "units": "gridUnits",
            "size": "grid",
        }
        return scene | {"grid": {key: scene[name] for key, name in older.items() if name in scene}}

    @property
    def bounds(self) -> Rectangle:
        """The map, which lies inside padding of whole spaces."""
        left = self._padding(self.width, hexes_interlock=self.grid.type in HEX_COLUMNS)
        top = self._padding(self.height, hexes_interlock=self.grid.type in HEX_ROWS)
        return left, top, left + self.width, top + self.height

    def _padding(self, side: float, hexes_interlock: bool) -> float:
        step = self.grid.size * 0.75 * HEX_LENGTH if hexes_interlock else self.grid.size
        return math.ceil(self.padding * side / step - 1e-9) * step

    def walls_on(self, level: str | None) -> list[Wall]:
        return [wall.read() for wall in self.walls if wall.blocks(level)]

    def body_of(self, token: ExportedToken) -> Body:
        width = token.width
        height = token.height
        if self.grid.type in HEX_ROWS:
            height = HEX_LENGTH * (0.75 * height + 0.25)
        if self.grid.type in HEX_COLUMNS:
            width = HEX_LENGTH * (0.75 * width + 0.25)
        return Body(
            token.x, token.y, width * self.grid.size, height * self.grid.size, token.elevation or 0
        )

    def read_grid(self) -> Grid:
        """An export does not say where its hexes lie, but a small token stands on one."""
        grid = self.grid.read()
        small = next((token for token in self.tokens if token.width == token.height == 1), None)
        return replace(grid, origin=self.body_of(small).centre) if grid.is_hex and small else grid


def read_scene_file(path: Path) -> ExportedScene:
    try:
        return ExportedScene.model_validate(read_scene(path))
    except ValidationError as error:
        raise BadInput(f"{path}: {_first_fault(error)}") from None


def _first_fault(error: ValidationError) -> str:
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    if len(problem["loc"]) > 1:
        return f"{place}: {problem['msg']}"
    if problem["type"] == "too_long":
        return f"the scene has more than the limit of {problem['ctx']['max_length']:,} {place}"
    cause = f" ({place}: {problem['msg']})" if place else ""
    return f'not a scene{cause}. In Foundry, right-click the scene and choose "Export Data".'
