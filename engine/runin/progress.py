"""Report the progress of long work, cancel it, and spread it over the cores."""

import os
from collections.abc import Callable, Iterable
from typing import TypeVar

from runin.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

Progress = Callable[[float], None]
"""A callback that receives the share of the work done, and may raise `Cancelled` to stop it."""

# Beyond two threads, numpy's short calls queue for the interpreter lock.
THREADS = 2
CORES_VARIABLE = "RUNIN_CORES"


class Cancelled(Exception):
    """The work was cancelled because its answer is no longer wanted."""


def no_progress(share: float) -> None:
    """Ignore progress. This is the default callback, which never cancels."""


def part_of(progress: Progress, index: int, count: int) -> Progress:
    """Report one of `count` equal steps as its share of the whole."""
    return lambda share: progress((index + share) / count)


def allowed_cores() -> int:
    """Count the cores that this process may run on, up to any limit that the user has set."""
    has_affinity = hasattr(os, "sched_getaffinity")
    cores = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    limit = os.environ.get(CORES_VARIABLE, "").strip() or str(cores)
    if not limit.isdecimal() or not int(limit):
        raise InputError(f'{CORES_VARIABLE} must be a whole number from 1 up, not "{limit}".')
    return min(cores, int(limit))


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> list[Result]:
    """Map `work` over `items`, keeping their order. The first error abandons the rest."""
    items = list(items)
    if threads == 1 or len(items) < 2:
        return [work(item) for item in items]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))
