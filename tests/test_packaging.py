"""Installing into a clean environment outside the checkout, as users do."""

import io
import json
import os
import shutil
import subprocess
import sys
import urllib.request
import venv
import zipfile

import pytest

from tests.shared import ROOT
from tests.sidecars import RealSidecar

MODULE = ROOT / "foundry-module"


def output(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def repository_of_the_working_tree(folder):
    """With what has not been committed yet, and without what is ignored."""
    unwanted = shutil.ignore_patterns(
        ".git", *(line.strip("/") for line in (ROOT / ".gitignore").read_text().split())
    )
    shutil.copytree(ROOT, folder, ignore=unwanted)
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for command in (
        ["init"],
        ["add", "."],
        [*identity, "commit", "--no-gpg-sign", "--message=Everything"],
    ):
        output("git", *command, cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_the_whole_module_and_resolves(source, tmp_path):
    if source == "wheel":
        output(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT, cwd=tmp_path)
        [requirement] = tmp_path.glob("*.whl")
    else:
        requirement = f"git+{repository_of_the_working_tree(tmp_path / 'copy').as_uri()}"
    venv.create(tmp_path / "env", with_pip=True)
    programs = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    output(
        programs / "pip",
        "install",
        "--constraint",
        ROOT / "requirements.lock",
        requirement,
        cwd=tmp_path,
    )

    command = programs / "turn-undead"
    assert (
        json.loads(
            output(command, "resolve", ROOT / "examples/gadriel.toml", "--json", cwd=tmp_path)
        )["unspent"]
        == 1
    )
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with RealSidecar(command=[command], cwd=tmp_path) as sidecar:
        manifest = json.load(direct.open(f"http://127.0.0.1:{sidecar.port}/module.json"))
        archive = zipfile.ZipFile(io.BytesIO(direct.open(manifest["download"]).read()))
    shipped = {
        path.relative_to(MODULE).as_posix() for path in MODULE.rglob("*.*") if path.suffix != ".ts"
    }
    assert set(archive.namelist()) == shipped | {"shipped.json", "NOTICE.md"}
    assert manifest["flags"]["turn-undead"]["builtIn"] is False
    assert f"Version: {manifest['version']}\n" in output(
        programs / "pip", "show", "turn-undead", cwd=tmp_path
    )
