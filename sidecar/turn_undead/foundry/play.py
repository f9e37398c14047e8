"""What an event does to the record: the one function through which everything at the table passes."""

from typing import assert_never

from turn_undead.foundry.fleeing import sending as fleeing
from turn_undead.foundry.protocol.replies import Answer, Step
from turn_undead.foundry.protocol.requests import Request
from turn_undead.foundry.record import encounters, undo, upkeep, writing
from turn_undead.foundry.record.record import FORMAT, Record
from turn_undead.foundry.record.upgrade import from_format_1
from turn_undead.foundry.record.work import Errand, Refusal, Work
from turn_undead.foundry.tools import checks, facts_form, set_up
from turn_undead.foundry.turning import click as turning
from turn_undead.rules.phrases import say

FOR_PLAYERS = ("turn", "power_check", "potency_roll")


def next_step(request: Request) -> Step:
    """Pure: the same request always gets the same step. Raises ValidationError for a record that is damaged."""
    if not request.by_gm and request.event.kind not in FOR_PLAYERS:
        return {"answer": {"done": False, "message": say("Refusal.gm_only")}}
    if request.record.get("version") == 1:
        upgraded, writes = from_format_1(request)
        return {"record": upgraded.stored(), "writes": writes}
    if request.record.get("version") != FORMAT:
        return {"answer": {"done": False, "message": say("Refusal.newer_record")}}

    work = Work(request, Record.model_validate(request.record))
    try:
        step = writing.carry_on(work) or _serve(work)
    except Errand as errand:
        return errand.step
    except Refusal as refusal:
        answer: Answer = {"done": False, "message": refusal.message}
        step = {"answer": answer | {"cannot_act": True} if refusal.cannot_act else answer}

    upkeep.tidy(work)
    if (stored := work.record.stored()) != request.record:
        step["record"] = stored
    if work.writes:
        step["writes"] = work.writes
    if work.posts:
        step["posts"] = work.posts
    if work.deletions:
        step["deletions"] = work.deletions
    return step


def _serve(work: Work) -> Step:
    encounters.follow_combats(work)
    match work.event.kind:
        case "turn":
            return turning.turn(work)
        case "drop":
            return turning.drop(work)
        case "undo":
            return undo.undo(work)
        case "history":
            return undo.history(work)
        case "new_encounter":
            return encounters.new_encounter(work)
        case "power_check":
            return checks.power_check(work)
        case "potency_roll":
            return checks.potency_roll(work)
        case "flee":
            return fleeing.send(work)
        case "take_back_move":
            return fleeing.take_back(work)
        case "upkeep":
            return fleeing.follow_turns(work)
        case "facts":
            return facts_form.edit(work)
        case "mark_undead" | "mark_living":
            return facts_form.mark(work, undead=work.event.kind == "mark_undead")
        case "modifier":
            return set_up.edit_modifier(work)
        case "welcome":
            return set_up.welcome(work)
        case unknown:
            assert_never(unknown)
