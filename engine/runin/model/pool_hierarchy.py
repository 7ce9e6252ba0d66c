"""The prior of a pool of teams: how its competitions' levels and its teams' ratings are linked.

A club has a rating for each of its league seasons. A team in no league, such as a national side,
has one rating for all its matches.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from runin.arrays import FloatArray
from runin.model.hyperparameters import Hyperparameters
from runin.model.observations import CLOSE_SEASON_DAYS, YEAR_DAYS, Observations
from runin.model.pool import Club, PoolSeason
from runin.presets.recognition import tier_of

Indices = NDArray[np.intp]
_ALL_DAYS = dt.date.max.toordinal()


class Link(NamedTuple):
    """A normal prior on `rating - kept * earlier - (1 - kept) * level`, which are indices."""

    rating: int
    level: int
    earlier: int
    kept: float
    mean: float  # For strength. That for style is zero.
    strength_sd: float
    style_sd: float


class Hierarchy:
    """The ratings of a pool, numbered from 1, and the links between them. Rating 0 is zero."""

    def __init__(self, pool: Sequence[PoolSeason], hyper: Hyperparameters) -> None:
        self.hyper = hyper
        numbers = dict.fromkeys(season.competition for season in pool)
        self.levels = {competition: n for n, competition in enumerate(numbers, 1)}
        self.size = 1 + len(self.levels)
        self.links: list[Link] = []
        self.careers: dict[Club, list[tuple[PoolSeason, int]]] = defaultdict(list)
        self.unattached: list[int] = []  # The links of the teams that are in no league.

        in_order = sorted(pool, key=lambda season: season.start)
        leagues = [season for season in in_order if season.is_league]
        # In a lopsided amateur pyramid, every difference and every change is larger.
        spreads = [_spread(s.observations) for s in leagues if s.observations.matches]
        self.scale = max(float(np.median(spreads or [0])) / hyper.professional_spread, 1)
        self.above = _tiers(leagues, use_presets=len(leagues) < len(pool))
        for competition, level in self.levels.items():
            higher, steps = self.above.get(competition, (-1, 0))
            sd = hyper.pool.tier_gap_sd * self.scale if steps else hyper.pool.level_sd
            gap = steps and steps * self._gap(higher, competition, leagues)
            parent = self.levels.get(higher, 0)
            self.links.append(Link(level, parent, 0, 0, -gap, sd, hyper.style_sd))
        for season in leagues:
            self._add_league(season, leagues)
        for season in in_order:
            if not season.is_league:
                self._add_cup(season)

    def ratings_of(self, season: PoolSeason, teams: Indices, days: ArrayLike) -> Indices:
        """Return the indices of the ratings that some of a season's teams have on some days."""
        careers = [self.careers[club] for club in season.clubs]
        # A league season's rating applies from the summer before it, and the first from any time.
        changes = [
            team * _ALL_DAYS + (each.start - CLOSE_SEASON_DAYS / 2) * (number > 0)
            for team, career in enumerate(careers)
            for number, (each, _) in enumerate(career)
        ]
        ratings = np.array([rating for career in careers for _, rating in career], np.intp)
        return ratings[np.searchsorted(changes, np.add(teams * _ALL_DAYS, days)) - 1]

    def _gap(self, higher: int, lower: int, leagues: Sequence[PoolSeason]) -> float:
        """Return the prior mean of the gap between the levels of two neighbouring tiers."""
        upper = [season for season in leagues if season.competition == higher]
        below = [season for season in leagues if season.competition == lower]
        typical = self._usual_spread(upper[-1])
        spreads = [_spread(s.observations) for s in upper if s.observations.matches]
        gap = self.hyper.pool.tier_gap * float(np.mean([typical, *spreads]))
        if not spreads:
            # Nothing is known of the clubs that stayed up, and no promoted club is put above them.
            return max([gap, *_form_before(upper[-1:], below)])
        played = [
            [season for season in tier if season.observations.matches] for tier in (upper, below)
        ]
        if _form_before(*played) or _form_before(*played[::-1]):
            return gap
        # No club has results in both to measure the gap. The relegated start at least average.
        return max(gap, -float(np.mean(_form_before(below, upper) or [0])))

    def _usual_spread(self, season: PoolSeason) -> float:
        sizes, sds = self.hyper.league_sizes, self.hyper.strength_sds
        return float(np.interp(len(season.teams), sizes, sds))

    def _add_rating(self, club: Club, season: PoolSeason, link: Link) -> None:
        self.careers[club].append((season, self.size))
        self.links.append(link)
        self.size += 1

    def _add_league(self, season: PoolSeason, leagues: Sequence[PoolSeason]) -> None:
        hyper, pool, level = self.hyper, self.hyper.pool, self.levels[season.competition]
        last_year = {other.competition for other in leagues if _follows(season, other)}
        higher = self.above.get(season.competition, (-1, 0))[0]
        lower = {each for each in last_year if self.above.get(each) == (season.competition, 1)}
        # A newcomer that was in no known tier last year came from the tier that is missing.
        unseen = (bool(lower) - (higher in last_year)) * (season.competition in last_year)
        offset = pool.from_above * (unseen > 0)
        spread = self._usual_spread(season)
        for club in season.clubs:
            before, earlier = self.careers[club][-1] if self.careers[club] else (season, 0)
            if not _follows(season, before):
                kept, mean = 0.0, offset
                sds = pool.move_sd if unseen else spread, hyper.style_sd
            elif before.competition == season.competition:
                kept, mean = hyper.strength_persistence, 0
                sds = hyper.strength_change_sd, hyper.style_change_sd
            else:
                kept, mean = pool.move_persistence, 0
                sds = pool.move_sd, hyper.style_sd
            link = Link(
                self.size, level, earlier, kept, mean * self.scale, sds[0] * self.scale, sds[1]
            )
            self._add_rating(club, season, link)

    def _add_cup(self, season: PoolSeason) -> None:
        """Link each league's entrants to the cup's level, as one observation between them."""
        pool, level = self.hyper.pool, self.levels[season.competition]
        entrants = defaultdict(list)
        for team, club in enumerate(season.clubs):
            if not self.careers[club]:
                self.unattached.append(len(self.links))
                sds = pool.unattached_sd, pool.unattached_style_sd
                link = Link(self.size, level, 0, 0, -pool.outsider_gap, *sds)
                self._add_rating(club, season, link)
            elif (home := self.careers[club][-1][0]).competition != season.competition:
                entrants[home.competition].append(team)
        ratings = self.ratings_of(season, np.arange(len(season.clubs)), season.start).tolist()
        for teams in entrants.values():
            sd = pool.entrant_sd * len(teams) ** 0.5
            self.links += [Link(ratings[team], level, 0, 0, 0, sd, sd) for team in teams]


