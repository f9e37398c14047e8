"""The route that a fleeing creature chooses."""

import math
import random
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from demo import crypt
from tests import shared
from tests.rules.maps import GRIDS, SQUARES, at, body_at, flee, generated, routes_of
from tests.rules.naive_map import NaiveMap
from turn_undead.rules.fleeing.crowd import Occupant
from turn_undead.rules.fleeing.grid import Body, Grid
from turn_undead.rules.fleeing.routes import Runner, Threat, find_routes
from turn_undead.rules.fleeing.walls import Wall
from turn_undead.terminal.scene_file import read_scene_file


def check(grid, bounds, walls, centres, feet, keep_away=10, ties=False, clerics=1, ghosts=False):
    """The cleric stands on the first centre, a friend or another on the second, then ghouls."""
    occupants = [
        Occupant(str(n), body_at(centre, size=grid.size), 1 if n < 2 else -1)
        for n, centre in enumerate(centres)
    ]
    bodies = [each.body for each in occupants[:clerics]]
    threats = tuple(map(Threat, bodies))
    runners = [
        Runner(each.id, feet, threats, ghosts, keep_away_feet=keep_away) for each in occupants[2:]
    ]
    routes = find_routes(grid, bounds, walls, occupants, runners)
    naive = NaiveMap(grid, bounds, [] if ghosts else walls)
    floor = NaiveMap(grid, bounds, walls) if ghosts else None
    naive.check(bodies, occupants, routes, feet, keep_away, ties, floor)
    return routes


def check_until_all_stay(grid, bounds, walls, centres, keep_away=10):
    """Up to eight turns, since it is after the first that creatures get stuck."""
    for _ in range(8):
        routes = check(grid, bounds, walls, centres, 30, keep_away)
        if all(route.cornered for route in routes.values()):
            return
        ends = (routes[str(n)].path[-1] for n in range(2, len(centres)))
        centres = [*centres[:2], *((x + grid.size / 2, y + grid.size / 2) for x, y in ends)]


@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
@settings(max_examples=12)
@given(st.integers(0, 10**6), st.sampled_from([5, 15, 20, 30]), st.sampled_from([10, 30]))
def test_routes_on_generated_maps_keep_every_rule_and_a_naive_search_finds_none_better(
    grid, seed, feet, keep_away
):
    walls, centres = generated(grid, seed, 8, one_way=(0, 0, 0, 1, 2))
    check(grid, (0, 0, 900, 900), walls, centres, feet, keep_away, ties=True)


@pytest.mark.parametrize("grid", ["EQUIDISTANT", "EXACT", "ALTERNATING_1", "HEX_ODD_ROWS"])
@pytest.mark.parametrize(("clerics", "ghosts"), [(2, False), (1, True), (2, True)])
def test_so_do_the_routes_of_ghosts_and_of_those_that_flee_from_two_clerics(grid, clerics, ghosts):
    for seed in range(6):
        walls, centres = generated(GRIDS[grid], seed, 6, one_way=(0, 0, 0, 1, 2))
        how = {"ties": True, "clerics": clerics, "ghosts": ghosts}
        check(GRIDS[grid], (0, 0, 900, 900), walls, centres, 10 + 5 * (seed % 3), **how)


@shared.needed
@pytest.mark.parametrize("name", ["caves-2", "caves-4", "tavern-4", "tomb-1", "tomb-3"])
def test_routes_on_the_sample_scenes(name):
    scene = read_scene_file(shared.FOLDER / f"scenes/{name}.json")
    grid, walls = scene.read_grid(), scene.walls_on(None)
    naive, chance = NaiveMap(grid, scene.bounds, walls), random.Random(name)
    near = []
    while len(near) < 30:
        x, y, *_ = chance.choice(walls)
        near = sorted(naive.spread(naive.centre((x + grid.size, y + grid.size)), budget=7))
    check_until_all_stay(grid, scene.bounds, walls, chance.sample(near, 10))


def test_in_the_practice_crypt_nobody_with_a_way_round_is_left_standing():
    rock = {square for square, sign in crypt.SQUARES.items() if sign in "#D"}
    walls = [
        Wall(100 * x, 100 * y, 100 * (x + dy), 100 * (y + dx))
        for x, y in crypt.SQUARES
        for dx, dy in ((1, 0), (0, 1))
        if ((x, y) in rock) != ((x - dx, y - dy) in rock)
    ]
    bounds = (0, 0, 100 * len(crypt.PLAN[0]), 100 * len(crypt.PLAN))
    cleric, friend, *undead = (
        at(*square).centre
        for signs in ("C", "F", crypt.UNDEAD)
        for square, sign in crypt.SQUARES.items()
        if sign in signs
    )
    check_until_all_stay(SQUARES, bounds, walls, [cleric, friend, *undead])
    for alone in undead[::2]:
        check_until_all_stay(SQUARES, bounds, walls, [cleric, friend, alone])


