"""Browsing single simulated seasons, and asking for one that meets some conditions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox, QWidget

from runin.analysis.events.conditions import Condition, Question
from runin.analysis.events.event_chance import EventChance, event_chance
from runin.analysis.events.predicates import InZone
from runin.analysis.events.question_terms import QuestionTerms
from runin.analysis.zone_targets import usual_zone
from runin.errors import InputError
from runin.report.context import ReportContext
from runin.report.report import About, Part, Report
from runin.report.season_search import SimulatedSeason, find_season
from runin.report.text.event_sentences import clause
from runin_app import theme
from runin_app.dialogs.export import save_export
from runin_app.state.jobs import Job
from runin_app.widgets.buttons import Segmented, button
from runin_app.widgets.condition_picker import ConditionPicker
from runin_app.widgets.forms import Form
from runin_app.widgets.layout import Rule, column, row, section_title
from runin_app.widgets.plain_text import ElidedLabel, Label
from runin_app.widgets.table_view import TableView
from runin_app.widgets.task import ProgressBar

_SHORT = {"Played": "P", "Won": "W", "Drawn": "D", "Lost": "L", "For": "F", "Against": "A"}
_FORMATS = (".xlsx", ".csv", ".png", ".svg", ".pdf", ".html", ".md", ".json")


class SeasonBrowser(Form):
    """Opens at a season that meets `asked`. Without that, the user picks what to find."""

    def __init__(
        self,
        subject: ReportContext,
        team: str,
        parent: QWidget | None = None,
        asked: Sequence[Condition] = (),
    ) -> None:
        forecast, scenario = subject.forecast, subject.forecast.setup.scenario
        of_scenario = "" if scenario.is_empty else f": {scenario.name}"
        super().__init__(parent, f"Simulated seasons{of_scenario}")
        self._subject, self.team, self._asked = subject, team, tuple(asked)
        self.season = SimulatedSeason(forecast, forecast.sample, 0, 1)
        self._scores_of: object = None
        self.job, self.count_job = Job(self), Job(self)
        self.number = QSpinBox(minimum=1, maximum=forecast.sample.size)
        self.number.setKeyboardTracking(False)
        self.number.setAccessibleName("Season number")
        self.number.setGroupSeparatorShown(True)
        self.number.setWrapping(True)
        self.picker = ConditionPicker(QuestionTerms(forecast.setup), team)
        if forecast.zones and not forecast.setup.rules.title_knockout:
            self.picker.what.choose(InZone(usual_zone(forecast, forecast.teams.index(team))))
        self.find_button = button("Find", self._find_or_stop, primary=True)
        self.progress = ProgressBar(self.job)
        self.progress.setFixedWidth(90)
        self.answer = ElidedLabel(tone="muted")
        self.headline, self.play_offs = ElidedLabel(kind="headline"), Label(wrap=True)
        self.table, self.scores = TableView("Final table"), TableView("Scorelines")
        self.whose = Segmented("Whose scorelines", ["All", "Chosen team’s"])
        self._lay_out()
        self.number.valueChanged.connect(self._go_to)
        self.picker.changed.connect(self._change_question)
        self.table.row_selected.connect(self._choose_row)
        self.whose.chosen.connect(self._show_scores)
        self.job.busy_changed.connect(self._show_search)
        self.job.ready.connect(self._show_found)
        self.job.refused.connect(self._show_refusal)
        self.count_job.ready.connect(self._show_count)
        for job in self.job, self.count_job:
            self.finished.connect(job.cancel)
        self._show_search(False)
        self._show(self.season)
        self._change_question()
        if asked:
            self._find(after=0)

    def chart_provenance(self) -> About:
        return self._subject.report(()).about

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return self._asked or (self.picker.condition,)

    def save(self) -> None:
        season, league = self.season, self._subject.report([])
        parts: list[Part] = [season.table(), *season.play_offs(), season.scorelines()]
        about = {**league.about, "Simulated season": season.number}
        path = save_export.choose_path(
            self, f"{league.title} simulated season {season.number}", _FORMATS
        )
        save_export.write(self, path, lambda _: Report(league.title, about, parts))

    def _lay_out(self) -> None:
        steps = button("Previous", self.number.stepDown), button("Next", self.number.stepUp)
        self.picker.setHidden(bool(self._asked))
        asked = clause(self._asked, self._subject.forecast.setup)
        asking = ElidedLabel(f"Show me one where {asked}".strip()), self.picker
        closing = button("Save this season…", self.save), button("Close", self.reject)
        scores = column(row(section_title("Scorelines"), None, self.whose), self.scores, gap=2)
        rules = self._subject.forecast.setup.rules
        table_width, has_knockout = 10 if rules.has_table else 5, bool(rules.knockouts)
        self.setLayout(
            column(
                row(*asking, self.find_button, self.progress, (self.answer, 1)),
                Rule(),
                row((self.headline, 1), Label("Season"), self.number, *steps),
                (
                    row(
                        (self.table, table_width),
                        (scores, 10 if has_knockout else 7),
                        gap=theme.MARGIN,
                    ),
                    1,
                ),
                row((self.play_offs, 1), *closing),
            )
        )
        self.setContentsMargins(theme.MARGIN, theme.GAP, theme.MARGIN, theme.GAP)
        for other in (*steps, *closing):
            other.setAutoDefault(False)
        self.find_button.setDefault(True)
        self.resize(1340 if has_knockout else 1240, 670)

    def _go_to(self, number: int) -> None:
        self.job.cancel()
        forecast = self._subject.forecast
        self._show(SimulatedSeason(forecast, forecast.sample, number - 1, number))

    def _find_or_stop(self) -> None:
        if self.job.busy:
            self.job.cancel()
            return
        self._find(after=self.season.number)

    def _find(self, after: int) -> None:
        subject = self._subject
        try:
            find = partial(find_season, subject.forecast, self.conditions, subject.proofs, after)
        except InputError as error:
            self._show_refusal(str(error))
        else:
            self.job.start(find)

    def _show(self, season: SimulatedSeason) -> None:
        self.season = season
        self.headline.setText(season.summary())
        self.play_offs.setText(" ".join(season.play_offs()))
        table = season.table()
        columns = [
            replace(each, title=_SHORT.get(each.title, each.title)) for each in table.columns
        ]
        rows = [
            [
                str(cell).removeprefix("Group ") if heading.divides else cell
                for cell, heading in zip(cells, columns, strict=True)
            ]
            for cells in table.rows
        ]
        self.table.show_table(replace(table, columns=columns, rows=rows))
        self._mark_team()

    def _mark_team(self) -> None:
        with QSignalBlocker(self.table):
            self.table.select_row(self.season.order().index(self.team))
        self._show_scores()

    def _show_scores(self) -> None:
        team = self.team if self.whose.index else None
        if (self.season, team) != self._scores_of:
            self._scores_of = self.season, team
            self.scores.show_table(self.season.scorelines(team))

    def _choose_row(self, row: int) -> None:
        self.team = self.season.order()[row]
        if self._asked:
            self._show_scores()
        else:
            self.picker.set_team(self.team)
            self._change_question()

    def _change_question(self) -> None:
        self.job.cancel()
        subject = self._subject
        if len(teams := self.picker.who.value.teams) == 1:
            self.team = teams[0]
        self._mark_team()
        try:
            question = Question(self.conditions)
        except InputError as error:
            self._show_refusal(str(error))
            return
        self.count_job.start(
            lambda progress: event_chance(
                question, subject.forecast, lambda: subject.proofs, progress
            )
        )

    def _show_count(self, count: EventChance) -> None:
        times = f"{count.hits:,}" if count.hits else "none"
        text = f"It happens in {times} of the forecast’s {count.runs:,} seasons."
        self.answer.show_message(text, "muted")

    def _show_search(self, is_busy: bool) -> None:
        self.find_button.setText("Stop" if is_busy else "Find")
        self.progress.setVisible(is_busy)

    def _show_found(self, season: SimulatedSeason) -> None:
        if season.batch is season.forecast.sample:
            with QSignalBlocker(self.number):
                self.number.setValue(season.number)
        if season.number > season.forecast.runs:
            self.count_job.cancel()
            text = f"Found beyond the forecast’s own seasons, at number {season.number:,}."
            self.answer.show_message(text, "muted")
        self._show(season)

    def _show_refusal(self, message: str) -> None:
        self.count_job.cancel()
        self.answer.show_message(message, "bad")
