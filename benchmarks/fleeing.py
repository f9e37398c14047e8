"""Twenty creatures' routes, beside one flood of the same map."""

import inspect
import json
import random
import timeit
from collections import deque
from statistics import median

from benchmarks.figures import Figure
from benchmarks.tables import table_with
from tests.shared import SHARED
from turn_undead.rules.fleeing.grid import Grid
from turn_undead.rules.fleeing.terrain import Terrain
from turn_undead.rules.fleeing.walls import Wall
from turn_undead.terminal.scene_file import read_scene_file

TOMB = SHARED.parent / "scenes/tomb-1.json"
IN_PYODIDE = """
const runtime = new URL("modules/turn-undead/runtime/", location).href;
const python = await (await import(`${runtime}pyodide.mjs`)).loadPyodide({ indexURL: runtime });
python.unpackArchive(await (await fetch(`${runtime}packages.zip`)).arrayBuffer(), "zip");
return python.runPython(arg);
"""


def time_routes(size, bounds, walls, centres, feet=30):
    """In milliseconds. It imports for itself, as its source is also run in the browser."""
    import timeit

    from turn_undead.rules.fleeing.crowd import Occupant
    from turn_undead.rules.fleeing.grid import Body, Grid
    from turn_undead.rules.fleeing.routes import Runner, Threat, find_routes
    from turn_undead.rules.fleeing.walls import Wall

    walls = [Wall(*each) for each in walls]
    grid = Grid(size=size, origin=(size / 2, size / 2))
    occupants = [
        Occupant(str(n), Body(x - size / 2, y - size / 2, size, size), -1)
        for n, (x, y) in enumerate(centres)
    ]
    runners = [Runner(each.id, feet, (Threat(occupants[0].body),)) for each in occupants[1:]]
    times = timeit.repeat(
        lambda: find_routes(grid, bounds, walls, occupants, runners), number=1, repeat=9
    )
    return 1000 * sorted(times)[4]


def flood(steps, starts):
    """Breadth first, from each of the starts that has not been reached yet."""
    order, seen = [], set()
    for start in (start for start in starts if start not in seen):
        seen.add(start)
        queue = deque([start])
        while queue:
            order.append(queue.popleft())
            for there in steps[order[-1]]:
                if there not in seen:
                    seen.add(there)
                    queue.append(there)
    return order


def flooding(size, bounds, walls):
    """The terrain, its steps, and how many milliseconds one flood of it takes."""
    terrain = Terrain(Grid(size=size, origin=(size / 2, size / 2)), bounds, walls)
    steps = {
        here: [here + offset for offset, _ in terrain.open_steps[closed]]
        for here, closed in enumerate(terrain.closed)
        if terrain.open_steps[closed]
    }
    return (
        terrain,
        steps,
        1000 * median(timeit.repeat(lambda: flood(steps, steps), number=1, repeat=21)),
    )


def horde_in_the_open():
    bounds = (0, 0, 20_000, 20_000)
    *_, baseline = flooding(100, bounds, [])
    around = [
        (10_050 + 100 * x, 10_050 + 100 * y) for x in range(-6, 7) for y in range(-6, 7) if x or y
    ]
    centres = [(10_050, 10_050), *random.Random(0).sample(around, 80)]
    ours = time_routes(100, bounds, [], centres, feet=120)
    yield Figure("Eighty routes of 120 feet on an open map of 200 by 200", ours, baseline, "ms", 20)


def routes():
    size, bounds, walls = _map()
    terrain, steps, baseline = flooding(size, bounds, walls)
    chance = random.Random(0)
    rooms = (flood(steps, [start]) for start in chance.sample(sorted(steps), len(steps)))
    cleric, *near = next(room for room in rooms if 100 < len(room) < len(steps) / 3)[:60]
    centres = list(map(terrain.centre_of, [cleric, *chance.sample(near, 20)]))
    ours = time_routes(size, bounds, walls, centres)
    yield Figure(f"Twenty routes among {len(walls)} walls", ours, baseline, "ms", 10)

    with table_with(built_in=True) as table:
        arguments = json.dumps([size, bounds, walls, centres])
        script = f"{inspect.getsource(time_routes)}\ntime_routes(*{arguments})"
        yield Figure(
            "The same, built in against native",
            table.join("player").run(IN_PYODIDE, script),
            ours,
            "ms",
            None,
        )

    left, top, right, bottom = bounds
    width = size * -((left - right) // size)
    tiled = [
        (x0 + n * width, y0, x1 + n * width, y1) for n in range(10) for x0, y0, x1, y1, *_ in walls
    ]
    tenfold = time_routes(size, (left, top, left + 10 * width, bottom), tiled, centres)
    yield Figure("The same, with ten times the map and the walls", tenfold, ours, "ms", 10)


def _map():
    if TOMB.exists():
        scene = read_scene_file(TOMB)
        return scene.grid.size, scene.bounds, scene.walls_on(None)
    rooms = [(100 * x, 100 * y) for x in range(0, 60, 12) for y in range(0, 60, 12)]
    return (
        100,
        (0, 0, 6000, 6000),
        [Wall(x, y, x + dx, y + 1200 - dx) for x, y in rooms for dx in (0, 1200)],
    )
