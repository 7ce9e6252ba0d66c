"""Forecasts the season again after each round, from only what was known then."""

import datetime as dt
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise
from math import ceil
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from runin.analysis.chance import Chance
from runin.analysis.changes import noise_between
from runin.analysis.clinching.proofs import Proofs, proofs_of
from runin.analysis.goal_ratings import are_level
from runin.analysis.zone_targets import proved_chances
from runin.arrays import FloatArray
from runin.competition.cutoff import (
    LATEST,
    Cutoff,
    breaks_within_days,
    date_of,
    evidence_at,
    history_before,
)
from runin.competition.match import Match
from runin.competition.rules import Rules, Zone
from runin.competition.season import Season
from runin.errors import InputError
from runin.grammar import round_phrase
from runin.progress import Progress, no_progress
from runin.simulation.forecast import Counts, Forecast
from runin.simulation.run import simulate
from runin.simulation.scenario_ratings import held_ratings
from runin.simulation.setup import Setup
from runin.standings.season_at_cutoff import season_at, whole_schedule
from runin.work_sharing import share_out

TIMELINE_RUNS = 20_000
_SETTLING_ROUNDS = 5
_CACHE_SIZE = 400
_STRAY_SHARE = 0.27  # Up to this share of a round counts as a few stray matches.


class RoundEnd(NamedTuple):
    """The end of a round, with the cut-off that shows the season as it stood then."""

    cutoff: Cutoff
    played: int
    rounds: float  # The matches played, divided by the matches in a round. A knockout round is 1.
    date: dt.date | None  # Of the latest result.
    name: str = ""  # The knockout round that the latest result is in.

    @property
    def phrase(self) -> str:
        """Name the round within a sentence: "round 12", or "the semi-finals"."""
        return round_phrase(self.name) if self.name else f"round {self.number}"

    @property
    def number(self) -> int:
        """Return the nearest whole round, which is 0 only before the first match.

        A knockout round counts from its first match.
        """
        if self.name:
            return ceil(round(self.rounds, 6))
        return max(ceil(self.rounds - 0.5), min(self.played, 1))


@dataclass(frozen=True, eq=False)
class ForecastSummary:
    """The figures that the timeline keeps of one forecast. Teams follow `Season.teams`."""

    runs: int
    mean_points: FloatArray
    points_range: Counts
    chances: dict[Zone, list[Chance]]  # Of ending in the zone or beyond it.
    is_level: bool  # The ratings knew nothing of any team.
    season: Season


class TimelinePoint(NamedTuple):
    stop: RoundEnd
    outlook: ForecastSummary


class Move(NamedTuple):
    team: int
    zone: Zone
    before: Chance
    after: Chance

    @property
    def size(self) -> float:
        return abs(self.after.value - self.before.value)


_cache: dict[Setup, ForecastSummary] = {}


