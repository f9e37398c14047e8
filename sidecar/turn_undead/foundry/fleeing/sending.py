"""Sending the turned fleeing, at most once a round. `settling.py` sees what came of it."""

from collections.abc import Iterator, Sequence

from turn_undead.foundry.fleeing import settling, taking_back
from turn_undead.foundry.fleeing.cards import CALLED_BACK, moves_post, row_that_stays
from turn_undead.foundry.fleeing.runners import Fugitive, fugitives, latest_flight
from turn_undead.foundry.protocol.message import Slot
from turn_undead.foundry.protocol.replies import Course, Step, Write, finished
from turn_undead.foundry.protocol.scene_data import OPEN, SHUT, Token
from turn_undead.foundry.protocol.views import Row
from turn_undead.foundry.record.encounters import combat_of_creature
from turn_undead.foundry.record.moves import Leg, Round, Sending, Track
from turn_undead.foundry.record.work import Next, Refusal, Work
from turn_undead.foundry.scene.board import Board
from turn_undead.rules.effects import FALLEN
from turn_undead.rules.fleeing.crowd import leaves_reach
from turn_undead.rules.fleeing.routes import Route
from turn_undead.rules.phrases import Text, say

FARTHEST_REACH_FEET = 30
"""Between the centres of two tokens that can be in each other's reach."""


def send(work: Work) -> Next:
    if answer := settling.answer_if_sent(work):
        return answer
    board = Board(work)
    named = None if work.event.tokens is None else board.named_tokens(work.event.tokens)
    turned = [token for token in named or board.scene.tokens if work.flights_of(token.creature)]
    if not turned:
        raise Refusal("nobody_flees", scene=board.scene.name)
    if work.event.open_doors:
        # An earlier round's move stands, and the run through the door goes on from there.
        this_round = [token for token in turned if not _has_a_fresh_round(work, board, token)]
        if step := taking_back.before_opening_doors(work, board, this_round):
            return step
    if all(_has_moved_since_the_click(work, token) for token in turned):
        return finished()

    due = [token for token in turned if not has_moved(work, board, token)]
    if not due:
        raise Refusal("already_moved")
    left_out = [_not_due(work, token) for token in named or turned if token not in due]
    return begin(work, board, fugitives(work, board, due), left_out)


def round_of(work: Work, board: Board, token: Token) -> Round | None:
    """The one whose move it would make. None outside combat."""
    combat = combat_of_creature(work.request, token.creature, board.scene.id)
    return Round(combat=combat.id, number=work.event.round or combat.round) if combat else None


def has_moved(work: Work, board: Board, token: Token) -> bool:
    track = work.record.tracks.get(token.uuid, Track())
    has_had_its_round = track.has_moved_in(round_of(work, board, token))
    return has_had_its_round or _has_moved_since_the_click(work, token)


def begin(
    work: Work, board: Board, everyone: Sequence[Fugitive], left_out: Sequence[Row] = ()
) -> Step:
    sending = Sending(
        id=work.click,
        number=1 + max((each.number for each in work.record.sendings.values()), default=0),
        scene=board.scene.id,
        scene_name=board.scene.name,
        units=board.grid.units,
        feet_per_unit=board.grid.feet_per_unit,
        state="moving",
        tab=work.request.tab,
    )
    for fugitive in everyone:
        if fugitive.stays or not fugitive.route:
            sending.left_out.append(row_that_stays(fugitive))
            work.record.tracks.setdefault(fugitive.token.uuid, Track()).stuck = predicament(
                fugitive
            )
        else:
            leg = _leg(work, board, fugitive, fugitive.route)
            sending.legs.append(leg)
            work.writes += _walk(board, fugitive, fugitive.route, leg)
    sending.left_out += left_out
    if not sending.legs:
        work.posts.append(moves_post(work, sending))
        return finished()
    work.record.sendings[sending.id] = sending
    work.deletions += [card.id for card in work.request.cards if card.state == CALLED_BACK]
    return settling.after_writing(sending)


def predicament(fugitive: Fugitive) -> str:
    """A word for why it stays, which changes whenever there is something new to tell."""
    why = fugitive.stays["key"] if fugitive.stays else ""
    x, y = fugitive.token.corner
    return f"{fugitive.flight.attempt} {why} {x} {y}"


def _has_a_fresh_round(work: Work, board: Board, token: Token) -> bool:
    return round_of(work, board, token) is not None and not has_moved(work, board, token)


def _has_moved_since_the_click(work: Work, token: Token) -> bool:
    """The second half of a double click was made before the first had moved anything."""
    clicked_at = work.event.revision
    return (
        clicked_at is not None and work.record.tracks.get(token.uuid, Track()).revision > clicked_at
    )


def _not_due(work: Work, token: Token) -> Row:
    if not work.flights_of(token.creature):
        return Row(token=token.id, label=token.name, details=[say("Move.not_turned")])
    label = Fugitive(token, latest_flight(work, token)).label
    return Row(token=token.id, label=label, details=[say("Move.already")])


def _leg(work: Work, board: Board, fugitive: Fugitive, route: Route) -> Leg:
    token = fugitive.token
    provokes = fugitive.flight.provokes or work.system.opportunity_attacks
    return Leg(
        token=token.uuid,
        label=fugitive.label,
        attempt=fugitive.flight.attempt,
        path=[token.corner, *route.path[1:]],
        feet=route.feet,
        round=round_of(work, board, token),
        earlier_round=work.record.tracks.get(token.uuid, Track()).moved_in,
        doors=[Slot(kind="door", uuid=board.scene.uuid, item=id) for id in route.doors],
        provoked=list(_provoked(board, token, route)) if provokes else [],
        a_door_would_help=route.a_door_would_help,
    )


def _walk(board: Board, fugitive: Fugitive, route: Route, leg: Leg) -> list[Write]:
    assert fugitive.runner
    course = Course(
        waypoints=route.path[1:],
        may_stop=list(route.may_stop),
        budget=fugitive.runner.feet / board.grid.feet_per_unit,
        through_walls=fugitive.runner.incorporeal,
    )
    doors = [Write(slot=door, before=SHUT, value=OPEN) for door in leg.doors]
    return [*doors, Write(slot=leg.slot, before=leg.path[0], value=leg.path[-1], course=course)]


def _provoked(board: Board, runner: Token, route: Route) -> Iterator[tuple[int, Text]]:
    """Each foe whose reach it leaves, after the point of its path at which it first has."""
    for foe in board.scene.tokens:
        is_opposed = foe.disposition * runner.disposition < 0 and foe.level == runner.level
        is_down = board.facts[foe.id].dead or set(FALLEN).intersection(foe.statuses)
        if not is_opposed or is_down:
            continue
        if board.grid.feet_between(runner.body, foe.body) > route.feet + FARTHEST_REACH_FEET:
            continue
        for point in range(1, len(route.path)):
            if leaves_reach(board.grid, runner.body, route.path[point - 1 : point + 1], foe.body):
                yield point, foe.name
                break
