"""Decide which of a file's grids are tables of matches."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from runin.errors import InputError
from runin.readers.assemble.plausibility import objection_to_matches, objection_to_rows
from runin.readers.assemble.rows import read_entries
from runin.readers.assemble.table_body import TableBody
from runin.readers.columns.by_content import is_round_name
from runin.readers.columns.column_warnings import note_column_warnings
from runin.readers.columns.mapping import ColumnLayout, find_layout, preview_of
from runin.readers.columns.reshape import reshaped
from runin.readers.formats.cross_table import cross_table
from runin.readers.formats.grid import Grid
from runin.readers.questions import ChoiceQuestion, ColumnsQuestion
from runin.readers.read_log import Entry, ReadLog
from runin.readers.read_options import ReadOptions
from runin.readers.values.dates import is_date
from runin.readers.values.season_labels import is_address, years_in
from runin.readers.vocabulary import squashed

NO_MATCHES = "has no matches: no rows with a home and an away team are found"
TITLE_ROWS = 10


class MatchTable(NamedTuple):
    grid: Grid
    layout: ColumnLayout
    entries: Sequence[Entry] = ()

    @property
    def title(self) -> str:
        """Return the line above the matches that names the season, or else the first one."""
        rows, start = self.grid.rows, self.layout.start
        above, below = (
            [", ".join(cells) for row in part if len(cells := _filled(row)) < 5]
            for part in (
                rows[: max(0, start - 1)],
                takewhile(lambda row: len(_filled(row)) < 2, rows[start : start + TITLE_ROWS]),
            )
        )
        # "Exported: 2026-01-05", "sep=;" and a site's small print are not titles.
        lines = [
            line
            for line in (*above, *filter(years_in, below))
            if not re.search(r".[:=]|.{50}\.$", line.strip("= "))
            and not (is_round_name(line) or is_date(line))
        ]
        lines = [re.split(r"\s#\s", line)[0] for line in (self.grid.title, *lines) if line]
        lines = [line for line in lines if not is_address(line)]
        return min(lines, key=lambda line: (not years_in(line), line[:1] == "#"), default="")


def match_tables(
    name: str, hint: str, views: Iterable[list[Grid]], options: ReadOptions, log: ReadLog
) -> list[MatchTable]:
    """Read the first view that has plausible tables, or else ask about the likeliest's columns."""
    unreadable: list[MatchTable] = []
    rejected: list[MatchTable] = []
    for grids in _until_refused(views, rejected):
        grids = _chosen_sheets([grid for grid in grids if any(map(any, grid.rows))], options)
        tables = [_table(grid, options) for grid in grids]
        # Beside a table with proper headings, a guess with no scores is a list of something else.
        proper = any(not (t.layout.objection or _is_mere_guess(t.layout)) for t in tables)
        strict = bool(rejected)
        for index, table in enumerate(tables):
            if (proper or strict) and _is_mere_guess(table.layout):
                tables[index] = _with_objection(
                    table, table.layout.objection or "it has no matches."
                )
            elif not table.layout.objection:
                tables[index] = _read_if_plausible(table, strict, hint, options, log)
                rejected += [tables[index]] if tables[index].layout.objection else []
        if sound := [table for table in tables if not table.layout.objection]:
            _note_passed_over(tables, log)
            return sound
        unreadable += [table for table in tables if any(map(any, _body(table)))]
    if not unreadable:
        raise InputError(f"{name} {NO_MATCHES}.")
    likeliest = rejected[:1] or unreadable
    table = max(likeliest, key=lambda table: (len(table.layout.roles), _width(table) > 1))
    if _width(table) < 2:
        raise InputError(f"{table.grid.source} {NO_MATCHES}.")
    raise ColumnsQuestion(table.layout.objection, preview_of(table.grid, table.layout))


def _until_refused(views: Iterable[list[Grid]], rejected: list[MatchTable]) -> Iterator[list[Grid]]:
    """Yield the views, ignoring a later view's error if an earlier table was already rejected."""
    try:
        yield from views
    except InputError:
        if not rejected:
            raise


def _read_if_plausible(
    table: MatchTable, strict: bool, hint: str, options: ReadOptions, log: ReadLog
) -> MatchTable:
    """Return the table with its entries if they are plausible, or else with the objection."""
    grid, layout, trial = table.grid, table.layout, ReadLog()
    note_column_warnings(grid, layout, trial)
    body = TableBody(grid, layout, trial)
    objection = objection_to_rows(body, strict)
    if objection and not layout.confirmed:
        return _with_objection(table, objection)
    titles = f"{grid.sheet} {table.title} {hint}"
    entries, annulled = read_entries(body, grid.source, titles, options, trial)
    is_guess = not {"home", "away", "match"}.isdisjoint(layout.guessed)
    if objection := objection or objection_to_matches(entries, annulled, is_guess):
        if not layout.confirmed:
            return _with_objection(table, objection)
        trial.warnings.append(f"{grid.source}: {objection}")
    log.extend(trial)
    return table._replace(entries=entries)


def _with_objection(table: MatchTable, objection: str) -> MatchTable:
    return table._replace(layout=table.layout._replace(objection=objection))


def _filled(row: Sequence[str]) -> list[str]:
    return list(filter(None, map(str.strip, row)))


def check_choices(tables: Sequence[MatchTable], options: ReadOptions) -> None:
    """Raise an error if the user has named a column that no table has."""
    for column in options.columns:
        found = (t.layout.has(column.name) for t in tables)
        if column.name and not column.source and not any(found):
            raise InputError(f'There is no column "{column.name}" in {tables[0].grid.source}.')


def _table(grid: Grid, options: ReadOptions) -> MatchTable:
    layout = find_layout(grid, options.columns)
    if plain := reshaped(grid, layout):
        return MatchTable(plain, find_layout(plain, options.columns))
    is_unsure = layout.objection or {"home", "match"}.intersection(layout.guessed)
    if is_unsure and (crossed := cross_table(grid)):
        return MatchTable(crossed, find_layout(crossed, ()))
    return MatchTable(grid, layout)


def _chosen_sheets(grids: list[Grid], options: ReadOptions) -> list[Grid]:
    if options.sheet is None or len(grids) < 2:
        return grids
    chosen = [grid for grid in grids if squashed(grid.sheet) == squashed(options.sheet)]
    if not chosen:
        sheets = {grid.sheet: grid.sheet for grid in grids}
        raise ChoiceQuestion(f'There is no sheet "{options.sheet}".', "sheet", sheets)
    return chosen


def _is_mere_guess(layout: ColumnLayout) -> bool:
    scored = layout.roles.keys() & {"score", "home_goals", "date"}
    return bool({"home", "match"} & set(layout.guessed)) and not scored


def _body(table: MatchTable) -> list[list[str]]:
    return table.grid.rows[table.layout.start :]


def _width(table: MatchTable) -> int:
    return len(table.layout.headings)


def _note_passed_over(tables: Sequence[MatchTable], log: ReadLog) -> None:
    for grid, layout, _ in tables:
        nearly = layout.roles.keys() - layout.guessed >= {"home", "away"}
        if layout.objection and (nearly or not grid.keyed):  # A JSON document has many other lists.
            note = f"{grid.source} is passed over: {layout.objection}"
            (log.warnings if nearly else log.notes).append(note)
