"""`turn-undead flee`"""

import shutil
from argparse import Namespace
from string import ascii_uppercase

from turn_undead.foundry.protocol.requests import HOSTILE
from turn_undead.rules.fleeing.routes import Occupant, Route, Runner, Threat, find_routes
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
    cleric, grid = _cleric(scene, options), scene.read_grid()
    tokens = {str(number): token for number, token in enumerate(scene.tokens)}
    hostile = {
        id: token
        for id, token in tokens.items()
        if token.disposition == HOSTILE and token is not cleric
    }

    routes: dict[str, Route] = {}
    for level in {token.level for token in hostile.values()}:
        threats = (Threat(scene.body_of(cleric), on_this_level=cleric.level == level),)
        occupants = [
            Occupant(id, scene.body_of(each), each.disposition)
            for id, each in tokens.items()
            if each.level == level
        ]
        runners = [
            Runner(id, options.speed * grid.feet_per_unit, threats)
            for id, each in hostile.items()
            if each.level == level
        ]
        walls = [wall.c for wall in scene.walls if wall.blocks(level)]
        try:
            routes |= find_routes(grid, scene.bounds, walls, occupants, runners)
        except BeyondLimit as error:
            raise BadInput(f"{options.file}: {error}") from None

    if options.json:
        listed = [
            {"name": each.name, "cornered": routes[id].cornered, "path": routes[id].path}
            for id, each in hostile.items()
        ]
        print_json({"routes": listed})
        return
    if not hostile:
        print_lines("The scene has no hostile token to flee.")
        return

    trails, rows = [], []
    for number, (id, token) in enumerate(hostile.items()):
        letter, route, body = (
            ascii_uppercase[number % len(ascii_uppercase)],
            routes[id],
            scene.body_of(token),
        )
        trails.append((letter, [body._replace(x=x, y=y).centre for x, y in route.path]))
        moved = f"{grid.in_units(route.feet)} {grid.units}"
        rows.append([letter, token.name, "cornered" if route.cornered else moved])
    walls = [wall.c for wall in scene.walls if wall.blocks(cleric.level)]
    print_lines(
        *sketch(
            walls,
            scene.body_of(cleric).centre,
            trails,
            grid.size,
            shutil.get_terminal_size().columns,
        ),
        LEGEND,
    )
    print_table(["", "Creature", "Flees"], rows)


def _cleric(scene: ExportedScene, options: Namespace) -> ExportedToken:
    exact = [token for token in scene.tokens if token.name == options.cleric]
    named = exact or [token for token in scene.tokens if fold(token.name) == fold(options.cleric)]
    if len(named) > 1:
        raise BadInput(
            f'{options.file}: {len(named)} tokens share the name "{options.cleric}". Rename the cleric\'s token.'
        )
    if not named:
        names = ", ".join(list(dict.fromkeys(token.name for token in scene.tokens))[:12]) or "none"
        raise BadInput(f'{options.file}: no token is named "{options.cleric}". Its tokens: {names}')
    return named[0]
