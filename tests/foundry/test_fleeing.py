"""Moving the turned at the table. The routes themselves are tested with the rules."""

import pytest

from standin import actors
from standin.table import id_of
from tests.foundry.game import Game
from tests.foundry.tab import Tab
from tests.texts import TEXTS


def corridor(monster=None, count=1, in_combat=True, game=None, cleric=None, dice=None):
    """A passage one square wide. The cleric stands at its closed end, and has turned them all."""
    game = game or Game()
    game.world.documents[game.scene]["width"] = 3000
    game.wall((0, 2), (60, 2)), game.wall((0, 3), (60, 3))
    cleric, ghouls = game.cleric(cleric), game.row(count, monster)
    combat = game.combat(cleric, *ghouls) if in_combat else None
    game.turn(cleric, *(dice or (2 * max(count, 3), *[8] * count, *[10] * count)))
    return game, cleric, ghouls, combat


def column(game, token):
    return game.place_of(token)[0]


def test_a_fleeing_creatures_turn_offers_one_button_that_walks_it_once():
    game, _, [ghoul], combat = corridor()
    game.set_round(combat, 1, turn=1)
    offer = game.gm_card
    assert (offer.title, offer.buttons, column(game, ghoul)) == (
        "Ghoul (1) flees from Gadriel",
        ["Move it"],
        2,
    )
    game.send("flee", tokens=[id_of(ghoul)])
    assert (game.walks, game.gm_card.section("unusual")) == (
        [[[50 * n, 100] for n in range(3, 9)]],
        ["Ghoul (1) · ran 30 ft · left the reach of Gadriel"],
    )
    assert (game.gm_card.buttons, len(game.cards())) == (["Take the move back"], 3)
    assert "already this round" in game.send("flee", tab=Tab(game, "gm2")).message


def test_move_it_goes_when_its_turn_does():
    game, _, _, combat = corridor()
    game.set_round(combat, 1, turn=1), game.set_round(combat, 2)
    assert (game.gm_card.title, game.gm_card.buttons) == ("Fleeing from Gadriel", ["Move all"])


def test_automatic_moves_once_a_round_however_the_tracker_is_stepped():
    game, _, [ghoul], combat = corridor()
    game.configure(fleeing="automatic")
    for round, turn in ((1, 1), (1, 0), (1, 1), (2, 0), (2, 1), (1, 1), (2, 1)):
        game.set_round(combat, round, turn)
    assert column(game, ghoul) == 2 + 6 + 6


def test_two_tabs_sending_at_once_move_it_once():
    game, _, [ghoul], _ = corridor()
    plays = [game.event("flee", tab=Tab(game)).run(until="python") for _ in range(2)]
    assert [play.run().answer["done"] for play in plays] == [True, True]
    assert column(game, ghoul) == 8


def test_off_offers_nothing():
    game, _, _, combat = corridor()
    game.configure(fleeing="off")
    game.set_round(combat, 1, turn=1)
    assert len(game.cards()) == 2


def test_outside_combat_each_sending_is_one_move_and_the_most_distant_goes_first():
    game, _, ghouls, _ = corridor(count=2, in_combat=False)
    game.send("flee").again().run()
    game.send("flee")
    assert [column(game, ghoul) for ghoul in ghouls] == [14, 15]


def test_a_move_that_is_stopped_part_way_is_left_there_and_can_be_undone():
    game, _, [ghoul], _ = corridor()
    game.stop_at = lambda route: route[1]
    game.send("flee")
    assert game.gm_card.section("unusual") == [
        "Ghoul (1) · ran 10 ft · was stopped part way · left the reach of Gadriel"
    ]
    assert column(game, ghoul) == 4
    game.undo()
    assert column(game, ghoul) == 2


@pytest.mark.parametrize(
    ("state", "told"),
    [
        ("restrained", "Restrained"),
        ("grappled", "Restrained"),
        ("prone", "Prone"),
        ("no speed", "no speed"),
        ("cornered", "Cornered"),
    ],
)
def test_one_that_cannot_run_stays_and_the_gm_is_told(state, told):
    game, _, [ghoul], _ = corridor()
    if state == "no speed":
        game.update(ghoul, {"flags.turn-undead.overrides.speed": 0})
    elif state == "cornered":
        game.wall((3, 2), (3, 3), "locked door")
    else:
        game.set_status(game.actor_uuid(ghoul), state)
    game.send("flee")
    assert (column(game, ghoul), told in game.gm_card.text) == (2, True)
    assert "Take the move back" not in game.gm_card.buttons


