"""Turning creatures with no attempt: from the tools, or by a status from the token's menu."""

from collections.abc import Collection

from turn_undead.foundry.protocol.forms import form
from turn_undead.foundry.protocol.message import Slot
from turn_undead.foundry.protocol.replies import Step, asking, finished
from turn_undead.foundry.protocol.scene_data import HOSTILE, Token
from turn_undead.foundry.protocol.throws import throw_of
from turn_undead.foundry.protocol.views import Choice, Input
from turn_undead.foundry.record.call import Call, Next, Refusal, Retry, rules_of
from turn_undead.foundry.record.stored import id_for
from turn_undead.foundry.record.upkeep import with_endings
from turn_undead.foundry.scene.scene import Scene
from turn_undead.foundry.turning.lasting_maker import LastingMaker
from turn_undead.rules.catalogue import is_evil
from turn_undead.rules.outcomes import FLIGHT
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.powers import with_durations
from turn_undead.rules.rule_set import RuleSet
from turn_undead.rules.verdict import Creature, Result, RollsNeeded, SoFar, Verdict

MAX_OFFERED = 30


def turn_by_hand(call: Call) -> Next:
    scene = Scene(call)
    rules = rules_of(call.request)
    named = {token.creature: token for token in scene.named_tokens(call.event.tokens)}
    meant = [token for token in named.values() if _can_be_turned(scene, rules, token)]
    if not meant:
        _take_off_bare_statuses(call, named)
        raise Refusal("none_to_turn_by_hand")
    tokens = [token for token in meant if not call.flights_of(token.creature)]
    names: list[Text] = list(dict.fromkeys(token.name for token in meant))
    if not tokens:
        return finished(say("Done.turned_by_hand", names=names))
    if call.has_written(call.click):
        raise Refusal("not_saved")

    fleeing = {token.creature for token in meant}
    standing = (each for each in scene.data.tokens if not scene.facts[each.id].dead)
    others = [each for each in standing if each.creature not in fleeing]
    others.sort(key=lambda other: scene.grid.feet_between(tokens[0].body, other.body))
    clerics = [each for each in others if _can_turn(scene, rules, each)]
    clerics = clerics or _named_by_the_gm(call, others)
    if not clerics and others and not call.answer_to("from_whom"):
        return _ask_from_whom(others, names)
    if not clerics:
        _take_off_bare_statuses(call, named)
        raise Refusal("nobody_to_flee_from")

    turned = Verdict([Result(Creature(token.id), FLIGHT.status) for token in tokens])
    so_far = SoFar(dict(call.request.given.rolls))
    timed = with_durations(turned, rules.turning.span(call.request.settings), so_far)
    if isinstance(timed, RollsNeeded):
        return Retry({"throw": throw_of(timed.rolls)})
    for token, result in zip(tokens, timed.results, strict=True):
        cleric = min(clerics, key=lambda each: scene.grid.feet_between(token.body, each.body))
        _put_to_flight(LastingMaker.by_hand(call, scene, rules.turning, cleric), token, result)
    return call.after_writing(call.click)


def _can_be_turned(scene: Scene, rules: RuleSet, token: Token) -> bool:
    """Anything but a corpse, or a living cleric who was selected along with the undead."""
    facts = scene.facts[token.id]
    return not facts.dead and bool(facts.undead or not _can_turn(scene, rules, token))


def _bare_statuses(call: Call, creatures: Collection[str]) -> list[Slot]:
    """The Turned statuses from the token's menu, which are no flights yet."""
    bare = (each for each in call.request.effects if each.flag is None)
    own = (each for each in bare if each.creature in creatures)
    return [Slot(kind="lasting", uuid=each.actor, key=each.id) for each in own]


def _take_off_bare_statuses(call: Call, creatures: Collection[str]) -> None:
    """A creature that is not to flee must not look turned."""
    for slot in _bare_statuses(call, creatures):
        call.write(slot, None)


def _can_turn(scene: Scene, rules: RuleSet, token: Token) -> bool:
    facts = scene.facts[token.id]
    is_hostile = token.disposition == HOSTILE
    evil = is_evil(rules, facts, is_hostile)
    is_good = evil is False or (evil is None and not is_hostile)
    return is_good and rules.turning.level_of(facts) is not None


def _named_by_the_gm(call: Call, others: list[Token]) -> list[Token]:
    answer = call.answer_to("from_whom")
    named = answer.values.get("cleric") if answer and answer.button else None
    return [token for token in others if token.id == named]


def _ask_from_whom(others: list[Token], names: list[Text]) -> Step:
    likeliest = sorted(others, key=lambda token: token.disposition == HOSTILE)[:MAX_OFFERED]
    offered = [Choice(value=token.id, label=token.name) for token in likeliest]
    which = Input(
        name="cleric", label=say("Field.from_whom"), value=likeliest[0].id, choices=offered
    )
    return asking(form("from_whom", ["continue"], [say("Ask.from_whom", names=names)], [which]))


def _put_to_flight(maker: LastingMaker, token: Token, result: Result) -> None:
    """A bare status that the GM has added becomes the flight."""
    call = maker.call
    seconds = maker.seconds(result)
    made = maker.lasting(FLIGHT, token, result, seconds)
    made = with_endings(call, made, token.creature, None, seconds)
    fresh = Slot(kind="lasting", uuid=token.actor, key=id_for(call.click, FLIGHT.name))
    call.write(next(iter(_bare_statuses(call, [token.creature])), fresh), made.stored())
    maker.end_what_gives_way_to(FLIGHT, token)
