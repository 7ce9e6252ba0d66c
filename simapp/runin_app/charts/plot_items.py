"""The pyqtgraph items that draw a chart's bars, lines, points and markers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QPen

from runin.report.charts import chart_style as style
from runin.report.content import Bars, Layer, Line, Marker, Numbers, Points
from runin_app import theme

PIXELS_PER_POINT = 1.25


def pen_of(stroke: style.Stroke, pixel_ratio: float | None = None) -> QPen:
    """Return a pen. With `pixel_ratio` it is cosmetic, as pyqtgraph's items need."""
    width = max(stroke.width * PIXELS_PER_POINT, 1) * (pixel_ratio or 1)
    pen = QPen(theme.colour(stroke.colour, stroke.opacity), width)
    if stroke.dashes:
        pen.setDashPattern(list(stroke.dashes))
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    pen.setCosmetic(pixel_ratio is not None)
    return pen


def items_of(layer: Layer, pixel_ratio: float) -> Iterator[pg.GraphicsObject]:
    if isinstance(layer, Marker):
        pen = pen_of(style.marker_stroke(layer.colour), pixel_ratio)
        yield pg.InfiniteLine(float(layer.value), 90 if layer.axis == "x" else 0, pen)
    if not isinstance(layer, Bars | Line | Points) or not len(layer.x):
        return
    x, no_pen = _floats(layer.x), pg.mkPen(None)
    if isinstance(layer, Line):
        if layer.band is not None:
            low, high = (pg.PlotCurveItem(x, _floats(edge)) for edge in layer.band)
            yield pg.FillBetweenItem(low, high, theme.colour(layer.colour, style.BAND_OPACITY))
        pen = pen_of(style.line_stroke(layer), pixel_ratio)
        yield pg.PlotCurveItem(x, _floats(layer.y), pen=pen, antialias=True, connect="finite")
        if style.has_dots(layer):
            size = style.LINE_DOT_DIAMETER * PIXELS_PER_POINT
            yield pg.ScatterPlotItem(x, _floats(layer.y), size=size, brush=pen.color(), pen=no_pen)
        return
    if isinstance(layer, Bars):
        brushes = [pg.mkBrush(theme.colour(c)) for c in style.colour_of_each(layer.colours, x)]
        heights = _floats(layer.heights)
        yield pg.BarGraphItem(x=x, height=heights, width=layer.width, brushes=brushes, pen=no_pen)
        return
    if bars := style.error_bars(layer):
        pen = pen_of(style.error_bar_stroke(layer), pixel_ratio)
        yield pg.PlotCurveItem(*np.reshape(bars, (-1, 2)).T.astype(float), connect="pairs", pen=pen)
    pairs = style.point_colours(layer, theme.colour("paper").name())
    fills, rims = ([theme.colour(pair[each]) for pair in pairs] for each in (0, 1))
    size = style.POINT_DIAMETER * PIXELS_PER_POINT
    yield pg.ScatterPlotItem(x, _floats(layer.y), size=size, brush=fills, pen=rims)


def _floats(numbers: Numbers) -> Any:
    return np.asarray(numbers, dtype=float)
