"""The parts of a chart that are sized in pixels: heat-map cells and labels."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QTransform

from runin.report.charts import chart_style as style
from runin.report.charts.label_placement import Box, Pair, place_labels
from runin.report.content import Grid, Layer
from runin_app import theme
from runin_app.charts.plot_items import pen_of

CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine


def draw_heat_map(painter: QPainter, grid: Grid, to_pixels: QTransform) -> None:
    painter.setFont(theme.font("small"))
    metrics = painter.fontMetrics()
    for x, y, colour, strength, text in style.heat_map_cells(grid):
        cell = to_pixels.mapRect(QRectF(x - 0.5, y - 0.5, 1, 1)).adjusted(0, 0, -1, -1)
        shade = theme.shade(colour, strength)
        painter.fillRect(cell, shade)
        if text and metrics.horizontalAdvance(text) <= cell.width() and cell.height() >= 10:
            painter.setPen(theme.ink_on(shade))
            painter.drawText(cell, CENTRED, text)


def text_size(text: str) -> Pair:
    return QFontMetricsF(theme.font("small")).horizontalAdvance(text) + 4, 14


def draw_labels(
    painter: QPainter, layers: Sequence[Layer], to_pixels: QTransform, frame: QRectF
) -> None:
    def to_page(x: float, y: float) -> Pair:
        pixel = to_pixels.map(QPointF(x, y))
        return pixel.x(), pixel.y()

    painter.setFont(theme.font("small"))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    box = Box(frame.left(), frame.top(), frame.right(), frame.bottom())
    for label in place_labels(layers, box, to_page, text_size):
        for start, end, stroke in label.lines:
            painter.setPen(pen_of(stroke))
            painter.drawLine(QLineF(*start, *end))
        area = QRectF(QPointF(*label.box[:2]), QPointF(*label.box[2:]))
        background = theme.colour("paper", style.LABEL_BACKGROUND_OPACITY)
        painter.fillRect(area.adjusted(1, 1, -1, -1), background)
        painter.setPen(theme.colour(label.colour))
        painter.drawText(area, CENTRED, label.text)
