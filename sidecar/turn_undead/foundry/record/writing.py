"""Seeing a list of changes through, all or nothing, whichever tab is there to do it.

The changes are stored before any is written, and each names its final value, so any tab can finish them. Only
one attempt is being written at a time, and every other event waits for it.
"""

from collections.abc import Sequence
from typing import Any

from pydantic_core import to_json

from turn_undead.foundry.protocol.replies import Post, Step, Write
from turn_undead.foundry.protocol.requests import FollowUp, Reading
from turn_undead.foundry.record.cards import attempt_flag, notice, waiting_post
from turn_undead.foundry.record.record import WRITING, Attempt, Change, Stage, id_for
from turn_undead.foundry.record.work import Errand, Work
from turn_undead.rules.limits import MAX_MESSAGE_BYTES
from turn_undead.rules.phrases import say

PATIENCE = 5
"""How many seconds another open tab is given to finish."""
COPIES = 4
"""A request can hold a change this often: kept for Undo, pending, read back, and as a flight."""


def holds(reading: Reading, value: Any) -> bool:
    return not reading.missing and _essence(reading.value) == _essence(value)


def _essence(value: Any) -> Any:
    """A flight or a mark is known by its attempt. A sheet that keeps numbers as text turns our 0 into "0"."""
    if isinstance(value, dict):
        return value.get("attempt")
    return str(value) if type(value) is int else value


def reverse(change: Change) -> Change:
    return change.model_copy(update={"before": change.after, "after": change.before})


def has_room_for(work: Work, changes: Sequence[Change], posts: Sequence[Post]) -> bool:
    """Whether the requests that see these through will be within the limit. If not, nothing could finish them."""
    return len(to_json([work.request, posts])) + COPIES * len(to_json(changes)) <= MAX_MESSAGE_BYTES


def begin(work: Work, attempt: Attempt, stage: Stage, changes: Sequence[Change]) -> Step:
    attempt.stage, attempt.waiting, attempt.tab, attempt.pending = (
        stage,
        None,
        work.request.tab,
        list(changes),
    )
    # The marker goes out first: a system that adds its own at 0 hit points then finds it there.
    for change in sorted(changes, key=lambda change: change.place.kind != "status"):
        write: Write = {"place": change.place, "before": change.before, "value": change.after}
        if change.place.kind == "value" and work.system.quiet_update:
            write["options"] = dict(work.system.quiet_update)
        work.writes.append(write)
    follow_up = work.request.given.follow_up.model_copy(update={"phase": "written"})
    return {"read": [change.place for change in changes], "follow_up": follow_up}


def carry_on(work: Work) -> Step | None:
    """The next step for the attempt that is being written, if there is one."""
    request, follow_up = work.request, work.request.given.follow_up
    if not (attempt := next(iter(work.record.in_stage(*WRITING)), None)):
        return None
    if attempt.tab == request.tab and follow_up.phase == "written":
        return _check(work, attempt)
    if attempt.tab == request.tab and follow_up.phase == "posted":
        return _close(work, attempt)

    same_cleric = work.event.kind == "turn" and (work.event.scene, work.event.token) == (
        attempt.scene,
        attempt.token,
    )
    joined = attempt.id if same_cleric and attempt.stage != "undoing" else follow_up.joined
    if attempt.tab != request.tab and attempt.tab in request.tabs and follow_up.waits < PATIENCE:
        raise Errand(
            {"wait": True, "follow_up": FollowUp(joined=joined, waits=follow_up.waits + 1)}
        )
    return begin(work, attempt, attempt.stage, attempt.pending) | {
        "follow_up": FollowUp(phase="written", joined=joined)
    }


def _check(work: Work, attempt: Attempt) -> Step:
    """Writes can fail, or be vetoed without a word, so only what is read back counts."""
    readings = work.read(change.place for change in attempt.pending)

    def has_failed(change: Change) -> bool:
        reading = readings[change.place]
        # What has been deleted, or changed by someone else meanwhile, is no failure of ours.
        return holds(reading, change.before) and not holds(reading, change.after)

    failed = list(filter(has_failed, attempt.pending))
    follow_up = FollowUp(joined=work.request.given.follow_up.joined)
    if attempt.stage == "applying" and failed:
        written = [
            change for change in attempt.pending if holds(readings[change.place], change.after)
        ]
        return begin(work, attempt, "reverting", list(map(reverse, written)))
    if failed:
        _keep_what_is_stuck(work, attempt, failed)
    elif attempt.stage == "reverting":
        attempt.tab, attempt.pending, attempt.posts, attempt.changes = None, [], [], None
        attempt.halt(say("Refusal.rolled_back"))
        work.posts.append(waiting_post(work, attempt))
    else:
        work.posts += attempt.posts
        follow_up.phase = "posted"
    return {"follow_up": follow_up}


def _keep_what_is_stuck(work: Work, attempt: Attempt, failed: list[Change]) -> None:
    was_undoing = attempt.stage == "undoing"
    attempt.close("applied")
    attempt.changes = list(map(reverse, failed))
    attempt.halted = say("Refusal.undo_failed" if was_undoing else "Refusal.partly_applied")
    if not was_undoing:
        attempt.resisted, attempt.rests_until = [], None
    attempt.gm_card = attempt.gm_card or id_for(attempt.id, "gm")
    card = notice("partly_applied", attempt, [change.label for change in failed], undoable=True)
    work.posts.append(work.for_gms(attempt.gm_card, card, attempt_flag(attempt, "applied")))


def _close(work: Work, attempt: Attempt) -> Step:
    step: Step = {"follow_up": FollowUp(joined=work.request.given.follow_up.joined)}
    if attempt.stage == "undoing":
        attempt.close("undone")
        return step
    step["turned"] = {"scene": attempt.scene, "token": attempt.token, "effects": attempt.effects}
    there = {card.id for card in work.request.cards}
    if any(post["id"] not in there for post in attempt.posts):
        step["warning"] = say("Refusal.card_refused")
    attempt.close("applied")
    return step
