"""Sending the turned fleeing, at most once a round, and taking a move back."""

from collections import defaultdict

from turn_undead.foundry.fleeing.runners import describe_route, routes_of, why_held
from turn_undead.foundry.protocol.replies import CardFlag, Step
from turn_undead.foundry.protocol.requests import Combat, Event, FollowUp, Place, Token
from turn_undead.foundry.protocol.views import Row, button, card
from turn_undead.foundry.record.flight import Flight
from turn_undead.foundry.record.record import Change, Move, Moved, id_for
from turn_undead.foundry.record.work import Refusal, Work
from turn_undead.foundry.scene.board import Board
from turn_undead.rules.phrases import Text, say


def follow_turns(work: Work) -> Step:
    """On a fleeing creature's turn, offer its move or make it."""
    request, flights, offers = work.request, _active_flights(work), set()
    step: Step = {"answer": {"done": True}}
    for combat in request.combats:
        acting = next(
            (each for each in combat.combatants if each.acting and not each.defeated), None
        )
        if not combat.round or combat.ended or request.settings.fleeing == "off":
            continue
        if not (acting and acting.token and acting.creature in flights) or _has_moved(
            work, acting.token, combat
        ):
            continue
        id, moved = _offer_id(combat, acting.token), work.record.moved.get(acting.token)
        taken_back = bool(
            moved and moved.taken_back and (moved.combat, moved.round) == (combat.id, combat.round)
        )
        if request.settings.fleeing == "automatic" and not taken_back:
            step = {"then": Event(kind="flee", id=id, scene=acting.scene, tokens=[acting.token])}
            continue
        flight = flights[acting.creature][0]
        offers.add(id)
        if all(each.id != id for each in request.cards):
            title = say(
                "Card.offer", creature=flight.label or say("Label.a_creature"), name=flight.name
            )
            offer = card(
                title,
                notes=[say(f"Conduct.{flight.conduct}")],
                buttons=[button("flee", [acting.token], say("Action.move"))],
            )
            work.posts.append(work.for_gms(id, offer, _flag(acting.scene, "offer", id)))

    last = work.record.move.id if work.record.move else None
    work.deletions += [
        each.id
        for each in request.cards
        if (each.state == "offer" and each.id not in offers)
        or (each.state == "moved" and each.id != last)
    ]
    return step


def send(work: Work) -> Step:
    record = work.record
    if (
        work.request.given.follow_up.phase == "written"
        and record.move
        and record.move.id == work.click
    ):
        return _note_where_they_stopped(work, record.move)
    if work.click in record.sendings:
        return {"answer": {"done": True}}

    table, flights = Board(work), _active_flights(work)
    wanted = (
        table.scene.tokens
        if work.event.tokens is None
        else [table.token(id) for id in work.event.tokens]
    )
    turned = [token for token in wanted if token.key in flights]
    if not turned:
        raise Refusal("nobody_flees", scene=table.scene.name)
    combats = {token.id: _combat_of(work, table, token) for token in turned}
    due = [token for token in turned if not _has_moved(work, token.id, combats[token.id])]
    if not due:
        raise Refusal("already_moved")

    record.sendings = [*record.sendings[-19:], work.click]
    held = {token.id: why for token in due if (why := why_held(table, token))}
    routes = routes_of(table, [token for token in due if token.id not in held], flights)
    for token in due:
        if combat := combats[token.id]:
            record.moved[token.id] = Moved(combat=combat.id, round=combat.round)

    move, rows = Move(id=work.click, scene=table.scene.id), []
    for token in due:
        flight, route = flights[token.key][0], routes.get(token.id)
        label = flight.label or token.name
        details = [held[token.id]] if route is None else describe_route(table, flight, route)
        rows.append(Row(token=token.id, label=label, details=details))
        if route and not route.cornered:
            place = Place(kind="position", uuid=token.uuid)
            start, end = [round(token.x), round(token.y)], list(route.path[-1])
            move.changes.append(
                Change(place=place, before=start, after=end, creature=token.key, label=label)
            )
            move.attempts[token.uuid] = flight.attempt
            work.writes.append(
                {"place": place, "before": start, "value": end, "route": route.path[1:]}
            )
            _follow(work, move, place, start, end)

    taken_up = {_offer_id(combat, token.id) for token in due if (combat := combats[token.id])}
    work.deletions += [
        each.id
        for each in work.request.cards
        if each.state == "moved" or (each.state == "offer" and each.id in taken_up)
    ]
    record.move = move
    report = card(
        say("Card.moved", scene=table.scene.name),
        sections=[{"style": "working", "title": say("Section.moves"), "rows": rows}],
        buttons=[button("take_back_move")] if move.changes else [],
    )
    work.posts.append(work.for_gms(move.id, report, _flag(move.scene, "moved", move.id)))
    return {
        "read": [change.place for change in move.changes],
        "follow_up": FollowUp(phase="written"),
    }


