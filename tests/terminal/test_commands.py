import io
import json
import re
import subprocess
import sys

import pytest

from standin import actors
from standin.actors import dnd5e_monster, shadowdark_monster
from standin.world import merge
from tests import clerics
from tests.shared import ROOT
from turn_undead.english import english
from turn_undead.terminal import cli, files, output
from turn_undead.terminal.errors import BadInput, printable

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
    # In 5e each ghoul fails on 1 to 12.
    assert (
        turned.items()
        >= {"save": "48143/11520", "potency": "10", "bx": "91/48", "5e-2014": "6"}.items()
    )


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
    assert "9 or more" in terminal.text("power-check", "--power", 3, "--against", "4W8")
    assert "any roll" in terminal.text("power-check", "--power", 5, "--against", 4)
    assert "outmatched" in terminal.text("power-check", "--power", 2, "--against", 4, "--steps", -1)
    assert "from 2 to 12" in terminal.refusal(
        "power-check", "--power", 4, "--against", 4, "--roll", 13
    )
    assert "--against: use hit dice" in terminal.refusal(
        "power-check", "--power", 4, "--against", "ogre"
    )


def test_potency_roll(terminal):
    roll = ("potency-roll", "--characteristic", 2, "--against", 1, "--against", -1, "--dice", 5, 6)
    report = terminal.json(*roll)
    assert (report["tier"], report["potency"], report["affected"]) == (2, 1, [False, True])
    assert "tier 1, potency 0" in terminal.text(*roll, "--banes", 1, "--highest", 3, "--weaker")
    assert "--highest" in terminal.refusal(*roll, "--highest", 1)


def test_inspect_takes_several_files_and_says_when_it_does_not_know_the_system(terminal):
    exports = [shadowdark_monster(), dnd5e_monster() | {"_stats": {"systemId": "pf2e"}}]
    paths = [terminal.file(json.dumps(each), f"{n}.json") for n, each in enumerate(exports)]
    assert [(each["system"], each["hit_dice"]) for each in terminal.json("inspect", *paths)] == [
        ("shadowdark", 2),
        (None, None),
    ]
    assert "a game system that we do not know (pf2e)" in terminal.text("inspect", *paths)


