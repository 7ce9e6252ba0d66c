"""A list view that paints whole rows, because painting cell by cell is too slow."""

from collections.abc import Hashable, Sequence
from itertools import accumulate
from typing import Any

from PySide6.QtCore import QAbstractListModel, QRect, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from runin_app import theme
from runin_app.widgets.picture_menu import show_picture_menu
from runin_app.widgets.plain_text import tip
from runin_app.widgets.table_view import ROOT, Index
from runin_app.widgets.text_painting import CENTRE, write

HEADING_HEIGHT = 30
MATCH_ROW_HEIGHT = 26
_ACCESSIBLE, _TIP = Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole


class PaintedList(QListView):
    """A list whose subclasses paint and describe `lines`, which may be any comparable values."""

    def __init__(self, name: str, line_height: int) -> None:
        super().__init__(uniformItemSizes=True)
        self.lines: Sequence[Any] = ()
        self.line_height = line_height
        self.empty_text = ""
        self._keys: Sequence[Hashable] = ()
        self._model = _Model(self)
        self.heading = _Heading(self)
        self.setAccessibleName(name)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setFrameShape(QListView.Shape.NoFrame)
        self.setViewportMargins(0, HEADING_HEIGHT, 0, 0)
        self.viewport().setAutoFillBackground(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)

    def paint_heading(self, painter: QPainter, area: QRect) -> None:
        raise NotImplementedError

    def paint_line(self, painter: QPainter, area: QRect, number: int) -> None:
        raise NotImplementedError

    def describe(self, number: int) -> str:
        raise NotImplementedError

    @property
    def current(self) -> int:
        """The index of the selected line, or -1 if there is none."""
        return self.currentIndex().row()

    def go_to(self, number: int) -> None:
        self.setCurrentIndex(self._model.index(number))

    def line_area(self, number: int) -> QRect:
        return self.visualRect(self._model.index(number))

    def number_of(self, key: Hashable) -> int:
        return self._keys.index(key) if key in self._keys else -1

    def show_lines(self, lines: Sequence[Any], keys: Sequence[Hashable]) -> None:
        """Repaint the lines that differ. The selection stays with its key, and in sight."""
        if keys == self._keys:
            before, self.lines = self.lines, lines
            changed = [number for number, line in enumerate(lines) if line != before[number]]
            if changed:
                ends = (self._model.index(number) for number in (changed[0], changed[-1]))
                self._model.dataChanged.emit(*ends)
            return
        number = self.current
        key = self._keys[number] if number >= 0 else None
        was_in_sight = self.viewport().rect().intersects(self.line_area(number))
        scroll = self.verticalScrollBar().value()
        self._model.beginResetModel()
        self.lines, self._keys = lines, keys
        self._model.endResetModel()
        self.doItemsLayout()
        self.blockSignals(True)
        self.go_to(self.number_of(key) if key in keys else min(number, len(keys) - 1))
        self.blockSignals(False)
        self.verticalScrollBar().setValue(scroll)
        if was_in_sight:
            self.scrollTo(self.currentIndex())

    def fit_lines(self, lowest: int, tallest: int) -> None:
        """Share the list's height among its lines, within these limits."""
        height = (self.height() - HEADING_HEIGHT) // max(len(self.lines), 1)
        if (height := min(max(height, lowest), tallest)) != self.line_height:
            self.line_height = height
            self.doItemsLayout()
        self.heading.update()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        show_picture_menu(self, event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.heading.setGeometry(0, 0, self.viewport().width(), HEADING_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.lines:
            with QPainter(self.viewport()) as painter:
                write(painter, self.viewport().rect(), self.empty_text, CENTRE, "muted")


def side_by_side(area: QRect, left: int, widths: Sequence[int]) -> list[QRect]:
    """Lay out cells of these widths from `left`, each as tall as the area."""
    edges = accumulate(widths, initial=left)
    return [
        QRect(x, area.top(), width, area.height()) for x, width in zip(edges, widths, strict=False)
    ]


class _Model(QAbstractListModel):
    def __init__(self, view: PaintedList) -> None:
        super().__init__(view)
        self._view = view

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._view.lines)

    def data(self, index: Index, role: int = 0) -> object:
        if role == _TIP:
            return tip(self._view.describe(index.row()))
        return self._view.describe(index.row()) if role == _ACCESSIBLE else None


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: PaintedList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, self._view.line_height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, area = self._view, option.rect
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if index.row() == view.current:
            painter.fillRect(area, theme.colour("selection", 1 if view.hasFocus() else 0.55))
        view.paint_line(painter, area, index.row())


class _Heading(QWidget):
    def __init__(self, view: PaintedList) -> None:
        super().__init__(view)
        self._view = view

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(0, self.height() - 1, self.width(), 1, theme.colour("edge"))
            self._view.paint_heading(painter, self.rect())
