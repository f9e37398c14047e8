"""The format of an encounter file."""

import re
from pathlib import Path
from typing import Annotated, Any, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from turn_undead.rules.catalogue import DEFAULT_RULES, catalogue
from turn_undead.rules.facts import Radiant
from turn_undead.rules.limits import MAX_CREATURES, MAX_HIT_DICE, MAX_TEXT
from turn_undead.rules.options import Options
from turn_undead.systems.overrides import ClericOverrides, CreatureOverrides, Modifier, Whole
from turn_undead.terminal.errors import BadInput
from turn_undead.terminal.files import read_toml

Name = Annotated[str, Field(max_length=MAX_TEXT)]
HitDiceCount = Annotated[Whole, Field(ge=0, le=MAX_HIT_DICE)]


class FilePart(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, section: Any) -> Any:
        """`Hit-Dice` is `hit_dice`."""
        if not isinstance(section, dict):
            return section
        tidied = {
            re.sub(r"[ -]", "_", key.strip().lower()): value for key, value in section.items()
        }
        if len(tidied) < len(section):
            raise ValueError("a key is given twice, spelt in two ways")
        return tidied


class ClericSection(FilePart, ClericOverrides):
    name: Name | None = None
    actor: str | None = None
    power: Annotated[Name, AfterValidator(str.lower)] | None = None
    commanding: HitDiceCount = 0


class UndeadSection(FilePart, CreatureOverrides):
    name: Name | None = None
    actor: str | None = None
    count: Annotated[Whole, Field(ge=1, le=MAX_CREATURES)] = 1
    radiant: Annotated[Radiant, BeforeValidator(lambda word: str(word).strip().lower())] | None = (
        None
    )
    distance: Annotated[float, Field(ge=0, le=1e9)] = 0
    fleeing: bool = False
    resisted: bool = False
    spend_legendary: bool = False
    bolstered: HitDiceCount = 0
    turned_by: Modifier | None = None


class RollsSection(FilePart):
    pool: Whole | None = None
    turning: Whole | None = None
    saves: list[Whole] = []
    bonuses: list[Whole] = []
    minutes: list[Whole] = []
    damage: Whole | None = None
    turns: Whole | None = None
    pools: list[Whole] = []
    extras: list[Whole] = []
    duration: Whole | None = None


class OptionsSection(FilePart, Options):
    pass


class EncounterFile(FilePart):
    rules: Name = DEFAULT_RULES
    """The name of a rule set, or of a chart file."""
    modifier: Modifier = 0
    targets: list[Name] | None = None
    cleric: ClericSection
    undead: Annotated[
        list[UndeadSection], Field(min_length=1, max_length=MAX_CREATURES, fail_fast=True)
    ]
    rolls: RollsSection = RollsSection()
    options: OptionsSection = OptionsSection()

    @field_validator("rules")
    @classmethod
    def _known_rules(cls, name: str) -> str:
        if name.lower().endswith(".toml"):
            return name
        tidied = re.sub(r"[ _–]", "-", name.lower())
        if tidied not in catalogue():
            raise ValueError(
                f"use one of {', '.join(catalogue())}, or a chart file such as barrow.toml"
            )
        return tidied


def read_encounter_file(path: Path) -> EncounterFile:
    try:
        return EncounterFile.model_validate(read_toml(path))
    except ValidationError as error:
        raise BadInput(
            *(f"{path}: {_explain(problem)}" for problem in error.errors()[:10])
        ) from None


def _explain(problem: ErrorDetails) -> str:
    place = problem["loc"]
    steps = (f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in place)
    where = "".join(steps).lstrip(".")
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "extra_forbidden":
        section: Any = EncounterFile
        if len(place) > 1:
            section = EncounterFile.model_fields[str(place[0])].annotation
        model: Any = next(iter(get_args(section)), section)
        message = f"unknown key; the keys here are {', '.join(sorted(model.model_fields))}"
    elif place == ("undead",) and problem["type"] in ("missing", "list_type"):
        message = "start each kind of creature with [[undead]], in double brackets"
    elif place == ("cleric",) and problem["type"] in ("missing", "model_type"):
        message = "give one [cleric] section, in single brackets"
    return f"{where}: {message}" if where else message
