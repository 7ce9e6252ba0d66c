"""The Qt application, which is where macOS delivers a file that is double-clicked."""

import sys
from collections.abc import Callable

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

RETRY_MS = 100


class Application(QApplication):
    def __init__(self) -> None:
        self.open_files: Callable[[list[str]], None] | None = None  # Set once there is a window.
        self._waiting: list[str] = []
        # macOS also announces each argument as a file, unless Qt knows it to be an argument.
        super().__init__(["runin", *sys.orig_argv[1:]])

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        if not self._waiting:  # Files that are opened together come one event after another.
            QTimer.singleShot(0, self, self._open_waiting)
        self._waiting.append(event.file())
        return True

    def _open_waiting(self) -> None:
        """Open the files, once there is a window with no dialog or task at work."""
        is_busy = self.activeModalWidget() or self.thread().loopLevel() > 1
        if self.open_files is None or is_busy:
            QTimer.singleShot(RETRY_MS, self, self._open_waiting)
        else:
            files, self._waiting = self._waiting, []
            self.open_files(files)
