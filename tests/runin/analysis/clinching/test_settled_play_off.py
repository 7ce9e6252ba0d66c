"""A play-off of four for the final places is proved once it has been played."""

from msgspec.structs import replace

import runin
from runin.competition.stage_edits import usual_knockout, with_stage_added
from runin.project.creation.new_league import new_league
from runin.project.edits.results import with_result


def test_the_winners_of_a_finished_play_off_are_certain_champions():
    project = new_league("Sunday", list("ABCDEF"), 1)
    play_off = replace(usual_knockout("Play-off", project.rules, 6), decides_places=True)
    project = replace(project, rules=with_stage_added(project.rules, play_off), runs=200)
    # The first in the alphabet wins each league match, and loses each tie.
    while remaining := project.schedule.season.remaining:
        match = remaining[0]
        home_wins = (match.home < match.away) != bool(match.knockout)
        project = with_result(project, match.fixture, (1, 0) if home_wins else (0, 1))
    forecast = runin.forecast(project)
    assert forecast.context().headline.startswith("D finish first, by winning the play-off.")
    table = forecast.table
    assert "".join(table.index) == "DCABEF"
    assert table["best_possible"].tolist() == table["worst_possible"].tolist() == [*range(1, 7)]
