"""Background jobs, which run off the UI thread, report progress and can be cancelled."""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from threading import Event
from typing import Any
from weakref import WeakSet

from PySide6.QtCore import QObject, Qt, Signal

from runin.errors import InputError
from runin.progress import Cancelled, Progress
from runin_app.state.menu_advice import error_text

SECONDS_BETWEEN_REPORTS = 0.05
SECONDS_OF_PRIORITY = 0.15
NICENESS = 5


class _UiDispatcher(QObject):
    """Runs calls on the UI thread. It outlives every job, so a worker can always reach it."""

    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def _call(self, call: Callable[[], None]) -> None:
        call()


_dispatcher = _UiDispatcher()
_stops: WeakSet[Event] = WeakSet()
_priorities: dict[Event, float] = {}  # The stop flag of any task that goes first, and until when.


class Job(QObject):
    """Runs one task at a time. Starting another cancels the first and discards its results.

    An unexpected error is raised again on the UI thread, where it reaches `sys.excepthook`.
    """

    ready = Signal(object)
    partly_ready = Signal(object)
    refused = Signal(str)  # Carries the text of an InputError.
    broke = Signal()  # Follows any other error.
    progressed = Signal(float)
    busy_changed = Signal(bool)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._pool = pool = ThreadPoolExecutor(1, "job", _lower_priority)
        self._running = running = set[Event]()  # Empty, or the stop flag of the wanted work.
        self.destroyed.connect(lambda: _stop(running))
        self.destroyed.connect(lambda: pool.shutdown(wait=False))

    @property
    def busy(self) -> bool:
        return bool(self._running)

    def start(self, work: Callable[[Progress], object]) -> None:
        self.stream(lambda progress, _: work(progress))

    def stream(self, work: Callable[[Progress, Callable[[Any], None]], object]) -> None:
        """Start `work`, and pass it a second callback that emits `partly_ready`."""
        was_busy = self.busy
        _stop(self._running)
        stop = Event()
        self._running.add(stop)
        _stops.add(stop)
        reported = time.monotonic()

        def post(deliver: Callable[[], None]) -> None:
            if not stop.is_set():  # The queue would hold an abandoned run, and all its arrays.
                _dispatcher.posted.emit(lambda: None if stop.is_set() else deliver())

        def progress(share: float) -> None:
            nonlocal reported
            for first, deadline in list(_priorities.items()):
                if first is not stop:
                    first.wait(deadline - time.monotonic())
            if stop.is_set():
                raise Cancelled
            if time.monotonic() - reported > SECONDS_BETWEEN_REPORTS:
                reported = time.monotonic()
                post(lambda: self.progressed.emit(share))

        def run() -> object:
            progress(0)
            return work(progress, lambda part: post(lambda: self.partly_ready.emit(part)))

        self._pool.submit(run).add_done_callback(lambda done: post(partial(self._deliver, done)))
        if not was_busy:
            self.busy_changed.emit(True)

    def go_first(self) -> None:
        """Briefly pause the other jobs, which would take turns with this one in the interpreter."""
        _priorities.clear()
        _priorities.update(dict.fromkeys(self._running, time.monotonic() + SECONDS_OF_PRIORITY))

    def cancel(self) -> None:
        if self.busy:
            _stop(self._running)
            self.busy_changed.emit(False)

    def _deliver(self, done: Future[object]) -> None:
        self.cancel()
        try:
            result = done.result()
        except InputError as error:
            self.refused.emit(error_text(error))
        except Exception:
            self.broke.emit()
            raise
        else:
            self.ready.emit(result)


def stop_every_job() -> None:
    """Cancel every job, because Python waits for the worker threads before it exits."""
    _stop(set(_stops))


def _lower_priority() -> None:
    """Lower the priority of this thread and its children on Linux, to favour the UI thread."""
    if sys.platform == "linux":
        os.nice(NICENESS)


def _stop(flags: set[Event]) -> None:
    while flags:
        flags.pop().set()
