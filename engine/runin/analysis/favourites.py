"""Tell a favourite from a team that leads a crowd of its equals only by sampling error."""

from collections.abc import Sequence

import numpy as np

from runin.analysis.chance import Chance
from runin.simulation.forecast import Forecast

_STANDARD_ERRORS = 4  # Generous, because the leader is the luckiest of many.
CROWD = 3


def crowd_around(
    forecast: Forecast, team: str, chances: Sequence[tuple[str, Chance]], least: int = CROWD
) -> int:
    """Count the teams that are rated as this one is and have its chance, give or take sampling.

    It counts itself. The answer is 0 if there are fewer than `least`.
    """
    fit, own = forecast.fit, dict(chances)[team]
    index = fit.teams.index(team)
    gaps = np.abs(fit.attack - fit.attack[index]) + np.abs(fit.defence - fit.defence[index])
    alike = {fit.teams[each] for each in np.flatnonzero(gaps < 1e-6)}
    values = np.array([each.value for name, each in chances if name in alike and not each.proved])
    errors = np.sqrt((values * (1 - values) + own.value * (1 - own.value)) / forecast.runs)
    count = int((np.abs(values - own.value) < _STANDARD_ERRORS * errors).sum())
    return count if count >= least and not own.proved else 0


def favourite_count(forecast: Forecast, ranked: Sequence[tuple[str, Chance]]) -> int:
    """Count the teams, listed likeliest first, that come before the first one in a crowd."""
    crowded = (n for n, (team, _) in enumerate(ranked) if crowd_around(forecast, team, ranked))
    return next(crowded, len(ranked))
