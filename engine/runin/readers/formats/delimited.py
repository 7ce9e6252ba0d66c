"""Read plain text as grids, whether it is delimited, written in words or aligned with spaces."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from statistics import multimode
from string import punctuation

from runin.errors import InputError
from runin.readers.columns.by_header import roles_named
from runin.readers.formats.grid import Grid
from runin.readers.formats.match_lines import is_punctuated_prose, prose_grid
from runin.readers.formats.stacked_lines import unstacked
from runin.readers.values.scores import parse_score

SEPARATORS = ",;\t|"
SAMPLE_LINES = 40
SAMPLE_CHARACTERS = 20_000

_ALIGNED_CELL = re.compile(r"\S++(?:[^\S\t]\S++)*+")
_MARKDOWN = re.compile(r"\*\*([^*]++)\*\*|\[([^][]++)\]\([^()]*+\)")  # Bold, or a link.
_ESCAPE = re.compile(rf"\\([{re.escape(punctuation)}])")
_HIDDEN = 0xF0000  # Escaped marks wait among the private-use characters while cells are split.
_SHOWN = {_HIDDEN + ord(mark): mark for mark in punctuation}
# The detector's tests of a cell's type take half a minute over a very long one.
_LONG_CELL = re.compile(rf'([^{SEPARATORS}"\n]{{100}})[^{SEPARATORS}"\n]++')
_OTHER_SEPARATOR = re.compile(r"[;\t]|,(?! )")
_QUOTED_LINE = re.compile(r'"(?:[^"]|"")*+"')


def plain_grids(text: str, name: str) -> Iterator[list[Grid]]:
    lines = text.splitlines()
    for mark in ";,":  # A sheet with one column is saved with its empty columns, or in quotes.
        if all(line[-1] == mark and mark not in line.rstrip(mark) for line in lines if line):
            text = "\n".join(lines := [line.rstrip(mark) for line in lines])
    if all(map(_QUOTED_LINE.fullmatch, filter(None, lines))):
        lines = [line[1:-1].replace('""', '"') for line in lines]
        text = "\n".join(lines)
    rows = _separated(text, name)
    is_padded = "\t\t" in text and _is_padded(rows[:SAMPLE_LINES])
    # Commas may be only punctuation, unless the first line is headings.
    top = [row for row in rows[:SAMPLE_LINES] if any(row)]
    is_wide = 4 * sum(len(row) > 2 for row in top) > len(top)
    is_headed = bool(top) and all(map(roles_named, top[0]))
    if not is_padded and (is_headed or (is_wide and not is_punctuated_prose(lines[:SAMPLE_LINES]))):
        yield [Grid(name, rows)]
    aligned = _aligned(lines)
    if aligned and (is_padded or (len(aligned[0]) > 2 and all(map(roles_named, aligned[0])))):
        yield [Grid(name, aligned)]
    # Rows under "Home" and "Away" are no sentences, whatever else is wrong with their headings.
    has_sides = is_wide and {"home", "away"} <= {r for cell in top[0] for r in roles_named(cell)}
    if not has_sides and (prose := prose_grid(unstacked(lines, name) or lines, name)):
        yield [prose]
    if aligned:
        yield [Grid(name, aligned)]
    yield [Grid(name, rows)]
    words = [] if is_wide or aligned else [line.split() for line in lines]
    if len(widths := set(map(len, words)) - {0}) == 1 and max(widths) > 3:
        yield [Grid(name, words)]


def _is_padded(rows: list[list[str]]) -> bool:
    """Return whether tabs are only padding, so that the scores share a column without them."""
    scored = [row for row in rows if _score_column(row) is not None]
    filled = {(_score_column(list(filter(None, row))), len(row) - row.count("")) for row in scored}
    ends = {max(n for n, cell in enumerate(row) if cell) for row in scored}
    return len(filled) == 1 and len(ends) > 1 and len(set(map(len, scored))) > 1


def _score_column(row: list[str]) -> int | None:
    return next((n for n, cell in enumerate(row) if parse_score(cell).score), None)


def _aligned(lines: list[str]) -> list[list[str]] | None:
    """Split lines into columns that are set apart by spaces or tabs.

    A row with an empty cell goes by where its others start, or else is taken to lack its score.
    """
    found = [list(_ALIGNED_CELL.finditer(line)) for line in lines]
    [(width, count)] = Counter(map(len, filter(None, found))).most_common(1) or [(0, 0)]
    wider = sum(len(cells) == width + 1 for cells in found)
    width += wider > 1  # Fixtures, which lack a score, may outnumber results.
    if width < 3 or count < 2:
        return None
    full = [cells for cells in found if len(cells) == width]
    starts = [cell.start() for cell in full[0]]
    gaps = (_score_column([cell[0] for cell in cells]) for cells in full[:SAMPLE_LINES])
    gap = next((column for column in gaps if column is not None), None)
    rows = []
    for cells in found:
        by_start = {cell.start(): cell[0] for cell in cells}
        row = [*by_start.values()]
        if 1 < len(row) < width and by_start.keys() <= set(starts):
            row = [by_start.get(start, "") for start in starts]
        elif gap is not None and 1 < len(row) == width - 1 and _score_column(row) is None:
            row.insert(gap, "")
        rows.append(row)
    return rows


def _separated(text: str, name: str) -> list[list[str]]:
    """Split delimited text into rows of cells. Text with no separator is a single column."""
    lines = io.StringIO(text, None).readlines()
    sample = "".join(islice(filter(str.strip, lines), SAMPLE_LINES))[:SAMPLE_CHARACTERS]
    if not (mark := _separator(_LONG_CELL.sub(r"\1", sample))):
        return [[line.rstrip("\n")] for line in lines]
    if mark == "|" and "\\" in text:
        lines = [_ESCAPE.sub(lambda found: chr(_HIDDEN + ord(found[1])), line) for line in lines]
    reader = csv.reader(lines, delimiter=mark, skipinitialspace=True)
    try:
        rows = [row for row in reader]  # noqa: C416  list() would hold up the window.
    except csv.Error as error:
        raise InputError(
            f'{name}, row {reader.line_num}: {error}. Is a quotation mark (") left open above it?'
        ) from error
    if '"' in text and (number := _unclosed_row(rows, mark)):
        raise InputError(f'{name}, row {number}: a quotation mark (") is never closed.')
    _split_strays(rows)
    if mark == "|" and any(sign in text for sign in ("**", "](", "\\")):
        return [[_MARKDOWN.sub(r"\1\2", cell).translate(_SHOWN) for cell in row] for row in rows]
    return rows


def _split_strays(rows: list[list[str]]) -> None:
    """Split each row that was added with another separator, if that gives it the usual width."""
    width = max(multimode(map(len, rows[:SAMPLE_LINES])))
    for row in rows if width > 2 else ():
        if 0 < len(row) < width:
            cells = [part for cell in row for part in _OTHER_SEPARATOR.split(cell)]
            row[:] = cells if len(cells) == width else row


def _separator(sample: str) -> str:
    """Return the separator that gives the most consistent table, or "" if none does.

    Only the quoting of RFC 4180 is tried, so an apostrophe in a name is never taken for a quote.
    """
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    dialects = [SimpleDialect(mark, '"', "") for mark in (*SEPARATORS, "") if mark in sample]
    scores = ConsistencyDetector().compute_consistency_scores(sample, dialects)
    return max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter or ""


def _unclosed_row(rows: list[list[str]], mark: str) -> int | None:
    """Return the number of the first row in which a quoted cell has taken in the next row."""
    broken = {n: row for n, row in enumerate(rows, 1) if "\n" in "".join(row)}
    width = max((len(row) for n, row in enumerate(rows, 1) if n not in broken), default=0)
    for number, row in broken.items():
        marks = max(cell.count(mark) for cell in row if "\n" in cell)
        if len(row) > width > 2 or marks >= max(3, len(rows[0]) - 1):
            return number
    return None
