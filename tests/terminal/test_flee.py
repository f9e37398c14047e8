import json

import pytest


def token(name, column, disposition=-1):
    return {"name": name, "x": 100 * column, "y": 0, "disposition": disposition}


CORRIDOR = {
    "width": 1200,
    "height": 100,
    "padding": 0,
    "grid": {"type": 1, "size": 100, "distance": 5, "units": "ft"},
    "tokens": [token("Gadriel", 2, 1), token("Ghoul", 3), token("Cat", 11, 0), token("Zombie", 0)],
    "walls": [
        {"c": [600, 0, 600, 100], "move": 20, "door": 1, "ds": 1},
        {"c": [800, 0, 800, 100], "move": 20},
    ],
}


def table_in(printed):
    lines = printed.partition("Flees")[2].splitlines()[2:]
    return [" ".join(line.split()) for line in lines if line.strip()]


@pytest.fixture
def flee(terminal):
    def arguments(scene=CORRIDOR, cleric="Gadriel", speed=30):
        return (
            "flee",
            terminal.file(json.dumps(scene), "scene.json"),
            "--cleric",
            cleric,
            "--speed",
            speed,
        )

    return arguments


def test_routes_are_in_file_order_and_go_through_an_open_door_up_to_a_wall(terminal, flee):
    assert terminal.json(*flee(cleric=" gadriel"))["routes"] == [
        {
            "name": "Ghoul",
            "cornered": False,
            "got_away": False,
            "path": [[x, 0] for x in range(300, 800, 100)],
        },
        {"name": "Zombie", "cornered": True, "got_away": False, "path": [[0, 0]]},
    ]


def test_it_draws_walls_and_routes_and_says_how_each_fared(terminal, flee):
    printed = terminal.text(*flee())
    assert "B       @   a...............A #" in printed
    assert "@ is the cleric" in printed
    assert table_in(printed) == ["A Ghoul 20 ft", "B Zombie cornered"]


def test_the_speed_is_in_the_scenes_units(terminal, flee):
    metric = CORRIDOR | {"grid": CORRIDOR["grid"] | {"distance": 1.5, "units": "m"}}
    assert terminal.json(*flee(metric, speed=3))["routes"][0]["path"][-1] == [500, 0]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"scene": {"name": "Ghoul", "system": {}}}, "not a scene (width: Field required). In"),
        ({"scene": []}, "not a scene. In Foundry"),
        ({"scene": CORRIDOR | {"tokens": []}}, "Its tokens: none"),
        (
            {"scene": CORRIDOR | {"tokens": [token(f"Rat {n}", 0) for n in range(1, 14)]}},
            "Rat 11, Rat 12\n",
        ),
        ({"scene": CORRIDOR | {"tokens": [token("Rat", 0)] * 2001}}, "the limit of 2,000 tokens"),
        ({"scene": CORRIDOR | {"padding": 1.5}}, "(padding: "),
        ({"cleric": "Nobody"}, 'no token is named "Nobody". Its tokens: Gadriel, Ghoul'),
        (
            {"scene": CORRIDOR | {"tokens": CORRIDOR["tokens"] * 2}},
            '2 tokens share the name "Gadriel"',
        ),
        ({"scene": CORRIDOR | {"width": 90_000, "height": 90_000}}, "limit of 250,000 spaces"),
        ({"scene": CORRIDOR | {"walls": [{"c": [0, 0, 1]}]}}, "scene.json: walls.0.c"),
        ({"scene": CORRIDOR | {"walls": [{"c": [0] * 5}]}}, "scene.json: walls.0.c: "),
        ({"scene": CORRIDOR | {"grid": {"size": 9}}}, "scene.json: grid.size: "),
        ({"speed": "nan"}, "use a number from 0 to 1000"),
    ],
)
def test_refusals(terminal, flee, given, cause):
    assert cause in terminal.refusal(*flee(**given))


@pytest.mark.parametrize(
    ("flags", "end"), [([], 500), (["--open-doors"], 900), (["--incorporeal"], 900)]
)
def test_a_shut_door_stops_it_unless_it_opens_doors_or_is_incorporeal(terminal, flee, flags, end):
    scene = CORRIDOR | {"walls": [{"c": [600, 0, 600, 100], "move": 20, "door": 1, "ds": 0}]}
    assert terminal.json(*flee(scene), *flags)["routes"][0]["path"][-1] == [end, 0]


@pytest.mark.parametrize(
    ("ghoul", "wall", "told"),
    [
        ({"x": 1100}, {"c": [600, 0, 600, 100]}, "got away"),
        ({"width": 31}, {"c": [600, 0, 600, 100]}, "too large to move"),
        ({}, {"c": [600, 0, 600, 100], "door": 1}, "10 ft, and a door would take it farther"),
        ({}, {"c": [400, 0, 400, 100], "door": 1}, "cornered, and a door would take it farther"),
    ],
)
def test_the_table_says_why_one_gets_no_farther(terminal, flee, ghoul, wall, told):
    tokens = [token("Gadriel", 2, 1), token("Ghoul", 3) | ghoul]
    printed = terminal.text(*flee(CORRIDOR | {"tokens": tokens, "walls": [wall]}))
    assert table_in(printed) == [f"A Ghoul {told}"]


def test_a_hostile_cleric_does_not_flee_from_itself(terminal, flee):
    scene = CORRIDOR | {"tokens": [token("Gadriel", 2), token("Cat", 3, 0)]}
    assert terminal.text(*flee(scene)) == "The scene has no hostile token to flee.\n"


def test_a_name_that_is_spelt_exactly_comes_before_one_in_another_case(terminal, flee):
    scene = CORRIDOR | {"tokens": [token("GADRIEL", 3), token("Gadriel", 2)]}
    assert [route["name"] for route in terminal.json(*flee(scene))["routes"]] == ["GADRIEL"]


def test_each_level_has_its_own_walls_and_tokens(terminal, flee):
    tokens = [
        token("Gadriel", 0, 1) | {"level": "crypt"},
        token("Ghoul", 1) | {"level": "crypt"},
        token("Guard", 5, 1) | {"level": "crypt"},
        token("Bat", 1) | {"level": "belfry"},
        token("Shade", 11) | {"level": "belfry"},
        token("Zombie", 11) | {"level": "crypt"},
    ]
    walls = [{"c": [700, 0, 700, 100], "levels": ["cellar"]}]
    routes = terminal.json(*flee(CORRIDOR | {"tokens": tokens, "walls": walls}))["routes"]
    assert [(each["path"][-1][0], each["got_away"]) for each in routes] == [
        (400, False),
        (700, False),
        (1100, True),
        (1100, False),
    ]
