"""One table to be ranked, in many seasons at once, and the figures that its tie-breakers read."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from runin.arrays import IntArray
from runin.competition.rules import Rules
from runin.competition.tiebreakers import TieBreaker
from runin.standings.batch_match import BatchMatch, by_team
from runin.standings.records import PLAYED, RecordRequest, records_in, statistic, weights
from runin.standings.totals import Totals, totals_of

_UNPACK_ALL_SHARE = 1 / 30  # For a larger share of the cells, unpacking them all is quicker.

LATER_FIXTURES = "later_fixtures"
"""A last tie-breaker: the order that the knockout's real pairings reveal."""

GIVEN_STEPS = ("half_point", "position_before_split", "given_order", LATER_FIXTURES)
"""The tie-breakers that no match of the table being ranked can change."""

Places = NDArray[np.uint8]
"""A (teams, seasons) array of how many teams finish above each team."""

Steps = Sequence[TieBreaker | str]

LastResort = Callable[[IntArray, IntArray], NDArray[Any]]
"""A function that gives each team in its season a number. The higher number ranks above."""


@dataclass(frozen=True, eq=False)
class TieBreakInputs:
    rules: Rules
    tiebreakers: Steps
    matches: Sequence[BatchMatch]
    counted: Totals  # Of all but the `uncounted` matches.
    points: IntArray  # (teams, seasons), with deductions and halving.
    last_resort: LastResort
    pools: Sequence[IntArray]  # The teams of each drawn group, in order; or one pool of them all.
    group: Places | None = None  # After a split; 0 is the top group.
    # By tie-breaker: (teams, seasons), or (teams, 1) if it is the same in every season.
    given: dict[str, IntArray] = field(default_factory=dict)
    uncounted: Sequence[BatchMatch] = ()  # Those of the `matches` not yet added up.

    @cached_property
    def totals(self) -> Totals:
        """Every team's record in all of the `matches`."""
        if not self.uncounted:
            return self.counted
        own = by_team(self.uncounted, len(self.points))
        return self.counted.plus(totals_of(own, self.counted.seasons, self.points.dtype))

    @cached_property
    def matches_by_pair(self) -> dict[tuple[int, int], list[BatchMatch]]:
        """The matches between each two teams, keyed by the lower team index and then the higher."""
        pairs: dict[tuple[int, int], list[BatchMatch]] = {}
        for batch_match in self.matches:
            home, away = batch_match.home, batch_match.away
            pairs.setdefault((home, away) if home < away else (away, home), []).append(batch_match)
        return pairs

    @cached_property
    def matches_by_team(self) -> list[list[BatchMatch]]:
        return by_team(self.matches, len(self.points))

    def teams_unchanged(self, matches_by_team: Sequence[list[BatchMatch]]) -> list[int]:
        """List the teams that have the very same `BatchMatch` objects there as here."""
        return [
            team for team, own in enumerate(self.matches_by_team) if own == matches_by_team[team]
        ]

    def first_key(self) -> IntArray:
        """Return points, or points per game scaled so that unequal fractions stay unequal."""
        if self.rules.rank_by == "points":
            return self.points
        played = np.maximum(self.matches_played(), 1).astype(np.int64)
        return self.points.astype(np.int64) * int(played.max()) ** 2 // played

    def matches_played(self) -> IntArray:
        """Return how many matches each team has played, as (teams, seasons)."""
        return self.totals.weighted({PLAYED: 1})

    def whole_season(self, name: str) -> IntArray:
        """Return a statistic of the whole season, as (teams, seasons)."""
        return self.totals.statistic(weights(name, self.rules))

    def values(self, name: str, cells: IntArray) -> IntArray:
        """Evaluate a whole-season tie-breaker at flat indices into (teams, seasons)."""
        if name == "points":
            return self.points.take(cells)
        if name in GIVEN_STEPS:
            if (known := self.given.get(name)) is None:
                return np.zeros_like(cells)
            return known.take(cells if known.shape[1] > 1 else cells // self.points.shape[1])
        is_own = not name.startswith(("away_", "opponents_"))
        if is_own and cells.size * len(self.pools) > _UNPACK_ALL_SHARE * self.points.size:
            return self.whole_season(name).take(cells)
        teams, seasons = np.divmod(cells, self.points.shape[1])
        if is_own:
            record = self.totals.at(teams, seasons, weights(name, self.rules))
            return statistic(name, record, self.rules)
        teams, seasons = teams.ravel(), seasons.ravel()
        order = teams.argsort(kind="stable")
        figures_of = self._away_values if name.startswith("away_") else self._opponents_values
        values = np.empty(cells.size, np.int64)
        values[order] = figures_of(name, teams[order], seasons[order])
        return values.reshape(cells.shape)

    def _away_values(self, name: str, teams: IntArray, seasons: IntArray) -> IntArray:
        requests = [
            RecordRequest(
                entries, team, [each for each in self.matches_by_team[team] if each.away == team]
            )
            for entries, team in _team_slices(teams)
        ]
        record = records_in(seasons, requests, self.points.dtype, weights(name, self.rules))
        return statistic(name, record, self.rules)

    def _opponents_values(self, name: str, teams: IntArray, seasons: IntArray) -> IntArray:
        theirs = self.whole_season(name.removeprefix("opponents_"))
        total = np.zeros(len(seasons), np.int64)
        for entries, team in _team_slices(teams):
            when = seasons[entries]
            for batch_match in self.matches_by_team[team]:
                opponent = batch_match.home + batch_match.away - team
                total[entries] += theirs[opponent].take(when) * batch_match.happens_in(when)
        return total


def _team_slices(teams: IntArray) -> Iterator[tuple[slice, int]]:
    """Pair each team in a sorted array with the slice that it occupies."""
    present, starts = (each.tolist() for each in np.unique(teams, return_index=True))
    return zip(map(slice, starts, [*starts[1:], len(teams)]), present, strict=True)
