"""Simulates one batch of seasons: the listed matches, the standings and then the knockouts."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from runin.arrays import IntArray
from runin.errors import InputError
from runin.progress import Progress, allowed_cores
from runin.simulation.knockout_stage import KnockoutInputs, play_knockout
from runin.simulation.plan import Plan
from runin.simulation.random_streams import RandomStreams
from runin.simulation.rating_samples import block_length, sample_ratings
from runin.simulation.sample_fixtures import play_fixtures
from runin.simulation.simulated_seasons import SimulatedSeasons
from runin.standings.final_standings import standings

_SEASONS_WORTH_THREADS = 30_000
# The log-odds of winning a decider rise by this much per unit of lead in attack minus defence.
_DECIDER_EDGE = 1.35


def play_batch(
    plan: Plan,
    streams: RandomStreams,
    size: int,
    *,
    progress: Progress,
    threads: int,
    reuse: SimulatedSeasons | None,
) -> SimulatedSeasons:
    """Simulate `size` seasons. `reuse` supplies unchanged matches and never affects the result."""
    season, rules, fit = plan.season, plan.rules, plan.fit
    threads = min(threads if size >= _SEASONS_WORTH_THREADS else 1, allowed_cores())
    length = block_length(fit, size, plan.longest_block)
    layout = streams, size, length, season.teams
    if (
        reuse
        and (reuse.streams, reuse.size, reuse.rating_samples.block_length, reuse.season.teams)
        != layout
    ):
        reuse = None
    if reuse and reuse.rating_samples.fit is fit:
        rating_samples = reuse.rating_samples
    else:
        rating_samples = sample_ratings(fit, streams, size, length)
    batch_matches = play_fixtures(plan, rating_samples, streams, progress, reuse)
    edges = (fit.attack - fit.defence) * _DECIDER_EDGE * (rules.last_resort == "decider")
    ranked = standings(
        season,
        rules,
        list(batch_matches.values()),
        size,
        _Lots(streams, tuple(edges.tolist())),
        threads=threads,
        reuse=reuse.standings if reuse else None,
    )
    if reuse and len(rating_samples.unchanged_teams(reuse.rating_samples)) < len(season.teams):
        reuse = None
    knockouts = {}
    for stage in rules.knockouts:
        inputs = KnockoutInputs(
            season, ranked, batch_matches, plan.advances, rating_samples, streams
        )
        earlier = reuse.knockouts.get(stage.name) if reuse and reuse.rules == rules else None
        if played := play_knockout(stage, inputs, lambda _: progress(1), earlier):
            knockouts[stage.name] = played
            if stage.decides_places:
                ranked = replace(ranked, places=played.placed(ranked.places))
        elif stage is rules.title_knockout:
            table = "each group" if len(season.groups) > 1 else "the table"
            raise InputError(
                f'The stage "{stage.name}" needs at least {max(stage.entry_places)} teams '
                f"in {table} that can qualify, and there are fewer."
            )
    return SimulatedSeasons(
        season, plan.outcome_pins, streams, rating_samples, batch_matches, ranked, knockouts
    )


@dataclass(frozen=True)
class _Lots:
    """A `LastResort` that draws lots, which for a decider favour the stronger side."""

    streams: RandomStreams
    edges: tuple[float, ...]  # By team.

    def __call__(self, teams: IntArray, seasons: IntArray) -> NDArray[np.float64]:
        numbers = self.streams.numbers_at(seasons * len(self.edges) + teams, "lots")
        uniform = ((numbers >> 12) + 0.5) / 2**52
        gumbel: NDArray[np.float64] = np.take(self.edges, teams) - np.log(-np.log(uniform))
        return gumbel