@pytest.mark.parametrize(
    ("wall", "passes"),
    [
        ({"kind": "open door"}, True),
        ({"kind": "curtain"}, True),
        ({"kind": "bars"}, False),
        ({"levels": ["upper"]}, True),
        ({"levels": ["lower"]}, False),
    ],
)
def test_which_walls_stop_it(wall, passes):
    game, cleric, [ghoul], _ = corridor()
    for token in (cleric, ghoul):
        game.update(token, {"level": "lower"})
    game.wall((4, 2), (4, 3), **wall)
    game.send("flee")
    assert column(game, ghoul) == (8 if passes else 3)


def test_nobody_is_moved_on_the_turn_that_its_flight_ends():
    game, _, [ghoul], combat = corridor()
    game.configure(fleeing="automatic")
    game.world.time += 600
    game.update(combat, {"round": 101, "turn": 1})
    game.send("turn_began", tokens=[id_of(ghoul)], round=101)
    assert column(game, ghoul) == 2


def test_if_the_clerics_token_is_gone_they_flee_from_where_it_was():
    game, cleric, [ghoul], _ = corridor()
    game.delete(cleric)
    game.send("flee")
    assert column(game, ghoul) == 8


@pytest.mark.parametrize(
    ("system", "rules", "cleric", "monster", "dice", "squares"),
    [
        ("dnd5e", "5e-2024", actors.dnd5e_cleric(), actors.dnd5e_monster(), (1,), 6),
        ("dnd5e", "5e-2014", actors.dnd5e_cleric(), actors.dnd5e_monster(), (1,), 12),
        (
            "basicfantasyrpg",
            "auto",
            actors.basic_fantasy_cleric(),
            actors.basic_fantasy_monster("Zombie", move="Fly 80"),
            (20, 7, 2),
            32,
        ),
        (
            "shadowdark",
            "auto",
            actors.shadowdark_priest(),
            actors.shadowdark_monster(move="doubleNear"),
            (12, 10),
            24,
        ),
    ],
)
def test_the_distance_comes_from_the_sheet_and_the_rule_set(
    system, rules, cleric, monster, dice, squares
):
    game = Game(system=system)
    game.configure(rule_set=rules)
    game, _, [ghoul], _ = corridor(monster, game=game, cleric=cleric, dice=dice)
    game.send("flee")
    assert column(game, ghoul) == 2 + squares


def test_on_a_map_in_metres_30_feet_are_9_metres():
    game, _, [ghoul], _ = corridor()
    game.world.documents[game.scene]["grid"] |= {"distance": 1.5, "units": "m"}
    game.send("flee")
    assert (column(game, ghoul), game.gm_card.section("unusual")) == (
        8,
        ["Ghoul (1) · ran 9 m · left the reach of Gadriel"],
    )


@pytest.mark.parametrize("shape", [0, 2, 3], ids=["gridless", "odd rows", "even rows"])
def test_it_runs_down_a_corridor_on_other_grids(shape):
    game, _, [ghoul], _ = corridor()
    game.update(game.scene, {"grid": {"type": shape, "origin": [75, 125]}})
    game.send("flee")
    assert game.place_of(ghoul) == (8, 2)


def test_a_sending_that_is_refused_does_not_use_up_the_rounds_move():
    game, _, [ghoul], _ = corridor()
    game.update(game.scene, {"width": 10**7})
    assert "beyond the limits" in game.send("flee").message
    game.update(game.scene, {"width": 3000})
    game.send("flee")
    assert column(game, ghoul) == 8


