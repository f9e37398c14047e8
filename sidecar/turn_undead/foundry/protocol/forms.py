"""Describing a form, and reading what was typed into it."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from turn_undead.foundry.protocol.views import Choice, Form, Input
from turn_undead.rules.phrases import Text, say

Model = TypeVar("Model", bound=BaseModel)


def choices(*names: str) -> list[Choice]:
    return [{"value": name, "label": say(f"Choice.{name or 'unset'}")} for name in names]


def form(
    key: str,
    buttons: Sequence[str],
    notes: Sequence[Text] = (),
    inputs: Sequence[Input] = (),
    problems: Sequence[Text] = (),
) -> Form:
    return {
        "key": key,
        "title": say(f"Form.{key}"),
        "notes": list(notes),
        "problems": list(problems),
        "inputs": list(inputs),
        "buttons": choices(*buttons),
    }


def field(name: str, values: Mapping[str, str]) -> Input:
    return {"name": name, "label": say(f"Field.{name}"), "value": values.get(name, "")}


def read_form(model: type[Model], values: Mapping[str, str]) -> tuple[Model | None, list[Text]]:
    """The model, or a problem for each field that is wrong. A blank field keeps its default."""
    filled = {name: typed.strip() for name, typed in values.items() if typed.strip()}
    try:
        return model.model_validate(filled), []
    except ValidationError as error:
        names = dict.fromkeys(str(problem["loc"][0]) for problem in error.errors())
        return None, [invalid(name) for name in names]


def invalid(name: str) -> Text:
    return say("Form.invalid", field=say(f"Field.{name}"), allowed=say(f"Allowed.{name}"))
