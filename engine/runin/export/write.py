"""Writes a report to a file, in the format that its extension names."""

import os
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from runin.errors import InputError
from runin.files import atomic_write, check_not_source
from runin.progress import Progress, no_progress
from runin.report.cards.card_spec import CARD_SUFFIXES
from runin.report.content import Chart, Table
from runin.report.report import Holds, Report

if TYPE_CHECKING:
    from runin.report.cards.card_content import Card


class Format(NamedTuple):
    name: str
    holds: Holds
    writer: str  # A module in this package, imported only when it is used.


FORMATS = {
    ".csv": Format("CSV", "table", "csv"),
    ".xlsx": Format("Excel workbook", "tables", "xlsx"),
    ".json": Format("JSON", "tables", "json"),
    ".md": Format("Markdown", "tables", "markdown"),
    ".png": Format("PNG image", "picture", "image"),
    ".svg": Format("SVG drawing", "picture", "image"),
    ".pdf": Format("PDF", "report", "pdf"),
    ".html": Format("Web page", "report", "html"),
}


def check_path(path: Path) -> Format:
    """Refuse what could never be written, so that no work is spent on it."""
    check_not_source(path)
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"Cannot write {path}: end its name with one of {', '.join(FORMATS)}.")
    if not os.path.isdir(path.parent):  # noqa: PTH112  Unlike Path's, this never raises.
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
    return FORMATS[path.suffix.lower()]


def write_report(path: Path, report: Report, progress: Progress = no_progress) -> list[str]:
    """Write as much as the format holds. A failure or a cancel leaves an old file as it was.

    CSV takes the first table; PNG and SVG the first chart, or else the first table; JSON,
    Markdown and the workbook all but the charts; HTML and PDF everything. The result has a note for
    each script that no font could draw.
    """
    form = check_path(path)
    if form.holds in ("table", "tables") and not report.tables:
        raise InputError(f"Cannot write {path}: save a chart as .png, .svg or .pdf.")
    suffix, writer = path.suffix.lower(), "image" if is_picture(path, report) else form.writer
    with atomic_write(path) as file:
        file.write(import_module(f"runin.export.{writer}").render(report, suffix, progress))
        progress(1)
    return _font_notes(report.letters, suffix)


def write_card(path: Path, card: "Card") -> list[str]:
    """Write a card, and return a note for each script that no font could draw."""
    from runin.export.image import card_bytes

    check_card_path(path)
    with atomic_write(path) as file:
        file.write(card_bytes(card, path.suffix.lower()))
    return _font_notes(card.letters, path.suffix.lower())


def check_card_path(path: Path) -> None:
    if path.suffix.lower() not in CARD_SUFFIXES:
        raise InputError(f"Cannot write {path}: save a card as .png, .svg or .pdf.")
    check_path(path)


def _font_notes(letters: str, suffix: str) -> list[str]:
    if suffix not in (".png", ".pdf"):  # Other formats are shown in their readers' own fonts.
        return []
    from runin.export.drawing.font_fallback import missing_font_notes

    return missing_font_notes(letters)


def is_picture(path: Path, report: Report) -> bool:
    """Return whether the file is one picture. As PDF, a lone chart or heat map is one too."""
    if path.suffix.lower() != ".pdf" or len(report.parts) != 1:
        return FORMATS[path.suffix.lower()].holds == "picture"
    (part,) = report.parts
    return isinstance(part, Chart) or (isinstance(part, Table) and part.columns[-1].square)
