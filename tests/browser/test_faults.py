"""A sidecar that is stopped, dies, stalls or lies; and the GM's settings page."""

import pytest
from playwright.sync_api import expect

from tests.sidecars import CODE, Impostor, RealSidecar
from tests.standin.table import GADRIEL_DICE

RESULT = ["turned"] * 5 + ["dead"] + [""] * 4


def all_but_the_waiting_pool(table):
    def is_waiting(source):
        return source.get("flags", {}).get("turn-undead", {}).get("attempt", {}).get("state") == "picking"

    return {uuid: source for uuid, source in table.snapshot().items() if not is_waiting(source)}


def try_to_turn(seat, cleric):
    seat.click_turn(cleric)
    expect(seat.dialog.or_(seat.notifications)).to_be_visible()
    if seat.dialog.count():
        seat.press("Turn them")


def test_a_stopped_sidecar_is_reported_once_and_needs_no_reload(table):
    cleric, ghouls = table.cleric(), table.monsters(10)
    with RealSidecar() as own:
        pass
    gm, others = table.join(address=own.address), [table.join("gm2"), table.join("player")]
    expect(gm.notifications).to_contain_text(["not running"])
    gm.advance(60)
    gm.settle(0.2)
    assert [seat.notifications.count() for seat in (gm, *others)] == [1, 0, 0]
    gm.told("not running")

    before = table.snapshot()
    others[1].click_turn(cleric)
    for seat in (others[1], gm):
        seat.told("not running")
    assert table.snapshot() == before

    gm.load_dice(*GADRIEL_DICE)
    with RealSidecar(own.port):
        others[1].click_turn(cleric)
        assert others[1].ticked()
    others[1].press("Turn them")
    others[1].told("The GM can start it")
    with RealSidecar(own.port):
        others[1].turn(cleric)
    assert table.states(ghouls) == RESULT


@pytest.mark.parametrize(
    "step", range(7), ids=["describe", "pool", "pick", "describe-again", "saves", "minutes", "outcome"]
)
def test_a_sidecar_killed_at_any_step_writes_nothing_and_rerolls_nothing(table, impostor, step):
    table.address = impostor.address
    cleric, ghouls = table.cleric(), table.monsters(10)
    gm, before = table.join(), table.snapshot()
    gm.load_dice(*GADRIEL_DICE)
    fatal = len(impostor.requests) + step + 1
    impostor.tamper = lambda request, reply: Impostor.DIE if len(impostor.requests) == fatal else reply
    try_to_turn(gm, cleric)
    gm.told("stopped part way")
    assert all_but_the_waiting_pool(table) == before
    gm.turn(cleric)
    assert table.states(ghouls) == RESULT
    assert len(gm.rolled) == 3


def on_step(step, /, **changes):
    def tamper(request, reply):
        return reply | {"result": reply["result"] | changes} if reply["result"].get("step") == step else reply

    return tamper


def effect(**fields):
    def tamper(request, reply):
        if effects := reply["result"].get("effects"):
            effects[-1] |= fields
        return reply

    return tamper


LIES = {
    "silent": (lambda request, reply: None, "did not answer"),
    "not JSON": (lambda request, reply: "<html>", "made no sense"),
    "no result": (lambda request, reply: reply | {"result": None}, "made no sense"),
    "an error": (
        lambda _, reply: reply | {"error": {"code": -32603, "message": "<b>"}},
        "use the request (<b>)",
    ),
    "unknown step": (on_step("roll", step="eval"), "made no sense"),
    "a formula": (
        on_step("roll", dice=[{"key": "a", "number": "1d4+1", "faces": 6, "keep": ""}]),
        "made no sense",
    ),
    "endless": (on_step("roll", step="measure", sources=[], targets=[]), "made no sense"),
    "a broken card": (
        on_step("outcome", gm_card={"title": {"html": "<b>"}, "sections": []}),
        "made no sense",
    ),
    "a token not sent": (effect(token="0123456789abcdef"), "a token that it was not sent"),
    "an unknown effect": (effect(kind="update"), "made no sense"),
    "a path outside system": (effect(path="ownership.default"), "made no sense"),
    "a path to no number": (effect(path="system.attributes"), "does not lead to a number"),
}


