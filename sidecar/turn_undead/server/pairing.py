"""The pairing code, which keeps other programs and web pages from using the sidecar."""

import os
import secrets

import platformdirs

VARIABLE = "TURN_UNDEAD_PAIRING_CODE"
MIN_LENGTH = 16


def pairing_code() -> str:
    """From the environment, or from a file that is made once and that only its owner can read.

    Raises OSError, or ValueError if the file holds no usable code.
    """
    if code := os.environ.get(VARIABLE, "").strip():
        return code
    folder = platformdirs.user_config_path("turn-undead", appauthor=False, ensure_exists=True)
    path = folder / "pairing-code"
    path.touch(mode=0o600)
    path.chmod(0o600)
    if not (code := path.read_text(encoding="utf-8-sig").strip()):
        code = secrets.token_hex(16)
        path.write_text(code + "\n", encoding="utf-8")
    if len(code) < MIN_LENGTH:
        raise ValueError(
            f"{path} has fewer than {MIN_LENGTH} characters. Delete it, and a new code is made."
        )
    return code
