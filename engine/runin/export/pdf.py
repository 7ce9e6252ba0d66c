"""A report as PDF, on A4 pages, with its charts as vectors and its text as text."""

from collections.abc import Iterator
from dataclasses import replace

from fpdf import FontFace
from fpdf.drawing_primitives import color_from_hex_string
from fpdf.enums import TableBordersLayout, TableBorderStyle, TableCellStyle
from fpdf.table import Row

from runin.export.drawing import fonts
from runin.export.drawing.chart_drawing import draw_chart
from runin.export.drawing.fonts import CREDIT, HEADLINE, LABEL, LINE_SPACING, TextStyle, one_line
from runin.export.drawing.page import Page
from runin.export.drawing.pdf_document import Document
from runin.export.drawing.table_drawing import StyledCell, TableLayout, natural_widths
from runin.progress import Progress
from runin.report.alt_text import alt_text
from runin.report.cells import column_groups, section_starts
from runin.report.charts.chart_style import HEADING_RULE, OUTLINE, ROW_RULE, Stroke
from runin.report.content import Chart, Table
from runin.report.palette import printed
from runin.report.report import Heading, Report, fact_text

_MARGIN, _WIDTH, _FOOTER_TOP = 42, 511, 812
_CHART_HEIGHT = 175
_SMALLEST_SCALE = 0.7  # A table that would have to shrink further is divided.
_USUAL_SCALE = 0.86  # Two tables of twenty teams then share a page.
_HEADLINE, _HEADING, _TITLE = TextStyle(27, True), TextStyle(18, True), TextStyle(12, True)
_SUMMARY, _BODY = TextStyle(13), TextStyle(10.5)
_CAPTION, _NOTE = fonts.CAPTION._replace(size=10), CREDIT._replace(size=8.5)


def render(report: Report, suffix: str, progress: Progress) -> bytes:
    document = _ReportDocument(report)
    document.paragraph(report.title, _HEADLINE, after=2, family=HEADLINE)
    document.paragraph(report.summary, _SUMMARY)
    document.paragraph(report.credit(), _NOTE, after=10)
    for number, part in enumerate(report.parts):
        progress(number / len(report.parts))
        match part:
            case Heading():
                document.pending_heading = part.text
            case Chart():
                document.add_chart(part)
            case Table():
                document.add_table(part)
            case str():
                document.start_block(_height(part, _BODY))
                document.paragraph(part, _BODY, after=7)
    facts = [f"{label}: {fact_text(label, fact)}" for label, fact in report.about.items()]
    document.pending_heading = "How this was made"
    document.start_block(sum(_height(fact, LABEL) for fact in facts))
    for text in [*facts, *report.notes]:
        document.paragraph(text, LABEL, after=1)
    return bytes(document.output())


