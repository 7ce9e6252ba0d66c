"""The pages that score past forecasts of seasons and of matches."""

from collections.abc import Callable, Hashable

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QLineEdit

from runin.errors import InputError
from runin.evaluation.match_backtest import MatchBacktest
from runin.evaluation.season_backtest import DEFAULT_SHARES, SeasonBacktest
from runin.model.model_settings import MODEL_KINDS, settings_for, xi_of
from runin.progress import Progress
from runin.project.backtests import (
    about_backtest,
    backtest_project,
    backtest_project_matches,
    parse_cut_offs,
    seasons_of,
)
from runin.project.project import Project
from runin.report.accuracy_report import backtest_report
from runin.report.charts import accuracy_charts as charts
from runin.report.content import Table
from runin.report.report import About, Report
from runin.report.tables import accuracy_tables
from runin_app.charts.chart_view import ChartView
from runin_app.dialogs.export import save_export
from runin_app.state.document import Document
from runin_app.tabs.accuracy.accuracy_page import Page
from runin_app.widgets import messages
from runin_app.widgets.buttons import button
from runin_app.widgets.layout import column, row, section_title
from runin_app.widgets.plain_text import Label, tip
from runin_app.widgets.table_view import ROW_HEIGHT, TableView

ROOM_FOR_BARS, TALLEST_ROW = 1240, 56


class SeasonsPage(Page[SeasonBacktest]):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "Forecasting past seasons…")
        self._shares: tuple[float, ...] = DEFAULT_SHARES
        self.cut_offs, self.zone = QLineEdit(self._shares_text()), QComboBox()
        self.cut_offs.setAccessibleName("When to forecast, in per cent of the season played")
        self.cut_offs.setToolTip(
            tip("Any shares of the season played; 0 is before the first match")
        )
        self.cut_offs.setFixedWidth(130)
        self.cut_offs.editingFinished.connect(self._change_cut_offs)
        self.zone.setAccessibleName("Zone")
        self.zone.setMinimumWidth(150)
        self.zone.addItem("All zones")
        self.zone.activated.connect(self._draw_zone)
        cut_offs = row(Label("Forecast at % played", tone="muted"), self.cut_offs)
        self.controls.setLayout(row(cut_offs, row(Label("Zone", tone="muted"), self.zone), gap=16))
        self.table, self.errors, self.reliability = TableView(), ChartView(), ChartView()
        key = Label(accuracy_tables.SEASON_KEY, tone="muted", wrap=True)
        self.table.tallest_row = TALLEST_ROW
        self.lay_out((column((self.table, 1), key), 9), (self.errors, 5), (self.reliability, 6))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.errors.setVisible(self.width() >= ROOM_FOR_BARS)  # The table has the same figures.

    def question(self, project: Project) -> Hashable:
        return seasons_of(project), _models(project), project.rules, project.seed, self._shares

    def work(self, project: Project) -> Callable[[Progress], SeasonBacktest]:
        shares = self._shares
        return lambda progress: backtest_project(project, shares, progress=progress)

    def credit(self, project: Project) -> About:
        return about_backtest(project)

    def draw(self, answer: SeasonBacktest) -> None:
        self.show_finding(
            accuracy_tables.season_finding(answer), accuracy_tables.season_notes(answer)
        )
        self.table.show_table(accuracy_tables.season_scores_table(answer))
        self.errors.show_chart(charts.points_error_chart(answer))
        chosen = self.zone.currentText()
        self.zone.clear()
        self.zone.addItems(["All zones", *answer.zones])
        self.zone.setCurrentText(chosen)
        self._draw_zone()

    def build_report(self, answer: SeasonBacktest) -> Report:
        return backtest_report(self.about, answer, None)

    def _draw_zone(self) -> None:
        if self.answer:
            zone = self.zone.currentText() if self.zone.currentIndex() else None
            self.reliability.show_chart(charts.zone_reliability_chart(self.answer, zone))

    def _change_cut_offs(self) -> None:
        try:
            self._shares = parse_cut_offs(self.cut_offs.text())
        except InputError as error:
            self.cut_offs.setText(self._shares_text())
            messages.warn(self, str(error))
        else:
            self.follow_project()

    def _shares_text(self) -> str:
        return ", ".join(f"{share * 100:g}" for share in self._shares)


class MatchesPage(Page[MatchBacktest]):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "Forecasting past matches, week by week…")
        self.table, self.bands, self.reliability = TableView(), TableView(), ChartView()
        key = Label(accuracy_tables.MATCH_KEY, tone="muted", wrap=True)
        tables = column(
            (self.table, 2), key, section_title("Chances given, and what happened"), (self.bands, 1)
        )
        self.lay_out((tables, 1), (self.reliability, 1))
        self.save_button = button("Save every match…", self._save_every_match)
        self.save_button.setToolTip(tip("A row for each match, with the chances that it was given"))
        self.controls.setLayout(row(self.save_button))
        self.answered.connect(lambda: self.save_button.setEnabled(self.answer is not None))

    def question(self, project: Project) -> Hashable:
        return seasons_of(project), _models(project)

    def work(self, project: Project) -> Callable[[Progress], MatchBacktest]:
        return lambda progress: backtest_project_matches(project, progress)

    def credit(self, project: Project) -> About:
        return about_backtest(project, runs=None)

    def draw(self, answer: MatchBacktest) -> None:
        self.show_finding(
            accuracy_tables.match_finding(answer), accuracy_tables.match_notes(answer)
        )
        _show_whole(self.table, accuracy_tables.match_scores_table(answer))
        self.bands.show_table(accuracy_tables.match_reliability_table(answer))
        self.reliability.show_chart(charts.match_reliability_chart(answer))

    def build_report(self, answer: MatchBacktest) -> Report:
        return backtest_report(self.about, None, answer)

    def _save_every_match(self) -> None:
        if (answer := self.answer) is not None:
            title, about = "Every match forecast", self.about
            path = save_export.choose_path(self, title, (".csv", ".xlsx", ".json"))
            save_export.write(
                self,
                path,
                lambda _: Report(title, about, [accuracy_tables.each_match_table(answer)]),
            )


def _show_whole(view: TableView, table: Table) -> None:
    """Show the table no taller than its rows, so that the key follows directly."""
    view.show_table(table)
    view.setMaximumHeight(ROW_HEIGHT * (len(table.rows) + 1) + 10)


def _models(project: Project) -> Hashable:
    rates = tuple(xi_of(settings_for(kind, project.model)) for kind in MODEL_KINDS)
    return rates, project.model.use_odds, project.background.evidence
