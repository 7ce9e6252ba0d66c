"""The Timeline tab: how the chances moved, round by round."""

import dataclasses
from functools import partial

from msgspec.structs import replace
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from runin.analysis.clinching.proofs import Proofs
from runin.analysis.timeline import RoundEnd
from runin.analysis.zone_targets import title_zone, usual_zone
from runin.competition.rules import Zone
from runin.report.charts.timeline_charts import chances_chart, projected_points_chart, rounds_axis
from runin.report.club_looks import club_looks
from runin.report.content import Marker, Table
from runin.report.context import about_timeline
from runin.report.report import About
from runin.simulation.forecast import Forecast
from runin_app import theme
from runin_app.charts.chart_view import ChartView
from runin_app.state.document import Document
from runin_app.state.jobs import Job
from runin_app.tabs.team_zone_chooser import Choosers
from runin_app.tabs.timeline.timeline_job import TimelineState, follow
from runin_app.tabs.view import View
from runin_app.widgets.buttons import Segmented, link
from runin_app.widgets.layout import Rule, column, row, section_title
from runin_app.widgets.plain_text import ElidedLabel, Label
from runin_app.widgets.table_view import ROW_HEIGHT, TableView
from runin_app.widgets.task import ProgressBar

SIDE_WIDTHS = 340, 430
_MOST_LINES = 6


