"""A report as one HTML file, with its charts and typefaces inside it and no scripts."""

from runin.export.drawing.chart_drawing import draw_chart
from runin.export.drawing.fonts import embedded_css
from runin.export.drawing.page import Page
from runin.export.drawing.svg import SvgRenderer
from runin.export.web_page import fill_template
from runin.progress import Progress
from runin.report import cells
from runin.report.content import Chart
from runin.report.report import Report

_CHART_WIDTH, _CHART_HEIGHT = 440, 200
_FONTS_GO_HERE = "/* typefaces */"


def render(report: Report, suffix: str, progress: Progress) -> bytes:
    charts = report.charts

    def svg(chart: Chart) -> str:
        progress(next(n for n, each in enumerate(charts) if each is chart) / (len(charts) + 1))
        page = Page(_CHART_WIDTH, margin=2)
        draw_chart(page, chart, _CHART_HEIGHT)
        drawing = SvgRenderer(page).render()
        return drawing[drawing.index("<svg") :]

    page = fill_template("report.html", report=report, cells=cells, svg=svg)
    fonts = embedded_css(page, headline=True)
    return page.replace(_FONTS_GO_HERE, fonts, 1).encode()
