import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication, QToolTip

from runin.competition.cutoff import LATEST, Cutoff
from runin.competition.match import Match
from runin.competition.rules import Rules, Zone
from runin.competition.scenario import Edit, Scenario
from runin.competition.schedule import round_robin
from runin.competition.season import Deduction, season_of
from runin.competition.stage_edits import usual_knockout, with_stage_added
from runin.project.creation.new_league import new_league
from runin.project.edits.results import with_result
from runin.project.from_sources import open_sources
from runin.project.project import Project
from runin_app import theme
from runin_app.tabs.season.season_rows import Field
from runin_app.tabs.season.season_text import explain

LEFT = Qt.MouseButton.LeftButton


def show(window, settle, project, proofs=False):
    window.document.open(replace(project, runs=500))
    settle(window.document, proofs=proofs)
    return window.current_view


def names(grid):
    return [row.standing.team for row in grid.rows]


def league(teams, played=0, **settings):
    matches = list(round_robin([f"Team {n:02}" for n in range(teams)], 2))
    matches[:played] = [match.with_score((n % 3, 1)) for n, match in enumerate(matches[:played])]
    return Project("League", season_of("2026", matches), **settings)


def test_the_rows_are_the_forecast(window):
    forecast, grid = window.document.forecast, window.current_view.grid
    assert names(grid) == [forecast.teams[team] for team in forecast.order]
    shown = np.array([row.places for row in grid.rows])
    assert np.array_equal(
        np.array(shown, float), forecast.position_counts[forecast.order] / forecast.runs
    )


