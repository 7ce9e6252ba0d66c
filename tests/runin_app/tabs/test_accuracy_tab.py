import csv

import pytest
from msgspec.structs import replace
from PIL import Image
from PySide6.QtWidgets import QFileDialog

from runin.model.model_settings import ModelSettings
from runin.project.creation.new_league import new_league
from runin.project.from_sources import open_sources
from runin.report.content import Marker
from runin_app.charts.chart_view import ChartView
from runin_app.widgets.table_view import TableView
from tests.runin_app.widgets.test_picture_menu import choose


@pytest.fixture
def view(window):
    return window.show_view("Accuracy")


@pytest.fixture
def answer(qtbot, view):
    def answer(index=0):
        view.choice.set_index(index)
        view.refresh()
        qtbot.waitUntil(lambda: not view.page.job.busy, timeout=60_000)
        return view.page.answer

    return answer


def test_seasons_are_scored_from_the_chosen_cut_offs(view, answer):
    view.seasons.cut_offs.setText("50%")
    view.seasons.cut_offs.editingFinished.emit()
    assert not view.export_button.isEnabled()
    scores = answer().scores()
    rows = view.seasons.table.table.rows
    assert [row[1] for row in rows] == ["Calibrated", "Classic", "Table stays as it is"]
    assert [row[3] for row in rows] == [score.rps for score in scores]
    assert f"{scores[0].points_mae:.1f} points" in view.seasons.headline.text()
    assert "too few" in view.seasons.notes.text()
    assert view.export_button.isEnabled()


@pytest.mark.parametrize(("page", "count"), [(0, 3), (1, 3), (2, 2)])
def test_every_table_and_chart_is_saved_as_a_picture(view, answer, save_as, boxes, page, count):
    if page:
        view.seasons.stop()
    answer(page)
    shown = [*view.page.findChildren(TableView), *view.page.findChildren(ChartView)]
    assert len(shown) == count
    for number, each in enumerate(shown):
        path = save_as(f"{number}.png")
        choose(each, "save")
        with Image.open(path) as image:
            assert image.width > 400 and len(image.getcolors(1 << 24)) > 50
            assert view.document.project.name in image.info["Description"]
    assert not boxes.shown


def test_every_match_forecast_is_saved_as_a_row(view, answer, monkeypatch, tmp_path):
    view.seasons.stop()
    backtest, path = answer(1), tmp_path / "matches.csv"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    view.matches.save_button.click()
    rows = list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
    assert [row["Home"] for row in rows] == [match.home for match in backtest.matches]
    chance = backtest.chances["calibrated"][-1, 1]
    assert float(rows[-1]["Calibrated draw"]) == pytest.approx(chance, abs=1e-4)


def test_stopping_leaves_no_answer_until_asked_again(view, answer):
    view.seasons.stop_button.click()
    assert answer() is None
    view.seasons.start_button.click()
    assert answer().shares == (0.25, 0.5, 0.75)


def test_the_best_rate_is_applied_with_one_click(view, answer, document):
    view.seasons.stop()
    view.decay.model.set_index(1)
    tuning = answer(2)
    marked = [layer.value for layer in view.decay.scores.chart.layers if isinstance(layer, Marker)]
    assert 0.0065 in marked
    view.decay.apply_button.click()
    assert document.project.model == ModelSettings("classic", tuning.best_xi)
    assert answer(2) is tuning
    assert not view.decay.apply_button.isEnabled()


def test_an_answer_lasts_only_as_long_as_its_question(view, answer, document):
    view.seasons.stop()
    first = answer(1)
    document.edit("Runs", replace(document.project, runs=500))
    assert answer(1) is first
    document.edit("History", replace(document.project, history=()))
    view.refresh()
    assert view.matches.answer is None
    assert len(answer(1).matches) == 190


@pytest.mark.parametrize("index", [0, 1, 2])
def test_too_little_is_said_plainly(view, answer, document, index):
    document.open(new_league("Sunday", "ABCD"))
    assert answer(index) is None
    assert view.page.status.text() == "Too little is loaded to tell"
    assert not view.export_button.isEnabled()


def test_a_cup_opens_on_its_match_forecasts(view, document, data):
    document.open(open_sources([data / "competitions/england/facup-2023-24.txt"]))
    assert view.page is view.matches


def test_opening_another_project_ends_a_hidden_backtest(window, view, answer, document):
    window.show_view("Season")
    assert view.seasons.job.busy
    document.open(document.project)
    assert not view.seasons.job.busy
    window.show_view("Accuracy")
    assert answer() is not None
