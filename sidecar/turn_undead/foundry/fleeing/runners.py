"""The turned tokens of a scene as the rules of fleeing need them, and their routes as the GM is told of them."""

from collections.abc import Sequence

from turn_undead.foundry.protocol.requests import Token
from turn_undead.foundry.record.flight import Flight
from turn_undead.foundry.record.work import Refusal
from turn_undead.foundry.scene.board import Board
from turn_undead.rules.effects import HELD
from turn_undead.rules.fleeing.crowd import Occupant
from turn_undead.rules.fleeing.routes import (
    DEFAULT_FEET,
    Route,
    Runner,
    Threat,
    find_routes,
)
from turn_undead.rules.limits import BeyondLimit
from turn_undead.rules.phrases import Text, say


def why_held(table: Board, token: Token) -> Text | None:
    facts = table.facts[token.id]
    if facts.dead:
        return say("Reason.dead")
    if "prone" in token.statuses:
        return say("Move.prone")
    if set(HELD).intersection(token.statuses):
        return say("Move.held")
    return say("Move.no_speed") if facts.speed == 0 else None


def routes_of(
    table: Board, tokens: Sequence[Token], flights: dict[str | None, list[Flight]]
) -> dict[str, Route]:
    routes: dict[str, Route] = {}
    for level in {token.level for token in tokens}:
        occupants = [
            Occupant(
                token.id, token.body, None if table.facts[token.id].dead else token.disposition
            )
            for token in table.scene.tokens
            if token.level == level
        ]
        runners = []
        for token in (token for token in tokens if token.level == level):
            speed, own = table.facts[token.id].speed, flights[token.key]
            pace = max(each.rule.pace for each in own)
            if threats := tuple(filter(None, (_threat(table, flight, level) for flight in own))):
                runners.append(
                    Runner(token.id, pace * (DEFAULT_FEET if speed is None else speed), threats)
                )
            else:
                routes[token.id] = Route([], 0)
        walls = [wall.read() for wall in table.scene.walls if wall.blocks(level)]
        try:
            routes |= find_routes(table.grid, table.scene.bounds, walls, occupants, runners)
        except BeyondLimit:
            raise Refusal("map_too_large") from None
    return routes


def _threat(table: Board, flight: Flight, level: str | None) -> Threat | None:
    """The cleric's token, or where it stood. None if the cleric has never been on this scene."""
    tokens = [token for token in table.scene.tokens if token.key == flight.cleric]
    origin = flight.origin if flight.scene == table.scene.id else None
    cleric = next(
        (token for token in tokens if origin and token.id == origin.token),
        tokens[0] if tokens else origin,
    )
    return Threat(cleric.body, on_this_level=cleric.level == level) if cleric else None


def describe_route(table: Board, flight: Flight, route: Route) -> list[Text]:
    if not route.path:
        return [say("Move.cleric_elsewhere")]
    if route.cornered:
        return [say(f"Cornered.{flight.conduct}")]
    return [say("Move.ran", distance=table.grid.in_units(route.feet), units=table.grid.units)]
