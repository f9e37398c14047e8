"""A click on Turn Undead: finding its attempt, and taking that as far as it can go."""

from turn_undead.foundry.protocol.forms import form
from turn_undead.foundry.protocol.replies import Answer, Step
from turn_undead.foundry.protocol.throws import players_totals, throw_of
from turn_undead.foundry.protocol.views import Form
from turn_undead.foundry.record import cards, writing
from turn_undead.foundry.record.encounters import keep_going
from turn_undead.foundry.record.record import Attempt, Lapse, id_for
from turn_undead.foundry.record.work import Errand, Refusal, Work
from turn_undead.foundry.scene.board import Board
from turn_undead.foundry.turning import questions
from turn_undead.foundry.turning.changes import Plan
from turn_undead.foundry.turning.picker import picker
from turn_undead.foundry.turning.results import Results, refuse_for_nobody
from turn_undead.foundry.turning.situation import Situation
from turn_undead.rules.eligibility import Muster
from turn_undead.rules.phrases import say
from turn_undead.rules.verdict import (
    Cleric,
    LegendaryNeeded,
    PickNeeded,
    Roll,
    RollsNeeded,
    SoFar,
    Verdict,
)


def turn(work: Work) -> Step:
    attempt = _attempt_for(work)
    if attempt.stage != "open" or (attempt.halted and work.click in attempt.clicks):
        return {"answer": _how_it_ended(work, attempt)}
    _take_up(work, attempt)
    try:
        if questions.take_answer(work, attempt):
            return {}
        return _advance(Situation(work, attempt))
    except Refusal as refusal:
        if not attempt.rolls:
            attempt.close("dropped")
        elif attempt.waiting != "picking":
            attempt.halt(refusal.message)
            work.posts.append(cards.waiting_post(work, attempt))
        raise


def drop(work: Work) -> Step:
    attempt = work.record.attempts.get(work.event.attempt or "")
    if attempt is None or attempt.stage not in ("open", "dropped"):
        raise Refusal("too_late_to_drop")
    attempt.close("dropped")
    return {"answer": {"done": True}}


def _attempt_for(work: Work) -> Attempt:
    """The attempt that the event names or has served before, or the cleric's open one, or a new one."""
    event, attempts, table = work.event, work.record.attempts, Board(work)
    named = work.request.given.follow_up.joined or event.attempt
    known = next(
        (each for each in attempts.values() if work.click in (each.id, *each.clicks)), None
    )
    if attempt := known or attempts.get(named or ""):
        if attempt.stage == "open" and (attempt.scene, attempt.token) != (event.scene, event.token):
            raise Refusal("attempt_over")
        if attempt.stage == "open":
            table.acting_token(work, event.token)
        return attempt
    if named:
        raise Refusal("attempt_over")

    token = table.acting_token(work, event.token)
    if waiting := next(
        (each for each in work.record.in_stage("open") if each.cleric == token.key), None
    ):
        if waiting.scene != table.scene.id:
            waiting.aim_fixed, waiting.pick = False, None
        waiting.scene, waiting.token = table.scene.id, token.id
        return waiting
    lapse = Lapse.from_now(work.request)
    return Attempt(
        id=work.click,
        scene=table.scene.id,
        token=token.id,
        cleric=token.key,
        name=token.name,
        lapse=lapse,
        unholy=event.unholy,
    )


def _how_it_ended(work: Work, attempt: Attempt) -> Answer:
    if attempt.halted:
        return {"done": False, "message": attempt.halted}
    if attempt.stage != "applied":
        return {"done": False, "message": say("Refusal.attempt_over")}
    if attempt.mode == "blind" and not work.request.by_gm:
        return {"done": True, "message": say("Done.blind")}
    return {"done": True}


def _take_up(work: Work, attempt: Attempt) -> None:
    request, event = work.request, work.event
    if event.aim is None and attempt.gm_aimed and not request.by_gm:
        raise Refusal("scene_not_in_view")
    attempt.note_click(work.click)
    # A GM who looks in on a player's attempt leaves it that player's.
    if not request.by_gm or attempt.user in ("", *request.gms):
        attempt.user, attempt.mode = request.sender, event.mode
    if event.aim and not attempt.aim_fixed:
        attempt.aim, attempt.gm_aimed = event.aim, request.by_gm
    if request.given.rolls.keys() - attempt.rolls.keys():
        is_first = not attempt.rolls
        attempt.rolls = request.given.rolls | attempt.rolls
        attempt.dice = request.given.dice if is_first else attempt.dice


