"""Score matrices: two Poisson margins with Dixon and Coles's low-score correction."""

import math
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from runin.arrays import FloatArray
from runin.competition.match import MAX_GOALS, Score

Real = TypeVar("Real", np.float32, np.float64)

# No factor of the correction may fall below 1 - _MAX_CORRECTION.
_MAX_CORRECTION = 0.99
LOG_FACTORIALS = np.array([math.lgamma(goals + 1) for goals in range(MAX_GOALS + 1)])


def goal_limit(rate: float) -> int:
    """Return a number of goals that a side scoring at `rate` exceeds under once in 10^9 matches."""
    return math.ceil(rate + 6.2 * math.sqrt(rate) + 6.5)


def safe_rho(rho: float, home_rate: NDArray[Real], away_rate: NDArray[Real]) -> NDArray[Real]:
    """Return ρ, pulled toward zero for any rates at which it would make a probability negative."""
    safe: NDArray[Real] = (
        np.clip(-_MAX_CORRECTION / np.maximum(home_rate, away_rate), rho, 0)
        if rho < 0
        else np.minimum(rho, _MAX_CORRECTION / np.maximum(home_rate * away_rate, 1))
    )
    return safe


def rho_limits(highest_rate: FloatArray, rate_product: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the range within which `safe_rho` leaves ρ unchanged."""
    return -_MAX_CORRECTION / highest_rate, _MAX_CORRECTION / np.maximum(rate_product, 1)


def score_matrix(home_rate: ArrayLike, away_rate: ArrayLike, rho: float) -> FloatArray:
    """Return each score's probability, as (..., home goals, away goals).

    The rates may have any one shape. The grid is large enough for the highest of them.
    """
    # Chains of huge wins can imply rates that no grid could hold.
    home, away = (
        np.asarray(rate, np.float64).clip(0, MAX_GOALS) for rate in (home_rate, away_rate)
    )
    size = goal_limit(max(home.max(initial=0), away.max(initial=0))) + 1
    # The goals are the outer axes in memory, so that numpy's inner loops run along the matches.
    by_goals = _poisson_chances(home, size)[:, None] * _poisson_chances(away, size)
    matrix = np.moveaxis(by_goals, (0, 1), (-2, -1))
    moved = matrix[..., 1, 1] * safe_rho(rho, home, away)
    matrix[..., :2, :2] += moved[..., None, None] * np.array([[-1, 1], [1, -1]])
    return matrix


def correction_slopes(goals: FloatArray, rates: FloatArray) -> FloatArray:
    """Return, for each score, the s for which the correction scales its probability by 1 + ρs."""
    signed = np.where(goals == 0, -rates, goals == 1)
    slopes: FloatArray = -signed[..., 0] * signed[..., 1]
    return slopes


def score_log_chances(goals: FloatArray, rates: FloatArray, rho: FloatArray | float) -> FloatArray:
    """Return each score's log probability. The last axis of both arrays is (home, away)."""
    home, away = rates[..., 0], rates[..., 1]
    low, high = rho_limits(np.maximum(home, away), home * away)
    terms = goals * np.log(rates) - rates - LOG_FACTORIALS[goals.astype(np.intp)]
    correction = np.log1p(np.minimum(np.maximum(rho, low), high) * correction_slopes(goals, rates))
    log_chances: FloatArray = terms[..., 0] + terms[..., 1] + correction
    return log_chances


def outcome_masks(size: int, start: Score = (0, 0)) -> NDArray[np.bool_]:
    """Mark the cells of a home win, a draw and an away win from `start`, as (3, size, size)."""
    margin = np.subtract.outer(start[0] + np.arange(size), start[1] + np.arange(size))
    return np.stack([margin > 0, margin == 0, margin < 0])


def outcome_chances(matrix: FloatArray, start: Score = (0, 0)) -> FloatArray:
    """Sum score matrices into the chances of a home win, a draw and an away win, as (..., 3)."""
    return np.tensordot(matrix, outcome_masks(matrix.shape[-1], start), axes=([-2, -1], [1, 2]))


def _poisson_chances(rate: FloatArray, size: int) -> FloatArray:
    """Return the chances of 0 to `size` - 1 goals, on a new first axis."""
    steps = np.ones((size, *rate.shape))
    steps[1:] = np.multiply.outer(1 / np.arange(1, size), rate)
    chances = steps.cumprod(axis=0)
    normalised: FloatArray = chances / chances.sum(axis=0)
    return normalised
