"""Revises a season's prior with the results of other divisions, cups and internationals."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from runin.arrays import FloatArray
from runin.competition.cutoff import cutoff_at_share, evidence_at
from runin.competition.season import Season
from runin.model.hyperparameters import Hyperparameters
from runin.model.newcomers import with_directions
from runin.model.observations import CLOSE_SEASON_DAYS, YEAR_DAYS, Observations, observations_of
from runin.model.pool import Meeting, PoolSeason, build_pool, first_day, is_international, is_league
from runin.model.prior import PreviousPosterior, RatingDistribution, centred

# Older seasons would slow the fit and change nothing.
_LEAGUE_YEARS, _OTHER_YEARS = 6, 20


class PoolRatings(NamedTuple):
    """What a pool says of a season's teams. Rows are strength and style."""

    means: FloatArray  # (2, teams)
    covariances: FloatArray  # (2, teams, teams)
    league: FloatArray  # The log goal rate on neutral ground, and home advantage.
    shares: FloatArray  # (teams,): how far this replaces the competition's own history.
    unknown: tuple[str, ...]  # The teams that have no results in the pool.
    used: tuple[PoolSeason, ...]  # The other competitions' seasons.

    @property
    def mostly_known(self) -> bool:
        return 2 * len(self.unknown) < len(self.shares)

    def revise(self, prior: RatingDistribution, hyper: Hyperparameters) -> RatingDistribution:
        """Combine these ratings with the prior that the competition's own history gives."""
        old, shares = prior.teams, self.shares
        # The two sets of strengths are aligned on the teams that the history knows best.
        anchors = (1 - shares) / max((1 - shares).sum(), 1e-9)
        strength = self.means[0] + ((old.strength - self.means[0]) @ anchors)[:, None]
        variances = self.covariances.diagonal(axis1=1, axis2=2)

        def mixed(own: FloatArray, pooled: FloatArray) -> FloatArray:
            return own + shares * (pooled - own)

        teams = old._replace(
            strength=centred(mixed(old.strength, strength)),
            strength_variance=mixed(old.strength_variance, variances[0]),
            style=mixed(old.style, self.means[1]),
            style_variance=mixed(old.style_variance, variances[1]),
            long_run_strength=mixed(old.long_run_strength, strength),
            finishing=(1 - shares) * old.finishing,
        )
        if anchors.any():
            return prior._replace(teams=teams)
        league, league_variance = prior.league.copy(), prior.league_variance.copy()
        league[:, :2] = self.league
        if self.mostly_known:
            league_variance[:, :2] = np.square(hyper.pool.league_sd)
        scale = np.ones_like(prior.scale)
        # Centred strengths have no inverse covariance, so their mean is given some variance too.
        covariance = self.covariances[0] + variances[0].min() / len(shares)
        sds = np.sqrt(covariance.diagonal())
        inverse = np.linalg.inv(covariance / np.outer(sds, sds))
        return RatingDistribution(teams, league, league_variance, scale, self.mostly_known, inverse)


def pool_ratings(
    seasons: Sequence[Observations], evidence: Sequence[Season], hyper: Hyperparameters
) -> PoolRatings | None:
    """Rate the last season's teams from everything but that season's own results.

    Return None if no evidence is about those teams.
    """
    *history, observations = seasons
    season, use_odds = observations.season, observations.use_odds
    others = [placed for each in evidence if (placed := _placed(each, use_odds))]
    if not others:
        return None
    start = first_day(season) or max(other.end for other in others) + CLOSE_SEASON_DAYS
    others = [other for other in others if _is_recent(other, start)]
    league = is_league(season)
    if league and all(other.is_league for other in others):
        # Other divisions' matches this season say nothing of these teams, and leaving them out
        # keeps one fit valid at every cut-off.
        others = [other for other in others if other.start < start - CLOSE_SEASON_DAYS]
    repeats = tuple(_own_results_in(others, observations))
    hosted = 2 * sum(match.neutral for match in season.matches) > len(season.matches)
    return _fit(season.teams, start, league, hosted, tuple(history), tuple(others), repeats, hyper)


