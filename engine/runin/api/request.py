"""Turn a caller's source and keywords into a project."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeAlias

from runin.api.apply_options import with_options
from runin.api.keyword_advice import advising
from runin.api.keywords import CheckedOptions, OneSource, checked
from runin.api.source_values import names_and_frames
from runin.errors import InputError
from runin.project.format_choice import check_format_settled
from runin.project.from_sources import is_project_file, open_sources
from runin.project.project import Project
from runin.project.storage.source_files import source_files
from runin.readers.read_options import ReadOptions


class HasProject(Protocol):
    @property
    def project(self) -> Project: ...


Source: TypeAlias = "OneSource | Project | HasProject | Sequence[OneSource]"


@dataclass(frozen=True, repr=False)
class Request:
    """A project, with the keywords that made it and the files that no export may replace."""

    project: Project
    options: CheckedOptions
    files: tuple[Path, ...]

    def notes(self) -> list[str]:
        from runin.api.option_notes import notes_on

        return notes_on(self.project, self.options)

    def forecast_notes(self, fit_notes: Sequence[str]) -> list[str]:
        """Return the notes that go with any answer from simulated seasons."""
        from runin.api.option_notes import on_missing_evidence
        from runin.report.provenance import notes_on_rules

        project = self.project
        return [
            *self.notes(),
            *fit_notes,
            *on_missing_evidence(project),
            *notes_on_rules(project.rules),
        ]


def request_for(
    source: Source,
    keywords: Mapping[str, object],
    every_result: bool = False,
    ask: bool = True,
    ask_format: bool = True,
) -> Request:
    """Check the keywords, read the source, and apply the one to the other.

    `every_result` is for questions that do not cut a finished season at half-way. A `Project`
    object keeps a cut-off that it already has. Without `ask`, similar club names are kept apart.
    With `ask_format`, a source that is read for a forecast is refused if its format is unclear.
    """
    options = checked(keywords)
    # A result, such as a forecast, stands for its project.
    if isinstance(held := getattr(source, "project", None), Project):
        source = held
    sources = list(source) if isinstance(source, list | tuple) else [source]
    paths: list[Path] = []
    with advising():
        if len(sources) == 1 and isinstance(project := sources[0], Project):
            if options.reading != ReadOptions():
                raise InputError("A project has been read already, so takes no reading keywords.")
            every_result = every_result and project.cut is None
        else:
            if not sources:
                raise InputError("The list of sources is empty.")
            names, frames = names_and_frames(sources)
            project = open_sources(
                names,
                options.reading,
                in_memory=frames,
                saved_aliases=options.saved_aliases,
                ask=ask,
            )
            paths = [Path(name).absolute() for name in names]
        saved_at = next((path for path in paths if is_project_file(str(path))), None)
        project = with_options(project, options, every_result)
        files = (*paths, *source_files(project, saved_at))
        files += (options.expect,) if isinstance(options.expect, Path) else ()
        if ask_format and not (every_result or isinstance(sources[0], Project)):
            check_format_settled(project)
        return Request(project, options, files)
