"""What the benchmarks share."""

import time
from statistics import median

import runin_app  # noqa: F401  Limits BLAS threads before numpy loads, as the app does.


def fastest(*works, repeats=7):
    """Each work's best time in seconds. They take turns, so a busy machine slows all alike."""
    return [min(own) for own in _in_turns(works, repeats, time.perf_counter)]


def median_clock(*works, repeats=7):
    """Each work's median time in seconds, which counts the work of other threads and processes."""
    return [median(own) for own in _in_turns(works, repeats, time.perf_counter)]


def median_cpu(*works, repeats=9):
    """Each work's median processor time in seconds, which a busy machine disturbs least."""
    return [median(own) for own in _in_turns(works, repeats, time.process_time)]


def _in_turns(works, repeats, clock):
    timings = [[] for _ in works]
    for repeat in range(repeats):
        for work, own in zip(works, timings, strict=True):
            start = clock()
            work(repeat)
            own.append(clock() - start)
    return timings
