"""How often events occur after each result of a match, counted on the bit planes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from runin.arrays import Float32Array, FloatArray, IntArray, UnsignedArray
from runin.bitplanes.arithmetic import Bits, pack
from runin.competition.match import Match
from runin.model.in_play import live_outcome_chances
from runin.model.score_matrix import goal_limit, safe_rho
from runin.progress import Progress
from runin.simulation.rating_samples import RatingSamples
from runin.standings.batch_match import BatchMatch

_MATCHES_AT_ONCE = 16


class _Results(NamedTuple):
    """The seasons in which a match is a home win, a draw and an away win, with their weights."""

    seasons_of: UnsignedArray  # (3, words): a bit for each season. A word has one rating sample.
    weights: Float32Array  # (3, words)
    total_weight: FloatArray  # (3,)
    effective_size: FloatArray  # (3,): Kish's effective sample size.


# A pin changes neither the rating samples nor the results of any other match.
_cache: WeakKeyDictionary[RatingSamples, dict[tuple[Match, bool], _Results]] = WeakKeyDictionary()


def count_by_result(
    matches: Sequence[BatchMatch],
    rating_samples: RatingSamples,
    size: int,
    events: Iterable[NDArray[np.bool_]],
    chosen: IntArray,
    weighted: bool,
    progress: Progress,
) -> tuple[FloatArray, FloatArray]:
    """Compute `SimulatedSeasons.frequencies_by_result` for a batch of `size` seasons."""
    planes = np.concatenate([pack(flags, rating_samples.plane_length) for flags in events])
    packed, known = _in_words(planes, rating_samples), _cache.setdefault(rating_samples, {})
    frequencies, sizes = np.empty((*chosen.shape, 3)), np.empty((len(matches), 3))
    for start in range(0, len(matches), _MATCHES_AT_ONCE):
        progress(start / len(matches))
        some = slice(start, start + _MATCHES_AT_ONCE)
        if new := [each for each in matches[some] if (each.match, weighted) not in known]:
            for each, *own in zip(new, *_results(new, rating_samples, size, weighted), strict=True):
                known[each.match, weighted] = _Results(*own)
        fields = zip(*(known[each.match, weighted] for each in matches[some]), strict=True)
        seasons_of, weights, total, effective = (np.array(field)[:, None] for field in fields)
        hits = np.bitwise_count(seasons_of & packed[chosen[some], None]).astype(np.float32)
        frequencies[some] = (np.vecdot(hits, weights) / total.clip(1e-9)).clip(0, 1)
        sizes[some] = effective[:, 0]
    return frequencies, sizes


def _results(
    matches: Sequence[BatchMatch], rating_samples: RatingSamples, size: int, weighted: bool
) -> _Results:
    """Return the `_Results` of several matches, with a first axis of matches on every field."""
    planes = np.empty((len(matches), 3, rating_samples.plane_length), np.uint8)
    planes[:, ::2] = [each.wins for each in matches]
    planes[:, 1] = ~(planes[:, 0] | planes[:, 2])
    planes &= pack(np.ones(size, bool), rating_samples.plane_length)
    seasons_of = _in_words(planes, rating_samples)
    weights = np.ones((len(matches), 3, rating_samples.count), np.float32)
    if weighted:
        rates = rating_samples.fixture_rates([each.match for each in matches])
        chances = _sample_outcome_chances(rates, rho := rating_samples.fit.rho)
        for number, each in enumerate(matches):
            if state := each.match.under_way:
                chances[number] = live_outcome_chances(
                    rates[:, number].T.astype(float), rho, state
                ).T
        weights /= chances.clip(1e-5)
    weights = weights.repeat(seasons_of.shape[-1] // rating_samples.count, axis=-1)
    word_weights = np.bitwise_count(seasons_of) * weights
    total = word_weights.sum(axis=-1).astype(float)
    effective_size = total**2 / np.vecdot(word_weights, weights).clip(1e-9)
    return _Results(seasons_of, weights, total, effective_size)


def _in_words(bits: Bits, rating_samples: RatingSamples) -> UnsignedArray:
    return bits.view(f"u{min(rating_samples.block_length // 8, 8)}")


def _sample_outcome_chances(rates: Float32Array, rho: float) -> Float32Array:
    """Return (matches, 3, samples) outcome chances, without building any score matrix."""
    chance = np.exp(-rates)
    home, away = rates
    moved = chance[0] * chance[1] * home * away * safe_rho(rho, home, away)
    fewer, win, draw = np.zeros_like(moved), moved.copy(), -2 * moved
    for goals in range(1, goal_limit(float(rates.max())) + 1):
        win += chance[0] * fewer
        draw += chance[0] * chance[1]
        fewer += chance[1]
        chance *= rates
        chance *= 1 / goals
    return np.stack([win, draw, 1 - win - draw], axis=1)
