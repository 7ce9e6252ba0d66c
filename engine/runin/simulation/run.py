"""Simulates a setup in batches of seasons, and counts them into a forecast."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache, partial
from typing import NamedTuple, Protocol, Self, TypeVar

import numpy as np

from runin.competition.zones import zones_for
from runin.progress import THREADS, Progress, no_progress, part_of
from runin.simulation.forecast import Forecast
from runin.simulation.forecast_counts import counts_of
from runin.simulation.plan import Plan, plan_for
from runin.simulation.play_batch import play_batch
from runin.simulation.random_streams import RandomStreams
from runin.simulation.setup import Setup
from runin.simulation.simulated_seasons import SimulatedSeasons
from runin.standings.season_at_cutoff import possible_after_split
from runin.standings.table import league_table
from runin.work_sharing import share_out

_BATCH_SEASONS = 102_400
_BATCH_BYTES = 150_000_000


class _Addable(Protocol):
    def __add__(self, other: Self, /) -> Self: ...


Counts = TypeVar("Counts", bound=_Addable)


class _Batch(NamedTuple):
    streams: RandomStreams
    size: int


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
    plan, due = plan_for(setup), _batches_of(setup)
    start = time.thread_time()
    first = first or _play(plan, due[0], part_of(progress, 0, len(due)), THREADS, reuse)
    total = count(first)
    further = share_out(
        partial(_play_and_count, count, plan),
        due[1:],
        lambda share: progress((1 + share * (len(due) - 1)) / len(due)),
        seconds_each=time.thread_time() - start,
    )
    with closing(further):
        total = sum(further, total)
    progress(1)
    return first, total


def batches(
    setup: Setup, progress: Progress = no_progress, reuse: SimulatedSeasons | None = None
) -> Iterator[SimulatedSeasons]:
    """Yield the setup's simulated seasons a batch at a time, so that memory stays bounded."""
    plan, due = plan_for(setup), _batches_of(setup)
    for batch in due:
        report = part_of(progress, batch.streams.batch, len(due))
        yield _play(plan, batch, report, THREADS, reuse)
    progress(1)


def _play_and_count(
    count: Callable[[SimulatedSeasons], Counts], plan: Plan, batch: _Batch, progress: Progress
) -> Counts:
    return count(_play(plan, batch, progress, 1, None))


def _play(
    plan: Plan,
    batch: _Batch,
    progress: Progress,
    threads: int,
    reuse: SimulatedSeasons | None,
) -> SimulatedSeasons:
    _raise_mmap_threshold()
    progress(0)
    return play_batch(plan, *batch, progress=progress, threads=threads, reuse=reuse)


@cache
def _raise_mmap_threshold() -> None:
    """Free one large array, once, so that glibc reuses memory instead of mapping it afresh."""
    np.empty(32_000_000, np.uint8)


def _batches_of(setup: Setup) -> list[_Batch]:
    """Size batches without regard to results or what-ifs, which must not move random numbers."""
    season = setup.season
    matches = len(season.table_matches) + 2 * len(possible_after_split(season, setup.rules))
    size = min(_BATCH_SEASONS, _BATCH_BYTES // (3 * matches // 2 + 8 * len(season.teams)))
    return [
        _Batch(RandomStreams(setup.seed, number), min(size, setup.runs - start))
        for number, start in enumerate(range(0, setup.runs, size))
    ]
