"""Estimates the standard error of a share of simulated seasons, which are not independent.

A block of seasons shares a rating sample, and the next block has its mirror image. So a pair of
blocks is one cluster, and the share is a ratio estimator under cluster sampling. The samples also
have their covariance matched exactly, which cancels whatever part of a cluster's count is quadratic
in the ratings. That part is estimated and taken off: left in, it can more than double the error.
"""

import math

import numpy as np

from runin.analysis.events.predicates import Flags
from runin.arrays import FloatArray
from runin.simulation.rating_samples import RatingSamples

FEWEST_SEASONS = 30  # With fewer, a share is too rough to quote and its spread cannot be measured.
# Stratified scorelines seldom save more than half of the binomial variance. This limits the harm
# of overestimating the quadratic part, whose estimate is noisy.
_LEAST_OF_BINOMIAL = 0.5


class ClusterCounts:
    """Running sums over batches, from which the share of hits and its error follow."""

    def __init__(self) -> None:
        self.hits = self.seasons = self._clusters = 0
        # Both are 2 × 2, over the clusters' counts of hits and of seasons.
        self._products, self._quadratic = np.zeros((2, 2)), np.zeros((2, 2))

    def add(self, hits: Flags, counted: Flags, samples: RatingSamples) -> None:
        starts = np.arange(0, len(hits), 2 * samples.block_length)
        counts = np.add.reduceat((hits, counted), starts, axis=1, dtype=np.int64)
        self.hits += int(counts[0].sum())
        self.seasons += int(counts[1].sum())
        self._clusters += len(starts)
        self._products += counts @ counts.T
        self._quadratic += _quadratic_part(counts - counts.mean(axis=1, keepdims=True), samples)

    @property
    def standard_error(self) -> float:
        share = self.hits / self.seasons
        binomial = share * (1 - share) / self.seasons
        if not binomial or min(self.seasons, self._clusters) < FEWEST_SEASONS:
            return math.sqrt(binomial)
        residual = np.array([1, -share]) / self.seasons
        whole = max(residual @ self._products @ residual, 0)
        rest = whole - residual @ self._quadratic @ residual
        return math.sqrt(min(whole, max(rest, _LEAST_OF_BINOMIAL * binomial)))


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
