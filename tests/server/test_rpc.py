"""The message handler, without a socket."""

import hmac
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from structlog.testing import capture_logs

from tests.actors import dnd5e_cleric, dnd5e_monster
from tests.scenes import HELLO, frame, scene, token_id
from tests.sidecars import CODE
from turn_undead.server.methods import METHODS
from turn_undead.server.rpc import Session

TURN = scene(
    dnd5e_cleric(), [dnd5e_monster()], answers={"rolls": {"pool 6d6": 9}}, settings={"range": 0}, world_time=0
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=10),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=6,
)


def paired():
    session = Session(CODE, "1.2.3")
    assert json.loads(session.handle(HELLO))["result"] == {"protocol": 1, "version": "1.2.3"}
    return session


def error_of(session, text):
    return json.loads(session.handle(text)).get("error", {}).get("code")


@pytest.mark.parametrize("method", [*METHODS, "unknown"])
def test_nothing_is_served_before_hello(method):
    assert error_of(Session(CODE, ""), frame(method, TURN)) == 4400


@pytest.mark.parametrize(
    ("params", "code"),
    [
        ({"protocol": 1, "code": CODE[:-1]}, 4401),
        ({"protocol": 1, "code": "é😀"}, 4401),
        ({"protocol": 1, "code": [CODE]}, 4401),
        ({"protocol": 1}, 4401),
        ({"protocol": 2, "code": CODE}, 4426),
        ({"protocol": True, "code": CODE}, 4426),
    ],
)
def test_a_bad_hello_closes_the_connection(params, code):
    session = paired()
    assert (error_of(session, frame("hello", params)), session.close_code, session.paired) == (
        code,
        code,
        False,
    )


def test_the_code_is_compared_in_constant_time(monkeypatch):
    monkeypatch.setattr(hmac, "compare_digest", lambda given, known: False)
    assert error_of(Session(CODE, ""), HELLO) == 4401


BAD = {
    "malformed": ("{", -32700),
    "binary": (HELLO.encode(), -32600),
    "deep nesting": ("[" * 100_000 + "]" * 100_000, -32700),
    "NaN": (frame("turn", TURN | {"world_time": float("nan")}), -32700),
    "overflowing float": (frame("turn", TURN).replace('"world_time":0', '"world_time":1e999'), -32602),
    "huge number": (frame("turn", TURN | {"answers": {"rolls": {"pool 6d6": 10**4000}}}), -32602),
    "huge id": (frame("turn", TURN, id=10**400), -32600),
    "half an emoji": (frame("describe", {"system": "\ud83d"}), -32700),
    "batch": (f"[{HELLO}]", -32600),
    "positional": (frame("turn", []), -32600),
    "unknown method": (frame("__init__", {}), -32601),
    "unknown field": (frame("turn", TURN | {"x": 1}), -32602),
    "no such cleric": (frame("turn", TURN | {"actor": "nobody"}), -32602),
    "no such sheet": (frame("turn", TURN | {"sheets": []}), -32602),
    "a token twice": (frame("turn", TURN | {"tokens": TURN["tokens"] * 2}), -32602),
    "too many tokens": (frame("turn", TURN | {"tokens": TURN["tokens"] * 1001}), 4413),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_input_gets_its_error_and_the_next_request_is_served(case):
    session, (text, code) = paired(), BAD[case]
    assert error_of(session, text) == code
    assert error_of(session, frame("turn", TURN)) is None


def test_a_notification_gets_no_reply():
    assert paired().handle('{"jsonrpc": "2.0", "method": "describe"}') is None


def test_the_limits_can_be_reached_and_not_passed():
    def step(level):
        params = scene(dnd5e_cleric(level=level), [dnd5e_monster(formula="1d8")] * 1999, gm_picks=True)
        reply = paired().handle(frame("turn", params | {"answers": {"rolls": {"pool 200d6": 1200}}}))
        return json.loads(reply)["result"]

    assert step(100)["picker"]["suggested"] == [token_id(n) for n in range(1, 1201)]
    assert step(101)["message"]["key"] == "Refusal.level_too_high"


def test_one_event_for_each_request_and_never_the_code():
    frames = [
        HELLO,
        frame(CODE, {}),
        frame("turn", {CODE: CODE}),
        CODE,
        frame("turn", TURN),
        frame("hello", {"code": CODE}),
    ]
    session = Session(CODE, "")
    with capture_logs() as events:
        for text in frames:
            session.handle(text)
    assert [event.get("method") for event in events] == ["hello", None, "turn", None, "turn", "hello"]
    assert CODE not in str(events)


@given(
    st.text()
    | st.binary()
    | JSON.map(json.dumps)
    | st.builds(frame, st.sampled_from(list(METHODS)), JSON, JSON)
)
def test_any_frame_gets_a_well_formed_error(text):
    reply = json.loads(paired().handle(text))
    assert reply["jsonrpc"] == "2.0"
    assert reply["error"]["code"] in (-32700, -32600, -32602)


@given(st.sampled_from(["turn", "power_check", "potency_roll"]), st.data())
def test_changing_any_one_value_of_a_request_never_crashes_it(method, data):
    params = json.loads(json.dumps(TURN))
    params["tokens"][1]["chosen"] = True
    if method != "turn":
        del params["world_time"]
        params["answers"]["forms"] = {
            method: {"button": "roll", "values": {"steps": "1", "characteristic": "1"}}
        }
    holder = params
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (holder[key] and isinstance(holder[key], dict | list)) or data.draw(st.integers(0, 5)) == 5:
            break
        holder = holder[key]
    holder[key] = data.draw(JSON)
    assert error_of(paired(), frame(method, params)) in (None, -32700, -32602)
