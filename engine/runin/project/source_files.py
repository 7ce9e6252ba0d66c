"""List the files that a project was read from, and find those that have moved with it."""

import os
from pathlib import Path, PureWindowsPath

from msgspec.structs import replace

from runin.project.project import Project


def source_files(project: Project, path: Path | None = None) -> list[Path]:
    """Return the project's own file at `path`, if it has one, and the files of its results.

    A results file that is no longer where it was may have moved along with the project.
    """
    files = (*project.origin.files, *project.origin.partial_files, *project.origin.evidence)
    if path is None:
        return list(map(Path, files))
    return [path, *map(Path, files), *(Path(_found(file, path)) for file in files)]


def with_moved_files(project: Project, path: Path | None) -> Project:
    """Point the project saved at `path` to those of its files that have moved along with it."""
    if path is None:
        return project
    origin = project.origin
    files, evidence = (
        tuple(_found(file, path) for file in some) for some in (origin.files, origin.evidence)
    )
    return replace(project, origin=replace(origin, files=files, evidence=evidence))


def _found(file: str, path: Path) -> str:
    """Find a missing file under the project's folder, or beside it, by the end of its old path."""
    parts, folder = PureWindowsPath(file).parts[1:], path.absolute().parent
    tails = [parts[start:] for start in range(len(parts))]
    nearby = [folder.joinpath(*tail) for tail in tails]
    nearby += [folder.parent.joinpath(*tail) for tail in tails[:-1]]
    found = (each for each in (file, *map(str, nearby)) if os.path.isfile(each))  # noqa: PTH113
    return next(found, file)
