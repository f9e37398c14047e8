"""Which combat an attempt or a creature is in, and what ends with an encounter."""

from turn_undead.foundry.protocol.replies import Step, finished
from turn_undead.foundry.protocol.requests import Combat, Request
from turn_undead.foundry.record import stages
from turn_undead.foundry.record.attempt import Applied, Attempt, Open
from turn_undead.foundry.record.call import Call, Refusal
from turn_undead.foundry.record.stored import Lapse
from turn_undead.rules.encounter import Fight, fight_of, is_running
from turn_undead.rules.phrases import say


def running_combats(request: Request, scene: str | None, ended_too: bool = False) -> list[Combat]:
    """The combats that count as running for creatures on this scene."""
    return [
        combat
        for combat in request.combats
        if combat.round and (ended_too or not combat.ended)
        if is_running(_is_on(combat, scene), request.real_time - max(combat.played, combat.created))
    ]


def combat_of_creature(request: Request, creature: str, scene: str | None) -> Combat | None:
    """The combat whose rounds a creature lives by: its own, or else the newest on its scene."""

    def is_its_own(combat: Combat) -> bool:
        return any(each.creature == creature for each in combat.combatants)

    near = (
        each for each in running_combats(request, scene) if is_its_own(each) or _is_on(each, scene)
    )
    return max(near, key=lambda combat: (is_its_own(combat), combat.created), default=None)


def combat_of_attempt(request: Request, attempt: Attempt, ended_too: bool = False) -> Combat | None:
    """The combat that an attempt has joined, or else the one that it would join."""
    joined = attempt.encounter.combat
    combats = {each.id: each for each in running_combats(request, attempt.scene, ended_too)}
    combats |= {each.id: each for each in request.combats if each.id == joined}
    if joined and joined not in combats:
        return None
    fights = [
        Fight(id, {each.creature for each in combat.combatants if each.creature}, combat.created)
        for id, combat in combats.items()
    ]
    fight = fight_of(fights, attempt.cleric, attempt.encounter.targets, joined)
    return combats[fight.id] if fight else None


def join(attempt: Attempt, combat: Combat | None) -> None:
    if combat:
        attempt.encounter.combat = combat.id


def follow_combats(call: Call) -> None:
    """Let attempts join combats that have started, and end those whose encounter is over."""
    request = call.request
    for attempt in call.record.attempts.values():
        encounter = attempt.encounter
        if not attempt.is_going_on:
            continue
        combat = combat_of_attempt(request, attempt, ended_too=True)
        if combat and (encounter.combat or _began_in_time(request, combat, encounter.lapse)):
            join(attempt, combat)
        if not encounter.combat:
            if encounter.lapse.has_come(request):
                _end(call, attempt)
        elif combat is None:
            _end(call, attempt)
        elif combat.ended:
            encounter.last_round = combat.round
            _end(call, attempt)


def leave_forgotten_combats(call: Call, cleric: str, scene: str) -> None:
    """A combat that was left on another scene holds nothing over a cleric who has moved on."""
    running = {combat.id for combat in running_combats(call.request, scene)}
    for attempt in call.record.attempts.values():
        joined = attempt.encounter.combat
        if attempt.cleric == cleric and joined and joined not in running:
            _end(call, attempt)


def keep_going(call: Call, attempt: Attempt) -> None:
    """An attempt renews the encounter of all those on its scene that are outside combat."""
    lapse = Lapse.from_now(call.request)
    attempt.encounter.lapse = lapse
    for each in call.record.attempts.values():
        is_alongside = each.scene == attempt.scene and not each.encounter.combat
        if is_alongside and depends_on_its_encounter(call, each):
            each.encounter.lapse = lapse


def depends_on_its_encounter(call: Call, attempt: Attempt) -> bool:
    """Whether anything would change if its encounter ended."""
    if not attempt.is_going_on:
        return False
    if not isinstance(attempt.stage, Applied):
        return True
    untimed = (each.lasting for each in call.lastings if each.lasting.lasts_the_encounter)
    return bool(attempt.stage.barred) or any(each.attempt == attempt.id for each in untimed)


def new_encounter(call: Call) -> Step:
    """End the encounters of everyone on the scene, wherever those began."""
    scene = call.request.scene
    if scene is None:
        raise Refusal("scene_gone")
    combats = {combat.id for combat in call.request.combats if _is_on(combat, scene.id)}
    present = {token.creature for token in scene.tokens}
    for attempt in call.record.attempts.values():
        is_here = attempt.scene == scene.id or attempt.encounter.combat in combats
        if is_here or attempt.cleric in present:
            _end(call, attempt)
            _end_the_wait(attempt)
        elif isinstance(attempt.stage, Applied):
            attempt.stage.barred = [each for each in attempt.stage.barred if each not in present]
    for each in call.lastings:
        if each.effect.creature in present and each.lasting.lasts_the_encounter:
            call.write(each.slot, None)
    return finished(say("Done.new_encounter", scene=scene.name))


def _is_on(combat: Combat, scene: str | None) -> bool:
    return any(each.scene == scene for each in combat.combatants)


def _began_in_time(request: Request, combat: Combat, lapse: Lapse) -> bool:
    return combat.created < lapse.real_time and request.world_time < lapse.world_time


def _end(call: Call, attempt: Attempt) -> None:
    if attempt.encounter.over:
        return
    attempt.encounter.over = True
    attempt.encounter.targets = []
    if isinstance(attempt.stage, Open):
        stages.drop(attempt)
    if isinstance(attempt.stage, Applied):
        attempt.stage.barred = []
    if numbering := call.record.numberings.get(attempt.scene):
        numbering.lapse = None


def _end_the_wait(attempt: Attempt) -> None:
    if isinstance(attempt.stage, Applied):
        attempt.stage.round = None
        attempt.stage.rests_until = None
