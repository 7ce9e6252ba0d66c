"""Seeing, adding and removing the other competitions that inform the ratings."""

from collections import defaultdict

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from runin.competition.season import Season
from runin.errors import InputError
from runin.progress import Cancelled
from runin.project.evidence_files import with_evidence, without_evidence
from runin.project.missing_evidence import downloaded, most_helpful, with_missing
from runin.project.project import Project
from runin.report.content import Column, Table
from runin_app.dialogs.importing.reload_flow import apply_reload
from runin_app.state.menu_advice import advised_notes, error_text
from runin_app.widgets import messages
from runin_app.widgets.buttons import button
from runin_app.widgets.document_window import DocumentWindow
from runin_app.widgets.file_dialogs import ask_for_files
from runin_app.widgets.forms import Form, NotesDialog
from runin_app.widgets.layout import row
from runin_app.widgets.plain_text import Label
from runin_app.widgets.table_view import TableView
from runin_app.widgets.task import run_task

_ABOUT = (
    "These competitions inform the ratings, up to the forecast date. They never count in the table."
)
_DOWNLOAD, _CHOOSE = "Download", "Choose files…"


def add_evidence(window: DocumentWindow, parent: QWidget | None = None) -> None:
    parent, before = parent or window, window.document.project
    files = ask_for_files(parent, "Add other competitions’ results")
    added = run_task(
        parent, "Reading the results…", lambda tell: with_evidence(before, files, tell)
    )
    window.document.edit("Add other competitions", added)
    _report(parent, before, added)


def add_most_helpful(window: DocumentWindow) -> None:
    """Add what the status line offers, by download where there is one and the user agrees."""
    before = window.document.project
    if (missing := most_helpful(before)) is None:
        window.show_status("Nothing more that would clearly help is missing.")
        return
    title, answer = f"Add {missing.kind}", _CHOOSE
    if missing.league:
        detail = f"{missing.reason} Run-In can download this from public sources."
        answer = messages.ask(window, f"{title}?", [_DOWNLOAD, _CHOOSE], detail) or ""
    if answer == _DOWNLOAD:
        files = run_task(window, "Downloading…", lambda tell: downloaded(missing, tell))
    elif answer:
        files = ask_for_files(window, title)
    else:
        return
    outcome = run_task(
        window, "Reading the results…", lambda tell: with_missing(before, missing.kind, files, tell)
    )
    apply_reload(window, title, outcome)
    _report(window, before, outcome.project, *outcome.notes[1:])


def _report(parent: QWidget, before: Project, after: Project, *changes: str) -> None:
    """Show any new warnings, or every new note if the files added nothing."""
    was, now = before.origin.report, after.origin.report
    held = [(each.season.matches, each.history, each.evidence) for each in (before, after)]
    is_same = held[0] == held[1]
    notes = [*changes, *(n for n in (now.notes if is_same else now.warnings) if n not in was.notes)]
    headline = "These files add nothing new." if is_same else "Added. Undo takes it out again."
    if notes:
        NotesDialog(parent, "Other competitions", headline, advised_notes(after, notes)).ask()
    elif is_same:
        messages.tell(parent, headline, "")


class EvidenceDialog(Form):
    """Lists the competitions. Each addition or removal is an undo step of its own."""

    def __init__(self, window: DocumentWindow) -> None:
        super().__init__(window, "Other competitions")
        self._window = window
        self._names: list[str] = []
        self._chosen = 0
        self.table = TableView("Other competitions")
        self.add, self.remove = button("Add…", self._add), button("Remove", self._remove)
        self.problem = Label(tone="bad", wrap=True)
        box = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        box.rejected.connect(self.reject)
        for each in (self.add, self.remove):
            each.setAutoDefault(False)
        about = Label(_ABOUT, tone="muted", wrap=True)
        self.lay_out(about, (self.table, 1), self.problem, row(self.add, self.remove, None, box))
        self.resize(620, 360)
        self.table.row_selected.connect(self._choose)
        window.document.project_changed.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        project, named = self._window.document.project, defaultdict[str, list[Season]](list)
        for season in project.evidence:
            named[season.competition].append(season)
        rows = [
            (
                name or "Unnamed",
                " to ".join(dict.fromkeys((seasons[0].label, seasons[-1].label))),
                sum(len(season.results) for season in seasons),
                sum(any(team in s.teams for s in seasons) for team in project.season.teams),
            )
            for name, seasons in named.items()
        ]
        counts = Column("Results", "integer"), Column("Teams in common", "integer")
        self._names = list(named)
        self.table.show_table(
            Table("Other competitions", [Column("Competition"), Column("Seasons"), *counts], rows)
        )
        self.remove.setEnabled(bool(rows))
        self.problem.hide()
        if rows:
            self._chosen = 0
            self.table.select_row(0)

    def _choose(self, row: int) -> None:
        self._chosen = row

    def _add(self) -> None:
        try:
            add_evidence(self._window, self)
        except InputError as error:
            self.problem.setText(error_text(error))
            self.problem.show()
        except Cancelled:
            return

    def _remove(self) -> None:
        document = self._window.document
        document.edit(
            "Remove a competition", without_evidence(document.project, self._names[self._chosen])
        )
