"""A scene's one card about fleeing. It is drawn from the record, the effects and the combats.

The card's flag names its scene, the move that it can take back, and a digest of what it shows.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, get_args

from turn_undead.foundry.fleeing.turns import sits_this_round_out
from turn_undead.foundry.protocol.replies import CardFlag
from turn_undead.foundry.protocol.uuids import id_in
from turn_undead.foundry.protocol.views import Button, Card, Row, Section, button, card, distinct
from turn_undead.foundry.record.call import Call
from turn_undead.foundry.record.encounters import combat_of_creature
from turn_undead.foundry.record.lasting import ActiveLasting
from turn_undead.foundry.record.moves import (
    FlightNews,
    FlightSection,
    GroupMove,
    Round,
    TokenHistory,
)
from turn_undead.foundry.record.record import sending_name
from turn_undead.foundry.record.stored import id_for
from turn_undead.rules.phrases import Text, say

STATE = "fleeing"
UNFOLDED_ROWS = 3
ROUTINE = ("cornered", "got_away", "moves")
"""The headings that are folded when they are long."""


class _Entry(NamedTuple):
    """One fleeing token, as things stand."""

    token: str
    flight: ActiveLasting
    news: FlightNews | None
    is_acting: bool
    has_moved: bool
    """The token has made this round's move. Never so outside combat."""
    is_waiting: bool
    """The token is in a combat, and has a move to make in this round."""


def show(call: Call, scene: str, needed_for: str | None = None) -> None:
    """Post, rewrite or delete the scene's card, so that it is true.

    With `needed_for` it comes to the foot of the chat, once for each occasion so named.
    """
    posted = [each for each in call.request.cards if each.state == STATE]
    posted = [each for each in posted if each.attempt.startswith(f"{scene} ")]
    entries = _entries(call, scene)
    if not entries:
        call.deletions += [each.id for each in posted]
        return
    id = posted[-1].id if posted and not needed_for else id_for(scene, needed_for or call.click)
    call.deletions += [each.id for each in posted if each.id != id]

    last_move = next(iter(moves_on(call, scene)), None)
    drawn = _draw(entries, last_move)
    shows = f"{scene} {last_move.id if last_move else ''} {id_for(drawn)}"
    present = next((each for each in posted if each.id == id), None)
    if present is None or present.attempt != shows:
        post = call.for_gms(id, drawn, CardFlag(id=shows, scene=scene, token=None, state=STATE))
        # Another tab may replace the card meanwhile, and then this one must not come back.
        post["only_if_there"] = present is not None
        call.posts.append(post)


def show_on_each_scene(call: Call) -> None:
    """After an upgrade, this card takes the place of the earlier formats' cards about moves."""
    flights = (each.lasting for each in call.lastings if each.lasting.nature.moves)
    for scene in sorted({each.scene for each in flights if each.scene}):
        show(call, scene)


def keep_up_to_date(call: Call) -> None:
    """After any event, correct the cards that are in the chat."""
    scenes = {each.attempt.partition(" ")[0] for each in call.request.cards if each.state == STATE}
    just_shown = {post["flag"]["scene"] for post in call.posts if post["flag"]["state"] == STATE}
    on_the_move = {each.scene for each in call.record.sendings.values() if each.state != "moved"}
    for scene in sorted(scenes - just_shown - on_the_move):
        show(call, scene)


def moves_on(call: Call, scene: str) -> list[GroupMove]:
    """The scene's moves that can be taken back, the latest first."""
    moves = (each for each in call.record.sendings.values() if each.scene == scene)
    return sorted(moves, key=lambda each: each.number, reverse=True)


def latest_flight(call: Call, creature: str) -> ActiveLasting:
    def order(flight: ActiveLasting) -> int:
        attempt = call.record.attempts.get(flight.lasting.attempt)
        return attempt.order if attempt else 0

    return max(call.flights_of(creature), key=order)


def _entries(call: Call, scene: str) -> list[_Entry]:
    """Most events come without the scene, so its tokens are known by what else names them."""
    prefix = f"Scene.{scene}.Token."
    creature_of = {creature: creature for creature in call.lastings_of}
    for uuid, history in call.record.tracks.items():
        if history.news and history.news.actor:
            creature_of[uuid] = history.news.actor
    for creature, combatants in call.combatants_of.items():
        for each in combatants:
            uuid = f"Scene.{each.scene}.Token.{each.token}"
            creature_of[uuid] = "" if each.defeated else creature or ""
    entries = (
        _entry(call, scene, uuid, creature)
        for uuid, creature in creature_of.items()
        if uuid.startswith(prefix) and call.flights_of(creature)
    )
    return [each for each in entries if not (each.news and each.news.heading == "dead")]


