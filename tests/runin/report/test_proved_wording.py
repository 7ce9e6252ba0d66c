"""What is proved is worded as certain wherever it appears."""

from msgspec.structs import replace

from runin.analysis.clinching.proofs import proofs_of
from runin.analysis.points_needed import points_lines
from runin.analysis.team_outlook import team_outlook
from runin.competition.cutoff import LATEST
from runin.competition.match import Fixture, Match
from runin.competition.rules import Rules, Zone
from runin.project.edits.what_ifs import with_pin
from runin.project.project import Project
from runin.report.charts.team_charts import final_points_chart
from runin.report.knockout_rows import score_text
from runin.report.tables.forecast_tables import points_table
from runin.report.tables.question_tables import important_games_table
from runin.report.text.headline import headline
from runin.report.text.sentences import (
    big_games_sentence,
    line_sentence,
    needed_sentence,
    outlook_sentence,
)
from runin.simulation.run import simulate
from tests.runin.analysis.leagues import results

# A has 7 points and B has 5, with only their second meeting to come.
SEASON = results("A B 1-1", "A C 1-0", "C A 0-1", "B C 1-0", "C B 0-0", "B A")


def answered(project):
    forecast = simulate(project.setup())
    return forecast, proofs_of(forecast)


def league():
    return Project("", SEASON, cut=LATEST, runs=2000)


def test_the_headline_of_a_pinned_season_is_certain():
    baseline, baseline_proofs = answered(league())
    forecast, proofs = answered(with_pin(league(), Fixture("B", "A"), "home"))
    assert " to 0% in this scenario" in headline(forecast, baseline, proofs, baseline_proofs)
    assert final_points_chart(forecast, 1).layers[0].tips == ["8 points: 100%\n8 or more: 100%"]
    assert all(cell.proved for row in points_table(forecast).rows for cell in row[1:])


def test_a_result_that_settles_a_race_is_certain():
    forecast, proofs = answered(league())
    assert big_games_sentence(team_outlook(forecast, proofs, 0, forecast.zones[0])).endswith(
        "A’s chance of the title is 100% if they win, 100% after a draw and 0% if B win."
    )
    assert "%" in (caption := important_games_table(forecast, proofs).caption)
    assert not {"<", ">"} & set(caption)


def test_a_team_in_a_relegation_play_off_is_not_called_safe():
    zones = (
        Zone("Relegation play-off", (2, 2), wanted=False),
        Zone("Relegation", (3, 3), "#d55e00", False),
    )
    forecast, proofs = answered(replace(league(), rules=Rules(zones=zones)))
    relegation = forecast.zones[1]
    outlook = team_outlook(forecast, proofs, 1, relegation)
    assert outlook_sentence(outlook) == "B are safe from automatic relegation."
    assert needed_sentence(outlook) == "B need no more points for safety from automatic relegation."
    line = line_sentence(points_lines(forecast, relegation)[0], forecast.season)
    assert line.startswith("Safety from automatic relegation is likely to take")
    won = answered(with_pin(replace(league(), rules=Rules(zones=zones)), Fixture("B", "A"), "home"))
    assert outlook_sentence(team_outlook(*won, 1, relegation)) == "B are safe from relegation."


def test_a_team_with_no_match_left_needs_no_points():
    season = results("A B 1-0", "A C 0-0", "B C")  # A have finished, and C may yet catch them.
    rules = Rules().with_table(meetings=1)
    forecast, proofs = answered(replace(league(), season=season, rules=rules))
    outlook = team_outlook(forecast, proofs, 0, forecast.zones[0])
    assert 0.5 < outlook.chance.value < 1
    assert needed_sentence(outlook) == "A have no more points to play for."


def test_a_walkover_is_not_written_as_a_draw():
    match = Match("A", "B", score=(0, 0), status="awarded", winner="home")
    assert (score_text(match), score_text(match.with_first("B"))) == ("W–L", "L–W")
    assert score_text(replace(match, score=(3, 0))) == "3–0"
