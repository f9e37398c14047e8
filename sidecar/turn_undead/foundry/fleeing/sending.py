"""Sending the turned fleeing, at most once a round. `settling.py` sees what came of it."""

from collections.abc import Iterator, Sequence

from turn_undead.foundry.fleeing import flight_card, settling, taking_back
from turn_undead.foundry.fleeing.runners import PlannedMove, plan_moves
from turn_undead.foundry.fleeing.turns import sits_this_round_out
from turn_undead.foundry.protocol.message import Slot
from turn_undead.foundry.protocol.replies import Course, Step, Write, finished, not_done
from turn_undead.foundry.protocol.scene_data import OPEN, SHUT, Token
from turn_undead.foundry.record.call import Call, Next, Refusal
from turn_undead.foundry.record.encounters import combat_of_creature
from turn_undead.foundry.record.moves import GroupMove, Round, TokenHistory, TokenMove
from turn_undead.foundry.scene.scene import Scene
from turn_undead.rules.effects import FALLEN
from turn_undead.rules.fleeing.crowd import leaves_reach_at
from turn_undead.rules.fleeing.routes import Route
from turn_undead.rules.phrases import Text

FARTHEST_REACH_FEET = 30
"""Between the centres of two tokens that can be in each other's reach."""


def send(call: Call) -> Next:
    """Move the tokens that the event names, or else all that flee on its scene."""
    if call.click in call.record.sendings:
        return finished()
    scene = Scene(call)
    named = [] if call.event.tokens is None else scene.named_tokens(call.event.tokens)
    turned = [token for token in named or scene.data.tokens if call.flights_of(token.creature)]
    if all(scene.facts[token.id].dead for token in turned):
        raise Refusal("nobody_flees", scene=scene.data.name)
    if call.event.open_doors:
        # An earlier round's move stands, and the run through the door goes on from there.
        this_round = [token for token in turned if not _has_a_fresh_round(call, scene, token)]
        if step := taking_back.before_opening_doors(call, scene, this_round):
            return step
    if all(_has_moved_since_the_click(call, token) for token in turned):
        return finished()

    due = [token for token in turned if not _has_moved(call, scene, token)]
    if not named:
        due = [token for token in due if not _sits_out(call, scene, token)]
    if not due:
        raise Refusal("already_moved")
    passed_over: list[Text] = [token.name for token in named if token not in due]
    return _begin(call, scene, plan_moves(call, scene, due), passed_over)


def turn_began(call: Call) -> Step:
    """Offer a creature's move, or make it. Unless this is done, the module reminds the GM."""
    scene = Scene(call)
    token = scene.named_tokens(call.event.tokens)[0]
    manner = call.request.settings.fleeing
    round = _round_of(call, scene, token)
    if manner == "off" or round is None or not call.flights_of(token.creature):
        return not_done()
    if call.click in call.record.sendings or _has_moved(call, scene, token):
        flight_card.show(call, scene.id)
        return finished()

    [plan] = plan_moves(call, scene, [token])
    # With no round, the turn began some time ago, and the GM may have played it by hand.
    is_unasked_move_safe = call.event.round and _history(call, token).called_back_in != round
    if plan.route and manner == "automatic" and is_unasked_move_safe:
        return _begin(call, scene, [plan], [])
    needs_the_gm = _note_news(call, plan) or plan.route is not None
    flight_card.show(call, scene.id, f"{round} {token.id}" if needs_the_gm else None)
    return finished()


def _round_of(call: Call, scene: Scene, token: Token) -> Round | None:
    """The round whose move the token would make. None outside combat."""
    combat = combat_of_creature(call.request, token.creature, scene.id)
    return Round(combat=combat.id, number=call.event.round or combat.round) if combat else None


def _sits_out(call: Call, scene: Scene, token: Token) -> bool:
    combat = combat_of_creature(call.request, token.creature, scene.id)
    return combat is not None and sits_this_round_out(call, combat, token.creature)


def _history(call: Call, token: Token) -> TokenHistory:
    return call.record.tracks.get(token.uuid, TokenHistory())