class TimelineView(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.state: TimelineState | None = None
        self.job = Job(self)
        self._asked: tuple[Forecast, Proofs | None] | None = None
        self._usual: tuple[str | None, Zone] | None = None
        self.choosers = Choosers(document)
        self.headline = Label(kind="headline", wrap=True)
        self.measure = Segmented("What to chart", ["Chances", "Projected points"])
        self.chart = ChartView()
        self.earlier = link("‹ Earlier round", partial(self._step, -1))
        self.later = link("Later round ›", partial(self._step, 1))
        self.progress, self.stop = ProgressBar(self.job), link("Stop", self._give_up)
        self.progress.setFixedWidth(70)
        self.moved = Label(tone="muted", wrap=True)
        self.movers, self.lines = TableView("Biggest movers"), TableView("Points it will take")

        hint = "Click a point to rewind. Each uses only the results known then."
        foot = row(self.measure, (ElidedLabel(hint, "small", "muted"), 1), self.progress, self.stop)
        for each in (self.earlier, self.later):
            foot.addWidget(each)
        side = QWidget()
        side.setMinimumWidth(SIDE_WIDTHS[0])
        side.setMaximumWidth(SIDE_WIDTHS[1])
        movers = section_title("Biggest movers"), self.moved, (self.movers, 1)
        self._lines_title = section_title("Points it will take")
        lines = column(self._lines_title, self.lines, gap=2)
        side.setLayout(column((column(*movers, gap=4), 1), lines, gap=theme.GAP))
        top = row(self.choosers, (self.headline, 1), gap=theme.GAP)
        body = row((column((self.chart, 1), foot, gap=2), 2), (side, 1), gap=theme.MARGIN)
        self.setLayout(column(top, Rule(), (body, 1)))

        self.job.partly_ready.connect(self._accept)
        self.job.ready.connect(self._take_late_proofs)
        self.job.busy_changed.connect(self._show_progress)
        self.measure.chosen.connect(self._draw)
        self.chart.clicked.connect(self._rewind_to_nearest)
        self.movers.row_selected.connect(self._follow_mover)
        document.opened.connect(self._forget)
        document.forecaster.job.busy_changed.connect(self._give_way)
        self._show_progress(False)

    def chart_provenance(self) -> About | None:
        about, forecast = super().chart_provenance(), self.document.forecast
        return {**about, **about_timeline(forecast.setup.runs)} if about and forecast else None

    def refresh(self) -> None:
        document, forecast = self.document, self.document.forecast
        project = document.forecaster.answered
        assert forecast is not None
        # Proofs that arrive meanwhile wait for the end, as a restart would stop the workers.
        is_under_way = self.job.busy and self._asked and self._asked[0] is forecast
        if project is not None and (forecast, document.proofs) != self._asked and not is_under_way:
            self._asked = forecast, document.proofs
            # A draft has few runs: the other rounds keep the project's, and stay remembered.
            runs = document.project.runs
            asked = project.season, forecast, document.proofs, runs
            self.job.stream(partial(follow, *asked, evidence=project.background.evidence))
        else:
            self._draw()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._clear_if_stale()

    def _take_late_proofs(self) -> None:
        if self._asked != (self.document.forecast, self.document.proofs):
            self.invalidate()

    def _accept(self, state: TimelineState) -> None:
        if state.forecast is not self.document.forecast:
            return
        earlier, self.state = self.state, state
        if earlier is None or earlier.lines is not state.lines:
            lines = state.lines
            self.lines.show_table(
                Table(lines.title, lines.columns[:5], [r[:5] for r in lines.rows])
            )
            season = state.forecast.season
            is_table_over = season.ties and season.is_table_over
            for widget in (self._lines_title, self.lines):
                widget.setVisible(bool(lines.rows) and not is_table_over)
            rows = min(len(lines.rows), _MOST_LINES)
            self.lines.setFixedHeight(
                self.lines.horizontalHeader().sizeHint().height() + rows * ROW_HEIGHT + 4
            )
        if earlier is None or earlier.movers is not state.movers:
            self.moved.setText(state.movers.caption if state.movers else "")
            self.movers.show_table(state.movers or Table("", (), ()))
            self.movers.selectionModel().clear()
        self._draw()

    def _draw(self) -> None:
        state, document = self.state, self.document
        if state is None or state.forecast is not document.forecast:
            return
        forecast, now = state.forecast, state.now.stop
        team, zone = forecast.teams.index(document.team), self._zone(forecast)
        self.choosers.show_choice(forecast, document.team, zone)
        so_far = [each for each in state.timeline if each.stop.played <= now.played]
        has_points = forecast.setup.rules.has_table
        self.measure.setVisible(has_points)
        make = projected_points_chart if has_points and self.measure.index else chances_chart
        looks = club_looks(forecast.teams, document.project.looks)
        chart = make(state.timeline, looks, zone, team)
        layers, last = list(chart.layers), state.stops[-1]
        if now.played < last.played:
            layers.append(Marker("x", now.rounds, "Results to here"))
        story = "What-if, in every round: " * forecast.setup.scenario.goes_beyond_live_scores
        story += make(so_far, looks, zone, team).caption
        axis = rounds_axis(last.rounds, state.stops)
        chart = dataclasses.replace(chart, x=axis, layers=layers, caption=story)
        self.headline.setText(story)
        self.chart.show_chart(chart, caption=False)
        self.earlier.setEnabled(now.played > 0)
        self.later.setEnabled(now.played < last.played)

    def _zone(self, forecast: Forecast) -> Zone:
        """Return the zone to show. The default stays fixed while the user moves between rounds."""
        team = self.document.chosen_team
        if self._usual is None or self._usual[0] != team or self._usual[1] not in forecast.zones:
            zone = usual_zone(forecast, forecast.teams.index(self.document.team))
            if not (team or forecast.season.ties):
                zone = forecast.zones[0]
            self._usual = team, zone if team else title_zone(forecast.zones) or zone
        return self.document.zone or self._usual[1]

    def _rewind_to_nearest(self, rounds: float) -> None:
        if self.state is not None:
            stops = [*self.state.stops, self.state.now.stop]
            self._rewind(min(stops, key=lambda stop: abs(stop.rounds - rounds)))

    def _step(self, direction: int) -> None:
        if self.state is not None:
            now = self.state.now.stop.played
            ahead = [s for s in self.state.stops[::direction] if (s.played - now) * direction > 0]
            if ahead:
                self._rewind(ahead[0])

    def _rewind(self, stop: RoundEnd) -> None:
        document = self.document
        if self.state is not None and stop.played != self.state.now.stop.played:
            # The favourite changes from round to round; the team being followed must not.
            zone = self._zone(self.state.forecast)
            self._usual = document.team, zone
            document.select_team(document.team)
            document.edit(f"Go to {stop.phrase}", replace(document.project, cut=stop.cutoff))

    def _follow_mover(self, index: int) -> None:
        team, zone = self.movers.table.rows[index][:2]
        self.document.select_team(str(team))
        self.document.select_zone(
            self.choosers.zone.itemData(self.choosers.zone.findText(str(zone)))
        )

    def _show_progress(self, busy: bool) -> None:
        self.progress.setVisible(busy)
        self.stop.setVisible(busy)

    def _give_up(self) -> None:
        self.job.cancel()
        self._clear_if_stale()

    def _give_way(self, is_forecasting: bool) -> None:
        """Pause for a new forecast and restart after it, except during a drag, which needs both."""
        is_dragged = self.isVisible() and self.document.forecaster.is_drafting
        if is_forecasting and self.job.busy and not is_dragged:
            self.job.cancel()
            self._asked = None

    def _forget(self) -> None:
        self.job.cancel()
        self._asked = self._usual = None
        self._clear_if_stale()

    def _clear_if_stale(self) -> None:
        if self.state is not None and self.state.forecast is not self.document.forecast:
            self.state = None
            self.chart.show_chart(None)
            for label in (self.headline, self.moved):
                label.clear()
            for table in (self.movers, self.lines):
                table.show_table(Table("", (), ()))
