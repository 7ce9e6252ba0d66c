"""Does a list of tasks in this process, joined by worker processes if the list proves long."""

import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

from runin.progress import Progress, part_of

Task = TypeVar("Task")
Result = TypeVar("Result")

# A worker takes about this long to start, and is worth starting for a little more work than that.
_SECONDS_TO_START, _SECONDS_WORTH_A_WORKER = 0.25, 0.15
_SECONDS_BETWEEN_LOOKS = 0.001


def share_out(
    work: Callable[[Task, Progress], Result],
    tasks: Sequence[Task],
    progress: Progress,
    seconds_each: float = 0,
) -> Generator[Result, None, None]:
    """Yield the result of `work` on each task, in order.

    The work, tasks and results must be picklable, and a task may be done twice. `seconds_each` is
    how long a task is expected to take, until one has been timed. The workers stop at any error,
    and when the generator is closed or dropped.
    """
    waiting, workers = deque(range(len(tasks))), None
    results: dict[int, Result] = {}
    spent, timed = 0.0, 0
    try:
        for number in range(len(tasks)):
            while number not in results:
                shareable = seconds_each * len(waiting) - max(_SECONDS_TO_START, seconds_each)
                if not workers and shareable > _SECONDS_WORTH_A_WORKER:
                    from runin.workers import Workers

                    most = min(int(shareable / _SECONDS_WORTH_A_WORKER), len(waiting) - 1)
                    workers = Workers(work, tasks, waiting, results, most)
                report = part_of(progress, min(number + len(results), len(tasks) - 1), len(tasks))
                report(0)
                try:
                    own = waiting.popleft()
                except IndexError:  # A worker has the task. If it is late, it is done here too.
                    own, deadline = number, time.monotonic() + 2 * seconds_each
                    while number not in results and time.monotonic() < deadline:
                        time.sleep(_SECONDS_BETWEEN_LOOKS)
                        report(0)
                    if number in results:
                        break
                start = time.thread_time()
                results[own] = work(tasks[own], report)
                spent, timed = spent + time.thread_time() - start, timed + 1
                seconds_each = spent / timed
            yield results.pop(number)
    finally:
        waiting.clear()
        if workers:
            workers.stop()
