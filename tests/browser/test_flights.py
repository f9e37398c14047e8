"""The module carries out an effect's endings with Python gone. And it moves tokens."""

import pytest
from playwright.sync_api import expect

from standin import actors
from standin.seat import CODE, until

TEN_MINUTES = (6, 8, 10)
IS_ACTING = "return (await import('/modules/turn-undead/scripts/tabs.mjs')).isActing()"
ADD_STATUS = """const { actor } = fromUuidSync(arg[0]);
await actor.createEmbeddedDocuments("ActiveEffect", [{ statuses: [arg[1]] }]);"""


def turn_and_unpair(table, cleric, *dice, picker=True):
    """Gives the seat of a GM who has no Python."""
    gm = table.join()
    gm.load_dice(*dice)
    gm.turn(cleric) if picker else gm.turn_in_one_click(cleric)
    gm.page.close()
    return table.join("gm2")


def ends_when(table, seat, tokens, action, told=None):
    seat.settle()
    assert all("turned" in state for state in table.states(tokens))
    action()
    until(lambda: not any(table.states(tokens)))
    if told:
        expect(seat.cards.last).to_contain_text("No longer turned")
        expect(seat.cards.last).to_contain_text(told)


@pytest.mark.parametrize("generation", [13, 14])
def test_a_flight_ends_on_the_second_even_if_its_scene_has_gone(set_table, generation):
    table = set_table(generation=generation)
    elsewhere = table.world.add("Scene", {"name": "Elsewhere"})
    cleric, [ghoul] = table.cleric(), table.row(1, actorLink=True)
    twin = table.token(table.actor_uuid(ghoul), scene=elsewhere, actorLink=True)
    gm = turn_and_unpair(table, cleric, *TEN_MINUTES)
    gm.delete(table.scene)
    gm.advance(599)
    ends_when(table, gm, [twin], lambda: gm.advance(1), told="the time is up")


def test_a_flight_that_ran_out_while_nobody_watched_ends_on_load_and_few_actors_are_looked_at(
    table,
):
    cleric, ghouls = table.cleric(), table.row(1)
    table.monsters(200, actors.dnd5e_monster("Wolf", kind="beast"), hidden=True)
    gm = turn_and_unpair(table, cleric, *TEN_MINUTES)
    table.world.time += 600
    ends_when(table, gm, ghouls, gm.reload)
    assert gm.run("return standin.meter.actorReads") < 20


@pytest.mark.parametrize("calendar", [0, 3600])
def test_in_shadowdark_only_rounds_count_whatever_the_clock_does(set_table, calendar):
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
    told = {"combat": "the combat has ended", "lapse": "the encounter is over"}
    ends_when(table, gm, ghouls, actions[ending], told.get(ending))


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
    actions = {
        "damage": lambda: set_hit_points(ghoul, 6),
        "cleric at 0": lambda: set_hit_points(cleric, 0),
        "cleric stunned": lambda: gm.run(ADD_STATUS, [cleric, "stunned"]),
    }
    ends_when(
        table, gm, [ghoul], actions[ending], "took damage" if ending == "damage" else "has fallen"
    )


def test_on_a_slow_server_only_one_tab_ends_the_flight_of_one_that_is_killed(table):
    table.configure(rule_set="5e-2014")
    cleric, ghouls = table.cleric(), table.row(2)
    tabs = [table.join(), table.join("gm2")]
    tabs[0].load_dice(1, 1)
    tabs[0].turn_in_one_click(cleric)
    table.server.delay = 0.4
    for tab, ghoul in zip(tabs, ghouls, strict=True):
        tab.update(table.actor_uuid(ghoul), {"system.attributes.hp.value": 0})
    until(lambda: table.states(ghouls) == ["", ""])
    for tab in tabs:
        tab.settle()
    assert table.server.banners == []


def test_one_that_is_healed_and_killed_again_is_not_revived_by_undo(table):
    cleric, [ghoul] = table.cleric(), table.row(1)
    gm = table.join()
    gm.load_dice(6, 1)
    gm.turn(cleric)
    for value in (5, 0):
        gm.update(table.actor_uuid(ghoul), {"system.attributes.hp.value": value})
        gm.settle()
    gm.press("Undo")
    expect(gm.cards.last).to_contain_text("left alone: 9 hit points of Ghoul (1)")
    assert (table.states([ghoul]), table.hit_points(ghoul)) == (["dead"], 0)


