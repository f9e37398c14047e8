"""Seeing a list of changes through, all or nothing, whichever tab is there to do it.

The changes are stored before any is written, and each names its final value, so any tab can finish
them. Only one attempt is being written at a time, and every other event waits for it.
"""

from collections.abc import Sequence

from turn_undead.foundry.protocol.replies import Answer, Step, Write
from turn_undead.foundry.protocol.requests import FollowUp
from turn_undead.foundry.record import stages, trails
from turn_undead.foundry.record.attempt import (
    Applied,
    Applying,
    Attempt,
    Encounter,
    Halted,
    Open,
    Reverting,
    Undoing,
    Writing,
)
from turn_undead.foundry.record.cards import attempt_flag, notice, undo_button, waiting_post
from turn_undead.foundry.record.dossier import Batch, Changes, Dossier
from turn_undead.foundry.record.record import BATCH, dossier_name
from turn_undead.foundry.record.stored import Change, Lapse, as_read, holds, id_for, merged
from turn_undead.foundry.record.work import Next, Work, archive_slot
from turn_undead.rules.phrases import say

MAX_CHANGES_AT_ONCE = 4000
"""More would make the requests that see them through too large, and nothing could finish them."""


def begin(work: Work, attempt: Attempt, batch: Batch, changes: Sequence[Change]) -> Step:
    """The attempt must be in a writing stage. `changes` are those that the batch stands for."""
    work.record.archived[BATCH] = batch.stored()
    return _write(work, attempt, changes, work.follow_up.joined)


def carry_on(work: Work) -> Next | None:
    """The next step for the attempt that is being written, if there is one."""
    if not (being_written := work.record.being_written()):
        return None
    attempt, stage = being_written
    is_ours = stage.tab == work.request.tab and work.has_written(attempt.id)
    joined = attempt.id if _is_a_second_click(work, attempt, stage) else work.follow_up.joined
    if not is_ours and (waiting := work.errand_to_wait(stage.tab, joined)):
        return waiting
    if errand := work.errand_to_fetch(BATCH, dossier_name(attempt.id)):
        return errand
    batch = work.archive(BATCH, Batch)
    changes = batch.changes
    if changes is None:
        changes = work.archive(dossier_name(attempt.id), Changes).changes
    if is_ours:
        reading = work.errand_to_read(each.slot for each in changes)
        return reading or _check(work, attempt, stage, batch, changes)
    stage.tab = work.request.tab
    return _write(work, attempt, changes, joined)


def how_it_ended(work: Work, attempt: Attempt) -> Answer:
    """For a click that the attempt has served."""
    match attempt.stage:
        case Open(pause=Halted(why=why)):
            return {"done": False, "message": why}
        case Applied(trouble=trouble) if trouble and work.click in attempt.clicks:
            return {"done": False, "message": trouble}
        case Applied(blind=True) if not work.request.by_gm:
            return {"done": True, "message": say("Done.blind")}
        case Applied():
            return {"done": True}
    return {"done": False, "message": say("Refusal.attempt_over")}


def successor_id(attempt: Attempt) -> str:
    """Of the attempt in which its cleric rolls again."""
    return id_for(attempt.id, "again")


def _is_a_second_click(work: Work, attempt: Attempt, stage: Writing) -> bool:
    is_by_the_same = (work.event.scene, work.event.token) == (attempt.scene, attempt.token)
    return work.event.kind == "turn" and is_by_the_same and isinstance(stage.before, Open)


def _write(work: Work, attempt: Attempt, changes: Sequence[Change], joined: str | None) -> Step:
    # The dead marker goes out first: a game system that adds its own at 0 hit points then finds it.
    for change in sorted(changes, key=lambda change: change.slot.kind != "status"):
        write = Write(slot=change.slot, before=as_read(change.before), value=change.after)
        if change.slot.kind == "value" and work.system.quiet_update:
            write["options"] = dict(work.system.quiet_update)
        work.writes.append(write)
    archives = [archive_slot(BATCH), archive_slot(dossier_name(attempt.id))]
    return {
        "read": [*archives, *(change.slot for change in changes)],
        "follow_up": FollowUp(written=attempt.id, without_scene=True, joined=joined),
    }


def _check(
    work: Work, attempt: Attempt, stage: Writing, batch: Batch, changes: Sequence[Change]
) -> Step:
    """Writes can fail, or be vetoed without a word, so only what is read back counts."""

    def has_landed(change: Change) -> bool:
        return holds(work.readings[change.slot], change.after)

    # What has been deleted, or changed by someone else meanwhile, is no failure of ours.
    untouched = (each for each in changes if holds(work.readings[each.slot], each.before))
    failed = [change for change in untouched if not has_landed(change)]
    if failed and isinstance(stage, Applying):
        stages.begin_reverting(attempt, stage, work.request.tab)
        reversals = [change.reversed() for change in changes if has_landed(change)]
        return begin(work, attempt, Batch(changes=reversals), reversals)

    work.posts_first = True
    step: Step = {"read": [], "follow_up": FollowUp(joined=work.follow_up.joined)}
    if failed and not isinstance(stage, Applying):
        _keep_what_is_stuck(work, attempt, stage, changes, failed)
    else:
        _finish(work, attempt, stage, batch)
    if isinstance(stage, Applying):
        step["turned"] = {
            "scene": attempt.scene,
            "token": attempt.token,
            "effects": batch.happenings,
        }
    is_its_click = work.click in attempt.clicks or work.follow_up.joined == attempt.id
    if is_its_click and not isinstance(stage, Undoing):
        step["answer"] = how_it_ended(work, attempt)
    return step


def _finish(work: Work, attempt: Attempt, stage: Writing, batch: Batch) -> None:
    stages.finish(attempt, stage)
    work.posts += batch.posts
    if batch.revised:
        work.record.archived[dossier_name(attempt.id)] = batch.revised.stored()
    if isinstance(attempt.stage, Open):
        work.posts.append(waiting_post(work, attempt, attempt.stage))
    if isinstance(stage, Undoing):
        trails.forget(work, attempt.id, batch.changes or [])
        if stage.again:
            _follow_with(work, attempt, stage.again)


def _follow_with(work: Work, attempt: Attempt, stage: Open) -> None:
    work.record.head.count += 1
    fresh = {
        "id": successor_id(attempt),
        "number": work.record.head.count,
        "clicks": [],
        "encounter": Encounter(lapse=Lapse.from_now(work.request)),
        "stage": stage,
    }
    work.record.attempts[successor_id(attempt)] = attempt.model_copy(update=fresh)


def _keep_what_is_stuck(
    work: Work,
    attempt: Attempt,
    stage: Reverting | Undoing,
    changes: Sequence[Change],
    failed: Sequence[Change],
) -> None:
    """The dossier keeps every change to a creature of which something is stuck."""
    creatures = {change.creature for change in failed}
    standing = [change.reversed() for change in changes if change.creature in creatures]
    for change in standing:
        # What did come back must not be given back a second time.
        if not any(each.slot == change.slot for each in failed):
            change.counts = change.hurts = False
    if isinstance(stage, Reverting) and isinstance(stage.before, Applied):
        standing = merged(work.archive(dossier_name(attempt.id), Dossier).changes, standing)
    work.record.archived[dossier_name(attempt.id)] = Dossier(changes=standing).stored()
    stuck = stages.get_stuck(attempt, stage, len(standing))
    labels = [change.label for change in failed]
    card = notice("partly_applied", attempt, labels, [undo_button(attempt)])
    work.posts.append(work.for_gms(stuck.gm_card, card, attempt_flag(attempt, "applied")))
