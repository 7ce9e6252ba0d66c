"""Asking where a file should go, then writing or copying it off the UI thread."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from runin.export.write import FORMATS, write_report
from runin.progress import Progress, part_of
from runin.report.report import Report
from runin_app.widgets.document_window import document_window
from runin_app.widgets.file_dialogs import ask_where_to_save
from runin_app.widgets.task import run_task

PICTURES = (".png", ".svg", ".pdf")


def choose_path(parent: QWidget, name: str, suffixes: Sequence[str]) -> Path:
    """Ask where to export, or raise `Cancelled`. The first suffix is the default."""
    return ask_where_to_save(
        parent, "Export", name, {each: FORMATS[each].name for each in suffixes}
    )


def write(parent: QWidget, path: Path, make: Callable[[Progress], Report]) -> None:
    def work(progress: Progress) -> list[str]:
        return write_report(path, make(part_of(progress, 0, 2)), part_of(progress, 1, 2))

    run_writer(parent, path, work)


def run_writer(parent: QWidget, path: Path, work: Callable[[Progress], list[str]]) -> None:
    """Run the work that writes a file, and announce the file with the notes that it returns."""
    notes = run_task(parent, f"Writing {path.name}…", work)
    announce(parent, ". ".join([f"Saved {path.name}", *notes]))


def save_report(parent: QWidget, report: Report) -> None:
    """Ask where to save a report, in any format that suits its parts, and write it."""
    suffixes = [".html", ".pdf", *[".xlsx", ".csv", ".json", ".md"] * bool(report.tables)]
    write(parent, choose_path(parent, report.title, [*suffixes, ".png", ".svg"]), lambda _: report)


def copy_picture(parent: QWidget, make: Callable[[Progress], Report]) -> None:
    def work(progress: Progress) -> tuple[QImage, list[str]]:
        from runin.export.drawing.font_fallback import missing_font_notes

        report = make(progress)
        return image_of(report, progress), missing_font_notes(report.letters)

    image, notes = run_task(parent, "Drawing…", work)
    QGuiApplication.clipboard().setImage(image)
    announce(parent, ". ".join(["Copied the picture", *notes]))


def image_of(report: Report, progress: Progress, dots_per_inch: int = 200) -> QImage:
    from runin.export.image import render

    return image_from(render(report, ".png", progress, dots_per_inch))


def image_from(png: bytes) -> QImage:
    """Decode a picture on any thread.

    Qt's reader would hold a lock of its own while it waited for the interpreter's, and so deadlock
    with the UI thread, which takes the two in the other order to draw an icon.
    """
    from PIL import Image

    picture = Image.open(io.BytesIO(png)).convert("RGBX")
    pixels = picture.tobytes()
    image = QImage(pixels, *picture.size, QImage.Format.Format_RGBX8888).copy()
    image.setText("Description", picture.info.get("Description", ""))
    return image


def announce(widget: QWidget, text: str) -> None:
    """Show a message on the status line of the window that the widget belongs to."""
    if window := document_window(widget):
        window.show_status(text)
