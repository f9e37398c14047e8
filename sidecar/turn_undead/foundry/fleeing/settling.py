"""Reading back where tokens are after a move or its return. Only that is recorded and told."""

import math

from turn_undead.foundry.fleeing import flight_card
from turn_undead.foundry.protocol.replies import Step, finished, not_done
from turn_undead.foundry.protocol.requests import FollowUp
from turn_undead.foundry.protocol.scene_data import OPEN, SHUT
from turn_undead.foundry.record.call import Call, Next
from turn_undead.foundry.record.moves import (
    Corner,
    Displacement,
    FlightNews,
    GroupMove,
    TokenHistory,
    TokenMove,
)
from turn_undead.rules.phrases import Text, say


def after_writing(group: GroupMove) -> Step:
    follow_up = FollowUp(written=group.id, without_scene=True)
    return {"read": [move.slot for move in group.legs], "follow_up": follow_up}


def carry_on(call: Call) -> Next | None:
    """The next step for a move whose tokens are on their way, if there is one."""
    for group in call.record.sendings.values():
        is_ours = _is_ours(call, group)
        # Another tab may have given up on a long walk of ours, and settled it too soon.
        if group.state != "moved" or (is_ours and group.id == call.click):
            waiting = None if is_ours else call.wait_first(group.tab)
            reading = call.read_first(move.slot for move in group.legs)
            return waiting or reading or _settle(call, group)
    return None


def answer_for(group: GroupMove) -> Step:
    names = group.passed_over
    return finished(say("Done.passed_over", names=names) if names else None)


def _is_ours(call: Call, group: GroupMove) -> bool:
    """Whether this call follows this tab's own writes for the move."""
    return group.tab == call.request.tab and call.has_written(group.id)


def _settle(call: Call, group: GroupMove) -> Step:
    call.posts_first = True
    is_returning = group.state == "returning"
    group.state = "moved"
    step = _settle_the_return(call, group) if is_returning else _settle_the_move(call, group)
    if not any(move.end for move in group.legs):
        del call.record.sendings[group.id]
    needs_the_gm = group.needs_the_gm and not is_returning
    flight_card.show(call, group.scene, needed_for=group.id if needs_the_gm else None)

    is_its_click = call.click == (group.returned_by if is_returning else group.id)
    goes_on = is_returning and call.event.open_doors
    return step if is_its_click and not goes_on else {"read": [], "follow_up": FollowUp()}


def _position(call: Call, move: TokenMove) -> Corner | None:
    reading = call.readings[move.slot]
    return None if reading.missing else (reading.value[0], reading.value[1])


def _settle_the_move(call: Call, group: GroupMove) -> Step:
    for move in group.legs:
        history = call.record.tracks.setdefault(move.token, TokenHistory())
        position = _position(call, move)
        if position is not None and position != move.path[0]:
            _note_the_move(history, move, position)
            history.revision = call.request.record.revision + 1
        history.news = _news_of(group, move)
        group.needs_the_gm |= history.news.heading != "moves"
    if _is_ours(call, group):
        _drop_the_routes(group)
    moved = [move for move in group.legs if move.end]
    _shut_doors(call, [move for move in group.legs if not move.end], unless_used_by=moved)
    return answer_for(group) if moved else not_done(say("Refusal.nothing_moved"))


def _drop_the_routes(group: GroupMove) -> None:
    """Every player is sent the record, and taking a move back needs only where it began."""
    group.tab = ""
    for move in group.legs:
        move.path = move.path[:1]
        move.feet = 0
        move.provoked = []


def _note_the_move(history: TokenHistory, move: TokenMove, position: Corner) -> None:
    history.moved_in = move.round or history.moved_in
    fled = history.trails.setdefault(
        move.attempt, Displacement(start=move.path[0], end=position, label=move.label)
    )
    # Where a hand has moved the token in between, Undo will leave it alone.
    if fled.end in (move.path[0], move.end):
        fled.end = position
    fled.doors = list(dict.fromkeys([*fled.doors, *move.doors]))
    move.end = position


def _news_of(group: GroupMove, move: TokenMove) -> FlightNews:
    """Foundry may have stopped a token part way: for difficult ground, say, or at a trap."""
    end = move.end or move.path[0]
    news = FlightNews(
        heading="moves", attempt=move.attempt, label=move.label, corner=end, actor=move.actor
    )
    if not move.end:
        refused = {"heading": "not_moved", "move": "to come", "details": [say("Move.refused")]}
        return news.model_copy(update=refused)

    steps = len(move.path) - 1
    reached = min(range(steps + 1), key=lambda point: math.dist(move.path[point], end))
    distance = round(move.feet * reached / max(steps, 1) / group.feet_per_unit, 1)
    news.details.append(say("Move.ran", distance=distance, units=group.units))
    if steps and end != move.path[-1]:
        news.details.append(say("Move.stopped_short"))
    if move.doors:
        news.details.append(say("Move.opened_a_door"))
    if foes := [foe for point, foe in move.provoked if point <= reached]:
        news.heading = "unusual"
        news.details.append(say("Move.provoked", names=foes))
    if move.a_door_would_help:
        news.heading = "at_a_door"
        news.details.append(say("Move.door_would_help"))
    return news


def _settle_the_return(call: Call, group: GroupMove) -> Step:
    asked = [move for move in group.legs if move.returning]
    back = [move for move in asked if _position(call, move) == move.path[0]]
    for move in back:
        _note_the_return(call.record.tracks.setdefault(move.token, TokenHistory()), move)
    group.legs = [move for move in group.legs if move not in back]
    still_out = [move for move in group.legs if move.end]
    for move in asked:
        move.returning = False
    _shut_doors(call, back, unless_used_by=still_out)

    names: list[Text] = [move.label for move in still_out]
    if not back:
        return not_done(say("Refusal.not_moved_back", names=names))
    return finished(say("Done.partly_taken_back", names=names) if names else None)


def _note_the_return(history: TokenHistory, move: TokenMove) -> None:
    history.news = move.earlier_news
    if move.round:
        history.moved_in = move.earlier_round
        history.called_back_in = move.round
    fled = history.trails.get(move.attempt)
    if fled and fled.end == move.end:
        fled.end = move.path[0]
        fled.doors = [door for door in fled.doors if door not in move.doors]
        if fled.end == fled.start:
            del history.trails[move.attempt]


def _shut_doors(call: Call, moves: list[TokenMove], unless_used_by: list[TokenMove]) -> None:
    in_use = {door for move in unless_used_by for door in move.doors}
    for door in dict.fromkeys(door for move in moves for door in move.doors):
        if door not in in_use:
            call.writes.append({"slot": door, "before": OPEN, "value": SHUT})
