"""Taking an attempt back."""

from collections.abc import Collection, Iterator, Sequence
from typing import NoReturn

from turn_undead.foundry.protocol.forms import form
from turn_undead.foundry.protocol.replies import Step, asking, finished, not_done
from turn_undead.foundry.protocol.requests import Event
from turn_undead.foundry.protocol.views import Choice, Input, distinct
from turn_undead.foundry.record import reversal, stages, trails, writing
from turn_undead.foundry.record.attempt import Applied, Attempt
from turn_undead.foundry.record.call import Call, Next, Refusal, Retry
from turn_undead.foundry.record.cards import undone_posts
from turn_undead.foundry.record.record import undo_data_name
from turn_undead.foundry.record.stored import Change
from turn_undead.foundry.record.undo_data import Batch
from turn_undead.rules.phrases import Text, say


def undo(call: Call) -> Next:
    attempt = call.named_attempt
    if attempt and attempt.stage.kind == "undone":
        unreturned = (each for each in call.record.servants.values() if each.released)
        if any(servant.lasting.attempt == attempt.id for servant in unreturned):
            return not_done(say("Fault.not_released"))
        return finished(say("Done.undone", number=attempt.number))
    attempt, stage = standing(call)
    if stage.trouble and call.click in attempt.clicks:
        return not_done(stage.trouble)
    return fetch_undo_data_first(call, attempt) or _take_back(call, attempt, stage)


def standing(call: Call) -> tuple[Attempt, Applied]:
    """The attempt that the event names. Raises Refusal unless it stands and can be undone."""
    attempt = call.named_attempt
    if attempt and attempt.stage.kind == "undone":
        raise Refusal("attempt_over")
    if attempt is None or not attempt.can_be_undone:
        raise Refusal("too_old")
    assert isinstance(attempt.stage, Applied)
    return attempt, attempt.stage


def fetch_undo_data_first(call: Call, attempt: Attempt) -> Retry | None:
    """Ask for the undo data of this attempt and each later one. None once it is there."""
    attempts = [attempt, *(later for later, _ in reversal.later_than(call, attempt))]
    return call.fetch_first(*(undo_data_name(each.id) for each in attempts))


def refuse_if_built_upon(
    call: Call, attempt: Attempt, changes: Sequence[Change], creatures: Collection[str] = ()
) -> None:
    """Refuse if a later attempt has touched what these changes did, or any of these creatures.

    Uses are no obstacle, since they can be given back in any order.
    """
    touched = {*creatures, *(change.creature for change in changes if not change.counts)}
    for later, change in changed_since(call, attempt):
        if change.creature in touched and not change.counts:
            _ask_to_undo_first(later)


def refuse_if_spent_since(call: Call, attempt: Attempt, planned: Sequence[Change]) -> None:
    """Refuse to spend a use out of turn, since Undo would then mistake the count for a refill."""
    counts = {change.slot for change in planned if change.counts}
    for later, change in changed_since(call, attempt):
        if change.slot in counts:
            _ask_to_undo_first(later)


def changed_since(call: Call, attempt: Attempt) -> Iterator[tuple[Attempt, Change]]:
    """Each change by a later attempt, the latest attempt first."""
    for later, _ in reversed(reversal.later_than(call, attempt)):
        for change in reversal.changes_of(call, later):
            yield later, change


def _ask_to_undo_first(later: Attempt) -> NoReturn:
    raise Refusal("undo_later_first", number=later.number, name=_clerics_name(later))


def _clerics_name(attempt: Attempt) -> Text:
    return attempt.name or say("Label.a_cleric")


def _take_back(call: Call, attempt: Attempt, stage: Applied) -> Next:
    own = reversal.changes_of(call, attempt)
    refuse_if_built_upon(call, attempt, own)
    changes = [*own, *trails.changes_of(call, attempt.id)]
    if retry := reversal.read_first(call, changes):
        return retry
    undone = reversal.reverse(call, attempt, changes)
    posts = undone_posts(call, attempt, stage.gm_card, undone.left_alone)
    attempt.note_click(call.click)
    stages.begin_undoing(attempt, stage, call.request.tab)
    batch = Batch(changes=undone.changes, refunds=undone.refunds, posts=posts)
    return writing.begin(call, attempt, batch, undone.changes)


def history(call: Call) -> Next:
    """The attempts that can still be undone, for a GM who has cleared the chat."""
    if answer := call.answer_to("history"):
        chosen = answer.values.get("attempt", "")
        scene = call.record.attempts[chosen].scene if chosen in call.record.attempts else None
        undoing: Step = {"then": Event(kind="undo", id=call.event.id, attempt=chosen, scene=scene)}
        return undoing if answer.button else not_done()
    attempts = [attempt for attempt, _ in reversed(call.record.undoable())]
    if not attempts:
        raise Refusal("nothing_to_undo")
    if retry := call.fetch_first(*(undo_data_name(each.id) for each in attempts)):
        return retry
    choices = [_choice(each, reversal.changes_of(call, each)) for each in attempts]
    which = Input(
        name="attempt",
        label=say("Field.attempt"),
        value=attempts[0].id,
        choices=choices,
        look="listed",
    )
    return asking(form("history", ["undo"], inputs=[which]))


def _choice(attempt: Attempt, changes: Sequence[Change]) -> Choice:
    names = distinct([change.label for change in changes])
    return {
        "value": attempt.id,
        "label": say("Label.attempt", number=attempt.number, name=_clerics_name(attempt)),
        "hint": say("Label.changed", names=names) if names else say("Label.unchanged"),
    }
