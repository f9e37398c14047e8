"""Keeping each attempt in its encounter, as `rules.encounter` defines one."""

from turn_undead.foundry.protocol.replies import Step
from turn_undead.foundry.protocol.requests import Combat, Request
from turn_undead.foundry.record.record import Attempt, Lapse
from turn_undead.foundry.record.work import Refusal, Work
from turn_undead.rules.encounter import Fight, fight_of
from turn_undead.rules.phrases import say


def combat_of(request: Request, attempt: Attempt, ended_too: bool = False) -> Combat | None:
    combats = {
        each.id: each for each in request.combats if each.round and (ended_too or not each.ended)
    }
    fights = [
        Fight(id, {each.creature for each in combat.combatants if each.creature}, combat.created)
        for id, combat in combats.items()
    ]
    fight = fight_of(fights, attempt.cleric, attempt.targets)
    own = next((each for each in fights if each.id == attempt.combat), None)
    # A combat that has moved on, and left the targets behind, is still the same encounter.
    if own and (fight is None or not any(target in fight.creatures for target in attempt.targets)):
        fight = own
    return combats[fight.id] if fight else None


def follow_combats(work: Work) -> None:
    """Bind attempts to combats that have started, and end those whose encounter is over."""
    request = work.request
    known = {combat.id for combat in request.combats}
    for attempt in work.record.attempts.values():
        if attempt.over or attempt.stage in ("undone", "dropped"):
            continue
        combat = combat_of(request, attempt, ended_too=True)
        if attempt.combat:
            is_over = attempt.combat not in known or bool(combat and combat.ended)
        elif (
            combat
            and combat.created < attempt.lapse.real_time
            and request.world_time < attempt.lapse.world_time
        ):
            is_over = combat.ended
        else:
            is_over, combat = attempt.lapse.has_come(request), None
        attempt.combat = combat.id if combat else attempt.combat
        if is_over:
            _end(work, attempt)


def keep_going(work: Work, attempt: Attempt) -> None:
    """An attempt renews the encounter of all those on its scene."""
    lapse = Lapse.from_now(work.request)
    for each in (attempt, *work.record.attempts.values()):
        if each.scene == attempt.scene and not each.over:
            each.lapse = lapse


def new_encounter(work: Work) -> Step:
    scene = work.request.scene
    if scene is None:
        raise Refusal("scene_gone")
    here = {
        combat.id
        for combat in work.request.combats
        if any(each.scene == scene.id for each in combat.combatants)
    }
    present = {token.key for token in scene.tokens}
    for attempt in work.record.attempts.values():
        if attempt.scene == scene.id or attempt.combat in here:
            attempt.round = None
            _end(work, attempt)
        if attempt.scene == scene.id or attempt.cleric in present:
            attempt.rests_until = None
    return {"answer": {"done": True, "message": say("Done.new_encounter", scene=scene.name)}}


def _end(work: Work, attempt: Attempt) -> None:
    attempt.over, attempt.resisted, attempt.targets = True, [], []
    if attempt.stage == "open":
        attempt.close("dropped")
    if numbering := work.record.numberings.get(attempt.scene):
        numbering.lapse = None