def pool_before_season(
    seasons: Sequence[Observations],
    evidence: Sequence[Season],
    hyper: Hyperparameters,
    prior: RatingDistribution,
    observations: Observations,
    _: PreviousPosterior | None,
) -> RatingDistribution:
    """Revise the prior of one of `seasons` with only the evidence from before its first match."""
    season = observations.season
    known = evidence_at(evidence, season, cutoff_at_share(season, 0))
    so_far = seasons[: seasons.index(observations) + 1]
    pool = pool_ratings(so_far, known, hyper)
    return pool.revise(prior, hyper) if pool else with_directions(prior, so_far, hyper)


@lru_cache(maxsize=2048)
def _placed(season: Season, use_odds: bool) -> PoolSeason | None:
    """Place another competition's season in time. With no dates or year, it cannot be used."""
    observations = observations_of(season, use_odds)
    start = first_day(replace(season, matches=observations.matches))
    if start is None or not observations.matches:
        return None
    counted = np.ones(len(observations.matches), bool)
    return PoolSeason(observations, start, False, is_league(season), counted)


def _is_recent(season: PoolSeason, day: float) -> bool:
    return day - season.end < YEAR_DAYS * (_LEAGUE_YEARS if season.is_league else _OTHER_YEARS)


def _own_results_in(others: Sequence[PoolSeason], own: Observations) -> Iterator[Meeting]:
    """Yield those of the season's results that other files might repeat."""
    latest = max((other.end for other in others), default=0)
    undated = set()
    for match in own.matches:
        if match.date is None:
            undated |= {(each.home, each.away, each.score) for each in (match, match.reversed())}
        elif match.date.toordinal() <= latest + 1:
            yield match.home, match.away, match.date.toordinal()
    for other in others if undated else ():
        for match, day in zip(other.observations.matches, other.days.tolist(), strict=True):
            if day > latest - YEAR_DAYS and (match.home, match.away, match.score) in undated:
                yield match.home, match.away, day


@lru_cache(maxsize=64)
def _fit(
    teams: tuple[str, ...],
    start: float,
    league: bool,
    hosted: bool,  # Most of the matches are on neutral ground.
    history: tuple[Observations, ...],
    others: tuple[PoolSeason, ...],
    repeats: tuple[Meeting, ...],
    hyper: Hyperparameters,
) -> PoolRatings | None:
    own = [
        PoolSeason(observations_of(Season("", teams, ())), start, True, league, np.ones(0, bool))
    ]
    for earlier in reversed(history):
        began = first_day(earlier.season) or own[-1].start - YEAR_DAYS
        own.append(PoolSeason(earlier, began, True, league, np.ones(len(earlier.matches), bool)))
    pool = build_pool([*(season for season in own if _is_recent(season, start)), *others], repeats)
    used = tuple(season for season in pool if not season.is_own)
    if not _match_counts(pool[0], used).any():
        return None
    from runin.model.pool_fit import fit_pool  # scipy takes longer to import than most fits take.

    today = max(start, *(season.end for season in used))
    means, covariances, goals_and_home, has_tier_above = fit_pool(pool, today, hyper)
    shares = np.ones(len(teams))
    if pool[0].is_league and history:
        # The league's own history, with its odds, says more of a club that has stayed. The pool
        # takes over as that club's matches since then become mostly those of other competitions.
        elsewhere = _match_counts(pool[0], used, since=own[1].start)
        here = _match_counts(pool[0], own[1:2])
        shares = np.minimum(2 * elsewhere / np.maximum(here + elsewhere, 1), 1)
        shares[here == 0] = 1
        # Where most clubs are new, the history says nothing of where they stand.
        if not has_tier_above and np.median(here):
            shares[(here == 0) & (elsewhere > 0)] = hyper.pool.promoted_share
    elif is_international(pool):
        means[0] *= hyper.pool.international_stretch
        goals_and_home[1] *= hyper.pool.international_home_stretch if hosted else 1
    unknown = tuple(compress(teams, _match_counts(pool[0], pool) == 0))
    return PoolRatings(means, covariances, goals_and_home, shares, unknown, used)


def _match_counts(of: PoolSeason, seasons: Sequence[PoolSeason], since: float = 0) -> FloatArray:
    """Count the matches that each club of one season has in some others."""
    counts = dict.fromkeys(of.clubs, 0)
    for season in seasons:
        sides = season.observations.sides[season.counted & (season.days >= since)]
        played = np.bincount(sides.ravel(), minlength=len(season.teams)).tolist()
        for club, count in zip(season.clubs, played, strict=True):
            if club in counts:
                counts[club] += count
    return np.array(list(counts.values()), float)
