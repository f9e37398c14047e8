"""Taking a move back."""

from collections.abc import Sequence

from turn_undead.foundry.fleeing import settling
from turn_undead.foundry.fleeing.flight_card import moves_on
from turn_undead.foundry.protocol.replies import Step, finished
from turn_undead.foundry.protocol.scene_data import Token
from turn_undead.foundry.record.call import Call, Refusal
from turn_undead.foundry.record.moves import GroupMove, TokenHistory, TokenMove
from turn_undead.foundry.record.trails import with_room_to_return
from turn_undead.foundry.scene.scene import Scene


def take_back(call: Call) -> Step:
    """Take back the move that the pressed card names, or else the scene's latest."""
    scene = Scene(call)
    named = call.event.attempt
    moves = (each for each in moves_on(call, scene.id) if not named or each.id in named.split())
    group = next(moves, None)
    if group is None:
        raise Refusal("move_gone")
    if group.returned_by == call.click:
        return finished()
    moved = [move for move in group.legs if move.end]
    if step := _begin(call, scene, group, moved):
        return step
    raise Refusal("not_moved_back", names=[move.label for move in moved])


def before_opening_doors(call: Call, scene: Scene, tokens: Sequence[Token]) -> Step | None:
    """A run through a door takes the place of the move that was made without it."""

    def ran_up_to_a_door(token: Token) -> bool:
        news = call.record.tracks.get(token.uuid, TokenHistory()).news
        return news is not None and news.heading == "at_a_door" and news.move == "made"

    uuids = {token.uuid for token in tokens if ran_up_to_a_door(token)}
    for group in moves_on(call, scene.id):
        if moves := [move for move in group.legs if move.token in uuids]:
            return None if group.returned_by == call.click else _begin(call, scene, group, moves)
    return None


def _begin(call: Call, scene: Scene, group: GroupMove, moves: Sequence[TokenMove]) -> Step | None:
    """The step that sets the tokens down where they were, or None if none can go back."""
    corners = {token.uuid: token.corner for token in scene.data.tokens}
    untouched = [move for move in moves if corners.get(move.token) == move.end]
    living = [token for token in scene.data.tokens if not scene.facts[token.id].dead]
    starts = {move.token: move.path[0] for move in untouched}
    with_room = with_room_to_return(scene.data.tokens, living, starts)
    if not with_room:
        return None
    group.state = "returning"
    group.tab = call.request.tab
    group.returned_by = call.click
    for move in untouched:
        if move.token in with_room:
            move.returning = True
            call.writes.append({"slot": move.slot, "before": move.end, "value": move.path[0]})
    return settling.after_writing(group)
