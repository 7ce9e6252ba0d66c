import datetime as dt

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from runin.competition.scenario import Nudge
from runin.grammar import date_text
from runin.project.from_sources import open_sources
from runin.simulation.run import simulate
from runin_app.shell.scenario_bar import ScenarioBar
from tests.runin.project.small import season

Key = Qt.Key


@pytest.fixture
def bar(window):
    return window.findChild(ScenarioBar)


def test_the_bar_says_which_scenario_is_shown_and_how(qtbot, view, bar, keys, settle):
    document = view.document
    assert (bar.choice.isVisible(), bar.more.text().strip()) == (False, "What if…")
    keys("50", Key.Key_Return)
    held = settle(document)
    assert bar.more.text().strip() == "Options"
    assert (bar.choice.currentText(), bar.summary.text()) == ("What-if", "1 what-if")
    view.window().run_command("whatif.learn")
    assert bar.summary.text() == "1 what-if, changing the ratings too"
    assert settle(document).fit is not held.fit
    qtbot.keyClick(bar.choice, Key.Key_Up)
    assert settle(document) is document.baseline
    assert not any(row.edit for row in view.fixtures.lines)


def test_scenarios_are_duplicated_renamed_compared_and_deleted(qtbot, window, view, bar, in_dialog):
    def rename(dialog):
        for name in ("baseline", "<b>A & B"):
            dialog.name.clear()
            qtbot.keyClicks(dialog.name, name)
            qtbot.keyClick(dialog.name, Key.Key_Return)
        return dialog.problem.text()

    def read(dialog):
        dialog.measure.setCurrentText("Projected points")
        qtbot.keyClick(dialog, Key.Key_Escape)
        return dialog.table.table

    qtbot.keyClick(view.fixtures, "h")
    window.run_command("scenario.duplicate")
    qtbot.keyClick(view.fixtures, "a")
    assert "already a scenario" in in_dialog("scenario.rename", rename)
    table, project = in_dialog("scenario.compare", read), window.document.project
    assert [column.title for column in table.columns][2::2] == ["What-if", "<b>A & B"]
    for scenario, column in zip(project.scenarios, (2, 4), strict=True):
        fresh = simulate(project.setup(scenario))
        points = dict(zip(fresh.teams, fresh.mean_points, strict=True))
        assert {row[0]: row[column] for row in table.rows} == points
    window.run_command("scenario.delete")
    assert (bar.choice.count(), bar.choice.currentText()) == (2, "No what-ifs")
    window.run_command("edit.undo")
    assert window.document.project == project


def test_a_nudge_is_seen_at_once_and_is_one_step(qtbot, view, in_dialog, settle):
    document = view.document
    before, team = document.project, document.team

    def nudge(closing):
        def user(dialog):
            for box, key in ((dialog.attack, Key.Key_Up), (dialog.defence, Key.Key_Down)):
                qtbot.keyClick(box, key)
            assert document.project.scenario.nudges == (Nudge(team, 5, -5, before.setup().as_of),)
            assert dialog.meaning.text() == "Scores 5% more goals, and concedes 5% more."
            qtbot.keyClick(dialog, closing)

        return user

    in_dialog("whatif.nudge", nudge(Key.Key_Escape))
    assert (document.project, document.undo_description) == (before, None)
    in_dialog("whatif.nudge", nudge(Key.Key_Return))
    settle(document)
    day = date_text(before.setup().as_of)
    assert view.nudges.text() == f"Ratings changed: {team} attack +5%, defence -5% from {day}"
    document.undo()
    assert document.project == before


def test_a_team_wins_all_and_clear_all_takes_it_back(qtbot, view, in_dialog, settle):
    team = view.document.team
    in_dialog("whatif.wins", lambda dialog: dialog.accept_button.click())
    forecast = settle(view.document)
    now = next(row.points for row in view.document.baseline.table if row.team == team)
    assert forecast.mean_points[forecast.teams.index(team)] == now + 3 * 19
    qtbot.mouseClick(view.clear, Qt.MouseButton.LeftButton)
    assert view.document.project.scenario.is_empty


def test_fixtures_are_added_moved_and_removed(window, view, in_dialog, settle):
    def move(dialog):
        dialog.date.set_day(dt.date(2027, 1, 1))
        dialog.accept_button.click()

    def selected():
        settle(view.document)
        return view.fixtures.lines[view.fixtures.current]

    window.run_command("whatif.remove")
    assert selected().remarks == ["removed"]
    in_dialog("whatif.add", lambda dialog: dialog.accept_button.click())
    assert selected().remarks == ["added"] and view.fixtures.current == 380
    in_dialog("whatif.date", move)
    assert (selected().match.date, view.fixtures.current) == (dt.date(2027, 1, 1), 200)
    assert view.fixtures.viewport().rect().contains(view.fixtures.line_area(200))


def test_the_menus_hold_the_windows_commands(view, bar):
    for menu, title in (
        (view.more.menu(), "Make a team"),
        (view.context, "&Un-play"),
        (bar.more.menu(), "&New"),
    ):
        menu.aboutToShow.emit()
        assert any(action.text().startswith(title) for action in menu.actions())


def test_reload_names_the_replaced_pins_and_finds_a_moved_file(
    window, view, keys, settle, in_dialog, tmp_path, monkeypatch
):
    def write(name, rounds):
        lines = [
            f"{m.date},{m.home},{m.away},{'-'.join(map(str, m.score or ()))}"
            for m in season(rounds).matches
        ]
        (tmp_path / name).write_text("\n".join(["Date,Home,Away,Score", *lines]))
        return str(tmp_path / name)

    def read(dialog):
        dialog.accept()
        return dialog.notes.toPlainText()

    document = window.document
    document.open(replace(open_sources([write("old.csv", 6)]), runs=500))
    settle(document)
    keys("hhhd")
    write("old.csv", 7)
    assert in_dialog("file.reload", read).count("which replaces home win") == 3
    (tmp_path / "old.csv").unlink()
    newer = write("new.csv", 8)
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([newer], ""))
    assert "replaces draw" in in_dialog("file.reload", read)
    assert document.project.origin.files == (newer,) and len(document.project.season.results) == 24
