"""Samples scorelines for a whole stratified block of seasons at once.

For each side of a match, the block's seasons are put in a random order. The first n score at least
k goals, where n is the block's length times P(at least k), plus a random fraction, rounded down. A
season is equally likely to have any position, so its probabilities are exact.

The low-score correction keeps both Poisson margins and only moves mass between 0 and 1 goals. So
home goals come from their margin and away goals from the matrix's row, which differs from the
margin only in the chance of scoring at all, and only in rows 0 and 1.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from runin.arrays import Float32Array, FloatArray
from runin.bitplanes.arithmetic import Bits
from runin.bitplanes.stratified_blocks import StratifiedBlocks
from runin.competition.match import OUTCOMES, Outcome, Score
from runin.model.score_matrix import goal_limit, outcome_masks, safe_rho

# This is subtracted from each tail probability, so that rounding error cannot keep it above 0.
_ROUNDING = 5e-7
_USUAL_GOALS = 7  # Beyond this, most blocks have no season that scores so many.


def sample_scores(rates: Float32Array, rho: float, blocks: StratifiedBlocks) -> Iterator[Bits]:
    """Yield the seasons in which each side scores at least 1, 2, 3... goals, as (2, ..., bytes).

    `rates` has the shape of the arrays in `blocks`.
    """
    home, away = rates
    # Of a block's seasons, `exactly` have the number of goals reached so far and `count` more.
    exactly = np.exp(-rates) * blocks.length
    count = blocks.length - exactly
    count += blocks.fractions - _ROUNDING * blocks.length * (1 + rates)
    shift = exactly[1] * away * safe_rho(rho, home, away)
    # These are the seasons in which the away side scores, given 0 home goals and given 1.
    after_none, after_one = (blocks.side(1).first(count[1] + by) for by in (shift * home, -shift))
    one = blocks.first(count)
    for goals in range(1, goal_limit(float(rates.max()))):
        exactly *= rates
        exactly *= 1 / goals
        count -= exactly
        is_rare = goals >= _USUAL_GOALS
        if is_rare and count.max() < 1:
            return
        reached = blocks.first(count, mostly_none=is_rare)
        if goals == 1:
            # Whether the away side scores depends on whether the home side has none, one or more.
            one[1] = _choose(one[0], _choose(reached[0], one[1], after_one), after_none)
            yield one
        yield reached


def _choose(condition: Bits, if_so: Bits, otherwise: Bits) -> Bits:
    chosen = if_so ^ otherwise
    chosen &= condition
    chosen ^= otherwise
    return chosen


def sample_matrix(
    matrix: FloatArray,
    blocks: StratifiedBlocks,
    start: Score = (0, 0),
    outcome: Outcome | None = None,
) -> Bits:
    """Sample one match from its (samples, home, away) weights, adding the goals in `start`.

    Given an `outcome`, only the final scores that have it are sampled.
    """
    if outcome:
        matrix = matrix * outcome_masks(matrix.shape[-1], start)[OUTCOMES.index(outcome)]
    home = _sample_weighted(matrix.sum(axis=-1).T, blocks.side(0))
    # Every season reaches 0 goals, and none passes the last row of the matrix.
    edges = np.pad(home, ((1, 1), (0, 0)), constant_values=((255, 0), (0, 0)))
    exactly = edges[:-1] ^ edges[1:]
    rows = slice(np.flatnonzero(exactly.max(axis=1))[-1] + 1)
    by_row = _sample_weighted(matrix[:, rows].T, blocks.side(1))
    away = np.bitwise_or.reduce(by_row & exactly[rows], axis=1)
    reached = np.zeros((len(home) + max(start), 2, home.shape[-1]), np.uint8)
    for side, (goals, further) in enumerate(zip(start, (home, away), strict=True)):
        reached[:goals, side], reached[goals : goals + len(further), side] = 255, further
    return reached


def _sample_weighted(weights: FloatArray, blocks: StratifiedBlocks) -> Bits:
    """Sample one side's goals in proportion to `weights`, which is (goals from 0, ..., samples)."""
    at_least = weights.copy()
    for higher, lower in pairwise(at_least[::-1]):
        lower += higher
    counts = at_least[1:] / np.maximum(at_least[0], np.finfo(float).tiny)
    counts *= blocks.length
    counts += blocks.fractions
    return blocks.first(counts)


def bits_of(reached: Iterable[Bits]) -> list[Bits]:
    """Convert the sampler's planes, of at least 1, 2, 3... goals, to a win plane and binary digits.

    Any axes between the sides and the bytes are kept. The arrays in `reached` are overwritten.
    """
    # A binary digit changes at every multiple of its value.
    digits: list[Bits] = []
    for goals, seasons in enumerate(reached, 1):
        power = (goals & -goals).bit_length() - 1
        if power < len(digits):
            digits[power] ^= seasons
        else:
            digits.append(seasons)
    # So far each has only its odd multiples. The even ones are those of the digits above.
    for upper, lower in pairwise(reversed(digits)):
        lower ^= upper
    # The winner is the side that has the highest digit on which the two differ.
    (home, away), *higher = digits
    home_wins, decided = wins = np.empty_like(digits[0])
    np.bitwise_xor(home, away, out=decided)
    np.bitwise_and(home, decided, out=home_wins)
    for home, away in higher:
        differ = home ^ away
        decided |= differ
        home_wins |= differ
        differ &= away
        home_wins ^= differ
    decided ^= home_wins  # This leaves the away wins, as the second row of `wins`.
    return [wins, *digits]
