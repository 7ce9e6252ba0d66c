import datetime as dt

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from runin.analysis.timeline import round_ends
from runin.competition.cutoff import rewind
from runin.competition.stage_edits import divided
from runin.project.creation.new_league import KnockoutOptions, new_tournament
from runin.project.edits.results import with_result
from runin_app.dialogs.league.new_league_dialog import NewLeagueDialog
from runin_app.shell.cutoff_control import slider_stops

DAY = dt.date(2026, 3, 7)
TEAMS = ["Ash", "Box", "Elm", "Fir", "Ivy", "Oak", "Rue", "Yew"]


def dialog_for(window, title, teams):
    dialog = NewLeagueDialog(window)
    dialog.show()
    dialog.teams.setPlainText("\n".join(teams))
    next(b for b in dialog.format.findChildren(QPushButton) if b.text() == title).click()
    return dialog


def test_a_youth_tournament_of_two_groups_of_four(qtbot, window, settle):
    dialog = dialog_for(window, "Groups and knockout", TEAMS)
    for option in (dialog.one_day, dialog.one_ground, dialog.third_place, dialog.penalties):
        qtbot.keyClick(option, Qt.Key.Key_Space)
    swaps = dialog.groups.members.swap_button.menu()
    swaps.aboutToShow.emit()
    swaps.actions()[-1].trigger()
    dialog.teams.setPlainText("\n".join(["Alder", *TEAMS[1:]]))
    assert "2 groups of 4 play 12 matches in 3 rounds, all on" in dialog.summary.text()
    dialog.create_button.click()
    forecast, rules = settle(window.document), window.document.project.rules
    assert [group.teams for group in forecast.season.groups] == [
        ("Box", "Elm", "Fir", "Yew"),
        ("Alder", "Ivy", "Oak", "Rue"),
    ]
    assert len({match.date for match in forecast.season.matches}) == 1
    ties = rules.title_knockout.ties
    assert [(tie.venue, tie.if_level) for tie in ties] == [("neutral", ("penalties",))] * 4


def test_the_groups_follow_the_teams_until_they_are_chosen(window):
    dialog = dialog_for(window, "Groups and knockout", [f"Team {n}" for n in range(24)])
    assert dialog.groups.through.currentText() == "Top 2, and the 4 best 3rds"
    dialog.groups.count.choose(4)
    dialog.teams.appendPlainText("Latecomer")
    assert dialog.summary.text().startswith("4 groups of 6 or 7 play 66 matches in 7 rounds")
    dialog.teams.setPlainText("Ash\nBox\nElm")
    assert not dialog.create_button.isEnabled()
    dialog.reject()


def test_a_drawn_cup(window, settle):
    dialog = dialog_for(window, "Cup", TEAMS[:6])
    dialog.is_drawn.choose(True)
    dialog.create_button.click()
    chances = settle(window.document).win_chances(window.document.project.rules.title_knockout)
    assert min(chances[:2]) > max(chances[2:])  # The byes.


def played_to_the_end(days_between):
    options = KnockoutOptions(third_place=True)
    project = new_tournament(
        "", divided(TEAMS, 2), options=options, start=DAY, days_between=days_between
    )
    while left := project.schedule.season.remaining:
        score = (1, 0) if left[0].home < left[0].away else (0, 1)
        project = with_result(project, left[0].fixture, score)
    return project


@pytest.mark.parametrize("days", [0, 7])
def test_the_knockout_follows_the_groups_at_the_same_interval(days):
    ties = [match for match in played_to_the_end(days).season.matches if match.knockout]
    assert [(match.date - DAY).days for match in ties] == [3 * days, 3 * days, 4 * days, 4 * days]


def test_a_tournament_of_one_day_is_rewound_a_round_at_a_time():
    project = played_to_the_end(0)
    season = project.schedule.season
    cutoffs = [stop.cutoff for stop in round_ends(project.season, project.rules)]
    for each in (cutoffs, slider_stops(season)[0]):
        assert [len(rewind(season, cut).results) for cut in each] == [0, 4, 8, 12, 14, 16]
