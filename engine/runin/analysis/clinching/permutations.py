"""Finds exactly which results of the last round or two leave a team above a line in its table.

Every combination of outcomes is tried, among the matches of the teams that could end level with
it or on either side of it. `tie_margins` breaks the ties, and `boolean_cover` shortens the list.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from math import lcm
from typing import NamedTuple

import numpy as np

from runin.analysis.clinching.boolean_cover import Box, Cells, cover
from runin.analysis.clinching.tie_margins import Margin, OpenTable, open_table
from runin.analysis.clinching.ways import Results, TieBreak, Way, factored
from runin.arrays import IntArray
from runin.competition.match import OUTCOMES, Fixture, Match, Outcome
from runin.competition.rules import Rules, Zone
from runin.competition.slots import Drawn, Place
from runin.competition.zones import last_good_place, zone_if_cancelled
from runin.progress import Progress, no_progress
from runin.simulation.forecast import Forecast
from runin.standings.table import league_table

PLAY_OFF = "a_play-off"
# A longer list of ways is no longer read. Over two rounds, each way is longer too.
_MOST_WAYS, _MOST_LONG_WAYS, _FEW_WAYS = 12, 4, 2
_MOST_BOXES = 30  # Several may be worded as one way.
_WIDE_GAP = 6  # Goals of goal difference. Fewer are made up often enough to be spelt out.
_MOST_MATCHES = 10  # These have 59,049 combinations of outcomes.
_MOST_TIES = 300  # More kinds of tie on points than this could never be listed, so none is broken.
_LAST_ROUNDS = 2.25  # The matches left for the average team, allowing for a few games in hand.
_NO, _YES, _UNBROKEN = 0, 1, -1


class Line(NamedTuple):
    """A team's aim: to finish in `place` of its table or higher."""

    place: int
    zone: Zone
    is_whole: bool = True  # Nothing but this line, such as a play-off, leads to the zone.


@dataclass(frozen=True)
class Permutations:
    """What it takes for one team to finish above one line, or with `succeeds` False, below it."""

    team: str
    line: Line
    rivals: tuple[str, ...]  # The teams that could finish level with it on points.
    left: tuple[Fixture, ...]  # The matches whose scores could matter.
    pinned: Mapping[Fixture, Outcome]  # Those of them whose outcomes are taken as given.
    ways: tuple[Way, ...] = ()  # Any one of these is enough.
    succeeds: bool = True
    is_exact: bool = False  # There is no other way.
    provided: tuple[Margin, ...] = ()  # The ways take it that these wide gaps are not closed.
    # If the ways are not exact: the points from its own open matches that are sure to be enough,
    # and those without which it is sure to fail.
    enough: int | None = None
    needed: int = 0

    @property
    def says_anything(self) -> bool:
        return bool(self.ways or self.needed) or self.enough is not None


def permutations(
    forecast: Forecast, team: str | None = None, progress: Progress = no_progress
) -> list[Permutations]:
    """Work out every race still open in a table's last two rounds, for one team or for all."""
    season, rules = forecast.season, forecast.setup.rules
    if season.is_table_over:
        return []
    inputs, lines = forecast.sample.standings.final, lines_of(rules, forecast.zones)
    if rules.split and not season.has_split:  # Only the groups are about to be decided.
        cuts = accumulate(group.size for group in rules.split.groups[:-1])
        lines = [Line(cut, Zone(f"Top {cut}", (1, cut)), is_whole=False) for cut in cuts]
        inputs = forecast.sample.standings.first_phase
    table = open_table(season, inputs)
    rows, found = league_table(season, rules), list[Permutations]()
    for number, row in enumerate(rows):
        progress(number / len(rows))
        if team not in (None, row.team):
            continue
        pool = [each for each in rows if each.group == row.group]
        points = {each.team: each.points for each in pool}
        race = _Race(table, row.team, points, forecast.sample.outcome_pins)
        if race.is_near_its_end:
            # After a split, places count on from the groups above.
            higher = 0 if season.groups else rows.index(pool[0])
            found += filter(None, (race.against(line, line.place - higher) for line in lines))
    # Going through comes before winning the group.
    return sorted(found, key=lambda each: (each.line.zone.round is None, each.line.place))


def lines_of(rules: Rules, zones: Sequence[Zone]) -> list[Line]:
    """List the places that teams must reach, once each, with the zone that says most of each."""
    joined = {name for stage in rules.knockouts for name in stage.joins}
    lines = [
        Line(
            last_good_place(zone), zone, not (zone.name in joined or zone_if_cancelled(rules, zone))
        )
        for zone in zones
        if zone.round is None and not zone.table
    ]
    entry = next((zone for zone in zones if zone.round == 0), None)
    if entry and (stage := rules.title_knockout):
        slots = (slot for tie in stage.ties for slot in tie.sides)
        direct = stage.sources_of(*(slot for slot in slots if isinstance(slot, Place | Drawn)))
        sure = max((slot.place for slot in direct if isinstance(slot, Place)), default=0)
        lines += [Line(sure, entry, sure == max(stage.entry_places))] if sure else []
    lines.sort(key=lambda line: not line.is_whole)
    barring = bool(rules.ineligible)
    once = {(line.place, barring and line.zone.skips_ineligible): line for line in reversed(lines)}
    return list(once.values())