def test_a_creatures_turn_brings_one_card_with_a_button_that_walks_it_round_a_wall(either_table):
    table = either_table
    cleric, [ghoul] = table.cleric(), table.row(1)
    table.wall((4, 0), (4, 4))
    combat = table.combat(cleric, ghoul)
    gm = table.join()
    gm.load_dice(*TEN_MINUTES)
    gm.turn(cleric)
    gm.update(combat, {"turn": 1})
    expect(gm.cards.last).to_contain_text("Ghoul (1) flees from Gadriel")
    assert (gm.stats(gm.cards.last), gm.notifications.count()) == ({"Time left": "10 min"}, 0)
    gm.page.keyboard.press("Shift+KeyM")
    expect(gm.cards.last).to_contain_text("ran 30 ft")
    [walk] = [
        write["options"]["walked"] for write in table.server.writes if write.get("kind") == "Token"
    ]
    assert (len(walk), walk[0]) == (7, [100, 100])

    gm.press("Take the move back")
    expect(gm.cards.last.get_by_role("button")).to_have_text(["Move it"])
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
    gm.settle()
    other.settle()
    gm.update(combat, {"round": 11, "turn": 0})
    gm.update(combat, {"turn": 1})
    until(lambda: table.states([ghoul]) == [""])
    assert gm.run("return api.sendFleeing()") is False
    gm.told("Nothing turned was found there, on Crypt.")
    assert moves() == 1


def test_one_message_names_all_whose_time_is_up_and_their_buttons_go(table):
    cleric, ghouls = table.cleric(), table.row(3)
    gm = turn_and_unpair(table, cleric, 6, 8, 8, 8, 10, 10, 10)
    expect(gm.gm_card.get_by_role("button", name="Send them fleeing")).to_be_visible()
    ends_when(table, gm, ghouls, lambda: gm.advance(600), told="It has ended for 3 creatures")
    expect(gm.gm_card.locator(".turn-undead-buttons button:visible")).to_have_text(
        ["Roll again", "Undo"]
    )


def test_with_no_python_a_turn_brings_a_reminder_in_rounds(table):
    table.configure(rule_set="5e-2014")
    cleric, [ghoul] = table.cleric(), table.row(1)
    combat = table.combat(cleric, ghoul)
    gm = turn_and_unpair(table, cleric, 1, picker=False)
    gm.update(combat, {"round": 4, "turn": 1})
    gm.told("Ghoul (1): Turned by Gadriel (7 rounds). It must Dash away")


def test_in_d20_a_flight_ends_when_the_cleric_closes_in_and_not_when_she_backs_off(set_table):
    table = set_table(system="D35E")
    cleric = table.cleric(actors.d35e_cleric(level=1))
    near, far = (table.monsters(1, actors.d35e_monster(), at=(column, 2))[0] for column in (2, 9))
    gm = turn_and_unpair(table, cleric, 15, 7, picker=False)
    gm.update(cleric, {"x": 0})
    gm.update(cleric, {"x": 300})
    ends_when(table, gm, [far], lambda: gm.update(cleric, {"x": 350}), told="came too near")
    assert table.states([near]) == ["turned"]


def test_in_d20_passing_beside_the_fleeing_ends_their_flight_unless_far_below(set_table):
    table = set_table(system="D35E")
    cleric = table.cleric(actors.d35e_cleric(level=1), at=(1, 2))
    [walker] = table.monsters(1, actors.d35e_monster(), at=(7, 3))
    [flier] = table.monsters(1, actors.d35e_monster(), at=(7, 1), elevation=20)
    gm = turn_and_unpair(table, cleric, 15, 7, picker=False)
    walk_past = """const token = fromUuidSync(arg);
    const { x, y } = token._source;
    await token.move([{ x: 13 * x, y }], { constrainOptions: {} });"""
    ends_when(table, gm, [walker], lambda: gm.run(walk_past, cleric), told="came too near")
    assert table.states([flier]) == ["turned"]


