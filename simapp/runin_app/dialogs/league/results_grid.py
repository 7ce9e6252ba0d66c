"""The results sheet's grid: one row to a match, with its date and score to type into."""

import datetime as dt
from collections.abc import Sequence

from PySide6.QtCore import QAbstractItemModel, QAbstractTableModel, QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from runin.competition.amendments import result_of
from runin.competition.match import Match
from runin.errors import InputError
from runin.grammar import date_text
from runin.project.edits.typed_results import result_cell
from runin_app import theme
from runin_app.widgets.forms import DateEdit
from runin_app.widgets.table_view import ROOT, Index, Role

TITLES = ("Date", "Home", "Result", "Away", "")
DATE, HOME, SCORE, AWAY, STATUS = range(len(TITLES))
ROW_HEIGHT = 34

_Align = Qt.AlignmentFlag
_ALIGNMENTS = {HOME: _Align.AlignRight, SCORE: _Align.AlignHCenter}
_ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class _Model(QAbstractTableModel):
    matches: Sequence[Match] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.matches)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(TITLES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if role == Role.TextAlignmentRole:
            return _alignment(section)
        is_title = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return TITLES[section] if is_title else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if index.column() in (DATE, SCORE):
            return super().flags(index) | Qt.ItemFlag.ItemIsEditable
        return Qt.ItemFlag.ItemIsEnabled

    def data(self, index: Index, role: int = 0) -> object:
        match, column = self.matches[index.row()], index.column()
        if role in (Role.DisplayRole, Role.EditRole):
            return _texts(match)[column]
        if role == Role.AccessibleTextRole:
            return f"{match.fixture}, {TITLES[column]}: {_texts(match)[column] or 'none'}"
        if role == Role.TextAlignmentRole:
            return _alignment(column)
        if role == Role.ForegroundRole and column in (DATE, STATUS):
            return theme.colour("muted")
        side = result_of(match).won_on_penalties or match.outcome
        winner = {"home": HOME, "away": AWAY}.get(side or "")
        return theme.font("strong") if role == Role.FontRole and column in (SCORE, winner) else None


class ResultsGrid(QTableView):
    """An editable grid that emits what was typed, and leaves its owner to edit the project."""

    score_typed = Signal(object, str)  # The match, and the text; empty to clear it.
    date_chosen = Signal(object, object)
    date_refused = Signal(str)  # Why the text is not a date.
    confirmed = Signal()  # Enter, on a score.

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName("Results")
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        trigger = QTableView.EditTrigger
        self.setEditTriggers(trigger.AnyKeyPressed | trigger.EditKeyPressed | trigger.DoubleClicked)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        for column, width in ((DATE, 130), (SCORE, 84), (STATUS, 78)):
            self.setColumnWidth(column, width)
        for column in (HOME, AWAY):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        self.clicked.connect(self._leave_names)

    @property
    def matches(self) -> Sequence[Match]:
        return self._model.matches

    def show_matches(self, matches: Sequence[Match]) -> None:
        model = self._model
        is_long = any(match.knockout or match.extra_time or match.shoot_out for match in matches)
        self.setColumnWidth(SCORE, 150 if is_long else 84)
        if [m.fixture for m in matches] == [m.fixture for m in model.matches]:
            model.matches = matches
            self.viewport().update()
        else:
            model.beginResetModel()
            model.matches = matches
            model.endResetModel()

    def go_to(self, row: int, column: int = SCORE) -> None:
        self.setCurrentIndex(self._model.index(row, column))

    def finish_editing(self) -> None:
        if (editor := self.indexWidget(self.currentIndex())) is not None:
            self.commitData(editor)
            self.closeEditor(editor, QStyledItemDelegate.EndEditHint.NoHint)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, index = event.key(), self.currentIndex()
        if not index.isValid():
            super().keyPressEvent(event)
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and index.column() == SCORE:
            self.score_typed.emit(self.matches[index.row()], "")
        elif key in _ENTER_KEYS and index.column() == DATE:
            self.edit(index)
        elif key in _ENTER_KEYS:
            self.confirmed.emit()
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            wants_date = key == Qt.Key.Key_Left and not self.isColumnHidden(DATE)
            self.go_to(index.row(), DATE if wants_date else SCORE)
        else:
            super().keyPressEvent(event)

    def _leave_names(self, index: Index) -> None:
        if index.column() != DATE:
            self.go_to(index.row())


class _Delegate(QStyledItemDelegate):
    def __init__(self, grid: ResultsGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area = self._grid.visualRect(index)
        painter.save()
        painter.setPen(theme.colour("rule"))
        painter.drawLine(area.bottomLeft(), area.bottomRight())
        is_current = index == self._grid.currentIndex()
        if is_current and index.column() == DATE:
            painter.fillRect(area.adjusted(0, 4, 0, -5), theme.colour("selection"))
        if index.column() == SCORE:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour("accent" if is_current else "edge"))
            painter.setBrush(theme.colour("selection" if is_current else "card"))
            painter.drawRoundedRect(area.toRectF().adjusted(8.5, 4.5, -8.5, -5.5), 4, 4)
            painter.setPen(theme.colour("ink"))
            painter.setFont(theme.font("strong"))
            painter.drawText(area, _Align.AlignCenter, index.data())
        painter.restore()
        if index.column() != SCORE:
            super().paint(painter, option, index)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        match = self._grid.matches[index.row()]
        if index.column() == DATE:
            return DateEdit(f"Date of {match.fixture}", match.date or dt.date.today(), parent)
        editor = QLineEdit(_texts(match)[SCORE], parent, alignment=_Align.AlignCenter)
        editor.setAccessibleName(f"Result of {match.fixture}")
        editor.setFont(theme.font("strong"))
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """Do nothing, because `createEditor` has already set the value."""

    def updateEditorGeometry(
        self, editor: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        side = 8 if index.column() == SCORE else 0
        editor.setGeometry(self._grid.visualRect(index).adjusted(side, 4, -side, -5))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        match = self._grid.matches[index.row()]
        if isinstance(editor, DateEdit):
            try:
                self._grid.date_chosen.emit(match, editor.day)
            except InputError as error:
                self._grid.date_refused.emit(str(error))
        elif isinstance(editor, QLineEdit):
            self._grid.score_typed.emit(match, editor.text())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Qt would commit a moment later, by when a quick typist has begun the next score.
        is_press = event.type() == QEvent.Type.KeyPress
        if (
            is_press
            and isinstance(event, QKeyEvent)
            and event.key() in (*_ENTER_KEYS, Qt.Key.Key_Tab)
        ):
            self._grid.finish_editing()
            if isinstance(watched, QLineEdit):
                self._grid.confirmed.emit()
            return True
        return super().eventFilter(watched, event)


def _texts(match: Match) -> tuple[str, ...]:
    date = f"{match.date:%a} {date_text(match.date)}" if match.date else ""
    score = result_cell(result_of(match))
    return date, match.home, score, match.away, "" if match.status == "normal" else match.status


def _alignment(column: int) -> Qt.AlignmentFlag:
    return _ALIGNMENTS.get(column, _Align.AlignLeft) | _Align.AlignVCenter
