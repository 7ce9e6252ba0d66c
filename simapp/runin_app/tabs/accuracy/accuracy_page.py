"""A page that recomputes its result in the background whenever its inputs change."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from runin.progress import Progress
from runin.project.project import Project
from runin.report.report import About, Report
from runin_app import theme
from runin_app.state.document import Document
from runin_app.state.jobs import Job
from runin_app.widgets.buttons import button
from runin_app.widgets.layout import Part, Stack, column, row
from runin_app.widgets.plain_text import ElidedLabel, Label, tip
from runin_app.widgets.task import ProgressBar

Answer = TypeVar("Answer")

MORE_SEASONS = (
    "Open earlier seasons’ files together with this one, or use File ▸ Get a competition, which "
    "brings two with it."
)


class Page(Generic[Answer], QWidget):
    """Subclasses define the inputs, the computation and how its result is drawn."""

    answered = Signal()  # `answer` has arrived or gone.

    def __init__(self, document: Document, doing: str) -> None:
        super().__init__()
        self.document, self._doing = document, doing
        self.answer: Answer | None = None
        self.about: About = {}  # Credits the charts when they are saved.
        self.controls = QWidget()  # Shown by the view, beside its choice of page.
        self.headline, self.notes = Label(kind="headline", wrap=True), ElidedLabel(tone="muted")
        self.status, self.reason = Label(kind="headline"), Label(tone="muted", wrap=True)
        self.job = Job(self)
        self._asked: Hashable = None
        self._bar = ProgressBar(self.job)
        self.stop_button, self.start_button = (
            button("Stop", self.stop),
            button("Start", self._start),
        )
        self.reason.setFixedWidth(560)
        actions = row(self.stop_button, self.start_button, None)
        waiting, self._body = QWidget(), QWidget()
        text = column((None, 2), self.status, self.reason, self._bar, actions, (None, 3), gap=14)
        waiting.setLayout(row(None, text, None))
        self._stack = Stack(self)
        self._stack.addWidget(waiting)
        self._stack.addWidget(self._body)
        self.job.ready.connect(self._receive)
        self.job.refused.connect(self._refuse)
        self.job.busy_changed.connect(self._follow_work)
        document.opened.connect(self._abandon)

    def chart_provenance(self) -> About:
        return self.about

    def question(self, project: Project) -> Hashable:
        """Return every input that the result depends on."""
        raise NotImplementedError

    def work(self, project: Project) -> Callable[[Progress], Answer]:
        raise NotImplementedError

    def credit(self, project: Project) -> About:
        raise NotImplementedError

    def draw(self, answer: Answer) -> None:
        raise NotImplementedError

    def build_report(self, answer: Answer) -> Report:
        raise NotImplementedError

    def report(self) -> Report | None:
        return None if self.answer is None else self.build_report(self.answer)

    def lay_out(self, *parts: Part) -> None:
        heading = column(self.headline, self.notes, gap=2)
        self._body.setLayout(column(heading, (row(*parts, gap=theme.MARGIN), 1), gap=theme.GAP))

    def show_finding(self, finding: str, notes: Sequence[str]) -> None:
        self.headline.setText(finding)
        self.notes.setText(" ".join(notes))
        self.notes.setVisible(bool(notes))
        self.notes.setToolTip(tip("\n".join(notes)))

    def follow_project(self) -> None:
        if self.question(self.document.project) != self._asked:
            self._start()

    def stop(self) -> None:
        self.job.cancel()

    def _abandon(self) -> None:
        """Cancel work on a closed project, which would only slow the next one's forecasts."""
        if self.job.busy:
            self._asked = None
            self.stop()

    def _start(self) -> None:
        project = self.document.project
        self._asked, self.about = self.question(project), self.credit(project)
        self._bar.setRange(0, 0)
        self._wait(self._doing, "Each forecast uses only what was known before it was made.")
        self.job.start(self.work(project))

    def _follow_work(self, busy: bool) -> None:
        self._bar.setVisible(busy)
        self.stop_button.setVisible(busy)
        self.start_button.setVisible(not busy)
        if not busy:
            self._wait("Stopped", "")  # Until an answer or a refusal follows.

    def _refuse(self, reason: str) -> None:
        advice = f"\n\n{MORE_SEASONS}" * self.document.project.rules.has_table
        self._wait("Too little is loaded to tell", reason + advice)
        self.start_button.hide()

    def _wait(self, status: str, reason: str) -> None:
        self.answer = None
        self.status.setText(status)
        self.reason.setText(reason)
        self._stack.setCurrentIndex(0)
        self.answered.emit()

    def _receive(self, answer: Answer) -> None:
        self.answer = answer
        self.draw(answer)
        self._stack.setCurrentWidget(self._body)
        self.answered.emit()
