"""`--out FILE.runin`: saving a project without losing what the file already holds."""

import os
from argparse import Namespace
from functools import partial

from runin.errors import InputError
from runin.files import check_not_source, is_same_file
from runin.project.overwriting import WouldLoseWork, check_nothing_lost
from runin.project.project import Project
from runin.project.storage.project_file import ProjectChanged, check_unchanged, save_project


def check_save(args: Namespace, project: Project) -> None:
    """Refuse a save that would lose work. A project may always be saved over its own source."""
    check_not_source(args.out)
    if not os.path.isdir(args.out.parent):  # noqa: PTH112  Unlike Path's, this never raises.
        raise InputError(f"Cannot write {args.out}: there is no folder {args.out.parent}.")
    opened = [each for path, each in args.opened.items() if is_same_file(path, args.out)]
    try:
        if opened:
            check_unchanged(args.out, *opened, project)
        elif not args.overwrite:
            check_nothing_lost(args.out, project)
    except ProjectChanged as error:
        raise InputError(f"{error} Nothing was saved: run the command again.") from error
    except WouldLoseWork as error:
        raise InputError(
            f"{error} Save under another name, or add --overwrite to replace it anyway."
        ) from error


def save(args: Namespace, project: Project) -> None:
    """Save the project, checking the file again in case a window saved it in the meantime."""
    save_project(project, args.out, partial(check_save, args, project))
