"""Paints a bracket: its headings, the lines between its ties, and each card."""

from collections.abc import Iterator

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPen

from runin.report.palette import BLUE, GOLD, heat
from runin.report.text.numbers import format_chance
from runin_app import theme
from runin_app.tabs.season.bracket.card_layout import CAPTION, HEADING, Box, Layout
from runin_app.tabs.season.bracket.tie_cards import Card, Entry, Side
from runin_app.widgets.heat_cells import tint
from runin_app.widgets.text_painting import CENTRE, LEFT, RIGHT, write, write_name

COLOURS = {"gets_here": BLUE, "wins_tie": "good", "wins_final": GOLD}
FIGURE, INSET = 36, 7


def lines_of(box: Box, layout: Layout) -> Iterator[tuple[Side, int, QRect]]:
    """Yield each line's side, its place in the side's list, and its area."""
    top = box.area.top()
    for side in box.card.sides:
        for rank in range(min(len(side.entries) or 1, box.lines)):
            height = layout.minor if rank else layout.lead
            yield side, rank, QRect(box.area.left(), top, box.area.width(), height)
            top += height


def paint_bracket(
    painter: QPainter, layout: Layout, visible: QRect, selected: str | None, hovered: str | None
) -> None:
    for earlier, later in sorted(layout.links, key=lambda link: link[0].card.winner == selected):
        is_followed = selected is not None and earlier.card.winner == selected
        painter.setPen(QPen(theme.colour("accent" if is_followed else "edge"), 1 + is_followed))
        _paint_link(painter, earlier.area, later.area)
    headed = {(area.left(), title) for area, title in layout.headings}
    for box in (*layout.boxes.values(), layout.trophy):
        if box.area.adjusted(0, -CAPTION, 0, 0).intersects(visible):
            is_headed = box is layout.trophy or (box.area.left(), box.card.round) in headed
            _paint_caption(painter, box, is_headed)
            _paint_card(painter, box, layout, selected, hovered)
    scrolled = painter.transform().dy()
    painter.fillRect(
        visible.left(), -round(scrolled), visible.width(), HEADING - 2, theme.colour("paper")
    )
    for area, title in layout.headings:
        # Those at the top stay in sight.
        area = area if area.top() else area.translated(0, -round(scrolled))
        is_trophy = title == layout.trophy.card.name
        write(painter, area.adjusted(0, 0, 0, -4), title, CENTRE, "ink", "caps")
        rule = QRect(area.left(), area.bottom() - 3, area.width(), 2 if is_trophy else 1)
        painter.fillRect(rule, theme.colour(GOLD if is_trophy else "ink"))


def _paint_link(painter: QPainter, start: QRect, end: QRect) -> None:
    """Join two cards' middles, turning just before the later. The cards cover the line's ends."""
    first, last = start.center(), end.center()
    gap = min(abs(last.x() - first.x()) - end.width(), 56) // 2
    turn = end.left() - gap if first.x() < last.x() else end.right() + gap
    if first.x() == last.x():
        painter.drawLine(QPoint(first.x(), start.top() - CAPTION), last)
    else:
        painter.drawPolyline([first, QPoint(turn, first.y()), QPoint(turn, last.y()), last])


def _paint_caption(painter: QPainter, box: Box, is_headed: bool) -> None:
    card = box.card
    area = QRect(box.area.left() + 2, box.area.top() - CAPTION, box.area.width() - 4, CAPTION - 1)
    note = "Your pick" if card.is_pinned else card.note
    if card.measure == "gets_here" and len(card.sides) == 1:
        hidden = len(card.sides[0].entries) - box.lines
        note = f"{hidden} more" if hidden > 0 else note
    write(painter, area, note, RIGHT, "whatif" if card.is_pinned else "muted", "tiny")
    area.adjust(0, 0, -_width(note, "tiny") - 4, 0)
    if is_headed:
        write(painter, area, card.caption, LEFT, "muted", "tiny")
    elif len(card.round) <= len("Grand Final"):
        write(painter, area, card.round, LEFT, "ink", "caps")
    else:
        write(
            painter, area, card.round.removeprefix("Match for ").capitalize(), LEFT, "ink", "tiny"
        )