@pytest.mark.parametrize("teams", [2, 20, 24])
def test_a_league_fits_a_laptop_without_scrolling(window, settle, teams):
    grid = show(window, settle, league(teams, teams // 2)).grid
    assert grid.verticalScrollBar().maximum() == grid.horizontalScrollBar().maximum() == 0


def test_a_huge_league_with_eight_zones_scrolls_to_its_last_cell(window, settle):
    zones = tuple(Zone(f"Qualifying round {n}", (8 * n + 1, 8 * n + 4)) for n in range(8))
    grid = show(window, settle, league(64, 100, rules=Rules(zones=zones))).grid
    last = grid.model().index(63, grid.model().columnCount() - 1)
    grid.scrollTo(last)
    grid.repaint()
    assert grid.viewport().rect().contains(grid.visualRect(last).center())
    assert "64th" in last.data()


def test_clicking_a_heading_sorts_reverses_and_resets(window, qtbot):
    grid = window.current_view.grid
    projected, heading = names(grid), grid.heading
    for expected in (sorted(projected), sorted(projected, reverse=True), projected):
        qtbot.mouseClick(heading.viewport(), LEFT, pos=QPoint(heading.sectionPosition(1) + 30, 20))
        assert names(grid) == expected


def test_the_keyboard_selects_sorts_and_opens_a_team(window, qtbot, settle):
    grid = window.current_view.grid
    grid.setCurrentIndex(grid.model().index(0, 0))
    qtbot.keyClick(grid, Qt.Key.Key_Down)
    assert window.document.chosen_team == names(grid)[1]
    settle(window.document)
    qtbot.keyClick(grid, Qt.Key.Key_Space)
    assert [row.place_now for row in grid.rows] == list(range(1, 21))
    qtbot.keyClick(grid, Qt.Key.Key_Return)
    assert type(window.current_view).__name__ == "TeamView"


def test_a_finished_season_marks_the_real_places(window, settle, data):
    view = show(window, settle, open_sources([str(data / "seasons/premier-league/2015-16.csv")]))
    finals = {row.standing.team: row.final for row in view.grid.rows}
    assert finals["Leicester"] == (1, 81) and finals["Aston Villa"] == (20, 17)
    assert "Actual final place" in view.key.text()


def test_only_a_proof_prints_certainty(window, settle):
    results = [Match("A", "B", score=(1, 0)), Match("A", "C", score=(1, 0))]
    results += [Match("B", "A", score=(0, 1)), Match("C", "A", score=(0, 1))]
    view = show(window, settle, Project("Three", season_of("2026", results)))
    title = Field("zone", 0)
    assert ">99.99%" in explain(view.grid.sheet, view.grid.rows[0], title)
    settle(window.document, proofs=True)
    assert "100%\nClinched" in explain(view.grid.sheet, view.grid.rows[0], title)
    assert "0%\nEliminated" in explain(view.grid.sheet, view.grid.rows[1], title)
    assert view.headline.text().startswith("A are certain to finish first.")


def test_own_hands_are_marked_in_the_run_in(window, settle, qtbot):
    # A lead B by three points with a match each to play, against C.
    results = [("A", "B", 1, 0), ("B", "A", 0, 0), ("A", "C", 0, 0), ("B", "C", 0, 0)]
    results += [(team, "D", 1, 0) for team in "ABC"] + [("D", team, 0, 1) for team in "ABC"]
    matches = [Match(home, away, score=(a, b)) for home, away, a, b in results]
    view = show(window, settle, Project("Four", season_of("2026", matches)))
    qtbot.waitUntil(lambda: "own hands" in view.key.text(), timeout=20_000)
    hands = {row.standing.team: row.own_hands[0] for row in view.grid.rows}
    # C, on eight points, would reach fourteen by beating both; A would stay on eleven.
    assert hands == {"A": True, "B": False, "C": True, "D": False}


def test_a_what_if_shows_its_baseline_and_a_deduction_its_points(window, settle, project):
    match = project.season.remaining[0]
    season = replace(project.season, deductions=(Deduction(match.home, 8),))
    scenario = Scenario("Upset", (Edit(match.fixture, (0, 5)),))
    view = show(window, settle, replace(project, season=season, scenarios=(scenario,), active=0))
    rows = {row.standing.team: row for row in view.grid.rows}
    assert rows[match.away].standing.points == rows[match.away].baseline.standing.points + 3
    assert "Points deducted: 8" in explain(view.grid.sheet, rows[match.home], Field("points"))
    assert view.headline.text().startswith("What-if") and "what-ifs" in view.key.text()


def test_names_stay_text_on_hover_and_on_the_clipboard(window, settle, qtbot, cases):
    view = show(window, settle, open_sources([str(cases / "markup-names.csv")]))
    index = view.grid.model().index(names(view.grid).index("<b>Brill</b>"), 1)
    qtbot.mouseMove(view.grid.viewport(), view.grid.visualRect(index).center())
    qtbot.waitUntil(lambda: "&lt;b&gt;Brill" in QToolTip.text())
    view.actions()[0].trigger()
    lines = QApplication.clipboard().text().splitlines()
    assert len(lines) == 5 and any(line.startswith("'=1+1\t") for line in lines)
    QApplication.clipboard().clear()


def test_headlines_claim_no_favourite_where_there_is_none(window, settle, project, cases):
    level = replace(project, history=(), cut=Cutoff(played=0))
    assert show(window, settle, level).headline.text().startswith("Every team starts level")
    window.document.open(replace(open_sources([str(cases / "dead-heat.csv")]), cut=LATEST))
    settle(window.document, proofs=True)
    assert "finish level at the top" in window.current_view.headline.text()


def test_long_names_keep_their_room_in_a_league_of_36(window, settle):
    teams = [f"Sporting Clube de Portugal {n:02}" for n in range(36)]
    grid = show(window, settle, Project("League", season_of("2026", round_robin(teams, 1)))).grid
    section = [field.kind for field in grid.sheet.fields].index("team")
    assert (
        grid.columnWidth(section)
        > QFontMetrics(theme.font("strong")).horizontalAdvance(teams[0]) + 8
    )


def test_one_point_from_one_match_is_singular(window, document, settle):
    league = new_league("Sunday", "AB")
    document.open(with_result(league, league.season.matches[0].fixture, (0, 0)))
    settle(document)
    assert "with 1 point from 1 match\n" in window.current_view.grid.model().index(0, 1).data()


def test_a_table_shows_the_chance_of_its_play_offs_for_the_title(window, settle):
    project = league(8, 20)
    rules = with_stage_added(project.rules, usual_knockout("Knockout", project.rules, 8))
    grid = show(window, settle, replace(project, rules=rules)).grid
    assert [zone.name for zone in grid.sheet.zones] == ["Top of table", "Semi-finals", "Title"]
