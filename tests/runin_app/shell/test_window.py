from collections import Counter
from threading import Event

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QHeaderView,
    QLineEdit,
    QWidget,
)

from runin.competition.cutoff import LATEST, Cutoff, cutoff_at_share, rewind
from runin.model.model_settings import ModelSettings, xi_for_half_life
from runin.progress import Cancelled
from runin.project.creation.new_league import new_league
from runin.project.edits.awards import with_award
from runin.project.from_sources import open_sources
from runin.report import palette
from runin_app import theme
from runin_app.shell.cutoff_control import slider_stops
from runin_app.shell.tab_stack import TITLES
from runin_app.widgets.task import run_task
from tests.runin.project.small import SPLIT, TEAMS

LEFT = Qt.MouseButton.LeftButton


def test_dragging_the_slider_rewinds_as_one_undo_step(window, qtbot, settle):
    slider, document = window.header.cut_off.slider, window.document
    start, middle, end = (QPoint(round(slider.x_of(n)), 25) for n in (190, 150, 100))
    qtbot.mousePress(slider, LEFT, pos=start)
    for at in (middle, end):
        qtbot.mouseMove(slider, at)
    qtbot.mouseRelease(slider, LEFT, pos=end)
    assert len(settle(document).season.results) == 100
    assert "100 of 380 played" in window.header.cut_off.summary.text()
    window.run_command("edit.undo")
    assert len(settle(document).season.results) == 190
    assert slider.value() == slider.maximum() and not document.is_dirty


def test_the_matches_after_a_split_count_before_it(window, settle):
    project = replace(new_league("Vale", TEAMS), rules=SPLIT, runs=500)
    window.document.open(project)
    settle(window.document)
    # Six teams meet twice, and then two groups of three do.
    assert f"0 of {30 + 6 + 6} played" in window.header.cut_off.summary.text()


def test_the_slider_answers_the_keyboard(window, qtbot, settle):
    slider = window.header.cut_off.slider
    qtbot.keyClick(slider, Qt.Key.Key_Home)
    assert settle(window.document).season.results == []
    qtbot.keyClick(slider, Qt.Key.Key_End)
    assert window.document.project.cut == LATEST


@pytest.mark.parametrize("dated", [True, False])
def test_each_stop_lies_at_the_number_of_results_it_keeps(project, dated):
    season = project.history[0]
    if not dated:
        season = replace(season, matches=tuple(replace(m, date=None) for m in season.matches))
    cuts, track = slider_stops(season)
    assert [len(rewind(season, cut).results) for cut in cuts] == list(track.stops)
    half_way = next(at for at, name in track.marks.items() if name == "Half-way")
    assert cuts[track.stops.index(half_way)] == cutoff_at_share(season, 0.5)


def test_the_model_panel_sets_the_project(window, qtbot):
    panel = window.header.show_model_panel()
    panel.kind.chosen.emit(1)
    panel.decay.setCurrentText("Chosen")
    panel.decay.activated.emit(1)
    panel.half_life.setValue(200)
    panel.runs.setValue(500)
    panel.seed.setValue(2**40)
    project = window.document.project
    assert project.model == ModelSettings("classic", xi_for_half_life(200))
    assert (project.runs, project.seed) == (500, 2**40)
    panel.close()


def test_a_refusal_replaces_the_table_and_offers_a_way_out(window, cases, settle):
    project = open_sources([str(cases / "never-scored.csv")])
    window.replace_project(replace(project, runs=500, cut=LATEST, model=ModelSettings("classic")))
    settle(window.document)
    notice = window.tabs.notice
    assert notice.isVisible() and not window.current_view.isVisible()
    assert "Dunlow" in notice.reason.text()
    notice.calibrate.click()
    assert settle(window.document).fit.kind == "calibrated" and window.current_view.isVisible()


def test_a_long_run_shows_progress_and_can_be_stopped(window, qtbot, project):
    window.document.edit("More", replace(project, runs=100_000_000))
    qtbot.waitUntil(lambda: window.footer.stop.isVisible() and window.tabs.busy_overlay.isVisible())
    window.footer.stop.click()
    assert window.document.forecast is None and window.tabs.notice.again.isVisible()


def test_a_hidden_view_waits_to_be_shown(window, project, settle):
    season = window.current_view
    window.show_view("Ratings")
    window.document.edit("Cut", replace(project, cut=Cutoff(played=50)))
    settle(window.document)
    assert season.grid.rows[0].standing.played == 19
    window.show_view("Season")
    assert season.grid.rows[0].standing.played == 5


