"""Flights ending, encounters ending, and turning again."""

import pytest
from playwright.sync_api import expect

from tests import actors
from tests.sidecars import RealSidecar
from tests.standin.table import id_of, until

TEN_MINUTES = (6, 8, 10)
"""Dice that turn one ghoul: the pool, its save, its minutes."""


def turned_ghoul(table, in_combat=False):
    cleric, [ghoul] = table.cleric(), table.monsters(1)
    combat = table.combat(cleric, ghoul) if in_combat else None
    gm = table.join()
    gm.load_dice(*TEN_MINUTES)
    gm.turn(cleric)
    return gm, cleric, ghoul, combat


def turned_and_immune(table, in_combat=False):
    cleric, ghouls = table.cleric(), table.monsters(2)
    combat = table.combat(cleric, *ghouls) if in_combat else None
    gm = table.join()
    gm.load_dice(6, 8, 20, 10)
    gm.turn(cleric)
    return gm, cleric, ghouls, combat


def can_be_picked(gm, cleric, token):
    gm.click_turn(cleric)
    expect(gm.dialog.or_(gm.notifications.filter(has_text="have resisted"))).to_be_visible()
    found = gm.box(token).count() == 1
    if gm.dialog.count():
        gm.press("Close Window")
        gm.press("Drop the attempt")
    gm.run("document.querySelector('#notifications').replaceChildren()")
    gm.settle(0.05)
    return found


@pytest.mark.parametrize("in_combat", [False, True])
def test_turned_ends_on_the_second_on_any_scene_after_a_reload_with_no_sidecar(either_table, in_combat):
    table = either_table
    elsewhere = table.world.add("Scene", {"name": "Elsewhere"})
    with RealSidecar() as own:
        table.address = own.address
        gm, _, ghoul, _ = turned_ghoul(table, in_combat)
    gm.reload()
    others = [gm.second_tab(), table.join("gm2")]
    for seat in (gm, *others):
        seat.run("standin.view(fromUuidSync(arg))", elsewhere)

    gm.advance(599)
    gm.settle()
    assert table.states([ghoul]) == ["turned"]
    gm.advance(1)
    until(lambda: table.states([ghoul]) == [""])
    gm.settle()
    assert [write["action"] for write in table.world.writes].count("delete") == 1


def test_one_client_writes_even_when_a_gm_has_a_slow_line(table):
    gm, _, ghoul, _ = turned_ghoul(table)
    table.join("gm2")
    table.world.lag = {"gm": 0.5}
    table.world.delay = 1
    gm.advance(600)
    until(lambda: table.states([ghoul]) == [""])
    assert [write["action"] for write in table.world.writes].count("delete") == 1


def test_a_flight_that_ran_out_while_nobody_watched_ends_on_load(table):
    gm, _, ghoul, _ = turned_ghoul(table)
    table.world.time += 4000
    gm.reload()
    until(lambda: table.states([ghoul]) == [""])
    until(lambda: not table.world.documents[table.scene]["flags"]["turn-undead"])


def test_a_copied_token_takes_its_timer_along(table):
    elsewhere = table.world.add("Scene", {"name": "Elsewhere"})
    cleric, [ghoul] = table.cleric(), table.monsters(1, actorLink=True)
    gm = table.join()
    gm.load_dice(*TEN_MINUTES)
    gm.turn(cleric)
    script = "return (await fromUuidSync(arg[0]).createEmbeddedDocuments('Token', [arg[1]]))[0].uuid"
    copy = gm.run(script, [elsewhere, table.world.documents[ghoul]])
    gm.delete(table.scene)
    gm.settle()
    gm.advance(600)
    until(lambda: table.states([copy]) == [""])


def test_rounds_are_counted_where_combat_does_not_move_the_clock(set_table):
    table = set_table(system="ose")
    table.configure(rule_set="save", seconds_per_round=60)
    cleric = table.cleric(actors.ose_cleric(), dc=13, holy_symbol=True)
    ghouls = table.monsters(2, actors.ose_monster("Ghoul"))
    combat = table.combat(cleric, *ghouls, round=3)
    gm = table.join()
    gm.second_tab()
    for seat in table.seats:
        seat.load_dice(6, 8, 8, 6, 10)
    gm.turn(cleric)

    gm.update(combat, {"round": 8})
    until(lambda: [table.seconds_left(ghoul) for ghoul in ghouls] == [[60], [300]])
    gm.update(combat, {"round": 9})
    gm.delete(combat)
    until(lambda: [table.seconds_left(ghoul) for ghoul in ghouls] == [[], [240]])
    gm.advance(239)
    gm.settle()
    assert table.states(ghouls) == ["", "turned"]
    gm.advance(1)
    until(lambda: table.states(ghouls) == ["", ""])


def test_rounds_are_not_counted_twice_where_combat_moves_the_clock(table):
    gm, _, ghoul, combat = turned_ghoul(table, in_combat=True)
    gm.update(combat, {"round": 2})
    gm.advance(6)
    gm.settle()
    assert table.seconds_left(ghoul) == [594]


def test_one_click_ends_the_flights(table):
    gm, cleric, ghouls, _ = turned_and_immune(table)
    gm.run(
        "await fromUuidSync(arg).actor.toggleStatusEffect('turn-undead-turned', { active: true })", ghouls[1]
    )
    gm.press("End flights")
    until(lambda: table.states(ghouls) == ["", ""])
    assert not can_be_picked(gm, cleric, ghouls[1])


def test_the_gm_is_reminded_on_a_fleeing_creatures_turn(table):
    gm, _, _, combat = turned_ghoul(table, in_combat=True)
    player = table.join("player")
    gm.advance(120)
    gm.update(combat, {"turn": 1})
    gm.told("Ghoul flees from Gadriel for another 8 min")
    gm.update(combat, {"turn": 0, "round": 2})
    assert gm.notifications.count() + player.notifications.count() == 0