def test_a_move_is_spent_only_by_moving():
    game, _, [ghoul], _ = corridor()
    game.set_status(game.actor_uuid(ghoul), "prone")
    game.send("flee")
    game.set_status(game.actor_uuid(ghoul), "prone", False)
    game.world.refuse = lambda write: write["kind"] == "Token"
    assert "did not move any" in game.send("flee").message
    assert (game.gm_card.buttons, "ran" in game.gm_card.text) == (["Move all"], False)
    game.world.refuse = lambda write: False
    interrupted = game.event("flee", tab=Tab(game)).run(until="stored")
    interrupted.tab.close()
    game.send("flee")
    assert column(game, ghoul) == 8


def test_a_move_whose_tab_closed_is_recorded_by_the_next():
    game, _, [ghoul], _ = corridor()
    game.event("flee", tab=Tab(game)).run(until="writing").tab.close()
    game.upkeep()
    assert "already this round" in game.send("flee").message
    game.undo()
    assert column(game, ghoul) == 2


def test_outside_combat_a_double_click_is_one_move():
    game, _, [ghoul], _ = corridor(in_combat=False)
    clicks = [game.event("flee") for _ in range(2)]
    assert [click.run().answer for click in clicks] == [{"done": True}] * 2
    assert column(game, ghoul) == 8


def test_turns_that_were_advanced_quickly_each_get_their_move():
    game, _, ghouls, combat = corridor(count=2)
    game.configure(fleeing="automatic")
    game.update(combat, {"round": 2, "turn": 0})
    for ghoul in reversed(ghouls):
        game.send("turn_began", tokens=[id_of(ghoul)], round=1)
    assert [column(game, ghoul) for ghoul in ghouls] == [8, 9]
    game.set_round(combat, 2, turn=2)
    assert column(game, ghouls[1]) == 15


def test_one_that_is_cornered_is_told_of_once_until_something_changes():
    game, _, _, combat = corridor()
    door = game.wall((3, 2), (3, 3), "locked door")
    posted = set()
    for round in (1, 2, 3):
        assert game.set_round(combat, round, turn=1).answer["done"]
        posted.add(game.gm_card.id)
    assert (len(posted), len(game.gm_card.rows("cornered")), len(game.cards())) == (1, 1, 3)
    game.update(game.scene, {"ds": 1}, item=door)
    game.set_round(combat, 4, turn=1)
    assert game.gm_card.buttons == ["Move it"]


def test_one_that_is_far_off_behind_a_wall_has_got_away():
    game, _, [ghoul], _ = corridor(in_combat=False)
    game.update(ghoul, {"x": 2950, "y": 600})
    game.send("flee")
    assert game.gm_card.section("got_away") == ["Ghoul (1) · It is far off and out of sight."]


def test_whoever_is_left_out_is_named():
    game, _, ghouls, _ = corridor(count=2)
    [rat] = game.monsters(1, actors.dnd5e_monster("Rat", kind="beast"), at=(1, 8))
    game.send("flee", tokens=[id_of(ghouls[1])])
    play = game.send("flee", tokens=list(map(id_of, [*ghouls, rat])))
    assert play.message == "These are not turned, or have moved this round already: Ghoul and Rat."


@pytest.mark.parametrize(("rules", "named"), [("5e-2014", True), ("bx", False)])
def test_those_whose_reach_it_left_are_named_where_the_game_has_opportunity_attacks(rules, named):
    game = Game(system="dnd5e" if named else "ose")
    game.configure(rule_set=rules)
    cast = (
        {"dice": (1,)}
        if named
        else {
            "cleric": actors.ose_cleric(),
            "monster": actors.ose_monster("Zombie"),
            "dice": (12, 12),
        }
    )
    game, *_ = corridor(game=game, **cast)
    game.send("flee")
    assert ("ran " in game.gm_card.text, "left the reach of Gadriel" in game.gm_card.text) == (
        True,
        named,
    )


def test_on_a_duplicated_scene_only_those_that_were_turned_there_are_moved_or_defeated(game):
    cleric, ghouls = game.cleric(), game.row(2)
    copy = game.duplicate_scene()
    twins = [each.replace(game.scene, copy) for each in ghouls]
    their_combat = game.combat(*twins)
    game.turn(cleric, 6, 8, 1, 10)
    assert "Nothing turned" in game.send("flee", scene=id_of(copy)).message
    assert not any(each["defeated"] for each in game.world.children(their_combat, "Combatant"))
    assert (game.states(ghouls), game.states(twins)) == (["turned", "dead"], ["", ""])


