"""The panel beside the fixture list, which shows the forecast, the table or one match."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPushButton, QWidget

from runin.competition.match import Match
from runin.competition.split import awaits_split
from runin.grammar import counted
from runin.report.text.live_text import in_play_sentence
from runin.report.text.scenario_changes import change_sentence
from runin.simulation.forecast import Forecast
from runin_app.state.document import Document
from runin_app.state.stage_progress import open_ties
from runin_app.tabs.matches.match_panel import MatchPanel
from runin_app.tabs.matches.standings_panel import Standings
from runin_app.widgets.buttons import Callback, Segmented, menu_button
from runin_app.widgets.layout import Stack, column, row
from runin_app.widgets.plain_text import ElidedLabel, Label, tip

FORECAST, TABLE, MATCH = range(3)
_BUILD_AFTER_MS = 400


def headline_of(document: Document) -> str:
    forecast, baseline = document.forecast, document.baseline
    if forecast is None or baseline is None:
        return (
            "The fixtures, without a forecast." if document.forecaster.problem else "Forecasting…"
        )
    if not forecast.setup.scenario.is_empty:
        proofs = document.proofs, document.forecaster.baseline_proofs
        return change_sentence(forecast, baseline, *proofs, document.chosen_team)
    if live := in_play_sentence(forecast.season):
        return f"{live} The forecast starts from the scores as they stand."
    season, rules = forecast.season, forecast.setup.rules
    left = len(season.without_knockouts.remaining)
    is_split_to_come, title = awaits_split(season, rules), rules.title_knockout
    if not left and (ties := len(open_ties(season, rules))):
        count = "One tie is" if ties == 1 else f"{ties} ties are"
        if not season.remaining:
            return f"{count} left to decide. Pick a winner in the Season tab’s bracket."
        return f"{count} left to decide. Pick a result or a winner, and the forecast answers."
    if not left:
        return "Every match is played. Change a result, or move the forecast date, to ask what if."
    matches = "One match is" if left == 1 else f"{left:,} matches are"
    when = "before the split" if is_split_to_come else "before the knockout" if title else "to play"
    return f"{matches} left {when}. Pick a result, and the forecast answers."


class Side(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._drawn: object = None
        self._followed: object = None
        self._selected: Match | None = None
        self._last_standings = FORECAST
        self.pages = Segmented("Beside the fixtures", ["Forecast", "Table", "Match charts"])
        self.caption = ElidedLabel(kind="small", tone="muted")
        self.standings = Standings()
        self.more = menu_button("", self._other_zones)
        self.more.setToolTip(tip("Bring a zone into view, in place of another"))
        self.more.hide()
        self.problem = Label(tone="muted", wrap=True)
        self._match: MatchPanel | None = None
        self._stack = Stack()
        self._top = row(self.pages, None, self.caption, self.more)
        self.setLayout(column(self._top, (self._stack, 1), gap=4))
        self._stack.addWidget(self.standings)
        self._stack.addWidget(self.problem)
        self.standings.fitted.connect(self._offer_zones)
        self.pages.chosen.connect(self._turn_to)
        self.standings.chosen.connect(document.select_team)
        QTimer.singleShot(_BUILD_AFTER_MS, self, lambda: self.match)

    @property
    def match(self) -> MatchPanel:
        """Return the match panel, which is built last because its charts are slow to make."""
        if self._match is None:
            self._match = MatchPanel()
            self._stack.addWidget(self._match)
            self._top.addWidget(self._match.extras)
            self._match.extras.hide()
        return self._match

    def show_standings(self) -> None:
        """Show the standings, so that the forecast stays in sight while the user edits."""
        if self.pages.index == MATCH:
            self._turn_to(self._last_standings)

    def refresh(self, selected: Match | None) -> None:
        self._selected = selected
        has_table = self._document.project.rules.has_table
        self.pages.findChildren(QPushButton)[TABLE].setVisible(has_table)
        if self.pages.index == TABLE and not has_table:
            self.pages.set_index(FORECAST)
        document, page = self._document, self.pages.index
        forecast, baseline = document.forecast, document.baseline
        if self._match is not None or page == MATCH:
            self.match.extras.setVisible(page == MATCH and forecast is not None)
        self._offer_zones()
        if forecast is None or baseline is None:
            self.problem.setText(document.forecaster.problem)
            self._stack.setCurrentWidget(self.problem)
        elif page == MATCH:
            self.match.show_match(forecast, self._selected)
            self._stack.setCurrentWidget(self.match)
        else:
            self._stack.setCurrentWidget(self.standings)
            if (drawn := (page, forecast, document.proofs, document.zone)) != self._drawn:
                self._drawn = drawn
                self._draw_standings(forecast, baseline)
            if selected and (page, selected.fixture) != self._followed:
                self._followed = page, selected.fixture
                self.standings.reveal_group(selected.home)

    def _draw_standings(self, forecast: Forecast, baseline: Forecast) -> None:
        document, scenario = self._document, forecast.setup.scenario
        if self.pages.index == FORECAST:
            self.standings.show_forecast(forecast, baseline, document.proofs, document.zone)
            supposed = "With what your what-ifs change"
            self.caption.setText("No what-ifs" if scenario.is_empty else supposed)
        else:
            self.standings.show_table(forecast, baseline)
            is_open = any(row.open_scores for row in forecast.table)
            supposed = "With your picks" + "; + and ? mean no score picked" * is_open
            self.caption.setText(supposed if scenario.edits else "As it stands")
        if forecast.season.without_knockouts.in_play:
            self.caption.setText("Points as they stand, with live scores")

    def _offer_zones(self) -> None:
        count = len(self.standings.hidden_zones)
        page = None if self._document.forecast is None else self.pages.index
        has_more = page == FORECAST and count > 0
        self.more.setText(f"{counted(count, 'more zone')} ")
        self.more.setVisible(has_more)
        self.caption.setVisible(page in (FORECAST, TABLE) and not has_more)

    def _other_zones(self) -> list[tuple[str, Callback]]:
        choose = self._document.select_zone
        return [(name, partial(choose, name)) for name in self.standings.hidden_zones]

    def _turn_to(self, page: int) -> None:
        self.pages.set_index(page)
        if page != MATCH:
            self._last_standings = page
        self.refresh(self._selected)
