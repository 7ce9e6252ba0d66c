"""A chart with its title, caption and legend."""

from functools import cached_property

from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QContextMenuEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from runin.report.content import Chart
from runin_app import theme
from runin_app.charts.legend import Legend
from runin_app.charts.plot import Plot
from runin_app.widgets.buttons import link
from runin_app.widgets.layout import column, row
from runin_app.widgets.picture_menu import show_picture_menu
from runin_app.widgets.plain_text import ElidedLabel, Label, tip


class ChartView(QWidget):
    clicked = Signal(float, float)  # In the chart's own units.

    def __init__(self) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.title = ElidedLabel(kind="heading")
        self.caption = Label(tone="muted", wrap=True)
        self.legend = Legend()
        self.keep = link("Save ▾", self._offer_below_link)
        self.keep.setFont(theme.font("small"))
        self.keep.setToolTip(tip("Copy this chart, or save it as PNG, SVG or PDF"))
        self._column = column(row((self.title, 1), self.keep), self.caption, self.legend, gap=3)
        self.setLayout(self._column)
        self.show_chart(None)

    @cached_property
    def plot(self) -> Plot:
        """Return the plot, built on first use so that charts on unseen pages cost nothing."""
        plot = Plot()
        plot.clicked.connect(self.clicked)
        self._column.addWidget(plot, 1)
        self.setTabOrder(self.keep, plot)  # A new widget would otherwise come last of all.
        plot.show()
        return plot

    def show_chart(self, chart: Chart | None, *, caption: bool = True) -> None:
        """Show the chart. Turn `caption` off where the tab already has it as a headline."""
        self.chart = chart
        title, finding = (chart.title, chart.caption) if chart else ("", "")
        self.title.setText(title)
        self.caption.setText(finding if caption else "")
        self.caption.setVisible(bool(self.caption.text()))
        self.keep.setVisible(chart is not None)
        self.keep.setAccessibleName(f"Save or copy the chart {title}")
        self.legend.show_layers(chart.layers if chart else ())
        if self.isVisible():
            self._draw()

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def _draw(self) -> None:
        if self.plot.chart is not self.chart:
            self.plot.show_chart(self.chart)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._offer(event.globalPos())

    def _offer_below_link(self) -> None:
        self._offer(self.keep.mapToGlobal(self.keep.rect().bottomLeft()))

    def _offer(self, at: QPoint) -> None:
        if (chart := self.chart) is not None:
            show_picture_menu(self, at, lambda: self.chart or chart)
