"""Small maps to flee on."""

import math
import random

from tests.rules.naive_map import touches
from turn_undead.rules.fleeing.crowd import Occupant
from turn_undead.rules.fleeing.grid import Body, Diagonals, Grid, Shape
from turn_undead.rules.fleeing.routes import Runner, Threat, find_routes
from turn_undead.rules.fleeing.walls import Wall

GRIDS = {
    **{rule.name: Grid(diagonals=rule) for rule in Diagonals},
    **{shape.name: Grid(shape) for shape in Shape if shape != Shape.SQUARE},
}


SQUARES = GRIDS["EQUIDISTANT"]


def body_at(centre, spaces=1, size=100):
    side = spaces * size
    return Body(centre[0] - side / 2, centre[1] - side / 2, side, side)


def at(column, row, spaces=1):
    return Body(100 * column, 100 * row, 100 * spaces, 100 * spaces)


def routes_of(
    cleric, *bodies, feet=30, grid=SQUARES, walls=(), size=(20, 20), foes=(), threats=None, **how
):
    """Walls and the map's size are in spaces."""
    occupants = [Occupant(str(n), body, -1) for n, body in enumerate(bodies)]
    runners = [Runner(each.id, feet, threats or (Threat(cleric),), **how) for each in occupants]
    occupants += [Occupant(f"foe {n}", body, 1) for n, body in enumerate([cleric, *foes])]
    walls = [Wall(*(100 * each for each in wall[:4]), *wall[4:]) for wall in walls]
    routes = find_routes(grid, (0, 0, 100 * size[0], 100 * size[1]), walls, occupants, runners)
    return [routes[str(n)] for n in range(len(bodies))]


def flee(*bodies, **options):
    return [[(x / 100, y / 100) for x, y in each.path] for each in routes_of(*bodies, **options)]


def generated(grid, seed, count, one_way=(0,)):
    """Walls that miss each step by more than a pixel or meet it exactly, and free centres."""
    chance = random.Random(seed)
    spaces = [(u, v) for u in range(-9, 18) for v in range(-9, 18)]
    centres = [each for each in map(grid.centre_of, spaces) if min(each) > 20 and max(each) < 880]
    walls = []
    for _ in range(chance.randrange(14)):
        if grid.is_hex:
            # From the corner of a hex to the next, as Foundry snaps walls.
            (x, y), angle = (
                chance.choice(centres),
                math.pi / 3 * chance.randrange(6) + math.pi / 6 * (grid.shape <= 3),
            )
            corners = [
                (x + 57.735 * math.cos(each), y + 57.735 * math.sin(each))
                for each in (angle, angle + math.pi / 3)
            ]
            walls.append(Wall(*corners[0], *corners[1]))
        else:
            x, y, length = (
                50 * chance.randrange(19),
                50 * chance.randrange(19),
                50 * chance.randrange(1, 12),
            )
            dx, dy = chance.choice([(1, 0), (0, 1), (1, 0), (0, 1), (1, 1), (1, -1)])
            walls.append(Wall(x, y, x + dx * length, y + dy * length, chance.choice(one_way)))
    free = [each for each in centres if not any(touches(each, each, wall) for wall in walls)]
    return walls, chance.sample(free, count)
