"""The dialog in which the teams' short names and colours are edited, in one table."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from runin.errors import InputError
from runin.project.edits.chosen_looks import with_looks
from runin.report.club_looks import club_looks
from runin_app.state.document import Document
from runin_app.widgets.buttons import button
from runin_app.widgets.forms import Form
from runin_app.widgets.layout import row
from runin_app.widgets.plain_text import Label

TEAM, SHORT_NAME, COLOUR = range(3)
_ADVICE = (
    "Charts and cards use these. Type over a name or a colour, or clear it to go back to the usual "
    "one. A colour is darkened or lightened wherever it would be hard to see."
)


class ClubLooksDialog(Form):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, "Colours and short names")
        self._document = document
        teams = document.project.season.teams
        self._usual = club_looks(teams)
        self.table = table = QTableWidget(len(teams), 3)
        table.setAccessibleName("Colours and short names")
        table.setHorizontalHeaderLabels(["Team", "Short name", "Colour"])
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        table.verticalHeader().hide()
        table.setTabKeyNavigation(False)
        table.itemChanged.connect(self._tidy)
        for number, look in enumerate(club_looks(teams, document.project.looks).values()):
            for column, text in enumerate((look.team, look.short_name, look.colour)):
                item = QTableWidgetItem(text)
                if column == TEAM:
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                table.setItem(number, column, item)
        table.setCurrentCell(teams.index(document.team), SHORT_NAME)
        self.message = Label(wrap=True)
        self.pick, cancel = button("Pick a colour…", self._pick), button("Cancel", self.reject)
        self.save = button("Save", self._save, primary=True)
        self.lay_out(
            Label("Colours and short names", "title"),
            Label(_ADVICE, tone="muted", wrap=True),
            (table, 1),
            self.message,
            row(self.pick, None, cancel, self.save),
        )
        self.resize(620, 640)

    def _cell(self, number: int, column: int) -> QTableWidgetItem:
        item = self.table.item(number, column)
        assert item is not None
        return item

    def _tidy(self, item: QTableWidgetItem) -> None:
        """Refill a cleared cell, and show a colour beside its code or its name, such as "navy"."""
        usual = self._usual[self._cell(item.row(), TEAM).text()]
        if not item.text().strip():
            item.setText(usual.colour if item.column() == COLOUR else usual.short_name)
        elif item.column() == COLOUR:
            colour = QColor.fromString(item.text().strip())
            item.setData(Qt.ItemDataRole.DecorationRole, colour if colour.isValid() else None)
            item.setText(colour.name() if colour.isValid() else item.text())

    def _pick(self) -> None:
        item = self._cell(self.table.currentRow(), COLOUR)
        if (colour := QColorDialog.getColor(QColor(item.text()), self)).isValid():
            item.setText(colour.name())

    def _save(self) -> None:
        teams, names, colours = (
            [self._cell(number, column).text() for number in range(self.table.rowCount())]
            for column in (TEAM, SHORT_NAME, COLOUR)
        )
        given = (zip(teams, each, strict=True) for each in (names, colours))
        try:
            project = with_looks(self._document.project, *given)
        except InputError as error:
            self.message.show_message(str(error), "bad")
            return
        self._document.edit("Change colours and short names", project)
        self.accept()
