import pytest

from demo.crypt import set_the_table
from standin.world import World
from tests.foundry.game import Game
from turn_undead.rules.catalogue import catalogue


@pytest.mark.parametrize("rules", catalogue())
def test_every_rule_set_nearly_always_shows_a_flight_from_the_opening_position(rules):
    world = World()
    set_the_table(world, rules)
    game = Game(world)
    gadriel = next(
        uuid
        for uuid, each in world.documents.items()
        if "Token" in uuid and each["name"] == "Gadriel"
    )
    form = game.click(gadriel, by="gm", kind="preview").form
    [turned] = [each for each in form["histograms"] if each["title"].startswith("Turned")]
    assert sum(each["chance"] for each in turned["bins"] if each["number"]) > 0.85
