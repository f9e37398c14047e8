"""Requests as the module sends them, built from exported actors."""

import json

from tests.sidecars import CODE
from turn_undead.systems.export import sheet_of, system_of


def frame(method, params, id=1):
    return json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params}, separators=(",", ":"))


HELLO = frame("hello", {"protocol": 1, "code": CODE})


def scene(cleric, monsters, **more):
    """The cleric comes first. Every token is hostile and in sight."""
    system = system_of(cleric)
    sheets, tokens = {}, []
    for number, actor in enumerate([cleric, *monsters]):
        index = sheets.setdefault(json.dumps(sheet_of(actor, system.wanted)), len(sheets))
        tokens.append(
            {
                "id": token_id(number),
                "name": actor["name"],
                "sheet": index,
                "disposition": -1,
                "distance": 5 * (number % 12),
                "seen": True,
            }
        )
    return {
        "system": system.ids[0],
        "actor": token_id(0),
        "sheets": list(map(json.loads, sheets)),
        "tokens": tokens,
        **more,
    }


def token_id(number):
    return f"t{number:015}"
