"""How charts and tables look, in the window and in exported files alike. Sizes are in points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from runin.report.colours import fill_on, visible_on
from runin.report.content import Bars, Chart, Colour, Grid, Layer, Line, Numbers, Points
from runin.report.palette import ROLES

POINT_DIAMETER, LINE_DOT_DIAMETER = 8, 4.8
BAND_OPACITY, LABEL_BACKGROUND_OPACITY = 0.16, 0.85
_DASHED = 4, 2
_LINE_WIDTH, _CORE_SHARE = 1.8, 0.7
_CORE_CONTRAST = 1.2  # A bright yellow has this much. A white line would be lost.


class Stroke(NamedTuple):
    colour: Colour
    width: float
    opacity: float = 1
    dashes: Sequence[float] = ()  # Lengths on and off, in line widths.


@dataclass(frozen=True)
class _Core(Line):
    """A pale team's own colour, drawn along the middle of its darkened line."""


class LegendEntry(NamedTuple):
    name: str
    colour: Colour
    stroke: Stroke | None  # Bars have a filled swatch instead.


class HeatMapCell(NamedTuple):
    x: int
    y: int
    colour: Colour
    strength: float
    text: str


GRIDLINE, AXIS_LINE, LEADER_LINE = Stroke("rule", 0.5), Stroke("edge", 0.8), Stroke("muted", 0.4)
HEADING_RULE, ROW_RULE, OUTLINE = Stroke("ink", 0.8), Stroke("rule", 0.4), Stroke("ink", 1.1)


def line_stroke(line: Line) -> Stroke:
    """Return a line's stroke. An unnamed grey line is only context, so it is thin and faint."""
    if isinstance(line, _Core):
        dashes = [each / _CORE_SHARE for each in line.dashes]
        return Stroke(line.colour, _LINE_WIDTH * _CORE_SHARE, dashes=dashes)
    if line.dashed:
        return Stroke(line.colour, 1.2, dashes=_DASHED)
    if line.colour == "muted" and not line.name:
        return Stroke(line.colour, 0.7, 0.35)
    return Stroke(line.colour, _LINE_WIDTH, dashes=line.dashes)


def marker_stroke(colour: Colour) -> Stroke:
    return Stroke(colour, 0.8, dashes=_DASHED)


def has_dots(line: Line) -> bool:
    """Tell whether to mark each value, as a line of one value would be invisible otherwise."""
    return line.dots or len(line.x) == 1


def error_bar_stroke(points: Points) -> Stroke:
    """Return the stroke of the points' ranges, which is fainter where two ranges cross."""
    return Stroke("muted", 0.6, 0.3) if _has_crosses(points) else Stroke("muted", 1.6, 0.4)


def error_bars(points: Points) -> list[list[tuple[float, float]]]:
    """Return the two ends of each range."""
    return [
        [(low_x, low_y), (high_x, high_y)]
        for xs, ys in [(points.x_range, (points.y,) * 2), ((points.x,) * 2, points.y_range)]
        if xs is not None and ys is not None
        for low_x, high_x, low_y, high_y in zip(*xs, *ys, strict=True)
    ]


def colour_of_each(colours: Colour | Sequence[Colour], values: Numbers) -> Sequence[Colour]:
    return [colours] * len(values) if isinstance(colours, str) else colours


def heat_map_cells(grid: Grid) -> Iterator[HeatMapCell]:
    """Yield the cells row by row. Even an empty one is tinted, so that the grid shows."""
    strengths = 0.04 + 0.96 * np.clip(np.nan_to_num(grid.shades), 0, 1)
    for (y, x), strength in np.ndenumerate(strengths):
        colour = grid.colours if isinstance(grid.colours, str) else grid.colours[y][x]
        text = grid.texts[y][x] if len(grid.texts) else ""
        yield HeatMapCell(x, y, colour, float(strength), text)


def legend_entries(layers: Sequence[Layer]) -> list[LegendEntry]:
    return [
        LegendEntry(layer.name, layer.colour, line_stroke(layer))
        if isinstance(layer, Line)
        else LegendEntry(layer.name, colour_of_each(layer.colours, layer.x)[0], None)
        for layer in layers
        if isinstance(layer, Bars | Line) and layer.name and len(layer.x)
        if not (isinstance(layer, Line) and layer.end_label)
    ]


def end_labelled(layers: Sequence[Layer]) -> list[Line]:
    return [line for line in layers if isinstance(line, Line) and line.end_label and len(line.x)]


def visible_layers(layers: Sequence[Layer], background: str) -> list[Layer]:
    """Darken or lighten the lines' own colours where the background would hide them.

    A team's line is darkened only at its edges, so that a yellow club stays yellow.
    """

    def visible(layer: Layer) -> Iterator[Layer]:
        if not isinstance(layer, Line) or layer.colour in ROLES:
            yield layer
            return
        fill, edge = fill_on(layer.colour, background), visible_on(layer.colour, background)
        yield replace(layer, colour=edge)
        if layer.end_label and fill != edge:
            fill = visible_on(fill, background, _CORE_CONTRAST)
            yield _Core(**vars(replace(layer, colour=fill, band=None, dots=False, tips=())))

    return [each for layer in layers for each in visible(layer)]


def point_colours(points: Points, background: str) -> list[tuple[Colour, Colour]]:
    """Return each point's fill and rim. Only a pale fill has a rim that can be seen."""

    def pair(colour: Colour) -> tuple[Colour, Colour]:
        if colour in ROLES:
            return colour, background
        fill, rim = fill_on(colour, background), visible_on(colour, background)
        return fill, background if rim == fill else rim

    return list(map(pair, colour_of_each(points.colours, points.x)))


def is_heat_map(chart: Chart) -> bool:
    return any(isinstance(layer, Grid) for layer in chart.layers)


def has_gridlines(chart: Chart) -> bool:
    """Tell whether to rule the chart: gridlines would be mistaken for crossed error bars."""
    return not is_heat_map(chart) and not any(map(_has_crosses, chart.layers))


def _has_crosses(layer: Layer) -> bool:
    return isinstance(layer, Points) and bool(layer.x_range and layer.y_range)
