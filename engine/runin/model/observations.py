"""Turns a season's results into the arrays, in order of time, that both models are fitted to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from runin.arrays import FloatArray
from runin.competition.match import Match
from runin.competition.season import Season
from runin.model.odds import implied_rates

WEEK_DAYS = 7
YEAR_DAYS = 365
CLOSE_SEASON_DAYS = 85

# These index the three kinds of match statistics: shots, shots on target and xG.
SHOTS, XG = slice(2), slice(2, None)
_MOST_CREDIBLE = np.array([60, 40, 10.0])[:, None, None]
_BOTH_SIDES = np.ones(2)
_FEWEST_PLACEHOLDERS = 4  # Fewer matches than this can have the same figures by chance.


class Prices(NamedTuple):
    """The usable prices of a season's results in order of time, and then of its coming fixtures."""

    numbers: NDArray[np.intp]  # Indices of `Observations.matches`; beyond them for a fixture.
    days: FloatArray
    sides: NDArray[np.intp]
    neutral: NDArray[np.bool_]
    log_rates: FloatArray  # (prices, 2): the log goal rates that they imply.
    fixtures: tuple[Match, ...] = ()  # The coming fixtures, whose prices are the last.
    rejected: tuple[Match, ...] = ()

    def before(self, known: int) -> "Prices":
        """Keep only the prices of the season's first `known` results."""
        count = self.numbers.searchsorted(known)
        return Prices._make([*(field[:count] for field in self[:5]), (), ()])


_NO_PRICES = Prices._make([*[np.zeros(0, np.intp)] * 5, (), ()])


@dataclass(frozen=True, eq=False)
class Observations:
    """One season's results in order of time. Pairs are (home, away)."""

    season: Season
    matches: tuple[Match, ...]
    days: FloatArray  # Since the season's first result.
    sides: NDArray[np.intp]  # Indices of `season.teams`.
    neutral: NDArray[np.bool_]
    goals: FloatArray
    statistics: FloatArray  # (kinds, matches, 2)
    has_statistics: NDArray[np.bool_]  # (kinds, matches): where those figures can be used.
    implausible: NDArray[np.bool_]  # (matches,): where some figure is given but rejected.
    unvarying: NDArray[np.bool_]  # (kinds,): the same in every match, so only a placeholder.
    use_odds: bool

    @cached_property
    def prices(self) -> Prices:
        """The prices, solved for goal rates when they are first needed."""
        return _prices(self)

    @property
    def length(self) -> float:
        """The number of days from the first result to the latest."""
        return float(self.days[-1]) if self.matches else 0.0

    @property
    def weeks(self) -> list[slice]:
        """The matches of each week that has any, Monday to Sunday."""
        first = self.matches[0].date if self.matches else None
        week = (self.days + (first.weekday() if first else 0)) // WEEK_DAYS
        starts = np.flatnonzero(np.diff(week, prepend=-1)).tolist()
        return [slice(*ends) for ends in pairwise([*starts, len(week)])]


def observations_of(season: Season, use_odds: bool = True) -> Observations:
    """Collect the season's played matches, leaving out those whose result was awarded."""
    matches = [
        m.host_first for m in season.matches if m.score is not None and m.status != "awarded"
    ]
    days = _days(matches, len(season.teams))
    if np.count_nonzero(days[1:] < days[:-1]):
        order = np.argsort(days, kind="stable")
        matches, days = [matches[number] for number in order.tolist()], days[order]
    index = season.team_index
    sides = [index[m.home] for m in matches] + [index[m.away] for m in matches]
    goals = _pairs([m.score_at_90 or m.score for m in matches])
    statistics = _match_statistics(matches)
    counted = statistics @ _BOTH_SIDES > 0
    credible = counted & _is_credible(statistics, goals)
    implausible = np.logical_or.reduce(counted ^ credible)
    unvarying = np.array(list(map(_never_varies, statistics, credible)))
    return Observations(
        season=season,
        matches=tuple(matches),
        days=days,
        sides=np.fromiter(sides, np.intp, len(sides)).reshape(2, -1).T.copy(),
        neutral=np.fromiter([m.neutral for m in matches], bool, len(matches)),
        goals=goals,
        statistics=statistics,
        has_statistics=credible & ~unvarying[:, None],
        implausible=implausible,
        unvarying=unvarying,
        use_odds=use_odds,
    )


# Earlier seasons stay the same while the cut-off moves through the current one.
cached_observations = lru_cache(maxsize=256)(observations_of)


