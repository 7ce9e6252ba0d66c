"""Builds the calibrated model's prior for a season from the posterior of the season before.

A team's strength raises its attack and lowers its defence; its style raises both. All are on the
log scale, and every array has a first axis of decay rates.
"""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from runin.arrays import FloatArray
from runin.model.hyperparameters import Hyperparameters


class TeamRatings(NamedTuple):
    """The means and variances of the teams' ratings. Each field is (decay rates, teams)."""

    strength: FloatArray
    strength_variance: FloatArray
    style: FloatArray
    style_variance: FloatArray
    long_run_strength: FloatArray  # A moving average of strength over the seasons.
    finishing: FloatArray  # The excess of the team's scores over its match statistics.

    @property
    def spread(self) -> FloatArray:
        """The standard deviation of the true strengths across the teams, as (decay rates, 1)."""
        return np.sqrt(team_mean(self.strength**2 + self.strength_variance))


class RatingDistribution(NamedTuple):
    """A prior or a posterior: normals for the teams' and the league's parameters."""

    teams: TeamRatings
    league: FloatArray  # (decay rates, 3), ordered as `hyper.league_mean`.
    league_variance: FloatArray
    scale: FloatArray  # (decay rates,): the factor on the prior's standard deviations.
    has_history: bool  # If so, `scale` measures change between seasons; if not, spread.
    # (teams, teams): the inverse of the strengths' correlations, as among one league's clubs in a
    # cup. None if they are independent.
    inverse_correlation: FloatArray | None = None


class PreviousPosterior(NamedTuple):
    """The posterior at the end of a season, and every club's strength when it was last seen."""

    names: Sequence[str]
    distribution: RatingDistribution
    clubs: Mapping[str, FloatArray]  # (decay rates,): strength.


def team_mean(values: FloatArray) -> FloatArray:
    """Average over the teams, giving (decay rates, 1). `np.mean` is slower on such small arrays."""
    mean: FloatArray = values @ _equal_shares(values.shape[1])
    return mean


@cache
def _equal_shares(teams: int) -> FloatArray:
    return np.full((teams, 1), 1 / teams)


def centred(values: FloatArray) -> FloatArray:
    return values - team_mean(values)


@lru_cache(maxsize=64)
def default_prior(team_count: int, fit_count: int, hyper: Hyperparameters) -> RatingDistribution:
    """Return the prior for a league with no earlier season, in which every team is level."""
    level = np.zeros((fit_count, team_count))
    strength_sd = np.interp(team_count, hyper.league_sizes, hyper.strength_sds)
    teams = TeamRatings(
        level, level + strength_sd**2, level, level + hyper.style_sd**2, level, level
    )
    league = np.zeros((fit_count, 3))
    variance = league + np.square(hyper.league_sd)
    return RatingDistribution(
        teams, league + hyper.league_mean, variance, np.ones(fit_count), has_history=False
    )


def end_of_season(
    earlier: PreviousPosterior | None,
    names: Sequence[str],
    distribution: RatingDistribution,
    hyper: Hyperparameters,
) -> PreviousPosterior:
    """Record a season's final posterior, and update each team's long-run strength from it."""
    teams = distribution.teams
    rate = hyper.long_run_smoothing if earlier else 1
    teams = teams._replace(
        long_run_strength=teams.long_run_strength
        + rate * (teams.strength - teams.long_run_strength)
    )
    clubs = dict(earlier.clubs) if earlier else {}
    clubs.update(zip(names, teams.strength.T, strict=True))
    return PreviousPosterior(names, distribution._replace(teams=teams), clubs)


def prior_from_posterior(
    previous: PreviousPosterior, names: Sequence[str], summers: int, hyper: Hyperparameters
) -> RatingDistribution:
    """Carry a season's final posterior over some summers to the teams of a later season."""
    old, index = previous.distribution.teams, {name: n for n, name in enumerate(previous.names)}
    kept, style_kept = hyper.strength_persistence**summers, hyper.style_persistence**summers
    excess = np.maximum(old.spread**2 - hyper.professional_spread**2, 0)
    upheaval = hyper.amateur_change * excess
    stayers = TeamRatings(
        kept * (old.strength + hyper.long_run_reversion * (old.long_run_strength - old.strength)),
        kept**2 * old.strength_variance + summers * (hyper.strength_change_sd**2 + upheaval),
        style_kept * old.style,
        style_kept**2 * old.style_variance + hyper.style_change_sd**2,
        old.long_run_strength,
        hyper.finishing_persistence**summers * old.finishing,
    )
    fields = np.array(stayers).take([index.get(name, 0) for name in names], axis=2)
    if new := [n for n, name in enumerate(names) if name not in index]:
        fields[..., new] = _newcomers(previous, names, [names[n] for n in new], excess, hyper)
    teams = TeamRatings(*fields)
    teams.strength[:] = centred(teams.strength)
    variance = previous.distribution.league_variance + summers * (
        hyper.league_change_sd**2 + upheaval
    )
    scale = previous.distribution.scale ** (
        hyper.log_scale_persistence * previous.distribution.has_history
    )
    return RatingDistribution(
        teams, previous.distribution.league, variance, scale, has_history=True
    )


def _newcomers(
    previous: PreviousPosterior,
    names: Sequence[str],
    newcomers: Sequence[str],
    excess: FloatArray,
    hyper: Hyperparameters,
) -> TeamRatings:
    strengths = previous.distribution.teams.strength
    leavers = strengths[:, [n for n, name in enumerate(previous.names) if name not in names]]
    # Where the league has only grown, or is mostly new, nothing says where the newcomers stand.
    replacing = leavers.size and 2 * len(newcomers) <= len(names)
    peers, share = (leavers, hyper.leavers_variance_share) if replacing else (strengths, 1)
    usual, peer_variance = team_mean(peers)[:, 0], share * team_mean(centred(peers) ** 2)
    former = np.array([previous.clubs.get(name, usual) for name in newcomers])
    strength = (usual + hyper.returner_persistence * (former - usual)).T
    level = np.zeros(strength.shape)
    variance = hyper.newcomer_sd**2 + peer_variance + excess
    return TeamRatings(
        strength, level + variance, level, level + hyper.style_sd**2, strength, level
    )
