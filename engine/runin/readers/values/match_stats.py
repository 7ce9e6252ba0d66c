"""Read match statistics and odds. An unreadable figure is dropped, and its match is kept."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import starmap
from operator import itemgetter
from typing import Any

from runin.readers.columns.mapping import ColumnLayout
from runin.readers.columns.odds_columns import Market
from runin.readers.read_log import Entry, ReadLog
from runin.readers.values.prices import book_of
from runin.readers.values.scores import parse_number
from runin.readers.vocabulary import is_blank

MOST_SHOTS = 200
MOST_XG = 30

Rows = Sequence[Sequence[str]]


def match_statistics(
    rows: Rows, layout: ColumnLayout, entries: Sequence[Entry], log: ReadLog
) -> list[list[Any]]:
    """Return columns of shots, shots on target, xG, odds, over/under odds and opening odds."""
    columns: list[list[Any]] = []
    for measure, read in (("shots", _count), ("on_target", _count), ("xg", _xg)):
        home, away = (layout.roles.get(f"{side}_{measure}") for side in ("home", "away"))
        if home is None or away is None:
            columns.append([None] * len(rows))
            continue
        pairs, bad = _pairs([row[home] for row in rows], [row[away] for row in rows], read)
        columns.append(pairs)
        if bad:
            log.note_rows(
                (e for e, row in zip(entries, rows, strict=True) if {row[home], row[away]} & bad),
                f"a figure under {layout.name(home)} or {layout.name(away)} cannot be read, so "
                "the result is used without it.",
            )
    books = [_best_books(rows, markets) for markets in layout.odds]
    unread = (
        entry
        for entry, row, book in zip(entries, rows, books[0], strict=True)
        if not (book or all(is_blank(row[index]) for index in layout.odds.results[0]))
    )
    if layout.odds.results:
        log.note_rows(unread, "the odds cannot be read, so the match is used without them.")
    return columns + books


def _pairs(
    homes: Sequence[str], aways: Sequence[str], read: Callable[[str], float | None]
) -> tuple[list[tuple[float, float] | None], set[str]]:
    value = {cell: read(cell) for cell in {*homes, *aways}}
    sides = zip(map(value.get, homes), map(value.get, aways), strict=True)
    # Nought for both is how some sources say that nobody counted.
    pairs = [None if h is None or a is None or h == a == 0 else (h, a) for h, a in sides]
    bad = {cell for cell, figure in value.items() if figure is None and not is_blank(cell)}
    return pairs, bad - {"-1"}


def _count(cell: str) -> int | None:
    number = parse_number(cell)
    valid = number is not None and number.is_integer() and 0 <= number <= MOST_SHOTS
    return int(number or 0) if valid else None


def _xg(cell: str) -> float | None:
    number = parse_number(cell)
    return number if number is not None and 0 <= number <= MOST_XG else None


def _best_books(rows: Rows, markets: Sequence[Market]) -> list[tuple[float, ...] | None]:
    """Return each row's odds in the first market that it has readable ones for."""
    books: list[tuple[float, ...] | None] = [None] * len(rows)
    read = cache(book_of)
    for cells_of in starmap(itemgetter, markets):
        books = [book or read(cells_of(row)) for book, row in zip(books, rows, strict=True)]
    return books
