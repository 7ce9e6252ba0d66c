"""Open results files, a project file or the demo league as a project."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from runin.competition.rules import Rules
from runin.downloads.season_cache import cached_league, providers_of
from runin.errors import InputError
from runin.presets.rulebook import CUP, GENERIC
from runin.progress import no_progress
from runin.project.edits.deductions import with_listed_deductions
from runin.project.format_choice import name_of_files, with_format_found, with_stated_rules
from runin.project.project import Origin, Project
from runin.readers.demo import demo_league
from runin.readers.read_options import Reading, ReadOptions
from runin.readers.values.season_labels import years_in

if TYPE_CHECKING:
    from runin.readers.assemble.file_parts import File

DEMO = "demo"
PROJECT_SUFFIX = ".runin"


def is_project_file(source: str) -> bool:
    return Path(source).suffix.lower() == PROJECT_SUFFIX


def open_sources(
    sources: Sequence[str],
    options: ReadOptions | None = None,
    *,
    in_memory: "Sequence[File]" = (),
    saved_aliases: bool = True,
    ask: bool = True,
) -> Project:
    """Open a project file or the demo, or read results files and any tables `in_memory`."""
    options = options or ReadOptions()
    whole = [source for source in sources if source == DEMO or is_project_file(source)]
    if whole and len(sources) + len(in_memory) > 1:
        raise InputError(f"{whole[0]} holds its own results: open it alone.")
    if whole:
        project = _whole_project(whole[0])
        label = project.season.label
        if options.season and years_in(options.season) != years_in(label):
            raise InputError(f"{whole[0]} is of {label or 'one season'}: no other can be chosen.")
        return project
    from runin.readers.read import files_at, read_files

    paths = [Path(source) for source in sources]
    files = tuple(str(path.resolve()) for path in paths)
    tables = [*files_at(paths, options), *in_memory]
    reading = read_files(tables, options, no_progress, ask, saved_aliases)
    project = project_from(reading, Origin(files, options))
    if not in_memory:
        return project
    # Reloading only the files would lose the matches that came from memory.
    return replace(project, origin=Origin((), options, reading.report, partial_files=files))


def _whole_project(source: str) -> Project:
    if source == DEMO:
        return replace(project_from(demo_league(), Origin()), rules=Rules())
    from runin.project.storage.project_file import load_project

    return load_project(Path(source))


def project_from(reading: Reading, origin: Origin) -> Project:
    """Make a project under the rules and deductions of whichever competition this seems to be."""
    origin = replace(
        origin,
        report=reading.report,
        download=cached_league(origin.files),
        awards_recorded=True,
        providers=providers_of(origin.files[::-1]),
    )
    project = Project("", reading.season, reading.history, origin=origin, evidence=reading.evidence)
    project = with_listed_deductions(with_format_found(project))
    is_unknown = project.rules.name in (GENERIC, CUP)
    league = reading.season.competition if is_unknown else project.rules.title
    fallback = "League" if project.rules.has_table else "Cup"
    project = replace(project, name=league or name_of_files(origin.files) or fallback)
    return with_stated_rules(project, reading.rules) if reading.rules else project
