"""Placing the labels of a chart's markers, points and lines, on the screen and in files alike.

Positions are on the page or the screen, where y grows downwards.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise, zip_longest
from typing import NamedTuple

import numpy as np

from runin.report.charts.chart_style import (
    LEADER_LINE,
    POINT_DIAMETER,
    Stroke,
    end_labelled,
    line_stroke,
)
from runin.report.content import Colour, Layer, Line, Marker, Points
from runin.report.palette import ROLES

Pair = tuple[float, float]
Segment = tuple[Pair, Pair]

# Where a label may sit around its point, best first.
_SIDES = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 1), (-1, -1), (-1, 1))
_DISTANCES = (6, 12, 20, 30, 44)
_LINE_SAMPLE_GAP, _LINE_WIDTH = 6, 3
_END_LEADER, _SWATCH = 8, 20


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def centre(self) -> Pair:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def corners(self) -> list[Pair]:
        left, top, right, bottom = self
        return [(left, top), (right, top), (right, bottom), (left, bottom)]

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def nearest(self, x: float, y: float) -> Pair:
        """Return the point of the box that is nearest to (x, y)."""
        return min(max(x, self.left), self.right), min(max(y, self.top), self.bottom)

    def contains(self, x: float, y: float) -> bool:
        return math.dist(self.nearest(x, y), (x, y)) < 1e-6


class Label(NamedTuple):
    text: str
    box: Box
    colour: Colour = "ink"
    leader: tuple[Pair, Pair] | None = None  # A line to its point, if that is some way off.
    swatch: Sequence[Stroke] = ()  # A line's, which identify it where several end together.

    @property
    def lines(self) -> Iterator[tuple[Pair, Pair, Stroke]]:
        if self.leader:
            yield *self.leader, LEADER_LINE
            for stroke in self.swatch:
                yield self.leader[1], (self.box.left - 1, self.leader[1][1]), stroke


def place_labels(
    layers: Sequence[Layer],
    frame: Box,
    to_page: Callable[[float, float], Pair],
    text_size: Callable[[str], Pair],
) -> list[Label]:
    """Place each label clear of points, lines and other labels, leaving out any with no room.

    `frame` is the plotting area, and `to_page` maps data to positions.
    """
    points = [
        (to_page(x, y), text)
        for layer in layers
        if isinstance(layer, Points)
        for x, y, text in zip_longest(layer.x, layer.y, layer.labels)
        if frame.contains(*to_page(x, y))
    ]
    markers = [layer for layer in layers if isinstance(layer, Marker) and layer.label]
    labels = list(_end_labels(end_labelled(layers), frame, to_page, text_size))
    if not markers and not any(text for _, text in points):
        return labels
    lines = [layer for layer in layers if isinstance(layer, Line)]
    segments = [each for line in lines for each in pairwise(map(to_page, line.x, line.y))]
    taken = [_box_around(*at, POINT_DIAMETER, POINT_DIAMETER) for at, _ in points]
    taken += [label.box for label in labels]

    def clashes(box: Box) -> int:
        return sum(map(box.overlaps, taken)) + _crossings(segments, box)

    for marker in markers:
        at, size = to_page(marker.value, marker.value), text_size(marker.label)
        if boxes := _marker_label_boxes(marker, at, size, frame):
            taken.append(min(boxes, key=clashes))
            colour = marker.colour if marker.colour in ROLES else "ink"
            labels.append(Label(marker.label, taken[-1], colour))
    line_height = text_size("")[1]  # A label may overhang the plotting area a little.
    room = frame._replace(top=frame.top - line_height / 2, right=frame.right + line_height)
    return [*labels, *_point_labels(points, room, taken, segments, text_size)]


def end_label_room(layers: Sequence[Layer], text_size: Callable[[str], Pair]) -> float:
    """Return the width that the lines' end labels need, to the right of the plotting area."""
    widths = (text_size(line.end_label)[0] for line in end_labelled(layers))
    return max((_END_LEADER + _SWATCH + width for width in widths), default=0)


