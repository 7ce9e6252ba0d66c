"""The Team tab: where one team may finish, what it needs, and which matches matter to it."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QWidget

from runin.analysis.chance import CERTAIN
from runin.analysis.clinching.permutations import permutations
from runin.analysis.clinching.proofs import Proofs
from runin.analysis.points_needed import points_lines
from runin.analysis.rivals import closest_rival
from runin.analysis.round_chances import main_knockout
from runin.analysis.team_outlook import TeamOutlook, team_outlook
from runin.competition.match import Fixture, Outcome
from runin.competition.rules import Zone
from runin.grammar import ordinal
from runin.progress import Progress
from runin.report.charts import team_charts as charts
from runin.report.content import Chart
from runin.report.tables.knockout_tables import route_table
from runin.report.text import sentences
from runin.report.text.live_text import what_if_label
from runin.report.text.permutation_sentences import permutation_wording
from runin.simulation.forecast import Forecast
from runin_app import theme
from runin_app.charts.chart_view import ChartView
from runin_app.state.document import Document
from runin_app.state.jobs import Job
from runin_app.tabs.team import game_rows
from runin_app.tabs.team.game_list import GameList
from runin_app.tabs.team.route_view import Route, RouteView, route_of
from runin_app.tabs.team_zone_chooser import Choosers
from runin_app.tabs.view import View
from runin_app.widgets.buttons import Segmented
from runin_app.widgets.layout import Rule, column, row, section_title
from runin_app.widgets.plain_text import ElidedLabel, Label
from runin_app.widgets.score_box import apply_pin
from runin_app.widgets.table_view import copy_table
from runin_app.widgets.team_box import TeamBox


class Page(NamedTuple):
    """The tab's content, built off the UI thread and shown at once so that its parts agree."""

    outlook: TeamOutlook
    charts: tuple[Chart, ...]  # Places, points and points needed. Empty after the tables.
    lists: tuple[game_rows.Listing, ...]
    route: Route | None
    needs: str  # The team's permutations, in the last rounds.


