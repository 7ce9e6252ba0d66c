import csv
import json

import pytest
from msgspec.structs import replace
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu

from runin.competition.cutoff import Cutoff
from runin.competition.scenario import Edit, Scenario
from runin.errors import InputError
from runin.progress import Cancelled, no_progress
from runin.project.edits.team_edits import with_team_renamed
from runin.project.edits.what_ifs import with_pin
from runin.report.scenario_comparison import summarise
from runin.simulation.run import simulate
from runin_app.charts.chart_view import ChartView
from runin_app.dialogs.export.export_dialog import ExportDialog
from runin_app.dialogs.export.picture_export import export_picture
from runin_app.dialogs.export.season_browser import SeasonBrowser
from runin_app.dialogs.export.snapshot import Snapshot
from runin_app.dialogs.what_ifs.comparison_dialog import ComparisonDialog
from tests.runin.report.competitions import context_of, project_of


def test_any_scenario_is_exported_with_its_own_figures(window, save_as):
    project = window.document.project
    match = project.setup().season.remaining[0]
    rout = Scenario("Rout", (Edit(match.fixture, (9, 0)),), ratings_learn=True)
    window.document.edit("Add", replace(project, scenarios=(rout,)))
    dialog, path = ExportDialog(window.document, window), save_as("out.json")
    dialog.choose("Projected table", "table")
    dialog.scenario.setCurrentText("Rout")
    dialog.format.set_index(2)
    dialog.save()
    document, expected = json.loads(path.read_bytes()), simulate(project.setup(rout))
    assert document["about"]["what_ifs"] == [f"{match.fixture} 9–0"]
    assert document["about"]["ratings"] == "learn from the what-ifs"
    points = [row["projected_points"] for row in document["tables"]["projected_table"]]
    assert points == pytest.approx(expected.mean_points[expected.order])


def test_a_rough_or_stale_forecast_is_never_the_subject(document, qtbot):
    project = replace(document.project, runs=6000, cut=Cutoff(played=50))
    document.edit("Drag", project, draft=True)
    stale = Snapshot(document)
    qtbot.waitSignal(document.forecast_changed).wait()
    assert document.forecaster.is_draft
    for snapshot in (stale, Snapshot(document)):
        assert snapshot.subject(no_progress).forecast.setup == project.setup()


def test_a_chart_is_saved_and_copied_only_once_it_has_settled(window, save_as, settle, boxes):
    view = window.show_view("Ratings").findChild(ChartView)
    path = save_as("chart", "SVG drawing (*.svg)").with_suffix(".svg")
    window.document.edit("Seed", replace(window.document.project, seed=77))
    with pytest.raises(InputError, match="still being worked out"):
        export_picture(view, view.chart, "save")
    settle(window.document)
    export_picture(view, view.chart, "save")
    assert "Seed: 77" in path.read_text("utf-8")
    path.write_text("mine")
    with pytest.raises(Cancelled):
        export_picture(view, view.chart, "save")
    assert (boxes.shown, path.read_text()) == (["Replace chart.svg?"], "mine")
    export_picture(view, view.chart, "copy")
    assert QGuiApplication.clipboard().image().width() > 1500
    QGuiApplication.clipboard().clear()


def test_the_dialog_previews_copies_and_streams(window, save_as, qtbot):
    dialog = ExportDialog(window.document, window)
    dialog.choose("Position chances", "table")
    qtbot.waitUntil(lambda: dialog.preview.table.table.title == "Position chances", timeout=30_000)
    dialog.copy()
    assert QGuiApplication.clipboard().text().startswith("Team\t1\t2\t3")
    QGuiApplication.clipboard().clear()
    dialog.choose("Final tables", "seasons")
    dialog.count.setValue(7)
    path = save_as("seasons.csv")
    dialog.save()
    assert len(path.read_bytes().splitlines()) == 1 + 7 * 20


def test_the_browser_finds_a_finish_or_says_why_not(window, settle, qtbot):
    document = window.document
    document.edit("Pins", replace(document.project, scenarios=(_losing(document),), active=0))
    subject = Snapshot(document).subject(no_progress)
    forecast = subject.forecast
    browser = SeasonBrowser(subject, forecast.teams[forecast.order[3]], window)
    browser.picker.what.setCurrentText("finish…")
    browser.picker.place.setCurrentText("7th")
    with qtbot.waitSignal(browser.job.ready):
        browser.find_button.click()
    assert browser.table.table.rows[6][1] == forecast.teams[forecast.order[3]]
    assert browser.number.value() == browser.season.number
    assert len(browser.scores.table.rows) == 190
    browser.picker.who.setCurrentText(forecast.table[-1].team)
    browser.picker.place.setCurrentText("1st")
    with qtbot.waitSignal(browser.job.refused):
        browser.find_button.click()
    assert browser.answer.text().startswith("It cannot happen")


