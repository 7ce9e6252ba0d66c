"""Saving or copying any table or chart that the window shows, as a picture with alt text."""

from typing import Protocol, runtime_checkable

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractItemView, QWidget

from runin.errors import InputError
from runin.files import atomic_write
from runin.report.alt_text import alt_text, summary_of
from runin.report.content import Chart, Table
from runin.report.report import About, Report
from runin_app.dialogs.export import save_export
from runin_app.dialogs.export.view_image import view_image, view_lines, write_png
from runin_app.state.jobs import Job
from runin_app.widgets.document_window import Use
from runin_app.widgets.task import run_task


@runtime_checkable
class ChartSource(Protocol):
    """A tab, page or dialog that can say what its tables and charts were computed from."""

    def chart_provenance(self) -> About | None:
        """Return the details to print under a picture, or None while they are about to change."""


@runtime_checkable
class TableSource(Protocol):
    """A tab that has its painted views' figures as tables, which make the better alt text."""

    def table_of(self, view: QWidget) -> Table: ...


def export_picture(view: QWidget, content: Table | Chart | None, use: Use) -> None:
    """Have the engine draw `content`. Without any, the view paints its own picture."""
    about = _provenance(view)
    if about is None:
        raise InputError("This is still being worked out. Try again when it has settled.")
    report = Report(str(about.get("League", "")), about, [content] if content else [])
    if content is None:
        assert isinstance(view, QAbstractItemView)
        _export_painted(view, report, use)
    elif isinstance(content, Table) and not content.rows:
        raise InputError("This table is empty, so there is no picture to make.")
    elif use == "alt text":
        _copy_alt_text(view, alt_text(content, report.title))
    elif use == "copy":
        save_export.copy_picture(view, lambda _: report)
    else:
        name = f"{report.title} {content.title}".strip()
        save_export.write(
            view, save_export.choose_path(view, name, save_export.PICTURES), lambda _: report
        )


def _export_painted(view: QAbstractItemView, report: Report, use: Use) -> None:
    if isinstance(tab := view.parentWidget(), TableSource):
        table = tab.table_of(view)
        title, alt = table.title, alt_text(table, report.title)
    else:
        title = view.accessibleName().partition(". ")[0]  # The rest says how to use it.
        alt = summary_of([report.title, title], view_lines(view))
    if use == "alt text":
        _copy_alt_text(view, alt)
        return
    image = view_image(view, report.title, title, report.footer())
    if use == "copy":
        QGuiApplication.clipboard().setImage(image)
        save_export.announce(view, "Copied the picture")
        return
    texts = {"Title": title, "Description": alt, "Source": report.credit(None)}
    path = save_export.choose_path(view, f"{report.title} {title}".strip(), [".png"])

    def write(_: object) -> None:
        with atomic_write(path) as file:
            write_png(image, file, texts)

    run_task(view, f"Writing {path.name}…", write)
    save_export.announce(view, f"Saved {path.name}")


def _copy_alt_text(view: QWidget, text: str) -> None:
    QGuiApplication.clipboard().setText(text)
    save_export.announce(view, "Copied the alt text")


def _provenance(widget: QWidget | None) -> About | None:
    """Ask the nearest `ChartSource` around a widget. Return None while it has a job running."""
    while widget is not None:
        if isinstance(widget, ChartSource):
            is_busy = any(job.busy for job in widget.findChildren(Job))
            return None if is_busy else widget.chart_provenance()
        widget = widget.parentWidget()
    return {}
