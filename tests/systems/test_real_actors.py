import json
import math

import pytest

from tests import actors
from turn_undead.terminal.cli import main

EXPECTED = json.loads((actors.SHARED / "expected.json").read_bytes()) if actors.SHARED.is_dir() else {}


@actors.needs_real_actors
@pytest.mark.parametrize("path", EXPECTED)
def test_inspect_agrees_with_the_expected_facts(path, capsys):
    main(["inspect", str(actors.SHARED / path), "--json"])
    read, facts = json.loads(capsys.readouterr().out), EXPECTED[path]
    # An old-school sheet with no dice and one hit point is below one die, and costs 1.
    no_dice = None if path.startswith("dnd5e") else 1
    assert read["name"] == facts["name"]
    assert read["undead"] is facts["undead"]
    assert read["hit_dice"] == (math.ceil(facts["hit_dice"]) if facts["hit_dice"] else no_dice)
    assert read["save_modifier"] == facts.get("wisdom_save_without_effects", facts["wisdom_save"] or 0)
    assert read["traits"] == sorted(facts["traits"])
    assert read["legendary_resistances"] == facts.get("legendary_resistances", 0)
    assert not read["dead"]
    if facts["kind"] == "cleric":
        assert list(read["cleric"].values()) == [
            facts["cleric"][key] for key in ("level", "proficiency", "wis_modifier", "holy_symbol")
        ]
    else:
        assert read["cleric"] is None
    if facts["undead"] and read["hit_dice"] == 2 and not path.startswith("dnd5e"):
        assert read["starred"] == (facts["name"] != "Zombie")
