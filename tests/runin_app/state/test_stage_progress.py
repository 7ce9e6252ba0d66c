"""The window at the turns of a competition: before a split, between draws and in play-offs."""

import pytest
from msgspec.structs import replace

from runin.competition.brackets import drawn_cup
from runin.competition.cutoff import Cutoff
from runin.competition.rules import Rules, Zone
from runin.competition.schedule import round_robin
from runin.competition.season import season_of
from runin.competition.stages import Group, TableStage
from runin.project.project import Project
from runin_app.dialogs.export.season_browser import SeasonBrowser
from runin_app.dialogs.export.snapshot import Snapshot
from runin_app.tabs.season import season_text
from runin_app.tabs.season.season_rows import Field
from tests.runin_app.tabs.test_tournaments import league_with_play_offs
from tests.runin_app.tabs.tournaments import TEAMS


@pytest.fixture
def show(window, settle, qtbot):
    def show(project, title):
        window.document.open(replace(project, runs=1_000))
        settle(window.document, proofs=True)
        view = window.show_view(title)
        qtbot.waitUntil(lambda: not view._is_stale)
        return view

    return show


@pytest.fixture
def before_play_offs():
    """Eight teams have met once. Two semi-finals of two legs and a final are not listed."""
    project = league_with_play_offs("two_legs")
    table = [match for match in project.season.matches if not match.knockout]
    return replace(project, season=season_of("2026", table), cut=Cutoff())


def test_unlisted_play_offs_are_still_to_come(window, show, before_play_offs):
    matches = show(before_play_offs, "Matches")
    cut_off = window.header.cut_off
    assert "28 of 33 played" in cut_off.summary.text()
    assert cut_off.slider.track.marks[28] == "Latest"
    assert matches.headline.text().startswith("3 ties are left to decide")


def test_during_play_offs_the_team_tab_opens_on_their_favourites_route(
    window, show, before_play_offs, qtbot
):
    view = show(before_play_offs, "Team")
    qtbot.waitUntil(lambda: view.page is not None)
    forecast = window.document.forecast
    promotion = dict(zip(forecast.teams, forecast.zone_chances[:, 0], strict=True))
    in_play_offs = [row.team for row in forecast.table[1:5]]
    assert view.page.outlook.name == max(in_play_offs, key=promotion.get)
    assert view.route.isVisible() and not any(chart.isVisible() for chart in view.charts)


def test_during_play_offs_the_timeline_and_the_search_are_of_their_prize(
    window, show, before_play_offs, qtbot
):
    rules = before_play_offs.rules
    rules = replace(rules, zones=(Zone("Title", (1, 1)), *rules.zones))
    view = show(replace(before_play_offs, rules=rules), "Timeline")
    qtbot.waitUntil(lambda: bool(view.headline.text()))
    assert view.choosers.zone.currentText() == "Promotion"
    subject = Snapshot(window.document).subject(lambda *_: None)
    browser = SeasonBrowser(subject, window.document.team, window)
    assert browser.conditions[0].predicate.zone.name == "Promotion"
    browser.reject()


def cup_before_its_draw():
    teams = TEAMS[:8]
    stage = drawn_cup("Cup", [teams[4:], teams[2:4], teams[:2]])
    return Project("Cup", season_of("2026", [], teams=teams), rules=Rules(stages=(stage,)))


def test_before_a_draw_the_tabs_say_how_to_go_on(show, qtbot):
    assert "bracket" in show(cup_before_its_draw(), "Matches").headline.text()
    view = show(cup_before_its_draw(), "This round")
    qtbot.waitUntil(lambda: view.report is not None)
    assert "Enter results" in view.matches.empty_text


def test_a_round_that_some_teams_skip_is_headed_by_the_number_left(show):
    headings = show(cup_before_its_draw(), "Matches").side.standings.headings
    assert [each.title for each in headings[2:]] == ["Last 6", "Semi-finals", "Final", "Title"]


@pytest.mark.parametrize("carry", ["all", "half_up"])
def test_projected_points_say_if_they_will_have_been_halved(show, carry):
    split = TableStage("Split", groups=tuple(Group(name, 3, carry=carry) for name in "AB"))
    season = season_of("2026", round_robin(TEAMS[:6], 2))
    project = Project("League", season, rules=Rules(stages=(TableStage(meetings=2), split)))
    headings = (
        season_text.heading(show(project, "Season").grid.sheet, Field("projected")),
        show(project, "Matches").side.standings.headings[1].title,
    )
    assert ["halv" in each for each in headings] == [carry != "all"] * 2
