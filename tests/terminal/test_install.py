import json
import os
import shutil
import zipfile
from pathlib import Path

import platformdirs
import pytest

from turn_undead import module_files


@pytest.fixture(autouse=True)
def light_module(monkeypatch):
    monkeypatch.setattr(module_files, "runtime", lambda: None)


@pytest.fixture
def modules(terminal):
    (terminal.folder / "Data/modules/other").mkdir(parents=True)
    return terminal.folder / "Data/modules"


@pytest.mark.parametrize("given", [".", "Data", "Data/modules"])
def test_install_twice(terminal, modules, given):
    for _ in range(2):
        assert "This is the light module" in terminal.text("install", terminal.folder / given)
    assert sorted(path.name for path in modules.iterdir()) == ["other", "turn-undead"]
    assert (modules / "turn-undead/scripts/main.mjs").exists()
    assert not list(modules.glob("turn-undead/replaced*"))


def test_install_loses_nothing_that_was_added_or_edited(terminal, modules):
    terminal.text("install", terminal.folder)
    ours = modules / "turn-undead"
    (ours / ".git/refs").mkdir(parents=True)
    for name in ("lang/pl.json", ".git/HEAD", "lang/en.json"):
        (ours / name).write_text("mine")
    assert "are kept in" in terminal.text("install", terminal.folder)
    assert {
        (ours / name).read_text()
        for name in ("lang/pl.json", ".git/HEAD", "replaced-1/lang/en.json")
    } == {"mine"}
    assert (ours / ".git/refs").is_dir()
    assert (ours / "lang/en.json").read_bytes() == (
        module_files.FOLDER / "lang/en.json"
    ).read_bytes()


@pytest.mark.parametrize(
    "manifest", ['{"id": "another"}', '{"id": "turn-undead", "authors": []}', "["]
)
def test_install_leaves_another_authors_module_alone(terminal, modules, manifest):
    (modules / "turn-undead").mkdir()
    (modules / "turn-undead/module.json").write_text(manifest)
    assert "not a copy of this module" in terminal.refusal("install", terminal.folder)
    assert (modules / "turn-undead/module.json").read_text() == manifest


def test_install_follows_a_moved_user_data_path(terminal, modules):
    (terminal.folder / "usual/Config").mkdir(parents=True)
    terminal.file(json.dumps({"dataPath": str(terminal.folder)}), "usual/Config/options.json")
    terminal.text("install", terminal.folder / "usual")
    assert (modules / "turn-undead/module.json").exists()


def test_install_needs_a_foundry_folder(terminal):
    assert "no Data/modules folder" in terminal.refusal("install", terminal.folder)
    assert list(terminal.folder.iterdir()) == []


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
@pytest.mark.parametrize("command", ["install", "zip"])
def test_a_link_loop_or_an_unknown_home_gets_a_message(terminal, command):
    (terminal.folder / "loop").symlink_to("loop")
    for path in (terminal.folder / "loop/x", "~nosuchuser/x"):
        assert terminal.refusal(command, path).startswith("turn-undead: ")


def test_zip_replaces_an_earlier_copy_and_nothing_else(terminal):
    path = terminal.folder / "module.zip"
    for _ in range(2):
        terminal.text("zip", path)
    assert "download" not in json.loads(zipfile.Path(path, "module.json").read_bytes())
    assert {entry.external_attr >> 16 & 0o777 for entry in zipfile.ZipFile(path).infolist()} == {
        0o644
    }

    with zipfile.ZipFile(path, "w") as other:
        other.writestr("notes.txt", "mine")
    for precious in (path, terminal.file("mine", "notes.zip")):
        before = precious.read_bytes()
        assert "not a copy of this module" in terminal.refusal("zip", precious)
        assert precious.read_bytes() == before


def test_a_zip_that_fails_leaves_the_earlier_one(terminal, monkeypatch):
    path = terminal.folder / "module.zip"
    terminal.text("zip", path)
    before, write = path.read_bytes(), Path.write_bytes

    def fill_the_disk(path, data):
        write(path, data[:10])
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    assert "No space left" in terminal.refusal("zip", path)
    assert (path.read_bytes(), list(terminal.folder.iterdir())) == (before, [path])


def test_install_accepts_an_empty_folder_in_its_place(terminal, modules):
    (modules / "turn-undead").mkdir()
    assert "kept in" not in terminal.text("install", terminal.folder)
    assert (modules / "turn-undead/NOTICE.md").exists()