def test_no_two_commands_share_a_shortcut(window):
    actions = window.menus.actions.values()
    keys = Counter(key.toString() for action in actions for key in action.shortcuts())
    assert "Ctrl+S" in keys and max(keys.values()) == 1


@pytest.mark.parametrize("title", TITLES)
def test_every_tab_fits_a_small_window_and_names_its_controls(window, settle, title):
    window.show_view(title)
    settle(window.document)
    least = window.centralWidget().minimumSizeHint()
    assert least.width() <= window.minimumWidth() and least.height() <= window.minimumHeight()
    nameless = [
        widget
        for widget in window.findChildren(QWidget)
        if widget.isVisible()
        and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not widget.accessibleName()
        and not (isinstance(widget, QAbstractButton) and widget.text())
        and not isinstance(widget, QHeaderView)
        and not (isinstance(widget, QLineEdit) and widget.parent().accessibleName())
        and not isinstance(widget.parent(), QComboBox)
        and widget.focusProxy() is None
    ]
    assert nameless == []


def test_the_dark_theme_is_painted_and_remembered(window):
    window.run_command("theme.dark")
    assert window.grab().toImage().pixelColor(4, 300).name() == palette.ROLES["paper"][1]
    window.menuBar().actions()[2].menu().aboutToShow.emit()
    assert window.menus.actions["theme.dark"].isChecked()
    theme.apply("light")


def test_a_switch_of_theme_looks_like_a_start_in_that_theme(window, settle, qapp):
    def picture():
        settle(window.document, proofs=True)
        return [
            each.grab().toImage() for each in (window, panel, window.menuBar().actions()[0].menu())
        ]

    panel = window.header.show_model_panel()
    picture()
    panel.hide()
    window.show_view("Ratings")
    theme.apply("dark")
    window.show_view("Season")
    switched = picture()
    qapp.setStyleSheet("")
    theme.apply("dark")
    started = picture()
    theme.apply("light")
    assert switched == started != picture()


@pytest.mark.parametrize("dark", [False, True])
def test_text_colours_meet_wcag_contrast(dark):
    def luminance(role):
        channels = [c / 255 for c in bytes.fromhex(palette.ROLES[role][dark][1:])]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    for text in ("ink", "muted", "accent", "good", "bad", "whatif"):
        for ground in ("paper", "card", "wash"):
            pair = luminance(text), luminance(ground)
            assert max(pair) / min(pair) >= 4.5, (text, ground)


def test_a_task_returns_raises_or_is_cancelled(window):
    assert run_task(window, "Adding", lambda _: 2 + 2) == 4
    with pytest.raises(ZeroDivisionError):
        run_task(window, "Dividing", lambda _: 1 / 0)

    def endless(progress):
        while True:
            progress(0.5)

    def cancel():
        if isinstance(dialog := QApplication.activeModalWidget(), QDialog):
            dialog.reject()

    timer = QTimer(interval=20)
    timer.timeout.connect(cancel)
    timer.start()
    with pytest.raises(Cancelled):
        run_task(window, "Waiting", endless)
    timer.stop()


def test_awarding_a_match_months_ahead_leaves_the_calendar_alone(window, settle):
    document, cut_off = window.document, window.header.cut_off
    before, (_, track) = cut_off.summary.text(), slider_stops(document.project.schedule.season)
    last = document.forecast.season.remaining[-1]
    document.edit("Award", with_award(document.project, last.fixture, (3, 0), None))
    settle(document)
    assert cut_off.summary.text() == before.replace("190 of", "191 of")
    _, after = slider_stops(document.project.schedule.season)
    assert list(after.calendar.values()) == list(track.calendar.values())
    assert list(after.marks.values()) == ["Latest"]


@pytest.mark.parametrize("key", [Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space])
def test_a_key_pressed_twice_does_not_cancel_the_task_it_began(window, qtbot, key):
    pressed = Event()

    def press():
        if (dialog := QApplication.activeModalWidget()) and dialog.isActiveWindow():
            qtbot.keyClick(dialog.focusWidget() or dialog, key)
            QTimer.singleShot(0 if dialog.isVisible() else 500, pressed.set)
            timer.stop()

    timer = QTimer(interval=20)
    timer.timeout.connect(press)
    timer.start()
    assert run_task(window, "Waiting", lambda _: pressed.wait(60))
