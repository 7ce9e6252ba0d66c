"""The dialog for entering real results a round at a time, beside the table or the ties."""

import datetime as dt
from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QPushButton, QWidget

from runin.competition.amendments import MatchResult, result_of
from runin.competition.match import Fixture, Match
from runin.errors import InputError
from runin.grammar import date_text
from runin.project.edits.pairings import (
    knockout_warnings,
    open_draws,
    with_pairing,
    with_venue_switched,
    without_pairing,
)
from runin.project.edits.results import is_own_pairing, match_of, with_date, with_result
from runin.project.edits.typed_results import result_cell, typed_result
from runin.project.project import Project
from runin.readers.values.live_scores import parse_live_score
from runin_app.dialogs.league.results_draw import DrawRow
from runin_app.dialogs.league.results_grid import DATE, ResultsGrid
from runin_app.dialogs.league.results_pages import ResultsPage, next_due, pages_of, side_table
from runin_app.state.document import Document
from runin_app.state.jobs import Job
from runin_app.widgets.buttons import button
from runin_app.widgets.document_window import DocumentWindow
from runin_app.widgets.forms import DateEdit, Form
from runin_app.widgets.layout import Rule, column, row
from runin_app.widgets.plain_text import ElidedLabel, Label, tip
from runin_app.widgets.table_view import TableView

KEYS = (
    "Type 2-1, or just 21, then Enter. H-W and A-W are walkovers, and P-P a postponement. Delete "
    "clears a result, ← reaches its date, and Page Up and Page Down turn the page."
)
TIE_KEYS = (
    "Type 2-1, 2-1 aet or 1-1 (4-3 pens), then Enter. H-W and A-W are walkovers. Delete clears a "
    "result, ← reaches its date, and Page Up and Page Down turn the page."
)
_LIVE = "This sheet takes final scores. Type a live one in the This round tab."
_MOST_WARNINGS = 4
_MENDING = "To have a tie follow the results again, clear its score and remove its pairing."


def enter_results(window: DocumentWindow) -> None:
    """Open the sheet at the match selected in a visible Matches tab, or else at the next due."""
    is_in_sight = window.current_view.accessibleName() == "Matches"
    ResultsSheet(window, window.document, window.document.fixture if is_in_sight else None).ask()