def test_stop_them_fleeing_frees_only_the_selected_and_its_macro_frees_all(table):
    cleric, ghouls = table.cleric(), table.row(3)
    gm = turn_and_unpair(table, cleric, 6, 8, 8, 8, 10, 10, 10)
    gm.select(ghouls[0])
    gm.use_tool("Stop them fleeing")
    gm.told("Released: Ghoul.")
    assert table.states(ghouls) == ["", "turned", "turned"]
    gm.select(ghouls[1])
    ends_when(table, gm, ghouls[1:], lambda: gm.run("await api.endFlights()"))


def test_a_status_from_the_tokens_menu_flees_like_any_other(table):
    _, [ghoul] = table.cleric(), table.row(1)
    gm = table.join()
    gm.run(
        "await fromUuidSync(arg).actor.toggleStatusEffect('turn-undead-turned', { active: true })",
        ghoul,
    )
    gm.told("Turned: Ghoul.")
    assert gm.run("return api.sendFleeing()")
    assert (table.place_of(ghoul)[0], len(table.effects(ghoul))) == (8, 1)


def corridor(table, monster=None):
    table.wall((0, 2), (18, 2))
    table.wall((0, 3), (18, 3))
    return table.cleric(), *table.row(1, monster)


def add_mud(table, *squares):
    region = {"behaviors": [{"type": "modifyMovementCost", "disabled": False}]}
    table.world.documents[table.scene] |= {"mud": list(squares), "regions": [region]}


def turn_and_send(table, cleric):
    gm = table.join()
    gm.load_dice(*TEN_MINUTES)
    gm.turn(cleric)
    gm.run("await api.sendFleeing()")
    return gm


@pytest.mark.parametrize("generation", [13, 14])
def test_a_move_is_cut_where_foundry_says_that_difficult_ground_has_spent_it(set_table, generation):
    table = set_table(generation=generation)
    cleric, ghoul = corridor(table)
    add_mud(table, [3, 2], [4, 2])
    gm = turn_and_send(table, cleric)
    expect(gm.cards.last).to_contain_text("ran 20 ft · was stopped part way")
    assert table.place_of(ghoul) == (6, 2)


def test_a_doors_button_shows_only_while_the_creature_stands_before_it(table):
    cleric, ghoul = corridor(table)
    table.wall((3, 2), (3, 3), "door")
    gm = turn_and_send(table, cleric)
    offer = gm.page.get_by_role("button", name="Open the door and run")
    offer.click()
    expect(gm.cards.last).to_contain_text("opened a door")
    expect(offer).to_have_count(0)
    gm.reload()
    expect(gm.cards.last).to_contain_text("opened a door")
    expect(offer).to_have_count(0)
    gm.press("Take the move back")
    expect(offer).to_be_visible()
    assert table.place_of(ghoul) == (2, 2)


def test_a_ghost_passes_a_locked_door(table):
    cleric, ghost = corridor(table, actors.dnd5e_monster("Ghost"))
    table.wall((4, 2), (4, 3), "locked door")
    turn_and_send(table, cleric)
    assert table.place_of(ghost) == (8, 2)


def test_dnd5e_does_not_stop_a_move_at_a_fallen_foe(table):
    cleric, ghoul = corridor(table)
    guard = table.actor(actors.dnd5e_monster("Guard", kind="humanoid"))
    table.token(guard, at=(4, 2), disposition=1)
    table.world.documents[guard]["system"]["attributes"]["hp"]["value"] = 0
    turn_and_send(table, cleric)
    assert table.place_of(ghoul) == (8, 2)


def test_a_door_is_opened_from_the_card_and_shut_by_taking_the_move_back(table):
    cleric, ghoul = corridor(table)
    door = table.wall((5, 2), (5, 3), "door")
    gm = turn_and_send(table, cleric)
    gm.press("Open the door and run")
    expect(gm.cards.last).to_contain_text("opened a door")
    assert (table.place_of(ghoul), table.is_open(door)) == ((8, 2), True)
    gm.press("Take the move back")
    until(lambda: (table.place_of(ghoul), table.is_open(door)) == ((2, 2), False))


def test_advancing_the_turns_quickly_skips_nobody_and_a_double_click_moves_once(table):
    table.configure(fleeing="automatic")
    cleric, ghouls = table.cleric(), table.row(3)
    combat = table.combat(cleric, *ghouls)
    gm = table.join()
    gm.load_dice(6, 8, 8, 8, 10, 10, 10)
    gm.turn(cleric)
    table.server.delay = 0.03

    def moves():
        return sum(write.get("kind") == "Token" for write in table.server.writes)

    gm.run("for (const turn of [1, 2, 3]) await fromUuidSync(arg).update({ turn })", combat)
    expect(gm.cards.filter(has_text="ran 30 ft").locator("[data-row]")).to_have_count(3)
    gm.delete(combat)
    gm.settle()
    gm.run("await Promise.all([api.sendFleeing(), api.sendFleeing()])")
    assert moves() == 6


