"""Keeping a command from writing over anything that it reads."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from runin.files import protect_sources, release_sources


@contextmanager
def sources_protected(args: Namespace) -> Iterator[None]:
    """Protect the files named, the rules file, and the results files of any project named.

    For a command with `--out`, `args.opened` gets those projects by path, as they are at the start.
    """
    named = [Path(name) for name in getattr(args, "sources", ())]
    rules = getattr(args, "rules", None)
    others = [Path(name.strip()) for name in (rules, getattr(args, "expect", None)) if name]
    others += map(Path, getattr(args, "evidence", ()))
    owner, args.opened = object(), {}
    try:
        protect_sources(owner, [*named, *others])
        if getattr(args, "out", None):
            from runin.project.from_sources import is_project_file
            from runin.project.storage.project_file import load_project
            from runin.project.storage.source_files import source_files

            args.opened = {path: load_project(path) for path in named if is_project_file(str(path))}
            for path, project in args.opened.items():
                protect_sources(owner, source_files(project, path))
        yield
    finally:
        release_sources(owner)
