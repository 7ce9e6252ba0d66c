"""The score matrix of a match in play, from its pre-match goal rates and its state.

Each side's further goals are Poisson, at its rate for the time left, scaled for the score and any
red cards. Dixon and Coles's correction applies to the final score, so at kick-off this is the
pre-match matrix. docs/model.md gives the evidence for each constant.
"""

import math
from typing import NamedTuple

import numpy as np

from runin.arrays import FloatArray
from runin.competition.match import FULL_TIME, HALF_TIME, MAX_GOALS, PERIOD_ENDS, InPlay
from runin.model.score_matrix import correction_slopes, outcome_chances, rho_limits, score_matrix

FIRST_HALF_SHARE = 0.44  # Of all goals.
EXTRA_TIME_SHARE = 30 / 90
# Each red card scales the goal rate of the side that is shown it, and of its opponent.
RED_CARD_FACTORS = (0.7, 1.65)
_MOST_GOALS_APART = 3  # A wider margin has no further effect.
_LOW_SCORES = np.stack(np.meshgrid([0, 1], [0, 1], indexing="ij"), axis=-1)


class ScoreEffects(NamedTuple):
    """What the score adds to a side's log goal rate. They grow from 0 during the first half."""

    level: float
    per_goal_ahead: float
    per_goal_behind: float


SCORE_EFFECTS = ScoreEffects(-0.02, 0.01, 0.07)


class _Period(NamedTuple):
    minutes: int
    added: int  # The minutes of added time that are expected.
    share: float  # Of the goals that are expected in 90 minutes.
    later: float  # The share of the periods that are sure to follow.


_PERIODS = (
    _Period(45, 3, FIRST_HALF_SHARE, 1 - FIRST_HALF_SHARE),
    _Period(45, 6, 1 - FIRST_HALF_SHARE, 0),
    _Period(15, 1, EXTRA_TIME_SHARE / 2, EXTRA_TIME_SHARE / 2),
    _Period(15, 2, EXTRA_TIME_SHARE / 2, 0),
)


def share_left(state: InPlay) -> float:
    """Return the goals still expected, as a share of those expected in a whole 90 minutes.

    Nobody knows when added time will end, so the time expected to remain decays towards 0.
    """
    end, period = next(
        each for each in zip(PERIOD_ENDS, _PERIODS, strict=True) if state.minute <= each[0]
    )
    if state.at_break and state.minute == end:
        return EXTRA_TIME_SHARE if end == FULL_TIME else period.later
    minutes = end - state.minute + period.added * math.exp(-state.added / period.added)
    return period.later + period.share * minutes / (period.minutes + period.added)


def further_goals_matrix(
    rates: FloatArray,
    rho: FloatArray | float,
    state: InPlay,
    half_time: bool = False,
    effects: ScoreEffects = SCORE_EFFECTS,
) -> FloatArray:
    """Return the chances of the goals still to come, as (..., home goals, away goals).

    `rates` is (..., 2), for a whole match. The goals are those up to the end of normal time, of
    extra time if that is due or has begun, or with `half_time` of a first half that is not over.
    """
    share = share_left(state) - half_time * (1 - FIRST_HALF_SHARE)
    lead = np.clip(
        np.subtract(state.score, state.score[::-1]), -_MOST_GOALS_APART, _MOST_GOALS_APART
    )
    shifts = effects.level + np.maximum(lead, 0) * effects.per_goal_ahead
    shifts += np.maximum(-lead, 0) * effects.per_goal_behind
    factors = np.exp(shifts * min(state.minute / HALF_TIME, 1))
    for factor, cards in zip(
        RED_CARD_FACTORS, (state.red_cards, state.red_cards[::-1]), strict=True
    ):
        factors *= np.power(factor, cards)
    left = np.minimum(rates * share * factors, MAX_GOALS)
    matrix = score_matrix(left[..., 0], left[..., 1], 0)
    # Extra time is corrected as a short match of its own, as it is in a simulated tie.
    score, whole = ((0, 0), left) if state.in_extra_time else (state.score, rates)
    limits = rho_limits(whole.max(axis=-1).clip(1e-9), whole.prod(axis=-1))
    slopes = correction_slopes(_LOW_SCORES + np.array(score), whole[..., None, None, :])
    matrix[..., :2, :2] *= 1 + np.clip(rho, *limits)[..., None, None] * slopes
    matrix /= matrix.sum(axis=(-2, -1), keepdims=True)
    return matrix


def live_outcome_chances(rates: FloatArray, rho: FloatArray | float, state: InPlay) -> FloatArray:
    """Return the chances of a home win, a draw and an away win, as (..., 3)."""
    return outcome_chances(further_goals_matrix(rates, rho, state), state.score)


def final_score_matrix(further: FloatArray, state: InPlay) -> FloatArray:
    """Add the goals already scored to a matrix of further goals, keeping it square."""
    return np.pad(further, [(goals, max(state.score) - goals) for goals in state.score])
