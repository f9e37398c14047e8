"""The GM's cards about an attempt that is waiting, or has been taken back."""

from collections.abc import Sequence

from turn_undead.foundry.protocol.replies import CardFlag, Post
from turn_undead.foundry.protocol.views import Card, Section, button, card
from turn_undead.foundry.record.record import Attempt, id_for
from turn_undead.foundry.record.work import Work
from turn_undead.rules.phrases import Text, say


def attempt_flag(attempt: Attempt, state: str) -> CardFlag:
    return {"id": attempt.id, "scene": attempt.scene, "token": attempt.token, "state": state}


def waiting_post(work: Work, attempt: Attempt) -> Post:
    state = attempt.waiting or "halted"
    kind = state if state in ("picking", "rolling", "halted") else "asking"
    waiting = card(
        say(f"Waiting.{kind}", name=attempt.name),
        {"pool": attempt.rolls.get("pool")},
        [attempt.halted] if attempt.halted else [],
        [remembered_section(attempt)],
        [button("finish", label=say(f"Finish.{kind}")), button("drop")],
    )
    # A card that format 1 posted has an id of its own.
    there = (
        each.id for each in work.request.cards if (each.attempt, each.state) == (attempt.id, state)
    )
    return work.for_gms(
        next(there, id_for(attempt.id, state)), waiting, attempt_flag(attempt, state)
    )


def undone_posts(work: Work, attempt: Attempt, left_alone: Sequence[Text] = ()) -> list[Post]:
    """With the chat cleared there is no card to rewrite: the GM gets a new one, and the players none."""
    report = notice("undone", attempt, left_alone)
    public = work.for_gms(
        attempt.id, card(say("Notice.taken_back")), attempt_flag(attempt, "public")
    )
    return [
        work.for_gms(
            attempt.gm_card or id_for(attempt.id, "gm"), report, attempt_flag(attempt, "undone")
        ),
        public | {"only_if_there": True},
    ]


def remembered_section(attempt: Attempt) -> Section:
    return {"style": "remembered", "title": say("Section.remembered"), "rows": attempt.remembered}


def notice(key: str, attempt: Attempt, labels: Sequence[Text], undoable: bool = False) -> Card:
    names = list({repr(label): label for label in labels}.values())
    return card(
        say(f"Notice.{key}", number=attempt.number),
        notes=[say(f"Notice.{key}_list", names=names)] if names else [],
        buttons=[button("undo")] if undoable else [],
    )
