import datetime as dt

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from runin.competition.match import Match
from runin.competition.rules import Rules
from runin.competition.season import season_of
from runin.project.creation.new_league import new_cup, new_league
from runin.project.edits.results import with_result
from runin.project.edits.what_ifs import with_pin
from runin.project.project import Project
from runin_app.dialogs.league import download_dialog
from runin_app.dialogs.league.download_dialog import GetLeagueDialog
from runin_app.dialogs.league.new_league_dialog import NewLeagueDialog
from runin_app.dialogs.league.results_pages import next_due, pages_of
from runin_app.dialogs.league.results_sheet import ResultsSheet
from runin_app.dialogs.league.teams_dialog import TeamsDialog
from tests.openfootball import season_json

Key = Qt.Key
START = dt.date(2026, 9, 5)


@pytest.fixture
def project():
    return new_league("Sunday", ["Ash", "Box & Co", "<b>Elm</b>", "Oak"], 1, START)


@pytest.fixture
def sheet(qtbot, window):
    sheet = ResultsSheet(window, window.document)
    with qtbot.waitActive(sheet):
        sheet.show()
        sheet.activateWindow()
    return sheet


def press(*keys):
    """Text is typed a character at a time, wherever the focus has gone."""
    for key in keys:
        for each in key if isinstance(key, str) else [key]:
            QTest.keyClick(QApplication.focusWidget(), each)


def scores(document):
    return [match.score for match in document.project.season.matches]


def test_a_whole_season_is_typed_without_the_mouse(sheet, document, settle):
    for text in ("21", "0-0", "10 2", "13", "1:1", "30"):
        press(text, Key.Key_Return)
    assert scores(document) == [(2, 1), (0, 0), (10, 2), (1, 3), (1, 1), (3, 0)]
    assert [row.played for row in settle(document).table] == [3] * 4
    assert [row[2] for row in sheet.table.table.rows] == [3] * 4


def test_a_mistake_stays_on_its_row_and_can_be_undone(sheet, document):
    press("2-", Key.Key_Return)
    assert "not a score" in sheet.message.text()
    press("20", Key.Key_Return, Key.Key_Up, Key.Key_Delete)
    assert scores(document)[0] is None
    sheet.undo_button.click()
    assert scores(document)[:2] == [(2, 0), None]


def test_closing_keeps_a_score_still_being_typed(sheet, document):
    press("4-")
    sheet.accept()
    assert sheet.isVisible()
    press("42")
    sheet.accept()
    assert (scores(document)[0], sheet.isVisible()) == ((4, 2), False)


def test_a_date_is_changed_by_keyboard(sheet, document):
    fixture = sheet.grid.matches[0].fixture
    press(Key.Key_Left, Key.Key_Return, Key.Key_Up, Key.Key_Return)
    dates = {match.fixture: match.date for match in document.project.season.matches}
    assert dates[fixture] == dt.date(2026, 9, 6)


def test_a_date_is_typed_over_or_refused(sheet, document):
    fixture = sheet.grid.matches[0].fixture
    press(Key.Key_Left, Key.Key_Return, "9 Sep 2026", Key.Key_Return)
    typed = document.project
    assert {m.fixture: m.date for m in typed.season.matches}[fixture] == dt.date(2026, 9, 9)
    press(Key.Key_Return, "31 Sep 2026", Key.Key_Return)
    assert document.project == typed
    assert any("is not a date" in label.text() for label in sheet.findChildren(QLabel))


def test_a_replaced_what_if_is_named(sheet, document):
    document.edit("Pin", with_pin(document.project, sheet.grid.matches[0].fixture, "away"))
    press("10", Key.Key_Return)
    assert "replaces the what-if" in sheet.message.text()
    assert document.project.scenario.is_empty


def test_pages_are_weeks_and_the_sheet_opens_past_a_postponement():
    played = [(0, None), (2, (1, 0)), (7, (0, 0)), (14, None)]
    matches = [Match("A", f"T{n}", START + dt.timedelta(n), score) for n, score in played]
    season = season_of("2026", [*matches, Match("T0", "A")])
    listed = Project("", season, rules=Rules().with_table(meetings="listed"))
    weeks = [page for page in pages_of(listed) if page.kind == "time"]
    assert [(page.title, len(page.fixtures)) for page in weeks] == [
        ("Week from 1 Sep 2026", 2),
        ("Week from 8 Sep 2026", 1),
        ("Week from 15 Sep 2026", 1),
        ("Not yet scheduled", 1),
    ]
    assert next_due(season) == ("A", "T14", 1)


def test_a_new_league_from_a_pasted_row(window, settle):
    dialog = NewLeagueDialog(window)
    dialog.teams.setPlainText("Ash\tElm\nash")
    assert not dialog.create_button.isEnabled()
    assert "listed twice" in dialog.summary.text()
    dialog.teams.setPlainText("Ash\tElm\tOak\r\nYew\nFir\n")
    assert "20 matches in 10 rounds" in dialog.summary.text()
    dialog.create_button.click()
    assert len(settle(window.document).season.remaining) == 20
    assert window.document.is_dirty


def test_renaming_and_withdrawing(window, boxes, settle):
    document = window.document
    dialog = TeamsDialog(window, document)
    dialog.teams.setCurrentRow(1)
    dialog.name.setText("oak")
    dialog.rename_button.click()
    assert "Another team" in dialog.message.text()
    dialog.name.setText("Yew")
    dialog.rename_button.click()
    dialog.teams.setCurrentRow(0)
    boxes.answers.append("Withdraw")
    dialog.withdraw_button.click()
    assert settle(document).teams == ("Box & Co", "Oak", "Yew")
    document.undo()
    assert len(document.project.season.teams) == 4


