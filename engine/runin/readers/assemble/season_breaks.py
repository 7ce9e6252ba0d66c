"""Find where one season ends and the next begins, and name each season."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from runin.readers.assemble.elimination import is_cup
from runin.readers.assemble.placeholders import placeholders
from runin.readers.assemble.plausibility import LONGEST_SEASON_DAYS, teams_in
from runin.readers.read_log import Entry
from runin.readers.teams.normalise import club_key, plays_calendar_years
from runin.readers.values.season_labels import Years, label_of, years_in
from runin.readers.values.stage_labels import half_year_in, is_knockout

NO_YEARS = (9999, 9999)
BREAK_DAYS = 15
CLOSE_SEASON_DAYS = 45
_TELLING_REPEATS = 4
NEXT_SEASON_DAYS = 300  # Two seasons start at least this far apart.
# Leagues stopped in the spring of 2020, and took up the same season by late July.
PAUSE_2020 = (dt.date(2020, 2, 15), dt.date(2020, 7, 24))


@dataclass(eq=False)
class Part:
    """Matches of one division in one season."""

    entries: list[Entry]
    division: str = ""
    title: str = ""
    sheet: str = ""
    stated: Years | None = None  # The years that a column or a title gives.
    hinted: Years | None = None  # The years in the file's name, which is less reliable.
    years: Years | None = None  # The years that `name_seasons` decides on.
    half_year: str = ""  # Such as "Apertura".
    file: str = ""  # What its file or folder is called, without any year.

    @cached_property
    def teams(self) -> set[str]:
        return teams_in(self.entries) - placeholders(self.entries) or teams_in(self.entries)

    @cached_property
    def clubs(self) -> set[str]:
        return set(map(club_key, self.teams))

    @cached_property
    def span(self) -> tuple[dt.date, dt.date] | None:
        """Return the first and last dates, ignoring any that are far from the rest."""
        dates = sorted(entry.match.date for entry in self.entries if entry.match.date)
        middle = dates[len(dates) // 2] if dates else dt.date.min
        near = [date for date in dates if abs((date - middle).days) < NEXT_SEASON_DAYS - 20]
        return (near[0], near[-1]) if near else None

    @cached_property
    def has_results(self) -> bool:
        return any(entry.match.score for entry in self.entries)

    @property
    def rounds(self) -> set[int]:
        return {entry.match.round or 0 for entry in self.entries if not entry.stage}

    @property
    def label(self) -> str:
        return f"{label_of(self.years) if self.years else ''} {self.half_year}".strip()

    @property
    def period(self) -> tuple[Years | None, str]:
        return self.years, self.half_year

    @cached_property
    def is_knockout(self) -> bool:
        return all(is_knockout(entry.stage) for entry in self.entries)

    @property
    def order(self) -> tuple[Years, dt.date]:
        return self.years or NO_YEARS, self.span[0] if self.span else dt.date.min

    def overlap(self, other: "Part") -> float:
        """Return the share of the smaller one's clubs that are in both."""
        return len(self.clubs & other.clubs) / min(len(self.clubs), len(other.clubs))


def parts_of(entries: Iterable[Entry], title: str, sheet: str, file: str) -> Iterator[Part]:
    """Divide one table's matches by division and season."""
    groups = defaultdict(list)
    for entry in entries:
        groups[entry.division, entry.season, entry.half_year].append(entry)
    for (division, season, half_year), group in groups.items():
        half_year = half_year or half_year_in(f"{sheet} {title}") or half_year_in(file)
        runs = _by_dates(group)
        # A season column is believed, unless its "season" runs for years.
        if years_in(season) and len(runs) == 2 and not half_year:
            runs = [group]
        named = years_in(season) or years_in(division)
        for run in runs:
            stated = named or years_in(sheet) or years_in(title)
            alone = len(runs) == 1
            hinted = years_in(file) if alone else None
            yield Part(
                run, division, title, sheet, stated if alone else None, hinted, None, half_year
            )


def is_next_season(before: Part, after: Part) -> bool:
    """Return whether a break in play is the close season, rather than winter or a cup week."""
    assert before.span and after.span
    (start, stop), (restart, end) = before.span, after.span
    paused = stop >= PAUSE_2020[0] and stop.month < 4 and restart <= PAUSE_2020[1]
    if paused or (restart - stop).days < BREAK_DAYS:
        return False
    if after.clubs <= before.clubs and after.is_knockout:
        return False
    elapsed = (restart - start).days
    if elapsed >= NEXT_SEASON_DAYS or (end - start).days > LONGEST_SEASON_DAYS:
        return True
    is_league = False
    is_one_table = before.entries[0].source == after.entries[0].source
    changed = min(len(after.clubs - before.clubs), len(before.clubs - after.clubs))
    if is_one_table and (restart - stop).days > CLOSE_SEASON_DAYS:
        # It may hold only the last rounds of one season and the first of the next.
        if 0 < max(after.rounds, default=0) < min(before.rounds, default=0):
            return True
        if not _carries_on(before, after):
            is_league = len({entry.match.pair for entry in before.entries}) >= len(before.clubs)
            # A winter league is over by June, when a summer league has yet to take its holiday.
            calendar = plays_calendar_years(before.teams)
            is_new = is_league and stop.month < 6 and not after.clubs <= before.clubs
            if (is_new if calendar is None else not calendar) and _is_summer_break(before, after):
                return True
    settled = elapsed > 150 and len(before.entries) > 2 * len(before.clubs)
    is_other = changed > 1 and (is_league or settled)
    # A knockout may take in a few clubs from another competition's groups.
    return is_other and not (before.overlap(after) > 0.5 and is_cup(after.entries, ""))


