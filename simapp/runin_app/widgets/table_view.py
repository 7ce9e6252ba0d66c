"""Any `content.Table`, sortable and ready to copy."""

from dataclasses import replace

from PySide6.QtCore import (
    QAbstractTableModel,
    QLocale,
    QMimeData,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QAction,
    QContextMenuEvent,
    QGuiApplication,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QTableView

from runin.report.cells import cell_text, clipboard_html, clipboard_text, shown_text
from runin.report.content import Cell, Column, Number, Table
from runin.report.palette import heat
from runin_app import theme
from runin_app.widgets.picture_menu import show_picture_menu
from runin_app.widgets.plain_text import tip
from runin_app.widgets.text_painting import LEFT, RIGHT, unclipped, write

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
ROW_HEIGHT, INSET, PADDING, WIDEST_COLUMN, ROWS_MEASURED = 24, 6, 18, 320, 100


def copy_table(table: Table) -> None:
    decimal, data = QLocale().decimalPoint(), QMimeData()
    data.setText(clipboard_text(table, decimal))
    data.setHtml(clipboard_html(table, decimal))
    QGuiApplication.clipboard().setMimeData(data)


class TableModel(QAbstractTableModel):
    table = Table("", (), ())
    order: tuple[int, ...] = ()  # Indices into `table.rows`, as shown.

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.table.columns):
            return None
        column = self.table.columns[section]
        if role == Role.TextAlignmentRole:
            return LEFT if _is_words(column) else RIGHT
        return column.title if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> object:
        if role == Role.DisplayRole:
            return self.text(index.row(), index.column())
        is_tip = role == Role.ToolTipRole and isinstance(
            self.cell(index.row(), index.column()), str
        )
        return tip(self.text(index.row(), index.column())) if is_tip else None

    def cell(self, row: int, column: int) -> Cell:
        return self.table.rows[self.order[row]][column]

    def text(self, row: int, column: int) -> str:
        return shown_text(self.cell(row, column), self.table.columns[column])

    def show(self, table: Table, column: int, order: Qt.SortOrder) -> None:
        rows = list(range(len(table.rows)))
        if 0 <= column < len(table.columns):
            cells = [row[column] for row in table.rows]
            descending = order == Qt.SortOrder.DescendingOrder
            rows.sort(key=lambda row: _sort_key(cells[row]), reverse=descending)
            rows.sort(key=lambda row: cells[row] is None)
        if rows and (table.columns, len(rows)) == (self.table.columns, len(self.order)):
            # Without a reset, the selection and the scroll position stay.
            self.table, self.order = table, tuple(rows)
            last = self.index(len(rows) - 1, len(table.columns) - 1)
            self.dataChanged.emit(self.index(0, 0), last)
        else:
            self.beginResetModel()
            self.table, self.order = table, tuple(rows)
            self.endResetModel()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.show(self.table, column, order)


