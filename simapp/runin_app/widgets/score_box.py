"""The box in which a score is typed, over its row of a list of matches."""

import re

from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from runin.competition.amendments import MatchResult
from runin.competition.match import Fixture, Match
from runin.competition.scenario import Edit, Pin
from runin.errors import InputError
from runin.grammar import dashed
from runin.project.edits.what_ifs import parse_pin, with_pin
from runin.report.provenance import edit_text
from runin_app.state.document import Document

SCORE_HINT = "2-1 is a final score · 1-0 60' or 1-0 HT is live · r marks a red card: 1-0r 60'"
_PADDING = 20
_STEPS = {Qt.Key.Key_Return: 1, Qt.Key.Key_Enter: 1, Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


def shown_score(match: Match) -> str:
    """Return a match's score, or a walkover as it is typed, since 0–0 would read as a draw."""
    if match.winner is None:
        return dashed(match.score) if match.score else ""
    from runin.project.edits.typed_results import result_cell

    return result_cell(MatchResult(match.score, match.status, match.winner))


def apply_pin(document: Document, fixture: Fixture, pin: Pin | None) -> None:
    """Pin a match, or unpin it with None, as one step of undo. A refusal is an `InputError`."""
    what = f"Pick {fixture} {edit_text(Edit(fixture, pin))}" if pin else f"Clear {fixture}"
    document.edit(what, with_pin(document.project, fixture, pin))


class ScoreBox(QLineEdit):
    """A score editor tied to a fixture, not the list's model, so no forecast disturbs it."""

    entered = Signal(object, object)  # The fixture, and its pin or None.
    stepped = Signal(int)  # Rows down.
    refused = Signal(str)
    opened = Signal()
    closed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, alignment=Qt.AlignmentFlag.AlignCenter, maxLength=40)
        self.fixture: Fixture | None = None
        self._unchanged = ""
        self._area = QRect()
        self.textChanged.connect(lambda: self.place(self._area))
        self.hide()

    def place(self, area: QRect) -> None:
        """Cover this area, and as much more on each side as a live score needs."""
        self._area = area
        needed = self.fontMetrics().horizontalAdvance(self.text()) + _PADDING
        spare = max(needed - area.width(), 0) // 2
        self.setGeometry(area.adjusted(-spare, 0, spare, 0))

    def begin(self, fixture: Fixture, area: QRect, shown: str, typed: str = "") -> None:
        self.fixture, self._unchanged = fixture, shown
        self.setAccessibleName(f"Score of {fixture}")
        self.setText(typed or shown)
        self.place(area)
        self.show()
        self.setFocus()
        if not typed:
            self.selectAll()
        self.opened.emit()

    def cancel(self) -> None:
        if self.fixture is None:
            return
        self.fixture = None
        self.closed.emit()
        if self.hasFocus() and (owner := self.parentWidget()):
            owner.setFocus()
        self.hide()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            key = Qt.Key(event.key())
            if key == Qt.Key.Key_Escape:
                self.cancel()
                return True
            if key in _STEPS or key == Qt.Key.Key_Tab:
                self._finish(_STEPS.get(key, 1))
                return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        reasons = Qt.FocusReason
        if event.reason() not in (reasons.ActiveWindowFocusReason, reasons.PopupFocusReason):
            self._finish(0)
            self.cancel()

    def _finish(self, step: int) -> None:
        fixture, text = self.fixture, self.text().strip()
        if fixture is None:
            return
        try:
            # Two digits are enough: 21 is 2-1, and "21 60" is that after 60 minutes.
            pin = (
                parse_pin(re.sub(r"(?i)^(\d)(\d)(?=$| \d\d| ht)", r"\1-\2", text)) if text else None
            )
        except InputError as error:
            self.selectAll()
            self.refused.emit(str(error))
            return
        self.cancel()
        self.stepped.emit(step)  # First, or the step would clear any refusal of the pin.
        if text != self._unchanged:
            self.entered.emit(fixture, pin)
