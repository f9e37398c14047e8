"""The message handler, without a socket."""

import hmac
import json
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from structlog.testing import capture_logs

from standin.actors import dnd5e_cleric, dnd5e_monster
from tests.foundry.game import Game
from tests.sidecars import CODE, HELLO, frame
from turn_undead import service
from turn_undead.server import connection
from turn_undead.server.connection import Connection


def recorded():
    """Every request of a short game."""
    game = Game()
    cleric, ghouls = game.cleric(), game.row(2)
    game.combat(cleric, *ghouls)
    game.turn(cleric, 9, 1, 8, 20)
    game.send("flee")
    game.click(
        cleric,
        kind="power_check",
        chosen=ghouls[1:],
        fields={"answer": {"key": "power_check", "button": "roll"}},
    )
    game.undo()
    return game.requests


REQUESTS = recorded()
TURN = REQUESTS[1]
SCENE = TURN["scene"]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=10),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3)
    ),
    max_leaves=6,
)


def paired():
    peer = Connection(CODE, "1.2.3")
    assert json.loads(peer.reply_to(HELLO))["result"] == {"protocol": 4, "version": "1.2.3"}
    return peer


def error_of(peer, text):
    return json.loads(peer.reply_to(text)).get("error", {}).get("code")


@pytest.mark.parametrize("method", ["describe", "play", "unknown"])
def test_nothing_is_served_before_hello(method):
    assert error_of(Connection(CODE, ""), frame(method, TURN)) == 4400


@pytest.mark.parametrize(
    ("params", "code"),
    [
        ({"protocol": 4, "code": CODE[:-1]}, 4401),
        ({"protocol": 4, "code": "é😀"}, 4401),
        ({"protocol": 4, "code": [CODE]}, 4401),
        ({"protocol": 4}, 4401),
        ({"protocol": 2, "code": CODE}, 4426),
        ({"protocol": True, "code": CODE}, 4426),
    ],
)
def test_a_bad_hello_closes_the_connection(params, code):
    peer = paired()
    assert (error_of(peer, frame("hello", params)), peer.close_code, peer.paired) == (
        code,
        code,
        False,
    )


def test_the_code_is_compared_in_constant_time(monkeypatch):
    monkeypatch.setattr(hmac, "compare_digest", lambda given, known: False)
    assert error_of(Connection(CODE, ""), HELLO) == 4401


