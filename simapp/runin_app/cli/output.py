"""Print answers to standard output, and notes and progress to standard error."""

import sys
import textwrap
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import zip_longest

import msgspec

from runin.progress import Progress
from runin.report.cells import cell_text, section_starts
from runin.report.content import Table
from runin.report.provenance import what_ifs
from runin.report.report import About, fact_text
from runin.simulation.setup import Setup

WIDTH = 110
_NARROWEST_TEXT = 14
_QUIET_SECONDS = 1.0


def print_json(answer: object) -> None:
    """Print an answer as JSON, with dates as ISO text and numpy values as plain ones."""
    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.encode(answer, enc_hook=lambda value: value.tolist()))
    print()


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)


def print_heading(about: About) -> None:
    """Print the facts about how an answer was made, one to a line."""
    for name, fact in about.items():
        if fact != []:
            print(f"{name}: {fact_text(name, fact)}")
    print()


def print_table(table: Table) -> None:
    """Print a table. One with sections, such as groups, has a heading for each, not a column."""
    at = next((index for index, column in enumerate(table.columns) if column.divides), None)
    titles = {}
    if at is not None and table.rows:
        titles = {row: str(table.rows[row][at]) for row in (0, *section_starts(table))}
        rows = [[*row[:at], *row[at + 1 :]] for row in table.rows]
        table = replace(table, columns=[*table.columns[:at], *table.columns[at + 1 :]], rows=rows)
    cells = [list(map(cell_text, row, table.columns)) for row in table.rows]
    widths = _widths(table, cells)
    headings = [column.title for column in table.columns]
    for number, row in enumerate([headings, *cells], -1):
        if number in titles:
            print(f"\n{titles[number]}")
        wrapped = list(map(_wrapped, row, widths))
        height = max(map(len, wrapped))
        if row is headings:
            wrapped = [[""] * (height - len(lines)) + lines for lines in wrapped]
        for line in zip_longest(*wrapped, fillvalue=""):
            aligned = (
                text.ljust(width) if column.kind == "text" else text.rjust(width)
                for text, width, column in zip(line, widths, table.columns, strict=True)
            )
            print("  ".join(aligned).rstrip())


def _widths(table: Table, cells: list[list[str]]) -> list[int]:
    """Fit the columns to the terminal by wrapping the headings, and then the widest text."""
    room = WIDTH - 2 * (len(table.columns) - 1)
    titles = [column.title for column in table.columns]
    texts = list(zip(titles, *cells, strict=True))
    widths = [max(map(len, column)) for column in texts]
    if sum(widths) > room:
        widths = [max(map(len, ["", *title.split(), *rest])) for title, *rest in texts]
    prose = [index for index, column in enumerate(table.columns) if column.kind == "text"]
    narrowed = widths.copy()
    while prose and sum(narrowed) > room:
        widest = max(prose, key=narrowed.__getitem__)
        if narrowed[widest] <= _NARROWEST_TEXT:
            return widths  # The figures alone are too wide, so wrapping would gain nothing.
        narrowed[widest] -= 1
    return narrowed


def _wrapped(text: str, width: int) -> list[str]:
    return [text] if len(text) <= width else textwrap.wrap(text, width, break_on_hyphens=False)


@contextmanager
def progress_on_stderr(doing: str) -> Iterator[Progress]:
    """Show slow work's progress: one rewritten line in a terminal, or a line a tenth in a log."""
    started, shown = time.monotonic(), 0
    step, end = (1, "\r") if sys.stderr.isatty() else (10, "\n")

    def report(share: float) -> None:
        nonlocal shown
        percent = int(share * 100)
        if percent >= shown + step and time.monotonic() - started > _QUIET_SECONDS:
            shown = percent
            print(f"{doing}: {percent}%", end=end, file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if shown and end == "\r":
            print(" " * (len(doing) + 6), end=end, file=sys.stderr)


def setup_json(setup: Setup) -> dict[str, object]:
    """Return the keys that say what a simulated answer was made from."""
    return {
        "season": setup.season.label,
        "as_of": setup.as_of,
        "runs": setup.runs,
        "seed": setup.seed,
        "model": setup.model.kind,
        "rules": setup.rules.name,
        "what_ifs": what_ifs(setup.scenario, setup.rules),
    }
