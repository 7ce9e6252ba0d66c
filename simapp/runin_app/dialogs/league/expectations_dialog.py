"""The dialog in which the user says what they expected before the season."""

from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from runin.competition.expectation import Measure
from runin.progress import Progress
from runin.project.edits.expectations import agreement, with_expectations
from runin.project.project import Project
from runin.readers.expected_figures import expectations_text, read_expectations
from runin.report.content import Table
from runin_app.state.document import Document
from runin_app.state.jobs import Job
from runin_app.widgets.buttons import Segmented, link
from runin_app.widgets.forms import Form
from runin_app.widgets.layout import row
from runin_app.widgets.plain_text import Label
from runin_app.widgets.table_view import TableView
from runin_app.widgets.task import ProgressBar

_TYPING_PAUSE_MS = 600
_NO_TABLE = Table("", (), ())
_MEASURES: dict[Measure, tuple[str, tuple[str, ...]]] = {
    "points": ("Points", ("78", "64.5", "41")),
    "title": ("Title odds", ("5/2", "4.5", "12%")),
    "relegation": ("Relegation odds", ("4/6", "2.5", "20%")),
    "rating": ("Any ratings", ("9", "7.5", "4")),
    "elo": ("Elo", ("1950", "1810", "1640")),
}
_ABOUT = (
    "Type or paste a team and a figure on each line, for all teams or some. The season starts from "
    "ratings that agree, and results take over from there."
)


class ExpectationsDialog(Form):
    """Finds the ratings whenever the typing pauses, and keeps them as one undo step."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, "Your expectations")
        self._document = document
        self._found: Project | None = None
        self.measure = Segmented("Kind of figure", [title for title, _ in _MEASURES.values()])
        self.text = QPlainTextEdit(tabChangesFocus=True, tabStopDistance=170)
        self.text.setAccessibleName("Teams and figures")
        self.table = TableView("What was asked, and what it gives")
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notes.setMaximumHeight(76)
        self.notes.setAccessibleName("Notes")
        self.job = Job(self)
        self.progress = ProgressBar(self.job)
        box, self.keep = self.buttons("Keep")
        clear = link("Clear", self.text.clear)
        clear.setAutoDefault(False)
        self.lay_out(
            Label(_ABOUT, tone="muted", wrap=True),
            row(self.measure, None),
            (row((self.text, 2), (self.table, 3)), 1),
            self.notes,
            row(clear, (self.progress, 1), None, box),
        )
        self.resize(860, 600)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._find)
        self.job.ready.connect(self._show)
        self.job.refused.connect(lambda problem: self._show((None, _NO_TABLE, problem)))
        self.job.busy_changed.connect(self.progress.setVisible)
        self.finished.connect(self._stop)
        saved = document.project.expectations
        self.measure.set_index(list(_MEASURES).index(saved[0].figures[0][0]) if saved else 0)
        self.text.setPlainText(expectations_text(saved))
        self.text.textChanged.connect(self._wait)
        self.measure.chosen.connect(self._wait)
        self._wait()
        self.text.setFocus()

    def accept(self) -> None:
        if self._found is not None:
            self._document.edit("Change the expectations", self._found)
            super().accept()

    def _stop(self) -> None:
        self._pause.stop()
        self.job.cancel()

    def _wait(self) -> None:
        self._stop()
        project, (_, examples) = (
            self._document.project,
            list(_MEASURES.values())[self.measure.index],
        )
        self.text.setPlaceholderText("\n".join(map("{} {}".format, project.season.teams, examples)))
        self.progress.hide()
        if self.text.toPlainText().strip():
            self._found = None
            self.keep.setEnabled(False)
            self._pause.start()
        else:
            self._show((replace(project, expectations=()), _NO_TABLE, ""))

    def _find(self) -> None:
        project, text = self._document.project, self.text.toPlainText()
        measure = list(_MEASURES)[self.measure.index]

        def work(progress: Progress) -> tuple[Project, Table, str]:
            expectations, notes = read_expectations(text, project.season.teams, measure)
            found = with_expectations(project, expectations, progress)
            table = agreement(found, lambda _: progress(1))
            return found, table, " ".join((table.caption, *notes)).strip()

        self.job.start(work)

    def _show(self, answer: tuple[Project | None, Table, str]) -> None:
        self._found, table, notes = answer
        self.table.show_table(table)
        self.notes.setPlainText(notes)
        self.notes.setVisible(bool(notes))
        self.keep.setEnabled(self._found is not None)
