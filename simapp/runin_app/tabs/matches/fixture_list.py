"""The fixture list, which turns clicks and keys into requests to pin a result."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from runin.competition.match import OUTCOMES, Fixture, Match
from runin.grammar import dashed
from runin_app.tabs.matches import fixture_painting
from runin_app.tabs.matches.fixture_painting import SIDES, Button, parts_of
from runin_app.tabs.matches.fixture_rows import Row
from runin_app.widgets.painted_list import MATCH_ROW_HEIGHT, PaintedList
from runin_app.widgets.score_box import ScoreBox
from runin_app.widgets.table_view import Index

Key, Modifier = Qt.Key, Qt.KeyboardModifier
_PIN_KEYS = {outcome[0]: outcome for outcome in OUTCOMES}
_COMMAND_KEYS: dict[int, str] = {
    Key.Key_Delete: "whatif.clear",
    Key.Key_Backspace: "whatif.clear",
    Key.Key_U: "whatif.unplay",
    Key.Key_N: "whatif.neutral",
}
_LINES_AHEAD = 2


class FixtureList(PaintedList):
    lines: Sequence[Row]

    pinned = Signal(object, object)  # A fixture, and its pin or None.
    winner_pinned = Signal(object, object)  # A fixture, and the winner of its tie or None.
    chosen = Signal(object)  # The selected fixture.
    opened = Signal()  # The user wants a closer look at it.
    clocks_moved = Signal(int)  # Minutes, for every match in play.
    command_requested = Signal(str)

    def __init__(self) -> None:
        super().__init__("Fixtures", MATCH_ROW_HEIGHT)
        self.importance: Mapping[Fixture, tuple[float, str]] = {}  # From 0 to 1, and in words.
        self._importance_is_current = False
        self._hover: tuple[int, Button | None] = (-1, None)
        self.box = ScoreBox(self.viewport())
        self.box.entered.connect(self.pinned)
        self.box.stepped.connect(self._step)
        self.setMouseTracking(True)

    @property
    def match(self) -> Match | None:
        """Return the selected match."""
        return self.lines[self.current].match if self.current >= 0 else None

    @property
    def fixture(self) -> Fixture | None:
        return self.match.fixture if self.match else None

    def show_rows(self, rows: Sequence[Row]) -> None:
        self.show_lines(rows, [row.heading or row.match.fixture for row in rows])
        if self.current >= 0 and self.lines[self.current].heading:
            self.go_to(self.current + 1)
        if self.box.fixture is not None:
            if (number := self.number_of(self.box.fixture)) < 0:
                self.box.cancel()
            else:
                self.box.place(self._score_area(number))

    def show_importance(self, importance: Mapping[Fixture, tuple[float, str]] | None) -> None:
        """Show each match's importance. None marks the figures on show as out of date."""
        if importance is not None or self._importance_is_current:
            self.importance = self.importance if importance is None else importance
            self._importance_is_current = importance is not None
            self.viewport().update()

    def type_score(self, typed: str = "") -> None:
        if self.current >= 0:
            self.scrollTo(self.currentIndex())
            match = self.lines[self.current].match
            shown = dashed(match.score) if match.score else str(match.in_play or "")
            self.box.begin(match.fixture, self._score_area(self.current), shown, typed)

    def paint_heading(self, painter: QPainter, area: QRect) -> None:
        fixture_painting.paint_heading(painter, area)

    def paint_line(self, painter: QPainter, area: QRect, number: int) -> None:
        row, (under, button) = self.lines[number], self._hover
        if row.heading:
            is_open = (first := self.lines[number + 1]).tie is not None and bool(first.chances)
            fixture_painting.paint_round(painter, area, row.heading, is_open)
            return
        is_active = number in (under, self.current)
        fixture_painting.paint_row(
            painter, area, row, is_active, button if number == under else None
        )
        if (found := self.importance.get(row.match.fixture)) and not (row.pinned or row.remarks):
            fixture_painting.paint_importance(painter, area, found[0], self._importance_is_current)

    def describe(self, number: int) -> str:
        row = self.lines[number]
        is_shown = self._importance_is_current and not row.heading
        found = self.importance.get(row.match.fixture) if is_shown else None
        return f"{row.description}\n{found[1]}" if found else row.description

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and self.lines[number := current.row()].heading:
            self.go_to(number - 1 if 0 < number == previous.row() - 1 else number + 1)
        elif current.isValid():
            self.chosen.emit(self.lines[current.row()].match.fixture)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, text = event.key(), event.text().casefold()
        is_plain = not event.modifiers() & ~(Modifier.ShiftModifier | Modifier.KeypadModifier)
        if self.current < 0:
            super().keyPressEvent(event)
        elif key in (Key.Key_Left, Key.Key_Right):
            self._jump(1 if key == Key.Key_Right else -1)
        elif not is_plain:
            super().keyPressEvent(event)
        elif text in _PIN_KEYS:
            self.pinned.emit(self.lines[self.current].match.fixture, _PIN_KEYS[text])
            self._step(1)
        elif text == "w" and (tie := (row := self.lines[self.current]).tie):
            # Each press passes the tie on, to the home side, the away side and then neither.
            turn = [row.match.home, row.match.away, None]
            after = turn[(turn.index(tie.pinned) + 1) % 3]
            after = turn[turn.index(after) + 1] if after and after == tie.winner else after
            self.winner_pinned.emit(row.match.fixture, after)
        elif text.isdecimal() or key in (Key.Key_Return, Key.Key_Enter, Key.Key_F2):
            self.type_score(text if text.isdecimal() else "")
        elif text == "+":
            self.clocks_moved.emit(1)
        elif key == Key.Key_Space:
            self.opened.emit()
        elif key in _COMMAND_KEYS:
            self.command_requested.emit(_COMMAND_KEYS[key])
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        number, button = self._hit(point)
        on_score = number >= 0 and self._score_area(number).contains(point)
        super().mousePressEvent(event)
        if number < 0 or event.button() != Qt.MouseButton.LeftButton:
            return
        row = self.lines[number]
        if button and button.pins_tie and row.tie:
            team = row.match.home if button.outcome == "home" else row.match.away
            self.winner_pinned.emit(row.match.fixture, None if team == row.tie.pinned else team)
        elif button:
            outcome = button.outcome
            self.pinned.emit(row.match.fixture, None if outcome == row.pinned else outcome)
        elif on_score:
            self.type_score()
        else:
            self.opened.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Treat a double click on a pin as one click, since a second would undo the first."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._set_hover(self._hit(event.position().toPoint()))

    def leaveEvent(self, event: QEvent) -> None:
        self._set_hover((-1, None))

    def _hit(self, point: QPoint) -> tuple[int, Button | None]:
        if (number := self.indexAt(point).row()) < 0 or self.lines[number].heading:
            return -1, None
        parts = parts_of(self.line_area(number))
        buttons = [*zip(parts.pins, map(Button, OUTCOMES), strict=True)]
        if self.lines[number].tie:
            buttons += zip(parts.marks, (Button(side, True) for side in SIDES), strict=True)
        return number, next((button for cell, button in buttons if cell.contains(point)), None)

    def _set_hover(self, hover: tuple[int, Button | None]) -> None:
        if hover != self._hover:
            for number in (hover[0], self._hover[0]):
                self.viewport().update(self.line_area(number))
            self._hover = hover
            shapes = Qt.CursorShape
            self.viewport().setCursor(shapes.PointingHandCursor if hover[1] else shapes.ArrowCursor)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self._hover = (-1, None)
        self.viewport().update()  # The top row always shows its date.

    def _score_area(self, number: int) -> QRect:
        return parts_of(self.line_area(number)).score.adjusted(1, 1, -1, -1)

    def _step(self, step: int) -> None:
        if step and 0 <= (number := self.current + step) < len(self.lines):
            self.go_to(number)
            ahead = min(max(number + step * _LINES_AHEAD, 0), len(self.lines) - 1)
            self.scrollTo(self.model().index(ahead, 0))

    def _jump(self, step: int) -> None:
        """Move to the start of the next or previous round, or match day if there are no rounds."""
        groups = [
            row.heading or (row.match.knockout, 0 if row.tie else row.match.round or row.match.date)
            for row in self.lines
        ]
        changes = (n for n, group in enumerate(groups) if n == 0 or group != groups[n - 1])
        starts = [number for number in changes if not self.lines[number].heading]
        beyond = [number for number in starts[::step] if (number - self.current) * step > 0]
        if beyond:
            self.go_to(beyond[0])
            self.scrollTo(self.currentIndex(), self.ScrollHint.PositionAtTop)
