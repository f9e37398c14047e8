"""Players without permissions, several GMs and tabs, and requests that lie."""

import re

import pytest
from playwright.sync_api import expect

from tests import actors
from tests.sidecars import CODE
from tests.standin.table import GADRIEL_DICE, id_of, until

FORGE = """
const answers = {};
const channel = "module.turn-undead";
game.socket.on(channel, ({ replyTo, answer }, sender) => sender === "gm" && answers[replyTo]?.(answer));
const send = (message) => new Promise((resolve) => {
  answers[message.id] = resolve;
  game.socket.emit(channel, { from: "forged", ...message });
  setTimeout(resolve, 4000, "ignored");
});
const tab = await send({ id: "roll-call", rollCall: true });
return send({ id: Math.random(), to: tab.id, ...arg });
"""


def forge(seat, service, data, **envelope):
    """Send what a player with a console could."""
    return seat.run(FORGE, {"service": service, "data": data, **envelope})


def request(cleric, *seen, **extra):
    return {
        "scene": cleric.split(".")[1],
        "token": id_of(cleric),
        "seen": [id_of(each) for each in seen],
        **extra,
    }


def test_a_player_picks_and_the_gms_browser_does_the_rest(either_table):
    table = either_table
    cleric, ghouls = table.cleric(), table.monsters(10)
    gm, player = table.join(), table.join("player")
    gm.load_dice(*GADRIEL_DICE)
    player.click_turn(cleric)
    assert len(player.ticked()) == 8
    expect(gm.dialog).to_have_count(0)
    player.confirm()
    assert table.states(ghouls) == ["turned"] * 5 + ["dead"] + [""] * 4
    assert player.rolled == []
    assert CODE not in str([table.world.documents, table.world.settings])


def test_of_two_gms_the_paired_one_acts(table):
    cleric, ghouls = table.cleric(), table.monsters(1)
    unpaired, paired = table.join("gm", code=""), table.join("gm2", code=CODE)
    paired.load_dice(6, 8, 10)
    unpaired.turn(cleric)
    assert table.states(ghouls) == ["turned"]
    assert unpaired.rolled == []
    assert {message["author"] for message in table.messages} == {"gm2"}


def test_a_connected_gm_is_preferred_to_one_whose_sidecar_is_down(table):
    cleric, ghouls = table.cleric(), table.monsters(1)
    table.join("gm2", code="0" * 32)
    gm, player = table.join(), table.join("player")
    gm.load_dice(6, 8, 10)
    player.turn(cleric)
    assert table.states(ghouls) == ["turned"]


@pytest.mark.parametrize("unpaired_gm", [False, True])
def test_no_paired_gm_online(table, unpaired_gm):
    cleric, _ = table.cleric(), table.monsters(1)
    if unpaired_gm:
        table.join("gm2")
    table.join("player2", code=CODE, address=table.address)
    player = table.join("player")
    player.click_turn(cleric)
    player.told("No GM with a paired sidecar is online")
    assert table.messages == []


def test_a_request_cannot_claim_a_sender_or_a_cleric(table):
    cleric, ghouls = table.cleric(), table.monsters(1)
    table.join()
    other, before = table.join("player2"), table.snapshot()
    claims = {"user": "player", "sender": "gm", "gm_clicked": True}
    assert (
        forge(other, "start", request(cleric, *ghouls, **claims), **claims)["fault"]["key"]
        == "Fault.not_allowed"
    )
    assert forge(other, "call", {"method": "describe", "params": {"system": "ose"}}) == {"result": False}
    assert forge(other, "constructor", {})["fault"]["key"] == "Fault.not_allowed"
    assert table.snapshot() == before


def test_a_request_cannot_bring_its_own_dice_or_reach_hidden_tokens(table):
    cleric, ghouls, hidden = table.cleric(), table.monsters(1), table.monsters(1, hidden=True)
    disguised = table.monsters(1, disposition=0)
    gm, player = table.join(), table.join("player")
    gm.load_dice(7)
    lies = {"answers": {"rolls": {"pool 6d6": 36}}, "gm_clicked": True, "user": "gm"}
    chosen = [id_of(each) for each in hidden + disguised]
    offer = forge(player, "start", request(cleric, *ghouls, *hidden, *disguised, chosen=chosen, **lies))[
        "result"
    ]
    assert offer["picker"]["pool"] == 7
    assert [row["token"] for row in offer["picker"]["rows"]] == [id_of(ghouls[0])]


