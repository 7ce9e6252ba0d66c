"""Turn the matches of other competitions into evidence for one season's ratings."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from runin.competition.match import Match
from runin.competition.season import Season, season_of
from runin.grammar import counted
from runin.readers.assemble.duplicates import MOVED_DAYS
from runin.readers.assemble.season_breaks import Part
from runin.readers.read_log import Entry, ReadLog
from runin.readers.read_options import Proposal, ReadOptions
from runin.readers.teams.across_competitions import named_alike, proposals_for
from runin.readers.values.season_labels import without_years, years_in
from runin.readers.values.stage_labels import is_knockout, knockout_round, without_half_year

KEPT_YEARS = 20  # Older results carry no weight, even for national teams.
REPEATED = 0.8  # Without dates, a season repeats another if this share of its results does.

MatchIndex = defaultdict[tuple[tuple[str, str], int], list[Match]]


class Evidence(NamedTuple):
    own: list[Season]  # The season and then its history, with any prices that were found for them.
    seasons: tuple[Season, ...]
    proposals: list[Proposal]


def competition_of(part: Part) -> str:
    division = "" if part.division.isdecimal() else part.division
    return without_years(division) or without_years(without_half_year(part.title))


def evidence_from(
    parts: Iterable[Part], own: Sequence[Season], options: ReadOptions, log: ReadLog
) -> Evidence:
    """Keep each result once, under the names of `own`: the season, and then its history.

    Rows that are left out as too old, too new, faulty or unplayed are set aside in the log.
    """
    years = [year for season in own for year in years_in(season.label) or ()]
    first, last = (min(years) - KEPT_YEARS, max(years)) if years else (0, dt.MAXYEAR)
    seasons = []
    # The latest spelling of a club's name is the one that is kept.
    for part in sorted(parts, key=lambda part: part.years or (0, 0), reverse=True):
        if part.years and not first <= part.years[0] <= last:
            reason = "a later season" if part.years[0] > last else "too old to carry any weight"
            log.set_aside(part.entries, reason, quietly=True)
        elif matches := list(_usable(part.entries, log)):
            name = competition_of(part) or without_years(part.sheet) or part.file
            seasons.append(season_of(part.label, matches, name or part.division))
    seasons = named_alike(own, seasons, options)
    ours = {team for season in own for team in season.teams}
    listed = (match for each in seasons for match in each.matches if match.home in ours)
    priced = _index(match for match in listed if match.odds and match.status == "normal")
    evidence = distinct_results(seasons, own)
    results = sum(len(season.results) for season in seasons)
    if repeats := results - sum(len(season.matches) for season in evidence):
        log.notes.append(
            f"Other competitions repeat {counted(repeats, 'result')}, each counted once."
        )
    return Evidence(
        [_with_prices(each, priced) for each in own], evidence, proposals_for(own, evidence)
    )


def _usable(entries: Iterable[Entry], log: ReadLog) -> Iterator[Match]:
    for entry in entries:
        match = entry.match
        if fault := entry.fault or ("a team cannot play itself" * (match.home == match.away)):
            log.set_aside([entry], fault.partition(". ")[0])
        elif not match.score:
            log.set_aside([entry], "a fixture, which can only lend its odds", quietly=True)
            yield match
        elif entry.stage and not match.group and is_knockout(entry.stage):
            yield replace(match, knockout=knockout_round(entry.label), round=None)
        else:
            yield match


def distinct_results(seasons: Iterable[Season], own: Sequence[Season]) -> tuple[Season, ...]:
    """Return the seasons, oldest first, with only the results that `own` and those before lack."""
    listed = _index(match for season in own for match in season.matches)
    kept: list[Season] = []
    for season in seasons:
        distinct = {(m.pair, m.date or n): m for n, m in enumerate(season.results)}
        fresh = [match for match in distinct.values() if not _twin(match, listed)]
        _index(fresh, listed)
        if fresh and not any(_is_undated_copy(season, other) for other in (*own, *kept)):
            is_whole = len(fresh) == len(season.matches)
            kept.append(season if is_whole else season_of(season.label, fresh, season.competition))
    return tuple(sorted(kept, key=lambda season: season.label))


def _is_undated_copy(one: Season, other: Season) -> bool:
    if not other.matches or (one.matches[0].date and other.matches[0].date):
        return False
    a, b = ({(m.home, m.away, m.score) for m in each.results} for each in (one, other))
    return len(a & b) > REPEATED * min(len(a), len(b))


def _with_prices(season: Season, priced: MatchIndex) -> Season:
    matches = (
        match.with_prices_of(twin if twin.home == match.home else twin.reversed())
        if (twin := _twin(match, priced))
        else match
        for match in season.matches
    )
    return replace(season, matches=tuple(matches)) if priced else season


def _index(matches: Iterable[Match], index: MatchIndex | None = None) -> MatchIndex:
    """Add the dated matches to an index by pair and span of days, or to a new one."""
    index = defaultdict(list) if index is None else index
    for match in matches:
        if match.date:
            index[match.pair, match.date.toordinal() // MOVED_DAYS].append(match)
    return index


def _twin(match: Match, index: MatchIndex) -> Match | None:
    """Find another record of the same match, which may be dated a little differently."""
    if match.date is None:
        return None
    pair, span = match.pair, match.date.toordinal() // MOVED_DAYS
    for near in span, span - 1, span + 1:
        for other in index.get((pair, near), ()):
            if other.date and abs((other.date - match.date).days) < MOVED_DAYS:
                return other
    return None
