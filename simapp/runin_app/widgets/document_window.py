"""The interface that commands, dialogs and widgets may use of the main window."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QWidget

from runin.project.project import Project
from runin.readers.read_options import ReadOptions
from runin_app.state.document import Document
from runin_app.state.recovery import Autosave

if TYPE_CHECKING:
    from runin.report.content import Chart, Table

Use = Literal["copy", "save", "alt text"]


class DocumentWindow(QMainWindow):
    """The abstract base of `MainWindow`, which lower layers use in order not to import the shell.

    It is not a `Protocol`, because dialogs also need it as their parent widget.
    """

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        document.setParent(self)
        self.autosave = Autosave(document)

    @property
    def current_view(self) -> QWidget:
        """The visible tab, whose accessible name is its title."""
        raise NotImplementedError

    def show_view(self, title: str) -> QWidget:
        """Switch to the tab with this title, and return it."""
        raise NotImplementedError

    def show_status(self, text: str) -> None:
        """Show a passing message on the status line."""
        raise NotImplementedError

    def command_action(self, command_id: str) -> QAction:
        """Return the menu action that runs a command."""
        raise NotImplementedError

    def run_command(self, command_id: str) -> None:
        """Run a command if it is enabled, and show any `InputError` that it raises."""
        raise NotImplementedError

    def export_picture(self, view: QWidget, content: "Table | Chart | None", use: Use) -> None:
        """Copy or save a view's picture, or copy its alt text, and show any `InputError`."""
        raise NotImplementedError

    def open_sources(self, sources: Sequence[str], options: ReadOptions | None = None) -> None:
        """Open a project, the demo or results files, and show any `InputError`."""
        raise NotImplementedError

    def replace_project(
        self, project: Project, path: Path | None = None, *, unsaved: bool = False
    ) -> bool:
        """Replace the open project. Return False if the user keeps their unsaved work instead."""
        raise NotImplementedError


def document_window(widget: QWidget | None) -> DocumentWindow | None:
    """Return the main window that a widget or dialog belongs to, if it has one."""
    while widget is not None and not isinstance(widget, DocumentWindow):
        widget = widget.parentWidget()
    return widget
