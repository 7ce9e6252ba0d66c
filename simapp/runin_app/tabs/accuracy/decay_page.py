"""The page that finds the best decay rate, and applies it."""

from collections.abc import Callable, Hashable

from msgspec.structs import replace

from runin.evaluation.tuning import Tuning
from runin.model.model_settings import MODEL_KINDS, ModelKind, xi_of
from runin.progress import Progress
from runin.project.backtests import about_tuning, seasons_of, tune_project
from runin.project.project import Project
from runin.report.accuracy_report import tuning_report
from runin.report.charts.accuracy_charts import decay_chart, tuning_chart
from runin.report.report import About, Report
from runin.report.tables.accuracy_tables import TUNING_KEY, half_life_text
from runin_app.charts.chart_view import ChartView
from runin_app.state.document import Document
from runin_app.tabs.accuracy.accuracy_page import Page
from runin_app.widgets.buttons import Segmented, button
from runin_app.widgets.layout import row


class DecayPage(Page[Tuning]):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "Trying each rate of fading, week by week…")
        self.model = Segmented("Model to tune", [kind.capitalize() for kind in MODEL_KINDS])
        self.model.set_index(MODEL_KINDS.index(document.project.model.kind))
        self.model.chosen.connect(self.follow_project)
        self.apply_button = button("", self._apply, primary=True)
        self.controls.setLayout(row(self.model, self.apply_button, gap=16))
        self.scores, self.curves = ChartView(), ChartView()
        self.lay_out((self.scores, 6), (self.curves, 5))
        self.answered.connect(self._offer_best)

    @property
    def _kind(self) -> ModelKind:
        return MODEL_KINDS[self.model.index]

    def question(self, project: Project) -> Hashable:
        return seasons_of(project), self._kind, project.model.use_odds, project.background.evidence

    def work(self, project: Project) -> Callable[[Progress], Tuning]:
        kind = self._kind
        return lambda progress: tune_project(project, kind, progress)

    def credit(self, project: Project) -> About:
        return about_tuning(project, self._kind)

    def draw(self, answer: Tuning) -> None:
        self.scores.show_chart(tuning_chart(answer))
        self.curves.show_chart(decay_chart(answer))

    def build_report(self, answer: Tuning) -> Report:
        return tuning_report(self.about, answer)

    def follow_project(self) -> None:
        super().follow_project()
        self._offer_best()

    def _offer_best(self) -> None:
        tuning, model = self.answer, self.document.project.model
        in_use = tuning and (tuning.kind, tuning.best_xi) == (model.kind, xi_of(model))
        self.apply_button.setEnabled(tuning is not None and not in_use)
        if tuning is None:
            self.apply_button.setText("Use the best rate")
            return
        best = f"{'' if tuning.kind == model.kind else f'{tuning.kind}, '}rate {tuning.best_xi:g}"
        self.apply_button.setText(f"{best.capitalize()} is in use" if in_use else f"Use {best}")
        now = f"Now in use: {model.kind}, rate {xi_of(model):g}, {half_life_text(xi_of(model))}."
        self.show_finding(tuning.verdict, [now, TUNING_KEY])

    def _apply(self) -> None:
        if self.answer:
            model = replace(
                self.document.project.model, kind=self.answer.kind, xi=self.answer.best_xi
            )
            project = replace(self.document.project, model=model)
            self.document.edit("Use the best rate of fading", project)
