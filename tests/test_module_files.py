"""What the module's files must keep true."""

import json
import re
from typing import get_args

from turn_undead import module_files
from turn_undead.foundry.checks import PotencyForm, PowerForm
from turn_undead.rules import RULE_SETS
from turn_undead.rules.checks.power_check import PowerOutcome
from turn_undead.rules.turning import Bar
from turn_undead.systems.overrides import Overrides

SCRIPTS = "\n".join(path.read_text(encoding="utf-8") for path in module_files.FOLDER.glob("scripts/**/*.mjs"))
PYTHON = "\n".join(
    path.read_text(encoding="utf-8") for path in module_files.FOLDER.parent.glob("sidecar/**/*.py")
)
TEXTS = json.loads((module_files.FOLDER / "lang/en.json").read_bytes())["TURNUNDEAD"]


def test_the_shim_is_still_a_shim():
    code = re.sub(r"/\*\*.*?\*/|^\s*//[^\n]*", "", SCRIPTS, flags=re.S | re.M)
    assert len([line for line in code.splitlines() if line.strip()]) < 1500


def test_the_shim_names_no_rule_set_and_the_manifest_names_them_all():
    assert not re.search(r"""["'](save|potency|bx)["']|\dd(6|20)""", SCRIPTS)
    assert module_files.manifest()["flags"]["turn-undead"]["ruleSets"] == list(RULE_SETS)


def test_every_phrase_has_a_text():
    groups = "|".join(TEXTS)
    used = set(re.findall(rf'"(?:TURNUNDEAD\.)?({groups})\.(\w+)"', SCRIPTS + PYTHON))
    used |= {("Fault", key) for key in re.findall(r'Fault\("(\w+)"', SCRIPTS)}
    used |= {("Refusal", key) for key in re.findall(r'refusal\("(\w+)"', PYTHON)}
    used |= {("Reason", key) for key in get_args(Bar)} | {("Outcome", key) for key in get_args(PowerOutcome)}
    fields = [name for form in (Overrides, PowerForm, PotencyForm) for name in form.model_fields]
    used |= {(group, name) for group in ("Field", "Allowed") for name in fields}
    assert len(used) > 100
    assert [(group, key) for group, key in used if key not in TEXTS[group]] == []
