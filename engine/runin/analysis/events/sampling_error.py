"""Estimates the standard error of a share of simulated seasons, which are not independent.

A block of seasons shares a rating sample, and the next block has its mirror image. So a pair of
blocks is one cluster, and the share is a ratio estimator under cluster sampling. The samples also
have their covariance matched exactly, which cancels whatever part of a cluster's count is quadratic
in the ratings. That part is estimated and taken off: left in, it can more than double the error.
"""

import math
import operator
from dataclasses import astuple, dataclass

import numpy as np

from runin.analysis.events.predicates import Flags
from runin.arrays import FloatArray
from runin.simulation.rating_samples import RatingSamples

FEWEST_SEASONS = 30  # With fewer, a share is too rough to quote and its spread cannot be measured.
# Stratified scorelines seldom save more than half of the binomial variance. This limits the harm
# of overestimating the quadratic part, whose estimate is noisy.
_LEAST_OF_BINOMIAL = 0.5


@dataclass(frozen=True)
class ClusterCounts:
    """Sums over one batch or several, from which the share of hits and its error follow."""

    hits: int
    seasons: int
    clusters: int
    # Both are 2 × 2, over the clusters' counts of hits and of seasons.
    products: FloatArray
    quadratic: FloatArray

    @classmethod
    def of(cls, hits: Flags, counted: Flags, samples: RatingSamples) -> "ClusterCounts":
        starts = np.arange(0, len(hits), 2 * samples.block_length)
        counts = np.add.reduceat((hits, counted), starts, axis=1, dtype=np.int64)
        quadratic = _quadratic_part(counts - counts.mean(axis=1, keepdims=True), samples)
        hit_count, seasons = counts.sum(axis=1).tolist()
        return cls(hit_count, seasons, len(starts), (counts @ counts.T).astype(float), quadratic)

    def __add__(self, other: "ClusterCounts") -> "ClusterCounts":
        return ClusterCounts(*map(operator.add, astuple(self), astuple(other)))

    @property
    def standard_error(self) -> float:
        share = self.hits / self.seasons
        binomial = share * (1 - share) / self.seasons
        if not binomial or min(self.seasons, self.clusters) < FEWEST_SEASONS:
            return math.sqrt(binomial)
        residual = np.array([1, -share]) / self.seasons
        whole = max(residual @ self.products @ residual, 0)
        rest = whole - residual @ self.quadratic @ residual
        return math.sqrt(min(whole, max(rest, _LEAST_OF_BINOMIAL * binomial)))


def design_effects(events: Flags, samples: RatingSamples) -> FloatArray:
    """Divide the variance of each event's share by what independent seasons would give.

    `events` is (events, seasons). The ratio is 1 for one that is too rare or too common to measure.
    """
    effects, size = np.ones(len(events)), events.shape[1]
    for number, hits in enumerate(events):
        if FEWEST_SEASONS <= (count := int(hits.sum())) <= size - FEWEST_SEASONS:
            error = ClusterCounts.of(hits, np.ones_like(hits), samples).standard_error
            effects[number] = error**2 * size**3 / (count * (size - count))
    return effects


def _quadratic_part(centred: FloatArray, samples: RatingSamples) -> FloatArray:
    """Estimate how much of the counts' sums of products is due to quadratics in the ratings.

    For whitened ratings z, that is n/2 times the squared norm of E[count × (zz' - I)]. Leaving out
    each cluster's product with itself makes the estimate a U-statistic.
    """
    variances, axes = np.linalg.eigh(samples.fit.season_covariance)
    varies = variances > 1e-6 * variances.max(initial=0)
    deviations = samples.parameters[:, ::2] - samples.fit.parameters[:, None]
    normals = (axes[:, varies] / np.sqrt(variances[varies])).T @ deviations
    size, clusters = normals.shape
    if clusters < 2 * size:  # Only a part of the matched samples was used.
        return np.zeros((2, 2))
    moments = np.array([((normals * row) @ normals.T).ravel() for row in centred])
    lengths = (normals**2).sum(axis=0)
    own = (centred * (lengths**2 - 2 * lengths + size)) @ centred.T
    # Matching uses up `size` of the clusters' degrees of freedom, which shrinks each moment.
    part: FloatArray = (moments @ moments.T - own) / (2 * clusters * (1 - size / clusters) ** 2)
    return part