class TeamView(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.page: Page | None = None
        self.job = Job(self)
        self._asked: tuple[Forecast, Proofs | None, str, Zone] | None = None
        self._rival: str | None = None
        self._rival_of: str | None = None
        self.choosers = Choosers(document)
        self.headline = Label(kind="headline", wrap=True)
        self.standing = Label(tone="muted")
        self.charts = places, points, needed = ChartView(), ChartView(), ChartView()
        self.route, self.route_caption = RouteView(), Label(tone="muted", wrap=True)
        self.below = Segmented("Points or route", ["Points needed", "Likely route"])
        self._spreads, self._divider, self._route_panel = QWidget(), Rule(), QWidget()
        self._wants_route: bool | None = None  # Until the user chooses, it follows the zone.
        self.which = Segmented("List of matches", ["Big games", "Others’ games", "Own fixtures"])
        self.finding = Label(tone="muted", wrap=True)
        self.games = GameList()
        self.key = ElidedLabel(kind="small", tone="muted")
        self.needs, self._needs_panel = Label(wrap=True), QWidget()
        self.rival, self.above = TeamBox("Rival"), Label(tone="muted", wrap=True)

        for label in (places.caption, points.caption, needed.caption, self.finding):
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
            label.setMinimumHeight(2 * label.fontMetrics().lineSpacing())
        spreads = row((places, 1), (points, 1), gap=theme.MARGIN)
        self._spreads.setLayout(spreads)
        self._route_title = section_title("Likely route")
        self._route_panel.setLayout(
            column(self._route_title, self.route_caption, (self.route, 1), gap=2)
        )
        lower = column(self.below, (needed, 1), (self._route_panel, 1), gap=4)
        lower.setAlignment(self.below, Qt.AlignmentFlag.AlignLeft)
        left = column((self._spreads, 1), self._divider, (lower, 1))
        for widget in (self.below, self._route_panel, self._needs_panel):
            widget.hide()
        versus = row(section_title("Head to head"), self.rival, (self.above, 1))
        self.rival.setMinimumContentsLength(16)
        self.above.setMinimumSize(100, 2 * self.above.fontMetrics().lineSpacing())
        lists = column(row(self.which, None), self.finding, (self.games, 1), self.key, gap=4)
        self._needs_panel.setLayout(column(Rule(), section_title("What it takes"), self.needs))
        right = column((lists, 1), self._needs_panel, Rule(), versus, gap=6)
        top = row(self.choosers, (self.headline, 1), self.standing, gap=theme.GAP)
        self.setLayout(column(top, Rule(), (row((left, 1), (right, 1), gap=theme.MARGIN), 1)))

        self.job.ready.connect(self._show)
        self.which.chosen.connect(self._show_list)
        self.which.chosen.connect(self.games.scrollToTop)
        self.below.chosen.connect(self._choose_below)
        self.rival.textActivated.connect(self._choose_rival)
        self.games.pinned.connect(self._pin)
        document.opened.connect(self._forget)
        self.addAction("Copy the sentences", self._copy_sentences)
        self.addAction("Copy the list of matches", self._copy_list)
        self._copy_route_action = self.addAction("Copy the route", self._copy_route)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def refresh(self) -> None:
        document, forecast = self.document, self.document.forecast
        assert forecast is not None
        team, zone = forecast.teams.index(document.team), self.choosers.follow_selection()
        if (asked := (forecast, document.proofs, document.team, zone)) != self._asked:
            self._asked = asked
            self.job.start(partial(_page, forecast, document.proofs, team, zone))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.job.busy:  # What was left here is of another team or another forecast.
            self._clear()

    def _show(self, page: Page) -> None:
        outlook, forecast = page.outlook, page.outlook.forecast
        if forecast is not self.document.forecast:
            return
        self.page = page
        self.headline.setText(
            what_if_label(forecast.setup.scenario) + sentences.outlook_sentence(outlook)
        )
        now = next(each for each in forecast.table if each.team == outlook.name)
        group = forecast.season.group_of(outlook.name)
        place = ordinal(now.place) + (f" in {group.name}" if group else "")
        unit = "pt" if abs(now.points) == 1 else "pts"
        standing = f"Now {place}: {now.points} {unit}, {now.played} played"
        is_in_a_tie = any(outlook.name in tie.teams for tie in forecast.season.ties)
        self.standing.setText(standing if now.played and not is_in_a_tie else "")
        for view, chart in zip(self.charts, page.charts, strict=False):
            view.show_chart(chart)
            view.title.setText(chart.title.partition(":")[0])
        self.needs.setText(page.needs)
        self._needs_panel.setVisible(bool(page.needs))
        self._show_left()
        if self._rival_of != outlook.name:
            self._rival_of = outlook.name
            self._rival = _usual_rival(page)
            self.games.scrollToTop()
        self._show_list()
        self._choose_rival(self._rival)

    def _show_left(self) -> None:
        """Show the table's charts, the route, or the charts above a choice of the two."""
        if (page := self.page) is None:
            return
        wants_route = self._wants_route
        if wants_route is None:
            wants_route = page.outlook.zone.round is not None
        shows_route = page.route is not None and (wants_route or not page.charts)
        has_choice = page.route is not None and bool(page.charts)
        self.below.set_index(shows_route)
        for widget, is_shown in (
            (self._spreads, bool(page.charts)),
            (self._divider, bool(page.charts)),
            (self.below, has_choice),
            (self._route_title, not has_choice),
            (self.charts[-1], not shows_route),
            (self._route_panel, shows_route),
        ):
            widget.setVisible(is_shown)
        self._copy_route_action.setVisible(page.route is not None)
        self.route_caption.setText(page.route.sentence if page.route else "")
        self.route.show_route(page.route or Route())

    def _choose_below(self, index: int) -> None:
        self._wants_route = bool(index)
        self._show_left()

    def _show_list(self) -> None:
        if self.page is not None:
            listing = self.page.lists[self.which.index]
            self.finding.setText(listing.finding)
            self.games.show_games(listing.games, odds=listing.shows_odds)
            self.key.setText(listing.key if listing.games else "")

    def _choose_rival(self, name: str | None) -> None:
        if self.page is None:
            return
        outlook = self.page.outlook
        forecast, proofs, team = outlook.forecast, outlook.proofs, outlook.team
        self.rival.set_teams([each for each in forecast.teams if each != outlook.name])
        self.rival.set_team(name)
        self._rival = self.rival.team
        rival = forecast.season.team_index[self._rival or ""]
        self.above.setText(sentences.head_to_head_sentence(forecast, proofs, team, rival))

    def _pin(self, fixture: Fixture, outcome: Outcome | None) -> None:
        self.document.select_team(self.document.team)  # Even if another now becomes favourite.
        apply_pin(self.document, fixture, outcome)

    def _forget(self) -> None:
        self.job.cancel()
        self._asked = self._rival_of = self._wants_route = None
        self._clear()

    def _clear(self) -> None:
        self.page = None
        for label in (self.headline, self.standing, self.finding, self.key, self.above, self.needs):
            label.clear()
        for view in self.charts:
            view.show_chart(None)
        self.route_caption.clear()
        self.route.show_route(Route())
        self.games.show_games([], odds=False)

    def _copy_sentences(self) -> None:
        captions = *(view.caption for view in self.charts), self.route_caption
        labels = self.headline, *captions, self.finding, self.needs, self.above
        shown = (label.text() for label in labels if label.isVisibleTo(self))
        QGuiApplication.clipboard().setText("\n".join(shown))

    def _copy_route(self) -> None:
        if self.page and (stage := main_knockout((outlook := self.page.outlook).forecast)):
            copy_table(route_table(outlook.forecast, stage, outlook.team, outlook.proofs))

    def _copy_list(self) -> None:
        if self.page is not None:
            copy_table(self.page.lists[self.which.index].table())


def _page(
    forecast: Forecast, proofs: Proofs | None, team: int, zone: Zone, progress: Progress
) -> Page:
    outlook = team_outlook(forecast, proofs, team, zone, progress)
    stage, season = main_knockout(forecast), forecast.season
    route = route_of(forecast, stage, team, proofs) if stage else None
    group = season.group_of(outlook.name)
    playing = {name for match in season.without_knockouts.remaining for name in match.pair}
    goes_on = stage and (stage.decides_title or (route and route.steps))
    is_table_over = goes_on and playing.isdisjoint(group.teams if group else season.teams)
    if route and not route.steps and not is_table_over:
        route = None
    table_charts = () if is_table_over else _table_charts(outlook)
    races = permutations(forecast, outlook.name, progress)
    needs = (str(permutation_wording(forecast, each)) for each in races)
    return Page(outlook, table_charts, game_rows.listings(outlook), route, "\n".join(needs))


def _usual_rival(page: Page) -> str:
    """Return the closest rival in the table or, once that is over, the team's latest opponent."""
    forecast = page.outlook.forecast
    if page.route and page.route.steps and not page.charts:
        opponents = [step.opponents[0] for step in page.route.steps]
        return next((each for each in opponents if each.beats != CERTAIN), opponents[-1]).team
    return forecast.teams[closest_rival(forecast, page.outlook.team)]


def _table_charts(outlook: TeamOutlook) -> tuple[Chart, ...]:
    forecast, zone, needed = outlook.forecast, outlook.zone, charts.points_needed_chart(outlook)
    season = forecast.season
    if not season.is_table_over:
        group = season.group_of(outlook.name)
        league = [
            sentences.line_sentence(line, season)
            for line in points_lines(forecast, zone)
            if not (line.group and group) or line.group == group.name
        ]
        needed = replace(needed, caption=" ".join([needed.caption, *league]))
    places = charts.position_chart(forecast, outlook.proofs, outlook.team)
    return places, charts.final_points_chart(forecast, outlook.team), needed
