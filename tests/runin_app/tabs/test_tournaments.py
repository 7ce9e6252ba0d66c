from itertools import combinations

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QFontMetrics
from PySide6.QtWidgets import QApplication, QMenu, QPushButton

from runin.analysis.chance import Chance
from runin.competition.brackets import TieFormat, drawn_cup, seeded_knockout, with_byes
from runin.competition.cutoff import Cutoff
from runin.competition.rules import Rules, Zone
from runin.competition.scenario import BASELINE, Advance, Scenario
from runin.competition.schedule import round_robin
from runin.competition.season import season_of
from runin.competition.slots import Entrant, Place
from runin.competition.stages import TableStage
from runin.errors import InputError
from runin.presets.rulebook import find_rules
from runin.project.edits.team_edits import with_team_withdrawn
from runin.project.edits.what_ifs import with_advance, with_pin
from runin.project.project import Project
from runin.report.knockout_rows import BracketSide, BracketTie, Contender
from runin.report.palette import BLUE, SKY
from runin_app import theme
from runin_app.dialogs.league.teams_dialog import TeamsDialog
from runin_app.dialogs.what_ifs.comparison_dialog import ComparisonDialog, compare
from runin_app.tabs.season.bracket.tie_cards import bracket_of
from runin_app.widgets.text_painting import fitted_name
from tests.runin.simulation.round_counts import round_chances
from tests.runin_app.tabs.tournaments import TEAMS, played_out, tournament

LEFT, Key, Role = Qt.MouseButton.LeftButton, Qt.Key, Qt.ItemDataRole


@pytest.fixture
def show(window, settle, qtbot):
    def show(project, played=None, page=None):
        window.document.open(replace(project, runs=1_000, cut=Cutoff(played=played)))
        settle(window.document, proofs=True)
        view = window.show_view("Season")
        if page:
            buttons = view.switch.findChildren(QPushButton)
            qtbot.mouseClick(next(b for b in buttons if b.isVisible() and b.text() == page), LEFT)
            qtbot.waitUntil(lambda: not view._is_stale)
            QApplication.processEvents()
        return view

    return show


def titles(view):
    return [page.title for page in view.pages]


def spots_of(view, card):
    return [spot for spot in view.bracket.spots if spot.content[0].name == card]


def spoken(canvas):
    model = canvas.model()
    return [model.index(row).data(Role.AccessibleTextRole) for row in range(model.rowCount())]


def fits(canvas):
    return canvas.verticalScrollBar().maximum() == canvas.horizontalScrollBar().maximum() == 0


def cup(teams, build):
    return Project("Cup", season_of("2026", [], teams=teams), rules=Rules(stages=(build(teams),)))


def open_draw(teams):
    return drawn_cup("Cup", with_byes(teams))


def seeded(teams):
    return seeded_knockout("Cup", [*map(Entrant, teams)], third_place=True)


def league_with_play_offs(series):
    places = [Place(place) for place in range(2, 6)]
    stage = seeded_knockout("Play-offs", places, TieFormat(series), TieFormat())
    stages = TableStage(meetings=1), replace(stage, winner_joins="Promotion")
    rules = Rules(stages=stages, zones=(Zone("Promotion", (1, 1)),))
    teams = TEAMS[:8]
    day = tournament(2).season.matches[0].date
    return played_out(teams, [replace(m, date=day) for m in round_robin(teams, 1)], rules)


def test_a_plain_league_has_no_switch(window):
    view = window.current_view
    assert view.grid.isVisible()
    assert not any(each.isVisible() for each in (view.switch, view.tables, view.bracket))


@pytest.mark.parametrize(("played", "page"), [(0, "Groups"), (11, "Groups"), (12, "Bracket")])
def test_it_opens_on_what_matters_now(show, played, page):
    view = show(tournament(2), played)
    assert titles(view) == ["Groups", "Bracket", "Rounds"]
    assert view.shown_page.title == page


def test_a_league_with_play_offs_opens_on_its_table(show):
    view = show(league_with_play_offs("two_legs"))
    assert titles(view) == ["Table", "Play-offs", "Rounds"] and view.grid.isVisible()


@pytest.mark.parametrize("page", ["Groups", "Bracket", "Rounds"])
def test_48_teams_fit_a_laptop_even_with_a_what_if(show, page):
    project = replace(tournament(12), cut=Cutoff(played=48))
    view = show(with_pin(project, project.season.matches[60].fixture, "home"), 48, page)
    canvas = view.bracket if page == "Bracket" else view.tables
    assert canvas.isVisible() and fits(canvas)
    assert all(canvas.viewport().rect().contains(spot.area) for spot in canvas.spots)


