"""Estimates the points needed, by one team and for each zone of the league."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from runin.analysis.zone_targets import play_off_above, reached
from runin.arrays import FloatArray, IntArray
from runin.competition.rules import Zone
from runin.competition.split import awaits_halving
from runin.competition.zones import last_good_place
from runin.simulation.forecast import Counts, Forecast
from runin.simulation.simulated_seasons import SimulatedSeasons

LEVELS = (0.5, 0.9, 0.99)
_FEWEST_SEASONS = 20  # A total needs this many simulated seasons for its chance to be shown.
_FEWEST_MISSES = 3  # A 99% claim needs the seasons in which three would be expected to fail.
_BEST_SEASONS = 2000
_SURE_OF_GROUP = 0.95


@dataclass(frozen=True, eq=False)
class PointsNeeded:
    """The chance of reaching a wanted zone, or of avoiding an unwanted one, at each total."""

    totals: Counts  # Those that enough simulated seasons ended on.
    seasons: Counts
    chances: FloatArray  # They never fall as the total rises.
    # The lowest total that gives each of LEVELS. None if no total in the team's reach does, or
    # if it so seldom gets fewer points that the seasons cannot show where the line lies.
    needed: dict[float, int | None]
    at_split: bool  # The totals are those before the split, as final ones would mislead.


@dataclass(frozen=True)
class PointsLine:
    """The final points on either side of a zone's edge: medians, and the middle 80%."""

    zone: Zone
    place: int  # The lowest place that is good enough.
    points: int
    low: int
    high: int
    next_points: int  # The median points of the team in the place below.
    at_split: bool = False  # The edge is that of a group, so the split decides it.
    group: str = ""  # The drawn group that it is for.
    is_automatic: bool = False  # The team just above the line has a play-off to come.
    is_halved: bool = False  # The points are counted after a halving that is still to come.


def points_needed(
    forecast: Forecast, team: int, zone: Zone, reach: Sequence[int] = (), enough: int | None = None
) -> PointsNeeded:
    """Estimate the chance of success on each total of points.

    `reach` lists every total that the team could get, and `enough` is proved to secure its aim.
    """
    at_split = counts_at_split(forecast, team, zone)
    points = (forecast.sample.standings.first_phase if at_split else forecast.sample).points[team]
    good = reached(forecast.sample, zone)[team] == zone.wanted
    least = int(points.min())
    seasons, hits = np.bincount(points - least), np.bincount(points - least, good).astype(int)
    seen = np.flatnonzero(seasons)
    fitted = _isotonic_regression(hits[seen], seasons[seen])
    common = seasons[seen] >= _FEWEST_SEASONS
    totals, counts, chances = seen[common] + least, seasons[seen][common], fitted[common]
    # A total's chance is at most that of any higher one, so the higher ones bear it out too.
    support = counts[::-1].cumsum()[::-1]
    needed: dict[float, int | None] = {}
    floor = least
    for level in LEVELS:
        first = int(np.searchsorted(chances, level))
        total: int | None
        if first < len(totals) and support[first] * (1 - level) >= _FEWEST_MISSES:
            is_lowest = first == 0 and not (reach and totals[0] == reach[0])
            total = None if is_lowest else int(totals[first])
        else:
            floor = max(floor, int(totals[first - 1]) + 1 if first else least)
            line = _total_to_beat(forecast.sample, team, zone, level)
            beyond = (each for each in reach if line is not None and each >= max(line + 1, floor))
            total = min([*beyond, *([] if enough is None else [enough])], default=None)
        needed[level], floor = total, floor if total is None else total
    return PointsNeeded(totals, counts, chances, needed, at_split)


def counts_at_split(forecast: Forecast, team: int, zone: Zone) -> bool:
    """Return whether to count points at the split, since final totals would mislead.

    The top of a lower group often ends with more points than the foot of a higher one.
    """
    group, line = forecast.sample.standings.final.group, last_good_place(zone)
    if group is None or forecast.season.has_split or zone.table:
        return False
    edges = _group_edges(forecast)
    in_deciding_group = float((group[team] == bisect_left(edges, line)).mean())
    return line in edges or in_deciding_group < _SURE_OF_GROUP


def _group_edges(forecast: Forecast) -> list[int]:
    split = forecast.setup.rules.split
    return list(accumulate(group.size for group in split.groups[:-1])) if split else []