@pytest.mark.parametrize(
    ("start", "depth", "keep_away", "goes_round"),
    [
        (4, 1, 10, True),
        (3, 1, 10, False),
        (8, 2, 10, True),
        (8, 3, 10, False),
        (7, 1, 30, False),
        (8, 1, 30, True),
    ],
)
def test_it_backs_out_of_an_alcove_by_up_to_ten_feet_if_it_keeps_its_distance(
    start, depth, keep_away, goes_round
):
    # The alcove is the end of the upper row, and the lower row runs on past it.
    walls = [(start + 1, 0, start + 1, 1), (start + 1.2 - depth, 1, 30, 1)]
    options = {"walls": walls, "size": (30, 2), "feet": 60, "keep_away_feet": keep_away}
    [path] = flee(at(0, 0), at(start, 0), **options)
    # It steps back, goes down the diagonal, and runs on with the rest of its twelve squares.
    assert path[-1] == ((start + 12 - 2 * depth, 1) if goes_round else (start, 0))


@pytest.mark.parametrize("ghosts", [1, 2])
def test_a_ghost_runs_over_its_own_floor_when_the_cleric_is_behind_bars(ghosts):
    walls = [(1, 0, 1, 1), (7, 0, 7, 1)]
    starts = [at(3, 0), at(2, 0)][:ghosts]
    paths = flee(at(0, 0), *starts, walls=walls, size=(20, 1), incorporeal=True)
    assert [path[-1][0] for path in paths] == [6, 5][:ghosts]


def test_a_file_of_ghouls_in_the_open_goes_both_ways():
    ends = [
        path[-1] for path in flee(at(30, 30), *(at(31 + n, 30) for n in range(4)), size=(70, 61))
    ]
    assert sorted(y for _, y in ends) == [24, 24, 36, 36]


def test_a_group_round_the_cleric_fans_out():
    starts = [(29, 30), (31, 30), (30, 29), (30, 31)]
    ends = [path[-1] for path in flee(at(30, 30), *(at(*start) for start in starts), size=(61, 61))]
    assert len({(x > 30, y > 30) for x, y in ends}) >= 3


@pytest.mark.parametrize(("shut", "open"), [(0, 2), (2, 0)])
@pytest.mark.parametrize("shut_at", [9, 24])
def test_it_looks_three_turns_ahead_and_does_not_run_into_a_dead_end(shut, open, shut_at):
    # Two corridors, alike for this turn. In three more it could get from column 6 to 24.
    walls = [(2, 1, 60, 1), (2, 2, 60, 2), (2, 1, 2, 2), (shut_at, shut, shut_at, shut + 1)]
    [path] = flee(at(0, 1), at(1, 1), walls=walls, size=(60, 3))
    assert path[-1] == (6, open)


def test_what_lies_beyond_three_more_turns_does_not_count():
    walls = [(2, 1, 60, 1), (2, 2, 60, 2), (2, 1, 2, 2)]
    upper, lower = (
        flee(at(0, 1), at(1, 1), walls=[*walls, (25, row, 25, row + 1)], size=(60, 3))
        for row in (0, 2)
    )
    assert upper == lower


def test_it_passes_its_own_side_but_not_a_foe():
    assert flee(at(0, 0), at(1, 0), foes=[at(3, 0)], size=(20, 1))[0][-1] == (2, 0)
    assert [path[-1] for path in flee(at(0, 0), at(1, 0), at(2, 0), size=(4, 1))] == [
        (2, 0),
        (3, 0),
    ]


def test_the_cornered_stay():
    assert flee(at(0, 0), at(3, 0), size=(4, 1)) == [[(3, 0)]]


def test_across_a_chasm_distance_is_the_straight_line():
    assert flee(at(0, 0), at(3, 0), walls=[(2, 0, 2, 1)], size=(20, 1))[0][-1] == (9, 0)


def test_between_two_clerics_it_keeps_away_from_the_nearer():
    threats = (Threat(at(0, 0)), Threat(at(10, 0)))
    assert flee(at(0, 0), at(1, 0), size=(11, 1), threats=threats)[0][-1] == (5, 0)