def test_each_group_shows_its_own_teams_and_chances(show):
    view = show(tournament(6), 12)
    forecast = view.document.forecast
    blocks = [block.sheet for block in view.tables.blocks]
    assert {sheet.title: {row.team for row in sheet.rows} for sheet in blocks} == {
        group.name: set(group.teams) for group in forecast.season.groups
    }
    through = round_chances(forecast, forecast.setup.rules.title_knockout)["Round of 16"]
    for row in view.tables.rows:
        assert [float(each) for each in row.places] == list(forecast.position_chances[row.index])
        assert float(row.zones[0]) == pytest.approx(through[row.index])


def test_a_teams_chart_colours_the_places_that_go_through_as_its_group_does(window, show, qtbot):
    colours = show(tournament(6), 12).tables.blocks[0].sheet.place_colours
    view = window.show_view("Team")
    qtbot.waitUntil(lambda: view.page is not None)
    assert view.charts[0].chart.layers[0].colours == colours
    assert colours[1:] == [BLUE, SKY, "muted"]  # Four of the six thirds go through.


def test_an_aggregate_table_has_a_page(show):
    project = tournament(2)
    table, knockout = project.rules.stages
    zones = (Zone("Shield", (1, 1), table="Overall"),)
    rules = replace(project.rules, stages=(table, TableStage("Overall"), knockout), zones=zones)
    view = show(replace(project, rules=rules), 6, "Overall")
    chances = [float(row.zones[0]) for row in view.tables.rows]
    assert chances == sorted(view.document.forecast.zone_chances[:, 0], reverse=True)


