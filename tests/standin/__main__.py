"""Open the stand-in table by hand: python -m tests.standin [13|14]"""

import sys
import threading
from contextlib import suppress

from tests.standin.table import Table
from tests.standin.world import World

with World(generation=int(sys.argv[1]) if sys.argv[1:] else 14) as world, suppress(KeyboardInterrupt):
    table = Table(world)
    table.cleric()
    table.monsters(10)
    print(f"GM: {world.url}/?user=gm\nPlayer: {world.url}/?user=player\nCtrl-C stops it.", flush=True)
    threading.Event().wait()
