"""Add other competitions' files to a project, as evidence for its ratings."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from runin.competition.season import Season
from runin.competition.team_names import renamed_seasons
from runin.errors import InputError
from runin.progress import Progress, no_progress
from runin.project.from_sources import is_project_file
from runin.project.project import Project
from runin.readers.read_options import ImportReport
from runin.readers.teams.saved_aliases import with_remembered

if TYPE_CHECKING:
    from runin.readers.assemble.file_parts import File


def with_evidence(
    project: Project,
    files: Sequence[str],
    progress: Progress = no_progress,
    *,
    in_memory: "Sequence[File]" = (),
    saved_aliases: bool = True,
) -> Project:
    """Read results for the ratings alone. A season that the project has already is replaced.

    A match of the project's own is never counted twice, but takes any prices that it lacks.
    """
    if not (files or in_memory):
        return project
    if whole := next(filter(is_project_file, files), None):
        raise InputError(
            f"{whole} is a project. To add its matches, give the files of its results."
        )
    from runin.readers.read import files_at, read_evidence

    origin, paths = project.origin, list(map(Path, files))
    options = with_remembered(origin.options) if saved_aliases else origin.options
    shown = dict(project.amendments.names)
    as_in_source = {name: source for source, name in shown.items()}
    own = renamed_seasons((project.season, *project.history[::-1]), as_in_source)
    reading = read_evidence([*files_at(paths, options), *in_memory], own, options, progress)
    season, *history = renamed_seasons((reading.season, *reading.history), shown)
    known = dict.fromkeys((*origin.evidence, *(str(path.resolve()) for path in paths)))
    origin = replace(origin, evidence=tuple(known), report=_joined(origin.report, reading.report))
    project = replace(project, season=season, history=tuple(history), origin=origin)
    return with_newer_evidence(project, renamed_seasons(reading.evidence, shown))


def without_evidence(project: Project, *competitions: str) -> Project:
    """Remove every season of these competitions from the evidence, until they are added again."""
    kept = tuple(each for each in project.evidence if each.competition not in competitions)
    removed = tuple(dict.fromkeys((*project.origin.removed_evidence, *competitions)))
    return replace(project, evidence=kept, origin=replace(project.origin, removed_evidence=removed))


def with_newer_evidence(project: Project, fresh: Sequence[Season]) -> Project:
    """Put newly read seasons in place of the project's copies of them, and keep its others."""
    from runin.readers.assemble.other_competitions import distinct_results
    from runin.readers.teams.across_competitions import named_alike

    if not project.evidence:
        return replace(project, evidence=tuple(fresh))
    own = (project.season, *project.history)
    held = [each for each in project.evidence if each not in fresh]
    held = named_alike((*own, *fresh), held, project.origin.options)
    kept = (old for old in held if not any(_is_same_season(old, new) for new in fresh))
    return replace(project, evidence=distinct_results((*fresh, *kept), own))


def _is_same_season(one: Season, other: Season) -> bool:
    is_named_alike = (one.competition, one.label) == (other.competition, other.label)
    return is_named_alike and 2 * len({*one.teams} & {*other.teams}) > len(one.teams)


def _joined(report: ImportReport, more: ImportReport) -> ImportReport:
    fields = ("notes", "warnings", "sources", "set_aside", "proposals")
    both = {name: (*getattr(report, name), *getattr(more, name)) for name in fields}
    return replace(report, **{name: tuple(dict.fromkeys(each)) for name, each in both.items()})
