"""The Season tab: the tables as they stand, any bracket, and where each team may finish."""

from functools import lru_cache, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from runin.analysis.round_chances import main_knockout, rounds_rows
from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.competition.stages import KnockoutStage
from runin.project.edits.what_ifs import with_advance
from runin.report.content import Table
from runin.report.knockout_rows import bracket_ties
from runin.report.tables.forecast_tables import TEAM, positions_table, projected_table
from runin.report.tables.knockout_tables import ties_table
from runin.report.text.headline import headline, starts_level
from runin.simulation.forecast import Forecast
from runin.standings.season_at_cutoff import season_at
from runin.standings.table import league_table
from runin_app import theme
from runin_app.state.document import Document
from runin_app.tabs.season import small_sheets
from runin_app.tabs.season.bracket.bracket_view import BracketView
from runin_app.tabs.season.bracket.tie_cards import bracket_of, without_crowds
from runin_app.tabs.season.grid_key import Key
from runin_app.tabs.season.season_grid import SeasonGrid
from runin_app.tabs.season.season_pages import Page, opening_page, pages_of
from runin_app.tabs.season.season_rows import Final, Sheet, sheet_of
from runin_app.tabs.season.small_tables import SmallTables
from runin_app.tabs.view import View
from runin_app.widgets.buttons import Segmented, link
from runin_app.widgets.layout import column, row
from runin_app.widgets.plain_text import Label, literal
from runin_app.widgets.table_view import copy_table

if TYPE_CHECKING:
    from runin.analysis.changes import Changes

EXPORTS = {
    "Share a picture…": "export.share",
    "Browse simulated seasons…": "export.seasons",
}
_INTRODUCTIONS = {
    "groups": "Numbered columns: the chance of finishing in each place, %",
    "rounds": "The chance of reaching each round, or of skipping it with a bye",
}