def test_metres():
    assert flee(at(0, 0), at(1, 0), grid=Grid(distance=1.5, units="m"), size=(20, 1))[0][-1] == (
        7,
        0,
    )


def test_a_slow_zombie_sets_out_along_the_wall_for_a_corridor_beyond_its_move():
    # The east wall is all six squares from the cleric. A corridor leaves it five squares south.
    walls = [(7, 0, 7, 11), (7, 12, 7, 13), (7, 11, 20, 11), (7, 12, 20, 12)]
    options = {"feet": 20, "walls": walls, "size": (20, 13)}
    [path] = flee(at(0, 6), at(6, 6), **options)
    assert path[-1] == (6, 10)
    assert flee(at(0, 6), at(6, 10), **options)[0][-1][0] > 7
    assert flee(at(0, 6), at(6, 6), **options | {"feet": 5}) == [[(6, 6), (6, 7)]]
    assert flee(at(0, 6), at(6, 6), foes=[at(6, 8)], **options) == [[(6, 6)]]


def test_a_ghost_goes_through_walls_and_foes_but_never_ends_in_the_rock():
    # Rock from 3 to 5, and a room beyond it that a locked door leads round to.
    walls = [(3, 0, 3, 1), (5, 0, 5, 1), (3, 1, 5, 1), (4, 1, 4, 2, 0, "fast")]
    options = {"walls": walls, "size": (20, 2), "foes": [at(2, 0), at(2, 1), at(3, 1), at(4, 1)]}
    assert flee(at(0, 0), at(1, 0), **options)[0][-1][0] == 1
    assert flee(at(0, 0), at(1, 0), incorporeal=True, **options)[0][-1][0] == 7
    assert flee(at(0, 0), at(1, 0), incorporeal=True, feet=15, **options)[0][-1][0] == 1


@pytest.mark.parametrize(
    ("door", "beyond", "helps"), [("shut", 20, True), ("shut", 4, False), ("fast", 20, False)]
)
def test_a_door_is_offered_if_it_can_be_opened_and_gains_ten_feet(door, beyond, helps):
    options = {"walls": [(3, 0, 3, 1, 0, door, "oak")], "size": (beyond, 1)}
    [route] = routes_of(at(0, 0), at(2, 0), **options)
    [opening] = routes_of(at(0, 0), at(2, 0), opens_doors=True, **options)
    assert (route.cornered, route.a_door_would_help) == (True, helps)
    assert opening.doors == (("oak",) if door == "shut" else ())


@pytest.mark.parametrize(("elevation", "end"), [(0, 2), (4, 2), (5, 7), (60, 7), (-4, 2), (-5, 7)])
def test_a_foe_blocks_only_at_its_own_height(elevation, end):
    flier = at(3, 0)._replace(elevation=elevation)
    assert flee(at(0, 0), at(1, 0), foes=[flier], size=(20, 1))[0][-1] == (end, 0)


@pytest.mark.parametrize("spaces", [30, 31, 500])
def test_a_ship_stops_nobody_aboard(spaces):
    assert flee(at(0, 0), at(1, 0), foes=[at(0, 0, spaces)], size=(40, 40))[0][-1] == (7, 6)


def test_a_runner_that_is_too_large_stays_and_the_rest_go():
    ghoul, leviathan = routes_of(at(0, 0), at(1, 0), at(9, 9, 31), size=(50, 50))
    assert (ghoul.cornered, leviathan.too_large) == (False, True)
    assert not routes_of(at(0, 0), at(1, 1, 30), size=(31, 31))[0].too_large


@pytest.mark.parametrize(
    ("cleric", "walls", "got_away"),
    [(2, [(5, 0, 5, 1)], True), (0, [], False), (3, [(5, 0, 5, 1)], False)],
    ids=["far and hidden", "in plain sight", "within 30 feet"],
)
def test_one_that_is_far_off_and_out_of_sight_has_got_away(cleric, walls, got_away):
    [route] = routes_of(at(cleric, 0), at(9, 0), walls=walls, size=(10, 1))
    assert (route.cornered, route.got_away) == (True, got_away)


@pytest.mark.parametrize("off", [at(-3, 0), at(0, -3), at(25, 0), at(0, 25), at(20, 5, spaces=2)])
def test_one_that_is_off_the_map_stays_and_does_not_hinder_the_rest(off):
    outside, inside = routes_of(at(5, 5), off, at(6, 5))
    assert (outside.path, len(inside.path)) == ([off[:2]], 7)


