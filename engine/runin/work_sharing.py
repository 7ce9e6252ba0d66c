"""Does a list of tasks in this process, joined by worker processes if the list proves long."""

import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

from runin.progress import Progress
from runin.worker_standby import standby

Task = TypeVar("Task")
Result = TypeVar("Result")

# A worker takes about this long to start, and is worth starting for a little more work than that.
_SECONDS_TO_START, _SECONDS_WORTH_A_WORKER = 0.25, 0.15
_SECONDS_BETWEEN_LOOKS = 0.001


def share_out(
    work: Callable[[Task, Progress], Result],
    tasks: Sequence[Task],
    progress: Progress,
    first: Callable[[Progress], Result] | None = None,
) -> Generator[Result, None, None]:
    """Yield the result of `work` on each task, in order.

    The work, tasks and results must be picklable, and a task may be done twice. The first is always
    done in this process, by `first` if that is given. The workers stop at any error, and when the
    generator is closed or dropped.
    """
    waiting, workers = deque(range(len(tasks))), None
    results: dict[int, Result] = {}
    seconds_each, spent, timed = 0.0, 0.0, 0

    def report(share: float) -> None:
        """Report progress, and start the workers that the tasks still waiting are worth."""
        nonlocal workers
        progress((done + share) / len(tasks))
        # The first task need not end to show that the list is long.
        seconds = seconds_each if timed else time.thread_time() - start
        left = seconds * len(waiting)
        ready = min(len(standby.workers), left / _SECONDS_WORTH_A_WORKER)
        if (count := max(ready, (left - _SECONDS_TO_START) / _SECONDS_WORTH_A_WORKER)) >= 1:
            from runin.workers import Workers

            workers = workers or Workers(work, tasks, waiting, results)
            workers.start_up_to(min(int(count), len(waiting)))

    try:
        for number in range(len(tasks)):
            while number not in results:
                try:
                    own = waiting.popleft()
                except IndexError:  # A worker has the task. If it is late, it is done here too.
                    own, deadline = number, time.monotonic() + 2 * seconds_each
                    while number not in results and time.monotonic() < deadline:
                        time.sleep(_SECONDS_BETWEEN_LOOKS)
                        report(1)
                    if number in results:
                        break
                start, done = time.thread_time(), min(number + len(results), len(tasks) - 1)
                report(0)
                results[own] = first(report) if first and not own else work(tasks[own], report)
                spent, timed = spent + time.thread_time() - start, timed + 1
                seconds_each = spent / timed
            yield results.pop(number)
    finally:
        waiting.clear()
        if workers:
            workers.stop()