def round_ends(season: Season, rules: Rules) -> list[RoundEnd]:
    """Return the start of the season, the end of each round, and the latest result.

    Matches are postponed and many files number no rounds, so a round ends at the clearest break
    in play near to where a round's worth of matches have been played. A knockout round ends with
    its last match.
    """
    schedule = whole_schedule(season, rules).season
    results = schedule.without_knockouts.results
    size, count = _round_size(schedule), len(results)
    breaks = {
        played: _break_between(*pair) for played, pair in enumerate(pairwise(results), start=1)
    } | dict.fromkeys([*breaks_within_days(results), count], 3)
    ends = {0, count}
    for target in (total for total in _round_totals(schedule) if 0 < total <= count):
        near = [n for n in range(target - (size - 1) // 2, target + size // 2 + 1) if breaks.get(n)]
        if near:
            ends.add(max((breaks[n], -abs(n - target), n) for n in near)[-1])
    results = schedule.results
    sure = {*breaks_within_days(results), len(results)}
    last = {match.knockout: played for played, match in enumerate(results, 1) if match.knockout}
    for name in _knockout_rounds(rules) & last.keys():
        played = last[name]
        while played not in sure and not _break_between(*results[played - 1 : played + 1]):
            played += 1
        ends.add(played)
    return [_stop(schedule, rules, played) for played in sorted({*ends, len(results)})]


def stops_before(now: RoundEnd, stops: Sequence[RoundEnd]) -> list[RoundEnd]:
    """Return the round ends before `now`, except one that is only a stray match or two earlier."""
    return [
        stop
        for stop in stops
        if stop.played < now.played
        and (
            stop.name != now.name
            or stop.number < now.number
            or now.rounds - stop.rounds > _STRAY_SHARE
        )
    ]


def earlier_rounds(season: Season, setup: Setup) -> list[RoundEnd]:
    """Return the start of `season`, which has every result, and its round ends before the setup."""
    rules = setup.rules
    now = _stop(whole_schedule(season, rules).season, rules, len(setup.season.results))
    return stops_before(now, round_ends(season, rules))


def current_point(season: Season, forecast: Forecast, proofs: Proofs | None) -> TimelinePoint:
    """Return the forecast as a point on the timeline of `season`, which has every result."""
    rules, played = forecast.setup.rules, len(forecast.setup.season.results)
    stop = _stop(whole_schedule(season, rules).season, rules, played)
    return TimelinePoint(stop, _outlook_of(forecast, proofs))


def forecast_rounds(
    season: Season,
    setup: Setup,
    stops: Sequence[RoundEnd],
    progress: Progress = no_progress,
    evidence: Sequence[Season] = (),
) -> Iterator[TimelinePoint]:
    """Yield the forecast at each round end in turn, under the same what-ifs but no live score.

    A round is left out if the model refuses it, as classic does early on. The round that the movers
    are measured from has all the setup's runs, and the others have at most `TIMELINE_RUNS`.
    Rounds after the setup's cut-off need the project's whole `evidence`.
    """
    schedule = whole_schedule(season, setup.rules).season
    now = _stop(schedule, setup.rules, len(setup.season.results))
    previous = max(stops_before(now, stops), key=lambda stop: stop.played, default=None)
    setup_at = partial(_setup_at, season, schedule, setup, evidence or setup.evidence, previous)
    with closing(share_out(partial(_outlook, setup_at), stops, progress)) as outlooks:
        for stop, outlook in zip(stops, outlooks, strict=True):
            if outlook:
                if outlook not in list(_cache.values()):  # Another process made it.
                    _remember(setup_at(stop), outlook)
                yield TimelinePoint(stop, outlook)


def timeline_so_far(
    season: Season,
    forecast: Forecast,
    proofs: Proofs | None,
    progress: Progress = no_progress,
    last: int | None = None,
) -> list[TimelinePoint]:
    """Return each round before the forecast's cut-off, or the `last` few, and then the forecast."""
    now = current_point(season, forecast, proofs)
    stops = earlier_rounds(season, forecast.setup)
    return [*forecast_rounds(season, forecast.setup, stops[-(last or 0) :], progress), now]


def comparable_points(timeline: Sequence[TimelinePoint]) -> Sequence[TimelinePoint]:
    """Return the points of the timeline that a sentence may compare, always with the last.

    After a level start, the early rounds only show the model finding out who is good. So only the
    second half of the rounds so far is then compared, and never the first few.
    """
    if not timeline[0].outlook.is_level:
        return timeline
    first = max(timeline[-1].stop.number // 2, _SETTLING_ROUNDS)
    return [point for point in timeline if point.stop.number >= first] or timeline[-1:]


def biggest_movers(before: ForecastSummary, after: ForecastSummary) -> list[Move]:
    """Return each team's biggest change of chance that exceeds sampling noise, biggest first."""
    moves = [
        Move(team, zone, *pair)
        for zone in after.chances
        for team, pair in enumerate(zip(before.chances[zone], after.chances[zone], strict=True))
    ]
    biggest: dict[int, Move] = {}
    for move in sorted(moves, key=lambda move: -move.size):
        if move.size > noise_between(move.before.value, move.after.value, before.runs, after.runs):
            biggest.setdefault(move.team, move)
    return list(biggest.values())


def _setup_at(
    season: Season,
    schedule: Season,
    setup: Setup,
    evidence: Sequence[Season],
    in_full: RoundEnd | None,
    stop: RoundEnd,
) -> Setup:
    day = stop.cutoff.as_of
    return replace(
        setup,
        season=season_at(season, setup.rules, stop.cutoff),
        history=history_before(setup.history, day) if day else setup.history,
        as_of=date_of(schedule, stop.cutoff),
        evidence=evidence_at(evidence, schedule, stop.cutoff),
        scenario=setup.scenario.without_live_scores,
        is_rewound=stop.cutoff != LATEST,
        runs=setup.runs if stop == in_full else min(setup.runs, TIMELINE_RUNS),
    )


def _outlook(
    setup_at: Callable[[RoundEnd], Setup], stop: RoundEnd, progress: Progress
) -> ForecastSummary | None:
    """Forecast from one round's end, or return None if the model refuses."""
    if (outlook := _cache.get(setup := setup_at(stop))) is None:
        with suppress(InputError):
            forecast = simulate(setup, progress)
            outlook = _outlook_of(forecast, proofs_of(forecast, lambda _: progress(1)))
            _remember(setup, outlook)
    return outlook


def _remember(setup: Setup, outlook: ForecastSummary) -> None:
    """Cache a round's forecast, as moving the cut-off changes few other rounds."""
    if len(_cache) >= _CACHE_SIZE:
        _cache.clear()
    _cache[setup] = outlook


def _outlook_of(forecast: Forecast, proofs: Proofs | None) -> ForecastSummary:
    chances = {zone: proved_chances(forecast, proofs, zone) for zone in forecast.zones}
    is_level = are_level(held_ratings(forecast.setup))
    points = forecast.mean_points, forecast.points_range()
    return ForecastSummary(forecast.runs, *points, chances, is_level, forecast.season)


def _round_size(season: Season) -> int:
    """Count the matches in a round of the table. In a group of odd size, one team rests."""
    groups = season.group_name_by_team
    is_closed = groups and all(groups[m.home] == groups[m.away] for m in season.table_matches)
    tables = [group.teams for group in season.groups] if is_closed else [season.teams]
    return max(sum(len(teams) // 2 for teams in tables), 1)


def _round_totals(season: Season) -> list[int]:
    """Count the table's matches up to each round's end. A withdrawal leaves some a match short."""
    size, listed = _round_size(season), Counter(m.round or 0 for m in season.table_matches)
    if 0 not in listed and {*listed.values()} == {size - 1, size}:
        return [0, *accumulate(listed[number] for number in sorted(listed))]
    return list(range(0, listed.total() + size, size))


def _knockout_rounds(rules: Rules) -> set[str]:
    return {name for stage in rules.knockouts for name in stage.rounds}


def _break_between(earlier: Match, later: Match) -> int:
    """Score the gap between two matches as a round's end. It is 0 if they share a day."""
    days = (later.date - earlier.date).days if earlier.date and later.date else None
    if days == 0:
        return 0
    return 1 + (earlier.round != later.round) + (days is not None and days > 1)


def _stop(schedule: Season, rules: Rules, played: int) -> RoundEnd:
    results = schedule.results
    date = results[played - 1].date if played else None
    if played == len(results):
        cutoff = LATEST
    elif date is not None and results[played].date not in (date, None):
        cutoff = Cutoff(as_of=date + dt.timedelta(days=1))
    elif not played and results[0].date:
        cutoff = Cutoff(as_of=results[0].date)
    else:
        cutoff = Cutoff(played=played)
    done = Counter(match.knockout for match in results[:played])
    due = Counter(match.knockout for match in schedule.matches)
    totals = _round_totals(schedule)
    rounds = float(np.interp(done[""], totals, range(len(totals))))
    rounds += sum(done[name] / due[name] for name in sorted(_knockout_rounds(rules) & done.keys()))
    return RoundEnd(cutoff, played, rounds, date, results[played - 1].knockout if played else "")
