"""Bringing those that fled from an attempt back to where it found them."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from turn_undead.foundry.protocol.message import Slot
from turn_undead.foundry.protocol.scene_data import OPEN, SHUT, Token
from turn_undead.foundry.record.call import Call
from turn_undead.foundry.record.moves import Corner
from turn_undead.foundry.record.stored import Change


def changes_of(call: Call, attempt: str, among: Collection[str] | None = None) -> list[Change]:
    """The moves and opened doors of the tokens that have not since fled from another attempt.

    If a token's old space is taken, or is not on the event's scene, its move has no `after`. No
    reading matches that, so Undo leaves the token alone and names it.
    """
    fled = {
        uuid: history.trails[attempt]
        for uuid, history in call.record.tracks.items()
        if list(history.trails)[-1:] == [attempt] and (among is None or uuid in among)
    }
    tokens = call.request.scene.tokens if call.request.scene else []
    living = [token for token in tokens if call.request.dead_status not in token.statuses]
    untouched = [
        each for each in tokens if each.uuid in fled and each.corner == fled[each.uuid].end
    ]
    starts = {token.uuid: fled[token.uuid].start for token in untouched}
    with_room = with_room_to_return(tokens, living, starts)

    changes = []
    for uuid, each in fled.items():
        end = list(each.end) if uuid in with_room else None
        slot = Slot(kind="position", uuid=uuid)
        move = Change(
            slot=slot, before=list(each.start), after=end, creature=uuid, label=each.label
        )
        changes.append(move)
        for door in each.doors:
            changes.append(move.model_copy(update={"slot": door, "before": SHUT, "after": OPEN}))
    return list({change.slot: change for change in changes}.values())


def with_room_to_return(
    tokens: Sequence[Token], living: Sequence[Token], starts: Mapping[str, Corner]
) -> Collection[str]:
    """The UUIDs in `starts` whose old space is free, or will be once the others have gone back."""
    taken = [(each.level, each.body) for each in living if each.uuid not in starts]
    with_room: dict[str, Corner] = {}
    for token in (each for each in tokens if each.uuid in starts):
        x, y = starts[token.uuid]
        body = token.body._replace(x=x, y=y)
        if not any(level == token.level and body.is_on_top_of(other) for level, other in taken):
            with_room[token.uuid] = x, y
            taken.append((token.level, body))
    # One that must stay may keep out another.
    if len(with_room) < len(starts):
        return with_room_to_return(tokens, living, with_room)
    return with_room


def forget(call: Call, attempt: str, written: Sequence[Change], is_undone: bool) -> None:
    """Drop an attempt's moves: all if it is undone, and else those of the tokens that came back.

    The tokens that came back have their round's move again.
    """
    returned = {change.slot.uuid for change in written if change.slot.kind == "position"}
    forgotten = call.record.tracks.keys() if is_undone else returned
    for token, history in call.record.tracks.items():
        if attempt not in history.trails or token not in forgotten:
            continue
        for (id, fled), (_, later) in pairwise(history.trails.items()):
            if id == attempt and later.start == fled.end:
                later.start = fled.start
                later.doors += fled.doors
        del history.trails[attempt]
        if token in returned:
            history.moved_in = None
    for group in list(call.record.sendings.values()):
        group.legs = [
            move
            for move in group.legs
            if move.attempt != attempt or not (is_undone or move.token in returned)
        ]
        if not any(move.end for move in group.legs):
            del call.record.sendings[group.id]
