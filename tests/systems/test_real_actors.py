import json
import math

import pytest

from tests import shared
from turn_undead.terminal.cli import main


def expected(folder):
    path = shared.FOLDER / folder / "expected.json"
    return json.loads(path.read_bytes()) if path.exists() else {}


STOCK, MORE, SHEETS = (
    expected("actors"),
    expected("more-actors").get("actors", []),
    expected("sheets"),
)
pytestmark = shared.needed


@pytest.fixture
def inspect(capsys):
    def run(path):
        main(["inspect", str(shared.FOLDER / path), "--json"])
        return json.loads(capsys.readouterr().out)

    return run


@pytest.mark.parametrize(
    "name", [name for name, facts in SHEETS.items() if "at_table" not in facts]
)
def test_sheets_as_gms_have_them(name, inspect):
    read = inspect(f"sheets/{name}")
    for key, wanted in SHEETS[name].items():
        assert read[key] in wanted if key == "undead" else read[key] == wanted


@pytest.mark.parametrize("folder", ["more-sheets", "d35e"])
def test_further_sheets_give_their_expected_values(folder, inspect):
    for name, facts in expected(folder).items():
        read = inspect(f"{folder}/{name}")
        for key in facts.keys() - {"at_table"}:
            acceptable = facts[key] if isinstance(facts[key], list) else [facts[key]]
            assert read[key] in acceptable, (name, key)


@pytest.mark.parametrize("actor", MORE, ids=lambda actor: f"{actor['system']}/{actor['slug']}")
def test_no_further_stock_actor_is_taken_for_what_it_is_not(actor, inspect):
    read, facts = inspect(f"more-actors/{actor['system']}/{actor['slug']}.json"), actor["expected"]
    # With their prose removed, some old-school sheets say nothing either way.
    assert read["undead"] is facts["undead"] or (
        read["undead"] is None and not actor["system"].startswith("dnd5e")
    )
    assert read["traits"] == sorted(facts["traits"])


@pytest.mark.parametrize("path", STOCK)
def test_inspect_agrees_with_the_expected_facts(path, inspect):
    read, facts = inspect(f"actors/{path}"), STOCK[path]
    # An old-school sheet with no dice and one hit point is below one die, and costs 1.
    no_dice = None if path.startswith("dnd5e") else 1
    assert read["name"] == facts["name"]
    assert read["undead"] is facts["undead"]
    assert read["hit_dice"] == (math.ceil(facts["hit_dice"]) if facts["hit_dice"] else no_dice)
    assert read["save_modifier"] == (facts["wisdom_save"] or 0)
    assert read["traits"] == sorted(facts["traits"])
    assert read["legendary_resistances"] == facts.get("legendary_resistances", 0)
    assert (read["dead"], read["notes"]) == (False, [])
    if facts["kind"] == "cleric":
        assert list(read["cleric"].values()) == [
            facts["cleric"][key] for key in ("level", "proficiency", "wis_modifier", "holy_symbol")
        ]
    else:
        assert read["cleric"] is None
    if facts["undead"] and read["hit_dice"] == 2 and not path.startswith("dnd5e"):
        assert read["starred"] == (facts["name"] != "Zombie")
