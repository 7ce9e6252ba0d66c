import json

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from runin.downloads.downloadable import find_competition
from runin.downloads.season_download import download
from runin.project.edits.awards import with_award
from runin.project.edits.what_ifs import with_nudge
from runin.project.from_sources import open_sources
from runin.project.updating.from_download import open_download
from runin_app.dialogs.league.results_grid import SCORE
from runin_app.dialogs.league.results_sheet import ResultsSheet
from runin_app.widgets.forms import NotesDialog
from tests.openfootball import season_json, serving
from tests.runin.project.small import league


@pytest.fixture
def project():
    return league(0)


@pytest.mark.parametrize("command", ["file.reload", "file.reload_from", "league.refresh"])
def test_the_window_asks_before_a_reload_drops_work(window, boxes, monkeypatch, tmp_path, command):
    monkeypatch.setattr(NotesDialog, "exec", lambda _: 1)
    path, document = tmp_path / "league.json", window.document
    path.write_bytes(season_json(2025, played=6))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))
    with serving(monkeypatch) as server:
        if command == "league.refresh":
            opened = open_download(download(find_competition("en.1"), "2025-26"))
        else:
            opened = open_sources([str(path)])
        document.open(with_nudge(replace(opened, runs=200), "Dunlow", 10, 0))
        before = document.project
        path.write_bytes(without_dunlow(season_json(2025, played=9)))
        server.pages["/2025-26/en.1.json"] = path.read_bytes()

        window.run_command(command)
        assert (
            "Dunlow is no longer in the league, so its rating change is dropped." in boxes.shown[-1]
        )
        assert document.project is before

        boxes.answers.append("Take them in")
        window.run_command(command)
    assert "Dunlow" not in document.project.season.teams
    document.undo()
    assert document.project == before


def without_dunlow(contents):
    whole = json.loads(contents)
    matches = [match for match in whole["matches"] if "Dunlow" not in match.values()]
    return json.dumps({**whole, "matches": matches}).encode()


def test_walkovers_and_postponements_are_typed_and_shown(qtbot, window):
    document = window.document
    third = document.project.season.matches[2].fixture
    document.edit("Award", with_award(document.project, third, (3, 0)))
    sheet = ResultsSheet(window, document)
    sheet.show()
    sheet.activateWindow()
    qtbot.waitUntil(sheet.grid.hasFocus)
    for key in (*"H-W", Qt.Key.Key_Return, *"p-p", Qt.Key.Key_Return, Qt.Key.Key_F2):
        QTest.keyClick(QApplication.focusWidget(), key)
    sheet.grid.finish_editing()
    model = sheet.grid.model()
    assert [model.index(row, SCORE).data() for row in range(3)] == ["H–W", "P–P", "3–0"]
    assert [match.status for match in sheet.grid.matches] == ["awarded", "postponed", "awarded"]
    winners = {row[1] for row in sheet.table.table.rows if row[-1] == 3}
    assert winners == {sheet.grid.matches[0].home, third.home}
