"""The main window: a header, the tabs and a footer around one document."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QByteArray, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QWidget

from runin.errors import InputError
from runin.progress import Cancelled
from runin.project.project import Project
from runin.readers.read_options import ReadOptions
from runin.report.club_looks import Looks, club_looks
from runin.report.content import Chart, Table
from runin_app.actions import open_and_save
from runin_app.shell.footer import Footer
from runin_app.shell.header import Header
from runin_app.shell.menus import Menus
from runin_app.shell.tab_stack import Tabs
from runin_app.shell.view_commands import view_commands
from runin_app.shell.welcome import Welcome
from runin_app.state.document import Document
from runin_app.state.jobs import stop_every_job
from runin_app.state.menu_advice import error_text
from runin_app.state.settings import settings
from runin_app.tabs.view import View
from runin_app.widgets import messages
from runin_app.widgets.document_window import DocumentWindow, Use
from runin_app.widgets.layout import Rule, column
from runin_app.widgets.text_painting import use_looks

USUAL_SIZE, SMALLEST_SIZE = (1440, 880), (1000, 540)


class MainWindow(DocumentWindow):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        document.project_changed.connect(self._use_looks)
        self._looks: Looks = {}
        self._use_looks()
        self.header = Header(document)
        self.tabs, self.footer = Tabs(document), Footer(document)
        self.menus = Menus(self, view_commands(self.header))
        page = QWidget()
        self._page = column(self.header, (self.tabs, 1), Rule(), self.footer, gap=0)
        page.setLayout(self._page)
        self.setCentralWidget(page)
        self.setAcceptDrops(True)
        self.setMinimumSize(*SMALLEST_SIZE)
        self._restore_geometry()
        self.header.command_requested.connect(self.run_command)
        self.tabs.command_requested.connect(self.run_command)
        self.footer.command_requested.connect(self.run_command)
        self.autosave.failed.connect(self.footer.show_status)
        document.file_changed.connect(self._show_title)
        self._show_title()
        self.tabs.bar.setFocus()

    @property
    def current_view(self) -> View:
        return self.tabs.current_view

    def show_view(self, title: str) -> View:
        return self.tabs.show_view(title)

    def show_welcome(self) -> Welcome:
        """Offer the ways to a league of the user's own, until another project is opened."""
        welcome = Welcome(self.document)
        welcome.command_requested.connect(self.run_command)
        self._page.insertWidget(0, welcome)
        return welcome

    def show_status(self, text: str) -> None:
        self.footer.show_status(text)

    def command_action(self, command_id: str) -> QAction:
        return self.menus.actions[command_id]

    def run_command(self, command_id: str) -> None:
        command = self.menus.commands[command_id]
        if command.enabled(self.document):
            with self._showing_input_errors():
                command.run(self)

    def export_picture(self, view: QWidget, content: Table | Chart | None, use: Use) -> None:
        from runin_app.dialogs.export.picture_export import export_picture

        with self._showing_input_errors():
            export_picture(view, content, use)

    def open_sources(self, sources: Sequence[str], options: ReadOptions | None = None) -> None:
        with self._showing_input_errors():
            open_and_save.open_any(self, sources, options)

    def replace_project(
        self, project: Project, path: Path | None = None, *, unsaved: bool = False
    ) -> bool:
        was_dirty, before = self.document.is_dirty, self.document.project
        if not open_and_save.confirm_close(self):
            return False
        if was_dirty and not self.document.is_dirty and path and path == self.document.path:
            project = before  # It was read before the save that has just replaced its file.
        if not unsaved:  # First, or it would vie with the forecast and the repaint.
            open_and_save.remember_last_project(self, project, path)
        self.document.open(project, path, unsaved=unsaved)
        return True

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_files(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if files := _dropped_files(event):
            event.acceptProposedAction()
            # A dialog shown during the drop would freeze the program that the files came from.
            QTimer.singleShot(0, self, lambda: self.open_sources(files))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()  # If saving raises, the window and the work must stay.
        if open_and_save.confirm_close(self):
            settings().setValue("geometry", self.saveGeometry())
            self.document.forecaster.shut_down()
            stop_every_job()
            self.autosave.finish()
            event.accept()

    @contextmanager
    def _showing_input_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            messages.warn(self, error_text(error))
        except Cancelled:
            self.show_status("Cancelled")

    def _restore_geometry(self) -> None:
        geometry = settings().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize()
            self.resize(min(USUAL_SIZE[0], room.width()), min(USUAL_SIZE[1], room.height() - 30))

    def _use_looks(self) -> None:
        project = self.document.project
        if (looks := club_looks(project.season.teams, project.looks)) != self._looks:
            self._looks = looks
            use_looks(looks)
            self.update()

    def _show_title(self) -> None:
        document = self.document
        name = document.path.name if document.path else document.project.name
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Run-In")
        self.setWindowFilePath(str(document.path or ""))
        self.setWindowModified(document.is_dirty)


def _dropped_files(event: QDropEvent) -> list[str]:
    return [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