def _advance(situation: Situation) -> Step:
    work, attempt = situation.work, situation.attempt
    cleric = questions.who_may_try(situation)
    if not isinstance(cleric, Cleric):
        return _ask(situation, cleric)
    mustered = situation.muster(cleric)
    attempt.targets = [situation.table.tokens[creature.id].key for creature in mustered.creatures]
    attempt.combat = situation.combat.id if situation.combat else None
    if question := questions.may_try_now(situation) or questions.missing_facts(situation, mustered):
        return _ask(situation, question)
    if not mustered.creatures:
        refuse_for_nobody(situation, mustered)

    # A pick that has been accepted stands, less anyone who has gone since.
    here = {creature.id for creature in mustered.creatures}
    pick = work.event.pick if attempt.pick is None else [id for id in attempt.pick if id in here]
    is_new_and_empty = attempt.pick is None and pick == []
    if is_new_and_empty and not (work.event.answer and work.event.answer.button == "waste"):
        pick = None
    answers = SoFar(attempt.rolls, pick, attempt.legendary)
    progress = situation.power.resolve(cleric, mustered.creatures, answers, work.request.settings)
    attempt.pick = None if isinstance(progress, PickNeeded) or not attempt.rolls else pick

    match progress:
        case RollsNeeded(rolls):
            return _roll(situation, rolls)
        case PickNeeded() if is_new_and_empty and work.event.answer is None:
            confirm = form("empty_pick", ["back", "waste"], [say("Ask.empty_pick")])
            return {"answer": {"done": False, "attempt": attempt.id, "form": confirm}}
        case PickNeeded():
            return _offer(situation, cleric, mustered, progress, again=bool(pick))
        case LegendaryNeeded(failed):
            attempt.aim_fixed = True
            return _ask(situation, questions.legendary(situation, mustered, failed, cleric.dc))
    return _apply(situation, cleric, mustered, progress)


def _store(situation: Situation, waiting: str | None) -> None:
    """From here on the attempt is in the record. Its dice are shown only once they cannot be rolled again."""
    work, attempt = situation.work, situation.attempt
    work.record.attempts[attempt.id] = attempt
    if not attempt.number:
        work.record.count = attempt.number = work.record.count + 1
        keep_going(work, attempt)
    attempt.waiting = waiting
    if attempt.rolls:
        attempt.rules, attempt.level = situation.rules.name, situation.facts.level
    work.posts += situation.secrets.dice_posts(attempt.id, attempt.dice, situation.cleric_name)
    attempt.dice = []
    if waiting:
        work.posts.append(cards.waiting_post(work, attempt))


def _ask(situation: Situation, question: Form) -> Step:
    _store(situation, question["key"])
    return {"question": {"form": question, "attempt": situation.attempt.id}}


def _roll(situation: Situation, rolls: list[Roll]) -> Step:
    work, attempt, throw = situation.work, situation.attempt, throw_of(rolls)
    if throw["public"] and work.request.settings.players_roll and not work.request.by_gm:
        if totals := players_totals(work.event, rolls):
            attempt.rolls, attempt.dice = attempt.rolls | totals, work.event.dice
            return _advance(situation)
        _store(situation, "rolling")
        return {"answer": {"done": False, "attempt": attempt.id, "throw": throw}}

    fallback = attempt.model_copy(
        update={"rules": situation.rules.name, "level": situation.facts.level}
    )
    fallback.halt(say("Refusal.interrupted"))
    throw["fallback"] = fallback.model_dump(mode="json", exclude_defaults=True)
    raise Errand({"throw": throw})


def _offer(
    situation: Situation, cleric: Cleric, mustered: Muster, needed: PickNeeded, again: bool
) -> Step:
    work, attempt = situation.work, situation.attempt
    _store(situation, "picking")
    answer: Answer = {
        "done": False,
        "attempt": attempt.id,
        "picker": picker(situation, cleric, mustered, needed, again),
    }
    if any("rolls" in post for post in work.posts):
        answer["dice_message"] = id_for(attempt.id, "dice")
    return {"answer": answer}


def _apply(situation: Situation, cleric: Cleric, mustered: Muster, verdict: Verdict) -> Step:
    work, attempt, tokens = situation.work, situation.attempt, situation.table.tokens
    touched = [each for each in verdict.results if each.outcome != "untargeted"]
    attempt.targets = [tokens[each.creature.id].key for each in touched]
    _store(situation, None)
    keep_going(work, attempt)
    work.record.attempts[attempt.id] = work.record.attempts.pop(attempt.id)

    results = Results(situation, cleric, mustered, verdict)
    plan = Plan(situation, verdict, results.public_labels)
    gm_card = id_for(attempt.id, "gm")
    posts = results.posts(plan, gm_card)
    if not writing.has_room_for(work, plan.changes, posts):
        attempt.pick = None
        raise Refusal("too_many")
    rest = situation.rules.rest_minutes(verdict)
    attempt.round = situation.combat.round if situation.combat else None
    attempt.resisted = [
        tokens[each.creature.id].key for each in touched if each.outcome == "resisted"
    ]
    attempt.rests_until = work.request.world_time + 60 * rest if rest else None
    attempt.changes, attempt.effects, attempt.posts, attempt.gm_card = (
        plan.changes,
        plan.effects,
        posts,
        gm_card,
    )
    return writing.begin(work, attempt, "applying", plan.changes)