def _paint_card(
    painter: QPainter, box: Box, layout: Layout, selected: str | None, hovered: str | None
) -> None:
    card, area = box.card, box.area
    painter.fillRect(area.adjusted(1, 1, -1, -1), theme.colour("card"))
    entries = [side.entries[0] for side in card.sides if side.entries]
    goals = [
        max(_width(text, "strong") for text in leg) + 8
        for leg in zip(*(e.goals for e in entries), strict=True)
    ]
    divider = theme.colour("edge" if area.height() > 2 * layout.lead else "rule")
    for side, rank, line in lines_of(box, layout):
        if not side.entries:
            write(painter, line.adjusted(INSET, 0, -INSET, 0), side.words, LEFT, "muted", "small")
        else:
            entry = side.entries[rank]
            if entry.team in (selected, hovered):
                backdrop = "selection" if entry.team == selected else "wash"
                painter.fillRect(line.adjusted(1, 0, -1, 0), theme.colour(backdrop))
            _paint_entry(painter, card, entry, line, goals, is_lead=not rank)
        if not rank and line.top() > area.top():
            painter.fillRect(line.left(), line.top(), line.width(), 1, divider)
    outline = "whatif" if card.is_pinned else GOLD if box is layout.trophy else "edge"
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(theme.colour(outline, 0.7 if outline == "edge" else 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(QRectF(area).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)


def _paint_entry(
    painter: QPainter, card: Card, entry: Entry, line: QRect, goals: list[int], *, is_lead: bool
) -> None:
    is_champion = card.measure == "wins_final" and entry.is_sure
    if is_champion:
        painter.fillRect(line.adjusted(1, 1, -1, -1), tint(GOLD, 0.55)[0])
    is_supposed = entry.is_pinned or (entry.has_won and card.is_pinned)
    if is_supposed or entry.has_won:
        stripe = QRect(line.left() + 1, line.top() + 1, 3, line.height() - 1)
        painter.fillRect(stripe, theme.colour("whatif" if is_supposed else "good"))
    is_minor = not is_lead and len(card.sides) > 1
    tone = "whatif" if is_supposed else "muted" if entry.has_won is False or is_minor else "ink"
    kind: theme.Type = "body" if line.height() > 20 else "figures" if is_lead else "small"
    if is_minor:
        kind = "figures" if line.height() > 20 else "small"
    elif entry.has_won or is_champion:
        kind = "strong"
    room = line.adjusted(INSET, 0, -1, 0)
    if entry.chance is not None:
        cell = QRect(room.right() - FIGURE + 1, line.top() + 1, FIGURE, line.height() - 1)
        fill, ink = tint(COLOURS[card.measure], 0.85 * heat(entry.chance.value))
        painter.fillRect(cell, fill)
        write(
            painter,
            cell.adjusted(-4, -1, -4, 0),
            format_chance(entry.chance, 0),
            RIGHT,
            ink,
            "small",
        )
        room.adjust(0, 0, -FIGURE, 0)
    elif len(card.sides) == 1 and not is_champion:
        write(painter, room.adjusted(0, 0, -INSET, 0), "✓", RIGHT, "muted", "small")
        room.adjust(0, 0, -2 * INSET, 0)
    for text, width in reversed(list(zip(entry.goals, goals, strict=True))):
        cell = QRect(room.right() - width + 2, line.top(), width, line.height())
        write(painter, cell, text, LEFT, "whatif" if card.is_pinned else tone, kind)
        room.adjust(0, 0, -width, 0)
    write_name(
        painter, room.adjusted(0, 0, -2, 0), entry.team, CENTRE if is_champion else LEFT, tone, kind
    )


def _width(text: str, kind: theme.Type) -> int:
    return QFontMetrics(theme.font(kind)).horizontalAdvance(text)