def test_an_added_translation_is_kept_and_never_reported_as_edited(terminal, modules):
    terminal.text("install", terminal.folder)
    ours = modules / "turn-undead"
    manifest = json.loads((ours / "module.json").read_bytes())
    manifest["languages"].append({"lang": "pl", "name": "Polski", "path": "lang/pl.json"})
    (ours / "module.json").write_text(json.dumps(manifest))
    (ours / "lang/pl.json").write_text("{}")
    for _ in range(2):
        assert "kept in" not in terminal.text("install", terminal.folder)
        assert json.loads((ours / "module.json").read_bytes()) == manifest


def test_the_light_module_never_replaces_one_with_python_built_in(terminal, modules):
    terminal.text("install", terminal.folder)
    (modules / "turn-undead/runtime").mkdir()
    assert "has Python built in" in terminal.refusal("install", terminal.folder)


def test_the_light_zip_never_replaces_one_with_python_built_in(terminal):
    path = terminal.folder / "module.zip"
    terminal.text("zip", path)
    with zipfile.ZipFile(path, "a") as built_in:
        built_in.writestr("runtime/pyodide.mjs", "")
    before = path.read_bytes()
    assert "has Python built in" in terminal.refusal("zip", path)
    assert path.read_bytes() == before


@pytest.fixture
def checkout(terminal, monkeypatch):
    """A copy of the module's sources, to edit."""
    folder = shutil.copytree(module_files.FOLDER, terminal.folder / "sources")
    monkeypatch.setattr(module_files, "FOLDER", folder)
    return folder


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{\n"a": "b"\n"c": "d"}', "is not valid JSON: Expecting ',' delimiter: line 3"),
        ('{"a": "Zurück"}'.encode("cp1252"), "must be saved as UTF-8"),
        ("{}".encode("utf-16"), "must be saved as UTF-8"),
    ],
)
def test_a_broken_translation_is_refused(terminal, modules, checkout, content, cause):
    (checkout / "lang/de.json").write_bytes(content)
    assert f"de.json {cause}" in terminal.refusal("install", terminal.folder)
    assert f"de.json {cause}" in terminal.refusal("zip", modules / "module.zip")
    assert [path.name for path in modules.iterdir()] == ["other"]


def test_the_notice_beside_the_module_comes_before_the_checkouts(terminal, modules, checkout):
    (checkout / "NOTICE.md").write_text("from the wheel")
    terminal.text("install", terminal.folder)
    assert (modules / "turn-undead/NOTICE.md").read_text() == "from the wheel"


def test_a_translation_saved_by_notepad_is_accepted(terminal, modules, checkout):
    (checkout / "lang/de.json").write_text("{}", encoding="utf-8-sig")
    assert "Installed in" in terminal.text("install", terminal.folder)


def test_a_translation_added_to_the_installed_copy_is_checked_too(terminal, modules):
    terminal.text("install", terminal.folder)
    ours = modules / "turn-undead"
    manifest = json.loads((ours / "module.json").read_bytes())
    manifest["languages"].append({"lang": "pl", "name": "Polski", "path": "lang/pl.json"})
    (ours / "module.json").write_text(json.dumps(manifest))
    assert "pl.json is named in module.json" in terminal.refusal("install", terminal.folder)
    (ours / "lang/pl.json").write_text("{,}")
    assert "pl.json is not valid JSON" in terminal.refusal("install", terminal.folder)


def test_a_language_file_that_is_no_longer_shipped_leaves_the_manifest(terminal, modules, checkout):
    terminal.text("install", terminal.folder)
    manifest = json.loads((checkout / "module.json").read_bytes())
    (checkout / manifest["languages"].pop()["path"]).unlink()
    (checkout / "module.json").write_text(json.dumps(manifest))
    terminal.text("install", terminal.folder)
    installed = json.loads((modules / "turn-undead/module.json").read_bytes())
    assert installed["languages"] == manifest["languages"]


def test_each_command_says_where_the_module_went_and_what_to_do_next(terminal, modules):
    assert "enable Turn Undead" in terminal.text("install", terminal.folder).splitlines()[-1]
    wrote, which, then = terminal.text("zip", modules / "a.zip").splitlines()
    assert (wrote, "light module" in which) == (f"Wrote {modules / 'a.zip'}", True)
    assert then.startswith("Unpack it")


@pytest.fixture
def built(terminal, monkeypatch):
    """A Python that has been built in."""
    (terminal.folder / "runtime").mkdir()
    terminal.file("python", "runtime/pyodide.mjs")
    monkeypatch.setattr(module_files, "runtime", lambda: terminal.folder / "runtime")


def test_a_module_with_python_built_in_says_so_and_replaces_its_like(terminal, modules, built):
    for _ in range(2):
        assert "It has Python built in" in terminal.text("install", terminal.folder)
    assert (modules / "turn-undead/runtime/pyodide.mjs").read_text() == "python"
    manifest = json.loads((modules / "turn-undead/module.json").read_bytes())
    assert manifest["flags"]["turn-undead"]["builtIn"] is True