@pytest.mark.parametrize("lie", LIES)
def test_each_kind_of_bad_answer_has_its_message_and_the_next_click_works(table, impostor, lie):
    table.address = impostor.address
    cleric, ghouls = table.cleric(), table.monsters(10)
    gm, before = table.join(), table.snapshot()
    gm.load_dice(*GADRIEL_DICE)
    impostor.tamper, message = LIES[lie]
    try_to_turn(gm, cleric)
    gm.told(message)
    assert all_but_the_waiting_pool(table) == before
    impostor.behave()
    gm.turn(cleric)
    assert table.states(ghouls) == RESULT


@pytest.mark.parametrize("answer", [{"result": {"protocol": 2}}, {"error": {"code": 4426, "message": "no"}}])
def test_another_protocol_version(table, impostor, answer):
    cleric, _ = table.cleric(), table.monsters(1)
    impostor.tamper = lambda request, reply: reply | answer
    gm = table.join(address=impostor.address)
    gm.told("different versions")
    gm.click_turn(cleric)
    gm.told("different versions")
    assert table.messages == []
    impostor.behave()
    gm.turn(cleric)


def test_the_settings_page_shows_the_connection_and_a_change_takes_effect_at_once(table, impostor):
    cleric, _ = table.cleric(), table.monsters(1)
    gm = table.join(code="wrong")
    gm.told("pairing code is wrong")
    gm.click_turn(cleric)
    gm.told("pairing code is wrong")
    assert table.messages == []

    gm.press("Sidecar connection")
    for fields, status in (
        ({"code": ""}, "not paired"),
        ({"code": f" {CODE} "}, "Connected"),
        ({"address": "127.0.0.1:30666"}, "must start with ws://"),
        ({"address": impostor.address}, "Connected"),
    ):
        gm.fill(**fields)
        gm.press("Save and connect")
        expect(gm.dialog).to_contain_text(status)
    gm.press("Close Window")
    gm.turn(cleric)
    assert impostor.requests[-1]["method"] == "turn"
    assert table.join("player").page.get_by_role("button").count() == 0


@pytest.mark.parametrize(
    "address", ["ws://sidecar.invalid:30666", "ws://127.0.0.1.invalid", "ws://localhost@a.invalid"]
)
def test_plain_ws_to_another_computer_is_refused_before_connecting(table, address):
    gm = table.join(code="")
    gm.run("globalThis.WebSocket = class { constructor() { reportError(new Error('it connected')); } }")
    gm.press("Sidecar connection")
    gm.fill(address=address, code=CODE)
    gm.press("Save and connect")
    expect(gm.dialog).to_contain_text("would send the pairing code unencrypted")


def test_a_scene_beyond_the_limit_is_refused(table):
    cleric, ghoul = table.cleric(), table.monsters(1)[0]
    for _ in range(2000):
        table.world.add(
            "Token", {**table.world.documents[ghoul], "_id": f"{_:016}", "hidden": True}, table.scene
        )
    gm = table.join()
    gm.run("api.turn(fromUuidSync(arg))", cleric)
    gm.told("beyond the sidecar's limits")


def self_check(gm):
    gm.press("Sidecar connection")
    gm.press("Run the self-check")
    return gm.dialog.locator("textarea").input_value().splitlines()


def test_the_self_check_passes_and_cleans_up(either_table):
    table = either_table
    cleric = table.cleric()
    gm, before = table.join(), table.snapshot()
    table.join("player")
    gm.select(cleric)
    heading, *lines = self_check(gm)
    assert f"Foundry {table.world.generation}" in heading
    assert [line[:3] for line in lines] == ["ok:"] * 11, lines
    assert table.snapshot() == before


def test_the_self_check_reports_what_fails_and_still_cleans_up(table):
    gm, before = table.join(code="not-the-code"), table.snapshot()
    table.world.refuse = lambda write: write.get("kind") == "ActiveEffect"
    lines = self_check(gm)
    failed = [line for line in lines if line.startswith("FAILED")]
    assert [word in line for word, line in zip(("code is wrong", "Turned", "dead"), failed, strict=True)] == [
        True
    ] * 3
    assert sum(line.startswith("skipped") for line in lines) == 2
    assert "not-the-code" not in str(lines)
    assert table.snapshot() == before
