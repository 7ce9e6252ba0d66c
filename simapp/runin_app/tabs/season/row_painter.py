"""Painting the Season table's rows in one pass. A delegate for each cell is ten times slower."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from runin.analysis.chance import CERTAIN, IMPOSSIBLE, Chance
from runin.report.palette import heat
from runin.report.text.numbers import format_chance, signed, with_minus
from runin_app import theme
from runin_app.tabs.season.column_widths import CHANGE, DEDUCTION, GUTTER
from runin_app.tabs.season.season_rows import NEGLIGIBLE, Kind, Row, Sheet
from runin_app.widgets.heat_cells import tint
from runin_app.widgets.text_painting import CENTRE, LEFT, RIGHT, write, write_name

MEAN_WIDTH, END_WIDTH, SHORTEST_BAR, NARROWEST_LABELLED = 42, 24, 50, 17
LEAST_ARROW, BOLD_ARROW = 0.03, 0.1  # Smaller moves are only told on pointing.


class RowPainter:
    """Paints the table's rows. `spans` holds each column's left edge and width."""

    def __init__(self, painter: QPainter, sheet: Sheet, spans: Sequence[tuple[int, int]]) -> None:
        self._painter, self._sheet, self._spans = painter, sheet, list(spans)
        self._first_place = sheet.first_place
        left, width = spans[self._first_place - 1]
        width -= GUTTER * bool(sheet.place_colours)
        self._spans[self._first_place - 1] = left, width
        self._table_width = left + width - spans[0][0]
        totals = [total for row in sheet.rows for total in row.points_range]
        totals += [row.final.points for row in sheet.rows if row.final]
        self._fewest, self._most = min(totals), max(totals)
        # In a big league no place is likely, so the map's colours are scaled to its size.
        self._full_colour = min(8 / len(sheet.rows), 0.8)
        self._colours = {role: theme.colour(role) for role in theme.ROLES}
        self._faint = theme.shade("muted", 0.8)
        self._unlikely = tint("muted", 0.07)[0]
        self._dot_pen = QPen(self._colours["accent"], 8, c=Qt.PenCapStyle.RoundCap)
        self._range_pen = QPen(theme.shade("accent", 0.35), 6, c=Qt.PenCapStyle.RoundCap)
        self._kind = ""

    def paint(self, row: Row, top: int, height: int, backdrop: str | None) -> None:
        painter, colours = self._painter, self._colours
        cells = [QRect(left, top, width, height - 1) for left, width in self._spans]
        left = self._spans[0][0]
        if backdrop:
            painter.fillRect(left, top, self._table_width, height - 1, colours[backdrop])
        painter.fillRect(left, top + height - 1, self._table_width, 1, colours["rule"])
        places = cells[self._first_place :]
        if backdrop and places:
            whole_map = places[0].united(places[-1])
            painter.fillRect(whole_map.adjusted(-GUTTER, 0, -1, 0), colours[backdrop])
        for (kind, number), cell in zip(
            self._sheet.fields[: self._first_place], cells, strict=False
        ):
            match kind:
                case "now":
                    self._place_now(row, cell)
                case "team" | "name":
                    self._name(row, cell, row.standing.deducted if kind == "team" else 0)
                case "group":
                    self._kind = ""  # `write` sets the font.
                    write(painter, cell, row.group, LEFT, "muted", "small")
                case "mean":
                    mean = f"{row.mean_points:.{int(self._most < 20)}f}"
                    self._text(cell.adjusted(-4, 0, -8, 0), RIGHT, mean, "strong", "ink")
                case "projected":
                    self._projection(row, cell)
                case "zone":
                    self._zone(row, number, cell)
                case _:
                    self._record(row, kind, cell)
        if places:
            self._places(row, places)

    def _place_now(self, row: Row, cell: QRect) -> None:
        if row.standing.played:
            if (colour := self._sheet.place_colours[row.place_now - 1]) != "muted":
                stripe = QRect(cell.left(), cell.top() + 2, 3, cell.height() - 4)
                self._painter.fillRect(stripe, theme.colour(colour))
            self._text(cell.adjusted(0, 0, -8, 0), RIGHT, str(row.place_now), "figures", "muted")

    def _name(self, row: Row, cell: QRect, deducted: int) -> None:
        room = cell.adjusted(4, 0, -4 - DEDUCTION * bool(deducted), 0)
        self._use("medium")
        width = write_name(self._painter, room, row.team, kind="medium")
        if deducted:
            after = cell.adjusted(width + 9, 1, 0, 0)
            unit = "pt" if abs(deducted) == 1 else "pts"
            self._text(after, LEFT, f"{signed(-deducted)} {unit}", "small", "bad")

    def _record(self, row: Row, kind: Kind, cell: QRect) -> None:
        now, before = row.standing, (row.baseline or row).standing
        if kind == "played":
            text, tone, is_changed = str(now.played), "muted", now.played != before.played
        elif kind == "difference":
            text, tone = signed(now.goal_difference) + "?" * bool(now.open_margins), "muted"
            is_changed = now.goal_difference != before.goal_difference
        else:
            text, tone = with_minus(now.points), "ink"
            is_changed = now.points != before.points
        tone = "whatif" if is_changed else tone
        self._text(cell.adjusted(-4, 0, -8, 0), RIGHT, text, "figures", tone)
        if kind == "points" and (letter := self._sheet.footnote(row)):
            self._text(cell.adjusted(cell.width() - 7, -7, 4, 0), LEFT, letter, "small", "muted")

    def _projection(self, row: Row, cell: QRect) -> None:
        low, high = row.points_range
        mean = QRect(cell.left(), cell.top(), MEAN_WIDTH, cell.height())
        self._text(mean.adjusted(0, 0, -4, 0), RIGHT, f"{row.mean_points:.0f}", "strong", "ink")
        rest = cell.adjusted(MEAN_WIDTH, 0, -6, 0)
        if row.baseline:
            self._change(rest, row.mean_points - row.baseline.mean_points, 1)
            rest.adjust(CHANGE, 0, 0, 0)
        length = rest.width() - 2 * END_WIDTH
        if length < SHORTEST_BAR:
            if low < high:
                self._text(rest.adjusted(4, 0, 6, 0), LEFT, f"{low}–{high}", "small", "muted")
            return

        def x_of(points: float) -> float:
            share = (points - self._fewest) / (self._most - self._fewest or 1)
            return rest.left() + END_WIDTH + length * share

        painter, middle = self._painter, cell.top() + cell.height() / 2
        ends = [x_of(low), x_of(high)]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self._range_pen)
        painter.drawLine(QPointF(ends[0], middle), QPointF(ends[1], middle))
        painter.setPen(self._dot_pen)
        painter.drawPoint(QPointF(x_of(row.mean_points), middle))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if row.final:
            ends.append(x_of(row.final.points))
            painter.fillRect(QRectF(ends[2] - 1, middle - 6, 2, 12), self._colours["ink"])
        if low < high:
            before = QRect(round(min(ends)) - 36, cell.top(), 30, cell.height())
            self._text(before, RIGHT, str(low), "small", "muted")
            after = QRect(round(max(ends)) + 6, cell.top(), 30, cell.height())
            self._text(after, LEFT, str(high), "small", "muted")

    def _zone(self, row: Row, number: int, cell: QRect) -> None:
        chance = row.zones[number]
        if row.baseline:
            cell = cell.adjusted(0, 0, -CHANGE, 0)
            beside = QRect(cell.right() + 3, cell.top(), CHANGE, cell.height())
            self._change(beside, 100 * (chance.value - row.baseline.zones[number].value), 1)
        cell = cell.adjusted(1, 0, -1, 0)
        ink = self._colours["muted"]
        if chance.value >= NEGLIGIBLE:
            fill, ink = tint(self._sheet.zones[number].colour, heat(chance.value))
            self._painter.fillRect(cell, fill)
        text = "—" if chance == IMPOSSIBLE else format_chance(chance)
        is_faint = chance.value < NEGLIGIBLE
        self._use("small" if is_faint or cell.width() < 56 else "figures")
        self._painter.setPen(self._faint if is_faint else ink)
        self._painter.drawText(cell.adjusted(0, 0, -5, 0), RIGHT, text)
        if row.own_hands[number] or chance == CERTAIN:
            self._painter.drawText(cell.adjusted(2, 0, 0, 0), LEFT, "✓" if chance.proved else "•")
        if (move := row.moves[number]) and abs(move.difference) >= LEAST_ARROW:
            text_left = cell.right() - 4 - self._painter.fontMetrics().horizontalAdvance(text)
            self._arrow(
                QPointF(text_left - 5, cell.top() + cell.height() / 2), move.difference, ink
            )

    def _arrow(self, centre: QPointF, difference: float, ink: QColor) -> None:
        """Draw a small triangle in the figure's own colour, and fainter for a lesser move."""
        painter, tip = self._painter, QPointF(0, -2.5 if difference > 0 else 2.5)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(0.9 if abs(difference) >= BOLD_ARROW else 0.45)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ink)
        corners = [centre - tip + QPointF(across, 0) for across in (-3, 3)]
        painter.drawPolygon([centre + tip, *corners])
        painter.restore()

    def _places(self, row: Row, cells: Sequence[QRect]) -> None:
        painter = self._painter
        self._use("small")
        is_labelled = cells[0].width() >= NARROWEST_LABELLED
        # A group may have fewer places than the largest.
        for chance, cell, name in zip(row.places, cells, self._sheet.place_colours, strict=False):
            cell.adjust(0, 0, -1, 0)
            if chance.value >= NEGLIGIBLE:
                fill, ink = tint(name, 0.08 + 0.92 * heat(chance.value / self._full_colour))
                painter.fillRect(cell, fill)
                if is_labelled and chance.value >= 0.005:
                    painter.setPen(ink)
                    painter.drawText(cell.adjusted(-4, 0, 4, 0), CENTRE, _whole(chance))
            elif chance.proved:
                painter.fillRect(QRect(cell.center(), QSize(2, 1)), self._colours["edge"])
            else:
                painter.fillRect(cell, self._unlikely)
        if row.final:
            painter.setPen(QPen(self._colours["ink"], 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(cells[row.final.place - 1].adjusted(1, 1, -1, -1))

    def _change(self, cell: QRect, change: float, digits: int) -> None:
        if abs(change) >= 0.25:
            self._text(
                cell, LEFT, signed(change, digits if abs(change) < 9.95 else 0), "small", "whatif"
            )

    def _text(self, cell: QRect, flags: int, text: str, kind: theme.Type, role: str) -> None:
        self._use(kind)
        self._painter.setPen(self._colours[role])
        self._painter.drawText(cell, flags, text)

    def _use(self, kind: theme.Type) -> None:
        if kind != self._kind:
            self._kind = kind
            self._painter.setFont(theme.font(kind))


def _whole(chance: Chance) -> str:
    if chance.proved:
        return "✓"
    return ">99" if chance.value > 0.99 else f"{max(100 * chance.value, 1):.0f}"
