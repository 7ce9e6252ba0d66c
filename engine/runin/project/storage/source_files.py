"""List the files that a project was read from, and find those moved or copied with it."""

import os
from collections.abc import Callable, Mapping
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
    return project if path is None else _with_files(project, lambda file: _found(file, path))


def relative_paths(project: Project, path: Path) -> dict[str, str]:
    """Map each file in or beside the folder of the project at `path` to the way there from it."""
    folder = path.resolve().parent
    return {
        str(file): Path(os.path.relpath(file, folder)).as_posix()
        for file in source_files(project)
        if file.is_relative_to(folder.parent)
    }


def with_copied_files(project: Project, path: Path, relative: Mapping[str, str]) -> Project:
    """Point the project at `path` to the copies of its files, if they were copied along with it.

    `relative` is as it was saved. An older project has none, and goes by where its original is.
    """
    if not relative:
        folders = (folder for file in source_files(project) for folder in file.parents)
        originals = filter(os.path.isfile, (folder / path.name for folder in folders))
        relative = relative_paths(project, next(originals, path))
    folder = path.resolve().parent
    copies = {file: os.path.normpath(folder / way) for file, way in relative.items()}
    return _with_files(
        project,
        lambda file: copies[file] if os.path.isfile(copies.get(file, "")) else file,  # noqa: PTH113
    )


def _with_files(project: Project, found: Callable[[str], str]) -> Project:
    origin = project.origin
    files, evidence = (tuple(map(found, some)) for some in (origin.files, origin.evidence))
    return replace(project, origin=replace(origin, files=files, evidence=evidence))


def _found(file: str, path: Path) -> str:
    """Find a missing file under the project's folder, or beside it, by the end of its old path."""
    parts, folder = PureWindowsPath(file).parts[1:], path.absolute().parent
    tails = [parts[start:] for start in range(len(parts))]
    nearby = [folder.joinpath(*tail) for tail in tails]
    nearby += [folder.parent.joinpath(*tail) for tail in tails[:-1]]
    found = (each for each in (file, *map(str, nearby)) if os.path.isfile(each))  # noqa: PTH113
    return next(found, file)