BAD = {
    "malformed": ("{", -32700),
    "binary": (HELLO.encode(), -32600),
    "deep nesting": ("[" * 100_000 + "]" * 100_000, -32700),
    "NaN": (frame("play", TURN | {"world_time": float("nan")}), -32700),
    "overflowing float": (
        frame("play", TURN).replace('"world_time":1000', '"world_time":1e999'),
        -32602,
    ),
    "huge number": (frame("play", TURN | {"given": {"rolls": {"pool": 10**4000}}}), -32602),
    "huge id": (frame("play", TURN, id=10**400), -32600),
    "half an emoji": (frame("describe", {"system": "\ud83d"}), -32700),
    "batch": (f"[{HELLO}]", -32600),
    "positional": (frame("play", []), -32600),
    "unknown method": (frame("__init__", {}), -32601),
    "unknown field": (frame("play", TURN | {"x": 1}), -32602),
    "no such sheet": (frame("play", TURN | {"scene": SCENE | {"sheets": []}}), -32602),
    "a token twice": (
        frame("play", TURN | {"scene": SCENE | {"tokens": SCENE["tokens"] * 2}}),
        -32602,
    ),
    "too many tokens": (
        frame("play", TURN | {"scene": SCENE | {"tokens": SCENE["tokens"] * 667}}),
        4413,
    ),
    "too many values": (frame("play", {"x": [[]] * 400_000}), 4413),
    "a flood of keys": (frame("play", TURN | {f"key {n}": 0 for n in range(5000)}), -32602),
    "a record of another shape": (
        frame("play", TURN | {"record": {"version": 2, "attempts": 7}}),
        -32602,
    ),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_input_gets_its_error_and_the_next_request_is_served(case):
    peer, (text, code) = paired(), BAD[case]
    assert error_of(peer, text) == code
    assert error_of(peer, frame("play", TURN)) is None


def test_a_notification_gets_no_reply_and_is_logged_as_ignored():
    peer = paired()
    with capture_logs() as events:
        assert peer.reply_to('{"jsonrpc": "2.0", "method": "describe"}') is None
    assert ["ignored" in event for event in events] == [True]


def test_the_limits_can_be_reached():
    game = Game()
    cleric = game.cleric(dnd5e_cleric(level=100))
    ghoul = game.token(game.actor(dnd5e_monster(formula="1d8")))
    game.click(cleric, 1200, by="gm")
    request = game.requests[-1]
    [model] = [token for token in request["scene"]["tokens"] if token["uuid"] == ghoul]
    horde = [model | {"id": f"{n:016}", "uuid": f"{ghoul}{n}"} for n in range(1998)]
    request["scene"]["tokens"] += horde
    request["event"]["aim"]["seen"] += [token["id"] for token in horde]
    reply = json.loads(paired().reply_to(frame("play", request)))
    assert len(reply["result"]["answer"]["picker"]["suggested"]) == 1200


def test_a_log_that_cannot_be_written_does_not_stop_the_game(monkeypatch):
    class FullDisk:
        def info(self, *_, **__):
            raise OSError("No space left on device")

    monkeypatch.setattr(connection, "log", FullDisk())
    assert error_of(paired(), frame("play", TURN)) is None


def test_one_event_for_each_request_and_never_the_code():
    frames = [
        HELLO,
        frame(CODE, {}),
        frame("play", {CODE: CODE}),
        CODE,
        frame("play", TURN),
        frame("hello", {"code": CODE}),
    ]
    peer = Connection(CODE, "")
    with capture_logs() as events:
        for text in frames:
            peer.reply_to(text)
    assert [event.get("method") for event in events] == [
        "hello",
        None,
        "play",
        None,
        "play",
        "hello",
    ]
    assert CODE not in str(events)


@given(
    st.text()
    | st.binary()
    | JSON.map(json.dumps)
    | st.builds(frame, st.sampled_from(["describe", "play"]), JSON, JSON)
)
def test_any_frame_gets_a_well_formed_error(text):
    reply = json.loads(paired().reply_to(text))
    assert reply["jsonrpc"] == "2.0"
    assert reply["error"]["code"] in (-32700, -32600, -32602)


@given(st.sampled_from(range(len(REQUESTS))), st.data())
def test_changing_any_one_value_of_a_request_never_crashes_it(number, data):
    params = json.loads(json.dumps(REQUESTS[number]))
    holder = params
    while True:
        key = data.draw(
            st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder)))
        )
        if (
            not (holder[key] and isinstance(holder[key], dict | list))
            or data.draw(st.integers(0, 5)) == 5
        ):
            break
        holder = holder[key]
    holder[key] = data.draw(JSON)
    assert error_of(paired(), frame("play", params)) in (None, -32700, -32602)


@pytest.mark.parametrize(
    ("id", "is_short"),
    [
        (2**53, True),
        (2**53 + 1, False),
        ("x" * 100, True),
        ("x" * 101, False),
        (None, True),
        (1.5, False),
    ],
)
def test_a_reply_repeats_an_id_only_if_it_is_short(id, is_short):
    reply = json.loads(paired().reply_to(frame("unknown", {}, id)))
    assert (reply["id"], reply["error"]["code"]) == ((id, -32601) if is_short else (None, -32600))


@pytest.mark.parametrize(("beyond", "code"), [(0, -32700), (1, 4413)])
@pytest.mark.parametrize(("filler", "limit"), [(" ", 8 * 2**20), (",", 600_000)])
def test_a_request_is_limited_to_8_mib_and_600_000_values(filler, limit, beyond, code):
    assert error_of(paired(), filler * (limit + beyond)) == code


@pytest.mark.parametrize(
    ("wrong", "start"),
    [
        ({"first": 1, "second": 2}, "first: "),
        ({"x" * 500: 1}, "x" * 100 + ": "),
        ({"first": 1, "second": 2, "third": 3}, "3 fields are wrong"),
    ],
)
def test_an_error_names_the_first_wrong_field_briefly_or_counts_too_many(wrong, start, monkeypatch):
    monkeypatch.setattr(service, "MAX_PROBLEMS", 2)
    reply = paired().reply_to(frame("play", TURN | wrong))
    assert json.loads(reply)["error"]["message"].startswith(start)


def test_a_bug_is_logged_with_the_time_taken_and_the_peer_learns_nothing_of_it(monkeypatch):
    bug = KeyError("a secret")

    def fail(name, params):
        raise bug

    events = []
    clock = SimpleNamespace(perf_counter=iter([2, 2.01234]).__next__)
    monkeypatch.setattr(service, "time", clock)
    reply = json.loads(service.reply_to(frame("play", {}), fail, events.append))
    assert reply["error"] == {"code": -32603, "message": "internal error"}
    assert events == [{"method": "play", "error": "internal_error", "exc_info": bug, "ms": 12.3}]
