"""`runin.update`: take in new results for several projects, save them, and write their exports."""

import datetime as dt
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Unpack

from msgspec.structs import replace

from runin.analysis.changes import Changes
from runin.api import checks
from runin.api.card_api import CardOptions, card_choices
from runin.api.forecast_api import ForecastResult, catalogue_item, forecast
from runin.api.result import writable
from runin.errors import InputError
from runin.export.web_page import is_web_page
from runin.export.write import check_path
from runin.progress import Cancelled, Progress, no_progress, part_of
from runin.project import export_set
from runin.project.edits.authorship import has_source
from runin.project.project import Project
from runin.project.saved_export import SavedExport
from runin.project.storage.project_file import check_unchanged, load_project, save_project
from runin.project.storage.source_files import source_files
from runin.project.updating.newer_results import newer_results
from runin.project.updating.reload import Reloaded
from runin.report.cards.card_spec import Kind
from runin.report.catalogue import CHARTS, TABLES
from runin.report.context import ReportContext
from runin.report.text.change_sentences import biggest_stories

ProjectPath = str | os.PathLike[str]


@dataclass
class Update:
    """What an update did to one project. It went well if there are no `problems`."""

    path: Path
    notes: list[str] = field(default_factory=list)  # The first says how many results are new.
    changes: Changes | None = field(default=None, repr=False)
    written: list[Path] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    would_drop: tuple[str, ...] = ()  # The user's work for whose sake nothing was done.

    @property
    def moved(self) -> list[str]:
        """The biggest moves and their causes, in sentences."""
        return biggest_stories(self.changes) if self.changes else []


def update(
    projects: ProjectPath | Sequence[ProjectPath],
    *,
    allow_drops: bool = False,
    progress: Progress = no_progress,
) -> list[Update]:
    """Take in each project's new results, save it, and write its exports under today's date.

    A failure is listed in that project's `problems`, and the rest go on. A project is left alone if
    the results would drop some of the user's work, unless `allow_drops` is set.
    """
    given = projects if isinstance(projects, list | tuple) else [projects]
    paths = list(dict.fromkeys(checks.path("A project file", each) for each in given))
    allow_drops = checks.flag("allow_drops", allow_drops)
    checks.callback("progress", progress)
    return [
        _update(path, allow_drops, part_of(progress, number, len(paths)))
        for number, path in enumerate(paths)
    ]


def published(path: Path, before: Project, outcome: Reloaded, progress: Progress) -> Update:
    """Say what a reload moved, and write the exports of its project, which is saved at `path`."""
    project, day = outcome.project, dt.date.today()
    known = before.origin.report.warnings
    warnings = (each for each in project.origin.report.warnings if each not in known)
    done, steps = Update(path, [*outcome.notes, *warnings]), 1 + len(project.exports)
    context_of = _contexts(project, lambda _: progress(0))
    is_news = (project.last_seen, project.season.teams) != (before.last_seen, before.season.teams)
    if is_news or not has_source(project):
        with _noting_failure(done):
            done.changes = context_of(SavedExport("")).changes(part_of(progress, 0, steps))
    for number, export in enumerate(project.exports, 1):
        with _noting_failure(done, f"{export.name} was not written. "):
            target = export_set.dated_path(path, export, day)
            with writable(target, source_files(project, path)):
                share = part_of(progress, number, steps)
                done.notes += export_set.write_export(export, target, context_of(export), share)
            done.written.append(target)
    done.notes = list(dict.fromkeys(done.notes))
    return done


def add_export(
    project: ProjectPath,
    name: str,
    *,
    table: str | None = None,
    chart: str | None = None,
    card: Kind | None = None,
    scenario: str | None = None,
    full_report: bool = False,
    **options: Unpack[CardOptions],
) -> Path:
    """Add a file to those that each update of a project writes, and return today's copy of it.

    The extension of `name` picks the format. `options` are `team`, `zone` and a card's keywords.
    Nothing is added unless the file can be written.
    """
    path, name = checks.path("The project file", project), checks.text("name", name)
    if Path(name).name != name:
        raise InputError(
            f'Give "{name}" no folder: exports go to {export_set.exports_folder(path)}.'
        )
    if card and (table or chart):
        raise InputError("Export one thing at a time: a table, a chart or a card.")
    checks.known_keywords(options, CardOptions.__annotations__ if card else ("team", "zone"))
    team, zone = options.get("team"), None if card else options.get("zone")
    export = SavedExport(name, team=team, zone=zone, scenario=scenario)
    if item := catalogue_item(table, chart, has_team=team is not None):
        key = next(key for key, each in (CHARTS if chart else TABLES).items() if each is item)
        export = replace(export, kind="chart" if chart else "table", item=key)
    elif card:
        spec, style = card_choices(card, options)
        export = replace(export, kind="card", card=spec, style=style)
    elif is_web_page(Path(name)) and not full_report:
        export = replace(export, kind="page")
    old = load_project(path)
    if team is not None:
        export = replace(export, team=old.season.find_team(checks.text("team", team)))
    new = export_set.with_export(old, export)
    target = export_set.dated_path(path, new.exports[-1], dt.date.today())
    check_path(target)  # Before any forecast is made.
    with writable(target, source_files(old, path)):
        export_set.write_export(export, target, _contexts(new, no_progress)(export), no_progress)
    _save(path, old, new)
    return target


def remove_export(project: ProjectPath, name: str) -> None:
    """Take a file out of those that each update writes. Its earlier copies stay."""
    old = load_project(path := checks.path("The project file", project))
    _save(path, old, export_set.without_export(old, checks.text("name", name)))


def _update(path: Path, allow_drops: bool, progress: Progress) -> Update:
    failed = Update(path)
    with _noting_failure(failed):
        old = load_project(path)
        outcome = newer_results(old, path, part_of(progress, 0, 4))
        if outcome.dropped and not allow_drops:
            failed.would_drop = outcome.dropped
            raise InputError(
                "Nothing was done, as the newer results would drop some of your work. "
                + " ".join(outcome.dropped)
            )
        _save(path, old, outcome.project)
        return published(path, old, outcome, lambda share: progress(0.25 + 0.75 * share))
    return failed


def _save(path: Path, old: Project, new: Project) -> None:
    if new != old:
        save_project(new, path, partial(check_unchanged, path, old, new))


def _contexts(project: Project, progress: Progress) -> Callable[[SavedExport], ReportContext]:
    """Return a function that gives an export's context, forecasting each scenario only once."""

    @cache
    def result(scenario: str | None) -> ForecastResult:
        names = [each.name for each in project.scenarios]
        if scenario is not None and scenario not in names:
            raise InputError(f'There is no scenario "{scenario}" in {project.name}.')
        active = None if scenario is None else names.index(scenario)
        return forecast(replace(project, active=active), progress=progress)

    return lambda export: result(export.scenario).context(export.team, export.zone)


@contextmanager
def _noting_failure(done: Update, lead: str = "") -> Iterator[None]:
    try:
        yield
    except Cancelled:
        raise
    except InputError as error:
        done.problems.append(f"{lead}{error}")
    except Exception as error:  # One project's fault must not cost the others their update.
        done.problems.append(f"{lead}Run-In met an error that it did not expect: {error!r}")
