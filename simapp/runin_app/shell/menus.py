"""The menu bar, built from every module's commands."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from runin_app.actions import (
    basic_actions,
    export_actions,
    import_actions,
    league_actions,
    rules_actions,
    weekly_actions,
    what_if_actions,
)
from runin_app.actions.command import Command
from runin_app.state.settings import recent_files
from runin_app.widgets.document_window import DocumentWindow
from runin_app.widgets.plain_text import literal, tip

MENUS = ("&File", "&Edit", "&View", "&What-if", "&League", "&Help")
MODULES = (
    basic_actions,
    import_actions,
    league_actions,
    what_if_actions,
    rules_actions,
    export_actions,
    weekly_actions,
)


class Menus(QObject):
    def __init__(self, window: DocumentWindow, window_commands: Sequence[Command]) -> None:
        super().__init__(window)
        self._window = window
        commands = (command for module in MODULES for command in module.COMMANDS)
        self.commands = {command.id: command for command in (*window_commands, *commands)}
        self.actions: dict[str, QAction] = {}
        self._menus = {title[1:]: window.menuBar().addMenu(title) for title in MENUS}
        self._last_group: dict[str, int] = {}
        self.recent = QMenu("Open &recent", window, toolTipsVisible=True)
        self.recent.aboutToShow.connect(self._list_recent)
        for command in sorted(self.commands.values(), key=lambda command: command.group):
            menu = self._menu(command.menu, command.group)
            menu.addAction(self._action(command))
            if command.id == "file.open":
                menu.addMenu(self.recent)
        document = window.document
        for signal in (
            document.file_changed,
            document.forecast_changed,
            document.selection_changed,
        ):
            signal.connect(self._update)
        for menu in self._menus.values():
            menu.aboutToShow.connect(self._update)
        self._update()

    def _menu(self, path: str, group: int) -> QMenu:
        if path not in self._menus:
            parent, title = path.rsplit("/", 1)
            self._menus[path] = self._menu(parent, group).addMenu(title)
        if self._last_group.setdefault(path, group) != group:
            self._last_group[path] = group
            self._menus[path].addSeparator()
        return self._menus[path]

    def _action(self, command: Command) -> QAction:
        action = self.actions[command.id] = QAction(command.title, self)
        action.setMenuRole(command.role)
        action.setCheckable(command.checked is not None)
        if isinstance(command.shortcut, QKeySequence.StandardKey):
            action.setShortcuts(command.shortcut)
        elif command.shortcut is not None:
            action.setShortcut(command.shortcut)
        action.triggered.connect(lambda: self._window.run_command(command.id))
        return action

    def _update(self) -> None:
        document = self._window.document
        for command in self.commands.values():
            action = self.actions[command.id]
            action.setEnabled(command.enabled(document))
            if command.checked is not None:
                action.setChecked(command.checked(document))
        for name, step in (
            ("undo", document.undo_description),
            ("redo", document.redo_description),
        ):
            title = self.commands[f"edit.{name}"].title
            self.actions[f"edit.{name}"].setText(f"{title}: {literal(step)}" if step else title)

    def _list_recent(self) -> None:
        self.recent.clear()
        for files in recent_files():
            first = Path(files[0])
            others = f" and {len(files) - 1} more" if len(files) > 1 else ""
            action = self.recent.addAction(literal(f"{first.name}{others}  –  {first.parent.name}"))
            action.setToolTip(tip("\n".join(files)))
            action.triggered.connect(partial(self._open_recent, files))
        if self.recent.isEmpty():
            self.recent.addAction("Nothing yet").setEnabled(False)

    def _open_recent(self, files: list[str], checked: bool = False) -> None:
        self._window.open_sources(files)
