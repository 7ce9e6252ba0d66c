"""The dialog that compares every scenario side by side."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QWidget

from runin.analysis.zone_targets import title_zone
from runin.competition.rules import Zone
from runin.competition.scenario import BASELINE
from runin.progress import Progress, part_of
from runin.project.edits.scenarios import scenario_words
from runin.project.project import Project
from runin.report.report import About
from runin.report.scenario_comparison import Summary, comparison_report, comparison_table, summarise
from runin.simulation.forecast import Forecast
from runin.simulation.run import simulate
from runin_app.dialogs.export.save_export import save_report
from runin_app.state.document import Document
from runin_app.widgets.buttons import button
from runin_app.widgets.forms import Form
from runin_app.widgets.layout import row
from runin_app.widgets.plain_text import ElidedLabel, Label
from runin_app.widgets.table_view import TableView
from runin_app.widgets.task import run_task


def compare(parent: QWidget, document: Document) -> None:
    work = partial(_forecasts, document.project, document.baseline)
    baseline, summaries = run_task(parent, "Forecasting every scenario…", work)
    ComparisonDialog(parent, document.project.name, baseline, summaries, document.zone).ask()


class ComparisonDialog(Form):
    def __init__(
        self,
        parent: QWidget,
        league: str,
        baseline: Forecast,
        summaries: list[Summary],
        zone: Zone | None,
    ) -> None:
        super().__init__(parent, "Compare scenarios")
        self._league, self._baseline, self._summaries = league, baseline, summaries
        self.measure = QComboBox()
        self.measure.setAccessibleName("Figure to compare")
        points = ["Projected points"] if baseline.setup.rules.has_table else []
        self.measure.addItems([*(each.name for each in baseline.zones), *points])
        zone = zone or title_zone(baseline.zones)
        self.measure.setCurrentText(zone.name if zone else "")
        self.table = TableView("Scenarios side by side")
        self.caption = ElidedLabel(tone="muted")
        scenarios = [summary.scenario for summary in summaries[1:]]
        ways = (f"{each.name}: {scenario_words(each).lower()}" for each in scenarios)
        self.ways = Label(
            " · ".join((f"{BASELINE.name}: no what-ifs", *ways)), "small", "whatif", wrap=True
        )
        box = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        box.rejected.connect(self.reject)
        self.lay_out(
            row(Label("Scenarios side by side", "headline"), None, self.measure),
            self.ways,
            (self.table, 1),
            row(
                (self.caption, 1), button("Copy", self.table.copy), button("Save…", self.save), box
            ),
        )
        self.measure.currentIndexChanged.connect(self._show)
        self._show()
        width = min(max(660, 320 + 190 * len(scenarios)), parent.width())
        self.resize(width, min(190 + 24 * len(baseline.teams), parent.height()))

    def chart_provenance(self) -> About:
        return comparison_report(self._league, self._baseline, self._summaries).about

    def save(self) -> None:
        report = comparison_report(self._league, self._baseline, self._summaries)
        shown = self.table.table
        # The table on show comes first, for the formats that hold only one.
        others = (table for table in report.tables if table.title != shown.title)
        save_report(self, replace(report, parts=[shown, *others]))

    def _show(self) -> None:
        zone = (*self._baseline.zones, None)[self.measure.currentIndex()]
        table = comparison_table(self._baseline, self._summaries, zone)
        self.table.show_table(table)
        self.caption.setText(table.caption)


def _forecasts(
    project: Project, baseline: Forecast | None, progress: Progress
) -> tuple[Forecast, list[Summary]]:
    plain = project.setup(BASELINE)
    if baseline is None or baseline.setup != plain:
        baseline = simulate(plain, part_of(progress, 0, 2))
        progress = part_of(progress, 1, 2)
    return baseline, summarise(baseline, project.scenarios, progress)