def test_from_a_cleric_on_another_level_distance_is_the_straight_line_and_it_is_out_of_sight():
    threats = (Threat(at(0, 0), on_this_level=False),)
    # A walk from the cleric would go round the wall, and so lead back west along the lower row.
    options = {"walls": [(0, 1, 8, 1)], "size": (9, 2), "threats": threats}
    running, stuck = routes_of(at(0, 0), at(1, 1), at(8, 1), **options)
    assert (running.path[-1], stuck.got_away) == ((700, 100), True)


def test_it_flees_from_a_cleric_who_is_too_large_to_walk_or_is_off_the_map():
    for cleric in (at(-15, -15, spaces=31), at(-5, 0)):
        assert flee(cleric, at(17, 0), size=(40, 1))[0][-1] == (23, 0)


@pytest.mark.parametrize(("dx", "dy"), [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_it_does_not_zigzag_down_a_corridor(dx, dy):
    # A foe stands at each side of where it can get to, so only the middle is free.
    end = (10 + 7 * dx, 10 + 7 * dy)
    foes = [at(end[0] + side * dy, end[1] + side * dx) for side in range(-7, 8) if side]
    [path] = flee(at(10, 10), at(10 + dx, 10 + dy), foes=foes, size=(21, 21))
    assert path == [(10 + step * dx, 10 + step * dy) for step in range(1, 8)]


def test_without_a_grid_it_starts_where_it_stands_and_keeps_within_its_move():
    ghoul = Body(233, 41, 100, 100)
    [route] = routes_of(Body(10, 20, 100, 100), ghoul, grid=GRIDS["GRIDLESS"])
    walked = sum(math.dist(*step) for step in pairwise(route.path)) / 20
    assert route.path[0] == ghoul[:2]
    assert 20 < walked <= route.feet + 0.1 <= 30.2


@pytest.mark.parametrize(("door_at", "helps"), [(7, True), (8, False)])
def test_a_door_near_the_end_of_its_move_is_offered_if_ten_feet_lie_beyond(door_at, helps):
    options = {"walls": [(door_at, 0, door_at, 1, 0, "shut", "oak")], "size": (20, 1)}
    assert routes_of(at(0, 0), at(2, 0), **options)[0].a_door_would_help == helps
    [ghost] = routes_of(at(0, 0), at(2, 0), incorporeal=True, **options)
    assert (ghost.a_door_would_help, ghost.doors) == (False, ())


@pytest.mark.parametrize(
    ("foe", "end"),
    [
        (Body(300, 0, 200, 200, elevation=-5), 2),
        (Body(300, 0, 200, 200, elevation=-10), 7),
        (Body(300, 0, 100, 300, elevation=-5), 7),
        (Body(300, 0, 40, 40, elevation=-4), 2),
        (Body(300, 0, 100, 10_000), 2),
        (Body(300, 0, 100, 10_001), 7),
    ],
)
def test_a_foe_stands_as_tall_as_it_is_wide_and_beyond_a_hundred_spaces_is_scenery(foe, end):
    assert flee(at(0, 0), at(1, 0), foes=[foe], size=(20, 1))[0][-1] == (end, 0)


def test_one_of_its_own_size_that_it_stands_on_is_no_ship():
    options = {"feet": 5, "size": (20, 2)}
    assert flee(at(0, 0), at(2, 0, 2), foes=[at(2, 0, 2)], **options) == [[(2, 0)]]


def test_a_runner_is_too_large_by_its_longer_side():
    [route] = routes_of(at(0, 0), Body(100.4, 200, 3100, 100), size=(50, 50))
    assert (route.too_large, route.path) == (True, [(100, 200)])


def test_distance_from_a_cleric_who_is_too_large_to_walk_is_the_walk_from_its_centre():
    options = {"walls": [(0, 1, 8, 1)], "size": (9, 2)}
    assert flee(at(-15, -15, spaces=31), at(7, 1), **options)[0][-1] == (1, 1)


def test_without_a_grid_it_finds_a_passage_that_the_cleric_stands_in_however_that_lies():
    options = {"walls": [(0, 1.6, 20, 1.6), (0, 2.4, 20, 2.4)], "grid": GRIDS["GRIDLESS"]}
    assert flee(at(0.3, 1.5), at(2.3, 1.5), **options)[0][-1] == (8.3, 1.5)


def test_on_a_grid_it_keeps_to_the_spaces_wherever_the_cleric_stands():
    assert flee(at(0.3, 0.2), at(2, 0), size=(20, 1))[0][-1] == (8, 0)


def test_a_large_ghost_does_not_end_half_in_the_rock():
    options = {"walls": [(6, 0, 6, 2)], "size": (20, 2), "incorporeal": True}
    assert flee(at(0, 0), at(1, 0, spaces=2), **options)[0][-1] == (4, 0)


def test_a_large_ghost_that_is_half_in_a_sealed_room_may_run_into_it():
    options = {"walls": [(3, 0, 3, 2)], "size": (20, 2), "incorporeal": True}
    assert flee(at(0, 0), at(2, 0, spaces=2), **options)[0][-1] == (8, 0)


@pytest.mark.parametrize("bars", [[], [(1, 0, 1, 2)]], ids=["the cleric's walk", "its own"])
def test_a_ghost_may_end_beyond_a_wall_however_long_the_walk_round_it_is(bars):
    options = {"walls": [(0, 1, 59, 1), *bars], "size": (60, 2), "feet": 5, "incorporeal": True}
    assert flee(at(0, 0), at(2, 0), **options) == [[(2, 0), (3, 1)]]


def test_a_ghost_has_no_use_of_the_floor_of_another_that_is_behind_a_one_way_wall():
    options = {"walls": [(1, 0, 1, 1), (4, 0, 4, 1, 2)], "size": (20, 1), "incorporeal": True}
    paths = flee(at(0, 0), at(2, 0), at(5, 0), **options)
    assert [path[-1][0] for path in paths] == [3, 11]


def test_a_door_is_offered_far_down_a_diagonal_passage_whatever_other_doors_there_are():
    sides = [(-1, -0.3, 19.3, 20), (-0.3, -1, 20, 19.3)]
    doors = [(11.5, 12.5, 12.5, 11.5, 0, "shut", "oak"), (90, 0, 90, 1, 0, "shut", "far")]
    [route] = routes_of(at(0, 0), at(1, 1), walls=sides + doors, feet=60)
    assert (route.path[-1], route.a_door_would_help) == ((1100, 1100), True)


def test_a_large_creature_opens_each_door_that_any_part_of_it_meets():
    doors = [(5, row, 5, row + 1, 0, "shut", name) for row, name in enumerate("abc")]
    doors += [(0, 3, 20, 3, 0, "shut", "beside it"), (2, 0, 2, 3, 0, "shut", "behind it")]
    options = {"walls": doors, "size": (20, 3), "feet": 10}
    assert routes_of(at(0, 1), at(2, 0, spaces=3), **options)[0].a_door_would_help
    [route] = routes_of(at(0, 1), at(2, 0, spaces=3), opens_doors=True, **options)
    assert sorted(route.doors) == ["a", "b", "c"]


def test_it_has_not_got_away_while_one_of_two_clerics_can_see_it():
    threats = (Threat(at(0, 0)), Threat(at(9, 0)))
    [route] = routes_of(at(0, 0), at(19, 0), walls=[(5, 0, 5, 1)], size=(20, 1), threats=threats)
    assert (route.cornered, route.got_away) == (True, False)


def test_a_slow_companion_does_not_shorten_the_run_of_a_fast_one():
    occupants = [Occupant(id, at(column, 0), -1) for id, column in (("slow", 1), ("fast", 2))]
    threats = (Threat(at(0, 0)),)
    runners = [Runner("slow", 5, threats), Runner("fast", 120, threats)]
    routes = find_routes(SQUARES, (0, 0, 9000, 100), [], occupants, runners)
    assert [routes[id].path[-1] for id in ("slow", "fast")] == [(200, 0), (2600, 0)]


FOOT_BY_FOOT = Grid(distance=1)


@pytest.mark.parametrize(("feet", "got_away"), [(30, False), (31, True)])
def test_getting_away_takes_over_thirty_feet(feet, got_away):
    options = {"walls": [(5, 0, 5, 1)], "size": (feet + 1, 1), "grid": FOOT_BY_FOOT}
    assert routes_of(at(0, 0), at(feet, 0), **options)[0].got_away == got_away


@pytest.mark.parametrize(
    ("start", "depth", "goes_round"), [(21, 10, True), (20, 10, False), (25, 11, False)]
)
def test_going_round_comes_ten_feet_nearer_at_most_and_stays_over_ten_feet_off(
    start, depth, goes_round
):
    walls = [(start + 1, 0, start + 1, 1), (start + 1.2 - depth, 1, 40, 1)]
    [route] = routes_of(at(0, 0), at(start, 0), walls=walls, size=(40, 2), grid=FOOT_BY_FOOT)
    assert route.cornered != goes_round
