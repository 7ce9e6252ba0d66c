"""The entry point for fitting either model to results."""

from collections.abc import Sequence
from functools import partial

from runin.competition.expectation import Expectation
from runin.competition.season import Season
from runin.model.calibrated import PriorAdjustment, fit_calibrated
from runin.model.classic import fit_classic
from runin.model.expected_prior import with_expectations_noted, with_expected_strengths
from runin.model.hyperparameters import FITTED, Hyperparameters
from runin.model.model_settings import ModelSettings, xi_of
from runin.model.newcomers import with_directions, with_directions_noted
from runin.model.observations import observations_of, with_results
from runin.model.pool import is_league
from runin.model.pool_notes import with_pool_notes, with_unknown_noted
from runin.model.pool_prior import pool_ratings
from runin.model.ratings import Fit


def fit(
    season: Season,
    history: Sequence[Season],
    settings: ModelSettings,
    evidence: Sequence[Season] = (),
    expectations: Sequence[Expectation] = (),
    *,
    hyper: Hyperparameters = FITTED,
) -> Fit:
    """Fit the ratings of `season`'s teams as of its latest result. `history` is oldest first."""
    seasons = [
        *with_results(history, settings.use_odds),
        observations_of(season, settings.use_odds),
    ]
    if settings.kind == "classic":
        return fit_classic(seasons, xi_of(settings))
    adjustments: list[PriorAdjustment] = []
    if pool := pool_ratings(seasons, evidence, hyper):
        adjustments.append(lambda prior, *_: pool.revise(prior, hyper))
    else:
        adjustments.append(lambda prior, *_: with_directions(prior, seasons, hyper))
    if expectations:
        adjustments.append(partial(with_expected_strengths, expectations))
    ratings = fit_calibrated(seasons, xi_of(settings), hyper, adjustments)
    if pool:
        ratings = with_pool_notes(ratings, seasons, pool)
    elif evidence and not is_league(season):
        ratings = with_unknown_noted(ratings, season.teams)
    else:
        ratings = with_directions_noted(ratings, seasons)
    return with_expectations_noted(ratings, len(expectations)) if expectations else ratings
