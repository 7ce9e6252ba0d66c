"""The table as it stands, with each team's chance in the race that it is in."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QPainter, QResizeEvent

from runin.report.palette import heat
from runin.report.race_rows import SETTLED, RaceRow
from runin.report.text.numbers import format_chance, signed, with_minus
from runin_app import theme
from runin_app.widgets.painted_list import PaintedList, side_by_side
from runin_app.widgets.table_view import Index
from runin_app.widgets.text_painting import LEFT, RIGHT, write, write_name

_LOWEST_LINE, _TALLEST_LINE = 18, 52
_PLACE, _ARROW, _PLAYED, _GOALS, _POINTS, _RACE, _CHANCE, _CHANGE = 20, 16, 24, 32, 30, 102, 42, 28
_ROOMY, _TALLEST_SHADE = 400, 26


class RaceTable(PaintedList):
    lines: Sequence[RaceRow | str]  # A string names the group that follows.

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__("The table as it stands", _TALLEST_LINE)
        self._has_table = True

    def show_rows(self, rows: Sequence[RaceRow], team: str | None) -> None:
        lines: list[RaceRow | str] = []
        for before, row in zip([None, *rows], rows, strict=False):
            starts_group = row.group and (before is None or before.group != row.group)
            lines += [row.group, row] if starts_group else [row]
        self._has_table = any(row.standing for row in rows)
        self.show_lines(lines, [(line,) if isinstance(line, str) else line.team for line in lines])
        self.fit_lines(_LOWEST_LINE, _TALLEST_LINE)
        if (number := self.number_of(team)) != self.current:
            self.blockSignals(True)
            self.go_to(number)
            self.blockSignals(False)
            self.scrollTo(self.currentIndex(), self.ScrollHint.PositionAtCenter)

    def describe(self, number: int) -> str:
        row = self.lines[number]
        if isinstance(row, str):
            return row
        was = f", from {format_chance(row.was)} without what-ifs" if _change(row) else ""
        return f"{row.team}\n{row.race}: {format_chance(row.chance)}{was}"

    def paint_heading(self, painter: QPainter, area: QRect) -> None:
        if not self.lines:
            return
        write(
            painter,
            area,
            "As it stands" if self._has_table else "Still in it",
            LEFT,
            "ink",
            "heading",
        )
        _, *figures, race, chance, _ = self._cells(QRect(0, area.bottom() - 16, area.width(), 14))
        for cell, title in zip(
            (*figures, race | chance), ("P", "GD", "Pts", "Chance"), strict=True
        ):
            write(painter, cell, title, RIGHT, "muted", "small")

    def paint_line(self, painter: QPainter, area: QRect, number: int) -> None:
        row = self.lines[number]
        if isinstance(row, str):
            painter.fillRect(area, theme.colour("wash"))
            write(painter, area.adjusted(4, 0, 0, 0), row, LEFT, "ink", "strong")
            return
        name, played, goals, points, race, chance, change = self._cells(area)
        rule = theme.colour("muted" if row.ends_zone else "rule", 0.6)
        painter.fillRect(area.left(), area.bottom(), area.width(), 1, rule)
        if standing := row.standing:
            place = QRect(area.left(), area.top(), _PLACE - 3, area.height())
            write(painter, place, str(standing.place), RIGHT, "muted", "small")
            arrow, tone = ("▲", "good") if row.rise > 0 else ("▼", "bad")
            write(painter, place.translated(_PLACE, 0), arrow * bool(row.rise), LEFT, tone, "tiny")
            write(painter, played, str(standing.played), RIGHT, "muted", "figures")
            difference = signed(standing.goal_difference) + "?" * bool(standing.open_margins)
            write(painter, goals, difference, RIGHT, "muted", "figures")
            write(painter, points, with_minus(standing.points), RIGHT, "ink", "strong")
        write_name(painter, name, row.team, LEFT, "whatif" if row.is_playing else "ink")
        if max(row.chance.value, row.was.value) >= SETTLED or not self._has_table:
            shade = theme.colour(row.colour, 0.45 * heat(row.chance.value))
            inset = max((area.height() - _TALLEST_SHADE) // 2, 1)
            painter.fillRect((race | chance).adjusted(6, inset, 3, -inset - 1), shade)
            label = row.race.replace(" or better", "+").replace(" or worse", "+")
            write_name(painter, race.adjusted(10, 0, 6, 0), label, LEFT, "ink", "tiny")
            write(painter, chance, format_chance(row.chance, 0), RIGHT, "ink", "figures")
            write(painter, change, _change(row), RIGHT, "whatif", "small")

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and isinstance(row := self.lines[current.row()], RaceRow):
            self.chosen.emit(row.team)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_lines(_LOWEST_LINE, _TALLEST_LINE)

    def _cells(self, area: QRect) -> list[QRect]:
        """Lay out the name, played, goal difference, points, race, chance and change."""
        is_roomy = area.width() >= _ROOMY
        record = [_PLAYED * is_roomy, _GOALS * is_roomy, _POINTS]
        race = _RACE if is_roomy else _RACE - 24
        widths = [*(each * self._has_table for each in record), race, _CHANCE, _CHANGE]
        left = area.left() + ((_PLACE + _ARROW) if self._has_table else 4)
        return side_by_side(area, left, [area.right() - left - sum(widths), *widths])


def _change(row: RaceRow) -> str:
    return signed(100 * (row.chance.value - row.was.value), zero="")
