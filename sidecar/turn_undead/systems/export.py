"""Actors exported from Foundry: cut down as the shim cuts down live ones, and read by the same code."""

import html
import re
from collections.abc import Mapping
from typing import Any

from turn_undead.rules.facts import Facts
from turn_undead.systems import SYSTEMS
from turn_undead.systems.generic import generic_system
from turn_undead.systems.overrides import with_stored_overrides
from turn_undead.systems.sheet import Sheet, Value, text
from turn_undead.systems.system import System, Wanted


def read_export(actor: Any) -> Facts:
    """Raises ValueError if this is not an actor."""
    if not isinstance(_at(actor, "system"), dict) or not isinstance(actor.get("items"), list):
        raise ValueError('not an actor: in Foundry, right-click the actor and choose "Export Data"')
    system = system_of(actor)
    sheet = sheet_of(actor, system.wanted)
    return with_stored_overrides(system.read(sheet, {}), sheet)


def system_of(actor: Mapping[str, Any]) -> System:
    if named := text(_at(actor, "_stats.systemId") or _at(actor, "flags.exportSource.system")):
        return SYSTEMS.get(named) or generic_system()
    alike = (system for system in SYSTEMS.values() if _at(actor, system.signature) is not None)
    return next(alike, None) or generic_system()


def sheet_of(actor: Mapping[str, Any], wanted: Wanted) -> Sheet:
    item_paths = {"name": "name", "type": "type", **wanted.item_values}
    sheet = Sheet(
        name=text(actor.get("name")),
        type=text(actor.get("type")),
        values=_values(actor, wanted.values | wanted.formulas),
        items=[
            _values(item, item_paths) for item in actor["items"] if _at(item, "type") in wanted.item_types
        ],
    )
    if stored := _at(actor, "flags.turn-undead.overrides"):
        sheet["actor_overrides"] = stored
    markup = _at(actor, wanted.biography) if wanted.biography else None
    if isinstance(markup, str) and (
        prose := " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())
    ):
        sheet["excerpts"] = [
            prose[max(found.start() - before, 0) : found.end() + after]
            for word, (before, after) in wanted.keywords.items()
            for found in re.finditer(word, prose, re.I)
        ]
    return sheet


def _values(document: Mapping[str, Any], paths: Mapping[str, str]) -> dict[str, Value]:
    found = {key: _at(document, path) for key, path in paths.items()}
    return {key: value for key, value in found.items() if value is not False and value not in (None, "", [])}


def _at(document: Any, path: str) -> Any:
    for key in path.split("."):
        if not isinstance(document, dict):
            return None
        # Before Foundry 10, `system` was called `data`.
        document = document.get("data" if key == "system" and key not in document else key)
    return document
