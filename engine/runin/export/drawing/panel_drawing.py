"""Drawing the panels of a card."""

from math import ceil

from runin.export.drawing.card_page import LEADING, SMALLEST_TEXT, CardPage, fitted
from runin.export.drawing.listing_drawing import draw_listing, draw_name
from runin.report.cards.card_content import Bracket, ColumnChart, KeyFigures, Listing, Panel
from runin.report.charts import axes
from runin.report.charts.chart_style import end_labelled
from runin.report.charts.label_placement import Box, Pair, spread
from runin.report.content import Chart

_LABEL = SMALLEST_TEXT + 1
_LABEL_ROW = 13


def draw_panel(page: CardPage, panel: Panel, box: Box) -> None:
    match panel:
        case Listing():
            draw_listing(page, panel, box)
        case KeyFigures():
            _draw_key_figures(page, panel, box)
        case ColumnChart():
            _draw_column_chart(page, panel, box)
        case Bracket():
            _draw_bracket(page, panel, box)
        case Chart():
            _draw_lines(page, panel, box)


def _draw_key_figures(page: CardPage, panel: KeyFigures, box: Box) -> None:
    """Set the figures in a row or, in a narrow box, one above another."""
    count, width, height = len(panel.figures), box.right - box.left, box.bottom - box.top
    is_stacked = width < 2 * height
    width, height = (width, height / count) if is_stacked else (width / count, height)
    room = width - 8 * (not is_stacked)
    size = min(0.56 * height, 32)
    size = min(
        fitted(each.text, page.style(size, bold=True), room, 0)[0].size for each in panel.figures
    )
    for number, (text, label, colour) in enumerate(panel.figures):
        left = box.left + number * width * (not is_stacked)
        top = box.top + number * height * is_stacked
        middle = top + LEADING * size
        page.write_in(Box(left, top, left + room, middle), text, page.style(size, colour, True))
        style, lines = fitted(
            label, page.style(10.5 - is_stacked, "muted"), room, top + height - middle
        )
        page.write_in(
            Box(left, middle, left + room, middle + len(lines) * style.size * LEADING), label, style
        )


def _draw_column_chart(page: CardPage, panel: ColumnChart, box: Box) -> None:
    step, small = (box.right - box.left) / len(panel.bars), page.style(_LABEL, "muted")
    if panel.title:
        page.write_in(box._replace(bottom=box.top + _LABEL_ROW - 2), panel.title, small)
    figure = page.style(min(step / 3.2, (box.bottom - box.top) / 9), bold=True)
    label = page.style(min(step / 5.5, 17), bold=True) if panel.notes else small
    labels = [fitted(each, label, step - 6, 40) for each in panel.labels if panel.notes]
    label = min((style for style, _ in labels), default=label)
    rows = max((len(lines) for _, lines in labels), default=1)
    notes = box.bottom - 26 * any(panel.notes)
    base = notes - (rows * LEADING * label.size + 6 if panel.notes else _LABEL_ROW)
    room = base - box.top - (_LABEL_ROW + 2) * bool(panel.title) - 1.3 * figure.size
    is_crowded = any(figure.width(bar.text) > step - 3 for bar in panel.bars)
    for number, bar in enumerate(panel.bars):
        left, x = box.left + number * step, box.left + (number + 0.5) * step
        top = base - bar.length * room
        page.fill(Box(left + 0.08 * step, top, left + 0.92 * step, base), bar.colour)
        text = bar.text.removesuffix("%" * is_crowded)
        if figure.width(text) < step - 1:
            page.write((x, top - 0.7 * figure.size), text, figure, "center")
        if panel.notes:
            under = Box(left + 3, base + 5, left + step - 3, notes - 1)
            page.write_in(under, panel.labels[number], label, "center")
            under = Box(max(left + 3, x - 42), notes, min(left + step - 3, x + 42), box.bottom)
            page.write_in(under, panel.notes[number], page.style(11, "muted"), "center")
        elif number % ceil((max(map(label.width, panel.labels)) + 3) / step) == 0:
            page.write((x, base + 8), panel.labels[number], label, "center")
    page.trace([(box.left, base), (box.right, base)], "edge")


