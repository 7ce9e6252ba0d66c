import re
from datetime import date

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from runin.analysis.match_preview import preview
from runin.competition.amendments import MatchResult
from runin.competition.cutoff import Cutoff
from runin.competition.rules import Rules, Zone
from runin.model.model_settings import ModelSettings
from runin.project.edits.results import with_result
from runin.project.edits.what_ifs import with_pin
from runin.project.from_sources import open_sources
from runin.readers.read_options import ReadOptions
from runin_app.tabs.matches.fixture_painting import parts_of
from runin_app.tabs.matches.matches_tab import KEYS
from runin_app.tabs.matches.side_panel import FORECAST, MATCH, TABLE, headline_of
from tests.runin.project.small import SPLIT, league

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton


def pins(view):
    return [edit.pin for edit in view.document.project.scenario.edits]


def click(qtbot, view, number, part):
    parts = parts_of(view.fixtures.line_area(number))
    area = parts.pins[part] if isinstance(part, int) else getattr(parts, part)
    qtbot.mouseClick(view.fixtures.viewport(), LEFT, pos=area.center())


def figures(view, team):
    return next(line.figures for line in view.side.standings.lines if line.team == team)


def test_it_opens_on_the_next_match_with_every_fixture_listed(view):
    fixtures = view.fixtures
    assert (len(fixtures.lines), fixtures.current) == (380, 190)
    assert fixtures.viewport().rect().contains(fixtures.line_area(190))
    assert fixtures.lines[189].chances is None
    assert abs(sum(fixtures.lines[190].chances) - 1) < 1e-9


def test_one_click_pins_and_another_restores_the_baseline(qtbot, view, settle):
    document, row = view.document, view.fixtures.lines[192]
    before = list(view.side.standings.lines)
    click(qtbot, view, 192, 2)
    assert view.fixtures.lines[192].pinned == "away"  # Before any forecast has come.
    forecast = settle(document)
    team = forecast.teams.index(row.match.away)
    gain = forecast.mean_points[team] - document.baseline.mean_points[team]
    assert figures(view, row.match.away)[1][1:3] == (f"+{gain:.1f}", "whatif")
    assert "in this scenario" in view.headline.text()
    click(qtbot, view, 192, 2)
    assert np.array_equal(settle(document).position_counts, document.baseline.position_counts)
    assert view.side.standings.lines == before


def test_a_round_is_played_by_keyboard_without_waiting_or_rebuilding(view, keys, settle):
    fixtures, resets = view.fixtures, []
    fixtures.model().modelReset.connect(lambda: resets.append(1))
    scroll = fixtures.verticalScrollBar().value()
    keys("hdA", "2-1", Key.Key_Return, "03", Key.Key_Down, "10:")
    settle(view.document)  # A forecast arrives in the middle of a score.
    keys("2", Key.Key_Tab)
    assert pins(view) == ["home", "draw", "away", (2, 1), (0, 3), (10, 2)]
    assert (fixtures.current, fixtures.verticalScrollBar().value(), resets) == (196, scroll, [])
    keys(Key.Key_Up, Key.Key_Delete, Key.Key_Right)
    assert (len(pins(view)), fixtures.current) == (5, 200)
    for _ in range(6):
        view.window().run_command("edit.undo")
    assert pins(view) == ["home"]


def test_a_mistyped_score_is_explained_and_escape_drops_it(view, keys):
    keys("2-x", Key.Key_Return)
    assert "is not a result" in view.hint.text() and view.fixtures.box.isVisible()
    keys(Key.Key_Escape)
    assert not pins(view) and view.fixtures.hasFocus() and view.hint.text() == KEYS


def test_clicking_elsewhere_keeps_a_typed_score(qtbot, view, keys):
    click(qtbot, view, 191, "score")
    keys("4-0")
    click(qtbot, view, 195, 1)
    assert [view.fixtures.lines[n].pinned for n in (191, 195)] == ["home", "draw"]


