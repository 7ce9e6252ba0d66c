"""The dialog that says what has changed since a chosen day or round, and why."""

import datetime as dt
from contextlib import suppress

from PySide6.QtWidgets import QWidget

from runin.analysis.changes import Change
from runin.analysis.timeline import earlier_rounds
from runin.errors import InputError
from runin.grammar import day_and_month
from runin.project.comparison import Since, usable_last_seen
from runin.report.content import Table
from runin.report.provenance import about_forecast
from runin.report.report import About
from runin.report.tables.change_tables import what_changed_table
from runin.report.text.change_sentences import change_story, changes_headline
from runin_app.state.document import Document
from runin_app.widgets.buttons import Segmented, button
from runin_app.widgets.forms import DateEdit, Form, combo
from runin_app.widgets.layout import row
from runin_app.widgets.plain_text import Label
from runin_app.widgets.table_view import TableView, copy_table
from runin_app.widgets.task import ProgressBar

_KEY = "The parts are in percentage points, and add up to the change. Click a row for its story."


class ChangesDialog(Form):
    """The choice made here also sets what the Season table's arrows compare with."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, "What changed")
        self._tracker, project = document.tracker, document.project
        self._moves: list[Change] = []
        setup, since = project.setup(), self._tracker.since
        self._about = about_forecast(project.name, setup)
        self._choices: dict[str, Since | None] = {}
        if usable_last_seen(project):
            self._choices["The last update"] = "last"
        for stop in reversed(earlier_rounds(project.season, setup)):
            name = f"After {stop.phrase}" if stop.played else "The start"
            day = f" ({day_and_month(stop.date)})" if stop.date else ""
            self._choices[name + day] = stop if self._choices else "last"
        self._choices = self._choices or {"The start": "last"}
        if setup.as_of:
            self._choices["A day of your choice"] = None
        self.since = combo("Compare with", list(self._choices))
        self.since.setMaximumWidth(320)
        week_ago = (setup.as_of or dt.date.today()) - dt.timedelta(days=7)
        self.day = DateEdit(
            "Day to compare with", since if isinstance(since, dt.date) else week_ago
        )
        known = list(self._choices.values())
        self.since.setCurrentIndex(known.index(since) if since in known else len(known) - 1)
        self.scope = Segmented("Rows", ["Each team’s biggest", "Every change"])
        self.story, self.table = Label(kind="headline", wrap=True), TableView("What changed")
        self.story.setMinimumHeight(3 * self.story.fontMetrics().lineSpacing())
        self.progress = ProgressBar(self._tracker.job)
        self.progress.setMaximumWidth(160)
        buttons = [
            button("Copy the sentence", self.story.copy),
            button("Copy the table", lambda: copy_table(self.table.table)),
            button("Close", self.reject),
        ]
        for each in buttons:
            each.setAutoDefault(False)
        self.lay_out(
            row(Label("Compare with"), self.since, self.day, self.progress, None, self.scope),
            self.story,
            (self.table, 1),
            row((Label(_KEY, "small", "muted"), 1), *buttons),
        )
        self.resize(1180, 660)
        self.since.activated.connect(self._choose)
        self.day.changed.connect(self._choose)
        self.scope.chosen.connect(self._show)
        self.table.row_selected.connect(self._tell)
        self._tracker.changed.connect(self._show)
        self._tracker.in_detail = True
        self._choose()

    def chart_provenance(self) -> About:
        return self._about

    def done(self, result: int) -> None:
        self._tracker.in_detail = False
        if self._tracker.problem:
            self._tracker.compare_with("last")
        super().done(result)

    def _choose(self) -> None:
        since = self._choices[self.since.currentText()]
        self.day.setVisible(since is None)
        with suppress(InputError):  # The date is only half typed.
            self._tracker.compare_with(since or self.day.day)
        self._show()

    def _show(self) -> None:
        tracker, changes = self._tracker, self._tracker.changes
        is_ready = changes is not None and not tracker.job.busy
        self.progress.setVisible(not is_ready and not tracker.problem)
        if changes is None or not is_ready:
            self.story.setText(tracker.problem or (changes_headline(changes) if changes else ""))
            self.table.show_table(Table("", (), ()))
            return
        self._moves = list(changes.moves) if self.scope.index else changes.by_team()
        table = what_changed_table(changes, self._moves)
        self.table.show_table(table)
        self.story.setText(table.caption)

    def _tell(self, index: int) -> None:
        if changes := self._tracker.changes:
            self.story.setText(change_story(changes, self._moves[index]))
