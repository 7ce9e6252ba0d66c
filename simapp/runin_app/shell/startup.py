"""Opening the first project and window, and tuning the process to stay responsive."""

import ctypes
import gc
import signal
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from runin.presets.rulebook import presets
from runin.progress import Progress
from runin.project.from_sources import open_sources
from runin.project.project import Project
from runin.readers.read_options import ReadOptions
from runin.worker_standby import standby
from runin_app import theme
from runin_app.actions import open_and_save
from runin_app.shell.application import Application
from runin_app.shell.crash_reporter import CrashReporter
from runin_app.shell.tab_stack import TITLES, view_class
from runin_app.shell.welcome import is_new_user
from runin_app.shell.window import MainWindow
from runin_app.state.document import Document
from runin_app.state.jobs import Job, stop_every_job
from runin_app.state.settings import theme_choice
from runin_data import FOLDER

SWITCH_SECONDS = 0.00005  # How long a busy worker may keep the UI thread waiting for the lock.
COLLECT_MS, YOUNG_OBJECTS, FULL_COLLECTION_EVERY = 100, 2_000, 200
MODULES_PER_LIBRARY = 20  # Importing this many modules counts as loading a library.
WARM_UP_MS = 150
STANDBY_SECONDS = 60  # One pick follows another, and each plays the timeline again.
M_ARENA_MAX = -8  # From glibc's malloc.h.
_DIALOGS = "runin_app.dialogs"


def run_window(
    app: QApplication,
    sources: Sequence[str],
    options: ReadOptions | None,
    adjust: Callable[[Project], Project] | None,
) -> int:
    _use_one_malloc_arena()
    _collect_garbage_on_ui_thread(app)
    _shorten_thread_turns()
    standby.seconds = STANDBY_SECONDS
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Unsaved work has its recovery copy.
    project, path, open_error = _first_project(resume=not sources)
    document = Document(project, path=path)  # The forecast runs while the window is built.
    _apply_look(app)
    window = MainWindow(document)
    if not sources and is_new_user():
        window.show_welcome()
    try:
        if sources and list(sources) != ["demo"]:
            document.opened.connect(window.show, Qt.ConnectionType.SingleShotConnection)
            window.open_sources(sources, options)
        if adjust is not None and (adjusted := adjust(document.project)) != document.project:
            document.open(adjusted, document.path, unsaved=document.path is not None)
        sys.excepthook = CrashReporter(window)
        window.show()
        if isinstance(app, Application):
            app.open_files = window.open_sources
        if open_error:
            window.show_status(open_error)
        QTimer.singleShot(0, window, lambda: open_and_save.offer_recovery(window))
        _warm_up_after_forecast(window)
        return app.exec()
    finally:
        stop_every_job()


def _first_project(*, resume: bool) -> tuple[Project, Path | None, str]:
    open_error = ""
    if resume:
        try:
            return *open_and_save.last_project(), ""
        except Exception as error:  # Whatever it is, it would stop every later start too.
            open_error = f"The last project could not be opened. {error}"
    return open_sources(["demo"], ReadOptions()), None, open_error


def _apply_look(app: QApplication) -> None:
    app.setApplicationName("Run-In")
    app.setWindowIcon(QIcon(str(FOLDER / "icon.svg")))
    theme.apply(theme_choice())
    app.styleHints().colorSchemeChanged.connect(lambda: theme.apply(theme.chosen()))


def _warm_up_after_forecast(window: MainWindow) -> None:
    """Build the other tabs, and import the dialogs, while the user reads the first tab."""

    def import_views(progress: Progress, publish: Callable[[str], None]) -> None:
        for title in TITLES:
            progress(0)
            view_class(title)
            publish(title)
            time.sleep(WARM_UP_MS / 1000)  # The window gets its turns between one and the next.
        for module in walk_packages(import_module(_DIALOGS).__path__, f"{_DIALOGS}."):
            progress(0)
            import_module(module.name)
        presets()  # The rules editor lists every preset's title, so reads them all.

    def start() -> None:
        if window.document.forecaster.job.busy:
            QTimer.singleShot(WARM_UP_MS, window, start)
        else:
            job.stream(import_views)

    job = Job(window)
    job.partly_ready.connect(lambda title: window.tabs.prepare(title, view_class(title)))
    QTimer.singleShot(WARM_UP_MS, window, start)


def _shorten_thread_turns() -> None:
    if sys.platform == "win32":
        # Python waits in whole milliseconds there, so with less, every waiting thread would spin.
        sys.setswitchinterval(0.001)
        ctypes.windll.winmm.timeBeginPeriod(1)  # Otherwise a wait lasts up to 16 ms.
    else:
        sys.setswitchinterval(SWITCH_SECONDS)


def _use_one_malloc_arena() -> None:
    """Limit glibc to one malloc arena, since each thread's arena would keep its peak memory."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # Another C library.
            ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def _collect_garbage_on_ui_thread(app: QApplication) -> None:
    """Collect garbage from a UI timer, because freeing a widget on a worker thread crashes Qt."""
    turns, modules = 0, len(sys.modules)

    def collect() -> None:
        nonlocal turns, modules
        if gc.get_count()[0] > YOUNG_OBJECTS:
            turns += 1
            gc.collect(1 if turns % FULL_COLLECTION_EVERY else 2)
            if len(sys.modules) > modules + MODULES_PER_LIBRARY:
                modules = len(sys.modules)
                gc.freeze()  # A library's objects never die, and scanning them stalls the window.

    gc.freeze()
    timer = QTimer(app, interval=COLLECT_MS)
    timer.timeout.connect(collect)
    timer.start()
