"""Turns bookmakers' odds into chances, and chances into the two goal rates that give them."""

from collections.abc import Sequence

import numpy as np

from runin.arrays import FloatArray
from runin.competition.match import OVERROUND_RANGE, Match
from runin.model.score_matrix import LOG_FACTORIALS

_LEAST_RATE, _MOST_RATE = 0.05, 7.0
_GOALS = np.arange(18.0)
# A row gives the log chance of that many goals from the log rate, the rate and 1.
_LOG_POISSON = np.stack([_GOALS, -np.ones_like(_GOALS), -LOG_FACTORIALS[: len(_GOALS)]], axis=1)
_MARGINS = np.subtract.outer(_GOALS, _GOALS)
# Over a grid of scores, these sum to the chances of margins of 0, 1 and -1, and to the home side's
# chance less the away side's.
_SUMS = np.vstack([_MARGINS == 0, _MARGINS == 1, _MARGINS == -1, np.sign(_MARGINS)])
_NEWTON_STEPS = 6
_TOLERANCE = 0.005
# With this ρ, the price of the draw and the price of over 2.5 imply the same goals on average.
_MARKET_RHO = -0.085

_TOTALS = np.linspace(1, _MOST_RATE, 200)
_OVER_CHANCES = 1 - np.exp(-_TOTALS) * (1 + _TOTALS + _TOTALS**2 / 2)


def fair_chances(odds: FloatArray) -> FloatArray:
    """Remove the margin from (matches, outcomes) decimal odds by the power method.

    The inverse odds are raised to the power at which they add up to 1, which takes more from long
    shots than from favourites. A row that no bookmaker could have offered becomes NaN.
    """
    inverse = 1 / np.where((odds > 1) & np.isfinite(odds), odds, np.nan).T.copy()
    book, (least, most) = inverse.sum(axis=0), OVERROUND_RANGE
    logs = np.log(np.where((book >= least) & (book <= most), inverse, np.nan))
    chances: FloatArray = np.exp(logs)
    for _ in range(_NEWTON_STEPS):
        excess = chances.sum(axis=0) - 1
        if not (np.abs(excess) > 1e-9).any():
            break
        chances *= np.exp(logs * (-excess / (chances * logs).sum(axis=0)))
    return chances.T


def implied_rates(matches: Sequence[Match]) -> FloatArray:
    """Solve for the (matches, 2) goal rates that the odds imply, or NaN where none do.

    The rates give the home side's chance less the away side's, and the chance of over 2.5 goals
    or, failing that, of a draw.
    """
    prices: list[float] = []
    for match in matches:
        prices += match.odds or (0, 0, 0)
        prices += match.over_under or (0, 0)
    odds = np.fromiter(prices, float, len(prices)).reshape(-1, 5)
    (home, draw, away), (over, _) = fair_chances(odds[:, :3]).T, fair_chances(odds[:, 3:]).T
    total = np.interp(over, _OVER_CHANCES, _TOTALS, left=np.nan, right=np.nan)
    has_total = np.isfinite(total)
    lead = home - away
    # The first guess is close enough that one step usually solves a match with a total.
    goals = np.where(has_total, total, 2.6)
    margin = lead * np.sqrt(goals + 0.1) * np.polyval((0.365, 0.146, 1.305), lead**2)
    rates = np.maximum(goals + np.outer((1, -1), margin), 2 * _LEAST_RATE) / 2
    for _ in range(2 * _NEWTON_STEPS):
        terms = np.stack([np.log(rates), rates, np.ones_like(rates)], axis=1)
        scored, conceded = np.exp(_LOG_POISSON @ terms)
        summed = (_SUMS @ conceded).reshape(4, *scored.shape)
        level, one_up, one_down, ahead = np.einsum("kgm,gm->km", summed, scored)
        lead_miss = lead - ahead
        draw_miss = draw - level + 2 * _MARKET_RHO * scored[1] * conceded[1]
        second_miss = np.where(has_total, total - rates.sum(axis=0), draw_miss)
        unsolved = np.abs(lead_miss) + np.abs(second_miss) > _TOLERANCE
        # These are the derivatives of the two matched figures by the two rates.
        a, b = level + one_down, -level - one_up
        c, d = np.where(has_total, 1, [one_down - level, one_up - level])
        step = np.array([d * lead_miss - b * second_miss, a * second_miss - c * lead_miss])
        rates = (rates + step / (a * d - b * c)).clip(
            np.maximum(rates / 2, _LEAST_RATE), _MOST_RATE
        )
        if not unsolved.any():
            break
    return np.where(unsolved, np.nan, rates).T
