"""Take the README's pictures on the stand-in table: python -m docs.pictures"""

from pathlib import Path

from tests import actors
from tests.sidecars import RealSidecar
from tests.standin.table import GADRIEL_DICE, Table, chromium
from tests.standin.world import World

FOLDER = Path(__file__).parent

with chromium() as browser, RealSidecar() as sidecar, World(generation=14) as world:
    table = Table(world, browser, sidecar.address)
    gadriel = table.cleric()
    table.monsters(10)
    table.monsters(1, actors.dnd5e_monster("Lich", "9d8", wisdom=16, traits=["turn-resistance"]))
    gm = table.join()
    gm.page.set_viewport_size({"width": 1200, "height": 760})
    gm.load_dice(*GADRIEL_DICE)
    gm.click_turn(gadriel)
    gm.dialog.screenshot(path=FOLDER / "picker.png")
    gm.confirm()
    gm.public_card.screenshot(path=FOLDER / "card.png")
    gm.page.screenshot(path=FOLDER / "table.png")
    assert not table.errors, table.errors
