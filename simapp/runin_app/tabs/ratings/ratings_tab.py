"""The Ratings tab: how good the model thinks each team is, in goals."""

import numpy as np

from runin.analysis.goal_ratings import goal_ratings
from runin.model.ratings import Fit
from runin.report.charts import ratings_chart
from runin.report.club_looks import Looks, club_looks
from runin.report.text.numbers import with_minus
from runin_app import theme
from runin_app.charts.chart_view import ChartView
from runin_app.state.document import Document
from runin_app.tabs.view import View
from runin_app.widgets.layout import Rule, column, row
from runin_app.widgets.plain_text import ElidedLabel, Label, tip
from runin_app.widgets.table_view import TableView

TABLE_WIDTH, TALLEST_ROW = 370, 36


class RatingsView(View):
    follows = ("forecast", "selection")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._drawn: tuple[Fit, str | None, Looks] | None = None
        self.headline = Label(kind="headline", wrap=True)
        self.chart = ChartView()
        self.table = TableView("Ratings")
        self.table.setFixedWidth(TABLE_WIDTH)
        self.table.tallest_row = TALLEST_ROW
        self.home, self.rho = ElidedLabel(tone="muted"), ElidedLabel(tone="muted")
        self.rho_title = Label("Low scores", "strong")
        titles = column(Label("Home advantage", "strong"), self.rho_title, gap=3)
        lines = row(titles, (column(self.home, self.rho, gap=3), 1), gap=theme.GAP)
        left = column(self.headline, (self.chart, 1), Rule(), lines)
        self.setLayout(row((left, 1), self.table, gap=theme.MARGIN))
        self.chart.clicked.connect(self._select_nearest)
        self.table.row_selected.connect(self._select_row)
        self.table.row_activated.connect(lambda: self.view_requested.emit("Team"))

    def refresh(self) -> None:
        assert self.document.forecast is not None
        fit, team = self.document.forecast.fit, self.document.chosen_team
        looks = club_looks(fit.teams, self.document.project.looks)
        if self._drawn is not None and self._drawn[0] is fit and self._drawn[1:] == (team, looks):
            return  # A pin seldom changes the ratings.
        self._drawn = fit, team, looks
        self.headline.setText(ratings_chart.ratings_line(fit))
        self.chart.show_chart(ratings_chart.ratings_chart(fit, looks, team), caption=False)
        table = ratings_chart.strength_table(fit, ranges=False)
        self.table.show_table(table)
        if team is not None:
            self.table.select_row([cells[0] for cells in table.rows].index(team))
        self.home.setText(ratings_chart.home_advantage_line(fit))
        self.rho_title.setToolTip(
            tip(with_minus(f"Dixon and Coles’s adjustment for low scores (ρ): {fit.rho:.3f}"))
        )
        self.rho.setText(ratings_chart.rho_line(fit))

    def _select_row(self, index: int) -> None:
        self.document.select_team(str(self.table.table.rows[index][0]))

    def _select_nearest(self, scored: float, conceded: float) -> None:
        assert self.document.forecast is not None
        fit = self.document.forecast.fit
        goals = goal_ratings(fit)
        gaps = np.hypot(goals.scored[0] - scored, goals.conceded[0] - conceded)
        self.document.select_team(fit.teams[gaps.argmin()])
