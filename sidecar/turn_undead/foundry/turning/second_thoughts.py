"""The GM's second thoughts about a turning: an outcome, a late arrival, or the cleric's dice."""

from bisect import bisect_right
from collections.abc import Callable, Collection

from turn_undead.foundry.protocol.forms import form
from turn_undead.foundry.protocol.replies import Step, asking, finished, not_done
from turn_undead.foundry.record import undo, writing
from turn_undead.foundry.record.call import Call, Next, Refusal
from turn_undead.foundry.scene.scene import Scene
from turn_undead.foundry.turning import gates, questions
from turn_undead.foundry.turning.picker import picker
from turn_undead.foundry.turning.revision import Revision
from turn_undead.rules.phrases import say
from turn_undead.rules.verdict import Creature, LegendaryNeeded, PickNeeded, RollsNeeded, SoFar


def overrule(call: Call) -> Next:
    return _revise(call, _overrule)


def reconsider(call: Call) -> Next:
    """Let creatures that were left out take part, on the dice already rolled."""
    return _revise(call, _let_them_in)


def roll_again(call: Call) -> Next:
    return _revise(call, _roll_again)


def cast_again(call: Call) -> Next:
    """Luck has been spent on a casting, which is Roll again for the caster's latest attempt."""
    gates.trusted_casting(call)
    cleric = Scene(call).acting_token(call, call.event.token)
    own = (each for each in call.record.attempts.values() if each.cleric == cleric.creature)
    latest = max(own, key=lambda attempt: attempt.number, default=None)
    call.event = call.event.model_copy(update={"attempt": latest and latest.id})
    try:
        return _revise(call, _cast_again)
    except Refusal:
        if call.request.by_gm:
            raise
        # The cause could name a creature or a cleric that the player does not know of.
        raise Refusal("cannot_cast_again") from None


def _revise(call: Call, second_thought: Callable[[Revision], Next]) -> Next:
    attempt, stage = undo.standing(call)
    if call.click in attempt.clicks:
        return {"answer": writing.how_it_ended(call, attempt)}
    return undo.fetch_undo_data_first(call, attempt) or second_thought(
        Revision(call, attempt, stage)
    )


def _see_through(revision: Revision, named: Collection[str] = (), anew: bool = False) -> Next:
    """Get whatever the altered case still needs, and then apply its verdict."""
    case = revision.case
    if answer := revision.call.answer_to("legendary"):
        if answer.button is None:
            return not_done()
        questions.take_legendary(case.stage, answer)
    progress = revision.replay()
    match progress:
        case RollsNeeded(rolls):
            return revision.dice.retry(rolls)
        case LegendaryNeeded(failed):
            return asking(questions.legendary(revision.context, failed, case.cleric.dc))
        case PickNeeded():
            raise Refusal("cannot_revise")
    return revision.apply(progress, named, anew)


def _overrule(revision: Revision) -> Next:
    token = revision.scene.named_tokens(revision.call.event.tokens)[0]
    if token.id not in revision.results:
        raise Refusal("cannot_revise")
    now = revision.results[token.id].outcome
    others = [outcome for outcome in revision.context.power.outcomes if outcome != now]
    answer = revision.call.answer_to("overrule")
    if answer is None:
        label = revision.context.secrets.for_gm(token)
        question = say("Ask.overrule", name=label, outcome=say(f"Outcome.{now}"))
        which = form("overrule", [], [question])
        which["buttons"] = [{"value": each, "label": say(f"Outcome.{each}")} for each in others]
        return asking(which)

    for outcome in others:
        if outcome == answer.button:
            revision.case.overruled[token.id] = outcome
            if token.id in revision.case.stage.legendary:
                # The ruling takes the place of Legendary Resistance, and costs no use.
                revision.case.stage.legendary[token.id] = False
            return _see_through(revision, named=[token.id])
    # The button names the outcome that the creature has by now, or the form was closed.
    return finished() if answer.button else not_done()


