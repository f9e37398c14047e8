"""Opening the record, whichever version stored it.

Format 1 had no record. It kept a ledger on each scene and an attempt on each of the GM's cards, and the module
hands those over as `{"version": 1, "ledgers": [...], "cards": [...]}`.
"""

from typing import Any

from turn_undead.foundry.protocol.replies import Write
from turn_undead.foundry.protocol.requests import Aim, Place, Request
from turn_undead.foundry.record.record import FORMAT, Attempt, Change, Lapse, Numbering, Record

_LONG_AGO = Lapse(world_time=0, real_time=0)


def from_format_1(request: Request) -> tuple[Record, list[Write]]:
    """The record, and the writes that remove the ledgers once it is stored."""
    record, ledgers = Record(version=FORMAT), request.record.get("ledgers", [])
    entries = {
        id: (ledger["scene"], entry)
        for ledger in ledgers
        for id, entry in ledger.get("attempts", {}).items()
        if entry
    }
    cards = {card["id"]: card for card in request.record.get("cards", [])}
    # An entry whose card has been cleared still holds immunity, but has nothing to undo.
    for id in [*(id for id in entries if id not in cards), *cards]:
        card = cards.get(id, {})
        scene, entry = entries.get(id, (card.get("scene"), card.get("record") or {}))
        record.count += 1
        record.attempts[id] = attempt = Attempt(
            id=id,
            number=record.count,
            stage="applied",
            scene=scene,
            token=card.get("token") or entry.get("token", ""),
            cleric=entry.get("cleric", ""),
            name=card.get("name", ""),
            combat=entry.get("combat"),
            lapse=entry.get("lapse", _LONG_AGO),
            over=id not in entries and card.get("state") != "picking",
            round=entry.get("round"),
            resisted=entry.get("resisted", []),
            gm_card=card.get("message"),
        )
        if card.get("state") == "picking":
            _reopen(attempt, card, request)
        elif card.get("state") == "undone":
            attempt.close("undone")
        elif card:
            attempt.changes = list(map(_change, card["changes"]))

    for ledger in ledgers:
        record.numberings[ledger["scene"]] = Numbering(numbers=ledger.get("labels", {}))
    for attempt in record.attempts.values():
        # The encounter went on for as long as anyone on the scene kept trying.
        alike = [
            each.lapse
            for each in record.attempts.values()
            if each.scene == attempt.scene and not each.over
        ]
        attempt.lapse = max(alike, key=lambda lapse: lapse.real_time, default=attempt.lapse)
    return record, [
        {"place": Place(kind="flag", uuid=each["uuid"], key="ledger"), "value": None}
        for each in ledgers
    ]


def _reopen(attempt: Attempt, card: dict[str, Any], request: Request) -> None:
    attempt.stage, attempt.waiting, attempt.round, attempt.gm_card = "open", "picking", None, None
    attempt.user, attempt.mode = card["user"], card["mode"]
    attempt.aim = Aim(
        seen=card["seen"], exposed=card["seen"], witnessed=card["seen"], chosen=card["chosen"]
    )
    attempt.gm_aimed = card["user"] in request.gms
    for key, total in card["answers"]["rolls"].items():
        # "save 1d20 <token>" is now "save <token>", and "bonus 1d4 <token> 0" is "bonus 0 1d4 <token>".
        purpose, dice, *owner = key.split()
        attempt.rolls[
            " ".join([purpose, *([owner[1], dice, owner[0]] if purpose == "bonus" else owner)])
        ] = total
    if card["answers"].get("forms", {}).get("symbol", {}).get("button") in ("always", "once"):
        attempt.facts[attempt.token] = {"holy_symbol": True}


def _change(stored: dict[str, Any]) -> Change:
    return Change(
        place=Place(kind=stored["kind"], uuid=stored["uuid"], key=stored["key"]),
        before=stored["before"],
        after=stored["after"],
        creature=stored["token"],
        label=stored["name"],
        counts=stored["key"].endswith(".spent"),
    )