class _ReportDocument(Document):
    def __init__(self, report: Report) -> None:
        super().__init__(report.title, report.credit(most=None), report.letters)
        self.add_font(HEADLINE, "B", fonts.FILES[HEADLINE][1])
        self.pending_heading = ""  # It is written with the next block, to stay on the same page.
        self._running_title = CREDIT.shortened(report.title, _WIDTH - 100)
        self.set_margins(_MARGIN, _MARGIN, self.w - _MARGIN - _WIDTH)
        self.set_auto_page_break(True, _MARGIN + 2)
        self.add_page()

    def footer(self) -> None:
        self.use(CREDIT)
        self.set_xy(_MARGIN, _FOOTER_TOP)
        self.cell(text=self._running_title or " ")  # With shaping, fpdf2 refuses empty text.
        self.cell(0, text=f"Run-In · {self.page}", align="R")

    def paragraph(
        self, text: str, style: TextStyle, after: float = 4, family: str = fonts.TEXT
    ) -> None:
        if text:
            self.use(style, family)
            self.multi_cell(0, style.size * LINE_SPACING, one_line(text), align="L")
            self.set_y(self.y + after)

    def start_block(self, height: float, title: str = "", caption: str = "") -> None:
        """Write any heading, title and caption, on a new page unless `height` fits below them."""
        heading, self.pending_heading = self.pending_heading, ""
        height += _height(title, _TITLE) + _height(caption, _CAPTION)
        height += _height(heading, _HEADING) + 14 * bool(heading)
        if self.will_page_break(height) and self.y > _MARGIN:
            self.add_page()
        if heading:
            self.start_section(heading)
            with self.local_context(draw_color=printed("ink"), line_width=1.2):
                self.line(_MARGIN, self.y + 6, _MARGIN + _WIDTH, self.y + 6)
            self.ln(12)
            self.paragraph(heading, _HEADING, after=6, family=HEADLINE)
        self.paragraph(title, _TITLE, after=1)
        self.paragraph(caption, _CAPTION)

    def add_chart(self, chart: Chart) -> None:
        page = Page(_WIDTH)
        page.set_frameon(False)
        draw_chart(page, chart, _CHART_HEIGHT)
        self.start_block(page.y, chart.title, chart.caption)
        # The chart of a very large league is shrunk to fit its page.
        top, scale = self.y, min((self.page_break_trigger - self.y) / page.y, 1)
        self.draw_figure(page, _MARGIN, top, scale, alt_text(chart))
        self.set_y(top + scale * page.y + 10)

    def add_table(self, table: Table) -> None:
        for number, piece in enumerate(_split_columns(table)):
            layout, rows = TableLayout(piece, _WIDTH, _USUAL_SCALE), len(piece.rows)
            unbroken = rows if rows <= (40 if piece.columns[-1].square else 12) else 8
            introduction = () if number else (table.title, table.caption)
            self.start_block((unbroken + 2) * layout.row_height, *introduction)
            self._write_table(layout)
            self.ln(6)
        self.paragraph(table.note, _NOTE)
        self.ln(10)

    def _write_table(self, layout: TableLayout) -> None:
        groups = list(column_groups(layout.table))
        has_groups = any(title for title, _, _ in groups)
        self.use(layout.heading_style._replace(bold=False))
        self.set_fill_color(255)
        with self.table(
            align="L",
            width=min(sum(layout.widths), self.epw),
            col_widths=layout.widths,
            line_height=1.2 * layout.heading_style.size,
            num_heading_rows=1 + has_groups,
            headings_style=FontFace(),
            borders_layout=_Borders(layout.table),
        ) as table:
            if has_groups:
                row = table.row()
                for title, first, end in groups:
                    cell = StyledCell(one_line(title), layout.heading_style, "center", 0)
                    _add_cell(row, cell, colspan=end - first)
            row = table.row(v_align="B")
            for cell in layout.headings():
                _add_cell(row, cell, below=3)
            for number in range(len(layout.table.rows)):
                row = table.row(min_height=layout.row_height)
                for cell in layout.row(number):
                    _add_cell(row, cell)


class _Borders(TableBordersLayout):
    def __init__(self, table: Table) -> None:
        self._outlined, self._starts = table.outlined, {0, *section_starts(table)}

    def cell_style_getter(
        self, row_idx: int, col_idx: int, col_pos: int, num_heading_rows: int, *_: int, **__: int
    ) -> TableCellStyle:
        def border(stroke: Stroke) -> TableBorderStyle:
            return TableBorderStyle(stroke.width, color_from_hex_string(printed(stroke.colour)))

        row = row_idx - num_heading_rows
        if (row, col_pos) in self._outlined:
            return TableCellStyle(*[border(OUTLINE)] * 4)
        # A cell's fill would cover half of its neighbours' borders, so it draws them again.
        rule, below = (HEADING_RULE if n in self._starts else ROW_RULE for n in (row, row + 1))
        above = OUTLINE if (row - 1, col_pos) in self._outlined else rule
        return TableCellStyle(
            left=(row, col_pos - 1) in self._outlined and border(OUTLINE),
            top=row >= 0 and border(above),
            bottom=row >= -1 and border(below),
        )


def _add_cell(row: Row, cell: StyledCell, below: float = 0, colspan: int = 1) -> None:
    size, bold, colour = cell.style
    style = FontFace(None, "B" if bold else "", size, colour, cell.fill)
    left, right = (cell.padding * (cell.align == side) for side in ("left", "right"))
    row.cell(cell.text, cell.align, style=style, colspan=colspan, padding=(0, right, below, left))


def _height(text: str, style: TextStyle) -> float:
    return len(style.wrapped(text, _WIDTH)) * style.size * LINE_SPACING + 4 * bool(text)


def _split_columns(table: Table) -> Iterator[Table]:
    """Divide a wide table into its figures and its heat map, each with the first column."""
    count = len(table.columns)
    if sum(natural_widths(table)) * _SMALLEST_SCALE <= _WIDTH or not table.columns[-1].square:
        yield table
        return
    first_square = next(index for index, column in enumerate(table.columns) if column.square)
    pieces = -(-(count - first_square) // 40)
    step = -(-(count - first_square) // pieces)
    starts = sorted({1, *range(max(first_square, 1), count, step)})
    for start, end in zip(starts, [*starts[1:], count], strict=True):
        kept = [0, *range(start, end)]
        yield replace(
            table,
            columns=[table.columns[index] for index in kept],
            rows=[[row[index] for index in kept] for row in table.rows],
            outlined={(row, kept.index(index)) for row, index in table.outlined if index in kept},
        )
