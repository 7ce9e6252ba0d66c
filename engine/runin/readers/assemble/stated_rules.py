"""Read what a table of matches says of points deductions and of the points for each result."""

import datetime as dt
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from runin.competition.match import Match, Side
from runin.competition.season import MAX_DEDUCTION, Deduction
from runin.errors import InputError, nearest
from runin.readers.assemble.table_body import ADDED, DEDUCTED, TableBody
from runin.readers.read_log import Entry, ReadLog
from runin.readers.read_options import ReadOptions
from runin.readers.values.date_order import resolve_dates
from runin.readers.vocabulary import is_blank, squashed

REASON = "Reason"
POINTS = ("Points for a win", "Points for a draw", "Points for a loss")
RULES = "Run-In rules"
OTHER_RULES = "Rules not in this file"

_USUAL_POINTS = ("3", "1", "0")
_MOST_POINTS = 20
_SIDES: tuple[Side, Side] = ("home", "away")


def add_deductions(
    entries: Sequence[Entry],
    body: TableBody,
    dates: Sequence[str],
    title: str,
    options: ReadOptions,
    log: ReadLog,
) -> None:
    """Attach each row's deduction to its team's nearest match. `dates` are the matches' cells."""
    if not (columns := body.headed(DEDUCTED, ADDED)):
        return
    beside = zip(entries, body.rows, strict=True)
    unclear = (entry for entry, row in beside if any(row[n].strip(" 0-") for n in columns))
    log.note_rows(unclear, "a deduction counts only in a row of its own, with one team.", True)
    for number, row in body.adjustments.items():
        own = Entry(entries[0].source, number, Match("", ""))
        cell = {role: row[index].strip() for role, index in body.layout.roles.items()}
        day = None
        if not is_blank(written := cell.get("date", "")):
            # The matches' dates show whether the day or the month comes first.
            cells = [*dates, written]
            titles = [f"{cell.get('season', '')} {title}"] * len(cells)
            day = resolve_dates(cells, [*entries, own], titles, options, ReadLog())[-1]
            if day is None:
                raise InputError(f'{own.place}: "{written[:40]}" is not a date.')
        points = sum(
            sign * _points(row[index], MAX_DEDUCTION, own.place)
            for sign, heading in ((1, DEDUCTED), (-1, ADDED))
            for index in body.headed(heading)
        )
        reason = next((row[index].strip() for index in body.headed(REASON)), cell.get("notes", ""))
        team = cell.get("home") or cell.get("away") or cell.get("match", "")
        entry, side = _nearest_match(entries, team, own, day, cell.get("season", ""))
        entry.deductions += ((side, Deduction(team, points, day, reason)),)


def add_points(entries: Sequence[Entry], body: TableBody, log: ReadLog) -> None:
    """Read the points for each result and any other rules, or warn that those were left out."""

    def stated(heading: str) -> str:
        cells = (row[index].strip() for index in body.headed(heading) for row in body.rows)
        return next(filter(None, cells), "")

    source = entries[0].source
    if any(cells := list(map(stated, POINTS))):
        pairs = zip(cells, _USUAL_POINTS, strict=True)
        win, draw, loss = (_points(cell or usual, _MOST_POINTS, source) for cell, usual in pairs)
        log.notes.append(f"{source}: a win is worth {win}, a draw {draw} and a loss {loss}.")
        for entry in entries:
            entry.points = win, draw, loss
    if rules := stated(RULES):
        for entry in entries:
            entry.rules = rules
    if stated(OTHER_RULES):
        log.warnings.append(
            f"{source} was saved under rules that it does not hold, such as tie-breakers or zones, "
            "so its table may differ. Use its rules file or its project."
        )


def deductions_in(
    season: Sequence[Entry], every: Iterable[Entry], log: ReadLog
) -> tuple[Deduction, ...]:
    """Return the season's deductions under its teams' final names, and note any of another."""
    own = set(map(id, season))
    for entry in (each for each in every if each.deductions and id(each) not in own):
        log.notes.append(f"{entry.source}: other seasons' and divisions' deductions are not used.")
    return tuple(
        replace(deduction, team=getattr(entry.match, side))
        for entry in season
        for side, deduction in entry.deductions
    )


def _points(cell: str, most: int, place: str) -> int:
    """Read a number of points. The heading says which way they go, so a sign changes nothing."""
    digits = cell.strip().lstrip("'+-−–").removesuffix(".0") or "0"
    if not (digits.isdecimal() and len(digits) < 5 and int(digits) <= most):
        raise InputError(f'{place}: "{cell[:40]}" is not a number of points from 0 to {most}.')
    return int(digits)


def _nearest_match(
    entries: Sequence[Entry], team: str, row: Entry, day: dt.date | None, season: str
) -> tuple[Entry, Side]:
    def distance(found: tuple[Entry, Side]) -> tuple[bool, int, int]:
        entry, date = found[0], found[0].match.date
        days = abs(date - day).days if date and day else 0
        return bool(season) and entry.season != season, days, abs(entry.row - row.row)

    name = squashed(team)
    found = [(e, s) for e in entries for s in _SIDES if squashed(getattr(e.match, s)) == name]
    if not found:
        teams = nearest(team, sorted({each for entry in entries for each in entry.match.pair}))
        raise InputError(f'{row.place}: there is no team "{team[:40]}". Nearest: {teams}.')
    return min(found, key=distance)
