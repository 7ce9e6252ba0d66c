"""Does a list of tasks in this process, joined by worker processes if the list proves long."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeVar

from runin.progress import Progress, allowed_cores, part_of

Task = TypeVar("Task")
Result = TypeVar("Result")

# A worker takes about half of this to start, so one is started for each such length of work left.
_SECONDS_WORTH_A_WORKER = 0.4
_SECONDS_BETWEEN_LOOKS = 0.001


def share_out(
    work: Callable[[Task, Progress], Result],
    tasks: Sequence[Task],
    take: Callable[[Result], object],
    progress: Progress,
    seconds_each: float = 0,
) -> None:
    """Pass the result of `work` on each task to `take`, in order and on this thread.

    The work, tasks and results must be picklable, and a task may be done twice. `seconds_each` is
    how long a task is expected to take, until one has been timed. Any error stops the workers.
    """
    waiting, workers, may_start = deque(range(len(tasks))), None, allowed_cores() > 1
    results: dict[int, Result] = {}
    spent, timed = 0.0, 0
    try:
        for number in range(len(tasks)):
            while number not in results:
                worthwhile = int(seconds_each * len(waiting) / _SECONDS_WORTH_A_WORKER)
                if may_start and not workers and (most := min(worthwhile, len(waiting) - 1)) > 0:
                    from runin.workers import Workers

                    workers = Workers(work, tasks, waiting, results, most)
                report = part_of(progress, min(number + len(results), len(tasks) - 1), len(tasks))
                try:
                    own = waiting.popleft()
                except IndexError:  # A worker has the task. If it is late, it is done here too.
                    own, deadline = number, time.monotonic() + 2 * seconds_each
                    while number not in results and time.monotonic() < deadline:
                        report(0)
                        time.sleep(_SECONDS_BETWEEN_LOOKS)
                    if number in results:
                        break
                start = time.thread_time()
                results[own] = work(tasks[own], report)
                spent, timed = spent + time.thread_time() - start, timed + 1
                seconds_each = spent / timed
            take(results.pop(number))
    finally:
        if workers:
            workers.stop()