def get(window, season):
    dialog = GetLeagueDialog(window)
    dialog.season.setCurrentText(season)
    dialog.download_button.click()
    return dialog


def test_getting_a_league_and_refreshing_it(window, server, boxes, monkeypatch):
    document, told = window.document, []
    monkeypatch.setattr(download_dialog, "show_changes", lambda _, *text: told.append(text))
    GetLeagueDialog(window)
    assert server.asked == []
    before, dialog = document.project, get(window, "2025-26")
    assert "10 October 2025. 6 past fixtures still lack a result" in dialog.problem.text()
    assert (document.project, dialog.download_button.text()) == (before, "Open it anyway")
    dialog.download_button.click()
    assert (len(document.project.history), len(document.project.season.results)) == (2, 6)
    last = document.project.season.matches[-1].fixture
    document.edit("Enter", with_result(document.project, last, (7, 0)))
    server.pages["/2025-26/en.1.json"] = season_json(2025, played=9)
    window.run_command("league.refresh")
    assert scores(document)[-4:] == [(2, 0), None, None, (7, 0)]
    assert told[-1][0] == "3 new results."
    assert "2 past fixtures still lack a result" in told[-1][1][0]

    before, server.pages = document.project, {}
    window.run_command("league.refresh")
    assert "was not refreshed" in boxes.shown[-1]
    assert document.project is before


def test_typing_and_enter_open_a_competition_that_is_up_to_date(window, server, qtbot):
    today = dt.date.today()
    server.pages = {f"/{today.year - 1}/br.1.json": season_json(today.year - 1, month=4)}
    dialog = GetLeagueDialog(window)
    dialog.show()
    qtbot.keyClicks(dialog.search, "atlantis")
    assert "No source" in dialog.problem.text() and not dialog.download_button.isEnabled()
    dialog.search.clear()
    qtbot.keyClicks(dialog.search, "brazil")
    qtbot.keyClick(dialog.search, Qt.Key.Key_Down)
    assert (dialog.league.code, dialog.key.isVisibleTo(dialog)) == ("br.2", False)
    qtbot.keyClick(dialog.search, Qt.Key.Key_Up)
    assert dialog.credit.text() == "Data: openfootball (public domain)."
    dialog.season.setCurrentText(str(today.year - 1))
    qtbot.keyClick(dialog.search, Qt.Key.Key_Return)
    assert window.document.project.name == "Brasileirão"


def test_adding_a_key_adds_its_source(window, monkeypatch):
    def type_key(form):
        form.key.setText("0123abcd")
        form.save_button.click()
        return form.result()

    monkeypatch.setattr(download_dialog.KeyDialog, "exec", type_key)
    dialog = GetLeagueDialog(window)
    dialog.key.click()
    assert "Football-Data.org" in dialog.credit.text()


def test_a_failed_download_says_why_and_changes_nothing(window, server, project):
    assert "does not have that season" in get(window, "2012-13").problem.text()
    assert window.document.project == project


@pytest.mark.parametrize("tab", ["Matches", "Season"])
def test_the_next_sheet_opens_where_typing_replaces_no_result(window, qtbot, monkeypatch, tab):
    def type_a_result(sheet):
        sheet.grid.score_typed.emit(sheet.grid.matches[sheet.grid.currentIndex().row()], "21")
        sheet.accept()

    monkeypatch.setattr(ResultsSheet, "exec", type_a_result)
    window.show_view("Matches")
    window.show_view(tab)
    for _ in range(3):
        window.run_command("league.results")
        qtbot.wait(10)
    assert scores(window.document) == [(2, 1)] * 3 + [None] * 3


def test_a_postponed_result_is_dated_anew_and_typing_on_replaces_nothing(sheet, document):
    late = sheet.grid.matches[0].fixture
    for text in ("p-p", "10", "20", "30", "40", "50"):
        press(text, Key.Key_Return)
    press("21", Key.Key_Return)  # The sheet has come back to the postponed match.
    matches = document.project.season.matches
    assert sorted(scores(document)) == [(1, 0), (2, 0), (2, 1), (3, 0), (4, 0), (5, 0)]
    assert next(m.date for m in matches if m.fixture == late) == matches[-1].date
    assert "As it was postponed" in sheet.message.text()
    assert sheet.grid.matches[sheet.grid.currentIndex().row()].fixture == late


def test_a_postponed_match_keeps_the_date_that_it_was_moved_to(sheet, document):
    late = sheet.grid.matches[0].fixture
    press("p-p", Key.Key_Return, Key.Key_Up, Key.Key_Left, Key.Key_Return)
    press("9 Sep 2026", Key.Key_Return)
    project = with_result(document.project, document.project.season.matches[-1].fixture, (1, 0))
    moved = with_result(project, late, (2, 1)).season.by_fixture()[late]
    assert moved.date == dt.date(2026, 9, 9)


def test_a_level_tie_keeps_the_cursor_for_its_shoot_out(sheet, document):
    document.edit("Cup", new_cup("Cup", ["Ash", "Box", "Elm", "Oak"], is_drawn=False))
    first = document.project.schedule.season.matches[0].fixture
    sheet.go_to(first)
    press("11", Key.Key_Return, "1-1 (4-3 pens)", Key.Key_Return)
    assert [(m.fixture, m.shoot_out) for m in document.project.season.results] == [(first, (4, 3))]


def test_a_live_score_is_sent_to_its_own_tab(sheet, document):
    press("1-0 60'", Key.Key_Return)
    assert "This round" in sheet.message.text()
    assert not document.project.season.results
