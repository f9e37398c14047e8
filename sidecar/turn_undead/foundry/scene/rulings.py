"""Storing what the GM says of a creature: on its kind, or on its token alone."""

from collections.abc import Mapping, Sequence
from typing import Any

from turn_undead import words
from turn_undead.foundry.protocol.message import Slot
from turn_undead.foundry.protocol.scene_data import Token
from turn_undead.foundry.record.call import Call
from turn_undead.foundry.record.stored import FORMAT
from turn_undead.foundry.scene.scene import Scene
from turn_undead.rules.phrases import Text, say


def write_overrides(call: Call, uuid: str, values: Mapping[str, Any]) -> None:
    """Merge values into an actor's or token's overrides. None takes an override away."""
    call.write(Slot(kind="flag", uuid=uuid, key="overrides"), {**values, "version": FORMAT})


def stands_for_its_kind(scene: Scene, token: Token) -> bool:
    """Whether a ruling on this token should hold for every token of its actor.

    It should not if they differ in name, as when one commoner's actor is both miller and corpse.
    """
    names = {each.name for each in scene.data.tokens if each.base == token.base}
    names.add(scene.facts[token.id].name)
    kinds = {words.without_numbering(words.fold(name)) for name in names}
    return token.is_linked or len(kinds) == 1


def remember(call: Call, scene: Scene, tokens: Sequence[Token], values: Mapping[str, Any]) -> None:
    """Store a ruling on each token's actor if it stands for its kind, and else on the token."""
    typical = {token.id: token for token in tokens if stands_for_its_kind(scene, token)}
    for uuid in dict.fromkeys(each.base if each.id in typical else each.uuid for each in tokens):
        write_overrides(call, uuid, values)
    for token in typical.values():
        own = scene.sheet_of(token).get("token_overrides", {})
        if outdated := [name for name in values if own.get(name) is not None]:
            write_overrides(call, token.uuid, dict.fromkeys(outdated))


def shown_value(value: object) -> Text:
    if isinstance(value, bool):
        return say("Choice.true" if value else "Choice.false")
    return say("Choice.unset") if value is None else str(value)


def shown_values(values: Mapping[str, object]) -> list[Text]:
    return [
        say("Label.field_of", name=say(f"Field.{fact}"), field=shown_value(value))
        for fact, value in values.items()
    ]
