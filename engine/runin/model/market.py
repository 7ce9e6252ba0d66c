"""Updates the posterior with bookmakers' prices, each a noisy observation of the ratings.

A price is read as a supremacy and a total: half the difference, and the mean, of the two log goal
rates that it implies.
"""

import numpy as np

from runin.arrays import FloatArray
from runin.competition.match import Fixture
from runin.model.hyperparameters import Hyperparameters
from runin.model.match_statistics import blended_goals
from runin.model.observations import Observations, Prices
from runin.model.poisson import diagonal
from runin.model.posterior import Posterior, to_parameters
from runin.model.prior import RatingDistribution, centred
from runin.model.ratings import BASE, FIRST_TEAM, HOME, centring, log_rates

_TO_SUPREMACY_AND_TOTAL = np.array([[0.5, -0.5], [0.5, 0.5]])
# A price counts half if it is this far from the other prices, or this many SDs from the results.
_OUTLIER_DISTANCE, _OUTLIER_SDS = 0.15, 4
# A fixture's own price may stray further from the ratings, since it knows the team news.
_FIXTURE_OUTLIER_DISTANCE = 0.5


def update_with_prices(
    posterior: Posterior,
    observations: Observations,
    known: int,
    hyper: Hyperparameters,
    with_fixtures: bool = False,
) -> Posterior:
    """Update with the prices of the first `known` matches and, if asked, of the coming fixtures."""
    prices = observations.prices if with_fixtures else observations.prices.before(known)
    if not len(prices.numbers):
        return posterior
    shift, covariance = _update(posterior, observations, known, prices, hyper.odds_days, hyper)
    count = len(observations.season.teams)
    parameters = posterior.parameters + shift @ (centring(count) @ to_parameters(count)).T
    return posterior._replace(parameters=parameters, covariance=covariance)


def carried_distribution(
    posterior: Posterior, observations: Observations, hyper: Hyperparameters
) -> RatingDistribution:
    """Return a finished season's posterior with its prices, remembered for longer than usual.

    The last weeks' prices reflect injuries and what is at stake, which do not outlast the summer.
    """
    known, distribution = len(observations.matches), posterior.distribution
    prices, teams = observations.prices.before(known), distribution.teams
    if not len(prices.numbers):
        return distribution
    shift, covariance = _update(
        posterior, observations, known, prices, hyper.odds_summer_days, hyper
    )
    strength, style = np.split(shift[:, FIRST_TEAM:], 2, axis=1)
    kept = (diagonal(covariance) / diagonal(posterior.covariance))[:, FIRST_TEAM : -style.shape[1]]
    teams = teams._replace(
        strength=teams.strength + centred(strength),
        strength_variance=kept * teams.strength_variance,
        style=teams.style + centred(style),
    )
    return distribution._replace(teams=teams)


def fixture_offsets(
    parameters: FloatArray, observations: Observations, hyper: Hyperparameters
) -> dict[Fixture, tuple[float, float]]:
    """Return what each coming fixture's price adds to its two log rates."""
    prices = observations.prices
    if not prices.fixtures:
        return {}
    coming = slice(-len(prices.fixtures), None)
    gaps = prices.log_rates[coming] - log_rates(
        parameters, prices.sides[coming], prices.neutral[coming]
    )
    trust = _trust(gaps @ _TO_SUPREMACY_AND_TOTAL.T / _FIXTURE_OUTLIER_DISTANCE)
    # The price of a postponed match goes stale.
    trust *= _age_weights(observations.length - prices.days[coming], hyper.odds_days, hyper)
    return {
        match.fixture: (visitor, host) if match.away_is_host else (host, visitor)
        for match, (host, visitor) in zip(prices.fixtures, (gaps * trust).tolist(), strict=True)
    }


def _update(
    posterior: Posterior,
    observations: Observations,
    known: int,
    prices: Prices,
    memory_days: float,
    hyper: Hyperparameters,
) -> tuple[FloatArray, FloatArray]:
    """Return the change in the mean, and the new covariance, as in `Posterior.covariance`."""
    covariance, fits = posterior.covariance, len(posterior.parameters)
    design = _design(len(observations.season.teams), prices)
    fitted = log_rates(posterior.parameters, prices.sides, prices.neutral)
    gaps = _observed(observations, known, prices, hyper) - fitted @ _TO_SUPREMACY_AND_TOTAL.T
    gaps = gaps.reshape(fits, -1)
    today = observations.days[known - 1] if known else 0
    weights = _age_weights(today - prices.days, memory_days, hyper) / hyper.odds_noise_sd**2

    # Outliers are judged first against the results, and then against the other prices.
    spread = np.sqrt(np.vecdot(design @ covariance, design))
    misses = gaps / np.maximum(_OUTLIER_SDS * spread, _OUTLIER_DISTANCE)
    for _ in range(2):
        trusted = (weights * _trust(misses.reshape(fits, -1, 2))).repeat(2, axis=1)
        weighted = (design * trusted).mT
        updated = np.linalg.solve(
            np.eye(len(design.T)) + covariance @ (weighted @ design), covariance
        )
        shift = (updated @ (weighted @ gaps[..., None]))[..., 0]
        misses = (gaps - shift @ design.T) / _OUTLIER_DISTANCE
    return shift, np.asarray(updated, float)


def _design(count: int, prices: Prices) -> FloatArray:
    """Return a row for each price's supremacy and total, in the basis of `to_parameters`."""
    design = np.zeros((len(prices.sides), 2, FIRST_TEAM + 2 * count))
    rows = np.arange(len(design))[:, None]
    design[:, 0, HOME], design[:, 1, BASE] = ~prices.neutral / 2, 1
    design[rows, 0, FIRST_TEAM + prices.sides] = 1, -1
    design[rows, 1, FIRST_TEAM + count + prices.sides] = 1
    return design.reshape(-1, design.shape[-1])


def _observed(
    observations: Observations, known: int, prices: Prices, hyper: Hyperparameters
) -> FloatArray:
    """Return each price's supremacy and total, moved toward the match that it came before."""
    played = prices.numbers[prices.numbers < known]
    blend, match_weights = blended_goals(observations, known, hyper)
    rates = np.exp(prices.log_rates[: len(played)])
    surprise = (blend[played] - rates) @ _TO_SUPREMACY_AND_TOTAL.T * match_weights[played, None]
    observed: FloatArray = prices.log_rates @ _TO_SUPREMACY_AND_TOTAL.T
    observed[: len(played)] += surprise * hyper.odds_result_pull
    return observed


def _age_weights(ages: FloatArray, memory_days: float, hyper: Hyperparameters) -> FloatArray:
    """Weigh prices by their ages in days, giving (prices, 1). Those for later dates weigh 1."""
    return (1 + np.maximum(ages, 0)[:, None] / memory_days) ** -hyper.odds_decay_power


def _trust(misses: FloatArray) -> FloatArray:
    """Weigh prices by their (..., 2) misses: near 1 up to a miss of ½, and near 0 from 2."""
    squared = np.vecdot(misses, misses)[..., None]
    trust: FloatArray = 1 / (1 + squared * squared * squared)
    return trust