def test_past_results_are_changed_and_unplayed_and_marked(view, keys, settle):
    real = view.fixtures.lines[189].match
    keys(Key.Key_Up, "u", "n")
    settle(view.document)
    row = view.fixtures.lines[189]
    assert row.remarks == [f"was {real.score[0]}–{real.score[1]}", "neutral"] and row.chances
    assert view.document.project.season.matches[189] == real


def test_with_everything_pinned_the_table_is_final_and_the_headline_certain(view, settle):
    document, project = view.document, view.document.project
    for match in document.forecast.season.remaining:
        project = with_pin(project, match.fixture, "home")
    document.edit("Pin all", project)
    view.side.pages.chosen.emit(TABLE)
    forecast = settle(document, proofs=True)
    for line in view.side.standings.lines:
        _, played, *_, scored, conceded, difference, points = (f.text for f in line.figures)
        assert (played, scored[-1], conceded[-1], difference[-1]) == ("38", "+", "+", "?")
        assert int(points) == forecast.mean_points[forecast.teams.index(line.team)]
    assert re.search(r" to (0|100)% in", headline_of(document))


def test_the_table_counts_pinned_scores(view, keys, settle):
    home = view.fixtures.lines[190].match.home
    keys("50", Key.Key_Return)
    view.side.pages.chosen.emit(TABLE)
    settle(view.document)
    assert (figures(view, home)[1].text, figures(view, home)[-1].change) == ("20", "+3")


def test_a_match_opens_by_a_click_and_gives_way_to_the_forecast_on_a_pin(qtbot, view, settle):
    click(qtbot, view, 193, "home")
    match, panel, fit = view.fixtures.lines[193].match, view.side.match, view.document.forecast.fit
    assert view.side.pages.index == MATCH and panel.isVisible()
    expected = preview(fit, match)
    assert panel.blocks[0].labels[1][1].text() == f"{expected.scores.outcome[0]:.1%}"
    panel.period.set_index(1)
    panel.home.set_team(match.away)
    panel.home.activated.emit(0)
    assert (panel.shown.home, panel.shown.away) == (match.away, match.home)
    assert panel.shown.expected_goals[0] == fit.expected_goals(match.away, match.home)[0] * 0.44
    click(qtbot, view, 193, 0)
    assert view.side.pages.index == FORECAST


def test_filters_narrow_the_list_and_lift_for_a_match_chosen_elsewhere(qtbot, view, keys, settle):
    document, first = view.document, view.fixtures.lines[190].match
    keys("h")
    view.team.set_team(first.home)
    view.team.activated.emit(0)
    settle(document)
    assert len(view.fixtures.lines) == 38
    view.edited_only.click()
    qtbot.waitUntil(lambda: len(view.fixtures.lines) == 1)
    other = next(m for m in reversed(document.project.season.matches) if first.home not in m.pair)
    document.select_fixture(other.fixture)
    qtbot.waitUntil(lambda: view.fixtures.fixture == other.fixture)
    assert view.fixtures.viewport().rect().contains(view.fixtures.line_area(view.fixtures.current))


def test_importance_arrives_later_and_is_withdrawn_by_a_pin(qtbot, view, keys):
    fixtures = view.fixtures
    qtbot.waitUntil(lambda: bool(fixtures.importance), timeout=20_000)
    fixture, (share, words) = next(iter(fixtures.importance.items()))
    assert share == 1 and words in fixtures.describe(fixtures.number_of(fixture))
    keys("h")
    assert words not in fixtures.describe(fixtures.number_of(fixture))


def test_a_what_if_keeps_its_row_when_the_cut_off_hides_its_match(view, settle):
    project = league(10, rules=SPLIT)
    late = project.setup().season.remaining[0].fixture
    view.document.open(replace(with_pin(project, late, (1, 0)), cut=Cutoff(played=6)))
    settle(view.document)
    assert view.fixtures.lines[view.fixtures.number_of(late)].remarks == ["if they meet"]
    assert len(view.fixtures.lines) == 31 and "after the split" in view.hint.text()


