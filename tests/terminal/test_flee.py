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


def test_it_draws_walls_and_routes(terminal, flee):
    assert "B       @   a...............A #" in terminal.text(*flee())


def test_the_speed_is_in_the_scenes_units(terminal, flee):
    metric = CORRIDOR | {"grid": CORRIDOR["grid"] | {"distance": 1.5, "units": "m"}}
    assert terminal.json(*flee(metric, speed=3))["routes"][0]["path"][-1] == [500, 0]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"scene": {"name": "Ghoul", "system": {}}}, "not a scene"),
        ({"scene": []}, "not a scene"),
        ({"cleric": "Nobody"}, 'no token is named "Nobody". Its tokens: Gadriel, Ghoul'),
        (
            {"scene": CORRIDOR | {"tokens": CORRIDOR["tokens"] * 2}},
            '2 tokens share the name "Gadriel"',
        ),
        ({"scene": CORRIDOR | {"width": 90_000, "height": 90_000}}, "limit of 250,000 spaces"),
        ({"scene": CORRIDOR | {"walls": [{"c": [0, 0, 1]}]}}, "walls.0.c"),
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
