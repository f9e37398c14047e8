"""Taking an attempt back."""

from collections.abc import Mapping, Sequence

from turn_undead.foundry.protocol.forms import form
from turn_undead.foundry.protocol.replies import Step
from turn_undead.foundry.protocol.requests import Event, Place, Reading
from turn_undead.foundry.protocol.views import Choice
from turn_undead.foundry.record import writing
from turn_undead.foundry.record.cards import undone_posts
from turn_undead.foundry.record.record import Attempt, Change
from turn_undead.foundry.record.work import Refusal, Work
from turn_undead.rules.phrases import Text, say
from turn_undead.systems.sheet import number


def undo(work: Work) -> Step:
    attempt = work.record.attempts.get(work.event.attempt or "")
    if attempt and attempt.stage == "undone":
        return {"answer": {"done": True, "message": say("Done.undone", number=attempt.number)}}
    if attempt is None or attempt.stage != "applied" or attempt.changes is None:
        raise Refusal("too_old")
    if attempt.halted and work.click in attempt.clicks:
        return {"answer": {"done": False, "message": attempt.halted}}
    if later := _built_upon_by(work, attempt):
        raise Refusal(
            "undo_later_first", number=later.number, name=later.name or say("Label.a_cleric")
        )

    readings = work.read(change.place for change in attempt.changes)
    reversals, left_alone = _reversals(attempt.changes, readings)
    attempt.note_click(work.click)
    attempt.posts = undone_posts(work, attempt, left_alone)
    if work.record.move and attempt.id in work.record.move.attempts.values():
        work.record.move = None
    return writing.begin(work, attempt, "undoing", reversals)


def history(work: Work) -> Step:
    """The attempts that can still be undone, for a GM who has cleared the chat."""
    if answer := work.request.given.answer:
        if answer.button is None:
            return {"answer": {"done": False}}
        return {"then": Event(kind="undo", id=work.event.id, attempt=answer.values.get("attempt"))}
    offered: list[Choice] = [
        {
            "value": attempt.id,
            "label": say(
                "Label.attempt", number=attempt.number, name=attempt.name or say("Label.a_cleric")
            ),
            "hint": say("Label.changed", names=names)
            if (names := _labels(attempt.changes))
            else say("Label.unchanged"),
        }
        for attempt in reversed(work.record.in_stage("applied"))
        if attempt.changes is not None
    ]
    if not offered:
        raise Refusal("nothing_to_undo")
    label = say("Field.attempt")
    asked = form("history", ["undo"])
    asked["inputs"] = [
        {
            "name": "attempt",
            "label": label,
            "value": offered[0]["value"],
            "choices": offered,
            "listed": True,
        }
    ]
    return {"question": {"form": asked}}


def _labels(changes: Sequence[Change]) -> list[Text]:
    return list({change.creature: change.label for change in changes}.values())


def _built_upon_by(work: Work, attempt: Attempt) -> Attempt | None:
    """The latest attempt after this one that changed something which this one changed."""
    places = {change.place for change in attempt.changes or () if not change.counts}
    applied = work.record.in_stage("applied")
    later = applied[[each.id for each in applied].index(attempt.id) + 1 :]
    return next(
        (each for each in reversed(later) if any(c.place in places for c in each.changes or ())),
        None,
    )


def _reversals(
    changes: Sequence[Change], readings: Mapping[Place, Reading]
) -> tuple[list[Change], list[Text]]:
    """What to write, and the creatures of which something has changed since and is left alone."""

    def is_as_left(change: Change) -> bool:
        return writing.holds(readings[change.place], change.after)

    # The module takes our mark off a destroyed creature when anything else changes its hit points.
    unmarked = {
        change.creature
        for change in changes
        if change.place.kind == "flag" and not is_as_left(change)
    }
    killed_again = {
        change.creature
        for change in changes
        if change.creature in unmarked
        and change.place.key.startswith("system.")
        and change.after == 0
        and is_as_left(change)
    }
    reversals, left_alone = [], []
    for change in changes:
        reading = readings[change.place]
        if change.creature in killed_again and not change.counts:
            left_alone.append(change)
        elif change.counts and (given_back := _given_back(change, reading)):
            reversals.append(given_back)
        elif is_as_left(change):
            reversals.append(writing.reverse(change))
        elif not writing.holds(reading, change.before) and _is_news(change, reading):
            left_alone.append(change)
    return reversals, _labels(left_alone)


def _given_back(change: Change, reading: Reading) -> Change | None:
    """One use, whatever the count is now, as long as one is spent."""
    now, before, after = (
        number(reading.value),
        number(change.before) or 0,
        number(change.after) or 0,
    )
    if now is None or (now <= 0 if after > before else now >= (change.most or before)):
        return None
    return change.model_copy(update={"before": reading.value, "after": int(now - (after - before))})


def _is_news(change: Change, reading: Reading) -> bool:
    """Not a flight that has run out, a combatant that went with its combat, or a use that a rest gave back."""
    if reading.missing:
        return change.place.key != "defeated"
    return not change.counts and not (change.place.kind == "flight" and reading.value is None)