def _entry(call: Call, scene: str, uuid: str, creature: str) -> _Entry:
    token = id_in(uuid)
    flight = latest_flight(call, creature)
    history = call.record.tracks.get(uuid, TokenHistory())
    news = history.news if history.news and history.news.attempt == flight.lasting.attempt else None
    combat = combat_of_creature(call.request, creature, scene)
    if combat is None:
        return _Entry(token, flight, news, is_acting=False, has_moved=False, is_waiting=False)

    has_moved = history.has_moved_in(Round(combat=combat.id, number=combat.round))
    is_of_an_earlier_round = news and news.move == "made" and not has_moved
    is_stuck = news is not None and news.move == "impossible"
    acting = [(each.scene, each.token) for each in combat.combatants if each.uuid == combat.acting]
    return _Entry(
        token,
        flight,
        None if is_of_an_earlier_round else news,
        is_acting=(scene, token) in acting,
        has_moved=has_moved,
        is_waiting=not (has_moved or is_stuck or sits_this_round_out(call, combat, creature)),
    )


def _draw(entries: Sequence[_Entry], last_move: GroupMove | None) -> Card:
    acting = next((each for each in entries if each.is_acting), None)
    title = say("Card.fleeing", names=distinct([each.flight.lasting.name for each in entries]))
    notes: list[Text] = []
    if acting:
        flight = acting.flight.lasting
        creature = flight.label or say("Label.a_creature")
        title = say("Card.offer", creature=creature, name=flight.name)
        notes.append(say(f"Conduct.{flight.conduct or 'flee'}"))
    waiting = [each for each in entries if each.is_waiting]
    others_wait = any(not each.is_acting for each in waiting)
    stats = {
        "time_left": _time_left([acting] if acting else entries),
        "yet_to_move": len(waiting) if others_wait else None,
    }
    told = [(each.token, each.news) for each in entries if each.news]
    sections = [_section(heading, told) for heading in get_args(FlightSection)]
    return card(title, stats, notes, sections, _buttons(entries, last_move))


def _time_left(entries: Sequence[_Entry]) -> Text | None:
    effects = [each.flight.effect for each in entries]
    effects.sort(key=lambda each: math.inf if each.seconds_left is None else each.seconds_left)
    least, most = effects[0].time_left, effects[-1].time_left
    if least and most and least != most:
        return say("Move.time_between", least=least, most=most)
    return least


def _buttons(entries: Sequence[_Entry], last_move: GroupMove | None) -> list[Button]:
    buttons = [
        button("flee", [each.token], say("Action.move"), needs_flight=each.flight.lasting.attempt)
        for each in entries
        if each.is_acting and each.is_waiting
    ]
    others_wait = any(each.is_waiting and not each.is_acting for each in entries)
    # Outside combat, or with all of them stuck, the GM can always ask again.
    is_a_fresh_start = not buttons and not any(each.has_moved for each in entries)
    if others_wait or is_a_fresh_start:
        attempt = entries[-1].flight.lasting.attempt
        buttons.append(button("flee", label=say("Action.move_all"), needs_flight=attempt))
    if last_move:
        buttons.append(button("take_back_move", needs_part=sending_name(last_move.id)))
    return buttons


def _section(heading: FlightSection, told: Sequence[tuple[str, FlightNews]]) -> Section:
    rows = [_row(token, news) for token, news in told if news.heading == heading]
    made = Section(name=heading, title=say(f"Section.{heading}"), rows=rows)
    if len(rows) > 1 and all(row["details"] == rows[0]["details"] for row in rows):
        made["shared"] = rows[0]["details"]
        for row in rows:
            row["details"] = []
    if heading in ROUTINE and len(rows) > UNFOLDED_ROWS:
        made["folded"] = True
    return made


def _row(token: str, news: FlightNews) -> Row:
    row = Row(token=token, label=news.label, details=news.details)
    offered = {
        "at_a_door": button("open_door", [token], needs_flight=news.attempt),
        "not_moved": button("flee", [token], say("Action.move"), needs_flight=news.attempt),
    }.get(news.heading)
    if offered:
        row["buttons"] = [{**offered, "needs_corner": news.corner}]
    return row
