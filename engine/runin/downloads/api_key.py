"""Keep the user's key for football-data.org. No message here or elsewhere may quote it."""

import os
import re
from pathlib import Path

from runin.errors import InputError
from runin.files import atomic_write, user_folder

KEY_VARIABLE = "RUNIN_FOOTBALL_DATA_KEY"
REGISTER_URL = "https://www.football-data.org/client/register"
MALFORMED = "the key has spaces or symbols that no key has, so copy it again"


def current_key() -> str:
    """Return the key in the environment, or else the saved one, or else ""."""
    try:
        return os.environ.get(KEY_VARIABLE, "").strip() or _key_file().read_text("ascii").strip()
    except (OSError, ValueError):
        return ""


def is_well_formed(key: str) -> bool:
    return re.fullmatch(r"[!-~]+", key) is not None


def save_key(key: str) -> None:
    """Save the key where only this user can read it, or forget it if `key` is blank."""
    key, file = key.strip(), _key_file()
    if key and not is_well_formed(key):
        raise InputError(f"Nothing was saved: {MALFORMED}.")
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not key:
            file.unlink(missing_ok=True)
            return
        file.touch(mode=0o600)  # The new contents take this file's permissions.
    except OSError as error:
        raise InputError(f"Cannot keep the key in {file.parent}: {error.strerror}.") from None
    with atomic_write(file) as written:
        written.write(key.encode())


def _key_file() -> Path:
    return user_folder("keys") / "football-data.org"