@dataclass(frozen=True, eq=False)
class _Race:
    """One team against the others of its table. A grid has an axis for each of the `matches`."""

    table: OpenTable
    team: str
    points: Mapping[str, int]  # So far.
    pins: Mapping[Fixture, Outcome]

    @cached_property
    def left(self) -> dict[str, list[Match]]:
        left: dict[str, list[Match]] = {team: [] for team in self.points}
        for match in self.table.matches:
            for team in () if match.played else left.keys() & match.pair:
                left[team].append(match)
        return left

    @property
    def is_near_its_end(self) -> bool:
        return 0 < sum(map(len, self.left.values())) <= _LAST_ROUNDS * len(self.left)

    @property
    def is_last_round(self) -> bool:
        return all(len(self.left[team]) <= 1 for team in (self.team, *self.rivals))

    @property
    def most_ways(self) -> int:
        return _MOST_WAYS if self.is_last_round else _MOST_LONG_WAYS

    def gains(self, team: str, match: Match) -> list[int]:
        """List the team's points from each outcome that the match can have."""
        rules = self.table.rules
        by_outcome = [rules.win, rules.draw, rules.loss][:: 1 if team == match.home else -1]
        pin = self.pins.get(match.fixture)
        return [by_outcome[OUTCOMES.index(pin)]] if pin else by_outcome

    @cached_property
    def scale(self) -> dict[str, int]:
        """The factor that makes each team's final points rank as the rules do."""
        if self.table.rules.rank_by == "points":
            return dict.fromkeys(self.points, 1)
        played = {t: max(sum(t in m.pair for m in self.table.matches), 1) for t in self.points}
        return {team: lcm(*played.values()) // count for team, count in played.items()}

    @cached_property
    def reach(self) -> dict[str, tuple[int, ...]]:
        """Each team's least and most final points, scaled."""
        return {
            team: tuple(
                (now + sum(end(self.gains(team, m)) for m in self.left[team])) * self.scale[team]
                for end in (min, max)
            )
            for team, now in self.points.items()
        }

    @cached_property
    def rivals(self) -> list[str]:
        least, most = self.reach[self.team]
        near = (team for team, (low, high) in self.reach.items() if low <= most and high >= least)
        return [team for team in near if team != self.team]

    @cached_property
    def fixtures(self) -> tuple[Fixture, ...]:
        teams = self.team, *self.rivals
        return tuple(dict.fromkeys(match.fixture for team in teams for match in self.left[team]))

    @cached_property
    def matches(self) -> list[Fixture]:
        return [fixture for fixture in self.fixtures if fixture not in self.pins]

    def final_points(self, team: str) -> IntArray:
        """Return the team's scaled points, in an array that broadcasts to the grid."""
        total = np.full([1] * len(self.matches), self.points[team])
        for match in self.left[team]:
            shape = [-1 if fixture == match.fixture else 1 for fixture in self.matches]
            total = total + np.reshape(self.gains(team, match), shape)
        return np.asarray(total * self.scale[team])

    def against(self, line: Line, place: int) -> Permutations | None:
        """Return what it takes to finish in this place of the table, unless that is settled."""
        rules = self.table.rules
        barred = rules.ineligible if line.zone.skips_ineligible else ()
        counted = [team for team in self.rivals if team not in barred]
        beyond = [t for t in self.points if self.reach[t][0] > self.reach[self.team][1]]
        room = place - 1 - len(set(beyond).difference(barred))  # For rivals above the team.
        deciders = [
            stage.gap
            for stage in rules.knockouts
            if stage.decides_places and {line.place, line.place + 1} <= stage.entry_places
        ]
        is_by_table = all(gap and not gap.at_most for gap in deciders)
        if self.team in barred or not is_by_table or not 0 <= room < len(counted):
            return None
        pinned = {f: self.pins[f] for f in self.fixtures if f in self.pins}
        found = Permutations(self.team, line, tuple(self.rivals), self.fixtures, pinned)
        if len(self.matches) > _MOST_MATCHES:
            return self._by_points_alone(found, counted, room)
        grid, tie_breaks = self._grid(counted, room, has_decider=bool(deciders))
        if grid.min() == _UNBROKEN:
            return self._in_part(found, grid)
        if not tie_breaks and grid.min() == grid.max():
            return None
        return self._exact(found, grid, tie_breaks) or self._in_part(found, grid)

    def _grid(
        self, counted: list[str], room: int, has_decider: bool
    ) -> tuple[IntArray, list[TieBreak]]:
        """Mark each combination of outcomes `_NO`, `_YES`, `_UNBROKEN` or 2 + its tie-break."""
        shape, own = (3,) * len(self.matches), self.final_points(self.team)
        spare, level = np.full(shape, room, np.int8), np.zeros(shape, np.int8)
        for rival in counted:
            spare -= self.final_points(rival) > own
            level += self.final_points(rival) == own
        grid = np.array(spare >= level, np.int32)
        tied = np.flatnonzero((spare >= 0) & (spare < level))
        # Cells are alike if the same teams are level and those teams' matches end alike.
        are_level = [(self.final_points(rival) == own) for rival in self.rivals]
        flags = np.array([np.broadcast_to(each, shape).flat[tied] for each in are_level])
        plays = np.array([[t in f[:2] for t in (self.team, *self.rivals)] for f in self.matches])
        plays = plays.reshape(len(shape), 1 + len(self.rivals)).astype(bool)
        outcomes = tied // 3 ** np.arange(len(shape))[::-1, None] % 3
        outcomes *= plays[:, :1] | plays[:, 1:] @ flags
        keys = np.vstack([spare.flat[tied], flags, outcomes]).T.astype(np.int8, order="C")
        cases, case_of = np.unique(keys.view(f"V{keys.shape[1]}")[:, 0], return_inverse=True)
        if len(cases) > _MOST_TIES:
            grid.flat[tied] = _UNBROKEN
            return grid, []
        codes: dict[bool | TieBreak, int] = {False: _NO, True: _YES}
        marks = []
        for room_left, *case in map(bytes, cases):
            rivals = frozenset(
                rival for rival, flag in zip(self.rivals, case, strict=False) if flag
            )
            ends = (OUTCOMES[index] for index in case[len(self.rivals) :])
            results = {**self.pins, **dict(zip(self.matches, ends, strict=True))}
            verdicts = self.table.verdicts(self.team, rivals, results)
            ranked = {rival: verdicts[rival] for rival in counted if rival in rivals}
            verdict = _tie_break(self.team, ranked, room_left, has_decider)
            marks.append(codes.setdefault(verdict, len(codes)))
        grid.flat[tied] = np.array(marks, np.int32)[case_of]
        return grid, [each for each in codes if isinstance(each, TieBreak)]

    def _exact(
        self, found: Permutations, grid: IntArray, tie_breaks: list[TieBreak]
    ) -> Permutations | None:
        """Return the shortest full list of ways, setting wide gaps aside if that is shorter."""
        whole = self._shorter_side(found, grid, tie_breaks)
        wide = {
            m: m.lead > 0 for each in tie_breaks for m in each.margins if m.lead and _is_wide(m)
        }
        codes: dict[bool | TieBreak, int] = {False: _NO, True: _YES}
        marks = [codes.setdefault(_supposing(each, wide), len(codes)) for each in tie_breaks]
        simpler = np.array([_NO, _YES, *marks])[grid]
        is_settled = simpler.min() == simpler.max() <= _YES
        if not wide or (is_settled and whole and len(whole.ways) <= _MOST_LONG_WAYS):
            return whole
        held = (margin if holds else margin.reversed() for margin, holds in wide.items())
        provided = tuple(dict.fromkeys(Margin(*margin[:4]) for margin in held))
        narrow = [each for each in codes if isinstance(each, TieBreak)]
        short = self._shorter_side(replace(found, provided=provided), simpler, narrow)
        return min(filter(None, [whole, short]), key=_length, default=None)

    def _shorter_side(
        self, found: Permutations, grid: IntArray, tie_breaks: list[TieBreak]
    ) -> Permutations | None:
        """List every way to succeed or, if that is much longer, every way to fail."""
        if len(tie_breaks) > self.most_ways:
            return None
        sides = []
        for succeeds in (True, False):
            sure = np.array(grid == succeeds)
            parts: list[tuple[Cells, Cells, TieBreak | None]] = [(sure, sure, None)]
            for code, each in enumerate(tie_breaks, 2):
                wanted = np.array(grid == code)
                allowed = wanted | (sure & self._while_level(wanted, each))
                parts.append((wanted, allowed, each if succeeds else each.reversed()))
            if ways := self._ways(parts):
                sides.append(replace(found, ways=ways, succeeds=succeeds, is_exact=True))
        return min(sides, key=_length, default=None)

    def _ways(
        self, parts: Sequence[tuple[Cells, Cells, TieBreak | None]]
    ) -> tuple[Way, ...] | None:
        ways: list[Way] = []
        most = _MOST_BOXES * self.most_ways // _MOST_WAYS
        for wanted, allowed, tie_break in parts:
            if (boxes := cover(wanted, allowed, most)) is None:
                return None
            ways += factored([self._results(box) for box in boxes], tie_break)
            if len(ways) > self.most_ways:
                return None

        def order(way: Way) -> tuple[bool, bool, int]:
            is_own = any(self.team in fixture[:2] for fixture in way.results)
            return bool(way.tie_break), not is_own, way.length

        return tuple(sorted(ways, key=order))

    def _while_level(self, wanted: Cells, tie_break: TieBreak) -> Cells:
        """Mark the cells in which the tie-break's teams have results that call for it."""
        teams = {team for margin in tie_break.margins for team in margin[:2]}
        others = tuple(n for n, fixture in enumerate(self.matches) if teams.isdisjoint(fixture[:2]))
        return np.array(wanted.any(others, keepdims=True))

    def _results(self, box: Box) -> Results:
        return {
            fixture: tuple(OUTCOMES[index] for index in indices)
            for fixture, indices in zip(self.matches, box, strict=True)
            if len(indices) < len(OUTCOMES)
        }

    def _in_part(self, found: Permutations, grid: IntArray) -> Permutations:
        """Find the points that are enough and needed, and the simplest ways to settle it early."""
        gained = np.broadcast_to(self.final_points(self.team), grid.shape) // self.scale[self.team]
        found = self._with_points(found, gained[grid != _YES].max(), gained[grid != _NO].min())
        later = {match.fixture for left in self.left.values() for match in left[1:]}
        axes = tuple(n for n, fixture in enumerate(self.matches) if fixture in later)
        for succeeds, chosen in ((True, axes), (False, axes), (True, ())):
            sure = np.array((grid == succeeds).all(chosen, keepdims=True))
            if boxes := cover(sure, sure, _MOST_BOXES):
                whole = tuple(range(len(OUTCOMES)))
                filled = (
                    tuple(whole if n in chosen else b for n, b in enumerate(x)) for x in boxes
                )
                ways = sorted(
                    (Way(self._results(box)) for box in filled), key=lambda w: len(w.results)
                )
                return replace(found, ways=tuple(ways[:_FEW_WAYS]), succeeds=succeeds)
        return found

    def _by_points_alone(self, found: Permutations, counted: list[str], room: int) -> Permutations:
        """Bound the points from what each rival can reach, as if none played another."""
        low, high = (
            sorted((self.reach[rival][end] for rival in counted), reverse=True)[room]
            for end in (0, 1)
        )
        scale = self.scale[self.team]
        return self._with_points(found, high // scale, -(-low // scale))

    def _with_points(self, found: Permutations, unsafe: int, possible: int) -> Permutations:
        """Add the points to take, given the most that may fail and the fewest that may succeed."""
        totals, start = {0}, self.points[self.team]
        for match in self.left[self.team]:
            if match.fixture in self.pins:
                start += self.gains(self.team, match)[0]
            else:
                totals = {total + gain for total in totals for gain in self.gains(self.team, match)}
        enough = min((total for total in totals if start + total > unsafe), default=None)
        needed = min(total for total in totals if start + total >= possible)
        return replace(found, enough=enough, needed=needed * (needed > min(totals)))


def _tie_break(
    team: str, verdicts: Mapping[str, bool | Margin], room: int, has_decider: bool
) -> bool | TieBreak:
    """Say whether no more than `room` of the level rivals finish above the team."""
    margins = tuple(each for each in verdicts.values() if isinstance(each, Margin))
    count = len(verdicts) - room - list(verdicts.values()).count(True)
    if has_decider and -1 < count <= len(margins) + 1:  # It may be on either side of the line.
        everyone = tuple(Margin(team, rival, PLAY_OFF) for rival in verdicts)
        return TieBreak(len(verdicts) - room, everyone)
    return _at_least(count, margins)


def _at_least(count: int, margins: tuple[Margin, ...]) -> bool | TieBreak:
    return TieBreak(count, margins) if 0 < count <= len(margins) else count <= 0


def _is_wide(margin: Margin) -> bool:
    return margin.rule == "goal_difference" and abs(margin.lead or 0) >= _WIDE_GAP


def _supposing(tie_break: TieBreak, holds: Mapping[Margin, bool]) -> bool | TieBreak:
    count = tie_break.least - sum(holds.get(margin, False) for margin in tie_break.margins)
    return _at_least(count, tuple(each for each in tie_break.margins if each not in holds))


def _length(found: Permutations) -> int:
    """Measure how long a statement is to read. One about failing must be far shorter to be used."""
    length = sum(way.length for way in found.ways)
    return (length + 2 * len(found.provided)) * (1 if found.succeeds else 2)