def spread(heights: Sequence[float], gap: float, lowest: float) -> list[float]:
    """Move heights as little as keeps them in order, `gap` apart and none past `lowest`."""
    placed = np.array(heights, float)
    order, steps = placed.argsort(kind="stable"), gap * np.arange(len(placed))
    pushed_down = np.maximum.accumulate(placed[order] - steps)
    placed[order] = np.minimum(pushed_down, lowest - steps.max(initial=0)) + steps
    return list(placed)


def _end_labels(
    lines: Sequence[Line],
    frame: Box,
    to_page: Callable[[float, float], Pair],
    text_size: Callable[[str], Pair],
) -> Iterator[Label]:
    """Label the lines, the last drawn first. Lines of one name are one line's edge and core."""
    named = [list(same) for _, same in groupby(lines, lambda line: (line.name, line.end_label))]
    named.reverse()
    ends = [to_page(line.x[-1], line.y[-1]) for line, *_ in named]
    heights = spread([y for _, y in ends], text_size("")[1], frame.bottom)
    for same, end, y in zip(named, ends, heights, strict=True):
        text = same[0].end_label
        left, (width, height) = end[0] + _END_LEADER, text_size(text)
        box = _box_around(left + _SWATCH + width / 2, y, width, height)
        yield Label(text, box, leader=(end, (left, y)), swatch=list(map(line_stroke, same)))


def _marker_label_boxes(marker: Marker, at: Pair, size: Pair, frame: Box) -> list[Box]:
    """List the places for a marker's label, best first. A marker off the chart has none."""
    (x, y), (width, height) = at, size
    if marker.axis == "x":
        at = x, frame.top
        x += (width / 2 + 2) * (1 if x + width + 2 < frame.right else -1)
        ys = frame.top + height / 2, frame.bottom - height / 2 - 2, frame.top + 1.5 * height + 1
        centres = [(x, each) for each in ys]
    else:
        at = frame.left, y
        ys = max(y - height / 2 - 1, frame.top), y + height / 2 + 1, y + 1.5 * height + 2
        centres = [(frame.right - width / 2, each) for each in ys]
    return [_box_around(*centre, *size) for centre in centres if frame.contains(*at)]


def _point_labels(
    points: Sequence[tuple[Pair, str]],
    frame: Box,
    taken: list[Box],
    segments: Sequence[Segment],
    text_size: Callable[[str], Pair],
) -> Iterator[Label]:
    """Try the nearest places first, and start with the points that have most neighbours."""

    def neighbours(x: float, y: float) -> int:
        return sum(abs(x - a) < 70 and abs(y - b) < 16 for (a, b), _ in points)

    waiting = sorted((each for each in points if each[1]), key=lambda each: -neighbours(*each[0]))
    for distance in _DISTANCES:
        for (x, y), text in waiting.copy():
            width, height = text_size(text)
            for across, down in _SIDES:
                gap = distance * (0.7 if across and down else 1)
                centre = x + across * (gap + width / 2), y + down * (gap + height / 2)
                box = _box_around(*centre, width, height)
                is_inside = frame.contains(*box[:2]) and frame.contains(*box[2:])
                if (
                    is_inside
                    and not any(map(box.overlaps, taken))
                    and not _crossings(segments, box)
                ):
                    taken.append(box)
                    waiting.remove(((x, y), text))
                    edge = box.nearest(x, y)
                    start = _between((x, y), edge, POINT_DIAMETER / 2 / distance)
                    yield Label(
                        text, box, leader=(start, edge) if distance > _DISTANCES[0] else None
                    )
                    break


def _crossings(segments: Sequence[Segment], box: Box) -> int:
    """Count the short stretches of line that a box would cover."""
    count, left, right = 0, box.left - _LINE_WIDTH, box.right + _LINE_WIDTH
    for start, end in segments:
        is_near = (start[0] > left or end[0] > left) and (start[0] < right or end[0] < right)
        if is_near and math.isfinite(length := math.dist(start, end)):
            steps = int(length / _LINE_SAMPLE_GAP) + 1
            samples = (_between(start, end, step / steps) for step in range(steps + 1))
            count += sum(box.overlaps(_box_around(*at, _LINE_WIDTH, _LINE_WIDTH)) for at in samples)
    return count


def _between(start: Pair, end: Pair, share: float) -> Pair:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _box_around(x: float, y: float, width: float, height: float) -> Box:
    return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
