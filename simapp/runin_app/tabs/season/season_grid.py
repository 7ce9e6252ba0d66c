"""The Season table as a Qt view, which gives it scrolling, the keyboard and screen readers."""

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QTableView, QToolTip

from runin_app import theme
from runin_app.tabs.season import season_text
from runin_app.tabs.season.column_widths import column_widths
from runin_app.tabs.season.grid_header import HEIGHT, Heading
from runin_app.tabs.season.row_painter import RowPainter
from runin_app.tabs.season.season_rows import Row, Sheet
from runin_app.widgets.picture_menu import show_picture_menu
from runin_app.widgets.plain_text import tip
from runin_app.widgets.table_view import ROOT, Index, Role

LOWEST_ROW, HIGHEST_ROW = 18, 48


class SheetModel(QAbstractTableModel):
    sheet = Sheet()
    rows: tuple[Row, ...] = ()  # As sorted.

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.sheet.fields)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.sheet.fields):
            return None
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        text = season_text.explain_heading(self.sheet, self.sheet.fields[section])
        return tip(f"{text}\nClick to sort") if role == Role.ToolTipRole else text

    def data(self, index: Index, role: int = 0) -> object:
        if role not in (Role.DisplayRole, Role.AccessibleTextRole):
            return None
        return season_text.explain(
            self.sheet, self.rows[index.row()], self.sheet.fields[index.column()]
        )


class SeasonGrid(QTableView):
    team_selected = Signal(str)
    team_activated = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Forecast table")
        self.setAccessibleDescription("Space sorts by the current column. Enter opens the team.")
        self._model, self.heading = SheetModel(self), Heading()
        self._team: str | None = None
        self._hovered = QModelIndex()
        self._is_keyed = False
        self.setHorizontalHeader(self.heading)
        self.setModel(self._model)
        self.heading.setSortIndicatorClearable(True)
        self.heading.setSortIndicatorShown(True)
        self.heading.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.heading.sortIndicatorChanged.connect(lambda: self.show_sheet(self.sheet, self._team))
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.clicked.connect(self._select)
        self.doubleClicked.connect(self.team_activated)

    @property
    def sheet(self) -> Sheet:
        return self._model.sheet

    @property
    def rows(self) -> tuple[Row, ...]:
        return self._model.rows

    def show_sheet(self, sheet: Sheet, team: str | None) -> None:
        rows, section = list(sheet.rows), self.heading.sortIndicatorSection()
        is_new_shape = sheet.fields != self.sheet.fields
        if 0 <= section < len(sheet.fields) and not is_new_shape:
            is_reversed = self.heading.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            rows.sort(key=lambda row: row.sort_key(sheet.fields[section]), reverse=is_reversed)
        if is_new_shape:
            self._model.beginResetModel()
        self._model.sheet = self.heading.sheet = sheet
        self._model.rows, self._team = tuple(rows), team
        if is_new_shape:
            self._model.endResetModel()
            self.heading.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        names = [row.standing.team for row in rows]
        if team in names and names.index(team) != self.currentIndex().row():
            column = max(self.currentIndex().column(), 0)
            self.setCurrentIndex(self._model.index(names.index(team), column))
        if self._hovered.isValid():
            QToolTip.hideText()  # Its figure is out of date.
        self._hovered = QModelIndex()
        self._fit()
        self.heading.viewport().update()
        self.viewport().update()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        show_picture_menu(self, event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.rows:
            return
        columns = range(len(self.sheet.fields))
        spans = [(self.columnViewportPosition(each), self.columnWidth(each)) for each in columns]
        with QPainter(self.viewport()) as painter:
            rows = RowPainter(painter, self.sheet, spans)
            for number, row in enumerate(self.rows):
                top, height = self.rowViewportPosition(number), self.rowHeight(number)
                if top <= event.rect().bottom() and top + height > event.rect().top():
                    hover = "wash" if number == self._hovered.row() else None
                    rows.paint(
                        row, top, height, "selection" if row.standing.team == self._team else hover
                    )
            if self._is_keyed and self.hasFocus():
                painter.setPen(QPen(theme.colour("accent"), 2))
                painter.drawRect(self.visualRect(self.currentIndex()).adjusted(1, 1, -1, -1))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if index != self._hovered:
            self._hover(index)
            is_figure = index.isValid()
            text = tip(index.data()) if is_figure else ""
            QToolTip.showText(event.globalPosition().toPoint(), text, self.viewport())

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._hover(QModelIndex())
        elif event.type() == QEvent.Type.MouseButtonPress:
            self._is_keyed = False
        return event.type() == QEvent.Type.ToolTip or super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._is_keyed |= event.key() != Qt.Key.Key_Control  # That begins a shortcut.
        before = self.currentIndex()
        if event.key() == Qt.Key.Key_Space:
            self._cycle_sort(before.column())
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._select(before)
            self.team_activated.emit()
        else:
            super().keyPressEvent(event)
            if self.currentIndex() != before:
                self._select(self.currentIndex())
        self.viewport().update()

    def _cycle_sort(self, section: int) -> None:
        heading, order = self.heading, Qt.SortOrder
        if heading.sortIndicatorSection() != section:
            heading.setSortIndicator(section, order.AscendingOrder)
        elif heading.sortIndicatorOrder() == order.AscendingOrder:
            heading.setSortIndicator(section, order.DescendingOrder)
        else:
            heading.setSortIndicator(-1, order.AscendingOrder)

    def _select(self, index: QModelIndex) -> None:
        if index.isValid():
            self.team_selected.emit(self.rows[index.row()].standing.team)

    def _hover(self, index: QModelIndex) -> None:
        if index.row() != self._hovered.row():
            for row in (index.row(), self._hovered.row()):
                self.viewport().update(
                    0, self.rowViewportPosition(row), self.width(), self.rowHeight(row)
                )
        self._hovered = index

    def _fit(self) -> None:
        if not self.rows:
            return
        self.setMaximumHeight(HEIGHT + HIGHEST_ROW * len(self.rows) + 2)
        height = (self.height() - HEIGHT - 2) // len(self.rows)
        self.verticalHeader().setDefaultSectionSize(min(max(height, LOWEST_ROW), HIGHEST_ROW))
        for section, width in enumerate(column_widths(self.sheet, self.viewport().width())):
            self.heading.resizeSection(section, width)