@pytest.mark.parametrize(
    ("dice", "state", "seconds"),
    [((8, 6), "turned", [540]), ((8, 20), "turned", [1200]), ((20,), "turned", [540]), ((1,), "dead", [])],
    ids=["shorter", "longer", "saves", "destroyed"],
)
def test_turning_a_creature_that_already_flees(either_table, dice, state, seconds):
    table = either_table
    gm, cleric, ghoul, _ = turned_ghoul(table)
    gm.advance(60)
    gm.load_dice(6, *dice)
    gm.click_turn(cleric)
    assert gm.ticked() == []
    gm.box(ghoul).check()
    gm.confirm()
    assert (table.states([ghoul]), table.seconds_left(ghoul)) == ([state], seconds)


def test_immunity_is_for_one_token_and_one_cleric(table):
    second = table.cleric(at=(1, 4))
    gm, cleric, ghouls, _ = turned_and_immune(table)
    gm.reload()
    assert [can_be_picked(gm, cleric, ghoul) for ghoul in ghouls] == [True, False]
    assert can_be_picked(gm, second, ghouls[1])


@pytest.mark.parametrize("ending", ["combat", "button"])
def test_the_encounters_end_clears_immunity_and_keeps_timers(table, ending):
    gm, cleric, ghouls, combat = turned_and_immune(table, in_combat=True)
    gm.delete(combat) if ending == "combat" else gm.press("New encounter")
    gm.settle()
    assert can_be_picked(gm, cleric, ghouls[1])
    assert table.seconds_left(ghouls[0]) == [600]


def test_starting_a_combat_takes_in_what_was_just_rolled(table):
    combat = table.world.add("Combat", {})
    gm, cleric, ghouls, _ = turned_and_immune(table)
    joins = {"tokenId": id_of(cleric), "sceneId": id_of(table.scene)}
    gm.run("await fromUuidSync(arg[0]).createEmbeddedDocuments('Combatant', [arg[1]])", [combat, joins])
    gm.update(combat, {"round": 1})
    gm.settle()
    gm.advance(7200)
    assert not can_be_picked(gm, cleric, ghouls[1])
    gm.delete(combat)
    assert can_be_picked(gm, cleric, ghouls[1])


@pytest.mark.parametrize("clock", ["world", "real"])
def test_an_encounter_outside_combat_lapses(table, clock):
    gm, cleric, ghouls, _ = turned_and_immune(table)

    def wait(seconds):
        later = "const now = Date.now; Date.now = () => now() + 1000 * arg"
        gm.advance(seconds) if clock == "world" else gm.run(later, seconds)

    wait({"world": 3599, "real": 12 * 3600 - 60}[clock])
    assert not can_be_picked(gm, cleric, ghouls[1])
    wait({"world": 1, "real": 60}[clock])
    assert can_be_picked(gm, cleric, ghouls[1])


def test_each_attempt_keeps_the_encounter_going(table):
    gm, cleric, ghouls, _ = turned_and_immune(table)
    gm.advance(3000)
    gm.load_dice(*TEN_MINUTES)
    gm.turn(cleric)
    gm.advance(3000)
    assert not can_be_picked(gm, cleric, ghouls[1])


def test_a_pool_does_not_wait_for_next_weeks_game(table):
    cleric, _ = table.cleric(), table.monsters(1)
    gm = table.join()
    gm.load_dice(6, 30)
    gm.click_turn(cleric)
    gm.press("Close Window")
    gm.advance(3600)
    gm.turn(cleric)
    assert gm.stats()["Pool (HD)"] == "30"


def test_range_is_a_setting(table):
    cleric, ghoul = table.cleric(at=(1, 1)), table.actor(actors.dnd5e_monster())
    near, far = table.token(ghoul, at=(7, 1)), table.token(ghoul, at=(8, 1))
    gm = table.join()
    assert can_be_picked(gm, cleric, far)
    gm.run("await game.settings.set('turn-undead', 'range', 30)")
    assert [can_be_picked(gm, cleric, token) for token in (near, far)] == [True, False]


@pytest.mark.parametrize("setting", [False, True])
def test_damage_ends_the_flight_only_by_a_setting_and_healing_never(table, setting):
    if setting:
        table.configure(damage_ends_flight=True)
    gm, _, ghoul, _ = turned_ghoul(table)
    gm.second_tab()
    for change, ends in (({"value": 12, "temp": 5}, False), ({"temp": 2}, setting)):
        gm.update(table.actor_uuid(ghoul), {"system.attributes.hp": change})
        gm.settle(0.2)
        assert table.states([ghoul]) == ["" if ends else "turned"]


def test_a_second_attempt_in_one_round_is_pointed_out(table):
    gm, cleric, _, combat = turned_ghoul(table, in_combat=True)
    expect(gm.public_card).not_to_contain_text("second attempt")
    gm.click_turn(cleric)
    expect(gm.dialog).to_contain_text("second attempt this round")
    gm.confirm()
    expect(gm.public_card).to_contain_text("second attempt this round")
    gm.update(combat, {"round": 2})
    gm.turn(cleric)
    expect(gm.public_card).not_to_contain_text("second attempt")


def test_loading_and_the_clock_look_only_at_tokens_that_fled(table):
    table.monsters(200, actors.dnd5e_monster("Wolf", kind="beast"), hidden=True)
    gm, *_ = turned_ghoul(table)
    gm.reload()
    gm.advance(6)
    gm.settle()
    assert 0 < gm.run("return standin.meter.actorReads") < 5