def _total_to_beat(batch: SimulatedSeasons, team: int, zone: Zone, level: float) -> int | None:
    """Return the total that the team's rivals reach in its own best seasons, at quantile `level`.

    Still more points would come at the rivals' cost, so this errs on the high side.
    """
    members = next(each for each in _tables_of(batch, zone).values() if team in each)
    places, points = batch.places_for(zone)[members], _points_for(batch, zone)[members]
    rules, line, own = batch.rules, last_good_place(zone), members.index(team)
    joined = any(zone.name in each.joins for each in rules.knockouts)
    if (
        rules.split
        or rules.rank_by != "points"
        or (joined and not zone.wanted)
        or not 0 < line < np.count_nonzero(places[:, 0] < len(batch.places))
        or places[own, 0] == len(batch.places)
        or min(batch.size, _BEST_SEASONS) * (1 - level) < _FEWEST_MISSES
    ):
        return None
    best = np.argsort(batch.points[team], kind="stable")[-_BEST_SEASONS:]
    rival = places[:, best] == line - (places[own, best] >= line)
    carried = int(points[own, 0] - batch.points[team, 0])  # From an earlier tournament.
    return int(np.quantile((points[:, best] * rival).sum(axis=0), level, method="higher")) - carried


def _tables_of(batch: SimulatedSeasons, zone: Zone) -> dict[str, list[int]]:
    """List the teams of each table that has this zone, by the name of any group."""
    index = batch.season.team_index
    if zone.table or not (batch.season.groups and batch.rules.has_table):
        return {"": list(index.values())}
    return {group.name: [index[team] for team in group.teams] for group in batch.season.groups}


def _points_for(batch: SimulatedSeasons, zone: Zone) -> IntArray:
    return batch.standings.aggregates[zone.table].inputs.points if zone.table else batch.points


def points_lines(forecast: Forecast, only: Zone | None = None) -> list[PointsLine]:
    """Return the points line of each zone with an edge inside a table, from the top down."""
    edges: dict[tuple[int, bool, str], Zone] = {}
    for zone in forecast.zones:
        # Zones that differ only by a play-off share their line, and the first has its plain name.
        edges.setdefault((last_good_place(zone), zone.skips_ineligible, zone.table), zone)
    lines = (
        _line(forecast, zone, group, members)
        for zone in edges.values()
        if only in (None, zone) and zone.round is None
        for group, members in _tables_of(forecast.sample, zone).items()
    )
    return sorted(filter(None, lines), key=lambda line: line.place)


def _line(forecast: Forecast, zone: Zone, group: str, members: list[int]) -> PointsLine | None:
    batch, rows = forecast.sample, members if group else slice(None)
    places, points = batch.places_for(zone)[rows], _points_for(batch, zone)[rows]
    place = last_good_place(zone)
    if not 0 < place < np.count_nonzero(places[:, 0] < len(batch.places)):
        return None
    if at_split := place in _group_edges(forecast) and not zone.table:
        by_place = np.sort(batch.standings.first_phase.points, axis=0, kind="stable")[::-1]
        inside, outside = by_place[place - 1 : place + 1]
    else:
        inside, outside = (
            ((places == each) * points).sum(axis=0, dtype=points.dtype)
            for each in (place - 1, place)
        )
    low, middle, high = _deciles(inside)
    below, is_automatic = _deciles(outside)[1], bool(play_off_above(forecast.zones, zone))
    halved = awaits_halving(forecast.season, batch.rules) and not at_split
    return PointsLine(zone, place, middle, low, high, below, at_split, group, is_automatic, halved)


def _deciles(points: Counts) -> list[int]:
    """Return the first, fifth and ninth deciles."""
    least = int(points.min())
    below = np.bincount(points - least).cumsum()
    return [least + int(np.searchsorted(below, share * len(points))) for share in (0.1, 0.5, 0.9)]


def _isotonic_regression(hits: Counts, seasons: Counts) -> FloatArray:
    """Fit non-decreasing chances by the max-min formula for isotonic regression."""
    hit_sums, season_sums = (np.r_[0, each.cumsum()] for each in (hits, seasons))
    within = season_sums[1:] - season_sums[:-1, None]  # (first total, last total)
    means = np.where(within > 0, (hit_sums[1:] - hit_sums[:-1, None]) / within.clip(1), np.inf)
    lowest_onward = np.minimum.accumulate(means[:, ::-1], axis=1)[:, ::-1]
    fitted: FloatArray = np.triu(lowest_onward).max(axis=0)
    return fitted
