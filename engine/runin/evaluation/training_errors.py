"""The errors of past forecasts, whose squares the calibrated model's constants minimise."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from runin.arrays import FloatArray
from runin.competition.cutoff import Cutoff, rewind
from runin.competition.season import Season
from runin.evaluation.match_backtest import outcome_indices
from runin.evaluation.pool_cases import Case, forecast
from runin.model.calibrated import fit_calibrated
from runin.model.hyperparameters import Hyperparameters
from runin.model.observations import Observations, observations_of, with_results
from runin.model.ratings import log_rates

# An error in a match's chances has weight 1. The closing odds are a far less noisy target than the
# result. A team's remaining points count again at every cut-off.
_GOALS_WEIGHT, _POINTS_WEIGHT, _CLOSING_ODDS_WEIGHT = 0.15, 0.3, 2
_WEEKS_BETWEEN_CUTOFFS = 6
_POINTS = np.array([[3, 0], [1, 1], [0, 3]])
_GOALS = np.arange(1, 13)[:, None, None]


class Origin(NamedTuple):
    """A cut-off in a training season."""

    known: Sequence[Observations]  # The earlier seasons, and this one up to the cut-off.
    whole: Observations
    week: slice  # The matches of the week after the cut-off.
    following: slice  # Those up to the next cut-off.


def origins_of(seasons: Sequence[Season], alone: bool = False, phase: int = 0) -> Iterator[Origin]:
    """Yield each season's start and every sixth week, from one that varies with `phase`."""
    every = with_results(seasons)
    for number, whole in enumerate(every):
        history, weeks = [] if alone else every[:number], whole.weeks
        first = 1 + (number + phase) % _WEEKS_BETWEEN_CUTOFFS
        chosen = weeks[:1] + weeks[first::_WEEKS_BETWEEN_CUTOFFS]
        ends = [week.start for week in chosen[1:]] + [len(whole.matches)]
        for week, end in zip(chosen, ends, strict=False):
            known = rewind(whole.season, Cutoff(as_of=whole.matches[week.start].date))
            known_seasons = [*history, observations_of(known)]
            yield Origin(known_seasons, whole, week, slice(week.start, end))


def forecast_errors(origins: Sequence[Origin], hyper: Hyperparameters) -> FloatArray:
    """Return the errors in the following matches' chances and goals, and the remaining points."""
    errors = []
    for known, whole, week, following in origins:
        fit, size = fit_calibrated(known, hyper.xi, hyper), following.stop - week.start
        logs = log_rates(fit.parameters, whole.sides[week.start :], whole.neutral[week.start :])
        chances = chances_of(logs, fit.rho)
        misses = chances - np.eye(3)[outcome_indices(whole.goals[week.start :])]
        left = np.maximum(_by_team(whole, week, np.ones_like(logs)), 1)
        errors += [
            misses[:size, ::2].ravel(),
            _GOALS_WEIGHT * (np.exp(logs[:size]) - whole.goals[following]).ravel(),
            _POINTS_WEIGHT * _by_team(whole, week, misses @ _POINTS) / np.sqrt(left),
        ]
        prices = whole.prices
        if (chosen := (prices.numbers >= week.start) & (prices.numbers < week.stop)).any():
            ours, theirs = prices.numbers[chosen] - week.start, prices.log_rates[chosen]
            gaps = (chances[ours] - chances_of(theirs, fit.rho))[:, ::2]
            goals = _GOALS_WEIGHT * (np.exp(logs[ours]) - np.exp(theirs))
            errors.append(_CLOSING_ODDS_WEIGHT * np.append(gaps, goals))
    return np.concatenate(errors)


def pool_errors(cases: Sequence[tuple[Case, float]], hyper: Hyperparameters) -> FloatArray:
    """Return the errors in the chances and goals of the matches after a share of each season."""
    errors = []
    for case, share in cases:
        goals = observations_of(case.season).goals
        chances, rates = forecast(case, hyper, share)
        misses = (chances - np.eye(3)[outcome_indices(goals)])[:, ::2]
        both = np.hstack([misses, _GOALS_WEIGHT * (rates - goals)])
        errors.append(both[int(share * len(goals)) :].ravel())
    return np.concatenate(errors)


def chances_of(logs: FloatArray, rho: float) -> FloatArray:
    """Return the (matches, 3) outcome chances, several times as fast as from score matrices."""
    rates = np.exp(logs.T)
    home, away = np.vstack([np.exp(-rates)[None], rates / _GOALS]).cumprod(axis=0).swapaxes(0, 1)
    moved = rho * home[1] * away[1]
    win = (home[1:] * away[:-1].cumsum(axis=0)).sum(axis=0) + moved
    draw = (home * away).sum(axis=0) - 2 * moved
    return np.stack([win, draw, 1 - win - draw], axis=1)


def _by_team(whole: Observations, week: slice, figures: FloatArray) -> FloatArray:
    """Sum each side's figure in the matches from `week` on, for each team."""
    sides = whole.sides[week.start :].ravel()
    return np.asarray(np.bincount(sides, figures.ravel(), len(whole.season.teams)), float)
