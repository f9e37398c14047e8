"""The Foundry module that ships with the sidecar: its manifest, its zip, and installing it."""

import io
import json
import tempfile
import zipfile
from pathlib import Path
from typing import Any

MODULE_ID = "turn-undead"
_PACKAGE = Path(__file__).resolve().parent
# A wheel holds the module inside the package; a checkout has it at the top.
_CHECKOUT = _PACKAGE.parents[1] / "foundry-module"
FOLDER = _PACKAGE / "foundry-module" if (_PACKAGE / "foundry-module").is_dir() else _CHECKOUT


class NotOurs(ValueError):
    """The destination holds something other than a copy of this module."""


def manifest(base_url: str | None = None) -> dict[str, Any]:
    """With `base_url`, it tells Foundry where to download the module and to look for updates."""
    fields: dict[str, Any] = json.loads((FOLDER / "module.json").read_bytes())
    if base_url:
        fields |= {"manifest": f"{base_url}/module.json", "download": f"{base_url}/module.zip"}
    return fields


def version() -> str:
    return str(manifest()["version"])


def archive(base_url: str | None = None) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zipped:
        zipped.writestr("module.json", json.dumps(manifest(base_url), indent=2))
        for path in sorted(FOLDER.glob("*/**/[!.]*")):
            if path.is_file():
                zipped.write(path, path.relative_to(FOLDER).as_posix())
    return buffer.getvalue()


def write_archive(path: Path) -> None:
    if path.exists() and not (zipfile.is_zipfile(path) and _is_ours(zipfile.Path(path))):
        raise NotOurs(f"{path} exists and is not a copy of this module. Choose another name.")
    path.write_bytes(archive())


def install(data_folder: Path) -> Path:
    """Install into Foundry's user data folder, given as itself, its `Data` or its `Data/modules`."""
    folder = data_folder.expanduser().resolve()
    candidates = (folder / "Data" / "modules", folder / "modules", folder)
    modules = next((path for path in candidates if path.name == "modules" and path.is_dir()), None)
    if modules is None:
        raise NotOurs(
            f"{data_folder} has no Data/modules folder. Give the User Data Path from Foundry's setup."
        )
    target = modules / MODULE_ID
    if target.is_symlink() or (target.exists() and not _is_ours(target)):
        raise NotOurs(f"{target} is a link, or is not a copy of this module. Move it away first.")
    # Unpack beside the target, so that a full disk cannot leave half a module.
    with tempfile.TemporaryDirectory(dir=modules) as scratch:
        zipfile.ZipFile(io.BytesIO(archive())).extractall(Path(scratch, "new"))
        if target.exists():
            target.rename(Path(scratch, "old"))
        Path(scratch, "new").rename(target)
    return target


def _is_ours(folder: Path | zipfile.Path) -> bool:
    try:
        return bool(json.loads((folder / "module.json").read_bytes())["id"] == MODULE_ID)
    except (OSError, ValueError, KeyError, TypeError):
        return False
