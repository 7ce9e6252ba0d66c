from functools import partial

import msgspec
import numpy as np
import pytest
from msgspec.structs import fields, replace

from runin.competition.season import season_of
from runin.evaluation.fit_hyperparameters import GROUPS, SHARE, fit_group, training_origins
from runin.evaluation.training_data import with_odds
from runin.evaluation.training_errors import chances_of, forecast_errors, origins_of
from runin.model.hyperparameters import FITTED, FITTED_FILE
from runin.model.score_matrix import outcome_chances, score_matrix
from tests.runin.model.leagues import play, strengths_of


@pytest.mark.parametrize("planted", [0.25, 0.8])
def test_the_fit_recovers_a_planted_persistence(planted):
    spread, rng = 0.25, np.random.default_rng(0)
    change = spread * (1 - planted**2) ** 0.5
    origins = []
    for league in range(20):
        first = strengths_of(16, spread, league)
        second = {team: planted * old + rng.normal(0, change) for team, old in first.items()}
        seasons = [play(first, 2000, seed=league), play(second, 2001, seed=league)]
        origins += [origin for origin in origins_of(seasons) if origin.week.start == 0]
    plain = replace(FITTED, skew=0, strength_sds=(spread, spread))
    errors = partial(forecast_errors, origins)
    fitted = fit_group(errors, plain, {"strength_persistence": SHARE})
    assert fitted.strength_persistence == pytest.approx(planted, abs=0.1)
    assert replace(fitted, strength_persistence=FITTED.strength_persistence) == plain
    # The value in use is no part of the answer.
    other = replace(plain, strength_persistence=0.01)
    assert fit_group(errors, other, {"strength_persistence": SHARE}) == fitted


def test_the_file_holds_the_fitted_constants_and_no_design_choice():
    saved = msgspec.json.decode(FITTED_FILE.read_bytes())
    required = {field.name for field in (*fields(FITTED), *fields(FITTED.pool)) if field.required}
    assert {*saved, *saved["pool"]} == required == {"pool"}.union(*GROUPS.values())


def test_the_quick_chances_are_those_of_the_score_matrices():
    rates = np.array([[1.5, 1.1], [0.3, 2.9], [3.2, 0.5]])
    expected = outcome_chances(score_matrix(*rates.T, -0.08))
    np.testing.assert_allclose(chances_of(np.log(rates), -0.08), expected, atol=1e-4)


def test_training_sees_no_test_season_and_nothing_after_a_cutoff(data):
    origins = list(training_origins(data, "odds"))
    assert max(origin.whole.season.label for origin in origins) == "2015-16"
    for known, _, week, _ in origins:
        assert len(known[-1].matches) == week.start and not known[-1].prices.fixtures


def test_odds_are_copied_from_a_source_that_spells_teams_otherwise():
    season = play(strengths_of(6))
    matches = [replace(m, odds=(2 + n, 3, 4)) for n, m in enumerate(season.matches)]
    other = [replace(m, home=m.home[::-1], away=m.away[::-1]) for m in matches[1:]]
    assert with_odds(season, season_of("", other)).matches == (season.matches[0], *matches[1:])
