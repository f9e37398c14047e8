"""Which steps are open to a token of each size, given the walls and the edge of the map."""

import math
import random
from itertools import pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rules.maps import GRIDS, SQUARES, at, body_at, flee, generated, routes_of
from tests.rules.naive_map import NaiveMap, stops, touches
from turn_undead.rules.fleeing.crowd import Occupant
from turn_undead.rules.fleeing.grid import Body, Grid, Shape
from turn_undead.rules.fleeing.routes import Runner, Threat, find_routes
from turn_undead.rules.fleeing.terrain import Terrain
from turn_undead.rules.fleeing.token_graph import TokenGraph, WalkableMap
from turn_undead.rules.fleeing.walls import Wall, gap, is_open, walls_met
from turn_undead.rules.limits import BeyondLimit


@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
@settings(max_examples=8)
@given(st.integers(0, 10**6))
def test_large_tokens_touch_no_wall_and_end_on_nobody(grid, seed):
    walls, _ = generated(grid, seed, 0)
    bodies = [
        body_at(grid.centre_of((1, 1))),
        at(3, 2, spaces=2),
        at(3, 5, spaces=2),
        body_at(grid.centre_of((6, 1))),
    ]
    occupants = [Occupant(str(n), body, -1) for n, body in enumerate(bodies)]
    runners = [Runner(each.id, 20, (Threat(bodies[0]),)) for each in occupants[1:]]
    routes = find_routes(grid, (0, 0, 900, 900), walls, occupants, runners)
    covered = grid.spaces_under(bodies[0])
    for id, route in routes.items():
        halts = [bodies[int(id)]._replace(x=x, y=y) for x, y in route.path]
        assert not any(
            touches(a.centre, b.centre, wall)
            for a, b in pairwise(halts)
            for wall in walls
            if not touches(a.centre, a.centre, wall)
        )
        assert len(halts) <= 5
        covered += grid.spaces_under(halts[-1])
    assert len(covered) == len(set(covered))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("spaces", [(2, 2), (1, 2), (3, 2)])
def test_no_wall_meets_a_large_tokens_centre_or_spaces_or_ends_up_inside_it(seed, spaces):
    chance = random.Random(seed)
    # Short walls, which may slip between the token's spaces.
    corners = [(100 * chance.randrange(6) + 7, 100 * chance.randrange(6) + 22) for _ in range(5)]
    spans = [(0, 50), (50, 0), (-50, 0), (0, -50), (100, 0), (0, 100)]
    walls = [Wall(x, y, x + dx, y + dy) for x, y in corners for dx, dy in [chance.choice(spans)]]
    ground = WalkableMap(SQUARES, (0, 0, 600, 600), walls)
    places = product(range(7 - spaces[0]), range(7 - spaces[1]))
    bodies = [Body(100 * x, 100 * y, 100 * spaces[0], 100 * spaces[1]) for x, y in places]

    def is_neighbour(one, other):
        return 0 < math.dist(one[:2], other[:2]) < 150

    def is_cut(lines):
        return any(touches(*line, wall) for line in lines for wall in walls)

    def points(body):
        columns, rows = map(range, spaces)
        return [(body.x + 50 + 100 * x, body.y + 50 + 100 * y) for x in columns for y in rows]

    fitting = [
        body
        for body in bodies
        if not is_cut(line for line in product(points(body), repeat=2) if is_neighbour(*line))
    ]
    for body in bodies:
        graph = TokenGraph(ground, body)
        found = {graph.centre_at(graph.start + offset) for offset, _ in graph.steps(graph.start)}
        assert found == {
            other.centre
            for other in fitting
            if is_neighbour(body, other)
            and not is_cut([(body.centre, other.centre)])
            and not (body in fitting and is_cut(zip(points(body), points(other), strict=True)))
        }