def _losing(document):
    last = document.forecast.table[-1].team
    own = [match for match in document.forecast.season.remaining if last in match.pair]
    return Scenario(
        "Slump", tuple(Edit(m.fixture, "away" if m.home == last else "home") for m in own)
    )


@pytest.mark.parametrize(
    ("command", "kind"), [("dialog", ExportDialog), ("seasons", SeasonBrowser)]
)
def test_the_menus_open_the_dialogs(window, monkeypatch, command, kind):
    opened = []
    monkeypatch.setattr(kind, "exec", lambda dialog: opened.append(dialog.reject()))
    window.menus.actions[f"export.{command}"].trigger()
    assert len(opened) == 1


def test_a_chart_has_a_visible_way_to_be_saved(qtbot, window, save_as):
    view = window.show_view("Ratings").findChild(ChartView)
    QApplication.processEvents()
    path = save_as("ratings.svg")
    assert view.keep.isVisible()
    view.keep.click()
    qtbot.keyClick(view.findChild(QMenu), "s")
    assert "<svg" in path.read_text(encoding="utf-8")


def test_the_comparison_is_saved_with_every_scenarios_what_ifs(window, settle, save_as):
    document = window.document
    match = document.forecast.season.remaining[0]
    document.edit("Pin", with_pin(document.project, match.fixture, (5, 0)))
    forecast = settle(document)
    summaries = summarise(document.baseline, document.project.scenarios)
    dialog = ComparisonDialog(window, "Demo", document.baseline, summaries, None)
    dialog.measure.setCurrentText("Projected points")
    path = save_as("scenarios.csv")
    dialog.save()
    rows = list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
    points = next(float(row["What-if"]) for row in rows if row["Team"] == match.home)
    assert points == pytest.approx(forecast.mean_points[forecast.teams.index(match.home)], abs=0.05)
    assert f"{match.fixture} 5" in rows[0]["About"]
    for suffix in (".xlsx", ".html", ".pdf", ".png", ".json", ".md"):
        path = save_as(f"scenarios{suffix}")
        dialog.save()
        assert path.stat().st_size


def test_a_team_is_exported_while_the_forecast_still_has_its_old_name(window, document):
    document.edit("Rename", with_team_renamed(document.project, document.team, "Renamed"))
    dialog = ExportDialog(document, window)
    dialog.choose("A team’s final place", "picture")
    assert dialog.team.currentText() in document.project.season.teams
    dialog.reject()


def test_there_is_nothing_to_export_without_a_forecast(window, document):
    assert window.header.export.isEnabled()
    document.forecaster.stop()
    assert not window.header.export.isEnabled()


@pytest.mark.parametrize("name", ["A/B: <C>?\n", "試" * 100])
def test_any_league_name_is_offered_as_a_file_that_can_be_saved(
    window, document, monkeypatch, tmp_path, name
):
    document.edit("Name", replace(document.project, name=name))
    monkeypatch.setattr("runin_app.widgets.file_dialogs.last_folder", lambda: tmp_path)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *asked: (asked[2], ""))
    window.run_command("file.save")
    assert document.path.parent == tmp_path and not document.is_dirty


@pytest.mark.parametrize("name", ["groups", "cup"])
def test_the_browser_finds_a_tournament_by_its_winner(qtbot, name):
    subject = context_of(project_of(name, 0))
    browser = SeasonBrowser(subject, team := subject.forecast.teams[5])
    qtbot.addWidget(browser)
    assert browser.picker.what.currentText() == "win the title"
    with qtbot.waitSignal(browser.job.ready):
        browser.find_button.click()
    assert f"{team} win the" in browser.headline.text()
    final = browser.scores.table.rows[-1]
    assert "Final" in final and {team, f"{team} (pens)"} & {*final}


def test_the_page_for_readers_opens_on_the_chosen_team(window, document, save_as):
    dialog, path = ExportDialog(document, window), save_as("page.html")
    dialog.choose("Page for readers", "page")
    dialog.team.setCurrentText(document.team)
    dialog.save()
    assert f" selected>{document.team}<" in path.read_text("utf-8")
    assert dialog.choice.saved_as(path.name).kind == "page"
