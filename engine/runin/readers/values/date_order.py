"""Resolve a whole table's dates: the order of day and month, and any missing years."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from runin.errors import InputError
from runin.grammar import long_date
from runin.readers.assemble.plausibility import backward_rounds, is_plausible_calendar
from runin.readers.questions import ChoiceQuestion
from runin.readers.read_log import Entry, ReadLog
from runin.readers.read_options import DateOrder, ReadOptions
from runin.readers.values.dates import WrittenDate, serial_date, written_date
from runin.readers.values.season_labels import Years, label_of, years_in

NEW_SEASON_MONTH = 7

Dates = Mapping[str, dt.date | None]


def resolve_dates(
    cells: Sequence[str],
    entries: Sequence[Entry],
    titles: Sequence[str],
    options: ReadOptions,
    log: ReadLog,
) -> list[dt.date | None]:
    """Read each row's date. `cells`, `entries` and `titles` each have one item for each row."""
    parsed = {cell: written_date(cell) or serial_date(cell) for cell in dict.fromkeys(cells)}
    written = {cell: date for cell, date in parsed.items() if date}
    if not written:
        return [None] * len(cells)
    source = entries[0].source
    seasons: dict[str, Years] = {}
    if any(date.year is None for date in written.values()):
        seasons = {title: _years(written, title, source, options) for title in set(titles)}
    years = seasons.get(titles[0])
    numeric = {cell: date for cell, date in written.items() if date.numeric}
    order = options.date_order or "day-first"
    if numeric and not options.date_order:
        order = _order({o: _read(numeric, o, years) for o in _orders(numeric)}, cells, entries)
        if order != "day-first":
            log.notes.append(f"{source}: dates are read {order.replace('-', ' ')}.")
    dates = _read(written, order, years)
    if (mended := _unswapped(dates, numeric)) is not None:
        log.warnings.append(
            f"{source}: a spreadsheet seems to have swapped day and month wherever the day is 12 "
            "or less. They are swapped back."
        )
    others = {own: _read(written, order, own) for own in set(seasons.values()) - {years}}
    by_title = {title: others[own] for title, own in seasons.items() if own != years}
    rows = zip(cells, titles, strict=True)
    return [by_title.get(title, mended or dates).get(cell) for cell, title in rows]


def lacks_years(cells: Iterable[str]) -> bool:
    return any(date.year is None for date in map(written_date, set(cells)) if date)


def _orders(numeric: Mapping[str, WrittenDate]) -> list[DateOrder]:
    orders: list[DateOrder] = ["day-first", "month-first"]
    if all(date.dotted and date.date() for date in numeric.values()):
        orders.pop()  # Nobody who writes 1.9.2026 means January.
    if all(date.year is not None and date.year < 32 for date in numeric.values()):
        orders.append("year-first")
    return orders


def _read(written: Mapping[str, WrittenDate], order: DateOrder, years: Years | None) -> Dates:
    dates = {cell: date.date(order) for cell, date in written.items()}
    if years:
        months = [date.month for date in dates.values() if date]
        wraps = any(one >= 10 and other <= 4 for one, other in pairwise(months))
        last = years[0] + 1 if wraps and months[0] >= NEW_SEASON_MONTH else years[1]
        for cell, date in dates.items():
            if date and written[cell].year is None:
                year = years[0] if date.month >= NEW_SEASON_MONTH else last
                dates[cell] = written[cell].date(order, year)
    return dates


def _years(
    written: Mapping[str, WrittenDate], title: str, source: str, options: ReadOptions
) -> Years:
    if years := years_in(title) or years_in(options.season or ""):
        return years
    if full := [day for date in written.values() if date.year and (day := date.date())]:
        year = full[0].year
        return (year, year + 1) if full[0].month >= NEW_SEASON_MONTH else (year, year)
    year = dt.date.today().year
    labels = [label_of(y) for n in range(year, year - 3, -1) for y in ((n, n + 1), (n, n))]
    raise ChoiceQuestion(
        f'{source}: dates such as "{next(iter(written))}" have no year. Which season is this?',
        "season",
        {label: label for label in labels},
    )


def _order(
    readings: Mapping[DateOrder, Dates], cells: Sequence[str], entries: Sequence[Entry]
) -> DateOrder:
    failures = {
        order: [cell for cell, date in dates.items() if date is None]
        for order, dates in readings.items()
    }
    usual = [order for order in readings if order != "year-first"]
    fewest = min(len(failures[order]) for order in usual)
    orders = [order for order in readings if len(failures[order]) <= fewest]
    if len(usual) == 2:
        needs_month, needs_day = (
            [cell for cell in failures[one] if readings[other][cell]]
            for one, other in (usual, usual[::-1])
        )
        if needs_month and needs_day:
            one, other = (entries[cells.index(c[0])] for c in (needs_day, needs_month))
            raise InputError(
                f'{one.place}: "{needs_day[0]}" has the day first, but "{needs_month[0]}" in row '
                f"{other.row} has the month first. Write all the dates one way."
            )
    if len(orders) == 1:
        return orders[0]
    dates = {order: list(map(readings[order].get, cells)) for order in orders}
    plausible = [order for order in orders if is_plausible_calendar(entries, dates[order])]
    # Year-first is so rare that it needs every usual reading to fail.
    left = [o for o in plausible if o in usual] or plausible or [o for o in orders if o in usual]
    backward = {order: len(backward_rounds(entries, dates[order])) for order in left}
    left = [order for order in left if backward[order] == min(backward.values())]
    first = readings[left[0]]
    cell = next((c for c in first if any(readings[o][c] != first[c] for o in left)), None)
    if cell is None:
        return left[0]
    raise ChoiceQuestion(
        f'{entries[cells.index(cell)].place}: the date "{cell}" can be read two ways, and the '
        "other dates do not settle it. Which is it?",
        "date_order",
        {order: long_date(day) for order in left if (day := readings[order][cell])},
    )


def _unswapped(dates: Dates, numeric: Mapping[str, WrittenDate]) -> Dates | None:
    """Undo a spreadsheet's swap of day and month, which alters 05/09 but leaves 15/09 as text."""
    known = {cell: date for cell, date in dates.items() if date}
    low = {cell: date for cell, date in known.items() if date.day <= 12}
    if not low or len(low) == len(known):
        return None
    swapped = {cell: dt.date(d.year, d.day, d.month) for cell, d in low.items()}
    if known.keys() - numeric.keys() == low.keys():
        text = [date for cell, date in known.items() if cell not in low]
        after, before = (
            sum(min(abs((day - other).days) for other in text) for day in days.values())
            for days in (swapped, low)
        )
        return {**dates, **swapped} if 2 * after < before else None
    # Once they are all written alike, only the jumps from row to row show it.
    after, before = (
        sum(abs((b - a).days) for a, b in pairwise(days.values()))
        for days in (known | swapped, known)
    )
    return {**dates, **swapped} if len(low) > 5 and 4 * after < before else None
