import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QApplication, QPushButton

import runin
from runin.analysis.events.condition_parser import parse_question
from runin.analysis.events.question_terms import QuestionTerms
from runin.competition.scenario import Edit, Scenario
from runin_app.dialogs.ask_dialog import AskDialog
from runin_app.dialogs.export.season_browser import SeasonBrowser
from tests.runin.report.competitions import project_of


@pytest.fixture
def dialog(window):
    window.menus.actions["view.ask"].trigger()
    return window.findChild(AskDialog)


def answer_of(dialog, qtbot):
    qtbot.waitUntil(lambda: dialog.answer is not None)
    return dialog.answer


def test_it_opens_once_with_an_answer_and_blocks_nothing(window, dialog, qtbot):
    assert answer_of(dialog, qtbot).question.given
    assert not dialog.isModal()
    dialog.copy.click()
    assert QApplication.clipboard().text().startswith(f"Given that {window.document.team} beat")
    window.menus.actions["view.ask"].trigger()
    assert window.findChildren(AskDialog) == [dialog]


def test_the_pickers_give_what_the_typed_condition_does(window, dialog, qtbot):
    dialog.given.findChild(QPushButton).click()
    (picker,) = dialog.that.pickers
    picker.who.setCurrentText("Any team")
    picker.what.setCurrentText("end with…")
    picker.number.setValue(80)
    expected = runin.chance(window.document.project, "any: points >= 80")
    assert answer_of(dialog, qtbot).hits == expected.hits > 0
    assert dialog.sentence.text() == expected.sentence
    picker.what.setCurrentText("beat…")
    assert dialog.sentence.text().startswith("Choose one team")
    assert not dialog.show_season.isEnabled()


def test_every_kind_of_condition_fits_the_pickers(window, dialog):
    one, other, *_ = window.document.forecast.teams
    that = [f"{one}: not above {other}", "none: gd <= -30", f"{other}: place >= 3", "any: Title"]
    given = [f"{other}: loses next", f"{one}: unbeaten"]
    question = parse_question(that, given, QuestionTerms(window.document.forecast.setup))
    dialog.set_question(question)
    assert dialog.question == question


def test_it_follows_a_what_if_and_another_competition(window, dialog, qtbot, settle):
    document, win = window.document, answer_of(dialog, qtbot).question.given[0].predicate
    pinned = Scenario("Win", (Edit(win.match.fixture, win.outcome),))
    assert dialog.answer.seasons < 2000
    document.edit("Pin", replace(document.project, scenarios=(pinned,), active=0))
    settle(document)
    assert answer_of(dialog, qtbot).seasons == 2000
    document.open(project_of("cup", 2))
    forecast = settle(document)
    assert answer_of(dialog, qtbot).question.that[0].subject.teams[0] in forecast.teams


def test_one_click_shows_a_season_in_which_it_happens(window, dialog, qtbot, monkeypatch):
    forecast, shown = window.document.forecast, []
    team = forecast.teams[forecast.order[8]]
    dialog.set_question(parse_question([f"{team}: place = 5"], [], QuestionTerms(forecast.setup)))
    answer_of(dialog, qtbot)

    def look(browser):
        qtbot.waitUntil(lambda: not browser.job.busy)
        shown.append(browser.table.table.rows[4][1])
        browser.reject()

    monkeypatch.setattr(SeasonBrowser, "exec", look)
    dialog.show_season.click()
    assert shown == [team]
