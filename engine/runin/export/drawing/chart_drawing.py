"""Drawing a chart on matplotlib axes."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MultipleLocator, NullLocator

from runin.export.drawing.fonts import LABEL, TextStyle
from runin.export.drawing.page import Page, line_properties
from runin.report.charts import axes as scales
from runin.report.charts import chart_style as style
from runin.report.charts.label_placement import Box, Pair, end_label_room, place_labels
from runin.report.content import Bars, Chart, Grid, Layer, Line, Marker, Points
from runin.report.palette import ink_on, printed

_LEGEND, _POINT_LABEL, _AXIS_TITLE = TextStyle(9.5), TextStyle(9), LABEL._replace(bold=True)
_LINE_HEIGHT, _LEGEND_ROW, _LEAST_TICK_ROW = 11, 15, 14
_SWATCH_AND_GAPS = 32
_WIDEST_POINT_LABEL = 150
_MOST_UNCROWDED_LABELS = 12


def draw_chart(page: Page, chart: Chart, height: float = 250) -> None:
    """Add a chart to the page. Its plotting area is taller than `height` if labels need that."""
    labels = sum(len(layer.labels) for layer in chart.layers if isinstance(layer, Points))
    height *= 1.45 if labels > _MOST_UNCROWDED_LABELS else 1
    height = max(height, 13 * min(labels, 30), _LEAST_TICK_ROW * len(chart.y.ticks or ()))
    axes = page.add_axes((0, 0, 1, 1), facecolor="none", axisbelow=True)
    layers = style.visible_layers(chart.layers, "#ffffff")
    _draw_legend(page, axes, style.legend_entries(layers))

    _set_up_axis(axes, chart, "y", height, page.width * 0.45)
    left = 7 + max((LABEL.width(text.get_text()) for text in axes.get_yticklabels()), default=0)
    right = page.width - 10 - end_label_room(layers, _label_size)
    _set_up_axis(axes, chart, "x", right - left, right - left)
    top = page.y + (24 if chart.y.title else 9)
    frame = Box(left, top, right, top + height)
    # The y axis has its title above it, where it can be read without turning the page.
    axes.yaxis.label.set(rotation=0, ha="left", va="baseline")
    axes.yaxis.set_label_coords(0, page.y + 11, page.points)
    axes.xaxis.set_label_coords(frame.centre[0], frame.bottom + 21, page.points)
    page.place(axes, frame)
    page.advance(frame.bottom - page.y + (34 if chart.x.title else 20))

    for layer in layers:
        _draw_layer(axes, layer, frame)
    data_to_page = axes.transData - page.points

    def to_page(x: float, y: float) -> Pair:
        return tuple(data_to_page.transform((x, y)).tolist())

    for label in place_labels(layers, frame, to_page, _label_size):
        for line in label.lines:
            page.line(*line)
        page.boxes([label.box.corners], fc=("white", style.LABEL_BACKGROUND_OPACITY), lw=0)
        text = _POINT_LABEL.shortened(label.text, _WIDEST_POINT_LABEL)
        ink = _POINT_LABEL._replace(colour=printed(label.colour))
        page.write(label.box.centre, text, ink, "center")


def _set_up_axis(
    axes: Axes, chart: Chart, direction: scales.Direction, length: float, widest_label: float
) -> None:
    given, axis = scales.axis_of(chart, direction), getattr(axes, f"{direction}axis")
    has_line = direction == "x" and not style.is_heat_map(chart)
    edge, rule = line_properties(style.AXIS_LINE), line_properties(style.GRIDLINE)
    near, far = ("bottom", "top") if direction == "x" else ("left", "right")
    axes.spines[near].set(visible=has_line, **edge)
    axes.spines[far].set_visible(False)
    axis.set_tick_params(length=3, width=0.5, pad=3, direction="out", color=edge["color"])
    axis.set_tick_params(**{near: has_line, far: False})
    axis.grid(True, alpha=1, **rule)
    axis.grid(direction == "y" and style.has_gridlines(chart))
    axis.set_minor_locator(NullLocator())
    if given.ticks is None:
        spacing = scales.tick_spacing(chart, direction, length)
        axis.set_major_locator(MultipleLocator(spacing.step))
        axis.set_major_formatter(spacing.template)
    else:
        ticks = scales.named_ticks(chart, direction, length, LABEL.width)
        names = [LABEL.shortened(name, widest_label) for _, name in ticks]
        axis.set_ticks([value for value, _ in ticks], names)
    axes.set(**{f"{direction}lim": scales.limits(chart, direction)})
    axis.set_inverted(given.reversed)
    for text in axis.get_ticklabels():
        text.set(**LABEL.properties())
    room = length if direction == "x" else 2 * widest_label
    axis.set_label_text(_AXIS_TITLE.shortened(given.title, room), **_AXIS_TITLE.properties())


def _draw_layer(axes: Axes, layer: Layer, frame: Box) -> None:
    match layer:
        case Bars():
            colours = [printed(each) for each in style.colour_of_each(layer.colours, layer.x)]
            axes.bar(layer.x, layer.heights, layer.width, color=colours or None, linewidth=0)
        case Line():
            if layer.band is not None:
                colour = printed(layer.colour), style.BAND_OPACITY
                axes.fill_between(layer.x, *layer.band, facecolor=colour, linewidth=0, zorder=2)
            (line,) = axes.plot(layer.x, layer.y, **line_properties(style.line_stroke(layer)))
            line.set(marker="o" if style.has_dots(layer) else "", ms=style.LINE_DOT_DIAMETER, mew=0)
        case Points():
            stroke = line_properties(style.error_bar_stroke(layer))
            axes.add_collection(LineCollection(style.error_bars(layer), **stroke), autolim=False)
            pairs, area = style.point_colours(layer, "#ffffff"), style.POINT_DIAMETER**2
            fills, rims = ([printed(pair[each]) for pair in pairs] for each in (0, 1))
            axes.scatter(layer.x, layer.y, area, fills, marker="o", ec=rims, lw=0.7, zorder=3)
        case Marker():
            draw = axes.axvline if layer.axis == "x" else axes.axhline
            draw(layer.value, zorder=2.5, **line_properties(style.marker_stroke(layer.colour)))
        case Grid():
            _draw_heat_map(axes, layer, frame)


def _draw_heat_map(axes: Axes, grid: Grid, frame: Box) -> None:
    cells = list(style.heat_map_cells(grid))
    shades = [printed(cell.colour, cell.strength) for cell in cells]
    squares = [Box(x - 0.5, y - 0.5, x + 0.5, y + 0.5).corners for x, y, *_ in cells]
    axes.add_collection(PolyCollection(squares, fc=shades, ec="white", lw=1), autolim=False)
    rows, columns = grid.shades.shape
    width, height = (frame.right - frame.left) / columns, (frame.bottom - frame.top) / rows
    for cell, shade in zip(cells, shades, strict=True):
        if cell.text:
            size = min(10, height * 0.75, (width - 3) / TextStyle(1).width(cell.text))
            ink = TextStyle(size, colour=ink_on(shade))
            text = ink.shortened(cell.text, width)
            axes.text(cell.x, cell.y, text, ha="center", va="center", **ink.properties())


def _draw_legend(page: Page, axes: Axes, entries: Sequence[style.LegendEntry]) -> None:
    if not entries:
        return
    names = [_LEGEND.shortened(each.name, page.width - _SWATCH_AND_GAPS) for each in entries]
    widths = [_LEGEND.width(name) + _SWATCH_AND_GAPS for name in names]
    columns = len(names) if sum(widths) <= page.width else max(int(page.width / max(widths)), 1)
    swatches = [
        Line2D([], [], **line_properties(stroke)) if stroke else Patch(fc=printed(colour), lw=0)
        for _, colour, stroke in entries
    ]
    place: dict[str, Any] = {"bbox_to_anchor": (0, page.y + 2), "bbox_transform": page.points}
    place |= {"loc": "upper left", "ncols": columns, "borderpad": 0, "borderaxespad": 0}
    place |= {"handlelength": 1.5, "handletextpad": 0.4, "columnspacing": 1.4, "labelspacing": 0.5}
    legend = axes.legend(swatches, names, prop=_LEGEND.font(), frameon=False, **place)
    for text in legend.get_texts():
        text.set(**_LEGEND.properties())
    page.advance(_LEGEND_ROW * -(-len(names) // columns) + 2)


def _label_size(text: str) -> Pair:
    return min(_POINT_LABEL.width(text), _WIDEST_POINT_LABEL) + 2, _LINE_HEIGHT
