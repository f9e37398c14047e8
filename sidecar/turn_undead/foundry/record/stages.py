"""Every way from one stage of an attempt to another.

Open ──► Applying ──► Applied ──► Undoing ──► undone
 │ ▲        │ ▲          │ ▲         │
 │ │        │ └─revised──┘ └─stuck───┘
 │ └─── Reverting ──► Applied, as it was or with what is stuck
 └──► dropped
"""

from turn_undead.foundry.record.attempt import (
    Applied,
    Applying,
    Asking,
    Attempt,
    Closed,
    Halted,
    Open,
    Picking,
    Reverting,
    Rolling,
    Undoing,
    Writing,
)
from turn_undead.foundry.record.stored import id_for
from turn_undead.rules.phrases import Phrase, say

PICKING = Picking(awaits="picking")
ROLLING = Rolling(awaits="rolling")


def opened() -> Open:
    return Open(kind="open")


def asking(question: str, secret: bool) -> Asking:
    return Asking(awaits="asking", question=question, secret=secret)


def halt(stage: Open, why: Phrase, is_up_to_the_gm: bool = False) -> None:
    stage.pause = Halted(awaits="halted", why=why, is_up_to_the_gm=is_up_to_the_gm)


def drop(attempt: Attempt) -> None:
    _close(attempt, Closed(kind="dropped"))


def begin_applying(attempt: Attempt, before: Open | Applied, after: Applied, tab: str) -> None:
    attempt.stage = Applying(kind="applying", tab=tab, before=before, after=after)


def begin_reverting(attempt: Attempt, stage: Applying, tab: str) -> None:
    attempt.stage = Reverting(kind="reverting", tab=tab, before=stage.before)


def begin_undoing(attempt: Attempt, stage: Applied, tab: str) -> None:
    attempt.stage = Undoing(kind="undoing", tab=tab, before=stage)


def finish(attempt: Attempt, stage: Writing, revision: int) -> None:
    """Every write has landed, as this revision of the record will say."""
    match stage:
        case Applying(before=before, after=after):
            after.revision = revision if isinstance(before, Open) else before.revision
            attempt.stage = after
        case Undoing():
            _close(attempt, Closed(kind="undone"))
        case Reverting(before=Open() as before):
            halt(before, say("Refusal.rolled_back"))
            before.aim_fixed = False
            attempt.stage = before
        case Reverting(before=before):
            attempt.stage = before.model_copy(update={"trouble": say("Refusal.not_revised")})


def get_stuck(attempt: Attempt, stage: Reverting | Undoing, changes: int) -> Applied:
    """Some changes could not be taken back. They stand, and Undo can try again."""
    gm_card = id_for(attempt.id, "gm")
    stood = stage.before
    if not isinstance(stood, Applied):
        stood = Applied(kind="applied", gm_card=gm_card)
    trouble = say("Refusal.undo_failed" if isinstance(stage, Undoing) else "Refusal.partly_applied")
    stuck = stood.model_copy(update={"changes": changes, "trouble": trouble})
    attempt.stage = stuck
    return stuck


def _close(attempt: Attempt, stage: Closed) -> None:
    attempt.stage = stage
    attempt.encounter.targets = []
