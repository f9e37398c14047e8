"""Reading the sheets that a request brings."""

import hashlib
from collections import OrderedDict
from dataclasses import replace
from functools import cache

from pydantic import TypeAdapter

from turn_undead.foundry.record.call import Call
from turn_undead.rules.facts import Facts
from turn_undead.rules.limits import MAX_CREATURES
from turn_undead.systems.overrides import with_stored_overrides
from turn_undead.systems.sheet import Sheet, hit_points

_RECENT_FACTS: OrderedDict[tuple[object, ...], Facts] = OrderedDict()
"""The facts of recent sheets, since every step of an attempt brings the same sheets again."""


@cache
def _sheets() -> TypeAdapter[Sheet]:
    return TypeAdapter(Sheet)


def parse_sheet(text: str) -> Sheet:
    """A sheet from its JSON. Raises ValidationError."""
    return _sheets().validate_json(text)


def read_sheet(call: Call, text: str) -> Facts:
    """The facts of a sheet in JSON, with the GM's overrides."""
    settings = call.request.system_settings
    # By digest, as a sheet can be large.
    key = call.system.read, hashlib.sha256(f"{settings}{text}".encode()).digest()
    if key not in _RECENT_FACTS:
        sheet = parse_sheet(text)
        facts = call.system.read(sheet, settings)
        most = hit_points(sheet.get("values", {}).get("max_hp"))
        _RECENT_FACTS[key] = with_stored_overrides(replace(facts, most_hit_points=most), sheet)
        if len(_RECENT_FACTS) > MAX_CREATURES:
            _RECENT_FACTS.popitem(last=False)
    return _RECENT_FACTS[key]