def with_results(seasons: Sequence[Season], use_odds: bool = True) -> list[Observations]:
    every = (cached_observations(season, use_odds) for season in seasons)
    return [observations for observations in every if observations.matches]


def days_between(earlier: Observations, later: Observations) -> float:
    """Count the days from one season's last result to the next one's first.

    Without dates, the gap is estimated from the years in the seasons' labels.
    """
    starts = [_first_day(earlier), _first_day(later)]
    if starts[0] is not None and starts[1] is not None:
        return max(starts[1] - starts[0] - earlier.length, 0)
    years = [re.match(r"\d{4}", observations.season.label) for observations in (earlier, later)]
    skipped = max(int(years[1][0]) - int(years[0][0]) - 1, 0) if years[0] and years[1] else 0
    return CLOSE_SEASON_DAYS + YEAR_DAYS * skipped


def opening_days(seasons: Sequence[Observations]) -> FloatArray:
    """Return the day on which each season began, counted from the start of the first."""
    steps = [earlier.length + days_between(earlier, later) for earlier, later in pairwise(seasons)]
    return np.cumsum([0.0, *steps])


def _first_day(observations: Observations) -> int | None:
    listed = observations.matches or observations.season.matches
    return next((match.date.toordinal() for match in listed if match.date), None)


def _days(matches: Sequence[Match], team_count: int) -> FloatArray:
    """Give each match its day since the first: by date, or else at one round a week.

    A match with no date or round, among others that have one, counts as the most recent.
    """
    if any(match.date for match in matches):
        ordinals = [m.date.toordinal() if m.date else np.nan for m in matches]
        days = np.fromiter(ordinals, float, len(matches))
    elif any(match.round is not None for match in matches):
        days = WEEK_DAYS * np.array([m.round for m in matches], float)
    else:
        return WEEK_DAYS * (np.arange(len(matches), dtype=float) // max(team_count // 2, 1))
    since_first: FloatArray = np.fmin(days, np.fmax.reduce(days)) - np.fmin.reduce(days)
    return since_first


def _prices(observations: Observations) -> Prices:
    season, results = observations.season, observations.matches
    if not (observations.use_odds and any(match.odds for match in season.matches)):
        return _NO_PRICES
    coming = [match for match in season.matches if match.odds and match.score is None]
    hosted = [*results, *(match.host_first for match in coming)]
    rates = implied_rates(hosted)
    usable = np.isfinite(rates[:, 0])
    if _never_varies(rates.round(6), usable):
        usable[:] = False
    # A postponed fixture's price is as old as the date for which it was set.
    first = results[0].date if results else None
    due = [(match.date - first).days if first and match.date else np.inf for match in coming]
    index, numbers = season.team_index, np.flatnonzero(usable)
    sides = np.array([(index[m.home], index[m.away]) for m in hosted[len(results) :]], np.intp)
    return Prices(
        numbers,
        np.append(observations.days, due)[numbers],
        np.concatenate([observations.sides, sides.reshape(-1, 2)])[numbers],
        np.append(observations.neutral, np.array([m.neutral for m in coming], bool))[numbers],
        np.log(rates[numbers]),
        tuple(compress(coming, usable[len(results) :])),
        tuple(match for match in compress(hosted, ~usable) if match.odds),
    )


def _match_statistics(matches: Sequence[Match]) -> FloatArray:
    return np.array(
        [
            _pairs([m.shots for m in matches]),
            _pairs([m.shots_on_target for m in matches]),
            _pairs([m.xg for m in matches]),
        ]
    )


def _is_credible(statistics: FloatArray, goals: FloatArray) -> NDArray[np.bool_]:
    """Reject a huge figure as a typing error, and 0 for a side that scored as not recorded."""
    sides = (statistics <= _MOST_CREDIBLE) & ((statistics > 0) >= (goals > 0))
    both: NDArray[np.bool_] = sides[..., 0] & sides[..., 1]
    return both


def _never_varies(pairs: FloatArray, known: NDArray[np.bool_]) -> bool:
    given = pairs.compress(known, axis=0)
    return len(given) >= _FEWEST_PLACEHOLDERS and given[1:].tobytes() == given[:-1].tobytes()


def _pairs(pairs: Sequence[tuple[float, float] | None]) -> FloatArray:
    if not any(pairs):
        return np.zeros((len(pairs), 2))
    figures: list[float] = []
    for pair in pairs:
        figures += pair or (0, 0)
    return np.fromiter(figures, float, len(figures)).reshape(-1, 2)
