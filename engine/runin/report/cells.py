"""Formats a table's cells as text, for readers and for spreadsheets."""

import csv
import datetime as dt
import html
import io
from collections.abc import Iterable, Iterator
from itertools import groupby, repeat

from runin.analysis.chance import CERTAIN, IMPOSSIBLE, Chance
from runin.grammar import date_text, numbered
from runin.report.content import Cell, Column, Number, Table
from runin.report.palette import heat, ink_on, printed
from runin.report.text.numbers import format_chance, with_minus

_FORMULA_STARTS = ("=", "+", "-", "@")
_FAINT = 0.001  # Smaller chances are set in grey, so that the eye finds the others.
_HTML_TEXT = r'''style="mso-number-format:'\@'" sdnum="1033;1033;@"'''  # Excel, LibreOffice.
_DATA_DIGITS = 8  # Enough for one season in the largest run.


def cell_text(cell: Cell, column: Column) -> str:
    """Format a cell for a reader."""
    if cell is None or isinstance(cell, str):
        return cell or ""
    if isinstance(cell, dt.date):
        return date_text(cell)
    if column.kind == "chance" or isinstance(cell, Chance):
        return format_chance(cell, column.digits)
    digits = column.digits if column.kind == "number" else 0
    return f"{cell:{'+' if column.signed and round(cell, digits) else ''}z.{digits}f}"


def shown_text(cell: Cell, column: Column) -> str:
    """Format a cell with a true minus sign, which a terminal may lack."""
    text = cell_text(cell, column)
    return with_minus(text) if isinstance(cell, int | float) else text


def printed_text(cell: Cell, column: Column) -> str:
    """Format a cell for a page, where a heat map's squares hold whole percentages or nothing."""
    if not column.square or not isinstance(cell, Number):
        return shown_text(cell, column)
    return format_chance(cell, 0).removesuffix("%") if float(cell) >= 0.01 else ""


def cell_colours(cell: Cell, column: Column) -> tuple[str, str] | None:
    """Return the background and text colours of a shaded cell on a white page."""
    if column.colour is None or not isinstance(cell, Number):
        return None
    background = printed(column.colour, heat(float(cell)))
    return background, printed("muted") if float(cell) < _FAINT else ink_on(background)


def escape_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would otherwise run as a formula."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def data_value(cell: Cell) -> str | int | float | None:
    """Convert a cell for a program to read, with chances as fractions and dates in ISO form."""
    if isinstance(cell, dt.date):
        return cell.isoformat()
    if isinstance(cell, Chance):
        cell = cell.exported
    if isinstance(cell, float):
        return round(float(cell), _DATA_DIGITS) + 0.0 if abs(cell) < float("inf") else None
    return cell if cell is None or isinstance(cell, str) else int(cell)


def data_text(cell: Cell, decimal: str = ".") -> str:
    """Write `data_value` as text that a spreadsheet can read."""
    value = data_value(cell)
    if isinstance(value, float):
        return f"{value:.{_DATA_DIGITS}f}".rstrip("0").rstrip(".").replace(".", decimal)
    return "" if value is None else escape_formula(value) if isinstance(value, str) else str(value)


def _field(cell: Cell, column: Column, decimal: str) -> str:
    """Write a proved chance as 0 or 1, and a sampled one as 0.0 or 1.0, as JSON does."""
    text = data_text(cell, decimal)
    is_sampled = column.kind == "chance" and cell not in (CERTAIN, IMPOSSIBLE)
    return f"{text}{decimal}0" if is_sampled and text in ("0", "1") else text


def delimited(table: Table, dialect: str = "excel", decimal: str = ".") -> str:
    text = io.StringIO()
    writer = csv.writer(text, dialect)
    writer.writerow(escape_formula(column.title) for column in table.columns)
    writer.writerows(map(_field, row, table.columns, repeat(decimal)) for row in table.rows)
    return text.getvalue()


def clipboard_text(table: Table, decimal: str = ".") -> str:
    """Write the table with tabs. `decimal` is the decimal mark of the user's spreadsheet."""
    return delimited(table, "excel-tab", decimal)


def clipboard_html(table: Table, decimal: str = ".") -> str:
    """Write the table as HTML, marking names as text so that a club called 1860 stays text."""

    def td(cell: Cell, column: Column) -> str:
        text = html.escape(_field(cell, column, decimal))
        return f"<td {_HTML_TEXT}>{text}</td>" if isinstance(cell, str) else f"<td>{text}</td>"

    head = "".join(
        f"<th>{html.escape(escape_formula(column.title))}</th>" for column in table.columns
    )
    body = "".join(f"<tr>{''.join(map(td, row, table.columns))}</tr>" for row in table.rows)
    return f'<meta charset="utf-8"><table><tr>{head}</tr>{body}</table>'


def distinct(names: Iterable[str], joiner: str = " ") -> list[str]:
    """Add a number to each name that would repeat an earlier one, ignoring case."""
    found: dict[str, str] = {}
    for name in names:
        free = next(each for each in numbered(name, joiner) if each.casefold() not in found)
        found[free.casefold()] = free
    return list(found.values())


def letters_across(table: Table) -> int:
    """Estimate a table's width in letters, with wrapped headings and a gap after each column."""
    return sum(
        2 + max(map(len, [*column.title.split(), *(cell_text(cell, column) for cell in cells)]))
        for column, *cells in zip(table.columns, *table.rows, strict=True)
    )


def column_groups(table: Table) -> Iterator[tuple[str, int, int]]:
    """Yield the title, start and end of each run of columns that share a heading or have none."""
    start = 0
    for title, columns in groupby(table.columns, lambda column: column.group):
        yield title, start, (start := start + len(list(columns)))


def section_starts(table: Table) -> set[int]:
    """Find the rows, after the first, that start a section, such as a group or a round."""
    dividers = [index for index, column in enumerate(table.columns) if column.divides]
    keys = [[row[index] for index in dividers] for row in table.rows]
    return {number for number in range(1, len(keys)) if keys[number] != keys[number - 1]}
