"""Gives every match of a batch its scores: real, reused from an earlier batch, or newly sampled."""

from collections.abc import Iterator, Sequence

import numpy as np

from runin.bitplanes.arithmetic import Bits
from runin.bitplanes.sampler import bits_of, sample_matrix, sample_scores
from runin.bitplanes.stratified_blocks import blocks_from, random_words
from runin.competition.match import Fixture, Match, Outcome
from runin.model.in_play import further_goals_matrix
from runin.model.score_matrix import goal_limit, score_matrix
from runin.progress import Progress, part_of
from runin.simulation.plan import Plan
from runin.simulation.random_streams import RandomStreams
from runin.simulation.rating_samples import RatingSamples
from runin.simulation.simulated_seasons import SimulatedSeasons
from runin.standings.batch_match import BatchMatch, played_match

# These limit one side's plane, summed over the matches sampled together and stored together.
_BYTES_AT_ONCE, _BYTES_IN_BUFFER = 140_000, 2_500_000


def play_fixtures(
    plan: Plan,
    rating_samples: RatingSamples,
    streams: RandomStreams,
    progress: Progress,
    reuse: SimulatedSeasons | None,
) -> dict[Fixture, BatchMatch]:
    """Return every match in playing order. `reuse` saves time and never affects the result."""
    batch_matches = _reusable(plan, rating_samples, reuse) if reuse else {}
    index, free = plan.season.team_index, []
    sampled: dict[Fixture, Bits] = {}
    for fixture, (match, _) in plan.due.items():
        if fixture in batch_matches:
            continue
        if match.played:
            batch_matches[fixture] = played_match(match, index)
        elif (pin := plan.outcome_pins.get(fixture)) or match.under_way:
            sampled[fixture] = _sample_given(match, pin, rating_samples, streams)
        else:
            free.append(match)
    starts = range(0, len(free), _BYTES_IN_BUFFER // rating_samples.plane_length + 1)
    for number, start in enumerate(starts):
        some, share = free[start : start + starts.step], part_of(progress, number, len(starts))
        sampled.update(_sample_free(some, rating_samples, streams, share))
    for fixture, bits in sampled.items():
        match, further = plan.due[fixture]
        batch_matches[fixture] = BatchMatch(
            match, index[match.home], index[match.away], bits, further
        )
    return {fixture: batch_matches[fixture] for fixture in plan.due}


def _sample_given(
    match: Match, outcome: Outcome | None, rating_samples: RatingSamples, streams: RandomStreams
) -> Bits:
    """Sample a match given its outcome, its live score or both, with its usual random numbers."""
    words = random_words([streams.source(*match.fixture)], rating_samples.count)[:, 0]
    blocks = blocks_from(words, rating_samples.block_length)
    rates, rho = rating_samples.fixture_rates([match])[:, 0], rating_samples.fit.rho
    live = match.under_way
    matrix = (
        further_goals_matrix(rates.T.astype(float), rho, live)
        if live
        else score_matrix(rates[0], rates[1], rho)
    )
    reached = sample_matrix(matrix, blocks, live.score if live else (0, 0), outcome)
    return np.stack(bits_of(reached), axis=1)


def _sample_free(
    matches: Sequence[Match],
    rating_samples: RatingSamples,
    streams: RandomStreams,
    progress: Progress,
) -> Iterator[tuple[Fixture, Bits]]:
    rates, length = rating_samples.fixture_rates(matches), rating_samples.plane_length
    # One large buffer is far quicker to get from the system than many small ones.
    most_planes = 1 + goal_limit(float(rates.max())).bit_length()
    buffer = np.empty((len(matches), 2 * most_planes * length), np.uint8)
    # Matches that may reach the same number of goals go together.
    order, at_once = rates.max(axis=(0, 2)).argsort(), _BYTES_AT_ONCE // length + 1
    for start in range(0, len(matches), at_once):
        progress(start / len(matches))
        some = order[start : start + at_once]
        fixtures = [matches[number].fixture for number in some.tolist()]
        words = random_words(
            [streams.source(*fixture) for fixture in fixtures], rating_samples.count
        )
        blocks = blocks_from(words, rating_samples.block_length)
        planes = bits_of(sample_scores(rates.take(some, axis=1), rating_samples.fit.rho, blocks))
        room = buffer[start : start + at_once, : 2 * len(planes) * length]
        kept = room.reshape(len(some), 2, len(planes), length)
        np.stack(planes, axis=2, out=kept.swapaxes(0, 1))
        yield from zip(fixtures, kept, strict=True)


def _reusable(
    plan: Plan, rating_samples: RatingSamples, earlier: SimulatedSeasons
) -> dict[Fixture, BatchMatch]:
    unchanged = rating_samples.unchanged_teams(earlier.rating_samples)
    kept = {}
    for fixture, (match, further) in plan.due.items():
        before = earlier.batch_matches.get(fixture)
        if (
            before is not None
            and (before.match, before.needs_group_meetings) == (match, further)
            and plan.outcome_pins.get(fixture) == earlier.outcome_pins.get(fixture)
            and (match.played or (match.home in unchanged and match.away in unchanged))
        ):
            kept[fixture] = before
    return kept
