"""Simulates a setup in batches of seasons, and counts them into a forecast."""

import ctypes
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache, partial
from typing import Protocol, Self, TypeVar

import numpy as np

from runin.competition.zones import zones_for
from runin.progress import THREADS, Progress, no_progress, part_of
from runin.simulation.forecast import Forecast
from runin.simulation.forecast_counts import counts_of
from runin.simulation.plan import plan_for
from runin.simulation.play_batch import play_batch
from runin.simulation.random_streams import RandomStreams
from runin.simulation.setup import Setup
from runin.simulation.simulated_seasons import SimulatedSeasons
from runin.standings.season_at_cutoff import possible_after_split
from runin.standings.table import league_table
from runin.work_sharing import share_out

_BATCH_SEASONS = 102_400
_BATCH_BYTES = 150_000_000
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # From glibc's malloc.h.


class _Addable(Protocol):
    def __add__(self, other: Self, /) -> Self: ...


Counts = TypeVar("Counts", bound=_Addable)


class _Player:
    """Plays any of a setup's batches, by its number."""

    def __init__(self, setup: Setup) -> None:
        self._plan, self._seed = plan_for(setup), setup.seed
        self._starts = range(0, setup.runs, _batch_size(setup))
        self.batch_count = len(self._starts)

    def play(
        self,
        number: int,
        progress: Progress,
        reuse: SimulatedSeasons | None = None,
        threads: int = THREADS,
    ) -> SimulatedSeasons:
        _keep_freed_memory()
        progress(0)
        size = min(self._starts.step, self._starts.stop - self._starts[number])
        streams = RandomStreams(self._seed, number)
        return play_batch(
            self._plan, streams, size, progress=progress, threads=threads, reuse=reuse
        )

    def count(
        self, count: Callable[[SimulatedSeasons], Counts], number: int, progress: Progress
    ) -> Counts:
        return count(self.play(number, progress, threads=1))  # Workers have the other cores.


def simulate(
    setup: Setup, progress: Progress = no_progress, reuse: Forecast | None = None
) -> Forecast:
    """Simulate the rest of the season.

    Neither `reuse`, which makes a small change quick, nor the number of cores affects the result.
    """
    zones = zones_for(setup.rules, setup.season)
    sample, counts = add_up_batches(
        setup, partial(counts_of, zones), progress, reuse.sample if reuse else None
    )
    ranked = sample.season, setup.rules, sample.outcome_pins
    is_same_table = reuse and (reuse.season, reuse.setup.rules, reuse.sample.outcome_pins) == ranked
    return Forecast(
        setup=setup,
        season=sample.season,
        fit=sample.rating_samples.fit,
        table=reuse.table if reuse and is_same_table else league_table(*ranked),
        zones=zones,
        position_counts=counts.positions,
        point_totals=counts.least_points + np.arange(counts.points.shape[1]),
        point_counts=counts.points,
        zone_counts=counts.in_zones,
        tie_counts=counts.ties,
        sample=sample,
    )


def add_up_batches(
    setup: Setup,
    count: Callable[[SimulatedSeasons], Counts],
    progress: Progress = no_progress,
    reuse: SimulatedSeasons | None = None,
    first: SimulatedSeasons | None = None,
) -> tuple[SimulatedSeasons, Counts]:
    """Return the first batch, and the sum of what `count` gives for each batch in turn.

    A long run uses every core, so `count` and its results must be picklable. `first` is the first
    batch, if it has been played.
    """
    player = _Player(setup)

    def count_first(progress: Progress) -> Counts:
        nonlocal first
        first = first or player.play(0, progress, reuse)
        return count(first)

    work = partial(player.count, count)
    with closing(share_out(work, range(player.batch_count), progress, count_first)) as counts:
        total = sum(counts, next(counts))
    assert first is not None
    progress(1)
    return first, total


def batches(
    setup: Setup, progress: Progress = no_progress, reuse: SimulatedSeasons | None = None
) -> Iterator[SimulatedSeasons]:
    """Yield the setup's simulated seasons a batch at a time, so that memory stays bounded."""
    player = _Player(setup)
    for number in range(player.batch_count):
        yield player.play(number, part_of(progress, number, player.batch_count), reuse)
    progress(1)


@cache
def _keep_freed_memory() -> None:
    """Have glibc keep a batch's memory for the next, instead of mapping it afresh."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_THRESHOLD, 32_000_000)
        mallopt(_M_TRIM_THRESHOLD, _BATCH_BYTES)


def _batch_size(setup: Setup) -> int:
    """Size a batch without regard to results or what-ifs, which must not move random numbers."""
    season = setup.season
    matches = len(season.table_matches) + 2 * len(possible_after_split(season, setup.rules))
    return min(_BATCH_SEASONS, _BATCH_BYTES // (3 * matches // 2 + 8 * len(season.teams)))
