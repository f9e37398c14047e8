"""Opening what earlier formats stored. Nothing else in the Python knows of them."""

import json
from contextlib import suppress
from typing import NamedTuple

from turn_undead.foundry.protocol.message import Slot
from turn_undead.foundry.protocol.replies import Write
from turn_undead.foundry.protocol.requests import ActiveEffect, Request
from turn_undead.foundry.protocol.uuids import scene_in
from turn_undead.foundry.record.record import Damaged, Record
from turn_undead.foundry.record.upgrade import format_3
from turn_undead.foundry.record.upgrade.format_1 import as_format_2
from turn_undead.foundry.record.upgrade.format_2 import FromFormat2

MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
READ_SINCE_FORMAT_3 = ("D35E", "ars", "dolmenwood")
"""In formats 1 and 2, Automatic meant a house rule in these game systems."""


class Upgraded(NamedTuple):
    record: Record
    writes: list[Write]
    """These writes remove what the record has taken over."""


def of_the_record(request: Request) -> Upgraded | None:
    """The record in today's format. None if it is not in an earlier one. Raises Damaged."""
    older = request.older.record if request.older else None
    if not older:
        return None
    try:
        if older["version"] == 3:
            record = format_3.record(request, older["parts"])
            has_played_earlier = "played_in_format" in older["parts"].get("head", {})
        else:
            second = as_format_2(request, older) if older["version"] == 1 else older
            record = FromFormat2(request).record(second)
            has_played_earlier = record.head.count > 0
        ledgers = older.get("ledgers", [])
        slots = [Slot(kind="flag", uuid=each["uuid"], key="ledger") for each in ledgers]
    except MALFORMED:
        raise Damaged from None
    record.head.must_choose_rules = has_played_earlier and request.system in READ_SINCE_FORMAT_3
    return Upgraded(record, [{"slot": slot, "value": None} for slot in slots])


def with_effects_upgraded(request: Request) -> Request:
    """The request with today's flags. Their old version numbers tell upkeep to rewrite them."""
    if request.older is None:
        return request
    effects = [_effect(request, each) for each in request.effects]
    return request.model_copy(update={"effects": effects})


def _effect(request: Request, effect: ActiveEffect) -> ActiveEffect:
    with suppress(*MALFORMED):
        flag = json.loads(effect.flag or "")
        if "kind" not in flag:
            scene = scene_in(effect.creature)
            flag = FromFormat2(request).lasting(flag, scene).stored() | {"version": 2}
        elif flag["version"] == 3:
            flag = format_3.lasting(request, flag) | {"version": 3}
        return effect.model_copy(update={"flag": json.dumps(flag)})
    return effect
