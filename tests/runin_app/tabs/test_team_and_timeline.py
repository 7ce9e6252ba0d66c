import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication

from runin.competition.cutoff import LATEST
from runin.competition.match import InPlay
from runin.project.edits.team_edits import with_team_renamed
from runin.project.from_sources import open_sources
from runin_app.widgets.score_box import apply_pin


@pytest.fixture
def drawn(qtbot, settle):
    """Waits until a view has finished with the latest forecast and its proofs."""

    def wait(view):
        settle(view.document, proofs=True)
        QApplication.processEvents()
        qtbot.waitUntil(lambda: not view.job.busy, timeout=60_000)
        return view

    return wait


def test_a_click_pins_a_big_game_and_another_takes_it_back(qtbot, window, drawn):
    view, document = drawn(window.show_view("Team")), window.document
    game, zone = view.games.lines[0], view.page.outlook.zone
    at = view.games.result_area(0, "away").center()
    qtbot.mouseClick(view.games.viewport(), Qt.MouseButton.LeftButton, pos=at)
    assert document.project.scenario.outcome_pins == {game.match.fixture: "away"}
    outlook = drawn(view).page.outlook
    assert (outlook.zone, view.games.lines[0].pinned) == (zone, "away")
    assert outlook.chance.value == pytest.approx(game.chances[2].value, abs=0.07)
    assert view.headline.text().startswith("What-if: ")
    qtbot.keyClick(view.games, "a")
    assert document.project.scenario.is_empty


def test_a_live_score_is_not_called_a_what_if(window, drawn):
    view, document = drawn(window.show_view("Team")), window.document
    apply_pin(document, document.forecast.season.remaining[0].fixture, InPlay((1, 0), 60))
    assert drawn(view).page.outlook.forecast.season.in_play
    assert view.headline.text().startswith(document.team)


def test_the_zone_follows_the_team_unless_it_still_matters(qtbot, window, drawn):
    view, document = drawn(window.show_view("Team")), window.document
    first, _, _, fourth, *_, last = (document.forecast.teams[n] for n in document.forecast.order)
    assert (view.choosers.team.team, view.choosers.zone.currentText()) == (first, "Title")
    qtbot.keyClick(view.choosers.zone, Qt.Key.Key_Down)
    chosen = drawn(view).page.outlook.zone
    assert chosen == document.forecast.zones[1]
    document.select_team(fourth)
    assert drawn(view).page.outlook.zone == chosen
    document.select_team(last)
    assert drawn(view).page.outlook.zone.name == "Relegation"
    assert view.headline.text().startswith(last)
    assert all(last in chart.caption.text() for chart in view.charts)


def test_the_three_lists_and_the_head_to_head(qtbot, window, drawn):
    view, team = drawn(window.show_view("Team")), window.document.team
    _, others, own = view.page.lists
    assert others.games
    assert not any(team in game.match.pair for game in others.games)
    assert [game.match for game in own.games] == [
        match for match in window.document.forecast.season.remaining if team in match.pair
    ]
    assert all(sum(map(float, game.chances)) == pytest.approx(1) for game in own.games)
    assert len(own.table().rows) == len(own.games)
    qtbot.keyClick(view.rival, Qt.Key.Key_End)
    assert f"finishing above {view.rival.team} is" in view.above.text()


def test_a_click_on_the_timeline_rewinds_and_keeps_the_later_rounds(qtbot, window, drawn):
    view, document = drawn(window.show_view("Timeline")), window.document
    assert [point.stop.number for point in view.state.timeline] == list(range(20))
    team, (stop, outlook) = document.team, view.state.timeline[5]
    plot = view.chart.plot
    at = plot.mapFromScene(plot.to_pixels().map(QPointF(5.2, 0.5)))
    qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=at)
    assert (document.project.cut, document.team) == (stop.cutoff, team)
    assert len(drawn(view).state.timeline) == 20
    assert document.forecast.mean_points.tolist() == outlook.mean_points.tolist()
    assert "round 4" in view.moved.text()
    view.later.click()
    assert drawn(view).state.now.stop.number == 6


@pytest.mark.parametrize("case", ["dead-heat", "markup-names"])
def test_another_league_replaces_every_answer(window, drawn, cases, case):
    views = [drawn(window.show_view(title)) for title in ("Team", "Timeline")]
    project = replace(open_sources([str(cases / f"{case}.csv")]), cut=LATEST, runs=500)
    window.document.open(project)
    assert [view.headline.text() for view in views] == ["", ""]
    for title in ("Timeline", "Team"):
        view = drawn(window.show_view(title))
        assert view.headline.text().startswith(window.document.team)
        assert not view.grab().isNull()


def test_a_name_that_is_already_a_possessive_stays_as_it_is(qtbot, window, settle):
    document = window.document
    document.edit("Rename", with_team_renamed(document.project, document.team, "St Mary's"))
    settle(document)
    view = window.show_view("Team")
    qtbot.waitUntil(lambda: view.page is not None, timeout=60_000)
    assert view.headline.text().startswith("St Mary's chance")


def test_the_timeline_gives_way_to_a_forecast_and_then_goes_on(window, qtbot, settle):
    document, view = window.document, window.show_view("Timeline")
    assert view.job.busy
    document.forecaster.request(document.project)  # It gives the very same forecast again.
    assert not view.job.busy
    settle(document)
    qtbot.waitUntil(lambda: view.state is not None and not view.job.busy)
    assert view.state.forecast is document.forecast