def _draw_bracket(page: CardPage, bracket: Bracket, box: Box) -> None:
    gap = 7 if len(bracket.rounds) > 4 else 40 / len(bracket.rounds)
    width, top = (box.right - box.left + gap) / len(bracket.rounds) - gap, box.top + _LABEL_ROW
    first_pitch = (box.bottom - top) / len(bracket.rounds[0][1])
    exits: dict[str, Pair] = {}
    for column, (title, ties) in enumerate(bracket.rounds):
        left, pitch = box.left + column * (width + gap), (box.bottom - top) / len(ties)
        right, row = left + width, min(0.4 * pitch + 1, 6 + width / 7, 0.5 * first_pitch, 24)
        if len(bracket.rounds) < 3:
            row = min(row, 0.36 * first_pitch)
        size = min(0.66 * row, width / 9, 15)
        page.write_in(Box(left, box.top, right, top - 3), title, page.style(_LABEL, "muted"))
        for number, tie in enumerate(ties):
            y = top + (number + 0.5) * pitch
            exits[tie.name] = right, y
            page.fill(Box(left, y - row, right, y + row), "wash")
            for x, height in (exits[name] for name in tie.feeders if name in exits):
                bend = left - gap / 2
                page.trace([(x, height), (bend, height), (bend, y), (left, y)], "edge", 0.7)
            for side, start in zip(tie.sides, (y - row, y), strict=True):
                style = page.style(size, "muted" if side.is_faint else "ink", side.name.bold)
                cell = Box(left, start, right - 0.25 * size, start + row)
                page.write_in(cell, side.figure, style, "right")
                cell = cell._replace(right=cell.right - style.width(side.figure) - 2)
                draw_name(page, side.name, cell, style)
    text, label, colour = bracket.winner
    start, end = y + row + 5, min(y + row + 70, box.bottom)
    page.write_in(Box(left, start, right, start + 10), label, page.style(_LABEL, "muted"))
    style, lines = fitted(
        text,
        page.style(min(width / 5.5, 24, 0.8 * (end - start - 11)), colour, True),
        width,
        end - start - 11,
    )
    page.write_in(
        Box(left, start + 11, right, start + 11 + len(lines) * style.size * LEADING), text, style
    )


def _draw_lines(page: CardPage, chart: Chart, box: Box) -> None:
    """Draw chances over time, each line ending in its name and its value."""
    lines, muted = end_labelled(chart.layers), page.style(_LABEL, "muted")
    size = min(6 + (box.bottom - box.top) / 30, 12)
    room = min(max(page.style(size, bold=True).width(line.end_label) for line in lines) + 0.1, 112)
    frame = Box(box.left + 25, box.top + 6, box.right - room - 11, box.bottom - _LABEL_ROW - 1)
    (first, last), (_, highest) = axes.limits(chart, "x"), axes.limits(chart, "y")

    def at(x: float, y: float) -> Pair:
        across = (x - first) / (last - first) * (frame.right - frame.left)
        return frame.left + across, frame.bottom - y / highest * (frame.bottom - frame.top)

    for value, text in chart.y.ticks or ():
        page.trace([at(first, value), at(last, value)], "rule" if value else "edge", 0.5)
        page.write((frame.left - 3, at(first, value)[1]), text, muted, "right")
    length = frame.right - frame.left
    for value, text in axes.named_ticks(chart, "x", length, lambda each: muted.width(each) + 10):
        x = at(value, 0)[0]
        page.trace([(x, frame.bottom), (x, frame.bottom + 3)], "edge")
        page.write((x, frame.bottom + 10), text, muted, "center")
    ends = [at(line.x[-1], line.y[-1]) for line in lines]
    is_wrapped = any(page.style(size, bold=True).width(line.end_label) > room for line in lines)
    pitch = min((1 + is_wrapped) * size * LEADING + 1, (frame.bottom - frame.top) / len(lines))
    heights = spread(
        [max(y, box.top + pitch / 2) for _, y in ends], pitch, frame.bottom + 4 - pitch / 2
    )
    for line, end, y in zip(lines, ends, heights, strict=True):
        page.trace(list(map(at, line.x, line.y)), line.colour, 2, line.dashes)
        page.trace([end, (frame.right + 8, y)], "edge")
        page.dot(end, line.colour, 5.5)
        label = Box(box.right - room, y - pitch / 2, box.right, y + pitch / 2)
        page.write_in(label, line.end_label, page.style(size, line.colour, True))
