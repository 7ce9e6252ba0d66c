"""The dialog that updates several projects at once, and lists the exports that each will write."""

import os
from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QPlainTextEdit, QTreeWidget, QTreeWidgetItem

from runin.api.update_api import Update, published, remove_export, update
from runin.errors import InputError
from runin.files import is_same_file
from runin.grammar import counted
from runin.progress import Cancelled
from runin.project.export_set import describe_export, exports_folder, without_export
from runin.project.project import Project
from runin.project.storage.project_file import load_project
from runin.project.updating.newer_results import newer_results
from runin.text_direction import isolate_names
from runin_app.dialogs.importing.reload_flow import apply_reload
from runin_app.state.menu_advice import error_text
from runin_app.state.settings import last_folder, recent_files, settings
from runin_app.widgets import messages
from runin_app.widgets.buttons import button
from runin_app.widgets.document_window import DocumentWindow
from runin_app.widgets.forms import Form
from runin_app.widgets.layout import row
from runin_app.widgets.plain_text import Label
from runin_app.widgets.task import run_task

_CHOSEN = "update/projects"
_INTRODUCTION = (
    "Each project takes in its new results, is saved, and writes its exports to a folder beside "
    "it, under today’s date. To add an export, tick “Repeat at every update” as you save it."
)


class UpdateDialog(Form):
    """`save` saves the open project, asking where if need be, and returns whether it did."""

    def __init__(self, window: DocumentWindow, save: Callable[[], bool]) -> None:
        super().__init__(window, "Update projects")
        self._window, self._save = window, save
        self.tree = QTreeWidget(columnCount=2)
        self.tree.setHeaderHidden(True)
        self.tree.setAccessibleName("Projects and their exports")
        self.tree.setColumnWidth(0, 380)
        self.account = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.account.hide()
        self.account.setAccessibleName("What the update did")
        self.account.document().setDocumentMargin(10)
        self.remove_button = button("Remove", self.remove)
        self.folder_button = button("Show exports", self._show_folder)
        self.update_button = button("Update", self.run, primary=True)
        self.lay_out(
            Label(_INTRODUCTION, tone="muted", wrap=True),
            (self.tree, 1),
            (self.account, 2),
            row(
                *(button("Add projects…", self._choose), self.remove_button, self.folder_button),
                *(None, button("Close", self.reject), self.update_button),
            ),
        )
        self.update_button.setDefault(True)
        self.resize(820, 560)
        self._paths: list[Path | None] = []  # By top-level row. The first is the open project's.
        self._list(window.document.path, window.document.project)
        self.tree.currentItemChanged.connect(self._enable)
        self.tree.itemChanged.connect(self._enable)
        self._enable()

    def list_remembered(self) -> None:
        """List the projects of last time or, the first time, the recent ones that have exports."""
        if not (files := str(settings().value(_CHOSEN, "")).splitlines()):
            recent = [each[0] for each in recent_files() if each[0].endswith(".runin")]
            files = run_task(self, "Opening…", lambda _: list(filter(_has_exports, recent)))
        self.add_projects(files)

    def add_projects(self, files: list[str]) -> None:
        for path in map(Path, files):
            if not any(each and (each == path or is_same_file(each, path)) for each in self._paths):
                self._list(path, run_task(self, "Opening…", partial(_opened, path)))
        self._remember()

    def remove(self) -> None:
        """Take the selected export out of its project's set, or the project off this list."""
        item, document = self.tree.currentItem(), self._window.document
        assert item is not None
        number, name = self._current(), item.text(0)
        try:
            if (parent := item.parent()) is None:
                self.tree.takeTopLevelItem(number)
                del self._paths[number]
                self._remember()
                return
            if number and (path := self._paths[number]):
                run_task(self, "Saving…", lambda _: remove_export(path, name))
            else:
                document.edit(f"Stop repeating {name}", without_export(document.project, name))
            parent.removeChild(item)
        except InputError as error:
            messages.warn(self, error_text(error))

    def run(self) -> None:
        self.account.clear()
        self.account.show()
        for number in self._ticked():
            if number and (path := self._paths[number]):
                (done,) = run_task(self, f"Updating {path.name}…", partial(_update, path))
            else:
                done = self._update_open()
            title = done.path.name + ": not all done" * bool(done.problems)
            self.account.appendHtml(f"<b>{escape(title)}</b>")
            for line in _account(done):
                self.account.appendHtml(f"<span>{escape(isolate_names(line))}</span>")
        self.account.verticalScrollBar().setValue(0)
        self._enable()

    def _update_open(self) -> Update:
        """Update the project in the window, with its unsaved work, as one step to undo."""
        document = self._window.document
        before, done = document.project, Update(document.path or Path(document.project.name))
        try:
            outcome = run_task(self, "Reloading…", partial(newer_results, before, document.path))
            apply_reload(self._window, "Update the results", outcome)
        except InputError as error:
            done.problems.append(error_text(error))
        except Cancelled:
            done.problems.append("Nothing was done, as you cancelled.")
        else:
            if (document.path and not document.is_dirty) or self._save():
                assert document.path is not None
                self._paths[0] = document.path
                self._remember()
                write = partial(published, document.path, before, outcome)
                return run_task(self, "Writing the exports…", write)
            done.problems.append("It was not saved, so its exports were not written.")
        return done

    def _list(self, path: Path | None, project: Project | str) -> None:
        """Add a project's rows. A string says why it cannot be opened."""
        is_read = isinstance(project, Project)
        exports = project.exports if isinstance(project, Project) else ()
        name = path.name if path else self._window.document.project.name
        state = str(project) if not is_read else counted(len(exports), "export")
        top = QTreeWidgetItem([name + " (open now)" * (not self._paths), "" if exports else state])
        top.setCheckState(0, Qt.CheckState.Checked if path or exports else Qt.CheckState.Unchecked)
        top.addChildren([QTreeWidgetItem([each.name, describe_export(each)]) for each in exports])
        self._paths.append(path)
        self.tree.addTopLevelItem(top)
        top.setExpanded(True)
        self._enable()

    def _ticked(self) -> list[int]:
        tops = map(self.tree.topLevelItem, range(len(self._paths)))
        return [
            n for n, top in enumerate(tops) if top and top.checkState(0) == Qt.CheckState.Checked
        ]

    def _current(self) -> int:
        item = self.tree.currentItem()
        return self.tree.indexOfTopLevelItem(item.parent() or item) if item else 0

    def _enable(self) -> None:
        item, path = self.tree.currentItem(), self._paths[self._current()]
        self.remove_button.setEnabled(bool(item and (item.parent() or self._current())))
        self.folder_button.setEnabled(bool(path and os.path.isdir(exports_folder(path))))  # noqa: PTH112
        self.update_button.setEnabled(bool(self._ticked()))

    def _choose(self) -> None:
        kinds = "Run-In projects (*.runin)"
        files, _ = QFileDialog.getOpenFileNames(self, "Add projects", str(last_folder()), kinds)
        self.add_projects(files)

    def _remember(self) -> None:
        settings().setValue(_CHOSEN, "\n".join(str(path) for path in self._paths if path))

    def _show_folder(self) -> None:
        if path := self._paths[self._current()]:
            QDesktopServices.openUrl(QUrl.fromLocalFile(exports_folder(path)))


def _opened(path: Path, progress: object) -> Project | str:
    try:
        return load_project(path)
    except InputError as error:
        return str(error)


def _has_exports(file: str) -> bool:
    project = _opened(Path(file), None)
    return isinstance(project, Project) and bool(project.exports)


def _update(path: Path, progress: Callable[[float], None]) -> list[Update]:
    return update(path, progress=progress)


def _account(done: Update) -> list[str]:
    lines = [*done.problems, *done.notes, *done.moved]
    if done.would_drop:
        lines.append("Open the project and reload its results to decide.")
    if done.written:
        lines.append(f"Wrote {counted(len(done.written), 'file')} to {done.written[0].parent}.")
    return [*(f"• {line}" for line in lines), ""]
