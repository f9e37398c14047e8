"""Turning creatures with no attempt: from the tools, or by a status from the token's menu."""

from turn_undead.foundry.protocol.forms import form
from turn_undead.foundry.protocol.message import Slot
from turn_undead.foundry.protocol.replies import Step, asking, finished, not_done
from turn_undead.foundry.protocol.requests import ActiveEffect, Aim
from turn_undead.foundry.protocol.scene_data import HOSTILE, Token
from turn_undead.foundry.protocol.throws import throw_of
from turn_undead.foundry.protocol.views import Choice, Input
from turn_undead.foundry.record.stored import id_for
from turn_undead.foundry.record.upkeep import with_endings
from turn_undead.foundry.record.work import Errand, Next, Refusal, Work, rules_of
from turn_undead.foundry.scene.board import Board
from turn_undead.foundry.scene.secrets import Click, Secrets
from turn_undead.foundry.turning.afflicting import Afflicter
from turn_undead.rules.catalogue import is_evil
from turn_undead.rules.outcomes import FLIGHT
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.powers import with_durations
from turn_undead.rules.rule_set import RuleSet
from turn_undead.rules.verdict import Creature, Result, RollsNeeded, SoFar, Verdict

MAX_OFFERED = 30


def turn_by_hand(work: Work) -> Next:
    board = Board(work)
    named = {token.creature: token for token in board.named_tokens(work.event.tokens)}
    tokens = [token for token in named.values() if not work.flights_of(token.creature)]
    names: list[Text] = list(dict.fromkeys(token.name for token in named.values()))
    if not tokens:
        return finished(say("Done.turned_by_hand", names=names))
    if work.has_written(work.click):
        raise Refusal("not_saved")

    rules = rules_of(work.request)
    others = [
        each
        for each in board.scene.tokens
        if each.creature not in named and not board.facts[each.id].dead
    ]
    others.sort(key=lambda other: board.grid.feet_between(tokens[0].body, other.body))
    clerics = [each for each in others if _can_turn(board, rules, each)]
    clerics = clerics or _named_by_the_gm(work, others)
    if not clerics:
        return _ask_from_whom(work, others, names)

    turned = Verdict([Result(Creature(token.id), FLIGHT.status) for token in tokens])
    so_far = SoFar(dict(work.request.given.rolls))
    timed = with_durations(turned, rules.span(work.request.settings), so_far)
    if isinstance(timed, RollsNeeded):
        return Errand({"throw": throw_of(timed.rolls)})
    for token, result in zip(tokens, timed.results, strict=True):
        cleric = min(clerics, key=lambda each: board.grid.feet_between(token.body, each.body))
        secrets = Secrets(work, board, cleric, Click(work.request.sender, "public", Aim(), True))
        _put_to_flight(Afflicter(work, board, secrets, rules, cleric, work.click), token, result)
    return work.after_writing(work.click)


def _can_turn(board: Board, rules: RuleSet, token: Token) -> bool:
    facts = board.facts[token.id]
    is_hostile = token.disposition == HOSTILE
    evil = is_evil(rules, facts, is_hostile)
    is_good = evil is False or (evil is None and not is_hostile)
    return is_good and rules.level_of(facts) is not None


def _named_by_the_gm(work: Work, others: list[Token]) -> list[Token]:
    answer = work.answer_to("from_whom")
    named = answer.values.get("cleric") if answer and answer.button else None
    return [token for token in others if token.id == named]


def _ask_from_whom(work: Work, others: list[Token], names: list[Text]) -> Step:
    if not others:
        raise Refusal("nobody_to_flee_from")
    if work.answer_to("from_whom"):
        return not_done()
    likeliest = sorted(others, key=lambda token: token.disposition == HOSTILE)[:MAX_OFFERED]
    offered = [Choice(value=token.id, label=token.name) for token in likeliest]
    which = Input(
        name="cleric", label=say("Field.from_whom"), value=likeliest[0].id, choices=offered
    )
    return asking(form("from_whom", ["continue"], [say("Ask.from_whom", names=names)], [which]))


def _put_to_flight(afflicter: Afflicter, token: Token, result: Result) -> None:
    """A bare status that the GM has added becomes the flight."""
    work = afflicter.work
    seconds = afflicter.seconds(result)
    made = afflicter.lasting(FLIGHT, token, result, seconds)
    made = with_endings(work, made, token.creature, None, seconds)

    def is_bare(effect: ActiveEffect) -> bool:
        return effect.creature == token.creature and effect.flag is None

    bare = next(filter(is_bare, work.request.effects), None)
    id = bare.id if bare else id_for(work.click, FLIGHT.name)
    work.write(Slot(kind="lasting", uuid=token.actor, key=id), made.stored())
    for earlier in work.afflictions_of.get(token.creature, ()):
        if earlier.lasting.nature.hinders:
            work.write(earlier.slot, None)
