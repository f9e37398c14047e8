"""The module carries out the endings that Python wrote on a flight, with Python gone. And it moves tokens."""

import pytest
from playwright.sync_api import expect

from standin import actors
from standin.seat import until

TEN_MINUTES = (6, 8, 10)


def turn_and_unpair(table, cleric, *dice, picker=True):
    """Gives the seat of a GM who has no Python."""
    gm = table.join()
    gm.load_dice(*dice)
    gm.turn(cleric) if picker else gm.turn_in_one_click(cleric)
    gm.page.close()
    return table.join("gm2")


def ends_when(table, seat, tokens, action):
    seat.settle()
    assert all("turned" in state for state in table.states(tokens))
    action()
    until(lambda: not any(table.states(tokens)))


@pytest.mark.parametrize("generation", [13, 14])
def test_a_flight_ends_on_the_second_even_if_its_scene_has_gone(set_table, generation):
    table = set_table(generation=generation)
    elsewhere = table.world.add("Scene", {"name": "Elsewhere"})
    cleric, [ghoul] = table.cleric(), table.row(1, actorLink=True)
    twin = table.token(table.actor_uuid(ghoul), scene=elsewhere, actorLink=True)
    gm = turn_and_unpair(table, cleric, *TEN_MINUTES)
    gm.delete(table.scene)
    gm.advance(599)
    ends_when(table, gm, [twin], lambda: gm.advance(1))


def test_a_flight_that_ran_out_while_nobody_watched_ends_on_load_and_few_actors_are_looked_at(
    table,
):
    cleric, ghouls = table.cleric(), table.row(1)
    table.monsters(200, actors.dnd5e_monster("Wolf", kind="beast"), hidden=True)
    gm = turn_and_unpair(table, cleric, *TEN_MINUTES)
    table.world.time += 600
    ends_when(table, gm, ghouls, gm.reload)
    assert gm.run("return standin.meter.actorReads") < 5


@pytest.mark.parametrize("calendar", [0, 10])
def test_rounds_count_once_whether_or_not_a_calendar_moves_the_clock(set_table, calendar):
    table = set_table(system="shadowdark", system_version="4.0.0")
    cleric, undead = (
        table.cleric(actors.shadowdark_priest()),
        table.row(1, actors.shadowdark_monster()),
    )
    combat = table.combat(cleric, *undead)
    gm = turn_and_unpair(table, cleric, 12, 10, picker=False)

    def play_round(round):
        gm.update(combat, {"round": round})
        gm.settle()
        gm.advance(calendar)
        gm.settle()

    for round in range(2, 6):
        play_round(round)
    ends_when(table, gm, undead, lambda: gm.update(combat, {"round": 6}))


@pytest.mark.parametrize("ending", ["combat", "lapse", "button"])
def test_an_untimed_flight_ends_with_its_encounter(table, ending):
    table.configure(rule_set="bx")
    cleric, ghouls = table.cleric(), table.row(1)
    combat = table.combat(cleric, *ghouls) if ending == "combat" else None
    gm = turn_and_unpair(table, cleric, 12, 12, picker=False)
    gm.advance(3599)
    actions = {
        "combat": lambda: gm.delete(combat),
        "lapse": lambda: gm.advance(1),
        "button": lambda: gm.press("Stop them fleeing"),
    }
    ends_when(table, gm, ghouls, actions[ending])


@pytest.mark.parametrize("ending", ["damage", "cleric at 0", "cleric stunned"])
def test_a_2024_flight_outlasts_its_sear_and_healing_but_not_damage_or_the_clerics_fall(
    table, ending
):
    table.configure(rule_set="5e-2024")
    cleric, [ghoul] = table.cleric(actors.dnd5e_cleric(level=5, uses=2)), table.row(1)
    gm = turn_and_unpair(table, cleric, 1, 4, picker=False)
    assert (table.states([ghoul]), table.hit_points(ghoul)) == (
        ["turned frightened incapacitated"],
        5,
    )

    def set_hit_points(token, value):
        gm.update(table.actor_uuid(token), {"system.attributes.hp.value": value})

    set_hit_points(ghoul, 7)
    stun = "await fromUuidSync(arg).actor.createEmbeddedDocuments('ActiveEffect', [{ statuses: ['stunned'] }])"
    actions = {
        "damage": lambda: set_hit_points(ghoul, 6),
        "cleric at 0": lambda: set_hit_points(cleric, 0),
        "cleric stunned": lambda: gm.run(stun, cleric),
    }
    ends_when(table, gm, [ghoul], actions[ending])


def test_one_that_is_healed_and_killed_again_is_not_revived_by_undo(table):
    cleric, [ghoul] = table.cleric(), table.row(1)
    gm = table.join()
    gm.load_dice(6, 1)
    gm.turn(cleric)
    for value in (5, 0):
        gm.update(table.actor_uuid(ghoul), {"system.attributes.hp.value": value})
        gm.settle()
    gm.press("Undo")
    expect(gm.cards.last).to_contain_text("left alone: Ghoul (1)")
    assert (table.states([ghoul]), table.hit_points(ghoul)) == (["dead"], 0)


def test_a_creatures_turn_brings_a_reminder_and_a_button_that_walks_it_round_a_wall(either_table):
    table = either_table
    cleric, [ghoul] = table.cleric(), table.row(1)
    table.wall((4, 0), (4, 4))
    combat = table.combat(cleric, ghoul)
    gm = table.join()
    gm.load_dice(*TEN_MINUTES)
    gm.turn(cleric)
    gm.update(combat, {"turn": 1})
    gm.told("Ghoul (1) flees from Gadriel for another 10 min. It moves steadily away")
    gm.press("Move it")
    expect(gm.cards.last).to_contain_text("ran 30 ft")
    [walk] = [
        write["options"]["walked"] for write in table.server.writes if write.get("kind") == "Token"
    ]
    assert (len(walk), walk[0]) == (7, [100, 100])

    gm.press("Take the move back")
    gm.told("has been taken back")
    assert table.place_of(ghoul) == (2, 2)


def test_automatic_moves_once_with_two_tabs_and_not_on_the_turn_that_the_flight_ends(table):
    table.configure(rule_set="5e-2024", fleeing="automatic")
    cleric, [ghoul] = table.cleric(), table.row(1)
    combat = table.combat(cleric, ghoul)
    gm = table.join()
    other = gm.second_tab()
    gm.load_dice(1)
    gm.turn_in_one_click(cleric)

    def moves():
        return sum(write.get("kind") == "Token" for write in table.server.writes)

    gm.update(combat, {"turn": 1})
    until(moves)
    for turn in (0, 1):
        other.update(combat, {"turn": turn})
    gm.told("for another 1 min")
    gm.update(combat, {"round": 11, "turn": 0})
    gm.update(combat, {"turn": 1})
    until(lambda: table.states([ghoul]) == [""])
    assert gm.run("return api.sendFleeing()") is False
    expect(gm.notifications).to_have_text(["Nothing turned was found there, on Crypt."])
    assert moves() == 1
