"""Collect the notes, warnings and set-aside rows while sources are read."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

from msgspec import Struct

from runin.competition.match import Match, Side
from runin.competition.season import Deduction
from runin.readers.read_options import SetAside

NOTED_RANGES = 8


class Entry(Struct, gc=False):
    """One row that names two teams, with what it says of its place in the competition."""

    source: str
    row: int
    match: Match
    label: str = ""  # Its stage and round as the source writes them.
    stage: str = ""  # The label, if it has a word for a play-off, a cup or a league's second phase.
    half_year: str = ""  # Such as "Apertura".
    season: str = ""
    division: str = ""
    mark: str = ""  # A cell with no role, which may name a division that is found later.
    fault: str = ""  # Why the row is invalid. That is an error only in the season being forecast.
    # Deductions from rows of their own, which go into the same season and division as this match.
    deductions: tuple[tuple[Side, Deduction], ...] = ()
    points: tuple[int, ...] = ()  # For a win, a draw and a loss, if its table states them.
    rules: str = ""  # The other rules that its table states, as written.

    @property
    def place(self) -> str:
        return f"{self.source}, row {self.row}"


class ReadLog:
    def __init__(self) -> None:
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self._aside: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        self._noted: dict[tuple[str, str], list[int]] = defaultdict(list)

    def extend(self, other: "ReadLog") -> None:
        """Add the log of a trial reading that has been accepted."""
        self.notes += other.notes
        self.warnings += other.warnings
        for own, more in ((self._aside, other._aside), (self._noted, other._noted)):
            for key, rows in more.items():
                own[key] += rows

    def note_rows(self, entries: Iterable[Entry], text: str, warn: bool = False) -> None:
        rows = defaultdict(list)
        for entry in entries:
            rows[entry.source].append(entry.row)
        for source, numbers in rows.items():
            (self.warnings if warn else self.notes).append(f"{place(source, numbers)}: {text}")

    def set_aside_row(self, source: str, row: int, reason: str, quietly: bool = False) -> None:
        """Record a row as set aside in the import report and, unless `quietly`, in a note too."""
        self._aside[source, reason].append(row)
        if not quietly:
            self._noted[source, reason].append(row)

    def set_aside(self, entries: Iterable[Entry], reason: str, quietly: bool = False) -> None:
        for entry in entries:
            self.set_aside_row(entry.source, entry.row, reason, quietly)

    def rows_set_aside(self) -> tuple[SetAside, ...]:
        return tuple(
            SetAside(source, ", ".join(_ranges(rows)), len(rows), reason)
            for (source, reason), rows in self._aside.items()
        )

    def rows_aside_in(self, source: str) -> set[int]:
        return {row for (name, _), rows in self._aside.items() if name == source for row in rows}

    def all_notes(self) -> tuple[str, ...]:
        aside = (
            f"{place(source, rows)}: set aside ({reason})."
            for (source, reason), rows in self._noted.items()
        )
        return tuple(dict.fromkeys((*self.warnings, *aside, *self.notes)))


def place(source: str, rows: list[int]) -> str:
    ranges = _ranges(rows)
    more = f" and others ({len(rows):,} in all)" if len(ranges) > NOTED_RANGES else ""
    return f"{source}, row{'s' * (len(rows) > 1)} {', '.join(ranges[:NOTED_RANGES])}{more}"


def _ranges(rows: Iterable[int]) -> list[str]:
    runs = groupby(enumerate(sorted(set(rows))), key=lambda item: item[1] - item[0])
    spans = ([row for _, row in run] for _, run in runs)
    return [f"{span[0]}–{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans]
