"""Save and load project files: versioned JSON that holds everything a forecast depends on."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from runin.errors import InputError
from runin.files import atomic_write
from runin.project.project import Project
from runin.project.storage.consistency import faults_of
from runin.project.storage.migrations import migrated
from runin.project.storage.source_files import relative_paths, with_copied_files

FORMAT = "Run-In project"
VERSION = 2
MAX_MEGABYTES = 250


class ProjectChanged(InputError):
    """Something else has saved a project's file since it was read."""


def save_project(project: Project, path: Path, check: Callable[[], None] | None = None) -> None:
    """Replace `path` all at once, and only with a file that will open again.

    `check` may refuse by raising. It runs once this write has displaced any other under way, so
    no other save can come between it and the replacement.
    """
    whole = {"format": FORMAT, "version": VERSION, "project": msgspec.to_builtins(project)}
    if relative := relative_paths(project, path):
        whole["relative_paths"] = relative
    text = json.dumps(whole, ensure_ascii=False)
    # A line for each match, so that two saves can be compared.
    contents = (text.replace(' {"home":', '\n{"home":') + "\n").encode(errors="backslashreplace")
    try:
        _project_in(json.loads(contents), VERSION)
    except InputError as error:
        raise InputError(f"Cannot write {path}, as it would not open again: {error}") from error
    with atomic_write(path) as file:
        file.write(contents)
        if check:
            check()


def check_unchanged(path: Path, *known: Project) -> None:
    """Refuse unless the file is gone, or holds the same work as one of the `known` projects."""
    if not path.is_file():
        return
    with suppress(InputError):
        if fingerprint(load_project(path)) in map(fingerprint, known):
            return
    raise ProjectChanged(f"{path.name} has been changed elsewhere since it was opened.")


def fingerprint(project: Project) -> str:
    """Return a digest of the work in a project, which neither saving nor the cut-off changes."""
    work = msgspec.convert(msgspec.to_builtins(replace(project, cut=None)), Project)
    return hashlib.sha256(json.dumps(msgspec.to_builtins(work)).encode()).hexdigest()


def load_project(path: Path) -> Project:
    """Load a whole project or raise an error, since saving a partial one would lose the rest."""
    try:
        if path.exists() and not path.is_file():
            raise InputError("it is not an ordinary file.")
        if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
            raise InputError(f"it is over {MAX_MEGABYTES} MB, the limit for a project.")
        return _decode(path.read_bytes(), path)
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror or error}.") from error
    except InputError as error:
        raise InputError(f"Cannot open {path}: {error} It has not been changed.") from error


def _decode(contents: bytes, path: Path) -> Project:
    try:
        whole = json.loads(contents)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is damaged, or is not a Run-In project ({error}).") from error
    if not isinstance(whole, dict) or whole.get("format") != FORMAT:
        raise InputError("it is not a Run-In project.")
    version = whole.get("version")
    if type(version) is not int or version < 1:
        raise InputError("it is damaged (it has no format version).")
    if version > VERSION:
        raise InputError(
            f"a newer Run-In saved it, in format {version}; this one reads up to format "
            f"{VERSION}. Update Run-In to open it."
        )
    project, relative = _project_in(whole, version), whole.pop("relative_paths", {})
    if not isinstance(relative, dict) or not all(type(way) is str for way in relative.values()):
        raise InputError("it is damaged (its relative paths are not text).")
    unknown = [*whole.keys() - {"format", "version", "project"}]
    if unknown := unknown or [*_unknown_fields(whole["project"], project)]:
        raise InputError(
            f'it holds "{unknown[0]}", which this Run-In does not know and would lose on saving. '
            "If a newer Run-In saved it, update to open it."
        )
    return with_copied_files(project, path, relative)


def _project_in(whole: dict[str, Any], version: int) -> Project:
    """Convert the file's project, which is first migrated in place."""
    try:
        whole["project"] = migrated(whole.get("project"), version)
        project = msgspec.convert(whole["project"], Project)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"it is damaged, or a newer Run-In saved it ({error}).") from error
    if fault := next(faults_of(project), None):
        raise InputError(f"it is damaged ({fault}).")
    return project


def _unknown_fields(saved: Any, value: object) -> Iterator[str]:
    """Yield the keys in `saved` that were ignored when it was converted to `value`."""
    if isinstance(value, msgspec.Struct) and not value.__struct_config__.forbid_unknown_fields:
        for key, part in saved.items():
            if key not in value.__struct_fields__:
                yield key
            elif isinstance(part, dict | list):
                yield from _unknown_fields(part, getattr(value, key))
    elif isinstance(value, tuple):
        for part, item in zip(saved, value, strict=False):
            yield from _unknown_fields(part, item)
