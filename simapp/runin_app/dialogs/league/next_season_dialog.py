"""The "Start next season…" dialog."""

import datetime as dt
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit

from runin.competition.season import MAX_NAME_LENGTH
from runin.errors import InputError
from runin.project.project import Project
from runin.project.rollover.next_season import (
    STAND_IN,
    Suggestion,
    next_season,
    season_summary,
    suggested_changes,
)
from runin.project.rollover.next_season_dates import next_label, usual_start
from runin.project.rollover.promotion import Move
from runin_app.state.jobs import Job
from runin_app.widgets.document_window import DocumentWindow
from runin_app.widgets.forms import DateEdit, Form
from runin_app.widgets.layout import column, row
from runin_app.widgets.plain_text import Label
from runin_app.widgets.task import run_task

TYPING_MS = 200
_KEPT = (
    "Results so far, the rules and your settings carry over. Deductions and what-ifs do not. "
    "This makes a new project, and leaves this season’s file as it is."
)


def start_next_season(window: DocumentWindow) -> None:
    project = window.document.project
    suggestion = run_task(window, "Reading the final table…", lambda _: suggested_changes(project))
    if NextSeasonDialog(window, suggestion).ask():
        window.show_status("This is a new project: save it to keep it.")


class NextSeasonDialog(Form):
    def __init__(self, window: DocumentWindow, suggestion: Suggestion) -> None:
        super().__init__(window, "Start next season")
        self._window, self._old = window, window.document.project
        self._has_groups = bool(self._old.rules.table.groups)
        self.leaving = QListWidget()
        self.leaving.setAccessibleName("Teams that leave")
        suggested = {move.team: move for move in suggestion.leaving}
        for team in dict.fromkeys((*suggested, *self._old.season.teams)):
            item = QListWidgetItem(str(suggested.get(team, Move(team, ""))), self.leaving)
            item.setData(Qt.ItemDataRole.UserRole, team)
            item.setCheckState(
                Qt.CheckState.Checked if team in suggested else Qt.CheckState.Unchecked
            )
        self.joining = QPlainTextEdit(tabChangesFocus=True)
        self.joining.setPlainText("\n".join(move.team for move in suggestion.joining))
        self.joining.setAccessibleName("Teams that join, one on each line")
        hint = "One on each line. A club that has played here before keeps its record."
        if any(move.reason == STAND_IN for move in suggestion.joining):
            hint += " Type over each “New team”, or rename it later."
        if guesses := [str(move) for move in suggestion.joining if move.is_guess]:
            hint += f" Not settled: {', '.join(guesses)}."
        if self._has_groups:
            hint += " Each takes a leaver’s place; to choose, type “Team = Group”."
        start = usual_start(self._old)
        self.label = QLineEdit(maxLength=MAX_NAME_LENGTH, placeholderText=next_label(self._old))
        self.label.setAccessibleName("Name of the season")
        self.dated = QCheckBox("Give the rounds dates.")
        self.dated.setChecked(start is not None)
        self.start = DateEdit("First round", start or dt.date.today())
        self.summary = Label(kind="strong", wrap=True)
        box, self.create_button = self.buttons("Start next season")
        first_round = Label("First round on")
        when = row(Label("Season", "strong"), self.label, None, self.dated, first_round, self.start)
        joining = column(
            Label("Joining", "strong"), self.joining, Label(hint, "small", "muted", wrap=True)
        )
        self.lay_out(
            Label("Start next season", "title"),
            *(Label(note, tone="bad", wrap=True) for note in suggestion.notes),
            (row((column(Label("Leaving", "strong"), self.leaving), 1), (joining, 1), gap=24), 1),
            when,
            self.summary,
            Label(_KEPT, tone="muted", wrap=True),
            box,
        )
        has_rounds = self._old.rules.has_table
        self.dated.setVisible(has_rounds and not start)
        first_round.setVisible(has_rounds)
        self.start.setVisible(has_rounds)
        self.resize(720, 520)
        if {move.reason for move in suggestion.joining} == {STAND_IN}:
            self.joining.selectAll()  # So that the newcomers are simply typed over them.
            self.joining.setFocus()
        self._preview = Job(self)
        self._preview.ready.connect(self._describe)
        self._preview.refused.connect(self._refuse)
        self._typing = QTimer(self, singleShot=True, interval=TYPING_MS)
        self._typing.timeout.connect(self._try)
        for changed in (
            self.leaving.itemChanged,
            self.joining.textChanged,
            self.label.textChanged,
            self.dated.toggled,
            self.start.changed,
        ):
            changed.connect(lambda *_: self._typing.start())
        self._try()

    def accept(self) -> None:
        """Start the season, or stay open if it cannot be made or the user keeps the old one."""
        try:
            create = self._plan()
            project = run_task(self, "Making the schedule…", lambda _: create())
        except InputError as error:
            self._refuse(str(error))
            return
        if self._window.replace_project(project, unsaved=True):
            super().accept()

    def _plan(self) -> Callable[[], Project]:
        items = map(self.leaving.item, range(self.leaving.count()))
        ticked = (item for item in items if item.checkState() == Qt.CheckState.Checked)
        drop = [item.data(Qt.ItemDataRole.UserRole) for item in ticked]
        add, groups = [], {}
        for line in self.joining.toPlainText().replace("\t", "\n").splitlines():
            team, _, group = map(str.strip, line.rpartition("="))
            if team and self._has_groups:
                groups[team] = group
            if team not in groups or team in drop or team not in self._old.season.teams:
                add.append(team if team in groups else line)
        start = self.start.day if self.dated.isChecked() else None
        self.label.setPlaceholderText(next_label(self._old, start))
        return partial(next_season, self._old, drop, add, groups, start, self.label.text())

    def _try(self) -> None:
        self.start.setEnabled(self.dated.isChecked())
        try:
            create = self._plan()
        except InputError as error:
            self._refuse(str(error))
        else:
            self._preview.start(lambda _: season_summary(create()))

    def _describe(self, summary: str) -> None:
        self.summary.show_message(summary, "ink")

    def _refuse(self, reason: str) -> None:
        self.summary.show_message(reason, "bad")