class TableView(QTableView):
    """Signals give the row's index in `table.rows`, however the view is sorted."""

    row_selected = Signal(int)
    row_activated = Signal(int)  # By double click or Enter.
    tallest_row = ROW_HEIGHT  # Rows grow to this, if there is room.

    def __init__(self, name: str = "") -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self._model = TableModel(self)
        self._widths: list[int] = []
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setMinimumSectionSize(0)
        header.setHighlightSections(False)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        copy = QAction("Copy table", self)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self.copy)
        self.addAction(copy)
        self.selectionModel().currentRowChanged.connect(self._announce_selection)
        self.activated.connect(self._announce_activation)

    @property
    def table(self) -> Table:
        return self._model.table

    def show_table(self, table: Table) -> None:
        header = self.horizontalHeader()
        self._widths = [self._natural_width(table, index) for index in range(len(table.columns))]
        self._model.show(table, header.sortIndicatorSection(), header.sortIndicatorOrder())
        self.setAccessibleName(self.accessibleName() or table.title)
        self._fit()

    def select_row(self, row: int) -> None:
        self.selectRow(self._model.order.index(row))

    def sorted_table(self) -> Table:
        """Return the table with its rows in the order shown."""
        table, order = self.table, self._model.order
        outlined = [(order.index(row), column) for row, column in table.outlined]
        rows, title = [table.rows[row] for row in order], table.title or self.accessibleName()
        return replace(table, title=title, rows=rows, outlined=outlined)

    def copy(self) -> None:
        table = self.sorted_table()
        copy_table(Table(table.title, table.columns, table.rows))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        show_picture_menu(self, event.globalPos(), self.sorted_table)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint the cells directly, since Qt would query the model seven times for each."""
        width, height = self.viewport().width(), self.verticalHeader().defaultSectionSize()
        area, selected = event.rect(), {index.row() for index in self.selectedIndexes()}
        spans = [
            (self.columnViewportPosition(n), self.columnWidth(n)) for n in range(len(self._widths))
        ]
        with QPainter(self.viewport()) as painter:
            for row in range(max(self.rowAt(0), 0), len(self.table.rows)):
                if (top := self.rowViewportPosition(row)) > area.bottom():
                    break
                if row in selected:
                    painter.fillRect(0, top, width, height, theme.colour("selection"))
                for column, (left, across) in enumerate(spans):
                    if left < width and left + across > 0:
                        self._paint_cell(painter, QRect(left, top, across, height), row, column)
                painter.fillRect(0, top + height - 1, width, 1, theme.colour("rule"))
            if self.hasFocus() and self.table.rows:
                painter.fillRect(
                    0, self.visualRect(self.currentIndex()).top(), 2, height, theme.colour("accent")
                )

    def _paint_cell(self, painter: QPainter, area: QRect, row: int, index: int) -> None:
        column, cell = self.table.columns[index], self._model.cell(row, index)
        ink = theme.colour("ink")
        if column.colour and isinstance(cell, Number):
            shade = theme.shade(column.colour, heat(float(cell)))
            painter.fillRect(area, shade)
            ink = theme.ink_on(shade)
        area.adjust(INSET, 0, -INSET, 0)
        if _is_words(column):
            write(painter, area, unclipped(self._model.text(row, index), area.width()), LEFT, ink)
        else:
            write(painter, area, self._model.text(row, index), RIGHT, ink, "figures")

    def _natural_width(self, table: Table, index: int) -> int:
        column = table.columns[index]
        texts = {cell_text(row[index], column) for row in table.rows[:ROWS_MEASURED]}
        widest = max(map(self.fontMetrics().horizontalAdvance, {column.title, *texts}))
        return min(widest + PADDING, WIDEST_COLUMN)

    def _fit(self) -> None:
        """Share spare width among all columns, and take a shortage from the text if that fits."""
        height = self.viewport().height() // max(len(self.table.rows), 1)
        self.verticalHeader().setDefaultSectionSize(min(max(height, ROW_HEIGHT), self.tallest_row))
        spare = self.viewport().width() - sum(self._widths)
        flexible = [spare > 0 or column.kind == "text" for column in self.table.columns]
        total = sum(width for width, flexes in zip(self._widths, flexible, strict=True) if flexes)
        for index, (width, flexes) in enumerate(zip(self._widths, flexible, strict=True)):
            # A table that must scroll anyway gains nothing by cutting its names short.
            change = spare * width // total if flexes and total >= -2 * spare else 0
            self.setColumnWidth(index, width + change)

    def _announce_selection(self, index: QModelIndex) -> None:
        if index.isValid():
            self.row_selected.emit(self._model.order[index.row()])

    def _announce_activation(self, index: QModelIndex) -> None:
        self.row_activated.emit(self._model.order[index.row()])


def _is_words(column: Column) -> bool:
    return column.kind in ("text", "date")


def _sort_key(cell: Cell) -> tuple[float, str]:
    if isinstance(cell, Number):
        return float(cell), ""
    return 0, str(cell).casefold()