def test_python_is_built_in_only_if_it_was_made_from_these_sources(tmp_path, monkeypatch):
    monkeypatch.undo()
    monkeypatch.setattr(module_files, "FINGERPRINT", tmp_path / "runtime.sha256")
    assert module_files.runtime() is None
    module_files.FINGERPRINT.write_text("of other sources")
    assert module_files.runtime() is None
    module_files.FINGERPRINT.write_text(module_files.fingerprint())
    assert module_files.runtime() == module_files.RUNTIME


@pytest.fixture
def usual(terminal, monkeypatch):
    """Foundry's usual folder, which has modules of its own."""

    def user_data_path(name, appauthor):
        return terminal.folder / (name if appauthor is False else "author")

    monkeypatch.setattr(platformdirs, "user_data_path", user_data_path)
    monkeypatch.setattr(Path, "expanduser", lambda path: terminal.folder / path.name)
    for name in ("Config", "Data/modules"):
        (terminal.folder / "FoundryVTT" / name).mkdir(parents=True)
    return terminal.folder / "FoundryVTT"


@pytest.mark.parametrize(
    ("is_moved", "is_named", "stays"),
    [(True, False, False), (True, True, True), (False, False, True)],
)
def test_a_folder_that_was_moved_from_counts_only_if_it_is_named(
    terminal, modules, usual, is_moved, is_named, stays
):
    options = {"dataPath": str(terminal.folder) if is_moved else 7}
    (usual / "Config/options.json").write_text(json.dumps(options))
    terminal.text("install", *[usual] * is_named)
    installed = [(each / "turn-undead").exists() for each in (usual / "Data/modules", modules)]
    assert installed == [stays, not stays]


def test_a_refusal_names_the_folder_that_was_looked_in(terminal, usual):
    (usual / "Data/modules").rmdir()
    assert f"{usual} has no Data/modules" in terminal.refusal("install")
    assert "elsewhere has no Data/modules" in terminal.refusal("install", "elsewhere")


def test_an_install_that_fails_leaves_the_earlier_copy(terminal, modules, monkeypatch):
    terminal.text("install", terminal.folder)
    rename = Path.rename

    def refuse_the_new(path, target):
        if path.name == "new":
            raise OSError("in use")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", refuse_the_new)
    assert f"install into {terminal.folder}: in use" in terminal.refusal("install", terminal.folder)
    assert (modules / "turn-undead/scripts/main.mjs").exists()


def test_an_update_sets_aside_only_what_was_edited_and_each_time_apart(terminal, modules, checkout):
    ours = modules / "turn-undead"
    terminal.text("install", terminal.folder)
    for name in ("main.mjs", "generated.mjs"):
        (checkout / "scripts" / name).write_text("newer")
    (ours / "scripts/generated.mjs").write_text("newer")
    assert "kept in" not in terminal.text("install", terminal.folder)
    for number in (1, 2):
        (ours / "scripts/main.mjs").write_text(f"edit {number}")
        assert f"kept in {ours / f'replaced-{number}'}" in terminal.text("install", terminal.folder)
    kept = [(ours / f"replaced-{number}/scripts/main.mjs").read_text() for number in (1, 2)]
    assert (kept, (ours / "scripts/main.mjs").read_text()) == (["edit 1", "edit 2"], "newer")


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
def test_links_are_kept_as_links_and_never_followed(terminal, modules):
    ours = modules / "turn-undead"
    terminal.text("install", terminal.folder)
    (ours / "mine").mkdir()
    (ours / "NOTICE.md").rename(terminal.folder / "NOTICE.md")
    (ours / "NOTICE.md").symlink_to(terminal.folder / "NOTICE.md")
    for name in ("mine/link", "link"):
        (ours / name).symlink_to(modules / "other")
    terminal.text("install", terminal.folder)
    assert all((ours / name).is_symlink() for name in ("mine/link", "link", "replaced-1/NOTICE.md"))
    ours.symlink_to(ours.rename(terminal.folder / "moved"))
    assert "is a link" in terminal.refusal("install", terminal.folder)


@pytest.mark.parametrize(
    ("id", "flag", "is_ours"),
    [("turn-undead", "ruleSets", True), ("turn-undead", "x", False), ("x", "protocol", False)],
)
def test_an_older_copy_is_known_by_its_id_and_its_flags(terminal, modules, id, flag, is_ours):
    (modules / "turn-undead").mkdir()
    manifest = {"id": id, "flags": {"turn-undead": {flag: 1}}}
    terminal.file(json.dumps(manifest), "Data/modules/turn-undead/module.json")
    said = (terminal.text if is_ours else terminal.refusal)("install", terminal.folder)
    assert ("Installed in" if is_ours else "not a copy") in said
