"""Read a web page's tables and preformatted text. Some sites give such pages the extension .xls."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser

from runin.readers.formats.delimited import plain_grids
from runin.readers.formats.grid import Grid, check_size

_UNSEEN = ("script", "style", "svg")
_TITLES = ("h1", "h2", "h3", "h4", "h5", "h6", "caption")
_MOST_SPANNED = 99


@dataclass
class _Cell:
    end: int  # The column after its last.
    last_row: int
    text: str = ""


@dataclass
class _Table:
    titles: list[str]  # The titles between the previous table and this one.
    rows: list[dict[int, _Cell]] = field(default_factory=list)  # By the column where each starts.
    is_headed: bool = False
    in_row: bool = False
    cell: _Cell | None = None
    latest: dict[int, _Cell] = field(default_factory=dict)  # The last cell in each column.

    def open_row(self) -> None:
        self.rows.append({})
        self.cell, self.in_row = None, True

    def open_cell(self, tag: str, across: int, down: int) -> None:
        if not self.in_row:  # As in a browser, a cell with no <tr> before it starts a row.
            self.open_row()
        row, number = self.rows[-1], len(self.rows)
        column = _end(row)
        while (above := self.latest.get(column)) and above.last_row >= number:
            row[column], column = above, above.end
        self.cell = row[column] = self.latest[column] = _Cell(column + across, number + down - 1)
        if number == 1:
            self.is_headed = tag == "th" and (self.is_headed or not column)


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tables: list[_Table] = []
        self.preformatted: list[str] = []
        self._in_pre = False
        self._open: list[_Table] = []
        self._titles: list[str] = []
        self._within = ""  # The title or invisible element that is open.

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        table = self._open[-1] if self._open else None
        if tag in _UNSEEN and not self._within:
            self._within = tag
        elif tag in _TITLES and (table is None or tag == "caption"):
            self._within = tag
            (table.titles if table else self._titles).append("")
        elif tag == "table":
            self._open.append(_Table(self._titles))
            self.tables.append(self._open[-1])
            self._titles, self._within = [], ""
        elif tag == "tr" and table:
            table.open_row()
            self._within = ""
        elif tag in ("td", "th") and table:
            table.open_cell(tag, *(_span(dict(attrs).get(key)) for key in ("colspan", "rowspan")))
        elif tag in ("br", "pre"):
            self._in_pre |= tag == "pre"
            self.handle_data("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._within:
            self._within = ""
        elif tag == "pre":
            self._in_pre = False
        elif tag in ("td", "th") and self._open:
            self._open[-1].cell = None
        elif tag == "tr" and self._open:
            self._open[-1].cell, self._open[-1].in_row = None, False
        elif tag == "table" and self._open:
            inner = self._open.pop()
            if self._open and len(inner.rows) == 1:  # It only sets a badge beside a name.
                self.tables.pop()
                self.handle_data(" ".join(cell.text for cell in inner.rows[0].values()))

    def handle_data(self, data: str) -> None:
        table = self._open[-1] if self._open else None
        if self._in_pre:
            self.preformatted.append(data)
        elif self._within in _TITLES:
            (table.titles if table else self._titles)[-1] += data
        elif table and table.cell is not None and not self._within:
            table.cell.text += data


def html_grids(text: str, name: str) -> Iterator[list[Grid]]:
    """Yield a page's grids, joining tables of one shape, such as one for each round, into one."""
    check_size(name, text.count("<tr"))
    page = _Page()
    page.feed(text)
    shapes: dict[object, list[list[str]]] = {}
    # A column in which no cell starts would be empty throughout.
    starts = sorted({column for table in page.tables for column in table.latest})
    for table in (table for table in page.tables if table.rows):
        rows = [
            [" ".join(row[n].text.split()) if n in row else "" for n in starts[:width]]
            for row in table.rows
            for width in [bisect_left(starts, _end(row))]
        ]
        head, titles = rows[: table.is_headed], [[" ".join(t.split())] for t in table.titles]
        shape = tuple(rows[0]) if head else max(map(len, rows))
        shapes.setdefault(shape, head).extend([*titles, *rows[len(head) :]])
    yield [
        Grid(f"{name}, table {number}" if len(shapes) > 1 else name, rows)
        for number, rows in enumerate(shapes.values(), 1)
    ]
    if (preformatted := "".join(page.preformatted)).strip():
        yield from plain_grids(preformatted, name)


def _end(row: dict[int, _Cell]) -> int:
    return next(reversed(row.values())).end if row else 0


def _span(value: str | None) -> int:
    return min(int(value[:3]) or 1, _MOST_SPANNED) if value and value.isdecimal() else 1
