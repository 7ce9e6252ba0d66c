"""The dialogs' base class, and the date and choice fields that they share."""

import datetime as dt
from collections.abc import Sequence

from PySide6.QtCore import QDate, QLocale, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QGuiApplication, QIcon, QKeySequence
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QCalendarWidget,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QWidget,
    QWidgetAction,
)

from runin.errors import InputError
from runin.grammar import date_text
from runin.readers.read_options import DateOrder
from runin.readers.values.dates import written_date
from runin_app import theme
from runin_app.widgets.layout import Part, column, row
from runin_app.widgets.plain_text import Label
from runin_data import FOLDER


class DateEdit(QAbstractSpinBox):
    """A date that is typed as free text, stepped by days, or picked from a calendar.

    Qt's own date box takes keys section by section, and makes another date of one typed whole.
    """

    changed = Signal()

    def __init__(self, name: str, date: dt.date, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        icon = QIcon(str(FOLDER / "controls/down.svg"))
        pick = self.lineEdit().addAction(icon, QLineEdit.ActionPosition.TrailingPosition)
        pick.setText("Choose from a calendar")
        pick.setShortcuts([QKeySequence("Alt+Down"), QKeySequence("F4")])
        pick.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.addAction(pick)
        pick.triggered.connect(self._show_calendar)
        self.set_day(date)
        self.lineEdit().textChanged.connect(self.changed)
        self.editingFinished.connect(self._tidy)

    @property
    def day(self) -> dt.date:
        """The date in the box. Text that is not a date raises `InputError`."""
        if (day := self._typed()) is None:
            example = date_text(self._last)
            raise InputError(f"“{self.text()}” is not a date. Type one such as {example}.")
        return day

    def set_day(self, day: dt.date) -> None:
        self._last = day
        self.lineEdit().setText(date_text(day))

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance("00 September 0000")
        return super().sizeHint() + QSize(width, 0)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() != Qt.FocusReason.ActiveWindowFocusReason:
            self.selectAll()  # So that typing replaces the date.

    def stepBy(self, steps: int) -> None:
        self.set_day((self._typed() or self._last) + dt.timedelta(days=steps))
        self.selectAll()

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        return self.StepEnabledFlag.StepUpEnabled | self.StepEnabledFlag.StepDownEnabled

    def _typed(self) -> dt.date | None:
        """Parse the text, preferring the locale's order. A missing year is the nearest one."""
        if (written := written_date(self.text().strip())) is None:
            return None
        is_month_first = self.locale().dateFormat(QLocale.FormatType.ShortFormat).startswith("M")
        orders: list[DateOrder] = ["day-first", "month-first"]
        for order in orders[::-1] if is_month_first else orders:
            days = (written.date(order, self._last.year + years) for years in (0, 1, -1))
            if possible := [day for day in days if day]:
                return min(possible, key=lambda day: abs(day - self._last))
        return None

    def _tidy(self) -> None:
        if day := self._typed():
            self.set_day(day)

    def _show_calendar(self) -> None:
        day, menu = self._typed() or self._last, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        calendar, holder = QCalendarWidget(), QWidgetAction(menu)
        calendar.setVerticalHeaderFormat(QCalendarWidget.VerticalHeaderFormat.NoVerticalHeader)
        calendar.setHorizontalHeaderFormat(calendar.HorizontalHeaderFormat.SingleLetterDayNames)
        calendar.setSelectedDate(QDate(day.year, day.month, day.day))
        holder.setDefaultWidget(calendar)
        menu.addAction(holder)
        for chosen in (calendar.clicked, calendar.activated):
            chosen.connect(self._pick)
            chosen.connect(menu.close)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
        calendar.setFocus()

    def _pick(self, date: QDate) -> None:
        self.set_day(dt.date(date.year(), date.month(), date.day()))


class Form(QDialog):
    def __init__(self, parent: QWidget | None, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)

    def lay_out(self, *parts: Part) -> None:
        layout = column(*parts, gap=theme.GAP)
        layout.setContentsMargins(theme.MARGIN, theme.MARGIN - 4, theme.MARGIN, theme.MARGIN - 4)
        self.setLayout(layout)

    def buttons(self, action: str) -> tuple[QDialogButtonBox, QPushButton]:
        """Return a button box with Cancel and an accept button, and the accept button itself."""
        box = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        accept = box.addButton(action, QDialogButtonBox.ButtonRole.AcceptRole)
        accept.setProperty("primary", True)
        accept.setDefault(True)
        box.accepted.connect(self.accept)
        box.rejected.connect(self.reject)
        return box, accept

    def ask(self) -> bool:
        """Run the dialog and return whether it was accepted. The event loop then deletes it."""
        accepted = self.exec() == QDialog.DialogCode.Accepted
        self.deleteLater()
        # If a progress dialog closed just before this one, the window manager hands the keyboard
        # to this one as it goes, and so to nobody.
        is_in_use = QGuiApplication.applicationState() == Qt.ApplicationState.ApplicationActive
        if is_in_use and (parent := self.parentWidget()):
            parent.activateWindow()
        return accepted


class NotesDialog(Form):
    def __init__(
        self, parent: QWidget, title: str, headline: str, notes: Sequence[str], foot: str = ""
    ) -> None:
        super().__init__(parent, title)
        self.notes = QPlainTextEdit("\n\n".join(notes), readOnly=True, tabChangesFocus=True)
        self.notes.setAccessibleName("Notes")
        self.notes.document().setDocumentMargin(10)
        box = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok)
        box.accepted.connect(self.accept)
        ending = row((Label(foot, tone="muted"), 1), box)
        self.lay_out(Label(headline, "headline", wrap=True), (self.notes, 1), ending)
        self.resize(680, 360)


def combo(name: str, options: list[str]) -> QComboBox:
    box = QComboBox(maxVisibleItems=25)
    box.setAccessibleName(name)
    box.addItems(options)
    box.setMaximumWidth(180)
    return box