@pytest.mark.parametrize("grid", [GRIDS["HEX_ODD_ROWS"], GRIDS["HEX_ODD_COLUMNS"]])
@pytest.mark.parametrize(("width", "hexes"), [(40, 1), (100, 1), (200, 7), (300, 7), (400, 19)])
def test_a_token_on_hexes_covers_whole_rings_and_moves_a_hex_at_a_time(grid, width, hexes):
    body = body_at(grid.centre_of((6, 5)), size=width)
    ground = WalkableMap(grid, (0, 0, 2500, 2500), [])
    graph = TokenGraph(ground, body)
    assert len(grid.spaces_under(body)) == hexes
    assert graph.spaces_at(graph.start) == ground.spaces_under(body)
    [route] = routes_of(body_at(grid.centre_of((2, 2))), body, grid=grid, size=(25, 25))
    lengths = [math.dist(*step) for step in pairwise(route.path)]
    assert lengths == pytest.approx([100] * 6, abs=1.5)
    assert route.path[0] == pytest.approx(body[:2], abs=0.5)


def test_a_line_is_open_unless_a_wall_stops_it_in_that_direction():
    chance = random.Random(0)
    for _ in range(500):
        start, end, *ends = ([10 * chance.randrange(5) + 100 for _ in "xy"] for _ in range(4))
        wall = Wall(*ends[0], *ends[1], chance.randrange(3))
        steps_off = touches(start, start, wall) and not touches(end, end, wall)
        is_stopped = stops(start, end, wall) and not steps_off
        assert is_open([Wall(0, 0, 0, 9), wall], start, end) != is_stopped, (start, end, wall)


def test_a_large_token_astride_a_wall_steps_off_it():
    assert flee(at(0, 0), at(2, 0, 2), walls=[(3, 0, 3, 2)], size=(20, 2))[0][-1][0] == 8


def test_a_large_token_does_not_squeeze_through_a_door():
    walls = [(6, 0, 6, 1), (6, 2, 6, 3)]
    [small], [large] = (
        flee(at(0, 1), at(3, 1, spaces), walls=walls, size=(20, 3)) for spaces in (1, 2)
    )
    assert (small[-1][0], large[-1][0]) == (9, 4)


def test_a_token_off_the_grid_does_not_step_through_the_wall_beside_it():
    [path] = flee(at(0, 0), Body(240, 0, 100, 100), walls=[(3, 0, 3, 1)], size=(20, 1))
    assert all(x < 2.5 for x, _ in path)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"size": (600, 600)}, "250,000 spaces"),
        ({"walls": [(0, 0, 0, 1)] * 50_001}, "50,000 walls"),
        ({"walls": [(0, 0, 0, 1000)] * 501}, "500,000 spaces"),
    ],
)
def test_a_map_past_a_limit_is_refused(more, cause):
    with pytest.raises(BeyondLimit, match=cause):
        flee(at(0, 0), at(1, 1), **more)


@pytest.mark.parametrize(("one_way", "end"), [(1, 7), (2, 2)])
def test_a_one_way_wall_is_passed_from_the_side_that_it_is_set_to(one_way, end):
    """Drawn downwards, its left in Foundry's terms is the west."""
    assert flee(at(0, 0), at(1, 0), walls=[(3, 0, 3, 1, one_way)], size=(20, 1))[0][-1] == (end, 0)


@pytest.mark.parametrize("standing", ["ghoul", "cleric"])
def test_a_token_on_the_line_of_a_wall_can_step_off_it(standing):
    x = {"ghoul": 2.5, "cleric": 0.5}[standing]
    assert flee(at(0, 0), at(2, 0), walls=[(x, 0, x, 1)], size=(20, 1))[0][-1] == (8, 0)


def test_a_token_on_a_one_way_wall_can_step_off_it_to_either_side():
    for one_way in (1, 2):
        walls = [(2.5, 0, 2.5, 1, one_way)]
        assert flee(at(0, 0), at(2, 0), walls=walls, size=(20, 1))[0][-1] == (8, 0)