def _carries_on(before: Part, after: Part) -> bool:
    """Return whether the rounds run on, or no fixture recurs where a new season would have some."""
    if max(before.rounds, default=0) + 1 == min(after.rounds, default=0) > 1:
        return True
    teams = before.teams & after.teams
    earlier, later = (
        {(e.match.home, e.match.away) for e in part.entries if teams.issuperset(e.match.pair)}
        for part in (before, after)
    )
    by_chance = len(earlier) * len(later) / max(len(teams) * (len(teams) - 1), 1)
    return by_chance >= _TELLING_REPEATS and earlier.isdisjoint(later)


def _is_summer_break(before: Part, after: Part) -> bool:
    assert before.span and after.span
    stop, restart = before.span[1], after.span[0]
    is_long = (restart - stop).days > CLOSE_SEASON_DAYS
    return is_long and stop.month < 8 and 7 <= restart.month <= 10 and not after.is_knockout


def name_seasons(parts: Sequence[Part]) -> None:
    spring_starts = defaultdict(list)
    for part in parts:
        if part.span:
            spring_starts[part.division].append(part.span[0].month < 6)
    for part in parts:
        starts = spring_starts[part.division]
        calendar = plays_calendar_years(part.teams)
        if calendar is None and len(starts) > 2:
            calendar = 2 * sum(starts) > len(starts)
        part.years = _years(part, calendar)


def _years(part: Part, calendar: bool | None) -> Years | None:
    named = part.stated or part.hinted
    if part.span is None:
        if named and named[0] == named[1] and calendar is False:
            # Data sets go by the year in which a season starts, and files' names by its end.
            start = named[0] - (not part.stated)
            return start, start + 1
        return named
    first, last = part.span
    if named and named[0] != named[1] and named[0] <= first.year and last.year <= named[1]:
        return named
    if part.half_year:
        return first.year, first.year
    if calendar is False and first.month < 7 and last <= dt.date(first.year, 8, 5):
        return first.year - 1, first.year
    if first.month < 6:
        return first.year, first.year
    if last.year > first.year:
        calendar = calendar and last.month < 4
    elif calendar is None and years_in(part.title) == (first.year, first.year):
        calendar = True
    elif calendar is None:
        calendar = first.month == 6
    elif not calendar and first.year == 2020 and first.month < 8:
        return 2019, 2020
    return first.year, first.year + (not calendar)


def _by_dates(entries: list[Entry]) -> list[list[Entry]]:
    stretches = _stretches(entries)
    if len(stretches) < 2:
        return [entries]
    seasons: list[Part] = []
    for index, stretch in enumerate(stretches):
        neighbours = stretches[max(0, index - 1) : index + 2]
        few = 2 * len(stretch.clubs) < max(len(other.clubs) for other in neighbours)
        last = seasons and stretch is stretches[-1]
        if few and not (last and _opens_season(seasons[-1], stretch)):
            continue
        if seasons and not is_next_season(seasons[-1], stretch):
            seasons[-1] = Part(seasons[-1].entries + stretch.entries)
        else:
            seasons.append(stretch)
    # The undated, and strays such as a mistyped year, stay with the row above them.
    season_of = {id(entry): n for n, season in enumerate(seasons) for entry in season.entries}
    runs: list[list[Entry]] = [[] for _ in seasons]
    current = next(season_of[id(entry)] for entry in entries if id(entry) in season_of)
    for entry in entries:
        current = season_of.get(id(entry), current)
        runs[current].append(entry)
    return runs


def _opens_season(before: Part, after: Part) -> bool:
    assert before.span and after.span
    hosted = {(entry.match.home, entry.match.away) for entry in before.entries}
    again = any((entry.match.home, entry.match.away) in hosted for entry in after.entries)
    a_year_on = 340 < (after.span[0] - before.span[0]).days < LONGEST_SEASON_DAYS
    is_due = a_year_on or (_is_summer_break(before, after) and len(hosted) >= len(before.clubs))
    return is_due and (again or not after.clubs <= before.clubs)


def _stretches(entries: Iterable[Entry]) -> list[Part]:
    """Return the runs of play between breaks."""
    by_day = defaultdict(list)
    for entry in entries:
        if entry.match.date:
            by_day[entry.match.date].append(entry)
    stretches: list[Part] = []
    last = dt.date.min
    for day in sorted(by_day):
        if (day - last).days >= BREAK_DAYS:
            stretches.append(Part([]))
        stretches[-1].entries += by_day[day]
        last = day
    return stretches