class SeasonView(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.headline = Label(kind="headline", wrap=True)
        self.switch = Segmented("Part of the competition")
        self.grid, self.tables, self.bracket = SeasonGrid(), SmallTables(), BracketView()
        self.key = Key()
        self.since_link = link("", partial(self._request, "view.changes"))
        self.since_link.setFont(theme.font("small"))
        self.since_link.setFixedHeight(self.key.sizeHint().height())
        policy = self.since_link.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # Or the rows would jump as it comes and goes.
        self.since_link.setSizePolicy(policy)
        self.pages: list[Page] = []
        self._chosen: str | None = None  # The title of the page that the user asked for.
        self._drawn: object = None
        top = row((self.headline, 1), self.switch, gap=theme.GAP)
        top.setAlignment(self.switch, Qt.AlignmentFlag.AlignTop)
        views = self.grid, self.tables, self.bracket
        shares = zip(views, (1000, 1000, 1600), strict=True)
        foot = row((self.key, 1), self.since_link, gap=theme.GAP)
        self.setLayout(column(top, *shares, foot, None, gap=3))
        self.headline.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.headline.setContentsMargins(0, 0, 0, 5)
        for widget in (self.switch, self.tables, self.bracket, self.since_link):
            widget.hide()
        for view in views:
            view.team_selected.connect(document.select_team)
            view.team_activated.connect(lambda: self.view_requested.emit("Team"))
        self.switch.chosen.connect(self._choose)
        self.bracket.advanced.connect(self._advance)
        document.opened.connect(self._forget)
        document.moves_changed.connect(self.invalidate)
        copy_all, copy_headline = QAction("Copy table", self), QAction("Copy headline", self)
        copy_all.setShortcut(QKeySequence.StandardKey.Copy)
        copy_all.triggered.connect(lambda: copy_table(self.table()))
        copy_headline.triggered.connect(self.headline.copy)
        self.addActions([copy_all, copy_headline])
        for title, command in EXPORTS.items():
            self.addAction(title, partial(self._request, command))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    @property
    def shown_page(self) -> Page:
        return self.pages[self.switch.index]

    def refresh(self) -> None:
        document, forecast = self.document, self.document.forecast
        assert forecast is not None
        self.pages = pages_of(forecast)
        usual = opening_page(self.pages, document.baseline or forecast)
        page = next((each for each in self.pages if each.title == self._chosen), usual)
        self.switch.set_options([each.title for each in self.pages])
        self.switch.set_index(self.pages.index(page))
        self.switch.setVisible(len(self.pages) > 1)
        proofs = document.proofs, document.forecaster.baseline_proofs
        drawn = forecast, proofs, document.forecaster.own_hands, page, self._changes()
        if drawn != self._drawn:
            self._drawn = drawn
            self.headline.setText(headline(forecast, document.baseline, *proofs))
            self._show_page(forecast, page)
        elif page.kind == "table":
            self.grid.show_sheet(self.grid.sheet, document.chosen_team)
        for view in (self.tables, self.bracket):
            view.show_team(document.chosen_team)

    def table(self) -> Table:
        return self.table_of(self)

    def table_of(self, view: QWidget) -> Table:
        """Return the table on show, in its current order, or the ties if `view` is the bracket."""
        forecast, proofs, page = self.document.forecast, self.document.proofs, self.shown_page
        assert forecast is not None
        if (page.kind == "bracket" or view is self.bracket) and page.stage:
            return ties_table(forecast, proofs, page.stage)
        if page.kind in ("rounds", "aggregate"):
            return small_sheets.chances_table(page.title, self.tables.sheet.zones, self.tables.rows)
        left, right = projected_table(forecast, proofs), positions_table(forecast, proofs)
        name = left.columns.index(TEAM)
        added = [n for n, each in enumerate(right.columns) if each not in left.columns]
        joined = {
            a[name]: [*a, *(b[n] for n in added)]
            for a, b in zip(left.rows, right.rows, strict=True)
        }
        shown = self.grid.rows if page.kind == "table" else self.tables.rows
        columns = [*left.columns, *(right.columns[n] for n in added)]
        return Table(left.title, columns, [joined[each.team] for each in shown])

    def _show_page(self, forecast: Forecast, page: Page) -> None:
        shown = {"table": self.grid, "bracket": self.bracket}.get(page.kind, self.tables)
        has_bracket = page.stage is not None and page.kind != "rounds"
        # A pin lengthens the headline, which must not push the bracket down.
        two_lines = 2 * self.headline.fontMetrics().lineSpacing() + 5
        self.headline.setMinimumHeight(two_lines * has_bracket)
        views = {shown, self.bracket} if has_bracket else {shown}
        for view in {self.grid, self.tables, self.bracket} - views:
            view.hide()
        self.tables.setViewportMargins(0, 0, 0, theme.GAP * has_bracket)
        sheet, keys = Sheet(), [_INTRODUCTIONS.get(page.kind, "")]
        if page.stage and has_bracket:
            self._show_bracket(forecast, page.stage)
            keys.append(self.bracket.key())
        if page.kind != "bracket":
            sheet = self._sheet(forecast, page)
            if page.kind == "table":
                self.grid.show_sheet(sheet, self.document.chosen_team)
            else:
                self.tables.show_sheet(sheet)
        self.key.explain(sheet, "      ".join(filter(None, keys)))
        if changes := self._changes():
            text = (
                "Arrows: since"
                if changes.moves and page.kind != "bracket"
                else "What changed since"
            )
            self.since_link.setText(literal(f"{text} {changes.since}…"))
        self.since_link.setVisible(bool(changes and changes.since))
        for view in views:
            view.show()

    def _changes(self) -> "Changes | None":
        """Return what the arrows show. Under what-ifs, the purple figures take their place."""
        forecast = self.document.forecast
        is_plain = forecast is not None and forecast.setup.scenario.is_empty
        return self.document.tracker.changes if is_plain else None

    def _show_bracket(self, forecast: Forecast, stage: KnockoutStage) -> None:
        proofs = self.document.proofs
        ties, rows = bracket_ties(forecast, stage, proofs), rounds_rows(forecast, stage, proofs)
        bracket = bracket_of(stage, ties, rows, forecast.setup.scenario)
        self.bracket.show_bracket(without_crowds(bracket, forecast))

    def _sheet(self, forecast: Forecast, page: Page) -> Sheet:
        document, project = self.document, self.document.forecaster.answered
        is_over = forecast.season.is_table_over
        is_over &= not forecast.setup.scenario.edits
        finals = _finals(project.season, project.rules) if project and not is_over else {}
        proofs = document.proofs, document.forecaster.baseline_proofs
        own_hands = document.forecaster.own_hands or ()
        scenario = forecast.setup.scenario
        is_unchanged = page.kind == "groups" and not (scenario.edits or scenario.nudges)
        baseline = None if is_unchanged or scenario.is_empty else document.baseline
        whole = sheet_of(forecast, baseline, *proofs, own_hands, finals, self._changes())
        if page.kind == "rounds" and page.stage:
            before = rounds_rows(baseline, page.stage, proofs[1]) if baseline else []
            shown = rounds_rows(forecast, page.stage, proofs[0])
            if forecast.setup.rules.has_table and starts_level(forecast):
                shown = sorted(shown, key=lambda row: row.team)
            return small_sheets.rounds(whole, page.stage, shown, before)
        if page.kind == "aggregate":
            tables = forecast.setup.rules.aggregates
            return small_sheets.aggregate(whole, next(t for t in tables if t.name == page.title))
        if page.kind == "groups":
            return small_sheets.groups(whole, main_knockout(forecast))
        return small_sheets.single_table(whole)

    def _choose(self, index: int) -> None:
        self._chosen = self.pages[index].title
        self.invalidate()

    def _advance(self, team: str, round_name: str) -> None:
        before = self.document.project
        after = with_advance(before, team, round_name)
        is_new = set(after.scenario.advances) - set(before.scenario.advances)
        self.document.edit(
            f"{'Pick' if is_new else 'Clear the pick of'} {team} in the {round_name}", after
        )

    def _forget(self) -> None:
        self._chosen = self._drawn = None

    def _request(self, command: str, checked: bool = False) -> None:
        self.command_requested.emit(command)


@lru_cache(maxsize=1)
def _finals(season: Season, rules: Rules) -> dict[str, Final]:
    whole = season_at(season, rules)
    table = league_table(whole, rules) if whole.is_table_over else ()
    return {row.team: Final(row.place, row.points) for row in table}