@pytest.mark.parametrize(("walls", "width"), [([(3, 0, 3, 1)], 20), ([], 3)])
def test_stepping_off_a_wall_leads_through_no_other_nor_off_the_map(walls, width):
    walls = [(2.5, 0, 2.5, 1), *walls]
    assert flee(at(0, 0), at(2, 0), walls=walls, size=(width, 1)) == [[(2, 0)]]


def test_a_token_off_the_grid_starts_in_the_nearest_space_on_its_own_side_of_a_wall():
    [path] = flee(at(9, 0), Body(460, 0, 100, 100), walls=[(5.3, 0, 5.3, 1)], size=(20, 1))
    assert path == [(column, 0) for column in (4, 3, 2, 1, 0)]


@pytest.mark.parametrize("shape", [Shape.SQUARE, Shape.HEX_ODD_ROWS, Shape.HEX_ODD_COLUMNS])
@pytest.mark.parametrize("seed", range(3))
def test_a_step_is_open_unless_it_meets_a_wall_at_any_angle_or_leaves_the_map(shape, seed):
    chance, grid = random.Random(seed), Grid(shape, origin=(37, 81))
    walls = [Wall(*(chance.uniform(0, 700) for _ in range(4)), one_way) for one_way in (0, 1, 2)]
    bounds = (60, 90, 650, 610)
    terrain, naive = Terrain(grid, bounds, walls), NaiveMap(grid, bounds, walls)
    for space in product(range(-9, 18), repeat=2):
        (x, y), number = grid.centre_of(space), terrain.number_of(space)
        assert (number is not None) == (60 < x < 650 and 90 < y < 610)
        if number is None:
            continue
        offsets = (offset for offset, _ in terrain.open_steps[terrain.closed[number]])
        found = {terrain.centre_of(number + offset) for offset in offsets}
        for there in found ^ set(dict(naive.steps((x, y)))):
            # Only a step that grazes a wall may be shut although it does not meet it.
            gaps = [gap(point, *wall.ends) for wall in walls for point in ((x, y), there)]
            gaps += [gap(end, (x, y), there) for wall in walls for end in wall.ends]
            assert (there in found, min(gaps) < 2) == (False, True)


def test_a_map_at_each_limit_is_laid_out(monkeypatch):
    # With the spaces that its edges may cut, 499 by 499 counts as 500 by 500.
    Terrain(SQUARES, (100, 200, 50_000, 50_100), [])
    with pytest.raises(BeyondLimit, match="250,000 spaces"):
        Terrain(SQUARES, (100, 200, 50_001, 50_100), [])
    monkeypatch.setattr("turn_undead.rules.fleeing.terrain.MAX_WALLS", 2)
    monkeypatch.setattr("turn_undead.rules.fleeing.terrain.MAX_WALL_SPACES", 10)
    wall = Wall(100, 300, 400, 700)
    Terrain(SQUARES, (0, 0, 900, 900), [wall, wall])
    with pytest.raises(BeyondLimit, match="10 spaces"):
        Terrain(SQUARES, (0, 0, 900, 900), [wall, wall._replace(y1=701)])


def test_a_long_and_narrow_map_of_hexes_is_refused_as_their_rows_slant():
    hexes = GRIDS["HEX_ODD_ROWS"]
    Terrain(hexes, (0, 0, 100, 170_000), [])
    with pytest.raises(BeyondLimit, match="too long and narrow"):
        Terrain(hexes, (0, 0, 100, 180_000), [])


@pytest.mark.parametrize("shape", [Shape.SQUARE, Shape.HEX_ODD_ROWS, Shape.HEX_ODD_COLUMNS])
@pytest.mark.parametrize(("clearance", "is_inside"), [(0.5, False), (0.75, True)])
def test_a_space_whose_centre_touches_the_edge_is_off_the_map(shape, clearance, is_inside):
    if shape == Shape.HEX_ODD_COLUMNS:
        clearance += 0.001  # Its centres are not at exact numbers.
    near, far = 50 - clearance, 50 + clearance
    for bounds in [
        (near, -300, 300, 300),
        (-300, near, 300, 300),
        (-300, -300, far, 300),
        (-300, -300, 300, far),
    ]:
        assert (Terrain(Grid(shape), bounds, []).number_of((0, 0)) is not None) == is_inside


