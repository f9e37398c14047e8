"""The manual's examples run, and it stays in step with the product."""

import json
import re
import shlex

import pytest

from tests.shared import ROOT
from tests.texts import TEXTS
from turn_undead.terminal.cli import main

PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}


def blocks(language):
    return [
        block
        for text in PAGES.values()
        for block in re.findall(rf"```{language}\n(.*?)```", text, re.S)
    ]


EXAMPLES = [example for block in blocks("console") for example in block.split("$ ")[1:]]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.splitlines()[0])
def test_terminal_examples_print_what_they_show(example, capsys, monkeypatch):
    command, *shown = example.splitlines()
    monkeypatch.chdir(ROOT)
    main(shlex.split(command.removeprefix("python3 run.py ")))
    printed = (line.split() for line in capsys.readouterr().out.splitlines())
    assert [line for line in shown if line.strip() != "..." and line.split() not in printed] == []


def test_the_encounter_file_example(tmp_path, capsys):
    [example] = blocks("toml")
    (tmp_path / "example.toml").write_text(example)
    main(["resolve", str(tmp_path / "example.toml"), "--json"])
    report = json.loads(capsys.readouterr().out)
    # DC 8 + 4 + 3 + 1. The wight saves 11 + 1 - 2; the pool pays 3 + 18.
    assert (report["dc"], report["unspent"], report["unused_rolls"]) == (16, 39, {})
    results = [(each["outcome"], each["save"]) for each in report["creatures"]]
    assert results == [("turned", 10), ("untargeted", None), ("resisted", 4)]


def test_each_message_in_the_troubleshooting_table_is_one_that_we_give():
    rows = re.findall(r"^\| “(.*?)” \|", PAGES[ROOT / "docs/troubleshooting.md"], re.M)
    patterns = [".*".join(re.escape(part.strip()) for part in row.split("…")) for row in rows]
    messages = [*TEXTS["Fault"].values(), *TEXTS["Refusal"].values()]
    assert [each for each in patterns if not any(re.match(each, text) for text in messages)] == []


def test_links_lead_somewhere():
    links = [
        (path, link)
        for path, text in PAGES.items()
        for link in re.findall(r'(?:\]\(|src=")([^)"#:]+)[)"#]', text)
    ]
    assert len(links) > 20
    assert [link for path, link in links if not (path.parent / link).exists()] == []


def test_every_setting_is_in_the_manual():
    page = PAGES[ROOT / "docs/settings.md"]
    assert [name for name in TEXTS["Setting"].values() if f"| {name} |" not in page] == []


def test_every_command_is_given_as_the_readme_gives_it():
    """`turn-undead` is on the path only after a `pip install`."""
    assert [
        path.name for path, text in PAGES.items() if re.search(r"(`|\$ )turn-undead [a-z]", text)
    ] == []
