"""Turn a grid's rows into matches. Every row becomes an entry or is set aside with a reason."""

import datetime as dt
import re
from collections.abc import Sequence

from msgspec.structs import replace

from runin.competition.match import Match
from runin.competition.season import MAX_NAME_LENGTH
from runin.competition.team_names import tidied
from runin.readers.assemble.row_context import place_entries
from runin.readers.assemble.row_deciders import scores_and_deciders
from runin.readers.assemble.row_live_scores import add_live_scores
from runin.readers.assemble.row_results import row_results
from runin.readers.assemble.stated_rules import add_deductions, add_points
from runin.readers.assemble.table_body import TableBody
from runin.readers.assemble.wrong_years import correct_years
from runin.readers.columns.by_content import is_flag
from runin.readers.columns.decider_columns import number_column
from runin.readers.formats.grid import map_distinct
from runin.readers.read_log import Entry, ReadLog
from runin.readers.read_options import ReadOptions
from runin.readers.values.date_order import lacks_years, resolve_dates
from runin.readers.values.dates import date_within, is_date
from runin.readers.values.match_stats import match_statistics
from runin.readers.values.scores import parse_number
from runin.readers.values.season_labels import years_in
from runin.readers.values.stage_labels import without_group
from runin.readers.values.status import IGNORED, UNSCORED
from runin.readers.vocabulary import is_blank, is_value, squashed


def read_entries(
    body: TableBody, source: str, title: str, options: ReadOptions, log: ReadLog
) -> tuple[list[Entry], int]:
    """Return the entries, and the number of scores that a status or a note has cancelled."""
    if not body.rows:
        return [], 0
    layout = body.layout
    homes, aways = body.homes, body.aways
    results = row_results(body)
    rounds = map_distinct(_round, body.carried("round"))
    scores, deciders = scores_and_deciders([result.score for result in results], body)
    entries = [
        Entry(source, number, Match(home, away, score=score, round=round_), fault=result.fault)
        for number, home, away, score, round_, result in zip(
            body.numbers, homes, aways, scores, rounds, results, strict=True
        )
    ]
    _find_extra_cells(entries, body)
    cells = _date_cells(body)
    dates = _dates(cells, entries, [f"{s} {title}" for s in body.carried("season")], options, log)
    sides = _sides(body.column("side"))
    neutral = map_distinct(_is_neutral, body.column("neutral"), sides)
    figures = match_statistics(body.rows, layout, entries, log)
    too_long = {name for name in {*homes, *aways} if len(tidied(name)) > MAX_NAME_LENGTH}
    columns = zip(entries, dates, results, neutral, *figures, strict=True)
    for entry, date, result, at_neutral, shots, on_target, xg, odds, totals, early in columns:
        home, away = entry.match.home, entry.match.away
        entry.match = replace(
            entry.match,
            date=date,
            status=result.status,
            winner=result.winner,
            neutral=at_neutral,
            shots=shots,
            shots_on_target=on_target,
            xg=xg,
            odds=odds,
            over_under=totals,
            opening_odds=early,
        )
        if home in too_long or away in too_long:
            entry.fault = f"a team's name is longer than {MAX_NAME_LENGTH} characters"
    for entry, decider, number in zip(entries, deciders, _match_numbers(body), strict=True):
        if number or any(decider):
            entry.match = replace(entry.match, number=number, **decider._asdict())
    add_live_scores(entries, body, log)
    place_entries(entries, body)
    correct_years(entries, lacks_years(cells), years_in(title), log)
    for entry, side in zip(entries, sides, strict=True):
        if side and is_value(side, "away_side"):
            entry.match = entry.match.reversed()
    add_deductions(entries, body, cells, title, options, log)
    add_points(entries, body, log)
    for note in sorted({result.note for result in set(results)} - {""}):
        noted = (e for e, result in zip(entries, results, strict=True) if result.note == note)
        log.note_rows((e for e in noted if not e.match.in_play), note, warn=note == UNSCORED)
    return entries, sum(result.note == IGNORED for result in results)


def _match_numbers(body: TableBody) -> list[int | None]:
    index = number_column(body.layout.headings)
    cells = ("" if index is None else row[index].strip() for row in body.rows)
    return [int(cell) if cell.isdecimal() and len(cell) < 5 else None for cell in cells]


def _find_extra_cells(entries: Sequence[Entry], body: TableBody) -> None:
    """Give a fault to each row whose goals are ambiguous because it has one number too many."""
    roles, headings = body.layout.roles, body.layout.headings
    last = max(roles.get(role, -1) for role in ("home_goals", "away_goals"))
    if last < 0:
        return
    headed = max((n + 1 for n, heading in enumerate(headings) if heading), default=0)
    played = [(e, row) for e, row in zip(entries, body.rows, strict=True) if e.match.score]
    spare = range(max(last + 1, headed), len(headings))
    for index in spare[:1]:
        long = [(entry, row) for entry, row in played if row[index].strip()]
        for entry, row in long if 2 * len(long) < len(played) else ():
            if row[index].strip().isdecimal() and row[last + 1].strip().isdecimal():
                entry.fault = "it has a cell too many, so its goals can be read two ways"


def _dates(
    cells: list[str],
    entries: Sequence[Entry],
    titles: list[str],
    options: ReadOptions,
    log: ReadLog,
) -> list[dt.date | None]:
    """Read each row's date. An unreadable one is a fault in a result and a warning in a fixture."""
    dates = resolve_dates(cells, entries, titles, options, log)
    unread = {cell for cell, date in zip(cells, dates, strict=True) if not date}
    bad = {cell for cell in unread if re.search(r"\d", cell)}
    vague = []
    for entry, cell in zip(entries, cells, strict=True) if bad else ():
        if cell in bad and entry.match.score:
            entry.fault = f'"{cell[:40]}" is not a date. Write it as 2026-08-15'
        elif cell in bad:
            vague.append(entry)
    log.note_rows(vague, "the date cannot be read, so the fixture has none.", warn=True)
    return dates


def _date_cells(body: TableBody) -> list[str]:
    if "day" not in body.layout.roles:
        cells = map_distinct(date_within, body.carried("date"))
        for index in body.layout.spare_dates:
            spare = [row[index] for row in body.rows]
            cells = map_distinct(
                lambda own, other: other if _stands_in(other, own) else own, cells, spare
            )
        return cells

    def written(day: str, month: str, year: str) -> str:
        parts = (year, month, day) if len(year) == 4 else (day, month, year)
        return ".".join(part.removesuffix(".0") for part in parts) if day else ""

    return map_distinct(written, *map(body.column, ("day", "month", "year")))


def _stands_in(spare: str, own: str) -> bool:
    return is_blank(own) and is_date(spare)


def _round(cell: str) -> int | None:
    cell = "" if is_blank(cell) else without_group(cell)
    number = parse_number(cell)
    if number is None and (digits := re.findall(r"(?<!\d)\d{1,3}(?!\d)", cell)):
        number = float(digits[-1])
    return int(number) if number is not None and 0 <= number < 1000 else None


def _sides(cells: list[str]) -> list[str]:
    """Turn a yes-or-no column, which says if the first team is at home, into "home" and "away"."""
    if all(map(is_flag, set(cells))):
        return map_distinct(lambda cell: "away" if is_value(cell, "no") else "home", cells)
    return cells


def _is_neutral(flag: str, side: str) -> bool:
    said = is_value(flag, "yes") and not is_value(flag, "no")
    return said or squashed(side) in ("n", "neutral")
