"""Estimates chances given each result of each remaining match, all from one simulation.

The seasons in which a team won also suggest that it is better than was thought, as does a pin
while the ratings learn. A pin with the ratings held does not: weighting each season by
1 / P(result | its rating sample) undoes the suggestion.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from runin.arrays import FloatArray, IntArray
from runin.competition.match import Match
from runin.progress import Progress
from runin.simulation.forecast import Forecast

_FEWEST_SEASONS = 30  # A result needs this many simulated seasons for a chance to be given.
_FALSE_ALARMS = 0.01  # The chance that noise alone passes as a finding, over a whole list.


class ConditionalChances(NamedTuple):
    """Conditional chances, in arrays whose last axis is home win, draw and away win."""

    chances: FloatArray  # NaN after a result that too few seasons had.
    seasons: FloatArray  # How many equally weighted seasons each chance is worth.

    @property
    def swing(self) -> FloatArray:
        spread: FloatArray = np.fmax.reduce(self.chances, -1) - np.fmin.reduce(self.chances, -1)
        return np.nan_to_num(spread)

    @property
    def expected_move(self) -> FloatArray:
        """The mean distance that the result moves the chance, each result weighed by its own."""
        chances, seasons = np.nan_to_num(self.chances), self.seasons * ~np.isnan(self.chances)
        shares = seasons / seasons.sum(-1, keepdims=True).clip(1)
        mean = (shares * chances).sum(-1, keepdims=True)
        moves: FloatArray = (shares * abs(chances - mean)).sum(-1)
        return moves

    def beyond_noise(self, tests: int) -> NDArray[np.bool_]:
        """Test that the three chances differ, by likelihood ratio with a Bonferroni correction."""
        seasons = np.where(np.isnan(self.chances), 0, self.seasons)
        ends = np.nan_to_num(np.stack([self.chances, 1 - self.chances])).clip(1e-12)
        pooled = (ends * seasons).sum(-1, keepdims=True) / seasons.sum(-1, keepdims=True).clip(1)
        evidence = (seasons * ends * np.log(ends / pooled.clip(1e-12))).sum(axis=(0, -1))
        # With two degrees of freedom, the p-value is exp(-evidence).
        found: NDArray[np.bool_] = evidence > np.log(max(tests, 1) / _FALSE_ALARMS)
        return found


def open_matches(forecast: Forecast) -> list[Match]:
    """List the matches that are neither played nor pinned, in playing order."""
    pins = forecast.sample.outcome_pins
    return [match for match in forecast.season.remaining if match.fixture not in pins]


def given_results(
    forecast: Forecast,
    matches: Sequence[Match],
    events: Iterable[NDArray[np.bool_]],
    chosen: IntArray,
    progress: Progress,
) -> ConditionalChances:
    """Estimate the chances of some events after each result of some of the `open_matches`.

    `events` and `chosen` are as in `SimulatedSeasons.frequencies_by_result`.
    """
    chances, seasons = forecast.sample.frequencies_by_result(
        matches,
        events,
        chosen,
        weighted=not forecast.setup.scenario.ratings_learn,
        progress=progress,
    )
    seasons = np.broadcast_to(seasons[:, None], chances.shape)
    chances[seasons < _FEWEST_SEASONS] = np.nan
    return ConditionalChances(chances, seasons)