def take_back(work: Work) -> Step:
    move = work.record.move
    if move is None or work.event.attempt not in (None, move.id):
        raise Refusal("not_the_last_move")
    readings = work.read(change.place for change in move.changes)
    left_alone: list[Text] = []
    for change in move.changes:
        if readings[change.place].value != change.after:
            left_alone.append(change.label)
            continue
        work.writes.append({"place": change.place, "before": change.after, "value": change.before})
        _follow(work, move, change.place, change.after, change.before)
        if moved := work.record.moved.get(change.place.uuid.rpartition(".")[2]):
            moved.taken_back = True
    work.record.move = None
    work.deletions.append(move.id)
    message = (
        say("Done.moved_by_hand", names=left_alone) if left_alone else say("Done.move_taken_back")
    )
    return {"answer": {"done": True, "message": message}}


def _active_flights(work: Work) -> dict[str | None, list[Flight]]:
    flights: dict[str | None, list[Flight]] = defaultdict(list)
    for fleeing, flight in work.flights:
        if fleeing.active:
            flights[fleeing.creature].append(flight)
    return dict(flights)


def _combat_of(work: Work, table: Board, token: Token) -> Combat | None:
    """The started combat whose rounds it moves by: its own, or else any on its scene."""
    running = [combat for combat in work.request.combats if combat.round and not combat.ended]
    here = [
        combat
        for combat in running
        if any(each.scene == table.scene.id for each in combat.combatants)
    ]
    return max(
        here,
        key=lambda combat: (
            any(each.token == token.id for each in combat.combatants),
            combat.created,
        ),
        default=None,
    )


def _has_moved(work: Work, token: str, combat: Combat | None) -> bool:
    """In this round or a later one, since a GM can step the tracker back."""
    moved = work.record.moved.get(token)
    return bool(
        combat
        and moved
        and moved.combat == combat.id
        and moved.round - moved.taken_back >= combat.round
    )


def _offer_id(combat: Combat, token: str) -> str:
    return id_for(combat.id, combat.round, token)


def _note_where_they_stopped(work: Work, move: Move) -> Step:
    """Foundry, or a region, may have stopped a token part way. It stays there."""
    readings = work.read(change.place for change in move.changes)
    short: list[Text] = []
    for change in move.changes:
        if (
            not readings[change.place].missing
            and (position := readings[change.place].value) != change.after
        ):
            _follow(work, move, change.place, change.after, position)
            change.after = position
            short.append(change.label)
    if short:
        return {"answer": {"done": True, "message": say("Done.stopped_short", names=short)}}
    return {"answer": {"done": True}}


def _follow(work: Work, move: Move, place: Place, start: list[int], end: list[int]) -> None:
    """Keep the turning's own change to a position up to date, unless a hand has moved the token in between."""
    attempt = work.record.attempts.get(move.attempts[place.uuid])
    if attempt is None or attempt.changes is None:
        return
    earlier = next((change for change in attempt.changes if change.place == place), None)
    if earlier is None:
        attempt.changes += [change.model_copy() for change in move.changes if change.place == place]
    elif earlier.after == start:
        earlier.after = end


def _flag(scene: str | None, state: str, id: str) -> CardFlag:
    return {"id": id, "scene": scene, "token": None, "state": state}
