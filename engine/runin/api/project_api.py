"""`runin.read`, `matches`, `table` and `ties`, and loading and saving a project."""

import os
from functools import partial
from typing import TYPE_CHECKING, Unpack

from runin.api import checks
from runin.api.keywords import Options
from runin.api.request import Source, request_for
from runin.api.result import writable
from runin.errors import InputError
from runin.project.edits.editable_matches import supposed_season
from runin.project.from_sources import PROJECT_SUFFIX, is_project_file
from runin.project.project import Project
from runin.project.storage.source_files import source_files
from runin.standings.live_table import table_as_it_stands
from runin.standings.table import Standing

if TYPE_CHECKING:
    import pandas as pd


def read(source: Source, **options: Unpack[Options]) -> Project:
    """Read a source once, into a project that any other function takes as its source.

    `runin.Options` describes the keywords, which the project keeps.
    """
    return request_for(source, options, ask_format=False).project


def matches(source: Source, **options: Unpack[Options]) -> "pd.DataFrame":
    """Return the season's results and fixtures as they were read, with any generated fixtures.

    `runin.Options` describes the keywords.
    """
    from runin.api.frames import matches_frame

    project = request_for(source, options, every_result=True).project
    return matches_frame(supposed_season(project).matches)


def table(source: Source, **options: Unpack[Options]) -> "pd.DataFrame":
    """Return the league table by team, from every result or from those before a cut-off.

    `runin.Options` describes the keywords.
    """
    from runin.api.frames import standings_frame

    project = request_for(source, options, every_result=True).project
    return standings_frame(standings_of(project), supposed_season(project))


def ties(source: Source, **options: Unpack[Options]) -> "pd.DataFrame":
    """Return the knockout ties whose teams are known, with any scores and winners.

    `runin.Options` describes the keywords.
    """
    from runin.api.frames import ties_frame
    from runin.report.knockout_rows import known_ties

    project = request_for(source, options, every_result=True).project
    return ties_frame(known_ties(supposed_season(project), project.rules))


def standings_of(project: Project) -> tuple[Standing, ...]:
    """Return the table at the project's cut-off, with its what-ifs."""
    return table_as_it_stands(
        supposed_season(project), project.rules, project.scenario.outcome_pins
    )


def load_project(path: str | os.PathLike[str]) -> Project:
    """Open a .runin file."""
    from runin.project.storage import project_file

    return project_file.load_project(checks.path("The project file", path))


def save_project(
    project: Project, path: str | os.PathLike[str], *, overwrite: bool = False
) -> None:
    """Save a project as a .runin file, which the window and the commands open.

    Unless `overwrite` is set, a file is not replaced if it holds work that `project` lacks.
    """
    from runin.project.overwriting import WouldLoseWork, check_nothing_lost
    from runin.project.storage import project_file

    if not isinstance(project, Project):
        raise checks.refusal("project", "a Project, such as `forecast.project`", project)
    target = checks.path("The project file", path)
    if not is_project_file(str(target)):
        raise InputError(f"Cannot write {target}: a project's name ends in {PROJECT_SUFFIX}.")
    overwrite = checks.flag("overwrite", overwrite)
    check = None if overwrite else partial(check_nothing_lost, target, project)
    try:
        with writable(target, source_files(project)):
            project_file.save_project(project, target, check)
    except WouldLoseWork as error:
        error.add_note("Save under another name, or pass overwrite=True to replace it anyway.")
        raise
