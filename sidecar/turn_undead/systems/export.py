"""Actors exported from Foundry: cut down as the module cuts down live ones, and read by the same code."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from turn_undead.rules.facts import Facts
from turn_undead.systems import SYSTEMS
from turn_undead.systems.generic import generic_system
from turn_undead.systems.overrides import with_stored_overrides
from turn_undead.systems.prose import excerpts_of
from turn_undead.systems.sheet import Item, Sheet, Value, is_conditional, number, text
from turn_undead.systems.system import System, Wanted

ADD = (2, "2", "add")
"""How a change says that it adds: by `mode` up to Foundry 13, and by `type` from 14."""
CHANGE_KEYS = ("key", "value", "type", "mode", "conditions")
WORN = ("equipment", "weapon", "consumable", "tool", "container", "Armor", "Weapon")


class Export(NamedTuple):
    facts: Facts
    system: System
    unknown_system: str | None
    """The id of a game system that we do not know, or "" if it gives none. None for one that we do."""


def read_export(actor: Any) -> Export:
    """Raises ValueError if this is not an actor."""
    if not isinstance(at(actor, "system"), dict) or not isinstance(actor.get("items"), list):
        raise ValueError('not an actor: in Foundry, right-click the actor and choose "Export Data"')
    system = system_of(actor)
    sheet = sheet_of(actor, system.wanted)
    facts = with_stored_overrides(system.read(sheet, {}), sheet)
    return Export(facts, system, None if system.ids else _system_named_in(actor))


def _system_named_in(actor: Mapping[str, Any]) -> str:
    paths = ("_stats.systemId", "_stats.exportSource.systemId", "flags.exportSource.system")
    return next(filter(None, (text(at(actor, path)) for path in paths)), "")


def system_of(actor: Mapping[str, Any]) -> System:
    """One that we do not know has no `ids`."""
    if named := _system_named_in(actor):
        return SYSTEMS.get(named) or generic_system()
    for system in SYSTEMS.values():
        has_its_paths = all(at(actor, path) is not None for path in system.signature)
        if has_its_paths and not any(at(actor, path) is not None for path in system.foreign):
            return system
    return generic_system()


def sheet_of(actor: Mapping[str, Any], wanted: Wanted) -> Sheet:
    changes = list(_changes(actor, wanted))
    sheet = Sheet(
        name=text(actor.get("name")),
        type=text(actor.get("type")),
        values=_with_additions(_values(actor, wanted.values | wanted.formulas), wanted, changes),
        items=[
            _item(item, wanted) for item in actor["items"] if text(at(item, "type")) in wanted.items
        ],
        changes=[
            change for change in changes if text(change.get("key")).startswith(wanted.changes)
        ],
    )
    if isinstance(stored := at(actor, "flags.turn-undead.overrides"), dict):
        sheet["actor_overrides"] = stored
    if (
        wanted.biography
        and (excerpts := excerpts_of(at(actor, wanted.biography), wanted.keywords)) is not None
    ):
        sheet["excerpts"] = excerpts
    return sheet


def _item(item: Mapping[str, Any], wanted: Wanted) -> Item:
    kind = text(item["type"])
    values = _values(item, {"name": "name", "type": "type", **wanted.items[kind]})
    if kind in wanted.descriptions and (
        excerpts := excerpts_of(at(item, wanted.descriptions[kind]), wanted.keywords)
    ):
        values["excerpts"] = excerpts
    return values


def _changes(actor: Mapping[str, Any], wanted: Wanted) -> Iterator[Item]:
    """Of the actor's own effects, and those that its items pass on to it while they are worn and attuned."""
    effects = _list_at(actor, "effects")
    for item in _list_at(actor, "items"):
        unattuned = at(item, "system.attunement") in ("required", 1) and not at(
            item, "system.attuned"
        )
        unworn = at(item, "system.equipped") is False and item.get("type") in WORN
        if not (unattuned or unworn or at(item, "system.stashed")):
            effects += [effect for effect in _list_at(item, "effects") if effect.get("transfer")]
    for effect in (effect for effect in effects if not effect.get("disabled")):
        for change in _list_at(effect, "system.changes") or _list_at(effect, "changes"):
            yield _values(change, {key: key for key in CHANGE_KEYS}) | _values(
                effect, wanted.effect_values
            )


def _with_additions(
    values: dict[str, Value], wanted: Wanted, changes: list[Item]
) -> dict[str, Value]:
    """An export holds stored values. Apply the effects that plainly add to one."""
    names = {path: name for name, path in (wanted.values | wanted.formulas).items()}
    for change in changes:
        name = names.get(text(change.get("key")).replace("data.", "system.", 1))
        if (
            name is None
            or change.get("type", change.get("mode")) not in ADD
            or is_conditional(change)
        ):
            continue
        added, stored = change.get("value"), values.get(name)
        if name in wanted.formulas:
            values[name] = " + ".join(filter(None, (text(stored), text(added))))
        elif isinstance(stored, list) or (
            stored is None and number(added) is None and "traits" in change["key"]
        ):
            values[name] = [*(stored or []), text(added)]
        elif (amount := number(added)) is not None and (
            stored is None or number(stored) is not None
        ):
            values[name] = (number(stored) or 0) + amount
    return values


def _values(document: Mapping[str, Any], paths: Mapping[str, str]) -> dict[str, Value]:
    found = {key: at(document, path) for key, path in paths.items()}
    return {
        key: value
        for key, value in found.items()
        if value is not False and value not in (None, "", []) and not isinstance(value, dict)
    }


def _list_at(document: Any, path: str) -> list[dict[str, Any]]:
    found = at(document, path)
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []


def at(document: Any, path: str) -> Any:
    """The value at a dotted path, or None."""
    for key in path.split("."):
        if not isinstance(document, dict):
            return None
        # Before Foundry 10, `system` was called `data`.
        document = document.get("data" if key == "system" and key not in document else key)
    return document
