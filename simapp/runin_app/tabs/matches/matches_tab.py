"""The Matches tab, in which the user pins results beside the forecast that follows from them."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QPushButton, QTabBar

from runin.competition.match import Fixture
from runin.competition.scenario import Pin
from runin.competition.split import awaits_split
from runin.competition.zones import zones_for
from runin.errors import InputError
from runin.project.edits.editable_matches import editable_matches, supposed_season
from runin.project.edits.what_ifs import with_tie_winner
from runin.report.provenance import what_ifs
from runin_app import theme
from runin_app.state.document import Document
from runin_app.tabs.matches.fixture_list import FixtureList
from runin_app.tabs.matches.fixture_rows import rows_of
from runin_app.tabs.matches.importance_column import Importance
from runin_app.tabs.matches.side_panel import MATCH, Side, headline_of
from runin_app.tabs.matches.standings_panel import width_for
from runin_app.tabs.view import View
from runin_app.widgets.buttons import link
from runin_app.widgets.command_menu import CommandMenu
from runin_app.widgets.layout import Rule, column, row
from runin_app.widgets.live_bar import LiveBar, move_clocks
from runin_app.widgets.picture_menu import add_picture_items
from runin_app.widgets.plain_text import ElidedLabel
from runin_app.widgets.score_box import SCORE_HINT, apply_pin
from runin_app.widgets.team_box import TeamBox

KEYS = "H, D or A picks · 2-1 is a score · 1-0 60' is live · Delete clears · Space shows charts"
TIE_KEYS = "W picks who goes through · H, D, A or 2-1 picks the 90 minutes · 1-0 60' is live"
BEFORE_SPLIT = "The fixtures after the split appear once every match before it has a score."
_OF_A_MATCH = ("whatif.unplay", "whatif.neutral", "whatif.date", "whatif.remove", "whatif.clear")
_OF_THE_SEASON = ("whatif.wins", "whatif.nudge", "whatif.add")
_RESULTS_IN_SIGHT = 2
_FIXTURES_WIDTH, _TIES_WIDTH, _SIDE_SHARE = 540, 660, 0.47  # All are minimums.


class MatchesView(View):
    follows = ("project", "forecast", "proofs", "selection")
    needs_forecast = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._listed: object = None
        self._scope: object = None
        self.headline = ElidedLabel(kind="headline")
        self.team = TeamBox("Show the matches of", "All teams")
        self.edited_only = QCheckBox("What-ifs only")
        self.clear = link("Clear all", lambda: self.command_requested.emit("whatif.clear_all"))
        self.more = QPushButton("More what-ifs ")
        self.more.setMenu(CommandMenu(self, (_OF_THE_SEASON, _OF_A_MATCH)))
        self.context = CommandMenu(self, (_OF_A_MATCH, _OF_THE_SEASON, ("league.results",)))
        self.fixtures = fixtures = FixtureList()
        self.nudges = ElidedLabel(tone="whatif")
        self.hint = ElidedLabel(KEYS, "small", "muted")
        self.live = LiveBar()
        self.side = Side(document)
        self.importance = Importance(document, self)
        tools = row(self.team, self.edited_only, None, self.clear, self.more, gap=theme.GAP)
        left = column(tools, (fixtures, 1), self.live, self.nudges, self.hint, gap=4)
        body = row((left, 1), Rule(vertical=True), self.side, gap=theme.GAP)
        self.setLayout(column(self.headline, (body, 1)))
        fixtures.setAccessibleDescription(KEYS)
        self.team.activated.connect(self._filter)
        self.edited_only.clicked.connect(self.invalidate)
        self.importance.changed.connect(fixtures.show_importance)
        fixtures.pinned.connect(self._pin)
        fixtures.winner_pinned.connect(self._pin_winner)
        fixtures.chosen.connect(document.select_fixture)
        fixtures.chosen.connect(self._say_keys)
        fixtures.opened.connect(self._open_match)
        fixtures.command_requested.connect(self._command)
        fixtures.clocks_moved.connect(self._move_clocks)
        self.live.moved.connect(self._move_clocks)
        fixtures.box.opened.connect(self._say_keys)
        fixtures.box.closed.connect(self._say_keys)
        fixtures.box.refused.connect(self._refuse)
        self.context.aboutToShow.connect(
            lambda: add_picture_items(self.context, fixtures),
            Qt.ConnectionType.SingleShotConnection,
        )
        fixtures.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        fixtures.customContextMenuRequested.connect(
            lambda point: self.context.popup(fixtures.viewport().mapToGlobal(point))
        )
        document.opened.connect(self._start_afresh)

    def refresh(self) -> None:
        document = self.document
        asked = document.fixture if document.fixture != self.fixtures.fixture else None
        try:
            self._list_fixtures()
            if asked is not None:
                self._go_to_asked(asked)
        except InputError:  # The rules give no schedule, and the forecast's refusal says why.
            self._start_afresh()
        document.select_fixture(self.fixtures.fixture)
        self.headline.setText(headline_of(document))
        self._share_width()
        self.side.refresh(self.fixtures.match)
        self.importance.follow()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        # Someone walking along the tabs with the arrow keys keeps their place.
        by_keyboard = self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        if not (by_keyboard and isinstance(self.window().focusWidget(), QTabBar)):
            self.fixtures.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_width()

    def _share_width(self) -> None:
        """Give the side panel any width that the fixture list can spare, if its zones need it."""
        project, room = self.document.project, self.contentsRect().width()
        wanted = width_for(len(zones_for(project.rules, project.season)))
        spare = room - (_TIES_WIDTH if project.rules.title_knockout else _FIXTURES_WIDTH)
        self.side.setFixedWidth(max(min(wanted, spare), round(room * _SIDE_SHARE)))

    def _list_fixtures(self) -> None:
        project, forecast = self.document.project, self.document.forecast
        self.team.set_teams(project.season.teams)
        fit, team = forecast.fit if forecast else None, self.team.team
        edited_only = self.edited_only.isChecked()
        if (listed := (project, fit, team, edited_only)) == self._listed:
            return
        self._listed = listed
        empty = "No matches." if project.rules.has_table else "No tie has been drawn yet."
        self.fixtures.empty_text = "No what-ifs here yet." if edited_only else empty
        self.fixtures.show_rows(rows_of(project, fit, team, edited_only))
        self.live.show_season(supposed_season(project))
        scenario = project.scenario
        self.clear.setVisible(not scenario.is_empty)
        kind = "Supposed: " if scenario.advances else "Ratings changed: "
        self.nudges.setText(kind + "; ".join(what_ifs(replace(scenario, edits=()), project.rules)))
        self.nudges.setVisible(bool(scenario.nudges or scenario.advances))
        if self.fixtures.box.fixture is None:
            self._say_keys()
        if (scope := (project.effective_cutoff, team, edited_only)) != self._scope:
            self._scope = scope
            self._go_to_next_match()

    def _go_to_next_match(self) -> None:
        """Scroll to the cut-off, with the latest results just in sight above it."""
        fixtures = self.fixtures
        live = (n for n, each in enumerate(fixtures.lines) if each.real and each.match.in_play)
        to_play = (n for n, each in enumerate(fixtures.lines) if each.real and not each.real.played)
        first = next(live, next(to_play, len(fixtures.lines) - 1))
        fixtures.doItemsLayout()
        fixtures.verticalScrollBar().setValue(first - _RESULTS_IN_SIGHT)
        fixtures.go_to(first)

    def _go_to_asked(self, fixture: Fixture) -> None:
        """Show a match that was selected elsewhere, even if the filters were hiding it."""
        if self.fixtures.number_of(fixture) < 0 and fixture in editable_matches(
            self.document.project
        ):
            self.team.set_team(None)
            self.edited_only.setChecked(False)
            self._list_fixtures()
        if (number := self.fixtures.number_of(fixture)) >= 0:
            self.fixtures.go_to(number)

    def _pin(self, fixture: Fixture, pin: Pin | None) -> None:
        self._edit(lambda document: apply_pin(document, fixture, pin))

    def _pin_winner(self, fixture: Fixture, team: str | None) -> None:
        what = f"Pick {team} to go through" if team else f"Clear the winner of {fixture}"
        self._edit(lambda each: each.edit(what, with_tie_winner(each.project, fixture, team)))

    def _move_clocks(self, minutes: int | None) -> None:
        if self.live.isVisible():
            self._edit(lambda each: move_clocks(each, minutes))

    def _edit(self, change: Callable[[Document], None]) -> None:
        try:
            change(self.document)
        except InputError as error:
            self._refuse(str(error))
            return
        self.side.show_standings()
        self._list_fixtures()  # At once, as the next key may be on its way.
        self.document.select_fixture(self.fixtures.fixture)

    def _open_match(self) -> None:
        self.side.pages.set_index(MATCH)
        self.refresh()

    def _command(self, command_id: str) -> None:
        self.side.show_standings()
        self.command_requested.emit(command_id)

    def _say_keys(self) -> None:
        project = self.document.project
        is_split_to_come = awaits_split(supposed_season(project), project.rules)
        keys = TIE_KEYS if (match := self.fixtures.match) and match.knockout else KEYS
        keys = f"{BEFORE_SPLIT} {keys}" if is_split_to_come else keys
        self.hint.setText(SCORE_HINT if self.fixtures.box.fixture else keys)
        self.hint.set_tone("muted")

    def _refuse(self, message: str) -> None:
        self.hint.setText(message)
        self.hint.set_tone("bad")

    def _filter(self) -> None:
        if self.team.team is not None:
            self.document.select_team(self.team.team)
        self.invalidate()

    def _start_afresh(self) -> None:
        self._scope = self._listed = None
        self.team.set_team(None)
        self.edited_only.setChecked(False)
        self.fixtures.show_rows(())
        self.live.hide()
        self.document.select_fixture(None)
