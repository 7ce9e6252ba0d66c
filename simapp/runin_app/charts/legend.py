"""A chart's legend, which flows like a line of text above it."""

import html
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from runin.report.charts.chart_style import LegendEntry, legend_entries
from runin.report.content import Layer
from runin_app import theme


class Legend(QLabel):
    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setMinimumWidth(1)  # A long name never widens the window.
        self.setFont(theme.font("small"))
        self._entries: list[LegendEntry] = []
        theme.changed.connect(self._write)

    def show_layers(self, layers: Sequence[Layer]) -> None:
        self._entries = legend_entries(layers)
        self.setVisible(bool(self._entries))
        self._write()

    def _write(self) -> None:
        self.setText("&nbsp;&nbsp;&nbsp;&nbsp; ".join(map(_entry_html, self._entries)))


def _entry_html(entry: LegendEntry) -> str:
    swatch = "■" if entry.stroke is None else "╍╍" if entry.stroke.dashes else "━━"
    colour, name = theme.colour(entry.colour).name(), html.escape(entry.name)
    name = name.replace("-", "-\N{WORD JOINER}")  # Qt would break the line at a hyphen.
    return f'<nobr><span style="color:{colour}">{swatch}</span> {name}</nobr>'
