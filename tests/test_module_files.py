"""What the module's files, and the line between its JavaScript and the Python, must keep true."""

import ast
import re
from typing import get_args

from tests.rules.playing import RULE_SETS
from tests.shared import ROOT
from tests.texts import TEXTS
from tools.generate import generated
from turn_undead import words
from turn_undead.foundry.protocol.requests import Settings
from turn_undead.foundry.tools.checks import PotencyForm, PowerForm
from turn_undead.rules import effects, eligibility, facts
from turn_undead.rules.catalogue import books
from turn_undead.rules.checks.power_check import PowerOutcome
from turn_undead.rules.rule_set import Bar
from turn_undead.systems import SYSTEMS
from turn_undead.systems.overrides import Overrides


def read(pattern):
    return {path: path.read_text(encoding="utf-8") for path in ROOT.glob(pattern)}


SCRIPTS = re.sub(
    r"/\*\*.*?\*/|(?<!:)// [^\n]*",
    "",
    "\n".join(read("foundry-module/scripts/**/*.mjs").values()),
    flags=re.S,
)
PYTHON = read("sidecar/**/*.py")
SOURCES = "\n".join([SCRIPTS, *PYTHON.values(), *read("foundry-module/templates/*").values()])


def knowledge_in(script):
    """Whatever only Python should know: rule sets, dice, data paths, traits, conditions, classes and monsters."""
    terms = {*RULE_SETS, *get_args(facts.Trait), *effects.HELD, "frightened"} - {"dead"}
    terms |= {path for system in SYSTEMS.values() for path in system.wanted.values.values()}
    terms |= {*words.keys("classics"), "cleric", "paladin", "undead", "ose", "basicfantasyrpg"}
    quoted = set(re.findall(r"""["'`]([\w.-]+)["'`]""", script))
    return (quoted & terms) | set(
        re.findall(r"\b\d*d(?:4|6|8|10|20)\b|\.system\.(?:attributes|abilities|details)", script)
    )


def test_the_shim_holds_no_rule():
    planted = """if (rules === "bx" && actor.system.details.type === "undead") new Roll("2d6"), get("system.hp.hd")"""
    assert knowledge_in(planted) == {"bx", ".system.details", "undead", "2d6", "system.hp.hd"}
    assert knowledge_in(SCRIPTS) == set()


def test_nothing_outside_the_rules_asks_which_rule_set_it_has():
    names = {
        *RULE_SETS,
        *(each.__name__ for rules in RULE_SETS.values() for each in type(rules).__mro__[:-3]),
    }
    questions = [
        f"{path.name}: {ast.unparse(node)}"
        for path, text in PYTHON.items()
        if "rules" not in path.relative_to(ROOT).parts
        and path != ROOT / "sidecar/turn_undead/systems/__init__.py"
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Compare | ast.MatchValue | ast.ImportFrom)
        and any(
            getattr(part, "value", getattr(part, "name", None)) in names
            for part in ast.walk(node)
            if isinstance(part, ast.Constant | ast.alias)
        )
    ]
    assert questions == []


def phrases_named_in_full():
    named = set(re.findall(rf"""["'](?:TURNUNDEAD\.)?({"|".join(TEXTS)})\.([\w-]+)["']""", SOURCES))
    makers = {
        "Fault": r"Fault\(|fail\(|silence: ",
        "Refusal": r"Refusal\(",
        "ChartProblem": r"ChartProblem\(",
        "Form": r"\bform\(",
        "Action": r"\bbutton\(",
    }
    for group, call in makers.items():
        named |= {(group, key) for key in re.findall(rf'(?:{call})\s*"(\w+)"', SOURCES)}
    return named - {("Action", "finish")}  # that button is given a label of its own


def phrases_made_from_names():
    fields = [name for form in (Overrides, PowerForm, PotencyForm) for name in form.model_fields]
    conducts = [rules.flight.conduct for rules in RULE_SETS.values()]
    families = {
        "About RuleSet": RULE_SETS.keys() - books().keys(),
        "Allowed Field": fields,
        "Column": [*words.keys("classics"), *words.keys("others")],
        "Conduct Cornered": conducts,
        "Outcome": get_args(PowerOutcome),
        "Radiant": get_args(facts.Radiant),
        "Reason": [*get_args(Bar), *get_args(get_args(eligibility.Reason)[1])],
        "Setting SettingHint": Settings.model_fields,
        "Source": re.findall(r'\b(?:Source\(|Sign\([^,()]*, )"(\w+)"', SOURCES),
        "Probe": re.findall(
            r"^  (?:async )?(\w+)(?:\(\) \{|: (?:async|removeScratch))",
            SCRIPTS.partition("const probes")[2].partition("});\n\n")[0],
            re.M,
        ),
        "Trait": set(get_args(facts.Trait)) - {"turn_immunity"},
    }
    return {
        (group, name)
        for groups, names in families.items()
        for group in groups.split()
        for name in names
    }


def test_every_phrase_has_a_text_and_every_text_is_used():
    """Where neither list reaches, the tests that play a game do: they put every phrase that they meet into words."""
    written = {
        (group, key) for group, texts in TEXTS.items() if isinstance(texts, dict) for key in texts
    }
    used = phrases_named_in_full() | phrases_made_from_names()
    assert used - written == set()

    def may_be_put_together(group, key):
        starts = re.findall(rf"\b{group}\.(\w*)\$?\{{", SOURCES) + [""] * (group == "Connection")
        ending = re.compile(
            "|".join(
                rf"\b{re.escape(key.removeprefix(each).removeprefix('no_').removesuffix('_list'))}\b"
                for each in starts
            )
        )
        return starts and ending.search(SOURCES)

    assert {each for each in written - used if not may_be_put_together(*each)} == set()


def test_the_generated_files_are_current():
    assert [
        path.name for path, text in generated().items() if path.read_text(encoding="utf-8") != text
    ] == []
