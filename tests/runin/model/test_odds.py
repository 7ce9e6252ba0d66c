import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.stats import poisson, skellam

from runin.competition.match import Match
from runin.model.odds import fair_chances, implied_rates

NAN = float("nan")


def prices_for(home, away, power=0.95, rho=-0.085):
    """A match priced from scipy's distributions, with a margin by the power method."""
    moved = rho * poisson.pmf(1, home) * poisson.pmf(1, away)
    outcomes = skellam.sf(0, home, away), skellam.pmf(0, home, away), skellam.cdf(-1, home, away)
    chances = np.array(outcomes) + moved * np.array([1, -2, 1])
    totals = np.array([poisson.sf(2, home + away), poisson.cdf(2, home + away)])
    return {
        "odds": tuple((chances**-power).tolist()),
        "over_under": tuple((totals**-power).tolist()),
    }


@pytest.mark.parametrize("odds", [(1.23, 6.02, 12.55), (2.7, 3.4, 2.9), (1.01, 17, 51), (1.8, 1.9)])
def test_the_margin_is_removed_by_the_power_method(odds):
    inverse = 1 / np.array(odds)
    power = brentq(lambda power: (inverse**power).sum() - 1, 0.5, 5)
    assert fair_chances(np.array([odds]))[0] == pytest.approx(inverse**power, abs=1e-4)


@pytest.mark.parametrize("with_total", [True, False])
def test_the_rates_behind_the_prices_are_recovered(with_total):
    rates = [(1.5, 1.1), (0.6, 0.7), (3.8, 0.4), (0.3, 2.9), (2.4, 2.2), (5, 0.3)]
    dropped = {} if with_total else {"over_under": None}
    found = implied_rates([Match("A", "B", **prices_for(*r) | dropped) for r in rates])
    np.testing.assert_allclose(found, rates, rtol=0.01 if with_total else 0.03)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "odds",
    [
        None,
        (0, 0, 0),
        (-2, 3, 4),
        (1, 3, 4),
        (185, 3.5, 4.2),
        (1.1, 1.1, 1.1),
        (NAN, 3, 3),
        (2, float("inf"), 2),
        (2, 500, 2),
        (40, 1.02, 40),
    ],
)
def test_an_absurd_price_costs_only_itself(odds):
    found = implied_rates([Match("A", "B", odds=odds), Match("A", "B", **prices_for(1.5, 1.1))])
    assert np.isnan(found[0]).all()
    assert found[1] == pytest.approx((1.5, 1.1), rel=0.01)


def test_a_mistyped_over_under_price_leaves_the_draw_to_give_the_total():
    match = Match("A", "B", odds=prices_for(1.5, 1.1)["odds"], over_under=(190, 1.9))
    found = implied_rates([match])
    assert found[0] == pytest.approx((1.5, 1.1), rel=0.02)
