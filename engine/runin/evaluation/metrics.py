"""Score forecasts against outcomes. For every score here, lower is better."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from runin.arrays import FloatArray

Indices = NDArray[np.intp]

RELIABILITY_BINS = 10
_LEAST_CHANCE = 1e-12


class ReliabilityBin(NamedTuple):
    """Forecasts of about the same chance. If they were honest, `observed` is near `forecast`."""

    forecast: float
    observed: float
    forecasts: int
    low: float  # Wilson's 95% interval for `observed`, taking the forecasts as independent.
    high: float


def ranked_probability_scores(chances: FloatArray, happened: Indices) -> FloatArray:
    """One for each row of `chances`, whose columns are ordered outcomes."""
    reached = np.arange(chances.shape[1]) >= happened[:, None]
    scores: FloatArray = ((chances.cumsum(axis=1) - reached)[:, :-1] ** 2).mean(axis=1)
    return scores


def log_losses(chances: FloatArray, happened: Indices) -> FloatArray:
    losses: FloatArray = -np.log(chances[np.arange(len(chances)), happened].clip(_LEAST_CHANCE))
    return losses


def brier_scores(chances: FloatArray, happened: Indices) -> FloatArray:
    """Summed over the outcomes, so from 0 to 2."""
    scores: FloatArray = ((chances - np.eye(chances.shape[1])[happened]) ** 2).sum(axis=1)
    return scores


def interval_holds(
    chances: FloatArray, values: NDArray[np.int64], actual: FloatArray
) -> NDArray[np.bool_]:
    """Whether each actual value fell in the central 80%, counting half of its own chance."""
    below = (chances * (1 + np.sign(actual[:, None] - values))).sum(axis=1) / 2
    holds: NDArray[np.bool_] = np.abs(below - 0.5) <= 0.4
    return holds


def reliability(chances: FloatArray, happened: NDArray[np.bool_]) -> tuple[ReliabilityBin, ...]:
    """Group forecasts into equal bands of chance, leaving out the empty bands."""
    chances, happened = chances.ravel(), happened.ravel()
    bands = np.minimum(chances * RELIABILITY_BINS, RELIABILITY_BINS - 1).astype(int)
    filled = np.flatnonzero(np.bincount(bands))  # np.unique would first import numpy.ma, slowly.
    return tuple(_bin(chances[bands == n], happened[bands == n]) for n in filled)


def _bin(chances: FloatArray, happened: NDArray[np.bool_]) -> ReliabilityBin:
    count, observed = len(chances), float(happened.mean())
    pull = 1.96**2 / count
    centre = (observed + pull / 2) / (1 + pull)
    reach = (pull * observed * (1 - observed) + pull**2 / 4) ** 0.5 / (1 + pull)
    low, high = max(centre - reach, 0), min(centre + reach, 1)
    return ReliabilityBin(float(chances.mean()), observed, count, low, high)


def clopper_pearson(
    hits: FloatArray, trials: FloatArray | int, level: float
) -> tuple[FloatArray, FloatArray]:
    """Return the exact binomial confidence limits of each proportion `hits / trials`."""
    from scipy.special import betaincinv

    tail, misses = (1 - level) / 2, trials - hits
    low = np.where(hits > 0, betaincinv(hits.clip(1), misses + 1, tail), 0.0)
    high = np.where(misses > 0, betaincinv(hits + 1, misses.clip(1), 1 - tail), 1.0)
    return low, high
