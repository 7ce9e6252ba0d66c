"""Starting the window, or saying plainly why it cannot start. Importing this needs no Qt."""

import ctypes
import gc
import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from runin.errors import InputError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from runin.project.project import Project
    from runin.readers.read_options import ReadOptions

DEBIAN_PACKAGES = (
    "libgl1 libegl1 libglib2.0-0 libfontconfig1 libxkbcommon0 libdbus-1-3 libxcb-cursor0 "
    "libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0"
)
WITHOUT_A_WINDOW = "The commands work without a window: try `runin forecast demo`."


def launch(
    sources: Sequence[str],
    options: "ReadOptions | None" = None,
    adjust: "Callable[[Project], Project] | None" = None,
) -> int:
    """Run the window until it closes. `adjust` applies the command line's settings."""
    for source in sources:
        if source != "demo" and not Path(source).exists():
            raise InputError(f"There is no file {source}.")
    gc.disable()  # From here on the window collects for itself, on the UI thread.
    app = _application()
    from runin_app.shell.override_guard import protect_overrides

    protect_overrides()
    from runin_app.shell.startup import run_window

    return run_window(app, sources, options, adjust)


def show_in_a_box(text: str, log: str = "") -> None:
    """Show an error in a message box, when there is no console and provided that Qt can start."""
    with suppress(InputError):
        _application()
        from runin_app.widgets import messages

        messages.warn(None, text, log=log)


def _application() -> "QApplication":
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication

        from runin_app.shell.application import Application
    except ImportError as error:
        raise InputError(_missing_library_message(error)) from error

    def leave_if_fatal(kind: QtMsgType, context: object, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:  # Qt aborts the process as soon as this returns.
            print(f"runin: {_diagnose_start_failure(message)}", file=sys.stderr, flush=True)
            os._exit(2)

    qInstallMessageHandler(leave_if_fatal)
    running = QApplication.instance()
    app = running if isinstance(running, QApplication) else Application()
    qInstallMessageHandler(None)
    return app


def _diagnose_start_failure(qt_message: str) -> str:
    """Diagnose why Qt could not start, since its own message always blames libxcb-cursor0."""
    from PySide6.QtCore import QLibraryInfo

    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if sys.platform != "linux" or not re.match("xcb|wayland|$", platform):
        return f"The window cannot open. {qt_message.splitlines()[0]} {WITHOUT_A_WINDOW}"
    x11, wayland = os.environ.get("DISPLAY"), os.environ.get("WAYLAND_DISPLAY")
    if not x11 and not wayland:
        return f"The window cannot open: there is no display. {WITHOUT_A_WINDOW}"
    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms")
    try:
        ctypes.CDLL(str(plugins / ("libqxcb.so" if x11 else "libqwayland.so")))
    except OSError as error:
        return _missing_library_message(error)
    return f"The window cannot open: display {x11 or wayland} does not answer. {WITHOUT_A_WINDOW}"


def _missing_library_message(error: Exception) -> str:
    missing = re.match(r"(lib\S+): cannot open shared object", str(error))
    cause = f"the system library {missing[1]} is missing" if missing else str(error)
    remedy = f"On Debian or Ubuntu: sudo apt install {DEBIAN_PACKAGES}\n"
    return (
        f"The window cannot open: {cause}.\n{remedy * (sys.platform == 'linux')}{WITHOUT_A_WINDOW}"
    )
