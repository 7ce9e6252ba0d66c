"""What every result can do: print briefly, draw a chart, and export a file."""

import html
import os
import re
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar

from runin.api import checks
from runin.api.keyword_advice import keyword_advice
from runin.api.request import Request
from runin.errors import InputError, notes_with_advice
from runin.files import protect_sources, release_sources
from runin.progress import Progress, no_progress
from runin.project.project import Project

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from runin.report.report import Report

Named = TypeVar("Named")
PartKind = Literal["table", "chart"]

_MOST_ROWS, _MOST_COLUMNS, _MOST_NOTES = 24, 12, 3


@dataclass(frozen=True, eq=False, repr=False)
class Result(ABC):
    """An answer about a project. Its DataFrames are built afresh each time that they are used."""

    request: Request

    @property
    def project(self) -> Project:
        """The source with the keywords applied, which can be saved or used as a source."""
        return self.request.project

    @property
    def notes(self) -> list[str]:
        """What the user should know about the data and the options, with keywords that help."""
        from runin.project.remedies import remedies_of

        return notes_with_advice(self.plain_notes(), remedies_of(self.project), keyword_advice)

    @abstractmethod
    def plain_notes(self) -> list[str]:
        """Return the notes without advice, for an interface that adds its own."""

    @abstractmethod
    def _summary(self) -> "tuple[str, pd.DataFrame]":
        """Return the heading and the frame that are printed."""

    def __repr__(self) -> str:
        lines, frame = self._printed()
        table = frame.to_string(max_rows=_MOST_ROWS, max_cols=_MOST_COLUMNS)
        return "\n".join([lines[0], table, *lines[1:]])

    def _repr_html_(self) -> str:
        lines, frame = self._printed()
        heading, *notes = (f"<p>{html.escape(line)}</p>" for line in lines)
        table = frame.to_html(max_rows=_MOST_ROWS, max_cols=2 * _MOST_COLUMNS)
        return "\n".join([heading, table, *notes])

    def _printed(self) -> "tuple[list[str], pd.DataFrame]":
        (heading, frame), notes = self._summary(), self.notes
        lines = [heading, *(f"Note: {note}" for note in notes[:_MOST_NOTES])]
        if len(notes) > _MOST_NOTES:
            lines.append(f"See .notes for {len(notes) - _MOST_NOTES} more.")
        return lines, frame.round(4)


class ReportedResult(Result):
    """A result whose tables and charts are the parts of one report."""

    @abstractmethod
    def report(self, path: Path | None = None) -> "Report":
        """Return everything that can be exported to a file with this name."""

    def chart(self, name: str | None = None) -> "Figure":
        """Draw the first chart, or the one whose title contains `name`, as a matplotlib figure."""
        report = self.report()
        return figure_of(report if name is None else only_part(report, None, name))

    def export(
        self,
        path: str | os.PathLike[str],
        *,
        table: str | None = None,
        chart: str | None = None,
        progress: Progress = no_progress,
    ) -> str:
        """Write a file in the format that its extension names, or just one table or chart.

        The result is a picture's alt text, and is empty for any other file.
        """
        with writable(path, self.request.files) as target:
            return export_report(target, only_part(self.report(target), table, chart), progress)


class MissingFontWarning(UserWarning):
    """No font on the computer has some of the letters in a picture or a PDF file."""


def warn_of(font_notes: Iterable[str]) -> None:
    for note in font_notes:
        warnings.warn(note, MissingFontWarning, stacklevel=3)


def export_report(path: Path, report: "Report", progress: Progress) -> str:
    """Write the report, warn of any missing font, and return the alt text if it is a picture."""
    from runin.export.write import is_picture, write_report
    from runin.report.alt_text import alt_text

    warn_of(write_report(path, report, progress))
    return alt_text(report.pictured, report.title) if is_picture(path, report) else ""


@contextmanager
def writable(path: object, sources: Iterable[Path]) -> Iterator[Path]:
    """Check the path of an export, and refuse writes to these sources meanwhile."""
    owner = object()
    protect_sources(owner, sources)
    try:
        yield checks.path("The file", path)
    finally:
        release_sources(owner)


def figure_of(report: "Report") -> "Figure":
    """Draw a report's first chart, or else its first table."""
    from runin.export.drawing.figure import report_figure

    return report_figure(report)


def wanted_part(table: object, chart: object) -> tuple[PartKind, str] | None:
    """Return the kind and the name of the one part that is asked for, if any is."""
    if table is not None and chart is not None:
        raise InputError("Export one thing at a time: a table or a chart.")
    if chart is not None:
        return "chart", checks.text("A chart's name", chart)
    return None if table is None else ("table", checks.text("A table's name", table))


def only_part(report: "Report", table: str | None, chart: str | None) -> "Report":
    """Reduce a report to the table or chart with this title, if one is named."""
    if (wanted := wanted_part(table, chart)) is None:
        return report
    parts = report.tables if chart is None else report.charts
    chosen = find_part(*wanted, {_slug(part.title): part for part in parts})
    return replace(report, parts=[chosen], summary="")


def find_part(kind: PartKind, name: str, known: Mapping[str, Named]) -> Named:
    """Return the part with this name, or the only one whose name contains it."""
    slug = _slug(name)
    found = [slug] if slug in known else [each for each in known if slug in each]
    if len(found) != 1:
        choices = f"Choose from: {', '.join(known)}." if known else "There are none here."
        raise InputError(f'There is no {kind} called "{name}". {choices}')
    return known[found[0]]


def _slug(title: str) -> str:
    return re.sub(r"[\W_]+", "-", title.casefold()).strip("-")
