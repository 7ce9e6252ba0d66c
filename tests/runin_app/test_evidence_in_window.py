import datetime as dt
import shutil

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLabel

import runin
from runin.competition.cutoff import LATEST, Cutoff
from runin.downloads.season_download import Download
from runin.project.edits.editable_matches import known_season
from runin.project.from_sources import open_sources
from runin.project.missing_evidence import most_helpful
from runin.project.updating.reload import reloaded_from
from runin_app.dialogs.importing.evidence_dialog import EvidenceDialog
from runin_app.dialogs.league.expectations_dialog import ExpectationsDialog
from runin_app.dialogs.what_ifs.what_if_dialogs import NudgeDialog
from runin_app.shell.model_panel import ModelPanel
from runin_app.tabs.matches.side_panel import MATCH


def retype(qtbot, box, text):
    box.selectAll()
    qtbot.keyClicks(box, text)


def test_a_nudge_takes_weeks_or_dates(qtbot, window):
    document, dialog = window.document, NudgeDialog(window, window.document)
    today = document.project.setup().as_of
    retype(qtbot, dialog.weeks, "6")
    assert document.undo_description is None
    retype(qtbot, dialog.attack, "-10")
    (nudge,) = document.project.scenario.nudges
    assert (nudge.attack, nudge.start, nudge.end) == (-10, today, today + dt.timedelta(41))
    retype(qtbot, dialog.end, str(today - dt.timedelta(9)))
    dialog.accept()
    assert "ends before it starts" in dialog.problem.text()
    retype(qtbot, dialog.end, str(today + dt.timedelta(13)))
    assert dialog.weeks.value() == 2
    dialog.another.click()
    retype(qtbot, dialog.defence, "5")
    ends = [each.end for each in document.project.scenario.nudges]
    assert ends == [today + dt.timedelta(13), None]
    dialog.deleteLater()


def test_expectations_are_shown_beside_what_they_give(qtbot, window, settle):
    document, dialog = window.document, ExpectationsDialog(window, window.document)
    team = document.project.season.teams[0]
    dialog.show()
    dialog.text.setPlainText(f"{team} 75\nNobody 3")
    qtbot.waitUntil(dialog.notes.isVisible)
    assert dialog.notes.toPlainText().startswith('Line 2, "Nobody 3"')
    assert not dialog.keep.isEnabled()
    dialog.text.setPlainText(f"{team} 75")
    qtbot.waitUntil(dialog.keep.isEnabled)
    assert [team, 75, pytest.approx(75, abs=0.2)] in dialog.table.table.rows
    dialog.keep.click()
    settle(document)
    assert "your expectations of 1 team" in window.footer.evidence.text()

    again = ExpectationsDialog(window, document)
    assert again.text.toPlainText() == f"Points\n{team}\t75"
    again.text.clear()
    again.keep.click()
    assert document.project.expectations == ()
    for each in (dialog, again):
        each.deleteLater()


def test_the_market_is_shown_only_where_the_cut_off_knows_it(qtbot, window, project, settle):
    known = known_season(project)
    priced = replace(known.remaining[0], odds=(1.9, 3.8, 3.8))
    matches = tuple(priced if m.fixture == priced.fixture else m for m in known.matches)
    project = replace(project, season=replace(known, matches=matches), cut=LATEST)
    market = runin.match(project, priced.home, priced.away).market
    assert market.sum() == pytest.approx(1)
    assert 0.5 < market.home_win < 1 / 1.9
    earlier = replace(project, cut=Cutoff(played=20))
    assert runin.match(earlier, priced.home, priced.away).market is None

    window.document.open(project)
    side = window.show_view("Matches").side
    settle(window.document)
    side.pages.set_index(MATCH)
    side.refresh(priced)
    assert f"{market.home_win:.1%}" in [each.text() for each in side.match.findChildren(QLabel)]
    side.match._swap()
    assert "Market" not in [each.text() for each in side.match.findChildren(QLabel)]


def test_the_model_panel_switches_odds_off(window):
    panel = ModelPanel(window.document, window)
    panel.show()
    panel.odds.click()
    assert not window.document.project.model.use_odds


def test_the_offer_leads_from_last_season_to_the_tier_below(
    qtbot, window, data, boxes, settle, monkeypatch, tmp_path
):
    def file(league, season):
        found = next((data / "seasons" / league).glob(f"*{season}*"))
        return shutil.copy(found, tmp_path / f"{league} {season}.csv")

    document, offer = window.document, window.footer.offer
    assert not offer.isVisible()
    monkeypatch.setattr("runin_app.widgets.forms.Form.exec", lambda _: 1)
    document.open(replace(open_sources([str(file("serie-a", "2023-24"))]), runs=500))
    settle(document)
    assert offer.text() == "Add last season…"
    chosen = [str(file("serie-a", "2022-23"))]
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (chosen, ""))
    boxes.answers = ["Choose files…", "Download"]
    qtbot.mouseClick(offer, Qt.MouseButton.LeftButton)
    settle(document)
    assert [season.label for season in document.project.history] == ["2022-23"]

    def download(league, season, progress):
        assert (league.name, season) == ("serie-a", "2022")
        return Download(league, season, (), None, (), (file("serie-b", "2022-23"),))

    monkeypatch.setattr("runin.downloads.season_download.download", download)
    assert offer.text() == "Add the tier below…"
    qtbot.mouseClick(offer, Qt.MouseButton.LeftButton)
    settle(document)
    assert not offer.isVisible()

    dialog = EvidenceDialog(window)
    assert [row[-1] for row in dialog.table.table.rows] == [3]  # The promoted clubs.
    dialog.remove.click()
    project = document.project
    assert project.evidence == reloaded_from(project, project.origin.files).project.evidence == ()
    dialog.deleteLater()


@pytest.mark.parametrize(
    ("pattern", "kind"),
    [
        ("competitions/worldcup/*2022*.json", "internationals"),
        ("shapes/uefa.cl_2019-20.json", "domestic leagues"),
    ],
)
def test_a_tournament_is_offered_its_teams_other_results(data, pattern, kind):
    assert most_helpful(open_sources([str(next(data.glob(pattern)))])).kind == kind


def test_generated_fixtures_bring_an_offer_of_the_fixture_list(project):
    origin = replace(project.origin, files=("results.csv",))
    played = replace(project.season, matches=project.season.matches[:300])
    project = replace(project, season=played, history=(project.season,), origin=origin)
    assert most_helpful(project).kind == "the fixture list"
