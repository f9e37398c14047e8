"""Keeping each servant's effect, side and owners as the record says.

Commanding, releasing, Undo, a death, a copied token and a refused write all end in `keep_true`.
"""

from collections.abc import Iterable

from turn_undead.foundry.protocol.message import Slot
from turn_undead.foundry.protocol.replies import Step, Write
from turn_undead.foundry.protocol.requests import ActiveEffect, CreatureState
from turn_undead.foundry.protocol.scene_data import HOSTILE, OWNER
from turn_undead.foundry.protocol.uuids import id_in, scene_in
from turn_undead.foundry.protocol.views import card
from turn_undead.foundry.record.call import Call
from turn_undead.foundry.record.lasting import ActiveLasting, Lasting, Servant
from turn_undead.foundry.record.stored import Change, id_for
from turn_undead.rules.outcomes import COMMAND
from turn_undead.rules.phrases import Text, say

REFUSED_CARD = id_for("servants that Foundry will not change")
REMEMBERED_WRITES = 4


def is_a_command(flag: object) -> bool:
    return isinstance(flag, dict) and flag.get("kind") == COMMAND.name


def enlist(call: Call, landed: Iterable[Change]) -> None:
    """Enter the creatures that these changes put under command. One that serves changes hands."""
    for change in landed:
        if not is_a_command(change.after):
            continue
        lasting = Lasting.model_validate(change.after)
        servant = Servant(actor=change.slot.uuid, effect=change.slot.key, lasting=lasting)
        if earlier := call.record.servants.get(change.creature):
            servant.sides = earlier.sides
            servant.side = earlier.side
            servant.levels = earlier.levels
        call.record.servants[change.creature] = servant


def keep_true(call: Call) -> Step | None:
    """The step that makes the missing writes. None if none is missing, or Foundry refuses them."""
    for active in call.lastings:
        if active.lasting.nature.serves and active.effect.creature not in call.record.servants:
            _take_in_a_stranger(call, active)

    missing = _missing_writes(call)
    if not missing:
        call.deletions += [each.id for each in call.request.cards if each.id == REFUSED_CARD]
        return None

    writes = [write for own in missing.values() for write in own]
    name = id_for(call.click, writes)
    head = call.record.head
    if name in head.service_writes:
        names: list[Text] = [call.creatures[creature].name for creature in missing]
        refused = card(say("Card.servants"), notes=[say("Note.service_refused", names=names)])
        call.posts.append(call.for_gms(REFUSED_CARD, refused))
        return None
    head.service_writes = [*head.service_writes, name][-REMEMBERED_WRITES:]
    call.writes += writes
    return {"follow_up": call.follow_up}


def is_releasing(call: Call) -> bool:
    """Whether a creature that has been released has yet to get its side or its owners back."""
    return any(servant.released for servant in call.record.servants.values())


def _missing_writes(call: Call) -> dict[str, list[Write]]:
    """The writes that each servant needs. A servant whose effect has gone is released here."""
    effects = {(each.actor, each.id): each for each in call.request.effects}
    missing = {}
    for creature, servant in list(call.record.servants.items()):
        state = call.creatures.get(creature)
        if state is None:
            del call.record.servants[creature]
            continue
        effect = effects.get((state.actor, servant.effect))
        if not (effect and effect.is_in_force) or call.record.is_undone(servant.lasting.attempt):
            servant.released = True

        cleric = None if servant.released else call.creatures.get(servant.lasting.cleric)
        masters = _masters(call, servant, state, cleric)
        writes = [
            *_effect_writes(call, servant, effect),
            *_side_writes(servant, state, cleric),
            *_owner_writes(servant, state, masters),
        ]
        if writes:
            missing[creature] = writes
        elif servant.released and effect is None:
            del call.record.servants[creature]
    return missing


def _effect_writes(call: Call, servant: Servant, effect: ActiveEffect | None) -> list[Write]:
    """Take off the effect of one that is released, and put right whatever has been edited."""
    own = [each for each in call.lastings if each.effect.actor == servant.actor]
    forged = [each for each in own if each.lasting.nature.serves and each.effect is not effect]
    writes: list[Write] = [{"slot": each.slot, "value": None} for each in forged]
    # The module itself takes off an effect that is over, and tells the GM why.
    if effect is None or effect.over:
        return writes
    if servant.released:
        writes.append({"slot": servant.slot, "value": None})
    elif ActiveLasting(effect, servant.lasting) not in own:
        writes.append({"slot": servant.slot, "value": servant.lasting.stored()})
    return writes


