"""A painted, scrolling surface whose parts the mouse, the keyboard and screen readers can reach."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QEvent, QModelIndex, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QListView, QToolTip

from runin_app import theme
from runin_app.widgets.picture_menu import show_picture_menu
from runin_app.widgets.plain_text import tip
from runin_app.widgets.table_view import ROOT, Index, Role

_Move = QListView.CursorAction
_DIRECTIONS = {
    _Move.MoveLeft: (-1, 0),
    _Move.MoveRight: (1, 0),
    _Move.MoveUp: (0, -1),
    _Move.MoveDown: (0, 1),
}
_SCROLL_STEP, _SCROLL_MARGIN = 20, 40


class Spot(NamedTuple):
    """A part of the canvas. The keyboard's place follows `key` from one layout to the next."""

    area: QRect
    key: Hashable
    team: str | None
    content: Any


class CanvasView(QListView):
    """Subclasses lay out, paint and describe the spots. Qt sees them as the items of a list."""

    team_selected = Signal(str)
    team_activated = Signal()

    def __init__(self, name: str, instructions: str) -> None:
        super().__init__(uniformItemSizes=True)
        self.spots: Sequence[Spot] = ()
        self.team: str | None = None  # The selected one.
        self.hovered: Spot | None = None
        self._overflow = self._arranged_for = QSize()
        self._is_keyed = False
        self._model = _Model(self)
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setAccessibleDescription(instructions)
        self.setFrameShape(QListView.Shape.NoFrame)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setMouseTracking(True)

    def arrange(self, room: QSize) -> tuple[Sequence[Spot], QSize]:
        """Return the spots, and the size of the whole canvas."""
        raise NotImplementedError

    def paint(self, painter: QPainter, visible: QRect) -> None:
        raise NotImplementedError

    def describe(self, spot: Spot) -> str:
        raise NotImplementedError

    def press(self, spot: Spot) -> None:
        """Act on a click, or on the space bar."""

    @property
    def current(self) -> Spot | None:
        return self._spot(self.currentIndex())

    def spot_at(self, point: QPoint) -> Spot | None:
        return self._spot(self.indexAt(point))

    def show_team(self, team: str | None) -> None:
        self.team = team
        self.viewport().update()

    def rearrange(self) -> None:
        """Lay the spots out anew, leaving room for whichever scroll bars they need."""
        before, room = self.current, self.size()
        spots, extent = self.arrange(room)
        is_tall, is_wide = extent.height() > room.height(), extent.width() > room.width()
        if is_tall or is_wide:
            bar = self.verticalScrollBar().sizeHint().width()
            room -= QSize(bar * is_tall, bar * is_wide)
            spots, extent = self.arrange(room)
        self._model.beginResetModel()
        self.spots, self._overflow, self._arranged_for = spots, extent - room, self.size()
        self._model.endResetModel()
        self.updateGeometries()
        if self.hovered:
            self.hovered = None
            QToolTip.hideText()  # Its figure is out of date.
        if before and spots:
            distances = [
                (
                    spot.key != before.key,
                    (spot.area.center() - before.area.center()).manhattanLength(),
                )
                for spot in spots
            ]
            self.setAutoScroll(False)
            self.setCurrentIndex(self._model.index(distances.index(min(distances))))
            self.setAutoScroll(True)
        self.viewport().update()

    def visualRect(self, index: Index) -> QRect:
        return spot.area.translated(-self._origin) if (spot := self._spot(index)) else QRect()

    def indexAt(self, point: QPoint) -> QModelIndex:
        point = point + self._origin
        under = (number for number, spot in enumerate(self.spots) if spot.area.contains(point))
        return self._model.index(next(under, -1))

    def scrollTo(
        self, index: Index, hint: QListView.ScrollHint = QListView.ScrollHint.EnsureVisible
    ) -> None:
        area, room = self.visualRect(index), self.viewport().size()
        for bar, start, end, length in (
            (self.horizontalScrollBar(), area.left(), area.right(), room.width()),
            (self.verticalScrollBar(), area.top(), area.bottom(), room.height()),
        ):
            if start < 0:
                bar.setValue(bar.value() + start - _SCROLL_MARGIN)
            elif end > length:
                bar.setValue(bar.value() + end - length + _SCROLL_MARGIN)

    def moveCursor(
        self, action: QListView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        """Go to the nearest spot in the arrow's direction, or to the first or last of all."""
        if self.current is None or action not in _DIRECTIONS:
            is_last = action in (_Move.MoveEnd, _Move.MovePageDown)
            return self._model.index(len(self.spots) - 1 if is_last else 0)
        (x, y), here = _DIRECTIONS[action], self.current.area.center()
        ahead = []
        for number, spot in enumerate(self.spots):
            step = spot.area.center() - here
            along, across = step.x() * x + step.y() * y, abs(step.x() * y + step.y() * x)
            if along > 0:
                ahead.append((along + (8 if y else 1.5) * across, number))
        return self._model.index(min(ahead)[1]) if ahead else self.currentIndex()

    def updateGeometries(self) -> None:
        room = self.viewport().size()
        for bar, hidden, shown in (
            (self.horizontalScrollBar(), self._overflow.width(), room.width()),
            (self.verticalScrollBar(), self._overflow.height(), room.height()),
        ):
            bar.setRange(0, max(hidden, 0))
            bar.setPageStep(shown)
            bar.setSingleStep(_SCROLL_STEP)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        show_picture_menu(self, event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.size() != self._arranged_for:
            self.rearrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), theme.colour("paper"))
            painter.translate(-self._origin)
            self.paint(painter, event.rect().translated(self._origin))
            if self._is_keyed and self.hasFocus() and self.current:
                painter.setPen(QPen(theme.colour("accent"), 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.current.area.adjusted(1, 1, -1, -1))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (spot := self.spot_at(event.position().toPoint())) is not self.hovered:
            self.hover(spot)

    def hover(self, spot: Spot | None) -> None:
        before, self.hovered = self.hovered, spot
        if (before and before.team) != (spot and spot.team):
            self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._is_keyed = False
        index = self.indexAt(event.position().toPoint())
        if spot := self._spot(index):
            self.setCurrentIndex(index)
            self._select()
            if event.button() == Qt.MouseButton.LeftButton:
                self.press(spot)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.hover(None)
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._is_keyed |= event.key() != Qt.Key.Key_Control  # That begins a shortcut.
        before = self.current
        if before and event.key() == Qt.Key.Key_Space:
            self.press(before)
        elif before and before.team and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._select()
            self.team_activated.emit()
        else:
            super().keyPressEvent(event)
            if self.current is not before:
                self._select()
        self.viewport().update()

    def _select(self) -> None:
        if self.current and self.current.team:
            self.team_selected.emit(self.current.team)

    def _spot(self, index: Index) -> Spot | None:
        return self.spots[index.row()] if 0 <= index.row() < len(self.spots) else None

    @property
    def _origin(self) -> QPoint:
        return QPoint(self.horizontalScrollBar().value(), self.verticalScrollBar().value())


class _Model(QAbstractListModel):
    def __init__(self, view: CanvasView) -> None:
        super().__init__(view)
        self._view = view

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._view.spots)

    def data(self, index: Index, role: int = 0) -> object:
        if role not in (Role.AccessibleTextRole, Role.ToolTipRole):
            return None
        text = self._view.describe(self._view.spots[index.row()])
        return tip(text) if role == Role.ToolTipRole else text
