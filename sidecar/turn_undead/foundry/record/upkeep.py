"""What follows from the record after every event: flights' endings, cards that no longer hold, and pruning."""

from turn_undead.foundry.protocol.requests import Place
from turn_undead.foundry.record.cards import undone_posts
from turn_undead.foundry.record.flight import Flight
from turn_undead.foundry.record.record import FORMAT, WRITING, Attempt
from turn_undead.foundry.record.work import Work
from turn_undead.rules.effects import FlightRule

MAX_UNDOABLE = 20
MAX_CHANGES = 2500
"""Of all the attempts that can be undone, leaving the latest out of the count."""
MAX_CLOSED = 20
FINAL_STATES = ("applied", "undone", "note", "public", "moved", "offer")
"""Of cards that do not show an open attempt."""


def tidy(work: Work) -> None:
    _correct_cards(work)
    if not work.record.in_stage(*WRITING):
        _update_flights(work)
        _prune(work)


def endings(
    work: Work, attempt: Attempt | None, rule: FlightRule, end: float | None
) -> dict[str, object]:
    """The fields of a flight that follow its encounter and the GM's settings."""
    hurts = (
        work.request.settings.damage_ends_flight
        if rule.ends_on_damage is None
        else rule.ends_on_damage
    )
    untimed = attempt if end is None else None
    return {
        "combat": untimed.combat if untimed else None,
        "lapse": untimed.lapse if untimed and not untimed.combat else None,
        "health": health_paths(work) if hurts else [],
    }


def health_paths(work: Work) -> list[str]:
    return [path for path in (work.system.hit_points, work.system.temporary_hit_points) if path]


def _update_flights(work: Work) -> None:
    for fleeing, flight in work.flights:
        attempt = work.record.attempts.get(flight.attempt)
        wanted: Flight | None = None
        if not (attempt and attempt.stage == "undone") and (
            flight.end is not None or (attempt and not attempt.over)
        ):
            update = endings(work, attempt, flight.rule, flight.end)
            scene = flight.scene or (attempt.scene if attempt else None)
            wanted = flight.model_copy(update=update | {"version": FORMAT, "scene": scene})
        if wanted != flight and flight.version <= FORMAT:
            place = Place(kind="flight", uuid=fleeing.actor, key=flight.cleric)
            work.writes.append(
                {"place": place, "before": fleeing.flight, "value": wanted and wanted.model_dump()}
            )


def _correct_cards(work: Work) -> None:
    for card in work.request.cards:
        attempt = work.record.attempts.get(card.attempt)
        if card.state not in FINAL_STATES and not (attempt and attempt.waiting == card.state):
            work.deletions.append(card.id)
        # A tab that was frozen can post its result after others have finished the attempt and undone it.
        if card.state == "applied" and attempt and attempt.stage == "undone":
            work.posts += undone_posts(work, attempt)


def _prune(work: Work) -> None:
    record, request = work.record, work.request
    undoable = [
        attempt for attempt in reversed(record.in_stage("applied")) if attempt.changes is not None
    ]
    kept = 0
    for age, attempt in enumerate(undoable[1:], start=1):
        kept += len(attempt.changes or ())
        if age >= MAX_UNDOABLE or kept > MAX_CHANGES:
            attempt.changes = None

    def is_spent(attempt: Attempt) -> bool:
        resting = attempt.rests_until is not None and attempt.rests_until > request.world_time
        return attempt.stage != "applied" or (
            attempt.over and attempt.changes is None and not resting
        )

    # The latest are kept, so that a click which is sent again still finds its attempt.
    for attempt in list(filter(is_spent, record.in_stage("applied", "undone", "dropped")))[
        :-MAX_CLOSED
    ]:
        del record.attempts[attempt.id]

    busy = {attempt.scene for attempt in record.in_stage("open", "applied") if not attempt.over}
    busy |= {flight.scene for _, flight in work.flights if flight.scene}
    record.numberings = {
        scene: numbering
        for scene, numbering in record.numberings.items()
        if scene in busy or (numbering.lapse and not numbering.lapse.has_come(request))
    }
    running = {combat.id for combat in request.combats if not combat.ended}
    record.moved = {
        token: moved for token, moved in record.moved.items() if moved.combat in running
    }
