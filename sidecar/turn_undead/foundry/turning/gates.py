"""What must be settled before an attempt begins: the rules, the cleric's side, and the power."""

from turn_undead.foundry.protocol.forms import form
from turn_undead.foundry.protocol.replies import Step, asking, showing
from turn_undead.foundry.protocol.scene_data import HOSTILE, Token
from turn_undead.foundry.record.work import Refusal, Work, rules_of
from turn_undead.foundry.scene import choice_of_rules, rulings
from turn_undead.foundry.scene.board import Board
from turn_undead.rules.catalogue import is_evil, powers_for, powers_of
from turn_undead.rules.phrases import say
from turn_undead.rules.powers import Power


def power_to_use(work: Work, board: Board, cleric: Token) -> Power | Step:
    """The power, or else the step that leads towards it. Raises Refusal."""
    if choice_of_rules.must_be_chosen(work):
        return _ask_for_the_rules(work)
    rules = rules_of(work.request)
    facts = board.facts[cleric.id]
    every = powers_of(rules)
    named = every.get(work.event.power or "")
    if named and named.evil and work.request.by_gm:
        return named
    if not any(power.is_known_to(facts) for power in every.values()):
        # The attempt itself will say what is lacking.
        return named or next(iter(every.values()))

    evil = is_evil(rules, facts, cleric.disposition == HOSTILE)
    if evil is None:
        return _ask_for_the_side(work, board, cleric)
    powers = powers_for(rules, facts, evil, friends_are_turned(work, board, cleric))
    if not powers:
        raise Refusal("no_evil_powers", True, name=cleric.name)
    return _one_of(work, powers, cleric)


def friends_are_turned(work: Work, board: Board, cleric: Token) -> bool:
    """As far as whoever clicked can see."""
    witnessed = work.event.aim.witnessed if work.event.aim else []
    for token in board.scene.tokens:
        is_visible = work.request.by_gm or (token.id in witnessed and not token.hidden)
        is_a_friend = token.disposition == cleric.disposition
        if is_visible and is_a_friend and work.flights_of(token.creature):
            return True
    return False


def _ask_for_the_rules(work: Work) -> Step:
    answer = work.answer_to("rules")
    if answer is None:
        return asking(choice_of_rules.question(work))
    if work.has_written("rules"):
        raise Refusal("not_saved")
    if not choice_of_rules.take_answer(work, answer):
        raise Refusal("no_rules")
    return work.after_writing("rules")


def _ask_for_the_side(work: Work, board: Board, cleric: Token) -> Step:
    answer = work.answer_to("side")
    if answer is None:
        return asking(form("side", ["evil", "good"], [say("Ask.side", name=cleric.name)]))
    if work.has_written("side"):
        raise Refusal("not_saved")
    if answer.button is None:
        raise Refusal("not_this_time")
    rulings.remember(work, board, [cleric], {"evil": answer.button == "evil"})
    return work.after_writing("side")


def _one_of(work: Work, powers: list[Power], cleric: Token) -> Power | Step:
    wanted = work.event.power or work.event.choices.get("power")
    if wanted:
        for power in powers:
            if power.name == wanted:
                return power
        raise Refusal("no_such_power", True, name=cleric.name)
    if len(powers) == 1:
        return powers[0]
    which = form("power", [], [say("Ask.power", name=cleric.name)])
    which["buttons"] = [{"value": power.name, "label": power.title} for power in powers]
    return showing(which)
