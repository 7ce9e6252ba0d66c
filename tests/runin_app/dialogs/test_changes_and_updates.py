import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

import runin
from runin.project.edits.results import with_result
from runin.project.edits.what_ifs import with_pin
from runin.project.storage.project_file import load_project
from runin_app.actions.open_and_save import save
from runin_app.dialogs.changes_dialog import ChangesDialog
from runin_app.dialogs.export.export_dialog import ExportDialog
from runin_app.dialogs.export.update_dialog import UpdateDialog
from runin_app.state.settings import remember_recent
from runin_app.tabs.season.season_rows import Field
from runin_app.tabs.season.season_text import explain
from tests.runin.project.small import day, league
from tests.runin_app.cli.test_update_command import dated, saved


@pytest.fixture
def project():
    return league(6)


@pytest.fixture
def explained(window, qtbot, settle):
    def wait():
        tracker = window.document.tracker
        settle(window.document, proofs=True)
        qtbot.waitUntil(lambda: tracker.changes is not None and not tracker.job.busy)
        qtbot.wait(1)
        return tracker.changes

    return wait


def test_arrows_are_explained_and_give_way_to_what_ifs(window, explained, settle, qtbot):
    view, document, move = window.current_view, window.document, explained().moves[0]
    assert view.since_link.isVisible() and "since round 5" in view.since_link.text()
    row = next(row for row in view.grid.rows if row.team == move.team)
    told = explain(view.grid.sheet, row, Field("zone", row.moves.index(move)))
    assert "since round 5" in told and "Own results" in told
    fixture = document.project.season.remaining[0].fixture
    document.edit("Pick", with_pin(document.project, fixture, "home"))
    settle(document, proofs=True)
    qtbot.waitUntil(lambda: not view.since_link.isVisible())
    assert not any(any(row.moves) for row in view.grid.rows) and not document.tracker.job.busy


def test_the_dialog_chooses_the_day_for_the_arrows(window, explained):
    dialog = ChangesDialog(window, window.document)
    dialog.since.setCurrentIndex(dialog.since.count() - 1)
    dialog.day.set_day(day(2))
    move = explained().moves[0]
    was = runin.forecast(league(6), as_of=day(2)).table.loc[move.team, move.zone.name]
    assert dialog.table.table.rows[0][2].value == was
    assert dialog.story.text().startswith(f"Since 15 August 2026, {move.team}")
    dialog.reject()
    dialog.deleteLater()
    assert "15 August 2026" in window.current_view.since_link.text()


def test_typed_results_add_up_until_the_next_opening(window, explained):
    document = window.document
    first, second = document.project.season.remaining[:2]
    for match in (first, second):
        document.edit("Enter", with_result(document.project, match.fixture, (0, 4)))
    assert explained().since == "the last update"
    assert document.project.last_seen.season == league(6).season
    document.edit("Clear", replace(document.project, season=league(6).season))
    assert document.project.last_seen is None


def test_a_reload_says_what_moved(window, explained, tmp_path, monkeypatch):
    path, said = saved(tmp_path), []
    window.document.open(load_project(path), path)
    monkeypatch.setattr(window, "show_status", said.append)
    window.run_command("file.reload")
    team = explained().moves[0].team
    assert said[-1].startswith(f"6 new results. Since the last update, {team}")


def test_one_click_updates_the_open_project_and_another(window, tmp_path, monkeypatch, qtbot):
    path, other, document = saved(tmp_path), saved(tmp_path, "other"), window.document
    document.open(load_project(path), path)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "t.csv"), ""))
    export = ExportDialog(document, window)
    export.choose("League table", "table")
    export.repeat.setChecked(True)
    export.save()
    export.deleteLater()
    document.edit("Unsaved", replace(document.project, seed=5))
    dialog = UpdateDialog(window, lambda: save(window))
    dialog.add_projects([str(other), str(path), str(tmp_path / "gone.runin")])
    qtbot.mouseClick(dialog.update_button, Qt.MouseButton.LeftButton)
    assert [len(load_project(each).season.results) for each in (path, other)] == [21, 21]
    assert load_project(path).seed == 5 and not document.is_dirty
    assert len(dated(path, "t.csv").read_text().splitlines()) == 7
    assert "gone.runin: not all done" in dialog.account.toPlainText()
    dialog.tree.setCurrentItem(dialog.tree.topLevelItem(0).child(0))
    dialog.remove()
    assert not document.project.exports
    dialog.deleteLater()


def test_the_first_update_lists_the_recent_projects_that_have_exports(window, tmp_path):
    weekly, idle = saved(tmp_path, "weekly"), saved(tmp_path, "idle")
    runin.add_export(weekly, "table.csv")
    for path in (weekly, idle, tmp_path / "gone.runin"):
        remember_recent([str(path)])
    dialog = UpdateDialog(window, lambda: False)
    dialog.list_remembered()
    assert dialog.tree.topLevelItemCount() == 2
    assert dialog.tree.topLevelItem(1).text(0) == "weekly.runin"
    dialog.deleteLater()
