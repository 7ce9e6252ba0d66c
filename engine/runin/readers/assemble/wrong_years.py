"""Correct dates that are whole years away from their place in the season."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from runin.readers.assemble.plausibility import teams_in
from runin.readers.read_log import Entry, ReadLog
from runin.readers.values.season_labels import Years

JUMP_DAYS = 200  # A gap between rows that is longer than any break within a season.
HALF_YEAR_DAYS = 183
JUNE = 6  # No season that spans two years starts before it.
NEXT_ROW_DAYS = range(-7, 76)  # How long after one row the next may be, with a winter break.


def correct_years(
    entries: Sequence[Entry], guessed: bool, titled: Years | None, log: ReadLog
) -> None:
    """Move such rows to the year in which the season runs forward in time.

    If the years were `guessed`, because the file gives none, no other evidence is needed.
    `titled` is the season in the title, which tells which of two disagreeing halves is right.
    """
    seasons = defaultdict(list)
    for entry in entries:
        if entry.match.date:
            seasons[entry.division, entry.season].append(entry)
    for season in seasons.values():
        ordered = _in_order(season)
        shifts = _shifts(_runs(ordered), guessed, titled)
        if shifts and guessed and _is_disorder(ordered, shifts):
            continue
        for run, years in shifts:
            for entry in run:
                entry.match = replace(entry.match, date=_shifted(entry, years))
            if not guessed:
                log.note_rows(
                    run,
                    "dated far outside the rest of the season, so the year is taken to be "
                    f"{_day(run[0]).year}, which fits. Correct it in the file.",
                    warn=True,
                )


def _is_disorder(entries: Sequence[Entry], shifts: Sequence[tuple[list[Entry], int]]) -> bool:
    """Return whether the rows often go back in time, or the shifts would put the results last."""
    moved = {id(entry): _shifted(entry, years) for run, years in shifts for entry in run}
    days = [(moved.get(id(entry), _day(entry)), entry.match.score) for entry in entries]
    steps = [(b - a).days for (a, _), (b, _) in pairwise(days) if a != b]
    results, fixtures = [d for d, score in days if score], [d for d, score in days if not score]
    is_inverted = results and fixtures and min(results) > max(fixtures)
    return bool(is_inverted) or 6 * sum(step < NEXT_ROW_DAYS.start for step in steps) > len(steps)


def _in_order(entries: list[Entry]) -> list[Entry]:
    """Sort by round if these are one season's rounds. Otherwise keep the rows, oldest first."""
    turns = {(e.match.round, e.match.home) for e in entries if e.match.round and not e.stage}
    if len(turns) == len(entries):
        return sorted(entries, key=lambda entry: entry.match.round or 0)
    steps = [(b > a) - (b < a) for a, b in pairwise(map(_day, entries))]
    return entries[::-1] if sum(steps) < 0 else entries


def _runs(entries: Sequence[Entry]) -> list[list[Entry]]:
    runs = [[entries[0]]]
    for last, entry in pairwise(entries):
        if abs((_day(entry) - _day(last)).days) > JUMP_DAYS:
            runs.append([])
        runs[-1].append(entry)
    return runs


def _shifts(
    runs: list[list[Entry]], guessed: bool, titled: Years | None
) -> list[tuple[list[Entry], int]]:
    """Return the runs of rows that are out of place, each with the years to add."""
    long = sorted((_day(run[0]), _day(run[-1])) for run in runs if _is_long(run))
    overlap = any(start < end for (_, end), (start, _) in pairwise(long))
    if overlap or len(runs) > 3 + sum(map(len, runs)) / 20:  # The rows are not in order of time.
        return []
    chains = [[(runs[0], 0)]]
    for run, following in zip(runs[1:], [*runs[2:], []], strict=False):
        last, shift = chains[-1][-1]
        years = round((_day(last[-1]) - _day(run[0])).days / 365.25)
        # Amid other such gaps, a later date with no round is only a later tournament.
        is_gap = years < 0 and len(runs) > 2 and not (guessed or run[0].match.round)
        is_between = _is_next(_day(last[-1]), following)
        fits = (is_between or not is_gap) and _carries_on(last, run, following, years, guessed)
        if fits or years in (0, -shift):
            chains[-1].append((run, shift + years))
        elif len(run) > 2 and not is_between:
            # Otherwise they are postponed matches, listed where they were first due.
            chains.append([(run, 0)])
    moves = []
    for chain in chains:
        sizes: defaultdict[int, int] = defaultdict(int)
        for run, shift in chain:
            sizes[shift] += len(run)
        # The first rows are believed, unless they are few: a slip is likeliest after New Year.
        right = 0 if 4 * sizes[0] >= sum(sizes.values()) else max(sizes, key=sizes.__getitem__)
        start = _day(chain[0][0][0])
        if titled and not guessed and len(chains) == 1:
            is_second_year = titled[0] < titled[1] and start.month < JUNE
            by_title = start.year - titled[is_second_year]
            right = by_title if by_title in sizes else right
        moves += [(run, shift - right) for run, shift in chain if shift != right]
    return moves


def _carries_on(
    last: list[Entry], run: list[Entry], following: list[Entry], years: int, guessed: bool
) -> bool:
    """Return whether `run`, moved by `years`, is what comes after `last` in the same season."""
    gap = (_shifted(run[0], years) - _day(last[-1])).days
    fits = gap in NEXT_ROW_DAYS or (guessed and 0 < gap < HALF_YEAR_DAYS)
    if not fits or (_is_long(last) and _is_long(run)):
        return False
    if _is_next(_shifted(run[-1], years), following):
        return True
    teams = teams_in(run)
    if not guessed and 2 * len(teams & teams_in(last)) <= len(teams):
        return False
    before, after = last[-1].match.round, run[0].match.round
    if before and after:
        return after > 1 and after >= before
    hosted = {(entry.match.home, entry.match.away) for entry in last}
    is_new = hosted.isdisjoint((entry.match.home, entry.match.away) for entry in run)
    if years > 0 or len(last) < len(teams):
        return guessed or is_new
    # A year later, the same pairs at the other ground are a new season of single meetings.
    return {entry.match.pair for entry in last}.isdisjoint(entry.match.pair for entry in run)


def _is_next(day: dt.date, run: list[Entry]) -> bool:
    return bool(run) and (_day(run[0]) - day).days in NEXT_ROW_DAYS


def _is_long(run: list[Entry]) -> bool:
    return (_day(run[-1]) - _day(run[0])).days > HALF_YEAR_DAYS


def _day(entry: Entry) -> dt.date:
    return entry.match.date or dt.date.min


def _shifted(entry: Entry, years: int) -> dt.date:
    day = _day(entry)
    return dt.date(day.year + years, day.month, 1) + dt.timedelta(day.day - 1)
