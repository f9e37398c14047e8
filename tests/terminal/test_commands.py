import json
import zipfile

import pytest

from tests.actors import ROOT, dnd5e_monster

GADRIEL = ROOT / "examples/gadriel.toml"


def test_odds_take_a_given_pool_as_rolled(terminal):
    assert terminal.json("odds", GADRIEL)["expected"] == {
        "destroyed": "6/5",
        "turned": "18/5",
        "resisted": "16/5",
    }
    # None of eight destroyed is (17/20)^8; one is the likeliest count, so it has the longest bar.
    assert "    0   27.2% " + "#" * 28 + "\n    1   38.5% " + "#" * 40 + "\n" in terminal.text(
        "odds", GADRIEL
    )


def test_odds_compare_the_rule_sets_before_any_roll(terminal):
    compared = terminal.json("odds", GADRIEL, "--compare")["compare"]
    turned = {name: report["expected"]["turned"] for name, report in compared.items()}
    assert turned == {"save": "48143/11520", "potency": "10", "bx": "91/48"}


def test_a_comparison_says_why_a_rule_set_is_missing(terminal):
    path = terminal.file("rules = 'bx'\n[cleric]\nlevel = 1\n[[undead]]\nhit_dice = 1")
    assert "No odds for save" in terminal.text("odds", path, "--compare")


def test_odds_when_nobody_can_be_turned(terminal):
    path = terminal.file("[cleric]\nlevel = 1\ndc = 9\n[[undead]]\nhit_dice = 1\nimmune = true")
    for report in terminal.json("odds", path, "--compare")["compare"].values():
        assert set(report["expected"].values()) == {"0"}


def test_inspect(terminal):
    path = terminal.file(json.dumps(dnd5e_monster("Spirit", formula="")), "actor.json")
    assert "the GM must say" in terminal.text("inspect", path)
    for text in ("[]", "{}", '{"system": {}}', "{", "[" * 100_000):
        assert "cannot be read as an actor export" in terminal.refusal(
            "inspect", terminal.file(text, "actor.json")
        )


def test_power_check(terminal):
    report = terminal.json("power-check", "--power", 4, "--against", "4+1", "--roll", 7)
    assert (report["outcome"], report["chance"]) == ("success", "7/12")
    assert "outmatched" in terminal.text("power-check", "--power", 2, "--against", 4, "--steps", -1)
    assert "from 2 to 12" in terminal.refusal("power-check", "--power", 4, "--against", 4, "--roll", 13)
    assert "--against: use hit dice" in terminal.refusal("power-check", "--power", 4, "--against", "ogre")


def test_potency_roll(terminal):
    roll = ("potency-roll", "--characteristic", 2, "--against", 1, "--against", -1, "--dice", 5, 6)
    report = terminal.json(*roll)
    assert (report["tier"], report["potency"], report["affected"]) == (2, 1, [False, True])
    assert "tier 1, potency 0" in terminal.text(*roll, "--banes", 1, "--highest", 3, "--weaker")
    assert "--highest" in terminal.refusal(*roll, "--highest", 1)


@pytest.mark.parametrize("given", [".", "Data", "Data/modules"])
def test_install_replaces_an_earlier_copy_and_nothing_else(terminal, given):
    modules = terminal.folder / "Data/modules"
    (modules / "other").mkdir(parents=True)
    terminal.text("install", terminal.folder / given)
    (modules / "turn-undead/stale.mjs").touch()
    terminal.text("install", terminal.folder / given)
    assert sorted(path.name for path in modules.iterdir()) == ["other", "turn-undead"]
    assert (modules / "turn-undead/scripts/main.mjs").exists()
    assert not (modules / "turn-undead/stale.mjs").exists()

    (modules / "turn-undead/module.json").write_text('{"id": "another"}')
    assert "not a copy of this module" in terminal.refusal("install", terminal.folder / given)
    assert (modules / "turn-undead/module.json").read_text() == '{"id": "another"}'


def test_install_needs_a_foundry_folder(terminal):
    assert "no Data/modules folder" in terminal.refusal("install", terminal.folder)
    assert list(terminal.folder.iterdir()) == []


def test_zip_replaces_an_earlier_copy_and_nothing_else(terminal):
    path = terminal.folder / "module.zip"
    for _ in range(2):
        terminal.text("zip", path)
    assert "download" not in json.loads(zipfile.Path(path, "module.json").read_bytes())

    with zipfile.ZipFile(path, "w") as other:
        other.writestr("notes.txt", "mine")
    for precious in (path, terminal.file("mine", "notes.zip")):
        before = precious.read_bytes()
        assert "not a copy of this module" in terminal.refusal("zip", precious)
        assert precious.read_bytes() == before