def test_a_reader_that_stops_early_gets_no_traceback(terminal):
    path = terminal.file("[cleric]\nlevel = 9\ndc = 9\n[[undead]]\nhit_dice = 1\ncount = 2000")
    command = [sys.executable, "-m", "turn_undead", "odds", path, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


POWER = "power-check --power 1 --against 1"
POTENCY = "potency-roll --characteristic 0 --against 0"
FLEE = "flee scene.json --cleric Odo --speed 1"


def is_accepted(line):
    try:
        cli.parser().parse_args(line.split())
    except SystemExit:
        return False
    return True


@pytest.mark.parametrize(
    ("line", "lowest", "highest"),
    [
        ("serve --port", 0, 65535),
        (f"{POWER} --steps", -100, 100),
        (f"{POWER} --roll", 2, 12),
        (f"{POTENCY} --highest", -5, 5),
        (f"{POTENCY} --edges", 0, 100),
        (f"{POTENCY} --dice 1", 1, 10),
        (f"{FLEE} --speed", 0, 1000),
    ],
)
def test_an_option_takes_numbers_within_its_limits(line, lowest, highest, capsys):
    tried = (lowest - 1, lowest, highest, highest + 1, "many")
    assert [each for each in tried if is_accepted(f"{line} {each}")] == [lowest, highest]
    is_a_distance = line.startswith("flee")
    assert is_accepted(f"{line} 2.5") == is_a_distance
    allowed = f"use a {'' if is_a_distance else 'whole '}number from {lowest} to {highest}"
    assert allowed in capsys.readouterr().err


@pytest.mark.parametrize("line", [POWER, POTENCY, FLEE])
def test_each_option_that_the_manual_does_not_bracket_is_required(line):
    words = line.split()
    options = [place for place, word in enumerate(words) if word.startswith("--")]
    assert is_accepted(line)
    assert not any(is_accepted(" ".join(words[:at] + words[at + 2 :])) for at in options)
    assert not is_accepted("")


def test_reports_take_json_and_those_that_roll_take_a_seed():
    rolling = ["resolve a", POWER, POTENCY]
    reporting = [*rolling, "odds a", "inspect a", FLEE]
    lines = [*reporting, "serve", "install", "zip"]
    assert [line for line in lines if is_accepted(f"{line} --json")] == reporting
    assert [line for line in lines if is_accepted(f"{line} --seed 1")] == rolling


def test_circumstances_count_for_nothing_unless_they_are_given():
    power, potency = (cli.parser().parse_args(line.split()) for line in (POWER, POTENCY))
    assert (power.steps, potency.edges, potency.banes) == (0, 0, 0)


def test_the_version_is_the_modules(capsys):
    assert not is_accepted("--version")
    manifest = json.loads((ROOT / "foundry-module/module.json").read_bytes())
    assert capsys.readouterr().out == manifest["version"] + "\n"


@pytest.mark.parametrize(("error", "status"), [(KeyboardInterrupt, 130), (BrokenPipeError, 1)])
def test_an_interrupted_command_has_the_usual_status(error, status, monkeypatch, tmp_path):
    def interrupted(options):
        print("half a line")
        raise error

    monkeypatch.setattr(cli, "run", interrupted)
    with (tmp_path / "out").open("w") as out, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", out)
        with pytest.raises(SystemExit) as stopped:
            cli.main(["zip"])
    # What is left to print must not go to a reader that has gone.
    is_printed = bool((tmp_path / "out").read_text())
    assert (stopped.value.code, is_printed) == (status, error is KeyboardInterrupt)


def test_a_letter_that_the_terminal_lacks_is_replaced_and_all_is_flushed(monkeypatch):
    monkeypatch.setattr(cli, "run", lambda options: print("Zoë"))
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    cli.main(["zip"])
    assert sys.stdout.buffer.getvalue().strip() == b"Zo?"


def test_no_control_or_reordering_character_is_printed():
    unsafe = "\x1b\n\ud800\u202a\u202e\u2066\u2069"
    safe = "é\u2029\u202f\u2065\u206a"
    assert printable(unsafe + safe) == "\ufffd" * len(unsafe) + safe


def test_json_is_indented_and_ends_its_line(capsys):
    output.print_json({"a": 1})
    assert capsys.readouterr().out == '{\n  "a": 1\n}\n'


def test_a_table_has_its_columns_in_line_and_is_never_wrapped_in_a_pipe(capsys):
    output.print_table(["Name", "HD", "Save"], [["Ghoul 1", 2, 4], ["Ghoul 10", 2, None]])
    lines = [line.rstrip() for line in capsys.readouterr().out.splitlines() if line.strip(" ─")]
    assert lines == [" Name      HD  Save", " Ghoul 1   2   4", " Ghoul 10  2"]
    output.print_table(["Note"], [["word " * 70]])
    assert "word " * 70 in capsys.readouterr().out


def test_progress_is_not_shown_in_a_pipe(capsys):
    assert list(output.with_progress([1, 2], "Counting")) == [1, 2]
    assert tuple(capsys.readouterr()) == ("", "")


@pytest.mark.parametrize(
    ("text", "said"),
    [([], ""), (["a"], "a"), (["a", 2.0], "a and 2"), (["a", "b", 0.5], "a, b, and 0.5")],
)
def test_lists_in_english(text, said):
    assert english(text) == said


@pytest.mark.parametrize(
    ("read", "mebibytes"),
    [(files.read_scene, 32), (files.read_toml, 2), (files.read_chart_file, 1)],
)
def test_a_file_may_reach_its_limit_and_no_more(terminal, read, mebibytes):
    with pytest.raises(BadInput, match="not UTF-8"):
        read(terminal.file(b"\xff" * mebibytes * 2**20))
    with pytest.raises(BadInput, match=f"larger than the limit of {mebibytes} MiB"):
        read(terminal.file(b"\xff" * (mebibytes * 2**20 + 1)))
    (terminal.folder / "encounter.toml").unlink()
    with pytest.raises(BadInput, match="No such file"):
        read(terminal.folder / "encounter.toml")


def test_an_export_may_have_two_million_values(terminal):
    assert len(files.read_scene(terminal.file(f'"{"," * 2_000_000}"'))) == 2_000_000
    with pytest.raises(BadInput, match="2,000,000 values"):
        files.read_scene(terminal.file(f'"{"," * 2_000_001}"'))


def inspected(terminal, actor):
    """The JSON, the table's rows by fact, and the lines before and after the table."""
    path = terminal.file(json.dumps(actor), "actor.json")
    name, _, _, _, *lines = terminal.text("inspect", path).splitlines()
    end = [line.strip() for line in lines].index("")
    cells = [re.split("  +", line.strip()) for line in lines[:end]]
    rows = {fact: rest for fact, *rest in cells}
    return terminal.json("inspect", path), rows, [name, *lines[end + 1 :]]


def test_inspect_shows_each_fact_of_a_monster_and_where_it_was_read(terminal):
    wraith = dnd5e_monster("Wraith", "9d8", wisdom=14, hp=67, cr=0.5)
    wraith["system"]["attributes"]["movement"] = {"fly": 60}
    wraith["items"] = [
        actors.item("feat", "Turn Resistance +2"),
        actors.feature("Crown", "While crowned, it is immune to effects that turn undead."),
    ]
    report, rows, lines = inspected(terminal, wraith)
    assert {fact: value for fact, (value, *_) in rows.items()} == {
        "undead": "yes",
        "hit dice": "9",
        "save modifier": "+2",
        "traits": "turn resistance",
        "challenge": "1/2",
        "hit points": "67",
        "speed": "60 feet",
        "turn resistance": "2",
        "incorporeal": "yes",
        "level": "not a cleric",
    }
    assert (rows["challenge"][1], rows["incorporeal"][1]) == ("system.details.cr", "its features")
    assert (report["powers"], report["starred"], report["cleric"]) == ([], False, None)
    assert (lines[0], lines[1:], '"Crown"' in lines[1]) == ("Wraith", report["notes"], True)


@pytest.mark.parametrize(
    ("alignment", "powers", "shown"),
    [
        ("LG", ["turn"], "turn"),
        ("CE", ["rebuke", "dispel", "bolster"], "rebuke, dispel, bolster"),
        ("N", None, "the GM must say"),
    ],
)
def test_inspect_shows_a_clerics_level_and_powers_and_what_is_not_applied(
    terminal, alignment, powers, shown
):
    cleric = clerics.cleric(clerics.IMPROVED, clerics.EARTH, alignment=alignment)
    report, rows, lines = inspected(terminal, cleric)
    assert (report["powers"], report["cleric"]["level"]) == (powers, 8)
    facts = ("powers", "level", "undead", "traits", "holy symbol")
    assert [rows[fact][0] for fact in facts] == [shown, "8", "no", "none", "yes"]
    notes = [line for line in lines if "Earth Domain" in line]
    assert notes == ["Not applied: Earth Domain, which speaks of turning."]


def test_inspect_names_no_system_where_the_export_does_not(terminal):
    nameless = {"name": "Odo", "system": {}, "items": []}
    assert inspected(terminal, nameless)[2][1].endswith("we do not know: no number was read.")
    unreadable = merge(dnd5e_monster(), {"system.bonuses.abilities.save": "@luck"})
    assert inspected(terminal, unreadable)[1]["save modifier"][0] == "the GM must say"
