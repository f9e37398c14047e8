"""What the module is told of a power's reach."""

import pytest

from turn_undead.foundry.protocol.requests import World
from turn_undead.foundry.tools.set_up import describe


@pytest.mark.parametrize(
    ("rules", "setting", "expected"),
    [
        ("save", 0, None),
        ("save", 12, (12, 12, False)),
        ("5e-2014", 12, (30, 9, True)),
        ("5e-2024", 0, (30, 9, True)),
        ("shadowdark", 0, (30, 9, True)),
        ("dolmenwood", 0, (30, 9, True)),
        ("osric", 0, (100, 30, False)),
        ("d20", 0, (60, 18, True)),
        ("no such rules", 12, None),
    ],
)
def test_the_hint_has_the_books_range_or_else_the_gms(rules, setting, expected):
    world = World(system="dnd5e", settings={"rule_set": rules, "range": setting})
    reach = describe(world).hint.reach
    assert (reach and tuple(reach.values())) == pytest.approx(expected)
