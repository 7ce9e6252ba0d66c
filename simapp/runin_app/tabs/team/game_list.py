"""A list of matches, in which a click on a result pins it."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from runin.competition.match import OUTCOMES, Outcome
from runin.grammar import dashed, day_and_month
from runin.report.text.numbers import format_chance
from runin_app import theme
from runin_app.tabs.team.game_rows import Game
from runin_app.widgets.painted_list import MATCH_ROW_HEIGHT, PaintedList, side_by_side
from runin_app.widgets.text_painting import CENTRE, LEFT, RIGHT, write, write_name

_RESULTS = ("Home", "Draw", "Away")
_KEYS = {outcome[0]: outcome for outcome in OUTCOMES}
_ROOMY = 520


class _Parts(NamedTuple):
    when: QRect
    home: QRect
    versus: QRect
    away: QRect
    results: tuple[QRect, ...]
    swing: QRect


class GameList(PaintedList):
    lines: Sequence[Game]

    pinned = Signal(object, object)  # A fixture, and its outcome or None.

    def __init__(self) -> None:
        super().__init__("Matches. H, D or A picks a result", MATCH_ROW_HEIGHT)
        self._hover: tuple[int, Outcome | None] = (-1, None)
        self._widest_swing = 1.0
        self._has_dates = self._shows_odds = False
        self.setMouseTracking(True)

    def show_games(self, games: Sequence[Game], *, odds: bool) -> None:
        """Show the matches. With `odds`, the figures are the chances of the results themselves."""
        self._widest_swing = max((game.swing or 0 for game in games), default=0) or 1
        self._has_dates = any(game.match.date or game.match.round for game in games)
        self._shows_odds = odds
        self.show_lines(games, [game.match.fixture for game in games])
        self.heading.update()
        self.viewport().update()

    def result_area(self, number: int, outcome: Outcome) -> QRect:
        return self._parts(self.line_area(number)).results[OUTCOMES.index(outcome)]

    def describe(self, number: int) -> str:
        return self.lines[number].description

    def paint_heading(self, painter: QPainter, area: QRect) -> None:
        parts = self._parts(area)
        for cell, title in zip(parts.results, _RESULTS, strict=True):
            text = title if self._shows_odds else f"If {title.lower()}"
            write(painter, cell, text, CENTRE, "muted", "small")
        write(painter, parts.when, "When" * self._has_dates, LEFT, "muted", "small")
        write(painter, parts.swing, "Swing", RIGHT, "muted", "small")

    def paint_line(self, painter: QPainter, area: QRect, number: int) -> None:
        game, parts = self.lines[number], self._parts(area)
        match, plain = game.match, "muted" if game.is_small else "ink"
        if game.pinned:
            painter.fillRect(area, theme.colour("whatif", 0.09))
        when = day_and_month(match.date) if match.date else match.round and f"R{match.round}"
        write(painter, parts.when, when or "", LEFT, "accent" if game.is_near else "muted", "small")
        if game.is_near and not any(each.is_near for each in self.lines[number + 1 : number + 2]):
            painter.fillRect(area.left(), area.bottom(), area.width(), 1, theme.colour("edge"))
        for cell, name, side, align in (
            (parts.home, match.home, "home", RIGHT),
            (parts.away, match.away, "away", LEFT),
        ):
            cheered = side in game.cheer_for
            kind: theme.Type = "strong" if cheered or side == game.pinned else "body"
            write_name(painter, cell, name, align, "good" if cheered else plain, kind)
        score = dashed(match.score) if match.score else "v"
        write(painter, parts.versus, score, CENTRE, "whatif" if match.score else "muted", "small")
        for column, cell in enumerate(parts.results):
            hovered = self._hover == (number, OUTCOMES[column])
            self._paint_result(painter, cell.adjusted(2, 3, -2, -3), game, column, hovered)
        if game.is_small:
            write(painter, parts.swing, "Not clear", RIGHT, "muted", "small")
        elif game.swing is not None:
            room = parts.swing.width() - 34
            width = room * game.swing / self._widest_swing
            bar = QRectF(parts.swing.left(), area.center().y() - 2, max(width, 1) * (room > 10), 6)
            painter.fillRect(bar, theme.colour("muted", 0.55))
            write(painter, parts.swing, f"{100 * game.swing:.1f}", RIGHT, "muted", "figures")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_plain = not event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier
        if self.current >= 0 and is_plain and (outcome := _KEYS.get(event.text().casefold())):
            self._toggle(self.current, outcome)
        elif self.current >= 0 and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            if pinned := self.lines[self.current].pinned:
                self._toggle(self.current, pinned)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        number, outcome = self._under(event.position().toPoint())
        super().mousePressEvent(event)
        if outcome and event.button() == Qt.MouseButton.LeftButton:
            self._toggle(number, outcome)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignore the second click, since the first may have moved another match under it."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover_over(self._under(event.position().toPoint()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover_over((-1, None))

    def _toggle(self, number: int, outcome: Outcome) -> None:
        game = self.lines[number]
        self.pinned.emit(game.match.fixture, None if outcome == game.pinned else outcome)

    def _under(self, point: QPoint) -> tuple[int, Outcome | None]:
        number = self.indexAt(point).row()
        hit = (o for o in OUTCOMES if number >= 0 and self.result_area(number, o).contains(point))
        return number, next(hit, None)

    def _hover_over(self, hover: tuple[int, Outcome | None]) -> None:
        if hover != self._hover:
            self._hover, shapes = hover, Qt.CursorShape
            self.setCursor(shapes.PointingHandCursor if hover[1] else shapes.ArrowCursor)
            self.viewport().update()

    def _parts(self, area: QRect) -> _Parts:
        result, swing = (62, 80) if area.width() >= _ROOMY else (52, 42)
        when, versus = 44 * self._has_dates, 24
        name = (area.width() - 10 - when - versus - 3 * result - swing) // 2
        widths = when, name, versus, name, result, result, result, swing
        when_cell, home, between, away, *results, last = side_by_side(area, area.left() + 6, widths)
        return _Parts(when_cell, home, between, away, tuple(results), last.adjusted(8, 0, 0, 0))

    def _paint_result(
        self, painter: QPainter, cell: QRect, game: Game, column: int, hovered: bool
    ) -> None:
        outcome, chance = OUTCOMES[column], game.chances[column]
        is_pinned, is_cheered = outcome == game.pinned, outcome in game.cheer_for
        fill = theme.shade("good", 0.2) if is_cheered else theme.colour("wash")
        painter.setPen(theme.colour("whatif") if hovered else Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("whatif") if is_pinned else fill)
        painter.drawRoundedRect(QRectF(cell).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)
        if self._shows_odds and chance is not None and not game.pinned:
            bar = QRectF(cell.left(), cell.top(), cell.width() * chance.value, cell.height())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(outcome, 0.45))
            painter.drawRoundedRect(bar.adjusted(0.5, 0.5, 0, -0.5), 3, 3)
        if is_pinned:
            write(painter, cell, "Picked", CENTRE, "card", "small")
        elif chance is not None:
            text = format_chance(chance, 0 if self._shows_odds else 1)
            write(painter, cell, text, CENTRE, "muted" if game.pinned else "ink", "figures")
        elif game.pinned or game.is_small:
            write(painter, cell, _RESULTS[column], CENTRE, "muted", "small")
