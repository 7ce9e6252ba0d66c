"""Builds a question from pickers, and answers it again whenever it or the forecast changes."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QPushButton, QWidget

from runin.analysis.clinching.proofs import proofs_of
from runin.analysis.events.conditions import Condition, Question
from runin.analysis.events.event_chance import EventChance, event_chance
from runin.analysis.events.question_terms import QuestionTerms
from runin.errors import InputError
from runin.progress import Cancelled
from runin.report.example_questions import example_questions
from runin.report.text import event_sentences
from runin.simulation.forecast import Forecast
from runin_app.dialogs.export.season_browser import SeasonBrowser
from runin_app.dialogs.export.snapshot import Snapshot
from runin_app.state.document import Document
from runin_app.state.jobs import Job
from runin_app.widgets.buttons import button, link
from runin_app.widgets.condition_picker import ConditionPicker
from runin_app.widgets.forms import Form
from runin_app.widgets.layout import Rule, column, row, section_title
from runin_app.widgets.plain_text import Label, literal
from runin_app.widgets.task import ProgressBar, run_task

_MOST_CONDITIONS = 5  # In each list, so that both fit on a small screen.
_WIDTH = 850


class ConditionList(QWidget):
    """A heading and a picker for each condition, of which at least `fewest` stay."""

    changed = Signal()

    def __init__(self, heading: str, fewest: int) -> None:
        super().__init__()
        self.pickers: list[ConditionPicker] = []
        self._removers: list[QPushButton] = []
        self._fewest = fewest
        self._rows = column(section_title(heading), gap=6)
        self.setLayout(self._rows)
        self._update()

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return tuple(picker.condition for picker in self.pickers)

    def add(self, picker: ConditionPicker) -> None:
        remove = link("Remove", lambda: self._remove_by_hand(picker))
        remove.setAutoDefault(False)
        line = QWidget()
        line.setLayout(row((picker, 1), remove))
        self._rows.addWidget(line)
        self.pickers.append(picker)
        self._removers.append(remove)
        picker.changed.connect(self.changed)
        self._update()

    def remove(self, picker: ConditionPicker) -> None:
        del self._removers[self.pickers.index(picker)]
        self.pickers.remove(picker)
        if line := picker.parentWidget():
            line.hide()
            line.deleteLater()
        self._update()

    def _remove_by_hand(self, picker: ConditionPicker) -> None:
        self.remove(picker)
        self.changed.emit()

    def _update(self) -> None:
        self.setHidden(not self.pickers)
        for remove in self._removers:
            remove.setVisible(len(self.pickers) > self._fewest)


class AskDialog(Form):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent, "Ask anything")
        self._document = document
        self._forecast: Forecast | None = None
        self._examples: dict[str, Question] = {}
        self.answer: EventChance | None = None
        self.job = Job(self)
        self.that = ConditionList("What is the chance that…", 1)
        self.given = ConditionList("…given that", 0)
        self.add_that = link("+ And…", lambda: self._add(self.that))
        self.add_given = link("+ Given that…", lambda: self._add(self.given))
        self.example_links = [link("", partial(self._show_example, n)) for n in range(4)]
        self.figure, self.sentence = Label(kind="title"), Label(kind="headline", wrap=True)
        self.basis = Label(tone="muted", wrap=True)
        self.note = Label(event_sentences.GIVEN_IS_NO_PIN, "small", "muted", wrap=True)
        self.copy = button("Copy the answer", self.sentence.copy)
        self.show_season = button("Show me such a season", self._browse, primary=True)
        self.progress = ProgressBar(self.job)
        self._lay_out()
        for part in self.that, self.given:
            part.changed.connect(self._count)
        self.job.ready.connect(self._show_answer)
        self.job.refused.connect(self._show_problem)
        self.job.progressed.connect(self.progress.show)
        self.job.busy_changed.connect(self.progress.hide)
        self.finished.connect(lambda: self._use(None))  # So as not to keep an old forecast alive.
        document.forecast_changed.connect(self._follow)
        document.opened.connect(self._clear)

    @property
    def question(self) -> Question:
        return Question(self.that.conditions, self.given.conditions)

    def set_question(self, question: Question) -> None:
        self._clear()
        for part, conditions in zip((self.that, self.given), question, strict=True):
            for condition in conditions:
                part.add(picker := ConditionPicker(self._terms, self._document.team))
                picker.set_condition(condition)
        self._count()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def _lay_out(self) -> None:
        close, self._pickers = button("Close", self.reject), QWidget()
        self._pickers.setLayout(
            column(
                row(Label("Try:", tone="muted"), *self.example_links, None, gap=12),
                self.that,
                self.given,
                row(self.add_that, self.add_given, None, gap=12),
                gap=10,
            )
        )
        self.sentence.setMinimumWidth(_WIDTH)
        self.progress.setFixedWidth(90)
        self.progress.hide()
        self.lay_out(
            self._pickers,
            Rule(),
            column(self.figure, self.sentence, self.basis, self.note, gap=6),
            row(self.show_season, self.copy, self.progress, None, close),
        )
        if layout := self.layout():
            layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)

    def _follow(self) -> None:
        if self.isVisible():
            self._use(self._document.forecast)

    def _use(self, forecast: Forecast | None) -> None:
        self._forecast = forecast
        self._pickers.setEnabled(forecast is not None)
        if forecast is None:
            self._show_problem(self._document.forecaster.problem or "Waiting for the forecast…")
            return
        self._terms = QuestionTerms(forecast.setup)
        for picker in (*self.that.pickers, *self.given.pickers):
            picker.set_terms(self._terms)
        self._examples = example_questions(forecast, self._terms, self._document.team)
        titles = [*self._examples]
        for number, each in enumerate(self.example_links):
            each.setText(literal("".join(titles[number : number + 1])))
            each.setVisible(number < len(titles))
        if self.that.pickers:
            self._count()
        else:
            self._show_example(0)

    def _show_example(self, number: int) -> None:
        self.set_question([*self._examples.values()][number])

    def _clear(self) -> None:
        for part in self.that, self.given:
            for picker in part.pickers.copy():
                part.remove(picker)

    def _add(self, part: ConditionList) -> None:
        """Add a picker. One for "given" starts at the team's next match, as most do."""
        team = self._document.team
        if part is self.given and len(own := self.that.pickers[0].who.value.teams) == 1:
            team = own[0]
        part.add(picker := ConditionPicker(self._terms, team))
        if part is self.given and (wins := self._terms.results(team, "win")):
            picker.set_condition(Condition(picker.who.value, wins[: len(part.pickers)][-1]))
        picker.who.setFocus()
        self._count()

    def _count(self) -> None:
        self.add_that.setEnabled(len(self.that.pickers) < _MOST_CONDITIONS)
        self.add_given.setEnabled(len(self.given.pickers) < _MOST_CONDITIONS)
        self.note.setVisible(bool(self.given.pickers))
        if (forecast := self._forecast) is None:
            return
        try:
            question = self.question
        except InputError as error:
            self._show_problem(str(error))
            return
        proofs = self._document.proofs if forecast is self._document.forecast else None
        self._set_answer(None)
        self.job.start(
            lambda progress: event_chance(
                question, forecast, lambda: proofs or proofs_of(forecast, progress), progress
            )
        )

    def _set_answer(self, answer: EventChance | None) -> None:
        """Keep the answer. Without one, fade the last and disable what would use it."""
        self.answer = answer
        self.figure.set_tone("accent" if answer else "muted")
        self.sentence.set_tone("ink" if answer else "muted")
        self.copy.setEnabled(answer is not None)
        self.show_season.setEnabled(answer is not None and answer.impossible is None)

    def _show_answer(self, answer: EventChance) -> None:
        assert self._forecast is not None
        setup = self._forecast.setup
        self.figure.setText(event_sentences.figure_text(answer) or "?")
        self.sentence.setText(event_sentences.answer_sentence(answer, setup))
        self.basis.setText(event_sentences.count_sentence(answer, setup))
        self._set_answer(answer)

    def _show_problem(self, message: str) -> None:
        self.job.cancel()
        self._set_answer(None)
        self.figure.setText("?")
        self.sentence.setText(message)
        self.basis.clear()

    def _browse(self) -> None:
        try:
            subject = run_task(self, "Simulating…", Snapshot(self._document).subject)
            self._use(subject.forecast)  # The one on show may be a draft, or out of date.
            that, given = self.question
        except Cancelled:
            return
        except InputError as error:
            self._show_problem(str(error))
            return
        team = next(iter(that[0].subject.teams), self._document.team)
        SeasonBrowser(subject, team, self, (*that, *given)).ask()
