"""Charts and tables as matplotlib figures, which display in a notebook and need no pyplot."""

from itertools import pairwise

from runin.competition.season import MAX_TEAMS
from runin.errors import InputError
from runin.export.drawing.chart_drawing import draw_chart
from runin.export.drawing.fonts import CAPTION, CREDIT, LABEL, TextStyle
from runin.export.drawing.page import Page
from runin.export.drawing.table_drawing import StyledCell, TableLayout, natural_widths
from runin.report.cells import column_groups, section_starts
from runin.report.charts.chart_style import GRIDLINE, HEADING_RULE, OUTLINE, ROW_RULE
from runin.report.charts.label_placement import Box
from runin.report.content import Chart, Table
from runin.report.palette import printed
from runin.report.report import Report

_CHART_WIDTH, _MARGIN = 560, 20
_NARROWEST_TABLE, _WIDEST_TABLE, _MOST_ROWS = 440, 2000, MAX_TEAMS
_TITLE = TextStyle(18, bold=True)


def report_figure(report: Report) -> Page:
    """Draw the report's chart or table, under the league's name and over the reader's footer."""
    if isinstance(shown := report.pictured, Chart):
        return chart_figure(shown, report.title, report.footer())
    return table_figure(shown, report.title, report.footer())


def chart_figure(chart: Chart, heading: str = "", credit: str = "") -> Page:
    """Draw a chart under its title and caption, with `heading` above and `credit` below."""
    page = _titled_page(chart, _CHART_WIDTH, heading)
    draw_chart(page, chart)
    if credit:
        page.line((0, page.y + 5), (page.width, page.y + 5), GRIDLINE)
        page.advance(10)
        page.paragraph(credit, CREDIT, after=-4)
    return page


def table_figure(table: Table, heading: str = "", credit: str = "") -> Page:
    """Draw a table under its title and caption, with `heading` above and `credit` below."""
    if len(table.rows) > _MOST_ROWS:
        raise InputError(
            f"{table.title} has {len(table.rows):,} rows, and a picture holds {_MOST_ROWS}. "
            "Save it as .pdf or .html instead."
        )
    width = min(max(sum(natural_widths(table)), _NARROWEST_TABLE), _WIDEST_TABLE)
    page, layout = _titled_page(table, width, heading), TableLayout(table, width)
    _draw_headings(page, layout)
    _draw_rows(page, layout)
    page.advance(8)
    page.paragraph(table.note, LABEL)
    page.paragraph(credit, CREDIT, after=-4)
    return page


def _titled_page(content: Chart | Table, width: float, heading: str) -> Page:
    page = Page(width, _MARGIN)
    page.paragraph(heading, LABEL._replace(bold=True), after=1)
    page.paragraph(content.title, _TITLE, after=2)
    page.paragraph(content.caption, CAPTION)
    page.advance(5)
    return page


def _draw_headings(page: Page, layout: TableLayout) -> None:
    style, edges, cells = layout.heading_style, layout.edges, list(layout.headings())
    line, titles = 1.2 * style.size, [cell.text.splitlines() for cell in cells]
    groups = [
        (title, edges[first], edges[end], max(map(len, titles[first:end])) + 1.3 * bool(title))
        for title, first, end in column_groups(layout.table)
    ]
    page.advance(line * max(height for *_, height in groups) + 5)
    lowest = page.y - 3 - line / 2
    for cell, lines, (left, right) in zip(cells, titles, pairwise(edges), strict=True):
        for up, text in enumerate(reversed(lines)):
            _write_cell(page, cell._replace(text=text), left, right, lowest - line * up)
    for title, left, right, height in groups:
        cell = StyledCell(style.shortened(title, right - left), style, "center", 0)
        _write_cell(page, cell, left, right, lowest - line * (height - 1))
    page.line((0, page.y - 0.4), (edges[-1], page.y - 0.4), HEADING_RULE)


def _draw_rows(page: Page, layout: TableLayout) -> None:
    """Draw the cells as one collection: `matplotlib.table` is much slower for a heat map."""
    boxes, fills, outlines = [], [], []
    for row in range(len(layout.table.rows)):
        top, bottom = page.y + layout.row_height * row, page.y + layout.row_height * (row + 1)
        page.line((0, bottom), (layout.edges[-1], bottom), ROW_RULE)
        for column, cell in enumerate(layout.row(row)):
            left, right = layout.edges[column : column + 2]
            _write_cell(page, cell, left, right, (top + bottom) / 2)
            corners = Box(left, top, right, bottom).corners
            if cell.fill:
                boxes.append(corners)
                fills.append(cell.fill)
            if (row, column) in layout.table.outlined:
                outlines.append(corners)
    for row in section_starts(layout.table):
        top = page.y + layout.row_height * row
        page.line((0, top), (layout.edges[-1], top), HEADING_RULE, zorder=3)
    page.boxes(boxes, fc=fills, ec="white", lw=0.6)
    page.boxes(outlines, fc="none", ec=printed(OUTLINE.colour), lw=OUTLINE.width, zorder=3)
    page.advance(layout.row_height * len(layout.table.rows))


def _write_cell(page: Page, cell: StyledCell, left: float, right: float, y: float) -> None:
    xs = {"left": left + cell.padding, "center": (left + right) / 2, "right": right - cell.padding}
    if cell.text:
        page.write((xs[cell.align], y), cell.text, cell.style, cell.align)