def _follows(season: PoolSeason, earlier: PoolSeason) -> bool:
    return 0 < season.start - earlier.start < 1.5 * YEAR_DAYS


def _form_before(joined: Sequence[PoolSeason], left: Sequence[PoolSeason]) -> list[float]:
    """Return the form, in the season that it left, of each club that then joined another."""
    return [
        form
        for season, before in product(joined, left)
        if _follows(season, before)
        for team, form in zip(before.teams, _form(before.observations).tolist(), strict=True)
        if team in season.teams
    ]


def _tiers(leagues: Sequence[PoolSeason], use_presets: bool) -> dict[int, tuple[int, int]]:
    """Map each league to the nearest one above it, and to the number of tiers between them.

    Clubs go up after a good season and down after a bad one. Where none has moved, only a cup can
    join two leagues, and the presets may know their order.
    """
    votes: dict[tuple[int, int], float] = defaultdict(float)
    latest: dict[Club, tuple[PoolSeason, float]] = {}
    for season in leagues:
        for club, form in zip(season.clubs, _form(season.observations).tolist(), strict=True):
            before, old_form = latest.get(club, (season, 0))
            if before.competition != season.competition and _follows(season, before):
                votes[before.competition, season.competition] += old_form
                votes[season.competition, before.competition] -= old_form
            latest[club] = season, form
    above: dict[int, tuple[int, int]] = {}
    for (lower, higher), vote in sorted(votes.items(), key=lambda each: -each[1]):
        top = higher
        while top in above:
            top = above[top][0]
        if vote > 0 and lower not in above and top != lower:
            above[lower] = higher, 1
    if use_presets:
        newest = {season.competition: season.observations.season for season in leagues}
        known = sorted((place, n) for n, season in newest.items() if (place := tier_of(season)))
        for ((country, tier), higher), ((same, below), lower) in pairwise(known):
            if country == same and tier < below and above.get(higher, (-1,))[0] != lower:
                above.setdefault(lower, (higher, below - tier))
    return above


@lru_cache(maxsize=256)
def _goals_for_and_against(observations: Observations) -> FloatArray:
    teams, sides = len(observations.season.teams), observations.sides
    goals = observations.goals.ravel()
    return 1.0 + np.array([np.bincount(s.ravel(), goals, teams) for s in (sides, sides[:, ::-1])])


def _form(observations: Observations) -> FloatArray:
    """Estimate each team's strength within its season from its goals alone."""
    scored, conceded = _goals_for_and_against(observations)
    form: FloatArray = np.log(scored / conceded) / 2
    return form


def _spread(observations: Observations) -> float:
    """Estimate the standard deviation of a season's true strengths, allowing for luck."""
    luck = np.mean(1 / _goals_for_and_against(observations)) / 2
    return float(max(np.var(_form(observations)) - luck, 0) ** 0.5)
