"""`turn-undead install` and `turn-undead zip`"""

import hashlib
import io
import json
import shutil
import tempfile
import zipfile
from argparse import Namespace
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import platformdirs

from turn_undead import module_files
from turn_undead.module_files import MODULE_ID, SHIPPED
from turn_undead.terminal.errors import BadInput
from turn_undead.terminal.output import print_lines

BUILD_IT = "To build Python in, install Node.js and run this from a checkout, with python3 run.py."


def install(options: Namespace) -> None:
    try:
        target = _modules_folder(options.folder) / MODULE_ID
        _check_that_it_may_be_replaced(target)
        _check_translations(module_files.FOLDER, module_files.manifest()["languages"])
        _check_translations(target, _added_languages(target))
        set_aside = _replace(target)
    except (OSError, RuntimeError) as error:
        folder = options.folder or "the Foundry data folder"
        raise BadInput(f"cannot install into {folder}: {error}") from None
    print_lines(f"Installed in {target}", _which_module())
    if set_aside:
        print_lines(f"Files of the earlier copy that may have been edited are kept in {set_aside}")
    print_lines("Restart Foundry, then enable Turn Undead under Manage Modules.")


def _check_that_it_may_be_replaced(target: Path) -> None:
    is_empty = target.is_dir() and not any(target.iterdir())
    if target.is_symlink() or (target.exists() and not is_empty and not _is_ours(target)):
        raise BadInput(f"{target} is a link, or is not a copy of this module. Move it away first.")
    _check_that_python_is_kept(target, target)


def _check_that_python_is_kept(copy: Path | zipfile.Path, name: Path) -> None:
    if (copy / "runtime").exists() and not module_files.runtime():
        raise BadInput(f"{name} has Python built in, which the light module would lose. {BUILD_IT}")


def _check_translations(folder: Path, languages: list[dict[str, Any]]) -> None:
    if problems := module_files.broken_translations(folder, languages):
        raise BadInput(*problems, "Nothing was changed.")


def write_zip(options: Namespace) -> None:
    try:
        path = options.file.expanduser().resolve()
        if path.exists():
            if not (zipfile.is_zipfile(path) and _is_ours(zipfile.Path(path))):
                raise BadInput(
                    f"{options.file} exists and is not a copy of this module. Choose another name."
                )
            _check_that_python_is_kept(zipfile.Path(path), options.file)
        _check_translations(module_files.FOLDER, module_files.manifest()["languages"])
        module_files.write_whole(path, module_files.archive())
    except (OSError, RuntimeError) as error:
        raise BadInput(f"cannot write {options.file}: {error}") from None
    print_lines(f"Wrote {options.file}", _which_module())
    print_lines("Unpack it into Data/modules/turn-undead on the host, and restart Foundry.")


def _which_module() -> str:
    if module_files.runtime():
        return "It has Python built in, so enabling it is all that is left to do."
    return f"This is the light module, which needs the sidecar (docs/sidecar.md). {BUILD_IT}"


def _modules_folder(given: Path | None) -> Path:
    """Find the modules of `given`: a user data folder, its `Data`, or its `Data/modules`."""
    usual = [
        platformdirs.user_data_path("FoundryVTT", appauthor=False),
        Path("~/FoundryVTT"),
        Path("/local/FoundryVTT"),
    ]
    for folder in (each.expanduser().resolve() for each in ([given] if given else usual)):
        own = [folder / "Data" / "modules", folder / "modules", folder]
        moved = _moved_to(folder)
        # Moving the User Data Path leaves old folders behind, which count only if they are named.
        candidates = [*own, *moved] if given else (moved or own)
        for candidate in candidates:
            if candidate.name == "modules" and candidate.is_dir():
                return candidate
    raise BadInput(
        f"{given or usual[0]} has no Data/modules folder. "
        "Give the User Data Path from Foundry's setup."
    )


def _moved_to(folder: Path) -> list[Path]:
    data_path = _json_in(folder / "Config" / "options.json").get("dataPath")
    return [Path(data_path, "Data", "modules")] if data_path and isinstance(data_path, str) else []


