"""Bounds how high and how low each team can finish in one table with matches still to play."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import product
from math import inf

import numpy as np
from numpy.typing import NDArray

from runin.analysis.clinching.points_caps import Int64Array, PointsCaps
from runin.analysis.clinching.tie_margins import OpenTable, open_table
from runin.competition.match import OUTCOMES, Fixture, Match, Outcome
from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.competition.tiebreakers import HeadToHead
from runin.progress import Progress
from runin.standings.batch_match import played_match
from runin.standings.final_standings import standings
from runin.standings.records import RecordRequest, records_in, statistic

Pins = Mapping[Fixture, Outcome]
Record = tuple[float, ...]

_FEW_MATCHES = 3  # With no more than this open in a group, every combination of outcomes is tried.


class TableBounds:
    """Bounds on places in one table, from 1. A tie on points that is not settled goes either way.

    With a `margin`, teams within that many points of each other may finish in either order.
    """

    def __init__(self, season: Season, rules: Rules, pins: Pins, progress: Progress) -> None:
        self.rules, self._progress = rules, progress
        self._season, self._pins = season, pins
        size, index = len(season.teams), season.team_index
        # Rank the table so far with the lots favouring each team in turn, and then against each.
        ranked = standings(
            season,
            rules,
            [played_match(match, index) for match in season.results],
            2 * size,
            lambda teams, seasons: (teams == seasons) * 1 - (teams == seasons - size),
        )
        self._table = table = ranked.final
        self._final_places = ranked.places.astype(int) + 1
        self.group = np.zeros(size, int) if table.group is None else table.group[:, 0].astype(int)
        # After a split, each group's places follow on from those of the groups above it.
        self._teams_above_group = (self.group < self.group[:, None]).sum(axis=1)
        for number, pool in enumerate(table.pools if season.groups else ()):
            self.group[pool] = number
        left = season.remaining
        sides = np.array([(index[m.home], index[m.away]) for m in left], np.int64).reshape(-1, 2)
        reads_opponents = any(str(step).startswith("opponents_") for step in table.tiebreakers)
        is_separate = bool(season.groups) and not reads_opponents
        self._is_over = (
            ~np.isin(self.group, self.group[sides]) if is_separate else np.full(size, not left)
        )
        self.least: Int64Array = table.points[:, 0].astype(np.int64)
        self.most: Int64Array = self.least.copy()
        self.free: Int64Array = np.zeros((size, size), np.int64)  # Matches that could go any way.
        self._unplayed = self.free.copy()
        self._wins = table.whole_season("wins")[:, 0].astype(np.int64)
        self.is_exact = True
        self._totals: dict[int, dict[int, set[int]]] = {}
        self._group_endings: dict[int, list[tuple[Pins, Int64Array]]] = {}
        self._values = sorted((rules.loss, rules.draw, rules.win))
        self._add(left, sides, pins)
        games = np.maximum(table.matches_played()[:, 0] + self._unplayed.sum(axis=1), 1)
        self._divisor = games if rules.rank_by == "points_per_game" else np.ones_like(games)

    def _add(self, matches: list[Match], sides: Int64Array, pins: Pins) -> None:
        """Add the points that the matches left might bring. `sides` is (matches, 2)."""
        rules, is_free = self.rules, np.ones(len(matches), bool)
        has_split = rules.split and self._table.group is not None
        for number, match in enumerate(matches):
            if has_split and not match.after_split:
                # It was reopened after the split and its points may be halved, so allow any.
                self.most[sides[number]] += self._values[-1]
                self.is_exact = is_free[number] = False
            elif pins and (pin := pins.get(match.fixture)):
                won = np.array([pin == "home", pin == "away"])
                gains = rules.draw if pin == "draw" else np.where(won, rules.win, rules.loss)
                self.least[sides[number]] += gains
                self.most[sides[number]] += gains
                self._wins[sides[number]] += won
                is_free[number] = False
        np.add.at(self._unplayed, (sides, sides[:, ::-1]), 1)
        np.add.at(self.free, (sides[is_free], sides[is_free, ::-1]), 1)
        self.least += self._values[0] * self.free.sum(axis=1)
        self.most += self._values[-1] * self.free.sum(axis=1)

    def totals(self, team: int) -> dict[int, set[int]]:
        """Map each total that the team could finish on to the numbers of wins that give it."""
        if team not in self._totals:
            self._totals[team] = self._possible_totals(team)
        return self._totals[team]

    def _possible_totals(self, team: int) -> dict[int, set[int]]:
        rules, games = self.rules, int(self.free[team].sum())
        if not self.is_exact:
            return {total: set() for total in range(self.least[team], self.most[team] + 1)}
        start = int(self.least[team]) + games * (rules.loss - self._values[0])
        totals: dict[int, set[int]] = {}
        for wins in range(games + 1):
            for draws in range(games + 1 - wins):
                gain = wins * (rules.win - rules.loss) + draws * (rules.draw - rules.loss)
                totals.setdefault(start + gain, set()).add(int(self._wins[team]) + wins)
        return totals

    def best(self, team: int, margin: int | None = None) -> int:
        if self._is_over[team] and margin is None:
            return int(self._final_places[team, team])
        if margin is None and (places := self._enumerated(team)):
            return places[0]
        total = int(self.most[team])
        ceilings = (total + (margin or 0)) * self._divisor // self._divisor[team]
        if margin is None:
            ceilings -= self._ties_won(team, total) < 0
        return int(
            self._teams_above_group[team] + (self.group == self.group[team]).sum()
        ) - self.most_rivals_held_to(team, ceilings)

    def worst(
        self, team: int, margin: int | None = None, total: int | None = None, aim: int | None = None
    ) -> int:
        """Return the team's worst place, given at least `total` points.

        With an `aim`, only that place is tested: the result is `aim` if it is assured, and
        otherwise last place.
        """
        if self._is_over[team] and margin is None:
            return int(self._final_places[team, team + len(self.least)])
        if margin is None and (places := self._enumerated(team, total)):
            return places[1] if aim is None else aim if places[1] <= aim else len(self.least)
        floors = self.floors(team, margin, total)
        caps, higher = self.floors_as_caps(team, floors), int(self._teams_above_group[team])
        if aim is None:
            return higher + caps.most_within_caps()
        return len(floors) if caps.may_be_within_caps(aim + 1 - higher) else aim

    def record_range(self, team: int, place: int, steps: Sequence[str]) -> tuple[Record, Record]:
        """Return the team's worst and best points and then `steps`, if it ends in this place."""
        totals = [points for _, points in self._endings(team)] or [self.least, self.most]
        there = np.sort(np.array(totals)[:, self.group == self.group[team]])[:, -place].tolist()
        low, high = max(min(there), self.least[team]), min(max(there), self.most[team])
        if self._unplayed[team].any():
            return (low, -inf), (high, inf)
        figures = [self._table.whole_season(step)[team, 0] for step in steps]
        return (low, *figures), (high, *figures)

    def _endings(self, team: int) -> list[tuple[Pins, Int64Array]]:
        """List each combination of outcomes in the team's group, with the points that it gives.

        The list is empty if there are too many, or if points alone do not rank the teams.
        """
        rules, index, group = self.rules, self._season.team_index, int(self.group[team])
        pool = self.group == group
        if rules.split or rules.rank_by != "points" or self.free[pool].sum() > 2 * _FEW_MATCHES:
            return []
        if group not in self._group_endings:
            left = (m.fixture for m in self._season.remaining if m.fixture not in self._pins)
            free = [f for f in left if pool[index[f.home]] or pool[index[f.away]]]
            gains = np.array([rules.win, rules.draw, rules.loss]) - self._values[0]
            endings = self._group_endings[group] = []
            for numbers in product(range(len(OUTCOMES)), repeat=len(free)):
                points, results = self.least.copy(), dict(self._pins)
                for fixture, number in zip(free, numbers, strict=True):
                    points[[index[fixture.home], index[fixture.away]]] += gains[[number, ~number]]
                    results[fixture] = OUTCOMES[number]
                endings.append((results, points))
        return self._group_endings[group]

    def _enumerated(self, team: int, total: int | None = None) -> tuple[int, int] | None:
        """Return the best and worst place over all the `_endings`, if there are any.

        Unlike the bounds on points, this settles a head-to-head among three or more teams.
        """
        if not (endings := self._endings(team)):
            return None
        names, rivals = self._season.teams, np.flatnonzero(self._rivals(team)).tolist()
        best, worst = len(names), 1
        for results, points in endings:
            top = 1 + int((points[rivals] > points[team]).sum())
            level = frozenset(names[rival] for rival in rivals if points[rival] == points[team])
            is_news = top < best or top + len(level) > worst
            if is_news and (total is None or points[team] >= total):
                above = self._open.verdicts(names[team], level, results).values()
                best = min(best, top + sum(each is False for each in above))
                worst = max(worst, top + sum(each is not True for each in above))
        return best, worst

    @cached_property
    def _open(self) -> OpenTable:
        return open_table(self._season, self._table)

    def floors(self, team: int, margin: int | None, total: int | None = None) -> Int64Array:
        """Return the fewest points with which each rival could finish above the team."""
        total = int(self.least[team]) if total is None else total
        floors: Int64Array = -((total - (margin or 0)) * -self._divisor // self._divisor[team])
        if margin is None:
            floors += self._ties_won(team, total) > 0
        floors[team] = total
        return floors

    def most_rivals_held_to(self, team: int, ceilings: Int64Array) -> int:
        """Return the most rivals that can all finish on or below their ceilings."""
        rules, low = self.rules, self._values[0]
        caps = np.where(self._rivals(team), ceilings - self.least, -1)
        decisive_cost, draw_cost = max(rules.win, rules.loss) - low, rules.draw - low
        return PointsCaps(
            self.free, caps, decisive_cost, draw_cost, None, self._progress
        ).most_within_caps()

    def floors_as_caps(self, team: int, floors: Int64Array) -> PointsCaps:
        """Restate the floors of the team's group, itself included, as caps on points dropped."""
        rules, high = self.rules, self._values[-1]
        caps = np.where(self.group == self.group[team], self.most - floors, -1)
        decisive_cost, draw_cost = high - min(rules.win, rules.loss), high - rules.draw
        return PointsCaps(self.free, caps, decisive_cost, draw_cost, team, self._progress)

    def _rivals(self, team: int) -> NDArray[np.bool_]:
        rivals: NDArray[np.bool_] = self.group == self.group[team]
        rivals[team] = False
        return rivals

    def _ties_won(self, team: int, total: int) -> Int64Array:
        """Return 1 for each rival surely beaten in a tie on `total`, -1 if surely not, or 0."""
        level, rest = np.divmod(total * self._divisor, self._divisor[team])
        may_tie = self._rivals(team) & (rest == 0) & (self.least <= level) & (level <= self.most)
        won, alone = np.zeros(len(level), np.int64), may_tie.sum() == 1
        if "goal_difference" in self._table.tiebreakers[:1] and self._unplayed[team].any():
            return won  # The usual case: its own matches can still turn any tie.
        for rival in np.flatnonzero(may_tie & self.is_exact).tolist():
            won[rival] = np.sign(self._tie_break(team, rival, level, alone))
        return won

    def _tie_break(self, team: int, rival: int, level: Int64Array, alone: bool) -> int:
        """Return the team's lead at the deciding step, or 0 if a future match could change it."""
        table, pair = self._table, np.array([team, rival])
        for step in table.tiebreakers:
            if isinstance(step, HeadToHead):
                if not alone or self._unplayed[team, rival]:
                    return 0
                lead = self._head_to_head(step, team, rival)
            elif step == "wins":
                own, theirs = (self.totals(each).get(int(level[each]), {0}) for each in pair)
                lead = max(min(own) - max(theirs), 0) + min(max(own) - min(theirs), 0)
                if not lead and len(own | theirs) > 1:
                    return 0
            elif step in ("given_order", "half_point") or not (
                step.startswith(("opponents_", "position_")) or self._unplayed[pair].any()
            ):
                lead = int(np.subtract(*table.values(step, pair * table.points.shape[1])))
            else:
                return 0
            if lead:
                return lead
        return 0

    def _head_to_head(self, step: HeadToHead, team: int, rival: int) -> int:
        met = self._table.matches_by_pair.get((min(team, rival), max(team, rival)), [])

        def value(name: str, side: int) -> int:
            counted = [each for each in met if each.away == side or not name.startswith("away_")]
            record = records_in(
                np.zeros(1, int), [RecordRequest(slice(0, 1), side, counted)], np.int64
            )
            return int(statistic(name, record, self.rules)[0])

        leads = (value(name, team) - value(name, rival) for name in step.head_to_head)
        return next(filter(None, leads), 0) if len(met) >= step.needs_meetings else 0
