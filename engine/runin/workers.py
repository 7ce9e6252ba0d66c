"""Worker processes, which put the spare cores to long work for `work_sharing.share_out`.

A worker is a new interpreter that reads pickles from one pipe and writes them to another. Unlike
those of `multiprocessing`, it is never forked, never imports the user's script and opens no
console. It ends when its pipes close, so it does not outlive a parent that is killed.
"""

import math
import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple

from runin.progress import CORES_VARIABLE, Progress, allowed_cores, no_progress
from runin.worker_standby import standby

_BYTES_EACH = 400_000_000  # An interpreter and the largest batch, with room to spare.
_MOST_ON_STANDBY = 3
_CONTROL_GROUP = Path("/sys/fs/cgroup")
_START = "import sys; sys.path[:] = sys.argv[1:]; from runin.workers import serve; serve()"
_THREAD_LIMITS = CORES_VARIABLE, "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"


class _NewWork(NamedTuple):
    """Tells a worker what to do with the tasks that follow."""

    work: Callable[[Any, Progress], object]


class Workers:
    """Processes that take tasks by their numbers in `waiting`, and fill in `results`.

    A worker that fails in any way puts its number back and ends. The caller then does that task
    itself, and so meets any error in its own process.
    """

    def __init__(
        self,
        work: Callable[[Any, Progress], object],
        tasks: Sequence[object],
        waiting: deque[int],
        results: dict[int, Any],
    ) -> None:
        self._work, self._tasks, self._waiting, self._results = work, tasks, waiting, results
        self._busy: set[subprocess.Popen[bytes]] = set()
        self._is_stopped = False
        self._command, self._spare, self._started = _command(), spare_cores(), 0
        from threadpoolctl import threadpool_limits  # A worker needs neither this nor psutil.

        # Our matrices are tiny, and idle BLAS threads would spin on the workers' cores.
        self._blas_limit = threadpool_limits(1, "blas")

    def start_up_to(self, count: int) -> None:
        """Start workers until `count` have been started in all, or the spare cores are used."""
        while self._command and self._started < min(count, self._spare):
            self._started += 1
            threading.Thread(target=self._feed_one, args=[self._command], daemon=True).start()

    def stop(self) -> None:
        """Kill the workers that are starting or working. The others are about to end."""
        self._is_stopped = True
        for process in list(self._busy):
            process.kill()
        self._blas_limit.restore_original_limits()

    def _feed_one(self, command: list[str]) -> None:
        with suppress(Exception), ExitStack() as ending:
            process = ending.enter_context(_from_standby() or _launch(command))
            self._ask(process, _NewWork(self._work))
            with suppress(IndexError):  # No task is left.
                while True:
                    self._do(process, self._waiting.popleft())
            if len(standby.workers) < _MOST_ON_STANDBY:
                standby.workers.append((process, self))
                time.sleep(standby.seconds)
                try:
                    standby.workers.remove((process, self))
                except ValueError:  # Other work has taken it over.
                    ending.pop_all()

    def _do(self, process: subprocess.Popen[bytes], number: int) -> None:
        try:
            self._results[number] = self._ask(process, self._tasks[number])
        except Exception:
            self._waiting.appendleft(number)
            raise

    def _ask(self, process: subprocess.Popen[bytes], request: object) -> object:
        assert process.stdin and process.stdout
        self._busy.add(process)
        if self._is_stopped:  # It may have been passed over just before.
            process.kill()
        # Pickled whole before the pipe can block, as the caller's thread may be filling its caches.
        process.stdin.write(pickle.dumps(request))
        process.stdin.flush()
        reply = pickle.load(process.stdout)
        self._busy.remove(process)
        return reply


def serve() -> None:
    """Be a worker: acknowledge each new work, and answer each task, until the pipe closes."""
    # A program with no console has no `sys.stdin` or `sys.stdout`, but it has the descriptors.
    requests, replies = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Nothing that is printed may get among the replies.
    # No error may escape, as the bundle would show it in a box.
    with suppress(Exception), replies:
        while True:
            if isinstance(request := pickle.load(requests), _NewWork):
                work, reply = request.work, None
            else:
                reply = work(request, no_progress)
            pickle.dump(reply, replies)
            replies.flush()


def spare_cores() -> int:
    """Count the workers that the cores and the free memory allow, within any container's limits."""
    import psutil

    cores, memory = allowed_cores(), psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # Each file is absent, or says "max", if there is no limit.
        quota, period = map(int, (_CONTROL_GROUP / "cpu.max").read_text().split())
        cores = min(cores, math.ceil(quota / period))
    with suppress(OSError, ValueError):
        limit = int((_CONTROL_GROUP / "memory.max").read_text())
        memory = min(memory, limit - psutil.Process().memory_info().rss)
    return max(min(cores - 1, memory // _BYTES_EACH), 0)


def _command() -> list[str] | None:
    """Return the command that starts a worker, or None inside a program that cannot be one."""
    if getattr(sys, "frozen", False):
        # A frozen program is its own interpreter. It names the argument that makes it `serve`.
        argument = getattr(sys.modules["__main__"], "RUNIN_WORKER_ARGUMENT", None)
        return [sys.executable, argument] if argument else None
    is_python = Path(sys.executable or "").name.casefold().startswith("python")
    return [sys.executable, "-c", _START, *map(str, sys.path)] if is_python else None


def _from_standby() -> subprocess.Popen[bytes] | None:
    with suppress(IndexError):
        return standby.workers.pop()[0]
    return None


def _launch(command: list[str]) -> subprocess.Popen[bytes]:
    """Start a process outside the terminal's or console's reach, so that Ctrl+C is the parent's."""
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | dict.fromkeys(_THREAD_LIMITS, "1"),
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