def test_the_list_still_works_when_the_model_refuses(view, keys, settle, cases):
    project = open_sources([str(cases / "never-scored.csv")])
    view.document.open(replace(project, model=ModelSettings("classic"), runs=500))
    settle(view.document)
    assert "Dunlow" in view.side.problem.text() and view.side.problem.isVisible()
    view.grab()
    keys("n", "h")
    assert view.document.project.scenario.edits[0].neutral and pins(view) == ["home"]


def test_rules_that_give_no_schedule_leave_an_empty_list_and_the_reason(view, settle, boxes):
    view.fixtures.opened.emit()
    view.document.edit("Rules", replace(view.document.project, rules=SPLIT))
    settle(view.document)
    assert not view.fixtures.lines and "split 6 teams" in view.side.problem.text()
    view.document.undo()
    settle(view.document)
    assert view.fixtures.current == 190 and not boxes.shown


def test_names_stay_text(view, settle, cases):
    view.document.open(replace(open_sources([str(cases / "markup-names.csv")]), runs=500))
    settle(view.document)
    view.fixtures.opened.emit()
    view.grab()
    model = view.fixtures.model()
    tips = "".join(model.index(n).data(Qt.ItemDataRole.ToolTipRole) for n in range(4))
    assert "&lt;" in tips and "<b>" not in tips


def test_the_forecast_copies_for_a_spreadsheet(qtbot, view):
    qtbot.keyClick(view.side.standings, Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert len(QApplication.clipboard().text().splitlines()) == 21


def test_it_fits_a_small_window(view, settle):
    view.fixtures.opened.emit()
    view.window().resize(1000, 540)
    settle(view.document)
    needed = view.minimumSizeHint()
    assert needed.width() <= 1000 and needed.height() <= view.height()


def test_zones_still_at_stake_get_the_room_beside_the_fixtures(view, settle, data):
    def shown(file, as_of):
        project = open_sources([str(data / file)], ReadOptions())
        view.document.open(replace(project, cut=Cutoff(as_of), runs=2_000))
        settle(view.document)
        standings = view.side.standings
        return [standings.headings[index].title for index in standings._shown]

    view.window().resize(1150, 700)
    assert "Promotion" in shown("seasons/league-one/2023-24.csv", date(2024, 4, 2))
    scotland = shown("tables/scotland-2024-25.json", date(2025, 4, 10))
    assert "Top group" in scotland
    assert "Title" not in scotland  # Celtic were 13 points clear with six to play.
    assert view.headline.text().startswith("6 matches are left before the split")


@pytest.mark.parametrize(("width", "shown"), [(1366, 6), (1000, 2)])
def test_every_zone_is_on_show_or_one_choice_away(window, view, document, settle, width, shown):
    zones = tuple(Zone(f"Zone {place}", (place, place), "#0072b2") for place in range(1, 8))
    window.resize(width, 700)
    document.edit("", replace(document.project, rules=Rules(zones=zones)))
    settle(document)
    side, menu = view.side, view.side.more.menu()
    assert len(side.standings.hidden_zones) == 7 - shown and side.more.isVisible()
    menu.aboutToShow.emit()
    wanted = menu.actions()[-1].text()
    menu.actions()[-1].trigger()
    view.refresh()
    assert wanted not in side.standings.hidden_zones
    side.pages.chosen.emit(1)
    assert not side.more.isVisible()


def test_a_walkover_is_not_shown_as_a_goalless_draw(view, settle):
    document, match = view.document, view.fixtures.lines[190].match
    walkover = MatchResult((0, 0), "awarded", "away")
    document.edit("Walkover", with_result(document.project, match.fixture, walkover))
    settle(document)
    (row,) = (row for row in view.fixtures.lines if row.match.fixture == match.fixture)
    assert row.description.startswith(f"{match.home} A–W {match.away}")
