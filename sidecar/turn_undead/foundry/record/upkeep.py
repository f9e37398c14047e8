"""What follows from the record after every event: effects' endings, stale cards, and pruning."""

from turn_undead.foundry.protocol.requests import Combat, PostedCard, Request
from turn_undead.foundry.protocol.uuids import scene_in
from turn_undead.foundry.record import encounters
from turn_undead.foundry.record.attempt import Applied, Attempt, Closed, Open
from turn_undead.foundry.record.call import Call
from turn_undead.foundry.record.cards import undone_posts, waiting_card_id, waiting_post
from turn_undead.foundry.record.lasting import ActiveLasting, Lasting, RoundCount, anchors_in
from turn_undead.foundry.record.rehearsal import is_scratch
from turn_undead.foundry.record.stored import FORMAT, Lapse

MAX_UNDOABLE = 20
MAX_CHANGES = 2500
"""The changes that are kept for Undo, besides those of the latest attempt."""
MAX_SPENT = 20
MAX_SENDINGS = 10
SETTLED_CARDS = ("applied", "undone", "note", "public", "fleeing")
"""The states of cards that do not show an open attempt."""


def tidy(call: Call) -> None:
    for card in call.request.cards:
        _correct(call, card)
    if call.record.being_written():
        return
    spoken_for = {write["slot"] for write in call.writes}
    for active in call.lastings:
        is_seen_to = active.slot in spoken_for or active.effect.over or active.lasting.nature.serves
        if not is_seen_to:
            _renew(call, active)
    _prune_attempts(call)
    _prune_numberings(call)
    _prune_moves(call)


def with_endings(
    call: Call, lasting: Lasting, creature: str, attempt: Attempt | None, seconds_left: float | None
) -> Lasting:
    """The effect, with the endings that its combat, its encounter and the settings give it."""
    request = call.request
    combat = encounters.combat_of_creature(request, creature, scene_in(creature) or lasting.scene)
    update: dict[str, object] = {}
    if lasting.follows_the_setting:
        update["health"] = call.system.health_paths if request.settings.damage_ends_flight else []
    if lasting.lasts_the_encounter:
        update |= _end_of_encounter(request, lasting, attempt, combat)
    counted_in = lasting.count.combat if lasting.count else None
    if seconds_left is not None and counted_in != (combat.id if combat else None):
        update["end"] = request.world_time + seconds_left
        update["count"] = combat and _count(request, combat, creature, seconds_left)
    return lasting.model_copy(update=update) if update else lasting


def _count(request: Request, combat: Combat, creature: str, seconds_left: float) -> RoundCount:
    return RoundCount(
        combat=combat.id,
        round=combat.round,
        turn=combat.turn,
        anchors=anchors_in(combat, combat.turn, creature),
        world_time=request.world_time,
        seconds_left=seconds_left,
    )


def _end_of_encounter(
    request: Request, lasting: Lasting, attempt: Attempt | None, combat: Combat | None
) -> dict[str, object]:
    """When an untimed effect ends. An effect with no attempt goes by its creature's combat."""
    if attempt:
        joined = attempt.encounter.combat
        return {"combat": joined, "lapse": None if joined else attempt.encounter.lapse}
    joined = lasting.combat or (combat.id if combat else None)
    return {"combat": joined, "lapse": None if joined else lasting.lapse or Lapse.from_now(request)}


def _renew(call: Call, active: ActiveLasting) -> None:
    effect, lasting = active
    if lasting.version > FORMAT:
        return
    if call.record.is_outlived(lasting):
        call.write(active.slot, None)
        return
    attempt = call.record.attempts.get(lasting.attempt)
    renewed = with_endings(call, lasting, effect.creature, attempt, effect.seconds_left)
    renewed = renewed.model_copy(update={"version": FORMAT})
    if renewed != lasting:
        call.writes.append(
            {"slot": active.slot, "before": lasting.attempt, "value": renewed.stored()}
        )


def _correct(call: Call, card: PostedCard) -> None:
    attempt = call.record.attempts.get(card.attempt)
    stage = attempt.stage if attempt else None
    if card.state not in SETTLED_CARDS:
        is_current = (
            attempt and isinstance(stage, Open) and card.id == waiting_card_id(attempt, stage)
        )
        if not is_current:
            call.deletions.append(card.id)
    elif card.state == "applied" and isinstance(stage, Applied) and card.id != stage.gm_card:
        call.deletions.append(card.id)
    elif card.state == "applied" and attempt and attempt.stage.kind == "undone":
        # A tab that was frozen can post its result after others have finished and undone it.
        is_being_rewritten = card.id in [post["id"] for post in call.posts]
        if not is_being_rewritten:
            call.posts += undone_posts(call, attempt, card.id)


def repost_waiting_cards(call: Call) -> None:
    call.posts += [waiting_post(call, *each) for each in call.record.in_stage(Open)]


def _prune_attempts(call: Call) -> None:
    record = call.record
    undoable = [stage for each, stage in record.undoable() if not is_scratch(each.scene)]
    kept = 0
    for age, stage in enumerate(reversed(undoable[:-1]), start=1):
        kept += stage.changes or 0
        if age >= MAX_UNDOABLE or kept > MAX_CHANGES:
            stage.changes = None

    def is_spent(attempt: Attempt) -> bool:
        stage = attempt.stage
        if not isinstance(stage, Applied):
            return isinstance(stage, Closed)
        is_resting = stage.rests_until is not None and stage.rests_until > call.request.world_time
        is_needed = encounters.depends_on_its_encounter(call, attempt)
        return stage.changes is None and not (is_resting or is_needed or stage.daily_uses)

    # The latest are kept, so that a click which is sent again still finds its attempt.
    spent = sorted(filter(is_spent, record.attempts.values()), key=lambda each: each.number)
    for attempt in spent[:-MAX_SPENT]:
        del record.attempts[attempt.id]


def _prune_numberings(call: Call) -> None:
    record = call.record
    busy = {attempt.scene for attempt in record.attempts.values() if attempt.is_going_on}
    passing = (each.lasting for each in call.lastings if not each.lasting.nature.serves)
    busy |= {lasting.scene for lasting in passing if lasting.scene}
    for scene, numbering in list(record.numberings.items()):
        if scene in busy or (numbering.lapse and not numbering.lapse.has_come(call.request)):
            continue
        # Only a servant keeps its number beyond the encounter.
        numbers = numbering.numbers.items()
        numbering.numbers = {each: number for each, number in numbers if each in record.servants}
        if not numbering.numbers:
            del record.numberings[scene]


def _prune_moves(call: Call) -> None:
    record = call.record
    sendings = sorted(record.sendings.values(), key=lambda sending: sending.number)
    record.sendings = {sending.id: sending for sending in sendings[-MAX_SENDINGS:]}
    undoable = {attempt.id for attempt, _ in record.undoable()}
    for track in record.tracks.values():
        track.trails = {id: trail for id, trail in track.trails.items() if id in undoable}
    if not any(each.lasting.nature.moves for each in call.lastings):
        record.tracks = {token: track for token, track in record.tracks.items() if track.trails}
