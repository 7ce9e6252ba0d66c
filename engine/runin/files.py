"""Locate the app's own files, and write files atomically without ever replacing a source."""

import os
import re
import shutil
import time
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import platformdirs

from runin.errors import InputError

_DOCUMENTS = (".runin", ".toml")  # Projects and rules, which are edited by saving them again.
_LONGEST_NAME = 200  # In bytes. File systems stop at 255.
_RETRY_SECONDS = (0.01, 0.05, 0.2, 0.5, 0)
# Windows takes these for devices, whatever extension follows.
_DEVICE = re.compile(r"^(con|prn|aux|nul|(com|lpt)[0-9¹²³])(?= ?(\.|$))", re.IGNORECASE)
_sources: dict[object, tuple[Path, ...]] = {}


def protect_sources(owner: object, paths: Iterable[Path]) -> None:
    """Refuse every write to these files, from any thread, until `release_sources(owner)`."""
    _sources[owner] = (*_sources.get(owner, ()), *paths)


def release_sources(owner: object) -> None:
    _sources.pop(owner, None)


def is_same_file(one: Path, other: Path) -> bool:
    """Return whether both exist and are one file, whatever links or letter case lead to it."""
    try:
        return _real_path(one).samefile(_real_path(other))
    except (OSError, ValueError):
        return False


def check_not_source(path: Path) -> None:
    """Refuse to replace a source file, unless a project or rules file is being saved again."""
    kind, target = path.suffix.lower(), _real_path(path)
    documents = [target] if target.suffix.lower() in _DOCUMENTS else []
    for source in chain(*_sources.copy().values(), documents):
        is_saved_again = kind in _DOCUMENTS and kind == source.suffix.lower()
        if not is_saved_again and is_same_file(path, source):
            alias = "" if source.name == path.name else f" ({source})"
            raise InputError(
                f"Cannot write {path}: it is one of the sources{alias}. Choose another name."
            )


@contextmanager
def atomic_write(path: Path, *, renews_source: bool = False) -> Iterator[BinaryIO]:
    """Write beside `path`, and replace it only once every byte is on the disk.

    `renews_source` is for a download, which takes the place of its own earlier copy.
    """
    if not renews_source:
        check_not_source(path)
    target = _real_path(path)  # A link keeps pointing at the new contents.
    draft = target.parent / _draft_name(target, uuid.uuid4().hex[:8])
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError(f"Cannot write {path}: it is read-only, or not an ordinary file.")
        abandon_writes(target)
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        _replace(draft, target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def abandon_writes(path: Path) -> None:
    """Remove the drafts that killed writes of `path` left. A write still under way then fails."""
    with suppress(OSError):
        for draft in path.parent.glob(_draft_name(path, "*")):
            draft.unlink()


def safe_file_name(name: str) -> str:
    """Reduce a title to a name that every file system takes, and none reads as a path."""
    words = re.sub(r'[\\/:*?"<>|\x00-\x1f]', " ", name).split()
    plain = _DEVICE.sub(r"\1_", " ".join(words))
    return plain.encode(errors="ignore")[:_LONGEST_NAME].decode(errors="ignore")


def _replace(draft: Path, target: Path) -> None:
    """Replace a file, waiting a little, as Windows refuses while a virus scanner has it open."""
    for pause in _RETRY_SECONDS:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    raise OSError("it is open in another program, or protected")


def _real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Unlike `resolve`, this survives a loop of links.


def _draft_name(path: Path, attempt: str) -> str:
    return f".runin-{zlib.crc32(os.fsencode(path.name)):08x}-{attempt}.tmp"


def user_folder(name: str) -> Path:
    """Return the folder for one kind of Run-In's own files. RUNIN_HOME moves them all."""
    home = os.environ.get("RUNIN_HOME") or platformdirs.user_data_dir("Run-In", appauthor=False)
    return Path(home) / name