def test_an_illegal_pick_is_offered_again_and_changes_nothing(table):
    cleric, ghouls, hidden = table.cleric(), table.monsters(4), table.monsters(1, hidden=True)
    gm, player, other = table.join(), table.join("player"), table.join("player2")
    gm.load_dice(6)
    message = forge(player, "start", request(cleric, *ghouls, *hidden))["result"]["message"]
    for pick in (ghouls, hidden, ghouls[:1] * 2, [cleric]):
        answer = forge(player, "continue", {"message": message, "pick": [id_of(each) for each in pick]})
        assert answer["result"]["picker"]["notes"] == [{"key": "Note.pick_again"}]
    stolen = forge(other, "continue", {"message": message, "pick": [id_of(ghouls[0])]})
    assert stolen["fault"]["key"] == "Fault.not_allowed"
    assert gm.rolled == ["6d6"]
    assert table.states(ghouls + hidden) == [""] * 5


def test_a_player_cannot_take_over_the_gms_pick_with_its_secrets(table):
    cleric, [hidden] = table.cleric(), table.monsters(1, hidden=True)
    gm, player = table.join(), table.join("player")
    gm.select(cleric, hidden)
    gm.click_turn(cleric)
    assert gm.ticked() == [id_of(hidden)]
    answer = forge(player, "continue", {"message": table.messages[0]["_id"], "pick": [id_of(hidden)]})
    assert answer["fault"]["key"] == "Fault.not_allowed"


def test_a_players_message_is_no_attempt_and_a_player_cannot_undo(table):
    cleric, ghouls = table.cleric(), table.monsters(1)
    gm, player = table.join(), table.join("player")
    gm.load_dice(6, 7, 8, 10)
    player.click_turn(cleric)
    player.press("Close Window")
    attempt = table.messages[0]["flags"]["turn-undead"]["attempt"] | {"answers": {"rolls": {"pool 6d6": 36}}}
    gm.press("Drop the attempt")
    player.run(
        "await ChatMessage.create({ content: 'x', flags: { 'turn-undead': { attempt: arg } } })", attempt
    )
    player.turn(cleric)
    assert player.stats()["Pool (HD)"] == "7"
    assert forge(player, "undo", {"message": table.messages[1]["_id"]}) == {"result": False}
    assert table.states(ghouls) == ["turned"]


def test_it_works_while_the_gm_views_another_scene(table):
    cleric, ghouls = table.cleric(), table.monsters(1)
    elsewhere = table.world.add("Scene", {"name": "Elsewhere"})
    others = table.monsters(2, scene=elsewhere)
    gm, player = table.join(), table.join("player")
    gm.run("standin.view(fromUuidSync(arg))", elsewhere)
    gm.select(*others)
    gm.load_dice(36, 1)
    player.turn(cleric)
    assert table.states(ghouls + others) == ["dead", "", ""]


def test_a_player_who_leaves_blocks_nobody_and_the_gm_finishes_after_a_reload(table):
    cleric, second, ghouls = table.cleric(), table.cleric(owner="player2", at=(1, 4)), table.monsters(1)
    gm, player, other = table.join(), table.join("player"), table.join("player2")
    gm.load_dice(7, 30, 20)
    player.click_turn(cleric)
    assert player.ticked()
    player.page.close()
    other.turn(second)

    gm.reload()
    gm.load_dice(1)
    gm.press("Pick for them")
    gm.confirm()
    assert table.states(ghouls) == ["dead"]
    assert gm.stats()["Pool (HD)"] == "7"


def test_the_gm_drops_an_attempt_after_a_reload(table):
    cleric, ghouls = table.cleric(), table.monsters(1)
    gm, player = table.join(), table.join("player")
    player.click_turn(cleric)
    assert player.ticked()
    gm.reload()
    gm.press("Drop the attempt")
    until(lambda: not table.messages)
    player.press("Turn them")
    player.told("That attempt is over")
    assert table.states(ghouls) == [""]


