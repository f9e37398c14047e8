"""`turn-undead flee`"""

import shutil
from argparse import Namespace
from itertools import cycle
from string import ascii_uppercase

from turn_undead.foundry.protocol.scene_data import HOSTILE
from turn_undead.rules.fleeing.crowd import Occupant
from turn_undead.rules.fleeing.grid import Grid
from turn_undead.rules.fleeing.routes import Route, Runner, Threat, find_routes
from turn_undead.rules.limits import BeyondLimit
from turn_undead.terminal.errors import BadInput
from turn_undead.terminal.output import print_json, print_lines, print_table
from turn_undead.terminal.scene_file import ExportedScene, ExportedToken, read_scene_file
from turn_undead.terminal.sketch import sketch
from turn_undead.words import fold

LEGEND = (
    "@ is the cleric. A small letter is where a creature starts, and its capital where it ends."
)


def run(options: Namespace) -> None:
    scene = read_scene_file(options.file)
    cleric = _cleric(scene, options)
    hostile = {
        str(number): token
        for number, token in enumerate(scene.tokens)
        if token.disposition == HOSTILE and token is not cleric
    }
    try:
        routes = _routes(scene, cleric, hostile, options)
    except BeyondLimit as error:
        raise BadInput(f"{options.file}: {error}") from None

    if options.json:
        print_json({"routes": [_report(each, routes[id]) for id, each in hostile.items()]})
    elif hostile:
        _draw(scene, cleric, [(each, routes[id]) for id, each in hostile.items()])
    else:
        print_lines("The scene has no hostile token to flee.")


def _routes(
    scene: ExportedScene,
    cleric: ExportedToken,
    hostile: dict[str, ExportedToken],
    options: Namespace,
) -> dict[str, Route]:
    grid = scene.read_grid()
    feet = options.speed * grid.feet_per_unit
    routes: dict[str, Route] = {}
    for level in {token.level for token in hostile.values()}:
        threats = (Threat(scene.body_of(cleric), on_this_level=cleric.level == level),)
        occupants = [
            Occupant(str(number), scene.body_of(token), token.disposition)
            for number, token in enumerate(scene.tokens)
            if token.level == level
        ]
        runners = [
            Runner(id, feet, threats, options.incorporeal, options.open_doors)
            for id, token in hostile.items()
            if token.level == level
        ]
        routes |= find_routes(grid, scene.bounds, scene.walls_on(level), occupants, runners)
    return routes


def _report(token: ExportedToken, route: Route) -> dict[str, object]:
    return {
        "name": token.name,
        "cornered": route.cornered,
        "got_away": route.got_away,
        "path": route.path,
    }


def _draw(
    scene: ExportedScene, cleric: ExportedToken, moves: list[tuple[ExportedToken, Route]]
) -> None:
    grid = scene.read_grid()
    trails = []
    rows = []
    for letter, (token, route) in zip(cycle(ascii_uppercase), moves):
        body = scene.body_of(token)
        trails.append((letter, [body._replace(x=x, y=y).centre for x, y in route.path]))
        rows.append([letter, token.name, _in_words(route, grid)])
    width = shutil.get_terminal_size().columns
    centre = scene.body_of(cleric).centre
    print_lines(*sketch(scene.walls_on(cleric.level), centre, trails, grid.size, width), LEGEND)
    print_table(["", "Creature", "Flees"], rows)


def _in_words(route: Route, grid: Grid) -> str:
    door = ", and a door would take it farther" if route.a_door_would_help else ""
    if route.too_large:
        return "too large to move"
    if route.cornered:
        return ("got away" if route.got_away else "cornered") + door
    return f"{grid.in_units(route.feet):g} {grid.units}{door}"


def _cleric(scene: ExportedScene, options: Namespace) -> ExportedToken:
    exact = [token for token in scene.tokens if token.name == options.cleric]
    named = exact or [token for token in scene.tokens if fold(token.name) == fold(options.cleric)]
    if len(named) > 1:
        raise BadInput(
            f'{options.file}: {len(named)} tokens share the name "{options.cleric}". '
            "Rename the cleric's token."
        )
    if not named:
        names = ", ".join(list(dict.fromkeys(token.name for token in scene.tokens))[:12]) or "none"
        raise BadInput(f'{options.file}: no token is named "{options.cleric}". Its tokens: {names}')
    return named[0]
