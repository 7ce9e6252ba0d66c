"""Find the decay rate that maximises the out-of-sample log-likelihood of past scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from runin.arrays import FloatArray
from runin.competition.season import Season
from runin.errors import InputError
from runin.model.model_settings import DEFAULT_XI, ModelKind, half_life_days
from runin.model.score_matrix import score_log_chances
from runin.model.walk_forward import walk_forward
from runin.progress import Progress, no_progress

XIS = tuple(step / 2000 for step in range(41))

_LEAST_WEEKS = 3
_PLAUSIBLE_ERRORS = 2


@dataclass(frozen=True, eq=False)
class Tuning:
    kind: ModelKind
    xis: FloatArray
    scores: FloatArray  # Mean log-likelihood of a match's exact score: higher is better.
    errors: FloatArray  # Standard error of each score's gap to the best, so zero at the best.
    matches: int
    weeks: int

    @property
    def best_xi(self) -> float:
        return float(self.xis[self.scores.argmax()])

    @property
    def plausible(self) -> tuple[float, float]:
        """The lowest and highest rates that score within two standard errors of the best."""
        close = self.xis[self.scores + _PLAUSIBLE_ERRORS * self.errors >= self.scores.max()]
        return float(close.min()), float(close.max())

    @property
    def verdict(self) -> str:
        """The finding, and whether it is worth acting on."""
        low, high = self.plausible
        default = DEFAULT_XI[self.kind]
        fading = "results never fade"
        if self.best_xi:
            fading = f"a result counts half after {half_life_days(self.best_xi):,.0f} days"
        return (
            f"A fading rate of {self.best_xi:g} ({fading}) "
            f"forecast these {self.matches:,} matches best. "
            + (f"Rates from {low:g} to {high:g} did about as well. " if low < high else "")
            + f"The default, {default:g}, "
            + ("is as good as the data can show." if low <= default <= high else "did worse.")
        )


def tune(
    seasons: Sequence[Season],
    kind: ModelKind = "calibrated",
    xis: Sequence[float] = XIS,
    progress: Progress = no_progress,
    use_odds: bool = True,
    evidence: Sequence[Season] = (),
) -> Tuning:
    """Score each rate on the same matches, each forecast from the weeks before its own."""
    rates = np.array(xis, float)
    walk = walk_forward(seasons, kind, rates, progress, use_odds, evidence)
    chosen = walk.forecast
    _, weeks, sizes = np.unique(walk.weeks[chosen], return_inverse=True, return_counts=True)
    if len(sizes) < _LEAST_WEEKS:
        raise InputError(
            f"Tuning needs at least {_LEAST_WEEKS} weeks of matches that the {kind} model can "
            f"forecast from earlier results, and there are {len(sizes)}. Add an earlier season."
        )
    scores = score_log_chances(walk.goals[chosen], walk.rates[:, chosen], walk.rho[:, chosen])
    means = scores.mean(axis=1)
    gaps = scores - means[:, None]
    gaps -= gaps[means.argmax()]
    # A week's forecasts share one fit, so weeks are the independent units, not matches.
    weekly = np.array([np.bincount(weeks, gap) for gap in gaps])
    errors = weekly.std(axis=1, ddof=1) * np.sqrt(len(sizes)) / len(weeks)
    return Tuning(kind, rates, means, errors, len(weeks), len(sizes))


def refine(
    seasons: Sequence[Season],
    tuning: Tuning,
    use_odds: bool = True,
    evidence: Sequence[Season] = (),
) -> float:
    """Search between the neighbours of the best rate on the grid, by Brent's method."""
    from scipy.optimize import minimize_scalar

    def loss(xi: float) -> float:
        return -float(tune(seasons, tuning.kind, [xi], no_progress, use_odds, evidence).scores[0])

    best = int(tuning.scores.argmax())
    around = tuning.xis[max(best - 1, 0) : best + 2]
    bounds = float(around[0]), float(around[-1])
    found = minimize_scalar(loss, None, bounds, (), "bounded", options={"xatol": 1e-5})
    return float(found.x) if found.fun < loss(tuning.best_xi) else tuning.best_xi