class ResultsSheet(Form):
    def __init__(self, parent: QWidget, document: Document, chosen: Fixture | None = None) -> None:
        season = document.project.schedule.season  # This may raise, so it precedes the dialog.
        if not pages_of(document.project):
            raise InputError("There are no fixtures to enter results for.")
        super().__init__(parent, "Enter results")
        self._to_draw: dict[str, tuple[str, ...]] = {}
        self._document = document
        self._pages: list[ResultsPage] = []
        self._matches: dict[Fixture, Match] = {}
        self._was_refused = False
        self._then: Literal["stay", "next", "unplayed"] = "next"  # Where Enter goes.
        self._steps = self._undone = 0  # Undo stops where the sheet was opened.
        self.page, self.grid, self.table = QComboBox(), ResultsGrid(), TableView("League table")
        self.page.setAccessibleName("Round or team")
        self.page.setMaxVisibleItems(24)
        self.page.setMinimumWidth(210)
        self.table.horizontalHeader().setMinimumSectionSize(24)
        self.count, self.message = ElidedLabel(tone="muted"), ElidedLabel(tone="muted")
        self.warning = Label(tone="bad", wrap=True)
        self.warning.hide()
        self.check, self._checked = Job(self), document.project
        self.check.ready.connect(self._warn)
        self.draw, self.table_title = DrawRow(), Label(kind="heading")
        self.unpair_button = button("Remove pairing", self._remove_pairing)
        self.switch_button = button("Switch venue", self._switch_venue)
        self.earlier = self._page_button("‹", "Previous page", Qt.Key.Key_PageUp, -1)
        self.later = self._page_button("›", "Next page", Qt.Key.Key_PageDown, 1)
        self.move_button = button("Move unplayed to…", self._move_page)
        self.move_button.setToolTip(tip("Give every unplayed match on this page another date"))
        self.undo_button = button("Undo", self._undo)
        QShortcut(QKeySequence.StandardKey.Undo, self).activated.connect(self._undo)
        QShortcut(QKeySequence.StandardKey.Redo, self).activated.connect(self._redo)

        meaning = "These are real results, not what-ifs: they count in every table and forecast."
        tools = self.switch_button, self.unpair_button, self.move_button
        turning = row(self.earlier, self.page, self.later, None, *tools)
        self.keys = Label(KEYS, "small", "muted", wrap=True)
        matches = column(turning, self.count, self.draw, (self.grid, 1), self.warning, self.keys)
        standing = column(self.table_title, (self.table, 1))
        self.lay_out(
            column(Label("Enter results", "title"), Label(meaning, tone="muted"), gap=2),
            (row((matches, 9), Rule(vertical=True), (standing, 4), gap=16), 1),
            row((self.message, 1), self.undo_button, button("Done", self.accept, primary=True)),
        )
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        self.resize(
            min(1140, self.screen().availableSize().width()),
            max(440, min(680, 200 + 24 * len(season.teams))),
        )

        self.page.activated.connect(lambda: self._turn(0))
        self.grid.score_typed.connect(self._enter_score)
        self.grid.date_chosen.connect(self._enter_date)
        self.grid.date_refused.connect(lambda problem: self.message.show_message(problem, "bad"))
        self.grid.confirmed.connect(self._advance)
        self.draw.paired.connect(self._add_pairing)
        document.project_changed.connect(self._follow_project)
        self._follow_project()
        due = chosen if chosen in self._matches else next_due(season)
        if due and (due == chosen or not self._matches[due].played or not self._to_draw):
            self.go_to(due)
        else:
            self.page.setCurrentIndex([p.round in self._to_draw for p in self._pages].index(True))
            self._turn(0)

    def go_to(self, fixture: Fixture) -> None:
        index = next(i for i, page in enumerate(self._pages) if fixture in page.fixtures)
        self.page.setCurrentIndex(index)
        self._show_page()
        self.grid.go_to(self._pages[index].fixtures.index(fixture))
        self.grid.setFocus()

    def done(self, result: int) -> None:
        self.grid.finish_editing()
        if self._was_refused and result:  # The user sees why before the sheet closes.
            self._was_refused = False
            self.grid.setFocus()
        else:
            if self._steps:  # Or the next sheet would open on a result, and typing replace it.
                self._document.select_fixture(next_due(self._document.project.schedule.season))
            super().done(result)

    def _page_button(self, text: str, name: str, key: Qt.Key, step: int) -> QPushButton:
        made = button(text, lambda: self._turn(step))
        made.setAccessibleName(name)
        made.setToolTip(tip(name))
        QShortcut(QKeySequence(key), self).activated.connect(lambda: self._turn(step))
        return made

    def _can_turn(self, step: int) -> bool:
        """Return whether the page `step` away exists and is of the same kind."""
        index, pages = self.page.currentIndex(), self._pages
        return 0 <= index + step < len(pages) and pages[index].kind == pages[index + step].kind

    def _turn(self, step: int) -> None:
        self.grid.finish_editing()
        if self._can_turn(step):
            self.page.setCurrentIndex(self.page.currentIndex() + step)
            self._show_page()
            self.grid.go_to(next((i for i, m in enumerate(self.grid.matches) if not m.played), 0))
            self.grid.setFocus()

    def _advance(self) -> None:
        """Move on. After a new result, pass over the others, which typing would replace."""
        then = "stay" if self._was_refused else self._then
        self._was_refused, self._then = False, "next"
        matches, row = self.grid.matches, self.grid.currentIndex().row()
        below = [n for n in range(row + 1, len(matches)) if then == "next" or not matches[n].played]
        if then == "stay":
            return
        if below:
            self.grid.go_to(below[0])
        elif then == "next" or self._is_next_page_open():
            self._turn(1)
        elif (due := next_due(self._document.project.schedule.season)) and not (
            self._matches[due].played
        ):
            self.go_to(due)

    def _is_next_page_open(self) -> bool:
        if not self._can_turn(1):
            return False
        page = self._pages[self.page.currentIndex() + 1]
        return page.round in self._to_draw or any(
            not self._matches[fixture].played for fixture in page.fixtures
        )

    def _follow_project(self) -> None:
        project = self._document.project
        season = project.schedule.season
        self.check.cancel()
        self.warning.hide()
        before, self._matches = self._matches, season.by_fixture()
        draws, self._to_draw = self._to_draw, dict(open_draws(project))
        # Pages are laid out anew only if the fixtures change, so no row moves while being typed.
        if before.keys() != self._matches.keys() or draws.keys() != self._to_draw.keys():
            self._pages = _in_same_order(pages_of(project), self._pages)
            titles, shown = [page.title for page in self._pages], self.page.currentText()
            self.page.clear()
            self.page.addItems(titles)
            self.page.setCurrentIndex(titles.index(shown) if shown in titles else 0)
        is_dated = any(match.date for match in season.matches)
        self.grid.setColumnHidden(DATE, not is_dated)
        self.move_button.setVisible(is_dated)
        self._show_page()

    def _show_page(self) -> None:
        page, project = self._pages[self.page.currentIndex()], self._document.project
        matches, current = [self._matches[f] for f in page.fixtures], self.grid.currentIndex().row()
        self.grid.show_matches(matches)
        if current >= 0 and not self.grid.currentIndex().isValid():  # A replay may have been added.
            self.grid.go_to(min(current, len(matches) - 1))
        self.table.show_table(table := side_table(project, page))
        self.table_title.setText(table.title)
        self.keys.setText(TIE_KEYS if page.round else KEYS)
        self.draw.offer(self._to_draw.get(page.round, ()))
        waiting = [match for match in matches if match.knockout and not match.played]
        has_own = any(is_own_pairing(project, match.fixture) for match in waiting)
        self.unpair_button.setVisible(has_own)
        self.switch_button.setVisible(has_own or any(match.generated for match in waiting))
        played = sum(match.played for match in matches)
        idle = set(project.season.teams) - {t for m in matches for t in m.pair}
        rests = f" · no match for {idle.pop()}" if len(idle) == 1 and not page.round else ""
        self.count.setText(
            f"{played} of {len(matches)} played{rests}" if matches else "Not drawn yet"
        )
        self.earlier.setEnabled(self._can_turn(-1))
        self.later.setEnabled(self._can_turn(1))
        self.move_button.setEnabled(played < len(matches))
        self.undo_button.setEnabled(self._steps > 0)

    def _enter_score(self, match: Match, text: str) -> None:
        project, fixture = self._document.project, match.fixture
        try:
            # A cell shows only an award's score, so leaving that as it is keeps the award.
            is_untouched = text == result_cell(result_of(match))
            typed = result_of(match) if is_untouched else typed_result(text, match)
            changed = with_result(project, fixture, typed)
        except InputError as error:
            self._was_refused = True
            self.message.show_message(_LIVE if _is_live(text) else str(error), "bad")
            return
        self._was_refused = False
        if typed == MatchResult():
            self._edit(f"Clear the result of {fixture}", changed, f"Cleared {fixture}.")
            return
        result = f"{match.home} {result_cell(typed)} {match.away}"
        outcome = f"{'Corrected to' if match.played else 'Entered'} {result}."
        self._then = "next" if match.played or typed.score is None else "unplayed"
        if match.date and (day := match_of(changed, fixture).date) and day != match.date:
            outcome += f" As it was postponed, it is now dated {date_text(day)}."
        pairs = zip(project.scenarios, changed.scenarios, strict=True)
        if scenarios := [was.name for was, now in pairs if was != now]:
            outcome += f" It replaces the what-if in {', '.join(scenarios)}."
        season = changed.schedule.season
        tie, unplayed = season.tie_of(fixture), {each.fixture for each in season.remaining}
        if tie and not tie.winner and unplayed.isdisjoint(tie.fixtures):
            outcome += " The tie is still level: add how it ended, as in 1-1 (4-3 pens)."
            self._then = "stay"
        self._edit(f"Enter {result}", changed, outcome)

    def _add_pairing(self, home: str, away: str) -> None:
        round_name, name = self._pages[self.page.currentIndex()].round, f"{home} v {away}"
        self._try(
            f"Pair {name}", lambda p: with_pairing(p, round_name, home, away), f"Paired {name}."
        )
        if not self.grid.currentIndex().isValid():
            self.grid.go_to(0)
        (self.draw.home if self.draw.isVisible() else self.grid).setFocus()

    def _switch_venue(self) -> None:
        fixture = self.grid.matches[self.grid.currentIndex().row()].fixture
        done = f"Switched the venue of {fixture}."
        self._try(f"Switch {fixture}", lambda p: with_venue_switched(p, fixture), done)

    def _remove_pairing(self) -> None:
        fixture = self.grid.matches[self.grid.currentIndex().row()].fixture
        self._try(f"Remove {fixture}", lambda p: without_pairing(p, fixture), f"Removed {fixture}.")

    def _enter_date(self, match: Match, date: dt.date) -> None:
        self._move([match], date, str(match.fixture))

    def _move_page(self) -> None:
        unplayed = [match for match in self.grid.matches if not match.played]
        dialog = Form(self, "Move matches")
        date = DateEdit("New date", unplayed[0].date or dt.date.today())
        question = Label("Play this page’s unplayed matches on")
        dialog.lay_out(row(question, date), dialog.buttons("Move")[0])
        if dialog.ask():
            self._move(unplayed, date.day, "the unplayed matches")
        self.grid.setFocus()

    def _move(self, matches: list[Match], date: dt.date, name: str) -> None:
        def moved(project: Project) -> Project:
            for match in matches:
                if match.status == "postponed" and date != match.date:
                    project = with_result(project, match.fixture, None)
                project = with_date(project, match.fixture, date)
            return project

        self._try(f"Move {name}", moved, f"Moved {name} to {date_text(date)}.")

    def _try(self, description: str, change: Callable[[Project], Project], outcome: str) -> None:
        try:
            project = change(self._document.project)
        except InputError as error:
            self.message.show_message(str(error), "bad")
        else:
            self._edit(description, project, outcome)

    def _edit(self, description: str, project: Project, outcome: str) -> None:
        if project != self._document.project:
            self._steps, self._undone = self._steps + 1, 0
            # A check that quick typing overtakes is made as part of the next.
            before = self._checked = self._checked if self.check.busy else self._document.project
            self._document.edit(description, project, draft=True)
            self.check.start(lambda _: knockout_warnings(before, project))
            self.message.show_message(outcome, "good")

    def _warn(self, warnings: list[str]) -> None:
        self.warning.setText(" ".join([*warnings[:_MOST_WARNINGS], _MENDING]))
        self.warning.setVisible(bool(warnings))

    def _undo(self) -> None:
        if self._steps:
            self._steps, self._undone = self._steps - 1, self._undone + 1
            self.message.show_message(f"Undone: {self._document.undo_description}.", "muted")
            self._document.undo()

    def _redo(self) -> None:
        if self._undone:
            self._steps, self._undone = self._steps + 1, self._undone - 1
            self.message.show_message(f"Redone: {self._document.redo_description}.", "muted")
            self._document.redo()


def _is_live(text: str) -> bool:
    try:
        return (state := parse_live_score(text)) is not None and not state.is_after_extra_time
    except InputError:
        return False


def _in_same_order(pages: list[ResultsPage], before: list[ResultsPage]) -> list[ResultsPage]:
    """Keep the rows of each page where they were, if it has the same fixtures as before."""
    kept = {(page.title, frozenset(page.fixtures)): page for page in before}
    return [kept.get((page.title, frozenset(page.fixtures)), page) for page in pages]