def test_rounds_sort_select_and_copy(show, qtbot):
    view = show(tournament(2), 6, "Rounds")
    tables, forecast = view.tables, view.document.forecast
    wins = forecast.win_chances(forecast.setup.rules.title_knockout)
    assert [float(row.zones[-1]) for row in tables.rows] == sorted(wins, reverse=True)
    qtbot.mouseClick(tables.viewport(), LEFT, pos=tables.spots[0].area.center())
    qtbot.keyClick(tables, Key.Key_Down)
    assert view.document.chosen_team == forecast.teams[0]
    qtbot.keyClick(tables, Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    heading, *lines = QApplication.clipboard().text().splitlines()
    assert heading.split("\t") == ["Team", "Semi-finals", "Final", "Title"]
    assert [line.split("\t")[0] for line in lines] == list(forecast.teams)


@pytest.mark.parametrize("page", ["Groups", "Bracket"])
def test_groups_and_the_bracket_copy(show, qtbot, page):
    view = show(tournament(2), 12, page)
    canvas = view.bracket if page == "Bracket" else view.tables
    canvas.setFocus()
    qtbot.keyClick(canvas, Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    text = QApplication.clipboard().text()
    assert all(spot.team in text for spot in canvas.spots if spot.team)


def test_a_click_pins_a_winner_as_one_step_and_another_takes_it_back(show, qtbot, settle):
    view = show(tournament(4), 24)
    document, before = view.document, view.document.project
    spot = spots_of(view, "Semi-final 1")[1]  # The pin will move this outsider up a line.
    team = spot.team

    def click():
        qtbot.mouseClick(view.bracket.viewport(), LEFT, pos=spot.area.center())
        settle(document)

    click()
    pins = {Advance(team, "Quarter-finals"), Advance(team, "Semi-finals")}
    assert set(document.project.scenario.advances) == pins and document.chosen_team == team
    reaches = round_chances(document.forecast, before.rules.title_knockout)["Final"]
    assert reaches[document.forecast.teams.index(team)] == 1
    assert f"{team}: won (picked)" in "\n".join(spoken(view.bracket))
    click()
    assert not document.project.scenario.advances
    document.undo()
    document.undo()
    assert document.project == before


def test_the_keyboard_pins_either_side_of_a_tie(show, qtbot, settle):
    view = show(tournament(2), 12)
    view.bracket.setFocus()
    qtbot.keyClick(view.bracket, Key.Key_Home)
    for team in [spot.team for spot in spots_of(view, "Semi-final 1")]:
        qtbot.keyClick(view.bracket, Key.Key_Space)
        settle(view.document)
        assert view.document.forecast.season.ties[0].winner == team
        qtbot.keyClick(view.bracket, Key.Key_Down)


def test_the_menu_pins_a_team_that_is_not_on_show(show, settle):
    view = show(tournament(12), 0, "Bracket")
    point = view.bracket.spots[0].area.center()
    QApplication.sendEvent(
        view.bracket.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point)
    )
    menu = view.bracket.findChild(QMenu)
    team = menu.actions()[-1].text().partition("\t")[0]
    menu.actions()[-1].trigger()
    menu.close()
    settle(view.document)
    assert team != view.bracket.spots[0].team
    assert view.document.project.scenario.advances == (Advance(team, "Round of 32"),)


def test_real_results_show_their_scores_and_cannot_be_pinned(show, qtbot):
    view = show(project := tournament(12))
    matches = {(m.knockout, team): m for m in project.season.matches for team in m.pair}
    assert any(match.shoot_out for match in matches.values())
    for card, _, entry in (spot.content for spot in view.bracket.spots[:-1]):
        match = matches[card.round, entry.team]
        side = int(match.away == entry.team)
        kicks = f" ({match.shoot_out[side]})" if match.shoot_out else ""
        assert entry.goals == (f"{match.score[side]}{kicks}",)
        decider = match.shoot_out or match.score
        assert entry.has_won == (decider[side] > decider[1 - side])
        assert card.note == "aet, pens" * bool(kicks)
    qtbot.mouseClick(view.bracket.viewport(), LEFT, pos=view.bracket.spots[0].area.center())
    assert view.document.undo_description is None


@pytest.mark.parametrize("series", ["two_legs", "best_of_three"])
def test_a_series_shows_each_match(show, series):
    view = show(project := league_with_play_offs(series), page="Play-offs")
    for spot in spots_of(view, "Semi-final 1"):
        own = [
            m for m in project.season.matches if m.knockout == "Semi-finals" and spot.team in m.pair
        ]
        goals = [int(text.split()[0]) for text in spot.content[2].goals]
        assert goals == [match.score[match.away == spot.team] for match in own]


@pytest.mark.parametrize("size", [(1366, 700), (800, 520)])
@pytest.mark.parametrize("teams", [2, 3, 11, 24, 33, 124])
@pytest.mark.parametrize("build", [open_draw, seeded])
def test_no_cards_overlap_and_the_last_can_be_reached(window, show, qtbot, build, teams, size):
    window.resize(*size)
    bracket = show(cup([f"Team {n}" for n in range(teams)], build)).bracket
    layout = bracket.arrangement
    areas = [box.area for box in (*layout.boxes.values(), layout.trophy)]
    assert not any(one.intersects(other) for one, other in combinations(areas, 2))
    assert min(area.top() for area in areas) > 0
    qtbot.keyClick(bracket, Key.Key_End)
    assert bracket.viewport().rect().contains(bracket.visualRect(bracket.currentIndex()).center())


def test_only_a_fixed_path_has_lines(show):
    def lines(build):
        links = show(cup(TEAMS[:8], build)).bracket.arrangement.links
        return {(earlier.card.round, later.card.name) for earlier, later in links}

    assert lines(open_draw) == {("Final", "Champions")}
    assert ("Quarter-finals", "Semi-final 2") in lines(seeded)


def test_names_stay_text(show):
    bracket = show(cup(["<b>A & B</b>", "C"], seeded)).bracket
    assert spoken(bracket)[0].startswith("<b>A & B</b>: ")
    assert "&lt;b&gt;A &amp; B" in bracket.model().index(0).data(Role.ToolTipRole)


@pytest.mark.parametrize(("played", "has_charts"), [(6, True), (12, False)])
def test_a_teams_page_shows_its_route(window, show, qtbot, played, has_charts):
    document = show(tournament(2), played).document
    view = window.show_view("Team")
    qtbot.waitUntil(lambda: view.page is not None)
    wins = document.forecast.win_chances(document.project.rules.title_knockout)
    assert document.team == document.forecast.teams[wins.argmax()]
    assert view.route.isVisible() and view.charts[0].isVisible() == has_charts
    assert [step.round for step in view.route.route.steps] == ["Semi-finals", "Final"]
    rival = view.route.route.steps[0].opponents[0].team
    assert spoken(view.route)[1].startswith(f"Semi-finals against {rival}")


def test_a_cups_timeline_has_no_points(window, show, qtbot):
    show(played_out(TEAMS[:8], [], Rules(stages=(seeded(TEAMS[:8]),))), 4)
    view = window.show_view("Timeline")
    qtbot.waitUntil(lambda: view.state is not None and not view.job.busy)
    assert view.choosers.zone.currentText() == "Title"
    assert not view.measure.isVisible() and not view.lines.isVisible()


def test_a_side_that_wins_no_simulated_tie_is_painted(show):
    league = league_with_play_offs("two_legs")
    first = next(match for match in league.season.matches if match.knockout)
    matches = (*league.season.table_matches, first.with_score((30, 0)))
    project = replace(league, season=replace(league.season, matches=matches))
    view = show(project, page="Play-offs")
    view.bracket.grab()
    assert f"{first.away}: <0.1% to win the tie" in "".join(spoken(view.bracket))


def test_no_team_heads_both_sides_of_a_tie():
    stage, teams = seeded(TEAMS[:2]), TEAMS[:3]
    sides = tuple(
        BracketSide("", "", [*map(Contender, teams, map(Chance, chances))])
        for chances in ((0.4, 0.3, 0.3), (0.5, 0.3, 0.2))
    )
    tie = BracketTie(stage.final, sides, [], [], None, False, [], [], False)
    card = bracket_of(stage, [tie], [], BASELINE).rounds[0][0]
    assert [side.entries[0].team for side in card.sides] == [teams[1], teams[0]]


def test_a_bracket_copies_only_its_own_ties(show):
    league = league_with_play_offs("single")
    other = seeded_knockout("Plate", [Place(6), Place(7)])
    view = show(replace(league, rules=replace(league.rules, stages=(*league.rules.stages, other))))
    view.switch.chosen.emit(titles(view).index("Plate"))
    QApplication.processEvents()
    assert len(view.table().rows) == 1


@pytest.mark.parametrize(("groups", "has_bracket"), [(2, True), (4, False)])
def test_small_groups_have_the_bracket_below_them(show, groups, has_bracket):
    view = show(tournament(groups), 4, "Groups")
    assert view.bracket.isVisible() == has_bracket
    assert fits(view.tables) and (not has_bracket or fits(view.bracket))


def test_level_teams_stand_in_the_order_of_their_names(show):
    project = replace(tournament(2), history=())
    teams = [row.team for row in show(project, 0).tables.rows]
    assert teams == [*sorted(teams[:4]), *sorted(teams[4:])]
    assert [row.team for row in show(project, 0, "Rounds").tables.rows] == sorted(teams)
    bracket = show(project, 0, "Bracket").bracket
    assert {spot.team for spot in bracket.spots} == {None}
    assert [entry.team for entry in bracket.bracket.trophy.sides[0].unlisted] == sorted(teams)


def test_a_pick_makes_no_favourite_of_any_other_level_team(show):
    project = replace(tournament(2), history=())
    team, stage = project.season.teams[0], project.rules.title_knockout
    picked = Scenario("Pick", advances=(Advance(team, stage.rounds[0]),))
    view = show(replace(project, scenarios=(picked,), active=0), 0, "Bracket")
    assert {spot.team for spot in view.bracket.spots} - {None} == {team}
    assert len(view.bracket.bracket.trophy.sides[0].unlisted) == len(project.season.teams) - 1
    assert "ahead of" not in view.headline.text()


@pytest.mark.parametrize("kind", ["body", "strong"])
def test_a_long_name_keeps_the_start_of_each_word(window, kind):
    measure = QFontMetrics(theme.font(kind)).horizontalAdvance
    widths = range(measure("Manch. United") + 1, measure("Manchester United") + 2)
    for name in (fitted_name("Manchester United", kind, width) for width in widths):
        assert name.startswith("Manch") and name.endswith(" United")


def test_a_team_pinned_to_the_trophy_is_certain_everywhere(show):
    view = show(with_advance(cup(TEAMS[:8], seeded), TEAMS[0], "Final"))
    assert view.headline.text().startswith(f"What-if: {TEAMS[0]} are certain to win the cup.")
    assert view.bracket.bracket.trophy.sides[0].entries[0].is_sure


def test_scenarios_are_compared_by_the_trophy(window, show, monkeypatch):
    project, shown = tournament(2), []
    show(with_advance(replace(project, cut=Cutoff(played=6)), project.season.teams[0], "Final"), 6)
    monkeypatch.setattr(
        ComparisonDialog, "exec", lambda box: shown.append(box.measure.currentText())
    )
    compare(window, window.document)
    assert shown == ["Title"]


def test_withdrawing_is_described_for_the_selected_team(window, show):
    season = show(tournament(2)).document.project.schedule.season
    dialog = TeamsDialog(window, window.document)
    for row, team in enumerate(season.teams):
        dialog.teams.setCurrentRow(row)
        is_through = any(team in tie.teams for tie in season.ties)
        assert ("walkover" in dialog.effect.text()) == is_through


def test_opening_another_project_ends_the_last_ones_message(window, show):
    window.show_status("Saved league.runin")
    show(tournament(2))
    assert "Saved" not in window.footer.evidence.text()


def test_a_walkover_that_cannot_settle_its_tie_is_refused(project):
    """Under rules for a shorter season, the demo's last fixtures are taken for play-offs."""
    project = replace(project, rules=find_rules("a-league", project.season))
    with pytest.raises(InputError, match="does not settle"):
        with_team_withdrawn(project, "Cinderby")
