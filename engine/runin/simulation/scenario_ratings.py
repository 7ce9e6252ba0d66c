"""The ratings under a scenario: held fixed or updated by its pins, and then nudged."""

import datetime as dt
from dataclasses import replace
from functools import lru_cache

import numpy as np

from runin.competition.match import OUTCOMES, Match, Outcome
from runin.competition.season import Season
from runin.grammar import long_date
from runin.model.dated_nudges import dated_nudges
from runin.model.fit import fit
from runin.model.ratings import FIRST_TEAM, Fit
from runin.model.score_matrix import outcome_chances, score_matrix
from runin.simulation.rating_samples import MAX_RATE
from runin.simulation.setup import Setup
from runin.standings.scenario_season import season_under

_QUADRATURE_POINTS = 9
_cached_fit = lru_cache(maxsize=64)(fit)  # Enough for a timeline, which a pin plays again.


def held_ratings(setup: Setup) -> Fit:
    """Fit the ratings to the real results alone."""
    return _fitted(setup.season, setup)


def _fitted(season: Season, setup: Setup) -> Fit:
    return _cached_fit(season, setup.history, setup.model, setup.evidence, setup.expectations)


def ratings_for(setup: Setup) -> Fit:
    """Return the ratings that this setup's seasons are played with."""
    scenario = setup.scenario
    if scenario.ratings_learn:
        season, pins = season_under(setup.season, setup.rules, scenario), scenario.outcome_pins
        ratings = _fitted(season, setup)
        for match in season.remaining:
            if pin := pins.get(match.fixture):
                ratings = _given_outcome(ratings, match, pin)
    else:
        ratings = held_ratings(setup)
    return _nudged(ratings, setup) if scenario.nudges else ratings


def _nudged(ratings: Fit, setup: Setup) -> Fit:
    """Move the ratings by the nudges that cover every match left, and attach the other nudges."""
    parameters, notes, dated = ratings.parameters.copy(), list(ratings.notes), []
    nudges = [nudge for nudge in setup.scenario.nudges if nudge.team in ratings.teams]
    # In a season without dates, the cut-off is taken to be the day on which the first one starts.
    days = (nudge.start or nudge.end for nudge in nudges)
    today = setup.as_of or min(filter(None, days), default=dt.date.min)
    for nudge in nudges:
        start = nudge.start or today
        if start <= today and nudge.end is None:
            shifted = parameters[FIRST_TEAM:].reshape(2, -1)
            shifted[:, ratings.teams.index(nudge.team)] += nudge.log_shifts
        elif start > today and setup.is_rewound:
            notes.append(
                f"The change of rating for {nudge.team} starts on {long_date(start)}, after the "
                "forecast date, so this forecast does not know of it."
            )
        else:
            dated.append(nudge)
    timed = dated_nudges(tuple(dated), setup.season, setup.rules, today) if dated else None
    return replace(ratings, parameters=parameters, dated_nudges=timed, notes=tuple(notes))


def _given_outcome(ratings: Fit, match: Match, outcome: Outcome) -> Fit:
    """Update the ratings by Bayes' rule for an outcome with no score.

    The posterior is replaced by a normal with its mean and covariance, found by Gauss-Hermite
    quadrature over the match's two log rates.
    """
    if not ratings.season_covariance.any():
        return ratings
    hosted = match.host_first
    design = ratings.design_of(hosted.home, hosted.away, match.neutral)
    design = design[::-1] if match.away_is_host else design
    cross_covariance = ratings.season_covariance @ design.T
    rate_covariance = design @ cross_covariance
    nodes, weights = np.polynomial.hermite_e.hermegauss(_QUADRATURE_POINTS)
    offsets = np.linalg.cholesky(rate_covariance) @ np.stack(np.meshgrid(nodes, nodes)).reshape(
        2, -1
    )
    centre = (
        design @ ratings.parameters + ratings.offsets([match])[0] - rate_covariance.diagonal() / 2
    )
    home, away = np.minimum(np.exp(centre[:, None] + offsets), MAX_RATE)
    likelihood = outcome_chances(score_matrix(home, away, ratings.rho))[:, OUTCOMES.index(outcome)]
    posterior = np.outer(weights, weights).ravel() * likelihood
    gain = cross_covariance @ np.linalg.inv(rate_covariance)
    reduction = rate_covariance - np.cov(offsets, aweights=posterior, ddof=0)
    return replace(
        ratings,
        parameters=ratings.parameters + gain @ np.average(offsets, axis=1, weights=posterior),
        season_covariance=ratings.season_covariance - gain @ reduction @ gain.T,
    )
