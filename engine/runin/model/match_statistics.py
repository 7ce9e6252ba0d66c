"""Blends each score with the match statistics, which measure performance with less noise."""

import numpy as np

from runin.arrays import FloatArray
from runin.model.hyperparameters import Hyperparameters
from runin.model.observations import SHOTS, Observations


def blended_goals(
    observations: Observations, known: int, hyper: Hyperparameters
) -> tuple[FloatArray, FloatArray]:
    """Return the first `known` matches' blended goals, (matches, 2), and each match's weight."""
    goals, present = observations.goals[:known], observations.has_statistics[:, :known]
    if not np.count_nonzero(present):
        return goals, np.ones(known)
    on_target = hyper.shots_share * hyper.on_target_share
    shares = np.array([hyper.shots_share - on_target, on_target, hyper.xg_share])
    used = present.astype(float)
    figures = observations.statistics[:, :known].reshape(len(shares), -1) * used.repeat(2, axis=1)
    figures[SHOTS] **= hyper.shot_power
    figures *= 1 + hyper.game_state * np.sign(goals - goals[:, ::-1]).ravel()
    # The figures are rescaled to goals each season, since sources change what they count as a shot.
    scales = used @ (goals[:, 0] + goals[:, 1]) / np.maximum(figures.sum(axis=1), 1e-9)
    implied_goals, uncapped_share = (shares * scales) @ figures, shares @ used
    # Shots and xG are strongly correlated, so together they take no more than the greater share.
    cap = max(hyper.shots_share, hyper.xg_share)
    cap_factor = cap / np.maximum(uncapped_share, cap)
    share = uncapped_share * cap_factor
    blend = (1 - share).repeat(2) * goals.ravel() + cap_factor.repeat(2) * implied_goals
    return blend.reshape(-1, 2), 1 + hyper.weight_per_share * share