def _side_writes(
    servant: Servant, state: CreatureState, cleric: CreatureState | None
) -> list[Write]:
    """Each token takes the side of `cleric`, or with none the side that it had."""
    clerics_side = _side_of(cleric, servant.lasting.scene) if cleric else None
    recorded = dict(servant.sides)
    writes: list[Write] = []
    for token, side in state.sides.items():
        if token not in recorded:
            was_copied_while_serving = bool(recorded) and side == servant.side
            servant.sides[token] = _like(token, recorded) if was_copied_while_serving else side
        wanted = servant.sides[token] if servant.released else clerics_side
        if wanted not in (None, side):
            writes.append({"slot": Slot(kind="side", uuid=token), "value": wanted})
    if clerics_side is not None:
        servant.side = clerics_side
    return writes


def _side_of(cleric: CreatureState, scene: str | None) -> int | None:
    """The side of the cleric's token on the scene of the command, or else of any token."""
    on_that_scene = (side for token, side in cleric.sides.items() if scene_in(token) == scene)
    return next(on_that_scene, next(iter(cleric.sides.values()), None))


def _like(token: str, sides: dict[str, int]) -> int:
    """The side of the token that this one is a copy of. A copied scene keeps its tokens' ids."""
    same_id = (side for each, side in sides.items() if id_in(each) == id_in(token))
    return next(same_id, next(iter(sides.values())))


def _masters(
    call: Call, servant: Servant, state: CreatureState, cleric: CreatureState | None
) -> list[str]:
    """The players who are to own a servant: its cleric's, unless that would give them others."""
    if cleric is None:
        return []
    must_withhold = state.has_unlinked_tokens and bool(cleric.owners)
    if must_withhold and not servant.is_withheld:
        note = say("Note.shared_actor", name=state.name)
        call.posts.append(call.for_gms(id_for(call.click, state.uuid), card(note)))
    servant.is_withheld = must_withhold
    return [] if must_withhold else cleric.owners


def _owner_writes(servant: Servant, state: CreatureState, masters: list[str]) -> list[Write]:
    """The `masters` own the servant. Whoever else was given it gets back what they had."""
    wanted = {}
    for user in masters:
        if user not in state.owners:
            servant.levels.setdefault(user, state.levels.get(user, 0))
            wanted[user] = OWNER
    for user, level in list(servant.levels.items()):
        if user in masters:
            continue
        if user in state.owners:
            wanted[user] = level
        else:
            del servant.levels[user]
    return [
        {"slot": Slot(kind="owner", uuid=state.actor, key=user), "value": level}
        for user, level in wanted.items()
    ]


def _take_in_a_stranger(call: Call, active: ActiveLasting) -> None:
    """Enter a commanded creature that the record lacks: a copy, or one that serves nobody."""
    state = call.creatures.get(active.effect.creature)
    if state is None:
        return
    servant = Servant(actor=state.actor, effect=active.effect.id, lasting=active.lasting)
    if original := _original_of(call, active):
        servant.lasting = _for_the_copy(call, original.lasting, state.uuid)
        servant.sides = {
            token: _like(token, original.sides or state.sides) for token in state.sides
        }
        servant.levels = dict(original.levels)
        servant.released = original.released
    else:
        # What it was before is lost, so it becomes a monster like any other of its kind.
        servant.sides = dict.fromkeys(state.sides, HOSTILE)
        inherited = state.inherited_levels.items()
        servant.levels = {user: level for user, level in inherited if level != OWNER}
        servant.released = True
        note = say("Note.serves_nobody", name=state.name)
        call.posts.append(call.for_gms(id_for(call.click, state.uuid), card(note)))
    call.record.servants[state.uuid] = servant


def _original_of(call: Call, copy: ActiveLasting) -> Servant | None:
    """The servant whose unlinked token this is a copy of."""
    if copy.effect.creature == copy.effect.actor:
        return None
    for servant in call.record.servants.values():
        is_of_its_kind = id_in(servant.actor) == id_in(copy.effect.actor)
        has_its_effect = servant.effect == copy.effect.id
        if is_of_its_kind and has_its_effect and servant.lasting.creature == copy.lasting.creature:
            return servant
    return None


def _for_the_copy(call: Call, lasting: Lasting, token: str) -> Lasting:
    """An unlinked cleric is copied with the scene, and is then served by the copies there."""
    cleric = call.creatures.get(f"Scene.{scene_in(token)}.Token.{id_in(lasting.cleric)}")
    if cleric is None:
        return lasting
    watches = [
        watch.model_copy(update={"actor": cleric.actor}) if watch.actor else watch
        for watch in lasting.watches
    ]
    return lasting.model_copy(update={"cleric": cleric.uuid, "watches": watches})
