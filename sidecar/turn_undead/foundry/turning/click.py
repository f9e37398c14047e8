"""A click on Turn Undead: finding its attempt, or beginning one."""

from turn_undead.foundry.protocol.replies import Step, finished
from turn_undead.foundry.record import encounters, stages, writing
from turn_undead.foundry.record.attempt import Attempt, Encounter, Halted, Open, Picking
from turn_undead.foundry.record.cards import waiting_post
from turn_undead.foundry.record.stored import Lapse
from turn_undead.foundry.record.work import Next, Refusal, Work
from turn_undead.foundry.scene.board import Board
from turn_undead.foundry.turning import gates, questions
from turn_undead.foundry.turning.advance import Advance, enter
from turn_undead.foundry.turning.situation import Situation
from turn_undead.rules.powers import Power


def turn(work: Work) -> Next:
    attempt = _served_or_named(work)
    if attempt and not _can_go_on(work, attempt):
        return {"answer": writing.how_it_ended(work, attempt)}
    board = Board(work)
    cleric = board.acting_token(work, work.event.token)
    if attempt and (attempt.scene, attempt.token) != (board.scene.id, cleric.id):
        raise Refusal("attempt_over")
    if attempt is None:
        encounters.leave_forgotten_combats(work, cleric.creature, board.scene.id)
        attempt = _waiting_for(work, board)
    if attempt is None:
        power = gates.power_to_use(work, board, cleric)
        if not isinstance(power, Power):
            return power
        attempt = new_attempt(work, board, power)
    assert isinstance(attempt.stage, Open)
    return _take_up(work, board, attempt, attempt.stage)


def drop(work: Work) -> Step:
    attempt = work.named_attempt
    if attempt is None or attempt.stage.kind not in ("open", "dropped"):
        raise Refusal("too_late_to_drop")
    stages.drop(attempt)
    return finished()


def new_attempt(work: Work, board: Board, power: Power) -> Attempt:
    """It is not in the record until there is something to keep."""
    cleric = board.token(work.event.token)
    return Attempt(
        id=work.click,
        scene=board.scene.id,
        token=cleric.id,
        cleric=cleric.creature,
        name=cleric.name,
        power=power.name,
        encounter=Encounter(lapse=Lapse.from_now(work.request)),
        stage=stages.opened(),
    )


def _served_or_named(work: Work) -> Attempt | None:
    attempts = work.record.attempts
    for attempt in attempts.values():
        if work.click == attempt.id or work.click in attempt.clicks:
            return attempt
    named = work.follow_up.joined or work.event.attempt
    if named and named not in attempts:
        raise Refusal("attempt_over")
    return attempts[named] if named else None


def _can_go_on(work: Work, attempt: Attempt) -> bool:
    """One that has halted is taken up only by a new click."""
    if not isinstance(attempt.stage, Open):
        return False
    return not (isinstance(attempt.stage.pause, Halted) and work.click in attempt.clicks)


def _waiting_for(work: Work, board: Board) -> Attempt | None:
    """The cleric's open attempt, which follows them to another token or scene."""
    cleric = board.token(work.event.token)
    for attempt, stage in work.record.in_stage(Open):
        if attempt.cleric != cleric.creature:
            continue
        if attempt.scene != board.scene.id:
            stage.aim_fixed = False
            stage.pick = None
        attempt.scene = board.scene.id
        attempt.token = cleric.id
        return attempt
    return None


def _take_up(work: Work, board: Board, attempt: Attempt, stage: Open) -> Next:
    _note_who_clicked(work, stage)
    attempt.note_click(work.click)
    try:
        if questions.take_answer(work, board, attempt, stage):
            # An answer is stored before anything is done with it.
            return {}
        return Advance(Situation(work, board, attempt, stage)).step()
    except Refusal as refusal:
        _keep_the_dice(work, attempt, stage, refusal)
        raise


def _note_who_clicked(work: Work, stage: Open) -> None:
    request = work.request
    aim = work.event.aim
    if not stage.aim_fixed:
        if aim is None:
            raise Refusal("scene_not_in_view")
        stage.aim = aim
        stage.gm_aimed = request.by_gm
    # A GM who looks in on a player's attempt leaves it that player's.
    if not request.by_gm or stage.user in ("", *request.gms):
        stage.user = request.sender
        stage.mode = work.event.mode


def _keep_the_dice(work: Work, attempt: Attempt, stage: Open, refusal: Refusal) -> None:
    stage.rolls = work.request.given.rolls | stage.rolls
    if not stage.rolls:
        stages.drop(attempt)
    elif not isinstance(stage.pause, Picking):
        stages.halt(stage, refusal.message)
        enter(work, attempt)
        work.posts.append(waiting_post(work, attempt, stage))