def test_a_gm_who_leaves_a_question_open_does_not_hang_the_player(table):
    cleric, _ = table.cleric(actors.dnd5e_cleric(symbol=False)), table.monsters(1)
    gm, player = table.join(), table.join("player")
    player.click_turn(cleric)
    expect(gm.dialog).to_be_visible()
    gm.reload()
    player.told("went away")


@pytest.mark.parametrize("rules", ["save", "bx"])
def test_exactly_once_with_a_double_click_two_gms_and_two_tabs(table, rules):
    cleric, ghouls = table.cleric(), table.monsters(3)
    table.configure(rule_set=rules)
    gms = [table.join(), table.join("gm2", code=CODE)]
    gms.append(gms[0].second_tab())
    player = table.join("player")
    for gm in gms:
        gm.load_dice(*{"save": [6, 8, 8, 8], "bx": [7, 6]}[rules])
    with player.expecting_outcome():
        player.hud_button(cleric).dblclick()
        if rules == "save":
            player.press("Turn them")
    # The second click of a slow double click.
    player.hud_button(cleric).dispatch_event("click", {"detail": 2})
    player.settle()
    assert sorted(len(gm.rolled) for gm in gms) == [0, 0, {"save": 3, "bx": 1}[rules]]
    assert table.states(ghouls) == ["turned"] * 3
    expect(player.cards).to_have_count(1)
    expect(player.dialog).to_have_count(0)
    expect(player.notifications).to_have_count(0)


def test_a_repeated_request_is_served_once(table):
    cleric, ghouls = table.cleric(), table.monsters(4)
    table.configure(rule_set="bx")
    gm, player = table.join(), table.join("player")
    gm.load_dice(7, 2)
    assert forge(player, "start", request(cleric, *ghouls), id="same") == {"result": True}
    assert forge(player, "start", request(cleric, *ghouls), id="same") == "ignored"
    assert table.states(ghouls) == ["turned", "", "", ""]


def test_the_player_and_the_gm_confirming_together_turn_once(table):
    cleric, _ = table.cleric(), table.monsters(1)
    gm, player = table.join(), table.join("player")
    gm.load_dice(6, 8, 10)
    player.click_turn(cleric)
    assert player.ticked()
    gm.press("Pick for them")
    assert gm.ticked()
    table.world.delay = 1.5
    with gm.expecting_outcome():
        gm.press("Turn them")
        player.press("Turn them")
        expect(player.notifications).to_contain_text(re.compile("already under way|attempt is over"))
        table.world.delay = 0
    player.settle()
    assert gm.rolled == ["6d6", "1d20", "6d6"]
    expect(player.cards).to_have_count(1)


def test_two_clerics_at_once_keep_their_own_records(table):
    clerics, ghouls = [table.cleric(), table.cleric(owner="player2", at=(1, 4))], table.monsters(2)
    gm, players = table.join(), [table.join("player"), table.join("player2")]
    gm.load_dice(6, 6, 20, 20)
    for player, cleric, spared in zip(players, clerics, reversed(ghouls), strict=True):
        player.click_turn(cleric)
        player.box(spared).uncheck()
    table.world.delay = 0.1
    for player in players:
        player.press("Turn them")
    expect(players[0].cards).to_have_count(2)
    for player, cleric, left in zip(players, clerics, reversed(ghouls), strict=True):
        player.settle(0.2)
        player.click_turn(cleric)
        assert player.ticked() == [id_of(left)]


def test_two_linked_tokens_are_one_creature(table):
    cleric, twins = table.cleric(), table.monsters(2, actorLink=True)
    combat = table.combat(*twins)
    gm = table.join()
    gm.load_dice(6, 1)
    gm.turn(cleric)
    assert gm.rolled == ["6d6", "1d20"]
    assert gm.stats()["HD unspent"] == "4"
    assert table.states(twins) == ["dead", "dead"]
    assert [each["defeated"] for each in table.world.children(combat, "Combatant")] == [True, True]
