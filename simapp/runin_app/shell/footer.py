"""The status line, which shows the model's evidence, the notes and the forecast's progress."""

from contextlib import suppress

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from runin.errors import InputError
from runin.grammar import counted
from runin.project.edits.editable_matches import known_season
from runin.project.missing_evidence import most_helpful
from runin.report.provenance import notes_on_awards, notes_on_deductions, notes_on_rules
from runin_app import theme
from runin_app.state.document import Document
from runin_app.state.menu_advice import advised_notes
from runin_app.widgets.buttons import link
from runin_app.widgets.forms import NotesDialog
from runin_app.widgets.layout import row
from runin_app.widgets.plain_text import ElidedLabel, Label, tip
from runin_app.widgets.task import PROGRESS_DELAY_MS, ProgressBar

MESSAGE_MS = 8_000


def notes_on(document: Document) -> list[str]:
    """List the notes from the model, schedule and import, and the unconfirmed rules."""
    project, forecast = document.project, document.forecast
    notes = list(forecast.fit.notes if forecast else ())
    with suppress(InputError):  # The refusal is already on screen.
        notes += (*project.expectations_notes, *project.schedule.notes)
        known = known_season(project)
        notes += (*notes_on_awards(known), *notes_on_deductions(known))
    notes += project.origin.report.notes
    notes += notes_on_rules(project.rules)
    return advised_notes(project, dict.fromkeys(notes))


class Footer(QWidget):
    command_requested = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.evidence = ElidedLabel(kind="small", tone="muted")
        self.offer = link("", lambda: self.command_requested.emit("file.missing"))
        self.notes = link("", self._show_notes)
        self.runs = Label(kind="small", tone="muted")
        self.progress = ProgressBar(document.forecaster.job)
        self.progress.setFixedWidth(160)
        self.stop = link("Stop", document.forecaster.stop)
        for each in (self.offer, self.notes, self.stop):
            each.setFont(theme.font("small"))
        self.setLayout(
            row((self.evidence, 1), self.offer, self.notes, self.runs, self.progress, self.stop)
        )
        self.setContentsMargins(theme.MARGIN, 0, theme.MARGIN, 0)
        self.setFixedHeight(24)
        self._message = ""
        self._message_over = QTimer(self, singleShot=True, interval=MESSAGE_MS)
        self._message_over.timeout.connect(lambda: self.show_status(""))
        self._slow = QTimer(self, singleShot=True, interval=PROGRESS_DELAY_MS)
        self._slow.timeout.connect(lambda: self._show_progress(True))
        document.opened.connect(lambda: self.show_status(""))
        document.forecast_changed.connect(self._describe)
        document.forecaster.job.busy_changed.connect(self._follow_work)
        self._follow_work(document.forecaster.job.busy)
        self._describe()

    def show_status(self, text: str) -> None:
        self._message = text
        if text:
            self._message_over.start()
        self._describe()

    def _describe(self) -> None:
        forecast = self._document.forecast
        self.evidence.setText(self._message or (forecast.fit.evidence if forecast else ""))
        self.evidence.set_tone("accent" if self._message else "muted")
        count = len(notes_on(self._document)) if self._document.forecaster.has_answer else 0
        self.notes.setText(counted(count, "note"))
        self.notes.setVisible(count > 0)
        missing = None
        with suppress(InputError):  # The refusal is already on screen.
            missing = most_helpful(self._document.project) if forecast else None
        self.offer.setVisible(missing is not None)
        if missing:
            self.offer.setText(f"Add {missing.kind}…")
            self.offer.setToolTip(tip(missing.reason))
        runs = counted(forecast.runs, "simulated season") if forecast else ""
        self.runs.setText(f"First look: {runs}" if self._document.forecaster.is_draft else runs)

    def _follow_work(self, busy: bool) -> None:
        self._show_progress(False)
        if busy:
            self.progress.setMaximum(0)
            self._slow.start()
        else:
            self._slow.stop()

    def _show_progress(self, shown: bool) -> None:
        self.runs.setVisible(not shown)
        self.progress.setVisible(shown)
        self.stop.setVisible(shown)

    def _show_notes(self) -> None:
        NotesDialog(self, "Notes", "Notes on this forecast", notes_on(self._document)).ask()