def _has_moved(call: Call, scene: Scene, token: Token) -> bool:
    has_had_its_round = _history(call, token).has_moved_in(_round_of(call, scene, token))
    return has_had_its_round or _has_moved_since_the_click(call, token)


def _has_a_fresh_round(call: Call, scene: Scene, token: Token) -> bool:
    return _round_of(call, scene, token) is not None and not _has_moved(call, scene, token)


def _has_moved_since_the_click(call: Call, token: Token) -> bool:
    """The second half of a double click was made before the first had moved anything."""
    clicked_at = call.event.revision
    return clicked_at is not None and _history(call, token).revision > clicked_at


def _note_news(call: Call, plan: PlannedMove) -> bool:
    """Record why a token stands where it does. True if the GM has yet to be told of it."""
    earlier = _history(call, plan.token).news
    # The card drops word of an earlier round's move by itself, which saves a revision.
    is_spent = plan.news is None and earlier is not None and earlier.move == "made"
    if plan.news == earlier or is_spent:
        return False
    call.record.tracks.setdefault(plan.token.uuid, TokenHistory()).news = plan.news
    return plan.news is not None and plan.news.heading != "dead"


def _begin(call: Call, scene: Scene, plans: Sequence[PlannedMove], passed_over: list[Text]) -> Step:
    move = GroupMove(
        id=call.click,
        number=1 + max((each.number for each in call.record.sendings.values()), default=0),
        scene=scene.id,
        units=scene.grid.units,
        feet_per_unit=scene.grid.feet_per_unit,
        state="moving",
        tab=call.request.tab,
        passed_over=passed_over,
    )
    for plan in plans:
        if plan.route:
            token_move = _token_move(call, scene, plan, plan.route)
            move.legs.append(token_move)
            call.writes += _writes(scene, plan, plan.route, token_move)
        elif _note_news(call, plan):
            move.needs_the_gm = True
    if not move.legs:
        flight_card.show(call, scene.id, needed_for=move.id)
        return settling.answer_for(move)
    call.record.sendings[move.id] = move
    return settling.after_writing(move)


def _token_move(call: Call, scene: Scene, plan: PlannedMove, route: Route) -> TokenMove:
    token = plan.token
    history = _history(call, token)
    stood_at_a_door = history.news and history.news.move != "made" and call.event.open_doors
    provokes = plan.flight.provokes or call.system.opportunity_attacks
    return TokenMove(
        token=token.uuid,
        actor=plan.linked_actor,
        label=plan.label,
        attempt=plan.flight.attempt,
        path=[token.corner, *route.path[1:]],
        feet=round(route.feet, 2),
        round=_round_of(call, scene, token),
        earlier_round=history.moved_in,
        earlier_news=history.news if stood_at_a_door else None,
        doors=[Slot(kind="door", uuid=scene.data.uuid, item=id) for id in route.doors],
        provoked=list(_provoked(scene, token, route)) if provokes else [],
        a_door_would_help=route.a_door_would_help,
    )


def _writes(scene: Scene, plan: PlannedMove, route: Route, move: TokenMove) -> list[Write]:
    assert plan.runner
    course = Course(
        waypoints=route.path[1:],
        may_stop=list(route.may_stop),
        budget=plan.runner.feet / scene.grid.feet_per_unit,
        through_walls=plan.runner.incorporeal,
    )
    doors = [Write(slot=door, before=SHUT, value=OPEN) for door in move.doors]
    return [*doors, Write(slot=move.slot, before=move.path[0], value=move.path[-1], course=course)]


def _provoked(scene: Scene, runner: Token, route: Route) -> Iterator[tuple[int, Text]]:
    """Each foe whose reach a runner leaves, after the point of its path at which it first has."""
    for foe in scene.data.tokens:
        is_opposed = foe.disposition * runner.disposition < 0 and foe.level == runner.level
        is_down = scene.facts[foe.id].dead or set(FALLEN).intersection(foe.statuses)
        if not is_opposed or is_down:
            continue
        is_near = scene.grid.feet_between(runner.body, foe.body) <= route.feet + FARTHEST_REACH_FEET
        if is_near and (point := leaves_reach_at(scene.grid, runner.body, route.path, foe.body)):
            yield point, foe.name
