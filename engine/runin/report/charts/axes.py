"""The limits and tick spacing of a chart's axes, in the window and in exported files alike."""

import math
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from runin.report.charts.chart_style import is_heat_map
from runin.report.content import Axis, Bars, Chart, Grid, Layer, Line, Marker, Numbers, Points

Direction = Literal["x", "y"]
Tick = tuple[float, str]

_PADDING = 0.04
_LEAST_TICK_GAP = {"x": 60, "y": 34}
_LABEL_GAP, _LABEL_HEIGHT = 6, 12


class TickSpacing(NamedTuple):
    step: float
    template: str  # Formats a tick's value, which it calls `x`.


def axis_of(chart: Chart, direction: Direction) -> Axis:
    return chart.x if direction == "x" else chart.y


def limits(chart: Chart, direction: Direction) -> tuple[float, float]:
    """Return the limits that the chart gives, or else a little more than its data cover."""
    if given := axis_of(chart, direction).limits:
        return given if given[0] < given[1] else (given[0] - 0.5, given[0] + 0.5)
    extents = [each for layer in chart.layers for each in _extent(layer, direction)]
    values = np.concatenate([[], *extents])
    values = values[np.isfinite(values)]
    if not len(values):
        return 0, 1
    low, high = float(values.min()), float(values.max())
    if is_heat_map(chart):
        return low, high
    padding = (high - low) * _PADDING or 0.5
    return (0 if low == 0 and direction == "y" else low - padding), high + padding


def tick_spacing(chart: Chart, direction: Direction, length: float) -> TickSpacing:
    """Choose a round step for an axis of this length on the page. Counts get no fractions."""
    (low, high), percent = limits(chart, direction), axis_of(chart, direction).percent
    rough = (high - low) / max(length / _LEAST_TICK_GAP[direction], 2)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
    step = max(step, 1) if not percent and _has_only_integers(chart, direction) else step
    digits = max(0, -math.floor(math.log10(step * (100 if percent else 1)) + 1e-9))
    return TickSpacing(step, f"{{x:z.{digits}{'%' if percent else 'f'}}}")


def named_ticks(
    chart: Chart, direction: Direction, length: float, text_width: Callable[[str], float]
) -> list[Tick]:
    """Return the chart's own ticks, or every second or third if their labels would collide."""
    low, high = limits(chart, direction)
    ticks = sorted(tick for tick in axis_of(chart, direction).ticks or () if low <= tick[0] <= high)
    places = np.array([value for value, _ in ticks]) * length / (high - low)
    sizes = [text_width(t) + _LABEL_GAP if direction == "x" else _LABEL_HEIGHT for _, t in ticks]
    # Lines that are labelled at their ends keep the tick that dates those labels.
    keeps_last = direction == "x" and any(
        isinstance(layer, Line) and layer.end_label for layer in chart.layers
    )
    for stride in range(1, len(ticks)):
        every = slice((len(ticks) - 1) % stride * keeps_last, None, stride)
        kept = np.array(sizes[every])
        if np.all(np.diff(places[every]) >= (kept[1:] + kept[:-1]) / 2):
            return ticks[every]
    return ticks[:1]


def _has_only_integers(chart: Chart, direction: Direction) -> bool:
    values = [
        layer.x if direction == "x" else layer.heights if isinstance(layer, Bars) else layer.y
        for layer in chart.layers
        if isinstance(layer, Bars | Line | Points)
    ]
    return all(np.all(np.mod(each, 1) == 0) for each in values)


def _extent(layer: Layer, direction: Direction) -> Iterator[Numbers]:
    across = direction == "x"
    match layer:
        case Bars() if across:
            yield from (np.add(layer.x, side * layer.width / 2) for side in (-1, 1))
        case Bars():
            yield from ([0], layer.heights)
        case Line():
            yield from [layer.x] if across else [layer.y, *(layer.band or ())]
        case Points():
            yield layer.x if across else layer.y
            yield from (layer.x_range if across else layer.y_range) or ()
        case Grid():
            yield -0.5, layer.shades.shape[across] - 0.5
        case Marker() if layer.axis == direction:
            yield [layer.value]