def _roll_again(revision: Revision) -> Next:
    stage = revision.case.stage
    earlier_pick = stage.pick or []
    revision.forget_the_clerics_dice()
    revision.count_later_servants()
    pick = revision.call.event.pick if revision.applied.next_dice else None
    # A token may have been deleted while the picker was open.
    stage.pick = pick and list(filter(revision.scene.has, pick))
    progress = revision.replay()
    if isinstance(progress, PickNeeded):
        return _offer_the_picker(revision, progress, stage.pick or earlier_pick)
    return _see_through(revision, anew=True)


def _cast_again(revision: Revision) -> Next:
    request = revision.call.request
    case = revision.case
    is_their_own = request.by_gm or case.stage.user == request.sender
    is_current = revision.scene.id == revision.attempt.scene and not revision.attempt.encounter.over
    is_the_latest_casting = case.stage.casting and not revision.applied.has_cast_since
    if not (is_the_latest_casting and request.event.casting and is_their_own and is_current):
        raise Refusal("cannot_cast_again")
    _leave_secrets_that_were_built_upon(revision)
    revision.forget_the_clerics_dice()
    case.stage.casting = request.event.casting
    case.cleric = revision.context.take_the_casting(case.cleric)
    return _see_through(revision, anew=True)


def _leave_secrets_that_were_built_upon(revision: Revision) -> None:
    """Their results stand as rulings, since a refusal would tell the player that they are there."""
    later = undo.changed_since(revision.call, revision.attempt)
    touched = {change.creature for _, change in later}
    for id, result in revision.results.items():
        token = revision.scene.tokens[id]
        if token.creature in touched and not revision.context.secrets.is_known(token):
            revision.case.overruled[id] = result.outcome


def _offer_the_picker(revision: Revision, needed: PickNeeded, earlier: list[str]) -> Step:
    """The new pool is stored, so that closing the picker does not roll it a third time."""
    case = revision.case
    revision.applied.next_dice = revision.dice.thrown()
    creatures = [each for each in case.creatures if each.id in revision.results]
    shown = picker(revision.context, case.cleric, creatures, needed, earlier)
    return {"answer": {"done": False, "attempt": revision.attempt.id, "picker": shown}}


def _let_them_in(revision: Revision) -> Next:
    call = revision.call
    case = revision.case
    context = revision.context
    took_part = {creature.id for creature in case.creatures}
    named = revision.scene.named_tokens(call.event.tokens)
    outsiders = [token.id for token in named if token.id not in took_part]
    if call.event.kind == "include":
        case.stage.included += outsiders
    answer = call.answer_to("numbers")
    if answer and answer.button is None:
        return not_done()
    if answer and questions.take_facts(call, revision.scene, case.stage, answer):
        revision.scene.take_in(case.stage.facts)
    eligible = context.find_eligible(case.cleric, among=outsiders)
    if question := questions.missing_facts(context, eligible):
        return asking(question)

    case.left_out = {id: reason for id, reason in case.left_out.items() if id not in outsiders}
    case.left_out |= {id: why for id, why in eligible.left_out.items() if why != "living"}
    chosen = {*context.chosen, *case.stage.included}
    for creature in eligible.creatures:
        if not case.only_chosen or creature.id in chosen:
            # The GM can overrule its result, so it is not asked about Legendary Resistance.
            _let_in(revision, creature._replace(legendary_uses=0))
    if eligible.creatures:
        revision.count_later_servants()
    return _see_through(revision)


def _let_in(revision: Revision, creature: Creature) -> None:
    """Add a creature to the case, in its place by distance."""
    case = revision.case
    so_far = SoFar(case.stage.rolls, case.stage.pick)
    case.stage.pick = revision.context.power.pick_with(creature, case.creatures, so_far)
    feet = revision.context.feet[creature.id]
    place = bisect_right(case.feet, feet)
    case.feet.insert(place, feet)
    case.creatures.insert(place, creature)