def test_the_rounds_of_one_combat_do_not_count_in_the_next():
    game, cleric, [ghoul], combat = corridor()
    game.send("flee")
    game.end_combat(combat)
    game.combat(cleric, ghoul)
    game.send("flee")
    assert column(game, ghoul) == 2 + 6 + 6


def test_a_token_that_is_deleted_on_its_way_does_not_stop_the_others():
    game, _, ghouls, _ = corridor(count=2)
    play = game.event("flee").run(until="writing")
    game.delete(ghouls[0])
    assert play.run().answer["done"]
    game.send("take_back_move")
    assert column(game, ghouls[1]) == 3


def test_a_tab_that_is_moving_them_is_waited_for():
    game, _, [ghoul], _ = corridor()
    moving = game.event("flee").run(until="stored")
    waiting = game.event("upkeep", tab=Tab(game))
    for _ in range(3):
        waiting.step()
    assert (moving.run().answer["done"], waiting.run().answer["done"]) == (True, True)
    assert (column(game, ghoul), game.gm_card.buttons) == (8, ["Take the move back"])


@pytest.mark.parametrize(
    ("foe", "status", "stops_at", "is_named"),
    [
        ({}, None, -1, True),
        ({}, None, 1, False),
        ({}, "unconscious", -1, False),
        ({"disposition": 0}, None, -1, False),
        ({"level": "upper"}, None, -1, False),
    ],
)
def test_only_a_foe_that_could_strike_and_was_left_behind_is_named(foe, status, stops_at, is_named):
    game, *_ = corridor()
    guard = game.actor(actors.dnd5e_monster("Guard", kind="humanoid"))
    guard = game.token(guard, (4, 1), **{"disposition": 1} | foe)
    if status:
        game.set_status(game.actor_uuid(guard), status)
    game.stop_at = lambda route: route[stops_at]
    game.send("flee")
    assert ("Guard" in game.gm_card.text) == is_named


def test_the_dead_stay_and_are_left_off_the_card():
    game, _, ghouls, _ = corridor(count=2)
    game.set_status(game.actor_uuid(ghouls[0]), "dead")
    game.send("flee")
    assert [column(game, each) for each in ghouls] == [2, 9]
    assert "Ghoul (1)" not in game.gm_card.text


def test_one_on_a_scene_where_its_cleric_has_never_been_stays():
    game, cleric, [ghoul], _ = corridor(in_combat=False)
    scene = game.duplicate_scene()
    copy = ghoul.replace(game.scene, scene)
    game.delete(cleric.replace(game.scene, scene))
    game.send("flee", scene=id_of(scene))
    assert (column(game, copy), len(game.gm_card.rows("not_moved"))) == (2, 1)


def test_it_flees_from_the_token_that_turned_it_and_not_from_another_of_that_clerics(game):
    cleric = game.cleric(at=(12, 2))
    turner = game.token(game.actor_uuid(cleric), (1, 2), actorLink=True, disposition=1)
    [ghoul] = game.monsters(1, at=(3, 2))
    game.turn(turner, 6, 8, 10)
    game.send("flee")
    assert column(game, ghoul) == 9


def test_one_that_is_cornered_is_told_what_its_rules_allow_and_is_not_waited_for():
    game = Game()
    game.configure(rule_set="5e-2014", fleeing="automatic")
    game.wall((3, 2), (3, 3))
    game, _, _, combat = corridor(game=game, dice=(1,))
    game.set_round(combat, 1, turn=1)
    assert game.gm_card.section("cornered") == [f"Ghoul (1) · {TEXTS['Cornered']['dash']}"]
    assert game.gm_card.buttons == ["Move all"]


def test_one_that_foundry_does_not_move_is_told_of_and_keeps_its_move():
    game, _, ghouls, _ = corridor(count=2)
    game.world.refuse = lambda write: write.get("uuid") == ghouls[0]
    game.send("flee")
    assert game.gm_card.section("not_moved") == [f"Ghoul (1) · {TEXTS['Move']['refused']}"]
    assert game.gm_card.stats["Yet to move"] == 1