def _replace(target: Path) -> Path | None:
    """Put a new copy at `target`. Gives the folder in which any edited files were kept."""
    # The new copy is made whole beside the old, so that a full disk cannot leave half a module.
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        new = Path(scratch, "new")
        old = Path(scratch, "old")
        zipfile.ZipFile(io.BytesIO(module_files.archive())).extractall(new)
        if not target.exists():
            new.rename(target)
            return None
        set_aside = _carry_over(target, new)
        target.rename(old)
        try:
            new.rename(target)
        except BaseException:
            old.rename(target)
            raise
    return set_aside and target / set_aside


def _carry_over(old: Path, new: Path) -> Path | None:
    """Copy whatever we did not put there. What would overwrite a new file is set aside."""
    aside = next(Path(f"replaced-{n}") for n in count(1) if not (old / f"replaced-{n}").exists())
    for path in _added_or_edited(old, old, new):
        name = path.relative_to(old)
        destination = new / aside / name if (new / name).exists() else new / name
        destination.parent.mkdir(parents=True, exist_ok=True)
        if _is_a_folder(path):
            shutil.copytree(path, destination, symlinks=True)
        else:
            shutil.copy2(path, destination, follow_symlinks=False)
    _keep_languages(old, new)
    return aside if (new / aside).exists() else None


def _added_or_edited(folder: Path, old: Path, new: Path) -> list[Path]:
    found = []
    for path in folder.iterdir():
        name = path.relative_to(old)
        if _is_a_folder(path) and (new / name).is_dir():
            found += _added_or_edited(path, old, new)
        elif path.is_symlink() or not path.is_file() or not _is_untouched(name, old, new):
            found.append(path)
    return found


def _is_a_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _is_untouched(name: Path, old: Path, new: Path) -> bool:
    shipped = _json_in(old / SHIPPED)
    content = (old / name).read_bytes()
    if name == Path("module.json"):
        # Naming an added translation is no edit, since it is named in the new manifest as well.
        manifest = _json_in(old / name)
        manifest["languages"] = [
            each for each in _languages(manifest) if each.get("path") in shipped
        ]
        content = json.dumps(manifest, indent=2).encode()
    is_as_shipped = shipped.get(name.as_posix()) == hashlib.sha256(content).hexdigest()
    is_as_new = (new / name).is_file() and (new / name).read_bytes() == content
    return is_as_shipped or is_as_new or name.name == SHIPPED


def _languages(manifest: dict[str, Any]) -> list[dict[str, Any]]:
    return [each for each in manifest.get("languages", []) if isinstance(each, dict)]


def _added_languages(copy: Path) -> list[dict[str, Any]]:
    """The entries in an installed copy's manifest that someone else put there."""
    ours = {each["path"] for each in module_files.manifest()["languages"]}
    shipped = _json_in(copy / SHIPPED)
    named = _languages(_json_in(copy / "module.json"))
    return [each for each in named if each.get("path") not in (*ours, *shipped)]


def _keep_languages(old: Path, new: Path) -> None:
    """A translation that someone added is of no use unless the manifest goes on naming it."""
    if added := _added_languages(old):
        manifest = _json_in(new / "module.json")
        manifest["languages"] += added
        (new / "module.json").write_text(json.dumps(manifest, indent=2), encoding="utf-8")


def _is_ours(folder: Path | zipfile.Path) -> bool:
    """Another author's module could have the same id, but not our flags as well."""
    manifest = _json_in(folder / "module.json")
    with suppress(KeyError, TypeError):
        flags = manifest["flags"][MODULE_ID]
        return manifest["id"] == MODULE_ID and ("protocol" in flags or "ruleSets" in flags)
    return False


def _json_in(path: Path | zipfile.Path) -> dict[str, Any]:
    """The object in a JSON file, or an empty one if the file is missing or holds none."""
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError, KeyError):
        return {}
    return data if isinstance(data, dict) else {}
