"""The This round tab, driven by clicks and keys."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPushButton

from runin.report.text.numbers import format_chance

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def drawn(qtbot, settle, document):
    def drawn(view):
        settle(document)
        qtbot.waitUntil(
            lambda: not view.job.busy and view.report and view.report.forecast is document.forecast
        )
        return view

    return drawn


@pytest.fixture
def view(window, drawn):
    return drawn(window.show_view("This round"))


def type_score(qtbot, view, number, text):
    qtbot.mouseClick(view.matches.viewport(), LEFT, pos=view.matches.score_area(number).center())
    qtbot.keyClicks(view.matches.box, text)
    qtbot.keyClick(view.matches.box, Qt.Key.Key_Return)


def test_typed_scores_move_the_table_and_leave_the_round_in_place(qtbot, view, drawn, document):
    first, second = (line.entry.match for line in view.matches.lines[:2])
    fixtures = [line.entry.match.fixture for line in view.matches.lines]
    before = {row.team: row.standing.points for row in view.table.lines}
    type_score(qtbot, view, 0, "1-0 60'")
    type_score(qtbot, view, 1, "0-2")
    rows = {row.team: row for row in drawn(view).table.lines}
    gains = {team: row.standing.points - before[team] for team, row in rows.items()}
    assert {team: gain for team, gain in gains.items() if gain} == {first.home: 3, second.away: 3}
    assert rows[first.home].is_playing
    assert rows[first.home].chance.value > rows[first.home].was.value
    assert [line.entry.match.fixture for line in view.matches.lines] == fixtures
    qtbot.mouseClick(view.clear, LEFT)
    assert document.project.scenario.is_empty


def test_the_clocks_move_on_and_stop_at_full_time(qtbot, view, drawn):
    assert not view.live.isVisible()
    type_score(qtbot, view, 0, "1-0 60'")
    drawn(view).live.links[1].click()
    assert drawn(view).matches.lines[0].entry.match.in_play.minute == 65
    view.live.links[2].click()
    assert drawn(view).matches.lines[0].entry.match.score == (1, 0)
    assert not view.live.isVisible()


def test_a_bad_score_is_explained_and_changes_nothing(qtbot, view, document):
    type_score(qtbot, view, 0, "2 goals")
    assert "not a result" in view.hint.text()
    assert document.project.scenario.is_empty
    view.matches.box.cancel()


def test_best_results_cannot_be_picked_over_a_live_score(qtbot, view, drawn):
    own = next(number for number, line in enumerate(view.matches.lines) if line.is_own)
    type_score(qtbot, view, own, "0-0 60'")
    best = drawn(view).story.sections[0]
    assert best.title == "Best results" and best.figure
    assert not view.story.widget().findChildren(QPushButton)


def test_picking_the_best_results_gives_the_chance_that_was_shown(qtbot, view, drawn, document):
    best, team = view.story.sections[0], document.team
    view.actions()[0].trigger()
    assert best.text in QGuiApplication.clipboard().text()
    view.story.findChild(QPushButton).click()
    guide = drawn(view).report.guide
    assert (guide.team, format_chance(guide.chance, 0)) == (team, best.figure)
    document.undo()
    assert document.project.scenario.is_empty


def test_a_click_in_the_table_chooses_the_team(qtbot, view, drawn, document):
    qtbot.mouseClick(view.table.viewport(), LEFT, pos=view.table.line_area(17).center())
    team = view.table.lines[17].team
    qtbot.waitUntil(lambda: view.headline.text().startswith(team))
    assert [team in line.entry.match.pair for line in view.matches.lines if line.is_own] == [True]


def test_the_team_chosen_from_the_list_is_chosen_at_the_next_opening(qtbot, view, document):
    qtbot.keyClicks(view.choosers.team, "Cind")
    document.select_team("Ullsbridge")  # A click in a table is only a look.
    document.open(document.project)
    assert document.chosen_team == "Cinderby"


def test_the_team_tab_leads_with_the_next_round(qtbot, view, window):
    soon = {line.entry.match.fixture for line in view.matches.lines}
    team = window.show_view("Team")
    qtbot.waitUntil(lambda: team.page is not None)
    assert team.games.lines[0].match.fixture in soon
    assert team.finding.text().startswith("Of the next matches")
