"""Tell a favourite from a team that leads a crowd of its equals only by sampling error."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from runin.analysis.chance import Chance
from runin.model.ratings import Fit
from runin.simulation.forecast import Forecast

STANDARD_ERRORS = 4  # Generous, because the leader is the luckiest of many.
CROWD = 3


def crowd_around(
    forecast: Forecast, team: str, chances: Sequence[tuple[str, Chance]], least: int = CROWD
) -> int:
    """Count the teams that are rated as this one is and have its chance, give or take sampling.

    It counts itself. The answer is 0 if there are fewer than `least`.
    """
    if len(alike := _rated_alike(forecast.fit)[team]) < least:
        return 0
    own = dict(chances)[team]
    values = np.array([each.value for name, each in chances if name in alike and not each.proved])
    errors = np.sqrt((values * (1 - values) + own.value * (1 - own.value)) / forecast.runs)
    count = int((np.abs(values - own.value) < STANDARD_ERRORS * errors).sum())
    return count if count >= least and not own.proved else 0


def favourite_count(forecast: Forecast, ranked: Sequence[tuple[str, Chance]]) -> int:
    """Count the teams, listed likeliest first, that come before the first one in a crowd."""
    crowded = (n for n, (team, _) in enumerate(ranked) if crowd_around(forecast, team, ranked))
    return next(crowded, len(ranked))


@lru_cache(maxsize=4)
def _rated_alike(fit: Fit) -> dict[str, set[str]]:
    """Map each team to those with the same ratings, itself included."""
    gaps = np.abs(fit.attack[:, None] - fit.attack) + np.abs(fit.defence[:, None] - fit.defence)
    return {
        team: {fit.teams[each] for each in np.flatnonzero(own < 1e-6)}
        for team, own in zip(fit.teams, gaps, strict=True)
    }
