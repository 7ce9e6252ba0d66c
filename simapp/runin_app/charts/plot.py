"""The plotting area of a chart, on pyqtgraph."""

import html

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFontMetrics,
    QMouseEvent,
    QPainter,
    QShowEvent,
    QTransform,
)
from PySide6.QtWidgets import QToolTip

from runin.report.charts import axes, chart_style
from runin.report.charts.label_placement import end_label_room
from runin.report.content import Axis, Chart, Grid, Layer
from runin.report.text.numbers import with_minus
from runin_app import theme
from runin_app.charts import overlay
from runin_app.charts.hover import tip_at
from runin_app.charts.plot_items import items_of, pen_of
from runin_app.widgets.plain_text import tip

TITLE_ROOM, TICK_ROOM, RIGHT_MARGIN = 16, 20, 14


class Plot(pg.GraphicsView):  # type: ignore[misc]
    clicked = Signal(float, float)

    def __init__(self) -> None:
        super().__init__(background=None)
        self.chart: Chart | None = None
        self._layers: list[Layer] = []  # The chart's, in colours that suit the theme.
        self._gridlines: list[float] = []
        self._right: float = RIGHT_MARGIN
        self._is_dark = False  # As last drawn.
        self._axis_look: object = None
        # A bare view box and two axes: a PlotItem would also build menus, in 15 ms.
        self._box = pg.ViewBox(enableMouse=False, enableMenu=False)
        self._x = pg.AxisItem("bottom", linkView=self._box)
        self._y = pg.AxisItem("left", linkView=self._box)
        self._page = pg.GraphicsLayout()
        self._page.setSpacing(0)
        for item, place in ((self._y, (0, 0)), (self._box, (0, 1)), (self._x, (1, 1))):
            self._page.addItem(item, *place)
        self.setCentralItem(self._page)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAcceptDrops(False)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # Heat maps are drawn as the background.
        self.setMinimumSize(120, 70)
        self.sigDeviceRangeChanged.connect(self._place_ticks)
        theme.changed.connect(self._follow_theme)
        self.show_chart(None)

    def sizeHint(self) -> QSize:
        return QSize(360, 200)

    def show_chart(self, chart: Chart | None) -> None:
        self.chart = chart
        self.setAccessibleName((chart and chart.title) or "Chart")
        self.setAccessibleDescription(chart.caption if chart else "")
        self._redraw()

    def to_pixels(self) -> QTransform:
        self._box.updateMatrix()
        transform: QTransform = self._box.childGroup.sceneTransform()
        return transform

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow_theme()

    def drawBackground(self, painter: QPainter, exposed: QRectF) -> None:
        if self.chart is None:
            return
        frame, to_pixels = self._box.sceneBoundingRect(), self.to_pixels()
        for layer in self.chart.layers:
            if isinstance(layer, Grid):
                overlay.draw_heat_map(painter, layer, to_pixels)
        painter.setPen(pen_of(chart_style.GRIDLINE))
        for value in self._gridlines if chart_style.has_gridlines(self.chart) else ():
            y = to_pixels.map(QPointF(0, value)).y()
            painter.drawLine(QLineF(frame.left(), y, frame.right(), y))

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        if self.chart is None:
            return
        frame, to_pixels = self._box.sceneBoundingRect(), self.to_pixels()
        overlay.draw_labels(painter, self._layers, to_pixels, frame)
        if self.hasFocus():
            painter.setPen(theme.colour("accent"))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        text = ""
        if self.chart and (at := self._value_at(event)):
            scale = self.to_pixels().m11(), self.to_pixels().m22()
            text = tip_at(self.chart.layers, at[0], at[1], scale)
        QToolTip.showText(event.globalPosition().toPoint(), tip(text), self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (at := self._value_at(event)):
            self.clicked.emit(*at)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Ignore the release, because the press was not passed on to the scene."""

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        event.ignore()  # The ChartView around it has the menu.

    def _value_at(self, event: QMouseEvent) -> tuple[float, float] | None:
        pixel = self.mapToScene(event.position().toPoint())
        if self.chart is None or not self._box.sceneBoundingRect().contains(pixel):
            return None
        value = self.to_pixels().inverted()[0].map(pixel)
        return value.x(), value.y()

    def _follow_theme(self) -> None:
        if self.isVisible() and self._is_dark != theme.is_dark():
            self._redraw()

    def _redraw(self) -> None:
        chart, self._is_dark = self.chart, theme.is_dark()
        self._box.clear()
        self._page.setVisible(chart is not None)
        self.viewport().update()
        if chart is None:
            return
        self._box.invertX(chart.x.reversed)
        self._box.invertY(chart.y.reversed)
        x_limits, y_limits = axes.limits(chart, "x"), axes.limits(chart, "y")
        self._box.setRange(xRange=x_limits, yRange=y_limits, padding=0)
        self._layers = chart_style.visible_layers(chart.layers, theme.colour("paper").name())
        self._right = RIGHT_MARGIN + end_label_room(chart.layers, overlay.text_size)
        self._page.setContentsMargins(0, 8, self._right, 2)
        for layer in self._layers:
            for item in items_of(layer, self.devicePixelRatioF()):
                self._box.addItem(item, ignoreBounds=True)
        has_line = not chart_style.is_heat_map(chart)
        if (look := (chart.x.title, chart.y.title, has_line, self._is_dark)) != self._axis_look:
            self._axis_look = look
            _style_axis(self._x, chart.x, line=has_line)
            _style_axis(self._y, chart.y, line=False)
        self._place_ticks()
        # Left to the paint, these would each ask for another.
        self._page.layout.activate()
        self.scene().prepareForPaint()

    def _place_ticks(self) -> None:
        if (chart := self.chart) is None:
            return
        height = TICK_ROOM + TITLE_ROOM * bool(chart.x.title)
        y_ticks = _ticks(self._y, chart, "y", max(self.height() - height - 10, 1))
        widest = max((_text_width(text) for _, text in y_ticks), default=0)
        width = widest + 9 + (TITLE_ROOM + 4) * bool(chart.y.title)
        x_ticks = _ticks(self._x, chart, "x", max(self.width() - width - self._right, 1))
        self._x.setTicks([x_ticks])
        self._x.setHeight(height)
        self._y.setTicks([y_ticks])
        self._y.setWidth(width)
        self._gridlines = [value for value, _ in y_ticks]


def _ticks(
    item: pg.AxisItem, chart: Chart, direction: axes.Direction, length: float
) -> list[axes.Tick]:
    if axes.axis_of(chart, direction).ticks is not None:
        return axes.named_ticks(chart, direction, length, _text_width)
    step, template = axes.tick_spacing(chart, direction, length)
    low, high = axes.limits(chart, direction)
    item.setTickSpacing(levels=[(step, 0)])
    ((_, values),) = item.tickValues(low, high, length)
    return [(x, with_minus(template.format(x=x))) for x in values if x <= high + step / 1e6]


def _text_width(text: str) -> int:
    return QFontMetrics(theme.font("small")).horizontalAdvance(text)


def _style_axis(item: pg.AxisItem, axis: Axis, *, line: bool) -> None:
    muted = theme.colour("muted")
    item.setPen(pg.mkPen(theme.colour(chart_style.AXIS_LINE.colour) if line else None))
    item.enableAutoSIPrefix(False)
    item.setTickPen(pg.mkPen(None))
    item.setTextPen(muted)
    item.setTickFont(theme.font("small"))
    item.setStyle(tickLength=0, tickTextOffset=5, hideOverlappingLabels=False)
    item.setLabel(html.escape(axis.title), color=muted.name(), **{"font-size": "12px"})