def test_the_card_gives_the_range_of_times_and_says_once_what_all_did(game):
    cleric, ghouls = game.cleric(at=(1, 4)), [game.monsters(1, at=(4, row))[0] for row in range(6)]
    game.turn(cleric, 12, *[8] * 6, *range(10, 16))
    game.send("flee")
    [moves] = [each for each in game.gm_card.sections if each["rows"]]
    assert (moves["shared"], moves["folded"]) == (["ran 30 ft"], True)
    assert [row["details"] for row in moves["rows"]] == [[]] * len(ghouls)
    assert game.gm_card.stats["Time left"] == "10 min – 15 min"


def test_the_card_gives_the_conduct_and_the_time_of_whoever_is_acting():
    game = Game()
    game.configure(rule_set="5e-2014")
    game, _, _, combat = corridor(game=game, dice=(1,))
    game.set_round(combat, 1, turn=1)
    assert game.gm_card.notes == [TEXTS["Conduct"]["dash"]]
    game, _, _, combat = corridor(count=2, dice=(6, 8, 8, 10, 20))
    game.set_round(combat, 1, turn=2)
    assert game.gm_card.stats["Time left"] == "20 min"


def test_a_foe_on_another_level_is_not_in_the_way():
    game, _, [ghoul], _ = corridor()
    game.update(game.cleric(at=(4, 2)), {"level": "upper"})
    game.send("flee")
    assert column(game, ghoul) == 8


def test_one_that_is_marked_defeated_stays_and_is_not_brought_to_the_gms_notice():
    game, _, ghouls, combat = corridor(count=2)
    game.update(ghouls[1], {"x": 250})
    game.set_round(combat, 1, turn=2)
    card = game.gm_card.id
    fallen = game.world.children(combat, "Combatant")[1]
    game.update(f"{combat}.Combatant.{fallen['_id']}", {"defeated": True})
    game.send("flee")
    assert ([column(game, each) for each in ghouls], game.gm_card.id) == ([2, 11], card)


def test_one_that_is_too_large_is_left_to_the_gm():
    game, _, [ghoul], _ = corridor()
    game.update(ghoul, {"width": 31})
    game.send("flee")
    assert game.gm_card.section("not_moved") == [f"Ghoul (1) · {TEXTS['Move']['too_large']}"]


@pytest.mark.parametrize(("level", "heading"), [(None, "cornered"), ("upper", "got_away")])
def test_at_the_far_end_it_has_got_away_only_from_a_cleric_on_another_level(level, heading):
    game, cleric, [ghoul], _ = corridor()
    game.update(ghoul, {"x": 2950})
    game.update(cleric, {"level": level})
    game.send("flee")
    assert len(game.gm_card.rows(heading)) == 1


@pytest.mark.parametrize("rule_sets", [("5e-2014", "5e-2024"), ("5e-2024", "5e-2014")])
@pytest.mark.parametrize(("in_an_alcove", "ends_at"), [(False, 18), (True, 6)])
def test_of_two_flights_the_faster_and_warier_counts_and_the_card_names_the_later(
    game, rule_sets, in_an_alcove, ends_at
):
    game.world.documents[game.scene]["width"] = 3000
    [ghoul] = game.monsters(1, at=(6, 2))
    for rules, name, row in zip(rule_sets, ("Gadriel", "Brand"), (2, 3), strict=True):
        game.configure(rule_set=rules)
        game.turn(game.cleric(actors.dnd5e_cleric(name), at=(1, row)), 1)
    if in_an_alcove:
        game.wall((7, 2), (7, 3)), game.wall((6, 2), (7, 2)), game.wall((6, 3), (7, 3))
    game.send("flee")
    assert (column(game, ghoul), game.gm_card.title) == (ends_at, "Fleeing from Brand")


def test_a_sheet_with_no_speed_counts_as_thirty_feet():
    monster = actors.dnd5e_monster()
    monster["system"]["attributes"].pop("movement", None)
    game, _, [ghoul], _ = corridor(monster)
    game.world.documents[game.scene]["grid"] |= {"distance": 1}
    game.send("flee")
    assert column(game, ghoul) == 2 + 30
