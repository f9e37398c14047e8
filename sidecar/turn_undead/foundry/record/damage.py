"""A record that cannot be read: saying so, and setting it aside."""

from turn_undead.foundry.protocol.forms import form
from turn_undead.foundry.protocol.replies import Step, asking, not_done
from turn_undead.foundry.protocol.requests import Request
from turn_undead.foundry.record.record import Record
from turn_undead.rules.phrases import say

UNASKED = ("upkeep", "turn_began", "welcome")
"""The events that nobody clicked for."""


def offer_to_set_aside(request: Request) -> Step:
    """Lasting effects carry their own endings, so they go on without the record."""
    answer = request.given.answer
    if answer and answer.key == "damaged" and answer.button == "set_aside":
        return {"store": {"parts": {}, "summary": Record().summary(), "afresh": True}, "read": []}
    if (answer and answer.key == "damaged") or request.event.kind in UNASKED:
        return not_done(say("Refusal.damaged_record"))
    return asking(form("damaged", ["set_aside", "leave_it"], [say("Ask.damaged")]))
