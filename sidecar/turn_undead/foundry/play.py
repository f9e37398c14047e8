"""What an event does to the record: the one function through which all play passes."""

from collections.abc import Callable

from turn_undead.foundry.fleeing import flight_card, sending, settling, taking_back
from turn_undead.foundry.protocol.replies import Step, not_done
from turn_undead.foundry.protocol.requests import EventKind, FollowUp, Request
from turn_undead.foundry.record import (
    damage,
    encounters,
    rehearsal,
    service,
    undo,
    upgrade,
    upkeep,
    writing,
)
from turn_undead.foundry.record.call import Call, Next, Refusal, Retry
from turn_undead.foundry.record.record import Damaged, Record
from turn_undead.foundry.record.stored import FORMAT
from turn_undead.foundry.scene import choice_of_rules
from turn_undead.foundry.tools import (
    as_taught,
    chart_form,
    checks,
    facts_form,
    preview,
    servants,
    set_up,
    teaching,
)
from turn_undead.foundry.turning import by_hand, click, command_by_hand, second_thoughts
from turn_undead.rules.phrases import say

FOR_PLAYERS = (
    "turn",
    "keep_ticks",
    "cast_again",
    "power_check",
    "potency_roll",
    "servants",
    "release",
)
HANDLERS: dict[EventKind, Callable[[Call], Next]] = {
    "turn": click.turn,
    "drop": click.drop,
    "keep_ticks": click.keep_ticks,
    "undo": undo.undo,
    "history": undo.history,
    "overrule": second_thoughts.overrule,
    "reconsider": second_thoughts.reconsider,
    "include": second_thoughts.reconsider,
    "roll_again": second_thoughts.roll_again,
    "cast_again": second_thoughts.cast_again,
    "turn_by_hand": by_hand.turn_by_hand,
    "flee": sending.send,
    "turn_began": sending.turn_began,
    "take_back_move": taking_back.take_back,
    "servants": servants.show,
    "command": command_by_hand.command,
    "release": servants.release,
    "new_encounter": encounters.new_encounter,
    "facts": facts_form.edit,
    "mark_undead": facts_form.mark,
    "mark_living": facts_form.mark,
    "reveal": facts_form.mark,
    "dismiss": facts_form.mark,
    "modifier": set_up.edit_modifier,
    "preview": preview.show,
    "chart": chart_form.edit,
    "teach": teaching.teach,
    "welcome": set_up.welcome,
    "upkeep": lambda call: {"answer": {"done": not service.is_releasing(call)}},
    "power_check": checks.power_check,
    "potency_roll": checks.potency_roll,
}


def next_step(request: Request) -> Step:
    """The step that the module is to take next. The same request always gets the same step."""
    if not request.by_gm and request.event.kind not in FOR_PLAYERS:
        return not_done(say("Refusal.gm_only"))
    if request.record.version and request.record.version > FORMAT:
        return not_done(say("Refusal.newer_record"))
    request = rehearsal.with_its_rules(request)
    try:
        upgraded = upgrade.of_the_record(request)
        request = upgrade.with_effects_upgraded(request)
        if upgraded:
            return _store_the_upgrade(request, upgraded)
        return _play(Call(request, Record.of(request.record)))
    except Damaged:
        return damage.offer_to_set_aside(request)


def _store_the_upgrade(request: Request, upgraded: upgrade.Upgraded) -> Step:
    """The record is upgraded in a step of its own. Effects are then rewritten in passing."""
    call = Call(request, upgraded.record)
    call.writes += upgraded.writes
    upkeep.repost_waiting_cards(call)
    flight_card.show_on_each_scene(call)
    step = _with_what_was_done(call, {})
    step.setdefault("store", {"parts": {}, "summary": call.record.summary()})
    return step


def _play(call: Call) -> Step:
    try:
        step = _serve(call)
    except Refusal as refusal:
        step = not_done(refusal.message)
        if refusal.cannot_act:
            step["answer"]["cannot_act"] = True
    if isinstance(step, Retry):
        rehearsal.keep_quiet(call, step.step)
        return step.step
    if call.event.kind == "turn":
        as_taught.warn_the_gm(call, "answer" in step and "cannot_act" in step["answer"])
    rehearsal.forget(call)
    upkeep.tidy(call)
    flight_card.keep_up_to_date(call)
    rehearsal.keep_quiet(call, step)
    return _with_what_was_done(call, step)


def _serve(call: Call) -> Next:
    """Hand the event to its handler, once whatever is half done has been seen through."""
    if unfinished := writing.carry_on(call) or settling.carry_on(call):
        return unfinished
    if call.follow_up.without_scene:
        # Another tab has finished our writes. The event itself needs the scene.
        return Retry({"follow_up": FollowUp(written=call.follow_up.written)})
    if choice_of_rules.confirm(call):
        # In a step of its own, as the event may next need dice, and a Retry posts nothing.
        return {}
    encounters.follow_combats(call)
    return service.keep_true(call) or HANDLERS[call.event.kind](call)


def _with_what_was_done(call: Call, step: Step) -> Step:
    if store := call.record.revision_after(call.request.record):
        step["closing" if call.posts_first else "store"] = store
    if call.writes:
        step["writes"] = call.writes
    if call.posts:
        step["posts"] = call.posts
    if call.deletions:
        step["deletions"] = call.deletions
    return step
