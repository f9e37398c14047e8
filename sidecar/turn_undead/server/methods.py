"""The methods that a paired connection may call."""

from collections.abc import Callable
from typing import Any, NamedTuple

from turn_undead.foundry import checks, override_form, table, turning
from turn_undead.foundry.requests import Message, Override, Scene, Turn, World


class Method(NamedTuple):
    params: type[Message]
    call: Callable[[Any], object]


METHODS = {
    "describe": Method(World, table.describe),
    "turn": Method(Turn, turning.next_step),
    "power_check": Method(Scene, checks.power_check),
    "potency_roll": Method(Scene, checks.potency_roll),
    "override": Method(Override, override_form.next_step),
}