def test_two_gms_play_three_rounds_of_nine_from_one_card_across_a_reload(table):
    table.configure(rule_set="5e-2014")
    table.world.documents[table.scene] |= {"width": 4000, "height": 4000}
    cleric = table.cleric(actors.dnd5e_cleric(level=4), at=(6, 6))
    ghoul = table.actor(actors.dnd5e_monster())
    ghouls = [table.token(ghoul, (7 + n % 3, 5 + n // 3)) for n in range(9)]
    combat = table.combat(cleric, *ghouls)
    gm, other = table.join(), table.join("gm2")
    gm.load_dice(*[1] * 9)
    gm.turn_in_one_click(cleric)

    for round, presser in ((1, gm), (2, other), (3, gm)):
        buttons = presser.cards.last.locator("button:visible")
        gm.update(combat, {"round": round, "turn": 1})
        expect(buttons.first).to_have_text("Move it")
        if round == 3:
            gm.reload()
        presser.press("Move all")
        expect(buttons).to_have_text(["Take the move back"])
        gm.update(combat, {"turn": 2})
    expect(gm.cards.last).to_contain_text("ran 60 ft")
    moves = sum(write.get("kind") == "Token" for write in table.server.writes)
    cards = [seat.page.locator(".turn-undead-card").count() for seat in (gm, other)]
    assert (moves, cards, gm.notifications.count()) == (27, [3, 3], 0)


def test_the_card_counts_the_time_down_and_goes_when_it_is_up(table):
    cleric, _ = corridor(table)
    gm = turn_and_send(table, cleric)
    card = gm.cards.filter(has_text="Fleeing from Gadriel")
    gm.advance(180)
    expect(card).to_contain_text("7 min")
    gm.advance(420)
    expect(card).to_have_count(0)
    expect(gm.cards.last).to_contain_text("the time is up")


@pytest.mark.parametrize("mud", [[], [[17, 0]]], ids=["plain", "with difficult ground elsewhere"])
def test_a_file_of_ghouls_is_not_slowed_by_the_squares_that_the_others_are_leaving(table, mud):
    table.wall((0, 2), (18, 2)), table.wall((0, 3), (18, 3))
    cleric, ghouls = table.cleric(), table.row(3)
    if mud:
        add_mud(table, *mud)
    gm = table.join()
    gm.load_dice(6, 8, 8, 8, 10, 10, 10)
    gm.turn(cleric)
    gm.run("await api.sendFleeing()")
    assert [table.place_of(ghoul)[0] for ghoul in ghouls] == [8, 9, 10]


@pytest.mark.parametrize("trouble", ["looks away", "closes", "both look away"])
def test_an_automatic_move_is_as_long_whatever_the_acting_tab_does(table, trouble):
    table.configure(fleeing="automatic")
    cleric, ghoul = corridor(table)
    add_mud(table, [3, 2], [4, 2])
    combat = table.combat(cleric, ghoul)
    elsewhere = table.world.add("Scene", {"name": "Elsewhere"})
    seats = [table.join(), table.join("gm2", code=CODE)]
    seats[0].load_dice(*TEN_MINUTES)
    seats[0].turn(cleric)
    other, acting = sorted(seats, key=lambda seat: seat.run(IS_ACTING))
    for seat in {"looks away": [acting], "closes": [], "both look away": seats}[trouble]:
        seat.run("standin.view(fromUuidSync(arg))", elsewhere)
    if trouble == "closes":
        # Its request to Python never leaves, as if it closed in that moment.
        acting.run("WebSocket.prototype.send = () => {}")
    other.update(combat, {"turn": 1})
    if trouble == "closes":
        acting.page.close()
    if trouble == "both look away":
        expect(other.cards.last).to_contain_text("must be in view")
    else:
        expect(other.cards.last).to_contain_text("ran 20 ft")
    assert table.place_of(ghoul) == ((2, 2) if trouble == "both look away" else (6, 2))