@pytest.mark.parametrize(("pixels", "is_met"), [(0.75, True), (0.8, False)])
@pytest.mark.parametrize(("dx", "dy"), [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_a_line_that_comes_within_three_quarters_of_a_pixel_meets_a_wall(pixels, is_met, dx, dy):
    # A T whose stem stops short of its bar.
    bar = [(300 - 50 * dy, 700 - 50 * dx), (300 + 50 * dy, 700 + 50 * dx)]
    stem = [(300 + length * dx, 700 + length * dy) for length in (pixels, 50)]
    for line, ends in [(bar, stem), (bar, stem[::-1]), (stem, bar), (stem[::-1], bar)]:
        assert any(walls_met([Wall(*ends[0], *ends[1])], *line)) == is_met


def test_a_token_that_only_touches_a_wall_steps_off_it_but_not_along_it():
    wall = Wall(100, 0, 100, 500)
    ends = [(50, 200), (150, 200), (100.75, 300)]
    assert [is_open([wall], (100.75, 200), end) for end in ends] == [True, True, False]


@pytest.mark.parametrize("seed", range(4))
def test_a_step_that_grazes_a_wall_is_shut_and_one_that_clears_it_by_three_pixels_is_open(seed):
    chance = random.Random(seed)
    for _ in range(60):
        # The walls are level, upright or diagonal, and end on or beside the line of some step.
        x, y = (50 * chance.randrange(2, 8) for _ in "xy")
        dx, dy = chance.choice([(1, 0), (0, 1), (1, 1), (1, -1), (-1, 0), (0, -1), (2, 1), (-1, 3)])
        nudge_x, nudge_y = chance.choice([(0.7, 0), (-0.7, 0), (0, 0.7), (0, -0.7), (3, 0), (0, 3)])
        wall = Wall(x + nudge_x, y + nudge_y, x + 50 * dx + nudge_x, y + 50 * dy + nudge_y)
        laid_out = Terrain(SQUARES, (0, 0, 500, 500), [wall])
        for space in product(range(1, 4), repeat=2):
            here = laid_out.number_of(space)
            for step in laid_out.open_steps[0]:
                line = laid_out.centre_of(here), laid_out.centre_of(here + step[0])
                clearance = min(
                    *(gap(end, *wall.ends) for end in line), *(gap(end, *line) for end in wall.ends)
                )
                is_left_open = step in laid_out.open_steps[laid_out.closed[here]]
                if touches(*line, wall) or clearance <= 0.75:
                    assert not is_left_open, (line, wall)
                elif clearance >= 3:
                    assert is_left_open, (line, wall)


def test_walks_are_measured_from_the_nearest_start_to_a_margin_past_the_last_goal():
    passage = Terrain(SQUARES, (0, 0, 2000, 100), [])
    spaces = [passage.number_of((column, 0)) for column in range(20)]
    walks = passage.walks_from(spaces[:2], [spaces[3], spaces[6]], margin=3)
    assert [walks[space] for space in spaces[:11]] == [0, *range(10)]
    assert walks[spaces[11]] == math.inf


def test_a_token_on_a_one_way_wall_steps_off_it_among_other_walls():
    for one_way in (1, 2):
        walls = [(2.5, 0, 2.5, 1, one_way), (15, 0, 15, 1)]
        assert flee(at(0, 0), at(2, 0), walls=walls, size=(20, 1))[0][-1] == (8, 0)


@pytest.mark.parametrize(
    ("body", "walls", "start"),
    [
        (Body(230, 310, 100, 100), [], (250, 350)),
        (Body(230, 310, 200, 300), [], (300, 450)),
        (Body(225, 325, 50, 50), [], (250, 350)),
        (Body(240, 345, 100, 100), [(270, 0, 270, 900), (0, 370, 900, 370)], (350, 450)),
        (Body(210, 300, 100, 100), [(255, 0, 255, 900)], (350, 350)),
        (Body(200.5, 300, 100, 100), [(250, 0, 250, 900)], (250, 350)),
        (Body(201.5, 300, 100, 100), [(250.5, 0, 250.5, 900)], (350, 350)),
        (Body(220, 320, 100, 100), [(260, 0, 260, 900), (0, 360, 900, 360)], None),
        (Body(-100, 300, 100, 100), [], None),
        (Body(900, 300, 100, 100), [], None),
        (Body(201, 300, 100, 100), [(250, 0, 250, 900)], (350, 350)),
        (Body(400, 100, 100, 600), [], (450, 400)),
        (Body(760, 300, 200, 200), [], (800, 400)),
    ],
)
def test_a_token_starts_in_the_nearest_place_that_is_open_to_it_and_under_a_space_away(
    body, walls, start
):
    graph = TokenGraph(WalkableMap(SQUARES, (0, 0, 900, 900), [Wall(*w) for w in walls]), body)
    assert (graph.start and graph.centre_at(graph.start)) == start


def test_a_token_off_the_grid_takes_its_first_step_from_where_it_really_is():
    # The wall is clear of the step from its space's centre, but not of the one from its own.
    walls = [(3, 0.6, 3, 1)]
    assert flee(at(0, 0), at(2, 0), walls=walls, size=(20, 1))[0][-1] == (8, 0)
    assert flee(at(0, 0), at(2, 0.4), walls=walls, size=(20, 1)) == [[(2, 0.4)]]


def test_without_a_grid_the_way_to_its_first_space_is_paid_for():
    options = {"grid": GRIDS["GRIDLESS"], "size": (20, 1)}
    [route] = routes_of(at(0, 0), Body(160, 0, 100, 100), **options)
    assert (route.path[-1], route.feet) == ((700, 0), pytest.approx(27))


@pytest.mark.parametrize(("x", "begins_at"), [(200.6, 2.01), (201, 2), (240, 2)])
def test_on_a_grid_a_route_begins_in_its_space_and_the_way_there_is_free(x, begins_at):
    assert flee(at(0, 0), Body(x, 0, 100, 100), feet=5, size=(20, 1)) == [[(begins_at, 0), (3, 0)]]


def test_a_large_token_astride_a_wall_does_not_step_off_the_map_to_be_free_of_it():
    assert flee(at(0, 0), at(2, 0, 2), walls=[(3, 0, 3, 2)], size=(4, 2)) == [[(2, 0)]]


def test_a_large_creature_is_as_distant_as_its_nearest_space():
    threats = (Threat(at(0, 0)), Threat(at(11, 0)))
    assert flee(at(0, 0), Body(100, 0, 200, 100), size=(12, 1), threats=threats)[0][-1] == (5, 0)


@pytest.mark.parametrize("width", [100, 300])
def test_a_token_one_hex_deep_moves_as_one_hex_although_it_lies_between_two(width):
    grid = GRIDS["HEX_ODD_ROWS"]
    body = Body(495 - width / 2, 0, width, 100)
    graph = TokenGraph(WalkableMap(grid, (0, 0, 900, 900), []), body)
    assert (len(graph.footprint), graph.centre_at(graph.start)) == (1, (450, 50))


@pytest.mark.parametrize(("one_way", "stopped"), [(1, (0, 1)), (2, (0, -1))])
def test_a_one_way_wall_stops_even_the_shortest_step_from_one_side_only(one_way, stopped):
    wall = Wall(0, 0, 1, 0, one_way)
    assert [heading for heading in [(0, 1), (0, -1)] if wall.stops(heading)] == [stopped]
