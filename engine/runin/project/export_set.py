"""Edit a project's set of exports, and write it under dated names beside the project's file."""

import datetime as dt
import re
from pathlib import Path, PurePath

from msgspec.structs import replace

from runin.errors import InputError
from runin.files import safe_file_name
from runin.progress import Progress, part_of
from runin.project.project import Project
from runin.project.saved_export import SavedExport
from runin.report.context import ReportContext

_LEADING_DATE = re.compile(r"^\d{4}-\d\d-\d\d +(?=[^.])")


def with_export(project: Project, export: SavedExport) -> Project:
    """Add an export to the set, in place of any that has the same name."""
    export = replace(export, name=_LEADING_DATE.sub("", _file_name(export.name)))
    others = (each for each in project.exports if not _is_called(each, export.name))
    return replace(project, exports=(*others, export))


def without_export(project: Project, name: str) -> Project:
    kept = tuple(each for each in project.exports if not _is_called(each, name))
    if kept == project.exports:
        names = ", ".join(each.name for each in kept) or "none"
        raise InputError(f'{project.name} has no export called "{name}". It has: {names}.')
    return replace(project, exports=kept)


def describe_export(export: SavedExport) -> str:
    """Say what an export holds, as in "Race card, square, Arsenal"."""
    from runin.report.catalogue import CHARTS, TABLES

    if (card := export.card) and card.kind == "wall":
        words = ["Wall sheet", card.paper.capitalize()]
    elif card:
        words = [f"{card.kind.capitalize()} card", card.shape, "dark" * card.dark, card.zone]
    elif item := (CHARTS if export.kind == "chart" else TABLES).get(export.item):
        words = [item.title]
    else:
        words = [export.kind.capitalize()]
    return ", ".join(filter(None, [*words, export.team, export.zone, export.scenario]))


def exports_folder(path: Path) -> Path:
    """Return the only folder that the project in this file writes to."""
    return path.with_name(f"{path.stem} exports")


def dated_path(path: Path, export: SavedExport, day: dt.date) -> Path:
    """Make the folder for the project at `path`, and return this export's file in it."""
    folder = exports_folder(path)
    target = folder / f"{day} {_file_name(export.name)}"
    try:
        # A folder from someone else could hold a link to any of the user's files.
        if link := next((each for each in (folder, target) if each.is_symlink()), None):
            raise InputError(f"Cannot write {target}: {link.name} is a link to somewhere else.")
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror or error}.") from error
    return target


def write_export(
    export: SavedExport, target: Path, context: ReportContext, progress: Progress
) -> list[str]:
    """Write one export, and return any notes on it."""
    from runin.export import write
    from runin.report.catalogue import CHARTS, TABLES
    from runin.report.forecast_report import forecast_report

    holds = write.check_path(target).holds
    if export.card:
        from runin.report.cards.build import build_card

        return write.write_card(target, build_card(context, export.card, export.style, progress))
    if export.kind == "page":
        from runin.export.web_page import write_page

        write_page(target, context, progress)
        return []
    if export.kind in ("seasons", "scorelines"):
        from runin.export.seasons_csv import write_seasons

        count, scores = export.seasons, export.kind == "scorelines"
        write_seasons(
            target, context.forecast, count, context.league, scorelines=scores, progress=progress
        )
        return []
    item = (CHARTS if export.kind == "chart" else TABLES).get(export.item)
    if export.item and item is None:
        raise InputError(f'There is no {export.kind} called "{export.item}".')
    report = forecast_report(context, holds, item, part_of(progress, 0, 2))
    return write.write_report(target, report, part_of(progress, 1, 2))


def _file_name(name: str) -> str:
    """Reduce a name to one that no system reads as a path, keeping its extension."""
    suffix = PurePath(name).suffix
    return safe_file_name(name.removesuffix(suffix)) + safe_file_name(suffix)


def _is_called(export: SavedExport, name: str) -> bool:
    return export.name.casefold() == name.casefold()
